"""Run a learner's function on an exercise's probes, and on the variants that locate a fault."""

import inspect
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import chain
from weakref import WeakSet

from .attempt import Attempt, CallResult, RepairResult, format_location, is_blank, record_call
from .evaluation import evaluate_attempt, is_correct
from .limits import ResourceLimit
from .namespace import (
    UNDEFINED,
    find_learner_functions,
    find_notebook_sizes,
    find_notebook_variables,
    find_referenced_globals,
    is_library_function,
    patch_globals,
)
from .registry import PROBE_ROW_COUNTS, Exercise, load_exercises
from .repairs import Repair, generate_repairs
from .results import compare_results
from .type_aliases import Arguments, Function, Numbers
from .verdict import Verdict

REPAIR_TIMEOUT_SECONDS = 1.0

_is_checking = ContextVar("is_checking", default=False)
# Stopped at their last check. As helpers, they are replaced without another wait.
_stopped_functions: WeakSet[Function] = WeakSet()


class NestedCheckError(RuntimeError):
    """A function called the checker while it was being checked."""


def is_checking() -> bool:
    return _is_checking.get()


def check_function(function: Function, exercise: Exercise) -> Verdict:
    """Return the verdict for `function` on the exercise's default probes."""
    probes = exercise.generate_probes()
    return evaluate_attempt(run_attempt(function, exercise, probes), exercise, probes)


def run_attempt(function: Function, exercise: Exercise, probes: list[Arguments]) -> Attempt:
    """Call `function` on `probes`, and on the exercise's example and edge case."""
    if is_checking():
        raise NestedCheckError("ru.check was called inside the function that it is checking")
    if is_blank(function):
        return Attempt(is_blank=True)
    is_imported = function is exercise.solution or is_library_function(function)
    if is_imported and function.__name__ == exercise.name:  # as after `cost = ru.cost`
        result = CallResult(forbidden_call=f"{function.__module__}.{exercise.name}")
        return Attempt(probe_results=[result for _ in probes])
    # With solutions in place of failing helpers, one mistake fails only one exercise.
    replacements, passing_helpers = _check_helpers(function, exercise)
    with patch_globals(function, replacements), _is_checking.set(True):
        limit = ResourceLimit()
        attempt = _record_calls(function, exercise, probes, limit)
        if not limit.violation and _needs_diagnosis(attempt, exercise, probes):
            attempt = _diagnose_attempt(attempt, function, exercise, probes, passing_helpers, limit)
    if inspect.isfunction(function):
        is_stopped = any(result.is_stopped for result in attempt.probe_results)
        (_stopped_functions.add if is_stopped else _stopped_functions.discard)(function)
    attempt.failing_helpers = list(replacements)
    attempt.notebook_variables = find_notebook_variables(function)
    attempt.notebook_sizes = find_notebook_sizes(function)
    return attempt


def _record_calls(
    function: Function, exercise: Exercise, probes: list[Arguments], limit: ResourceLimit
) -> Attempt:
    attempt = Attempt()
    attempt.probe_results = [record_call(function, probe, exercise, limit) for probe in probes]
    attempt.example_result = record_call(function, exercise.example, exercise, limit)
    if exercise.edge_case:
        attempt.edge_case_result = record_call(function, exercise.edge_case[0], exercise, limit)
    attempt.is_blank = all(
        "NotImplementedError" in result.error or result.type_name == "ellipsis"
        for result in attempt.probe_results
    )
    return attempt


def _needs_diagnosis(attempt: Attempt, exercise: Exercise, probes: list[Arguments]) -> bool:
    with suppress(Exception):  # in the grader's sandbox, a teacher's solution is a stub that raises
        return not attempt.is_blank and not is_correct(attempt, exercise, probes)
    return True


def _diagnose_attempt(
    attempt: Attempt,
    function: Function,
    exercise: Exercise,
    probes: list[Arguments],
    passing_helpers: dict[str, str],
    limit: ResourceLimit,
) -> Attempt:
    """Try the reference in place of the helpers that passed, then undo each suspected slip."""
    replacements: dict[str, Function] = {}
    for name, type_name in passing_helpers.items():
        trial_replacements = replacements | {name: load_exercises()[name].solution}
        with patch_globals(function, trial_replacements):
            retry = _record_calls(function, exercise, probes, limit)
        if not limit.violation and _is_helper_at_fault(attempt, retry, type_name, exercise, probes):
            retry.incompatible_helpers = attempt.incompatible_helpers | {name: type_name}
            attempt, replacements = retry, trial_replacements
    if _needs_diagnosis(attempt, exercise, probes):
        limit.remaining_seconds = min(limit.remaining_seconds, REPAIR_TIMEOUT_SECONDS)
        with patch_globals(function, replacements):
            attempt.repair_results = _record_repairs(function, exercise, probes, limit)
    return attempt


def _is_helper_at_fault(
    attempt: Attempt, retry: Attempt, type_name: str, exercise: Exercise, probes: list[Arguments]
) -> bool:
    """Compare `attempt` with its `retry`, in which the reference replaced a helper."""
    old, new = (
        next((result.exception for result in each.probe_results if result.error), "")
        for each in (attempt, retry)
    )
    if old and new:  # arithmetic on the helper's sequence may have hidden a second fault
        return type_name in ("list", "tuple") and old != new
    return bool(old) or is_correct(retry, exercise, probes)


def _record_repairs(
    function: Function, exercise: Exercise, probes: list[Arguments], limit: ResourceLimit
) -> list[RepairResult]:
    """Run each candidate repair of the learner's code on `probes`, until `limit` is exceeded."""

    def compute_value(repair: Repair, probe: Arguments, row_count: int) -> Numbers | None:
        with suppress(SyntaxError, ValueError), repair.apply(row_count):  # overlap, or a closure
            return record_call(function, probe, exercise, limit).value
        return None

    repair_results = []
    for repair in chain.from_iterable(map(generate_repairs, find_learner_functions(function))):
        values = list(map(partial(compute_value, repair), probes, PROBE_ROW_COUNTS, strict=True))
        # If n + 1 serves as well as n, the literal is something else, such as a count of digits.
        if repair.mistake == "typed_in_n" and compare_results(
            compute_value(repair, probes[-1], PROBE_ROW_COUNTS[-1] + 1), values[-1]
        ):
            continue
        if limit.violation:
            break
        line_numbers = sorted({start[0] for start, _, _ in repair.edits})
        location = "\n".join(format_location(repair.function.__code__, n) for n in line_numbers)
        repair_results.append(
            RepairResult(mistake=repair.mistake, location=location, values=values)
        )
    return repair_results


def _check_helpers(
    function: Function, exercise: Exercise
) -> tuple[dict[str, Function], dict[str, str]]:
    """Check each earlier exercise that `function` calls.

    Return the solutions of those that do not pass, and the return types of those that do.
    """
    referenced = find_referenced_globals(function)
    replacements, passing_helpers = {}, {}
    for name, earlier_exercise in load_exercises().items():
        # A teacher's solutions are not in the grader's sandbox, and both must give one verdict.
        if earlier_exercise is exercise or exercise.is_custom:
            break
        if earlier_exercise.is_custom:
            continue
        helper = referenced.get(name)
        if helper is UNDEFINED and earlier_exercise.lesson == exercise.lesson:
            replacements[name] = earlier_exercise.solution
        elif inspect.isfunction(helper):
            # A function with another parameter count may be unrelated, despite its name.
            is_related = helper.__code__.co_argcount == len(earlier_exercise.parameters)
            if type_name := _get_type_name_if_passing(helper, earlier_exercise):
                passing_helpers[name] = type_name
            elif is_related:
                replacements[name] = earlier_exercise.solution
    return replacements, passing_helpers


def _get_type_name_if_passing(helper: Function, exercise: Exercise) -> str | None:
    if helper in _stopped_functions:
        return None
    probes = exercise.generate_probes()
    attempt = run_attempt(helper, exercise, probes)
    is_passed = evaluate_attempt(attempt, exercise, probes).status == "passed"
    return attempt.probe_results[0].type_name if is_passed else None
