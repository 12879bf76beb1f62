"""Build synthetic submissions, and grade them through the command line."""

import csv
import json

from regression_course.commands.cli import main
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import find_exercise_name, find_notebooks, read_notebook


def get_solution(name, check=True):
    return load_exercises()[name].source + (f"\n\nru.check({name})" if check else "")


def read_cells(prefix, solved=False, **sources):
    """Return a course notebook's cells. `sources` replaces exercise cells by name."""
    cells = read_notebook(*find_notebooks([prefix])).cells
    for cell in cells:
        if name := find_exercise_name(cell):
            cell.source = sources.get(name, get_solution(name) if solved else cell.source)
    return [{"cell_type": cell.cell_type, "source": cell.source} for cell in cells]


def encode_notebook(cells):
    """A string among `cells` is a code cell."""
    cells = [{"cell_type": "code", "source": c} if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": cells}).encode()


def write_files(directory, files):
    """Write {relative path: bytes, or cells}."""
    for name, content in files.items():
        (path := directory / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else encode_notebook(content))
    return directory


def run_grade(source, *options):
    """Return the CSV file's rows, by their first column without `.ipynb`."""
    output_path = source.with_name("grades.csv")
    assert main(["grade", str(source), "--out", str(output_path), *map(str, options)]) == 0
    with output_path.open(encoding="utf-8-sig") as file:
        return {row["hand-in"].removesuffix(".ipynb"): row for row in csv.DictReader(file)}


def grade_notebooks(directory, notebooks, *options):
    files = {f"{name}.ipynb": cells for name, cells in notebooks.items()}
    return run_grade(write_files(directory / "class", files), *options)
