"""Start workers: by forking on Linux, and as new interpreters elsewhere."""

import json
import pickle
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Lock, Thread
from typing import IO

from .protocol import MAX_OUTPUT_BYTES, Request
from .sandbox import build_environment, build_python_command, build_sandbox_command

CAN_FORK = sys.platform == "linux"
STARTUP_TIMEOUT = 300
# Imported during start-up if any submission mentions the key.
PRELOADED_MODULES = {
    "": ["pandas", "regression_course.figures"],
    "scipy": ["scipy.stats"],
    "statsmodels": ["statsmodels.api", "statsmodels.formula.api"],
    "sklearn": ["sklearn.datasets", "sklearn.linear_model", "sklearn.pipeline"],
}

type EventQueue = SimpleQueue[bytes]  # a line for each event, then b""


class StartupError(OSError):
    """A worker failed before it ran any submitted code."""


class Launcher(ExitStack):
    """Starts workers, from any thread. Closing it stops them all."""

    def __init__(self, code: str, is_sandboxed: bool) -> None:
        super().__init__()
        self.is_sandboxed, self.can_fork, self.is_closed = is_sandboxed, CAN_FORK, False
        self.module_names = [*names for key, names in PRELOADED_MODULES.items() if key in code]
        self._lock = Lock()
        self._control: socket.socket | None = None
        self.callback(setattr, self, "is_closed", True)

    @contextmanager
    def start_worker(self, request: Request) -> Iterator[EventQueue]:
        """Yield the events of a worker that has finished its start-up. On exit, kill it."""
        with self._lock:
            if self.is_closed:
                raise StartupError("Grading was interrupted.")
            if self.can_fork and not self._control:
                self._start_server()
        with self._run_worker(request) as events:
            yield events

    def _start_server(self) -> None:
        self._control, server_end = socket.socketpair()
        directory = self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        sandbox_command = json.dumps(build_sandbox_command() if self.is_sandboxed else [])
        arguments = ["-m", f"{__package__}.fork_server", sandbox_command, *self.module_names]
        with server_end:
            server = subprocess.Popen(
                [*build_python_command(self.is_sandboxed), *arguments],
                stdin=server_end.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=build_environment(self.is_sandboxed, directory),
                cwd=directory,
                start_new_session=True,
            )
        self.callback(server.wait)
        self.callback(self._control.close)
        try:
            with self._run_worker(Request()):
                pass
        except StartupError:  # a setuid bubblewrap's namespaces cannot be joined
            self.can_fork = False
            print("Workers cannot be forked here, so each submission takes longer.", flush=True)

    @contextmanager
    def _run_worker(self, request: Request) -> Iterator[EventQueue]:
        with ExitStack() as stack:
            directory = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            request = replace(request, working_directory="/tmp" if self.is_sandboxed else directory)
            events: EventQueue = SimpleQueue()
            try:
                writer, reader = (
                    self._fork_worker(stack)
                    if self.can_fork
                    else self._spawn_worker(stack, directory)
                )
                Thread(target=read_events, args=(reader, events), daemon=True).start()
                with writer:
                    pickle.dump(request, writer)
                is_ready = events.get(timeout=STARTUP_TIMEOUT).strip() == b'["ready"]'
            except ConnectionError, Empty:
                is_ready = False
            if not is_ready:
                raise StartupError("The process that runs a submission did not start.")
            yield events

    def _fork_worker(self, stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
        assert self._control
        connection, worker_end = socket.socketpair()
        stack.enter_context(connection)
        stack.callback(connection.shutdown, socket.SHUT_RDWR)
        with worker_end:
            socket.send_fds(self._control, [b"\0"], [worker_end.fileno()])
        return connection.makefile("wb"), connection.makefile("rb")

    def _spawn_worker(self, stack: ExitStack, directory: str) -> tuple[IO[bytes], IO[bytes]]:
        command = build_sandbox_command() if self.is_sandboxed else build_python_command(False)
        worker = subprocess.Popen(
            [*command, "-m", f"{__package__}.worker", *self.module_names],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=build_environment(self.is_sandboxed, "/tmp" if self.is_sandboxed else directory),
            cwd=directory,
        )
        stack.callback(worker.wait)
        stack.callback(worker.kill)
        self.callback(worker.kill)
        assert worker.stdin and worker.stdout
        return worker.stdin, worker.stdout


def read_events(reader: IO[bytes], events: EventQueue) -> None:
    """Queue up to `MAX_OUTPUT_BYTES` of lines. Windows cannot read a pipe with a timeout."""
    remaining_bytes = MAX_OUTPUT_BYTES
    with suppress(OSError), reader:
        while line := reader.readline(remaining_bytes):
            remaining_bytes -= len(line)
            events.put(line)
    events.put(b"")
