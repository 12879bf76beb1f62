"""Measure how far an answer is from a reference value, beyond what its rounding explains."""

from decimal import Decimal
from math import inf, isinf

import numpy as np

from .answer import Answer
from .labels import find_label_order
from .type_aliases import Array

# A reference entry this small, relative to the largest, is a zero with rounding error.
ZERO_THRESHOLD = 1e-13
ZERO_TOLERANCE = 1e-8


def align_numbers(answer: Answer, reference: Answer) -> tuple[Array, Array] | None:
    """Return both arrays with their entries in the same order, or None if the shapes differ."""
    if answer.numbers is None or reference.numbers is None:
        return None
    actual, expected, labels = np.array(answer.numbers), np.array(reference.numbers), answer.labels
    if actual.shape != expected.shape:  # (lows, highs) in place of a row for each interval
        actual, labels = actual.T, labels[::-1]
    if actual.shape != expected.shape:
        return None
    if reference.is_unordered:
        return np.sort(actual, axis=None), np.sort(expected, axis=None)
    for axis, (names, expected_names) in enumerate(zip(labels, reference.labels, strict=False)):
        actual = actual.take(find_label_order(names, expected_names, actual.shape[axis]), axis)
    return actual, expected


def compute_distance(
    actual: Array, expected: Array, digits: int, absolute: float = 0, max_scale: float = 1
) -> float:
    """Return the largest relative error that neither rounding nor `absolute` explains.

    Each entry of `actual` may be rounded at its last nonzero digit, provided that this leaves at
    least `digits` significant digits. So 0.5 is a three-digit rounding of 0.4996, but not of 0.51.
    An error is relative to the largest entry, or to `max_scale` times its own entry if smaller.
    """
    actual, expected = np.ravel(actual), np.ravel(expected)
    magnitudes = np.abs(expected)
    is_zero = magnitudes <= ZERO_THRESHOLD * magnitudes.max()
    with np.errstate(all="ignore"):
        coarsest_units = 10 ** (np.floor(np.log10(magnitudes)) + 1 - digits)
        units = np.minimum([_get_last_digit_unit(value) for value in actual], coarsest_units)
        # The factor just over one half keeps an exact tie inside the margin.
        margins = 0.500001 * units + absolute + np.where(is_zero, ZERO_TOLERANCE, 0)
        excess = np.abs(actual - expected) - margins
        scales = np.minimum(max_scale * magnitudes, magnitudes.max())
        return float(np.where(excess > 0, excess / scales, 0).max())


def is_coarse_rounding(actual: Array, expected: Array) -> bool:
    """Return whether `actual` is `expected` rounded to any precision, such as 0.000 for 0.0003."""
    is_rounded_to_zero = (actual == 0) & (np.abs(expected) < (0.5 if actual.any() else 0.005))
    return compute_distance(np.where(is_rounded_to_zero, expected, actual), expected, 1) == 0


def _get_last_digit_unit(value: float) -> float:
    """Return 0.01 for 49.69, and 100 for 4200."""
    if value == 0 or isinf(value):
        return inf
    # Seven digits hide the representation error of a rounded float32.
    return 10.0 ** int(Decimal(f"{value:.7g}").normalize().as_tuple().exponent)
