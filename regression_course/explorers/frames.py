"""Render an explorer's figure quickly, as SVG layers or as a JPEG.

Axes, ticks and labels are slow to draw, so they form a background that is cached for each set of
axis limits. Only the artists marked `animated=True` are drawn for every frame.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..figures.display import build_mime_bundle
from ..figures.style import apply_course_style
from .svg import SvgRenderer

MAX_BACKGROUNDS = 4


class FrameRenderer:
    """Renders the current state of `figure`.

    A panel is a column of the figure that the browser may move to a row of its own. A frame is a
    list of layers: one background for each panel, then one layer for each animated artist.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self._canvas = FigureCanvasAgg(figure)
        self._svg = SvgRenderer(figure)
        self._backgrounds: dict[tuple, Any] = {}
        self._animated = sorted(find_animated(figure), key=lambda artist: artist.get_zorder())

    def render_layers(self) -> list[str]:
        backgrounds = self._get_background(self._render_svg_backgrounds)
        with ignore_missing_glyphs():
            return [*backgrounds, *map(self._svg.render_artist, self._animated)]

    def render_jpeg(self) -> bytes:
        self._canvas.restore_region(self._get_background(self._render_raster_background))
        with ignore_missing_glyphs():
            for artist in self._animated:
                self.figure.draw_artist(artist)
        size, pixels = self._canvas.get_width_height(), self._canvas.buffer_rgba()
        image = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)
        image.save(jpeg := BytesIO(), "jpeg", quality=85, subsampling=0)
        return jpeg.getvalue()

    def render_mime_bundle(self, alt: str) -> dict[str, str]:
        with self._prepare_full_draw():
            return build_mime_bundle(self.figure, alt)

    def describe_layout(self) -> dict[str, Any]:
        """Return each panel's viewBox and layer indices. Call `render_layers` first."""
        layers = [[index] for index in range(len(self._panels))]
        for index, artist in enumerate(self._animated, len(layers)):
            for panel_layers, (_, members) in zip(layers, self._panels, strict=True):
                if artist.axes in members or artist.axes is None:
                    panel_layers.append(index)
        panels = [
            {"viewBox": self._svg.convert_bounds(bounds), "layers": indices}
            for (bounds, _), indices in zip(self._panels, layers, strict=True)
        ]
        return {"panels": panels, "minFontSize": min(self._svg.min_font_size, 12)}

    def locate_axes(self, axes: Axes) -> dict[str, Any]:
        """Return the index of the panel that holds `axes`, and the axes' box in SVG units."""
        index = next(k for k, (_, members) in enumerate(self._panels) if axes in members)
        axes.apply_aspect()
        return {"panel": index, "box": self._svg.convert_bounds(axes.bbox.bounds)}

    @cached_property
    def _panels(self) -> list[tuple[tuple[float, ...], list[Axes]]]:
        """Each panel's bounds in pixels, and its axes. Axes that overlap in x share a panel."""
        groups: list[list[Axes]] = []
        for axes in sorted(self.figure.axes, key=lambda axes: axes.bbox.x0):
            if groups and axes.bbox.x0 < max(other.bbox.x1 for other in groups[-1]):
                groups[-1].append(axes)
            else:
                groups.append([axes])
        width, height = self.figure.bbox.size
        margin = self.figure.dpi * 0.04
        # A panel starts at its y label; its title may extend as far as the next panel.
        lefts = [
            min(box.x0 for axes in group if (box := axes.get_tightbbox(bbox_extra_artists=[])))
            for group in groups[1:]
        ]
        edges = pairwise([0, *(left - margin for left in lefts), width])
        return [
            ((left, 0, right - left, height), group)
            for (left, right), group in zip(edges, groups, strict=True)
        ]

    @contextmanager
    def _prepare_full_draw(self) -> Iterator[None]:
        """Apply the style. Compute the layout once, so that the axes never move between frames."""
        with apply_course_style(), ignore_missing_glyphs():
            if engine := self.figure.get_layout_engine():
                engine.execute(self.figure)
                self.figure.set_layout_engine("none")
            yield

    def _get_background(self, render: Callable[[], Any]) -> Any:
        key = render.__name__, *(get_view_limits(axes) for axes in self.figure.axes)
        if key not in self._backgrounds:
            if len(self._backgrounds) >= MAX_BACKGROUNDS:
                del self._backgrounds[next(iter(self._backgrounds))]
            with self._prepare_full_draw():
                self._backgrounds[key] = render()
        for axes in self.figure.axes:
            if axes.get_aspect() != "auto":  # its position depends on its limits
                axes.apply_aspect()
        return self._backgrounds[key]

    def _render_raster_background(self) -> Any:
        self._canvas.draw()
        return self._canvas.copy_from_bbox(self.figure.bbox)

    def _render_svg_backgrounds(self) -> list[str]:
        shared = [each for each in self.figure.get_children() if not isinstance(each, Axes)]
        return [
            "".join(
                self._svg.render_artist(artist)
                for artist in sorted([*shared, *members], key=lambda artist: artist.get_zorder())
                if not artist.get_animated() and artist is not self.figure.patch
            )
            for _, members in self._panels
        ]


def find_animated(artist: Artist) -> Iterator[Artist]:
    """Yield the outermost animated artists; each one draws its own children."""
    if artist.get_animated():
        yield artist
    else:
        for child in artist.get_children():
            yield from find_animated(child)


def get_view_limits(axes: Axes) -> tuple:
    """Return what the background of `axes` depends on: its limits, and the angles of 3-D axes."""
    if axes.get_animated():
        return ()
    return axes.get_xlim(), axes.get_ylim(), getattr(axes, "azim", 0), getattr(axes, "elev", 0)


@contextmanager
def ignore_missing_glyphs() -> Iterator[None]:
    """A column name may use a script that matplotlib's font lacks; the browser's fonts have it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        yield
