"""How borders look: a pen for each route type, and a line for each parallel route.

track  one border as drawn; two regions that share several have their tracks side by side
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

from shapely.geometry.base import BaseGeometry

from ludometry.drawing.theme import CATEGORIES
from ludometry.maps.drawing.marks import Shape
from ludometry.maps.network import Pair

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

PLAIN = "#aab1bd"
_PAINTS = {
    "red": "#d7301f",
    "orange": "#f28e1c",
    "yellow": "#e8c500",
    "green": "#2e9e44",
    "blue": "#1f6fd0",
    "purple": "#9c4dc4",
    "pink": "#e86fb4",
    "brown": "#8c5a2b",
    "black": "#111111",
    "white": "#ffffff",
    "grey": PLAIN,
}
_OTHER_NAMES = {"gray": "grey", "any": "grey", "wild": "grey", "violet": "purple"}
_INITIALS = {name[0]: name for name in ("red", "orange", "yellow", "green", "blue", "purple")}
_INITIALS |= {"w": "white", "k": "black", "x": "grey"}
_FEWEST_INITIALS = 4  # Fewer letters, such as B and R, may as well be bus and rail.
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))


@dataclass(frozen=True)
class Pen:
    """The `width` is in printer's points, and `dashes` are in widths."""

    colour: str
    width: float
    dashes: Sequence[float] = ()
    has_arrow: bool = False

    def shape(self, line: BaseGeometry, zoom: float = 1) -> Shape:
        width = self.width * zoom
        return Shape(line, None, self.colour, width, [width * dash for dash in self.dashes])


def tracks_of(board: Map) -> dict[Pair, list[Border]]:
    """Group the borders by their regions, the lower place first."""
    tracks: dict[Pair, list[Border]] = {}
    for border in board.borders:
        ends = board.places[border.source], board.places[border.target]
        tracks.setdefault((min(ends), max(ends)), []).append(border)
    return tracks


def unusual_pairs(tracks: Mapping[Pair, Sequence[Border]]) -> list[Pair]:
    """List the neighbours whose tracks differ from the commonest in number, type or cost."""
    looks = {
        pair: tuple((border.kind, border.cost) for border in borders)
        for pair, borders in tracks.items()
    }
    counts = Counter(looks.values())
    usual = max(counts, key=counts.__getitem__, default=None)
    return [pair for pair, look in looks.items() if look != usual]


def colour_names(kinds: Collection[str]) -> dict[str, str]:
    """Give the colour that each route type names, in full or, if all do so, by its initial."""
    spelt = {kind: kind.strip().lower() for kind in kinds}
    if len(kinds) >= _FEWEST_INITIALS and all(word in _INITIALS for word in spelt.values()):
        return {kind: _INITIALS[word] for kind, word in spelt.items()}
    named = {kind: _OTHER_NAMES.get(word, word) for kind, word in spelt.items()}
    return {kind: name for kind, name in named.items() if name in _PAINTS}


def route_pens(borders: Sequence[Border], plain: Pen) -> dict[str | None, Pen]:
    """Choose a pen for each route type, commonest first. Rare types may go without.

    A type that names a colour gets it. Borders of no type, or else of the commonest, stay plain.
    """
    kinds = [kind for kind, _ in Counter(border.kind for border in borders).most_common()]
    colours = colour_names([kind for kind in kinds if kind])
    usual = None if None in kinds or colours or not kinds else kinds[0]
    spare = zip(CATEGORIES, cycle(_DASHES[1:] if colours else _DASHES), strict=False)
    pens: dict[str | None, Pen] = {}
    for kind in kinds:
        if kind == usual:
            pens[kind] = plain
        elif kind in colours:
            pens[kind] = Pen(_PAINTS[colours[kind]], plain.width)
        elif style := next(spare, None):
            colour, dashes = style
            pens[kind] = Pen(colour, plain.width, dashes)
    return pens
