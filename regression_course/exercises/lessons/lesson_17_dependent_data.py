"""Exercises of lesson 17."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array, IntegerArray


def _generate_series(generator: Generator, n: int) -> tuple[Array, Array]:
    """One or two predictors and y, in time order, with positively autocorrelated errors."""
    time = np.arange(n) + generator.uniform(1, 1.3, n)
    predictors = np.column_stack([time, 2 + np.cos(2.5 * time)])
    errors = 3 * np.sin(9 * time / n) + generator.uniform(-0.2, 0.2, n)
    column_count = 1 if n < 10 else 2
    return predictors[:, :column_count].copy(), 2 + time + errors


def compute_hac_standard_errors(predictors: Array, y: Array, max_lag: int) -> Array:
    """The Newey–West standard error of each coefficient, the constant's first."""
    X = np.column_stack([np.ones(len(y)), predictors])
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    time = np.arange(len(y))
    lags = np.abs(time[:, None] - time)
    omega = np.maximum(1 - lags / (max_lag + 1), 0) * np.outer(residuals, residuals)
    weights = np.linalg.solve(X.T @ X, X.T)
    return np.sqrt(np.diag(weights @ omega @ weights.T))


def _make_covariance_mistake(
    name: str, estimate_omega: Callable[[Array, Array, int], Array], message: str
) -> Mistake:
    """Return a mistake that uses `estimate_omega(residuals, lags, max_lag)` in the sandwich."""

    def implementation(predictors: Array, y: Array, max_lag: int) -> Array:
        X, time = build_design_matrix(predictors), np.arange(len(y), dtype=float)
        weights = np.linalg.pinv(X)
        omega = estimate_omega(y - X @ weights @ y, abs(time[:, None] - time), max_lag)
        return np.sqrt(np.diag(weights @ omega @ weights.T))

    return Mistake(name, implementation, message)


def _compute_classical_standard_errors(predictors: Array, y: Array, max_lag: int) -> Array:
    X = build_design_matrix(predictors)
    rss = np.linalg.lstsq(X, y)[1]
    return np.sqrt(rss / (len(y) - X.shape[1]) * np.diag(np.linalg.inv(X.T @ X)))


register_exercise(
    compute_hac_standard_errors,
    probe=lambda generator, n: (*_generate_series(generator, n), 1 + n // 9),
    example=(np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 6.0, 4.0]), 1),
    forbid=(*FIT_FUNCTIONS, "cov_hac_simple"),
    # The optional small-sample correction multiplies each variance by n / (n - p).
    alternative_solutions=[
        lambda predictors, y, max_lag: (
            compute_hac_standard_errors(predictors, y, max_lag)
            * np.sqrt(len(y) / (len(y) - predictors.shape[1] - 1))
        )
    ],
    hints=[
        "Build the design matrix X, with its column of ones, and compute the residuals.",
        "Entry (i, j) of Ω is the kernel weight of lag |i - j|, times residuals i and j. "
        "`np.outer(residuals, residuals)` holds every such product.",
        "With `W = np.linalg.solve(X.T @ X, X.T)`, the sandwich is `W @ omega @ W.T`. "
        "The variances are on its diagonal.",
    ],
    mistakes=[
        Mistake(
            "classical",
            _compute_classical_standard_errors,
            "Those are the classical standard errors, which assume independent errors. "
            "Put your estimate of Ω in the sandwich.",
        ),
        Mistake(
            "variances",
            lambda predictors, y, max_lag: compute_hac_standard_errors(predictors, y, max_lag) ** 2,
            "Those are the variances. A standard error is the square root of a variance.",
        ),
        _make_covariance_mistake(
            "diagonal_only",
            lambda residuals, lags, max_lag: np.diag(residuals**2),
            "Your Ω has only its diagonal, which allows for heteroscedasticity alone. "
            "Add the products of residuals up to `max_lag` rows apart.",
        ),
        _make_covariance_mistake(
            "one_lag_short",
            lambda r, lags, max_lag: np.maximum(1 - lags / max_lag, 0) * np.outer(r, r),
            "Your kernel gives the last lag a weight of 0. Divide the lag by `max_lag + 1`.",
        ),
        _make_covariance_mistake(
            "negative_weights",
            lambda r, lags, max_lag: (1 - lags / (max_lag + 1)) * np.outer(r, r),
            "Beyond `max_lag + 1` your kernel weights are negative. They must stay at 0.",
        ),
        _make_covariance_mistake(
            "elementwise_product",
            lambda r, lags, max_lag: np.maximum(1 - lags / (max_lag + 1), 0) * r * r,
            "`residuals * residuals` multiplies each residual only by itself. Ω needs the product "
            "of every pair: `np.outer(residuals, residuals)`.",
        ),
        _make_covariance_mistake(
            "pairs_counted_once",
            lambda r, lags, max_lag: np.triu(
                np.maximum(1 - lags / (max_lag + 1), 0) * np.outer(r, r)
            ),
            "Each pair of different rows occurs twice in the sum, as (i, j) and as (j, i). "
            "You counted it once.",
        ),
    ],
)


def fit_within_slopes(predictors: Array, y: Array, groups: IntegerArray) -> Array:
    """The slope of each predictor, in a model with a fixed effect for each group."""
    columns = np.column_stack([predictors, y]).astype(float)
    for group in np.unique(groups):
        columns[groups == group] -= columns[groups == group].mean(axis=0)
    return np.linalg.lstsq(columns[:, :-1], columns[:, -1])[0]


def _generate_panel(generator: Generator, n: int) -> tuple[Array, Array, IntegerArray]:
    """Unsorted groups of unequal size, whose effects are correlated with both predictors."""
    rows = np.arange(n)
    groups = np.array([2, 5, 9, 2, 5, 9, 2, 2])[rows % 8]
    predictors = np.column_stack([rows + groups, 3 * np.cos(2 * rows) + np.sqrt(groups)])
    predictors += generator.uniform(0, 0.3, (n, 2))
    y = predictors @ [1.5, -2] + groups**2 + generator.uniform(-2, 2, n)
    return predictors, y, groups


def _subtract_group_means(values: Array, groups: IntegerArray, axis: int | None = 0) -> Array:
    return np.array(
        [
            row - values[groups == group].mean(axis)
            for row, group in zip(values, groups, strict=True)
        ]
    )


def _fit_slopes(predictors: Array, y: Array) -> Array:
    return np.linalg.lstsq(build_design_matrix(predictors), y)[0][1:]


register_exercise(
    fit_within_slopes,
    probe=_generate_panel,
    example=(
        np.array([[1.0], [6.0], [3.0], [8.0]]),
        np.array([10.0, 1.0, 12.0, 7.0]),
        np.array([4, 7, 4, 7]),
    ),
    forbid=FIT_FUNCTIONS,
    hints=[
        "Loop over `np.unique(groups)`. The mask `groups == group` selects one group's rows.",
        "In copies of `predictors` and `y`, subtract each group's means from its own rows. "
        "`mean(axis=0)` gives one mean for each column.",
        "Pass the demeaned arrays to `np.linalg.lstsq`. They need no column of ones.",
    ],
    mistakes=[
        Mistake(
            "pooled",
            lambda predictors, y, groups: _fit_slopes(predictors, y),
            "Those are the pooled slopes. Subtract each group's own means, not the overall means.",
        ),
        Mistake(
            "only_response_demeaned",
            lambda predictors, y, groups: _fit_slopes(predictors, _subtract_group_means(y, groups)),
            "You demeaned y, but the predictors still differ between groups. Demean them too.",
        ),
        Mistake(
            "one_mean_for_all_columns",
            lambda predictors, y, groups: np.linalg.lstsq(
                _subtract_group_means(predictors, groups, None), _subtract_group_means(y, groups)
            )[0],
            "You subtracted one mean from all the predictors. `mean(axis=0)` gives each its own.",
        ),
        Mistake(
            "group_as_number",
            lambda predictors, y, groups: _fit_slopes(np.column_stack([predictors, groups]), y)[
                :-1
            ],
            "You used the label as a numeric predictor. Each group needs its own intercept.",
        ),
        Mistake(
            "columns_one_by_one",
            lambda predictors, y, groups: [
                fit_within_slopes(column, y, groups)[0] for column in predictors.T
            ],
            "Each of those slopes ignores the other predictors. Fit all the columns together.",
        ),
    ],
)


def validate_by_time(x: Array, y: Array, first_origin: int, horizon: int) -> float:
    """The RMSE of a line's predictions `horizon` rows ahead, from each forecast origin."""
    forecast_errors = []
    for origin in range(first_origin, len(y) - horizon + 1):
        slope, intercept = np.polyfit(x[:origin], y[:origin], 1)
        target = origin + horizon - 1
        forecast_errors.append(y[target] - (intercept + slope * x[target]))
    return float(np.sqrt(np.mean(np.square(forecast_errors))))


def _generate_forecast_task(generator: Generator, n: int) -> tuple[Array, Array, int, int]:
    predictors, y = _generate_series(generator, n)
    return predictors[:, 0].copy(), y, 2 + n // 5, 2 + n // 15


def _make_window_mistake(
    name: str, select_rows: Callable[[int, int, int], slice], message: str
) -> Mistake:
    """Return a mistake that trains on the rows `select_rows(first_origin, origin, target)`."""

    def implementation(x: Array, y: Array, first_origin: int, horizon: int) -> float:
        forecast_errors = []
        for target in range(first_origin + horizon - 1, len(y)):
            rows = select_rows(first_origin, target - horizon + 1, target)
            line = np.polyfit(x[rows], y[rows], 1)
            forecast_errors.append(y[target] - np.polyval(line, x[target]))
        return float(np.sqrt(np.mean(np.square(forecast_errors))))

    return Mistake(name, implementation, message)


register_exercise(
    validate_by_time,
    probe=_generate_forecast_task,
    example=(np.arange(1.0, 6), np.array([1.0, 2.0, 6.0, 5.0, 7.0]), 2, 2),
    forbid=("cross_val_score", "cross_val_predict"),
    hints=[
        "At each origin, fit with `np.polyfit(x[:origin], y[:origin], 1)`.",
        "The last training row has index `origin - 1`, so predict row `origin - 1 + horizon`.",
        "The last origin is `len(y) - horizon`. Collect one forecast error for each origin, "
        "then take the root of their mean square.",
    ],
    mistakes=[
        _make_window_mistake(
            "trained_on_all_rows",
            lambda first_origin, origin, target: slice(None),
            "Your line was fitted to every row, so that is a training error. "
            "Fit only the rows before each origin.",
        ),
        _make_window_mistake(
            "never_refitted",
            lambda first_origin, origin, target: slice(first_origin),
            "You kept the line from the first origin. Refit it at every origin.",
        ),
        _make_window_mistake(
            "sliding_window",
            lambda first_origin, origin, target: slice(origin - first_origin, origin),
            "Your training set drops its oldest rows. Here it always starts at row 0.",
        ),
        _make_window_mistake(
            "origin_included",
            lambda first_origin, origin, target: slice(origin + 1),
            "Each training set has one row too many, which leaks the future. Use `x[:origin]`.",
        ),
        Mistake(
            "horizon_ignored",
            lambda x, y, first_origin, horizon: validate_by_time(x, y, first_origin, 1),
            "You always predict the next row. Predict `horizon` rows after the last training row.",
        ),
        Mistake(
            "one_row_too_far",
            lambda x, y, first_origin, horizon: validate_by_time(x, y, first_origin, horizon + 1),
            "You predict one row too far. With a horizon of 1, the target's index is `origin`.",
        ),
        Mistake(
            "last_origin_omitted",
            lambda x, y, first_origin, horizon: validate_by_time(
                x[:-1], y[:-1], first_origin, horizon
            ),
            "The last row is never predicted. `range` stops before its second argument.",
        ),
        Mistake(
            "no_root",
            lambda x, y, first_origin, horizon: validate_by_time(x, y, first_origin, horizon) ** 2,
            "That is the mean squared error. Take its square root.",
        ),
    ],
)
