"""Bias and variance, from many samples of one curve."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebfit, chebval

from regression_utils.datasets.generators import make_sine
from regression_utils.fitting.input_validation import Array

from ..figures.style import BLACK, BLUE, GREEN, GREY, PURPLE, apply_course_style
from .controls import create_selection_slider, create_slider
from .explorer import Explorer
from .layout import create_panels
from .panels import (
    REFERENCE_STYLE,
    RING_STYLE,
    add_animated_line,
    add_legend,
    join_curves,
)
from .visibility import describe_out_of_view

DEGREES, SIZES = range(1, 15), (20, 30, 50, 100, 200)
SAMPLE_COUNT, PLOTTED_CURVE_COUNT, NOISE = 200, 8, 0.3
GRID, TRUE_CURVE = make_sine(101, noise=0)


@dataclass
class FitStatistics:
    """Statistics of the fits of one degree to all the samples."""

    plotted_curves: Array  # the first few curves
    average: Array
    squared_bias: float
    variance: float
    error: float  # measured on test data, not summed from its components


def _generate_samples(n: int, first_seed: int) -> Array:
    """Return the y values, with a row per sample."""
    return np.array([make_sine(n, NOISE, first_seed + k)[1] for k in range(SAMPLE_COUNT)])


def _fit_every_degree(n: int, test_samples: Array) -> list[FitStatistics]:
    x, ys, fits = make_sine(n)[0], _generate_samples(n, 0), []
    for degree in DEGREES:
        # One call fits every sample. The Chebyshev basis is well conditioned on [-1, 1].
        curves = chebval(2 * GRID - 1, chebfit(2 * x - 1, ys.T, degree))
        average = curves.mean(axis=0)
        squared_bias, variance = (
            np.mean((average - TRUE_CURVE) ** 2),
            np.mean((curves - average) ** 2),
        )
        error = float(np.mean((curves - test_samples) ** 2))
        plotted_curves = curves[:PLOTTED_CURVE_COUNT].copy()
        fits.append(FitStatistics(plotted_curves, average, squared_bias, variance, error))
    return fits


@apply_course_style()
def bias_variance() -> Explorer:
    """Vary the degree and the sample size, and decompose the test error into bias and variance.

    Returns
    -------
    Explorer
        Its controls are ``degree`` and ``n``, the sample size.

    Examples
    --------
    >>> explorer = bias_variance()
    >>> explorer.controls["n"].value = 200
    >>> explorer.summary
    '... With 200 points, degree 5 does best.'
    """
    test_samples = _generate_samples(len(GRID), first_seed=1000)
    fits_by_size = {n: _fit_every_degree(n, test_samples) for n in SIZES}

    figure, (fit_axes, error_axes) = create_panels(2)
    fit_axes.set(
        title=f"Fits to {PLOTTED_CURVE_COUNT} of the {SAMPLE_COUNT} samples", xlabel="x", ylabel="y"
    )
    fit_axes.set(xlim=(-0.02, 1.02), ylim=(-2, 2))
    sample_points = add_animated_line(
        fit_axes, "o", color=BLUE, markersize=3, mew=0, label="one sample"
    )
    curves = add_animated_line(fit_axes, color=GREY, linewidth=0.9, label="single fits")
    average_curve = add_animated_line(fit_axes, linewidth=3, label="average fit")
    fit_axes.plot(
        GRID, TRUE_CURVE, label="true curve", animated=True, **REFERENCE_STYLE
    )  # drawn on top
    add_legend(fit_axes)

    error_axes.set(title="Parts of the test error", xlabel="Degree", ylabel="Mean squared error")
    error_axes.set(xlim=(0.4, DEGREES[-1] + 0.6), ylim=(-0.025, 0.36), xticks=DEGREES[::2])
    error_line = add_animated_line(error_axes, "s--", color=GREEN, label="test error")
    bias_line = add_animated_line(error_axes, "o-", label="bias²")
    variance_line = add_animated_line(error_axes, "^-", color=PURPLE, label="variance")
    error_axes.axhline(NOISE**2, color=BLACK, linestyle=":", linewidth=1.5, label="irreducible")
    rings = add_animated_line(error_axes, "o", **RING_STYLE)
    add_legend(error_axes)

    def update(degree: int, n: int) -> str:
        fits = fits_by_size[n]
        selected, errors = fits[degree - 1], [each.error for each in fits]
        sample_points.set_data(*make_sine(n, NOISE, seed=0))
        curves.set_data(*join_curves(GRID, selected.plotted_curves))
        average_curve.set_data(GRID, selected.average)
        error_line.set_data(DEGREES, errors)
        bias_line.set_data(DEGREES, [each.squared_bias for each in fits])
        variance_line.set_data(DEGREES, [each.variance for each in fits])
        rings.set_data([degree] * 3, [selected.error, selected.squared_bias, selected.variance])
        verdict = (
            "Bias² outweighs variance."
            if selected.squared_bias > selected.variance
            else "Variance outweighs bias²."
        )
        return (
            f"Degree {degree}, {n} points: bias² {selected.squared_bias:.3f} + variance "
            f"{selected.variance:.3f} + irreducible error {NOISE**2:.3f} make about "
            f"{selected.squared_bias + selected.variance + NOISE**2:.3f}. The measured "
            f"test error is {selected.error:.3f}. "
            f"{verdict} With {n} points, degree {DEGREES[np.argmin(errors)]} does best."
            + describe_out_of_view({"the single fits": curves, "the sample": sample_points})
        )

    controls = {
        "degree": create_slider("Degree", DEGREES[0], DEGREES[-1], 1),
        "n": create_selection_slider("Points in a sample", SIZES, 20),
    }
    alt = (
        "Two panels: polynomials fitted to different samples of a sine wave, with their average; "
        "and squared bias, variance, irreducible error and test error, by degree."
    )
    return Explorer(figure, controls, update, alt)
