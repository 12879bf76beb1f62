"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np
from scipy import stats


def compute_residuals(x, y):
    return y - np.polyval(np.polyfit(x, y, 1), x)


def slope_standard_error__from_the_correlation(x, y):
    r = np.corrcoef(x, y)[0, 1]
    return y.std() / x.std() * ((1 - r**2) / (len(x) - 2)) ** 0.5


def slope_standard_error__with_ddof(x, y):
    return np.std(compute_residuals(x, y), ddof=2) / (np.std(x) * np.sqrt(len(x)))


def slope_standard_error__wrong_divides_by_n(x, y):
    return compute_residuals(x, y).std() / np.sqrt(sum((x - x.mean()) ** 2))


def slope_standard_error__wrong_polyfit_order(x, y):
    intercept, slope = np.polyfit(x, y, 1)
    s = np.sqrt(sum((y - intercept - slope * x) ** 2) / (len(x) - 2))
    return s / np.sqrt(sum((x - x.mean()) ** 2))


def compute_interval_terms(x, y, x_new):
    h = 1 / len(x) + (x_new - np.mean(x)) ** 2 / (len(x) * np.var(x))
    return np.polyval(np.polyfit(x, y, 1), x_new), np.std(compute_residuals(x, y), ddof=2), h


def prediction_interval__with_scipys_interval(x, y, x_new, level):
    prediction, s, h = compute_interval_terms(x, y, x_new)
    return stats.t.interval(level, len(x) - 2, loc=prediction, scale=s * np.sqrt(1 + h))


def prediction_interval__with_matrices(x, y, x_new, level):
    X, row = np.column_stack([np.ones(len(x)), x]), np.array([1, x_new])
    inverse = np.linalg.inv(X.T @ X)
    beta = inverse @ X.T @ y
    variance = sum((y - X @ beta) ** 2) / (len(x) - 2) * (1 + row @ inverse @ row)
    tail = (1 - level) / 2
    return row @ beta + stats.t.ppf([tail, 1 - tail], len(x) - 2) * variance**0.5


def prediction_interval__wrong_interval_for_the_mean(x, y, x_new, level):
    prediction, s, h = compute_interval_terms(x, y, x_new)
    return stats.t.interval(level, len(x) - 2, prediction, s * h**0.5)


def prediction_interval__wrong_one_tail(x, y, x_new, level):
    prediction, s, h = compute_interval_terms(x, y, x_new)
    half_width = stats.t.ppf(level, len(x) - 2) * s * np.sqrt(1 + h)
    return prediction - half_width, prediction + half_width


def prediction_interval__wrong_normal_for_t(x, y, x_new, level):
    prediction, s, h = compute_interval_terms(x, y, x_new)
    return stats.norm.interval(level, prediction, s * np.sqrt(1 + h))


def bootstrap_slopes__vectorized(x, y, resamples):
    dx = x[resamples] - x[resamples].mean(axis=1, keepdims=True)
    return (dx * y[resamples]).sum(axis=1) / (dx**2).sum(axis=1)


def bootstrap_slopes__from_covariances(x, y, resamples):
    return [np.cov(x[rows], y[rows])[0, 1] / np.var(x[rows], ddof=1) for rows in resamples]


def bootstrap_slopes__wrong_original_means(x, y, resamples):
    dx, dy = x - x.mean(), y - y.mean()
    return [sum(dx[rows] * dy[rows]) / sum(dx[rows] ** 2) for rows in resamples]


def bootstrap_slopes__wrong_only_y_resampled(x, y, resamples):
    return [np.cov(x, y[rows])[0, 1] / np.var(x, ddof=1) for rows in resamples]


def bootstrap_slopes__wrong_library_call(x, y, resamples):
    return [np.polyfit(x[rows], y[rows], 1)[0] for rows in resamples]
