"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def ridge__by_centring(X, y, penalty):
    n, p = X.shape
    centred = X - X.mean(axis=0)
    slopes = np.linalg.inv(centred.T @ centred / n + penalty * np.eye(p)) @ centred.T @ y / n
    return [y.mean() - X.mean(axis=0) @ slopes, *slopes]


def ridge__with_augmented_matrix(X, y, penalty):
    n, p = X.shape
    rows = np.vstack([np.insert(X, 0, 1, axis=1), np.sqrt(n * penalty) * np.eye(p + 1)[1:]])
    return np.linalg.lstsq(rows, np.append(y, np.zeros(p)))[0]


def ridge__as_a_pair(X, y, penalty):
    Z = X - X.mean(axis=0)
    slopes = np.linalg.solve(Z.T @ Z + len(y) * penalty * np.eye(X.shape[1]), Z.T @ y)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


def ridge__wrong_formula_for_standardised(X, y, penalty):
    n, p = X.shape
    return [y.mean(), *np.linalg.solve(X.T @ X + n * penalty * np.eye(p), X.T @ y)]


def ridge__wrong_shrinks_the_constant(X, y, penalty):
    A = np.column_stack([np.ones(len(y)), X])
    return np.linalg.solve(A.T @ A + len(y) * penalty * np.eye(A.shape[1]), A.T @ y)


def ridge__wrong_no_n(X, y, penalty):
    A = np.column_stack([np.ones(len(y)), X])
    return np.linalg.solve(A.T @ A + np.diag([0] + [penalty] * X.shape[1]), A.T @ y)


def ridge__wrong_assumes_centred(X, y, penalty):
    n, p = X.shape
    slopes = np.linalg.solve(X.T @ X + n * penalty * np.eye(p), X.T @ (y - y.mean()))
    return np.append(y.mean(), slopes)


def ridge__wrong_uncentred_slopes(X, y, penalty):
    slopes = np.linalg.inv(X.T @ X + len(y) * penalty * np.eye(X.shape[1])) @ X.T @ y
    return [np.mean(y - X @ slopes), *slopes]


def ridge__wrong_only_y_centred(X, y, penalty):
    slopes = np.linalg.inv(X.T @ X + len(y) * penalty * np.eye(X.shape[1])) @ X.T @ (y - y.mean())
    return [np.mean(y - X @ slopes), *slopes]


def soft_threshold__with_a_loop(slopes, penalty):
    return [max(b - penalty, 0) if b > 0 else min(b + penalty, 0) for b in slopes]


def soft_threshold__by_clipping(slopes, penalty):
    return slopes - np.clip(slopes, -penalty, penalty)


def soft_threshold__wrong_hard_threshold(slopes, penalty):
    return np.where(abs(slopes) < penalty, 0, slopes)


def soft_threshold__wrong_largest_for_all(slopes, penalty):
    return np.sign(slopes) * np.max(abs(slopes) - penalty, 0)


def spline_columns__row_by_row(x, knots, degree):
    return [
        [value**k for k in range(1, degree + 1)] + [max(value - k, 0) ** degree for k in knots]
        for value in x
    ]


def spline_columns__by_broadcasting(x, knots, degree):
    offsets = x[:, None] - knots
    return np.hstack(
        [np.vander(x, degree + 1, increasing=True)[:, 1:], (offsets > 0) * offsets**degree]
    )


def spline_columns__wrong_power_first(x, knots, degree):
    columns = [x**k for k in range(1, degree + 1)]
    return np.column_stack(columns + [np.maximum((x - k) ** degree, 0) for k in knots])


def spline_columns__wrong_one_power_short(x, knots, degree):
    columns = [x**k for k in range(1, degree)]
    return np.column_stack(columns + [np.maximum(x - k, 0) ** degree for k in knots])
