"""The report's figures: SVG, so that a browser renders names in any script, and PNG for LaTeX."""

import re
import warnings
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from ..figures.display import render_image_tag, render_png
from ..figures.sampling import select_plot_rows
from ..figures.style import apply_course_style
from .fit_plots import plot_fit
from .plot_layout import (
    LINE_HEIGHT,
    PANEL_WIDTH,
    count_lines,
    estimate_text_width,
    set_number_ticks,
)
from .residual_plots import plot_residuals
from .table_fit import TableFit

MAX_PLOTTED_ROWS = 2000


def render_figures[Result](
    fit: TableFit, render: Callable[[Figure, str], Result]
) -> list[list[Result]]:
    """Return `render(figure, alt)` for two lists of panels: the fit, and the residuals.

    Each panel is a figure of its own, so that a narrow page can stack them at a legible size.
    """
    largest_residuals = np.argsort(np.abs(fit.regression.residuals))[-10:]
    rows = select_plot_rows(len(fit.regression.y), MAX_PLOTTED_ROWS, required=largest_residuals)
    with (
        apply_course_style(),
        # Column names stay literal text, and a fixed salt makes the element ids reproducible.
        matplotlib.rc_context(
            {
                "text.parse_math": False,
                "svg.fonttype": "none",
                "svg.hashsalt": "report",
                "font.sans-serif": ["DejaVu Sans", "Arial"],  # repeated in every text element
            }
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser has the fonts
        return [
            [render(_finish_panel(axes), alt) for axes, alt in plot(fit, rows)]
            for plot in (plot_fit, plot_residuals)
        ]


def _finish_panel(axes: Axes) -> Figure:
    """Label each axis that holds plain numbers, now that its limits are final."""
    if isinstance(axes.yaxis.get_major_locator(), AutoLocator):
        set_number_ticks(axes.yaxis)
    if isinstance(axes.xaxis.get_major_locator(), AutoLocator):
        lines = [*label.get_text().split("\n") for label in axes.get_yticklabels()]
        margin = max(map(estimate_text_width, lines), default=0)
        margin += LINE_HEIGHT * count_lines(axes.get_ylabel()) + 0.5
        set_number_ticks(axes.xaxis, PANEL_WIDTH - margin)
    assert isinstance(axes.figure, Figure)
    return axes.figure


def render_svg_tag(figure: Figure, alt: str) -> str:
    buffer = BytesIO()
    figure.savefig(buffer, format="svg", dpi=160, metadata={"Date": None, "Creator": None})
    # Indentation, and coordinates with six decimals, would only add to a notebook's size.
    svg = re.sub(rb">\s*\n\s*<", b"><", buffer.getvalue())
    svg = re.sub(rb'( [xy]="-?\d+\.\d)\d+(?="[^<>]*>)', rb"\1", svg)
    return render_image_tag(svg, "svg+xml", figure, alt)


def build_latex_bundle(figure: Figure, alt: str) -> dict[str, str]:
    """Return a MIME bundle whose image only the LaTeX exporter selects.

    Browsers select text/html, which is blank because the report's own HTML holds the figure.
    """
    png = b64encode(render_png(figure)).decode()
    return {"text/html": "<span></span>", "image/png": png, "text/plain": alt}
