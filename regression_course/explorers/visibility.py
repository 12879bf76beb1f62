"""Report the curves and markers that lie outside their axes."""

from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Bbox

UNIT_SQUARE = Bbox.unit().padded(1e-9)  # a point on the edge is inside, despite rounding


def describe_out_of_view(lines: Mapping[str, Line2D], unbounded: Collection[str] = ()) -> str:
    """Return sentences naming the `lines` that have left their axes, or "" if none has.

    Those named in `unbounded`, such as straight lines, are expected to cross the edge of the
    axes, so they are reported only when no part is visible. Each sentence starts with a space.
    """
    hidden, clipped = [], []
    for name, line in lines.items():
        points = _convert_to_axes_coordinates(line)
        inside = ((points >= UNIT_SQUARE.min) & (points <= UNIT_SQUARE.max)).all(axis=1)
        if (inside | np.isnan(points).any(axis=1)).all():  # NaN separates segments
            continue
        is_connected = line.get_linestyle() != "None"
        if not (inside.any() or is_connected and Path(points).intersects_bbox(UNIT_SQUARE, False)):
            hidden.append(name)
        elif name not in unbounded:
            clipped.append(name)
    groups = ("Outside", hidden), ("Partly outside", clipped)
    return "".join(f" {extent} the axes: {', '.join(names)}." for extent, names in groups if names)


def _convert_to_axes_coordinates(line: Line2D) -> np.ndarray:
    assert line.axes is not None
    # Clipping keeps infinities from becoming NaN in the transforms.
    scaled = line.axes.transScale.transform(np.clip(line.get_xydata(), -1e150, 1e150))
    return line.axes.transLimits.transform(scaled)
