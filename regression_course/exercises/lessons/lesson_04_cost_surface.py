"""Exercises of lesson 04."""

import numpy as np
from numpy.random import Generator

from ..formulas import build_design_matrix, compute_curvatures, compute_hessian
from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array


def cost_grid(x: Array, y: Array, intercepts: Array, slopes: Array) -> Array:
    """The cost of every line: a row for each slope, and a column for each intercept."""
    costs = np.zeros((len(slopes), len(intercepts)))
    for row, slope in enumerate(slopes):
        for column, intercept in enumerate(intercepts):
            costs[row, column] = np.mean((intercept + slope * x - y) ** 2) / 2
    return costs


def _generate_points_and_grid(generator: Generator, n: int) -> Arguments:
    """The grid is never square, so that a transposed result has the wrong shape."""
    intercepts, slopes = generator.uniform(-3, 3, n // 4 + 3), generator.uniform(0, 2, n // 4 + 1)
    return *generate_points(generator, n), np.sort(intercepts), np.sort(slopes)


def _repeat_last_row(*arguments: Array) -> Array:
    costs = cost_grid(*arguments)
    return np.tile(costs[-1], (len(costs), 1))


def _fill_first_row_only(*arguments: Array) -> Array:
    costs = cost_grid(*arguments)
    costs[1:] = 0
    return costs


register_exercise(
    cost_grid,
    probe=_generate_points_and_grid,
    example=tuple(map(np.array, ([1.0, 2.0, 3.0], [2.0, 6.0, 4.0], [0.0, 1.0, 2.0], [1.0, 2.0]))),
    forbid=("cost_surface", "evaluate_grid"),
    hints=[
        "Make the empty table first: `np.zeros((len(slopes), len(intercepts)))`.",
        "Put a loop over the intercepts inside a loop over the slopes. "
        "`for row, slope in enumerate(slopes):` gives each slope with its index.",
        "The entry `[row, column]` is half the mean of `(intercept + slope * x - y) ** 2`.",
    ],
    mistakes=[
        Mistake(
            "transposed",
            lambda *arguments: cost_grid(*arguments).T,
            "The costs are right, but the array is transposed. Give each slope a row.",
        ),
        Mistake(
            "swapped",
            lambda x, y, intercepts, slopes: cost_grid(x, y, slopes, intercepts).T,
            "Intercept and slope are swapped. It is the slope that multiplies x.",
        ),
        Mistake(
            "flat",
            lambda *arguments: cost_grid(*arguments).ravel(),
            "The costs are right, but they are in one long list. Start a new row for each slope.",
        ),
        Mistake(
            "no_half",
            lambda *arguments: 2 * cost_grid(*arguments),
            "These are mean squared errors. The cost is half of that.",
        ),
        Mistake(
            "no_average",
            lambda x, *rest: len(x) * cost_grid(x, *rest),
            "Each entry is n times too large. Divide the sum of squares by 2n.",
        ),
        Mistake(
            "shared_row",
            _repeat_last_row,
            "Every row holds the last slope's costs. `[row] * k` repeats one list k times, "
            "so make a new list for each row, or start from `np.zeros`.",
        ),
        Mistake(
            "early_return",
            _fill_first_row_only,
            "Only the first row is filled in. Move `return` out of the loop.",
        ),
        Mistake(
            "whole_numbers",
            lambda *arguments: cost_grid(*arguments).astype(int),
            "The costs lost their fractions. Start from a table of floats, as `np.zeros` makes.",
        ),
    ],
)


def _generate_predictors(generator: Generator, n: int) -> tuple[Array]:
    """Two or three columns, with different means and standard deviations."""
    column_count = 3 if n > 10 else 2
    X = np.column_stack([generate_points(generator, n)[0] for _ in range(column_count)])
    return (X * [1, 3, 0.2][:column_count] + [1, -4, 2][:column_count],)


def stable_rate(predictors: Array) -> float:
    """The learning rate at which descent on these predictors stops converging."""
    design = np.column_stack([np.ones(len(predictors)), predictors])
    curvatures = np.linalg.eigvalsh(design.T @ design / len(design))
    return 2 / curvatures.max()


register_exercise(
    stable_rate,
    probe=_generate_predictors,
    example=(np.array([[-2.0], [0.0], [2.0]]),),
    forbid=(*FIT_FUNCTIONS, "max_stable_rate"),
    hints=[
        "Build the design matrix: `np.column_stack` puts a column of ones before `predictors`.",
        "If that matrix is `design`, then H is `design.T @ design`, divided by the number of rows.",
        "`np.linalg.eigvalsh(H)` gives the eigenvalues. Divide 2 by the largest.",
    ],
    mistakes=[
        Mistake(
            "no_ones",
            lambda X: 2 / np.linalg.eigvalsh(compute_hessian(X)).max(),
            "Descent moves the intercept too. Add the column of ones before you form H.",
        ),
        Mistake(
            "no_average",
            lambda X: stable_rate(X) / len(X),
            "Your limit is n times too small. The cost is a mean, so H needs dividing by n.",
        ),
        Mistake(
            "one_over",
            lambda X: stable_rate(X) / 2,
            "That is 1 over the largest eigenvalue. The stability limit is twice that.",
        ),
        Mistake(
            "smallest_curvature",
            lambda X: 2 / compute_curvatures(X).min(),
            "You used the smallest eigenvalue. The largest one sets the stability limit.",
        ),
        Mistake(
            "second_curvature",
            lambda X: 2 / compute_curvatures(X)[1],
            "You took the second eigenvalue. With more than two, the largest is the last: `[-1]`.",
        ),
        Mistake(
            "largest_entry",
            lambda X: 2 / compute_hessian(build_design_matrix(X)).max(),
            "H's largest entry is the curvature along one axis. A slanting direction curves more: "
            "use the largest eigenvalue.",
        ),
        Mistake(
            "returns_the_curvature",
            lambda X: 2 / stable_rate(X),
            "That is the largest eigenvalue. The limit is 2 divided by it.",
        ),
        Mistake(
            "every_limit",
            lambda X: 2 / compute_curvatures(X),
            "That is a limit for each direction. One rate must suit them all: take the smallest.",
        ),
    ],
)


def standardize(X: Array) -> Array:
    """Each column shifted to mean 0, and scaled to standard deviation 1."""
    return (X - np.mean(X, axis=0)) / np.std(X, axis=0)


register_exercise(
    standardize,
    probe=_generate_predictors,
    example=(np.array([[1.0, 0.0], [2.0, 6.0], [3.0, 3.0]]),),
    forbid=("zscore", "scale", "fit", "fit_transform"),
    alternative_solutions=[lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)],
    hints=[
        "Each column needs its own mean and its own standard deviation.",
        "`X.mean(axis=0)` averages down the rows, and gives one mean for each column.",
        "Subtract the means, in brackets, then divide by `X.std(axis=0)`.",
    ],
    mistakes=[
        Mistake(
            "variance",
            lambda X: (X - X.mean(axis=0)) / X.var(axis=0),
            "You divided by the variance. The standard deviation is its square root.",
        ),
        Mistake(
            "no_brackets",
            lambda X: X - X.mean(axis=0) / X.std(axis=0),
            "Python divides before it subtracts. Put brackets round the subtraction.",
        ),
        Mistake(
            "no_axis",
            lambda X: (X - X.mean()) / X.std(),
            "You used one mean and one standard deviation for all columns. Give both `axis=0`.",
        ),
        Mistake(
            "one_spread",
            lambda X: (X - X.mean(axis=0)) / X.std(),
            "The means are right, but all columns share one standard deviation. `std` needs "
            "`axis=0` too.",
        ),
        Mistake(
            "one_mean",
            lambda X: (X - X.mean()) / X.std(axis=0),
            "The scaling is right, but all columns share one mean. `mean` needs `axis=0` too.",
        ),
        Mistake(
            "by_row",
            lambda X: ((X.T - X.mean(axis=1)) / X.std(axis=1)).T,
            "You standardized each row, which mixes different units. Scale each column: `axis=0`.",
        ),
        Mistake(
            "only_centred",
            lambda X: X - X.mean(axis=0),
            "The columns are centred, but not scaled. Divide by the standard deviations.",
        ),
        Mistake(
            "not_centred",
            lambda X: X / X.std(axis=0),
            "The standard deviations are 1, but the means are not 0. Subtract them first.",
        ),
        Mistake(
            "with_ones",
            lambda X: build_design_matrix(standardize(X)),
            "Leave the column of ones out. It cannot be standardized, so it is added afterwards.",
        ),
        Mistake(
            "scaled_ones",
            lambda X: standardize(build_design_matrix(X)),
            "You scaled a column of ones. Its standard deviation is 0, and 0 / 0 gives NaN, "
            '"not a number". Leave that column out.',
        ),
        Mistake(
            "unchanged",
            lambda X: X,
            "That is the table you were given. Return the scaled values, not the originals.",
        ),
    ],
)
