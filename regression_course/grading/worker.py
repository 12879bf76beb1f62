"""The process in which one submission runs. It reports return values, and assigns no score.

Usage: `python -m regression_course.grading.worker [MODULE ...]`, with the modules to preload.
"""

import json
import os
import pickle
import sys
from importlib import import_module
from types import ModuleType
lazy import resource  # absent on Windows

from ..exercises.questions import load_questions
from ..exercises.registry import load_exercises
from .protocol import MAX_OUTPUT_BYTES, Request
from .recorder import Recorder
from .shell import NotebookShell, create_shell

MAX_MEMORY_BYTES = 2 * 2**30


def prepare_shell(module_names: list[str]) -> NotebookShell:
    """Do the slow part of start-up, which no timeout covers and no submission influences."""
    for name in module_names:
        import_module(name)
    load_exercises()
    load_questions()
    return create_shell()


def limit_resources() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_OUTPUT_BYTES, MAX_OUTPUT_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))  # the memory limit is per process


def serve_request(shell: NotebookShell) -> None:
    """Read a request from standard input, and write events to standard output."""
    with open(os.dup(0), "rb") as input_file:
        request: Request = pickle.load(input_file)  # trusted: the teacher's process wrote it
    with open(os.dup(1), "w", encoding="ascii") as event_file:

        def send_event(*event: object) -> None:
            print(json.dumps(event), file=event_file, flush=True)

        for file_descriptor in 0, 1, 2:
            os.dup2(os.open(os.devnull, os.O_RDWR), file_descriptor)
        os.chdir(request.working_directory)
        for name in request.hidden_modules:
            sys.modules.setdefault(name, ModuleType(name))
        limit_resources()
        send_event("ready")
        Recorder(shell, request, send_event).run_notebook()
        send_event("done")


if __name__ == "__main__":
    serve_request(prepare_shell(sys.argv[1:]))
