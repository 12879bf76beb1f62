"""Recognise a missing value, a number or a date in a single cell."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import lru_cache
from typing import NamedTuple

type Cell = str | float | date | time | timedelta | None  # only a workbook has typed cells
type Row = list[Cell]

# In a text column, "None" or "unknown" may be a real value, so fewer markers apply there.
TEXT_MISSING_MARKERS = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"}
TEXT_MISSING_MARKERS |= {"-", "--", "–", "—", "?"}
MISSING_MARKERS = TEXT_MISSING_MARKERS | {".", "..", "...", "…", "n.a.", "n.a", "nat"}
MISSING_MARKERS |= {"missing", "unknown", "#nv", "k.a.", "n.d."}

_CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
)
_ACCOUNTING_ZERO_PATTERN = re.compile(rf"({_CURRENCY}) *-+|-+ *({_CURRENCY})")
_CURRENCY_SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$", "US$": "$", "JPY": "¥", "INR": "₹"}
_NUMBER_PATTERN = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<prefix>{_CURRENCY})? ?(?P<inner>[-+(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9.])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf"(?P<close>\))? ?(?P<suffix>{_CURRENCY}|%)?(?P<end>[-)])?"
)
_ASCII_CHARACTERS = str.maketrans(
    "−–‐‑\u00a0\u202f\u2009’０１２３４５６７８９．，－％", "----   '0123456789.,-%"
)
# For each decimal mark: the integer part, with or without grouping, and then the fraction.
_DIGIT_PATTERNS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ])(\d{3}\2)*\d{3}|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ])(\d{3}\2)*\d{3})(,\d*)?"),
}

_TIME = r"(?:[ T,]+\d{1,2}:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
# A date such as 03/04/2024, in which either of the first two fields may be the day.
YEAR_LAST_DATE_PATTERN = re.compile(
    r"(?P<first>\d{1,2})(?P<separator>[-/.])(?P<second>\d{1,2})(?P=separator)"
    rf"(?P<year>\d{{4}}|\d\d)(?P<time>{_TIME})"
)
_UNAMBIGUOUS_DATE_PATTERN = re.compile(
    rf"(?:\d{{4}}([-/.])\d{{1,2}}\1\d{{1,2}}|(?:1[89]|20)\d\d-(?:0\d|1[012])"
    rf"|(?:[a-z]+day,? )?(?:{_DAY}[- ]?{_MONTH}[- ,]*(?:\d\d){{1,2}}"
    rf"|{_MONTH}[- ](?:{_DAY},? )?\d{{4}})){_TIME}",
    re.IGNORECASE,
)

_YEAR = r"(?:19|20)\d\d"
_DATE_NAME_PATTERN = re.compile(r"(?i)dat[aeu]|day|week|time|when|period|fecha|jour|\b(dt|tag)\b")
_ID_NAME_PATTERN = re.compile(r"(?i)(\b|_)(id|no|nr|number|code)\b")
# A point that may belong to a month, a day, a time or an ordinal: 1.2024, 31.12, 8.30 or 3.
_NON_DECIMAL_PATTERN = re.compile(
    rf"[1-9]\d?\.{_YEAR}|{_YEAR}\.\d\d?|([1-9]|[0-3]\d)\.[0-5]?\d|\d+\."
)

_STATISTIC_WORDS = {
    "mean": r"mean|average|avg|mittel(wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde"
    r"|średnia|průměr|medel(värde)?|gj?ennomsnitt|keskiarvo|ortalama|среднее|平均\w?|평균|ø",
    "quartile": r"^(25|50|75)(?=%$)|\w*quartile?|m[eé]diaa?n[aeo]?|медиана|中央値|中位数",
    "min": r"m[ií]n(imum|im[oa])?|lowest|мин(имум)?|最小\w?",
    "max": r"m[aá]x(imum|im[oa])?|massimo|highest|макс(имум)?|最大\w?",
    "count": r"count|^n$|anzahl|nombre|recuento|conteggio|aantal|antal|количество",
    "spread": r"s\.?d|st\.?d?\.? ?dev\w*|std|deviation|stabw|standardabweichung|[eé]cart.type"
    r"|desv\w+|var(iance|ianz)?",
    "sum": r"\w*tota(l[esit]?|al|ux)|sum(m[ae]|a)?|\w+summe|somm?[ae]?|\w*gesamt\w*|\w*ergebnis"
    r"|^all$|overall|result|razem|celkem|összesen|yhteensä|toplam|i alt|итого?|всего|σύνολο"
    r"|\w*[合小总總][计計]|합계|소계|σ",
}
_STATISTIC_PATTERN = re.compile(
    "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _STATISTIC_WORDS.items())
)
FOOTNOTE_PATTERN = re.compile(r"[#*†`©]|\(?\d\) |[^\d]+:( |$)")


@dataclass
class ParsedNumber:
    """A numeric cell, before its column's decimal mark is known."""

    values: dict[str, float]  # keyed by each decimal mark under which the cell is valid
    unit: str = ""  # a currency, or %


class Evidence(NamedTuple):
    """What one column shows about the value of decimal= or dayfirst=."""

    value: str | bool | None = None
    decides_column: bool = False
    decides_file: bool = False  # true if the cells could not mean anything else
    ambiguity: str = ""  # names a cell that depends on the option


@lru_cache(4096, typed=True)  # layout detection parses the first rows several times
def parse_number(cell: Cell) -> ParsedNumber | None:
    """Parse a cell under both decimal marks. Return None if it is not a number under either.

    >>> parse_number("($1,250)")
    ParsedNumber(values={'.': -1250.0, ',': -1.25}, unit='$')
    """
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return ParsedNumber({".": float(cell), ",": float(cell)})
    if not isinstance(cell, str):
        return None
    text = cell.translate(_ASCII_CHARACTERS).lstrip("'=").strip('" ')
    if _ACCOUNTING_ZERO_PATTERN.fullmatch(text):
        return ParsedNumber({".": 0.0, ",": 0.0}, find_unit(text))
    match = _NUMBER_PATTERN.fullmatch(text)
    if not match:
        return None
    signs = "".join(match[group] or "" for group in ("open", "sign", "inner", "close", "end"))
    if signs not in ("", "+", "-", "()"):
        return None

    sign = "-" if signs in ("-", "()") else ""
    unit = match["prefix"] or match["suffix"] or ""
    unit = _CURRENCY_SYMBOLS.get(unit, unit)
    exponent = int(match["exponent"][1:]) if match["exponent"] else 0
    if unit == "%":
        exponent -= 2
    values = {}
    for mark, pattern in _DIGIT_PATTERNS.items():
        if pattern.fullmatch(match["digits"]):
            digits = re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(mark, ".")
            values[mark] = float(f"{sign}{digits}e{exponent}")
    if match["exponent"] and len(values) == 2:  # 1.234e5 has no thousands separator
        values = {mark: values[mark] for mark in values if mark in match["digits"]} or values
    return ParsedNumber(values, unit) if values else None


def find_unit(text: str) -> str:
    """Return the percent sign or the currency in `text`, or an empty string."""
    match = re.search(f"{_CURRENCY}|%", text)
    return _CURRENCY_SYMBOLS.get(match[0], match[0]) if match else ""


def find_decimal_evidence(
    cells: Sequence[Cell], numbers: Sequence[ParsedNumber | None]
) -> Evidence:
    """Weigh the cells that are valid under one mark, such as 0.5, against those like 1.200."""
    parsed = [(str(cell), n.values) for cell, n in zip(cells, numbers, strict=True) if n]
    proofs = {cell: next(iter(values)) for cell, values in parsed if len(values) == 1}
    ambiguous = [cell for cell, values in parsed if len(set(values.values())) > 1]
    ambiguity = repr(ambiguous[-1]) if ambiguous else ""
    if not proofs:
        return Evidence(ambiguity=ambiguity)
    mark = Counter(proofs.values()).most_common(1)[0][0]
    if ambiguous:
        ambiguity += f", beside {next(iter(proofs))!r},"
    # Decimals are either padded with zeros or trimmed, so 9,50 among 12,500 may be a typing error.
    is_padded = any(re.search(r"0\D*$", cell) for cell in [*proofs, *ambiguous])
    are_short = all(re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d\d?\D*", cell) for cell in proofs)
    if len(ambiguous) > len(proofs) and is_padded and are_short:
        return Evidence(ambiguity=ambiguity)
    is_conclusive = bool(ambiguous) or not all(map(_NON_DECIMAL_PATTERN.fullmatch, proofs))
    return Evidence(mark, len(proofs) > 1 or not ambiguous, is_conclusive, ambiguity)


def are_numeric_dates(cells: Sequence[Cell], name: str) -> bool:
    """Test a whole column for 01.2024, 1/2024 or 20241216, as one such cell could be a number."""
    strings = {str(cell).removesuffix(".0") for cell in cells}
    if all(
        re.fullmatch(rf"(0[1-9]|1[012])\.{_YEAR}|(0?[1-9]|1[012])[-/]{_YEAR}", s) for s in strings
    ):
        return len(cells) > 1 and not all(re.match(r"1\d\.", string) for string in strings)
    if not all(re.fullmatch(rf"{_YEAR}(0[1-9]|1[012])(0[1-9]|[12]\d|3[01])", s) for s in strings):
        return False
    # Amounts and ids can have this form too, so the name or the number of months must agree.
    is_varied = len(strings) >= 8 and len({string[:6] for string in strings}) > 1
    return bool(_DATE_NAME_PATTERN.search(name) or is_varied) and not _ID_NAME_PATTERN.search(name)


def rewrite_date(cell: Cell, dayfirst: bool) -> Cell:
    """Put the year first or in full, and write GMT+1 as +01:00, which pandas would negate."""
    if not isinstance(cell, str) or re.fullmatch(r"\d{4}-\d\d-[\d :]+", cell):
        return cell
    if match := YEAR_LAST_DATE_PATTERN.fullmatch(cell):
        day, month = match.group("first", "second") if dayfirst else match.group("second", "first")
        cell = f"{_expand_year(match['year'])}-{month:0>2}-{day:0>2}{match['time']}"
    elif match := re.fullmatch(rf"(\d\d?)[-/.]({_YEAR})", cell):
        cell = f"{match[2]}-{match[1]:0>2}-01"
    elif match := re.fullmatch(rf"(?i)(.*{_DAY}[- ]?{_MONTH}[- ,]*)(\d\d)({_TIME})", cell):
        cell = f"{match[1]}{_expand_year(match[2])}{match[3]}"
    offset_pattern = r" ?(?:GMT|UTC) ?([-+])(\d\d?):?(\d\d)?$"
    return re.sub(offset_pattern, lambda m: f"{m[1]}{m[2]:0>2}:{m[3] or '00'}", cell)


def _expand_year(year: str) -> str:
    return year if len(year) == 4 else f"19{year}" if year >= "69" else f"20{year}"


def strip_cell(cell: Cell) -> Cell:
    return cell.strip() if isinstance(cell, str) else cell


def is_blank(cell: Cell) -> bool:
    return cell in ("", None)


def is_missing(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return cell is None
    return cell.replace(" ", "").lower() in MISSING_MARKERS


@lru_cache(4096, typed=True)
def is_date(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, date)
    return bool(YEAR_LAST_DATE_PATTERN.fullmatch(cell) or _UNAMBIGUOUS_DATE_PATTERN.fullmatch(cell))


def is_number_or_date(cell: Cell) -> bool:
    return is_date(cell) or parse_number(cell) is not None


def is_zero_padded_code(cell: Cell) -> bool:
    """Detect a code such as the postcode 01234, which would lose its zero as a number."""
    return isinstance(cell, str) and bool(re.fullmatch(r"0\d{4,}", cell))


def find_statistic_name(cell: Cell) -> str:
    """Return the statistic that a label such as "East total" suggests, or an empty string."""
    is_short_text = isinstance(cell, str) and len(cell) < 60 and cell.strip("0123456789.,-: ")
    match = _STATISTIC_PATTERN.search(str(cell).strip().lower()) if is_short_text else None
    return (match.lastgroup or "") if match else ""


@lru_cache(4096, typed=True)
def is_informative_cell(cell: Cell) -> bool:
    """Test whether a cell is evidence of its column's type."""
    is_footnote = isinstance(cell, str) and FOOTNOTE_PATTERN.match(cell)
    return not (is_missing(cell) or is_footnote or find_statistic_name(cell))
