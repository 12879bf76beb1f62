"""The penalty explorer: ridge regression on the powers of x."""

from dataclasses import dataclass

import numpy as np

from regression_utils.datasets.generators import make_sine
from regression_utils.fitting.input_validation import Array

from ..figures.formatting import format_number
from ..figures.style import apply_course_style
from .controls import create_selection_slider
from .explorer import Explorer
from .layout import create_panels
from .panels import REFERENCE_STYLE, add_animated_line, add_legend, format_ticks
from .sample_panels import (
    SAMPLE_COUNT,
    SampleFits,
    SamplePanels,
    compare_with_best,
    create_sample_slider,
)

ROW_COUNT = 20
POWERS = np.arange(1, 16)
PENALTIES = [float(f"{digit}e{power}") for power in range(-10, 2) for digit in (1, 3)]
GRID = np.linspace(0, 1, 200)
VERDICTS = (
    "The curve overfits",
    "No λ on the slider predicts better on this sample.",
    "The curve underfits",
)


@dataclass
class RidgeFits(SampleFits):
    """All but `y` have a row per penalty."""

    slopes: Array


@apply_course_style()
def penalty() -> Explorer:
    """Vary the ridge penalty λ on a polynomial of degree 15, fitted to 20 points of a sine.

    Returns
    -------
    Explorer
        Its controls are ``penalty``, and ``sample``, which redraws the noise.

    Examples
    --------
    >>> explorer = penalty()
    >>> explorer.controls["penalty"].value = 3e-5
    >>> explorer.summary
    'λ = 0.00003: the largest absolute slope is ...'
    """
    x = make_sine(ROW_COUNT)[0]
    samples = _fit_samples(x)
    figure, (fit_axes, slope_axes, error_axes) = create_panels(3)
    fit_axes.set(xlabel="x", ylabel="y", xlim=(-0.03, 1.03), ylim=(-2.5, 2.5))
    fit_axes.plot(GRID, np.sin(2 * np.pi * GRID), label="true curve", **REFERENCE_STYLE)
    add_legend(fit_axes)

    error_axes.set(title="Error by penalty", xlabel="Penalty λ", ylabel="Mean squared error")
    error_axes.set(xscale="log", xlim=(2e-11, 150), ylim=(0.002, 10), xticks=[1e-9, 1e-4, 1])
    panels = SamplePanels(fit_axes, error_axes, x, GRID, PENALTIES, samples)

    magnitudes = np.abs([each.slopes for each in samples])
    baseline = magnitudes.min() / 2  # every bar of every sample is within the axes
    slope_axes.set(title="The slopes", xlabel="Power", ylabel="Absolute value", yscale="log")
    slope_axes.set(xlim=(0.3, POWERS[-1] + 0.7), ylim=(baseline, 2 * magnitudes.max()))
    slope_axes.set(xticks=[1, 5, 10, 15], yticks=[1e-4, 0.01, 1, 100, 10_000])
    format_ticks(slope_axes.yaxis)
    bars = add_animated_line(slope_axes, linewidth=7, solid_capstyle="butt")
    names = [f"λ = {format_number(each)}" for each in PENALTIES]

    def update(penalty: float, sample: int) -> str:
        fits, index = samples[sample - 1], PENALTIES.index(penalty)
        picture_notes = panels.select_fit(sample, index)
        heights = magnitudes[sample - 1, index]
        bars.set_data(POWERS.repeat(3), np.ravel([(baseline, each, np.nan) for each in heights]))
        return (
            f"{names[index]}: the largest absolute slope is {format_number(heights.max())}. The "
            f"training error is {fits.train_errors[index]:.3f} and the test error is "
            f"{fits.test_errors[index]:.3f}. "
            f"{compare_with_best(fits.test_errors, index, names, VERDICTS)}{picture_notes}"
        )

    controls = {
        "penalty": create_selection_slider("Penalty λ", PENALTIES, PENALTIES[0]),
        "sample": create_sample_slider(),
    }
    alt = (
        "Three panels: a ridge polynomial over 20 points of a sine wave, the absolute values of "
        "its 15 slopes, and the training and test errors by penalty, with the current λ ringed."
    )
    return Explorer(figure, controls, update, alt)


def _compute_powers(x: Array) -> Array:
    return (2 * x[:, None] - 1) ** POWERS


def _fit_samples(x: Array) -> list[RidgeFits]:
    test_x, test_y = make_sine(1000, seed=100)
    mean, scale = _compute_powers(x).mean(axis=0), _compute_powers(x).std(axis=0)
    Z, grid_Z, test_Z = ((_compute_powers(each) - mean) / scale for each in (x, GRID, test_x))
    # Solves (ZᵀZ + nλI) slopes = Zᵀy for every λ, without the digits that forming ZᵀZ would lose.
    U, singular_values, Vt = np.linalg.svd(Z, full_matrices=False)
    factors = singular_values / (singular_values**2 + ROW_COUNT * np.array(PENALTIES)[:, None])
    samples = []
    for seed in range(2, 2 + SAMPLE_COUNT):  # the first is the lesson's own sample
        _, y = make_sine(ROW_COUNT, seed=seed)
        slopes = factors * (U.T @ y) @ Vt
        fitted, curves, predicted = (y.mean() + slopes @ each.T for each in (Z, grid_Z, test_Z))
        train_errors = np.mean((fitted - y) ** 2, axis=1)
        test_errors = np.mean((predicted - test_y) ** 2, axis=1)
        samples.append(RidgeFits(y, curves, train_errors, test_errors, slopes))
    return samples
