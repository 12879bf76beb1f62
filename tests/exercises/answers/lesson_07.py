"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def fit_several__with_lstsq(X, y):
    return np.linalg.lstsq(np.insert(X, 0, 1, axis=1), y)[0]


def fit_several__by_centring(X, y):
    centred = X - X.mean(axis=0)
    slopes = np.linalg.inv(centred.T @ centred) @ centred.T @ y
    return [y.mean() - X.mean(axis=0) @ slopes, *slopes]


def fit_several__wrong_no_ones(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def fit_several__wrong_two_columns_only(X, y):
    design = np.column_stack([np.ones(len(y)), X[:, 0], X[:, 1]])
    return np.linalg.solve(design.T @ design, design.T @ y)


def dummy_columns__with_a_loop(codes, count):
    dummies = np.zeros((len(codes), count - 1))
    for row, code in enumerate(codes):
        if code > 0:
            dummies[row, code - 1] = 1
    return dummies


def dummy_columns__from_the_identity(codes, count):
    return np.eye(count)[codes][:, 1:]


def dummy_columns__as_booleans(codes, count):
    return np.column_stack([codes == k for k in range(1, count)])


def dummy_columns__wrong_no_baseline(codes, count):
    return np.column_stack([codes == k for k in range(count)])


def dummy_columns__wrong_only_those_present(codes, count):
    return np.column_stack([codes == k for k in range(1, max(codes) + 1)])


def dummy_columns__wrong_baseline_wraps_round(codes, count):
    dummies = np.zeros((len(codes), count - 1))
    for row, code in enumerate(codes):
        dummies[row, code - 1] = 1
    return dummies


def compute_residuals(X, j):
    others = np.delete(X, j, axis=1)
    beta = fit_several__with_lstsq(others, X[:, j])
    return X[:, j] - beta[0] - others @ beta[1:]


def variance_inflation__as_a_ratio(X):
    return [X[:, j].var() / compute_residuals(X, j).var() for j in range(X.shape[1])]


def variance_inflation__from_the_correlations(X):
    return np.diag(np.linalg.inv(np.corrcoef(X, rowvar=False)))


def variance_inflation__wrong_r_squared(X):
    return [1 - compute_residuals(X, j).var() / X[:, j].var() for j in range(X.shape[1])]


def variance_inflation__wrong_not_centred(X):
    factors = []
    for j in range(X.shape[1]):
        r_squared = 1 - sum(compute_residuals(X, j) ** 2) / sum(X[:, j] ** 2)
        factors.append(1 / (1 - r_squared))
    return factors
