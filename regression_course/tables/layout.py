"""Detect the delimiter and the header from a file's first rows."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from .cells import Cell, Row, is_blank, is_informative_cell, is_missing, is_number_or_date

type Rows = Sequence[Sequence[Cell]]

HEAD_ROW_COUNT = 200  # rows inspected to detect the layout
DELIMITER_NAMES = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}


class Layout(NamedTuple):
    header: Row  # empty if the file has no header
    data_start: int  # the index of the first data row
    title_rows: list[int]  # the row numbers, from 1, of other text above the data


def split_lines(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(
            f"The file cannot be parsed as a table ({error}). Save it as CSV or xlsx."
        ) from None
    return [[cell.strip() for cell in row] for row in rows]


def detect_delimiter(lines: list[str]) -> str:
    """Return the delimiter with the highest score. In a tie, prefer one in the first line."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    scores = {delimiter: score_delimiter(lines, delimiter) for delimiter in DELIMITER_NAMES}
    # Spaces also occur in prose, so they lose to a delimiter that separates names above values.
    if any(has_header for delimiter, (_, has_header) in scores.items() if delimiter != " "):
        del scores[" "]
    return max(scores, key=lambda key: (scores[key][0], key != " " and key in lines[0]))


def score_delimiter(lines: list[str], delimiter: str) -> tuple[int, bool]:
    """Count the pairs of adjacent lines of the most frequent width, and look for a header."""
    rows = [row for row in split_lines(lines, delimiter) if any(row)]
    pairs = [(row, below) for row, below in pairwise(rows) if len(row) == len(below) > 1]
    if not pairs or (delimiter == " " and not any(map(is_number_or_date, chain(*rows)))):
        return 0, False
    width, count = Counter(len(row) for row, _ in pairs).most_common(1)[0]
    first, *others = (row for row in rows if len(row) == width)
    has_names = not any(map(is_number_or_date, first))
    return count, has_names and count > 1 and any(map(is_number_or_date, others[-1]))


def find_value_columns(rows: Rows) -> list[int]:
    """Return the indices of the value columns: those with at least half numbers or dates."""
    columns = [list(filter(is_informative_cell, cells)) for cells in zip_longest(*rows)]
    return [
        index
        for index, cells in enumerate(columns)
        if cells and 2 * sum(map(is_number_or_date, cells)) >= len(cells)
    ]


def detect_layout(rows: Rows, header: int | None) -> Layout:
    """Locate the header and the data. `header` is the option of `read_table`."""
    nonblank = [index for index, row in enumerate(rows) if not all(map(is_blank, row))]
    if not nonblank:
        raise ValueError("The file is empty.")
    if header is None:
        header_index, data_start = _detect_header(rows)
    elif header == 0:
        header_index = None
        data_start = next((index for index in nonblank if len(rows[index]) > 1), nonblank[0])
    elif header in range(len(rows) + 1):
        header_index, data_start = header - 1, header
    else:
        raise ValueError(
            f"header must be a row number from 1 to {len(rows)}, or 0 for none, not {header!r}."
        )
    title_rows = [index + 1 for index in nonblank if index < data_start and index != header_index]
    return Layout([] if header_index is None else list(rows[header_index]), data_start, title_rows)


def _detect_header(rows: Rows) -> tuple[int | None, int]:
    """Return the index of the header, or None, and the index of the first data row."""
    filled = [{j: cell for j, cell in enumerate(row) if not is_blank(cell)} for row in rows]
    texts = [[*map(str, cells.values())] or [""] for cells in filled]
    # The table's width is the largest cell count that is at least a third as frequent as any.
    widths = Counter(len(row) for row in texts if row[0] and row[0][:2] != "# ") or Counter([1])
    width = max(n for n, count in widths.items() if 3 * count >= max(widths.values()))
    # A sparse column, such as a calculation beside the table, says nothing about the header.
    cell_counts = Counter(chain(*filled))
    cell_counts = Counter({j: cell_counts[j] for j in find_value_columns(rows)})
    value_columns = [j for j, count in cell_counts.items() if 2 * count > max(cell_counts.values())]

    scores: dict[int, tuple[int, ...]] = {}  # of the candidates for the header
    data_rows: list[int] = []
    for index, (cells, text) in enumerate(zip(filled, texts, strict=True)):
        values = [
            is_number_or_date(cells[j]) for j in value_columns if not is_missing(cells.get(j))
        ]
        # A single cell is a title, unless it is a value beside a blank, or a name beside an index.
        is_table_row = values and len(rows[index]) == width and (all(values) or 1 in cells)
        if len(cells) < min(2, width) and not is_table_row:
            continue
        is_names = _is_year_header(rows[index:]) or (not any(values) and (values or not data_rows))
        is_key = text[0].endswith(":") and not text[-1].endswith(":")
        if is_names or (not all(values) and len(cells) >= width and not data_rows):
            # A title can resemble a header, but it has another width, or a blank row follows it.
            names_columns = set(value_columns[1:]) <= cells.keys() and len(cells) >= width - 1
            adjoins_next_row = any(filled[index + 1 : index + 2])
            gap = abs(len(cells) - width)
            is_note = is_key or all(cell.startswith(("(", "[")) for cell in text)  # such as units
            scores[index] = not is_note, bool(is_names), names_columns, adjoins_next_row, -gap
        elif not (is_key or text[0].startswith("# ")):
            data_rows.append(index)
        if sum(len(filled[i]) >= width for i in data_rows) >= 2 or (scores and not value_columns):
            break
    if not scores:
        return None, data_rows[0] if data_rows else 0
    header_index = max(scores, key=scores.__getitem__)
    return header_index, header_index + 1


def _is_year_header(rows: Rows) -> bool:
    """Test whether the first row is like `country, 2021, 2022`, and the second is not."""
    lines = [" ".join(str(c) for c in row[1:] if is_number_or_date(c)) for row in rows[:2]]
    are_years = [bool(re.fullmatch(r"((19|20)\d\d\b ?){2,}", line)) for line in lines]
    return are_years == [True, False] and not is_number_or_date(rows[0][0])
