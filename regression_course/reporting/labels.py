"""Choose the column that names each new case, without disclosing contact details or pay."""

import re
from collections.abc import Collection, Hashable

import pandas as pd

from ..tables.cells import parse_number
from .columns import convert_column, has_dates, split_words

PRIVATE_NAME_PATTERN = re.compile(
    r"mail|phone|telef|mobil|contact|salar|gehalt|lohn|sueldo|income|earning|compensation|bonus"
    r"|add?ress|passw|passport|secret|token|birth|comment"
)
PRIVATE_WORDS = {"tel", "fax", "cell", "pay", "wage", "wages", "dob", "ssn", "pin", "note", "notes"}
IDENTIFIER_WORDS = {"id", "code", "sku", "ref"}
LABEL_WORDS = {"name", "label", "title"}
# An email address, or the 7 or more digits of a phone number.
CONTACT_PATTERN = r"[@＠]|\d(?:[\s()./\-–]*\d){6}"
# Four digits, a currency sign, or a number of thousands such as 45k.
AMOUNT_PATTERN = r"\d(?:\D?\d){3}|[$€£¥₹]|\d ?[kK]\b"
MAX_LABEL_LENGTH = 120


def choose_label(cases: pd.DataFrame, used_names: Collection[Hashable]) -> pd.Series:
    """Return the unused column or index level that best names the rows, or else row numbers."""
    levels = [
        cases.index.get_level_values(level).to_series(cases.index, name)
        for level, name in enumerate(cases.index.names)
    ]
    columns = [column for name, column in cases.items() if name not in used_names]
    columns.sort(key=lambda column: not split_words(column.name) & LABEL_WORDS)
    for column in levels + columns:
        if _can_label(converted := convert_column(column)):
            return converted.rename("case" if column.name is None else column.name)
    index = cases.index
    has_row_numbers = index.name is None and index.dtype.kind in "iu" and not index.max() > 1e6
    return pd.Series(index, name="row") if has_row_numbers else _number_rows(len(cases))


def is_private(values: pd.Series | pd.Index) -> bool:
    """Return whether the name or the text of `values` suggests contact details or pay."""
    name = str(values.name).lower()
    if PRIVATE_NAME_PATTERN.search(name) or split_words(values.name) & PRIVATE_WORDS:
        return True
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.PeriodDtype):
        return False
    # An ISO date has as many digits as a phone number.
    text = re.sub(r"\b\d{4}-\d\d-\d\d\b[ T\d:]*", "", "|".join(map(str, values)))
    return bool(re.search(CONTACT_PATTERN, text))


def _can_label(column: pd.Series) -> bool:
    values = column.dropna()
    text = [str(value) for value in values]
    if len(set(text)) <= len(column) / 2 or is_private(values):
        return False
    if has_dates(values):
        return True
    if max(map(len, text)) > MAX_LABEL_LENGTH:
        return False
    # Any number could be an amount, unless the column's name says that it is an identifier.
    if split_words(column.name) & IDENTIFIER_WORDS:
        return not re.search(f"{CONTACT_PATTERN}|[$€£¥₹]", "|".join(text))
    return values.dtype.kind in "OU" and not any(
        re.search(AMOUNT_PATTERN, each) or parse_number(each) for each in set(text)
    )


def _number_rows(row_count: int) -> pd.Series:
    return pd.Series(range(1, row_count + 1), name="position")
