"""Exercises of lesson 09."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..probes import generate_points
from ..registry import Mistake, register_exercise
from ..type_aliases import Array

EXAMPLE_ARGUMENTS = np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 6.0, 4.0])
INFLUENCE_FUNCTIONS = ("get_influence", "hat_matrix_diag", "cooks_distance", "summary_frame")


def _generate_predictors_and_y(generator: Generator, n: int) -> tuple[Array, Array]:
    """Two or three predictors, neither centred nor close to collinear, and y."""
    x, y = generate_points(generator, n)
    predictors = np.column_stack([x, 2 + np.cos(x), 2 + np.sin(x)])
    column_count = 2 if n < 10 else 3
    return predictors[:, :column_count].copy(), y


def leverage(predictors: Array) -> Array:
    """The leverage of each row, in a fit with an intercept."""
    X = np.column_stack([np.ones(len(predictors)), predictors])
    return np.diag(X @ np.linalg.solve(X.T @ X, X.T))


def _compute_hat_matrix(X: Array) -> Array:
    return X @ np.linalg.pinv(X)


register_exercise(
    leverage,
    probe=lambda generator, n: _generate_predictors_and_y(generator, n)[:1],
    example=EXAMPLE_ARGUMENTS[:1],
    forbid=INFLUENCE_FUNCTIONS,
    hints=[
        "Build the design matrix: `np.column_stack([np.ones(len(predictors)), predictors])`.",
        "`np.linalg.solve(X.T @ X, X.T)` is the inverse of XᵀX, times Xᵀ.",
        "Multiply that by X on the left to get H, and take `np.diag` of it.",
    ],
    mistakes=[
        Mistake(
            "no_ones",
            lambda predictors: np.diag(_compute_hat_matrix(predictors)),
            "Those leverages are for a fit with no intercept. Add the column of ones.",
        ),
        Mistake(
            "whole_matrix",
            lambda predictors: _compute_hat_matrix(build_design_matrix(predictors)),
            "That is the whole hat matrix. The leverages are on its diagonal.",
        ),
        Mistake(
            "row_sums",
            lambda predictors: np.ones(len(predictors)),
            "Every row of H adds up to 1. Take the diagonal instead of the sums.",
        ),
        Mistake(
            "no_inverse",
            lambda predictors: np.diag((X := build_design_matrix(predictors)) @ X.T @ X @ X.T),
            "The inverse is missing. A leverage can never be more than 1.",
        ),
        Mistake(
            "flipped_entries",
            lambda predictors: np.diag(
                (X := build_design_matrix(predictors)) @ (1 / (X.T @ X)) @ X.T
            ),
            "`1 / A` and `A ** -1` take each entry's reciprocal, which is not the matrix inverse. "
            "Use `np.linalg.solve`.",
        ),
        Mistake(
            "columns_one_by_one",
            lambda predictors: (
                np.sum([leverage(column) for column in predictors.T], axis=0)
                - (predictors.shape[1] - 1) / len(predictors)
            ),
            "Adding a term for each column overlooks a row whose values are each ordinary, but "
            "unusual together. Use the matrix formula.",
        ),
    ],
)


def cooks_distance(predictors: Array, y: Array) -> Array:
    """Cook's distance of each row, in a fit with an intercept."""
    X = np.column_stack([np.ones(len(y)), predictors])
    n, p = X.shape
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    s_squared = np.sum(residuals**2) / (n - p)
    h = leverage(predictors)
    return residuals**2 / (p * s_squared) * h / (1 - h) ** 2


def _make_scaled_mistake(
    name: str, factor: Callable[[Array, int, int], Array | float], message: str
) -> Mistake:
    """Return a mistake that multiplies the correct distances by `factor(h, n, p)`."""

    def implementation(predictors: Array, y: Array) -> Array:
        n, p = build_design_matrix(predictors).shape
        return cooks_distance(predictors, y) * factor(leverage(predictors), n, p)

    return Mistake(name, implementation, message)


register_exercise(
    cooks_distance,
    probe=_generate_predictors_and_y,
    example=EXAMPLE_ARGUMENTS,
    forbid=INFLUENCE_FUNCTIONS,
    hints=[
        "You need three things: the residuals, s², and `leverage(predictors)`.",
        "p counts the intercept too, and s² is the residual sum of squares over n - p.",
        "The formula works on whole arrays at once. Mind the brackets in `(p * s_squared)`.",
    ],
    mistakes=[
        _make_scaled_mistake(
            "bracket_not_squared",
            lambda h, n, p: 1 - h,
            "Square the (1 - h). Without that, you understate the influence of high-leverage rows.",
        ),
        _make_scaled_mistake(
            "no_leverage",
            lambda h, n, p: (1 - h) ** 2 / h,
            "That measures only the size of the residual. Multiply by h / (1 - h)².",
        ),
        _make_scaled_mistake(
            "no_p",
            lambda h, n, p: p,
            "Your distances are p times too large. Divide by the number of coefficients.",
        ),
        _make_scaled_mistake(
            "intercept_not_counted",
            lambda h, n, p: p / (p - 1) * (n - p + 1) / (n - p),
            "Your p is one short. Count the intercept as well as the predictors.",
        ),
        _make_scaled_mistake(
            "p_is_always_2",
            lambda h, n, p: p / 2 * (n - 2) / (n - p),
            "p is 2 only with one predictor. Count the columns of the design matrix.",
        ),
        _make_scaled_mistake(
            "divides_by_n",
            lambda h, n, p: n / (n - p),
            "Your s² divides by n. The fit used p degrees of freedom, so divide by n - p.",
        ),
        _make_scaled_mistake(
            "divides_by_n_minus_2",
            lambda h, n, p: (n - 2) / (n - p),
            "n - 2 is for a line. With p coefficients, s² divides by n - p.",
        ),
    ],
)


def huber_loss(residuals: Array, threshold: float) -> float:
    """The mean of Huber's loss over the residuals."""
    magnitude = np.abs(residuals)
    losses = np.where(
        magnitude <= threshold, magnitude**2 / 2, threshold * (magnitude - threshold / 2)
    )
    return float(np.mean(losses))


def _generate_residuals_and_threshold(generator: Generator, n: int) -> tuple[Array, float]:
    """Both signs occur on both sides of the threshold."""
    magnitudes = np.linspace(0.3, 6, n) + generator.uniform(0, 0.1, n)
    return generator.permutation(magnitudes * (-1) ** np.arange(n)), generator.uniform(2.5, 3)


register_exercise(
    huber_loss,
    probe=_generate_residuals_and_threshold,
    example=(np.array([1.0, -2.0, -5.0]), 2.0),
    forbid=("rho",),
    hints=[
        "The sign of a residual does not matter, so start with `np.abs(residuals)`.",
        "`np.where(condition, a, b)` takes a where the condition holds, and b elsewhere.",
        "Work out both formulas for every residual, choose with `np.where`, then take the mean.",
    ],
    mistakes=[
        Mistake(
            "sum_not_mean",
            lambda r, c: len(r) * huber_loss(r, c),
            "That is the total. Divide by the number of residuals.",
        ),
        Mistake(
            "sign_in_the_test",
            lambda r, c: np.mean(np.where(r <= c, r**2 / 2, c * (abs(r) - c / 2))),
            "Large negative residuals are still squared. Compare the absolute value of each "
            "residual with the threshold.",
        ),
        Mistake(
            "sign_in_the_loss",
            lambda r, c: np.mean(np.where(abs(r) <= c, r**2 / 2, c * (r - c / 2))),
            "A large negative residual gets a negative loss. Use its absolute value there too.",
        ),
        Mistake(
            "pieces_do_not_meet",
            lambda r, c: np.mean(np.where(abs(r) <= c, r**2 / 2, c * abs(r))),
            "Your loss jumps at the threshold. Beyond it, subtract c / 2 from |r| first.",
        ),
        Mistake(
            "no_half",
            lambda r, c: np.mean(np.where(abs(r) <= c, r**2, c * (abs(r) - c / 2))),
            "Halve the square, or the two pieces do not meet at the threshold.",
        ),
        Mistake(
            "pieces_swapped",
            lambda r, c: np.mean(np.where(abs(r) > c, r**2 / 2, c * (abs(r) - c / 2))),
            "You squared the large residuals. The square is for those within the threshold.",
        ),
        Mistake(
            "capped",
            lambda r, c: np.mean(np.minimum(abs(r), c) ** 2 / 2),
            "Your loss goes flat at the threshold. Huber's keeps rising, in a straight line.",
        ),
        Mistake(
            "one_for_each",
            lambda r, c: [huber_loss(residual, c) for residual in r],
            "Those are the losses of single residuals. Return their mean.",
        ),
    ],
)
