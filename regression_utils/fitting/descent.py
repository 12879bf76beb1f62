"""The model that is fitted by gradient descent."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .basis import Basis
from .cost import QuadraticCost
from .estimator import Estimator
from .input_validation import EPSILON, Array, format_count, validate_positive_number
from .inputs import Predictors
from .paths import compute_descent_path, read_start
from .rank import compute_full_rank_factor, find_collinear_columns, format_columns

MAX_STEPS = 1_000_000  # when `steps` is None


@dataclass(repr=False, eq=False)
class GradientDescent(Estimator):
    """Batch gradient descent on the least-squares cost.

    Parameters
    ----------
    learning_rate : float or "auto"
        A number gives the textbook steps. "auto" standardizes the columns and picks a stable rate.
    steps : int, optional
        The exact number of steps. By default, enough to converge.
    start : array_like, optional
        The initial β. By default, zeros.

    Attributes
    ----------
    beta_, intercept_, coef_
        As in `LinearRegression`.
    path_, cost_history_ : ndarray
        β and its cost, at the start and after each step.
    converged_ : bool
        Whether each coefficient is within a millionth of its least-squares value.
    max_stable_rate_ : float
        The limit on the learning rate, for the columns as given.

    Examples
    --------
    >>> GradientDescent(learning_rate=0.1, steps=2).fit([1, 2, 3], [5, 7, 9]).beta_.round(2)
    array([1.02, 2.21])
    """

    learning_rate: float | Literal["auto"] = "auto"
    steps: int | None = None
    start: ArrayLike | None = None

    def _fit(self, X: Predictors, y: Array) -> tuple[Basis, Array, Array]:
        basis = Basis.from_predictors(X)
        start = read_start(self.start, basis.size)
        cost = QuadraticCost.from_factor(compute_full_rank_factor(basis, X, y), basis, len(y))
        limit, to_beta = cost.max_stable_rate, np.eye(basis.size)
        if isinstance(self.learning_rate, str) and self.learning_rate == "auto":
            cost, to_beta = _standardize_columns(cost)
            rate = cost.max_stable_rate / 2
        elif (rate := validate_positive_number(self.learning_rate, "learning_rate")) >= limit:
            raise ValueError(
                f"A learning_rate of {rate:g} would diverge: on these columns the stable limit "
                f'is {limit:.6g}. Choose a rate below it, or learning_rate="auto".'
            )

        initial = np.linalg.solve(to_beta, start)
        required = _count_steps(1e-6, cost, initial, rate, to_beta)
        if self.steps is None and required > MAX_STEPS:
            raise ValueError(_describe_slow_convergence(cost, X))
        if (steps := self.steps) is None:
            steps = int(min(_count_steps(1e-10, cost, initial, rate, to_beta), MAX_STEPS))
        points = compute_descent_path(cost, initial, rate, steps)
        self.path_, self.cost_history_ = points @ to_beta.T, cost.evaluate(points)
        self.path_[0] = start
        self.converged_, self.max_stable_rate_ = bool(steps >= required), limit
        return basis, np.linalg.solve(basis.to_beta, to_beta) @ points[-1], self.path_[-1].copy()

    def __repr__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return super().__repr__()
        state = "converged" if self.converged_ else "not converged"
        return f"{super().__repr__()} ({state} after {format_count(len(self.path_) - 1, 'step')})"


def _standardize_columns(cost: QuadraticCost) -> tuple[QuadraticCost, Array]:
    """Return the cost for standardized columns, and the matrix from their coefficients to β."""
    R = cost.R.copy()
    means, deviations = R[0, 1:-1] / R[0, 0], np.linalg.norm(R[1:, 1:-1], axis=0) / np.sqrt(cost.n)
    R[0, 1:-1] = 0
    R[:, 1:-1] /= deviations
    to_beta = np.diag(np.append(1, 1 / deviations))
    to_beta[0, 1:] = -means / deviations
    return QuadraticCost(R, cost.n), to_beta


def _count_steps(
    error: float, cost: QuadraticCost, initial: Array, rate: float, to_beta: Array
) -> float:
    """Count the steps that bring every coefficient within a relative `error`.

    A flat cost does not show convergence. But along each eigenvector, a step multiplies the
    distance to the minimum by 1 - rate * curvature.
    """
    minimizer, (curvatures, directions) = cost.minimizer, cost.compute_curvatures()
    sizes = np.abs(to_beta @ minimizer) / np.abs(to_beta).sum(axis=1)
    sizes = sizes[sizes > 10 * EPSILON * np.abs(minimizer).max()]  # a zero has no relative error
    tolerance = error * (sizes.min() if len(sizes) else np.abs([*minimizer, *initial]).max())
    distances = np.abs(directions @ (initial - minimizer)) * np.sqrt(len(initial))
    is_far = distances > tolerance
    decay = np.minimum(rate * curvatures, 2 - rate * curvatures)[is_far].clip(1e-200, 1 - 1e-12)
    return float(np.ceil(np.log(tolerance / distances[is_far]) / np.log1p(-decay)).max(initial=0))


def _describe_slow_convergence(cost: QuadraticCost, X: Predictors) -> str:
    standardized, _ = _standardize_columns(cost)
    curvatures, _ = standardized.compute_curvatures()
    problem = f"Descent would need over {MAX_STEPS:,} steps to converge."
    if curvatures[0] < 10_000 * curvatures[-1]:
        return f'{problem} Use learning_rate="auto", which scales the columns, or set steps.'
    columns = format_columns(X, find_collinear_columns(standardized.R[1:-1, 1:-1]))
    return f"{problem} {columns} are strongly correlated: drop one, or use LinearRegression."
