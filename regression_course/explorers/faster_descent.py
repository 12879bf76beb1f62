"""The momentum explorer."""

from functools import cache

import numpy as np

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.paths import compute_descent_path

from ..figures.formatting import format_number
from ..figures.style import BLUE, apply_course_style
from .controls import create_selection_slider
from .descent_panels import PathPanel, clip_overflow
from .explorer import Explorer
from .layout import create_panels
from .panels import REFERENCE_STYLE, add_animated_line, add_animated_marker, add_legend
from .points import load_restaurant_arrays
from .visibility import describe_out_of_view

MOMENTA = [percent / 100 for percent in (*range(0, 80, 10), 75, *range(80, 100, 2), 99)]
RATES = [0.005, 0.01, 0.015, 0.02, 0.024, 0.03, 0.04]
STEPS = [0, 1, 2, 3, 5, 10, 20, 40, 60, 100, 200, 400]
MAX_STEPS = 10_000  # every stable setting converges in fewer
MAX_MARKED_STEP = 60  # later steps are too close together to mark
CURVE_STEPS = np.arange(0, STEPS[-1] + 1, 2)  # even steps only, which omits the oscillation


@apply_course_style()
def momentum() -> Explorer:
    """Vary the momentum and the learning rate of descent from (0, 0), on the restaurant data.

    Returns
    -------
    Explorer
        Its controls are ``momentum``, ``learning_rate`` and ``steps``, which can be played.

    Examples
    --------
    >>> momentum().summary
    'Momentum 0.5, rate 0.02: descent converges in ... steps. Plain descent at this rate takes ...'
    """
    x, y = load_restaurant_arrays()
    cost = QuadraticCost.from_data(x, y)
    minimizer, plain_max_rate = cost.minimizer, cost.max_stable_rate

    figure, (map_axes, step_axes) = create_panels(2)
    path_panel = PathPanel(map_axes, x, y, ((-7.5, 1), (-0.6, 2.6)))
    path_panel.path_line.set_markevery(slice(MAX_MARKED_STEP + 1))

    step_axes.set(
        title="Convergence of the intercept", xlabel="Step", ylabel=r"Intercept $\beta_0$"
    )
    step_axes.set(xlim=(-12, STEPS[-1] + 12), ylim=(-7.5, 1), yticks=[-6, -4, -2, 0])
    momentum_curve = add_animated_line(step_axes, label="with momentum")
    plain_curve = add_animated_line(step_axes, ":", color=BLUE, label="without")
    step_axes.axhline(minimizer[0], label="exact", **REFERENCE_STYLE)
    marker = add_animated_marker(step_axes)
    add_legend(step_axes)
    lines = {"the path": path_panel.path_line, "its end marker": path_panel.marker}
    lines |= {"the solid curve": momentum_curve, "the dotted curve": plain_curve}

    @cache
    def run_descent(momentum: float, rate: float) -> tuple[Array, int | None, float]:
        """Return the first steps, the steps to converge (None if never) and the min intercept."""
        path = clip_overflow(compute_descent_path(cost, np.zeros(2), rate, MAX_STEPS, momentum))
        is_stable = rate < (1 + momentum) * plain_max_rate
        step_count = _count_steps_to_converge(path, minimizer) if is_stable else None
        return path[: STEPS[-1] + 1].copy(), step_count, path[:, 0].min()

    def update(momentum: float, learning_rate: float, steps: int) -> str:
        path, step_count, min_intercept = run_descent(momentum, learning_rate)
        plain_path, plain_step_count, _ = run_descent(0, learning_rate)
        path_panel.set_path(path[: steps + 1], np.arange(steps + 1))
        momentum_curve.set_data(CURVE_STEPS, path[CURVE_STEPS, 0])
        plain_curve.set_data(CURVE_STEPS, plain_path[CURVE_STEPS, 0])
        marker.set_data([steps], [path[steps, 0]])

        if step_count is None:
            max_rate = (1 + momentum) * plain_max_rate
            result = f"diverges, because the stability limit is {max_rate:.4f}"
        else:
            result = f"converges in {step_count:,} steps"
            if min_intercept < 1.01 * minimizer[0]:
                result += f", after overshooting to an intercept of {min_intercept:.2f}"
        plain_result = f"takes {plain_step_count:,} steps" if plain_step_count else "diverges"
        return (
            f"Momentum {format_number(momentum)}, rate {format_number(learning_rate)}: descent "
            f"{result}. Plain descent at this rate {plain_result}. The path is drawn up to step "
            f"{steps}.{describe_out_of_view(lines)}"
        )

    controls = {
        "momentum": create_selection_slider("Momentum", MOMENTA, 0.5),
        "learning_rate": create_selection_slider("Learning rate", RATES, 0.02),
        "steps": create_selection_slider("Steps", STEPS, 60),
    }
    alt = (
        "Two panels: the first steps of descent with momentum on a contour map of the cost, "
        "and the intercept at each step, with momentum and without."
    )
    return Explorer(figure, controls, update, alt, play="steps")


def _count_steps_to_converge(path: Array, minimizer: Array) -> int:
    """Return the step from which the distance stays below a thousandth of its initial value."""
    distances = np.hypot(*(path - minimizer).T)
    return int(np.flatnonzero(distances > distances[0] / 1000)[-1]) + 1
