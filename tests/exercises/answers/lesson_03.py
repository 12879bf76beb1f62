"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def gradient__with_a_loop(beta, x, y):
    intercept_derivative = slope_derivative = 0
    for i in range(len(x)):
        residual = y[i] - beta[0] - beta[1] * x[i]
        intercept_derivative -= residual / len(x)
        slope_derivative -= residual * x[i] / len(x)
    return intercept_derivative, slope_derivative


def gradient__with_matrices(beta, x, y):
    X = np.column_stack([np.ones(len(x)), x])
    return (X.T @ X @ beta - X.T @ y) / len(y)


def gradient__wrong_downhill(beta, x, y):
    residuals = y - (beta[0] + beta[1] * x)
    return [residuals.mean(), (residuals * x).mean()]


def gradient__wrong_average_then_multiply(beta, x, y):
    mean_residual = np.mean(y - beta[0] - beta[1] * x)
    return -np.array([mean_residual, mean_residual * np.mean(x)])


def descend__with_scalar_coefficients(beta, x, y, learning_rate, steps):
    a, b = beta
    for _ in range(steps):
        residuals = y - a - b * x
        a, b = a + learning_rate * residuals.mean(), b + learning_rate * (residuals * x).mean()
    return [a, b]


def descend__by_recursion(beta, x, y, learning_rate, steps):
    if steps == 0:
        return beta
    new_beta = beta - learning_rate * gradient__with_matrices(beta, x, y)
    return descend__by_recursion(new_beta, x, y, learning_rate, steps - 1)


def descend__wrong_one_after_the_other(beta, x, y, learning_rate, steps):
    a, b = beta
    for _ in range(steps):
        a = a - learning_rate * np.mean(a + b * x - y)
        b = b - learning_rate * np.mean((a + b * x - y) * x)
    return np.array([a, b])


def descend__wrong_one_step(beta, x, y, learning_rate, steps):
    for _ in range(steps):
        new_beta = beta - learning_rate * gradient__with_matrices(beta, x, y)
    return new_beta


def descend__wrong_changed_argument(beta, x, y, learning_rate, steps):
    for _ in range(steps):
        beta -= learning_rate * gradient__with_matrices(beta, x, y)
    return beta
