"""Exercises of lesson 11."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix, compute_curvatures
from ..probes import generate_line_and_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array, IntegerArray

EXAMPLE_ARGUMENTS = np.array([1.0, 2.0]), np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 4.0])
DESCENT_FUNCTIONS = (
    *FIT_FUNCTIONS,
    "partial_fit",
    "descent_path",
    "minibatch_path",
    "compute_descent_path",
)


def condition_number(predictors: Array) -> float:
    """The largest eigenvalue of the cost's Hessian, divided by the smallest."""
    X = np.column_stack([np.ones(len(predictors)), predictors])
    eigenvalues = np.linalg.eigvalsh(X.T @ X / len(X))
    return eigenvalues.max() / eigenvalues.min()


def _divide_max_by_min(values: Array) -> float:
    return values.max() / values.min()


register_exercise(
    condition_number,
    probe=lambda generator, n: (generator.normal(1.5, 1, (n, n // 6 + 1)),),
    example=(np.array([[-3.0], [0.0], [3.0]]),),
    forbid=("cond",),
    hints=[
        "Build the design matrix X first: a column of ones, then the predictors.",
        "The eigenvalues are `np.linalg.eigvalsh(X.T @ X / n)`. There is one for each column of X.",
        "There may be more than two. Divide the largest by the smallest.",
    ],
    mistakes=[
        Mistake(
            "upside_down",
            lambda predictors: 1 / condition_number(predictors),
            "A condition number is never below 1. `eigvalsh` lists the smallest eigenvalue first.",
        ),
        Mistake(
            "no_ones",
            lambda predictors: _divide_max_by_min(np.linalg.eigvalsh(predictors.T @ predictors)),
            "The Hessian has a row and a column for the intercept too. Add the column of ones.",
        ),
        Mistake(
            "square_root",
            lambda predictors: condition_number(predictors) ** 0.5,
            "That is the square root, which belongs to X itself. Use the eigenvalues of XᵀX / n.",
        ),
        Mistake(
            "first_two",
            lambda predictors: _divide_max_by_min(compute_curvatures(predictors)[:2]),
            "You compared the two smallest eigenvalues. With several predictors there are more.",
        ),
        Mistake(
            "diagonal",
            lambda predictors: _divide_max_by_min(
                (build_design_matrix(predictors) ** 2).mean(axis=0)
            ),
            "The diagonal gives the curvatures along the axes, and the extremes can lie between "
            "the axes. Use the eigenvalues.",
        ),
        Mistake(
            "difference",
            lambda predictors: np.ptp(compute_curvatures(predictors)),
            "You subtracted the eigenvalues. It is their ratio that sets the number of steps.",
        ),
    ],
)


def descend_with_momentum(
    beta: Array, x: Array, y: Array, learning_rate: float, momentum: float, steps: int
) -> Array:
    """The coefficients after `steps` iterations with momentum, from `beta` and zero velocity."""
    velocity = np.zeros(2)
    for _ in range(steps):
        residuals = y - (beta[0] + beta[1] * x)
        gradient = -np.array([np.mean(residuals), np.mean(residuals * x)])
        velocity = momentum * velocity - learning_rate * gradient
        beta = beta + velocity
    return beta


def _compute_gradient(beta: Array, x: Array, y: Array) -> Array:
    X = build_design_matrix(x)
    return X.T @ (X @ beta - y) / len(y)


def _descend_with_stale_update(
    beta: Array, x: Array, y: Array, rate: float, momentum: float, steps: int
) -> Array:
    update = np.zeros_like(beta)
    for _ in range(steps):
        beta, update = beta + update, momentum * update - rate * _compute_gradient(beta, x, y)
    return beta


def _descend_with_previous_gradient(
    beta: Array, x: Array, y: Array, rate: float, momentum: float, steps: int
) -> Array:
    previous_step = np.zeros_like(beta)
    for _ in range(steps):
        step = -rate * _compute_gradient(beta, x, y)
        beta, previous_step = beta + step + momentum * previous_step, step
    return beta


def _generate_momentum_arguments(generator: Generator, n: int) -> Arguments:
    rate, momentum = generator.uniform(0.005, 0.015), generator.uniform(0.6, 0.9)
    return *generate_line_and_points(generator, n), rate, momentum, n // 3 + 2


register_exercise(
    descend_with_momentum,
    probe=_generate_momentum_arguments,
    example=(*EXAMPLE_ARGUMENTS, 0.1, 0.5, 2),
    forbid=DESCENT_FUNCTIONS,
    hints=[
        "Keep two arrays from step to step: `beta`, and `velocity`, which starts as zeros.",
        "The gradient is minus the mean residual, then minus the mean of residual times x.",
        "The new velocity is `momentum * velocity - learning_rate * gradient`. Add it to beta.",
    ],
    mistakes=[
        Mistake(
            "no_momentum",
            lambda beta, x, y, rate, _, steps: descend_with_momentum(beta, x, y, rate, 0, steps),
            "This is plain descent. Set `velocity` to zeros only once, before the loop.",
        ),
        Mistake(
            "uphill",
            lambda beta, x, y, rate, *rest: descend_with_momentum(beta, x, y, -rate, *rest),
            "That is gradient ascent. The gradient is minus a mean, the velocity subtracts the "
            "gradient, and beta adds the velocity.",
        ),
        Mistake(
            "weighted_average",
            lambda beta, x, y, rate, momentum, steps: descend_with_momentum(
                beta, x, y, rate * (1 - momentum), momentum, steps
            ),
            "You multiplied the gradient by 1 - momentum. Some books do, which changes the "
            "meaning of the rate. Here the gradient gets the learning rate alone.",
        ),
        Mistake(
            "not_averaged",
            lambda beta, x, y, rate, *rest: descend_with_momentum(beta, x, y, rate * len(x), *rest),
            "Your gradient is n times too large. The gradient is a mean over the rows, not a sum.",
        ),
        Mistake(
            "moves_first",
            _descend_with_stale_update,
            "Each step used the old velocity. Update `velocity` first, then add it to beta.",
        ),
        Mistake(
            "short_memory",
            _descend_with_previous_gradient,
            "You remembered only the last gradient. Keep the whole last velocity, "
            "which holds a fraction of every gradient so far.",
        ),
        Mistake(
            "one_step",
            lambda beta, x, y, rate, momentum, steps: descend_with_momentum(
                beta, x, y, rate, momentum, 1
            ),
            "Many steps ended where one does. Check that `return` comes after the loop.",
        ),
        Mistake(
            "one_step_short",
            lambda beta, x, y, rate, momentum, steps: descend_with_momentum(
                beta, x, y, rate, momentum, steps - 1
            ),
            "You took one step too few. Count what your `range` gives.",
        ),
    ],
)


def minibatch_epoch(
    beta: Array, x: Array, y: Array, learning_rate: float, batch_size: int, order: IntegerArray
) -> Array:
    """The coefficients after one epoch over the rows in `order`, with one step for each batch."""
    for first in range(0, len(order), batch_size):
        rows = order[first : first + batch_size]
        residuals = y[rows] - (beta[0] + beta[1] * x[rows])
        gradient = -np.array([np.mean(residuals), np.mean(residuals * x[rows])])
        beta = beta - learning_rate * gradient
    return beta


def _split_batches(order: IntegerArray, batch_size: int) -> list[IntegerArray]:
    return np.split(order, range(batch_size, len(order), batch_size))


def _run_epoch_with_divisor(
    divisor: int, beta: Array, x: Array, y: Array, rate: float, batch_size: int, order: IntegerArray
) -> Array:
    """Divide each batch's summed gradient by `divisor`, whatever the batch's row count."""
    for rows in _split_batches(order, batch_size):
        beta = beta - rate * _compute_gradient(beta, x[rows], y[rows]) * len(rows) / divisor
    return beta


def _run_epoch_with_stale_beta(
    beta: Array, x: Array, y: Array, rate: float, batch_size: int, order: IntegerArray
) -> Array:
    return beta - rate * sum(
        _compute_gradient(beta, x[rows], y[rows]) for rows in _split_batches(order, batch_size)
    )


def _generate_epoch_arguments(generator: Generator, n: int) -> Arguments:
    batch_size = n // 4 + 2  # 3, 5 and 6 for 7, 12 and 19 rows: the last batch is partial
    rate = generator.uniform(0.005, 0.015)
    return *generate_line_and_points(generator, n), rate, batch_size, generator.permutation(n)


register_exercise(
    minibatch_epoch,
    probe=_generate_epoch_arguments,
    example=(*EXAMPLE_ARGUMENTS, 0.1, 2, np.array([2, 0, 1])),
    forbid=DESCENT_FUNCTIONS,
    hints=[
        "`range(0, len(order), batch_size)` gives the index in `order` where each batch starts.",
        "A batch's rows are `order[first : first + batch_size]`. A slice may run past the end.",
        "For each batch, take one plain step with the gradient of `x[rows]` and `y[rows]` alone.",
    ],
    mistakes=[
        Mistake(
            "ignores_order",
            lambda beta, x, y, rate, batch_size, order: minibatch_epoch(
                beta, x, y, rate, batch_size, np.sort(order)
            ),
            "You took the rows as they are stored. Slice `order`, and use it to pick the rows.",
        ),
        Mistake(
            "pairs_apart",
            lambda beta, x, y, rate, batch_size, order: minibatch_epoch(
                beta, x[order], y, rate, batch_size, np.sort(order)
            ),
            "x was shuffled and y was not, so the pairs came apart. Pick the same rows of both.",
        ),
        Mistake(
            "drops_last_batch",
            lambda beta, x, y, rate, batch_size, order: minibatch_epoch(
                beta, x, y, rate, batch_size, order[: len(order) // batch_size * batch_size]
            ),
            "The remaining rows at the end were never used. They make one last, smaller batch.",
        ),
        Mistake(
            "divides_by_batch_size",
            lambda *arguments: _run_epoch_with_divisor(arguments[4], *arguments),
            "The last batch is smaller than `batch_size`. Divide by the rows that it really has.",
        ),
        Mistake(
            "divides_by_n",
            lambda *arguments: _run_epoch_with_divisor(len(arguments[1]), *arguments),
            "You divided by all n rows. A batch's gradient is a mean over the batch alone.",
        ),
        Mistake(
            "not_averaged",
            lambda *arguments: _run_epoch_with_divisor(1, *arguments),
            "You summed over each batch. Take the mean, or larger batches make longer steps.",
        ),
        Mistake(
            "stale_beta",
            _run_epoch_with_stale_beta,
            "Every gradient was computed at the starting beta. Update beta after each batch.",
        ),
        Mistake(
            "first_batch_only",
            lambda beta, x, y, rate, batch_size, order: minibatch_epoch(
                beta, x, y, rate, batch_size, order[:batch_size]
            ),
            "Only the first batch counted. Check that `return` comes after the loop.",
        ),
        Mistake(
            "uphill",
            lambda beta, x, y, rate, *rest: minibatch_epoch(beta, x, y, -rate, *rest),
            "That is gradient ascent. The gradient is minus a mean, and a step subtracts it.",
        ),
    ],
)
