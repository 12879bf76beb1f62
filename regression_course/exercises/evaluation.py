"""Convert an attempt to a verdict. No learner's code runs here, so the grader can trust it."""

import re
from collections.abc import Iterable
from copy import deepcopy

import numpy as np

from .attempt import Attempt, CallResult
from .registry import Exercise
from .results import compare_results, convert_to_numbers, describe_shape, format_numbers, get_shape
from .slips import MIN_DECIMAL_COUNT, count_rounded_decimals, find_slip
from .type_aliases import Arguments, Function, Numbers
from .verdict import Verdict

NESTED_CHECK_MESSAGE = (
    "`ru.check` is indented, so it is part of the function. Move it to the left margin, and run "
    "the cell again."
)
# By the keyword of the loop that was stopped.
LOOP_ADVICE = {
    "while": (
        "This loop probably never ends. Does its body change the variable in its condition, as "
        "`i += 1` does, or reach a `break`? Check that such a line is indented inside the loop."
    ),
    "for": "Does this loop append to the list that it runs over, or is its range far too long?",
    "": "Does a function call itself without end?",
}
# A substring of an exception's message, mapped to the mistake's name and the advice.
ERROR_ADVICE = {
    "xor": ("caret_for_power", "Python writes a power as `**`. The operator `^` is XOR."),
    "for ^:": ("caret_for_power", "Python writes a power as `**`, not as `^`."),
    "Cannot cast ufunc": (
        "integer_array",
        "An integer array cannot store floats. Create the array with `dtype=float`.",
    ),
    "NestedCheckError": ("check_inside_function", NESTED_CHECK_MESSAGE),
    "RecursionError": (None, "A function calls itself without end. Check the name in that call."),
    "ufunc 'invert'": (None, "`~` needs booleans. For 0s and 1s, write `y == 0`."),
    "multiply sequence": (
        None,
        "A list or a tuple does not do arithmetic. Convert it first, with `np.array(...)`.",
    ),
    "could not be broadcast": (
        None,
        "Two shapes are incompatible. Print them, and recall that `*` multiplies elementwise "
        "while `@` is the matrix product.",
    ),
}


def evaluate_attempt(attempt: Attempt, exercise: Exercise, probes: list[Arguments]) -> Verdict:
    """Return the verdict for an attempt that was run on `probes`."""
    if attempt.is_blank:
        message = (
            f"Write the function's body, and run the cell again. Stuck? `ru.hint({exercise.name})`"
        )
        return Verdict(exercise.name, "not attempted", message)
    verdict = (
        _diagnose_endless_loop(attempt, exercise)
        or _diagnose_exception(attempt, exercise, probes)
        or _diagnose_behaviour(attempt.probe_results, exercise)
        or _match_implementations(attempt, exercise, probes)
        or _diagnose_slip(attempt, exercise, probes)
        or _diagnose_unknown_result(attempt, exercise, probes)
    )
    for helper in attempt.failing_helpers:
        verdict.message += (
            f"\n\nIt calls `{helper}`, which does not pass its own check yet, "
            f"so this check used the reference `{helper}` in place of yours."
        )
    for helper, type_name in attempt.incompatible_helpers.items():
        verdict.message += f"\n\n{_describe_incompatible_helper(helper, type_name)}"
    stopped_results = [result for result in attempt.probe_results if result.is_stopped]
    stdout = [*stopped_results, attempt.example_result][0].stdout
    if verdict.status != "passed" and stdout:
        verdict.message += f"\n\nOn a small example, it printed:\n```\n{stdout}```"
    return verdict


def is_correct(attempt: Attempt, exercise: Exercise, probes: list[Arguments]) -> bool:
    """Return whether the return values are a solution's, whatever the side effects were."""
    for solution in exercise.solution, *exercise.alternative_solutions:
        expected = [_compute_expected(solution, arguments) for arguments in probes]
        if (decimal_count := count_rounded_decimals(attempt, expected)) is not None:
            return decimal_count >= MIN_DECIMAL_COUNT
        if _matches_probes(attempt, expected):
            return True
    return False


def _matches_probes(attempt: Attempt, expected: Iterable[Numbers | None]) -> bool:
    return all(
        compare_results(result.value, value)
        for result, value in zip(attempt.probe_results, expected, strict=True)
    )


def _diagnose_endless_loop(attempt: Attempt, exercise: Exercise) -> Verdict | None:
    for result in attempt.probe_results:
        if result.is_stopped:
            message = f"{result.error}\n{LOOP_ADVICE[result.loop_keyword]}"
            return Verdict(exercise.name, "error", message, "endless_loop")
    return None


def _diagnose_exception(
    attempt: Attempt, exercise: Exercise, probes: list[Arguments]
) -> Verdict | None:
    """Report the first exception that a probe raised: its cause, then any other fault."""
    result = next((result for result in attempt.probe_results if result.error), None)
    if result is None:
        return None
    mistake: str | None
    matches = (entry for text, entry in ERROR_ADVICE.items() if text in result.exception)
    mistake, advice = next(matches, (None, ""))
    variables_advice = _describe_notebook_variables(attempt) if attempt.notebook_variables else ""
    if slip := _diagnose_slip(attempt, exercise, probes):
        mistake, advice = slip.mistake, slip.message
    elif mistake is None and _has_notebook_size(result.exception, attempt.notebook_sizes):
        mistake, advice, variables_advice = "notebook_variables", variables_advice, ""
    message = f"It raised an exception.\n```\n{result.error}\n```\n{advice}".strip()
    if variables_advice:
        message += f"\n\nOne more thing to check. {variables_advice}"
    return Verdict(exercise.name, "error", message, mistake)


def _has_notebook_size(exception: str, sizes: list[int]) -> bool:
    """Return whether the size of a notebook's variable explains `exception`."""
    numbers = {int(digits) for digits in re.findall(r"\b\d+\b", exception)}
    if exception.startswith("IndexError"):  # a loop ran past the end of a shorter argument
        return any(size > max(numbers, default=0) for size in sizes)
    return exception.startswith("ValueError") and not numbers.isdisjoint(sizes)


def _diagnose_slip(attempt: Attempt, exercise: Exercise, probes: list[Arguments]) -> Verdict | None:
    for solution in exercise.solution, *exercise.alternative_solutions:
        if slip := find_slip(attempt, [_compute_expected(solution, each) for each in probes]):
            return Verdict(exercise.name, "wrong", message=slip[1], mistake=slip[0])
    return None


def _describe_incompatible_helper(helper: str, type_name: str) -> str:
    if type_name in ("list", "tuple"):
        cause = (
            f"it returns a {type_name}, which does not do arithmetic. "
            f"End `{helper}` with `return np.array(...)`"
        )
    else:
        cause = "it does not work as it is called here. Compare what it takes and returns with "
        cause += f"`ru.solution({helper})`"
    return (
        f"Fix `{helper}` before you use this function. Your `{helper}` passes its own check, but "
        f"{cause}. This check used the reference `{helper}` in place of yours."
    )


def _diagnose_behaviour(results: list[CallResult], exercise: Exercise) -> Verdict | None:
    """Report a forbidden call, a mutated argument or a missing `return`."""
    forbidden_calls = [result.forbidden_call for result in results if result.forbidden_call]
    mutated_parameters = [name for result in results for name in result.mutated_parameters]
    returns_none = all(result.type_name == "NoneType" for result in results)
    if forbidden_calls:
        mistake = "library_call"
        message = f"It calls `{forbidden_calls[0]}`. Implement that part yourself."
    elif mutated_parameters:
        mistake = "changed_argument"
        message = (
            f"It modifies the argument `{mutated_parameters[0]}` in place, so a second call gives "
            "another result. Work on a copy: `a = a - b` creates a new array, where `a -= b` "
            "modifies the caller's."
        )
    elif returns_none and results[0].stdout:
        mistake, message = "printed", "It prints its result, and returns `None`. Use `return`."
    elif returns_none:
        mistake, message = "no_return", "It returns `None`. End it with a `return` statement."
    else:
        return None
    return Verdict(exercise.name, "wrong", message, mistake)


def _match_implementations(
    attempt: Attempt, exercise: Exercise, probes: list[Arguments]
) -> Verdict | None:
    """Report a match, on every probe, with a solution or with a known mistake."""
    if is_correct(attempt, exercise, probes):
        message = f"Right on {len(probes)} sets of test data."
        if exercise.edge_case:
            arguments, advice = exercise.edge_case
            expected = _compute_expected(exercise.solution, arguments)
            if not compare_results(attempt.edge_case_result.value, expected):
                message += f" {advice}"
        return Verdict(exercise.name, "passed", message)
    for mistake in exercise.mistakes:
        if _matches_probes(attempt, (_compute_expected(mistake.function, each) for each in probes)):
            return Verdict(exercise.name, "wrong", mistake.message, mistake.name)
    return None


def _diagnose_unknown_result(
    attempt: Attempt, exercise: Exercise, probes: list[Arguments]
) -> Verdict:
    """Report return values that match no known implementation."""
    values = [result.value for result in attempt.probe_results]
    if attempt.notebook_variables:
        mistake = "notebook_variables"
        message = f"{_describe_notebook_variables(attempt)}\n\n{_format_example(attempt, exercise)}"
    elif values[0] is not None and values.count(values[0]) == len(values):
        mistake = "same_answer"
        message = "It returns the same value for different data. Compute it from the arguments."
    else:
        mistake = None
        expected = _compute_expected(exercise.solution, probes[0])
        difference = _describe_difference(attempt.probe_results[0], expected)
        message = f"{difference} {_format_example(attempt, exercise)}"
    return Verdict(exercise.name, "wrong", message, mistake)


def _compute_expected(implementation: Function, arguments: Arguments) -> Numbers | None:
    with np.errstate(all="ignore"):  # some known mistakes overflow or divide by zero
        return convert_to_numbers(implementation(*deepcopy(arguments)))


def _describe_notebook_variables(attempt: Attempt) -> str:
    names = ", ".join(f"`{name}`" for name in attempt.notebook_variables)
    return f"It reads {names} from the notebook. Use only its arguments, so it works on any data."


def _describe_difference(result: CallResult, expected: Numbers | None) -> str:
    if result.value is None:
        return f"It returned a {result.type_name}, where numbers are needed."
    if get_shape(result.value) != get_shape(expected):
        actual_shape, expected_shape = describe_shape(result.value), describe_shape(expected)
        return f"It returned {actual_shape}, where {expected_shape} is needed."
    if "nan" in str(result.value) or "inf" in str(result.value):
        return "It returned NaN or infinity. Look for a division by zero, or an overflow."
    return "The result differs from the expected value."


def _format_example(attempt: Attempt, exercise: Exercise) -> str:
    """Return the example's arguments, with the expected and the actual result."""
    result = attempt.example_result
    expected = _compute_expected(exercise.solution, exercise.example)
    if compare_results(result.value, expected):
        return "It is correct on a small example, but not on larger data. Does it assume a size?"
    lines = [
        f"{name} = {format_numbers(convert_to_numbers(argument))}"
        for name, argument in zip(exercise.parameters, exercise.example, strict=True)
    ]
    lines.append(f"expected: {format_numbers(expected)}")
    lines.append(f"yours:    {result.error or format_numbers(result.value)}")
    return "\n".join(["Work this one by hand:", "```", *lines, "```"])
