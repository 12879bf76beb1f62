"""Create and look up column names, and format row labels for messages."""

from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from itertools import zip_longest
from unicodedata import normalize

from .cells import Row

MAX_LISTED_COLUMNS = 12
MAX_LISTED_ROWS = 8


def create_column_names(header: Row, column_count: int) -> list[str]:
    """Normalise the header's whitespace. A blank or duplicate name gets its column number.

    >>> create_column_names(["x", " x ", None], 4)
    ['x', 'x (2)', 'column3', 'column4']
    """
    names: list[str] = []
    for number, (cell, _) in enumerate(zip_longest(header, range(column_count)), start=1):
        name = " ".join(str("" if cell is None else cell).split()) or f"column{number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def find_column[Name: Hashable](query: Hashable, names: Sequence[Name]) -> Name:
    """Return the name that equals `query`, or else the one that differs only in case or spacing."""
    matches = [name for name in names if name == query]
    if not matches:
        matches = [name for name in names if _normalize_name(name) == _normalize_name(query)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{query!r} matches several columns: {matches}. Rename one of them.")

    message = f"There is no column {query!r}."
    normalized = {_normalize_name(name): name for name in names}
    if nearest := get_close_matches(_normalize_name(query), normalized, n=1, cutoff=0.3):
        message += f" The nearest is {normalized[nearest[0]]!r}."
    listing = ", ".join(map(repr, names[:MAX_LISTED_COLUMNS]))
    if len(names) > MAX_LISTED_COLUMNS:
        listing += ", ..."
    raise ValueError(f"{message} The columns are {listing}.")


def _normalize_name(name: Hashable) -> str:
    return " ".join(normalize("NFC", str(name)).casefold().split())


def format_row_labels(labels: Sequence[Hashable]) -> str:
    """List the first few labels, and count the rest.

    >>> format_row_labels([7]), format_row_labels(range(10))
    ('row 7', 'rows 0, 1, 2, 3, 4, 5, 6, 7 and 2 more')
    """
    listing = ", ".join(map(str, labels[:MAX_LISTED_ROWS]))
    if len(labels) > MAX_LISTED_ROWS:
        listing += f" and {len(labels) - MAX_LISTED_ROWS:,} more"
    return f"rows {listing}" if len(labels) > 1 else f"row {listing}"
