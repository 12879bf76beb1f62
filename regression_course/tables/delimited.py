"""Read delimited text, such as CSV, into a `RawTable`."""

import re
import warnings
from collections.abc import Iterable
from io import BytesIO
from itertools import zip_longest
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes

from .cells import Evidence, Row, is_date, is_missing, parse_number
from .columns import NumberColumn, describe_markers, infer_column, resolve_format
from .layout import DELIMITER_NAMES, HEAD_ROW_COUNT, detect_delimiter, detect_layout, split_lines
from .options import ReadOptions
from .source import RawTable, check_size_limit

MAX_TEXT_CELLS = 200_000_000


def read_delimited_text(data: bytes, path: Path | None, options: ReadOptions) -> RawTable:
    """Detect the layout from the first rows, then parse the whole file with pandas."""
    data, encoding = _convert_to_utf8(data, options.encoding)
    head = data[:2_000_000].splitlines(keepends=True)[:HEAD_ROW_COUNT]
    lines = [line.decode(errors="ignore") for line in head] or [""]  # the cut may split a letter
    delimiter = options.sep
    if directive := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE):  # Excel's convention
        delimiter = delimiter or directive[1]
        lines[0] = "\n"
    delimiter = delimiter or detect_delimiter(lines)
    if len(delimiter) != 1:
        raise ValueError(f"sep must be one character, not {delimiter!r}.")

    rows = split_lines(lines, delimiter)
    header, data_start, title_rows = detect_layout(rows, options.header)
    is_below_title = data_start in title_rows and not lines[data_start - 1].startswith("#")
    if options.header is None and is_below_title:
        raise ValueError(
            f"Row {data_start} has fewer cells than the rows below it. If it is a title, pass "
            "header=0. If it is the header of one column with decimal commas, pass sep=';'."
        )
    last_rows = split_lines(data[-5000:].decode(errors="ignore").splitlines()[1:], delimiter)
    column_count = max(map(len, rows + last_rows))
    if column_count * 997 * data[::997].count(b"\n") > MAX_TEXT_CELLS / 2:  # a fast estimate
        check_size_limit(column_count * data.count(b"\n"), MAX_TEXT_CELLS, "cells")

    # The first data rows determine the decimal mark and the missing markers that pandas is given.
    samples = enumerate(zip_longest(*rows[data_start:]))
    columns = {index: infer_column(pd.Series(cells, dtype=object)) for index, cells in samples}
    numeric = {i: c for i, c in columns.items() if isinstance(c, NumberColumn) and any(c.numbers)}
    cells = {cell for column in numeric.values() for cell in column.cells if isinstance(cell, str)}
    markers = [] if delimiter == " " else sorted(filter(is_missing, cells))
    evidence = [column.evidence for column in numeric.values()]
    # Where commas separate cells, a point is decimal, unless it only ever appears as in 12.500.
    if delimiter in ", " and any(re.fullmatch(r"-?\d*\.(?!\d00$)\d+", cell) for cell in cells):
        evidence.append(Evidence(".", decides_file=True))
    mark = options.decimal or resolve_format(Evidence(), evidence)

    def parse_rows(text_columns: Iterable[int]) -> pd.DataFrame:
        # pandas parses a path in parallel, and a buffer on one core.
        return _read_csv(
            path if path and encoding in ("ascii", "utf_8") else BytesIO(data),
            sep=r"\s+" if delimiter == " " else delimiter,
            names=range(column_count),
            skiprows=data_start,
            dtype=dict.fromkeys(text_columns, str),
            decimal="," if mark == "," != delimiter else ".",
            na_values={i: ["", *markers] if i in numeric else [""] for i in range(column_count)},
            skipinitialspace=any(f"{delimiter} " in line for line in lines),  # a slow option
        )

    # Declaring text columns doubles the time, so do it only if pandas has converted too much:
    # a code, or a number such as 12.500 while the decimal mark is unknown.
    body = parse_rows(text_columns=())
    number_kinds = "iuf" if mark not in (None, delimiter) or b"." not in data else "iu"
    text_columns = [i for i in body if i not in numeric or body[i].dtype.kind not in number_kinds]
    if any(body[index].dtype != "str" for index in text_columns):
        body = parse_rows(text_columns)
    body.index += data_start + 1
    if b'"' in data:
        _reject_stray_quotes(body, delimiter)

    delimiter_name = DELIMITER_NAMES.get(delimiter, repr(delimiter))
    notes = [f"{delimiter_name}-separated" if column_count > 1 else "plain text"]
    if encoding == "cp1252" and options.encoding is None:
        notes.append("Windows-1252 assumed (if letters are wrong, set encoding=)")
    header = _align_header(header, rows[data_start:], delimiter, lines[-1].startswith('"'))
    notes += describe_markers(markers)
    return RawTable(header, body, title_rows, notes, delimiter, evidence)


def _convert_to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text in UTF-8, and the name of its original encoding."""
    if encoding is not None:
        try:
            return data.decode(encoding).lstrip("\ufeff").encode(), encoding
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"encoding={encoding!r} cannot decode the file: {error}.") from None
    if data.isascii() and b"\0" not in data:  # there is nothing to decode
        return data, "ascii"
    # A one-byte sample disables the heuristics, so the first encoding that decodes the data wins.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise ValueError(
            "The file is neither a workbook nor text in a known encoding. "
            "Save it as xlsx or as CSV in UTF-8, or set encoding=."
        )
    return str(match).lstrip("\ufeff").encode(), match.encoding


def _reject_stray_quotes(body: pd.DataFrame, delimiter: str) -> None:
    """Raise if a quoted cell has swallowed whole rows, as between two ditto marks."""
    for _, cells in body.select_dtypes(exclude="number").items():
        for row_number, cell in cells[cells.str.contains("\n", regex=False)].items():
            is_wide = cell.count(delimiter) >= (len(body.columns) - 1) * cell.count("\n")
            pieces = re.split(f"[\r\n{re.escape(delimiter)}]", cell)
            if is_wide and delimiter != " " and any(map(parse_number, pieces)):
                raise ValueError(
                    f"Row {row_number} has a stray quote, which joins it to the rows below: "
                    f"{cell[:40]!r}. Remove the quote, or write out the value that it stands for."
                )


def _align_header(header: Row, rows: list[list[str]], delimiter: str, is_quoted: bool) -> Row:
    """Remove the "# " that `numpy.savetxt` writes, and add the cell that R omits for row names."""
    if header and (match := re.fullmatch(r"#(?: (\w+))?", str(header[0]))):
        if match[1] or delimiter == " ":
            return [match[1], *header[1:]] if match[1] else header[1:]
    elif header and delimiter == " ":
        header[0] = str(header[0]).removeprefix("#")
    names = {row[0] for row in rows if len(row) == len(header) + 1 and row[-1]}
    has_row_names = len(names) == len([*filter(any, rows)]) and not any(map(is_date, names))
    is_r_format = is_quoted or delimiter in " \t"
    return [None, *header] if header and names and has_row_names and is_r_format else header


def _read_csv(source: Path | BytesIO, **arguments: object) -> pd.DataFrame:
    """Call `pd.read_csv`, keeping blank lines so that row numbers match the file's."""
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                source, keep_default_na=False, skip_blank_lines=False, compression=None, **arguments
            )
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The file cannot be parsed: check for a stray quote or separator. {str(error).strip()}"
        ) from None
