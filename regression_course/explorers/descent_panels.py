"""The panels of the descent explorers: the line, the path on the contour map, and the cost."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from regression_utils.fitting.input_validation import Array

from ..figures.contours import Limits, cost_contours
from ..figures.style import BLACK, BLUE
from .panels import (
    REFERENCE_STYLE,
    add_animated_line,
    add_animated_marker,
    add_legend,
    format_ticks,
)
from .points import Points


def select_plot_steps(last_step: int, max_count: int = 70) -> NDArray[np.intp]:
    """Return the steps to plot: the first few, then at growing intervals, and `last_step`.

    The intervals are odd, so a path that changes side at every step still oscillates.

    >>> select_plot_steps(40, max_count=10).tolist()
    [0, 1, 4, 7, 10, 15, 20, 27, 34, 40]
    """
    if last_step < max_count:
        return np.arange(last_step + 1)
    intervals = np.diff(np.geomspace(8, last_step + 8, max_count).astype(int)) | 1
    steps = np.cumsum([0, *intervals])
    return np.append(steps[steps < last_step], last_step)


def clip_overflow(values: Array) -> Array:
    """Bound the values of a divergent path, so that they can be squared and plotted."""
    return np.nan_to_num(values, nan=np.inf, posinf=np.inf).clip(-1e100, 1e100)


class LinePanel:
    """The data, the least-squares line, and an animated line."""

    def __init__(
        self,
        axes: Axes,
        points: Points,
        minimizer: Array,
        limits: tuple[Limits, Limits],
        labels: tuple[str, str],
    ) -> None:
        """`limits` are those of x and y. `labels` name the least-squares and animated lines."""
        self._x = np.array(limits[0])
        rows = points.plotted_rows
        axes.plot(points.x[rows], points.y[rows], "o", color=BLUE, markersize=3.5)
        self.line = add_animated_line(axes, label=labels[1])
        # Animated, so that it is drawn over the other line when the two coincide.
        exact_line = add_animated_line(axes, label=labels[0], **REFERENCE_STYLE)
        exact_line.set_data(self._x, minimizer[0] + minimizer[1] * self._x)
        axes.set(title="The line", xlim=limits[0], ylim=limits[1])
        points.label_axes(axes)
        add_legend(axes)

    def set_coefficients(self, beta: Array) -> None:
        self.line.set_data(self._x, beta[0] + beta[1] * self._x)


class PathPanel:
    """A contour map of the cost, with an animated descent path from (0, 0)."""

    def __init__(
        self,
        axes: Axes,
        x: Array,
        y: Array,
        limits: tuple[Limits, Limits],
        levels: ArrayLike | None = None,
    ) -> None:
        """`limits` are those of the intercept and the slope."""
        self._axes = axes
        cost_contours(axes, x, y, *limits, levels, labels=False)
        # The artists that depend on x and y: the contours, and the star at the minimum.
        self.map_artists = [*axes.collections, *axes.lines]
        axes.lines[0].set_label("minimum")
        axes.plot(0, 0, "s", color=BLACK, label="start")
        self.path_line = add_animated_line(axes, ".-", linewidth=0.9)
        self.marker = add_animated_marker(axes)
        axes.set_title("The path")
        format_ticks(axes.xaxis, axes.yaxis)
        add_legend(axes)

    def set_path(self, path: Array, steps: NDArray[np.intp] | None = None) -> None:
        """Plot `path`, which has a row per step, and mark its end. `steps` selects the rows."""
        self.marker.set_data(*path[-1:].T)
        view = self._axes.viewLim
        # Beyond this distance, a divergent path would only cross the map in parallel lines.
        is_near = (np.abs(path - view.get_points().mean(axis=0)) < 3 * view.size).all(axis=1)
        last_step = len(path) - 1 if is_near.all() else int(is_near.argmin())
        steps = select_plot_steps(last_step) if steps is None else steps[steps <= last_step]
        self.path_line.set_data(*path[steps].T)


class CostPanel:
    """The cost at each step, on a logarithmic step axis."""

    def __init__(self, axes: Axes, min_cost: float, max_steps: int) -> None:
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.set(title="The cost", xlabel="Step", ylabel="Cost J", xticks=[0, 1, 10, 100, 1000])
        axes.set_xlim(-0.3, 1.5 * max_steps)
        format_ticks(axes.xaxis, axes.yaxis)
        axes.axhline(min_cost, label="minimum", **REFERENCE_STYLE)
        self.curve, self.marker = add_animated_line(axes), add_animated_marker(axes)
        add_legend(axes)

    def set_costs(self, steps: NDArray[np.intp], costs: Array) -> None:
        self.curve.set_data(steps, costs)
        self.marker.set_data(steps[-1:], costs[-1:])
