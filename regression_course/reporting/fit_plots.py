"""The panels that draw a fit over its data: one for each predictor, and for each interaction."""

from collections.abc import Hashable, Iterator
from itertools import batched, cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from scipy.constants import golden_ratio

from regression_utils.fitting.input_validation import Array

from ..figures.style import ORANGE
from .formatting import format_value
from .plot_layout import (
    LINE_HEIGHT,
    PANEL_WIDTH,
    count_lines,
    create_panel,
    draw_points,
    estimate_text_width,
    wrap_label,
)
from .prediction import predict_rows
from .predictors import CategoricalPredictor, DatePredictor, LogPredictor, Predictor
from .residual_plots import Panel, RowIndices, assign_bins, average_bins
from .sentences import label_response, name_interval
from .table_fit import TableFit

MAX_PLOTTED_PREDICTORS = 12
MAX_LEVEL_LINES = 28  # A panel with more lines of category names is split, to fit on a page.
MAX_INTERACTION_CURVES = 6


def plot_fit(fit: TableFit, rows: RowIndices) -> list[Panel]:
    """Return the panels, with one scale for the response so that their slopes are comparable."""
    plot_predictor = _plot_changes if fit.differenced_time else _plot_partial_residuals
    panels = [
        (
            axes,
            f"{label_response(fit)} against {predictor.name}, "
            f"with the fit and its {name_interval(fit)}.",
        )
        for index, predictor in enumerate(fit.design.predictors[:MAX_PLOTTED_PREDICTORS])
        for axes in plot_predictor(fit, index, rows)
    ]
    for axes, _ in panels:
        axes.figure.legend(
            loc="outside upper center", ncols=3, fontsize=10, handlelength=1.2, columnspacing=1
        )
    # Only a panel with its levels down the side has an inverted y-axis.
    limits = [axes.get_xlim() if axes.yaxis_inverted() else axes.get_ylim() for axes, _ in panels]
    for axes, _ in panels:
        set_limits = axes.set_xlim if axes.yaxis_inverted() else axes.set_ylim
        set_limits(np.min(limits), np.max(limits))
    if not fit.differenced_time:
        for names in fit.specification.interactions[:MAX_PLOTTED_PREDICTORS]:
            panels += _plot_interaction(fit, names)
    return panels


def _label_response_axis(fit: TableFit) -> str:
    label = label_response(fit)
    if fit.family == "binomial":
        return f"Probability of {label}"
    return f"{label}, adjusted" if len(fit.design.predictors) > 1 else label


def _find_first_column(fit: TableFit, index: int) -> int:
    return sum(len(earlier.build_terms()) for earlier in fit.design.predictors[:index])


def _build_matrix(fit: TableFit, encoded_columns: dict[int, Array]) -> Array:
    """Return design rows for the given predictors' values, with the others at their means."""
    design = fit.design
    row_count = len(next(iter(encoded_columns.values())))
    X = np.tile(design.X[:, : design.main_term_count].mean(axis=0), (row_count, 1))
    for index, encoded in encoded_columns.items():
        columns = design.predictors[index].build_columns(encoded)
        start = _find_first_column(fit, index)
        X[:, start : start + columns.shape[1]] = columns
    return design.append_interactions(X)


def _plot_changes(fit: TableFit, index: int, rows: RowIndices) -> Iterator[Axes]:
    """Plot the changes in y against those in the first term of predictor `index`."""
    regression, column = fit.regression, _find_first_column(fit, index)
    x, x_label = regression.X[rows, column], f"change in {fit.design.terms[column].name}"
    X = np.tile(regression.X.mean(axis=0), (len(x), 1))
    X[:, column] = x
    band = predict_rows(fit, X)
    if np.ptp(regression.X[:, column]) <= 1e-6 * abs(x).max():  # time changes equally at each step
        x, x_label = rows + 1.0, f"Step in {fit.design.predictors[index].name}"
    axes = create_panel(x_label, _label_response_axis(fit))
    draw_points(axes, x, band[0] + regression.residuals[rows])
    order = x.argsort()
    _draw_curve(axes, x[order], band[:, order], name_interval(fit))
    yield axes


def _plot_partial_residuals(fit: TableFit, index: int, rows: RowIndices) -> Iterator[Axes]:
    """Plot the fit and the data against predictor `index`, with the others at their means."""
    regression = fit.regression
    predictor, encoded = fit.design.predictors[index], fit.design.encoded_columns[index]
    is_categorical = isinstance(predictor, CategoricalPredictor)
    grid = np.unique(encoded) if is_categorical else np.linspace(encoded.min(), encoded.max(), 100)
    band = predict_rows(fit, _build_matrix(fit, {index: grid}))
    if fit.family == "binomial":  # its means cost nothing to draw, and a sample would bias them
        rows = np.arange(len(encoded))
    x, label = encoded[rows], "rows"
    adjusted = regression.invert_link(regression.predict_linear(_build_matrix(fit, {index: x})))
    y, fitted_values = regression.y[rows], regression.fitted_values[rows]
    # A count is adjusted by a ratio, so that it stays non-negative.
    y = y * adjusted / fitted_values if fit.family == "poisson" else y + adjusted - fitted_values
    if fit.family == "binomial":  # single outcomes of 0 and 1 would hide the shape
        bins = x.astype(np.intp) if is_categorical else assign_bins(x)
        x, y, label = average_bins(bins, x), average_bins(bins, y).clip(0, 1), "means of rows"

    if isinstance(predictor, CategoricalPredictor):
        yield from _plot_levels(fit, predictor, np.stack([x, y]), band, label)
        return
    axes, origin = _create_numeric_panel(predictor, _label_response_axis(fit))
    draw_points(axes, origin + x, y, label)
    _draw_curve(axes, origin + grid, band, name_interval(fit))
    yield axes


def _create_numeric_panel(predictor: Predictor, y_label: str) -> tuple[Axes, float]:
    """Return a panel, and the x-coordinate of the predictor's encoded value 0."""
    if isinstance(predictor, LogPredictor):
        return create_panel(predictor.build_linear_term().name, y_label), 0
    axes = create_panel(predictor.name, y_label)
    if not isinstance(predictor, DatePredictor):
        return axes, 0
    locator = AutoDateLocator(minticks=2, maxticks=5)
    axes.xaxis.set_major_locator(locator)
    # The offset would overlap a long axis label, so each tick that needs the year has it.
    formats = ["%Y", "%b\n%Y", "%d %b\n%Y", "%H:%M\n%d %b", "%H:%M\n%d %b", "%H:%M\n%S s"]
    axes.xaxis.set_major_formatter(
        ConciseDateFormatter(locator, formats=formats, zero_formats=formats, show_offset=False)
    )
    return axes, float(date2num(predictor.minimum))


def _draw_curve(axes: Axes, x: Array, band: Array, band_label: str) -> None:
    curve, low, high = band
    axes.fill_between(x, low, high, linewidth=0, color=ORANGE, alpha=0.15, label=band_label)
    axes.plot(x, curve, color=ORANGE, label="fit")


def _plot_levels(
    fit: TableFit, predictor: CategoricalPredictor, points: Array, band: Array, label: str
) -> Iterator[Axes]:
    """Plot the levels along the x-axis if their names fit there, or else down the y-axis."""
    (x, y), (curve, low, high) = points, band
    if fit.family != "binomial":  # jitter separates the rows of one level
        x = x + 0.36 * (np.arange(len(x)) * golden_ratio % 1 - 0.5)
    names = [wrap_label(level, 2.2) for level in predictor.levels]
    band_style = {"color": ORANGE, "alpha": 0.15, "label": name_interval(fit)}
    if len(names) * (max(map(estimate_text_width, names)) + 0.1) < 3:
        axes, levels = (
            create_panel(predictor.name, _label_response_axis(fit)),
            np.arange(len(names)),
        )
        draw_points(axes, x, y, label)
        axes.bar(levels, high - low, 0.6, low, **band_style)  # type: ignore[arg-type]
        axes.hlines(curve, levels - 0.3, levels + 0.3, color=ORANGE, label="fit")
        axes.set_xticks(levels, names)
        yield axes
        return

    level_lines = max(map(count_lines, names)) + 0.6
    panel_count = -(-len(names) // int(MAX_LEVEL_LINES / level_lines))
    title, x_label = wrap_label(predictor.name, 4.6), wrap_label(_label_response_axis(fit), 4.6)
    for batch in batched(range(len(names)), -(-len(names) // panel_count), strict=False):
        levels = np.array(batch)
        line_count = len(levels) * level_lines + count_lines(title) + count_lines(x_label) + 4
        figure = Figure(figsize=(PANEL_WIDTH, LINE_HEIGHT * line_count))
        figure.supxlabel(x_label, fontsize=12)
        axes = figure.add_subplot(ylim=(levels[-1] + 0.5, levels[0] - 0.5))
        axes.use_sticky_edges = False
        # The title spans the figure, because the axes beside long names are narrow.
        axes.annotate(
            title, (0.02, 1), xycoords=("figure fraction", "axes fraction"), va="bottom", size=12
        )
        is_shown = np.isin(x.round(), levels)
        draw_points(axes, y[is_shown], x[is_shown], label)
        axes.barh(levels, (high - low)[levels], 0.6, low[levels], **band_style)  # type: ignore[arg-type]
        axes.vlines(curve[levels], levels - 0.3, levels + 0.3, color=ORANGE, label="fit")
        axes.set_yticks(levels, [names[level] for level in levels])
        yield axes


def _plot_interaction(fit: TableFit, names: tuple[Hashable, Hashable]) -> Iterator[Panel]:
    """Plot the fit against a numeric predictor, at several values of the other one."""
    design = fit.design
    index, other_index = sorted(
        map(fit.specification.x.index, names),
        key=lambda each: isinstance(design.predictors[each], CategoricalPredictor),
    )
    predictor, other = design.predictors[index], design.predictors[other_index]
    if isinstance(predictor, CategoricalPredictor):
        return
    encoded, other_encoded = design.encoded_columns[index], design.encoded_columns[other_index]
    if isinstance(other, CategoricalPredictor):
        values = np.arange(len(other.levels), dtype=float)
        labels = other.levels
    else:
        order = other_encoded.argsort()
        positions = order[(len(order) * np.array([0.1, 0.5, 0.9])).astype(int)]
        values, first_indices = np.unique(other_encoded[positions], return_index=True)
        column = fit.specification.rows[other.name]
        labels = [format_value(each, 4) for each in column.iloc[positions[first_indices]]]

    grid = np.linspace(encoded.min(), encoded.max(), 50)
    y_label = _label_response_axis(fit).removesuffix(", adjusted")
    curves = zip(values, labels, strict=True)
    for batch in batched(curves, MAX_INTERACTION_CURVES, strict=False):
        axes, origin = _create_numeric_panel(predictor, y_label)
        title = wrap_label(f"The fit, by {other.name}", 4.5)
        texts = [wrap_label(label, 4) for _, label in batch]
        for (value, _), style in zip(batch, cycle(["-", "--", ":", "-."]), strict=False):
            X = _build_matrix(fit, {index: grid, other_index: np.full(len(grid), value)})
            curve = fit.regression.invert_link(fit.regression.predict_linear(X))
            axes.plot(origin + grid, curve, linestyle=style)
        figure = axes.get_figure(root=True)
        assert figure is not None
        figure.legend(axes.lines, texts, title=title, loc="outside upper center")
        legend_height = LINE_HEIGHT * sum(count_lines(text) + 0.2 for text in [title, *texts])
        figure.set_figheight(figure.get_figheight() + legend_height)
        yield axes, f"Fitted {y_label} against {predictor.name}, by {other.name}."
