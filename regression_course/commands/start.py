"""`regression-course start`: give a learner their own copy of the lessons."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..files import FileChangedError, read_if_exists, write_atomically, write_new_file
from ..lessons import (
    PROBLEM_DIRECTORY_NAME,
    find_lessons,
    find_notebooks,
    get_relative_path,
    is_problem_set,
)
from .selection import ALL_LESSONS, read_selection, select_notebooks, write_selection
from .updating.base import NotebookJSON, read_blank_copy, serialize_notebook
lazy from .updating.update import update_copies

DEFAULT_DIRECTORY_NAME = "my-work"
GITIGNORE = b"*\n"
NOTEBOOK_HEADER = b'{\n "cells": ['


def choose_work_directory(argument: Path | None) -> Path:
    """Return the directory for `start`'s optional argument, without nesting a second course."""
    configured = os.environ.get("REGRESSION_WORK")
    requested = argument or (Path(configured) if configured else None)
    if requested and (requested.is_absolute() or (argument and argument.exists())):
        return requested.resolve().parent if is_problem_directory(requested) else requested
    default = requested or Path(os.environ.get("REGRESSION_DEFAULT_WORK", DEFAULT_DIRECTORY_NAME))
    for directory in Path.cwd(), *Path.cwd().parents:
        if is_problem_directory(directory):
            continue
        # Inside `mine`, `start mine` means that directory, but `start other` means a new one.
        if argument in (None, Path(directory.name)) and is_work_directory(directory):
            return directory
        if directory == default.absolute().parent and (default.is_absolute() or default.exists()):
            break  # the default is nearer than any directory further up
    return default


def is_work_directory(directory: Path) -> bool:
    """Return whether `start` has filled `directory`. One downloaded lesson is no evidence."""
    paths = list(directory.glob("*.ipynb"))
    if paths and directory.name == DEFAULT_DIRECTORY_NAME:
        return True
    versions = set(map(read_lesson_version, paths)) - {None}
    with suppress(OSError):
        if versions and (directory / ".gitignore").read_bytes().split() == GITIGNORE.split():
            return True
    return len(versions) > 1


def is_problem_directory(directory: Path) -> bool:
    """Return whether `directory` is a work directory's problems/, and not a course of its own."""
    directory = directory.resolve()
    return (
        directory.name == PROBLEM_DIRECTORY_NAME
        and is_work_directory(directory.parent)
        and not any(os.path.exists(directory / path.name) for path in find_lessons())
    )


def copy_lessons(directory: Path, selection: Sequence[str] = (), update: bool = False) -> None:
    """Add the selected notebooks that `directory` lacks, and replace truncated copies.

    `selection` defaults to the last one given. With `update`, also merge newer versions.
    """
    selection = selection or read_selection(directory)
    selected_paths = select_notebooks(selection)
    create_work_directory(directory)
    write_selection(directory, selection)
    copied_count, outdated, unrecognized = 0, {}, []
    for path in find_notebooks():
        destination = directory / get_relative_path(path)
        if path not in selected_paths and not os.path.exists(destination):
            continue
        if is_problem_set(path) and not create_problem_directory(directory):
            break  # the problem sets come last
        lesson, existing_version = read_blank_copy(path), read_lesson_version(destination)
        if existing_version is None:
            if copy_lesson(lesson, destination):
                copied_count += 1
            elif read_lesson_version(destination) is None:
                unrecognized.append(get_relative_path(path))
        elif existing_version != lesson["metadata"]["lesson_version"]:
            outdated[destination] = lesson
    print(f"Your lessons are in {directory} ({copied_count} newly copied).")
    if ALL_LESSONS not in selection:
        print(
            f"Selected lessons: {' '.join(selection)}. For the rest, use --lessons {ALL_LESSONS}."
        )
    if unrecognized:
        print("These are unreadable, or record no lesson version:", *unrecognized, sep="\n  ")
        print("They are unchanged. To get a new one, rename yours and run this again.")
    if update and outdated:
        update_copies(outdated)
    elif update:
        print("No copy needs an update.")
    elif outdated:
        print("The course has a newer version of:", *map(get_relative_path, outdated), sep="\n  ")
        print("Yours are unchanged. To merge your work into the new versions, add --update.")


def create_work_directory(directory: Path) -> None:
    try:
        directory.mkdir(parents=True)
    except FileExistsError:
        if directory.is_dir():
            return
        raise ValueError(f"{directory} is not a directory, so it cannot hold lessons.") from None
    try:
        write_atomically(directory / ".gitignore", GITIGNORE, expected=None)
    except BaseException:
        with suppress(OSError):
            directory.rmdir()  # so that the next run creates it again, with its .gitignore
        raise


def create_problem_directory(directory: Path) -> bool:
    """Return False, and say why, if the learner's own `problems` cannot hold the problem sets."""
    path = directory / PROBLEM_DIRECTORY_NAME
    with suppress(FileExistsError):
        path.mkdir()
    if path.is_dir() and os.access(path, os.W_OK | os.X_OK):
        return True
    print(f"{path} is not a writable directory. Rename it, and start again for the problem sets.")
    return False


def copy_lesson(lesson: NotebookJSON, destination: Path) -> bool:
    """Write `lesson` if `destination` is absent or truncated; else return False."""
    if os.path.lexists(destination) and not destination.is_file():
        return False
    content = serialize_notebook(lesson)
    try:
        existing = read_if_exists(destination)
    except PermissionError:
        return False
    if existing is not None:
        # Jupyter keeps this backup while it saves, and restores it if the save was interrupted.
        if not is_truncated(existing) or destination.with_name(f".~{destination.name}").exists():
            return False
        preserve_work(destination, existing, content)
    try:
        write_atomically(destination, content, expected=existing)
    except FileChangedError:
        return False
    if existing is not None:
        print(f"Replaced {get_relative_path(destination)}, which was empty or truncated.")
    return True


def is_truncated(content: bytes) -> bool:
    """Return whether `content` starts like a notebook, and lacks the closing brace."""
    content = content.replace(b"\r\n", b"\n")
    with suppress(ValueError, RecursionError):
        json.loads(content)
        return False
    return NOTEBOOK_HEADER.startswith(content[: len(NOTEBOOK_HEADER)]) and b"\n}" not in content


def preserve_work(path: Path, truncated: bytes, replacement: bytes) -> None:
    """Save whatever may hold work beside a truncated copy, before it is replaced."""
    checkpoint = read_if_exists(path.parent / f".ipynb_checkpoints/{path.stem}-checkpoint.ipynb")
    # The first save of the replacement would overwrite the checkpoint.
    for content, suffix in (truncated, ".damaged.txt"), (checkpoint, ".checkpoint.ipynb"):
        if content and not replacement.startswith(content):
            saved = write_new_file(path.with_suffix(suffix), content, path.stat().st_mode & 0o777)
            print(f"Kept {get_relative_path(saved)}, which may hold your work on {path.name}.")


def read_lesson_version(path: Path) -> str | None:
    """Return the version that `start` recorded in a copy, or None for any other file."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        if path.is_file():
            return str(json.loads(path.read_bytes())["metadata"]["lesson_version"])
    return None
