"""Replace a worked copy with its merge, keep the earlier file, and report what was done."""

import json
from collections import Counter
from pathlib import Path

from ...files import write_atomically, write_new_file
from ...lessons import get_relative_path
from ..jupyter import find_open_notebooks
from .base import NotebookJSON, read_base, serialize_notebook
from .merge import MergeResult, NotebookMerge
from .notes import NOTE_HEADING

BACKUP_SUFFIX = ".before-update.ipynb"
CELL_TYPES = {"code", "markdown", "raw"}


def update_copies(lessons: dict[Path, NotebookJSON]) -> None:
    """Merge each lesson into the copy at its path. One failure does not stop the others."""
    open_paths = find_open_notebooks(list(lessons))
    has_warnings = False
    for path, lesson in lessons.items():
        name = get_relative_path(path)
        if path in open_paths:
            print(
                f"Did not update {name}: a running JupyterLab may have unsaved changes to it. "
                "Save it, choose File > Close and Shut Down Notebook or stop JupyterLab, and run "
                "--update again."
            )
            continue
        try:
            result, backup_path = update_copy(path, lesson)
        except (OSError, ValueError) as error:
            print(f"Did not update {name}: {error}")
            continue
        counts = ", ".join(f"{label}: {count}" for label, count in (+result.counts).items())
        print(f"Updated {name} ({counts})." if counts else f"Updated {name}.")
        print(f"  The earlier file is {backup_path.name}.")
        for warning, count in Counter(result.warnings).items():
            print(f"  Note: {warning}" + (f" ({count} cells)." if count > 1 else "."))
            has_warnings = True
    if has_warnings:
        print(f'Search those notebooks for "{NOTE_HEADING}" to find each cell.')


def update_copy(path: Path, lesson: NotebookJSON) -> tuple[MergeResult, Path]:
    """Return the merge that was written to `path`, and the path of the earlier file."""
    content = path.read_bytes()
    try:
        copy = json.loads(content)
        if (base := read_base(copy)) is None:
            raise ValueError(
                "its version is unknown. To get a new copy, rename it and start again."
            )
        if unknown_types := {cell["cell_type"] for cell in copy["cells"]} - CELL_TYPES:
            raise ValueError(f"it is not a valid notebook (cell types {unknown_types}).")
        result = NotebookMerge(base, copy["cells"], lesson["cells"]).compute_result()
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not a valid notebook ({error!r}).") from None
    metadata = copy["metadata"] | {
        key: lesson["metadata"][key] for key in ("lesson_version", "lesson_base")
    }
    merged = serialize_notebook(lesson | {"cells": result.cells, "metadata": metadata})
    mode = path.stat().st_mode & 0o777
    backup_path = write_new_file(path.with_suffix(BACKUP_SUFFIX), content, mode)
    try:
        write_atomically(path, merged, expected=content)
    except OSError:
        backup_path.unlink()  # the copy was not replaced
        raise
    return result, backup_path
