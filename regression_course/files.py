"""The atomic write that every command uses."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


class FileChangedError(OSError):
    """Another process created, changed or removed a file after it was read."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} changed while this command ran.")


def read_if_exists(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_atomically(
    path: Path, content: bytes, *, expected: bytes | None, mode: int = 0o666
) -> None:
    """Write all of `content` to `path` or to the target of its symlink, or change nothing.

    `expected` is what the caller last read there, or None for no file; anything else raises
    FileChangedError. An existing file keeps its mode, and a new one gets `mode` less the umask.
    """
    target = path.resolve()
    with stage_file(target, content, mode) as staged:
        if read_if_exists(target) != expected:
            raise FileChangedError(path)
        if expected is not None:
            staged.replace(target)
            return
        try:
            _create_exclusively(staged, target)
        except FileExistsError:
            raise FileChangedError(path) from None


def write_new_file(path: Path, content: bytes, mode: int = 0o666) -> Path:
    """Write to `path`, or to the first unused numbered variant of it. Return the path used."""
    while True:
        candidate = find_unused_path(path)
        with suppress(FileChangedError):
            write_atomically(candidate, content, expected=None, mode=mode)
            return candidate


def find_unused_path(path: Path) -> Path:
    """Return the first of name.ext, name-2.ext, name-3.ext, ... that does not exist."""
    candidates = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))


@contextmanager
def stage_file(target: Path, content: bytes, mode: int = 0o666) -> Iterator[Path]:
    """Yield a temporary file that holds `content` and is ready to be renamed to `target`."""
    staged = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        try:
            _write_like(target, staged, content, mode)
        except OSError as error:  # report the user's path, not the temporary one
            raise OSError(error.errno, error.strerror or str(error), str(target)) from None
        yield staged
    finally:
        with suppress(OSError):
            staged.unlink()


def _write_like(target: Path, staged: Path, content: bytes, mode: int) -> None:
    """Create `staged` with the mode and owner of `target`, if that exists."""
    status = None
    if target.exists():
        target.open("r+b").close()  # a rename would bypass the file's write protection
        status, mode = target.stat(), 0o600
    with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if status and os.name == "posix":
            with suppress(OSError):  # only root may change the owner, and FAT stores none
                os.chown(staged, -1, status.st_gid)
                os.chown(staged, status.st_uid, -1)
        if status and staged.stat().st_mode != status.st_mode:
            staged.chmod(stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _create_exclusively(staged: Path, target: Path) -> None:
    try:
        os.link(staged, target)  # unlike a rename, this fails if the target exists
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no hard links
        target.touch(exist_ok=False)
        staged.replace(target)


def replace_control_characters(text: object) -> str:
    """Replace the characters that a terminal would interpret with spaces, except newlines."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))
