"""What the degree and penalty explorers share: fits to redrawn samples, and their errors."""

from collections.abc import Sequence
from dataclasses import dataclass

from ipywidgets import Widget
from matplotlib.axes import Axes

from regression_utils.fitting.input_validation import Array

from ..figures.style import BLUE, GREEN, GREY
from .controls import create_slider
from .panels import RING_STYLE, add_animated_line, add_legend, format_ticks, join_curves
from .visibility import describe_out_of_view

SAMPLE_COUNT = 10
EARLIER_CURVE_COUNT = 3


@dataclass
class SampleFits:
    """One sample, fitted in advance. All but `y` have a row per value of the hyperparameter."""

    y: Array
    curves: Array
    train_errors: Array
    test_errors: Array


def create_sample_slider() -> Widget:
    return create_slider("New sample", 1, SAMPLE_COUNT, 1)


class SamplePanels:
    """Two panels: the fit to one sample, and its errors against a hyperparameter."""

    def __init__(
        self,
        fit_axes: Axes,
        error_axes: Axes,
        x: Array,
        grid: Array,
        hyperparameters: Sequence[float],
        samples: Sequence[SampleFits],
        test_label: str = "test",
    ) -> None:
        """`x` pairs with each sample's `y`, and `grid` with its curves."""
        self._x, self._grid = x, grid
        self._hyperparameters, self._samples = hyperparameters, samples
        fit_axes.set_title("The fit")
        self._earlier_curves = add_animated_line(fit_axes, color=GREY, linewidth=1)
        self._curve = add_animated_line(fit_axes)
        self._points = add_animated_line(fit_axes, "o", color=BLUE, markersize=4.5)

        error_axes.set_yscale("log")
        format_ticks(error_axes.xaxis, error_axes.yaxis)
        self._test_curve = add_animated_line(error_axes, "--", color=GREEN, label=test_label)
        self._train_curve = add_animated_line(error_axes, color=BLUE, label="training")
        self._rings = add_animated_line(error_axes, "o:", **RING_STYLE)
        add_legend(error_axes)

    def select_fit(self, sample: int, index: int) -> str:
        """Show sample number `sample`, counted from 1, at `hyperparameters[index]`.

        Return the sentences about the picture that end the summary.
        """
        fits = self._samples[sample - 1]
        earlier = self._samples[: sample - 1][-EARLIER_CURVE_COUNT:]
        earlier_curves = [each.curves[index] for each in earlier]
        self._earlier_curves.set_data(*join_curves(self._grid, earlier_curves))
        self._curve.set_data(self._grid, fits.curves[index])
        self._points.set_data(self._x, fits.y)
        self._train_curve.set_data(self._hyperparameters, fits.train_errors)
        self._test_curve.set_data(self._hyperparameters, fits.test_errors)
        errors = [fits.train_errors[index], fits.test_errors[index]]
        self._rings.set_data([self._hyperparameters[index]] * 2, errors)

        lines = {"the fit": self._curve, "the grey curves": self._earlier_curves}
        lines |= {"the dashed error curve": self._test_curve}
        lines |= {"the solid error curve": self._train_curve, "the ring markers": self._rings}
        explanation = " Grey curves fit earlier samples." if earlier else ""
        return explanation + describe_out_of_view(lines)


def compare_with_best(
    test_errors: Array, index: int, names: Sequence[str], verdicts: tuple[str, str, str]
) -> str:
    """Compare the hyperparameter at `index` with the one whose test error is lowest.

    `names` has the text of each value. `verdicts` are for a value below, at and above the best.
    """
    best = int(test_errors.argmin())
    below, optimal, above = verdicts
    if index == best:
        return optimal
    if test_errors[index] < 1.1 * test_errors[best]:
        return f"That is close to the best, {names[best]}."
    return f"{below if index < best else above}: {names[best]} predicts better."
