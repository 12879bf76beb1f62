"""Lessons, checks, tables and grading: `python -m benchmarks.course [PART ...]`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import pandas as pd
import psutil

import regression_utils as ru
from regression_course.exercises.checker import check_function
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import (
    execute_notebook,
    find_exercise_name,
    find_notebooks,
    get_notebook_name,
    read_notebook,
)
from regression_course.tables.reader import read_table_with_note

from .timing import measure_milliseconds, print_header, print_row


def measure_seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def time_command(*arguments: object) -> float:
    command = [sys.executable, "-m", "regression_course", *map(str, arguments)]
    return measure_seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def make_shops(n: int, seed: int = 0) -> pd.DataFrame:
    """Synthetic data that meet every assumption of a linear fit."""
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(
        generator.uniform(0, 100, (n, 3)).round(2), columns=["size", "rent", "age"]
    )
    table["zone"] = generator.choice(["north", "south", "east"], n)
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(generator.integers(0, 999, n), "D")
    return table.assign(sales=(table["size"] + generator.normal(0, 20, n)).round(2))


def time_lessons(directory: Path) -> None:
    print_header("Run All, kernel start included", "Seconds")
    for path in find_notebooks():
        print_row(
            get_notebook_name(path), measure_seconds(partial(execute_notebook, read_notebook(path)))
        )


def time_checks(directory: Path) -> None:
    times = {}
    for name, exercise in load_exercises().items():
        versions = exercise.solution, exercise.mistakes[-1].function  # the last takes longest
        times[name] = max(
            measure_milliseconds(partial(check_function, f, exercise), 0.05) for f in versions
        )
    print_header("One check", "ms")
    print_row("median exercise", float(np.median(list(times.values()))))
    print_row(f"slowest: `{max(times, key=times.__getitem__)}`", max(times.values()))


def measure_memory(directory: Path) -> None:
    """Measure the resident size. Each move renders an SVG frame, as it does in a notebook."""
    explorer, process = ru.explore.degree(), psutil.Process()
    print_header("Explorer memory", "MB before", "MB after")
    sizes = []
    for move_count in 100, 2000:
        for move in range(move_count):
            explorer.controls["degree"].value = 1 + move % 17
            list(explorer.render_frames([[1 + move % 17, 1]]))
        sizes.append(process.memory_info().rss / 1e6)
    print_row("2,000 moves", *sizes)
    create, measure = "ru.explore.degree()", "print(psutil.Process().memory_info().rss / 1e6)"
    sources = [
        "import psutil, regression_utils as ru",
        *[create] * 5,
        measure,
        *[create] * 50,
        measure,
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    execute_notebook(notebook)
    print_row(
        "50 re-runs", *(float(c.outputs[0].text) for c in notebook.cells if c.source == measure)
    )


def time_tables(directory: Path) -> None:
    print_header("1,000,000 rows", "`read_table` (ms)", "`read_csv` (ms)", "Ours / theirs")
    table, file = make_shops(1_000_000), directory / "table.csv"
    kinds = {
        "4 numbers": table.select_dtypes("number"),
        "4 integers": table.select_dtypes("number").astype(int),
        "4 numbers, a category and a date": table,
        "4 numbers and a unique name": table.select_dtypes("number").assign(
            name=[f"shop {k}" for k in table.index]
        ),
    }
    for kind, part in kinds.items():
        part.to_csv(file, index=False)
        ours, theirs = (
            measure_milliseconds(partial(f, file)) for f in (read_table_with_note, pd.read_csv)
        )
        print_row(kind, ours, theirs, ours / theirs)

    print()
    print_header("`regression-course fit`, start-up included", "Seconds")
    all_options = ["size", "rent", "zone", "day", "--degree", "auto"]
    for n, x in (100, ["size"]), (100_000, ["size"]), (100_000, all_options):
        make_shops(n).to_csv(file, index=False)
        seconds = time_command(
            "fit", file, "--y", "sales", "--x", *x, "--out", directory / "report.html"
        )
        print_row(f"{n:,} rows, `--x {' '.join(x)}`", seconds)


def measure_false_positives(directory: Path) -> None:
    print_header("Clean data, 500 tables each", "Reports with any warning")
    for n, x in (15, 1), (100, 1), (100, 4), (2000, 4):
        names = ["size", "rent", "zone", "day"][:x]
        has_warning = [
            bool(ru.report(make_shops(n, seed), "sales", names).warnings) for seed in range(500)
        ]
        print_row(
            f"{n:,} rows, {x} {'predictors' if x > 1 else 'predictor'}",
            f"{np.mean(has_warning):.1%}",
        )


def time_grading(directory: Path) -> None:
    print_header(f"80 submissions, {os.cpu_count()} cores", "Seconds", "CPU seconds each")
    for path in find_notebooks(["03", "08", "17"]):
        notebook = read_notebook(path)
        for cell in notebook.cells:
            if name := find_exercise_name(cell):
                cell.source = f"{load_exercises()[name].source}\n\nru.check({name})"
        for index in range(80):
            nbformat.write(notebook, directory / f"{index}.ipynb")
        before = os.times()
        seconds = time_command("grade", directory, "--out", directory / "grades.csv")
        after = os.times()
        cpu_seconds = after.children_user + after.children_system
        cpu_seconds -= before.children_user + before.children_system
        print_row(path.stem, seconds, cpu_seconds / 80)


if __name__ == "__main__":
    parts = {
        "lessons": time_lessons,
        "checks": time_checks,
        "memory": measure_memory,
        "tables": time_tables,
        "alarms": measure_false_positives,
        "grading": time_grading,
    }
    for part in sys.argv[1:] or parts:
        with TemporaryDirectory() as directory:
            parts[part](Path(directory))
        print()
