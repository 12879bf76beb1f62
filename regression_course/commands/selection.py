"""`start --lessons`: the subset of the course that a work directory receives."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..files import read_if_exists, write_atomically
from ..lessons import find_lessons, find_notebooks

SELECTION_FILE_NAME = ".lessons"
ALL_LESSONS = "all"


def select_notebooks(selection: Sequence[str]) -> list[Path]:
    """Return the lessons in `selection`, their problem sets, and the reference notebooks."""
    available = {number for path in find_lessons() if (number := get_number(path)) is not None}
    selected: set[int | None] = {None}
    for term in " ".join(selection).replace(",", " ").split() or [""]:
        if term == ALL_LESSONS:
            selected |= available
            continue
        match = re.fullmatch(r"(\d+)(?:[-–](\d+))?", term)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, -1)
        if first > last or not {first, last} <= available:
            raise ValueError(
                f"--lessons takes numbers or ranges from {min(available)} to {max(available)}, "
                f"such as 1-3 5, or {ALL_LESSONS}; it received {term!r}. "
                "A directory with a numeric name goes before --lessons."
            )
        selected.update(range(first, last + 1))
    return [path for path in find_notebooks() if get_number(path) in selected]


def get_number(path: Path) -> int | None:
    """Return the number of a lesson or a problem set, or None for a reference notebook."""
    match = re.match(r"\d+", path.name)
    return int(match[0]) if match else None


def read_selection(directory: Path) -> list[str]:
    path = directory / SELECTION_FILE_NAME
    if not path.is_file():
        return [ALL_LESSONS]
    try:
        selection = path.read_text("utf-8-sig").split()
        select_notebooks(selection)
    except ValueError as error:
        raise ValueError(f"{path} is invalid; pass --lessons to replace it. {error}") from None
    return selection


def write_selection(directory: Path, selection: Sequence[str]) -> None:
    path = directory / SELECTION_FILE_NAME
    content, existing = f"{' '.join(selection)}\n".encode(), read_if_exists(path)
    if ALL_LESSONS in selection:
        path.unlink(missing_ok=True)
    elif content != existing:
        write_atomically(path, content, expected=existing)
