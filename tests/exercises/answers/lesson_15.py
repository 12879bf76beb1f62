"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def compute_residuals(X, y):
    return y - X @ np.linalg.pinv(X) @ y


def compute_rss(X, y):
    return sum(compute_residuals(X, y) ** 2)


def compute_contrast_standard_error__from_row_weights(X, y, weights):
    s = np.std(compute_residuals(X, y), ddof=X.shape[1])
    return s * np.linalg.norm(weights @ np.linalg.pinv(X))


def compute_contrast_standard_error__with_loops(X, y, weights):
    inverse, indices = np.linalg.inv(X.T @ X), range(len(weights))
    total = sum(weights[i] * weights[j] * inverse[i, j] for i in indices for j in indices)
    return (total * compute_rss(X, y) / (len(y) - len(weights))) ** 0.5


def compute_contrast_standard_error__wrong_covariances_ignored(X, y, weights):
    s = np.std(compute_residuals(X, y), ddof=X.shape[1])
    return np.linalg.norm(weights * s * np.linalg.norm(np.linalg.pinv(X), axis=1))


def compute_contrast_standard_error__wrong_divides_by_n(X, y, weights):
    return compute_residuals(X, y).std() * np.linalg.norm(weights @ np.linalg.pinv(X))


def build_all_dummies(labels):
    return np.array([[label == level for level in set(labels)] for label in labels], dtype=float)


def compute_factor_f_statistic__wald_form(X, y, labels):
    dummies = build_all_dummies(labels)[:, :-1]
    design, q = np.hstack([X, dummies]), dummies.shape[1]
    inverse = np.linalg.inv(design.T @ design)
    tested = (inverse @ design.T @ y)[-q:]
    variance = np.var(compute_residuals(design, y), ddof=design.shape[1])
    return tested @ np.linalg.solve(variance * inverse[-q:, -q:], tested) / q


def compute_factor_f_statistic__from_ranks(X, y, labels):
    design = np.hstack([X, build_all_dummies(labels)])
    rank = np.linalg.matrix_rank(design)
    ratio = compute_rss(X, y) / compute_rss(design, y)
    return (ratio - 1) * (len(y) - rank) / (rank - X.shape[1])


def compute_factor_f_statistic__wrong_dummy_for_every_level(X, y, labels):
    dummies = build_all_dummies(labels)
    design = np.hstack([X, dummies])
    ratio = compute_rss(X, y) / compute_rss(design, y)
    return (ratio - 1) * (len(y) - design.shape[1]) / dummies.shape[1]


def compute_factor_f_statistic__wrong_labels_as_numbers(X, y, labels):
    design = np.column_stack([X, labels])
    return (compute_rss(X, y) / compute_rss(design, y) - 1) * (len(y) - design.shape[1])


def compute_partial_correlation__from_the_precision_matrix(X, y, index):
    precision = np.linalg.inv(np.cov(np.column_stack([y, X[:, 1:]]), rowvar=False))
    return -precision[0, index] / np.sqrt(precision[0, 0] * precision[index, index])


def compute_partial_correlation__from_the_rss(X, y, index):
    partial_r_squared = 1 - compute_rss(X, y) / compute_rss(np.delete(X, index, 1), y)
    return np.sign(np.linalg.pinv(X)[index] @ y) * np.sqrt(partial_r_squared)


def compute_partial_correlation__wrong_only_y_adjusted(X, y, index):
    return np.corrcoef(compute_residuals(np.delete(X, index, 1), y), X[:, index])[1, 0]


def compute_partial_correlation__wrong_returns_the_slope(X, y, index):
    x, y = (compute_residuals(np.delete(X, index, 1), values) for values in (X[:, index], y))
    return x @ y / (x @ x)
