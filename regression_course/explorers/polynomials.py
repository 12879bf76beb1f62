"""The polynomial degree explorer."""

from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from regression_utils.datasets.generators import make_cubic
from regression_utils.fitting.basis import ChebyshevBasis
from regression_utils.fitting.cross_validation import (
    DegreeErrors,
    compute_training_errors,
    compute_weights_by_degree,
    degree_errors,
)
from regression_utils.fitting.input_validation import Array, validate_integer
from regression_utils.fitting.inputs import read_predictors
from regression_utils.fitting.models import PolynomialRegression
from regression_utils.fitting.qr import compute_qr_factor
from regression_utils.fitting.rank import DegreeError

from ..figures.formatting import format_number
from ..figures.style import BLUE, ORANGE, apply_course_style
from .controls import create_slider
from .explorer import Explorer
from .layout import create_panels
from .panels import add_animated_line, compute_limits
from .points import Points
from .sample_panels import (
    SAMPLE_COUNT,
    SampleFits,
    SamplePanels,
    compare_with_best,
    create_sample_slider,
)

MAX_DEGREE = 17
MAX_SEED = 2**32 - 1
VERDICTS = (
    "The model underfits",
    "No degree predicts better on this sample.",
    "The model overfits",
)


@dataclass
class PolynomialFits(SampleFits):
    """Row 0 of each array is for degree 1. `y` and `residuals` hold the plotted points only."""

    residuals: Array


@apply_course_style()
def degree(
    x: ArrayLike | None = None, y: ArrayLike | None = None, *, seed: int | None = None
) -> Explorer:
    """Vary the degree of a polynomial fit, and compare its training and test errors.

    Parameters
    ----------
    x, y : array_like of shape (n,), optional
        The predictor and the response, whose test error is estimated by cross-validation.
        The default is the course's synthetic cubic.
    seed : int, optional
        The seed of the cubic's first sample, as in ``make_cubic(seed=seed)``; 1 by default.
        Each later sample takes the next seed. It cannot be combined with `x` and `y`.

    Returns
    -------
    Explorer
        Its controls are ``degree``, and ``sample``, which redraws the noise.

    Examples
    --------
    >>> explorer = degree()
    >>> explorer.controls["degree"].value = 3
    >>> explorer.summary
    'Degree 3: the training MSE is ... No degree predicts better on this sample...'
    """
    is_user_data = x is not None or y is not None
    if is_user_data and seed is not None:
        raise ValueError(f"seed={seed!r} selects a synthetic sample. Omit it, or omit x and y.")
    first_seed = 1 if seed is None else validate_integer(seed, "seed", 0, MAX_SEED)
    points = Points.from_data(x, y) if is_user_data else Points.from_data(*make_cubic())
    grid = np.linspace(points.x.min(), points.x.max(), 200)
    if is_user_data:
        samples, test_label = _fit_user_samples(points, grid), "cross-validation"
    else:
        samples, test_label = _fit_cubic_samples(points, grid, first_seed), "test"
    plotted_x, degrees = points.x[points.plotted_rows], range(1, len(samples[0].curves) + 1)

    figure, (fit_axes, residual_axes, error_axes) = create_panels(3)
    panels = SamplePanels(fit_axes, error_axes, plotted_x, grid, degrees, samples, test_label)
    fit_axes.set_ylim(compute_limits([each.y for each in samples], 0.15))
    residual_axes.set_ylim(compute_limits([each.residuals for each in samples]))
    for axes in fit_axes, residual_axes:
        axes.set_xlim(compute_limits(grid, 0.04))
        points.label_axes(axes)
    residual_axes.set(title="Residuals", ylabel="Residual")
    residual_axes.axhline(0, color=ORANGE, linewidth=1.2)
    residual_points = add_animated_line(residual_axes, "o", color=BLUE, markersize=4.5)

    error_scale = max(samples[0].train_errors[0], 1e-12 * points.y.var()) or 1
    errors = np.array([(each.train_errors, each.test_errors) for each in samples])
    max_error = np.clip(2 * errors.max(), 20 * error_scale, 1000 * error_scale)
    min_error = max(errors.min(), 1e-8 * error_scale)  # smaller errors count as ties
    error_axes.set(title="Error by degree", xlabel="Degree", ylabel="Mean squared error (log)")
    error_axes.set(xlim=(0.3, len(degrees) + 0.7), ylim=(min_error / 1.5, max_error))
    error_axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    names = [f"degree {each}" for each in degrees]

    def update(degree: int, sample: int) -> str:
        fits, index = samples[sample - 1], degree - 1
        picture_notes = panels.select_fit(sample, index)
        residual_points.set_data(plotted_x, fits.residuals[index])
        origin = " This sample is simulated from yours." if is_user_data and sample > 1 else ""
        return (
            f"Degree {degree}: the training MSE is {format_number(fits.train_errors[index])} "
            f"and the {test_label} MSE is {format_number(fits.test_errors[index])}. "
            + compare_with_best(fits.test_errors.clip(min_error), index, names, VERDICTS)
            + f"{points.describe_sampling()}{origin}{picture_notes}"
        )

    controls = {
        "degree": create_slider("Degree", 1, len(degrees), 1),
        "sample": create_sample_slider(),
    }
    alt = (
        "Three panels: a polynomial over the points, its residuals, and the training and "
        f"{test_label} errors by degree, with the current degree ringed."
    )
    return Explorer(figure, controls, update, alt)


def _fit_every_degree(x: Array, y: Array, max_degree: int, new_x: Array) -> tuple[Array, Array]:
    """Return the predictions at `new_x`, with a row per degree, and the training errors."""
    X, new_X = read_predictors(x), read_predictors(new_x)
    basis = ChebyshevBasis.from_degree(X, max_degree)
    factor = compute_qr_factor(basis, X, y)
    predictions = [basis.predict(new_X, each) for each in compute_weights_by_degree(factor).T[1:]]
    return factor.y_center + np.array(predictions), compute_training_errors(factor.R, len(y))


def _fit_sample(points: Points, y: Array, grid: Array, test_errors: Array) -> PolynomialFits:
    new_x, plotted_y = np.append(grid, points.x[points.plotted_rows]), y[points.plotted_rows]
    predictions, train_errors = _fit_every_degree(points.x, y, len(test_errors), new_x)
    curves, fitted = np.split(predictions, [len(grid)], axis=1)
    return PolynomialFits(plotted_y, curves, train_errors, test_errors, plotted_y - fitted)


def _fit_cubic_samples(points: Points, grid: Array, first_seed: int) -> list[PolynomialFits]:
    test_x, test_y = make_cubic(n=1000, seed=100)
    samples = []
    for seed in range(first_seed, first_seed + SAMPLE_COUNT):
        _, y = make_cubic(seed=seed)
        predictions, _ = _fit_every_degree(points.x, y, MAX_DEGREE, test_x)
        samples.append(_fit_sample(points, y, grid, np.mean((predictions - test_y) ** 2, axis=1)))
    return samples


def _fit_user_samples(points: Points, grid: Array) -> list[PolynomialFits]:
    """Fit the user's y, then wild bootstrap samples: the best fit, with random residual signs."""
    x, y = points.x, points.y
    best_degree = _cross_validate_degrees(x, y).best
    fitted = PolynomialRegression(best_degree).fit(x, y).predict(x)
    signs = np.random.default_rng(0).choice([-1, 1], (SAMPLE_COUNT - 1, len(y)))
    return [
        _fit_sample(points, each, grid, _cross_validate_degrees(x, each).validation)
        for each in [y, *(fitted + (y - fitted) * signs)]
    ]


def _cross_validate_degrees(x: Array, y: Array) -> DegreeErrors:
    """Call `degree_errors` up to MAX_DEGREE, or up to the highest degree that x supports."""
    folds = min(5, len(y))
    try:
        return degree_errors(x, y, MAX_DEGREE, folds)
    except DegreeError as error:
        return degree_errors(x, y, max(error.highest, 1), folds)
