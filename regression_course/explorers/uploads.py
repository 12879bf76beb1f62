"""Read the files that a learner gives to `your_data`, and find the columns that it can plot."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from ..tables.options import ReadOptions
from ..tables.reader import TableSource, read_table_with_note


class UploadReader:
    """Reads a series of files. `options` belong to the first, and to later files of its name."""

    def __init__(self, options: dict[str, Any]) -> None:
        ReadOptions(**options)  # rejects an invalid option before any upload
        self._options = options
        self._first_name: str | None = None

    def read_source(self, source: TableSource) -> tuple[pd.DataFrame, str]:
        table, note = read_plottable_table(source, self._options)
        self._first_name = table.attrs.get("source", "")
        return table, note

    def read_upload(self, file: dict[str, Any]) -> tuple[pd.DataFrame, str]:
        if not self._options or self._first_name not in (None, file["name"]):
            return read_plottable_table(file, {})
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._options.items())
        try:
            table, note = self.read_source(file)
        except ValueError as error:  # the cell may still hold the options of an earlier file
            try:
                table, note = read_plottable_table(file, {})
            except ValueError:
                raise ValueError(f"With {arguments}: {error}") from None
            return table, f"{note} Ignored {arguments}, which gave: {error}"
        return table, f"{note} Used {arguments}."


def read_plottable_table(source: TableSource, options: dict[str, Any]) -> tuple[pd.DataFrame, str]:
    """Return a table and the reader's note. A column with an invalid cell stays text."""
    lenient_options: dict[str, Any] = {"needed": [], **options}
    table, note = read_table_with_note(source, ReadOptions(**lenient_options))
    try:
        list_plottable_columns(table)
    except ValueError:
        # If invalid cells are the cause, a strict read raises an error that names the first.
        read_table_with_note(source, ReadOptions(**options))
        raise
    return table, note


def list_plottable_columns(table: pd.DataFrame) -> tuple[list[Hashable], list[Hashable]]:
    """Return the names that x may take (numbers, then dates), and those for y (numbers)."""
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Rename one of them.")
    kinds = {name: cells.dtype.kind for name, cells in table.items() if cells.count()}
    numbers = [name for name, kind in kinds.items() if kind in "iuf"]
    dates = [name for name, kind in kinds.items() if kind == "M"]
    if not numbers or len(numbers + dates) < 2:
        raise ValueError(
            "The picture needs two columns of numbers, or one of numbers and one of dates. The "
            f"table has {len(numbers)} of numbers and {len(dates)} of dates. For a category, use "
            "ru.read_table and ru.report."
        )
    return numbers + dates, numbers
