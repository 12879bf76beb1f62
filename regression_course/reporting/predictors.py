"""Convert a table's numbers, dates and categories to columns of the design matrix."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from regression_utils.fitting.input_validation import Array

from .formatting import count_digits, format_value

MAX_CATEGORIES = 50
ONE_DAY = pd.Timedelta(days=1)

type Predictor = NumericPredictor | CategoricalPredictor


@dataclass
class Term:
    """One column of the design matrix."""

    name: str
    code: str  # an expression that computes it from `rows`; displayed, never executed
    predictor_names: tuple[Hashable, ...]  # two for an interaction
    comparison: str = ""  # the two cases that its coefficient compares; empty for a power
    step: float = 1.0  # the difference in the term between those cases


class NumericPredictor:
    """A numeric predictor, with its powers up to `degree`."""

    def __init__(self, column: pd.Series, degree: int = 1) -> None:
        self.name = column.name
        self.degree = degree
        self.minimum, self.maximum = column.min(), column.max()
        # High powers, and powers of values far from zero such as years, are nearly collinear.
        x = self.encode_values(column)
        self.centre = 0.0
        if degree > 4 or (degree > 1 and abs(x.mean()) > 10 * x.std()):
            self.centre = round(float(x.mean()), -int(np.log10(x.std()) // 1))

    def encode_values(self, column: pd.Series) -> Array:
        """Return one float for each cell, or NaN if it is missing."""
        if not is_numeric_dtype(column):
            raise ValueError(
                f"Column {self.name!r} of predict must hold numbers, as it does in the fitted data."
            )
        return column.to_numpy(float)

    def build_columns(self, encoded: Array) -> Array:
        return (encoded[:, None] - self.centre) ** np.arange(1, self.degree + 1)

    def build_linear_term(self) -> Term:
        code = f"rows[{self.name!r}].astype(float)"
        return Term(str(self.name), code, (self.name,), f"per additional unit of {self.name}")

    def build_terms(self) -> list[Term]:
        linear_term = self.build_linear_term()
        if self.degree == 1:
            return [linear_term]
        name, code = linear_term.name, linear_term.code
        if self.centre:
            shift = f"{'-' if self.centre > 0 else '+'} {abs(self.centre):.15g}"
            name, code = f"({name} {shift})", f"{code} {shift}"
        return [
            Term(name if power == 1 else f"{name}^{power}", f"({code}) ** {power}", (self.name,))
            for power in range(1, self.degree + 1)
        ]

    def describe_baseline(self) -> str:
        return f"{self.build_terms()[0].name} is 0"

    def describe_extrapolation(self, value: float | pd.Timestamp) -> str:
        """Return a remark if `value` is outside the fitted data, or else an empty string."""
        if self.minimum <= value <= self.maximum:
            return ""
        ends = [self.minimum, self.maximum]
        digits = 6 if isinstance(value, pd.Timestamp) else count_digits(ends, 6)
        data_range = " to ".join(format_value(end, digits) for end in ends)
        return f"{self.name} is outside the data's range ({data_range})"


class LogPredictor(NumericPredictor):
    """The natural logarithm of a positive predictor."""

    def encode_values(self, column: pd.Series) -> Array:
        values = super().encode_values(column)
        return np.log(np.where(values > 0, values, np.nan))

    def build_linear_term(self) -> Term:
        code = f"np.log({super().build_linear_term().code})"
        comparison = f"where {self.name} is 10% higher"
        return Term(f"log({self.name})", code, (self.name,), comparison, step=np.log(1.1))


class DatePredictor(NumericPredictor):
    """A date predictor, encoded as days since the earliest date."""

    def encode_values(self, column: pd.Series) -> Array:
        if not is_datetime64_any_dtype(column):
            raise ValueError(
                f"Column {self.name!r} of predict must hold dates, as it does in the fitted data."
            )
        return ((column - self.minimum) / ONE_DAY).to_numpy(float)

    def build_linear_term(self) -> Term:
        dates = f"pd.to_datetime(rows[{self.name!r}].astype(str), utc=True, format='mixed')"
        origin = f"pd.Timestamp({str(self.minimum)!r}, tz='UTC')"
        return Term(
            name=f"{self.name} (days since {format_value(self.minimum)})",
            code=f"({dates} - {origin}) / pd.Timedelta(days=1)",
            predictor_names=(self.name,),
            comparison=f"when {self.name} is one day later",
        )


class CategoricalPredictor:
    """A dummy variable for each level except the first, which is the reference level."""

    def __init__(self, column: pd.Series) -> None:
        self.name = column.name
        self.levels = list_levels(column)
        if len(self.levels) > min(MAX_CATEGORIES, len(column) - 2):
            raise ValueError(
                f"Column {self.name!r} holds {len(self.levels):,} distinct text values in "
                f"{len(column):,} rows, such as {self.levels[0][:40]!r}. Categories must repeat, "
                f"and the limit is {MAX_CATEGORIES}. If these are numbers, remove their units."
            )

    def encode_values(self, column: pd.Series) -> Array:
        """Return the index of each cell's level, or NaN if it is missing or unknown."""
        codes = pd.Index(self.levels).get_indexer(column.astype(str))
        return np.where(codes < 0, np.nan, codes)

    def build_columns(self, encoded: Array) -> Array:
        return (encoded[:, None] == np.arange(1, len(self.levels))).astype(float)

    def build_terms(self) -> list[Term]:
        reference_level, *other_levels = self.levels
        return [
            Term(
                name=f"{self.name} = {level}",
                code=f"rows[{self.name!r}].astype(str) == {level!r}",
                predictor_names=(self.name,),
                comparison=f"where {self.name} is {level} than where it is {reference_level}",
            )
            for level in other_levels
        ]

    def describe_baseline(self) -> str:
        return f"{self.name} is {self.levels[0]}"

    def describe_extrapolation(self, value: object) -> str:
        """Return a remark if `value` is not a fitted level, or else an empty string."""
        return "" if str(value) in self.levels else f"the data have no {self.name} {str(value)!r}"


def list_levels(column: pd.Series) -> list[str]:
    """Return the values that occur, in an ordered category's own order, or else sorted."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return list(column.drop_duplicates().sort_values().astype(str))
    return sorted(column.astype(str).unique())


def create_predictor(column: pd.Series, degree: int = 1, is_logged: bool = False) -> Predictor:
    if column.nunique() < 2:
        raise ValueError(f"Column {column.name!r} is constant in the rows used. Remove it from x.")
    if is_logged:
        return LogPredictor(column, degree)
    if is_datetime64_any_dtype(column):
        return DatePredictor(column, degree)
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        return NumericPredictor(column, degree)
    return CategoricalPredictor(column)
