"""Exercises of lesson 05."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix, prepend_intercept
from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array

# x is Unix timestamps, whose differences are lost to rounding in XᵀX unless x is centred.
TIMESTAMP_ARGUMENTS = (
    1.7e9 + np.array([0.1, 1.3, 2.9, 4.7, 7.1]),
    np.array([2.0, 1.0, 5.0, 6.0, 13.0]),
)


def normal_equation(x: Array, y: Array) -> Array:
    """The intercept and slope of the least-squares line, from the normal equations."""
    x_mean = np.mean(x)  # centring x avoids cancellation when x is far from zero
    X = np.column_stack([np.ones(len(x)), x - x_mean])
    centred_intercept, slope = np.linalg.solve(X.T @ X, X.T @ y)
    return np.array([centred_intercept - slope * x_mean, slope])


def _build_system(x: Array, y: Array) -> tuple[Array, Array]:
    """Return XᵀX and Xᵀy."""
    X = build_design_matrix(x)
    return X.T @ X, X.T @ y


register_exercise(
    normal_equation,
    probe=generate_points,
    example=(np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 4.0])),
    forbid=(*FIT_FUNCTIONS, "lstsq"),
    edge_case=(
        TIMESTAMP_ARGUMENTS,
        "A note, which costs you nothing: on clock times near 1,700,000,000 seconds your algebra "
        "is still right, but rounding spoils the answer. Fit `x - x.mean()` instead, then take "
        "`slope * x.mean()` off the intercept. Lesson 12 explains why that helps.",
    ),
    hints=[
        "Build the design matrix first: `np.column_stack` can put a column of ones beside x.",
        "The equations have the form A β = b, where A is `X.T @ X` and b is `X.T @ y`.",
        "`np.linalg.solve(A, b)` gives β. If you centred x, its first entry is the line's height "
        "at the mean of x, so take off the slope times that mean.",
    ],
    mistakes=[
        Mistake(
            "no_ones",
            lambda x, y: np.array([x @ y / (x @ x)]),
            "That is the slope of a line forced through the origin. For an intercept, "
            "the design matrix needs a column of ones.",
        ),
        Mistake(
            "reciprocal",
            lambda x, y: (1 / _build_system(x, y)[0]) @ _build_system(x, y)[1],
            "`1 / A` divides 1 by each entry, which is not the inverse. Use `np.linalg.solve`.",
        ),
        Mistake(
            "not_solved",
            lambda x, y: np.matmul(*_build_system(x, y)),
            "You multiplied Xᵀy by XᵀX. To free β you must undo XᵀX: use `np.linalg.solve`.",
        ),
        Mistake(
            "star_for_product",
            lambda x, y: np.linalg.inv(_build_system(x, y)[0]) * _build_system(x, y)[1],
            "You got four numbers, because `*` works entry by entry. The matrix product is `@`.",
        ),
        Mistake(
            "swapped",
            lambda x, y: normal_equation(y, x),
            "That line predicts x from y. The design matrix holds x, and y goes on the right.",
        ),
        Mistake(
            "reversed",
            lambda x, y: normal_equation(x, y)[::-1],
            "Both numbers are right, but the slope is first. Put the ones in the first column.",
        ),
        Mistake(
            "still_centred",
            lambda x, y: normal_equation(x - x.mean(), y),
            "The slope is right, but the first number is the height at the mean of x. "
            "The intercept is the height at x = 0: take off the slope times the mean.",
        ),
        Mistake(
            "shifted_the_wrong_way",
            lambda x, y: normal_equation(x - 2 * x.mean(), y),
            "The slope is right. To get from the mean of x back to x = 0, "
            "subtract the slope times the mean; you added it.",
        ),
        Mistake(
            "mixed_counts",
            lambda x, y: prepend_intercept(np.cov(x, y)[0, 1] / np.var(x), x, y),
            "`np.cov` divides by n - 1 and `np.var` by n, so your slope is a little too steep. "
            "The normal equations need neither.",
        ),
    ],
)


def r_squared(y: Array, predictions: Array) -> float:
    """The coefficient of determination of `predictions`, for the response `y`."""
    residual_sum_of_squares = np.sum((y - predictions) ** 2)
    total_sum_of_squares = np.sum((y - np.mean(y)) ** 2)
    return 1 - residual_sum_of_squares / total_sum_of_squares


def _generate_y_and_predictions(generator: Generator, n: int) -> tuple[Array, Array]:
    """Not a least-squares fit, on which several incorrect formulas equal R²."""
    x, y = generate_points(generator, n)
    return y, (14 - x if n == 12 else 2.5 + 0.9 * x)  # R² is negative for n = 12


register_exercise(
    r_squared,
    probe=_generate_y_and_predictions,
    example=(np.array([2.0, 6.0, 4.0]), np.array([3.0, 5.0, 5.0])),
    forbid=("r2_score", "score"),
    hints=[
        "You need two sums: the residual sum of squares (RSS), and the total sum of squares (TSS).",
        "The TSS is the RSS of a baseline that predicts `np.mean(y)` for every row.",
        "Divide the RSS by the TSS, and subtract the result from 1.",
    ],
    mistakes=[
        Mistake(
            "swapped",
            lambda y, predictions: r_squared(predictions, y),
            "Your total sum of squares is that of the predictions. Compute it from y.",
        ),
        Mistake(
            "share_left",
            lambda *arguments: 1 - r_squared(*arguments),
            "That is RSS / TSS, the unexplained fraction. Subtract it from 1.",
        ),
        Mistake(
            "squared_correlation",
            lambda *arguments: np.corrcoef(*arguments)[0, 1] ** 2,
            "That is the squared correlation. It equals R² for a least-squares line on its own "
            "rows, but would not notice if every prediction were 100 too high. Use the residuals.",
        ),
        Mistake(
            "spread_of_predictions",
            lambda y, predictions: np.sum((predictions - y.mean()) ** 2) / (len(y) * y.var()),
            "That is ESS / TSS, which measures how much the predictions vary, right or wrong. "
            "It equals R² for a least-squares fit on its own rows. Here, use the residuals.",
        ),
        Mistake(
            "not_centred",
            lambda y, predictions: 1 - np.sum((y - predictions) ** 2) / (y @ y),
            "Your total sum of squares is measured from 0. Subtract the mean of y before squaring.",
        ),
        Mistake(
            "variance_of_residuals",
            lambda y, predictions: 1 - np.var(y - predictions) / y.var(),
            "`np.var` takes the mean off the residuals, and so forgives predictions that are "
            "all too high. Square the residuals as they are.",
        ),
        Mistake(
            "sum_over_mean",
            lambda y, predictions: 1 - np.sum((y - predictions) ** 2) / y.var(),
            "You divided a sum by a mean. Use two sums, or two means.",
        ),
        Mistake(
            "not_squared",
            lambda y, predictions: 1 - abs(y - predictions).sum() / abs(y - y.mean()).sum(),
            "You added up the absolute residuals. Square each one first.",
        ),
        Mistake(
            "never_negative",
            lambda *arguments: max(r_squared(*arguments), 0),
            "Let it go below 0. That is how R² says that the mean would have done better.",
        ),
    ],
)
