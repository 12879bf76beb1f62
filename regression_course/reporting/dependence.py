"""Decide whether the rows depend on each other, in time or in groups."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from .columns import has_dates, has_numbers
from .covariance import Covariance, estimate_autoregressive, estimate_clustered
from .design import Design
from .grouping import (
    MIN_GROUP_R_SQUARED,
    MIN_GROUPS,
    TIME_BLOCK_COUNT,
    Grouping,
    create_grouping,
    is_label_column,
    is_panel,
    list_groupings,
    run_group_test,
    run_panel_test,
    run_slope_test,
    split_time,
)
from .regression import Regression
from .residual_tests import run_autocorrelation_test
from .time_order import (
    TimeOrder,
    create_time_order,
    list_time_orders,
    run_row_order_test,
    run_serial_test,
)

type Dependence = TimeOrder | Grouping

ALPHA = 0.08  # Shared between the candidates. A missed dependence costs more than a false one.
MIN_ROWS = 10
MIN_PREDICTOR_GROUPS = 10


@dataclass
class DependenceSearch:
    """A search of `columns`, which excludes y. `groups` and `time` are as in `report`."""

    columns: pd.DataFrame
    groups: Hashable | Literal[False] | None
    time: list[Hashable] | Literal[False] | None

    def __post_init__(self) -> None:
        self.times: list[TimeOrder] = []
        if self.time is None:
            self.times = list(list_time_orders(self.columns))
        elif self.time is not False:
            self.times = [create_time_order(self.columns, self.time)]
        time_names = {*time.names for time in self.times}
        other_names = [name for name in self.columns if name not in time_names]
        self.groupings = (
            [] if self.groups is False else [*list_groupings(self.columns[other_names])]
        )

    def find_dependence(self, fit: Regression, design: Design) -> Dependence | None:
        """Return the dependence that the options name, or else the one that the residuals show."""
        if self.groups is not None and self.groups is not False:
            return create_grouping(self.columns[self.groups])
        if self.time:
            return self.get_time_dependence()
        if not fit.is_testable or len(fit.y) < MIN_ROWS:
            return None
        candidates = [each for each in self._list_unused(design) if each.count >= MIN_GROUPS]
        alpha = ALPHA / (2 if candidates and self.times else 1)
        found: list[Dependence] = [
            grouping
            for grouping in self.groupings
            if self._is_grouped(fit, design, grouping, alpha / max(len(candidates), 1))
        ]
        for time in self.times:
            found += self._test_time(fit, time, alpha / len(self.times))
        if not found and self.time is None and not any(t.is_single_series for t in self.times):
            residuals = fit.residuals
            for grouping in self.find_omitted_categories(fit, design):  # rows may be sorted by it
                residuals = grouping.subtract_means(residuals)
            if run_row_order_test(fit, design, residuals) < alpha:
                return create_time_order(self.columns, [])
        if len(found) < 2:
            return found[0] if found else None
        # Of nested or crossed dependences, the strongest limits what the data can show. Dummy
        # variables are not compared, because clustering by their column gives them no variance.
        slopes = fit.to_beta[1:][~np.isin(fit.X, (0, 1)).all(axis=0)]
        rows = slopes if len(slopes) else fit.to_beta
        errors = [
            estimate_dependent(fit, each, False).compute_standard_errors(rows) for each in found
        ]
        return found[np.log(np.add(errors, 1e-300)).sum(axis=1).argmax()]

    def get_time_dependence(self) -> Dependence:
        """Return the finest time order, as a series, a panel's groups or spans of time."""
        row_order = create_time_order(self.columns, [])
        time = max(self.times, key=lambda time: time.period_count, default=row_order)
        return time if time.is_single_series else self._group_repeated_times(time)

    def _is_grouped(
        self, fit: Regression, design: Design, grouping: Grouping, alpha: float
    ) -> bool:
        """Return whether the groups differ in their mean residual, or in their slopes."""
        column = self.columns[grouping.name]
        if any(predictor.name == grouping.name for predictor in design.predictors):
            # Clustering costs the dummy variables their intervals, so it needs strong evidence.
            is_label = not has_numbers(column) and not has_dates(column)
            if not is_label or grouping.count < MIN_PREDICTOR_GROUPS:
                return False
            return run_slope_test(fit, design, grouping) < 0.03
        if grouping.count < MIN_GROUPS:
            return False
        # The test of slopes is conservative, so it takes little from the test of means.
        p_value = min(
            run_group_test(fit, grouping) / 0.8, 2 * run_slope_test(fit, design, grouping)
        )
        return p_value < alpha and is_label_column(fit, design, grouping, column)

    def find_omitted_categories(self, fit: Regression, design: Design) -> list[Grouping]:
        """Return the text columns that explain the residuals, with too few levels to cluster."""
        return [
            grouping
            for grouping in self._list_unused(design)
            if grouping.count < MIN_GROUPS
            and not has_numbers(self.columns[grouping.name])
            and grouping.compute_r_squared(fit.residuals) > MIN_GROUP_R_SQUARED
            and run_group_test(fit, grouping) < 0.001 / len(self.groupings)
            and is_label_column(fit, design, grouping, self.columns[grouping.name])
        ]

    def _list_unused(self, design: Design) -> list[Grouping]:
        predictor_names = {predictor.name for predictor in design.predictors}
        return [grouping for grouping in self.groupings if grouping.name not in predictor_names]

    def _test_time(self, fit: Regression, time: TimeOrder, alpha: float) -> list[Dependence]:
        if time.is_single_series:
            return [time] if run_serial_test(fit, time) < alpha else []
        if any(
            other.is_single_series and set(time.names) < set(other.names) for other in self.times
        ):
            return []  # such as the quarter, beside the year and quarter
        found: list[Dependence] = []
        panel = self._find_panel(time)
        if panel and run_panel_test(fit, panel, time) < alpha / 2:
            found.append(self._group_repeated_times(time))
        periods = split_time(time, time.period_count)
        if periods.count >= MIN_GROUPS and run_group_test(fit, periods) < alpha / 2:
            means = periods.sum_rows(fit.residuals) / periods.sizes
            is_serial = run_autocorrelation_test(means[1:], means[:-1]) < ALPHA
            found.append(split_time(time, TIME_BLOCK_COUNT) if is_serial else periods)
        return found

    def _find_panel(self, time: TimeOrder) -> Grouping | None:
        return next((each for each in self.groupings if is_panel(each, time)), None)

    def _group_repeated_times(self, time: TimeOrder) -> Grouping:
        """Cluster by the groups of a panel, or else by spans too long to depend on each other."""
        panel = self._find_panel(time)
        if panel and panel.count >= max(MIN_GROUPS, min(time.period_count / 10, 10)):
            return panel
        return split_time(time, TIME_BLOCK_COUNT)


def estimate_dependent(
    fit: Regression, dependence: Dependence, allow_jackknife: bool
) -> Covariance:
    if isinstance(dependence, Grouping):
        return estimate_clustered(fit, dependence, allow_jackknife)
    return estimate_autoregressive(fit, dependence)
