"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np


def build_design_matrix(x):
    return np.c_[np.ones(len(x)), x]


def compute_gradient(beta, x, y):
    return build_design_matrix(x).T @ (build_design_matrix(x) @ beta - y) / len(y)


def condition_number__without_dividing_by_n(predictors):
    X = build_design_matrix(predictors)
    values = sorted(np.linalg.eig(X.T @ X)[0].real)
    return values[-1] / values[0]


def condition_number__by_singular_values(predictors):
    values = np.linalg.svd(build_design_matrix(predictors), compute_uv=False)
    return (values[0] / values[-1]) ** 2


def condition_number__wrong_first_two(predictors):
    X = build_design_matrix(predictors)
    curvatures = np.linalg.eigvalsh(X.T @ X / len(X))
    return curvatures[1] / curvatures[0]


def condition_number__wrong_no_ones(predictors):
    curvatures = np.linalg.eigvalsh(predictors.T @ predictors / len(predictors))
    return max(curvatures) / min(curvatures)


def condition_number__wrong_library_call(predictors):
    return np.linalg.cond(build_design_matrix(predictors)) ** 2


def descend_with_momentum__from_the_previous_beta(beta, x, y, learning_rate, momentum, steps):
    previous_beta = beta
    for _ in range(steps):
        gradient_step = beta - learning_rate * compute_gradient(beta, x, y)
        previous_beta, beta = beta, gradient_step + momentum * (beta - previous_beta)
    return beta


def descend_with_momentum__by_summing_gradients(beta, x, y, learning_rate, momentum, steps):
    total = 0
    for _ in range(steps):
        total = momentum * total + compute_gradient(beta, x, y)
        beta = beta - learning_rate * total
    return list(beta)


def descend_with_momentum__wrong_no_momentum(beta, x, y, learning_rate, momentum, steps):
    for _ in range(steps):
        update = np.zeros(2)
        update = momentum * update - learning_rate * compute_gradient(beta, x, y)
        beta = beta + update
    return beta


def descend_with_momentum__wrong_uphill(beta, x, y, learning_rate, momentum, steps):
    update = 0
    for _ in range(steps):
        update = momentum * update - learning_rate * compute_gradient(beta, x, y)
        beta = beta - update
    return beta


def minibatch_epoch__shuffling_first(beta, x, y, learning_rate, batch_size, order):
    x, y = x[order], y[order]
    while len(x):
        beta = beta - learning_rate * compute_gradient(beta, x[:batch_size], y[:batch_size])
        x, y = x[batch_size:], y[batch_size:]
    return beta


def minibatch_epoch__with_loops(beta, x, y, learning_rate, batch_size, order):
    a, b = beta
    for i in range(0, len(x), batch_size):
        pairs = [(y[row] - a - b * x[row], x[row]) for row in order[i : i + batch_size]]
        a += learning_rate * sum(residual for residual, _ in pairs) / len(pairs)
        b += learning_rate * sum(residual * value for residual, value in pairs) / len(pairs)
    return a, b


def minibatch_epoch__wrong_drops_last_batch(beta, x, y, learning_rate, batch_size, order):
    for k in range(len(x) // batch_size):
        rows = order[k * batch_size : (k + 1) * batch_size]
        beta = beta - learning_rate * compute_gradient(beta, x[rows], y[rows])
    return beta


def minibatch_epoch__wrong_divides_by_batch_size(beta, x, y, learning_rate, batch_size, order):
    for i in range(0, len(x), batch_size):
        rows = order[i : i + batch_size]
        X = build_design_matrix(x[rows])
        beta = beta - learning_rate * X.T @ (X @ beta - y[rows]) / batch_size
    return beta
