import errno
import os
import signal

import pytest

from regression_course.files import FileChangedError, write_atomically, write_new_file


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.txt"


@pytest.fixture(params=["hard links", "no hard links"])
def file_system(request, monkeypatch):
    def refuse_link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse_link)


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_replacing_through_a_symlink_keeps_the_link_and_the_mode(path, mode):
    path.write_bytes(b"old")
    path.chmod(mode)
    link = path.with_name("link")
    link.symlink_to(path.name)
    write_atomically(link, b"new", expected=b"old")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", mode)


def test_replacing_keeps_the_owner_and_group(path):
    path.write_bytes(b"old")
    owner = (
        (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    )
    os.chown(path, *owner)
    write_atomically(path, b"new", expected=b"old")
    assert (path.stat().st_uid, path.stat().st_gid) == owner


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_a_new_file_gets_the_mode_of_the_umask(path, umask, mode, file_system, read_tree):
    previous_umask = os.umask(umask)
    try:
        write_atomically(path, b"new", expected=None)
    finally:
        os.umask(previous_umask)
    assert path.stat().st_mode & 0o777 == mode
    assert read_tree(path.parent) == {path.name: b"new"}


@pytest.mark.usefixtures("default_sigint_handler")
@pytest.mark.parametrize("old", [None, b"old"])
def test_a_failed_write_changes_nothing(path, old, limit_file_size, before_fsync, read_tree):
    if old:
        path.write_bytes(old)
    expected_tree = read_tree(path.parent)
    with pytest.raises(OSError, match="File too large.*file.txt"), limit_file_size(100):
        write_atomically(path, bytes(200), expected=old)
    before_fsync(lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, b"new", expected=old)
    assert read_tree(path.parent) == expected_tree


@pytest.mark.parametrize("old", [None, b"old"])
def test_a_concurrent_edit_is_kept(path, old, before_fsync):
    if old:
        path.write_bytes(old)
    before_fsync(lambda: path.write_bytes(b"edit"))
    with pytest.raises(FileChangedError):
        write_atomically(path, b"new", expected=old)
    assert path.read_bytes() == b"edit"


def test_a_file_created_after_the_last_check_is_kept(path, file_system, monkeypatch):
    link = os.link
    monkeypatch.setattr(os, "link", lambda *paths: (path.write_bytes(b"edit"), link(*paths)))
    with pytest.raises(FileChangedError):
        write_atomically(path, b"new", expected=None)
    assert path.read_bytes() == b"edit"


def test_new_files_are_numbered(path, read_tree):
    for content in b"1", b"2", b"3":
        write_new_file(path, content)
    assert read_tree(path.parent) == {"file.txt": b"1", "file-2.txt": b"2", "file-3.txt": b"3"}
