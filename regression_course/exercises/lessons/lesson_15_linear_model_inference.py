"""Exercises of lesson 15. In each, X is a design matrix whose first column is ones."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array, IntegerArray


def _generate_design(generator: Generator, n: int, predictor_count: int) -> tuple[Array, Array]:
    """Return `X, y`. The predictors are correlated, so adjusting for one changes the others."""
    predictors = generator.uniform(1, 6, (n, 1)) + generator.uniform(0, 4, (n, predictor_count))
    y = 20 + predictors @ generator.uniform(1, 2, predictor_count) + generator.normal(0, 3, n)
    return build_design_matrix(predictors), y


def _compute_residuals(X: Array, y: Array) -> Array:
    return y - X @ np.linalg.lstsq(X, y)[0]


def _compute_rss(X: Array, y: Array) -> float:
    return float(np.sum(_compute_residuals(X, y) ** 2))


def compute_contrast_standard_error(X: Array, y: Array, weights: Array) -> float:
    """The standard error of weights @ beta_hat. X includes the column of ones."""
    n, p = X.shape
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    covariance = residuals @ residuals / (n - p) * np.linalg.inv(X.T @ X)
    return np.sqrt(weights @ covariance @ weights)


def _estimate_covariance(X: Array, y: Array) -> Array:
    return _compute_rss(X, y) / (len(y) - X.shape[1]) * np.linalg.inv(X.T @ X)


def _generate_contrast_arguments(generator: Generator, n: int) -> Arguments:
    X, y = _generate_design(generator, n, 2 if n < 10 else 3)
    weights = generator.uniform(0.5, 2, X.shape[1]) * (-1) ** np.arange(X.shape[1])
    return X, y, weights


register_exercise(
    compute_contrast_standard_error,
    probe=_generate_contrast_arguments,
    example=(
        build_design_matrix(np.array([-1.0, 0.0, 1.0])),
        np.array([2.0, 6.0, 4.0]),
        np.array([1.0, 1.0]),
    ),
    forbid=(*FIT_FUNCTIONS, "t_test", "cov_params"),
    hints=[
        "Fit with `np.linalg.lstsq`. Then s² is RSS / (n - p), where `n, p = X.shape`.",
        "The estimated covariance matrix is s² times `np.linalg.inv(X.T @ X)`.",
        "The rule for Var(Az), with the weights as A, gives `weights @ covariance @ weights`. "
        "That is a variance, so take its square root.",
    ],
    mistakes=[
        Mistake(
            "covariances_ignored",
            lambda X, y, weights: np.sqrt(weights**2 @ np.diag(_estimate_covariance(X, y))),
            "You added the variances, which is right only for uncorrelated estimates. Use the "
            "whole covariance matrix, and not just its diagonal.",
        ),
        Mistake(
            "standard_errors_combined",
            lambda X, y, weights: weights @ np.sqrt(np.diag(_estimate_covariance(X, y))),
            "You applied the weights to the standard errors, which do not add or subtract. "
            "Find the variance from the covariance matrix, and take the square root last.",
        ),
        Mistake(
            "no_square_root",
            lambda X, y, weights: compute_contrast_standard_error(X, y, weights) ** 2,
            "That is the variance. The standard error is its square root.",
        ),
        Mistake(
            "divides_by_n",
            lambda X, y, weights: (
                compute_contrast_standard_error(X, y, weights) * np.sqrt(1 - X.shape[1] / len(y))
            ),
            "RSS / n underestimates the error variance. Divide by n - p, where p is the number "
            "of columns of X.",
        ),
        Mistake(
            "divides_by_n_minus_2",
            lambda X, y, weights: (
                compute_contrast_standard_error(X, y, weights)
                * np.sqrt((len(y) - X.shape[1]) / (len(y) - 2))
            ),
            "n - 2 is the degrees of freedom of a line. With p columns in X, divide by n - p.",
        ),
        Mistake(
            "no_error_variance",
            lambda X, y, weights: np.sqrt(weights @ np.linalg.inv(X.T @ X) @ weights),
            "Your result does not depend on y. Multiply the inverse of XᵀX by s².",
        ),
        Mistake(
            "returns_the_estimate",
            lambda X, y, weights: weights @ np.linalg.lstsq(X, y)[0],
            "That is the estimate of the weighted sum. Return its standard error.",
        ),
    ],
)


def compute_factor_f_statistic(X: Array, y: Array, labels: IntegerArray) -> float:
    """The F statistic for adding a factor to X. labels holds each row's level."""
    dummies = [labels == level for level in np.unique(labels)[1:]]
    X_full = np.column_stack([X, *dummies])
    rss_reduced = np.sum((y - X @ np.linalg.lstsq(X, y)[0]) ** 2)
    rss_full = np.sum((y - X_full @ np.linalg.lstsq(X_full, y)[0]) ** 2)
    n, p = X_full.shape
    return ((rss_reduced - rss_full) / len(dummies)) / (rss_full / (n - p))


def _make_f_mistake(
    name: str, formula: Callable[[float, float, int, int], float], message: str
) -> Mistake:
    """Return a mistake with the correct fits. `formula` takes both RSS values, q and n - p."""

    def compute_statistic(X: Array, y: Array, labels: IntegerArray) -> float:
        X_full = np.column_stack([X, labels[:, None] == np.unique(labels)[1:]])
        n, p = X_full.shape
        return formula(_compute_rss(X, y), _compute_rss(X_full, y), p - X.shape[1], n - p)

    return Mistake(name, compute_statistic, message)


def _compute_numeric_f_statistic(X: Array, y: Array, labels: IntegerArray) -> float:
    rss_full = _compute_rss(np.column_stack([X, labels]), y)
    return (_compute_rss(X, y) - rss_full) / (rss_full / (len(y) - X.shape[1] - 1))


def _generate_factor_arguments(generator: Generator, n: int) -> Arguments:
    level_count, predictor_count = (3, 1) if n < 10 else (4, 2)
    X, y = _generate_design(generator, n, predictor_count)
    codes = generator.permutation(np.arange(n) % level_count)
    return X, y + 6 * (codes == 1), np.array([2, 3, 7, 9])[codes]


register_exercise(
    compute_factor_f_statistic,
    probe=_generate_factor_arguments,
    example=(np.ones((3, 1)), np.array([1.0, 3.0, 8.0]), np.array([4, 4, 7])),
    forbid=(*FIT_FUNCTIONS, "anova_lm", "f_oneway"),
    hints=[
        "`np.unique(labels)` lists the levels. Each but one needs a dummy variable, "
        "`labels == level`.",
        "X is the reduced model. The full model is `np.column_stack([X, *dummies])`. "
        "Find the RSS of each.",
        "q is the number of dummy variables, and p is the number of columns of the full model.",
    ],
    mistakes=[
        Mistake(
            "labels_as_numbers",
            _compute_numeric_f_statistic,
            "You added the labels as one numeric column, which tests a linear trend in them. "
            "A factor needs a dummy variable for each level but the reference level.",
        ),
        Mistake(
            "not_adjusted",
            lambda X, y, labels: compute_factor_f_statistic(X[:, :1], y, labels),
            "That is the one-way ANOVA, which ignores the other predictors. Keep every column "
            "of X in both models.",
        ),
        _make_f_mistake(
            "not_divided_by_q",
            lambda reduced, full, q, df: (reduced - full) / (full / df),
            "Divide the decrease in RSS by q, the number of dummy variables.",
        ),
        _make_f_mistake(
            "q_counts_every_level",
            lambda reduced, full, q, df: (reduced - full) / (q + 1) / (full / df),
            "The reference level adds no coefficient, so q is the number of levels minus 1.",
        ),
        _make_f_mistake(
            "dummy_for_every_level",
            lambda reduced, full, q, df: (reduced - full) / (q + 1) / (full / (df - 1)),
            "Both degrees of freedom count a dummy variable for every level. X already has a "
            "column of ones, so leave out the reference level.",
        ),
        _make_f_mistake(
            "reduced_degrees_of_freedom",
            lambda reduced, full, q, df: (reduced - full) / q / (full / (df + q)),
            "In n - p, p counts the full model's columns: those of X, and the dummy variables.",
        ),
        _make_f_mistake(
            "reduced_rss_in_denominator",
            lambda reduced, full, q, df: (reduced - full) / q / (reduced / df),
            "The denominator takes the full model's RSS. The reduced model's includes any "
            "effect of the factor.",
        ),
        _make_f_mistake(
            "models_swapped",
            lambda reduced, full, q, df: (full - reduced) / q / (full / df),
            "An F statistic is never negative. Subtract the full model's RSS from the reduced "
            "model's.",
        ),
    ],
)


def compute_partial_correlation(X: Array, y: Array, index: int) -> float:
    """The correlation of y with column `index` of X, adjusted for the other columns."""
    others, x = np.delete(X, index, axis=1), X[:, index]
    x_residuals = x - others @ np.linalg.lstsq(others, x)[0]
    y_residuals = y - others @ np.linalg.lstsq(others, y)[0]
    return np.corrcoef(x_residuals, y_residuals)[0, 1]


def _adjust_for_others(X: Array, values: Array, index: int) -> Array:
    """Return the residuals of `values` on every column of X except `index`."""
    return _compute_residuals(np.delete(X, index, axis=1), values)


def _compute_correlation(first: Array, second: Array) -> float:
    return np.corrcoef(first, second)[0, 1]


register_exercise(
    compute_partial_correlation,
    probe=lambda generator, n: (*_generate_design(generator, n, 3), 1 + n % 3 + n // 15),
    example=(
        build_design_matrix(np.array([[0.0, 1.0], [0.0, 3.0], [1.0, 4.0], [1.0, 6.0]])),
        np.array([1.0, 3.0, 9.0, 9.0]),
        2,
    ),
    forbid=FIT_FUNCTIONS,
    hints=[
        "The other columns, ones included, are `np.delete(X, index, axis=1)`.",
        "Regress y on the other columns, then `X[:, index]` on them. Keep both sets of residuals.",
        "`np.corrcoef(a, b)` is a 2 × 2 matrix. The correlation is its entry `[0, 1]`.",
    ],
    mistakes=[
        Mistake(
            "not_adjusted",
            lambda X, y, index: _compute_correlation(X[:, index], y),
            "That is the ordinary correlation. First replace y and the column by their residuals "
            "on the other columns.",
        ),
        Mistake(
            "only_y_adjusted",
            lambda X, y, index: _compute_correlation(X[:, index], _adjust_for_others(X, y, index)),
            "You adjusted y alone. The predictor needs its residuals on the other columns too.",
        ),
        Mistake(
            "only_x_adjusted",
            lambda X, y, index: _compute_correlation(_adjust_for_others(X, X[:, index], index), y),
            "You adjusted the predictor alone, which gives the semipartial correlation. "
            "y needs its residuals on the other columns too.",
        ),
        Mistake(
            "returns_the_slope",
            lambda X, y, index: np.linalg.lstsq(X, y)[0][index],
            "That is the slope of the added-variable plot. Return the correlation of its points.",
        ),
        Mistake(
            "squared",
            lambda X, y, index: compute_partial_correlation(X, y, index) ** 2,
            "That is the partial R², the square of the partial correlation. It has lost the sign.",
        ),
    ],
)
