"""Convert return values to nested lists of floats, then compare and format them."""

from collections.abc import Iterable
from contextlib import suppress
from math import isclose, isnan

import numpy as np

from .type_aliases import Numbers

MAX_DISPLAYED_ITEMS = 12


def convert_to_numbers(value: object) -> Numbers | None:
    """Return a number, sequence, array or pandas object as floats, and any other value as None."""
    # A learner's object can raise any exception when it is converted.
    with suppress(Exception):
        if np.asarray(value).dtype.kind in "biuf":
            return np.asarray(value, dtype=float).tolist()
    with suppress(Exception):
        if isinstance(value, list | tuple | np.ndarray):  # items of different shapes or types
            items = [item for item in map(convert_to_numbers, value) if item is not None]
            return items if len(items) == len(value) else None
        if not isinstance(value, str | bytes | np.complexfloating):
            return float(value)  # type: ignore[arg-type]
    return None


def get_shape(value: Numbers | None) -> tuple[int, ...]:
    """Return the length at each depth, following the first item of each list."""
    if not isinstance(value, list):
        return ()
    return (len(value), *get_shape(value[0])) if value else (0,)


def flatten_numbers(values: Iterable[Numbers | None]) -> list[float]:
    """Return every number in `values`, at any depth."""
    numbers = []
    for value in values:
        if value is not None:
            numbers += flatten_numbers(value) if isinstance(value, list) else [value]
    return numbers


def describe_shape(value: Numbers | None) -> str:
    shape = get_shape(value)
    return f"shape {shape}" if shape else "one number"


def compare_results(actual: Numbers | None, expected: Numbers | None) -> bool:
    """Return whether the shapes are equal, and the values are equal to about six digits.

    Where a scalar is expected, a list that holds only that scalar is accepted.
    """
    if isinstance(expected, float):
        while isinstance(actual, list) and len(actual) == 1:
            actual = actual[0]
    return _compare_recursively(actual, expected)


def _compare_recursively(actual: Numbers | None, expected: Numbers | None) -> bool:
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(
            map(_compare_recursively, actual, expected, strict=True)
        )
    if isinstance(actual, float) and isinstance(expected, float):
        both_nan = isnan(actual) and isnan(expected)  # some known mistakes return NaN
        return both_nan or isclose(actual, expected, rel_tol=1e-6, abs_tol=1e-9)
    return False


def format_numbers(value: Numbers | None) -> str:
    """Return the value with six significant digits, and with long lists truncated."""
    if value is None:
        return "no numbers"
    if not isinstance(value, list):
        return f"{value:.6g}"
    items = [format_numbers(item) for item in value[:MAX_DISPLAYED_ITEMS]]
    if len(value) > MAX_DISPLAYED_ITEMS:
        items.append("...")
    return f"[{', '.join(items)}]"
