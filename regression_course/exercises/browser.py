"""Check an answer from the site's editor, in a namespace like its notebook's, on Pyodide."""

import json
import linecache
import re
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from hashlib import sha256
from typing import Any

import numpy as np

from .attempt import TruncatedOutput
from .learner import check
from .limits import LimitExceeded, ResourceLimit
from .verdict import Verdict

type Namespace = dict[str, Any]

MAX_OUTPUT_LENGTH = 5_000
FILENAME_PREFIX = "answer-"
# The checker's Jupyter instructions, and their equivalents on the page.
PAGE_WORDING = {
    r"run the cell again": "press Check again",
    r"Stuck\? `ru\.hint\(\w+\)`": "Stuck? Press Hint.",
    r"`ru\.solution\((\w+)\)`": r"the solution of `\1`",
}
MISSING_NAME = re.compile(
    r"NameError: name '(?P<variable>\w+)'|No module named '(?P<module>\w+)"
    r"|'regression_utils' has no attribute '(?P<attribute>\w+)"
)
SCIPY_NAMES = "lapack", "stdtrit"  # the models of `regression_utils` use these

# Whether each source that has run exceeded a limit, so that an endless answer is awaited once.
_is_stopped_by_source: dict[str, bool] = {}


def handle_request(request_json: str, scope_json: str, report_step: Callable[[str], None]) -> str:
    """Check an answer, and return the verdict and the printed output as JSON.

    The request has the exercise's `name`, its `source`, and the `earlierAnswers` by name.
    `publishing/scope.py` writes the scope. `report_step` receives the name of each answer before
    it runs, so that the page knows which one to blame if it must terminate the worker.
    """
    request, scope = json.loads(request_json), json.loads(scope_json)
    name, source = request["name"], request["source"]
    namespace = _build_namespace(scope, request["earlierAnswers"], report_step)
    output = TruncatedOutput(MAX_OUTPUT_LENGTH)
    verdict = _check_source(name, source, namespace, output, report_step)
    for pattern, replacement in PAGE_WORDING.items():
        verdict.message = re.sub(pattern, replacement, verdict.message)
    verdict.message += _describe_missing_name(verdict.message, scope["names"])
    result = {"status": verdict.status, "mistake": verdict.mistake, "text": repr(verdict)}
    return json.dumps(result | {"output": output.getvalue()})


def _build_namespace(
    scope: dict[str, Any], earlier_answers: dict[str, str], report_step: Callable[[str], None]
) -> Namespace:
    """Start afresh, so that a verdict depends on the editors' text and not on earlier checks."""
    namespace: Namespace = {"__name__": "__main__"}
    for name, (value, dtype) in scope["variables"].items():
        namespace[name] = np.array(value, dtype)[()] if dtype else value
    for statement in scope["statements"]:
        with suppress(Exception):  # it needs a library other than NumPy
            _execute_source(statement, namespace)
    for name, source in earlier_answers.items():
        if source not in _is_stopped_by_source:
            # A trial, in a copy of the namespace. The checker replaces an answer that is left out.
            with suppress(ModuleNotFoundError):  # its reference solution needs SciPy
                _check_source(name, source, namespace.copy(), TruncatedOutput(), report_step)
        if not _is_stopped_by_source.get(source):
            report_step(name)
            _run_cell(name, source, namespace, TruncatedOutput())
    return namespace


def _check_source(
    name: str,
    source: str,
    namespace: Namespace,
    output: TruncatedOutput,
    report_step: Callable[[str], None],
) -> Verdict:
    report_step(name)
    namespace.pop(name, None)
    verdict = _run_cell(name, source, namespace, output)
    function = namespace.get(name)
    if verdict is None and getattr(function, "__name__", None) != name:
        message = f"No function is called `{name}`. Keep that name after `def`, and only there."
        verdict = Verdict(name, "error", message)
    report_step(name)  # restarts the page's timeout, since the check has a limit of its own
    verdict = verdict or check(namespace[name])
    _is_stopped_by_source[source] = verdict.mistake == "endless_loop"
    return verdict


def _run_cell(
    name: str, source: str, namespace: Namespace, output: TruncatedOutput
) -> Verdict | None:
    """Run `source` as a notebook would. Return a verdict only if it fails."""
    limit, verdict = ResourceLimit(), None
    try:
        with redirect_stdout(output), redirect_stderr(output), limit.enforce():
            _execute_source(source, namespace)
    except LimitExceeded:
        pass
    except BaseException as error:
        verdict = Verdict(name, "error", f"Python stopped.\n```\n{_format_traceback(error)}```")
    if limit.violation:
        message = f"{limit.violation} Look at the code outside the function, and what it calls."
        return Verdict(name, "error", message, "endless_loop")
    return verdict


def _execute_source(source: str, namespace: Namespace) -> None:
    # The checker reads the source from `linecache`, to quote a line and to diagnose slips.
    filename = FILENAME_PREFIX + sha256(source.encode(errors="replace")).hexdigest()[:12]
    linecache.cache[filename] = len(source), None, f"{source}\n".splitlines(True), filename
    exec(compile(source, filename, "exec"), namespace)


def _format_traceback(error: BaseException) -> str:
    """Format `error` with the frames of the visitor's code only."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [each for each in summary.stack if each.filename.startswith(FILENAME_PREFIX)]
    text = "".join(summary.format(chain=False))
    return re.sub(rf'File "{FILENAME_PREFIX}\w+", line', "Line", text)[-MAX_OUTPUT_LENGTH:]


def _describe_missing_name(message: str, notebook_names: list[str]) -> str:
    """Explain an error about a name that the page lacks. Return "" for any other message."""
    match = MISSING_NAME.search(message)
    if not match or match["variable"] not in (None, *notebook_names, *SCIPY_NAMES):
        return ""
    name = match["variable"] or match["module"] or f"ru.{match['attribute']}"
    name = "scipy" if name in SCIPY_NAMES else name
    return (
        f"\n\n`{name}` is not available on this page, whose only library is NumPy. "
        "Do without it, or download the lesson and continue in the notebook."
    )
