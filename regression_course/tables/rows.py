"""Find the rows that hold no data: empty rows, units, repeated headers, comments and footnotes."""

import re

import pandas as pd

from .cells import FOOTNOTE_PATTERN, is_missing

SOURCE_PATTERN = re.compile(r"(sources?|notes?|quelle|fuente|fonte) ?:", re.IGNORECASE)
UNIT_PATTERN = re.compile(r"[])?%$€£]$|[/°²]|\b([kcm]?[gmsl]|h|min|years?|days?|k?(EUR|USD|GBP))$")


def find_annotation_rows(raw: pd.DataFrame, values: pd.DataFrame) -> dict[int, str]:
    """Map row numbers to reasons. `values` holds the converted columns of numbers and dates."""
    raw = raw.loc[:, raw.iloc[:200].notna().any().idxmax() :]  # without an empty left margin
    sources = [row for row, cell in raw.iloc[-5:, 0].items() if SOURCE_PATTERN.match(str(cell))]
    if not (values.empty or sources or any(values[name].hasnans for name in values)):
        return {}
    reasons = dict.fromkeys(raw.index[raw.isna().all(axis=1)], "empty")
    has_values = values.notna().any(axis=1) & ~raw.index.isin(sources)
    if not has_values.any():
        return reasons
    first_row, last_row = has_values.idxmax(), has_values[::-1].idxmax()
    max_word_count = max(len(str(cell).split()) for cell in raw.iloc[:, 0][has_values].iloc[:200])
    is_below_table = False
    for row, *cells in raw[~has_values].astype(object).fillna("").itertuples():
        strings = {name: str(cell).strip() for name, cell in zip(raw, cells, strict=True)}
        filled = [string for string in strings.values() if string]
        words = [cell for name, cell in strings.items() if name in values and not is_missing(cell)]
        if not words and not any(strings[name] for name in raw if name not in values):
            reasons[row] = "empty"
            is_below_table = row > last_row
        elif len(filled) > 1 and filled == list(strings)[: len(filled)]:
            reasons[row] = "a repeated header"
        elif re.match(r"#(?!\d|N/A)", filled[0]):
            reasons[row] = "a comment"
        elif row < min(first_row, raw.index[0] + 3) and _are_units(words, filled):
            reasons[row] = "units or descriptions"
        elif row > last_row:
            # A name without values is data, but a sentence, or a label among numbers, is not.
            is_prose = len(filled[0].split()) > max(3, max_word_count + 1)
            is_prose |= words == filled and len(strings) > 1 and strings[raw.columns[0]] != ""
            is_below_table |= is_prose or bool(FOOTNOTE_PATTERN.match(filled[0]))
            if is_below_table:
                reasons[row] = "a footnote"
    return reasons


def _are_units(words: list[str], filled: list[str]) -> bool:
    """Tell units from a first row with an invalid cell. `words` are its cells above numbers."""
    if not words or any(re.match(r"[<>≤≥#]|none|nil", word, re.IGNORECASE) for word in words):
        return False
    return (
        len(words) > 1
        or words == filled
        or filled[0].endswith("?")
        or bool(UNIT_PATTERN.search(words[0]))
    )
