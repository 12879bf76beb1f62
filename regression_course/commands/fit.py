"""`regression-course fit`: read a table, fit it, and report."""

import re
from argparse import Namespace
from itertools import combinations
from pathlib import Path
from typing import Any

lazy from pandas import DataFrame

from ..files import replace_control_characters
from ..output_file import OutputFile
lazy from ..reporting.report import Report, report
lazy from ..tables.names import find_column
lazy from ..tables.options import ReadOptions
lazy from ..tables.reader import read_table_with_note

READ_OPTIONS = ("sheet", "sep", "header", "decimal", "dayfirst", "text", "encoding", "missing")
LAYOUT_OPTIONS = ("sheet", "sep", "header", "encoding")
MODEL_OPTIONS = ("family", "cov_type", "groups", "time", "log", "interactions")
# The reason in "column 'z' kept as text (row 3 holds 'a cell' among numbers); the next note".
REASON_PATTERN = re.compile(
    r"""(?<=kept\ as\ text)\ \(
    (?: row\ \d+\ holds\ (?: '(?:\\.|[^'\\])*' | "[^"]*" )\ among  # a cell may hold any delimiter,
      | row\ \d+\ holds\ ['"].{0,40}(?=\))                     # or end at its own full stop
    )?
    .*?\)(?=;\ |\.$|\.\ Left\ out)""",
    re.VERBOSE,
)


def run_fit(options: Namespace) -> None:
    if options.minus and not options.predict:
        raise ValueError("--minus names a column of the new cases, so it needs --predict.")
    inputs = filter(None, [options.file, options.predict])
    output_file = OutputFile(options.out, inputs, (".html", ".htm")) if options.out else None
    result, notes = create_report(options)
    try:
        if output_file:  # before printing, which fails if the reader of a pipe has exited
            output_file.write(result.html())
    finally:
        print(replace_control_characters("\n".join(notes) + f"\n\n{result}"))
    print(
        f"\nWrote {options.out}" if options.out else "\nAdd --out report.html for the full report."
    )


def create_report(options: Namespace) -> tuple[Report, list[str]]:
    """Return the report, and a note on how each input file was read."""
    keywords = {n: value for n in READ_OPTIONS if (value := getattr(options, n)) is not None}
    if keywords.get("sep") in ("\\t", "tab"):
        keywords["sep"] = "\t"
    overrides = {name: getattr(options, name) for name in MODEL_OPTIONS}
    structure_names = [*filter(None, [options.groups]), *(options.time or [])]
    keywords["needed"] = list(dict.fromkeys([options.y, *options.x, *structure_names]))
    table, note = read_input(options.file, keywords)
    new_cases, notes = None, [note]
    if options.predict:
        text_columns = [
            name for name in options.x if table[find_column(name, list(table))].dtype.kind == "O"
        ]
        needed = [*options.x, *filter(None, [options.minus])]
        new_cases, note = read_cases(
            options.predict, keywords | {"needed": needed, "text": text_columns}
        )
        notes.append(note)

    degree = int(options.degree) if options.degree.isdecimal() else options.degree
    try:
        result = report(table, options.y, options.x, degree, new_cases, options.minus, **overrides)
    except ValueError as error:
        raise ValueError(convert_keywords_to_flags(str(error))) from None
    result.source_notes = [*notes, "Rows are numbered as in the file."]
    arguments = "".join(f", {name}={value!r}" for name, value in keywords.items())
    result.loading_code = (
        "import regression_utils as ru\n\n"
        f"table = ru.read_table({options.file.name!r}{arguments})\n"
    )
    return result, notes


def read_cases(path: Path, keywords: dict[str, Any]) -> tuple[DataFrame, str]:
    """Read the new cases with the data's options, omitting the fewest that their layout requires.

    The two files may differ, as a plain CSV file does from a workbook with a title and sheets.
    """
    if "encoding" in keywords and path.is_file() and has_utf8_letters(path.read_bytes()):
        keywords = keywords | {"encoding": None}
    names = [name for name in LAYOUT_OPTIONS if keywords.get(name) is not None]
    errors = []
    for omitted in (*combinations(names, count) for count in range(len(names) + 1)):
        try:
            return read_input(path, keywords | dict.fromkeys(omitted))
        except ValueError as error:
            errors.append(error)
    # An error about a cell comes from a layout that found the columns, so it is the real cause.
    raise next((error for error in errors if "Column " in str(error)), errors[-1])


def has_utf8_letters(data: bytes) -> bool:
    """Return whether `data` is UTF-8 beyond ASCII, which another encoding almost never is."""
    return not data.isascii() and data.decode(errors="ignore").encode() == data


def read_input(path: Path, keywords: dict[str, Any]) -> tuple[DataFrame, str]:
    try:
        table, note = read_table_with_note(path, ReadOptions(**keywords))
    except ValueError as error:
        raise ValueError(f"{path.name}: {convert_keywords_to_flags(str(error))}") from None
    return table, f"{path.name}: {convert_keywords_to_flags(remove_quoted_cells(note))}"


def remove_quoted_cells(note: str) -> str:
    """Remove the cells that the reader's `note` quotes, which may be from an unused column."""
    note = REASON_PATTERN.sub("", note)
    return re.sub(r"cells such as \S+ read as dates", "a column of digits read as dates", note)


def convert_keywords_to_flags(message: str) -> str:
    """Rewrite keyword arguments, such as `header=4`, as command-line options."""
    message = message.replace("dayfirst=True", "--dayfirst")
    message = message.replace("dayfirst=False", "--no-dayfirst")
    return re.sub(
        rf"(?<!\S)({'|'.join(READ_OPTIONS + MODEL_OPTIONS)})=([\"'\d]?)",
        lambda match: f"--{match[1].replace('_', '-')} {match[2]}".rstrip(),
        message,
    )
