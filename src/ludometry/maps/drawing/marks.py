"""The shapes and texts of a drawing, and how they get into a picture.

Lengths are in printer's points, and y grows downwards.
"""

from __future__ import annotations

import base64
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ludometry.core.words import tidy
from ludometry.drawing.labels import FACES, font_file, text_width
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import INK
from ludometry.maps.network import Floats

if TYPE_CHECKING:
    from matplotlib.backend_bases import RendererBase
    from matplotlib.figure import Figure
    from PIL.Image import Image

WHITE = "#ffffff"
Measure = Callable[[str, bool], float]
"""Gives the width of a text, bold or not, at a size of one point."""
_POINT_LIST = re.compile(r"\(([^()]+)\)")


@dataclass(frozen=True)
class Shape:
    """Polygons or lines. A line with `dashes` has square ends, and any other round ones.

    A page shows the figures of the region at `place` when the pointer is over the shape.
    """

    geometry: BaseGeometry
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.5
    dashes: Sequence[float] = ()
    place: int | None = None

    def paths(self) -> Iterator[tuple[Floats, bool]]:
        """Give each line's points, and whether it is a ring."""
        for part in shapely.get_parts(shapely.get_parts(shapely.orient_polygons(self.geometry))):
            if isinstance(part, shapely.Polygon):
                yield from ((shapely.get_coordinates(it), True) for it in shapely.get_rings(part))
            elif part.length:
                yield shapely.get_coordinates(part), False


@dataclass(frozen=True)
class Text:
    """One line of text, whose middle is at the height `y`, and its centre or left end at `x`."""

    text: str
    x: float
    y: float
    size: float
    colour: str = INK
    bold: bool = False
    centred: bool = True

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size

    def bounds(self, measure: Measure) -> tuple[float, float, float, float]:
        """Give the left, top, right and bottom of centred text."""
        half = self.size * measure(self.text, self.bold) / 2
        return self.x - half, self.y - self.size / 2, self.x + half, self.y + self.size / 2


@dataclass(frozen=True)
class Bitmap:
    """Pixels that fill a box, in place of more shapes than a picture can hold."""

    geometry: BaseGeometry
    image: Image


Mark = Shape | Text | Bitmap


def moved(mark: Mark, x: float, y: float, scale: float = 1) -> Mark:
    """Scale a mark about the origin, and then shift it."""
    if isinstance(mark, Text):
        return replace(mark, x=mark.x * scale + x, y=mark.y * scale + y, size=mark.size * scale)
    if isinstance(mark, Shape):
        mark = replace(mark, width=mark.width * scale, dashes=[it * scale for it in mark.dashes])
    return replace(mark, geometry=shapely.transform(mark.geometry, lambda it: it * scale + (x, y)))


def collisions(boxes: Floats, others: Floats) -> NDArray[np.bool_]:
    """Say which boxes overlap any of the others. A box is its least x and y, and its greatest."""
    ours = boxes[:, None, :]
    overlap = (ours[..., :2] < others[:, 2:]) & (ours[..., 2:] > others[:, :2])
    return np.asarray(np.asarray(overlap.all(axis=2)).any(axis=1))


@dataclass(frozen=True)
class Drawing(Picture):
    """A picture of marks. Its SVG is written without Matplotlib, which is slow to load."""

    marks: Sequence[Mark] = ()

    @classmethod
    def of(cls, marks: Sequence[Mark], width: float, height: float) -> Drawing:
        return cls(partial(_plot, marks, 0), width / 72, height / 72, marks)

    def render(self, kind: str, *, trimmed: bool = True) -> bytes:
        if kind != "svg":
            margin = 2 * trimmed  # For the outer half of a line along the edge.
            size = self.width + margin / 36, self.height + margin / 36
            return Picture(partial(_plot, self.marks, margin), *size).render(kind, trimmed=False)
        across, down = round(72 * self.width) + 4, round(72 * self.height) + 4
        return "\n".join(
            [
                '<?xml version="1.0" encoding="utf-8"?>',
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}pt" height="{down}pt" '
                f'viewBox="-2 -2 {across} {down}" font-family="DejaVu Sans, Verdana, sans-serif" '
                'text-anchor="middle" text-rendering="geometricPrecision" fill-rule="evenodd" '
                'stroke-linejoin="round" stroke-linecap="round">',
                f'<rect x="-2" y="-2" width="{across}" height="{down}" fill="{WHITE}"/>',
                *map(_in_svg, self.marks),
                "</svg>",
            ]
        ).encode()


def _in_svg(mark: Mark) -> str:
    if isinstance(mark, Text):
        style = ' font-weight="bold"' * mark.bold + ' text-anchor="start"' * (not mark.centred)
        return (
            f'<text x="{mark.x:.1f}" y="{mark.baseline:.1f}" font-size="{mark.size:.1f}" '
            f'fill="{mark.colour}"{style}>{escape(tidy(mark.text), quote=False)}</text>'
        )
    if isinstance(mark, Bitmap):
        (left, top, right, bottom), png = mark.geometry.bounds, io.BytesIO()
        mark.image.save(png, "PNG", compress_level=3)
        return (
            f'<image x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" '
            f'height="{bottom - top:.1f}" '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
        )
    # Well-known text lists the points of each line and ring just as a path does.
    lines = _POINT_LIST.findall(shapely.to_wkt(mark.geometry, rounding_precision=1))
    style = f' stroke="{mark.stroke}" stroke-width="{mark.width:.2f}"' * bool(mark.stroke)
    if mark.dashes:
        dashes = " ".join(f"{dash:.1f}" for dash in mark.dashes)
        style += f' stroke-dasharray="{dashes}" stroke-linecap="butt"'
    style += f' data-region="{mark.place}"' * (mark.place is not None)
    path = "".join(f"M{line}" for line in lines).replace(",", "")
    return f'<path d="{path}" fill="{mark.fill or "none"}"{style}/>'


def _plot(marks: Sequence[Mark], margin: float, figure: Figure) -> None:
    """An artist for each mark would take most of the time, so one artist paints them all."""
    from matplotlib.artist import Artist

    class Painter(Artist):
        def draw(self, renderer: RendererBase) -> None:
            _paint(marks, margin, renderer, figure.bbox.height)

    figure.add_artist(Painter())


def _paint(marks: Sequence[Mark], margin: float, renderer: RendererBase, height: float) -> None:
    from matplotlib.colors import to_rgba
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.transforms import Affine2D

    scale = np.asarray(renderer.points_to_pixels(1)).item()
    on_page = Affine2D().translate(margin, margin).scale(scale, -scale).translate(0, height)
    for mark in marks:
        pen = renderer.new_gc()
        if isinstance(mark, Text):
            left = mark.bounds(text_width)[0] if mark.centred else mark.x
            x, y = on_page.transform((left, mark.baseline))
            font = FontProperties(fname=font_file(FACES[mark.bold]), size=mark.size)
            pen.set_foreground(mark.colour)
            renderer.draw_text(pen, x, height - y if renderer.flipy() else y, mark.text, font, 0)
        elif isinstance(mark, Bitmap):
            (left, top), (right, bottom) = on_page.transform(
                np.reshape(mark.geometry.bounds, (2, 2))
            )
            fine = renderer.get_image_magnification()
            image = mark.image.resize((round(fine * (right - left)), round(fine * (top - bottom))))
            renderer.draw_image(pen, left, bottom, np.array(image.convert("RGBA"))[::-1])
        elif paths := [Path(points, closed=is_ring) for points, is_ring in mark.paths()]:
            pen.set_foreground(mark.stroke or WHITE)
            pen.set_linewidth(mark.width if mark.stroke else 0)
            pen.set_joinstyle("round")
            pen.set_capstyle("butt" if mark.dashes else "round")
            pen.set_dashes(0, list(mark.dashes) or None)
            fill = to_rgba(mark.fill) if mark.fill else None
            renderer.draw_path(pen, Path.make_compound_path(*paths), on_page, fill)
        pen.restore()
