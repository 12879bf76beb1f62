"""Solve least squares from R, and refine the solution where an error bound requires it."""

import math

import numpy as np

from .basis import Basis
from .input_validation import EPSILON, Array
from .inputs import Predictors
from .precision import DyadicArray, split_floats, subtract_split
from .qr import SMALL_FIT_SIZE, QRFactor, solve_triangular

TOLERANCE = 1e-13  # the relative error allowed in each coefficient of a small fit

type Solution = tuple[Array, Array, float]  # beta, the weights, and the residual sum of squares


def solve_least_squares(factor: QRFactor, basis: Basis, X: Predictors, y: Array) -> Solution:
    weights, residual_norm = solve_triangular(factor.R), abs(float(factor.R[-1, -1]))
    weights[0] += factor.y_center
    beta = basis.to_beta.dot(weights)
    if len(y) * basis.size > SMALL_FIT_SIZE:
        return beta, weights, residual_norm**2

    # To first order, rounding has the effect of changing y by a vector of norm `perturbation`.
    condition = math.hypot(*(factor.column_norms * factor.inverse_row_norms).tolist())
    magnitude = math.hypot(*(factor.column_norms * weights).tolist(), condition * residual_norm)
    perturbation = (2 + basis.size / 8) * EPSILON * magnitude
    errors = perturbation * np.hypot.reduce(basis.to_beta.dot(factor.inverse), axis=1)
    allowed = TOLERANCE * abs(beta)
    if perturbation <= 10 * TOLERANCE * residual_norm and all(errors <= allowed):
        return beta, weights, residual_norm**2

    # Split floats reduce those errors by this factor, at a fraction of exact arithmetic's cost.
    reduction = (len(y) * basis.size) ** 0.5 * 2.0**-23 + EPSILON * condition**2
    if all(reduction * errors < allowed):
        beta, weights, rss = _refine_with_split_floats(weights, factor, basis, X.get_block(), y)
        return beta, weights, rss if rss > (reduction * perturbation) ** 2 else 0.0
    return _refine_exactly(weights, factor, basis, X.get_block(), y)


def _refine_with_split_floats(
    weights: Array, factor: QRFactor, basis: Basis, x: Array, y: Array
) -> Solution:
    """Fit the residuals once. Products of high parts are exact, and the other terms are small."""
    norms = factor.column_norms
    high, low = basis.split_columns(x, norms)
    y_norm = float(abs(weights).dot(norms) + abs(factor.R[-1, -1]))  # an upper bound
    weights_high, weights_low = split_floats(weights, y_norm / norms)
    coarse, fine = subtract_split(y, weights_high.dot(high), y_norm)
    fine -= weights_low.dot(high) + weights.dot(low)
    residuals = coarse + fine
    rss = float(residuals.dot(residuals))
    rounded, _ = split_floats(residuals, rss**0.5)
    products = high.dot(rounded) + (high.dot(coarse - rounded + fine) + low.dot(residuals))
    projection = products.dot(factor.inverse)
    step, rss = -factor.inverse.dot(projection), rss - float(projection.dot(projection))
    return basis.convert_accurately(weights, step), weights - step, rss


def _refine_exactly(initial: Array, factor: QRFactor, basis: Basis, x: Array, y: Array) -> Solution:
    """Iterate on the exact gradient Xᵀ(Xβ - y) until every digit of β is correct."""
    inverse, norms, to_beta = factor.inverse, factor.column_norms, basis.exact_to_beta
    step_error = 10 * EPSILON * basis.size * np.abs(inverse * norms[:, None]).max()
    sensitivity = np.abs(basis.to_beta) @ (1 / norms)  # of each coefficient, to an error in a step
    negligible = 1e-100 * (np.abs(factor.R[:, -1]).max() + abs(factor.y_center))
    products = basis.compute_exact_products(x, y)
    xtx, xty, yty = products[:-1, :-1], products[-1:, :-1], products[-1, -1:]
    weights = DyadicArray.from_floats(initial)
    gradient = xtx @ (to_beta @ weights) - xty[0]
    for _ in range(100):  # usually one iteration; a coefficient of zero takes about seven
        step = inverse @ ((gradient @ to_beta).round_to_floats() @ inverse)
        weights = weights - DyadicArray.from_floats(step)
        exact_beta = to_beta @ weights
        gradient = xtx @ exact_beta - xty[0]
        beta, error = exact_beta.round_to_floats(), step_error * np.abs(step * norms).max()
        if (error * sensitivity <= EPSILON * np.abs(beta)).all() or error <= negligible:
            break
    beta[np.abs(beta) <= error * sensitivity] = 0
    rss = yty - (xty - gradient) @ exact_beta
    return beta, weights.round_to_floats(), float(rss.round_to_floats()[0])
