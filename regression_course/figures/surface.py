"""The cost as a surface in three dimensions, beside its contour map."""

from typing import cast

import numpy as np
from contourpy import contour_generator
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from mpl_toolkits.mplot3d import Axes3D
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from numpy.typing import ArrayLike

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.inputs import read_points

from .style import BLACK, ORANGE

OUTLINE_COLOR, FLOOR_COLOR = "#12344D", "#EDF1F4"
WHITE_OUTLINE = [withStroke(linewidth=4.5, foreground="white")]


def surface_and_contours(
    x: ArrayLike, y: ArrayLike, intercepts: Array, slopes: Array, levels: Array, path: Array
) -> Figure:
    """Draw the cost as a 3-D surface and as a contour map, with a descent path on both.

    Parameters
    ----------
    x, y : array_like of shape (n,)
        The predictor and the response.
    intercepts, slopes : ndarray
        The increasing coordinates of the grid on which the cost is evaluated.
    levels : ndarray
        The increasing costs at which both panels change color.
    path : ndarray of shape (steps + 1, 2)
        The intercept and slope at each step, as `ru.descent_path` returns them.

    Returns
    -------
    matplotlib.figure.Figure
        The figure, to pass to `ru.show`.

    Examples
    --------
    >>> import regression_utils as ru
    >>> x, y, grid = [0, 1, 2], [1, 3, 5], np.linspace(-1, 4, 21)
    >>> path = ru.descent_path(x, y, learning_rate=0.1, steps=20)
    >>> figure = surface_and_contours(x, y, grid, grid, np.array([1, 4, 16]), path)
    >>> [axes.name for axes in figure.axes]
    ['3d', 'rectilinear']
    """
    cost = QuadraticCost.from_validated(*read_points(x, y))
    costs = cost.evaluate_grid(intercepts, slopes)
    edges = [0, *(level for level in levels if level < costs.max()), 1.001 * costs.max()]
    colors = get_band_colors(len(edges) - 1)

    figure = Figure(figsize=(12, 5.2))
    figure.set_layout_engine("none")
    surface_axes = figure.add_axes(
        (-0.01, 0.075, 0.5, 0.95), projection="3d", computed_zorder=False
    )
    map_axes = figure.add_axes((0.605, 0.125, 0.38, 0.76))
    figure.text(0.03, 0.93, "The cost surface has one minimum", size=14, weight="bold")
    figure.text(0.605, 0.93, "Descent is fast at first, then slow", size=14, weight="bold")

    _draw_surface(surface_axes, cost, intercepts, slopes, edges, colors)
    map_axes.contourf(intercepts, slopes, costs, edges, colors=colors)
    contours = map_axes.contour(
        intercepts, slopes, costs, edges[1:-1], colors=OUTLINE_COLOR, linewidths=0.5, alpha=0.5
    )
    _label_contours(map_axes, cost, np.asarray(contours.levels))

    path_3d, minimizer = np.column_stack([path, cost.evaluate(path)]), cost.minimizer
    for axes, dimensions in (surface_axes, 3), (map_axes, 2):
        points, star = (
            path_3d[:, :dimensions],
            np.append(minimizer, cost.evaluate(minimizer))[:dimensions],
        )
        axes.plot(*points.T, color=ORANGE, linewidth=2.4, path_effects=WHITE_OUTLINE, zorder=4)
        axes.plot(*points[:1].T, "s", color=ORANGE, mec="white", markersize=9, zorder=5)
        axes.plot(*points[[1, -1]].T, "o", color=ORANGE, mec="white", markersize=7, zorder=5)
        axes.plot(*star, "*", color=BLACK, mec="white", mew=0.6, markersize=14, zorder=6)
        axes.set(xlabel=r"Intercept $\beta_0$", ylabel=r"Slope $\beta_1$")
    _label_path(map_axes, path, minimizer)
    return figure


def get_band_colors(band_count: int) -> Array:
    """Return an RGBA row for each band between contours, from the lowest cost to the highest."""
    return colormaps["GnBu"](np.linspace(0.02, 1, band_count))


def _draw_surface(
    axes: Axes3D,
    cost: QuadraticCost,
    intercepts: Array,
    slopes: Array,
    edges: list[float],
    colors: Array,
) -> None:
    """Fill the region below each level, highest first, so that the bands have smooth edges."""
    costs = cost.evaluate_grid(intercepts, slopes)
    regions = contour_generator(intercepts, slopes, costs)
    for level, color in zip(edges[:0:-1], colors[::-1], strict=True):
        outlines = cast(list[Array], regions.filled(-1, level)[0])
        polygons = [np.column_stack([outline, cost.evaluate(outline)]) for outline in outlines]
        if polygons:
            band = Poly3DCollection(
                polygons, facecolor=color, edgecolor=(OUTLINE_COLOR, 0.5), linewidth=0.5
            )
            axes.add_collection3d(band).set_clip_on(False)
    mesh = np.meshgrid(intercepts, slopes)
    axes.plot_wireframe(
        *mesh, costs, rcount=12, ccount=12, color=OUTLINE_COLOR, linewidth=0.4, alpha=0.25
    )

    axes.view_init(elev=31, azim=-36)  # near the low-curvature direction, to show the whole path
    axes.set_box_aspect((1.25, 1.2, 0.85), zoom=1.07)
    axes.set(xlim=intercepts[[0, -1]], ylim=slopes[[0, -1]], zlim=(0, costs.max()), zlabel="Cost J")
    axes.locator_params(nbins=5, integer=True)
    axes.tick_params(labelsize=10, pad=1)
    axes.grid(False)
    for axis in axes.xaxis, axes.yaxis, axes.zaxis:
        axis.set_pane_color(FLOOR_COLOR if axis is axes.zaxis else "white")


def _label_contours(axes: Axes, cost: QuadraticCost, levels: Array) -> None:
    """Write the cost on the larger contours, in a column above the minimum."""
    (intercept, slope), (low, high) = cost.minimizer, axes.get_ylim()
    excess_costs = np.clip(levels - cost.evaluate(cost.minimizer), 0, None)
    slope_offsets = np.sqrt(2 * excess_costs / cost.gradient_matrix[1, 1])
    box_style = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.85}
    for level, slope_offset in zip(levels, slope_offsets, strict=True):
        if 0.12 * (high - low) < slope_offset < 0.95 * (high - slope):
            position = intercept, slope + slope_offset
            axes.text(
                *position, f"J = {level:.1f}", size=9, ha="center", va="center", bbox=box_style
            )


def _label_path(axes: Axes, path: Array, minimizer: Array) -> None:
    box_style = {"boxstyle": "round,pad=0.25", "facecolor": "white", "linewidth": 0, "alpha": 0.92}
    for text, position, offset in [
        ("start", path[0], (-42, 0)),
        ("step 1", path[1], (-48, -14)),
        (f"step {len(path) - 1:,}", path[-1], (18, -44)),
        ("minimum", minimizer, (-56, -30)),
    ]:
        axes.annotate(
            text,
            tuple(position),
            offset,
            textcoords="offset points",
            size=11,
            ha="center",
            va="center",
            bbox=box_style,
            arrowprops={"arrowstyle": "-", "color": OUTLINE_COLOR, "shrinkB": 6},
        )
