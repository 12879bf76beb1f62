"""The iterates of gradient descent: plain, with momentum, and on mini-batches."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .cost import QuadraticCost
from .input_validation import MAX_SIZE, Array, validate_integer, validate_positive_number
from .inputs import read_beta, read_data


def compute_descent_path(
    cost: QuadraticCost, start: Array, rate: float, steps: int, momentum: float = 0.0
) -> Array:
    """Return `start` and the β after each step. An unstable `rate` may end in inf or NaN.

    A step is: velocity = momentum * velocity - rate * gradient, then β = β + velocity. That is the
    same linear map every time, so one matrix takes the first k iterates to the next k at once.
    """
    size = len(start)
    steps = validate_integer(steps, "steps", 0, MAX_SIZE // size)
    initial = np.concatenate([start, [-1], np.zeros(size if momentum else 0)])  # [β, -1, velocity]
    update = np.zeros((len(initial), len(initial)))  # one step adds `update @ state` to the state
    update[:size, : size + 1] = -rate * cost.gradient_matrix
    if momentum:
        update[:size, size + 1 :] = momentum * np.eye(size)
        update[size + 1 :] = update[:size] - np.eye(len(initial))[size + 1 :]
    states, count = np.empty((steps + 1, len(initial))), 1
    states[0] = initial
    with np.errstate(over="ignore", invalid="ignore"):
        while count <= steps:
            earlier = states[: min(count, steps + 1 - count)]
            states[count : 2 * count] = earlier + earlier @ update.T
            update, count = 2 * update + update @ update, 2 * count  # twice as many steps
    return states[:, :size]


def descent_path(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float,
    steps: int,
    start: ArrayLike | None = None,
    momentum: float = 0.0,
) -> Array:
    """Run batch gradient descent. Unlike `GradientDescent`, this accepts a rate that diverges.

    Parameters
    ----------
    X, y : array_like
        The predictors, which are not scaled, and the response.
    learning_rate, steps, start
        The step size α, the number of steps, and the initial β (zeros by default).
    momentum : float
        The fraction of each update that is added to the next, from 0 to below 1.

    Returns
    -------
    ndarray
        A row of β for the start and for each step.

    Examples
    --------
    >>> descent_path([1, 2, 3], [5, 7, 9], 0.1, steps=1).round(2).tolist()
    [[0.0, 0.0], [0.7, 1.53]]
    """
    if not 0 <= momentum < 1:
        raise ValueError(f"momentum must be at least 0 and below 1, not {momentum!r}.")
    cost = QuadraticCost.from_data(X, y)
    rate = validate_positive_number(learning_rate, "learning_rate")
    path = compute_descent_path(cost, read_start(start, len(cost.R) - 1), rate, steps, momentum)
    return _validate_path(path, rate)


def minibatch_path(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float | Callable[[int], float],
    batch_size: int,
    epochs: int,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> Array:
    """Run mini-batch gradient descent.

    Parameters
    ----------
    X, y, learning_rate, start
        As in `descent_path`. The rate may also be a function of the number of steps taken.
    batch_size, epochs, seed : int
        The rows in a step, the passes over all rows, and the seed of each pass's shuffle.

    Returns
    -------
    ndarray
        A row of β for the start and for each step.

    Examples
    --------
    >>> minibatch_path([1, 2, 3, 4], [5, 7, 9, 11], 0.1, batch_size=2, epochs=3).shape
    (7, 2)
    """
    predictors, y = read_data(X, y)
    design, n = np.column_stack([np.ones(len(y)), predictors.get_block().T]), len(y)
    offsets, size = range(0, n, validate_integer(batch_size, "batch_size", 1, n)), design.shape[1]
    epochs = validate_integer(epochs, "epochs", 0, MAX_SIZE // (len(offsets) * size))
    path = np.empty((epochs * len(offsets) + 1, size))
    path[0], generator = read_start(start, size), np.random.default_rng(seed)
    batches = (b for _ in range(epochs) for b in np.split(generator.permutation(n), offsets[1:]))
    with np.errstate(over="ignore", invalid="ignore"):
        for step, rows in enumerate(batches):
            rate = learning_rate(step) if callable(learning_rate) else learning_rate
            batch = design[rows]
            gradient = batch.T @ (batch @ path[step] - y[rows]) / len(rows)
            path[step + 1] = path[step] - validate_positive_number(rate, "learning_rate") * gradient
    return _validate_path(path, learning_rate)


def read_start(start: ArrayLike | None, size: int) -> Array:
    return np.zeros(size) if start is None else read_beta(start, size, "start")


def _validate_path(path: Array, learning_rate: object) -> Array:
    if not np.isfinite(path[-1]).all():
        cause = f"overflowed float64 at step {np.isfinite(path).all(axis=1).argmin()}"
        raise ValueError(f"Gradient descent {cause}; reduce learning_rate ({learning_rate}).")
    return path
