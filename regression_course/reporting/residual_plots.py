"""The panels that show whether a fit's residuals meet its assumptions."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray
from scipy.special import ndtri

from regression_utils.fitting.input_validation import Array

from ..figures.style import ORANGE
from .plot_layout import create_panel, draw_points
from .regression import Regression
from .sentences import label_response
from .table_fit import TableFit
from .time_order import TimeOrder

type RowIndices = NDArray[np.intp]
type Panel = tuple[Axes, str]  # the second item is the alt text


def plot_residuals(fit: TableFit, rows: RowIndices) -> Iterator[Panel]:
    regression, is_gaussian = fit.regression, fit.family == "gaussian"
    x_label = "Fitted probability" if fit.family == "binomial" else f"Fitted {label_response(fit)}"
    y_label = "Residual" if is_gaussian else "Pearson residual"
    ideal = "an even band" if is_gaussian else "a mean of 0"
    axes = create_panel(x_label, y_label, f"Residual plot: ideally {ideal}")
    draw_points(axes, regression.fitted_values[rows], regression.residuals[rows])
    axes.axhline(0, color=ORANGE)
    yield axes, f"{y_label}s against fitted values."

    if is_gaussian:
        yield _plot_quantiles(regression, rows), "A normal Q–Q plot of the residuals."
    else:
        axes = create_panel(x_label, "Observed mean", "Calibration: ideally on the line")
        bins = assign_bins(regression.fitted_values)
        means = average_bins(bins, regression.fitted_values)
        draw_points(axes, means, average_bins(bins, regression.y))
        axes.axline((means[0], means[0]), slope=1, color=ORANGE)
        yield axes, "A calibration plot: observed means against fitted values."

    if isinstance(fit.dependence, TimeOrder):
        x_label = f"Position in {(fit.differenced_time or fit.dependence).label} order"
        axes = create_panel(x_label, y_label, "Over time: ideally no long runs")
        draw_points(axes, fit.dependence.order.argsort()[rows] + 1.0, regression.residuals[rows])
        axes.axhline(0, color=ORANGE)
        yield axes, f"{y_label}s in time order."


def _plot_quantiles(fit: Regression, rows: RowIndices) -> Axes:
    axes = create_panel("Normal quantile", "Residual", "Q–Q plot: ideally a straight line")
    ranks = fit.residuals.argsort().argsort()
    normal_quantiles = ndtri((ranks + 0.5) / len(ranks))
    draw_points(axes, normal_quantiles[rows], fit.residuals[rows])
    # A line through the quartiles is robust to outliers.
    lower_quartile, upper_quartile = np.percentile(fit.residuals, [25, 75])
    axes.axline((ndtri(0.25), lower_quartile), (ndtri(0.75), upper_quartile), color=ORANGE)
    return axes


def assign_bins(values: Array) -> RowIndices:
    """Split the rows at the deciles of `values`, or more coarsely if there are few."""
    bin_count = np.clip(len(values) // 10, 3, 10)
    return np.searchsorted(np.quantile(values, np.arange(1, bin_count) / bin_count), values)


def average_bins(bins: RowIndices, values: Array) -> Array:
    sizes = np.bincount(bins)
    return np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0]
