"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def predict_line__unpacked(beta, x):
    intercept, slope = beta
    return slope * x + intercept


def predict_line__as_a_list(beta, x):
    return [beta[0] + beta[1] * value for value in x]


def predict_line__wrong_swapped(beta, x):
    m, c = beta
    return m * x + c


def predict_line__wrong_first_row_only(beta, x):
    for value in x:
        return beta[0] + beta[1] * value


def cost__with_a_loop(beta, x, y):
    total = 0
    for i in range(len(x)):
        total += (beta[0] + beta[1] * x[i] - y[i]) ** 2
    return total / 2 / len(x)


def cost__with_residuals(beta, x, y):
    return 0.5 * np.mean(np.square(y - predict_line__unpacked(beta, x)))


def cost__wrong_no_half(beta, x, y):
    return np.mean((beta[0] + beta[1] * x - y) ** 2)


def cost__wrong_times_n(beta, x, y):
    n = len(y)
    return 1 / 2 * n * np.sum((beta[0] + beta[1] * x - y) ** 2)


def cost__wrong_sum_then_square(beta, x, y):
    return np.sum(beta[0] + beta[1] * x - y) ** 2 / (2 * len(y))


def cost__wrong_all_pairs_mean(beta, x, y):
    predictions = beta[0] + beta[1] * x.reshape(-1, 1)
    return np.mean((predictions - y) ** 2) / 2


def cost__wrong_first_row_only(beta, x, y):
    total = 0
    for i in range(len(x)):
        total += (beta[0] + beta[1] * x[i] - y[i]) ** 2
        return total / (2 * len(x))


def cost__wrong_last_row_only(beta, x, y):
    for i in range(len(x)):
        total = (beta[0] + beta[1] * x[i] - y[i]) ** 2
    return total / (2 * len(x))


def cost__wrong_first_row_skipped(beta, x, y):
    n = len(x)
    return sum((beta[0] + beta[1] * x[i] - y[i]) ** 2 for i in range(1, n)) / (2 * n)


def cost__wrong_n_is_two(beta, x, y):
    return np.sum((beta[0] + beta[1] * x - y) ** 2) / (2 * len(beta))


def cost__wrong_only_y_squared(beta, x, y):
    return np.sum(beta[0] + beta[1] * x - y**2) / (2 * len(y))


def cost__wrong_no_sum(beta, x, y):
    return (beta[0] + beta[1] * x - y) ** 2 / (2 * len(y))


def fit_line__from_the_correlation(x, y):
    slope = np.corrcoef(x, y)[0, 1] * y.std() / x.std()
    return y.mean() - slope * x.mean(), slope


def fit_line__from_raw_sums(x, y):
    n = len(x)
    slope = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return [(sum(y) - slope * sum(x)) / n, slope]


def fit_line__wrong_reversed(x, y):
    slope = np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)
    return slope, y.mean() - slope * x.mean()


def fit_line__wrong_cov_over_var(x, y):
    slope = np.cov(x, y)[0][1] / x.var()
    return y.mean() - slope * x.mean(), slope


def fit_line__wrong_not_centred(x, y):
    slope = np.sum(x * y) / np.sum(x**2)
    return y.mean() - slope * x.mean(), slope


def fit_line__wrong_library_call(x, y):
    return np.polyfit(x, y, 1)[::-1]
