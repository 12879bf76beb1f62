"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import preprocessing

import regression_utils as ru


def cost_grid__with_lists(x, y, intercepts, slopes):
    return [[ru.cost([a, b], x, y) for a in intercepts] for b in slopes]


def cost_grid__by_broadcasting(x, y, intercepts, slopes):
    a, b = np.meshgrid(intercepts, slopes)
    return ((a[..., None] + b[..., None] * x - y) ** 2).mean(axis=2) / 2


def cost_grid__wrong_transposed(x, y, intercepts, slopes):
    return np.array([[ru.cost([a, b], x, y) for b in slopes] for a in intercepts])


def cost_grid__wrong_shared_row(x, y, intercepts, slopes):
    costs = [[0] * len(intercepts)] * len(slopes)
    for i in range(len(slopes)):
        for j in range(len(intercepts)):
            costs[i][j] = ru.cost([intercepts[j], slopes[i]], x, y)
    return np.array(costs)


def cost_grid__wrong_library_call(x, y, intercepts, slopes):
    return ru.cost_surface(x, y, intercepts, slopes)


def stable_rate__with_eig(X):
    design = np.hstack([np.ones((len(X), 1)), X])
    values, _ = np.linalg.eig(design.T @ design / len(X))
    return min(2 / values.real)


def stable_rate__by_singular_values(X):
    return 2 * len(X) / np.linalg.norm(np.c_[X, np.ones(len(X))], 2) ** 2


def stable_rate__wrong_no_ones(X):
    return 2 / np.linalg.eigh(X.T @ X / len(X))[0][-1]


def stable_rate__wrong_smallest_curvature(X):
    design = np.column_stack([np.ones(len(X)), X])
    return 2 / np.linalg.eigvalsh(design.T @ design / len(X))[0]


def stable_rate__wrong_second_curvature(X):
    design = np.column_stack([np.ones(len(X)), X])
    eigenvalues, _ = np.linalg.eigh(design.T @ design / len(X))
    return 2 / eigenvalues[1]


def stable_rate__wrong_library_call(X):
    return ru.GradientDescent(steps=1).fit(X, X[:, 0]).max_stable_rate_


def standardize__column_by_column(X):
    scaled = X.copy()
    for j in range(X.shape[1]):
        centred = X[:, j] - X[:, j].mean()
        scaled[:, j] = centred / np.sqrt(np.mean(centred**2))
    return scaled


def standardize__with_pandas(X):
    frame = pd.DataFrame(X)
    return (frame - frame.mean()) / frame.std()


def standardize__wrong_no_axis(X):
    return (X - np.mean(X)) / np.std(X)


def standardize__wrong_no_brackets(X):
    mean, std = X.mean(axis=0), X.std(axis=0)
    return X - mean / std


def standardize__wrong_scaled_ones(X):
    design = np.column_stack([np.ones(len(X)), X])
    return (design - design.mean(axis=0)) / design.std(axis=0)


def standardize__wrong_unchanged(X):
    (X - X.mean(axis=0)) / X.std(axis=0)
    return X


def standardize__wrong_library_call(X):
    return stats.zscore(X)


def standardize__with_fit_transform__wrong_library_call(X):
    return preprocessing.StandardScaler().fit_transform(X)


def standardize__with_fit_then_transform__wrong_library_call(X):
    return preprocessing.StandardScaler().fit(X).transform(X)


def standardize__by_scale__wrong_library_call(X):
    return preprocessing.scale(X)
