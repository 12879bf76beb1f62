"""`read_table`: convert a user's file to a DataFrame, and report every assumption."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile, zip_longest
from pathlib import Path

import pandas as pd

from .cells import Evidence, is_blank, parse_number
from .columns import Column, Format, TextColumn, find_missing_code, infer_column, resolve_format
from .delimited import read_delimited_text
from .names import create_column_names, find_column, format_row_labels
from .options import ReadOptions
from .rows import find_annotation_rows
from .source import RawTable, TableSource, name_sheet_in_errors, read_source
from .summaries import find_summary_rows
from .workbook import WORKBOOK_SIGNATURES, read_workbook

DECIMAL_NOTES = {",": "decimal comma", ".": "decimal point"}
AMBIGUITY_REMEDIES = {
    "decimal": 'Say which mark comes before the decimals: decimal="." or decimal=",".',
    "dayfirst": "Say whether the day comes first: dayfirst=True or dayfirst=False. "
    "A year that comes first needs four digits.",
}


def read_table(
    path: TableSource,
    *,
    sheet: str | int | None = None,
    sep: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    text: str | Sequence[str] = (),
    needed: Sequence[str] | None = None,
    encoding: str | None = None,
    missing: str | float | Sequence[str | float] | None = None,
) -> pd.DataFrame:
    r"""Read a CSV, TSV, xlsx, xls or ods file, and print a line that says what was assumed.

    The layout and the formats are inferred from the file, unless an option sets them.

    Parameters
    ----------
    path : str, Path, bytes, binary file or ipywidgets.FileUpload
        The file to read.
    sheet : str or int, optional
        A workbook's sheet, by name or by index from 0. The default is the first visible
        sheet with a table.
    sep : str, optional
        The character between cells in a text file.
    header : int, optional
        The row number of the column names, counted from 1, or 0 if there are none.
    decimal : {".", ","}, optional
        The decimal mark.
    dayfirst : bool, optional
        True if 03/04/2024 is 3 April, and False if it is 4 March.
    text : str or sequence of str, optional
        Columns to keep as text, such as postcodes. Only a blank cell is missing in them.
    needed : sequence of str, optional
        The columns that must convert without error; any other column with an invalid or
        ambiguous cell is kept as text. The default is every column.
    encoding : str, optional
        A text file's encoding, such as "cp1250". The default is UTF-8, UTF-16 or Windows-1252.
    missing : str, number or sequence of them, optional
        Cells that stand for a missing value, such as 999; "" says that no number does.

    Returns
    -------
    pandas.DataFrame
        The data rows, indexed from 0, without titles, empty rows, comments, footnotes or totals.
        `attrs["source"]` is the file's name, and `attrs["units"]` maps columns to % or a currency.

    Raises
    ------
    ValueError
        If the file cannot be read, or a cell is invalid or ambiguous. The message names the row
        to correct or the option to pass.

    Examples
    --------
    >>> import regression_utils as ru
    >>> ru.read_table(b"van;price\nnew;12.500\nused;4.250", decimal=",")
    Read 2 rows and 2 columns: semicolon-separated; decimal comma.
        van  price
    0   new  12500
    1  used   4250
    """
    options = ReadOptions(sheet, sep, header, decimal, dayfirst, text, needed, encoding, missing)
    table, note = read_table_with_note(path, options)
    print(note)
    return table.reset_index(drop=True)


def read_table_with_note(
    source: TableSource, options: ReadOptions | None = None
) -> tuple[pd.DataFrame, str]:
    """Return the table, indexed by the file's row numbers, and the note on what was assumed."""
    options = options or ReadOptions()
    data, file_name = read_source(source)
    if data.startswith(WORKBOOK_SIGNATURES):
        raw_table = read_workbook(data, options)
    elif options.sheet is not None:
        raise ValueError(f"The file is text, so it has no sheet {options.sheet!r}. Omit sheet=.")
    else:
        path = Path(source).expanduser().resolve() if isinstance(source, str | Path) else None
        raw_table = read_delimited_text(data, path, options)
    with name_sheet_in_errors(raw_table.sheet):
        table, note = _convert_table(raw_table, options)
    if file_name:
        table.attrs["source"] = file_name
    return table, note


def _convert_table(raw_table: RawTable, options: ReadOptions) -> tuple[pd.DataFrame, str]:
    notes = raw_table.notes
    all_names = create_column_names(raw_table.header, len(raw_table.body.columns))
    raw = raw_table.body.reindex(columns=range(len(all_names))).set_axis(all_names, axis=1)
    unnamed = [name for name, cell in zip_longest(raw, raw_table.header) if is_blank(cell)]
    if side_names := _find_side_columns(raw, unnamed):
        raw = raw.drop(columns=side_names)
        notes.append(f"cells beside the table ignored, from {side_names[0]}")
    for code in filter(str, map(str, _convert_to_list(options.missing))):
        number = parse_number(code)
        raw = raw.mask(raw.isin([code, *number.values.values()] if number else [code]))
        notes.append(f"{code!r} read as missing")

    # Convert every row first, because a summary is recognised by its numbers.
    text_names = [find_column(query, list(raw)) for query in _convert_to_list(options.text)]
    columns = {
        name: TextColumn(cells, is_verbatim=True) if name in text_names else infer_column(cells)
        for name, cells in raw.items()
    }
    formats = {name: _select_format(name, columns, raw_table, options) for name in raw}
    table = pd.DataFrame({name: columns[name].convert(formats[name]) for name in raw}, copy=False)
    table, excluded_rows = _exclude_rows(raw, table, notes)
    empty_names = [n for n in unnamed if n in raw and not _mask_filled(raw[n][table.index]).any()]
    table = table.drop(columns=empty_names)
    _check_row_widths(raw, table, raw_table)

    # Validate only the rows that remain, so that a footnote is not an invalid cell.
    needed = list(table) if options.needed is None else options.needed
    needed = [find_column(query, list(table)) for query in needed]
    units = {}
    for name in table:
        column, index = columns[name], all_names.index(name)
        if index in raw_table.units and table[name].dtype.kind in "if":
            column.units = pd.Series(raw_table.units[index])
        error = raw_table.errors.get(index)
        error = error or _find_column_error(column, table[name], formats[name], options)
        if error and name in needed:
            raise ValueError(f"Column {name!r}: {error}")
        if error:
            table[name] = TextColumn(raw[name], is_verbatim=True).convert()
            notes.append(f"column {name!r} kept as text ({error.split('. ')[0]})")
            continue
        table[name] = _downcast_to_integers(table[name])
        notes += column.notes
        if unit := max(column.units, default=""):
            units[name] = unit
    table.attrs["units"] = units

    mark = options.decimal or resolve_format(Evidence(), raw_table.decimal_evidence)
    marks = {mark, *formats.values()}
    notes += [note for key, note in DECIMAL_NOTES.items() if key in marks]
    if not raw_table.header:
        notes.append("no header, so the columns are numbered")
    excluded_rows = dict.fromkeys(raw_table.title_rows, "a title") | excluded_rows
    return table, _format_note(table, notes, excluded_rows)


def _convert_to_list(option: str | float | Sequence[str | float] | None) -> list[str | float]:
    return [option] if isinstance(option, str | int | float) else list(option or ())


def _select_format(
    name: str, columns: dict[str, Column], raw_table: RawTable, options: ReadOptions
) -> Format:
    """Use the user's option, or else the evidence of the column and of the others of its type."""
    option = columns[name].format_option
    if not option or getattr(options, option) is not None:
        return getattr(options, option, None)
    evidence = [column.evidence for column in columns.values() if column.format_option == option]
    if option == "decimal":
        evidence += raw_table.decimal_evidence
    return resolve_format(columns[name].evidence, evidence)


def _find_side_columns(raw: pd.DataFrame, unnamed: list[str]) -> list[str]:
    """Return the unnamed, short columns that an empty column separates from the table."""
    names = [*takewhile(unnamed.__contains__, reversed(raw.columns))][::-1]
    counts = dropwhile(lambda item: item[1] > 0, raw[names].count().items())
    side_counts = {name: count for name, count in counts if count}
    is_short = len(names) < len(raw.columns) and max(side_counts.values(), default=0) < len(raw)
    return list(side_counts) if is_short else []


def _exclude_rows(
    raw: pd.DataFrame, table: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Return the rows of `table` that are data, and the reason for leaving out each other row."""
    if table.empty:
        raise ValueError("The file has no rows of data.")
    columns = {name: cells for name, cells in table.items() if cells.dtype.kind in "iufM"}
    columns = {n: c for n, c in columns.items() if pd.notna(c.iloc[0]) or c.notna().any()}
    values = pd.DataFrame(columns, table.index, copy=False)
    reasons = find_annotation_rows(raw, values)
    numbers = (values.drop(index=list(reasons)) if reasons else values).select_dtypes("number")
    summary_rows, unproven_rows = find_summary_rows(raw, numbers)
    if unproven_rows:
        notes.append(f"{format_row_labels(unproven_rows)} kept, as the numbers prove no summary")
    reasons |= summary_rows
    if len(reasons) == len(table):
        raise ValueError("The file has no rows of data.")
    return table.drop(index=list(reasons)) if reasons else table, reasons


def _check_row_widths(raw: pd.DataFrame, table: pd.DataFrame, raw_table: RawTable) -> None:
    """Raise if a row of `table` had more cells than the header, or fewer between spaces."""
    header, delimiter = raw_table.header, raw_table.delimiter
    for index, name in enumerate(raw):
        if name not in table or (index < len(header) and delimiter != " "):
            continue
        is_filled = _mask_filled(raw.loc[table.index, name])
        if header:
            is_extra_column = delimiter is not None and index >= len(header)
        else:
            is_extra_column = index == len(raw.columns) - 1 and is_filled.mean() < 0.5
        if is_extra_column:
            raise ValueError(
                f"Row {is_filled.idxmax()} has more cells than the table has columns. Put quotes "
                "around any cell that contains the separator, or give each column a name."
            )
        if delimiter == " " and not is_filled.all():
            raise ValueError(
                f"Row {is_filled.idxmin()} has too few cells, and spaces do not show which is "
                "missing. Write NA for a missing value, and put quotes around names with spaces."
            )


def _mask_filled(cells: pd.Series) -> pd.Series:
    is_text = cells.dtype.kind == "O"
    return (cells.replace(r"^\s*$", None, regex=True) if is_text else cells).notna()


def _find_column_error(
    column: Column, values: pd.Series, cell_format: Format, options: ReadOptions
) -> str | None:
    if column.evidence.ambiguity and cell_format is None:
        remedy = AMBIGUITY_REMEDIES[column.format_option]
        return f"{column.evidence.ambiguity} can be read in two ways. {remedy}"
    if len(column.units):  # zero is compatible with any unit
        column.units = column.units[values.reindex(column.units.index).abs() > 0].drop_duplicates()
    if len(column.units) > 1:
        examples = [f"{unit or 'none'} in row {row}" for row, unit in column.units.items()]
        return f"it mixes units: {' and '.join(examples)}. Convert the column to a single unit."
    has_codes = options.missing is None and values.dtype.kind in "if"
    return column.find_error(values) or (find_missing_code(values) if has_codes else None)


def _downcast_to_integers(values: pd.Series) -> pd.Series:
    """Convert floats to int64 where that is exact, so that 12500 and 12.500,00 give one dtype."""
    if values.dtype.kind != "f" or not float(values.iloc[0]).is_integer():
        return values
    is_exact = (values.round() == values) & (values.abs() < 2**53)
    return values.astype("int64") if is_exact.all() else values


def _format_note(table: pd.DataFrame, notes: list[str], excluded_rows: dict[int, str]) -> str:
    row_count, column_count = table.shape
    rows = "1 row" if row_count == 1 else f"{row_count:,} rows"
    columns = "1 column" if column_count == 1 else f"{column_count} columns"
    note = f"Read {rows} and {columns}: {'; '.join(dict.fromkeys(notes))}."
    groups = []
    for reason in sorted(set(excluded_rows.values())):
        row_numbers = sorted(row for row in excluded_rows if excluded_rows[row] == reason)
        groups.append(f"{format_row_labels(row_numbers)} ({reason})")
    return f"{note} Left out {'; '.join(groups)}." if groups else note
