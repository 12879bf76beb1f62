"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def compute_scores(predictors, y):
    """Return each row's contribution to each coefficient's estimation error."""
    X = np.c_[np.ones(len(y)), predictors]
    inverse = np.linalg.inv(X.T @ X)
    return X @ inverse * (y - X @ inverse @ X.T @ y)[:, None]


def sum_lag_products(scores, max_lag, multiplicity=2):
    variances = (scores**2).sum(axis=0)
    for lag in range(1, max_lag + 1):
        products = (scores[lag:] * scores[:-lag]).sum(axis=0)
        variances += multiplicity * (1 - lag / (max_lag + 1)) * products
    return variances


def compute_hac_standard_errors__lag_by_lag(predictors, y, max_lag):
    return np.sqrt(sum_lag_products(compute_scores(predictors, y), max_lag))


def compute_hac_standard_errors__moving_sums(predictors, y, max_lag):
    window = np.ones(max_lag + 1)
    return [
        np.linalg.norm(np.convolve(column, window)) / np.sqrt(len(window))
        for column in compute_scores(predictors, y).T
    ]


def compute_hac_standard_errors__small_sample_correction(predictors, y, max_lag):
    scores = compute_scores(predictors, y)
    n, p = scores.shape
    return np.sqrt(sum_lag_products(scores, max_lag) * n / (n - p))


def compute_hac_standard_errors__wrong_elementwise_product(predictors, y, max_lag):
    X = np.column_stack([np.ones(len(y)), predictors])
    weights = np.linalg.solve(X.T @ X, X.T)
    residuals = y - X @ weights @ y
    lags = abs(np.subtract.outer(range(len(y)), range(len(y))))
    omega = np.clip(1 - lags / (max_lag + 1), 0, 1) * residuals**2
    return np.sqrt(np.diag(weights @ omega @ weights.T))


def compute_hac_standard_errors__wrong_pairs_counted_once(predictors, y, max_lag):
    return np.sqrt(sum_lag_products(compute_scores(predictors, y), max_lag, multiplicity=1))


def compute_hac_standard_errors__wrong_diagonal_only(predictors, y, max_lag):
    return np.linalg.norm(compute_scores(predictors, y), axis=0)


def fit_within_slopes__dummy_variables(predictors, y, groups):
    dummies = groups[:, None] == np.unique(groups)
    return np.linalg.lstsq(np.c_[predictors, dummies], y)[0][: predictors.shape[1]]


def fit_within_slopes__projection(predictors, y, groups):
    same_group = np.equal.outer(groups, groups)
    demeaned = predictors - same_group @ predictors / same_group.sum(axis=1, keepdims=True)
    return np.linalg.solve(demeaned.T @ demeaned, demeaned.T @ y)


def fit_within_slopes__wrong_pooled(predictors, y, groups):
    return np.linalg.lstsq(predictors - predictors.mean(axis=0), y - y.mean())[0]


def fit_within_slopes__wrong_one_mean_for_all_columns(predictors, y, groups):
    predictors, y = predictors.copy(), y.copy()
    for group in set(groups):
        predictors[groups == group] -= predictors[groups == group].mean()
        y[groups == group] -= y[groups == group].mean()
    return np.linalg.lstsq(predictors, y)[0]


def validate_by_time__loop_over_targets(x, y, first_origin, horizon):
    squares = []
    for target in range(first_origin - 1 + horizon, len(x)):
        rows = np.arange(len(x)) <= target - horizon
        beta = np.linalg.lstsq(np.c_[np.ones(rows.sum()), x[rows]], y[rows])[0]
        squares.append((beta @ [1, x[target]] - y[target]) ** 2)
    return (sum(squares) / len(squares)) ** 0.5


def validate_by_time__cumulative_means(x, y, first_origin, horizon):
    counts = np.arange(1, len(x) + 1)
    means = np.cumsum([x, y, x * x, x * y], axis=1) / counts
    mean_x, mean_y, mean_xx, mean_xy = means[:, first_origin - 1 : -horizon]
    slopes = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
    targets = slice(first_origin - 1 + horizon, None)
    return np.sqrt(np.mean((y[targets] - mean_y - slopes * (x[targets] - mean_x)) ** 2))


def validate_by_time__wrong_one_row_too_far(x, y, first_origin, horizon):
    forecast_errors = [
        y[origin + horizon] - np.polyval(np.polyfit(x[:origin], y[:origin], 1), x[origin + horizon])
        for origin in range(first_origin, len(y) - horizon)
    ]
    return np.sqrt(np.mean(np.square(forecast_errors)))
