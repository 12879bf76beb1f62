import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from regression_course.commands.cli import main
from regression_course.grading import sandbox
from regression_course.lessons import find_notebooks
from regression_utils.datasets.bundled import DATA

ROOT = Path(__file__).parents[2]
# For each layout: the installation, and a symlink (link, target) through which it is reached.
LAYOUTS = {
    "pyenv": ("opt/python", ".pyenv/versions/3.15", "opt/python"),
    "uv": ("uv/python/cpython-3.15.1", "uv/python/cpython-3.15", "uv/python/cpython-3.15.1"),
    "conda": ("disk/conda/envs/course", "miniforge", "disk/conda"),
}
LIST_VISIBLE = "import os, ssl, sys, zlib; print(*filter(os.path.exists, sys.argv[1:]), sep='\\n')"


def find_visible_paths(*paths):
    output = sandbox.run_in_sandbox(["-c", LIST_VISIBLE, *map(str, paths)])
    return [Path(line) for line in output.decode().splitlines() if line]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_works_with_a_symlinked_installation(layout, tmp_path, bubblewrap):
    prefix, link, target = (tmp_path / path for path in LAYOUTS[layout])
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(sys._base_executable, prefix / "bin/python3")
    (prefix / "lib").symlink_to(Path(sys.base_prefix, "lib").resolve())
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
    python = link / prefix.relative_to(target) / "bin/python3"
    if layout != "conda":  # the other two are used through a virtual environment
        copies = ["--copies"] if layout == "pyenv" else []
        subprocess.run(
            [python, "-m", "venv", "--without-pip", *copies, tmp_path / "env"], check=True
        )
        python = tmp_path / "env/bin/python"
    (private := prefix / "credentials.txt").touch()

    arguments = ["-c", LIST_VISIBLE, str(prefix / "lib"), str(private)]
    code = f"""from regression_course.grading.sandbox import run_in_sandbox
print(run_in_sandbox({arguments}).decode(), end="")"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *site.getsitepackages()])}
    output = subprocess.check_output([python, "-c", code], env=environment, text=True)
    assert output.splitlines() == [str(prefix / "lib")]


def test_it_exposes_only_the_packages_in_use(bubblewrap):
    base_packages = [
        path
        for directory in site.getsitepackages([os.path.realpath(sys.base_prefix)])
        if directory not in sandbox.get_site_packages()
        for path in Path(directory).glob("*")
    ]
    package = ROOT.resolve() / "regression_course"
    assert find_visible_paths(package, ROOT / "README.md", *base_packages) == [package]


def test_it_exposes_the_bundled_data_but_no_other(tmp_path, monkeypatch, bubblewrap):
    tracked = subprocess.run(["git", "ls-files", "*.csv"], cwd=DATA, capture_output=True, text=True)
    data = DATA.copy(tmp_path / "data")
    bundled = [data / name for name in tracked.stdout.splitlines() or ["restaurants.csv"]]
    (data / "gradebook.csv").touch()
    monkeypatch.setattr(sandbox, "DATA", data)
    assert find_visible_paths(*bundled, data / "gradebook.csv") == bundled


@pytest.mark.parametrize("is_installed", [False, True])
def test_grade_reports_why_the_sandbox_failed(is_installed, tmp_path, monkeypatch, capsys, request):
    if is_installed:
        request.getfixturevalue("bubblewrap")
        monkeypatch.setattr(sys, "_base_executable", str(tmp_path / "absent"))
    else:
        monkeypatch.setattr(shutil, "which", lambda name: str(tmp_path / "absent"))
    notebook = find_notebooks(["03"])[0].copy_into(tmp_path)
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "grades.csv")]) == 1
    message = capsys.readouterr().err
    assert ("bwrap: execvp" in message) == is_installed
    assert ("Install bubblewrap" in message) != is_installed
    assert "--unsandboxed" in message
    assert list(tmp_path.iterdir()) == [notebook]
