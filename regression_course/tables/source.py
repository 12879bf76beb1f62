"""Read the bytes of a path, an upload or a file object, within the size limits."""

from collections.abc import Buffer, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import Reader
from pathlib import Path, PureWindowsPath
from typing import Protocol, cast

import pandas as pd

from .cells import Evidence, Row

MAX_BYTES = 250_000_000

type UploadedFile = Mapping[str, object]


class UploadWidget(Protocol):
    """The attributes of `ipywidgets.FileUpload` that the reader uses."""

    accept: str
    value: tuple[UploadedFile, ...]


type Upload = UploadWidget | tuple[UploadedFile, ...] | UploadedFile
type TableSource = str | Path | Buffer | Reader[bytes] | Upload


@dataclass
class RawTable:
    """A file's cells, before type inference. Rows are numbered from 1, as in a spreadsheet."""

    header: Row  # empty if the file has no header
    body: pd.DataFrame  # pandas may already have converted columns of unformatted numbers
    title_rows: list[int]
    notes: list[str]  # what was assumed, such as the sheet or the delimiter
    delimiter: str | None = None
    decimal_evidence: list[Evidence] = field(default_factory=list)  # of the converted columns
    sheet: str | None = None
    units: dict[int, dict[int, str]] = field(default_factory=dict)  # by column index and row
    errors: dict[int, str] = field(default_factory=dict)  # by column index


def read_source(source: TableSource) -> tuple[bytes, str]:
    """Return the file's content, and its base name, which is empty if unknown."""
    content: object = source
    if isinstance(source, tuple) or hasattr(source, "accept"):  # a FileUpload, or its value
        files = cast(tuple[UploadedFile, ...], getattr(source, "value", source))
        if len(files) != 1:
            raise ValueError(f"The upload has {len(files)} files. Upload one file first.")
        content = files[0]
    name = getattr(content, "name", "")
    if isinstance(content, Mapping):
        content, name = content["content"], content.get("name")
    if isinstance(content, str | Path):
        path = Path(content).expanduser()
        if not path.is_file():
            raise ValueError(f"There is no file {str(path)!r}. Check its name and its directory.")
        check_size_limit(path.stat().st_size, MAX_BYTES, "bytes")
        return path.read_bytes(), path.name
    if hasattr(content, "read"):
        content = content.read(MAX_BYTES + 1)
    if not isinstance(content, bytes | bytearray | memoryview):
        raise ValueError(
            "path must be a file's path, an upload, bytes or a file opened in binary mode, "
            f"not {type(source).__name__}."
        )
    check_size_limit(len(content), MAX_BYTES, "bytes")
    return bytes(content), PureWindowsPath(name).name if isinstance(name, str) else ""


@contextmanager
def name_sheet_in_errors(sheet: str | None) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Sheet {sheet!r}: {error}" if sheet else str(error)) from None


def check_size_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"The file exceeds the limit of {limit:,} {unit}. Save fewer rows or columns."
        )
