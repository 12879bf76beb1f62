"""Convert a table's columns to the few dtypes that the report handles, and read their names."""

import re
from collections.abc import Hashable

import pandas as pd
from pandas.api.types import infer_dtype

MEASUREMENT_WORDS = {
    *("age", "year", "duration", "survival"),
    *("price", "cost", "salary", "income", "score", "rating", "percent"),
}


def convert_column(column: pd.Series) -> pd.Series:
    """Convert decimals and nullable numbers to floats, and any kind of date to naive timestamps."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    kind = infer_dtype(column)
    if kind in ("date", "datetime", "datetime64") or column.dtype.kind == "M":
        if isinstance(column.dtype, pd.ArrowDtype):
            column = column.astype(object)
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    is_number = kind in ("decimal", "integer", "floating", "mixed-integer-float")
    if is_number and (column.dtype == object or column.hasnans):
        return pd.Series(column.to_numpy(float, na_value=float("nan")), column.index).rename(
            column.name
        )
    if kind == "decimal":
        return column.astype(float)
    return column


def has_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def has_dates(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def split_words(name: Hashable) -> set[str]:
    """Return the words of a column name, in lower case.

    >>> sorted(split_words("schoolID_2"))
    ['id', 'school']
    """
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))


def is_measurement_name(name: Hashable) -> bool:
    """Return whether a name marks whole numbers as neither counts nor labels."""
    return bool(split_words(name) & MEASUREMENT_WORDS)


def append_index_columns(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[Hashable, str]]:
    """Return `table` with its index levels as columns, and the code that selects each from `rows`.

    An unnamed index of row numbers is left out.
    """
    columns = {name: convert_column(table[name]) for name in table}
    expressions = {name: f"rows[{name!r}]" for name in columns}
    for level, name in enumerate(table.index.names):
        values = convert_column(table.index.get_level_values(level).to_series(table.index))
        is_row_number = has_numbers(values) and values.min() < 1000 and table.index.nlevels == 1
        if name is None and is_row_number:
            continue
        name = name or ("the index" if table.index.nlevels == 1 else f"index level {level}")
        if name not in columns:
            columns[name] = values
            expressions[name] = f"rows.index.get_level_values({level})"
    arrays = {name: column.array for name, column in columns.items()}
    return pd.DataFrame(arrays, table.index, copy=False), expressions
