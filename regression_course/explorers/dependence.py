"""The coverage of a slope's confidence interval when the errors are autocorrelated."""

from functools import cache

import numpy as np
from scipy.special import stdtrit  # the quantiles of Student's t

from regression_utils.fitting.input_validation import Array

from ..figures.formatting import format_number
from ..figures.style import BLUE, GREEN, apply_course_style
from .controls import create_selection_slider
from .explorer import Explorer, create_figure
from .panels import REFERENCE_STYLE, add_animated_line, add_animated_marker, add_legend

SAMPLE_COUNT = 2000
AUTOCORRELATIONS = [tenths / 10 for tenths in range(-3, 10)]
ROW_COUNTS = [25, 50, 150, 400]
PREDICTORS = {"time": "time", "independent": "independent random values"}


def generate_errors(innovations: Array, rho: float) -> Array:
    """Return stationary AR(1) errors of variance 1. Time runs along the first axis."""
    errors = innovations * np.sqrt(1 - rho**2)
    errors[0] = innovations[0]
    for time in range(1, len(errors)):
        errors[time] += rho * errors[time - 1]
    return errors


def choose_max_lag(row_count: int) -> int:
    """Return the number of Newey–West lags by the usual rule of thumb."""
    return int(4 * (row_count / 100) ** (2 / 9))


def compute_t_statistics(x: Array, samples: Array) -> Array:
    """Return the slope's classical and Newey–West t statistics, for each column of `samples`."""
    x = x - x.mean()
    weights, max_lag = x / (x @ x), choose_max_lag(len(x))
    slopes = weights @ samples
    residuals = samples - samples.mean(axis=0) - np.outer(x, slopes)
    classical = np.einsum("ts,ts->s", residuals, residuals) / (len(x) - 2) / (x @ x)
    scores = weights[:, None] * residuals
    newey_west = np.einsum("ts,ts->s", scores, scores)
    for lag in range(1, max_lag + 1):
        products = np.einsum("ts,ts->s", scores[lag:], scores[:-lag])
        newey_west += 2 * (1 - lag / (max_lag + 1)) * products
    return slopes / np.sqrt([classical, newey_west])


@cache
def simulate_coverage(row_count: int, predictor: str) -> Array:
    """Return the percentage coverage: a row per autocorrelation, and a column per method."""
    generator = np.random.default_rng(0)
    # Every autocorrelation shares these draws, so that the curves are smooth.
    innovations = generator.standard_normal((row_count, SAMPLE_COUNT))
    x = np.arange(row_count, dtype=float)
    if predictor == "independent":
        x = generator.standard_normal(row_count)
    t_statistics = [
        compute_t_statistics(x, generate_errors(innovations, rho)) for rho in AUTOCORRELATIONS
    ]
    return 100 * np.mean(np.abs(t_statistics) <= stdtrit(row_count - 2, 0.975), axis=2)


@apply_course_style()
def autocorrelation() -> Explorer:
    """Vary the errors' autocorrelation, and compare the coverage of two 95% intervals for a slope.

    Returns
    -------
    Explorer
        Its controls are ``rho`` (the lag-1 autocorrelation), ``row_count`` and ``predictor``.

    Examples
    --------
    >>> autocorrelation().summary.startswith("Autocorrelation 0.7, 150 rows")
    True
    """
    innovations = np.random.default_rng(4).standard_normal(max(ROW_COUNTS))

    figure, (series_axes, coverage_axes) = create_figure(2)
    series_axes.axhline(0, **REFERENCE_STYLE)
    series = add_animated_line(series_axes, color=BLUE, linewidth=1.2)
    series_axes.set(title="The errors of one sample", xlim=(0, 100), ylim=(-4, 4))
    series_axes.set(xlabel="Time (% of the series)", ylabel="Error (standard deviations)")

    coverage_axes.axhline(95, label="nominal 95%", **REFERENCE_STYLE)
    curves = [
        add_animated_line(coverage_axes, "-", label="classical"),
        add_animated_line(coverage_axes, "-.", color=GREEN, label="Newey–West"),
    ]
    markers = [
        add_animated_marker(coverage_axes, "o"),
        add_animated_marker(coverage_axes, "s", color=GREEN),
    ]
    coverage_axes.set(title="Coverage of the slope's interval", xlim=(-0.36, 0.96), ylim=(25, 104))
    coverage_axes.set(
        xlabel="Autocorrelation ρ", ylabel="Coverage (%)", xticks=[-0.3, 0, 0.3, 0.6, 0.9]
    )
    add_legend(coverage_axes)

    def update(rho: float, row_count: int, predictor: str) -> str:
        errors = generate_errors(innovations[:row_count], rho)
        series.set_data(np.linspace(0, 100, row_count), errors)
        coverage = simulate_coverage(row_count, predictor)
        selected = coverage[AUTOCORRELATIONS.index(rho)]
        for curve, marker, column, value in zip(curves, markers, coverage.T, selected, strict=True):
            curve.set_data(AUTOCORRELATIONS, column)
            marker.set_data([rho], [value])
        classical, newey_west = (format_number(round(value)) for value in selected)
        return (
            f"Autocorrelation {format_number(rho)}, {row_count} rows, with {PREDICTORS[predictor]} "
            f"as the predictor. In {format_number(SAMPLE_COUNT)} synthetic samples, the classical "
            f"95% interval covers the true slope in {classical}%, and the Newey–West interval "
            f"({choose_max_lag(row_count)} lags) in {newey_west}%."
        )

    controls = {
        "rho": create_selection_slider("Autocorrelation ρ", AUTOCORRELATIONS, 0.7),
        "row_count": create_selection_slider("Rows in each sample", ROW_COUNTS, 150),
        "predictor": create_selection_slider("Predictor", PREDICTORS, "time"),
    }
    alt = (
        "Two panels: one series of errors against time, and the coverage of the classical and "
        "Newey–West intervals against autocorrelation, with a dashed line at 95%."
    )
    return Explorer(figure, controls, update, alt)
