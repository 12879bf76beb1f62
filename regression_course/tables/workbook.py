"""Read one sheet of an xlsx, xls or ods workbook into a `RawTable`."""

import re
from io import BytesIO
from zipfile import ZipFile

import pandas as pd
lazy from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from .cells import Cell, Row
from .layout import HEAD_ROW_COUNT, detect_layout, find_value_columns
from .markup import SheetMarkup, scan_ods_sheets, scan_xlsx_sheet
from .names import format_row_labels
from .options import ReadOptions
from .source import MAX_BYTES, RawTable, check_size_limit, name_sheet_in_errors

ZIP_SIGNATURE = b"PK\x03\x04"  # xlsx and ods files are zip archives
WORKBOOK_SIGNATURES = ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0"


def read_workbook(data: bytes, options: ReadOptions) -> RawTable:
    try:
        name, sheet_count, rows, markup = _select_sheet(data, options.sheet)
    except ValueError:
        raise
    except Exception as error:  # a corrupt workbook raises many exception types
        raise ValueError(
            f"The file is not a readable xlsx, xls or ods workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from None
    with name_sheet_in_errors(name):
        header, data_start, title_rows = detect_layout(rows[:HEAD_ROW_COUNT], options.header)
    index = range(data_start + 1, len(rows) + 1)
    body = pd.DataFrame(rows[data_start:], index=index, dtype=object)
    notes = [f"sheet {name!r}"]
    if sheet_count > 1:
        notes[0] += f" of {sheet_count} (choose with sheet=)"
    if hidden := [row for span in markup.hidden_rows for row in span[: len(rows)] if row in index]:
        notes.append(f"hidden {format_row_labels(hidden)} also read")
    elif not data.startswith(ZIP_SIGNATURE):  # xls has no XML to show which rows are hidden
        notes.append("any hidden rows also read")
    errors = {
        column: f"row {row} holds a formula with no stored value. "
        "Open the file in a spreadsheet program, recalculate it and save it."
        for column, row in markup.uncalculated_rows.items()
        if row > data_start
    }
    return RawTable(header, body, title_rows, notes, sheet=name, units=markup.units, errors=errors)


def _select_sheet(data: bytes, query: str | int | None) -> tuple[str, int, list[Row], SheetMarkup]:
    """Return a sheet's name, the number of sheets, and that sheet's rows and markup."""
    archive = ZipFile(BytesIO(data)) if data.startswith(ZIP_SIGNATURE) else None
    if archive:
        size = sum(member.file_size for member in archive.infolist())
        check_size_limit(size, MAX_BYTES, "uncompressed bytes")
    ods_sheets = scan_ods_sheets(archive) if archive and "content.xml" in archive.namelist() else {}
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if query is not None:
        candidates = [name for name in names if name.casefold() == str(query).casefold()]
        candidates = candidates or [name for i, name in enumerate(names) if str(i) == str(query)]
        if not candidates:
            raise ValueError(f"There is no sheet {query!r}. The sheets are {names}.")

    results = []
    for name in candidates or names:
        with name_sheet_in_errors(name):
            markup = ods_sheets.get(name, SheetMarkup())
            if archive and not ods_sheets:
                markup = scan_xlsx_sheet(archive, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not ods_sheets)
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [[_convert_cell(cell) for cell in row] for row in cells]
        for (top, column), (bottom, _) in [] if ods_sheets else sheet.merged_cell_ranges:
            markup.merged_cells.append((range(top + 1, bottom + 2), column))
        for span, column in markup.merged_cells:
            for row in rows[span.start : span.stop - 1]:
                row[column : column + 1] = rows[span.start - 1][column : column + 1]
        results.append((name, len(names), rows, markup))
        if all(_score_sheet(rows)[:2]):
            break
    return max(results, key=lambda result: _score_sheet(result[2]))


def _score_sheet(rows: list[Row]) -> tuple[bool, bool, bool]:
    """Rank a table above a cover sheet, which has one short column of values and no header."""
    column_count = len(find_value_columns(rows[:HEAD_ROW_COUNT]))
    has_header = bool(rows) and isinstance(rows[0][-1], str)
    return column_count > 0, column_count > 1 or len(rows) > (5 if has_header else 15), has_header


def _convert_cell(cell: Cell | CellError) -> Cell:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, str):
        if re.fullmatch(r"PT\d+H\d+M\d+S", cell):  # an ods duration of over a day
            return pd.Timedelta(cell).to_pytimedelta()
        return cell.strip() or None
    return cell.value if isinstance(cell, CellError) else cell
