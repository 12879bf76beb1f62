"""Formulas that the known mistakes of several lessons share.

A solution does not call them, because `ru.solution` must show code that runs in a notebook.
"""

import numpy as np

from .type_aliases import Array


def build_design_matrix(predictors: Array) -> Array:
    return np.column_stack([np.ones(len(predictors)), predictors])


def compute_hessian(design: Array) -> Array:
    return design.T @ design / len(design)


def compute_curvatures(predictors: Array) -> Array:
    """Return the eigenvalues of the cost's Hessian, in ascending order."""
    return np.linalg.eigvalsh(compute_hessian(build_design_matrix(predictors)))


def prepend_intercept(slope: float, x: Array, y: Array) -> Array:
    """Return the coefficients of the line with this slope through the means of x and y."""
    return np.array([y.mean() - slope * x.mean(), slope])
