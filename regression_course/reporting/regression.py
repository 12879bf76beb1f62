"""Estimate the coefficients of a linear, logistic or Poisson regression.

Each fit is also expressed as weighted least squares in an orthonormal basis. Covariances,
diagnostics and validation work in that basis, so they serve every family, and stay accurate
when the design matrix is ill-conditioned.
"""

import warnings
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit
lazy from statsmodels.discrete.discrete_model import Logit, Poisson

from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import LinearRegression

type Family = Literal["gaussian", "binomial", "poisson"]

MAX_ITERATIONS = 25
MAX_FIRTH_ITERATIONS = 300


class Regression:
    """The fit of `y` on the columns of `terms`.

    `residuals` are Pearson residuals, `basis` has orthonormal columns that span the weighted
    design matrix, and `to_beta` converts coordinates in that basis to coefficients.
    """

    def __init__(
        self, terms: pd.DataFrame, y: Array, family: Family, has_intercept: bool = True
    ) -> None:
        self.X, self.y, self.family, self.has_intercept = terms.to_numpy(), y, family, has_intercept
        # For every family, this rejects collinear terms by name.
        self.least_squares = LinearRegression(has_intercept).fit(terms, y)
        self._centre = self.X.mean(axis=0) if has_intercept else np.zeros(self.X.shape[1])
        self.basis, factor = np.linalg.qr(self._centre_columns(self.X))
        self._to_basis = np.linalg.inv(factor)
        self.is_separated = False
        if family == "gaussian":
            self.beta = self.least_squares.beta_
            self.linear_predictor = self.least_squares.predict(self.X)
        else:
            self.linear_predictor = self._maximize_likelihood()
        self.fitted_values = self.invert_link(self.linear_predictor)
        self.root_weights = np.sqrt(self.compute_variance(self.fitted_values))
        self.residuals = (y - self.fitted_values) / self.root_weights
        if family != "gaussian":
            self.basis, factor = np.linalg.qr(self.basis * self.root_weights[:, None])
            self._to_basis = self._to_basis @ np.linalg.inv(factor)
            # Sandwich estimators need scores that sum to 0, which Firth's penalty prevents.
            self.residuals -= self.basis @ (self.basis.T @ self.residuals)

        self.to_beta = self.transform_rows(np.zeros((1, self.X.shape[1])))
        self.to_beta = np.vstack([self.to_beta, self._to_basis[int(has_intercept) :]])
        if family != "gaussian":
            self.beta = self.to_beta @ (self.basis.T @ (self.root_weights * self.linear_predictor))
        self.residual_df = len(y) - self.basis.shape[1]
        self.dispersion = self.residuals @ self.residuals / self.residual_df
        self.leverage = np.einsum("ij,ij->i", self.basis, self.basis)
        # A row with leverage 1 determines a coefficient alone, so the others cannot predict it.
        self.is_predictable = self.leverage < 1 - 1e-9
        has_noise = self.residuals.std() > 1e-12 * np.abs(y).max()
        if self.is_separated and family == "binomial":
            # Under complete separation, the small residuals come from the penalty alone.
            has_noise = self.dispersion > 0.3
        self.is_testable = bool(has_noise and self.residual_df > 2)

    def transform_rows(self, X: Array) -> Array:
        """Express new rows in the basis, without weights."""
        return self._centre_columns(X) @ self._to_basis

    def predict_linear(self, X: Array) -> Array:
        if self.family == "gaussian":
            return self.least_squares.predict(X)
        return self.beta[0] + X @ self.beta[1:]

    def invert_link(self, linear_predictor: Array) -> Array:
        if self.family == "gaussian":
            return linear_predictor
        if self.family == "binomial":
            return expit(linear_predictor)
        return np.exp(linear_predictor.clip(max=300))

    def compute_variance(self, mean: Array) -> Array:
        """Return the family's variance function."""
        if self.family == "gaussian":
            return np.ones_like(mean)
        return (mean * (1 - mean) if self.family == "binomial" else mean).clip(min=1e-15)

    def estimate_overdispersion(self) -> float:
        """Estimate κ in the negative binomial variance μ + κμ², from the Pearson statistic."""
        return max(self.dispersion - 1, 0) / self.fitted_values.mean()

    def _centre_columns(self, X: Array) -> Array:
        return np.column_stack([np.ones(len(X)), X - self._centre]) if self.has_intercept else X

    def _maximize_likelihood(self) -> Array:
        """Return the linear predictor at the maximum, which is penalized under separation."""
        columns = self.basis * np.sqrt(len(self.y))
        columns[:, 0] = 1
        start = np.zeros(columns.shape[1])
        if self.family == "poisson":  # the first step of IRLS, which keeps Newton's method stable
            mean = (self.y + self.y.mean()) / 2
            weighted = columns.T * mean
            start = np.linalg.solve(weighted @ columns, weighted @ np.log(mean))
        model = (Logit if self.family == "binomial" else Poisson)(self.y, columns, check_rank=False)
        with warnings.catch_warnings(action="ignore"):  # non-convergence is handled below
            try:
                result = model.fit(start, maxiter=MAX_ITERATIONS, disp=False, skip_hessian=True)
                if result.mle_retvals["converged"] and np.isfinite(result.params).all():
                    return columns @ result.params
            except np.linalg.LinAlgError:  # separation can make the Hessian singular
                pass
        self.is_separated = True
        return self._maximize_firth_likelihood(columns, columns @ start)

    def _maximize_firth_likelihood(self, columns: Array, linear_predictor: Array) -> Array:
        """Firth's penalty keeps the estimates finite. statsmodels does not have it."""
        for _ in range(MAX_FIRTH_ITERATIONS):
            mean = self.invert_link(linear_predictor)
            weights = self.compute_variance(mean)
            inverse = np.linalg.inv(columns.T * weights @ columns)
            leverage = weights * np.einsum("ij,ij->i", columns @ inverse, columns)
            if self.family == "binomial":  # each row gains half its leverage of each outcome
                residuals, weights = (
                    self.y - mean + leverage * (0.5 - mean),
                    weights * (1 + leverage),
                )
            else:
                residuals = self.y - mean + leverage / 2
            step = columns @ np.linalg.solve(columns.T * weights @ columns, columns.T @ residuals)
            linear_predictor = linear_predictor + step
            if step**2 @ weights < 1e-14:
                break
        return linear_predictor
