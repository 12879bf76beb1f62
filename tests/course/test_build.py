import json
import os
import signal
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from regression_course.commands import build
from regression_course.commands.cli import main
from regression_course.lessons import find_notebooks, read_notebook

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def output_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "OUTPUT_DIRECTORY", tmp_path / "output")
    return tmp_path / "output"


@pytest.fixture
def mock_kernel(monkeypatch):
    def execute_notebook(notebook, timeout, fork):
        for cell in notebook.cells:
            cell.execution_count = 1

    monkeypatch.setattr(build, "execute_notebook", execute_notebook)


def write_lesson(path, source):
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    return path.read_bytes()


def test_a_second_build_changes_nothing(tmp_path, read_tree):
    lesson, results = find_notebooks(["02"])[0].copy_into(tmp_path), []
    for _ in range(2):
        assert build.build_lesson(lesson, tmp_path)
        results.append(read_tree(tmp_path))
    assert results[0] == results[1]
    assert set(results[0]) == {lesson.name, "cubic_with_line.png", "cubic_with_fit.png"}
    assert results[0]["cubic_with_fit.png"].startswith(b"\x89PNG")
    assert str(ROOT).encode() not in results[0][lesson.name]


@pytest.mark.filterwarnings("ignore:.*(missing an id|Non-unique cell id)")
@pytest.mark.parametrize("minor_version", [4, 5])
def test_existing_cell_ids_are_kept(small_course, mock_kernel, minor_version):
    cells = [new_code_cell(id=cell_id) for cell_id in ("intro", "new", "cell-000", "intro")]
    del cells[1]["id"]
    path = small_course[0]
    path.write_text(json.dumps(new_notebook() | {"cells": cells, "nbformat_minor": minor_version}))
    assert main(["build", "01"]) == 0
    first_build = path.read_bytes()
    cell_ids = [cell["id"] for cell in json.loads(first_build)["cells"]]
    assert (cell_ids[0], cell_ids[2], len(set(cell_ids))) == ("intro", "cell-000", 4)
    assert main(["build", "01"]) == 0
    assert path.read_bytes() == first_build


@pytest.mark.parametrize(
    ("prefixes", "expected"),
    [
        ("01", "01_a"),
        ("problems/01", "01_x"),
        ("problems", "01_x 02_y"),
        ("02 problems/02", "02_b 02_y"),
        ("", "01_a 02_b 03_c 01_x 02_y"),
    ],
)
def test_prefixes_select_notebooks(small_course, problem_sets, mock_kernel, prefixes, expected):
    assert main(["build", *prefixes.split()]) == 0
    built = [p for p in small_course + problem_sets if read_notebook(p).cells[0].execution_count]
    assert [path.stem for path in built] == expected.split()


def test_a_failed_write_changes_nothing(
    small_course, mock_kernel, limit_file_size, read_tree, capsys
):
    expected = read_tree(small_course[0].parent)
    with limit_file_size(1000):
        assert main(["build"]) == 1
    assert "01_a.ipynb" in capsys.readouterr().err
    assert read_tree(small_course[0].parent) == expected


def test_an_edit_during_the_build_is_kept(small_course, mock_kernel, monkeypatch, capsys):
    execute_notebook, edits = build.execute_notebook, []

    def execute_and_edit(notebook, timeout, fork):
        execute_notebook(notebook, timeout, fork)
        if "01_a" in notebook.cells[0].source:
            edits.append(write_lesson(small_course[0], "my edit"))

    monkeypatch.setattr(build, "execute_notebook", execute_and_edit)
    assert main(["build"]) == 1
    assert "01_a.ipynb changed during the build" in capsys.readouterr().err
    assert [small_course[0].read_bytes()] == edits
    assert [read_notebook(path).cells[0].execution_count for path in small_course[1:]] == [1, 1]


@pytest.mark.parametrize(
    ("source", "timeout", "message"),
    [
        ("import time\ntime.sleep(600)", "1", "'import time' exceeded the timeout of 1 s"),
        ("1 / 0", "120", "01_a.ipynb did not run. ZeroDivisionError"),
        ("import os; os._exit(1)", "120", "01_a.ipynb did not run. Kernel died"),
        ("1", "0", "--timeout must be at least 1"),
    ],
)
def test_a_failing_cell_gets_one_line(small_course, source, timeout, message, capsys):
    expected = write_lesson(small_course[0], source)
    assert main(["build", "01", "--timeout", timeout]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert small_course[0].read_bytes() == expected


def test_a_figure_tag_needs_a_figure():
    notebook = new_notebook(cells=[new_code_cell(metadata={"tags": ["figure:plot"]})])
    with pytest.raises(ValueError, match="a.ipynb: the cell tagged figure:plot shows no figure"):
        build.extract_figures(notebook, "a.ipynb")


def test_ctrl_c_stops_the_kernel(small_course, default_sigint_handler, tmp_path):
    pid_path, finished_path = tmp_path / "pid", tmp_path / "finished"
    source = f"""import os, pathlib, time
pathlib.Path({str(pid_path)!r}).write_text(str(os.getpid()))
os.kill({os.getpid()}, {signal.SIGINT.value})
time.sleep(60)
pathlib.Path({str(finished_path)!r}).touch()"""
    expected = write_lesson(small_course[0], source)
    assert main(["build", "01"]) == 130
    assert not finished_path.exists()
    assert not psutil.pid_exists(int(pid_path.read_text()))
    assert small_course[0].read_bytes() == expected
