"""Reduce any number of rows to the small triangular factor R of their QR decomposition.

If Z is the basis columns with y beside them, then RᵀR = ZᵀZ. So the residual sum of squares of
any weights w is |R [w, -1]|², at a cost that does not depend on the number of rows.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce

import numpy as np
from scipy.linalg import lapack

from .basis import Basis, get_sample_rows
from .input_validation import Array
from .inputs import Predictors

SMALL_FIT_SIZE = 20_000  # rows x coefficients up to which every coefficient gets 13 digits

_get_lower_mask = cache(np.tri)


class QRFactor:
    """R for the columns [basis, y - y_center], and the inverse of its part without y."""

    def __init__(self, R: Array, y_center: float = 0.0) -> None:
        self.R, self.y_center = R, y_center
        self.inverse, is_singular = lapack.dtrtri(R[:-1, :-1])
        if is_singular:  # give a dependent column huge entries, which the rank checks detect
            self.inverse, _ = lapack.dtrtri((R + np.diag(1e-300 * (R.diagonal() == 0)))[:-1, :-1])
        self.column_norms = np.asarray(np.hypot.reduce(R[:-1, :-1], axis=0))
        self.inverse_row_norms: Array = np.hypot.reduce(self.inverse, axis=1)


def solve_triangular(R: Array) -> Array:
    """Return the weights w that minimize |R [w, -1]|."""
    return lapack.dtrtrs(R[:-1, :-1], R[:-1, -1])[0]


def compute_qr_factor(basis: Basis, X: Predictors, y: Array) -> QRFactor:
    sample = y[get_sample_rows(len(y))]
    y_center = float(np.add.reduce(sample)) / len(sample) if basis.intercept else 0.0
    get_blocks = partial(iterate_blocks_with_target, basis, X, y, y_center)
    R = _factor_by_cholesky(get_blocks) if len(y) * basis.size > SMALL_FIT_SIZE else None
    return QRFactor(factor_blocks(get_blocks()) if R is None else R, y_center)


def iterate_blocks_with_target(
    basis: Basis, X: Predictors, y: Array, y_center: float
) -> Iterator[Array]:
    """Yield Zᵀ, a block of rows at a time."""
    for rows, block in basis.iterate_blocks(X, extra=1):
        np.subtract(y[rows], y_center, out=block[-1])
        yield block


def factor_rows(*parts: Array) -> Array:
    """Return the square R of the stacked `parts`, by Householder QR."""
    rows = parts[0] if len(parts) == 1 else np.concatenate([part.T for part in parts], axis=1).T
    width = rows.shape[1]
    if len(rows) < width:
        return factor_rows(rows, np.zeros((width, width)))
    # dgeqrf starts threads on a larger matrix, and they stall against NumPy's own thread pool.
    packed = lapack.dgeqrf(rows)[0] if rows.size < 8000 else lapack.dgeqrt(min(8, width), rows)[0]
    return packed[:width] * _get_lower_mask(width).T  # the reflectors are below the diagonal


def factor_blocks(blocks: Iterator[Array]) -> Array:
    return reduce(factor_rows, (factor_rows(block.T) for block in blocks))


def _factor_by_cholesky(get_blocks: Callable[[], Iterator[Array]]) -> Array | None:
    """Several times faster than QR, but squares the condition number. None if that is too high."""
    # For a few long columns, separate dot products are up to four times faster than `@`.
    terms = (np.vecdot(z[:, None], z) if len(z) < 6 else z @ z.T for z in get_blocks())
    products = reduce(np.add, terms)
    square, failed = lapack.dpotrf(products[:-1, :-1])
    condition = np.inf if failed else np.linalg.cond(square / np.linalg.norm(square, axis=0))
    if condition > 3000:
        return None
    projection = lapack.dtrtrs(square, products[:-1, -1], trans=1)[0]
    rss = products[-1, -1] - projection @ projection
    if condition > 5 or rss < 1e-4 * products[-1, -1]:
        # Digits were lost. A second pass over the rows fits the residuals, and recovers them.
        to_residuals = np.append(-lapack.dtrtrs(square, projection)[0], 1)
        residual_products = np.zeros(len(to_residuals))
        for block in get_blocks():
            block[-1] = to_residuals @ block
            residual_products += block @ block[-1]
        correction = lapack.dtrtrs(square, residual_products[:-1], trans=1)[0]
        projection = correction - square @ to_residuals[:-1]
        rss = max(residual_products[-1] - correction @ correction, 0)
    R = np.zeros_like(products)
    R[:-1, :-1], R[:-1, -1], R[-1, -1] = square, projection, np.sqrt(rss)
    return R
