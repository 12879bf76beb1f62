"""The coverage of Poisson and quasi-Poisson intervals when counts are overdispersed."""

from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import stats

from regression_utils.fitting.input_validation import Array

from ..figures.formatting import format_number
from ..figures.style import BLACK, BLUE, GREEN, ORANGE, apply_course_style
from .controls import create_dropdown, create_selection_slider
from .explorer import Explorer, create_figure
from .panels import REFERENCE_STYLE, RING_STYLE, add_animated_line, add_legend, format_ticks

REFERENCE_MEAN, RATE_RATIO = 4, 1.5
DISPERSIONS = (1, 1.5, 2, 3, 4, 6, 8, 10)
ROW_COUNTS = (100, 400, 1600)
METHODS = ("Poisson", "quasi-Poisson")
SAMPLE_COUNT, PLOTTED_SAMPLE_COUNT = 2000, 40
COUNTS = np.arange(250)  # a larger count has a probability below 1e-11


def draw_frequencies(generator: Generator, mean: float, dispersion: float, size: int) -> Array:
    """Return, for each sample of `size` rows, the frequency of each value of `COUNTS`.

    The variance is `dispersion * mean`. Drawing frequencies takes the same time for any `size`.
    """
    if dispersion == 1:
        probabilities = stats.poisson.pmf(COUNTS, mean)
    else:
        probabilities = stats.nbinom.pmf(COUNTS, mean / (dispersion - 1), 1 / dispersion)
    return generator.multinomial(size, probabilities, SAMPLE_COUNT).astype(float)


def compute_intervals(frequencies: Array) -> dict[str, Array]:
    """Return each method's 95% intervals for the rate ratio, as rows of (low, estimate, high).

    The axes of `frequencies` are group, sample and count. With a dummy variable as the only
    predictor, the fitted means are the group means, so the fit needs no iteration.
    """
    sizes, totals = frequencies.sum(axis=2), frequencies @ COUNTS
    means = totals / sizes
    pearson = np.sum((frequencies @ COUNTS**2 - sizes * means**2) / means, axis=0)
    estimated_dispersions = pearson / (sizes.sum(axis=0) - 2)
    slopes, variances = np.log(means[1] / means[0]), np.sum(1 / totals, axis=0)
    multipliers = stats.norm.ppf([0.025, 0.5, 0.975])
    return {
        method: np.exp(slopes[:, None] + np.outer(np.sqrt(scale * variances), multipliers))
        for method, scale in zip(METHODS, [1, estimated_dispersions], strict=True)
    }


@cache
def simulate_intervals(dispersion: float, row_count: int) -> dict[str, Array]:
    """Return `compute_intervals` of samples that have two groups of equal size."""
    generator = np.random.default_rng([row_count, DISPERSIONS.index(dispersion)])
    means = REFERENCE_MEAN, REFERENCE_MEAN * RATE_RATIO
    groups = [draw_frequencies(generator, mean, dispersion, row_count // 2) for mean in means]
    return compute_intervals(np.array(groups))


def _covers_rate_ratio(intervals: Array) -> NDArray[np.bool]:
    return (intervals[:, 0] <= RATE_RATIO) & (intervals[:, 2] >= RATE_RATIO)


@cache
def _compute_coverages(method: str, row_count: int) -> list[float]:
    """Return the coverage, as a percentage, at each of `DISPERSIONS`."""
    intervals = (simulate_intervals(value, row_count)[method] for value in DISPERSIONS)
    return [100 * _covers_rate_ratio(each).mean() for each in intervals]


@apply_course_style()
def dispersion() -> Explorer:
    """Vary the dispersion of synthetic counts, and see how often 95% intervals cover the truth.

    Returns
    -------
    Explorer
        Its controls are ``dispersion`` (the variance over the mean), ``rows`` and ``method``.

    Examples
    --------
    >>> explorer = dispersion()
    >>> explorer.controls["dispersion"].value = 4
    >>> explorer.summary.startswith("Dispersion 4, with 100 rows")
    True
    """
    figure, (interval_axes, coverage_axes) = create_figure(2)
    covering_bars = add_animated_line(interval_axes, color=BLUE, label="covers it")
    # Each interval is four vertices (low, estimate, high, NaN), with a cross on the estimate.
    noncovering_bars = add_animated_line(
        interval_axes, "x-", markevery=(1, 4), mec=BLACK, label="does not"
    )
    interval_axes.axhline(RATE_RATIO, animated=True, **REFERENCE_STYLE)  # drawn on top
    interval_axes.set(title=f"The true rate ratio is {RATE_RATIO}", xlabel="Sample")
    interval_axes.set(ylabel="Rate ratio (log scale)", yscale="log", ylim=(0.4, 5.6))
    interval_axes.set(xlim=(0, PLOTTED_SAMPLE_COUNT + 1), yticks=[0.5, 1, RATE_RATIO, 3, 5])
    format_ticks(interval_axes.yaxis)
    add_legend(interval_axes)

    curves = {
        method: add_animated_line(coverage_axes, style, color=color, label=method)
        for method, style, color in zip(METHODS, ["o-", "s:"], [ORANGE, GREEN], strict=True)
    }
    ring = add_animated_line(coverage_axes, "o", **RING_STYLE)
    coverage_axes.set(title="Poisson intervals lose coverage", xlim=(0.5, 10.5), ylim=(35, 100))
    coverage_axes.set(xlabel="Dispersion (variance / mean)", ylabel="Coverage (%)")
    coverage_axes.set(xticks=[1, 2, 4, 6, 8, 10], yticks=[50, 65, 80, 95])
    add_legend(coverage_axes)

    sample_numbers = np.arange(1, PLOTTED_SAMPLE_COUNT + 1)

    def update(dispersion: float, rows: int, method: str) -> str:
        intervals = simulate_intervals(dispersion, rows)[method]
        plotted = intervals[:PLOTTED_SAMPLE_COUNT]
        covers = _covers_rate_ratio(plotted)
        vertices = np.column_stack([plotted, np.full(PLOTTED_SAMPLE_COUNT, np.nan)])
        for line, mask in (covering_bars, covers), (noncovering_bars, ~covers):
            line.set_data(sample_numbers[mask].repeat(4), vertices[mask].ravel())
        for name, curve in curves.items():
            curve.set_data(DISPERSIONS, _compute_coverages(name, rows))
        coverage = _compute_coverages(method, rows)[DISPERSIONS.index(dispersion)]
        ring.set_data([dispersion], [coverage])
        return (
            f"Dispersion {format_number(dispersion)}, with {format_number(rows)} rows: the 95% "
            f"{method} interval covers the true rate ratio in {format_number(coverage, 2)}% of "
            f"{format_number(SAMPLE_COUNT)} samples, and in {covers.sum()} of the "
            f"{PLOTTED_SAMPLE_COUNT} that are drawn. The median estimate is "
            f"{format_number(np.median(intervals[:, 1]), 2)}."
        )

    controls = {
        "dispersion": create_selection_slider("Dispersion", DISPERSIONS, 1),
        "rows": create_selection_slider("Rows in each sample", ROW_COUNTS, 100),
        "method": create_dropdown("Standard errors", METHODS, "Poisson"),
    }
    alt = (
        "Forty confidence intervals around a dashed line at the true rate ratio, with a cross on "
        "each that does not cover it. Beside them, coverage against dispersion: it falls from 95% "
        "to under half for Poisson intervals, and stays near 95% for quasi-Poisson intervals."
    )
    return Explorer(figure, controls, update, alt)
