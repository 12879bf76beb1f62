"""Infer a column's type, and convert its cells."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .cells import (
    TEXT_MISSING_MARKERS,
    YEAR_LAST_DATE_PATTERN,
    Cell,
    Evidence,
    are_numeric_dates,
    find_decimal_evidence,
    is_date,
    is_informative_cell,
    is_missing,
    is_zero_padded_code,
    parse_number,
    rewrite_date,
    strip_cell,
)

type Format = str | bool | None  # the value of decimal= or dayfirst=; None if undetermined

SAMPLE_SIZE = 300  # cells inspected to infer a column's type
MISSING_CODES = {99, 999, 9999, 99999, 999999, 999.9, 9999.9, 999.99}  # with either sign
PRICE_NAME_PATTERN = re.compile(r"(?i)pri[cxjs]|pre(is|cio|zzo|ço)|cost|[$€£]")


class Column:
    """A column as read from the file. Used directly for one that is already converted."""

    format_option = ""  # the option of `read_table` that sets this type's format
    evidence = Evidence()

    def __init__(self, raw: pd.Series) -> None:
        self.raw = raw
        self.notes: list[str] = []  # the assumptions of `convert`
        self.units = pd.Series()  # by row number, for the cells that show one

    def convert(self, cell_format: Format) -> pd.Series:
        """Return the column's values. A cell that cannot be converted becomes missing."""
        return self.raw

    def find_error(self, values: pd.Series) -> str | None:
        """Describe the first error in `values`, the converted rows that are kept."""
        return None


class TextColumn(Column):
    """Text, stripped of surrounding whitespace."""

    def __init__(self, raw: pd.Series, is_verbatim: bool = False) -> None:
        super().__init__(raw)
        self.markers = {"", "NaN", *TEXT_MISSING_MARKERS, *map(str.upper, TEXT_MISSING_MARKERS)}
        sample = [str(cell).strip() for cell in raw.iloc[:SAMPLE_SIZE].dropna().tolist()]
        if is_verbatim or not any(re.search(r"\w", cell) for cell in sample):  # such as + and -
            self.markers = {""}
        elif all(re.fullmatch("[A-Z]{2,5}", cell) for cell in sample):
            self.markers.remove("NA")  # among codes such as EU and ZA, NA is also a code

    def convert(self, cell_format: Format = None) -> pd.Series:
        cells = self.raw.map(str, na_action="ignore") if self.raw.dtype == object else self.raw
        strings = cells.astype("str")
        if 2 * strings.iloc[:SAMPLE_SIZE].nunique() < SAMPLE_SIZE:  # categories: test each once
            categories = strings.unique().dropna()
            if all(text == text.strip() and text not in self.markers for text in categories):
                return strings
        strings = strings.str.strip()
        is_marker = strings.isin(self.markers)
        if not is_marker.any():
            return strings
        self.notes += describe_markers(strings[is_marker].unique())
        return strings.mask(is_marker)


class ParsedColumn(Column):
    """The base class for numbers and dates. Each distinct cell is parsed once."""

    type_name = ""

    def __init__(self, raw: pd.Series) -> None:
        super().__init__(raw)
        self.codes, distinct_cells = raw.factorize()
        self.cells = [*map(strip_cell, distinct_cells.tolist()), None]  # code -1 selects None

    def find_error(self, values: pd.Series) -> str | None:
        unconverted = self.raw[values.index[values.isna()]].dropna().drop_duplicates()
        for row_number, cell in unconverted.items():
            if not is_missing(cell):
                return (
                    f"row {row_number} holds {str(cell)[:40]!r} among {self.type_name}. Correct "
                    "or clear that cell, or list the column in text= to read it as text."
                )
        self.notes += describe_markers(unconverted)
        return None


class NumberColumn(ParsedColumn):
    """Numbers, with any thousands separator, currency or percent sign."""

    format_option = "decimal"
    type_name = "numbers"

    def __init__(self, raw: pd.Series) -> None:
        super().__init__(raw)
        self.numbers = [parse_number(cell) for cell in self.cells]
        self.evidence = find_decimal_evidence(self.cells, self.numbers)
        units = [number.unit if number else None for number in self.numbers]
        if "%" in units:
            self.notes.append("percentages read as fractions (50% is 0.5)")
        else:  # a currency is often shown on the first row only
            units = [unit or None for unit in units]
        if any(units):
            self.units = pd.Series(np.array(units)[self.codes], raw.index).dropna()

    def convert(self, cell_format: Format) -> pd.Series:
        mark = "," if cell_format == "," else "."
        if any(number and mark not in number.values for number in self.numbers):
            self.type_name = f'numbers with decimal="{mark}"'
        values = [number.values.get(mark, np.nan) if number else np.nan for number in self.numbers]
        return pd.Series(np.array(values)[self.codes], self.raw.index)


class DateColumn(ParsedColumn):
    """Dates, in any mixture of formats."""

    format_option = "dayfirst"
    type_name = "dates"

    def __init__(self, raw: pd.Series, is_numeric: bool = False) -> None:
        super().__init__(raw)
        if is_numeric:
            self.cells = [None if c is None else str(c).removesuffix(".0") for c in self.cells]
            example = next(filter(is_informative_cell, self.cells))
            self.notes.append(f"cells such as {example} read as dates")
        self.is_numeric = is_numeric
        matches = [YEAR_LAST_DATE_PATTERN.fullmatch(str(cell)) for cell in self.cells]
        self.matches = [match for match in matches if match]
        fields = [(int(match["first"]), int(match["second"])) for match in self.matches]
        proofs = Counter(first > 12 for first, second in fields if max(first, second) > 12)
        if not proofs and any(match["separator"] == "." for match in self.matches):
            proofs[True] = 1  # by convention, 03.04.2024 has the day first
        ambiguous = [m.string for m in self.matches if int(m["first"]) != int(m["second"])]
        if _may_be_year_first(self.matches):
            self.evidence = Evidence(ambiguity=f"{self.matches[0].string!r}, if its year is last,")
        elif proofs:
            self.evidence = Evidence(proofs.most_common(1)[0][0], True, True)
        elif ambiguous:
            self.evidence = Evidence(ambiguity=repr(ambiguous[0]))

    def convert(self, cell_format: Format) -> pd.Series:
        cells = [
            rewrite_date(cell, bool(cell_format)) if self.is_numeric or is_date(cell) else None
            for cell in self.cells
        ]
        if self.matches:
            self.notes.append("dates day first" if cell_format else "dates month first")
        if any(re.search(r"^\d\d?\D.*\D\d\d$", str(cell).split(":")[0]) for cell in self.cells[:1]):
            self.notes.append("two-digit years from 1969 to 2068")
        dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
        if dates[:-1].hasnans:  # the slow parser also knows month names
            dates = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True)
        return pd.Series(dates.tz_localize(None).as_unit("us").take(self.codes), self.raw.index)


def infer_column(raw: pd.Series) -> Column:
    """Treat a column as numbers or dates if at least half of its sampled cells are."""
    sample = raw.iloc[:: len(raw) // SAMPLE_SIZE + 1].dropna()
    if len(sample) <= SAMPLE_SIZE / 10:  # a sparse column
        sample = raw.dropna().iloc[:SAMPLE_SIZE]
    cells = [strip_cell(cell) for cell in sample.tolist() if is_informative_cell(cell)]
    if are_numeric_dates(cells, str(raw.name)):
        return DateColumn(raw, is_numeric=True)
    if raw.dtype.kind in "iuf":
        return Column(raw)
    if (not cells and not all(map(is_missing, sample))) or any(map(is_zero_padded_code, cells)):
        return TextColumn(raw)
    count = sum(parse_number(cell) is not None for cell in cells)
    if count:  # a limit such as <0.5, or "none", is an invalid number and not a category
        count += sum(bool(re.match(r"(?i)[<>≤≥]=? ?[\d.]|(none|nil)$", str(c))) for c in cells)
    if 2 * count >= len(cells):
        return NumberColumn(raw)
    return DateColumn(raw) if 2 * sum(map(is_date, cells)) >= len(cells) else TextColumn(raw)


def resolve_format(evidence: Evidence, file_evidence: Sequence[Evidence]) -> Format:
    """Return the format that a column proves, or else the one on which all columns agree."""
    if evidence.decides_column:
        return evidence.value
    values = {other.value for other in file_evidence} - {None}
    is_proven = len(values) == 1 and any(other.decides_file for other in file_evidence)
    return values.pop() if is_proven else None


def describe_markers(markers: Sequence[Cell]) -> list[str]:
    """Name the missing markers that could have been meant as values."""
    strings = [str(marker).strip() for marker in markers]
    return [
        f"{s!r} read as missing" for s in strings if s.lower() not in ("", "n/a", "#n/a", "nan")
    ]


def find_missing_code(values: pd.Series) -> str | None:
    """Describe an extreme value such as 999 or -99 that is far from all the others."""
    array = values.to_numpy()
    min_ratio = 20 if PRICE_NAME_PATTERN.search(str(values.name)) else 3  # prices often end in 99
    for code in np.fmax.reduce(array), np.fmin.reduce(array):
        if abs(code) in MISSING_CODES and (others := values[values != code]).count() >= 4:
            gap, spread = abs(others - code).min(), others.max() - others.min()
            if gap > min_ratio * spread > 0 or code < 0 <= others.min():
                return (
                    f"row {(values == code).idxmax()} holds {code:g}, which may be a code for a "
                    f'missing value. Pass missing="{code:g}" if it is, or missing="" if it is not.'
                )
    return None


def _may_be_year_first(matches: list[re.Match[str]]) -> bool:
    """Test for dates such as 24-03-01. With slashes, the last field must also vary the most."""
    pattern = r"\d\d[-/](0\d|1[012])[-/]([012]\d|3[01])\b"
    if not matches or not all(re.match(pattern, match.string) for match in matches):
        return False
    first_count, last_count = (len({m[group] for m in matches}) for group in ("first", "year"))
    return matches[0]["separator"] == "-" or last_count > first_count
