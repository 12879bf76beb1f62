"""Exercises of lesson 10."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array


def ridge(X: Array, y: Array, penalty: float) -> Array:
    """The intercept and slopes that minimize J + penalty / 2 * (sum of squared slopes)."""
    design = np.column_stack([np.ones(len(y)), X])
    penalty_matrix = len(y) * penalty * np.eye(design.shape[1])
    penalty_matrix[0, 0] = 0  # the intercept is not penalized
    return np.linalg.solve(design.T @ design + penalty_matrix, design.T @ y)


def _generate_ridge_arguments(generator: Generator, n: int) -> tuple[Array, Array, float]:
    """X is neither centred nor scaled, so that a mishandled intercept changes the result."""
    X = generator.uniform(1, 7, (n, n // 6 + 1))
    y = 20 + X @ generator.uniform(1, 2, X.shape[1]) + generator.normal(size=n)
    return X, y, generator.uniform(0.2, 0.8)


def _fit_with_penalty_matrix(X: Array, y: Array, penalty_matrix: Array | float) -> Array:
    design = build_design_matrix(X)
    return np.linalg.solve(design.T @ design + len(y) * penalty_matrix, design.T @ y)


def _fit_without_centring(X: Array, y: Array, penalty: float, y_centre: float) -> Array:
    matrix = X.T @ X + len(y) * penalty * np.eye(X.shape[1])
    return np.append(y.mean(), np.linalg.solve(matrix, X.T @ (y - y_centre)))


def _centre_for_intercept_only(X: Array, y: Array, penalty: float, y_centre: float) -> Array:
    slopes = _fit_without_centring(X, y, penalty, y_centre)[1:]
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


_UNCENTRED_SLOPES_MESSAGE = (
    "The formula for the intercept is right, but the slopes come from uncentred columns. "
    "Subtract each column's mean from X before you solve for them."
)

register_exercise(
    ridge,
    probe=_generate_ridge_arguments,
    example=(np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 6.0, 7.0]), 1.0),
    forbid=(*FIT_FUNCTIONS, "ridge_regression", "fit_regularized"),
    alternative_solutions=[
        lambda *arguments: (ridge(*arguments)[0], ridge(*arguments)[1:])
    ],  # (intercept, slopes)
    hints=[
        "Put a column of ones in front of X, as for least squares.",
        "Add n times the penalty to the diagonal of `design.T @ design`, except at one index.",
        "Make `len(y) * penalty * np.eye(design.shape[1])`, and set its entry `[0, 0]` to 0.",
    ],
    mistakes=[
        Mistake(
            "shrinks_the_constant",
            lambda X, y, penalty: _fit_with_penalty_matrix(X, y, penalty * np.eye(X.shape[1] + 1)),
            "The intercept is penalized too, so adding 100 to every y would change your slopes. "
            "Its entry on the diagonal must stay unchanged.",
        ),
        Mistake(
            "no_n",
            lambda X, y, penalty: ridge(X, y, penalty / len(y)),
            "That is scikit-learn's scale. Our cost is a mean, so the diagonal gets n times λ.",
        ),
        Mistake(
            "constant_and_no_n",
            lambda X, y, penalty: _fit_with_penalty_matrix(
                X, y, penalty / len(y) * np.eye(X.shape[1] + 1)
            ),
            "Two things: the diagonal gets n times λ, and the intercept is not penalized.",
        ),
        Mistake(
            "stray_half",
            lambda X, y, penalty: ridge(X, y, penalty / 2),
            "Your penalty is half as strong as ours. The half cancels in the gradient.",
        ),
        Mistake(
            "every_entry",
            lambda X, y, penalty: _fit_with_penalty_matrix(X, y, penalty),
            "Adding a number to a matrix adds it to every entry. Use `np.eye` for the diagonal.",
        ),
        Mistake(
            "constant_is_the_mean",
            lambda X, y, penalty: np.append(y.mean(), ridge(X, y, penalty)[1:]),
            "The slopes are right. The intercept is the mean of y only for centred columns: "
            "subtract each column's mean times its slope.",
        ),
        Mistake(
            "assumes_centred",
            lambda X, y, penalty: _fit_without_centring(X, y, penalty, y.mean()),
            "That shortcut needs columns with mean 0, and these have other means. "
            "Give the intercept a column of ones, or centre the columns first.",
        ),
        Mistake(
            "formula_for_standardised",
            lambda X, y, penalty: _fit_without_centring(X, y, penalty, 0),
            "That is the lesson's formula for Z, whose columns have mean 0. These have other "
            "means. Give the intercept a column of ones, or centre the columns first.",
        ),
        Mistake(
            "uncentred_slopes",
            lambda X, y, penalty: _centre_for_intercept_only(X, y, penalty, 0),
            _UNCENTRED_SLOPES_MESSAGE,
        ),
        Mistake(
            "only_y_centred",
            lambda X, y, penalty: _centre_for_intercept_only(X, y, penalty, y.mean()),
            _UNCENTRED_SLOPES_MESSAGE,
        ),
        Mistake(
            "no_penalty",
            lambda X, y, penalty: ridge(X, y, 0),
            "That is ordinary least squares. The penalty has no effect yet.",
        ),
    ],
)


def soft_threshold(slopes: Array, penalty: float) -> Array:
    """Each slope moved towards zero by the penalty, but never past zero."""
    return np.sign(slopes) * np.maximum(np.abs(slopes) - penalty, 0)


def _generate_slopes_and_penalty(generator: Generator, n: int) -> tuple[Array, float]:
    """Slopes of both signs, both inside and outside the threshold."""
    slopes = np.linspace(-3, 3, n) + generator.uniform(0.05, 0.15, n)
    return generator.permutation(slopes), generator.uniform(1.2, 1.8)


register_exercise(
    soft_threshold,
    probe=_generate_slopes_and_penalty,
    example=(np.array([3.0, -0.5, -2.0]), 1.0),
    hints=[
        "`if` cannot test a whole array. Loop over it, or treat magnitudes and signs separately.",
        "The new magnitude is `np.abs(slopes) - penalty`, unless that is below zero.",
        "`np.maximum(values, 0)` sets negative entries to 0. `np.sign(slopes)` has the signs.",
    ],
    mistakes=[
        Mistake(
            "hard_threshold",
            lambda slopes, penalty: slopes * (np.abs(slopes) > penalty),
            "That is hard thresholding. The slopes that are not set to zero must shrink too.",
        ),
        Mistake(
            "overshoots",
            lambda slopes, penalty: slopes - penalty * np.sign(slopes),
            "Small slopes crossed zero and came out with the other sign. Stop them at zero.",
        ),
        Mistake(
            "signs_lost",
            lambda *arguments: np.abs(soft_threshold(*arguments)),
            "The magnitudes are right. Give each slope its sign back.",
        ),
        Mistake(
            "positive_only",
            lambda slopes, penalty: np.maximum(slopes - penalty, 0),
            "Every negative slope became zero. A large negative slope should only shrink.",
        ),
        Mistake(
            "largest_for_all",
            lambda slopes, penalty: np.sign(slopes) * np.max(np.abs(slopes) - penalty),
            "`np.max` finds the one largest entry. `np.maximum` compares entry by entry.",
        ),
        Mistake(
            "ridge_rule",
            lambda slopes, penalty: slopes / (1 + penalty),
            "That is ridge, which divides. The lasso subtracts.",
        ),
    ],
)


def spline_columns(x: Array, knots: Array, degree: int) -> Array:
    """The powers of x from 1 to `degree`, then each knot's hinge raised to `degree`."""
    powers = [x**power for power in range(1, degree + 1)]
    hinges = [np.maximum(x - knot, 0) ** degree for knot in knots]
    return np.column_stack(powers + hinges)


def _generate_spline_arguments(generator: Generator, n: int) -> tuple[Array, Array, int]:
    knots = np.sort(generator.uniform(2, 8, n // 5 + 1))
    return generate_points(generator, n)[0], knots, n // 6


def _prepend_powers(x: Array, degree: int, hinges: Array) -> Array:
    return np.column_stack([x[:, None] ** np.arange(1, degree + 1), hinges])


register_exercise(
    spline_columns,
    probe=_generate_spline_arguments,
    example=(np.array([1.0, 3.0, 5.0]), np.array([2.0]), 2),
    hints=[
        "Make two lists of columns: one of powers, and one with a column for each knot.",
        "A hinge is `np.maximum(x - knot, 0)`. Raise it to the degree after that.",
        "The powers run over `range(1, degree + 1)`. `+` joins two lists for `np.column_stack`.",
    ],
    mistakes=[
        Mistake(
            "no_hinge",
            lambda x, knots, degree: _prepend_powers(x, degree, (x[:, None] - knots) ** degree),
            "Your knot columns are not zero to the left of the knot, so each is just another "
            "polynomial. Use `np.maximum(x - knot, 0)`.",
        ),
        Mistake(
            "power_first",
            lambda x, knots, degree: _prepend_powers(
                x, degree, np.maximum((x[:, None] - knots) ** degree, 0)
            ),
            "You took the power first, and an even power is never negative. "
            "Truncate at zero, then take the power.",
        ),
        Mistake(
            "straight_hinges",
            lambda x, knots, degree: _prepend_powers(x, degree, np.maximum(x[:, None] - knots, 0)),
            "Your hinges are linear, so the curve would have corners. Raise them to the degree.",
        ),
        Mistake(
            "faces_left",
            lambda x, knots, degree: _prepend_powers(
                x, degree, np.maximum(knots - x[:, None], 0) ** degree
            ),
            "Your hinges rise to the left of each knot. Ours rise to the right: x minus the knot.",
        ),
        Mistake(
            "always_cubic",
            lambda x, knots, degree: spline_columns(x, knots, 3),
            "Yours is always cubic. Use the `degree` that you are given.",
        ),
        Mistake(
            "with_ones",
            lambda x, *rest: np.column_stack([x**0, spline_columns(x, *rest)]),
            "Leave out the column of ones. The model that fits these columns adds its own.",
        ),
        Mistake(
            "one_power_short",
            lambda x, knots, degree: np.delete(
                spline_columns(x, knots, degree), degree - 1, axis=1
            ),
            "The highest power of x is missing. `range` stops just before its second number.",
        ),
        Mistake(
            "transposed",
            lambda *arguments: spline_columns(*arguments).T,
            "Your array is transposed. There should be one row for each x.",
        ),
    ],
)
