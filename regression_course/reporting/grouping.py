"""Find the columns whose groups of rows have correlated residuals."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import chdtrc, fdtrc

from regression_utils.fitting.input_validation import Array

from .columns import has_numbers, is_measurement_name, split_words
from .design import Design
from .regression import Regression
from .residual_tests import run_autocorrelation_test, run_f_test
from .time_order import Indices, TimeOrder

MIN_GROUPS = 4  # A column with fewer levels is a missing predictor, not a sample of groups.
MIN_UNNAMED_CODES = 10  # An integer column with fewer levels is often a rating.
MAX_TESTED_SLOPES = 5
MIN_GROUP_R_SQUARED = 0.1
MAX_MISSING_SHARE = 0.3  # The rows with no label form one group.
TIME_BLOCK_COUNT = 6
IDENTIFIER_WORDS = {
    *("no", "number", "code", "name"),
    *("group", "g", "grp", "cluster", "subject", "individual", "person", "patient"),
    *("participant", "household", "family", "firm", "company", "school", "class", "site"),
    *("store", "shop", "clinic", "hospital", "batch", "block", "plot", "unit", "team"),
    *("country", "state", "region", "county", "district", "city", "village", "customer"),
}


@dataclass
class Grouping:
    """Each row's group, numbered from 0. If `time` is set, the groups are spans of its periods."""

    name: Hashable
    codes: Indices
    time: TimeOrder | None = None

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.codes)

    @property
    def count(self) -> int:
        return len(self.sizes)

    def sum_rows(self, values: Array) -> Array:
        """Return the sum of `values` over the rows of each group."""
        row_count = len(self.codes)
        return csr_array((np.ones(row_count), (self.codes, np.arange(row_count)))) @ values

    def subtract_means(self, values: Array) -> Array:
        return values - (self.sum_rows(values) / self.sizes)[self.codes]

    def compute_r_squared(self, residuals: Array) -> float:
        """Return the share of the sum of squares that the groups' means explain."""
        return float(np.sum(self.sum_rows(residuals) ** 2 / self.sizes) / (residuals @ residuals))

    def is_constant_within(self, values: Array) -> bool:
        representatives = np.empty(self.count)
        representatives[self.codes] = values
        return bool((representatives[self.codes] == values).all())


def create_grouping(column: pd.Series) -> Grouping:
    return Grouping(column.name, pd.factorize(column, use_na_sentinel=False)[0])


def split_time(time: TimeOrder, span_count: int) -> Grouping:
    """Group the rows into at most `span_count` spans of consecutive periods."""
    codes = time.ranks * min(span_count, time.period_count) // time.period_count
    return Grouping(time.label, codes, time)


def list_groupings(columns: pd.DataFrame) -> Iterator[Grouping]:
    """Yield a grouping for each column of labels or whole numbers whose values repeat."""
    for _, column in columns.items():
        sample = column.iloc[:200].dropna()
        if has_numbers(column) and (sample != sample.round()).any():
            continue
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
            continue  # a scale, not a set of labels
        if not all(isinstance(value, Hashable) for value in sample):
            continue
        grouping = create_grouping(column)
        if 2 <= grouping.count <= 0.8 * len(column) and column.isna().mean() <= MAX_MISSING_SHARE:
            yield grouping


def run_group_test(fit: Regression, grouping: Grouping) -> float:
    """Test whether the groups' mean residuals differ, by analysis of variance."""
    between = grouping.compute_r_squared(fit.residuals)
    within = max(1 - between, 1e-12)
    between_df = float(grouping.count)
    if grouping.count < 100:  # predictors that vary between groups use degrees of freedom
        between_df -= np.sum(grouping.sum_rows(fit.basis) ** 2 / grouping.sizes[:, None])
    within_df = fit.residual_df - between_df
    if min(between_df, within_df) < 0.5:
        return 1.0
    return float(fdtrc(between_df, within_df, (between / between_df) / (within / within_df)))


def run_slope_test(fit: Regression, design: Design, grouping: Grouping) -> float:
    """Test whether a slope differs between the groups, allowing for unequal variance."""
    p_values = []
    for _, x in design.list_numeric_columns()[:MAX_TESTED_SLOPES]:
        deviations = grouping.subtract_means(x) * fit.root_weights
        # Each group's score statistic has mean 1 if the groups share one slope.
        variances = deviations**2 * (1 if fit.family == "binomial" else fit.residuals**2)
        totals = grouping.sum_rows(deviations * fit.residuals)
        statistics = totals**2 / (grouping.sum_rows(variances) + 1e-300)
        df = np.count_nonzero(grouping.sizes > 1)
        is_testable = not grouping.is_constant_within(x)
        p_values.append(chdtrc(df, statistics.sum()) if is_testable else 1.0)
    return float(min(p_values) * len(p_values)) if p_values else 1.0


def is_label_column(fit: Regression, design: Design, grouping: Grouping, column: pd.Series) -> bool:
    """Return False for a measurement, and for a column that bins y or a predictor."""
    if _has_identifier_name(column) and grouping.count > 10:
        return True
    binned = [x for _, x in design.list_numeric_columns() if not grouping.is_constant_within(x)]
    if any(_has_one_run_per_group(grouping, values) for values in [fit.y, *binned]):
        return False
    is_balanced = grouping.sizes.min() == grouping.sizes.max()
    if not has_numbers(column) or _has_identifier_name(column):
        return True
    is_sorted = np.count_nonzero(np.diff(grouping.codes)) == grouping.count - 1
    if grouping.count <= MIN_GROUPS or is_measurement_name(column.name):
        return False
    # The effect of a measurement changes smoothly with its value, and that of a label does not.
    values = grouping.sum_rows(column.fillna(column.median()).to_numpy(float)) / grouping.sizes
    ranks = values.argsort().argsort() / grouping.count - 0.5
    weights = np.sqrt(grouping.sizes)
    p_value = run_f_test(
        weights[:, None] * ranks[:, None] ** np.array([1, 2]),
        grouping.sum_rows(fit.residuals) / weights,
        weights[:, None] / np.linalg.norm(weights),
    )
    if is_balanced or is_sorted:
        return p_value > 0.001
    # Labels have no reason to be more frequent near one value, as measurements and ratings are.
    if grouping.count < MIN_UNNAMED_CODES:  # that test has little power, so require a large effect
        is_rising = np.diff(grouping.sizes[values.argsort()]) > 0
        has_two_peaks = bool((is_rising[1:] & ~is_rising[:-1]).any())
        is_large = grouping.compute_r_squared(fit.residuals) > MIN_GROUP_R_SQUARED
        return p_value > 0.03 and is_large and has_two_peaks
    centre_correlation = abs(np.corrcoef(abs(ranks), weights)[0, 1])
    edge_correlation = abs(np.corrcoef(ranks, weights)[0, 1])  # a count peaks near its minimum
    is_peaked = centre_correlation > max(0.3, 2 / np.sqrt(grouping.count)) or edge_correlation > 0.7
    return p_value > 0.01 and not is_peaked


def _has_identifier_name(column: pd.Series) -> bool:
    """Return True for names such as "school" and "ward_id", but not for "school_size"."""
    words = split_words(column.name)
    return "id" in words or (bool(words) and words <= IDENTIFIER_WORDS)


def _has_one_run_per_group(grouping: Grouping, values: Array) -> bool:
    codes = grouping.codes[np.lexsort((grouping.codes, values))]
    return int(np.count_nonzero(np.diff(codes))) == grouping.count - 1


def is_panel(grouping: Grouping, time: TimeOrder) -> bool:
    """Return whether each group has at most one row in each period, and most periods."""
    cell_count = grouping.count * time.period_count
    if not len(time.ranks) <= cell_count <= 2 * len(time.ranks):
        return False
    return np.bincount(grouping.codes * time.period_count + time.ranks).max() == 1


def run_panel_test(fit: Regression, grouping: Grouping, time: TimeOrder) -> float:
    """Test for autocorrelation within the groups of a panel."""
    order = np.lexsort((time.ranks, grouping.codes))
    residuals, is_same_group = fit.residuals[order], np.diff(grouping.codes[order]) == 0
    return run_autocorrelation_test(residuals[1:][is_same_group], residuals[:-1][is_same_group])
