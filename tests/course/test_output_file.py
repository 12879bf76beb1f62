"""The rules for `--out`, through both commands that have it."""

import errno
import json
import os
import signal
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from regression_course.commands import fit
from regression_course.commands.cli import main
from regression_course.grading import gradebook
from regression_course.output_file import OutputFile


@pytest.fixture(params=["fit", "grade"])
def command(request, tmp_path, monkeypatch):
    """A command whose work is a mock, `work`, and whose output contains `result`."""
    monkeypatch.chdir(tmp_path)
    for name in "class", "results", "home", "temporary":
        Path(name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    work = MagicMock()
    if request.param == "fit":
        work.return_value = MagicMock(**{"html.return_value": "<p>Zoë</p>"}), []
        monkeypatch.setattr(fit, "create_report", work)
        arguments, out = ["fit", "data.csv", "--y", "y", "--x", "x"], Path("results/out.html")
    else:
        Path("class/Zoë.ipynb").write_text(json.dumps({"cells": []}))
        monkeypatch.setattr(gradebook, "grade_submission", work)
        arguments, out = ["grade", "class", "--lesson=03", "--unsandboxed"], Path("results/out.csv")
    return SimpleNamespace(
        run=lambda path=out: main([*arguments, "--out", str(path)]),
        work=work,
        out=out,
        result="Zoë",
    )


@pytest.fixture
def assert_refused(command, read_tree, capsys):
    def check_refusal(message, path=command.out):
        expected = read_tree(Path())
        command.work.reset_mock()
        assert command.run(path) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert message in line
        assert not command.work.called
        assert read_tree(Path()) == expected

    return check_refusal


def run_during_work(command, action):
    command.work.side_effect = lambda *_: (action(), command.work.return_value)[1]


def test_earlier_output_is_replaced_through_a_symlink_with_its_mode(command):
    OutputFile(command.out, [], (command.out.suffix,)).write("earlier")
    command.out.chmod(0o600)
    (link := Path(command.out.name)).symlink_to(command.out)
    assert command.run(link) == command.run() == 0
    assert link.is_symlink()
    assert command.result in command.out.read_text("utf-8")
    assert command.out.stat().st_mode & 0o777 == 0o600


def test_an_empty_file_is_replaced(command):
    command.out.touch()
    assert command.run() == 0
    assert command.result in command.out.read_text("utf-8")


def test_a_file_with_no_checksum_is_refused(command, assert_refused):
    command.out.write_text("name,exam\nstudent,71\n")
    assert_refused("has no checksum")


@pytest.mark.parametrize(
    "edit",
    [lambda old: old + b"a note", lambda old: old.replace(b"Zo", b"Jo"), lambda old: old[:-2]],
    ids=["appended", "same length", "shortened"],
)
def test_modified_output_is_refused(command, edit, assert_refused):
    assert command.run() == 0
    command.out.write_bytes(edit(command.out.read_bytes()))
    assert_refused("has been modified")


@pytest.mark.parametrize("lock_name", ["~${}", ".~lock.{}#"])
def test_a_lock_file_is_refused(command, lock_name, assert_refused):
    assert command.run() == 0
    command.out.with_name(lock_name.format(command.out.name)).touch()
    assert_refused("is open in Excel or LibreOffice")


def test_a_sharing_violation_is_refused(command, assert_refused, monkeypatch):
    assert command.run() == 0
    open_path = Path.open

    def open_like_windows(path, mode="r", *arguments, **keywords):
        if path.name == command.out.name and mode != "rb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_path(path, mode, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", open_like_windows)
    assert_refused("If a program such as Excel has it open")


def test_unwritable_paths_are_refused(command, assert_refused, limit_file_size):
    with limit_file_size(0):
        assert_refused("cannot be written: File too large")
    assert_refused("does not exist", "absent" / command.out)
    assert_refused("must name a", command.out.with_suffix(".xlsx"))
    os.mkfifo(fifo := command.out.with_stem("fifo"))
    assert_refused("must name a", fifo)
    command.out.touch(mode=0o444)
    assert_refused("is read-only")


@pytest.mark.parametrize("event", ["created", "edited", "opened"])
def test_a_conflict_during_the_work_loses_nothing(command, event, capsys):
    if event != "created":
        OutputFile(command.out, [], (command.out.suffix,)).write("earlier")
    path = command.out.with_name(f"~${command.out.name}") if event == "opened" else command.out
    run_during_work(command, lambda: path.write_text("mine"))
    assert command.run() == 1
    assert command.out.read_text() == ("earlier" if event == "opened" else "mine")
    recovered = command.out.with_stem("out.recovered")
    assert f"The results are in {recovered}" in capsys.readouterr().err
    assert command.result in recovered.read_text("utf-8")
    assert recovered.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("removed", "expected"), [("results", "home"), ("results home", "temporary")]
)
def test_results_are_saved_in_another_directory(command, removed, expected, capsys):
    run_during_work(command, lambda: [os.rmdir(name) for name in removed.split()])
    assert command.run() == 1
    (recovered,) = Path(expected).resolve().iterdir()
    assert str(recovered) in capsys.readouterr().err
    assert command.result in recovered.read_text("utf-8")


def test_results_are_printed_if_every_disk_is_full(tmp_path, limit_file_size, capsys, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    output_file = OutputFile(tmp_path / "out.csv", [], (".csv",))
    with pytest.raises(OSError, match="the results are above"), limit_file_size(2):
        output_file.write("a,b\r\n1,2\r\n")
    assert "a,b\n1,2\n" in capsys.readouterr().out
    assert not os.listdir(tmp_path)


@pytest.mark.usefixtures("default_sigint_handler")
@pytest.mark.parametrize("write_number", [2, 3], ids=["checksum", "output"])
def test_an_interrupted_write_leaves_replaceable_output(tmp_path, write_number, before_fsync):
    path = tmp_path / "out.csv"
    OutputFile(path, [], (".csv",)).write("first")
    output_file = OutputFile(path, [], (".csv",))
    before_fsync(lambda: signal.raise_signal(signal.SIGINT), write_number)
    with pytest.raises(KeyboardInterrupt):
        output_file.write("second")
    assert path.read_text() == "first"
    OutputFile(path, [], (".csv",)).write("third")
    assert path.read_text() == "third"
