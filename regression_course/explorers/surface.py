"""The cost surface in three dimensions, which the reader rotates."""

import numpy as np
from matplotlib.collections import PolyCollection

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.paths import compute_descent_path

from ..figures.style import BLACK, BLUE, apply_course_style
from ..figures.surface import OUTLINE_COLOR, get_band_colors
from .box_axes import BoxAxes
from .controls import create_slider
from .descent_panels import PathPanel, select_plot_steps
from .explorer import DragTarget, Explorer
from .layout import create_panels
from .panels import add_animated_line, add_legend
from .points import load_restaurant_arrays
from .projection import Camera, clip_polygon, compute_contour

RATE, STEPS = 0.01, 1500
LIMITS = np.array([(-8, 2), (-0.25, 2.5), (0, 160)])  # intercept, slope and cost
AXIS_NAMES, TICKS = ["Intercept β₀", "Slope β₁", "Cost J"], [(-6, 0), (0, 2), (50, 150)]
LEVELS = [5, 7, 15, 32, 70]


@apply_course_style()
def cost_surface() -> Explorer:
    """Rotate the restaurants' cost surface, with 1,500 steps of gradient descent on it.

    Returns
    -------
    Explorer
        Its controls are ``azimuth`` and ``elevation``, in degrees. Dragging the surface sets both.

    Examples
    --------
    >>> explorer = cost_surface()
    >>> explorer.controls["azimuth"].value = 15
    >>> explorer.summary
    'Azimuth 15°, elevation 30°: you are looking across the ellipses, ...'
    """
    x, y = load_restaurant_arrays()
    cost = QuadraticCost.from_data(x, y)
    minimizer, path = cost.minimizer, compute_descent_path(cost, np.zeros(2), RATE, STEPS)
    plotted_path = path[[0, 1, 2, 3, 4, 10, *range(100, STEPS + 1, 200), STEPS]]
    regions = _compute_regions(cost)
    spans = np.ptp(LIMITS[:2], axis=1)
    low_curvature_direction = _normalize(cost.compute_curvatures()[1][1] / spans)

    figure, (surface_axes, map_axes) = create_panels(2)
    figure.set_figheight(4.3)
    surface_axes.set(title="The surface (drag to rotate)", xlim=(-1.02, 1.02), ylim=(-1, 0.82))
    surface_axes.set_aspect("equal")
    surface_axes.set_axis_off()
    box_axes = BoxAxes(surface_axes, LIMITS, AXIS_NAMES, TICKS)
    colors = get_band_colors(len(regions))[::-1]
    top, underside = (
        PolyCollection([], facecolors=shade * colors[:, :3], zorder=zorder)
        for shade, zorder in [(1, 1), (0.72, 3)]
    )
    for side in top, underside:
        side.set(edgecolor=OUTLINE_COLOR, linewidth=0.4, animated=True)
        surface_axes.add_collection(side, autolim=False)
    path_line = add_animated_line(surface_axes, linewidth=2.4)
    start_marker = add_animated_line(surface_axes, "s", color=BLACK)
    star = add_animated_line(surface_axes, "*", color=BLACK, markersize=12)
    # Invisible over the solid path, this shows only where the underside covers that.
    hidden_path_line = add_animated_line(surface_axes, ":", linewidth=1.6, zorder=4)

    path_panel = PathPanel(map_axes, x, y, (tuple(LIMITS[0]), tuple(LIMITS[1])), LEVELS)
    path_panel.set_path(path, select_plot_steps(STEPS, max_count=20))
    for artist in path_panel.path_line, path_panel.marker:
        artist.set_animated(False)
    map_axes.set(title="From above", box_aspect=1, xticks=[-6, -3, 0], yticks=[0, 1, 2])
    arrow = add_animated_line(map_axes, color=BLUE, label="your view")
    add_legend(map_axes, column_count=3)

    def update(azimuth: int, elevation: int) -> str:
        camera = Camera(cost, LIMITS, azimuth, elevation)
        box_axes.set_camera(camera)
        for side in top, underside:
            side.set_verts([camera.project_region(each, side is underside) for each in regions])
        screen_path = camera.project_on_surface(plotted_path)
        path_line.set_data(*screen_path.T)
        hidden_path_line.set_data(*screen_path.T)
        start_marker.set_data(*screen_path[:1].T)
        star.set_data(*camera.project_on_surface(minimizer[None]).T)

        towards_viewer = -np.array([np.sin(np.radians(azimuth)), np.cos(np.radians(azimuth))])
        arrow.set_data(*(LIMITS[:2].mean(axis=1) + spans * _compute_arrow(towards_viewer)).T)
        view_angle = np.degrees(np.arccos(abs(towards_viewer @ low_curvature_direction)))
        view = _describe_view(view_angle, elevation, cost.evaluate(path[[0, 1, -1]]))
        summary = f"Azimuth {azimuth}°, elevation {elevation}°: {view}"
        if camera.is_hidden(minimizer):
            return f"{summary} The surface hides the minimum; the hidden path is dotted."
        return summary

    controls = {
        "azimuth": create_slider("Azimuth (°)", -180, 165, -45, step=15),
        "elevation": create_slider("Elevation (°)", 10, 90, 30, step=10),
    }
    alt = (
        "Two panels: the cost surface in three dimensions, with a path of descent that drops "
        "steeply and then levels off; and its contour map, with the direction of view."
    )
    drag = DragTarget(surface_axes, x="azimuth", y="elevation", relative=True)
    return Explorer(figure, controls, update, alt, drag=drag)


def _normalize(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)


def _compute_regions(cost: QuadraticCost) -> list[Array]:
    """Return nested polygons: the whole map, then the part of it below each level, descending."""
    (left, right), (bottom, top) = LIMITS[:2]
    regions = [
        np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    ]
    for level in reversed(LEVELS):
        polygon = compute_contour(cost, level, vertex_count=41)
        for normal, (low, high) in zip(np.eye(2), LIMITS[:2], strict=True):
            polygon = clip_polygon(clip_polygon(polygon, normal, high), -normal, -low)
        regions.append(polygon)
    return regions


def _compute_arrow(direction: Array) -> Array:
    """Return a polyline arrow that points from `direction` to the centre of a unit square."""
    sideways = np.array([-direction[1], direction[0]])
    vertices = np.array([(0.48, 0), (0.26, 0), (0.33, 0.045), (0.26, 0), (0.33, -0.045)])
    return vertices @ np.array([direction, sideways])


def _describe_view(view_angle: float, elevation: int, costs: Array) -> str:
    """`view_angle` is from the low-curvature direction. `costs` are at steps 0, 1 and `STEPS`."""
    if elevation >= 80:
        return "from above, the surface is the contour map. Each band of colour is a range of cost."
    if view_angle < 22.5:
        return (
            "you are looking along the ellipses, and see the high curvature: the first step alone "
            f"takes the cost from {costs[0]:.2f} down to {costs[1]:.2f}."
        )
    if view_angle > 67.5:
        return (
            "you are looking across the ellipses, and see the low curvature: the other "
            f"{STEPS - 1:,} steps only take the cost from {costs[1]:.2f} to {costs[2]:.2f}."
        )
    return (
        "you see the ellipses at an angle. The path drops steeply, turns, and levels off. "
        "Rotate until you look along the ellipses, and then across them."
    )
