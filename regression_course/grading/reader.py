"""Read the submissions in a directory, a zip file or one notebook. Nothing is extracted to disk."""

import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo, is_zipfile

from .submission import Submission, parse_submission

MAX_NOTEBOOK_BYTES = 50_000_000
# Uncompressed sizes: of the zip file that the command names, and of one that a student submitted.
MAX_CLASS_ZIP_BYTES, MAX_STUDENT_ZIP_BYTES = 2_000_000_000, 200_000_000
MAX_ZIP_DEPTH = 2
LINK_ERROR = "it is a link, which is not followed"


@dataclass
class SubmissionReader:
    """Collects a submission for each notebook, and for each entry that may hide one."""

    submissions: list[Submission] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)  # of files that are not notebooks
    remaining_bytes: int = 0  # of the current student's zip file, including those inside it

    def read_source(self, source: Path) -> None:
        if source.is_dir():
            self._read_directory(source, "")
        elif source.suffix.lower() == ".ipynb":
            self._read_file(source.name, source.stat().st_size, source.read_bytes, depth=0)
        elif is_zipfile(source):
            try:
                self._read_zip(source, "", depth=0)
            except Exception as error:  # zipfile raises many types for a damaged file
                raise ValueError(f"{source} cannot be read: {error}.") from None
        else:
            raise ValueError(f"{source} is not a directory, a notebook or a readable zip file.")
        names = {submission.name for submission in self.submissions}
        self.submissions = [each for each in self.submissions if not is_checkpoint(each, names)]

    def _read_directory(self, directory: Path, prefix: str) -> None:
        for path in sorted(directory.iterdir()):
            name = prefix + path.name
            if is_metadata(name):
                continue
            try:
                status = path.lstat()
                if stat.S_ISDIR(status.st_mode):
                    self._read_directory(path, f"{name}/")
                elif stat.S_ISREG(status.st_mode):
                    self._read_file(name, status.st_size, path.read_bytes, depth=0)
                elif path.is_dir() or may_hold_notebook(name):
                    error = LINK_ERROR if path.is_symlink() else "it is not a regular file"
                    self.submissions.append(Submission(name, error=error))
            except OSError as error:
                self._add_unreadable(name, error.strerror)

    def _read_zip(self, file: Path | BytesIO, prefix: str, depth: int) -> None:
        with ZipFile(file) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            size = sum(member.file_size for member in members)
            if size > (self.remaining_bytes if depth else MAX_CLASS_ZIP_BYTES):
                limit = MAX_STUDENT_ZIP_BYTES if depth else MAX_CLASS_ZIP_BYTES
                raise ValueError(f"it unpacks to over {limit:,} bytes")
            self.remaining_bytes -= size
            for member in members:
                name = prefix + member.filename.replace("\\", "/").lstrip("/")
                if name.endswith("/") or is_metadata(name):
                    continue
                if not stat.S_ISLNK(member.external_attr >> 16):
                    read = partial(read_member, archive, member)
                    self._read_file(name, member.file_size, read, depth)
                elif may_hold_notebook(name):
                    self.submissions.append(Submission(name, error=LINK_ERROR))

    def _read_file(self, name: str, size: int, read: Callable[[], bytes], depth: int) -> None:
        file_name = PurePosixPath(name).name.lower()
        try:
            if file_name.endswith(".zip"):
                self._read_student_zip(name, size, read, depth)
            elif file_name.endswith(".ipynb"):
                require_size(size, MAX_NOTEBOOK_BYTES)
                self.submissions.append(parse_submission(name, read()))
            # A browser may save a notebook as x.ipynb.json, but x.ipynb.pdf is not one.
            elif ".ipynb" in file_name and size <= MAX_NOTEBOOK_BYTES and read()[:1] == b"{":
                self.submissions.append(parse_submission(name, read()))
            else:
                self.other_names.append(name)
        except Exception as error:  # zipfile raises many types for a damaged file
            self._add_unreadable(name, getattr(error, "strerror", None) or error)

    def _read_student_zip(
        self, name: str, size: int, read: Callable[[], bytes], depth: int
    ) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise ValueError("it is nested in too many zip files")
        require_size(size, MAX_STUDENT_ZIP_BYTES)
        if depth == 0:
            self.remaining_bytes = MAX_STUDENT_ZIP_BYTES
        previous_count = len(self.submissions)
        self._read_zip(BytesIO(read()), f"{name}/", depth + 1)
        if len(self.submissions) == previous_count:
            self.submissions.append(Submission(name, error="it holds no notebook"))

    def _add_unreadable(self, name: str, reason: object) -> None:
        self.submissions.append(Submission(name, error=f"it cannot be read: {reason}"))


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    """Decompress no more than the size that the member declares."""
    if member.flag_bits & 1:
        raise ValueError("it is encrypted")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others have no output limit
        raise ValueError("its compression method is not Deflate")
    with archive.open(member) as file:
        return file.read(member.file_size)


def require_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"it is over {limit:,} bytes")


def may_hold_notebook(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in ("", ".ipynb", ".zip")


def is_metadata(name: str) -> bool:
    """Match hidden files and directories, such as ._x.ipynb and .ipynb_checkpoints."""
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)


def is_checkpoint(submission: Submission, names: set[str]) -> bool:
    """Match a checkpoint that was copied beside its notebook."""
    stem = submission.name.removesuffix("-checkpoint.ipynb")
    return stem != submission.name and f"{stem}.ipynb" in names
