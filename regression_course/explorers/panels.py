"""Plotting helpers that several explorers share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from regression_utils.fitting.input_validation import Array

from ..figures.contours import Limits
from ..figures.formatting import TickFormatter, format_values
from ..figures.style import BLACK, ORANGE

MAX_LABEL_LENGTH = 26  # characters that fit along an axis

# Keyword arguments of `Axes.plot`.
REFERENCE_STYLE: dict[str, Any] = {"dashes": (4, 2), "color": BLACK, "linewidth": 1.2}
RING_STYLE: dict[str, Any] = {"color": BLACK, "ms": 12, "fillstyle": "none", "mew": 1.5, "lw": 1}


def add_animated_line(axes: Axes, format_string: str = "-", **style: Any) -> Line2D:
    """Add an empty line whose data an update function sets. It is orange by default."""
    return axes.plot([], [], format_string, animated=True, **{"color": ORANGE, **style})[0]


def add_animated_marker(axes: Axes, marker: str = "o", **style: Any) -> Line2D:
    """Add an outlined marker for the position that the controls select."""
    return add_animated_line(axes, marker, mec=BLACK, markersize=9, **style)


def add_legend(axes: Axes, column_count: int = 2) -> None:
    """Put the legend below the x label, where no curve can cross it."""
    legend = axes.legend(
        loc="upper right",  # a wide legend extends to the left, below the y labels
        bbox_to_anchor=(1, 0),
        bbox_transform=offset_copy(axes.transAxes, axes.get_figure(root=True), y=-0.55),
        borderaxespad=0,
        borderpad=0,
        ncols=column_count,
        columnspacing=1,
        handlelength=1.7,
        handletextpad=0.4,
        labelspacing=0.3,
        fontsize=12,
        frameon=False,
    )
    for handle in legend.get_lines():
        handle.set_animated(False)  # copied from the line, it would be redrawn in every frame


def format_ticks(*axis_list: Axis) -> None:
    """Label each axis with `TickFormatter`. Call this after setting the scale, which resets it."""
    for axis in axis_list:
        axis.set_major_formatter(TickFormatter())
        axis.set_minor_locator(NullLocator())


def limit_x_ticks(axes: Axes) -> None:
    """Use fewer x ticks when their labels are long, as they are for a user's large values."""
    labels = format_values(list(axes.get_xticks()))
    tick_count = min(6, MAX_LABEL_LENGTH // (max(map(len, labels)) + 2))
    locator = MaxNLocator(max(tick_count, 1), steps=[1, 2, 5, 10], min_n_ticks=min(tick_count, 2))
    axes.xaxis.set_major_locator(locator)


def shorten_label(name: object) -> str:
    """Truncate a user's column name to the length of an axis."""
    label = str(name)
    return label if len(label) <= MAX_LABEL_LENGTH else f"{label[: MAX_LABEL_LENGTH - 1]}…"


def compute_limits(values: ArrayLike, margin_fraction: float = 0.1) -> Limits:
    """Return axis limits that contain `values`, with a margin at each end."""
    array = np.asarray(values, dtype=float)
    low, high = float(array.min()), float(array.max())
    span = high - low if high - low > 1e-12 * abs(high) else abs(high) or 1
    return low - margin_fraction * span, high + margin_fraction * span


def join_curves(x: Array, curves: Sequence[Array] | Array) -> tuple[Array, Array]:
    """Concatenate curves over `x` with NaN between them, so that one artist draws them all."""
    separated = [np.append(curve, np.nan) for curve in curves]
    return np.tile(np.append(x, np.nan), len(curves)), np.ravel(separated)
