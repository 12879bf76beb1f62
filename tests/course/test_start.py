import os
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from regression_course.commands.cli import main
from regression_course.lessons import NOTEBOOK_DIRECTORY, find_notebooks, read_notebook


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("REGRESSION_WORK", raising=False)
    monkeypatch.delenv("REGRESSION_DEFAULT_WORK", raising=False)


@pytest.fixture
def launch(small_course, monkeypatch):
    """Return a function that runs a command line, and returns JupyterLab's root and options."""
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)

    def run_command(command_line):
        assert main(command_line.split()) == 0
        root_option, _, _, _, *options = calls.pop()
        root = Path(root_option.removeprefix("--ServerApp.root_dir="))
        assert (root / "01_a.ipynb").is_file()
        return root, " ".join(options)

    return run_command


@pytest.fixture
def copy(small_course):
    """The copy of one lesson in a directory that `start` has filled."""
    assert run_start() == 0
    return Path("my-work/02_b.ipynb").resolve()


def run_start(*arguments):
    return main(["start", "--copy-only", *arguments])


def test_every_lesson_is_copied_without_outputs(tmp_path):
    assert run_start("my work") == 0
    copies = list((tmp_path / "my work").rglob("*.ipynb"))
    expected = {
        path.relative_to(NOTEBOOK_DIRECTORY)
        for path in NOTEBOOK_DIRECTORY.rglob("*.ipynb")
        if ".ipynb_checkpoints" not in path.parts
    }
    assert {copy.relative_to(tmp_path / "my work") for copy in copies} == expected
    assert not any(cell.get("outputs") for copy in copies for cell in read_notebook(copy).cells)
    assert (tmp_path / "my work/.gitignore").read_text() == "*\n"


def test_a_worked_copy_is_never_overwritten(copy, small_course, capsys):
    edited = copy.read_bytes().replace(b"padding", b"my answer")
    copy.write_bytes(edited)
    copy.with_name("03_c.ipynb").unlink()
    run_start()
    assert copy.with_name("03_c.ipynb").exists()
    assert "newer" not in capsys.readouterr().out

    lesson = read_notebook(small_course[1])
    lesson.cells[0].source += "!"
    nbformat.write(lesson, small_course[1])
    run_start()
    output = capsys.readouterr().out
    assert f"newer version of:\n  {copy.name}\nYours" in output
    assert "--update" in output
    assert copy.read_bytes() == edited


@pytest.mark.parametrize("is_truncated", [False, True])
def test_a_copy_saved_during_start_is_kept(copy, is_truncated, before_fsync):
    copy.write_bytes(b"") if is_truncated else copy.unlink()
    before_fsync(lambda: copy.write_text("my work"))
    assert run_start() == 0
    assert copy.read_text() == "my work"


@pytest.mark.usefixtures("small_course", "default_sigint_handler")
@pytest.mark.parametrize("write_number", [1, 2, 4])
def test_start_completes_an_interrupted_copy(write_number, before_fsync, read_tree):
    run_start("expected")
    expected = read_tree(Path("expected"))
    before_fsync(lambda: signal.raise_signal(signal.SIGINT), write_number)
    assert run_start() == 130
    partial = read_tree(Path("my-work"))
    assert len(partial) == write_number - 1
    assert partial.items() <= expected.items()
    assert run_start() == 0
    assert read_tree(Path("my-work")) == expected


def test_a_full_disk_leaves_only_complete_lessons(tmp_path, bubblewrap):
    (tmp_path / "disk").mkdir()
    command = [bubblewrap, "--dev-bind", "/", "/", "--size", "131072", "--tmpfs", tmp_path / "disk"]
    script = '"$0" -m regression_course start disk/work --copy-only; cp -r disk/work saved'
    result = subprocess.run([*command, "sh", "-c", script, sys.executable], capture_output=True)
    assert b"No space left on device" in result.stderr
    gitignore, *copies = sorted((tmp_path / "saved").iterdir())
    assert gitignore.name == ".gitignore"
    assert 0 < len(copies) < len(find_notebooks())
    for copy, original in zip(copies, find_notebooks(), strict=False):
        assert len(read_notebook(copy).cells) == len(read_notebook(original).cells)


@pytest.mark.parametrize("length", [0, 1, 5, 300, -3])
def test_a_truncated_blank_copy_is_replaced(copy, length, read_tree, capsys):
    expected = read_tree(copy.parent)
    copy.write_bytes(copy.read_bytes()[:length])
    assert run_start() == 0
    assert read_tree(copy.parent) == expected
    assert f"Replaced {copy.name}" in capsys.readouterr().out


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_truncated_worked_copy_and_its_checkpoint_are_kept(copy, newline, read_tree, capsys):
    blank = copy.read_bytes()
    worked = blank.replace(b"padding", b"my answer").replace(b"\n", newline)
    copy.write_bytes(worked[:1000])
    copy.with_name("02_b.damaged.txt").write_text("from an earlier repair")
    (copy.parent / ".ipynb_checkpoints").mkdir()
    (copy.parent / ".ipynb_checkpoints/02_b-checkpoint.ipynb").write_bytes(worked)
    assert run_start() == 0
    files = read_tree(copy.parent)
    assert files[copy.name] == blank
    assert files["02_b.damaged.txt"] == b"from an earlier repair"
    assert files["02_b.damaged-2.txt"] == worked[:1000]
    assert files["02_b.checkpoint.ipynb"] == worked
    assert "Kept 02_b.damaged-2.txt" in capsys.readouterr().out


@pytest.mark.parametrize("case", ["text", "merge conflict", "no version", "mid-save", "symlink"])
def test_other_unrecognized_files_are_left_and_reported(copy, case, read_tree, capsys):
    content = copy.read_bytes()
    match case:
        case "text":
            copy.write_text("my notes")
        case "merge conflict":
            copy.write_bytes(content.replace(b' "metadata"', b'<<<<<<< HEAD\n "metadata"'))
        case "no version":
            copy.write_bytes(content.replace(b"lesson_version", b"other"))
        case "mid-save":
            copy.with_name(f".~{copy.name}").write_bytes(content)
            copy.write_bytes(b"")
        case "symlink":
            copy.unlink()
            copy.symlink_to("unmounted.ipynb")
    expected = read_tree(copy.parent)
    assert run_start() == 0
    assert read_tree(copy.parent) == expected
    assert f"no lesson version:\n  {copy.name}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command_line", "directory", "options"),
    [
        ("", "my-work", ""),
        ("--port 9999", "my-work", "--port 9999"),
        ("start mine --no-browser", "mine", "--no-browser"),
        ("start --port 9999 mine", "mine", "--port 9999"),
        ("--port=9999 mine", "mine", "--port=9999"),
        ("start --no-browser mine --port 9999", "mine", "--no-browser --port 9999"),
        ("start -y mine", "mine", "-y"),
        ("start --custom-css mine", "mine", "--custom-css"),
        ("start --ServerApp.port 9999 mine", "mine", "--ServerApp.port 9999"),
        ("start --browser firefox", "my-work", "--browser firefox"),
        ("start mine --unknown value", "mine", "--unknown value"),
        ("start --notebook-dir mine", "mine", ""),
        ("start --ServerApp.root_dir=mine", "mine", ""),
        ("start --lessons 1-2 3 mine", "mine", ""),
        ("--lessons=1 3 --port 9999 mine", "mine", "--port 9999"),
        ("start 2027 --lessons 1,3", "2027", ""),
        ("start --lessons all 2nd-try --update", "2nd-try", ""),
        ("start --update mine", "mine", ""),
        ("start --no-browser -- -mine", "-mine", "--no-browser"),
    ],
)
def test_arguments_may_be_in_any_order(launch, command_line, directory, options, tmp_path):
    assert launch(command_line) == (tmp_path / directory, options)
    assert set(os.listdir()) == {"notebooks", directory}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--unknown mine", "could be its value or the directory"),
        ("--lessons", "received ''"),
        ("--lessons mine", "received 'mine'"),
        ("--lessons 1 2027", "from 1 to 3"),
        ("--lessons 3-1", "received '3-1'"),
        ("--lessons 1 2..3", "received '2..3'"),
        ("--lessons 1 - 3", "received '-'"),
        ("one --no-browser two", "one directory"),
        ("one --notebook-dir=two", "one directory"),
        ("notebooks/01_a.ipynb", "not a directory"),
    ],
)
def test_ambiguous_arguments_are_refused(small_course, arguments, message, capsys):
    assert run_start(*arguments.split()) == 1
    assert message in capsys.readouterr().err
    assert os.listdir() == ["notebooks"]


@pytest.mark.parametrize("name", ["my-work", "mine"])
@pytest.mark.parametrize("subdirectory", [".", "notes/week 1"])
def test_start_inside_a_work_directory_uses_it(launch, name, subdirectory, tmp_path, monkeypatch):
    directory = tmp_path / name
    (directory / subdirectory).mkdir(parents=True)  # so `start` writes no .gitignore
    launch(f"start {name}")
    monkeypatch.chdir(directory / subdirectory)
    assert launch("start")[0] == launch(f"start {name}")[0] == directory
    monkeypatch.setenv("REGRESSION_DEFAULT_WORK", str(tmp_path / "clone/my-work"))  # as run.py does
    assert launch("start")[0] == directory
    assert len(list(directory.rglob("01_a.ipynb"))) == 1
    assert launch("start other")[0] == directory / subdirectory / "other"
    monkeypatch.setenv("REGRESSION_WORK", str(tmp_path / "configured"))
    assert launch("start")[0] == tmp_path / "configured"


def test_downloaded_lessons_do_not_hide_the_default_directory(launch, tmp_path, monkeypatch):
    launch("start elsewhere")
    Path("elsewhere/01_a.ipynb").copy_into(tmp_path)
    assert launch("start")[0] == tmp_path / "my-work"

    Path("elsewhere/02_b.ipynb").copy_into(tmp_path)
    (clone := tmp_path / "clone").mkdir()
    monkeypatch.chdir(clone)
    monkeypatch.setenv("REGRESSION_DEFAULT_WORK", str(clone / "my-work"))
    assert launch("start")[0] == clone / "my-work"


def test_problem_sets_join_a_learners_own_files(problem_sets, read_tree, capsys):
    (directory := Path("my-work/problems")).mkdir(parents=True)
    own_files = {"notes.txt": b"my notes", "01_x.ipynb": b'{"cells": [], "metadata": {}}'}
    for name, content in own_files.items():
        (directory / name).write_bytes(content)
    assert run_start() == 0
    assert "no lesson version:\n  problems/01_x.ipynb\n" in capsys.readouterr().out

    worked = (directory / "02_y.ipynb").read_bytes().replace(b"padding", b"my answer")
    (directory / "02_y.ipynb").write_bytes(worked)
    assert run_start() == 0
    assert read_tree(directory) == own_files | {"02_y.ipynb": worked}

    (directory / "02_y.ipynb").write_bytes(worked[:1000])
    assert run_start() == 0
    assert (directory / "02_y.damaged.txt").read_bytes() == worked[:1000]
    assert read_notebook(directory / "02_y.ipynb").cells == read_notebook(problem_sets[1]).cells


@pytest.mark.parametrize("is_symlink", [False, True])
def test_a_file_named_problems_is_kept(problem_sets, is_symlink, capsys):
    (path := Path("my-work/problems")).parent.mkdir()
    path.symlink_to("unmounted") if is_symlink else path.write_text("my list")
    assert run_start() == 0
    assert "problems is not a writable directory" in capsys.readouterr().out
    assert sorted(os.listdir("my-work")) == ["01_a.ipynb", "02_b.ipynb", "03_c.ipynb", "problems"]
    assert path.readlink() == Path("unmounted") if is_symlink else path.read_text() == "my list"


def test_start_nests_no_course_in_the_problem_directory(launch, problem_sets, monkeypatch):
    directory, _ = launch("start mine")
    assert launch("start mine/problems")[0] == directory
    monkeypatch.chdir(directory / "problems")
    assert launch("start")[0] == launch("start .")[0] == launch("start mine")[0] == directory
    assert sorted(os.listdir()) == ["01_x.ipynb", "02_y.ipynb"]


def test_a_work_directory_may_be_named_problems(launch, problem_sets, monkeypatch):
    directory, _ = launch("start problems")
    monkeypatch.chdir(directory)
    assert launch("start")[0] == directory
    assert (directory / "problems/01_x.ipynb").is_file()


def test_a_selection_is_remembered_until_it_is_replaced(problem_sets, small_course, read_tree):
    small_course[0].copy(small_course[0].with_name("glossary.ipynb"))

    def list_copies(*arguments):
        assert run_start(*arguments) == 0
        return {name[:-6] for name in read_tree(Path("my-work")) if name.endswith(".ipynb")}

    expected = {"02_b", "03_c", "glossary", "problems/02_y"}
    assert list_copies("--lessons", "2-3") == list_copies() == expected
    assert list_copies("--lessons", "2") == expected  # no copy is deleted
    Path("my-work/03_c.ipynb").unlink()
    assert list_copies() == expected - {"03_c"}
    assert list_copies("--lessons", "all") == expected | {"01_a", "problems/01_x"}
    Path("my-work/01_a.ipynb").unlink()
    assert "01_a" in list_copies()


def test_jupyterlab_opens_the_first_selected_lesson(small_course, monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    assert main(["start", "--lessons", "2-3"]) == 0
    assert "--LabApp.default_url=/lab/tree/02_b.ipynb" in calls[0]


def test_an_invalid_stored_selection_is_reported_and_can_be_replaced(copy, capsys):
    copy.with_name(".lessons").write_text("1 to 3")
    assert run_start() == 1
    assert ".lessons is invalid" in capsys.readouterr().err
    assert run_start("--lessons", "1") == run_start() == 0
