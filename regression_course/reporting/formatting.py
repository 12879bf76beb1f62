"""Format a cell or a statistic for the report."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

MAX_DIGITS = 15


def format_value(value: object, digits: int = 6) -> str:
    """Round a float to `digits` significant digits, but never round its integer part.

    >>> [format_value(value, 4) for value in (3.14159, 123456.7, float("nan"), "park")]
    ['3.142', '123,457', '', 'park']
    """
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:,.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value:z,.{digits}g}"
    return str(value)


def count_digits(values: ArrayLike, minimum: int = 4) -> int:
    """Return the significant digits that show the typical gap between `values` to two digits.

    >>> count_digits([1013.04, 1013.36]), count_digits([3.14159, 42.0])
    (6, 4)
    """
    array = np.asarray(values, float)
    distinct = np.unique(array[np.isfinite(array)])
    magnitudes = np.maximum(abs(distinct[1:]), abs(distinct[:-1]))
    gaps = np.diff(distinct)
    is_real = gaps > 1e-13 * magnitudes  # smaller gaps are rounding errors
    if not is_real.any():
        return minimum
    digits = np.floor(np.log10(magnitudes[is_real])) - np.floor(np.log10(gaps[is_real])) + 2
    return int(np.clip(np.ceil(np.median(digits)), minimum, MAX_DIGITS))


def format_distinct(values: ArrayLike, minimum: int = 4) -> list[str]:
    """Format `values` with enough digits that those that differ look different."""
    array = np.asarray(values, float)
    distinct = np.unique(array[np.isfinite(array)]).tolist()
    digits = count_digits(array, minimum)
    expected_count = len({f"{value:.12g}" for value in distinct})
    # Two more digits at most, so that one near tie does not lengthen a whole column.
    for extra_digits in range(3):
        if (
            len({format_value(value, digits + extra_digits) for value in distinct})
            >= expected_count
        ):
            break
    return [format_value(value, digits + extra_digits) for value in array.tolist()]


def format_p_value(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else format_value(p_value, 2)
