"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def vandermonde__column_by_column(x, degree):
    V = np.ones((len(x), degree + 1))
    for k in range(1, degree + 1):
        V[:, k] = V[:, k - 1] * x
    return V


def vandermonde__with_lists(x, degree):
    return [[float(value) ** k for k in range(degree + 1)] for value in x]


def vandermonde__by_broadcasting(x, degree):
    return x[:, None] ** np.arange(degree + 1.0)


def vandermonde__wrong_integer_overflow(x, degree):
    V = np.zeros((len(x), degree + 1))  # float64, but x**k overflows before the assignment
    for k in range(degree + 1):
        V[:, k] = x**k
    return V


def vandermonde__wrong_one_power_short(x, degree):
    return np.column_stack([x.astype(float) ** k for k in range(degree)])


def vandermonde__wrong_transposed_and_overflow(x, degree):
    return np.array([x**k for k in range(degree + 1)])


def fit_polynomial__with_the_formula(x, y, degree):
    V = vandermonde__column_by_column(x, degree)
    return np.linalg.inv(V.T @ V) @ V.T @ y


def fit_polynomial__with_solve(x, y, degree):
    V = np.vander(x, degree + 1, increasing=True)
    return list(np.linalg.solve(V.T @ V, V.T @ y))


def fit_polynomial__wrong_highest_first(x, y, degree):
    return np.linalg.lstsq(np.vander(x, degree + 1), y)[0]


def fit_polynomial__wrong_all_four_results(x, y, degree):
    return np.linalg.lstsq(vandermonde__column_by_column(x, degree), y)


def fit_polynomial__wrong_one_over_each_entry(x, y, degree):
    V = vandermonde__column_by_column(x, degree)
    return (V.T @ V) ** -1 @ V.T @ y
