"""One style for every figure: large type, and colours that colour-blind readers can tell apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from cycler import cycler
lazy import matplotlib.pyplot as plt

# From Okabe and Ito's palette. Data are blue, a fit is orange, and the truth is dashed black.
BLUE, ORANGE, GREEN, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9"
BLACK, GREY = "#000000", "#8A8A8A"

POPULATION = "Population (10,000s)"
PROFIT = r"Profit (\$10,000s a year)"

STYLE: dict[Any, Any] = {
    "figure.figsize": (7.5, 4.4),
    "figure.dpi": 120,
    "figure.facecolor": "white",  # opaque, so that it reads on a dark page too
    "figure.constrained_layout.use": True,
    "figure.titlesize": 14,
    "figure.titleweight": "bold",
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, SKY, BLACK]),
    "lines.linewidth": 2.2,
    "lines.markersize": 5.5,
    "legend.fontsize": 11,
    "legend.edgecolor": "none",
    "image.cmap": "cividis",
}


def use_style() -> None:
    """Apply the course's matplotlib style to every later figure in this notebook.

    Examples
    --------
    >>> with matplotlib.rc_context():
    ...     use_style()
    ...     matplotlib.rcParams["font.size"]
    12.0
    """
    plt.get_backend()  # loading Jupyter's backend overwrites rcParams, so load it first
    matplotlib.style.use(STYLE)


@contextmanager
def apply_course_style() -> Iterator[None]:
    """Apply the style within one function or `with` block, ignoring the user's rcParams."""
    with matplotlib.style.context(["default", STYLE]):
        yield
