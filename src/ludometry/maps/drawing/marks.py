"""The shapes and texts of a drawing, and how they get on to a PDF page or into a picture.

Lengths are in printer's points, and y grows downwards.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import shapely
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from reportlab.pdfgen.canvas import Canvas
from shapely.geometry.base import BaseGeometry

from ludometry.drawing.fonts import Lettering, Line, is_right_to_left
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import INK
from ludometry.maps.network import Floats


@dataclass(frozen=True)
class Shape:
    """Polygons or lines. A line with `dashes` has square ends, and any other round ones."""

    geometry: BaseGeometry
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.5
    dashes: Sequence[float] = ()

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


Mark = Shape | Text


def text_width(lettering: Lettering, text: str, *, bold: bool = False) -> float:
    """Measure text at a size of one point."""
    return lettering.width(text, bold, is_right_to_left(text))


def draw_marks(canvas: Canvas, lettering: Lettering, marks: Iterable[Mark], top: float) -> None:
    """Draw on a PDF page, on which the marks' y of 0 lies at the height `top`."""
    canvas.setLineJoin(1)
    for mark in marks:
        if isinstance(mark, Text):
            width = mark.size * text_width(lettering, mark.text, bold=mark.bold)
            line = Line(mark.text, mark.size, mark.bold, is_right_to_left(mark.text))
            canvas.setFillColor(mark.colour)
            lettering.write(line, mark.x - mark.centred * width / 2, top - mark.baseline)
        elif path := " ".join(_in_pdf(*each, top) for each in mark.paths()):
            canvas.setFillColor(mark.fill or INK)
            canvas.setStrokeColor(mark.stroke or INK)
            canvas.setLineWidth(mark.width)
            canvas.setLineCap(0 if mark.dashes else 1)
            canvas.setDash(list(mark.dashes))
            paint = "B" if mark.fill and mark.stroke else "f" if mark.fill else "S"
            canvas.addLiteral(f"{path} {paint}")


def _in_pdf(points: Floats, is_ring: bool, top: float) -> str:
    first, *rest = (f"{x:.2f} {top - y:.2f}" for x, y in points.tolist())
    return f"{first} m {' l '.join(rest)} l{' h' * is_ring}"


def picture_of(marks: Sequence[Mark], width: float, height: float) -> Picture:
    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-1, width + 1), ylim=(height + 1, -1))
        axes.set_axis_off()
        for order, mark in enumerate(marks):
            if isinstance(mark, Text):
                text = axes.text(mark.x, mark.baseline, mark.text, size=mark.size, zorder=order)
                text.set(color=mark.colour, weight="bold" if mark.bold else "normal")
                text.set_horizontalalignment("center" if mark.centred else "left")
            elif paths := [Path(points, closed=is_ring) for points, is_ring in mark.paths()]:
                patch = PathPatch(Path.make_compound_path(*paths), zorder=order, lw=mark.width)
                patch.set(facecolor=mark.fill or "none", edgecolor=mark.stroke or "none")
                patch.set(joinstyle="round", capstyle="butt" if mark.dashes else "round")
                if mark.dashes:
                    patch.set_linestyle((0, [dash / mark.width for dash in mark.dashes]))
                axes.add_artist(patch)

    return Picture(draw, width / 72, height / 72)
