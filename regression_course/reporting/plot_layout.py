"""Lay out a panel's text so that no name or number overlaps another, whatever its length."""

import re
import textwrap
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from regression_utils.fitting.input_validation import Array

from ..figures.style import BLUE
from .formatting import format_distinct

# Lengths are in inches. A panel is narrow enough to be legible on a phone.
PANEL_WIDTH, PANEL_HEIGHT = 5.0, 3.5
FONT_SIZE = 12 / 72
LINE_HEIGHT = 1.25 * FONT_SIZE
MAX_LABEL_LENGTH = 140
BREAK_PATTERN = re.compile(r"( +|(?<=[_/-]))")


def estimate_text_width(text: str) -> float:
    """Return a generous width, since the browser chooses the font."""
    return FONT_SIZE * sum(map(_estimate_character_width, text))


def _estimate_character_width(character: str) -> float:
    if east_asian_width(character) in "WF" or character in "MWmw@%":
        return 1.05
    return 0.8 if character.isupper() else 0.4 if character in " .,ijlft" else 0.64


def wrap_label(label: object, width: float) -> str:
    """Break `label` into lines of at most `width` inches. Only a paragraph is abbreviated."""
    text = "".join(each if each.isprintable() else " " for each in str(label))
    if len(text) > MAX_LABEL_LENGTH:  # names that differ tend to do so at one end
        text = f"{text[: MAX_LABEL_LENGTH // 2]}…{text[-MAX_LABEL_LENGTH // 2 :]}"
    wrapper = textwrap.TextWrapper()
    wrapper.wordsep_re = BREAK_PATTERN  # type: ignore[misc]
    for length in range(60, 0, -1):
        wrapper.width = length
        lines = wrapper.wrap(text)
        if all(estimate_text_width(line) <= width for line in lines):
            break
    return "\n".join(lines)


def count_lines(text: str) -> int:
    return text.count("\n") + 1


def create_panel(x_label: object, y_label: object, title: str = "") -> Axes:
    """Return the axes of a new figure, which is taller for each extra line of `x_label`."""
    y_text = wrap_label(y_label, 2.6)
    x_text = wrap_label(x_label, 3.9 - LINE_HEIGHT * count_lines(y_text))
    figure = Figure(figsize=(PANEL_WIDTH, PANEL_HEIGHT + LINE_HEIGHT * count_lines(x_text)))
    figure.suptitle(title, fontsize=12)
    axes = figure.add_subplot(xlabel=x_text, ylabel=y_text)
    axes.use_sticky_edges = False
    return axes


def set_number_ticks(axis: Axis, width: float = np.inf) -> None:
    """Label `axis` with as many numbers as fit in `width` inches, and with no offset."""
    low, high = axis.get_view_interval()
    ticks = np.array(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high))
    step = ticks[1] - ticks[0]
    ticks = np.where(abs(ticks) < 1e-6 * step, 0, ticks)[(low <= ticks) & (ticks <= high)]
    labels = _format_ticks(ticks, step)
    label_width = max(map(estimate_text_width, labels)) + FONT_SIZE
    stride = max(1, int(np.ceil(label_width / (width * step / (high - low)))))
    start = int(abs(ticks).argmin()) % stride  # keeps 0
    axis.set_ticks(ticks[start::stride], labels[start::stride])


def _format_ticks(ticks: Array, step: float) -> list[str]:
    for unit, suffix in (1e12, "T"), (1e9, "B"), (1e6, "M"):
        if unit / 10 <= step < 1e15 and abs(ticks).max() >= unit:
            return [
                f"{label}{suffix}" if label != "0" else label
                for label in format_distinct(ticks / unit)
            ]
    labels = format_distinct(ticks)
    is_small = abs(ticks).max() < 10_000  # a year has no thousands separator
    return [label.replace(",", "") for label in labels] if is_small else labels


def draw_points(axes: Axes, x: Array, y: Array, label: str = "rows") -> None:
    is_dense = len(x) >= 300  # then a bitmap is smaller than an SVG element for each point
    size = 3.5 if is_dense else 6
    axes.plot(x, y, "o", color=BLUE, ms=size, mew=0, alpha=0.7, rasterized=is_dense, label=label)
