"""Exercises of lesson 16."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array


def compute_irls_step(beta: Array, X: Array, y: Array, exposure: Array) -> Array:
    """The coefficients after one IRLS iteration of a Poisson regression with an exposure."""
    mu = exposure * np.exp(X @ beta)
    z = X @ beta + (y - mu) / mu  # without the offset, which has no coefficient to estimate
    root = np.sqrt(mu)
    return np.linalg.lstsq(X * root[:, None], z * root)[0]


def _generate_counts(generator: Generator, n: int) -> tuple[Array, Array, Array]:
    """Return `X, y, mu`. Some counts are 0, and `y` and `mu` have different sums."""
    X = build_design_matrix(generator.uniform(0, 3, (n, 1 + n % 2)))
    y = generator.permutation(np.where(np.arange(n) % 4 == 0, 0, generator.integers(1, 12, n)))
    return X, y.astype(float), generator.uniform(1.5, 6, n)


def _generate_step_arguments(generator: Generator, n: int) -> Arguments:
    X, y, _ = _generate_counts(generator, n)
    return generator.uniform(0.1, 0.3, X.shape[1]), X, y, generator.uniform(1.5, 4, n)


def _compute_step(
    beta: Array,
    X: Array,
    y: Array,
    exposure: Array,
    *,
    weight_power: float = 1,
    residual_power: float = 1,
    offset_factor: float = 0,
) -> Array:
    """Return an IRLS step with other powers of mu, or with the offset in the working response."""
    mu = exposure * np.exp(X @ beta)
    z = X @ beta + offset_factor * np.log(exposure) + (y - mu) / mu**residual_power
    root = np.sqrt(mu**weight_power)
    return np.linalg.lstsq(X * root[:, None], z * root)[0]


register_exercise(
    compute_irls_step,
    probe=_generate_step_arguments,
    example=(
        np.array([0.0, 0.0]),
        np.array([[1.0, 0.0], [1.0, 0.0], [1.0, 1.0]]),
        np.array([0.0, 6.0, 2.0]),
        np.array([1.0, 3.0, 4.0]),
    ),
    forbid=FIT_FUNCTIONS,
    hints=[
        "The fitted means are now `exposure * np.exp(X @ beta)`. They are still the weights.",
        "Least squares must explain only `X @ beta`, so the working response has no offset in it.",
        "Take `z = X @ beta + (y - mu) / mu`. Multiply z and each row of X by `np.sqrt(mu)`, "
        "and return `np.linalg.lstsq(...)[0]`.",
    ],
    mistakes=[
        Mistake(
            "exposure_ignored",
            lambda beta, X, y, exposure: compute_irls_step(beta, X, y, np.ones(len(y))),
            "The exposure has no effect on your result. The mean is the exposure times the rate.",
        ),
        Mistake(
            "offset_not_logged",
            lambda beta, X, y, exposure: compute_irls_step(beta, X, y, np.exp(exposure)),
            "You added the exposure itself to the linear predictor. The offset is its logarithm.",
        ),
        Mistake(
            "offset_in_working_response",
            lambda *arguments: _compute_step(*arguments, offset_factor=1),
            "Your working response includes the offset, so the coefficients absorb it. "
            "Start z from `X @ beta`, not from `np.log(mu)`.",
        ),
        Mistake(
            "rates_as_counts",
            lambda beta, X, y, exposure: compute_irls_step(beta, X, y / exposure, np.ones(len(y))),
            "You fitted `y / exposure` as if it were a count. A longer exposure gives a more "
            "precise rate, so the weights must include the exposure.",
        ),
        Mistake(
            "unweighted",
            lambda *arguments: _compute_step(*arguments, weight_power=0),
            "That is ordinary least squares on the working response. Weight each row by mu.",
        ),
        Mistake(
            "weights_squared",
            lambda *arguments: _compute_step(*arguments, weight_power=2),
            "Multiplying a row by mu weights its squared residual by mu². Use `np.sqrt(mu)`.",
        ),
        Mistake(
            "weights_inverted",
            lambda *arguments: _compute_step(*arguments, weight_power=-1),
            "You weighted by 1 / mu. That is the variance of z, and the weight is its reciprocal.",
        ),
        Mistake(
            "residual_not_scaled",
            lambda *arguments: _compute_step(*arguments, residual_power=0),
            "The residual is a count, and z is on the log scale. Divide `y - mu` by mu.",
        ),
        Mistake(
            "change_only",
            lambda beta, *rest: compute_irls_step(beta, *rest) - beta,
            "That is the change in the coefficients. Add `beta` to it.",
        ),
    ],
)


def compute_poisson_deviance(y: Array, mu: Array) -> float:
    """The deviance of the counts y from the fitted means mu."""
    ratio = np.where(y > 0, y / mu, 1)  # y ln(y / mu) tends to 0 with y, and ln 1 is 0
    return float(2 * np.sum(y * np.log(ratio) - (y - mu)))


register_exercise(
    compute_poisson_deviance,
    probe=lambda generator, n: _generate_counts(generator, n)[1:],
    example=(np.array([0.0, 2.0, 4.0]), np.array([1.5, 2.0, 2.0])),
    forbid=("logpmf", "pmf", "deviance", "mean_poisson_deviance"),
    hints=[
        "Where y is 0, `y * np.log(y / mu)` is 0 times minus infinity, which NumPy makes `nan`.",
        "In those rows the first term should be 0. The second term, `-(y - mu)`, still counts.",
        "Take the logarithm of `np.where(y > 0, y / mu, 1)`. Sum both terms, and double the sum.",
    ],
    mistakes=[
        Mistake(
            "zero_counts_give_nan",
            lambda y, mu: np.nan,
            "The result is `nan`. A count of 0 does that, since ln 0 is minus infinity. "
            "Make y ln(y / mu) equal 0 in those rows.",
        ),
        Mistake(
            "zero_counts_dropped",
            lambda y, mu: compute_poisson_deviance(y[y > 0], mu[y > 0]),
            "You dropped the rows where y is 0. Only their first term is 0: each adds 2 mu.",
        ),
        Mistake(
            "not_doubled",
            lambda y, mu: compute_poisson_deviance(y, mu) / 2,
            "That is the difference in log-likelihood. The deviance is twice as large.",
        ),
        Mistake(
            "second_term_omitted",
            lambda y, mu: compute_poisson_deviance(y, mu) + 2 * np.sum(y - mu),
            "Subtract `y - mu` too. It sums to 0 for a fit with an intercept, but not on new rows.",
        ),
        Mistake(
            "second_term_sign",
            lambda y, mu: compute_poisson_deviance(y, mu) + 4 * np.sum(y - mu),
            "You added `y - mu`. Subtract it, in brackets.",
        ),
        Mistake(
            "mean_deviance",
            lambda y, mu: compute_poisson_deviance(y, mu) / len(y),
            "That is the mean over the rows. The deviance is a sum, like the RSS.",
        ),
        Mistake(
            "pearson_statistic",
            lambda y, mu: np.sum((y - mu) ** 2 / mu),
            "That is Pearson's statistic, a different measure of fit. Use the logarithmic formula.",
        ),
    ],
)


def compute_quasi_poisson_standard_errors(X: Array, y: Array, mu: Array) -> Array:
    """The standard error of each coefficient, allowing for the estimated dispersion."""
    row_count, coefficient_count = X.shape
    dispersion = np.sum((y - mu) ** 2 / mu) / (row_count - coefficient_count)
    covariance = dispersion * np.linalg.inv(X.T @ (X * mu[:, None]))
    return np.sqrt(np.diag(covariance))


def _compute_standard_errors(X: Array, weights: Array, dispersion: float) -> Array:
    return np.sqrt(dispersion * np.diag(np.linalg.inv(X.T @ (X * weights[:, None]))))


def _estimate_dispersion(X: Array, y: Array, mu: Array) -> float:
    return np.sum((y - mu) ** 2 / mu) / (len(y) - X.shape[1])


register_exercise(
    compute_quasi_poisson_standard_errors,
    probe=_generate_counts,
    example=(
        np.array([[1.0, 0.0], [1.0, 0.0], [1.0, 1.0]]),
        np.array([0.0, 4.0, 4.0]),
        np.array([2.0, 2.0, 4.0]),
    ),
    forbid=FIT_FUNCTIONS,
    hints=[
        "Estimate the dispersion first. `X.shape` gives the numbers of rows and of coefficients.",
        "The Poisson covariance matrix is the inverse of `X.T @ (X * mu[:, None])`.",
        "Multiply that matrix by the dispersion. Then take the square root of its diagonal.",
    ],
    mistakes=[
        Mistake(
            "poisson_standard_errors",
            lambda X, y, mu: _compute_standard_errors(X, mu, 1),
            "These are the Poisson standard errors, which assume a dispersion of 1. Estimate it.",
        ),
        Mistake(
            "dispersion_not_rooted",
            lambda X, y, mu: _compute_standard_errors(X, mu, _estimate_dispersion(X, y, mu) ** 2),
            "The dispersion multiplies variances. Standard errors grow by its square root.",
        ),
        Mistake(
            "variances",
            lambda *arguments: compute_quasi_poisson_standard_errors(*arguments) ** 2,
            "These are the variances of the coefficients. Take their square roots.",
        ),
        Mistake(
            "divided_by_row_count",
            lambda X, y, mu: _compute_standard_errors(X, mu, np.mean((y - mu) ** 2 / mu)),
            "Divide by the degrees of freedom: the number of rows minus the number of columns.",
        ),
        Mistake(
            "two_coefficients_assumed",
            lambda X, y, mu: _compute_standard_errors(X, mu, _estimate_dispersion(X[:, :2], y, mu)),
            "You divided by n - 2. X can have any number of columns: use `X.shape[1]`.",
        ),
        Mistake(
            "raw_residuals",
            lambda X, y, mu: _compute_standard_errors(
                X, mu, np.sum((y - mu) ** 2) / (len(y) - X.shape[1])
            ),
            "The dispersion uses Pearson residuals. Divide each squared residual by its mu.",
        ),
        Mistake(
            "unweighted",
            lambda X, y, mu: _compute_standard_errors(
                X, np.ones(len(y)), _estimate_dispersion(X, y, mu)
            ),
            "You inverted XᵀX, as in least squares. Invert XᵀWX, with mu as the weights.",
        ),
    ],
)
