"""Convert a submitted value to JSON-serializable data. Only this step calls a learner's object."""

import warnings
from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, field
from decimal import Decimal
from math import isfinite, prod
from numbers import Real

import numpy as np

from .coefficients import extract_coefficients, is_iterative, is_model
from .type_aliases import Labels, Numbers

MAX_ITEM_COUNT = 100_000
MAX_DEPTH = 4
MAX_TEXT_LENGTH = 200


@dataclass
class Answer:
    """A submitted or expected value. It has `numbers` or `strings`, or is blank or has a defect."""

    numbers: Numbers | None = None  # without axes of length 1
    labels: list[Labels] = field(default_factory=list)  # for each axis of `numbers`
    strings: list[str] = field(default_factory=list)
    is_blank: bool = False
    is_integer: bool = False
    is_unordered: bool = False
    is_model: bool = False
    is_iterative: bool = False  # a model that an iterative solver fitted
    defect: str = ""  # why the value cannot be an answer: a key of `DEFECT_MESSAGES`


DEFECT_MESSAGES = {
    "none": "The value is `None`. That is what `print`, or a function with no `return`, returns.",
    "not_finite": (
        "The value contains NaN or infinity. Look for missing values in the data, a division by "
        "zero or an overflow."
    ),
    "empty": "The value is empty. Check that your selection keeps some rows.",
    "too_large": "The value is too large, or too deeply nested, to be the answer.",
    "function": "That is a function or a class. Call it, with parentheses, and pass the result.",
    "no_coefficients": "That model has no coefficients. Call its `fit`, and pass the result.",
    "mixed": (
        "The value mixes text with numbers, or has rows of unequal length. Select only the part "
        "that the question asks for."
    ),
    "unsupported": (
        "That value cannot be read as an answer. Pass a number, an array or table of numbers, a "
        "fitted model, or text in quotes."
    ),
}


class _DefectError(Exception):
    """Its argument is a key of `DEFECT_MESSAGES`."""


def convert_to_answer(value: object) -> Answer:
    """Return `value` as plain data. A value that cannot be converted gets a `defect`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _convert_model(value) if is_model(value) else _convert_data(value)
    except _DefectError as error:
        return Answer(defect=error.args[0])
    except KeyboardInterrupt:
        raise
    except BaseException:  # a learner's object can raise anything
        return Answer(defect="unsupported")


def _convert_model(model: object) -> Answer:
    try:
        coefficients, labels = extract_coefficients(model)
    except AttributeError:
        raise _DefectError("no_coefficients") from None
    answer = _convert_data(coefficients, [labels])
    answer.is_model, answer.is_integer = True, False
    answer.is_iterative = is_iterative(model)
    return answer


def _convert_data(value: object, labels: list[Labels] | None = None) -> Answer:
    # An object array keeps each item's type. The items of a ragged list stay lists.
    array = np.array(_convert_to_lists(value, 0, iter(range(MAX_ITEM_COUNT))), dtype=object)
    items = array.ravel().tolist()
    if not items:
        raise _DefectError("empty")
    if ... in items:
        return Answer(is_blank=True)
    is_unordered = isinstance(value, Set)
    if all(isinstance(item, str) for item in items):
        return Answer(strings=items, is_unordered=is_unordered)
    if not all(isinstance(item, int | float) for item in items):
        raise _DefectError("mixed")
    if not all(map(isfinite, items)):
        raise _DefectError("not_finite")
    labels = [*(labels or _get_labels(value)), *[None] * array.ndim]
    return Answer(
        numbers=array.astype(float).squeeze().tolist(),
        labels=[labels[axis] for axis, length in enumerate(array.shape) if length > 1],
        is_integer=all(isinstance(item, int) for item in items),
        is_unordered=is_unordered,
    )


def _convert_to_lists(value: object, depth: int, budget: Iterator[int]) -> object:
    """Return nested lists of built-in scalars. Each item consumes one element of `budget`."""
    shape = () if isinstance(value, type) else getattr(value, "shape", ())
    if depth > MAX_DEPTH or next(budget, None) is None or prod(shape) > MAX_ITEM_COUNT:
        raise _DefectError("too_large")
    if value is ...:
        return value
    if value is None:
        raise _DefectError("none")
    if isinstance(value, str | bool | np.bool):  # as text, so that True is not a count of 1
        return str(value)[:MAX_TEXT_LENGTH]
    if isinstance(value, int | np.integer):
        return int(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if callable(value):
        raise _DefectError("function")
    if hasattr(value, "__array__"):
        # `asanyarray` keeps a mask, so that a masked entry becomes None.
        return _convert_to_lists(np.asanyarray(value).tolist(), depth, budget)
    if isinstance(value, Collection) and not isinstance(value, bytes | bytearray):
        items = value.values() if isinstance(value, Mapping) else value
        return [_convert_to_lists(item, depth + 1, budget) for item in items]
    raise _DefectError("unsupported")


def _get_labels(value: object) -> list[Labels]:
    """Return the keys of a mapping, or the labels on each axis of a pandas object."""
    axes = [value] if isinstance(value, Mapping) else getattr(value, "axes", [])
    return [[str(label)[:MAX_TEXT_LENGTH] for label in axis] for axis in axes]
