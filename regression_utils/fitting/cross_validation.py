"""Cross-validate every polynomial degree at once."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from .basis import ChebyshevBasis
from .input_validation import EPSILON, Array, validate_integer
from .inputs import Predictors, read_points
from .qr import QRFactor, factor_blocks, factor_rows, iterate_blocks_with_target
from .rank import MAX_DEGREE, validate_degree


@dataclass
class DegreeErrors:
    """The result of `degree_errors`.

    Attributes
    ----------
    degrees, train, validation : ndarray
        Each degree, its training mean squared error, and its cross-validated one.
    best : int
        The lowest degree whose validation error is the least, to within rounding.
    """

    degrees: np.ndarray
    train: Array
    validation: Array
    best: int


def split_rows(n: int, folds: int, seed: int) -> list[np.ndarray]:
    """Shuffle the row indexes, and split them into folds."""
    if n < 2:
        raise ValueError(f"x has {n} row; cross-validation requires at least 2.")
    folds = validate_integer(folds, f"With {n} rows, folds", 2, n)
    return np.array_split(np.random.default_rng(seed).permutation(n), folds)


def compute_weights_by_degree(factor: QRFactor) -> Array:
    """Column d holds the weights of degree d, whose factor is a leading submatrix of R."""
    return np.cumsum(factor.inverse * factor.R[:-1, -1], axis=1)


def compute_training_errors(R: Array, row_count: int) -> Array:
    """Return the mean squared errors from degree 1 up. Each degree explains one entry of y."""
    return np.cumsum(R[:1:-1, -1] ** 2)[::-1] / row_count


def degree_errors(
    x: ArrayLike, y: ArrayLike, max_degree: int, folds: int = 5, seed: int = 0
) -> DegreeErrors:
    """Compute the training and cross-validated errors of polynomials.

    Parameters
    ----------
    x, y : array_like
        One predictor, and the response.
    max_degree, folds, seed : int
        The highest degree, the number of folds, and the seed that assigns rows to folds.

    Returns
    -------
    DegreeErrors
        `degrees` from 1 up, their `train` and `validation` errors, and the `best` degree.

    Examples
    --------
    >>> degree_errors(range(20), [k**2 for k in range(20)], max_degree=5).best
    2
    """
    X, y = read_points(x, y)
    basis = ChebyshevBasis.from_degree(X, validate_integer(max_degree, "max_degree", 1, MAX_DEGREE))
    n, y_center, held_out = len(y), float(y.mean()), []
    for rows in split_rows(n, folds, seed):
        fold = Predictors(X.get_block(rows), X.epsilon)
        held_out.append(factor_blocks(iterate_blocks_with_target(basis, fold, y[rows], y_center)))
    # Stacked factors are equivalent to all their rows: join those before a fold to those after it.
    empty = np.zeros_like(held_out[0])
    before = list(accumulate(held_out, factor_rows, initial=empty))
    after = list(accumulate(held_out[:0:-1], factor_rows, initial=empty))[::-1]
    training = [QRFactor(factor_rows(*pair)) for pair in zip(before, after, strict=False)]
    validate_degree(training, X, f"The x values in {len(held_out)} folds")
    residuals = [
        R[:, :-1] @ compute_weights_by_degree(factor)[:, 1:] - R[:, -1:]
        for R, factor in zip(held_out, training, strict=True)
    ]
    train = compute_training_errors(before[-1], n)
    validation = (np.concatenate(residuals) ** 2).sum(axis=0) / n
    rounding = 1e-12 * y.std() + 8 * EPSILON * abs(y_center)
    is_best = np.sqrt(validation) <= np.sqrt(validation.min()) + rounding
    return DegreeErrors(np.arange(1, basis.size), train, validation, int(is_best.argmax()) + 1)
