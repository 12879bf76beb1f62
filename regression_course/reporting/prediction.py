"""Predict new cases, with 95% intervals that follow the chosen model."""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd
lazy from scipy.stats import nbinom

from regression_utils.fitting.input_validation import Array

from ..tables.names import find_column
from .columns import append_index_columns, convert_column, has_dates, has_numbers
from .regression import Regression
from .table_fit import TableFit

MIN_POSITIVE_ROWS = 15


def predict_rows(fit: TableFit, X: Array, step_counts: Array | float = 1.0) -> Array:
    """Return the rows `predicted`, `low` and `high`, on the scale that was fitted.

    For a binary y, the interval is for the probability. A fit of changes takes the mean change
    of each term over `step_counts` steps, and returns the mean change of y.
    """
    regression, covariance = fit.regression, fit.covariance
    linear_predictor = regression.predict_linear(X)
    errors = covariance.compute_standard_errors(regression.transform_rows(X))
    if fit.family == "poisson":
        # Uncertainty in the mean adds to the overdispersion.
        mean = regression.invert_link(linear_predictor)
        kappa = (1 + regression.estimate_overdispersion()) * (1 + errors**2) - 1
        size = 1 / kappa.clip(min=1e-9)
        # Quantiles of an absurd extrapolation would take minutes to find.
        probability = size / (size + np.where(mean < 1e12, mean, np.nan))
        return np.stack([mean, *nbinom.ppf([[0.025], [0.975]], size, probability)])
    if fit.family == "gaussian":
        errors = np.hypot(errors, _estimate_noise(fit, X) / np.sqrt(step_counts))
    margins = covariance.critical_value * errors
    return regression.invert_link(linear_predictor + np.outer([0, -1, 1], margins))


def _estimate_noise(fit: TableFit, X: Array) -> Array:
    """Return the standard deviation of a new error at each row of X."""
    regression = fit.regression
    if fit.is_heteroscedastic and fit.covariance.kind != "nonrobust":
        return _fit_spread(regression)(X)
    # The residuals lack the part of the errors that the fit absorbed, which is this trace.
    total = regression.residuals @ regression.residuals + np.trace(fit.covariance.matrix)
    return np.full(len(X), np.sqrt(total / len(regression.y)))


def _fit_spread(fit: Regression) -> Callable[[Array], Array]:
    """Fit the residuals' magnitude, as linear in the terms and the distance from their centre."""

    def build_features(X: Array) -> Array:
        rows = fit.transform_rows(X)
        distance = np.linalg.norm(rows[:, int(fit.has_intercept) :], axis=1)
        return np.column_stack([rows, distance, np.full(len(X), len(fit.y) ** -0.5)])

    rows = fit.is_predictable
    features = build_features(fit.X[rows])
    magnitudes = abs(fit.residuals[rows]) / np.sqrt(1 - fit.leverage[rows])
    mean = magnitudes.mean()
    spread = np.full(len(magnitudes), mean)
    for _ in range(3):  # a larger magnitude is noisier, so it gets less weight
        weighted = features.T / spread.clip(min=0.3 * mean) ** 2
        coefficients = np.linalg.lstsq(weighted @ features, weighted @ magnitudes, rcond=1e-10)[0]
        spread = features @ coefficients
    floor = max(spread.min(), 0.1 * mean)
    # This scale makes the interval hold 95% of the residuals, even if they are not normal.
    scale = np.quantile(magnitudes / spread.clip(min=floor), 0.95, method="weibull") / 1.96
    return lambda X: scale * (build_features(X) @ coefficients).clip(min=floor)


def _predict_from_changes(fit: TableFit, X: Array, cases: pd.DataFrame) -> Array:
    """Add the predicted change to the preceding observed row. By default, that is the last row."""
    assert fit.differenced_time is not None
    order = fit.differenced_time.order
    anchors, steps = np.full(len(X), len(order) - 1), np.ones(len(X))
    positions = _locate_cases(fit, cases)
    is_located = np.isfinite(positions)
    anchors[is_located] = (np.ceil(positions[is_located]) - 1).clip(0, len(order) - 1)
    steps[is_located] = (positions - anchors)[is_located]
    step_counts = np.maximum(abs(steps), 1)
    steps = np.where(steps < 0, -step_counts, step_counts)
    mean_changes = (X - fit.design.X[order[anchors]]) / steps[:, None]
    # Autocorrelated changes accumulate faster than independent ones.
    persistence = np.clip(len(order) / fit.covariance.df, 1, step_counts)
    predicted, *ends = steps * predict_rows(fit, mean_changes, step_counts / persistence)
    return fit.response.values[order[anchors]] + np.stack([predicted, *np.sort(ends, axis=0)])


def _locate_cases(fit: TableFit, cases: pd.DataFrame) -> Array:
    """Return each case's time as a position in the series, or NaN if `cases` does not give it."""
    assert fit.differenced_time is not None
    time, rows = fit.differenced_time, fit.specification.rows
    cases, _ = append_index_columns(cases.loc[:, ~cases.columns.duplicated()])
    observed, requested = np.zeros(len(rows)), np.zeros(len(cases))
    unit = 1.0
    for index, name in enumerate(time.names):
        try:
            column = cases[find_column(name, list(cases))]
        except ValueError:
            return np.full(len(cases), np.nan)
        known = rows[name]
        if has_dates(known) and has_dates(column):
            known, column = (
                (each - known.min()) / pd.Timedelta(days=1) for each in (known, column)
            )
        if not (has_numbers(known) and has_numbers(column)):
            return np.full(len(cases), np.nan)
        if index:  # a quarter or a month is a fraction of the preceding unit
            unit /= known.max() - known.min() + 1
        observed, requested = (
            observed + unit * known.to_numpy(float),
            requested + unit * column.to_numpy(float),
        )
    observed = np.sort(observed[np.isfinite(observed)])
    if observed[0] == observed[-1]:
        return np.full(len(cases), np.nan)
    excess = requested - requested.clip(observed[0], observed[-1])
    inside = np.interp(requested, observed, np.arange(len(observed)))
    return inside + excess / np.diff(observed).mean()


def rank_cases(fit: TableFit, cases: pd.DataFrame, minus: Hashable | None) -> pd.DataFrame:
    """Return each case's prediction, 95% interval and remarks, highest prediction first.

    The index is the row's position in `cases`. `minus` names a column to subtract.
    """
    predictors = fit.design.predictors
    columns = [convert_column(cases[find_column(each.name, list(cases))]) for each in predictors]
    encoded_columns = fit.design.encode_columns(columns)
    costs = np.zeros(len(cases))
    if minus is not None:
        cost_column = convert_column(cases[minus])
        if not has_numbers(cost_column):
            raise ValueError(f"Column {minus!r} must hold numbers, because minus subtracts it.")
        costs = cost_column.to_numpy(float)

    remarks = [
        [
            f"{predictor.name} is missing"
            if pd.isna(value)
            else predictor.describe_extrapolation(value)
            for value in column
        ]
        for predictor, column in zip(predictors, columns, strict=True)
    ]
    remarks.append([f"{minus} is missing" if np.isnan(cost) else "" for cost in costs])
    if fit.differenced_time:
        remark = "assumed to be one step after the last row"
        remarks.append([remark if np.isnan(each) else "" for each in _locate_cases(fit, cases)])

    ranking = pd.DataFrame(np.nan, range(len(cases)), ["predicted", "low", "high"])
    is_complete = np.isfinite(np.stack([*encoded_columns, costs])).all(axis=0)
    is_clipped = np.zeros(len(cases), bool)
    if is_complete.any():
        X = fit.design.build_matrix(encoded_columns)[is_complete]
        if fit.differenced_time:
            predictions = _predict_from_changes(fit, X, cases[is_complete])
        else:
            predictions = predict_rows(fit, X)
        if fit.response.is_logged:
            predictions = np.exp(predictions.clip(max=700))
        elif is_nonnegative(fit):
            # A case within the fitted range is as unlikely to be negative as the rows were.
            is_bounded = predictions[0] >= fit.level_regression.fitted_values.min() - 1e-9
            is_bounded |= fit.response.values.min() == 0
            is_clipped[is_complete] = is_bounded & (predictions[0] < 0)
            predictions[:, is_bounded] = predictions[:, is_bounded].clip(min=0)
        ranking[is_complete] = (predictions - costs[is_complete]).T
    remarks.append(["the fitted line is below 0" if each else "" for each in is_clipped])
    ranking["remark"] = ["; ".join(filter(None, row)) for row in zip(*remarks, strict=True)]
    return ranking.sort_values("predicted", ascending=False, kind="stable")


def is_nonnegative(fit: TableFit) -> bool:
    """Return whether y has a minimum of exactly 0, or is positive in too many rows for chance."""
    y = fit.response.values
    if fit.specification.family or fit.differenced_time:
        return False
    return bool(y.min() == 0 or (y.min() > 0 and len(y) >= MIN_POSITIVE_ROWS))


def validate_minus(fit: TableFit, minus: Hashable, y_unit: str | None, unit: str | None) -> None:
    """Raise ValueError unless the column `minus` can be subtracted from a prediction."""
    name = fit.response.name
    if fit.family == "binomial":
        raise ValueError(f"minus cannot subtract {minus!r} from a probability. Remove minus.")
    if unit != y_unit and (unit == "%" or (unit and y_unit)):
        description = "is a percentage" if unit == "%" else f"is in {unit}"
        y_description = f"is in {y_unit}" if y_unit else "is not"
        raise ValueError(
            f"minus cannot subtract {minus!r}, which {description}, from {name!r}, which "
            f"{y_description}. Convert it to the units of {name!r}."
        )
