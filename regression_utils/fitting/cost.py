"""The cost of a line, and the cost of all lines as a quadratic function of beta."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .basis import Basis
from .input_validation import MAX_SIZE, Array, convert_to_floats
from .inputs import Predictors, read_beta, read_data, read_points
from .qr import QRFactor, compute_qr_factor, solve_triangular


@dataclass
class QuadraticCost:
    """The cost J(β) = |R [β, -1]|² / 2n, where R is the triangular factor of [1 X y]."""

    R: Array
    n: int

    @staticmethod
    def from_data(X: ArrayLike, y: ArrayLike) -> QuadraticCost:
        return QuadraticCost.from_validated(*read_data(X, y))

    @staticmethod
    def from_validated(X: Predictors, y: Array) -> QuadraticCost:
        basis = Basis.from_predictors(X)
        return QuadraticCost.from_factor(compute_qr_factor(basis, X, y), basis, len(y))

    @staticmethod
    def from_factor(factor: QRFactor, basis: Basis, n: int) -> QuadraticCost:
        R = factor.R.copy()  # undoing the centering adds multiples of the ones, so only row 0 moves
        R[0, 1:] += R[0, 0] * np.append(basis.center, factor.y_center)
        return QuadraticCost(R, n)

    def evaluate(self, betas: Array) -> Array:
        """Return the cost of one β, or of each row of `betas`."""
        residuals = betas @ self.R[:, :-1].T - self.R[:, -1]
        return np.einsum("...i,...i", residuals, residuals) / (2 * self.n)

    def evaluate_grid(self, intercepts: Array, slopes: Array) -> Array:
        R = self.R / np.sqrt(2 * self.n)
        costs = np.add.outer(R[0, 1] * slopes - R[0, 2], R[0, 0] * intercepts) ** 2
        costs += ((R[1, 1] * slopes - R[1, 2]) ** 2 + R[2, 2] ** 2)[:, None]
        return costs

    def compute_curvatures(self) -> tuple[Array, Array]:
        """Return the eigenvalues of XᵀX / n, largest first, and the eigenvectors as rows."""
        _, singular_values, directions = np.linalg.svd(self.R[:-1, :-1])
        return singular_values**2 / self.n, directions

    @property
    def minimizer(self) -> Array:
        return solve_triangular(self.R)

    @property
    def gradient_matrix(self) -> Array:
        """[XᵀX Xᵀy] / n, whose product with [β, -1] is the gradient at β."""
        return self.R[:, :-1].T @ self.R / self.n

    @property
    def max_stable_rate(self) -> float:
        """The learning rate at and above which gradient descent does not converge."""
        return float(2 / self.compute_curvatures()[0][0])


def cost(beta: ArrayLike, X: ArrayLike, y: ArrayLike) -> float:
    """Compute the cost J of one line.

    Parameters
    ----------
    beta, X, y : array_like
        The coefficients (intercept first), the predictors and the response.

    Returns
    -------
    float
        The residual sum of squares, divided by 2n.

    Examples
    --------
    >>> cost([0, 1], [1, 2], [1, 4])
    1.0
    """
    predictors, y = read_data(X, y)
    beta = read_beta(beta, len(predictors.columns) + 1, "beta")
    residuals = beta[0] + np.dot(predictors.get_block().T, beta[1:]) - y
    return float(residuals @ residuals / (2 * len(y)))


def cost_surface(x: ArrayLike, y: ArrayLike, intercepts: ArrayLike, slopes: ArrayLike) -> Array:
    """Compute the cost of every line on a grid.

    Parameters
    ----------
    x, y, intercepts, slopes : array_like
        One predictor, the response, and the two axes of the grid. All are 1-D.

    Returns
    -------
    ndarray
        A row for each slope and a column for each intercept, as `contour` expects.

    Examples
    --------
    >>> cost_surface([1, 2], [1, 4], intercepts=[0, 1], slopes=[1]).round(6)
    array([[1. , 0.5]])
    """
    intercepts, _ = convert_to_floats(intercepts, "intercepts")
    slopes, _ = convert_to_floats(slopes, "slopes")
    if intercepts.ndim > 1 or slopes.ndim > 1 or not 0 < intercepts.size * slopes.size <= MAX_SIZE:
        raise ValueError(
            f"intercepts and slopes have shapes {intercepts.shape} and {slopes.shape}. They must "
            f"be 1-D (not a meshgrid), and the limit on the grid is {MAX_SIZE:,} lines."
        )
    quadratic = QuadraticCost.from_validated(*read_points(x, y))
    return quadratic.evaluate_grid(intercepts.ravel(), slopes.ravel())
