"""Describe what a notebook has in scope at each exercise, so that the page can recreate it.

An answer may call the lesson's functions. If it reads the lesson's data by mistake, the checker
names that mistake only if the data are there.
"""

import ast
import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..lessons import find_exercise_name

VARIABLES_KEY = "exercise_variables"  # in the metadata of a notebook executed for publishing
MAX_ARRAY_SIZE = 2_000
DEFINITIONS = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef


@contextmanager
def record_variables(notebook: NotebookNode) -> Iterator[dict[str, str]]:
    """While `notebook` executes, record the variables at each exercise, as JSON by its name."""
    original_cells, notebook.cells = notebook.cells, []
    recording_cells, variables = {}, dict[str, str]()
    for cell in original_cells:
        if name := find_exercise_name(cell):
            source = f"import {__name__} as _; print(_.serialize_variables(globals()))"
            recording_cells[name] = new_code_cell(source)
            notebook.cells.append(recording_cells[name])
        notebook.cells.append(cell)
    yield variables
    notebook.cells = original_cells
    variables |= {name: cell.outputs[0].text for name, cell in recording_cells.items()}


def serialize_variables(namespace: dict[str, object]) -> str:
    """Return the numbers and small arrays as (value, dtype) pairs. A Series becomes an array."""
    variables: dict[str, tuple[object, str | None]] = {}
    for name, value in namespace.items():
        if name.startswith("_"):
            continue
        if type(value) in (int, float, bool):
            variables[name] = value, None
        elif isinstance(value, list | tuple):
            if len(value) <= MAX_ARRAY_SIZE and all(isinstance(n, int | float) for n in value):
                variables[name] = value, None
        elif isinstance(value, np.ndarray | np.generic) or type(value).__name__ == "Series":
            array = np.asarray(value)
            is_portable = array.dtype.kind in "biuf" and array.dtype.type is not np.longdouble
            if is_portable and array.size <= MAX_ARRAY_SIZE:
                variables[name] = array.tolist(), array.dtype.name
    return json.dumps(variables)


def build_scope(earlier_cells: list[NotebookNode], variables_json: str) -> str:
    """Return, as JSON, the definitions, the variables and all the names of `earlier_cells`."""
    statements, names = [], set()
    for cell in earlier_cells:
        if cell.cell_type != "code" or find_exercise_name(cell):
            continue
        for statement in ast.parse(cell.source).body:
            if isinstance(statement, DEFINITIONS):
                statements.append(ast.get_source_segment(cell.source, statement))
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                continue  # its names are local
            for node in ast.walk(statement):
                match node:
                    case ast.Name(ctx=ast.Store()):
                        names.add(node.id)
                    case ast.alias():
                        names.add(node.asname or node.name)
    variables = json.loads(variables_json)
    return json.dumps({"statements": statements, "variables": variables, "names": sorted(names)})
