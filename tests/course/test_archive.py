"""The archive of the course that the site offers."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from regression_course.lessons import find_notebooks
from regression_course.publishing.archive import write_archive

ROOT = Path(__file__).parents[2]
WRITE_ARCHIVE = (
    "import pathlib, regression_course.publishing.archive as archive;"
    "archive.write_archive(pathlib.Path()); print(archive.START_COMMANDS)"
)


def unpack_archive(directory):
    shutil.unpack_archive(directory / "regression-course.zip", directory)
    return directory / "regression-course"


def list_archive(directory):
    with ZipFile(directory / "regression-course.zip") as archive:
        return {name.removeprefix("regression-course/") for name in archive.namelist()}


def run_python(import_directory, working_directory, *arguments):
    environment = os.environ | {"PYTHONPATH": str(import_directory)}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=working_directory, env=environment, text=True)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    directory = tmp_path_factory.mktemp("archive")
    write_archive(directory)
    return unpack_archive(directory)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="It lists the files that git tracks.")
def test_archive_has_every_file_of_the_packages_and_of_the_installation(checkout):
    command = ["git", "ls-files", "regression_utils", "regression_course", "data", "docs"]
    expected = set(subprocess.check_output(command, cwd=ROOT, text=True).splitlines())
    expected |= {"run.py", "pyproject.toml", "requirements.txt", "requirements-dev.txt"}
    assert expected | {"README.md", "LICENSE"} <= list_archive(checkout.parent)


def test_unpacked_course_copies_its_notebooks(checkout, tmp_path):
    run_python(checkout, tmp_path, "-m", "regression_course", "start", "mine", "--copy-only")
    assert len(list((tmp_path / "mine").rglob("*.ipynb"))) == len(find_notebooks())


def test_a_users_files_are_excluded(checkout, tmp_path):
    copy = shutil.copytree(checkout, tmp_path / "copy")
    for name in (
        ".git/config",
        ".venv/lib/module.py",
        "my-work/01_linear_regression.ipynb",
        "grades.csv",
        "homework.py",
        "data/grades.csv",
        "docs/exam.md",
        "output/site/index.html",
        "notebooks/.ipynb_checkpoints/glossary-checkpoint.ipynb",
        "notebooks/submissions/student.ipynb",
        "regression_course/grades.csv",
        "regression_course/feedback.html",
        "regression_course/.hidden.py",
        "regression_course/submissions/student.py",
    ):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_text("private")
    assert run_python(copy, tmp_path, "-c", WRITE_ARCHIVE) == "python3 run.py\n"
    assert list_archive(tmp_path) == list_archive(checkout.parent)


def test_archive_of_an_installed_course_is_a_project(checkout, tmp_path):
    site_packages = tmp_path / "site-packages"
    for source, destination in {
        "regression_course": "regression_course",
        "regression_utils": "regression_utils",
        "notebooks": "regression_course/notebooks",
        "data": "regression_utils/data",
    }.items():
        shutil.copytree(checkout / source, site_packages / destination)
    assert run_python(site_packages, tmp_path, "-c", WRITE_ARCHIVE).startswith("pip install .")

    project = unpack_archive(tmp_path)
    actual, expected = (
        tomllib.loads((directory / "pyproject.toml").read_text("utf-8"))["project"]
        for directory in (project, ROOT)
    )
    assert actual["scripts"] == expected["scripts"]
    assert "numpy>=" in " ".join(actual["dependencies"])
    assert "sphinx" not in " ".join(actual["dependencies"])
    assert (project / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert len(list(project.glob("regression_course/notebooks/**/*.ipynb"))) == len(
        find_notebooks()
    )
    assert (project / "regression_utils/data/restaurants.csv").is_file()
