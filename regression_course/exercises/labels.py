"""Match the labels that different libraries give to the same coefficient, row or column."""

import re
from collections.abc import Callable

from .type_aliases import Labels

CONSTANT_LABEL = "const"
MAX_FUZZY_LABEL_COUNT = 200  # partial matching takes quadratic time


def normalize_label(label: str) -> str:
    """Return one spelling for a label's variants.

    Examples
    --------
    >>> normalize_label("Intercept"), normalize_label("C(species)[T.Gentoo]")
    ('const', 'species_gentoo')
    """
    label = label.strip().lower()
    if label in ("intercept", "(intercept)", "constant"):
        return CONSTANT_LABEL
    label = re.sub(r"\bc\((\w+)[^\[]*\)(?=\[)", r"\1", label)  # C(x, Treatment(...)) to x
    label = re.sub(r"\[(?:t\.)?([^\]]*)\]", r"_\1", label)  # x[T.level] to x_level
    label = re.sub(r"(?<=\d)\.0\b", "", label)  # level 2.0 to level 2
    return ":".join(sorted(label.split(":")))  # an interaction's factors commute


def find_label_order(actual: Labels, expected: Labels, length: int) -> list[int]:
    """Return the index in `actual` of each expected label. Unmatched labels pair by position."""
    if actual is None or expected is None or not len(actual) == len(expected) == length:
        return list(range(length))
    actual, expected = list(map(normalize_label, actual)), list(map(normalize_label, expected))
    indices = {label: index for index, label in enumerate(actual)}
    if len(indices) == length and indices.keys() == set(expected):
        return [indices[label] for label in expected]
    # Two different numeric indexes, such as 0 to 4 and 1 to 5, overlap only by accident.
    if length > MAX_FUZZY_LABEL_COUNT or all(label.isdigit() for label in actual):
        return list(range(length))

    unmatched, matches = list(range(length)), {}
    predicates: list[Callable[[str, str], bool]] = [str.__eq__, _differ_by_prefix]
    for predicate in predicates:
        for position, label in enumerate(expected):
            candidates = [index for index in unmatched if predicate(actual[index], label)]
            if position not in matches and len(candidates) == 1:
                matches[position] = candidates[0]
                unmatched.remove(candidates[0])
    return [matches[p] if p in matches else unmatched.pop(0) for p in range(length)]


def _differ_by_prefix(first: str, second: str) -> bool:
    """Match `gentoo` with `species_gentoo`, and `age` with `standardscaler__age`."""
    return first.endswith(f"_{second}") or second.endswith(f"_{first}")
