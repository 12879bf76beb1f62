"""Timing and table output for the benchmarks."""

import time
from collections.abc import Callable
from statistics import median


def measure_milliseconds(function: Callable[[], object], seconds: float = 0.6) -> float:
    """Return the median time of `function`, after a warm-up, over at least five runs."""
    time.sleep(0.2)  # NumPy and SciPy each have a thread pool that spins a while after use
    function()
    times: list[float] = []
    while len(times) < 5 or sum(times) < seconds:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def print_row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    texts = [
        (f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}") if isinstance(cell, float) else str(cell)
        for cell in cells
    ]
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
