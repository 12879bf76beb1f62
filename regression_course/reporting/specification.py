"""Validate the arguments of `report`, and select the rows to fit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

import pandas as pd

from regression_utils.fitting.input_validation import convert_to_floats, validate_integer

from ..tables.names import find_column, format_row_labels
from .columns import append_index_columns, has_numbers
from .covariance import COV_TYPES
from .regression import Family
from .time_order import can_order_time

type Names = str | int | Sequence[str | int]
type Interactions = str | Sequence[str | Sequence[str | int]]

MAX_DEGREE = 10
FAMILIES = ("gaussian", "binomial", "poisson")


@dataclass
class Specification:
    """What the user asked for, with column names resolved. None leaves a choice to the data."""

    rows: pd.DataFrame  # every column and index level, in the rows that are complete
    expressions: dict[Hashable, str]  # the code that selects each of those columns
    required_names: list[Hashable]
    dropped_labels: list[Hashable]
    y: Hashable
    x: list[Hashable]
    degree: int | None
    family: Family | None
    cov_type: str | None
    groups: Hashable | Literal[False] | None
    time: list[Hashable] | Literal[False] | None
    log: list[Hashable]
    interactions: list[tuple[Hashable, Hashable]]

    def require_columns(self, names: list[Hashable]) -> Specification:
        """Return a copy without the rows that have a missing value in `names`."""
        is_complete = self.rows[names].notna().all(axis=1).to_numpy()
        return replace(
            self,
            rows=self.rows[is_complete],
            required_names=list(dict.fromkeys(self.required_names + names)),
            dropped_labels=[*self.dropped_labels, *self.rows.index[~is_complete]],
        )


def create_specification(
    table: pd.DataFrame,
    y: str | int,
    x: Names,
    degree: int | str = 1,
    family: str | None = None,
    cov_type: str | None = None,
    groups: str | int | None = None,
    time: Names | None = None,
    log: Names | None = None,
    interactions: Interactions | None = None,
) -> Specification:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            f"table must be a DataFrame, not {type(table).__name__}. "
            "Read a file with ru.read_table first."
        )
    if not table.columns.is_unique:
        duplicate = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"table has more than one column named {duplicate!r}. Rename one of them.")
    y_name, x_names = find_column(y, list(table)), _find_columns("x", x, list(table))
    if not x_names:
        raise ValueError("x is empty. Name at least one predictor column.")
    model_names = [y_name, *x_names]
    if len(set(model_names)) < len(model_names):
        raise ValueError(
            f"y ({y_name!r}) and x ({x_names}) repeat a column. Name each column once."
        )

    columns, expressions = append_index_columns(table)
    group_names = [] if groups is False else _find_columns("groups", groups, list(columns))
    time_names = [] if time is False else _find_columns("time", time, list(columns))
    if len(group_names) > 1:
        raise ValueError(f"groups must name one column, not {groups!r}.")
    if y_name in group_names + time_names:
        raise ValueError(f"groups and time cannot name y ({y_name!r}).")
    required_names = list(dict.fromkeys(model_names + group_names + time_names))
    is_complete = columns[required_names].notna().all(axis=1).to_numpy()
    rows = columns if is_complete.all() else columns[is_complete]
    if len(rows) < 3:
        raise ValueError(
            f"A report needs 3 or more rows with a value in all of {required_names}, "
            f"and the table has {len(rows)}."
        )
    for name in rows[required_names].select_dtypes("floating"):
        convert_to_floats(rows[name], f"Column {name!r}")  # rejects infinities, naming their rows
    for name in group_names + time_names[:1]:
        if rows[name].nunique() < 2:
            raise ValueError(f"Column {name!r} is constant, so it cannot be groups or time.")
    for name in time_names:
        if not can_order_time(rows[name]):
            raise ValueError(
                f"time requires dates or numbers, but {name!r} holds {str(rows[name].iloc[0])!r}."
            )
    log_names = _find_columns("log", log, list(table))
    for name in log_names:
        _validate_logarithm(rows[name], model_names)

    return Specification(
        rows=rows,
        expressions=expressions,
        required_names=required_names,
        dropped_labels=list(table.index[~is_complete]),
        y=y_name,
        x=x_names,
        degree=None
        if degree == "auto"
        else validate_integer(degree, 'degree, unless "auto",', 1, MAX_DEGREE),
        family=cast("Family | None", _match_choice("family", family, FAMILIES)),
        cov_type=_match_choice("cov_type", cov_type, COV_TYPES),
        groups=False if groups is False else next(iter(group_names), None),
        time=False if time is False else time_names or None,
        log=log_names,
        interactions=_parse_interactions(interactions, x_names),
    )


def _find_columns(parameter: str, queries: Names | None, names: list[Hashable]) -> list[Hashable]:
    if queries is None:
        return []
    if isinstance(queries, bool):
        raise ValueError(f"{parameter} must name columns, not {queries}.")
    is_single = not pd.api.types.is_list_like(queries)
    return [find_column(query, names) for query in ([queries] if is_single else queries)]  # type: ignore[union-attr]


def _match_choice(parameter: str, value: str | None, choices: Sequence[str]) -> str | None:
    if value is None or value == "auto":
        return None
    for choice in choices:
        if str(value).lower() == choice.lower():
            return choice
    raise ValueError(f"{parameter} must be one of {', '.join(choices)}, not {value!r}.")


def _validate_logarithm(column: pd.Series, model_names: list[Hashable]) -> None:
    if column.name not in model_names:
        raise ValueError(f"log names {column.name!r}, which is neither y nor in x.")
    if not has_numbers(column):
        raise ValueError(f"log requires numbers, but {column.name!r} does not hold numbers.")
    if labels := list(column.index[column <= 0]):
        raise ValueError(
            f"log requires positive numbers, but {column.name!r} is 0 or less in "
            f"{format_row_labels(labels)}."
        )


def _parse_interactions(
    interactions: Interactions | None, x: list[Hashable]
) -> list[tuple[Hashable, Hashable]]:
    """Accept pairs of names, or strings such as "a:b". One pair needs no enclosing list."""
    if interactions is None:
        return []
    if isinstance(interactions, str) or not isinstance(interactions, Sequence):
        interactions = [interactions]
    elif len(interactions) == 2 and all(
        isinstance(each, str) and (":" not in each or each in x) for each in interactions
    ):
        interactions = [cast("Sequence[str]", interactions)]
    pairs: dict[frozenset[Hashable], tuple[Hashable, Hashable]] = {}
    for interaction in interactions:
        queries = _split_pair(interaction, x) if isinstance(interaction, str) else interaction
        try:
            first, second = (find_column(query, x) for query in queries)
        except TypeError, ValueError:
            first = second = None
        if first == second:
            raise ValueError(
                f'interactions must pair two different columns of x ({x}), as in "a:b", '
                f"not {interaction!r}."
            )
        pairs.setdefault(frozenset([first, second]), (first, second))
    return list(pairs.values())


def _split_pair(text: str, x: list[Hashable]) -> list[str]:
    """Split at the colon that follows a name in `x`, since a name may hold a colon itself."""
    prefix = max((str(name) for name in x if text.startswith(f"{name}:")), key=len, default=None)
    return [prefix, text[len(prefix) + 1 :]] if prefix else text.split(":", 1)
