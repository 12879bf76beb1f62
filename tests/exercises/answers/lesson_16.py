"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import math

import numpy as np
from scipy.special import xlogy


def compute_irls_step__by_newtons_method(beta, X, y, exposure):
    mu = np.exp(X @ beta + np.log(exposure))
    return beta + np.linalg.solve(X.T @ np.diag(mu) @ X, X.T @ (y - mu))


def compute_irls_step__on_rates(beta, X, y, exposure):
    rate = np.exp(X @ beta)
    z = np.log(rate) + y / exposure / rate - 1
    weighted = X.T * (exposure * rate)
    return list(np.linalg.inv(weighted @ X) @ weighted @ z)


def compute_irls_step__wrong_offset_in_working_response(beta, X, y, exposure):
    eta = X @ beta + np.log(exposure)
    mu = np.exp(eta)
    return np.linalg.solve(X.T * mu @ X, X.T * mu @ (eta + (y - mu) / mu))


def compute_irls_step__wrong_weights_squared(beta, X, y, exposure):
    mu = exposure * np.exp(X @ beta)
    return np.linalg.lstsq(X * mu[:, None], (X @ beta + (y - mu) / mu) * mu)[0]


def compute_irls_step__wrong_offset_not_logged(beta, X, y, exposure):
    mu = np.exp(X @ beta + exposure)
    return beta + np.linalg.solve(X.T * mu @ X, X.T @ (y - mu))


def compute_poisson_deviance__with_a_loop(y, mu):
    total = 0
    for count, mean in zip(y, mu, strict=True):
        total += mean if count == 0 else count * math.log(count / mean) - count + mean
    return 2 * total


def compute_poisson_deviance__with_xlogy(y, mu):
    return 2 * (xlogy(y, y).sum() - y @ np.log(mu) - y.sum() + mu.sum())


def compute_poisson_deviance__wrong_zero_counts_give_nan(y, mu):
    return 2 * np.sum(y * np.log(y / mu) - (y - mu))


def compute_poisson_deviance__wrong_zero_counts_dropped(y, mu):
    return 2 * np.nansum(y * np.log(y / mu) - (y - mu))


def compute_quasi_poisson_standard_errors__from_the_pseudoinverse(X, y, mu):
    pearson_residuals = (y - mu) / np.sqrt(mu)
    scale = np.linalg.norm(pearson_residuals) / math.sqrt(len(y) - len(X[0]))
    return scale * np.linalg.norm(np.linalg.pinv(X * np.sqrt(mu)[:, None]), axis=1)


def compute_quasi_poisson_standard_errors__with_a_loop(X, y, mu):
    information, pearson = 0, 0
    for row, count, mean in zip(X, y, mu, strict=True):
        information = information + mean * np.outer(row, row)
        pearson += (count - mean) ** 2 / mean
    inverse, (n, p) = np.linalg.inv(information), X.shape
    return [math.sqrt(inverse[index, index] * pearson / (n - p)) for index in range(p)]


def compute_quasi_poisson_standard_errors__wrong_dispersion_not_rooted(X, y, mu):
    dispersion = np.sum((y - mu) ** 2 / mu) / (len(y) - X.shape[1])
    return dispersion * np.sqrt(np.diag(np.linalg.inv(X.T * mu @ X)))
