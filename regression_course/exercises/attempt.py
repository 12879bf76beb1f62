"""Call a learner's function, and record the result as JSON-serializable data."""

import dis
import inspect
import linecache
import re
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from io import StringIO
from types import CodeType, FrameType
from typing import TypedDict

from .display import redirect_display_to_stdout
from .limits import LimitExceeded, ResourceLimit
from .namespace import is_learner_frame, is_library_module
from .registry import Exercise
from .results import convert_to_numbers
from .type_aliases import Arguments, Function, Numbers

MAX_STDOUT_LENGTH, MAX_STDOUT_LINE_COUNT = 400, 12
MAX_ERROR_LENGTH = 600


@dataclass
class CallResult:
    """The return value and side effects of one call."""

    value: Numbers | None = None  # None unless the return value is numeric
    type_name: str = "NoneType"  # of the return value
    error: str = ""  # the learner's line, then `exception`
    exception: str = ""  # its type and message
    is_stopped: bool = False  # by the limit on time or memory
    loop_keyword: str = ""  # "while" or "for", if it was stopped in a loop
    stdout: str = ""
    mutated_parameters: list[str] = field(default_factory=list)
    forbidden_call: str = ""  # the qualified name of a forbidden function that was called


class RepairResult(TypedDict):
    """What the function returns on each probe, once a suspected slip is undone."""

    mistake: str
    location: str
    values: list[Numbers | None]


@dataclass
class Attempt:
    """The results of all calls to a learner's function, and the globals that it reads."""

    is_blank: bool = False
    probe_results: list[CallResult] = field(default_factory=list)
    example_result: CallResult = field(default_factory=CallResult)
    edge_case_result: CallResult = field(default_factory=CallResult)
    notebook_variables: list[str] = field(default_factory=list)
    notebook_sizes: list[int] = field(default_factory=list)
    failing_helpers: list[str] = field(default_factory=list)
    # Helpers that pass their own check but fail in this function, with their return types.
    incompatible_helpers: dict[str, str] = field(default_factory=dict)
    repair_results: list[RepairResult] = field(default_factory=list)


class TruncatedOutput(StringIO):
    """Keeps only the start of what is written, so that an endless `print` uses no memory."""

    def __init__(self, max_length: int = MAX_STDOUT_LENGTH) -> None:
        super().__init__()
        self.max_length = max_length

    def write(self, text: str) -> int:
        if (free_length := self.max_length - self.tell()) >= 0:
            super().write(text if len(text) <= free_length else f"{text[:free_length]}...\n")
        return len(text)


def is_blank(function: Function) -> bool:
    """Return whether the body only returns None or `...`, as a docstring or `pass` does."""
    if not inspect.isfunction(function):
        return False
    # Opcodes differ between Python versions, so only their operands are tested.
    return all(
        instruction.argval in (None, ...)
        for instruction in dis.get_instructions(function)
        if instruction.opname != "RESUME"
    )


def record_call(
    function: Function, arguments: Arguments, exercise: Exercise, limit: ResourceLimit
) -> CallResult:
    """Call `function` on a copy of `arguments`, under a profiler that detects forbidden calls."""
    if limit.violation:  # an earlier call was stopped
        return CallResult(error=limit.violation, is_stopped=True)
    result, argument_copies, stdout = CallResult(), deepcopy(arguments), TruncatedOutput()

    def detect_forbidden_call(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and _is_forbidden_call(frame, exercise):
            result.forbidden_call = frame.f_code.co_qualname

    previous_profiler = sys.getprofile()
    try:
        with (
            redirect_stdout(stdout),
            redirect_stderr(stdout),
            redirect_display_to_stdout(),
            warnings.catch_warnings(action="ignore"),
            limit.enforce(),
        ):
            sys.setprofile(detect_forbidden_call)
            try:
                value = function(*argument_copies)
            finally:
                sys.setprofile(previous_profiler)
            result.value, result.type_name = convert_to_numbers(value), type(value).__name__
    except (Exception, SystemExit, LimitExceeded) as error:  # KeyboardInterrupt propagates
        result.exception = f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH]
        result.error = _format_error(error, result.exception, exercise)
    if limit.violation:  # even if the learner's code caught the exception
        result = _describe_violation(limit)
    lines = stdout.getvalue().splitlines(keepends=True)
    is_too_long = len(lines) > MAX_STDOUT_LINE_COUNT
    result.stdout = "".join([*lines[:MAX_STDOUT_LINE_COUNT], "...\n"] if is_too_long else lines)
    result.mutated_parameters = [
        name
        for name, before, after in zip(exercise.parameters, arguments, argument_copies, strict=True)
        if convert_to_numbers(before) != convert_to_numbers(after)
    ]
    return result


def _is_forbidden_call(frame: FrameType, exercise: Exercise) -> bool:
    """Return whether the learner's code called the solution, or a function in `forbid`."""
    code = frame.f_code
    is_forbidden = code.co_name in exercise.forbid and _is_library_frame(frame)
    if not is_forbidden and code is not exercise.solution.__code__:
        return False
    caller = frame.f_back
    while caller and _is_library_frame(caller) and "<locals>" in caller.f_code.co_qualname:
        caller = caller.f_back  # skip a decorator's wrapper
    return caller is not None and not _is_library_frame(caller)


def _is_library_frame(frame: FrameType) -> bool:
    return is_library_module(frame.f_globals.get("__name__"))


def format_location(code: CodeType, line_number: int) -> str:
    line = linecache.getline(code.co_filename, line_number).strip()
    return f"In {code.co_name}, line {line_number}:\n    {line}"


def _describe_violation(limit: ResourceLimit) -> CallResult:
    result = CallResult(error=limit.violation, is_stopped=True)
    if code := limit.loop_code:
        line_number = limit.loop_position[1]
        result.error += f"\n```\n{format_location(code, line_number)}\n```"
        keyword = re.search(r"\b(while|for)\b", linecache.getline(code.co_filename, line_number))
        result.loop_keyword = keyword[0] if keyword else "while"
    return result


def _format_error(error: BaseException, summary: str, exercise: Exercise) -> str:
    """Return `summary`, after the innermost line of the learner's code in the traceback."""
    learner_frames = [
        (frame, line_number)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if is_learner_frame(frame)
    ]
    if not learner_frames:  # the call itself failed, so the signature is wrong
        return f"{summary}\nIt is called as {exercise.name}({', '.join(exercise.parameters)})."
    frame, line_number = learner_frames[-1]
    return f"{format_location(frame.f_code, line_number)}\n{summary}"
