"""Exercises of lesson 08."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array, IntegerArray

EXAMPLE_ARGUMENTS = np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 4.0])
# `np.polyfit` is allowed. These are forbidden because they also return standard errors.
INFERENCE_FUNCTIONS = ("fit", "linregress", "curve_fit")


def slope_standard_error(x: Array, y: Array) -> float:
    """The standard error of the least-squares slope."""
    slope, intercept = np.polyfit(x, y, 1)
    residuals = y - (intercept + slope * x)
    s = np.sqrt(np.sum(residuals**2) / (len(x) - 2))
    return s / np.sqrt(np.sum((x - x.mean()) ** 2))


def _compute_sxx(x: Array) -> float:
    """Return the sum of squared deviations from the mean."""
    return np.sum((x - x.mean()) ** 2)


def _estimate_sigma(x: Array, y: Array) -> float:
    """Return s, the residual standard error."""
    return slope_standard_error(x, y) * np.sqrt(_compute_sxx(x))


register_exercise(
    slope_standard_error,
    probe=generate_points,
    example=EXAMPLE_ARGUMENTS,
    forbid=INFERENCE_FUNCTIONS,
    hints=[
        "Fit the line with `slope, intercept = np.polyfit(x, y, 1)`, and find its residuals.",
        "For s, divide the residual sum of squares by n - 2 and take the square root.",
        "Divide s by the square root of `np.sum((x - x.mean()) ** 2)`.",
    ],
    mistakes=[
        Mistake(
            "divides_by_n",
            lambda x, y: slope_standard_error(x, y) * np.sqrt((len(x) - 2) / len(x)),
            "Your s divides by n, as `np.std` does. The line used two degrees of freedom, "
            "so divide by n - 2.",
        ),
        Mistake(
            "divides_by_n_minus_1",
            lambda x, y: slope_standard_error(x, y) * np.sqrt((len(x) - 2) / (len(x) - 1)),
            "n - 1 is right around a mean. A line has two coefficients, so divide by n - 2.",
        ),
        Mistake(
            "no_square_root",
            lambda x, y: slope_standard_error(x, y) ** 2,
            "That is the slope's variance. Take its square root to get the standard error.",
        ),
        Mistake(
            "no_root_below",
            lambda x, y: _estimate_sigma(x, y) / _compute_sxx(x),
            "The denominator, Sxx, needs a square root too.",
        ),
        Mistake(
            "only_s",
            _estimate_sigma,
            "That is s, the residual standard error. Divide it by the square root of Sxx.",
        ),
        Mistake(
            "x_not_centred",
            lambda x, y: _estimate_sigma(x, y) / np.sqrt(x @ x),
            "Subtract the mean of x before you square. The spread of x matters, not its size.",
        ),
        Mistake(
            "spread_not_summed",
            lambda x, y: _estimate_sigma(x, y) / x.std(),
            "Sxx is a sum, not a mean. Otherwise more rows would not reduce the standard error.",
        ),
        Mistake(
            "scatter_around_the_mean",
            lambda x, y: np.sqrt(_compute_sxx(y) / (len(x) - 2) / _compute_sxx(x)),
            "Your s uses the total sum of squares. Use the residuals from the fitted line.",
        ),
        Mistake(
            "polyfit_order",
            lambda x, y: (
                np.linalg.norm(y - np.polyval(np.polyfit(x, y, 1)[::-1], x))
                / np.sqrt((len(x) - 2) * _compute_sxx(x))
            ),
            "Your slope and intercept are swapped. `np.polyfit` gives the slope first.",
        ),
    ],
)


def prediction_interval(x: Array, y: Array, x_new: float, level: float) -> tuple[float, float]:
    """(low, high) for the y of one new case at x_new."""
    from scipy import stats

    n = len(x)
    slope, intercept = np.polyfit(x, y, 1)
    s = np.sqrt(np.sum((y - intercept - slope * x) ** 2) / (n - 2))
    h = 1 / n + (x_new - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    half_width = stats.t.ppf((1 + level) / 2, n - 2) * s * np.sqrt(1 + h)
    prediction = intercept + slope * x_new
    return prediction - half_width, prediction + half_width


def _compute_t_quantile(probability: float, degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit  # imported here because Pyodide has no SciPy

    return stdtrit(degrees_of_freedom, probability)


def _make_interval_mistake(
    name: str,
    message: str,
    quantile: Callable[[float, int], float] = lambda level, n: _compute_t_quantile(
        (1 + level) / 2, n - 2
    ),
    sigma: Callable[[float, int], float] = lambda s, n: s,
    factor: Callable[[float], float] = lambda h: np.sqrt(1 + h),
) -> Mistake:
    """Return a mistake that overrides one term of the half-width. The defaults are correct."""

    def implementation(x: Array, y: Array, x_new: float, level: float) -> tuple[float, float]:
        n = len(x)
        h = 1 / n + (x_new - x.mean()) ** 2 / _compute_sxx(x)
        half_width = quantile(level, n) * sigma(_estimate_sigma(x, y), n) * factor(h)
        prediction = float(np.polyval(np.polyfit(x, y, 1), x_new))
        return prediction - half_width, prediction + half_width

    return Mistake(name, implementation, message)


register_exercise(
    prediction_interval,
    probe=lambda generator, n: (
        *generate_points(generator, n),
        generator.uniform(7, 9),
        generator.uniform(0.7, 0.9),
    ),
    example=(*EXAMPLE_ARGUMENTS, 3.0, 0.5),  # t* is exactly 1 here
    forbid=(*INFERENCE_FUNCTIONS, "get_prediction"),
    hints=[
        "Find the line and s as before. The interval's centre is the prediction at `x_new`.",
        "A level of 0.9 leaves 0.05 in each tail, so t* is `stats.t.ppf((1 + level) / 2, n - 2)`.",
        "The half-width is t* times s times `np.sqrt(1 + h)`, with h computed at `x_new`.",
    ],
    mistakes=[
        _make_interval_mistake(
            "interval_for_the_mean",
            "That is the confidence interval for the mean response. One new case also has its "
            "own error term: put 1 + h under the square root.",
            factor=np.sqrt,
        ),
        _make_interval_mistake(
            "same_width_everywhere",
            "You allowed for the error term, but not for the line's standard error, which grows "
            "away from the mean of x. Multiply by the square root of 1 + h.",
            factor=lambda h: 1,
        ),
        _make_interval_mistake(
            "no_root_of_h",
            "Take the square root of 1 + h. Variances add, and standard deviations do not.",
            factor=lambda h: 1 + h,
        ),
        _make_interval_mistake(
            "always_1_96",
            "1.96 suits only a level of 95% with very many rows. Get t* from `stats.t.ppf`.",
            quantile=lambda level, n: 1.96,
        ),
        _make_interval_mistake(
            "normal_for_t",
            "The normal distribution would do if σ were known. s is an estimate, so use "
            "Student's t with n - 2 degrees of freedom.",
            quantile=lambda level, n: _compute_t_quantile((1 + level) / 2, np.inf),
        ),
        _make_interval_mistake(
            "one_tail",
            "That critical value is one-sided. For two equal tails, ask `ppf` for (1 + level) / 2.",
            quantile=lambda level, n: _compute_t_quantile(level, n - 2),
        ),
        _make_interval_mistake(
            "level_ignored",
            "Yours is always a 95% interval. Work out t* from `level`.",
            quantile=lambda level, n: _compute_t_quantile(0.975, n - 2),
        ),
        _make_interval_mistake(
            "t_with_n_minus_1",
            "Give t the same degrees of freedom as s: n - 2.",
            quantile=lambda level, n: _compute_t_quantile((1 + level) / 2, n - 1),
        ),
        _make_interval_mistake(
            "ends_swapped",
            "Both ends are right, but the low one must come first. Is your t* negative?",
            quantile=lambda level, n: _compute_t_quantile((1 - level) / 2, n - 2),
        ),
        _make_interval_mistake(
            "divides_by_n",
            "Your s divides by n. The line used two degrees of freedom, so divide by n - 2.",
            sigma=lambda s, n: s * np.sqrt((n - 2) / n),
        ),
        _make_interval_mistake(
            "variance_for_s",
            "You used the variance, s squared. Take its square root, to get the units of y.",
            sigma=lambda s, n: s**2,
        ),
    ],
)


def bootstrap_slopes(x: Array, y: Array, resamples: IntegerArray) -> Array:
    """The least-squares slope of each resample. A resample is an array of row indices."""
    slopes = []
    for rows in resamples:
        dx, dy = x[rows] - x[rows].mean(), y[rows] - y[rows].mean()
        slopes.append(np.sum(dx * dy) / np.sum(dx**2))
    return np.array(slopes)


def _generate_points_and_resamples(generator: Generator, n: int) -> Arguments:
    resamples = generator.integers(n, size=(n // 3 + 1, n))
    resamples[:, :3] = 1, 1, 0  # each resample has a repeated row and two distinct x values
    return *generate_points(generator, n), resamples


def _fit_slope(dx: Array, dy: Array) -> float:
    """Return the slope through the origin: the least-squares slope, if dx is centred."""
    return float(dx @ dy / (dx @ dx))


register_exercise(
    bootstrap_slopes,
    probe=_generate_points_and_resamples,
    example=(*EXAMPLE_ARGUMENTS, np.array([[0, 0, 1], [1, 2, 2]])),
    forbid=(*FIT_FUNCTIONS, "bootstrap"),
    hints=[
        "Loop with `for rows in resamples:`, and collect one slope each time in a list.",
        "`x[rows]` and `y[rows]` are the resample, repeats and all.",
        "Subtract the resample's own means to get dx and dy. The slope is Σ dx dy / Σ dx².",
    ],
    mistakes=[
        Mistake(
            "only_y_resampled",
            lambda x, y, resamples: [_fit_slope(x - x.mean(), y[rows]) for rows in resamples],
            "Each y has lost its own x. Pick the same rows from both.",
        ),
        Mistake(
            "only_x_resampled",
            lambda x, y, resamples: [_fit_slope(x[rows] - x[rows].mean(), y) for rows in resamples],
            "Each x has lost its own y. Pick the same rows from both.",
        ),
        Mistake(
            "never_resampled",
            lambda x, y, resamples: [_fit_slope(x - x.mean(), y)] * len(resamples),
            "Every slope is that of the original sample. Use `x[rows]` and `y[rows]`.",
        ),
        Mistake(
            "original_means",
            lambda x, y, resamples: [
                _fit_slope(x[rows] - x.mean(), y[rows] - y.mean()) for rows in resamples
            ],
            "You subtracted the original sample's means. Each resample has means of its own.",
        ),
        Mistake(
            "not_centred",
            lambda x, y, resamples: [_fit_slope(x[rows], y[rows]) for rows in resamples],
            "Your lines are forced through the origin. Subtract the resample's means first.",
        ),
        Mistake(
            "repeats_dropped",
            lambda x, y, resamples: [
                np.polyfit(x[rows], y[rows], 1)[0] for rows in map(np.unique, resamples)
            ],
            "Keep the repeats. Rows are drawn with replacement, and one drawn twice counts twice.",
        ),
        Mistake(
            "x_and_y_swapped",
            lambda x, y, resamples: bootstrap_slopes(y, x, resamples),
            "Those slopes predict x from y. Divide by the sum of squares of x.",
        ),
        Mistake(
            "first_only",
            lambda x, y, resamples: bootstrap_slopes(x, y, resamples[:1]),
            "Only the first resample was used. Put `return` after the loop.",
        ),
        Mistake(
            "returns_the_spread",
            lambda *arguments: bootstrap_slopes(*arguments).std(),
            "That is the bootstrap standard error. Return the slopes themselves.",
        ),
    ],
)
