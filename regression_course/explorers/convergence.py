"""The distance from gradient descent to the exact solution."""

import numpy as np

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.paths import compute_descent_path

from ..figures.formatting import format_number
from ..figures.style import PURPLE, apply_course_style
from .controls import create_selection_slider, create_slider
from .descent_panels import LinePanel, PathPanel, select_plot_steps
from .explorer import Explorer
from .layout import create_panels
from .panels import add_animated_line, add_animated_marker, add_legend, compute_limits, format_ticks
from .points import Points, load_restaurant_arrays
from .visibility import describe_out_of_view

RATES = [0.002, 0.005, 0.01, 0.015, 0.02]
MAX_STEPS = 6000
TOLERANCE = 0.001


@apply_course_style()
def distance_to_exact() -> Explorer:
    """Vary the number of descent steps from (0, 0), and compare with the normal equations.

    Returns
    -------
    Explorer
        Its controls are ``steps`` and ``learning_rate``.

    Examples
    --------
    >>> distance_to_exact().summary
    '1,500 steps at rate 0.01: intercept -3.6303, slope 1.1664. ...'
    """
    x, y = load_restaurant_arrays()
    cost = QuadraticCost.from_data(x, y)
    exact = cost.minimizer
    min_cost = float(cost.evaluate(exact))

    figure, (data_axes, map_axes, convergence_axes) = create_panels(3)
    limits = compute_limits(x, 0.04), compute_limits(y)
    line_panel = LinePanel(data_axes, Points.from_data(x, y), exact, limits, ("exact", "descent"))
    path_panel = PathPanel(map_axes, x, y, ((-4.6, 0.5), (-0.1, 1.6)))

    convergence_axes.set(title="Convergence", xlabel="Steps", ylabel="Difference (% of exact)")
    convergence_axes.set(yscale="log", xlim=(-200, MAX_STEPS + 200), ylim=(1e-8, 1e4))
    convergence_axes.set(xticks=range(0, MAX_STEPS + 1, 2000), yticks=[1e-6, 1e-4, 0.01, 1, 100])
    format_ticks(convergence_axes.xaxis, convergence_axes.yaxis)
    distance_curve = add_animated_line(convergence_axes, label="distance")
    cost_curve = add_animated_line(convergence_axes, ":", color=PURPLE, label="excess cost")
    markers = add_animated_marker(convergence_axes, color="white")
    add_legend(convergence_axes)
    lines = {"the distance curve": distance_curve, "the excess cost curve": cost_curve}

    def update(steps: int, learning_rate: float) -> str:
        path = compute_descent_path(cost, np.zeros(2), learning_rate, steps)
        plotted_steps = select_plot_steps(steps)
        offsets = path[plotted_steps] - exact
        distances = np.linalg.norm(offsets, axis=1)
        distance_percents = 100 * distances / np.linalg.norm(exact)
        # |X (β - exact)|² / 2n. Subtracting two nearly equal costs would leave only rounding error.
        excess_costs = ((offsets @ cost.R[:-1, :-1].T) ** 2).sum(axis=1) / (2 * cost.n)
        cost_percents = 100 * excess_costs / min_cost

        line_panel.set_coefficients(path[-1])
        path_panel.set_path(path)
        distance_curve.set_data(plotted_steps, distance_percents)
        cost_curve.set_data(plotted_steps, cost_percents)
        markers.set_data([steps, steps], [distance_percents[-1], cost_percents[-1]])
        status = "has converged" if distances[-1] < TOLERANCE else "has not converged yet"
        return (
            f"{steps:,} steps at rate {format_number(learning_rate)}: intercept {path[-1, 0]:.4f}, "
            f"slope {path[-1, 1]:.4f}. The distance to the exact answer is "
            f"{format_number(distances[-1], 3)}, or {format_number(distance_percents[-1], 3)}% of "
            f"what it was at the start. The cost is {format_number(cost_percents[-1], 3)}% above "
            f"the minimum. To a tolerance of {TOLERANCE}, descent {status}."
            + describe_out_of_view(lines)
        )

    controls = {
        "steps": create_slider("Steps", 0, MAX_STEPS, 1500, step=250),
        "learning_rate": create_selection_slider("Learning rate", RATES, 0.01),
    }
    alt = (
        "Three panels: descent's line and the exact line over the cities, descent's path on a "
        "contour map of the cost, and the distance and excess cost that remain at each step."
    )
    return Explorer(figure, controls, update, alt)
