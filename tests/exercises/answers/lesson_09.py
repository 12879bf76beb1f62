"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np

import regression_utils as ru


def build_design_matrix(predictors):
    return np.c_[np.ones(len(predictors)), predictors]


def leverage__row_by_row(predictors):
    X = build_design_matrix(predictors)
    inverse = np.linalg.inv(X.T @ X)
    return [row @ inverse @ row for row in X]


def leverage__by_fitting_unit_vectors(predictors):
    identity = np.eye(len(predictors))
    return [ru.LinearRegression().fit(predictors, y).predict(predictors) @ y for y in identity]


def leverage__wrong_no_ones(predictors):
    return np.diag(predictors @ np.linalg.inv(predictors.T @ predictors) @ predictors.T)


def leverage__wrong_flipped_entries(predictors):
    X = build_design_matrix(predictors)
    return np.diag(X @ (X.T @ X) ** -1 @ X.T)


def leverage__wrong_columns_one_by_one(predictors):
    squares = (predictors - predictors.mean(axis=0)) ** 2
    return 1 / len(predictors) + (squares / squares.sum(axis=0)).sum(axis=1)


def compute_residuals_and_leverages(predictors, y):
    residuals = y - ru.LinearRegression().fit(predictors, y).predict(predictors)
    return residuals, np.array(leverage__row_by_row(predictors))


def cooks_distance__by_refitting(predictors, y):
    X = build_design_matrix(predictors)
    n, p = X.shape
    fitted = X @ np.linalg.lstsq(X, y)[0]
    distances = []
    for i in range(n):
        beta = np.linalg.lstsq(np.delete(X, i, axis=0), np.delete(y, i))[0]
        distances.append(sum((fitted - X @ beta) ** 2) / p / (sum((y - fitted) ** 2) / (n - p)))
    return distances


def cooks_distance__with_the_model(predictors, y):
    residuals, h = compute_residuals_and_leverages(predictors, y)
    p = predictors.shape[1] + 1
    return (residuals / (1 - h)) ** 2 * h / p / np.var(residuals, ddof=p)


def cooks_distance__wrong_intercept_not_counted(predictors, y):
    residuals, h = compute_residuals_and_leverages(predictors, y)
    n, p = predictors.shape
    return residuals**2 / (p * sum(residuals**2) / (n - p)) * h / (1 - h) ** 2


def cooks_distance__wrong_divides_by_n(predictors, y):
    X, h = build_design_matrix(predictors), np.array(leverage__row_by_row(predictors))
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    return residuals**2 / ((predictors.shape[1] + 1) * residuals.var()) * h / (1 - h) ** 2


def huber_loss__with_a_loop(residuals, threshold):
    total = 0
    for r in residuals:
        total += 0.5 * r * r if abs(r) < threshold else threshold * abs(r) - 0.5 * threshold**2
    return total / len(residuals)


def huber_loss__by_clipping(residuals, threshold):
    clipped = np.clip(residuals, -threshold, threshold)
    return np.mean(clipped * (residuals - clipped / 2))


def huber_loss__wrong_sign_in_the_test(residuals, threshold):
    losses = residuals**2 / 2
    large = residuals > threshold
    losses[large] = threshold * (residuals[large] - threshold / 2)
    return losses.mean()


def huber_loss__wrong_capped(residuals, threshold):
    return np.mean(np.clip(residuals, -threshold, threshold) ** 2) / 2
