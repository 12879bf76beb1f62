"""`regression-course build --site --slides`: execute each lesson once for both outputs."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..lessons import (
    OUTPUT_DIRECTORY,
    execute_notebook,
    find_notebooks,
    get_notebook_name,
    map_notebooks,
    normalize_notebook,
    read_notebook,
)
from .output_directory import update_output_directory
from .scope import VARIABLES_KEY, record_variables
lazy from .site import write_site
lazy from .slides import write_slides

PUBLISH_DEPENDENCIES = ("furo", "myst_nb", "sphinx-mathjax-offline", "sphinx_revealjs")


def publish(
    prefixes: Sequence[str],
    site: bool,
    slides: bool,
    output: Path = OUTPUT_DIRECTORY,
    timeout: int | None = None,
) -> None:
    if not all(map(find_spec, PUBLISH_DEPENDENCIES)):
        raise ValueError("""Publishing needs an extra. In a clone: pip install ".[publish]".""")
    if prefixes:
        raise ValueError("The site and the slides link their lessons together: name no lesson.")

    paths = find_notebooks()
    notebooks = map_notebooks(lambda path: execute_for_publishing(path, timeout), paths)
    lessons = dict(zip(map(get_notebook_name, paths), notebooks, strict=True))
    for name, is_requested, write in ("site", site, write_site), ("slides", slides, write_slides):
        if is_requested:
            print(f"writing the {name}", flush=True)
            with TemporaryDirectory() as build_directory:  # a failure leaves the last build intact
                write(lessons, Path(build_directory, name))
                update_output_directory(Path(build_directory, name), output / name)
            print(f"Open {output / name / 'index.html'}")


def execute_for_publishing(path: Path, timeout: int | None = None) -> NotebookNode:
    """Execute a lesson, recording its explorers and the variables in scope at its exercises."""
    notebook = read_notebook(path)
    notebook.cells.insert(
        0, new_code_cell(f"import {__package__}.recording as _; _.enable_recording()")
    )
    with record_variables(notebook) as variables:
        execute_notebook(notebook, timeout, fork=True)
    del notebook.cells[0]
    normalize_notebook(notebook)
    notebook.metadata[VARIABLES_KEY] = variables
    return notebook
