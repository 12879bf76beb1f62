"""`ru.check`, `ru.check_answer`, `ru.hint`, `ru.solution` and `ru.progress`.

They report bad input in their return value and do not raise, so that Run All continues.
"""

import sys
from collections import Counter
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from types import FrameType

from .answer import convert_to_answer
from .answer_evaluation import evaluate_answer
from .checker import check_function, is_checking
from .display import display_once
from .evaluation import NESTED_CHECK_MESSAGE
from .questions import Choice, Computation, Question, load_questions
from .registry import Exercise, load_exercises
from .type_aliases import Function
from .verdict import STATUS_LABELS, Note, Verdict

MAX_NAME_LENGTH = 100
# By exercise or question name, for this kernel. The most recently checked is last in `_statuses`.
_statuses: dict[str, str] = {}
_hint_counts: Counter[str] = Counter()


@display_once
def check(function: Function, *unexpected: object) -> Verdict:
    """Test your function against the exercise of the same name.

    A notebook displays the verdict once, wherever the call stands in its cell. A function that
    uses more than 4 seconds of CPU time, or 256 MB of memory, is stopped.

    Parameters
    ----------
    function : callable
        Your function itself, with no quotes and no arguments.
    *unexpected
        Any further argument gives the status "error", with advice on the correct call.

    Returns
    -------
    Verdict
        The status and the feedback. An exception in `function` gives the status "error".

    Examples
    --------
    >>> import regression_utils as ru
    >>> def to_dollars(profit):
    ...     return profit * 10_000
    >>> ru.check(to_dollars)
    ✓ Passed: to_dollars
    Right on 3 sets of test data.
    """
    name = _get_name(function)
    definition = _find_definition(name)
    if isinstance(definition, Choice | Computation):
        message = f'`{name}` is a question. Use `ru.check_answer("{name}", value)`.'
        return Verdict(name, "error", message)
    if unexpected or not callable(function):
        message = _describe_reassignment(function) or (
            "Pass the function itself, with no quotes or arguments, as in `ru.check(cost)`. "
            'For a question in a problem set, use `ru.check_answer("name", value)`.'
        )
        return Verdict("check", "error", message)
    if definition is None:
        return Verdict(name, "error", _describe_unknown_name(name))
    if _get_caller().f_code is getattr(function, "__code__", None) and not is_checking():
        return _get_nested_check_verdict(name)
    return _record_status(check_function(function, definition))


@display_once
def check_answer(name: str, value: object = ...) -> Verdict:
    """Compare your answer to a problem set's question with the value computed from the data.

    A notebook displays the verdict once, wherever the call stands in its cell.

    Parameters
    ----------
    name : str
        The question's name, in quotes.
    value : object
        A number, list, array, Series, DataFrame or fitted model, or an option's letter. If you
        round, keep three significant digits. `...` means that you have not attempted it.

    Returns
    -------
    Verdict
        The status and the feedback, which never reveals the expected value.

    Examples
    --------
    >>> import regression_utils as ru
    >>> verdict = ru.check_answer("penguin_count", 344)
    >>> verdict.status, verdict.mistake
    ('wrong', 'nothing_dropped')
    """
    text = _get_name(name)
    definition = _find_definition(text)
    if isinstance(definition, Exercise):
        message = f"`{text}` is an exercise. Pass your function to `ru.check({text})`."
        return Verdict(text, "error", message)
    if not issubclass(type(name), str):
        message = 'Pass the name first, in quotes, as in `ru.check_answer("penguin_count", count)`.'
        return Verdict("check_answer", "error", message)
    if definition is None:
        return Verdict(text, "error", _describe_unknown_name(text))
    return _record_status(evaluate_answer(convert_to_answer(value), definition))


@display_once
def hint(function: Function | str) -> Note:
    """Show the hints for an exercise or a question: one more on each call.

    Parameters
    ----------
    function : callable or str
        Your function, or the name of the exercise or the question.

    Returns
    -------
    Note
        A string with every hint shown so far.

    Examples
    --------
    >>> import regression_utils as ru
    >>> ru.hint("to_dollars")
    Hint 1 of 3 for to_dollars
    1. A profit of 1 stands for 10,000 dollars. What does a profit of 3 stand for?
    Run this again for another.
    """
    name = _get_name(function)
    if (definition := _find_definition(name)) is None:
        return Note(f"No hint\n{_describe_reassignment(function) or _describe_unknown_name(name)}")
    hints = definition.hints
    hint_count = _hint_counts[name] = min(_hint_counts[name] + 1, len(hints))
    lines = [f"Hint {hint_count} of {len(hints)} for {name}"]
    lines += [f"{number}. {text}" for number, text in enumerate(hints[:hint_count], start=1)]
    if hint_count < len(hints):
        lines.append("Run this again for another.")
    else:
        argument = name if isinstance(definition, Exercise) else f'"{name}"'
        lines.append(f"Last resort: `ru.solution({argument})`")
    return Note("\n".join(lines))


@display_once
def solution(function: Function | str) -> Note:
    '''Show the source code of the reference solution to an exercise or a question.

    Parameters
    ----------
    function : callable or str
        Your function, or the name of the exercise or the question.

    Returns
    -------
    Note
        A string with the source code.

    Examples
    --------
    >>> import regression_utils as ru
    >>> ru.solution("to_dollars")
    One way to write to_dollars
    ```
    def to_dollars(profit):
        """A profit in dollars, given that profit in units of $10,000."""
        return profit * 10_000
    ```
    '''
    name = _get_name(function)
    if (definition := _find_definition(name)) is None:
        reason = _describe_reassignment(function) or _describe_unknown_name(name)
        return Note(f"No solution\n{reason}")
    code = f"```\n{definition.source}```"
    if isinstance(definition, Choice):
        return Note(f"The answer to {name}\n{code}\n{definition.explanation}")
    verb = "write" if isinstance(definition, Exercise) else "compute"
    return Note(f"One way to {verb} {name}\n{code}")


@display_once
def progress() -> Note:
    """Show the status of each exercise or question in the notebook that you checked last.

    Returns
    -------
    Note
        A string with the number passed, then a line for each exercise or question.

    Examples
    --------
    >>> import regression_utils as ru
    >>> def to_dollars(profit):
    ...     return profit * 10_000
    >>> verdict = ru.check(to_dollars)
    >>> ru.progress()
    1 of 1 passed in 00_start_here
    ✓ Passed: `to_dollars`
    """
    if not _statuses:
        return Note("No exercise checked yet\nRun the cells that check your work first.")
    last_name = list(_statuses)[-1]
    definitions = load_exercises() if last_name in load_exercises() else load_questions()
    lesson = definitions[last_name].lesson
    statuses = {
        name: _statuses.get(name, "not attempted")
        for name, definition in definitions.items()
        if definition.lesson == lesson
    }
    passed_count = list(statuses.values()).count("passed")
    lines = [f"{passed_count} of {len(statuses)} passed in {lesson}"]
    lines += [f"{STATUS_LABELS[status]}: `{name}`" for name, status in statuses.items()]
    return Note("\n".join(lines))


@cache
def _get_nested_check_verdict(name: str) -> Verdict:
    """The notebook may call the function in a long loop. The same object is displayed only once."""
    return Verdict(name, "error", NESTED_CHECK_MESSAGE, "check_inside_function")


def _record_status(verdict: Verdict) -> Verdict:
    _statuses.pop(verdict.exercise, None)  # so that the assignment moves it to the end
    _statuses[verdict.exercise] = verdict.status
    return verdict


def _find_definition(name: str) -> Exercise | Question | None:
    return load_exercises().get(name) or load_questions().get(name)


def _get_name(function: object) -> str:
    """Return a string itself, a function's name, and "" for any other value."""
    with suppress(Exception):  # a learner's object can raise on any attribute access
        name = function if isinstance(function, str) else getattr(function, "__name__", "")
        return str(name)[:MAX_NAME_LENGTH]
    return ""


def _get_caller() -> FrameType:
    """Return the frame that called one of this module's public functions."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


def _describe_reassignment(value: object) -> str:
    """Explain that an exercise's name is now bound to `value`. Return "" if none is."""
    namespace = _get_caller().f_globals
    for name in load_exercises():
        if name in namespace and namespace[name] is value and not callable(value):
            return (
                f"`{name}` is no longer your function: a line such as `{name} = ...` replaced it "
                f"with a value of type `{type(value).__name__}`. Give that variable another name, "
                f"and run the cell with `def {name}` again."
            )
    return ""


def _describe_unknown_name(name: str) -> str:
    if not name:
        return "Pass your function, or the name of the exercise or the question in quotes."
    matches = get_close_matches(name.lower(), [*load_exercises(), *load_questions()], cutoff=0)
    suggestions = ", ".join(f"`{match}`" for match in matches)
    return f"No exercise or question is called `{name}`. The nearest names are {suggestions}."
