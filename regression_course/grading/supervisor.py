"""Grade one submission. Its code runs in a worker; only the returned values are evaluated here."""

import json
import time
from queue import Empty
from typing import Any

from ..exercises.answer import Answer, convert_to_answer
from ..exercises.answer_evaluation import evaluate_answer
from ..exercises.attempt import Attempt, CallResult
from ..exercises.custom import Definition
from ..exercises.evaluation import evaluate_attempt
from ..exercises.registry import Exercise
from ..exercises.verdict import Verdict
from .assignment import contains_work
from .launcher import Launcher
from .protocol import CRASHED, TIMED_OUT, ExerciseInputs, Request
from .submission import COULD_NOT_RUN, Submission

# Multiples of the timeout for one exercise.
STATEMENT_TIMEOUT_FACTOR, NOTEBOOK_TIMEOUT_FACTOR = 4, 60
MAX_RUN_COUNT = 20


def grade_submission(
    submission: Submission,
    definitions: dict[str, Definition],
    launcher: Launcher,
    seed: int,
    timeout: float,
) -> None:
    """Set the submission's verdicts, and its error if it has one. `timeout` is per exercise."""
    request = Request(submission.code_cells)
    for name, definition in definitions.items():
        if isinstance(definition, Exercise):
            request.exercises[name] = build_inputs(definition, seed)
        else:
            request.question_names.append(name)
    request.hidden_modules = sorted({definition.lesson for definition in definitions.values()})
    results, submission.error = run_notebook(request, launcher, timeout)
    for name, definition in definitions.items():
        if name in results:
            verdict = evaluate_result(results[name], definition, request, timeout)
        elif submission.error:
            verdict = Verdict(name, COULD_NOT_RUN, "The notebook stopped before it.")
        else:
            action = "defines this function" if name in request.exercises else "checks an answer"
            verdict = Verdict(name, "not attempted", f"No code cell {action}.")
        if verdict.status == "not attempted":
            verdict = diagnose_cell_type(submission, definition) or verdict
        submission.verdicts[name] = verdict
    if any(verdict.status == COULD_NOT_RUN for verdict in submission.verdicts.values()):
        submission.error = submission.error or "it crashed, or ran out of memory"


def build_inputs(exercise: Exercise, seed: int) -> ExerciseInputs:
    edge_case = exercise.edge_case[0] if exercise.edge_case else None
    probes, forbid = exercise.generate_probes(seed), list(exercise.forbid)
    return ExerciseInputs(exercise.parameters, probes, exercise.example, edge_case, forbid)


def run_notebook(
    request: Request, launcher: Launcher, timeout: float
) -> tuple[dict[str, Any], str]:
    """Return the results by name, and an error if the notebook never finished.

    A step that crashes or times out ends its worker. A new one runs the notebook without that step.
    """
    timeouts = {"check": timeout, "statement": STATEMENT_TIMEOUT_FACTOR * timeout}
    remaining_seconds = NOTEBOOK_TIMEOUT_FACTOR * timeout
    for _ in range(MAX_RUN_COUNT):
        results: dict[str, Any] = {}
        kind, step = "statement", ""
        with launcher.start_worker(request) as events:
            deadline = time.monotonic() + remaining_seconds
            try:
                while (remaining_seconds := deadline - time.monotonic()) > 0:
                    match json.loads(events.get(timeout=min(timeouts[kind], remaining_seconds))):
                        case ["done"]:
                            return results, ""
                        case ["result", str(name), result]:
                            results[name] = result
                        case ["check" | "statement" as kind, str(step)]:
                            pass
                return results, "it ran out of time"
            except Empty:
                fault = TIMED_OUT
            except ValueError, RecursionError:  # the output ended, or is not JSON
                fault = CRASHED
            remaining_seconds = deadline - time.monotonic()
        if step in request.faults or remaining_seconds <= 0:
            break
        request.faults[step] = fault
    return results, "it ran out of time" if fault == TIMED_OUT else "it crashed"


def evaluate_result(
    result: Any, definition: Definition, request: Request, timeout: float
) -> Verdict:
    """Return the verdict for a worker's decoded JSON, which may have any structure."""
    name = definition.name
    try:
        match result:
            case {"fault": fault} if fault == TIMED_OUT:
                message = f"It did not finish in {timeout:g} seconds."
                return Verdict(name, "error", message, "endless_loop")
            case {"error": str(error)}:
                return Verdict(name, "error", f"Its cell failed.\n```\n{error}\n```")
            case {"attempt": fields} if isinstance(definition, Exercise):
                probes = request.exercises[name].probes
                return evaluate_attempt(decode_attempt(fields, len(probes)), definition, probes)
            case {"answer": fields} if not isinstance(definition, Exercise):
                return evaluate_answer(decode_answer(fields), definition)
    except Exception:
        return Verdict(name, COULD_NOT_RUN, "Its result could not be evaluated.")
    return Verdict(name, COULD_NOT_RUN, "It crashed, or ran out of memory.")


def decode_attempt(fields: dict[str, Any], probe_count: int) -> Attempt:
    fields["probe_results"] = [CallResult(**each) for each in fields["probe_results"]]
    fields |= {key: CallResult(**fields[key]) for key in ("example_result", "edge_case_result")}
    attempt = Attempt(**fields)
    if not attempt.is_blank and len(attempt.probe_results) != probe_count:
        raise ValueError(f"Expected {probe_count} probe results.")
    return attempt


def decode_answer(fields: dict[str, Any]) -> Answer:
    answer = Answer(**fields)
    # NaN is never further than the tolerance, so it would pass.
    if answer.numbers is not None and convert_to_answer(answer.numbers).numbers != answer.numbers:
        raise ValueError("An answer's numbers must be a finite array.")
    return answer


def diagnose_cell_type(submission: Submission, definition: Definition) -> Verdict | None:
    """Report work that is in a Markdown or raw cell, where it does not run."""
    for number, cell in enumerate(submission.cells, start=1):
        if cell.cell_type != "code" and contains_work(cell.source, definition):
            cell_type = "Markdown" if cell.cell_type == "markdown" else "raw"
            message = (
                f"It is in cell {number}, a {cell_type} cell, which does not run. "
                "Change the cell's type to Code."
            )
            return Verdict(definition.name, "error", message, "not_a_code_cell")
    return None
