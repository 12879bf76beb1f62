"""run.py, with pip and `python -m venv` mocked."""

import ast
import importlib.util
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """A copy of run.py. Its `steps` records each `venv` call and each installed file."""
    for name in "run.py", "pyproject.toml", "requirements.txt", "requirements-dev.txt":
        shutil.copy(ROOT / name, tmp_path)
    specification = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    module.steps = []

    def check_call(command, **_):
        if command[2] == "venv":
            venv.create(command[-1], symlinks=True)
        module.steps.append("venv" if command[2] == "venv" else command[-1])

    monkeypatch.setattr(subprocess, "call", lambda *_, **__: 0)
    monkeypatch.setattr(subprocess, "check_call", check_call)
    return module


def test_it_installs_only_when_the_requirements_change(launcher, tmp_path, monkeypatch):
    for development in False, False, True, False, True:
        launcher.install_requirements(development)
    assert launcher.steps == ["venv", "requirements.txt", "requirements-dev.txt"]

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    (tmp_path / "requirements.txt").write_text("changed")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="did not finish"):
        patch.setattr(subprocess, "check_call", interrupt)
        launcher.main([])
    launcher.install_requirements(False)
    assert launcher.steps[3:] == ["requirements.txt"]


@pytest.mark.parametrize("case", ["other version", "other installation", "missing interpreter"])
def test_the_environment_of_another_python_is_rebuilt(launcher, case):
    launcher.install_requirements(False)
    python, configuration = Path(launcher.PYTHON), launcher.VENV / "pyvenv.cfg"
    if case == "other version":
        configuration.write_text(
            configuration.read_text().replace("version = 3.", "version = 3.13.0 #")
        )
    else:
        python.unlink()
        python.symlink_to(interpreter := launcher.ROOT / "other-python")
        if case == "other installation":
            interpreter.write_text("#!/bin/sh\necho \"'/opt/other'\"")
            interpreter.chmod(0o755)
    (old_package := launcher.VENV / "lib/old_package.py").touch()
    (launcher.VENV / "notes.txt").write_text("mine")
    for _ in range(2):
        launcher.install_requirements(False)
    assert launcher.steps == ["venv", "requirements.txt"] * 2
    assert not old_package.exists()
    assert (launcher.VENV / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("case", ["directory", "file", "symlink"])
def test_anything_else_named_venv_is_kept(launcher, case, tmp_path, read_tree):
    directory = launcher.VENV if case == "directory" else tmp_path / "shared"
    (directory / "lib").mkdir(parents=True)
    (directory / "lib/mine.py").write_text("mine")
    if case == "file":
        launcher.VENV.write_text("the name of an environment")
    elif case == "symlink":
        (directory / "pyvenv.cfg").write_text("version = 3.13.0")
        launcher.VENV.symlink_to(directory)
    expected = read_tree(tmp_path)
    with pytest.raises(SystemExit, match="Move it elsewhere"):
        launcher.main([])
    assert read_tree(tmp_path) == expected


def test_an_old_python_gets_one_line():
    ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))
    code = "import runpy, sys; sys.version_info = (3, 14); runpy.run_path('run.py')"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "needs Python 3.15" in line
    assert "python.org/downloads" in line
