"""Estimate the covariance of the coefficients, in the fit's orthonormal basis.

There the sandwich formula has no bread, so each estimator is a product or two. statsmodels'
versions refit the model, and its generalized linear models treat HC3 as HC0.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtrit
lazy from scipy.signal import fftconvolve
lazy from statsmodels.stats.sandwich_covariance import S_hac_simple
lazy from statsmodels.tsa.arima_process import arma_acf
lazy from statsmodels.tsa.stattools import acovf, levinson_durbin, levinson_durbin_pacf

from regression_utils.fitting.input_validation import Array

from .grouping import Grouping
from .regression import Regression
from .time_order import Indices, TimeOrder

COV_TYPES = ("nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster", "HAC", "AR")
MAX_AR_ORDER = 6
MIN_ASYMPTOTIC_ROWS = 100
MAX_JACKKNIFE_GROUPS = 200


@dataclass
class Covariance:
    """A covariance matrix in the basis, and the degrees of freedom of its t distribution."""

    kind: str  # one of COV_TYPES, or "jackknife"
    matrix: Array
    df: float
    ar_coefficients: list[float] = field(default_factory=list)

    @property
    def critical_value(self) -> float:
        return float(stdtrit(self.df, 0.975))

    def compute_standard_errors(self, rows: Array) -> Array:
        """Return the standard error of each linear combination in `rows`."""
        return np.sqrt(np.einsum("ij,ij->i", rows @ self.matrix, rows).clip(min=0))


def estimate_independent(fit: Regression, kind: str) -> Covariance:
    """Return the classical covariance, or one of the robust HC0 to HC3."""
    df = fit.residual_df if fit.family == "gaussian" else np.inf
    variance = fit.dispersion if fit.family == "gaussian" else 1.0
    if kind == "nonrobust":
        return Covariance(kind, variance * np.eye(fit.basis.shape[1]), df)
    exponent = {"HC2": 1, "HC3": 2}.get(kind, 0)
    variances = fit.residuals**2 / (1 - fit.leverage).clip(min=1e-9) ** exponent
    if kind == "HC1":
        variances *= len(fit.y) / fit.residual_df
    # A row with leverage 1 has a residual of 0, which says nothing about its variance.
    variances[~fit.is_predictable] = fit.dispersion
    return Covariance(kind, fit.basis.T * variances @ fit.basis, fit.residual_df)


def estimate_robust(fit: Regression) -> Covariance:
    """Return HC3. In a small table, its degrees of freedom count the rows that set the slopes."""
    covariance = estimate_independent(fit, "HC3")
    if fit.family == "gaussian" and len(fit.y) < MIN_ASYMPTOTIC_ROWS:
        leverage = np.sum(fit.basis[fit.is_predictable, int(fit.has_intercept) :] ** 2, axis=1)
        covariance.df = min(covariance.df, round(2 * leverage.sum() ** 2 / (leverage @ leverage)))
    return covariance


def estimate_clustered(fit: Regression, grouping: Grouping, allow_jackknife: bool) -> Covariance:
    """Return the clustered covariance, or the jackknife where that would be too small.

    That is with 10 groups or fewer, unequal sizes, or a term that is constant within groups.
    """
    count, sizes = grouping.count, grouping.sizes
    if (
        allow_jackknife
        and count <= MAX_JACKKNIFE_GROUPS
        and (
            count <= 10
            or sizes.max() > 1.5 * sizes.mean()
            or any(grouping.is_constant_within(column) for column in fit.X.T)
        )
    ):
        shifts = np.array(
            [refit_rows(fit, np.flatnonzero(grouping.codes == code))[0] for code in range(count)]
        )
        return Covariance("jackknife", (count - 1) / count * shifts.T @ shifts, count - 1)
    totals = grouping.sum_rows(fit.basis * fit.residuals[:, None])
    correction = count / (count - 1) * (len(fit.y) - 1) / fit.residual_df
    return Covariance("cluster", correction * totals.T @ totals, count - 1)


def refit_rows(fit: Regression, deleted_rows: Indices) -> tuple[Array, Array]:
    """Return the change in the basis coordinates without `deleted_rows`, and its null space.

    This is one step of Newton's method, which is exact for least squares. The null space holds
    the directions that the remaining rows cannot estimate.
    """
    deleted = fit.basis[deleted_rows]
    eigenvalues, eigenvectors = np.linalg.eigh(np.eye(deleted.shape[1]) - deleted.T @ deleted)
    is_estimable = eigenvalues > 1e-11
    vectors = eigenvectors[:, is_estimable]
    gradient = -fit.residuals[deleted_rows] @ deleted
    shift = vectors @ (gradient @ vectors / eigenvalues[is_estimable])
    return shift, eigenvectors[:, ~is_estimable]


def count_newey_west_lags(row_count: int) -> int:
    return int(4 * (row_count / 100) ** (2 / 9))


def estimate_newey_west(fit: Regression, time: TimeOrder) -> Covariance:
    scores = (fit.basis * fit.residuals[:, None])[time.order]
    matrix = S_hac_simple(scores, count_newey_west_lags(len(scores)))
    return Covariance("HAC", matrix, fit.residual_df)


def estimate_autoregressive(fit: Regression, time: TimeOrder) -> Covariance:
    """Return the sandwich covariance for autoregressive errors, with the order chosen by BIC.

    Newey–West errors need no such model, but cover only about 82% in lesson 17's example.
    """
    residuals, basis = fit.residuals[time.order], fit.basis[time.order]
    row_count = len(residuals)
    max_order = int(np.clip(row_count // 15, 1, MAX_AR_ORDER))
    autocovariances = acovf(residuals, demean=False, nlag=max_order, fft=False)
    partial = levinson_durbin(autocovariances, max_order, isacov=True)[2][1:]
    bic = np.cumsum(row_count * np.log1p(-(partial**2)) + np.log(row_count))
    partial = partial[: bic.argmin() + 1]
    # Fitting removes part of the errors' slow variation, which biases these estimates down.
    partial[0] += (2 + 4 * partial[0]) / row_count
    partial[1:] += 2 / row_count
    limit = 1 - 2 / row_count
    coefficients = levinson_durbin_pacf(np.append(1, partial.clip(-limit, limit)))[0]

    acf = arma_acf(np.append(1, -coefficients), [1], row_count)
    acf = acf[: np.flatnonzero(abs(acf) > 1e-12)[-1] + 1]
    kernel = np.append(acf[:0:-1], acf)
    matrix = basis.T @ fftconvolve(basis, kernel[:, None], "same", axes=0)
    variance = residuals @ residuals / max(row_count - np.trace(matrix), 1)
    effective_row_count = float(np.clip(row_count / max(kernel.sum(), 1), 2, fit.residual_df))
    return Covariance("AR", variance * matrix, effective_row_count, coefficients.tolist())
