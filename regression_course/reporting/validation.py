"""Score a fit on held-out rows: one at a time, by group, or forward in time."""

from dataclasses import dataclass

import numpy as np

from regression_utils.fitting.input_validation import Array

from .covariance import refit_rows
from .dependence import Dependence
from .grouping import Grouping, split_time
from .regression import Regression
from .time_order import Indices, TimeOrder

MAX_GROUP_FOLDS = 20
TIME_SPAN_COUNT = 10  # Each span in the second half is predicted from all the earlier ones.


@dataclass
class Validation:
    """Squared errors of the model and of the training mean. They are NaN for an unscored row."""

    errors: Array
    baseline_errors: Array
    units: Indices  # errors are independent only between rows that differ in this


def validate_fit(fit: Regression, dependence: Dependence | None) -> Validation:
    y, row_count = fit.y, len(fit.y)
    if dependence is None:
        shifts = (
            -fit.residuals * fit.leverage / np.where(fit.is_predictable, 1 - fit.leverage, np.nan)
        )
        baseline, units = (y.sum() - y) / (row_count - 1), np.arange(row_count)
    else:
        shifts, baseline = np.full((2, row_count), np.nan)
        units = np.zeros(row_count, np.intp)
        for index, (test_rows, deleted_rows) in enumerate(_list_folds(dependence)):
            shift, null_space = refit_rows(fit, deleted_rows)
            basis = fit.basis[test_rows]
            is_estimable = np.sum((basis @ null_space) ** 2, axis=1) < 1e-9
            shifts[test_rows] = np.where(is_estimable, basis @ shift, np.nan)
            baseline[test_rows] = np.delete(y, deleted_rows).mean()
            units[test_rows] = index
    predictions = fit.invert_link(fit.linear_predictor + shifts / fit.root_weights)
    baseline[np.isnan(predictions)] = np.nan
    return Validation((y - predictions) ** 2, (y - baseline) ** 2, units)


def get_validation_time(dependence: Dependence | None) -> TimeOrder | None:
    return dependence.time if isinstance(dependence, Grouping) else dependence


def _list_folds(dependence: Dependence) -> list[tuple[Indices, Indices]]:
    """Return the rows that each fold scores, and the rows that it does not train on."""
    if time := get_validation_time(dependence):
        spans = split_time(time, TIME_SPAN_COUNT)
        return [
            (np.flatnonzero(spans.codes == span), np.flatnonzero(spans.codes >= span))
            for span in range(spans.count // 2, spans.count)
        ]
    assert isinstance(dependence, Grouping)
    folds = dependence.codes % MAX_GROUP_FOLDS
    test_rows = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    return list(zip(test_rows, test_rows, strict=True))


def is_within_standard_error(candidate: Validation, best: Validation) -> bool:
    """Return whether `candidate` is worse than `best` by at most one standard error."""
    is_scored = ~np.isnan(best.errors)
    differences = (candidate.errors - best.errors)[is_scored]
    totals = np.bincount(best.units[is_scored], differences - differences.mean())
    rounding_tolerance = 1e-18 * np.nansum(best.baseline_errors)
    return bool(differences.sum() <= np.linalg.norm(totals) + rounding_tolerance)
