"""A file that `--out` or `--feedback` names: validated before the work, and written after it."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from .files import (
    read_if_exists,
    replace_control_characters,
    stage_file,
    write_atomically,
    write_new_file,
)


class OutputFile:
    """A destination that is new, empty, or a command's unmodified earlier output.

    The constructor raises ValueError for any other. Earlier output is recognized by a checksum
    in a hidden file beside it, since a CSV file has no room for one that readers would ignore.
    """

    def __init__(
        self, path: Path, inputs: Iterable[Path], suffixes: tuple[str, ...], option: str = "--out"
    ) -> None:
        self.option = option
        self.path, self.target = path, path.resolve()
        self.checksum_path = self.target.with_name(f".{self.target.name}.sha256")
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise ValueError(f"{path} is an input file. Choose another name for {option}.")
        if path.suffix.lower() not in suffixes or (path.exists() and not path.is_file()):
            raise ValueError(f"{option} must name a {suffixes[0]} file, not {path}.")
        if not self.target.parent.is_dir():
            raise ValueError(f"{option} {path}: the directory {self.target.parent} does not exist.")
        try:
            self._require_writable()
            self.previous = read_if_exists(path)
            checksums = (read_if_exists(self.checksum_path) or b"").split()
        except OSError as error:
            raise ValueError(
                f"{option} {path} cannot be written: {error.strerror}. If a program such as Excel "
                "has it open, close it there; otherwise choose another path."
            ) from None
        if self.previous and _compute_checksum(self.previous) not in checksums:
            reason = (
                "has been modified since this command wrote it"
                if checksums
                else "exists, and has no checksum to show that it is this command's unmodified "
                "output (earlier versions recorded none)"
            )
            raise ValueError(
                f"{option} {path} {reason}. Rename or delete it, or choose another path."
            )

    def write(self, text: str, encoding: str = "utf-8") -> None:
        """Write `text`. On failure, save it elsewhere and raise an OSError that says where."""
        content = text.encode(encoding, errors="replace")
        # Recorded first, and for both versions, so that an interruption leaves a recognized file.
        checksums = b"".join(
            _compute_checksum(version) + b"\n" for version in (content, self.previous) if version
        )
        try:
            self._require_writable()
            recorded = read_if_exists(self.checksum_path)
            write_atomically(self.checksum_path, checksums, expected=recorded)
            write_atomically(self.path, content, expected=self.previous)
        except (OSError, ValueError) as error:
            reason = str(error).rstrip(".")
            if recovery_path := self._write_recovery_file(content):
                raise OSError(f"{reason}. The results are in {recovery_path} instead.") from None
            print(replace_control_characters(text.replace("\r\n", "\n")))
            raise OSError(f"{reason}. No file could be written; the results are above.") from None

    def _require_writable(self) -> None:
        for path in self.path, self.target:
            for lock_name in f"~${path.name}", f".~lock.{path.name}#":  # Excel, LibreOffice
                if os.path.lexists(lock_path := path.with_name(lock_name)):
                    raise ValueError(
                        f"{self.option} {self.path} is open in Excel or LibreOffice. Close it "
                        f"there; if it is closed, delete {lock_path}."
                    )
        if self.target.exists() and not self.target.stat().st_mode & 0o222:
            raise ValueError(f"{self.option} {self.path} is read-only.")
        with stage_file(self.target, b"\n"):  # fails on a full disk, or on a file that is locked
            pass

    def _write_recovery_file(self, content: bytes) -> Path | None:
        name = f"{self.path.stem}.recovered{self.path.suffix}"
        for get_directory in (lambda: self.path.parent), Path.home, tempfile.gettempdir:
            with suppress(OSError, RuntimeError):  # Path.home raises RuntimeError
                # Private, because the results may be, and the directory may be shared.
                return write_new_file(Path(get_directory(), name), content, mode=0o600)
        return None


def _compute_checksum(content: bytes) -> bytes:
    return sha256(content).hexdigest().encode()
