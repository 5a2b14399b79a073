"""Fitting a region's name inside its outline."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.drawing.labels import clusters
from ludometry.maps.drawing.marks import Measure, Text
from ludometry.maps.geometry import polygons_of

SMALLEST = 6.0
_LEADING = 1.12
_MOST_LINES = 4
_MOST_BREAKS = 12
_BREAK = re.compile(r"[ _/\-\u3040-\u30ff\u3400-\u9fff](?=.)")


def abbreviations(names: Iterable[str]) -> dict[str, str]:
    """Give each name a short sign of its own.

    >>> list(abbreviations(["North America", "Asia", "Africa", "Astoria", "As"]).values())
    ['NA', 'As', 'Af', 'Ast', 'As2']
    """
    signs, counts = dict[str, str](), Counter[str]()
    taken = set[str]()
    for name in names:
        words = [clusters(word) for word in re.split(r"[\s_-]+", name) if word] or [["?"]]
        stem = "".join(words[0][:2] if len(words) == 1 else [word[0] for word in words[:3]])
        sign = "".join(words[0][:3]) if stem in taken and len(words) == 1 else stem
        while sign in taken:
            counts[stem] += 1
            sign = f"{stem}{counts[stem] + 1}"
        signs[name] = sign
        taken.add(sign)
    return signs


def _layouts(measure: Measure, name: str) -> Iterator[tuple[list[str], float]]:
    """Give the narrowest way to set a name in one line, in two, and so on, with its width."""
    breaks = [found.end() for found in _BREAK.finditer(name)][:_MOST_BREAKS]
    for count in range(min(len(breaks) + 1, _MOST_LINES)):
        ways = [
            [name[start:end].strip() for start, end in pairwise((0, *cuts, len(name)))]
            for cuts in combinations(breaks, count)
        ]
        widths = [max(measure(line, False) for line in lines) for lines in ways]
        yield ways[int(np.argmin(widths))], min(widths)


def fitted(
    measure: Measure, name: str, signs: str, room: BaseGeometry, size: float
) -> list[Text] | None:
    """Set a name, with a line of `signs` below it, as near to `size` as fits wholly in the room.

    It goes a little above the room's middle, which leaves the rest for pieces.
    """
    if not (parts := polygons_of(room)):
        return None
    room = max(parts, key=lambda part: part.area)
    if room.area < SMALLEST**2 * measure(name, False):
        return None
    circle = shapely.maximum_inscribed_circle(room, room.length / 200)
    left, top, right, bottom = room.bounds
    grid = np.mgrid[left:right:25j, top:bottom:25j].reshape(2, -1).T
    spots = np.vstack([circle.coords[0], grid[shapely.contains_xy(room, grid)]])
    wish = spots[0] - (0, 0.3 * circle.length)
    spots = spots[np.argsort(np.hypot(*(spots - wish).T))]
    shapely.prepare(room)
    layouts = list(_layouts(measure, " ".join(name.split())))
    for each in _sizes(size):
        small = max(SMALLEST, 0.78 * each)
        found = []
        for lines, width in layouts:
            across = max(width * each, measure(signs, True) * small)
            down = _LEADING * (each * len(lines) + small * bool(signs))
            half = np.array([across, down]) / 2 + 0.18 * (each - SMALLEST)
            fits = shapely.contains(room, shapely.box(*(spots - half).T, *(spots + half).T))
            if fits.any():
                x, y = spots[fits.argmax()]
                texts = _stacked(lines, x, y - down / 2, each)
                texts += [Text(signs, x, y + (down - small) / 2, small, bold=True)] * bool(signs)
                found.append((np.hypot(*(wish - (x, y))) + 0.4 * each * len(lines), texts))
        if found:
            return min(found, key=lambda entry: entry[0])[1]
    return None


def _sizes(size: float) -> Iterator[float]:
    while size > SMALLEST:
        yield size
        size *= 0.9
    yield SMALLEST


def _stacked(lines: Sequence[str], x: float, top: float, size: float) -> list[Text]:
    return [
        Text(line, x, top + (at + 0.5) * _LEADING * size, size) for at, line in enumerate(lines)
    ]
