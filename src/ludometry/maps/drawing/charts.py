"""The histogram of neighbours, and the bubble chart of closeness against betweenness."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ludometry.drawing.labels import shortened, text_width
from ludometry.drawing.theme import CATEGORIES, FAINT, MUTED
from ludometry.maps.drawing.colours import ticks, tint
from ludometry.maps.drawing.key import swatch
from ludometry.maps.drawing.marks import WHITE, Drawing, Mark, Shape, Text, collisions
from ludometry.maps.network import Floats

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis, Figures

_WIDTH, _TOP, _LEFT, _BELOW = 720.0, 24.0, 62.0, 36.0  # In points.
_SIZE = 9.0
_MOST_NAMED = 45
_MOST_BUBBLES = 1500
_WATER, _LAND = tint(CATEGORIES[0], 0.75), tint(CATEGORIES[4], 0.75)
_TURNS = np.radians([0, 180, 90, 270, 45, 315, 135, 225, 70, 290, 110, 250, 20, 340, 160, 200])
_DIRECTIONS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_RINGS = 15  # Of places for a name, one line apart.


@dataclass(frozen=True)
class _Axes:
    """The least and the greatest figure along each axis, and the height of the whole chart."""

    across: tuple[float, float]
    up: tuple[float, float]
    height: float

    @property
    def frame(self) -> tuple[float, float, float, float]:
        return _LEFT, _TOP, _WIDTH - 18, self.height - _BELOW

    def at(self, xs: Any, ys: Any) -> Floats:
        """Give a row with the point on the page for each pair of figures."""
        left, top, right, bottom = self.frame
        on_page = np.interp(xs, self.across, (left, right)), np.interp(ys, self.up, (bottom, top))
        return np.column_stack(np.broadcast_arrays(*on_page))

    def marks(
        self, across: str, up: str, *, most: int = 8, least_step: float = 0
    ) -> Iterator[Mark]:
        """Give the two axes, with these titles, and with figures at least `least_step` apart."""
        left, top, right, bottom = self.frame
        lines = [[(left, top), (left, bottom), (right, bottom)]]
        for figure in ticks(max(0, self.across[0]), self.across[1], most, least_step):
            x = self.at(figure, 0)[0, 0]
            lines.append([(x, bottom), (x, bottom + 4)])
            yield Text(f"{figure:,.10g}", x, bottom + 12, _SIZE, MUTED)
        for figure in ticks(max(0, self.up[0]), self.up[1], 6, least_step):
            y, text = self.at(0, figure)[0, 1], f"{figure:,.7g}"
            lines.append([(left - 4, y), (left, y)])
            yield Text(text, left - 7 - _SIZE * text_width(text) / 2, y, _SIZE, MUTED)
        yield Shape(shapely.MultiLineString(lines), None, FAINT, 0.8)
        yield Text(across, (left + right) / 2, self.height - 7, _SIZE, MUTED)
        yield Text(up, left - 24, 8, _SIZE, MUTED, centred=False)


def histogram_picture(analysis: Analysis) -> Drawing:
    counts = {degree: len(names) for degree, names in analysis.histogram.items()}
    span = max(counts) - min(counts)
    half = max(0.4, span / 400)  # So that a bar is never too thin to see.
    axes = _Axes(
        (min(counts) - 2 * half, max(counts) + 2 * half), (0, 1.1 * max(counts.values())), 210
    )
    marks = list(axes.marks("Neighbours", "Regions", most=20, least_step=1))
    for degree, count in counts.items():
        (left, top), (right, bottom) = axes.at([degree - half, degree + half], [count, 0])
        marks.append(Shape(shapely.box(left, min(top, bottom - 1), right, bottom), CATEGORIES[0]))
        marks += [Text(f"{count:,}", (left + right) / 2, top - 7, _SIZE)] * (span < 30)
    return Drawing.of(marks, _WIDTH, axes.height)


def bubble_picture(
    analysis: Analysis, means: tuple[float, float], outliers: Sequence[str] = ()
) -> Drawing:
    """A bubble's area is in proportion to its region's neighbours.

    Dotted lines mark the map's `means` of distance and of betweenness.
    """
    shown = [it for it in analysis.main_regions if it.mean_distance is not None]
    shown.sort(key=lambda it: -it.degree)  # Small bubbles are drawn on top.
    xs, ys = np.reshape([(it.mean_distance or 0, it.betweenness) for it in shown], (-1, 2)).T
    axes = _Axes(_padded([*xs, means[0]], 0.09), _padded([*ys, means[1]], 0.16), 450)
    marks = list(
        axes.marks(
            "Mean distance: central on the left, remote on the right",
            "Betweenness: higher is more in the way",
        )
    )
    (left, top, right, bottom), [(x, y)] = axes.frame, axes.at(*means)
    cross = shapely.MultiLineString([[(x, top), (x, bottom)], [(left, y), (right, y)]])
    marks.append(Shape(cross, None, MUTED, 0.8, (0.8, 1.4)))
    centres, degrees = axes.at(xs, ys), np.array([it.degree for it in shown])
    largest = min(15.0, max(2.0, 75 / math.sqrt(len(analysis.regions))))
    radii = largest * np.sqrt(degrees / degrees.max(initial=1))
    places = [analysis.map.place(it.name) for it in shown]
    is_water = np.array([analysis.map.regions[at].terrain == "water" for at in places], bool)
    marks += _bubbles(centres, radii, is_water, places)
    if is_water.any():
        for x, entry in (
            (right - 110, swatch("Water", _WATER)),
            (right - 45, swatch("Land", _LAND)),
        ):
            marks += [*entry.sample(x, 8, 1), Text(entry.text, x + 15, 8, _SIZE, centred=False)]
    named = _worth_naming(shown, outliers)
    marks += _names([shown[at].name for at in named], centres[named], radii[named], axes)
    return Drawing.of(marks, _WIDTH, axes.height)


def _padded(values: Sequence[float], share: float) -> tuple[float, float]:
    low, high = min(values), max(values)
    margin = share * (max(1, high) if math.isclose(low, high) else high - low)
    return low - margin, high + margin


def _bubbles(
    centres: Floats, radii: Floats, is_water: ArrayLike, places: Sequence[int]
) -> Iterator[Mark]:
    colours = np.where(is_water, _WATER, _LAND)
    if len(centres) <= _MOST_BUBBLES:
        discs = shapely.buffer(shapely.points(centres), radii, quad_segs=8)
        for disc, colour, place in zip(discs, colours.tolist(), places, strict=True):
            yield Shape(disc, colour, WHITE, 0.6, place=place)
        return
    for colour in (_LAND, _WATER):  # Dots that would cover each other are drawn once.
        dots = 2 * np.unique((centres[colours == colour] / 2).round(), axis=0)
        if len(dots):
            strokes = shapely.linestrings(np.stack([dots, dots + 0.1], axis=1))
            yield Shape(shapely.multilinestrings(strokes), None, colour, 3)


def _worth_naming(shown: Sequence[Figures], outliers: Sequence[str]) -> list[int]:
    """Name all of a few bubbles; of many, the outliers and those at the chart's edges."""
    by_traffic = sorted(range(len(shown)), key=lambda at: -shown[at].betweenness)
    if len(shown) <= _MOST_NAMED:
        return by_traffic
    by_distance = sorted(by_traffic, key=lambda at: shown[at].mean_distance or 0)
    odd = [at for at, it in enumerate(shown) if it.name in outliers[:6]]
    return list(dict.fromkeys(odd + by_traffic[:16] + by_distance[:4] + by_distance[-4:]))


def _names(names: Sequence[str], centres: Floats, radii: Floats, axes: _Axes) -> list[Mark]:
    """Write each name, in order, at the nearest place that is clear of the others and the bubbles.

    A name tries the right side first. One that had to move away gets a line to its bubble.
    """
    size, frame = 8.5, np.array(axes.frame)
    taken = np.hstack([centres - 0.8 * radii[:, None], centres + 0.8 * radii[:, None]])
    grounds, lines, texts = list[Mark](), list[Mark](), list[Mark]()
    for name, centre, radius in zip(map(shortened, names), centres, radii, strict=True):
        half = np.array([text_width(name) * size / 2 + 2, size * 0.68])
        gaps = radius + 0.5 + 0.9 * size * np.arange(_RINGS)
        anchors = centre + (gaps[:, None, None] * _DIRECTIONS).reshape(-1, 2)
        spots = anchors + np.tile(np.clip(1.6 * _DIRECTIONS, -1, 1) * half, (_RINGS, 1))
        boxes = np.hstack([spots - half, spots + half])
        is_inside = ((boxes[:, :2] >= frame[:2]) & (boxes[:, 2:] <= frame[2:])).all(axis=1)
        for best in np.flatnonzero(is_inside & ~collisions(boxes, taken))[:1]:
            taken = np.vstack([taken, boxes[best]])
            if best >= len(_TURNS):
                rim = centre + radius * _DIRECTIONS[best % len(_TURNS)]
                lines.append(Shape(shapely.LineString([rim, anchors[best]]), None, MUTED))
            grounds.append(Shape(shapely.box(*boxes[best] + (1, 1.5, -1, -1.5)), WHITE))
            texts.append(Text(name, spots[best, 0], spots[best, 1], size))
    return grounds + lines + texts
