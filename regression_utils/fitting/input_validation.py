"""Convert one argument to float64 or to a number, or raise an error that says why it is invalid."""

from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
MAX_MAGNITUDE = 1e140  # sums of squares overflow above it, and underflow below its inverse
MAX_SIZE = 50_000_000  # elements in one generated array: 400 MB

DUMMIES = "Encode categories as 0/1 columns with pd.get_dummies."
REMEDIES = {
    date | timedelta | np.datetime64 | np.timedelta64: "dates or times. Convert them to numbers, "
    "such as days since the first: (dates - dates.min()) / np.timedelta64(1, 'D').",
    str | bytes: f"text. Convert numbers with pd.to_numeric. {DUMMIES}",
    complex | np.complexfloating: "complex numbers. Convert them with np.real or np.abs.",
}


def convert_to_floats(values: Any, name: str, check_finite: bool = True) -> tuple[Array, float]:
    """Return float64 values, and the machine epsilon of their original dtype."""
    array, epsilon = values, EPSILON
    if type(values) is not np.ndarray or values.dtype != float:
        if hasattr(getattr(values, "dtype", None), "categories"):
            raise ValueError(f"{name} is categorical. {DUMMIES}")
        if hasattr(values, "toarray"):
            raise ValueError(f"{name} is sparse, and must be dense. Pass {name}.toarray().")
        try:
            array = np.asarray(values)
        except ValueError:
            raise ValueError(f"The rows of {name} differ in length; they must be equal.") from None
        if array.dtype.kind == "f":
            epsilon = max(float(np.finfo(array.dtype).eps), EPSILON)
        elif array.dtype.kind not in "biu":
            array = np.reshape([_convert_element(each, name) for each in array.flat], array.shape)
        array = array.astype(float, copy=False)
        if np.ma.isMaskedArray(values):
            array = np.where(values.mask, np.nan, array)
    if check_finite:  # one sum of squares detects NaN, infinity and extreme magnitudes
        flat = array.ravel("K") if array.flags.forc else None  # never copy
        total = np.einsum("...,...", array, array).sum() if flat is None else np.vdot(flat, flat)
        if not MAX_MAGNITUDE**-2 < total < MAX_MAGNITUDE**2 and array.any():
            raise ValueError(_describe_invalid_rows(array, name, values))
    return array, epsilon


def _convert_element(value: object, name: str) -> float:
    for types, remedy in REMEDIES.items():
        if isinstance(value, types):
            raise ValueError(f"{name} has the value {str(value)[:40]!r}, so it holds {remedy}")
    if isinstance(value, Real | Decimal | np.bool_):
        return float(value)
    if value is None or type(value).__name__ == "NAType":  # pandas' missing value
        return np.nan
    raise ValueError(f"{name} holds a {type(value).__name__}. Pass a list, array or DataFrame.")


def _describe_invalid_rows(array: Array, name: str, values: Any) -> str:
    rows = np.unique(np.nonzero(~np.isfinite(np.atleast_1d(array)))[0])
    if len(rows) == 0:
        return (
            f"{name} has magnitude {abs(array).max():.0e}, and its norm must be between "
            f"{1 / MAX_MAGNITUDE:.0e} and {MAX_MAGNITUDE:.0e}. Change its units."
        )
    has_index, noun = hasattr(values, "iloc"), "row" if len(rows) == 1 else "rows"
    labels = [str(values.index[row] if has_index else row) for row in rows[:10]]
    return (
        f"{name} has missing (NaN, masked) or infinite values in {noun} "
        f"{', '.join(labels)}{f' and {len(rows) - 10} more' if len(rows) > 10 else ''}"
        f"{'' if has_index else ' (counting from 0)'}. Fill them in, or drop them from X and y."
    )


def validate_integer(value: Any, name: str, low: int, high: int) -> int:
    """Return `value` as an int in [low, high]. 3.0 is accepted; 2.5 and True are not."""
    is_integer = isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0)
    if isinstance(value, bool) or not is_integer or not low <= value <= high:
        raise ValueError(f"{name} must be an integer from {low} to {high:,}, not {value!r}.")
    return int(value)


def validate_number(value: object, name: str, high: float = np.inf) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < high:
        raise ValueError(f"{name} must be a number from 0 to below {high}, not {value!r}.")
    return float(value)


def validate_positive_number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a number above 0, such as 0.01, not {value!r}.")
    return float(value)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
