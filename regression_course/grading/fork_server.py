"""Import the libraries once, then fork a worker for each request. Linux only.

The server receives only a socket for each request, and never reads from it. So no worker inherits
another submission's code or results. Each worker enters a sandbox of its own before it reads.

Usage: `python -m regression_course.grading.fork_server SANDBOX_COMMAND_JSON [MODULE ...]`.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial

from .namespaces import drop_capabilities, enter_sandbox
from .shell import NotebookShell
from .worker import prepare_shell, serve_request

POLL_INTERVAL_MS = 100


def fork_process(function: Callable[[], None]) -> int:
    """Call `function` in a child process, which never returns to the caller."""
    if process_id := os.fork():
        return process_id
    try:
        function()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def run_worker(shell: NotebookShell, connection: int, is_sandboxed: bool) -> None:
    os.setsid()  # so that a signal to its process group reaches no other worker
    os.dup2(connection, 0)
    os.dup2(connection, 1)
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    if is_sandboxed:
        drop_capabilities()
        os.environ["HOME"] = "/tmp"
    serve_request(shell)


def monitor_worker(shell: NotebookShell, connection: int, sandbox_command: list[str]) -> None:
    """Run a worker until it exits, or until its connection or the server's is closed."""
    with enter_sandbox(sandbox_command) if sandbox_command else nullcontext():
        worker_id = fork_process(partial(run_worker, shell, connection, bool(sandbox_command)))
        try:
            poller = select.poll()
            for file_descriptor in connection, 0:
                poller.register(file_descriptor, select.POLLHUP)
            flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
            while not (poller.poll(POLL_INTERVAL_MS) or os.waitid(os.P_PID, worker_id, flags)):
                pass
        finally:
            os.kill(worker_id, signal.SIGKILL)
            os.waitpid(worker_id, 0)


def reap_children(options: int = 0) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def main() -> None:
    sandbox_command, shell = json.loads(sys.argv[1]), prepare_shell(sys.argv[2:])
    gc.freeze()  # otherwise a worker's first collection copies every page
    control = socket.socket(fileno=0)
    while connections := socket.recv_fds(control, 1, 1)[1]:
        fork_process(partial(monitor_worker, shell, connections[0], sandbox_command))
        os.close(connections[0])
        reap_children(os.WNOHANG)
    reap_children()


if __name__ == "__main__":
    main()
