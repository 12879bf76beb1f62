"""Find the rows that are a sum or another statistic of the rows above or below them.

A pass down the table compares each candidate row with the block of rows that ends just above it.
Every column in which the row equals the block's statistic is scored by the probability that an
ordinary cell would come as close, and the product is the row's p-value. A label such as "Total"
only names the statistic and lowers the evidence required. Rows are summaries if they are
significant, alone or jointly with those that share their label or adjoin them. The same pass runs
up the table, the more significant result is removed, and this repeats until no row is found.
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .cells import find_statistic_name

type Array = NDArray[np.float64]

STATISTICS: dict[str, Callable[..., Array]] = {
    "sum": np.nansum,
    "mean": np.nanmean,
    "min": np.nanmin,
    "max": np.nanmax,
    "quartile": lambda block, axis: np.nanpercentile(block, [25, 50, 75], axis),
    "count": lambda block, axis: np.isfinite(block).sum(axis),
    "spread": lambda block, axis: np.array(  # standard deviations and variances
        [np.nanstd(block, axis, ddof=ddof) ** power for ddof in (0, 1) for power in (1, 2)]
    ),
}
SIGNIFICANCE_LEVEL = 0.01
UNLABELLED_PENALTY = 100  # multiplies the p-value of a row that has no label
MISMATCH_PENALTY = 5.0  # the same, for each number or label that matches nothing
SUM_TOLERANCE = 0.03  # relative, because the terms of a total may have been rounded
MAX_MISMATCH_COUNT = 10  # after so many in succession, a label is an ordinary category
TAIL_ROW_COUNT = 8  # the last rows are candidates even without a label
SAMPLE_SIZE = 300


def find_summary_rows(raw: pd.DataFrame, numbers: pd.DataFrame) -> tuple[dict[int, str], list[int]]:
    """Describe the summaries by row number, and list the rows that are only labelled as such."""
    if numbers.empty or (len(numbers) > 20_000 and not _may_hold_summaries(raw, numbers)):
        return {}, []
    labels = _find_labels(raw.loc[numbers.index])
    values, names, indices = numbers.to_numpy(float), labels.to_numpy(), np.arange(len(numbers))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # for all-NaN blocks
        while True:
            orders = indices, indices[::-1]
            results = [SummarySearch(values[o], names[o]).find_matches() for o in orders]
            direction = int(np.argmin([log_p_value for log_p_value, _ in results]))
            if not (matches := results[direction][1]):
                break
            indices = np.setdiff1d(indices, orders[direction][matches])
    kept = labels.iloc[indices]
    is_unproven = kept.isin(STATISTICS) & (kept.map(kept.value_counts()) <= MAX_MISMATCH_COUNT)
    excluded = labels.drop(kept.index).items()
    reasons = {row: "a total" if label == "sum" else "a summary" for row, label in excluded}
    return reasons, [*kept.index[is_unproven]]


def _find_labels(raw: pd.DataFrame) -> pd.Series:
    """Return the name of the statistic that each row's text suggests, or an empty string."""
    labels = np.full(len(raw), "", object)
    for _, cells in raw.select_dtypes(exclude="number").items():
        codes, distinct_cells = cells.factorize()
        names = np.array([*map(find_statistic_name, distinct_cells.tolist()), ""], object)[codes]
        is_caption = np.bincount(codes + 1)[codes + 1] > max(0.6 * len(raw), 2)
        labels = np.where((labels != "") | is_caption, labels, names)
    # A blank in a column that is otherwise full is as good as a label for the last row.
    is_blank = raw.iloc[-SAMPLE_SIZE:].isna().to_numpy()
    if len(raw) > 3 and (is_blank[-1] & ~is_blank[:-1].any(axis=0)).any():
        labels[-1] = labels[-1] or "blank"
    return pd.Series(labels, raw.index, dtype=object)


def _may_hold_summaries(raw: pd.DataFrame, numbers: pd.DataFrame) -> bool:
    """Screen a long table for an extreme value, a rare label or a summary near its start."""
    rows = [*numbers.index[-SAMPLE_SIZE:]]
    for _, column in numbers.items():
        peak = column.to_numpy().argmax()  # fast, but it stops at a NaN
        peak = column.fillna(0).argmax() if np.isnan(column.iloc[peak]) else peak
        if column.iloc[peak] > 100 * column.iloc[:: len(column) // SAMPLE_SIZE].abs().mean():
            return True
        rows.append(column.index[peak])
    has_rare_label = _find_labels(raw.loc[rows]).value_counts().min() <= MAX_MISMATCH_COUNT
    head = numbers.iloc[:SAMPLE_SIZE]
    return has_rare_label or bool(find_summary_rows(raw.loc[: head.index[-1]], head)[0])


class SummarySearch:
    """A pass down the rows of `values`, for summaries of the rows above them."""

    def __init__(self, values: Array, labels: NDArray[np.object_]) -> None:
        self.values, self.labels = values, labels
        self.sample = values[:: len(values) // SAMPLE_SIZE + 1]
        self.center = np.nanmedian(self.sample, axis=0)
        self.scale = np.nanmedian(abs(self.sample - self.center), axis=0)
        self.resolution = np.nanmedian(_compute_resolution(self.sample), axis=0)

    def find_matches(self) -> tuple[float, list[int]]:
        """Return the joint log p-value and the indices of the significant rows."""
        rejected: set[int] = set()
        while p_values := self._score_candidates(rejected):
            logs = np.log(pd.Series(p_values))
            matches, by_label = logs[logs < 0], logs.groupby(self.labels[logs.index])
            # A run of adjacent matches, even of one, is corrected for the number of rows tested.
            by_run = matches.groupby(matches.index - np.arange(len(matches))).transform("sum")
            by_run += np.log(by_label.transform("size"))
            is_weak = np.minimum(by_run, by_label.transform("sum")) > np.log(SIGNIFICANCE_LEVEL)
            if not is_weak.any():
                return matches.sum(), [*matches.index]
            rejected.add(is_weak.idxmax())  # that row is data, which changes the blocks below it
        return 0, []

    def _score_candidates(self, rejected: set[int]) -> dict[int, float]:
        """Return the p-value of every labelled row, and of each other row that matches."""
        self.is_data = np.ones(len(self.values), bool)
        is_candidate = self.labels != ""
        is_candidate[-TAIL_ROW_COUNT:] = True
        is_candidate[self._find_running_sums(0, len(self.values))] = True
        p_values, mismatch_counts = {}, Counter[str]()
        start = next_start = 0  # a block begins below a summary or a labelled row
        for index, label in enumerate(self.labels):
            is_in_tail = index >= len(self.values) - TAIL_ROW_COUNT
            is_category = mismatch_counts[label] >= MAX_MISMATCH_COUNT and not is_in_tail
            if not is_candidate[index] or is_category:
                continue
            start = next_start if index > next_start else start  # adjacent summaries share a block
            p_value = 1.0 if index in rejected else self._score_row(index, start)
            if p_value < 1:
                p_values[index], mismatch_counts[label], self.is_data[index] = p_value, 0, False
            elif label:
                p_values[index] = MISMATCH_PENALTY
                mismatch_counts[label] += 1
            if index in p_values:
                next_start, stop = index + 1, index + 100 + 10 * (index - start)
                is_candidate[next_start : next_start + 1] = True
                is_candidate[self._find_running_sums(next_start, stop)] = True
        return p_values

    def _find_running_sums(self, start: int, stop: int) -> NDArray[np.intp]:
        """Return the first rows that are, in any column, near the sum of the rows from `start`."""
        rows = self.values[start:stop]
        is_close = abs(np.nancumsum(rows, axis=0) - 2 * rows) < SUM_TOLERANCE * abs(rows)
        return start + np.flatnonzero(is_close.any(axis=1))[:MAX_MISMATCH_COUNT]

    def _score_row(self, index: int, start: int) -> float:
        """Return the p-value of the first match between a row and a block, or 1 if none."""
        label, is_last = self.labels[index], index == len(self.values) - 1
        weight = (0.2 if is_last else 1) if label else UNLABELLED_PENALTY
        weights = {label if label in STATISTICS else "sum": weight}  # of each statistic to try
        if "sum" in weights and index >= len(self.values) - TAIL_ROW_COUNT:
            weights["mean"] = weight
            if not (label or self.is_data[index - 1]):  # any statistic may follow another
                weights = dict.fromkeys(STATISTICS, 20 * weight) | weights
        for block, penalty in self._iterate_blocks(index, start):
            if len(block) >= (1 if label in STATISTICS else 2):
                scores = [w * self._score_match(index, block, name) for name, w in weights.items()]
                p_value = penalty * min(scores)
                # In proportional columns 1 + 2 = 3 holds every time, so short blocks prove little.
                if not label and (len(block) == 2 or not is_last):
                    p_value = max(p_value, 0.25 ** (len(block) - 1))
                if p_value < 1:
                    return max(p_value, 1e-300)
        return 1.0

    def _iterate_blocks(self, index: int, start: int) -> Iterator[tuple[Array, float]]:
        """Yield the rows from `start`, from the top, and, with a penalty, from the best start."""
        label = self.labels[index]
        yield self.values[start:index][self.is_data[start:index]], 1
        is_exhaustive = label or index >= len(self.values) - TAIL_ROW_COUNT
        for top in dict.fromkeys([max(index - 1000, 0), 0 if is_exhaustive else index]):
            block = self.values[top:index][self.is_data[top:index]]
            if top == 0 < start:
                yield block, 1
            if len(block) > 2 and (label or not self.is_data[index - 1]):
                running = np.nancumsum(block[::-1], axis=0)
                if label == "mean":
                    running /= np.isfinite(block[::-1]).cumsum(axis=0)
                errors = abs(running - self.values[index]) + self.resolution / 100
                size = 2 + np.nansum(np.log(errors[1:]), axis=1).argmin()
                yield block[-size:], 10 * len(block) if label == "mean" else 10
        if label and not self.is_data[:index].all():  # a SUM may include the subtotals
            yield self.values[:index], 10

    def _score_match(self, index: int, block: Array, name: str) -> float:
        """Estimate the probability that an ordinary row is as close to statistic `name`."""
        row, label = self.values[index], self.labels[index]
        resolution = _compute_resolution(row)
        tolerance = 0.501 * np.fmin(np.maximum(resolution, self.resolution), 1)
        errors = np.atleast_2d(abs(row - STATISTICS[name](block, axis=0))).min(axis=0)
        is_match = is_exact = errors <= tolerance * (np.sqrt(len(block)) if name == "sum" else 1)
        if name == "sum" and label and len(block) > 1:
            is_match = is_exact | (errors <= SUM_TOLERANCE * abs(row))
        is_mismatch = np.isfinite(row) & ~is_match
        if not is_match.any() or (name not in ("sum", label) and is_mismatch.any()):
            return np.inf
        if name == "sum":  # a total often shows the mean of a column of rates
            is_mismatch &= ~(abs(row - np.nanmean(block, axis=0)) <= tolerance)

        # A Cauchy density allows for the heavy tails of real columns.
        width = 2 * errors + np.fmin(self.resolution, resolution)
        block_range = np.nanmax(block, axis=0) - np.nanmin(block, axis=0)
        scale = np.fmax(np.fmax(self.scale, block_range / 4), self.resolution)
        p_values = width * scale / (np.pi * (scale**2 + (row - self.center) ** 2))
        if name not in ("sum", "count", "spread") or len(block) == 1:  # neighbours are similar
            p_values = np.fmax(p_values, width / (block_range + width))
        expected_tie_count = 2 if label in ("min", "max", "quartile") else 1
        tie_counts = (self.sample == row).sum(axis=0) - expected_tie_count
        p_values = np.fmax(p_values, tie_counts / len(self.sample)).clip(max=0.5)
        if not label:  # ignore small coincidences, repeated values and series such as 1, 2, 4, 8
            is_match = is_match & (p_values < 0.05)
            if name in ("sum", "mean"):
                ordinary_rows = np.vstack([block, 2 * block[-1], 2 * block[-1] - block[-2]])
                margin = SUM_TOLERANCE * abs(row) if name == "sum" else tolerance
                is_match &= ~(abs(row - ordinary_rows) <= margin).any(axis=0)
        # Similar columns are all roughly right together, so only one inexact match counts.
        p_value = p_values[is_match & is_exact].prod()
        p_value *= p_values[is_match & ~is_exact].min(initial=1)
        mismatch_count = is_mismatch.sum() + (label in STATISTICS and label != name)
        return p_value * MISMATCH_PENALTY**mismatch_count


def _compute_resolution(values: Array) -> Array:
    """Return the largest power of ten that divides each value, or NaN for 0 and NaN."""
    powers = 10.0 ** (np.floor(np.log10(abs(values)))[..., None] - np.arange(10))
    ratios = values[..., None] / powers
    is_divisor = abs(ratios - ratios.round()) < 1e-13 * abs(ratios)
    return np.where(values == 0, np.nan, np.where(is_divisor, powers, powers[..., -1:]).max(-1))
