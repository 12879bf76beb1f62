"""`regression-course build`: execute the lessons, and store their outputs and tagged figures."""

import re
from base64 import b64decode
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..files import FileChangedError, read_if_exists, write_atomically
from ..lessons import (
    IN_CHECKOUT,
    OUTPUT_DIRECTORY,
    execute_notebook,
    find_notebooks,
    get_relative_path,
    map_notebooks,
    normalize_notebook,
)
lazy from ..publishing.animation import render_animation


def build_lessons(prefixes: Sequence[str], timeout: int) -> None:
    paths = find_notebooks(prefixes)
    build = partial(build_lesson, output_directory=OUTPUT_DIRECTORY, timeout=timeout)
    results = zip(paths, map_notebooks(build, paths), strict=True)
    if not prefixes:
        path = OUTPUT_DIRECTORY / "degree_explorer.gif"
        OUTPUT_DIRECTORY.mkdir(exist_ok=True)
        write_atomically(path, render_animation(), expected=read_if_exists(path))
    edited = [get_relative_path(path) for path, is_stored in results if not is_stored]
    if edited:
        raise ValueError(
            f"{', '.join(edited)} changed during the build. The edits were kept, and the new "
            "outputs were not stored: run build again."
        )


def build_lesson(path: Path, output_directory: Path, timeout: int | None = None) -> bool:
    """Build one notebook. Return False, and write nothing, if it changed in the meantime."""
    source, relative_path = path.read_bytes(), get_relative_path(path)
    try:
        notebook = nbformat.reads(source.decode(), as_version=4)
    except ValueError as error:
        raise ValueError(f"{relative_path} is not a readable notebook: {error}") from None
    execute_notebook(notebook, timeout, fork=True)
    normalize_notebook(notebook)
    figures = extract_figures(notebook, relative_path)
    try:
        if IN_CHECKOUT:
            write_atomically(path, f"{nbformat.writes(notebook)}\n".encode(), expected=source)
    except FileChangedError:
        return False
    output_directory.mkdir(exist_ok=True)
    for name, image in figures.items():
        figure_path = output_directory / name
        write_atomically(figure_path, image, expected=read_if_exists(figure_path))
    return True


def extract_figures(notebook: NotebookNode, notebook_name: str) -> dict[str, bytes]:
    """Return the first image of each cell tagged `figure:NAME`, by file name."""
    figures = {}
    for cell in notebook.cells:
        for tag in cell.metadata.get("tags", []):
            if tag.startswith("figure:"):
                image = re.search(r'data:image/(\w+);base64,([^"]+)', str(cell.get("outputs")))
                if not image:
                    raise ValueError(f"{notebook_name}: the cell tagged {tag} shows no figure.")
                figures[f"{tag.removeprefix('figure:')}.{image[1]}"] = b64decode(image[2])
    return figures
