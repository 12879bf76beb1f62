"""The models that solve least squares directly: the line and the polynomial."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import stdtrit  # the quantile function of Student's t

from .basis import Basis, ChebyshevBasis
from .estimator import Estimator
from .input_validation import Array, validate_integer
from .inputs import Predictors, validate_single_column
from .qr import QRFactor, compute_qr_factor
from .rank import MAX_DEGREE, compute_full_rank_factor, validate_degree
from .solver import solve_least_squares


class LeastSquares(Estimator):
    """A model with standard errors and intervals."""

    def _solve(
        self, factor: QRFactor, basis: Basis, X: Predictors, y: Array
    ) -> tuple[Basis, Array, Array]:
        beta, weights, self._rss = solve_least_squares(factor, basis, X, y)
        self._inverse, self._residual_df = factor.inverse, len(y) - basis.size
        return basis, weights, beta if basis.intercept else np.append(0.0, beta)

    @property
    def stderr_(self) -> Array:
        """The standard error of each coefficient, in the order of `beta_`."""
        padding = len(self.beta_) - self._basis.size  # a constant fixed at 0 has no error
        norms = abs(np.hypot.reduce(self._basis.to_beta @ self._inverse, axis=1))
        return np.pad(self._estimate_sigma() * norms, (padding, 0))

    def interval(
        self, X: ArrayLike, kind: Literal["new", "mean"] = "new", level: float = 0.95
    ) -> tuple[Array, Array]:
        """Compute a prediction or confidence interval at each row of X.

        Parameters
        ----------
        X : array_like
            New rows, as for `predict`.
        kind : {"new", "mean"}
            Whether the interval is for one new case, or for the mean of such cases.
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        low, high : ndarray
            The ends of each interval.
        """
        if kind not in ("new", "mean"):
            raise ValueError(f'kind must be "new" or "mean", not {kind!r}.')
        if not isinstance(level, float | np.floating) or not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}.")
        predictors = self._read_predictors(X)
        scale = self._estimate_sigma() * stdtrit(self._residual_df, (1 + level) / 2)
        low, high = np.empty((2, len(predictors)))
        with np.errstate(all="ignore"):
            for rows, columns in self._basis.iterate_blocks(predictors):
                whitened = self._inverse.T @ columns
                leverage = np.einsum("ij,ij->j", whitened, whitened)
                mean, margin = self._weights @ columns, scale * np.sqrt(leverage + (kind == "new"))
                low[rows], high[rows] = mean - margin, mean + margin
        return low, self._validate_result(high, X)

    def _estimate_sigma(self) -> float:
        """Estimate the standard deviation of y around the true curve."""
        if self._residual_df == 0:
            raise ValueError(
                "With as many coefficients as rows, there are no residual degrees of freedom to "
                "estimate the noise. Add rows, or fit fewer coefficients."
            )
        return (self._rss / self._residual_df) ** 0.5


@dataclass(repr=False, eq=False)
class LinearRegression(LeastSquares):
    """Least squares with one predictor or many.

    Parameters
    ----------
    fit_intercept : bool
        If False, the constant is fixed at 0, and still comes first in `beta_`.

    Attributes
    ----------
    beta_, stderr_ : ndarray
        The coefficients, constant first, and their standard errors.
    intercept_, coef_ : float, ndarray
        `beta_[0]` and `beta_[1:]`.

    Examples
    --------
    >>> model = LinearRegression().fit([1, 2, 3], [5, 7, 9])
    >>> model, model.predict([10]).round(6), model.score([1, 2], [5, 7])
    (LinearRegression(): y = 3 + 2 x, array([23.]), 1.0)
    """

    fit_intercept: bool = True

    def _fit(self, X: Predictors, y: Array) -> tuple[Basis, Array, Array]:
        if self.fit_intercept not in (True, False):
            raise ValueError(f"fit_intercept must be True or False, not {self.fit_intercept!r}.")
        basis = Basis.from_predictors(X, bool(self.fit_intercept))
        factor = compute_full_rank_factor(basis, X, y)
        return self._solve(factor, basis, X, y)


@dataclass(repr=False, eq=False)
class PolynomialRegression(LeastSquares):
    """Least squares in the powers of one predictor.

    Parameters
    ----------
    degree : int
        The highest power, from 0 to 60.

    Attributes
    ----------
    beta_, stderr_, intercept_, coef_
        As in `LinearRegression`. `beta_[k]` multiplies x to the power k.

    Examples
    --------
    >>> PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 0, 1, 4])
    PolynomialRegression(degree=2): y = 1 - 2 x + 1 x^2
    """

    degree: int = 1

    def _fit(self, X: Predictors, y: Array) -> tuple[Basis, Array, Array]:
        validate_single_column(X)
        basis = ChebyshevBasis.from_degree(
            X, validate_integer(self.degree, "degree", 0, MAX_DEGREE)
        )
        factor = compute_qr_factor(basis, X, y)
        validate_degree([factor], X, "These x values")
        return self._solve(factor, basis, X, y)
