import os
import shutil
import signal
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from regression_course import lessons


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    """Replace the lessons with three small notebooks, and return their paths."""
    directory = tmp_path / "notebooks"
    directory.mkdir()
    for name in "01_a", "02_b", "03_c":
        cells = [new_code_cell(f"name = '{name} é'  # " + "padding " * 500)]
        nbformat.write(new_notebook(cells=cells), directory / f"{name}.ipynb")
    monkeypatch.setattr(lessons, "NOTEBOOK_DIRECTORY", directory)
    return sorted(directory.iterdir())


@pytest.fixture
def problem_sets(small_course):
    """Add two problem sets to the small course, and return their paths."""
    directory = small_course[0].with_name("problems")
    directory.mkdir()
    for name in "01_x", "02_y":
        cells = [new_code_cell(f"name = '{name}'  # " + "padding " * 500)]
        nbformat.write(new_notebook(cells=cells), directory / f"{name}.ipynb")
    return sorted(directory.iterdir())


@pytest.fixture
def limit_file_size():
    """Return a context manager in which the kernel fails any write past `byte_count`."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def apply_limit(byte_count):
        soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, hard))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))

    return apply_limit


@pytest.fixture
def default_sigint_handler():
    """Make SIGINT raise KeyboardInterrupt, which it does not in a background job."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def before_fsync(monkeypatch):
    """Return a function that schedules `action` for the middle of the nth file write from now."""
    fsync = os.fsync

    def schedule_action(action, call_number=1):
        calls = []

        def run_fsync(file_descriptor):
            calls.append(file_descriptor)
            if len(calls) == call_number:
                action()
            fsync(file_descriptor)

        monkeypatch.setattr(os, "fsync", run_fsync)

    return schedule_action


@pytest.fixture(scope="session")
def read_tree():
    """Return a function that maps each file under a directory to its content."""
    return lambda directory: {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


@pytest.fixture(scope="session")
def bubblewrap(unavailable):
    return shutil.which("bwrap") or unavailable("no bubblewrap, which the sandbox needs")
