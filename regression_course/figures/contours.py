"""The contour map of the cost."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.inputs import read_points

from .formatting import format_number
from .style import BLACK, GREY

type Limits = tuple[float, float]


def cost_contours(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    intercepts: Limits = (-10, 10),
    slopes: Limits = (-1, 4),
    levels: ArrayLike | None = None,
    labels: bool = True,
) -> None:
    """Draw the contours of a line's cost, and a star at the minimum.

    Parameters
    ----------
    axes : matplotlib.axes.Axes
        The axes to draw on. Its limits and axis labels are set too.
    x, y : array_like of shape (n,)
        The predictor and the target.
    intercepts, slopes : tuple of float
        The limits of the horizontal and the vertical axis.
    levels : array_like, optional
        The costs at which to draw contours, in increasing order. By default there are eight,
        whose heights above the minimum are spaced geometrically.
    labels : bool, default True
        Whether to write the cost on each contour that is large enough.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> cost_contours(axes, [0, 1, 2], [1, 3, 5], intercepts=(-2, 4), slopes=(0, 4))
    >>> axes.lines[0].get_xydata().round(6).tolist()  # the star
    [[1.0, 2.0]]
    """
    cost = QuadraticCost.from_validated(*read_points(x, y))
    grid = np.linspace(*intercepts, 250), np.linspace(*slopes, 250)
    costs = cost.evaluate_grid(*grid)
    if levels is None:
        exact_levels = costs.min() + np.ptp(costs) * np.geomspace(3e-4, 0.7, 8)
        digits = 2 if np.ptp(costs) > 100 * costs.min() else 5
        levels = np.unique([float(f"{level:.{digits}g}") for level in exact_levels])
    contours = axes.contour(*grid, costs, levels, colors=GREY, linewidths=1)
    if labels:
        threshold = costs.min() + 0.002 * np.ptp(costs)  # a label would cover a smaller contour
        labelled = {
            level: format_number(level, 6) for level in contours.levels if level > threshold
        }
        axes.clabel(contours, list(labelled), fmt=labelled, fontsize=12, colors="#555555")
    axes.plot(*cost.minimizer, "*", color=BLACK, markersize=14, zorder=3)
    axes.set(xlim=intercepts, ylim=slopes, xlabel=r"Intercept $\beta_0$", ylabel=r"Slope $\beta_1$")
