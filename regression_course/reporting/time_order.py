"""Find the columns that put the rows in time order, and test the residuals in that order."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from statsmodels.tsa.adfvalues import mackinnoncrit
lazy from statsmodels.tsa.stattools import adfuller

from regression_utils.fitting.input_validation import Array

from .columns import has_dates, has_numbers, split_words
from .design import Design
from .regression import Regression
from .residual_tests import run_autocorrelation_test

type Indices = NDArray[np.intp]

YEAR_WORDS = {"year", "yr", "jahr", "année", "annee", "año", "ano", "anno", "jaar"}
SUBDIVISION_WORDS = ("quarter", "qtr", "month", "week", "day", "hour")  # longest period first
TIME_WORDS = {"time", "t", "date", "period", "trend", "step", "wave", "timestamp"}
SORTABLE_DATE = r"\d{4}(?:[-/ ]?[QM]\d|[-/]\d\d)"  # such as 1959Q1 or 2024-03
MAX_MISSING_SHARE = 0.1


@dataclass
class TimeOrder:
    """The columns to sort by, and each row's rank in time. With no columns, it is the row order."""

    names: list[Hashable]
    ranks: Indices

    @property
    def label(self) -> str:
        return " and ".join(map(str, self.names)) or "row"

    @property
    def order(self) -> Indices:
        return np.argsort(self.ranks, kind="stable")

    @property
    def period_count(self) -> int:
        return int(self.ranks.max()) + 1

    @property
    def is_single_series(self) -> bool:
        """Whether most rows have a time to themselves."""
        return self.period_count > 0.75 * len(self.ranks)


def create_time_order(columns: pd.DataFrame, names: list[Hashable]) -> TimeOrder:
    if not names:
        return TimeOrder([], np.arange(len(columns)))
    groups = columns[names].reset_index(drop=True).groupby(names, dropna=False)
    return TimeOrder(names, groups.ngroup().to_numpy())


def can_order_time(column: pd.Series) -> bool:
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    return has_dates(column) or has_numbers(column) or is_ordered or _has_sortable_dates(column)


def list_time_orders(columns: pd.DataFrame) -> Iterator[TimeOrder]:
    """Yield an order for each column that its type, name or values mark as a time."""
    numeric_names = [name for name in columns if has_numbers(columns[name])]
    subdivisions = [
        *[name for name in numeric_names if split_words(name) == {word}][:1]
        for word in SUBDIVISION_WORDS
    ]
    for name, column in columns.items():
        if has_numbers(column):
            is_year = _has_years(column)
            is_time = is_year or bool(split_words(name) & {*TIME_WORDS, *SUBDIVISION_WORDS})
            # A time of day or a duration, unlike a clock, does not advance in even steps.
            is_time = is_time and (is_year or _has_regular_steps(column))
        else:
            is_year, is_time = False, has_dates(column) or _has_sortable_dates(column)
        if is_time and column.isna().mean() <= MAX_MISSING_SHARE:
            finer_names = [each for each in subdivisions if each != name] if is_year else []
            time = create_time_order(columns, [name, *finer_names])
            if time.period_count >= 3:
                yield time


def _has_sortable_dates(column: pd.Series) -> bool:
    sample = column.iloc[:100].dropna().astype(str)
    return len(sample) > 0 and bool(sample.str.match(SORTABLE_DATE).all())


def _has_years(column: pd.Series) -> bool:
    if split_words(column.name) & YEAR_WORDS and (
        column.min() > 1000 or len(split_words(column.name)) == 1
    ):
        return True
    return bool(column.min() >= 1600 and column.max() <= 2100) and _has_regular_steps(column)


def _has_regular_steps(column: pd.Series) -> bool:
    values = column.to_numpy(float)
    steps = np.diff(np.unique(values[np.isfinite(values)]))
    return len(steps) > 1 and np.isclose(steps, np.median(steps), rtol=0.02, atol=0).mean() > 0.7


def run_row_order_test(fit: Regression, design: Design, residuals: Array) -> float:
    """Test `residuals` for autocorrelation in row order, unless sorting could explain it."""
    x_correlation = max(_compute_autocorrelation(x) for x in fit.basis.T[1:])
    # Many files are loosely sorted, so row order counts only if it would change an interval.
    correlation = _compute_autocorrelation(residuals)
    if correlation * x_correlation < 0.1 and correlation < 0.7:
        return 1.0
    # Sorting by y gives autocorrelations of R² in x and 1 − R² in the residuals. Their product
    # is at most 0.25, so a larger one marks a series that only rises or only falls.
    is_sorted_by_y = _is_monotonic(fit.y)
    if is_sorted_by_y and correlation * x_correlation < 0.4:
        return 1.0
    parameter_count = 2
    for _, x in design.list_numeric_columns():
        if _is_monotonic(x) or is_sorted_by_y:  # curvature would look like autocorrelation
            powers = np.polynomial.chebyshev.chebvander(2 * (x - x.min()) / np.ptp(x) - 1, 5)
            residuals = residuals - powers @ np.linalg.lstsq(powers, residuals)[0]
            parameter_count = powers.shape[1]
    is_exact = residuals.std() < 1e-3 * fit.residuals.std()
    if is_exact or (is_sorted_by_y and _compute_autocorrelation(residuals) < 0.2):
        return 1.0
    return run_autocorrelation_test(residuals[1:], residuals[:-1], parameter_count)


def run_serial_test(fit: Regression, time: TimeOrder) -> float:
    residuals = fit.residuals[time.order]
    return run_autocorrelation_test(residuals[1:], residuals[:-1])


def _compute_autocorrelation(values: Array) -> float:
    return float(values[1:] @ values[:-1] / (values @ values + 1e-300))


def _is_monotonic(values: Array) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def could_have_unit_root(fit: Regression, design: Design, time: TimeOrder) -> bool:
    """Return whether the residuals could be a random walk, by the Engle–Granger test."""
    residuals = fit.residuals[time.order]
    correlation = _compute_autocorrelation(residuals)
    if correlation < 0.45:  # the test has little power in a short series
        return False
    if len(residuals) * (1 - correlation) < 10:  # a distant first value can mislead the test
        return True
    names = [predictor.name for predictor, _ in design.list_numeric_columns()]
    trend_count = sum(name in time.names for name in names)
    series_count = min(1 + len(names) - trend_count, 6)  # the tables end at 6
    trend = "ct" if trend_count else "c"
    # Lagged changes would cost the test much of its power against persistent stationary errors.
    test = adfuller(residuals, maxlag=0, regression="n", autolag=None, result_object=True)
    return bool(test.statistic > mackinnoncrit(series_count, trend, len(residuals))[0])  # at 1%
