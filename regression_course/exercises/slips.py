"""Recognise the slips that can occur in any exercise, from an attempt's recorded values."""

import numpy as np

from .attempt import Attempt
from .results import compare_results, flatten_numbers, get_shape
from .type_aliases import Numbers

# Six significant digits are compared, so whether a rounded result passed would depend on the probe.
MIN_DECIMAL_COUNT, MAX_DECIMAL_COUNT = 5, 8

SLIP_MESSAGES = {
    "typed_in_n": (
        "The number of rows, n, is typed in, so it works on one size of data only. "
        "Count the rows of an argument with `len`."
    ),
    "times_for_power": "`* 2` doubles a number. To square it, write two stars: `** 2`.",
    "skipped_row": (
        "A loop skips its first or last row or item. Indices start at 0, and `range(n)` "
        "already stops at n - 1."
    ),
    "unassigned_update": (
        "An update is computed, but never assigned to the variable that it should change. "
        "`a - b` leaves `a` as it was; `a = a - b` changes it."
    ),
    "rounded": "A value is rounded. Keep all its digits, and round only when you print.",
}


def find_slip(attempt: Attempt, expected: list[Numbers | None]) -> tuple[str, str] | None:
    """Return the name and the feedback of a slip without which every probe gives `expected`."""
    for repair in attempt.repair_results:
        if all(map(compare_results, repair["values"], expected, strict=True)):
            message = SLIP_MESSAGES[repair["mistake"]]
            return repair["mistake"], f"{message}\n```\n{repair['location']}\n```"
    if count_rounded_decimals(attempt, expected) is not None:
        return "rounded", SLIP_MESSAGES["rounded"]
    return None


def count_rounded_decimals(attempt: Attempt, expected: list[Numbers | None]) -> int | None:
    """Return d if the results are `expected` rounded to d decimal places, and otherwise None."""
    values = [result.value for result in attempt.probe_results]
    actual_numbers, expected_numbers = flatten_numbers(values), flatten_numbers(expected)
    for value, expected_value in zip(values, expected, strict=True):
        is_one_number = get_shape(expected_value) == () and len(flatten_numbers([value])) == 1
        if value is None or not (is_one_number or get_shape(value) == get_shape(expected_value)):
            return None
    if len(actual_numbers) != len(expected_numbers):
        return None
    actual, exact = np.array(actual_numbers), np.array(expected_numbers)
    with np.errstate(all="ignore"):
        # Integers can equal a rounded value by chance, as a constant 0 does.
        if not (actual % 1).any() or np.allclose(actual, exact, rtol=1e-12, atol=1e-12):
            return None
        for decimal_count in range(1, MAX_DECIMAL_COUNT + 1):
            if np.allclose(actual, exact.round(decimal_count), rtol=1e-14, atol=0):
                return decimal_count
    return None
