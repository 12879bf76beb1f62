"""The explorers that can be dragged, played or rotated."""

from io import BytesIO
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.path import Path
from PIL import Image

import regression_utils as ru
from regression_course.explorers.controls import list_positions
from regression_course.explorers.projection import Camera
from regression_course.explorers.surface import LEVELS, LIMITS
from regression_course.figures.surface import get_band_colors
from regression_utils.fitting.cost import QuadraticCost

pytestmark = pytest.mark.filterwarnings("error")
X, Y = ru.load_restaurants().to_numpy().T


def compute_costs(intercepts, slopes):
    mean_errors = intercepts + slopes * X.mean() - Y.mean()
    variances = slopes**2 * X.var() - 2 * slopes * np.cov(X, Y, ddof=0)[0, 1] + Y.var()
    return (mean_errors**2 + variances) / 2


def trace_ray(point, direction):
    """Return whether the ray from `point` along `direction` crosses the surface, by sampling it."""
    samples = point + np.linspace(0.003, 2, 1000)[:, None] * direction
    samples = samples[((samples >= LIMITS[:, 0]) & (samples <= LIMITS[:, 1]))[:, :2].all(axis=1)]
    return len(set(samples[:, 2] > compute_costs(*samples.T[:2]))) > 1


@pytest.fixture(scope="module")
def surface():
    explorer = ru.explore.cost_surface()
    explorer.frame()
    return explorer


def set_angles(explorer, azimuth, elevation):
    explorer.controls["azimuth"].value, explorer.controls["elevation"].value = azimuth, elevation


@pytest.mark.parametrize("name", ["cost_map", "influence"])
def test_the_drag_controls_are_the_coordinates_of_the_marker(name):
    explorer = getattr(ru.explore, name)()
    x, y = explorer.controls[explorer.drag.x], explorer.controls[explorer.drag.y]
    for x_index, y_index in product([0, 7, -1], repeat=2):
        x.value, y.value = list_positions(x)[x_index], list_positions(y)[y_index]
        assert explorer.drag.axes.lines[-1].get_xydata().tolist() == [[x.value, y.value]]
        assert explorer.drag.axes.viewLim.contains(x.value, y.value)


@pytest.mark.parametrize(
    ("name", "rate", "momentum"),
    [("descent_steps", 0.01, 0), ("learning_rate", 0.01, 0), ("momentum", 0.02, 0.5)],
)
def test_playing_moves_the_marker_along_the_path(name, rate, momentum):
    explorer = getattr(ru.explore, name)()
    control, map_axes = explorer.controls[explorer.play], explorer.figure.axes[-2]
    marker = [line for line in map_axes.lines if line.get_animated()][-1]
    beta, move, steps = np.zeros(2), np.zeros(2), list_positions(control)
    for step in range(steps[-1] + 1):
        if step in steps:
            control.value = step
            assert marker.get_xydata()[0] == pytest.approx(beta)
        errors = beta[0] + beta[1] * X - Y
        move = momentum * move - rate * np.array([errors.sum(), errors @ X]) / len(X)
        beta = beta + move


@pytest.mark.parametrize("angles", [(-45, 30), (15, 10), (-165, 20), (105, 40), (0, 90)])
def test_the_surface_shows_the_colour_of_the_nearest_point_on_each_ray(surface, angles):
    set_angles(surface, *angles)
    camera = Camera(QuadraticCost.from_data(X, Y), LIMITS, *angles)
    pixels = np.asarray(Image.open(BytesIO(surface.frame()))) / 255
    axes, colors = surface.figure.axes[0], get_band_colors(len(LEVELS) + 1)[:, :3]
    palette = np.vstack([colors, 0.72 * colors])  # the upper side, then the underside
    matches = []
    for beta in np.random.default_rng(0).uniform(*LIMITS[:2].T, (300, 2)):
        point = np.append(beta, compute_costs(*beta))
        if trace_ray(point, camera.direction):
            continue
        nearby = point + 1e-6 * camera.direction
        is_underside = nearby[2] < compute_costs(*nearby[:2])
        column, row = axes.transData.transform(camera.project(point)).astype(int)
        patch = pixels[-row - 2 : -row + 1, column - 1 : column + 2].reshape(-1, 3)
        if np.ptp(patch, axis=0).max() < 0.06:  # not on an outline
            distances = np.abs(palette - patch.mean(axis=0)).sum(axis=1)
            if distances.min() < 0.1:  # not on the path or a marker
                expected = np.digitize(point[2], LEVELS) + len(colors) * is_underside
                matches.append(distances.argmin() == expected)
    assert len(matches) > 30
    assert all(matches)


def test_the_summary_says_when_the_surface_hides_the_minimum(surface):
    minimizer = np.polyfit(X, Y, 1)[::-1]
    point, cost = np.append(minimizer, compute_costs(*minimizer)), QuadraticCost.from_data(X, Y)
    results = set()
    for angles in product(*map(list_positions, surface.controls.values())):
        is_hidden = trace_ray(point, Camera(cost, LIMITS, *angles).direction)
        assert ("The surface hides" in surface._update(*angles)) == is_hidden
        results.add(is_hidden)
    assert results == {True, False}


def test_the_low_curvature_direction_is_foreshortened_when_the_view_is_along_it(surface):
    path_line, views = surface.figure.axes[0].lines[1], set()
    for azimuth in list_positions(surface.controls["azimuth"]):
        set_angles(surface, azimuth, 20)
        path_width = np.ptp(path_line.get_xdata()[4:])  # 0.39 when seen squarely
        if "looking along" in surface.summary:
            views.add("along")
            assert path_width < 0.16
        if "looking across" in surface.summary:
            views.add("across")
            assert path_width > 0.35
    assert views == {"along", "across"}


def compute_outline(text):
    """Return the rotated rectangle that a centred `text` covers, in pixels."""
    angle = text.get_rotation()
    text.set_rotation(0)
    size = text.get_window_extent().size * [1, 0.75]  # the height includes line spacing
    text.set_rotation(angle)
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j]) / 2
    corners = (corners.real * size[0] + 1j * corners.imag * size[1]) * np.exp(
        1j * np.radians(angle)
    )
    center = text.get_transform().transform(text.get_position())
    return Path(center + np.column_stack([corners.real, corners.imag]))


def test_the_axis_labels_are_whole_and_apart_at_every_angle(surface):
    axes = surface.figure.axes[0]
    for angles in product(*map(list_positions, surface.controls.values())):
        surface._update(*angles)
        outlines = {text: compute_outline(text) for text in axes.texts if text.get_visible()}
        for text, outline in outlines.items():
            assert all(axes.bbox.contains(*corner) for corner in outline.vertices), (angles, text)
        for first, second in combinations(outlines, 2):
            assert not outlines[first].intersects_path(outlines[second]), (angles, first, second)
