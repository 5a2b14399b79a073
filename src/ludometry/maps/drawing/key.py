"""The key below a board, and the signs that it shares with the board."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.drawing.labels import shortened
from ludometry.drawing.theme import INK, MUTED
from ludometry.maps.drawing.colours import Scale, ticks
from ludometry.maps.drawing.marks import WHITE, Mark, Measure, Shape, Text
from ludometry.maps.drawing.names import SMALLEST
from ludometry.maps.drawing.tracks import Pen

_ROW = 13.0  # The height of a line of the key, at its smallest.
_BAR = 260.0  # The length of a scale.


@dataclass(frozen=True)
class Entry:
    """A line of the key. `sample` draws its sign, given the sign's centre and the key's zoom."""

    text: str
    sample: Callable[[float, float, float], Sequence[Mark]]


def swatch(text: str, fill: str | None, sign: str = "") -> Entry:
    def sample(x: float, y: float, zoom: float) -> list[Mark]:
        box = shapely.box(x - 11 * zoom, y - 5 * zoom, x + 11 * zoom, y + 5 * zoom)
        marks: list[Mark] = [Shape(box, fill, INK, 0.5 * zoom)] if fill else []
        return marks + [Text(sign, x, y, 6.5 * zoom, bold=True)] * bool(sign)

    return Entry(text, sample)


def stroke(text: str, pen: Pen) -> Entry:
    return Entry(text, lambda x, y, zoom: [pen.shape(dash(x, y, zoom), zoom)])


def dash(x: float, y: float, zoom: float) -> BaseGeometry:
    return shapely.LineString([(x - 9 * zoom, y), (x + 9 * zoom, y)])


def jump_disc(letter: str, x: float, y: float, zoom: float) -> list[Mark]:
    disc = Shape(shapely.Point(x, y).buffer((3.2 + len(letter)) * zoom), INK)
    return [disc, Text(letter, x, y - 0.3 * zoom, SMALLEST * zoom, WHITE, bold=True)]


def wall(line: BaseGeometry, zoom: float) -> list[Mark]:
    dashes = 2 * zoom, 2 * zoom
    return [Shape(line, None, INK, 4 * zoom), Shape(line, None, WHITE, 1.6 * zoom, dashes)]


@dataclass(frozen=True)
class Key:
    """Sets a title, perhaps a scale, entries in columns, and notes, in a given `width`."""

    measure: Measure
    title: str
    width: float
    zoom: float

    def draw(
        self,
        entries: Sequence[Entry],
        top: float,
        scale: Scale | None = None,
        notes: Sequence[str] = (),
    ) -> tuple[list[Mark], float]:
        """Also give the height that they take."""
        zoom, size, indent = self.zoom, 7.5 * self.zoom, 27 * self.zoom
        title = self._cut(self.title, self.width / (13 * zoom), bold=True)
        marks: list[Mark] = [Text(title, 0, top + 13 * zoom, 13 * zoom, bold=True, centred=False)]
        y = top + 31 * zoom
        if scale:
            marks += self._bar(scale, y)
            y += 2 * _ROW * zoom
        texts = [self._cut(entry.text, (self.width - indent) / size) for entry in entries]
        widths = [size * self.measure(text, False) + indent + 12 * zoom for text in texts]
        rows = 1
        while rows < len(texts) and self.width < sum(
            max(widths[at : at + rows]) for at in range(0, len(texts), rows)
        ):
            rows += 1
        x = 0.0
        for first in range(0, len(texts), rows):
            for row, at in enumerate(range(first, min(first + rows, len(texts)))):
                marks += entries[at].sample(x + 11.5 * zoom, y + _ROW * row * zoom, zoom)
                marks.append(
                    Text(texts[at], x + indent, y + _ROW * row * zoom, size, centred=False)
                )
            x += max(widths[first : first + rows])
        y += _ROW * rows * bool(texts) * zoom
        for note in notes:
            marks.append(Text(note, 0, y, size, MUTED, centred=False))
            y += _ROW * zoom
        return marks, y - 6 * zoom - top

    def _bar(self, scale: Scale, y: float) -> list[Mark]:
        zoom, length = self.zoom, _BAR * self.zoom
        lefts = np.linspace(0, length, len(scale.shades), endpoint=False)
        boxes = shapely.box(lefts, y - 5 * zoom, length, y + 5 * zoom)
        marks: list[Mark] = [*map(Shape, boxes, scale.shades), Shape(boxes[0], None, INK, 0.5)]
        free = -length
        for tick in ticks(scale.low, scale.high):
            x, figure = length * scale.share(tick), f"{tick:,.10g}"
            marks.append(Shape(shapely.box(x - 0.3, y + 5 * zoom, x + 0.3, y + 7.5 * zoom), INK))
            half = 3.5 * zoom * self.measure(figure, False)
            if x - half > free:
                marks.append(Text(figure, max(x, half), y + 12.5 * zoom, 7 * zoom, MUTED))
                free = max(x, half) + half + 4 * zoom
        caption = self._cut(scale.caption, (self.width - length) / (7.5 * zoom) - 2)
        return [*marks, Text(caption, length + 10 * zoom, y, 7.5 * zoom, centred=False)]

    def _cut(self, text: str, room: float, *, bold: bool = False) -> str:
        text = " ".join(text.split())
        while len(text) > 2 and self.measure(text, bold) > room:
            text = shortened(text, int(0.9 * len(text)))
        return text
