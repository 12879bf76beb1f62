"""Stop a learner's function that uses too much time or memory.

`sys.monitoring` needs no signal and no thread, so it also works on Windows and on Pyodide. Each of
its tools has its own callbacks, so a debugger's or a profiler's are unaffected. One long call into
C, such as `10**10**10`, cannot be stopped.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from sys import monitoring
from threading import get_ident
from types import CodeType, FrameType

from .namespace import is_learner_frame

# CPU time for all the calls of one check. It is below the grader's default timeout.
TIMEOUT_SECONDS = 4.0
MAX_MEMORY_GROWTH_BYTES = 256 * 2**20
POLL_INTERVAL_SECONDS = 0.01
TRACING_DELAY_SECONDS = 0.1
# Waiting counts a little, so that a loop that only waits ends too, but a busy machine is harmless.
WALL_TIME_WEIGHT = 0.05
TOOL_IDS = (4, 3, 5, 2, 1, 0)  # the first two are not reserved for any kind of tool
IS_PYODIDE = sys.platform == "emscripten"


class LimitExceeded(BaseException):
    """Not an `Exception`, so that a learner's `except Exception` does not catch it."""


class ResourceLimit:
    """The time and memory that one check may use, in the thread that creates it."""

    def __init__(self) -> None:
        self.remaining_seconds = TIMEOUT_SECONDS
        self.violation = ""  # which limit was exceeded, as a sentence
        # The outermost loop that was still running: its stack depth and line, and its code.
        self.loop_position: tuple[float, int] = inf, 0
        self.loop_code: CodeType | None = None
        self._is_near_limit = False
        self._thread_id = get_ident()
        self._learner_filenames: set[str] = set()
        self._baseline_bytes: int | None = None
        self._stop_tracing_memory = lambda: None
        self._restart_clocks()

    @contextmanager
    def enforce(self) -> Iterator[None]:
        """Raise `LimitExceeded` in the learner's code, once a limit is exceeded."""
        tool_id = next(each for each in TOOL_IDS if monitoring.get_tool(each) is None)
        monitoring.use_tool_id(tool_id, __name__)
        try:
            monitoring.register_callback(tool_id, monitoring.events.JUMP, self._handle_event)
            monitoring.register_callback(tool_id, monitoring.events.PY_START, self._handle_event)
            monitoring.set_events(tool_id, monitoring.events.JUMP | monitoring.events.PY_START)
            yield
        finally:
            monitoring.free_tool_id(tool_id)  # also removes its events and callbacks
            self._stop_tracing_memory()

    def _handle_event(self, code: CodeType, offset: int, target: int | None = None) -> object:
        """Handle the start of a function, or a jump from `offset` to `target`."""
        if code.co_filename not in self._learner_filenames:
            if not is_learner_frame(sys._getframe(1)):
                return monitoring.DISABLE  # a library is neither slowed nor interrupted
            self._learner_filenames.add(code.co_filename)
        if target is not None and target > offset:
            return None
        is_poll_due = time.monotonic() - self._wall_time > POLL_INTERVAL_SECONDS
        if not (is_poll_due or self._is_near_limit) or get_ident() != self._thread_id:
            return None
        if not self.violation:
            if is_poll_due:
                self._poll(code)
            if self._is_near_limit and target is not None:
                self._record_loop(sys._getframe(1), target)
        if self.violation:  # on every event, so that a bare `except` only delays the exit
            raise LimitExceeded
        return None

    def _poll(self, code: CodeType) -> None:
        # The first import of a library can take seconds, which are not the learner's.
        if len(sys.modules) != self._module_count:
            self._baseline_bytes = None
        else:
            wall_seconds = time.monotonic() - self._wall_time
            if "sleep" not in code.co_names:  # `min` discounts a pause in a debugger
                wall_seconds = WALL_TIME_WEIGHT * min(wall_seconds, 1)
            self.remaining_seconds -= max(_get_cpu_time() - self._cpu_time, wall_seconds)
        used_bytes = self._measure_memory()
        if self._baseline_bytes is None:
            self._baseline_bytes = used_bytes
        growth = (used_bytes - self._baseline_bytes) / MAX_MEMORY_GROWTH_BYTES
        if self.remaining_seconds <= 0:
            self.violation = f"It did not finish in {TIMEOUT_SECONDS:g} seconds."
        elif growth > 1:
            self.violation = f"It used more than {MAX_MEMORY_GROWTH_BYTES >> 20} MB of memory."
        self._is_near_limit = self.remaining_seconds < TIMEOUT_SECONDS / 10 or growth > 0.5
        self._restart_clocks()

    def _restart_clocks(self) -> None:
        self._wall_time, self._cpu_time = time.monotonic(), _get_cpu_time()
        self._module_count = len(sys.modules)

    def _record_loop(self, frame: FrameType, target: int) -> None:
        code, depth, caller = frame.f_code, 0, frame.f_back
        while caller:
            depth, caller = depth + 1, caller.f_back
        line_number = next(line for _, end, line in code.co_lines() if end > target and line)
        if (depth, line_number) < self.loop_position:
            self.loop_position, self.loop_code = (depth, line_number), code

    def _measure_memory(self) -> int:
        """Return a number of bytes that grows with this process's memory."""
        if IS_PYODIDE:  # which has no psutil
            import tracemalloc

            # Tracing slows every allocation, so it waits until an ordinary check has ended.
            is_slow = self.remaining_seconds < TIMEOUT_SECONDS - TRACING_DELAY_SECONDS
            if is_slow and not tracemalloc.is_tracing():
                tracemalloc.start()
                self._stop_tracing_memory = tracemalloc.stop
            return tracemalloc.get_traced_memory()[0]
        with suppress(Exception):  # the grader's sandbox has no /proc, and limits memory itself
            import psutil

            return psutil.Process().memory_info().rss
        return 0


def _get_cpu_time() -> float:
    return time.monotonic() if IS_PYODIDE else time.thread_time()
