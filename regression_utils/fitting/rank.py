"""Reject a fit whose coefficients the data do not determine, and name the cause."""

import numpy as np

from .basis import Basis
from .input_validation import MAX_MAGNITUDE, Array, format_count
from .inputs import Predictors
from .qr import QRFactor, compute_qr_factor

MAX_DEGREE = 60
MAX_CONDITION = 1e10  # above it, rounding error is indistinguishable from a pattern in the data


class DegreeError(ValueError):
    """The x values do not determine this degree. `highest` is the highest that they do."""

    highest: int


def compute_full_rank_factor(basis: Basis, X: Predictors, y: Array) -> QRFactor:
    """Factor the data, and require the columns of X to be independent beyond rounding error."""
    if len(y) < (size := basis.size):
        rows = format_count(len(y), "row")
        raise ValueError(f"X has {rows}; fitting {size} coefficients requires at least {size}.")
    factor, slopes = compute_qr_factor(basis, X, y), slice(basis.intercept, size)
    norms = factor.column_norms[slopes]
    rounding = np.hypot(norms, basis.center * len(y) ** 0.5) * X.epsilon
    tolerance = np.maximum(rounding, norms / MAX_CONDITION + 1 / MAX_MAGNITUDE)
    # A row of the inverse has norm 1 / (the part of its column that the others do not explain).
    if all(factor.inverse_row_norms[slopes] < 1 / tolerance):
        return factor
    centered = factor.R[slopes, slopes] / tolerance
    if (is_constant := np.hypot.reduce(centered, axis=0) <= 1).any():
        raise ValueError(
            f"{format_columns(X, is_constant)}: constant to within rounding, so the slope is "
            "undetermined. Drop it: the model adds its own column of ones."
        )
    raise ValueError(
        f"{format_columns(X, find_collinear_columns(centered))} are collinear: one is a linear "
        "combination of the others. Drop one of them, or add distinct rows in which they differ."
    )


def find_collinear_columns(columns: Array) -> np.ndarray:
    """Return a mask of the columns in the linear combination that is nearest to zero."""
    shares = abs(np.linalg.svd(columns)[2][-1]) * np.hypot.reduce(columns, axis=0)
    return shares >= min(0.01 * shares.max(), np.sort(shares)[-2:][0])


def format_columns(X: Predictors, mask: np.ndarray) -> str:
    names = [repr(X.labels[index]) for index in np.flatnonzero(mask)]
    return f"{'Column' if len(names) == 1 else 'Columns'} {', '.join(names)}"


def validate_degree(factors: list[QRFactor], X: Predictors, subject: str) -> None:
    """Require the polynomial basis of each factor to be conditioned within MAX_CONDITION."""
    degree = highest = len(factors[0].inverse) - 1
    for factor in factors:  # entry k of each accumulation is a Frobenius norm up to degree k
        limits = MAX_CONDITION / np.hypot.accumulate(factor.column_norms)
        inverse_norms = np.hypot.accumulate(np.hypot.reduce(factor.inverse, axis=0))
        highest = min(highest, int(np.count_nonzero(inverse_norms <= limits)) - 1)
    if highest == degree:
        return
    distinct_count = len(np.unique(X.columns[0]))
    cause = "they are too few, or too clustered"
    if distinct_count == 1:
        cause = "x is constant"
    elif distinct_count <= degree:
        cause = f"it has {degree + 1} coefficients, and x has only {distinct_count} distinct values"
    remedy = f"The highest degree that works is {highest}."
    error = DegreeError(f"{subject} cannot support degree {degree}: {cause}. {remedy}")
    error.highest = highest
    raise error
