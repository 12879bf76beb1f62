"""Read X and y: validate their shapes, their column names and the alignment of their rows."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from .input_validation import Array, convert_to_floats, format_count


@dataclass
class Predictors:
    """The validated columns of X. They may be the caller's own arrays, so they are read-only."""

    columns: Array | list[Array]  # a DataFrame's columns stay separate: stacking would copy them
    epsilon: list[float]  # of each column's original dtype
    names: list[Any] | None = None

    def __len__(self) -> int:
        return len(self.columns[0])

    def get_block(self, rows: slice | np.ndarray = slice(None)) -> Array:
        """Return `X[rows].T`."""
        if isinstance(self.columns, list):
            return np.array([column[rows] for column in self.columns])
        return self.columns[:, rows]

    @property
    def labels(self) -> list[str]:
        """The column names for equations and messages."""
        names = self.names or [None] * len(self.columns)
        default = "x" if len(names) == 1 else "x{}"
        return [n if isinstance(n, str) else default.format(j) for j, n in enumerate(names, 1)]


def read_predictors(X: Any, check_finite: bool = True) -> Predictors:
    if hasattr(X, "columns") and all(X.shape):  # a pandas or Polars DataFrame
        names = list(X.columns)
        if len(set(names)) < len(names):
            raise ValueError(f"X has duplicate column names: {names}. Rename or drop one.")
        if not check_finite and set(map(str, getattr(X, "dtypes", ()))) == {"float64"}:
            with suppress(ValueError):  # raised unless pandas holds the columns in one array
                return Predictors(np.asarray(X, float, copy=False).T, [0.0] * len(names), names)
        pairs = [convert_to_floats(X[n], f"Column {n!r} of X", check_finite) for n in names]
        return Predictors([column for column, _ in pairs], [epsilon for _, epsilon in pairs], names)
    array, epsilon = convert_to_floats(X, "X", check_finite)
    if array.size == 0 or array.ndim > 2:
        raise ValueError(f"X has shape {array.shape}. It needs rows, and a column per predictor.")
    matrix, name = array.T if array.ndim == 2 else array.reshape(1, -1), getattr(X, "name", None)
    return Predictors(matrix, [epsilon] * len(matrix), None if name in (None, "") else [name])


def read_new_rows(X: Any, count: int, names: list[Any] | None, check_finite: bool) -> Predictors:
    """Read X for a model that was fitted to `count` columns with these `names`."""
    if hasattr(X, "iloc") and X.ndim == 1:  # a pandas Series is a column, or a row of a DataFrame
        name = names[0] if names else None
        if count > 1 or (isinstance(name, str) and X.name != name and name in list(X.index)):
            X = X.to_frame().T
    if names and hasattr(X, "columns") and list(X.columns) != names:
        if missing := [name for name in names if name not in X.columns]:
            raise ValueError(f"X lacks {missing}. The model was fitted to the columns {names}.")
        X = X[names]
    predictors = read_predictors(X, check_finite)
    if count > 1 and len(predictors) == count and np.ndim(X) == 1:  # one flat row
        predictors = read_predictors(predictors.get_block(), check_finite)
    if len(predictors.columns) != count:
        raise ValueError(
            f"X has {format_count(len(predictors.columns), 'column')}, but the model has "
            f"{format_count(count, 'predictor')}. Pass those, with no column of ones."
        )
    return predictors


def read_target(y: Any, X: Any, row_count: int) -> Array:
    array, _ = convert_to_floats(y, "y")
    if array.shape[1:] not in [(), (1,)]:
        raise ValueError(f"y has shape {array.shape}. Pass one column, with a number for each row.")
    if array.size != row_count:
        raise ValueError(f"X has {row_count} rows but y has {array.size}. They must be equal.")
    have_indexes = hasattr(X, "iloc") and hasattr(y, "iloc")
    if have_indexes and not X.index.equals(y.index) and X.index.isin(y.index).any():
        raise ValueError(
            "X and y share row labels (their index), but in a different order. "
            "Pass y.loc[X.index] to pair the rows by label, or y.to_numpy() to pair by position."
        )
    return array.reshape(-1)


def read_data(X: Any, y: Any) -> tuple[Predictors, Array]:
    predictors = read_predictors(X)
    return predictors, read_target(y, X, len(predictors))


def read_points(x: Any, y: Any) -> tuple[Predictors, Array]:
    predictors = validate_single_column(read_predictors(x))
    return predictors, read_target(y, x, len(predictors))


def validate_single_column(X: Predictors) -> Predictors:
    if (count := len(X.columns)) != 1:
        raise ValueError(f"x has {count} columns, but one predictor is required. Select one.")
    return X


def read_beta(beta: Any, size: int, name: str) -> Array:
    array, _ = convert_to_floats(beta, name)
    if array.size != size:
        raise ValueError(
            f"{name} needs {size} numbers, not {array.size}: the intercept, then a slope for each "
            "column of X. (X takes no column of ones.)"
        )
    return array.reshape(-1)
