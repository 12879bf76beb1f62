"""Data with prescribed summary statistics, and so with a prescribed least-squares line."""

import numpy as np

from regression_utils.fitting.input_validation import (
    Array,
    validate_integer,
    validate_positive_number,
)

INTERCEPT, SLOPE = 5, 1.5
MEAN_X, VARIANCE_X = 10, 16


def match_summary(
    x: Array, scatter: Array, means: tuple[float, float], sxx: float, syy: float, sxy: float
) -> tuple[Array, Array]:
    """Rescale x, and the scatter around a line, to these means and centered sums of products."""
    x = (x - x.mean()) * np.sqrt(sxx / np.sum((x - x.mean()) ** 2))
    scatter = scatter - scatter.mean() - x * (x @ scatter) / sxx  # orthogonal to 1 and x
    scatter *= np.sqrt((syy - sxy**2 / sxx) / (scatter @ scatter))
    return means[0] + x, means[1] + sxy / sxx * x + scatter


def make_lookalikes(n: int = 30, noise: float = 4.0, seed: int | None = 0) -> tuple[Array, Array]:
    """Generate four data sets that share one fitted line. The idea is Anscombe's (1973).

    All four fit y = 5 + 1.5x, with the same R² and standard errors.

    Parameters
    ----------
    n : int
        The number of points in each set, from 10 to 100,000.
    noise : float
        The residual standard deviation.
    seed : int or None
        The random seed.

    Returns
    -------
    x, y : ndarray of shape (4, n)
        A line, a curve, an outlier, and a high-leverage point, which is last in its row.

    Examples
    --------
    >>> x, y = make_lookalikes()
    >>> np.polyfit(x[3], y[3], 1).round(6)
    array([1.5, 5. ])
    """
    n, noise = validate_integer(n, "n", 10, 100_000), validate_positive_number(noise, "noise")
    grid, jitter = np.linspace(-1, 1, n), np.random.default_rng(seed).normal(size=(4, n))
    shapes = [
        (grid, jitter[0]),
        (grid, 0.03 * jitter[1] - grid**2),
        (grid, 0.02 * jitter[2] + (np.arange(n) == 4 * n // 5)),
        # A cluster with a negative slope, which one point far to its right reverses.
        (np.append(grid[:-1], 0.65 * n), np.append(0.25 * jitter[3, :-1] - grid[:-1], 0)),
    ]
    means, sxx = (MEAN_X, INTERCEPT + SLOPE * MEAN_X), VARIANCE_X * n
    syy = SLOPE**2 * sxx + (n - 2) * noise**2
    pairs = [match_summary(x, scatter, means, sxx, syy, SLOPE * sxx) for x, scatter in shapes]
    return np.array([x for x, _ in pairs]), np.array([y for _, y in pairs])
