"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def normal_equation__with_the_inverse(x, y):
    X = np.column_stack([np.ones(len(x)), x])
    return np.linalg.inv(X.T @ X) @ X.T @ y


def normal_equation__with_sums(x, y):
    u = x - x.mean()
    a, b = np.linalg.solve([[len(u), sum(u)], [sum(u), sum(u * u)]], [sum(y), sum(u * y)])
    return a - b * x.mean(), b


def normal_equation__wrong_no_ones(x, y):
    X = x.reshape(-1, 1)
    return np.linalg.solve(X.T @ X, X.T @ y)


def normal_equation__wrong_reversed(x, y):
    X = np.vander(x, 2)
    return np.linalg.solve(X.T @ X, X.T @ y)


def normal_equation__wrong_still_centred(x, y):
    X = np.column_stack([np.ones(len(x)), x - x.mean()])
    return np.linalg.solve(X.T @ X, X.T @ y)


def r_squared__with_means(y, predictions):
    return 1 - np.mean((predictions - y) ** 2) / np.var(y)


def r_squared__with_a_loop(y, predictions):
    residual_sum_of_squares = total_sum_of_squares = 0
    for actual, predicted in zip(y, predictions, strict=True):
        residual_sum_of_squares += (actual - predicted) ** 2
        total_sum_of_squares += (actual - sum(y) / len(y)) ** 2
    return (total_sum_of_squares - residual_sum_of_squares) / total_sum_of_squares


def r_squared__wrong_squared_correlation(y, predictions):
    return np.corrcoef(predictions, y)[1, 0] ** 2


def r_squared__wrong_variance_of_residuals(y, predictions):
    residuals = y - predictions
    return 1 - residuals.var() / y.var()
