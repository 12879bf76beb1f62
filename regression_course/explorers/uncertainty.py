"""A hundred confidence intervals, from simulated samples whose true slope is known."""

import numpy as np
from scipy.special import stdtrit  # the quantiles of Student's t

from regression_utils.fitting.input_validation import Array

from ..figures.style import BLACK, BLUE, apply_course_style
from .controls import create_selection_slider, create_slider
from .explorer import Explorer, create_figure
from .panels import (
    REFERENCE_STYLE,
    add_animated_line,
    add_legend,
)
from .points import load_restaurant_arrays
from .visibility import describe_out_of_view

INTERCEPT, SLOPE, NOISE = -3.9, 1.2, 3.0  # the restaurants' fit, rounded
SAMPLE_COUNT = 100
LEVELS = [*range(50, 90, 5), *range(90, 100)]


def generate_samples(populations: Array, cities: int, batch: int) -> tuple[Array, Array]:
    """Return evenly spaced quantiles of `populations`, and a row of profits per sample."""
    x = np.quantile(populations, np.linspace(0, 1, cities))
    noise = np.random.default_rng([batch, cities]).normal(0, NOISE, (SAMPLE_COUNT, cities))
    return x, INTERCEPT + SLOPE * x + noise


def _compute_slope_intervals(x: Array, samples: Array, level: float) -> tuple[Array, Array]:
    """Return each sample's slope and half-width, vectorised because 100 fits would be slow."""
    dx, dy = x - x.mean(), samples - samples.mean(axis=1, keepdims=True)
    slopes, degrees_of_freedom = dy @ dx / (dx @ dx), len(x) - 2
    variances = np.sum((dy - np.outer(slopes, dx)) ** 2, axis=1) / degrees_of_freedom
    return slopes, stdtrit(degrees_of_freedom, (1 + level) / 2) * np.sqrt(variances / (dx @ dx))


@apply_course_style()
def intervals() -> Explorer:
    """Vary the confidence level, and count the intervals that cover the true slope.

    Returns
    -------
    Explorer
        Its controls are ``level`` (a percentage), ``cities`` (the sample size) and ``batch``.

    Examples
    --------
    >>> intervals().summary
    'At 95% confidence, with 97 cities in each sample, 98 of these 100 intervals cover ...'
    """
    populations = load_restaurant_arrays()[0]
    sample_numbers, separators = np.arange(1, SAMPLE_COUNT + 1), np.full(SAMPLE_COUNT, np.nan)

    figure, axes = create_figure()
    covering_bars = add_animated_line(axes, color=BLUE, linewidth=1.1, label="covers")
    # Each interval is four vertices (low, estimate, high, NaN), with a cross on the estimate.
    noncovering_bars = add_animated_line(
        axes, "x-", lw=2, markevery=(1, 4), mec=BLACK, label="fails to cover"
    )
    axes.axhline(SLOPE, label="true slope", animated=True, **REFERENCE_STYLE)  # drawn on top
    axes.set(title="Only the intervals vary", xlabel="Sample")
    axes.set(ylabel=r"Slope (\$ a year per resident)", xlim=(-1, SAMPLE_COUNT + 2), ylim=(0.3, 2.1))
    add_legend(axes, column_count=3)
    lines = {"intervals that cover": covering_bars, "intervals that do not": noncovering_bars}

    def update(level: int, cities: int, batch: int) -> str:
        slopes, half_widths = _compute_slope_intervals(
            *generate_samples(populations, cities, batch), level / 100
        )
        covers = np.abs(slopes - SLOPE) <= half_widths
        vertices = np.column_stack([slopes - half_widths, slopes, slopes + half_widths, separators])
        for line, mask in (covering_bars, covers), (noncovering_bars, ~covers):
            line.set_data(sample_numbers[mask].repeat(4), vertices[mask].ravel())
        return (
            f"At {level}% confidence, with {cities} cities in each sample, {covers.sum()} of these "
            f"{SAMPLE_COUNT} intervals cover the true slope of {SLOPE}. Their average width is "
            f"{2 * half_widths.mean():.3f}. Over many samples, the coverage is {level}%."
            + describe_out_of_view(lines)
        )

    controls = {
        "level": create_selection_slider("Confidence level (%)", LEVELS, 95),
        "cities": create_selection_slider("Cities in each sample", [25, 50, 97, 200, 400], 97),
        "batch": create_slider("Batch of samples", 1, 20, 1),
    }
    alt = (
        "A hundred confidence intervals for the slope, as upright bars around a dashed line at "
        "the true slope. Those that fail to cover it are thicker, and marked with a cross."
    )
    return Explorer(figure, controls, update, alt)
