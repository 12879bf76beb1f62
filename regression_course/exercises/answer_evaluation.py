"""Convert an answer to a verdict. No learner's code runs here, so the grader can trust it."""

import re
from collections.abc import Iterator
from math import inf

import numpy as np

from .answer import DEFECT_MESSAGES, Answer
from .distance import align_numbers, compute_distance, is_coarse_rounding
from .questions import Choice, Computation, Question
from .results import describe_shape, get_shape
from .type_aliases import Array
from .verdict import Verdict

NEAR_TOLERANCE = 0.02
# An iterative solver's error scales with its largest coefficient. A small one may be off by this.
SMALL_COEFFICIENT_TOLERANCE = 0.05
# The name of the mistake, if it has one, and the feedback. None in its place means "passed".
type Diagnosis = tuple[str | None, str]


def evaluate_answer(answer: Answer, question: Question) -> Verdict:
    """Return the verdict for `answer`. No message reveals the expected value."""
    name = question.name
    if answer.is_blank:
        message = f'Replace `...` with your answer, and run the cell. Stuck? `ru.hint("{name}")`'
        return Verdict(name, "not attempted", message)
    diagnosis: Diagnosis | None
    if isinstance(question, Choice):
        diagnosis = _diagnose_choice(answer, question)
    elif answer.defect:
        diagnosis = answer.defect, DEFECT_MESSAGES[answer.defect]
    else:
        with np.errstate(over="ignore"):  # a huge value overflows when it is rescaled
            diagnosis = _diagnose_value(answer, question)
    if diagnosis is None:
        return Verdict(name, "passed", question.explanation or "That is the expected value.")
    mistake, message = diagnosis
    return Verdict(name, "wrong", message, mistake)


def _diagnose_choice(answer: Answer, question: Choice) -> Diagnosis | None:
    options = sorted([*question.correct_options, *question.replies])
    words = re.findall(r"[^\s,;.()\[\]{}'\"&]+", " ".join(answer.strings).lower())
    words = [word for word in words if word not in ("and", "option")]
    has_several = len(question.correct_options) > 1
    letters = set("".join(words) if has_several else words)  # "ac" is two options
    if not letters or not letters <= set(options):
        form = "the letter of each correct option" if has_several else "one option's letter"
        return "not_an_option", f"Give {form}, in quotes. The options are {', '.join(options)}."
    if len(letters) > 1 and not has_several:
        return "several_options", "Exactly one option is correct. Give one letter."
    if incorrect := sorted(letters - question.correct_options):
        replies = [f"({letter}) {question.replies[letter]}" for letter in incorrect]
        return f"option_{incorrect[0]}", "\n".join(replies)
    if letters != question.correct_options:
        return "missing_option", "What you chose is correct, but so is at least one more option."
    return None


def _diagnose_value(answer: Answer, question: Computation) -> Diagnosis | None:
    """Match the answer with the nearest of the solutions and the known mistakes."""
    distance = min(_measure(answer, value, question) for value in question.expected_values)
    mistake_distance, mistake = min(
        [(_measure(answer, value, question), each) for each, value in question.mistake_values],
        key=lambda pair: pair[0],
        default=(inf, None),
    )
    if min(distance, mistake_distance) > question.tolerance:
        return _diagnose_unknown_value(answer, question)
    if mistake and mistake_distance < distance:
        return mistake.name, mistake.message
    is_exact = any(answer.numbers == value.numbers for value in question.expected_values)
    if mistake_distance == distance and not is_exact:
        return "too_few_digits", (
            "At that precision the correct value and a common mistake are equal. Give more digits, "
            "or pass the unrounded value."
        )
    return None


def _measure(answer: Answer, reference: Answer, question: Computation) -> float:
    """Return the relative error. Text and integers are either equal or infinitely far apart."""
    if reference.strings:
        actual, expected = (
            [text.strip().casefold() for text in each.strings] for each in (answer, reference)
        )
        is_equal = set(actual) == set(expected) if reference.is_unordered else actual == expected
        return 0 if is_equal else inf
    if (arrays := align_numbers(answer, reference)) is None:
        return inf
    if reference.is_integer:
        return 0 if np.array_equal(*arrays) else inf
    max_scale = 1.0
    if (answer.is_iterative or reference.is_iterative) and question.tolerance:
        max_scale = max(1, SMALL_COEFFICIENT_TOLERANCE / question.tolerance)
    return compute_distance(*arrays, question.min_digits, question.absolute_tolerance, max_scale)


def _diagnose_unknown_value(answer: Answer, question: Computation) -> Diagnosis:
    """Report a value that matches neither a solution nor a known mistake."""
    reference = question.expected_values[0]
    advice = f'Check which rows, columns and units the question names. `ru.hint("{question.name}")`'
    if reference.strings and answer.strings:
        return None, f"That is not the expected answer. {advice}"
    if (arrays := align_numbers(answer, reference)) is None:
        actual_form, expected_form = _describe_form(answer), _describe_form(reference)
        if reference.is_model:
            expected_form += ", or those coefficients"
        return "wrong_shape", f"You passed {actual_form}. The question asks for {expected_form}."
    actual, expected = arrays
    if reference.is_integer:
        if (actual % 1).any():
            return "not_an_integer", "The question asks for an integer."
        return None, f"That is not the expected value. {advice}"

    def is_match(values: Array, tolerance: float = question.tolerance) -> bool:
        return compute_distance(values, expected, max(question.min_digits, 2)) <= tolerance

    if is_coarse_rounding(actual, expected):
        digits = max(question.min_digits, 3)
        return "too_few_digits", (
            f"That is rounded too coarsely to check. Give at least {digits} significant digits, "
            "or pass the unrounded value."
        )
    for mistake, corrected, message in _iterate_slips(actual, expected):
        if corrected.shape == expected.shape and is_match(corrected):
            return mistake, message
    if is_match(actual, NEAR_TOLERANCE):
        cause = "Did you round an intermediate result, or stop a solver early?"
        return None, f"That is close, but not equal. {cause} {advice}"
    return None, f"That is not the expected value. {advice}"


def _iterate_slips(actual: Array, expected: Array) -> Iterator[tuple[str, Array, str]]:
    """Yield each slip that applies to any question: its name, `actual` without it, and feedback."""
    yield "sign", -actual, "The sign is wrong. Check the order of a subtraction or a comparison."
    yield (
        "percentage",
        actual / 100,
        "That is 100 times too large. Did you give a percentage for a proportion?",
    )
    yield (
        "proportion",
        actual * 100,
        "That is 100 times too small. Did you give a proportion for a percentage?",
    )
    for factor in 0.001, 1000:
        yield "units", actual * factor, "That is out by a factor of 1,000. Check units."
    if actual.ndim:
        yield (
            "reversed",
            actual[..., ::-1],
            "The values are in reverse order. Coefficients start with the constant, and an "
            "interval with its lower limit.",
        )
        yield "transposed", actual.T, "The rows and the columns are swapped. Transpose with `.T`."
        ranks = np.argsort(np.argsort(expected, axis=None)).reshape(expected.shape)
        yield (
            "order",
            np.sort(actual, axis=None)[ranks],
            "The values are correct, but their order or their labels are not.",
        )


def _describe_form(answer: Answer) -> str:
    shape = get_shape(answer.numbers)
    if answer.strings:
        return "text"
    if answer.is_model:
        return f"a model with {shape[0]} coefficients" if shape else "a model with one coefficient"
    return f"{shape[0]} numbers" if len(shape) == 1 else describe_shape(answer.numbers)
