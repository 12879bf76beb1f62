"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import math

import numpy as np


def correct_digits__with_a_loop(estimate, exact):
    digits = []
    for approximation, exact_value in zip(estimate, exact, strict=True):
        error = abs(approximation / exact_value - 1) if exact_value else abs(approximation)
        digits.append(16 if error == 0 else min(16, max(0, -math.log10(error))))
    return digits


def correct_digits__clipped_last(estimate, exact):
    errors = np.where(exact == 0, estimate, (estimate - exact) / exact)
    return np.clip(-np.log10(abs(errors)), 0, 16)


def correct_digits__wrong_divides_by_zero(estimate, exact):
    return np.clip(-np.log10(np.abs(estimate / exact - 1)), 0, 16)


def correct_digits__wrong_absolute_error(estimate, exact):
    return np.clip(-np.log10(np.abs(estimate - exact)), 0, 16)


def fit_by_qr__with_two_loops(X, y):
    Q, R = np.linalg.qr(X)
    beta = list(y @ Q)
    for i in range(len(beta) - 1, -1, -1):
        for j in range(i + 1, len(beta)):
            beta[i] -= R[i, j] * beta[j]
        beta[i] /= R[i, i]
    return beta


def fit_by_qr__from_the_augmented_r_factor(X, y):
    R = np.linalg.qr(np.column_stack([X, y]), mode="r")
    beta = np.zeros(X.shape[1])
    for k in range(X.shape[1])[::-1]:
        beta[k] = (R[k, -1] - R[k, :-1] @ beta) / R[k, k]
    return beta


def fit_by_qr__wrong_diagonal_only(X, y):
    Q, R = np.linalg.qr(X)
    beta = np.zeros(X.shape[1])
    for k in range(len(beta)):
        beta[k] = ((Q.T @ y)[k] - R[k] @ beta) / R[k, k]
    return beta


def fit_by_qr__wrong_first_row_skipped(X, y):
    Q, R = np.linalg.qr(X)
    beta = np.zeros(X.shape[1])
    for k in range(len(beta) - 1, 0, -1):
        beta[k] = ((Q.T @ y)[k] - R[k] @ beta) / R[k, k]
    return beta


def running_variance__with_two_means(x):
    old_mean, total, result = x[0], 0, [0]
    for i in range(1, len(x)):
        new_mean = old_mean + (x[i] - old_mean) / (i + 1)
        total += (x[i] - old_mean) * (x[i] - new_mean)
        result.append(total / (i + 1))
        old_mean = new_mean
    return result


def running_variance__from_the_first_value(x):
    offsets, counts = x - x[0], np.arange(1, len(x) + 1)
    return np.cumsum(offsets**2) / counts - (np.cumsum(offsets) / counts) ** 2


def running_variance__wrong_shortcut(x):
    total, sum_of_squares, result = 0, 0, []
    for count, value in enumerate(x, start=1):
        total += value
        sum_of_squares += value * value
        result.append(sum_of_squares / count - (total / count) * (total / count))
    return result


def running_variance__wrong_new_mean_twice(x):
    mean, sum_of_squares, result = 0, 0, []
    for count, value in enumerate(x, start=1):
        mean += (value - mean) / count
        sum_of_squares += (value - mean) ** 2
        result.append(sum_of_squares / count)
    return result
