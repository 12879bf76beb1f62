"""Exercises of lesson 07."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array, IntegerArray


def _generate_predictors(generator: Generator, n: int) -> Array:
    """Three or four columns, all correlated and none centred."""
    shape = n, 3 if n < 15 else 4
    return generator.uniform(0, 3, shape) + generator.uniform(1, 5, (n, 1))


def _generate_predictors_and_y(generator: Generator, n: int) -> tuple[Array, Array]:
    X = _generate_predictors(generator, n)
    slopes = generator.uniform(-2, 2, X.shape[1:])
    return X, 4 + X @ slopes + generator.normal(size=n)


def fit_several(X: Array, y: Array) -> Array:
    """The least-squares coefficients: the intercept, then a slope for each column of X."""
    design = np.column_stack([np.ones(len(y)), X])
    return np.linalg.solve(design.T @ design, design.T @ y)


def _fit_columns_separately(X: Array, y: Array) -> Array:
    slopes = np.array([fit_several(column, y)[1] for column in X.T])
    return np.append(y.mean() - X.mean(axis=0) @ slopes, slopes)


def _fit_with_reciprocals(X: Array, y: Array) -> Array:
    design = build_design_matrix(X)
    return (1 / (design.T @ design)) @ design.T @ y


register_exercise(
    fit_several,
    probe=_generate_predictors_and_y,
    example=(np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]), np.array([1.0, 3.0, 2.0])),
    forbid=(*FIT_FUNCTIONS, "OLS"),
    hints=[
        "The design matrix is X with a column of ones in front.",
        "`np.column_stack` accepts a whole table as one of its parts, however wide it is.",
        "With `design` built, solve `design.T @ design` against `design.T @ y`.",
    ],
    mistakes=[
        Mistake(
            "no_ones",
            lambda X, y: np.linalg.lstsq(X, y)[0],
            "With no intercept, the fit is forced through the origin. Put ones in front of X.",
        ),
        Mistake(
            "constant_last",
            lambda X, y: np.roll(fit_several(X, y), -1),
            "The numbers are right, but the intercept is last. Make the ones the first column.",
        ),
        Mistake(
            "slopes_only",
            lambda X, y: fit_several(X, y)[1:],
            "Those are the right slopes. Return the intercept too, in front of them.",
        ),
        Mistake(
            "one_at_a_time",
            _fit_columns_separately,
            "Each slope comes from its own simple regression, so it is unadjusted. "
            "Solve for all the columns together.",
        ),
        Mistake(
            "two_columns_only",
            lambda X, y: fit_several(X[:, :2], y),
            "You used only the first two columns. X may have any number of them.",
        ),
        Mistake(
            "flipped_entries",
            _fit_with_reciprocals,
            "`1 / matrix` is elementwise, and is not the matrix inverse. Use `np.linalg.solve`.",
        ),
    ],
)


def dummy_columns(codes: IntegerArray, count: int) -> Array:
    """A dummy variable for each level but the reference level, 0."""
    return np.column_stack([codes == level for level in range(1, count)]).astype(float)


def _generate_codes(generator: Generator, n: int) -> tuple[IntegerArray, int]:
    """Shuffled codes, in which the last level never appears."""
    count = n // 6 + 3
    return generator.permutation(np.arange(n) % (count - 1)), count


register_exercise(
    dummy_columns,
    probe=_generate_codes,
    example=(np.array([2, 0, 1, 2]), 3),
    forbid=("get_dummies", "fit", "fit_transform"),
    hints=[
        "`codes == 2` is True in the rows of level 2, and True counts as 1.",
        "You need one such dummy variable for each of 1, 2, ..., count - 1.",
        "Collect the columns in a list, and pass the list to `np.column_stack`.",
    ],
    mistakes=[
        Mistake(
            "no_baseline",
            lambda codes, count: codes[:, None] == np.arange(count),
            "Every level has a column, so they sum to the column of ones: the dummy variable "
            "trap. Omit level 0.",
        ),
        Mistake(
            "last_as_baseline",
            lambda codes, count: codes[:, None] == np.arange(count - 1),
            "You omitted the last level. That would fit as well, but our reference level is 0.",
        ),
        Mistake(
            "only_those_present",
            lambda codes, count: codes[:, None] == np.unique(codes)[1:],
            "A level with no rows lost its column, so these rows would not match a model "
            "fitted to others. Take the levels from `count`, not from `codes`.",
        ),
        Mistake(
            "transposed",
            lambda *arguments: dummy_columns(*arguments).T,
            "You made a row for each level. Each needs a column: try `np.column_stack`.",
        ),
        Mistake(
            "keeps_the_codes",
            lambda codes, count: dummy_columns(codes, count) * codes[:, None],
            "The right entries are marked, but with the level's code. Mark each with 1.",
        ),
        Mistake(
            "baseline_wraps_round",
            lambda codes, count: np.eye(count - 1)[codes - 1],
            "Rows of level 0 got a 1 in the last column, as index -1 counts from the end. "
            "They should hold only zeros.",
        ),
    ],
)


def variance_inflation(X: Array) -> Array:
    """For each column, 1 / (1 - R²), where R² is from predicting it from the other columns."""
    factors = []
    for j in range(X.shape[1]):
        column, others = X[:, j], np.delete(X, j, axis=1)
        beta = fit_several(others, column)
        residuals = column - (beta[0] + others @ beta[1:])
        r_squared = 1 - np.mean(residuals**2) / np.var(column)
        factors.append(1 / (1 - r_squared))
    return np.array(factors)


def _compute_r_squared(X: Array) -> Array:
    return 1 - 1 / variance_inflation(X)


def _compute_pairwise_inflation(X: Array) -> Array:
    return 1 / (1 - np.max(np.corrcoef(X.T) ** 2 - np.eye(X.shape[1]), axis=0))


register_exercise(
    variance_inflation,
    probe=lambda generator, n: (_generate_predictors(generator, n),),
    example=(np.array([[1.0, 1.0], [2.0, 3.0], [3.0, 2.0]]),),
    forbid=(*FIT_FUNCTIONS, "variance_inflation_factor"),
    hints=[
        "Loop over the column indices j. Column j is the response, and the others predict it.",
        "`beta = fit_several(others, column)` predicts `beta[0] + others @ beta[1:]`.",
        "R² is 1 - RSS / TSS, or `1 - np.mean(residuals**2) / np.var(column)`.",
    ],
    mistakes=[
        Mistake(
            "r_squared",
            _compute_r_squared,
            "Those are the right values of R². One step remains: 1 / (1 - R²).",
        ),
        Mistake(
            "not_inverted",
            lambda X: 1 - _compute_r_squared(X),
            "That is 1 - R², the share that the other columns leave unexplained. Divide 1 by it.",
        ),
        Mistake(
            "one_over_r_squared",
            lambda X: 1 / _compute_r_squared(X),
            "You have 1 / R². Look for a missing `1 -`, in R² itself or in the last step.",
        ),
        Mistake(
            "squared_twice",
            lambda X: 1 / (1 - _compute_r_squared(X) ** 2),
            "You squared R², which is a square already.",
        ),
        Mistake(
            "square_root",
            lambda X: np.sqrt(variance_inflation(X)),
            "That is how much the standard deviation grows. The VIF is for the variance.",
        ),
        Mistake(
            "not_centred",
            lambda X: variance_inflation(X) * np.mean(X**2, axis=0) / X.var(axis=0),
            "The total sum of squares is taken about the column's mean, not about zero.",
        ),
        Mistake(
            "pairs_only",
            _compute_pairwise_inflation,
            "You compared the columns in pairs. Predict each from all the others at once.",
        ),
    ],
)
