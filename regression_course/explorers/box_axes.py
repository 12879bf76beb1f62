"""The floor, axis lines and labels of a projected 3-D plot, as animated 2-D artists."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.text import Text

from regression_utils.fitting.input_validation import Array

from ..figures.formatting import format_number
from ..figures.style import BLACK, GREY
from ..figures.surface import FLOOR_COLOR
from .panels import add_animated_line
from .projection import Camera

# Distances on screen, where a horizontal axis has length 1.
TICK_LENGTH, TICK_LABEL_OFFSET, NAME_OFFSET = 0.025, 0.095, 0.22
MIN_LABELLED_LENGTH = 0.4  # on a shorter axis the tick labels would overlap


class BoxAxes:
    """Three labelled axes along those edges of the box that the surface cannot cover."""

    def __init__(
        self, axes: Axes, limits: Array, names: Sequence[str], ticks: Sequence[Sequence[float]]
    ) -> None:
        """`limits`, `names` and `ticks` have an entry for each of the three axes."""
        (x_low, x_high), (y_low, y_high), (z_low, z_high) = limits
        corners = (x_low, y_low), (x_high, y_low), (x_high, y_high), (x_low, y_high)
        self._corners = np.array([(x, y, z_low) for x, y in corners])
        self._height, self._ticks = np.array([0, 0, z_high - z_low]), ticks
        self._floor = Polygon(corners, facecolor=FLOOR_COLOR, edgecolor=GREY, linewidth=0.5)
        axes.add_patch(self._floor).set(animated=True, zorder=0)
        self._axis_lines = add_animated_line(axes, color=BLACK, linewidth=0.8, zorder=0.5)

        def add_text(text: str) -> Text:
            return axes.text(0, 0, text, ha="center", va="center", animated=True)

        self._names = [add_text(name) for name in names]
        self._tick_labels = [
            [add_text(format_number(value).replace("-", "−")) for value in values]
            for values in ticks
        ]

    def set_camera(self, camera: Camera) -> None:
        floor = camera.project(self._corners)
        self._floor.set_xy(floor)
        # The corners run anticlockwise, so the two edges at the lowest corner run left to right.
        nearest = int(floor[:, 1].round(9).argmin())
        left, middle, right = self._corners[[nearest - 1, nearest, (nearest + 1) % 4]]
        left_x, middle_x, right_x = floor[[nearest - 1, nearest, (nearest + 1) % 4], 0]
        # The vertical axis adjoins the wider edge, whose labels are below it and not beside it.
        if middle_x - left_x > right_x - middle_x:
            vertical_edge = left + self._height, left
        else:
            vertical_edge = right, right + self._height
        edges = (left, middle), (middle, right), vertical_edge
        points = np.vstack([self._place_axis(camera, *edge) for edge in edges])
        self._axis_lines.set_data(*points.T)

    def _place_axis(self, camera: Camera, start: Array, end: Array) -> Array:
        """Put the labels to the right of the edge from `start` to `end`, and return its lines."""
        index = int(np.flatnonzero(start != end)[0])
        ends = camera.project(np.array([start, end]))
        along = ends[1] - ends[0]
        length = float(np.hypot(*along))
        outwards = np.array([along[1], -along[0]]) / max(length, 1e-9)
        is_labelled = length > MIN_LABELLED_LENGTH

        name, angle = self._names[index], np.degrees(np.arctan2(along[1], along[0]))
        offset = NAME_OFFSET if is_labelled else TICK_LABEL_OFFSET
        name.set_position(tuple(ends.mean(axis=0) + offset * outwards))
        upright_angle = 90 - (90 - round(angle)) % 180
        name.set(rotation=upright_angle, visible=is_labelled or index < 2)

        separator = [np.nan, np.nan]
        points = [*ends, separator]
        for value, label in zip(self._ticks[index], self._tick_labels[index], strict=True):
            tick = ends[0] + along * (value - start[index]) / (end[index] - start[index])
            label.set(position=tick + TICK_LABEL_OFFSET * outwards, visible=is_labelled)
            points += [tick, tick + TICK_LENGTH * outwards, separator]
        return np.array(points)
