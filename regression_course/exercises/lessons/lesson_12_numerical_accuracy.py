"""Exercises of lesson 12."""

import numpy as np
from numpy.random import Generator

from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array


def running_variance(x: Array) -> Array:
    """The variance of the first 1, 2, ..., n values, in one pass and without cancellation."""
    mean, sum_of_squares, variances = 0.0, 0.0, []
    for count, value in enumerate(x, start=1):
        deviation = value - mean
        mean += deviation / count
        sum_of_squares += deviation * (value - mean)
        variances.append(sum_of_squares / count)
    return np.array(variances)


def _generate_offset_values(generator: Generator, n: int) -> tuple[Array]:
    """At an offset of 1e8, mean(x²) - mean(x)² cancels, and a stable algorithm keeps 7 digits."""
    return (1e8 + generator.uniform(3, 9, n) * (-1) ** np.arange(n),)


def _count_cumulatively(x: Array) -> Array:
    return np.arange(1.0, len(x) + 1)


def _compute_running_mean(x: Array) -> Array:
    return np.cumsum(x) / _count_cumulatively(x)


register_exercise(
    running_variance,
    probe=_generate_offset_values,
    example=(900_000 + np.array([1.0, 3.0, 8.0]),),  # a verdict shows only six digits
    forbid=("var", "_var", "std", "_std", "nanvar", "cov", "pvariance", "variance", "expanding"),
    hints=[
        "Keep three things as you loop: the count, the mean and the sum of squares S.",
        "Save `value - mean` before you update the mean. You need the deviation from both means.",
        "Add `(value - old_mean) * (value - new_mean)` to S, then append S / count to a list.",
    ],
    mistakes=[
        Mistake(
            "shortcut",
            lambda x: _compute_running_mean(x**2) - _compute_running_mean(x) ** 2,
            "That is the mean of the squares minus the square of the mean. The algebra is right, "
            "but these values are near 100,000,000, and the subtraction cancels their digits.",
        ),
        Mistake(
            "old_mean_twice",
            lambda x: _compute_running_mean((x - np.append(0, _compute_running_mean(x)[:-1])) ** 2),
            "Both of your deviations are from the old mean. Update the mean between the two.",
        ),
        Mistake(
            "new_mean_twice",
            lambda x: _compute_running_mean((x - _compute_running_mean(x)) ** 2),
            "Both of your deviations are from the new mean. Save the first before the update.",
        ),
        Mistake(
            "not_divided",
            lambda x: running_variance(x) * _count_cumulatively(x),
            "Those are the sums of squares. Divide each by the count so far.",
        ),
        Mistake(
            "divided_by_n",
            lambda x: running_variance(x) * _count_cumulatively(x) / len(x),
            "Only the last entry is right. Divide by the count so far, not by the final count.",
        ),
        Mistake(
            "one_fewer",
            lambda x: (
                running_variance(x)
                * _count_cumulatively(x)
                / np.maximum(_count_cumulatively(x) - 1, 1)
            ),
            "You divided by one less than the count. Here, divide by the count, as `np.var` does.",
        ),
        Mistake(
            "last_only",
            lambda x: running_variance(x)[-1],
            "That is the right variance for all the values. Return the one after each value too.",
        ),
    ],
)


def correct_digits(estimate: Array, exact: Array) -> Array:
    """The number of correct digits in each entry of the estimate, from 0 to 16."""
    divisor = np.where(exact == 0, 1, np.abs(exact))
    errors = np.abs(estimate - exact) / divisor
    return -np.log10(np.clip(errors, 1e-16, 1))


def _generate_estimates(generator: Generator, n: int) -> tuple[Array, Array]:
    """Entries 0 to 2 have no error, a relative error over 1, and an exact value of 0."""
    signs = (-1) ** np.arange(n)
    exact = signs * 10 ** generator.uniform(1, 4, n)
    errors = generator.permutation(signs) * 10 ** generator.uniform(-6, -1, n)
    errors[:2] = 0, generator.uniform(5, 50)
    estimate = exact * (1 + errors)
    estimate[2], exact[2] = errors[2], 0
    return estimate, exact


def _compute_relative_errors(estimate: Array, exact: Array) -> Array:
    return np.abs(estimate - exact) / np.where(exact == 0, 1, np.abs(exact))


register_exercise(
    correct_digits,
    probe=_generate_estimates,
    example=(np.array([200.2, -5.0, 0.01]), np.array([200.0, -5.0, 0.0])),
    hints=[
        "Find each relative error first: the absolute error over the size of the exact value.",
        "`np.where(exact == 0, 1, np.abs(exact))` is a divisor that is never zero.",
        "Clip the errors to lie between 1e-16 and 1, and only then take `-np.log10`.",
    ],
    mistakes=[
        Mistake(
            "absolute_error",
            lambda estimate, exact: correct_digits(estimate - exact, 0 * exact),
            "You counted decimal places. For digits, divide each error by `abs(exact)`.",
        ),
        Mistake(
            "natural_log",
            lambda *arguments: np.clip(np.log(10) * correct_digits(*arguments), 0, 16),
            "`np.log` is the natural logarithm. Decimal digits need `np.log10`.",
        ),
        Mistake(
            "no_minus",
            lambda *arguments: -correct_digits(*arguments),
            "The sign is wrong. An error of 0.001 has a logarithm of -3, and means 3 digits.",
        ),
        Mistake(
            "no_ceiling",
            lambda *arguments: -np.log10(np.minimum(_compute_relative_errors(*arguments), 1)),
            "A perfect estimate got infinitely many digits. Stop at 16.",
        ),
        Mistake(
            "no_floor",
            lambda *arguments: -np.log10(np.maximum(_compute_relative_errors(*arguments), 1e-16)),
            "A relative error above 1 gave a negative count. Stop at 0.",
        ),
        Mistake(
            "divides_by_zero",
            lambda estimate, exact: correct_digits(estimate, exact) * (exact != 0),
            "All is right except where the exact value is 0. There, use the absolute error.",
        ),
        Mistake(
            "worst_only",
            lambda *arguments: correct_digits(*arguments).min(),
            "You returned only the worst count. Return one for each entry.",
        ),
    ],
)


def fit_by_qr(X: Array, y: Array) -> Array:
    """The least-squares coefficients for the design matrix X, by QR and back substitution."""
    Q, R = np.linalg.qr(X)
    right_side = Q.T @ y
    beta = np.zeros(len(right_side))
    for k in reversed(range(len(beta))):
        known_terms = R[k, k + 1 :] @ beta[k + 1 :]
        beta[k] = (right_side[k] - known_terms) / R[k, k]
    return beta


def _generate_design_and_y(generator: Generator, n: int) -> tuple[Array, Array]:
    """Two, three or four columns, so that a hard-coded column count fails."""
    x, y = generate_points(generator, n)
    return np.vander(x / 4, n // 6 + 1, increasing=True), y


def _solve_with_modified_r(X: Array, y: Array, upper_scale: int = 1, bandwidth: int = 9) -> Array:
    """Solve with only `bandwidth` superdiagonals of R, each multiplied by `upper_scale`."""
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(np.tril(R + (upper_scale - 1) * np.triu(R, 1), bandwidth), Q.T @ y)


def _solve_with_unit_diagonal(X: Array, y: Array) -> Array:
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(np.triu(R, 1) + np.eye(len(R)), Q.T @ y)


register_exercise(
    fit_by_qr,
    probe=_generate_design_and_y,
    example=(np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 3.0]]), np.array([2.0, 6.0, 4.0])),
    forbid=(*FIT_FUNCTIONS, "lstsq", "solve", "solve_triangular", "inv", "pinv"),
    hints=[
        "Get `Q, R = np.linalg.qr(X)`. The system to solve is R β = Qᵀy.",
        "Start β as zeros, and fill it from the last entry to the first: `reversed(range(...))`.",
        "In row k, take `R[k, k + 1:] @ beta[k + 1:]` off the right side, then divide by "
        "`R[k, k]`.",
    ],
    mistakes=[
        Mistake(
            "diagonal_only",
            lambda X, y: _solve_with_modified_r(X, y, upper_scale=0),
            "Only the last coefficient is right. Each row must take off the terms of the "
            "coefficients after it, so those must be known already: work from the bottom up.",
        ),
        Mistake(
            "added_known_terms",
            lambda X, y: _solve_with_modified_r(X, y, upper_scale=-1),
            "The known terms change sign as they cross to the right side. Subtract them.",
        ),
        Mistake(
            "one_known_term",
            lambda X, y: _solve_with_modified_r(X, y, bandwidth=1),
            "This works for two columns only. Row k must take off every later coefficient's "
            "term, not just the next one's.",
        ),
        Mistake(
            "not_divided",
            _solve_with_unit_diagonal,
            "The remaining term in row k is `R[k, k]` times the coefficient. Divide by it.",
        ),
        Mistake(
            "first_row_skipped",
            lambda X, y: np.append(0, fit_by_qr(X, y)[1:]),
            "The first coefficient is still 0. Your loop stops before it reaches row 0.",
        ),
        Mistake(
            "not_solved",
            lambda X, y: np.linalg.qr(X)[0].T @ y,
            "That is Qᵀy, the right side. Now solve R β = Qᵀy for β.",
        ),
        Mistake(
            "reversed",
            lambda X, y: fit_by_qr(X, y)[::-1],
            "The numbers are right, in the order that you found them. Put the first one first.",
        ),
    ],
)
