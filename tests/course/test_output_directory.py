import json
import os
import signal
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from regression_course.publishing import build
from regression_course.publishing.output_directory import MANIFEST_NAME, update_output_directory

FIRST = {"index.html": b"first", "same.css": b"same", "old/deep/a.png": b"a", "mixed/b.png": b"b"}
SECOND = {"index.html": b"second", "same.css": b"same", "new/c.png": bytes(2000)}
USER_FILES = {".git/HEAD": b"main", "CNAME": b"name", "mixed/mine.png": b"mine"}


def write_tree(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory


@pytest.fixture
def site(tmp_path):
    directory = tmp_path / "output/site"
    update_output_directory(write_tree(Path(mkdtemp(dir=tmp_path)), FIRST), directory)
    return write_tree(directory, USER_FILES)


@pytest.fixture
def second_build(tmp_path):
    return write_tree(tmp_path / "second", SECOND)


def test_user_files_stay_and_stale_files_are_deleted(site, second_build, read_tree):
    (site / "index.html").chmod(0o600)
    (site / "empty").mkdir()
    update_output_directory(second_build, site)
    files = read_tree(site)
    del files[MANIFEST_NAME]
    assert files == SECOND | USER_FILES
    assert (site / "index.html").stat().st_mode & 0o777 == 0o600
    assert (site / "empty").is_dir()
    assert not (site / "old").exists()
    assert os.listdir(site.parent) == ["site"]


def test_edited_and_conflicting_files_are_preserved(site, second_build, read_tree, capsys):
    conflicts = {"index.html": b"edited", "new/c.png": b"mine"}
    write_tree(site, conflicts | {"mixed/b.png": b"edited, and stale"})
    update_output_directory(second_build, site)
    assert read_tree(site).items() >= (SECOND | {"mixed/b.png": b"edited, and stale"}).items()
    assert read_tree(site.with_name("site-backup")) == conflicts
    assert str(site.with_name("site-backup")) in capsys.readouterr().out


def test_a_directory_with_no_manifest_loses_nothing(site, second_build, read_tree):
    (site / MANIFEST_NAME).unlink()
    update_output_directory(second_build, site)
    assert read_tree(site).items() >= (FIRST | USER_FILES | SECOND).items()
    assert read_tree(site.with_name("site-backup")) == {"index.html": b"first"}


def test_a_manifest_cannot_delete_outside_the_directory(site, second_build):
    write_tree(site.parent, {"figure.png": b"figure"})
    (site / MANIFEST_NAME).write_text(json.dumps({"../figure.png": sha256(b"figure").hexdigest()}))
    update_output_directory(second_build, site)
    assert (site.parent / "figure.png").exists()


def test_a_failed_write_leaves_the_last_build(site, second_build, limit_file_size, read_tree):
    expected = read_tree(site)
    with pytest.raises(OSError, match="File too large"), limit_file_size(1000):
        update_output_directory(second_build, site)
    assert read_tree(site) == expected
    assert not (site / "new").exists()


@pytest.mark.usefixtures("default_sigint_handler")
@pytest.mark.parametrize("rename_number", [1, 2, 3])
def test_ctrl_c_leaves_the_last_build(site, second_build, rename_number, monkeypatch, read_tree):
    expected, replace, calls = read_tree(site), os.replace, []

    def replace_and_interrupt(*paths):
        calls.append(replace(*paths))
        if len(calls) == rename_number:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(os, "replace", replace_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        update_output_directory(second_build, site)
    assert read_tree(site) == expected


def test_publishing_keeps_user_files(small_course, tmp_path, monkeypatch, read_tree):
    monkeypatch.setattr(build, "execute_notebook", lambda *_, **__: None)
    for path in small_course:
        nbformat.write(new_notebook(cells=[new_markdown_cell("# Title")]), path)
    slides = write_tree(tmp_path / "output/slides", USER_FILES)
    build.publish([], False, True, slides.parent)
    small_course[0].unlink()
    build.publish([], False, True, slides.parent)
    assert {path.stem for path in slides.glob("*.html")} == {"index", "02_b", "03_c"}
    assert read_tree(slides).items() >= USER_FILES.items()
