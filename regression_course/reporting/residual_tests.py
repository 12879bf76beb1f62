"""Test residuals for a pattern. Each function returns a p-value."""

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr

from regression_utils.fitting.input_validation import Array

from .regression import Regression


def run_f_test(regressors: Array, response: Array, basis: Array, min_r_squared: float = 0) -> float:
    """Test whether `regressors` explain `response` beyond the orthonormal `basis`.

    The result is 1 if they explain less than `min_r_squared` of what remains.
    """
    regressors = regressors / (np.linalg.norm(regressors, axis=0) + 1e-300)
    regressors = regressors - basis @ (basis.T @ regressors)
    response = response - basis @ (basis.T @ response)
    vectors, singular_values, _ = np.linalg.svd(regressors, full_matrices=False)
    projections = (response @ vectors)[singular_values > 3e-7]
    df = len(projections), len(response) - basis.shape[1] - len(projections)
    if min(df) < 1 or not response.any():
        return 1.0
    r_squared = min(projections @ projections / (response @ response), 1 - 1e-12)
    f_statistic = (r_squared / df[0]) / ((1 - r_squared) / df[1])
    return float(fdtrc(*df, f_statistic)) if r_squared > min_r_squared else 1.0


def run_variance_test(fit: Regression) -> float:
    """Test whether the variance differs from what the family's classical errors assume."""
    if fit.family == "binomial" or not fit.is_testable:  # a probability fixes its own variance
        return 1.0
    if fit.family == "poisson":
        upper_tail = chdtrc(fit.residual_df, fit.dispersion * fit.residual_df)
        return float(2 * min(upper_tail, 1 - upper_tail))
    rows = fit.is_predictable
    # The square root makes the magnitudes nearly normal, as the F test assumes.
    magnitudes = (fit.residuals[rows] ** 2 / (1 - fit.leverage[rows])) ** 0.25
    constant = np.full((len(magnitudes), 1), len(magnitudes) ** -0.5)
    # Variance that changes with leverage is what biases classical errors, so it has its own test.
    p_values = [
        run_f_test(fit.basis[rows, int(fit.has_intercept) :], magnitudes, constant),
        run_f_test(fit.leverage[rows, None], magnitudes, constant),
    ]
    return min(2 * min(p_values), 1)


def run_autocorrelation_test(residuals: Array, previous: Array, parameter_count: int = 2) -> float:
    """Test whether each residual is positively correlated with the `previous` one."""
    scale = np.linalg.norm(residuals) * np.linalg.norm(previous)
    correlation = residuals @ previous / scale if scale else 0
    # Fitting biases the correlation down by about 1/n for each parameter. Correcting a short
    # series would often widen a sound interval severalfold.
    correlation += parameter_count / len(residuals) if len(residuals) >= 30 else 0
    # With many rows, even a negligible correlation is significant.
    return float(ndtr(-correlation * np.sqrt(len(residuals)))) if correlation > 0.03 else 1.0
