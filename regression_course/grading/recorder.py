"""Run a notebook, and report each function and answer as it stands when it is checked."""

import ast
import re
from collections.abc import Callable
from dataclasses import asdict
from enum import IntEnum
from functools import cache, partial
from typing import Any

import regression_utils as ru

from ..exercises import learner
from ..exercises.answer import convert_to_answer
from ..exercises.attempt import MAX_ERROR_LENGTH
from ..exercises.checker import run_attempt
from ..exercises.namespace import is_library_function
from ..exercises.registry import Exercise, load_exercises
from ..exercises.type_aliases import Function
from ..exercises.verdict import Verdict
from .protocol import CRASHED, Request
from .shell import NotebookShell


class Priority(IntEnum):
    """A result replaces an earlier one of the same or a lower priority."""

    BLANK = 0
    ERROR = 1  # its cell failed
    UNCHECKED = 2  # a function that was found by its name
    CHECKED = 3


class DeferredVerdict:
    """What a check returns to the notebook. It is computed only if the notebook reads it."""

    def __init__(self, compute: Callable[[], Verdict]) -> None:
        self._compute = cache(compute)

    def __getattr__(self, name: str) -> object:
        if name not in Verdict.__dataclass_fields__:
            raise AttributeError(name)
        return getattr(self._compute(), name)


class Recorder:
    """Replaces `ru.check` and `ru.check_answer`, and sends their inputs' results as events."""

    def __init__(
        self, shell: NotebookShell, request: Request, send_event: Callable[..., None]
    ) -> None:
        self.shell, self.request, self.send_event = shell, request, send_event
        self.cell_index, self.step = 0, ""
        self.priorities: dict[str, Priority] = {}
        self.seen: dict[str, object] = {}  # the last value of each exercise's name
        self.unchecked: dict[str, Function] = {}  # defined in this cell, and not yet called
        self.unresolved: dict[str, Function] = {}  # raised NameError
        self.disabled: dict[str, tuple[Function, str]] = {}  # a replacement, and the fault

    def run_notebook(self) -> None:
        vars(ru).update(check=self.check_function, check_answer=self.check_answer)
        self.shell.before_statement = self._start_statement
        cells, names = self.request.cells, [*self.request.exercises, *self.request.question_names]
        pattern = re.compile("|".join(["check", *map(re.escape, names)]))
        last_index = max((i for i, cell in enumerate(cells) if pattern.search(cell)), default=-1)
        for self.cell_index, source in enumerate(cells):
            if self.cell_index > last_index and not self.unresolved:
                break  # no later cell can change a result
            self._run_cell(source)
        # The student may have run the cells in another order, with a helper defined further down.
        self.step = "end"
        for name, function in list(self.unresolved.items()):
            self._record_function(name, function, self.priorities[name])

    def check_function(self, function: Function, *unexpected: object) -> DeferredVerdict:
        name = getattr(function, "__name__", None)
        if callable(function) and name in self.request.exercises and not unexpected:
            self._find_definitions()
            if self.unchecked.get(name) is function:
                del self.unchecked[name]
            self._record_unchecked_functions()  # first, so that a hang is attributed to the helper
            self._record_function(name, function, Priority.CHECKED)
        return DeferredVerdict(partial(learner.check, function, *unexpected))

    def check_answer(self, name: str, value: object = ...) -> DeferredVerdict:
        if isinstance(name, str) and name in self.request.question_names:
            answer = convert_to_answer(value)
            priority = Priority.BLANK if answer.is_blank else Priority.CHECKED
            self._record_result(name, {"answer": asdict(answer)}, priority)
        return DeferredVerdict(partial(learner.check_answer, name, value))

    def _run_cell(self, source: str) -> None:
        self.step = str(self.cell_index)
        self.send_event("statement", self.step)
        if self.step in self.request.faults:  # while it was being parsed
            return
        result = self.shell.run_cell(source, store_history=True)
        if error := result.error_before_exec or result.error_in_exec:
            message = f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH]
            for name in [*self.request.exercises, *self.request.question_names]:
                if re.search(rf"def +{re.escape(name)}\b|[\"']{re.escape(name)}[\"']", source):
                    self._record_result(name, {"error": message}, Priority.ERROR)
        self._find_definitions()
        self._record_unchecked_functions()

    def _start_statement(self, node: ast.stmt) -> None:
        self._find_definitions()
        self.step = f"{self.cell_index}:{node.lineno}:{node.col_offset}"
        self.send_event("statement", self.step)
        if fault := self.request.faults.get(self.step):
            raise OSError(f"the statement on line {node.lineno} {fault}")

    def _find_definitions(self) -> None:
        for name in self.request.exercises:
            value = self.shell.user_ns.get(name)
            if value is self.seen.get(name) or not callable(value) or is_library_function(value):
                continue
            self.seen[name] = value
            if getattr(value, "__name__", None) == name:
                self.unchecked[name] = value
            else:
                message = f"`ru.check` needs a function that is defined with `def {name}`."
                self._record_result(name, {"error": message}, Priority.ERROR)

    def _record_unchecked_functions(self) -> None:
        for name in self.request.exercises:
            function = self.unchecked.pop(name, None)
            if function and self.priorities.get(name) != Priority.CHECKED:
                self._record_function(name, function, Priority.UNCHECKED)

    def _record_function(self, name: str, function: Function, priority: Priority) -> None:
        step, inputs = f"{self.step}:{name}", self.request.exercises[name]
        disabled, earlier_fault = self.disabled.get(name, (None, ""))
        if fault := earlier_fault if function is disabled else self.request.faults.get(step):
            # A helper that raises is replaced by its solution, so later exercises are unaffected.
            disabled = create_failing_function(name, inputs.parameters)
            self.shell.user_ns[name] = self.seen[name] = disabled
            self.disabled[name] = disabled, fault
            self._record_result(name, {"fault": fault}, priority)
            return
        self.send_event("check", step)
        attempt = run_attempt(function, self._get_exercise(name), inputs.probes)
        self.send_event("statement", self.step)
        errors = "".join(result.error for result in attempt.probe_results)
        result = {"fault": CRASHED} if "MemoryError" in errors else {"attempt": asdict(attempt)}
        is_recorded = self._record_result(
            name, result, Priority.BLANK if attempt.is_blank else priority
        )
        if is_recorded and "NameError" in errors:
            self.unresolved[name] = function

    def _record_result(self, name: str, result: dict[str, Any], priority: Priority) -> bool:
        if priority < self.priorities.get(name, Priority.BLANK):
            return False
        self.priorities[name] = priority
        self.unresolved.pop(name, None)
        self.send_event("result", name, result)
        return True

    def _get_exercise(self, name: str) -> Exercise:
        """Return the course's exercise, or one with the signature of the teacher's own."""
        inputs = self.request.exercises[name]
        return load_exercises().get(name) or Exercise(
            create_failing_function(name, inputs.parameters),
            probe=lambda *_: inputs.example,
            example=inputs.example,
            hints=(),
            mistakes=(),
            forbid=inputs.forbid,
            edge_case=None if inputs.edge_case is None else (inputs.edge_case, ""),
        )


def create_failing_function(name: str, parameters: list[str]) -> Function:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    body = f"raise OSError('{name} crashed or timed out')"
    exec(f"def {name}({', '.join(parameters)}): {body}", namespace)
    return namespace[name]
