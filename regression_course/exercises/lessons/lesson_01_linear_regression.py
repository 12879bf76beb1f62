"""Exercises of lesson 01."""

import numpy as np

from ..formulas import prepend_intercept
from ..probes import generate_line_and_points, generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array

EXAMPLE_BETA = np.array([1.0, 2.0])
EXAMPLE_X, EXAMPLE_Y = np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 4.0])
COEFFICIENT_ORDER_MESSAGE = "`beta[0]` is the intercept, and `beta[1]` is the slope."


def predict_line(beta: Array, x: Array) -> Array:
    """The line's prediction at each x. beta is (intercept, slope)."""
    return beta[0] + beta[1] * x


register_exercise(
    predict_line,
    probe=lambda generator, n: generate_line_and_points(generator, n)[:2],
    example=(EXAMPLE_BETA, EXAMPLE_X),
    forbid=("polyval", "predict"),
    hints=[
        "A prediction is the intercept, plus the slope times x.",
        f"Python counts from 0, so {COEFFICIENT_ORDER_MESSAGE}",
        "You need no loop: `beta[1] * x` multiplies every entry of `x`. Add the intercept to that.",
    ],
    mistakes=[
        Mistake(
            "swapped",
            lambda beta, x: predict_line(beta[::-1], x),
            f"The two coefficients are swapped. {COEFFICIENT_ORDER_MESSAGE}",
        ),
        Mistake(
            "no_intercept",
            lambda beta, x: beta[1] * x,
            "Your line always passes through (0, 0). Add the intercept, `beta[0]`.",
        ),
        Mistake(
            "both_times_x",
            lambda beta, x: (beta[0] + beta[1]) * x,
            "The intercept was multiplied by x too. Only the slope should be.",
        ),
        Mistake(
            "first_row_only",
            lambda beta, x: predict_line(beta, x[0]),
            "That is the prediction for the first x alone. Return one for each x. "
            "If you wrote a loop, `return` belongs after it.",
        ),
        Mistake(
            "added_up",
            lambda beta, x: predict_line(beta, x).sum(),
            "You added the predictions together. Return them all, one for each x.",
        ),
    ],
)


def cost(beta: Array, x: Array, y: Array) -> float:
    """The line's residual sum of squares, divided by 2n."""
    residuals = y - predict_line(beta, x)
    return np.sum(residuals**2) / (2 * len(y))


def _compute_residuals(beta: Array, x: Array, y: Array) -> Array:
    return y - predict_line(beta, x)


def _compute_row_costs(beta: Array, x: Array, y: Array) -> Array:
    return _compute_residuals(beta, x, y) ** 2 / (2 * len(y))


ALL_PAIRS_MESSAGE = (
    "Every prediction was compared with every y: a column of shape (n, 1) minus an array of "
    "shape (n,) makes an n by n table. Print both shapes just before you subtract."
)
NO_SQUARE_MESSAGE = "The residuals are not squared, so the positive and negative ones cancel."

register_exercise(
    cost,
    probe=generate_line_and_points,
    example=(EXAMPLE_BETA, EXAMPLE_X, EXAMPLE_Y),
    forbid=(
        "cost",
        "cost_surface",
        "evaluate",
        "mean_squared_error",
        "root_mean_squared_error",
        "mse",
    ),
    hints=[
        "Start with the residuals: `y` minus the fitted values, which `predict_line` gives.",
        "`residuals**2` squares each residual, and `np.sum` adds them up to give the RSS.",
        "Divide the RSS by `(2 * len(y))`. The brackets matter.",
    ],
    mistakes=[
        Mistake(
            "no_half",
            lambda *arguments: 2 * cost(*arguments),
            "That is the mean squared error, which is twice our cost. Divide by 2n, not by n.",
        ),
        Mistake(
            "no_average",
            lambda beta, x, y: len(y) * cost(beta, x, y),
            "You halved the RSS, but it still grows with the number of rows. Divide by n too.",
        ),
        Mistake(
            "plain_sum",
            lambda beta, x, y: 2 * len(y) * cost(beta, x, y),
            "That is the residual sum of squares. One step is left: divide it by 2n.",
        ),
        Mistake(
            "times_n",
            lambda beta, x, y: len(y) ** 2 * cost(beta, x, y),
            "You multiplied by n. Python works from left to right, so `/ 2 * n` halves and "
            "then multiplies. Write `/ (2 * n)`.",
        ),
        Mistake(
            "sum_then_square",
            lambda beta, x, y: _compute_residuals(beta, x, y).sum() ** 2 / (2 * len(y)),
            "You added the residuals and then squared, by which time they had partly cancelled. "
            "Square first, then add.",
        ),
        Mistake(
            "no_square",
            lambda *arguments: -_compute_residuals(*arguments).mean() / 2,
            NO_SQUARE_MESSAGE,
        ),
        Mistake(
            "no_square_residuals",
            lambda *arguments: _compute_residuals(*arguments).mean() / 2,
            NO_SQUARE_MESSAGE,
        ),
        Mistake(
            "absolute",
            lambda *arguments: np.abs(_compute_residuals(*arguments)).mean() / 2,
            "You used the absolute values of the residuals. The cost uses their squares: `**2`.",
        ),
        Mistake(
            "all_pairs",
            lambda beta, x, y: _compute_row_costs(beta, x[:, None], y).sum(),
            ALL_PAIRS_MESSAGE,
        ),
        Mistake(
            "all_pairs_mean",
            lambda beta, x, y: _compute_row_costs(beta, x[:, None], y).sum() / len(y),
            ALL_PAIRS_MESSAGE,
        ),
        Mistake(
            "all_pairs_table",
            lambda beta, x, y: _compute_row_costs(beta, x[:, None], y),
            ALL_PAIRS_MESSAGE,
        ),
        Mistake(
            "first_row_only",
            lambda *arguments: _compute_row_costs(*arguments)[0],
            "Only the first row counts. A `return` inside a loop ends it at once: move it left.",
        ),
        Mistake(
            "last_row_only",
            lambda *arguments: _compute_row_costs(*arguments)[-1],
            "Only the last row counts. Add each square to the total with `+=`, inside the loop.",
        ),
        Mistake(
            "first_row_skipped",
            lambda *arguments: _compute_row_costs(*arguments)[1:].sum(),
            "The first row is left out. Python's indices start at 0, not at 1.",
        ),
        Mistake(
            "last_row_skipped",
            lambda *arguments: _compute_row_costs(*arguments)[:-1].sum(),
            "The last row is left out. `range(n)` already stops at n - 1.",
        ),
        Mistake(
            "n_is_two",
            lambda beta, x, y: cost(beta, x, y) * len(y) / len(beta),
            "Your n is 2, the number of coefficients. It should be the number of rows, `len(y)`.",
        ),
        Mistake(
            "n_doubled",
            lambda *arguments: cost(*arguments) / 2,
            "That is half the cost. Either you halved twice, or your n counts two columns. "
            "n is `len(y)`.",
        ),
        Mistake(
            "averaged_twice",
            lambda beta, x, y: cost(beta, x, y) / len(y),
            "You divided by n twice. `np.mean` has done it once already.",
        ),
        Mistake(
            "only_y_squared",
            lambda beta, x, y: -_compute_residuals(beta, x, y**2).mean() / 2,
            "Only y was squared, since `**` comes before `-`. Write `(y - predictions)**2`.",
        ),
        Mistake(
            "no_intercept",
            lambda beta, x, y: cost(beta * [0, 1], x, y),
            "Your predictions leave out the intercept, `beta[0]`.",
        ),
        Mistake(
            "swapped",
            lambda beta, x, y: cost(beta[::-1], x, y),
            f"The two coefficients are swapped. {COEFFICIENT_ORDER_MESSAGE}",
        ),
        Mistake(
            "no_sum",
            _compute_row_costs,
            "You have one number for each row. The cost is their total: add them with `np.sum`.",
        ),
    ],
)


def fit_line(x: Array, y: Array) -> Array:
    """The intercept and the slope of the least-squares line."""
    u, v = x - np.mean(x), y - np.mean(y)
    slope = np.sum(u * v) / np.sum(u**2)
    return np.array([np.mean(y) - slope * np.mean(x), slope])


def _fit_slope(x: Array, y: Array) -> float:
    return fit_line(x, y)[1]


register_exercise(
    fit_line,
    probe=generate_points,
    example=(EXAMPLE_X, EXAMPLE_Y),
    forbid=(*FIT_FUNCTIONS, "lstsq"),
    hints=[
        "Start with the deviations: `u` is `x` minus its mean, and `v` is `y` minus its mean.",
        "The slope is the sum of `u * v`, divided by the sum of `u**2`.",
        "The intercept is the mean of y, minus the slope times the mean of x. Return it first.",
    ],
    mistakes=[
        Mistake(
            "reversed",
            lambda x, y: fit_line(x, y)[::-1],
            "Both numbers are right, but in the order of `np.polyfit`. Put the intercept first.",
        ),
        Mistake(
            "slope_only",
            _fit_slope,
            "The slope is right. Work out the intercept too, and return both, the intercept first.",
        ),
        Mistake(
            "x_from_y",
            lambda x, y: fit_line(y, x),
            "That line predicts x from y, and is a different line. Exchange the roles of x and y.",
        ),
        Mistake(
            "divided_by_y_squares",
            lambda x, y: prepend_intercept(_fit_slope(y, x), x, y),
            "The slope is divided by the squared deviations of y. Use those of x.",
        ),
        Mistake(
            "through_zero",
            lambda x, y: np.array([0, x @ y / (x @ x)]),
            "That line is forced through the origin. The least-squares line passes through the "
            "point of means, so subtract the means first.",
        ),
        Mistake(
            "not_centred",
            lambda x, y: prepend_intercept(x @ y / (x @ x), x, y),
            "The slope's sums use x and y as they are. Subtract each one's mean first.",
        ),
        Mistake(
            "correlation_as_slope",
            lambda x, y: prepend_intercept(np.corrcoef(x, y)[0, 1], x, y),
            "Your slope is the correlation, which has no units. Keep its numerator, the sum of "
            "`u * v`, and divide by the sum of `u**2` alone.",
        ),
        Mistake(
            "cov_over_var",
            lambda x, y: prepend_intercept(np.cov(x, y)[0, 1] / np.var(x), x, y),
            "The slope is slightly too steep: `np.cov` divides by n - 1, but `np.var` by n. "
            "Use the two plain sums.",
        ),
        Mistake(
            "intercept_added",
            lambda x, y: np.array([y.mean() + _fit_slope(x, y) * x.mean(), _fit_slope(x, y)]),
            "The slope is right. For the intercept, subtract the slope times the mean of x.",
        ),
        Mistake(
            "intercept_is_mean",
            lambda x, y: np.array([y.mean(), _fit_slope(x, y)]),
            "The slope is right. The mean of y is the line's height at the mean of x, "
            "and the intercept is its height at x = 0.",
        ),
    ],
)
