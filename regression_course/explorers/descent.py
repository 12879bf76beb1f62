"""The learning-rate explorer."""

import numpy as np
from numpy.typing import ArrayLike

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import LinearRegression
from regression_utils.fitting.paths import compute_descent_path

from ..figures.formatting import format_number
from ..figures.style import apply_course_style
from .controls import create_selection_slider
from .descent_panels import CostPanel, LinePanel, PathPanel, clip_overflow, select_plot_steps
from .explorer import Explorer
from .layout import create_panels
from .panels import compute_limits, limit_x_ticks
from .points import Points, load_restaurant_arrays
from .visibility import describe_out_of_view

STEPS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 1500, 3000, 5000]
# Fractions of the largest stable rate. They are densest near 1, where the behaviour changes.
RATE_FRACTIONS = [0.7, 0.8, 0.85, 0.9, 0.94, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999]
RATE_FRACTIONS += [1.001, 1.002, 1.005, 1.01, 1.03, 1.06, 1.1, 1.25, 1.5]
MAX_REPORTED_COST = 1e100


@apply_course_style()
def learning_rate(x: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Vary the learning rate of gradient descent from (0, 0), across its stability limit.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The predictor and the response. The default is the restaurant data.

    Returns
    -------
    Explorer
        Its controls are ``learning_rate`` and ``steps``, which can be played.

    Examples
    --------
    >>> explorer = learning_rate()
    >>> explorer.controls["learning_rate"].value = 0.03649
    >>> "diverges" in explorer.summary
    True
    """
    if x is None and y is None:
        x, y = load_restaurant_arrays()
    points = Points.from_data(x, y)
    minimizer = LinearRegression().fit(points.x, points.y).beta_
    cost, start = QuadraticCost.from_data(points.x, points.y), np.zeros(2)
    max_rate = cost.max_stable_rate
    min_cost, initial_cost = float(cost.evaluate(minimizer)), float(cost.evaluate(start))

    figure, (data_axes, map_axes, cost_axes) = create_panels(3)
    limits = compute_limits(points.x, 0.04), compute_limits(points.y, 0.15)
    line_panel = LinePanel(data_axes, points, minimizer, limits, ("exact", "last step"))

    # The map contains the start, the minimum, and the longest stable first step.
    first_step = compute_descent_path(cost, start, max_rate, 1)[1]
    intercepts, slopes = np.transpose([start, minimizer, first_step])
    limits = compute_limits(intercepts, 0.25), compute_limits(slopes, 0.25)
    path_panel = PathPanel(map_axes, points.x, points.y, limits)
    limit_x_ticks(map_axes)

    max_cost = 10 * initial_cost or 1
    min_plotted_cost = max(min_cost, max_cost * 1e-9)  # an exact fit's cost of 0 has no logarithm
    cost_axes.set(yscale="log", ylim=(min_plotted_cost / 1.5, max_cost))
    cost_panel = CostPanel(cost_axes, min_plotted_cost, STEPS[-1])
    lines = {"the line": line_panel.line, "the path": path_panel.path_line}
    lines["the cost curve"] = cost_panel.curve

    def update(learning_rate: float, steps: int) -> str:
        path = clip_overflow(compute_descent_path(cost, start, learning_rate, steps))
        plotted_steps = select_plot_steps(steps)
        costs = cost.evaluate(path[plotted_steps])
        line_panel.set_coefficients(path[-1])
        path_panel.set_path(path)
        cost_panel.set_costs(plotted_steps, costs.clip(min_plotted_cost))

        if learning_rate >= max_rate and initial_cost > min_cost:
            result = _describe_divergence(initial_cost, costs[-1])
        else:
            result = (
                f"intercept {format_number(path[-1, 0])}, slope {format_number(path[-1, 1])}, "
                f"cost {format_number(costs[-1])} (minimum {format_number(min_cost)}). "
                + _describe_convergence(path[-1], cost.minimizer, learning_rate / max_rate)
            )
        return (
            f"Rate {format_number(learning_rate)}, {steps:,} {'steps' if steps > 1 else 'step'}: "
            f"{result}{describe_out_of_view(lines, unbounded=['the line'])}"
            f"{points.describe_sampling()}"
        )

    rates = _list_rates(max_rate)
    default_rate = max(rate for rate in rates if rate < max_rate / 2)
    controls = {
        "learning_rate": create_selection_slider("Learning rate", rates, default_rate),
        "steps": create_selection_slider("Steps", STEPS, 1500),
    }
    alt = (
        "Three panels: the line that descent has reached over the data, "
        "its path on a contour map of the cost, and the cost at each step."
    )
    return Explorer(figure, controls, update, alt, play="steps")


def _list_rates(max_rate: float) -> list[float]:
    """Return round rates below `max_rate`, and closely spaced rates on both sides of it."""
    top_exponent = int(np.log10(max_rate))
    round_rates = [
        float(f"{mantissa}e{exponent}")
        for exponent in range(top_exponent - 4, top_exponent + 1)
        for mantissa in (1, 1.5, 2, 3, 5, 7)
    ]
    stable_rates = [rate for rate in round_rates if max_rate / 1000 < rate < 0.95 * max_rate]
    critical_rates = [float(f"{fraction * max_rate:.4g}") for fraction in RATE_FRACTIONS]
    return sorted({*stable_rates, *critical_rates})


def _describe_divergence(initial_cost: float, final_cost: float) -> str:
    bound = "" if final_cost < MAX_REPORTED_COST else "more than "
    return (
        f"the cost went from {format_number(initial_cost)} to "
        f"{bound}{format_number(min(final_cost, MAX_REPORTED_COST))}. Descent diverges: each "
        "step overshoots by more than the last one did."
    )


def _describe_convergence(beta: Array, minimizer: Array, rate_fraction: float) -> str:
    has_converged = np.allclose(beta, minimizer, rtol=1e-3, atol=1e-12 * np.abs(minimizer).max())
    status = "has converged" if has_converged else "has not converged yet"
    if rate_fraction > 0.5:
        return f"Descent oscillates, less at each step, and {status}."
    return (
        f"Descent lowers the cost {'slowly' if rate_fraction < 0.1 else 'steadily'}, and {status}."
    )
