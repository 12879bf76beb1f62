"""Explorers in which a point on the contour map of the cost is a line through the data."""

from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.paths import compute_descent_path

from ..figures.contours import Limits, cost_contours
from ..figures.formatting import format_number
from ..figures.style import apply_course_style
from .controls import create_checkbox, create_selection_slider, create_slider
from .descent_panels import CostPanel, LinePanel, PathPanel, select_plot_steps
from .explorer import DragTarget, Explorer
from .layout import create_panels
from .panels import add_animated_line, add_animated_marker, add_legend
from .points import Points, load_restaurant_arrays
from .projection import compute_contour
from .visibility import describe_out_of_view

DATA_LIMITS = (0.0, 24.0), (-12.0, 30.0)  # x starts at zero, so that the intercept is visible
STEPS = [0, 1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 150, 200, 300, 400, 500, 700, 1000, 1500, 2000, 3000]
RAW_RATE, SCALED_RATE = 0.01, 0.8  # each is about 40% of its own stability limit
# Equal ranges on a square panel preserve the shape of the contours.
RAW_LIMITS, SCALED_LIMITS = ((-5, 1), (-2, 4)), ((-1, 11), (-1.5, 10.5))
STEP_LEVELS = [5, 7, 15, 32, 100]


@apply_course_style()
def cost_map() -> Explorer:
    """Move a point over the contours of the restaurants' cost, and see the line that it defines.

    Returns
    -------
    Explorer
        Its controls are ``slope`` and ``intercept``. Dragging on the contours sets both.

    Examples
    --------
    >>> explorer = cost_map()
    >>> explorer.controls["slope"].value = 1.2
    >>> explorer.summary
    'Intercept -4.0, slope 1.2: cost 4.48 ...'
    """
    x, y = load_restaurant_arrays()
    cost = QuadraticCost.from_data(x, y)
    minimizer = cost.minimizer
    min_cost = float(cost.evaluate(minimizer))
    # The contour 1 above the minimum cost. Every other contour is a scaled copy.
    unit_contour = compute_contour(cost, min_cost + 1) - minimizer

    figure, (data_axes, map_axes) = create_panels(2)
    labels = "exact", "your line"
    line_panel = LinePanel(data_axes, Points.from_data(x, y), minimizer, DATA_LIMITS, labels)
    cost_contours(map_axes, x, y, (-11, 7), (-0.5, 2.7), levels=[5, 10, 20, 40, 100, 200])
    map_axes.set_title("The same line as a point")
    map_axes.lines[0].set_label("minimum")
    contour = add_animated_line(map_axes, linewidth=1.2)
    marker = add_animated_marker(map_axes, label="your line")
    add_legend(map_axes)
    lines = {"your line": line_panel.line}

    def update(slope: float, intercept: float) -> str:
        beta = np.array([intercept, slope])
        line_cost = float(cost.evaluate(beta))
        line_panel.set_coefficients(beta)
        marker.set_data([intercept], [slope])
        contour.set_data(*(minimizer + np.sqrt(line_cost - min_cost) * unit_contour).T)
        mean_residual = round(y.mean() - (intercept + slope * x.mean()), 2)
        height = "too low" if mean_residual > 0 else "too high" if mean_residual < 0 else "right"
        return (
            f"Intercept {intercept:z.1f}, slope {slope:z.1f}: cost {line_cost:.2f} (minimum "
            f"{min_cost:.2f}), as for every line on the orange contour. The mean residual is "
            f"{mean_residual:z.2f}, so on average the line is {height}."
            + describe_out_of_view(lines, unbounded=lines)
        )

    controls = {
        "slope": create_slider("Slope", -0.3, 2.5, 0.5, step=0.1),
        "intercept": create_slider("Intercept", -10, 6, -4, step=0.5),
    }
    alt = "A line over the cities, and the same line as a point on a contour map of the cost."
    drag = DragTarget(map_axes, x="intercept", y="slope")
    return Explorer(figure, controls, update, alt, drag=drag)


@dataclass
class DescentRun:
    """Gradient descent on one scaling of x. Each array has a row per step."""

    rate: float
    path: Array
    betas: Array  # the path in the original units
    costs: Array


def _run_descent(x: Array, y: Array, mean: float, scale: float, rate: float) -> DescentRun:
    cost = QuadraticCost.from_data((x - mean) / scale, y)
    path = compute_descent_path(cost, np.zeros(2), rate, STEPS[-1])
    slopes = path[:, 1] / scale
    betas = np.column_stack([path[:, 0] - slopes * mean, slopes])
    return DescentRun(rate, path, betas, cost.evaluate(path))


def _add_contours(axes: Axes, x: Array, y: Array, limits: tuple[Limits, Limits]) -> list[Artist]:
    """Draw another contour map on `axes`, and return its artists."""
    existing = set(axes.get_children())
    cost_contours(axes, x, y, *limits, STEP_LEVELS, labels=False)
    return [artist for artist in axes.get_children() if artist not in existing]


@apply_course_style()
def descent_steps() -> Explorer:
    """Follow descent from (0, 0) step by step, on the raw or the standardized population.

    Returns
    -------
    Explorer
        Its controls are ``step``, which can be played, and ``scaled``.

    Examples
    --------
    >>> explorer = descent_steps()
    >>> explorer.controls["step"].value, explorer.controls["scaled"].value = 3, True
    >>> explorer.summary
    'Step 3 at rate 0.8, ... Both coefficients are within 1% of their exact values.'
    """
    x, y = load_restaurant_arrays()
    cost = QuadraticCost.from_data(x, y)
    minimizer = cost.minimizer
    raw_run = _run_descent(x, y, 0, 1, RAW_RATE)
    scaled_run = _run_descent(x, y, x.mean(), x.std(), SCALED_RATE)

    figure, (data_axes, map_axes, cost_axes) = create_panels(3)
    labels = "exact", "this step"
    line_panel = LinePanel(data_axes, Points.from_data(x, y), minimizer, DATA_LIMITS, labels)
    path_panel = PathPanel(map_axes, x, y, RAW_LIMITS, STEP_LEVELS)
    scaled_artists = _add_contours(map_axes, (x - x.mean()) / x.std(), y, SCALED_LIMITS)
    map_axes.set_box_aspect(1)
    cost_axes.set_ylim(0, 34)
    cost_panel = CostPanel(cost_axes, float(cost.evaluate(minimizer)), STEPS[-1])

    def update(step: int, scaled: bool) -> str:
        # New limits redraw the background, so the contours and labels can change with them.
        for artist in path_panel.map_artists:
            artist.set_visible(not scaled)
        for artist in scaled_artists:
            artist.set_visible(scaled)
        run, limits = (scaled_run, SCALED_LIMITS) if scaled else (raw_run, RAW_LIMITS)
        symbol, scaling = (r"\gamma", "standardized") if scaled else (r"\beta", "raw")
        map_axes.set(xlim=limits[0], ylim=limits[1])
        map_axes.set(xlabel=f"Intercept ${symbol}_0$", ylabel=f"Slope ${symbol}_1$")

        plotted_steps, beta = select_plot_steps(step, max_count=40), run.betas[step]
        line_panel.set_coefficients(beta)
        path_panel.set_path(run.path[: step + 1], plotted_steps)
        cost_panel.set_costs(plotted_steps, run.costs[plotted_steps])
        relative_error = np.abs(beta / minimizer - 1).max()
        if relative_error > 0.01:
            status = f"A coefficient is still {relative_error:.1%} away from its exact value."
        else:
            status = "Both coefficients are within 1% of their exact values."
        return (
            f"Step {step:,} at rate {format_number(run.rate)}, {scaling} population. In the "
            f"original units: intercept {beta[0]:.3f}, slope {beta[1]:.3f}, cost "
            f"{run.costs[step]:.3f}. {status}"
        )

    controls = {
        "step": create_selection_slider("Step", STEPS, 100),
        "scaled": create_checkbox("Standardize the population"),
    }
    alt = (
        "Three panels: the line at one step of descent, "
        "the path so far on a contour map of the cost, and the cost at each step."
    )
    return Explorer(figure, controls, update, alt, play="step")
