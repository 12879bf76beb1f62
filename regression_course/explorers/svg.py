"""A matplotlib renderer that writes compact SVG fragments.

matplotlib's own SVG backend refers to markers, glyphs and clip paths by id, and ids collide when
many frames share a page. These fragments have no ids, so they can be cached and combined freely.
Coordinates are integers in `UNITS_PER_POINT`, with y negated because SVG's y axis points down.
"""

from base64 import b64encode
from html import escape
from io import BytesIO
from itertools import groupby
from math import cos, inf, radians, sin
from operator import itemgetter
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Transform
from PIL import Image

UNITS_PER_POINT = 10
MAX_PIXEL_COORDINATE = 1e6  # browsers rasterize in single precision
# For each matplotlib path code: the relative SVG command, and its number of vertices.
COMMANDS = {1: ("m", 1), 2: ("l", 1), 3: ("q", 2), 4: ("c", 3)}
TEXT_ANCHORS = {"left": ("start", 0.0), "center": ("middle", 0.5), "right": ("end", 1.0)}

type Color = tuple[float, ...] | np.ndarray


class SvgRenderer(RendererBase):
    """Renders the artists of `figure`. Hatching and non-rectangular clipping are not supported."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi, (self.width, self.height) = figure.dpi, figure.bbox.size
        self.scale = UNITS_PER_POINT * 72 / self.dpi  # SVG units per pixel
        self.min_font_size = inf  # in points, over all text rendered so far
        self._elements: list[tuple[tuple[float, ...] | None, str]] = []  # (clip bounds, markup)

    def render_artist(self, artist: Artist) -> str:
        """Return the SVG markup of `artist`."""
        self._elements = []
        artist.draw(self)
        fragments = []
        for bounds, elements in groupby(self._elements, itemgetter(0)):
            markup = "".join(map(itemgetter(1), elements))
            if bounds:  # a nested <svg> clips its content
                x, y, width, height = self.convert_bounds(bounds)
                box = f'x="{x}" y="{y}" width="{width}" height="{height}"'
                markup = f'<svg {box} viewBox="{x} {y} {width} {height}">{markup}</svg>'
            fragments.append(markup)
        return "".join(fragments)

    def convert_bounds(self, bounds: tuple[float, ...]) -> list[int]:
        """Convert (left, bottom, width, height) in pixels to an SVG viewBox."""
        left, bottom, width, height = bounds
        return [round(each * self.scale) for each in (left, -bottom - height, width, height)]

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        is_line = rgbFace is None  # clipping or simplifying a filled path would change its area
        cleaned = path.cleaned(
            transform,
            remove_nans=True,
            clip=(0, 0, self.width, self.height) if is_line else None,
            simplify=is_line and path.should_simplify,
            curves=True,
        )
        if data := self._encode_path(cleaned):
            self._append(gc, f'<path d="{data}"{self._format_style(gc, rgbFace)}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        points = trans.transform(np.asarray(path.vertices))
        points = points[(np.abs(points) < MAX_PIXEL_COORDINATE).all(axis=1)]  # also drops NaN
        edge_width = gc.get_linewidth() if gc.get_rgb()[3] else 0
        is_uniform = rgbFace is None or not edge_width or tuple(rgbFace) == tuple(gc.get_rgb())
        if rgbFace is not None and is_uniform and marker_path is Path.unit_circle():
            # A zero-length line with round caps is a disc, in a tenth of the characters.
            diameter = 2 * marker_trans.get_matrix()[0, 0] * self.scale
            width = round(diameter + edge_width * UNITS_PER_POINT)
            shape = "h0"
            style = f'{format_paint("stroke", rgbFace)} stroke-width="{width}"'
            style += ' stroke-linecap="round"'
        else:
            shape = self._encode_path(marker_path.cleaned(marker_trans, curves=True))
            style = self._format_style(gc, rgbFace)
        markers = [f"M{x} {y}{shape}" for x, y in self._convert_points(points)]
        if is_uniform and (rgbFace is None or rgbFace[3] == 1):
            markers = ["".join(markers)]  # overlaps are invisible, so one element is enough
        paths = "".join(f'<path d="{data}"/>' for data in markers)
        self._append(gc, f"<g{style}>{paths}</g>")

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        size = prop.get_size_in_points()
        self.min_font_size = min(self.min_font_size, size)
        if ismath:  # the base class draws the glyphs' outlines
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        # The browser may substitute a font, so the text is anchored where it is aligned.
        alignment = mtext.get_horizontalalignment() if mtext and not angle else "center"
        anchor, fraction = TEXT_ANCHORS[alignment]
        offset = fraction * self.get_text_width_height_descent(s, prop, False)[0]
        x, y = x + offset * cos(radians(angle)), y + offset * sin(radians(angle))
        self._append(
            gc,
            f'<text transform="translate({x * self.scale:.0f} {-y * self.scale:.0f})'
            f'rotate({-angle:z.1f})" text-anchor="{anchor}" font-size="{size * UNITS_PER_POINT:g}" '
            f'font-weight="{prop.get_weight()}" font-style="{prop.get_style()}"'
            f"{format_paint('fill', gc.get_rgb())}>{escape(s)}</text>",
        )

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        Image.fromarray(im[::-1]).save(png := BytesIO(), "png")
        left, top, width, height = self.convert_bounds((x, y, im.shape[1], im.shape[0]))
        box = f'x="{left}" y="{top}" width="{width}" height="{height}"'
        source = f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
        self._append(gc, f'<image {box} href="{source}"/>')

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def _append(self, gc: GraphicsContextBase, markup: str) -> None:
        clip = gc.get_clip_rectangle()
        self._elements.append((None if clip is None else clip.bounds, markup))

    def _convert_points(self, points: Any) -> list[list[int]]:
        bounded = np.minimum(np.maximum(points, -MAX_PIXEL_COORDINATE), MAX_PIXEL_COORDINATE)
        return np.rint(bounded * (self.scale, -self.scale)).astype(int).tolist()

    def _encode_path(self, path: Path) -> str:
        """Return SVG path data in relative coordinates, which are short and compress well."""
        points, codes = self._convert_points(path.vertices), np.asarray(path.codes).tolist()
        parts, index = [], 0
        x = y = start_x = start_y = 0
        while code := codes[index]:  # a cleaned path ends with Path.STOP, which is 0
            if code not in COMMANDS:  # Path.CLOSEPOLY
                parts.append("z")
                x, y, index = start_x, start_y, index + 1
                continue
            command, vertex_count = COMMANDS[code]
            vertices = points[index : index + vertex_count]
            parts.append(command + " ".join([f"{u - x} {v - y}" for u, v in vertices]))
            (x, y), index = vertices[-1], index + vertex_count
            if command == "m":
                start_x, start_y = x, y
        return "".join(parts).replace(" -", "-")

    def _format_style(self, gc: GraphicsContextBase, face: Color | None) -> str:
        """Return the attributes that differ from view.css: no fill, no stroke, round joins."""
        style = ""
        if face is not None:
            alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
            style = format_paint("fill", (*face[:3], alpha))
        if not (width := gc.get_linewidth()) or not gc.get_rgb()[3]:
            return style
        style += format_paint("stroke", gc.get_rgb())
        style += f' stroke-width="{width * UNITS_PER_POINT:.0f}"'
        if (cap := gc.get_capstyle()) != "butt":
            style += f' stroke-linecap="{"round" if cap == "round" else "square"}"'
        if (join := gc.get_joinstyle()) != "round":
            style += f' stroke-linejoin="{join}"'
        if (dashes := gc.get_dashes()[1]) is not None:
            lengths = " ".join(f"{dash * UNITS_PER_POINT:.0f}" for dash in np.asarray(dashes))
            style += f' stroke-dasharray="{lengths}"'
        return style


def format_paint(attribute: str, rgba: Color) -> str:
    """Return a `fill` or `stroke` attribute. An opaque colour needs no alpha digits."""
    channels = bytes([round(255 * float(channel)) for channel in rgba]).removesuffix(b"\xff")
    return f' {attribute}="#{channels.hex()}"'
