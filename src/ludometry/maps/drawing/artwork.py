"""How a board looks at any size: its colours, its signs, its routes and the entries of its key.

Nothing is told by colour alone. A continent has a heavy outline and a sign in each of its regions,
water has waves, and a route type has dashes or a sign.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import count, product
from typing import TYPE_CHECKING

from ludometry.core.words import plain_number
from ludometry.drawing.labels import text_width
from ludometry.drawing.theme import CATEGORIES, INK
from ludometry.maps.drawing.colours import tint
from ludometry.maps.drawing.key import Entry, Key, dash, jump_disc, stroke, swatch, wall
from ludometry.maps.drawing.marks import WHITE, Measure
from ludometry.maps.drawing.names import abbreviations
from ludometry.maps.drawing.plan import Plan, way_of
from ludometry.maps.drawing.tracks import Pen, colour_names, route_pens

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

Starts = Sequence[str | Sequence[str]]
WATER = "#cfe6f5"
ROCK = "#c4c7ce"
_LAND = "#eadfc4"
_TINTS = ((4, 0.5), (2, 0.42), (3, 0.5), (6, 0.8), (0, 0.42), (1, 0.48), (7, 0.3), (9, 0.5))
_JUMP_LETTERS = "abcdefghjkmnpqrstuvwxyz"


def _continent_fills(board: Map) -> dict[str, str]:
    """Give each continent the least used tint that none of its neighbours has."""
    tints = [tint(CATEGORIES[at], strength) for at, strength in _TINTS]
    fills, used = dict[str, str](), Counter[str]()
    for name, places in board.members.items():
        near = {
            fills.get(board.regions[it].continent or "")
            for at in places
            for it in board.adjacent[at]
        }
        fills[name] = min(tints, key=lambda fill: (fill in near, used[fill]))
        used[fills[name]] += 1
    return fills


def _homes(board: Map, starts: Starts) -> dict[str, list[int]]:
    """Give the places of each player, or else of each of the map's own factions."""
    if starts:
        return {
            f"Player {number}": list(map(board.place, [each] if isinstance(each, str) else each))
            for number, each in enumerate(starts, 1)
        }
    homes: dict[str, list[int]] = {faction: [] for faction in board.factions}
    for place, region in enumerate(board.regions):
        for faction in filter(None, {region.start, region.owner}):
            homes[faction].append(place)
    return homes


class Artwork:
    """`starts` gives each player's homes, in place of those that the map has."""

    def __init__(self, plan: Plan, measure: Measure = text_width, starts: Starts = ()) -> None:
        self.plan, self.measure = plan, measure
        self.board = board = plan.board
        self._homes = _homes(board, starts)
        self.has_water = any(region.terrain == "water" for region in board.regions)
        routed = [border for route in plan.routes for border in route.borders]
        self._kinds = kinds = sorted({border.kind for border in routed if border.kind})
        self.colours = colour_names(kinds)
        """By route type, the colours that types name."""
        is_network = plan.style == "network"
        self.plain = Pen(INK, 1.5, ()) if is_network else Pen(INK, 1.1, (2.2, 1.4))
        self._pens = route_pens(board.borders, self.plain) if kinds else {}
        # A few types differ by their dashes. Colours, and any more types, need a sign.
        self._kind_signs = abbreviations(kinds if self.colours or len(kinds) > 3 else ())
        letters = ("".join(it) for n in count(1) for it in product(_JUMP_LETTERS, repeat=n))
        self.jumps = dict(zip((it.pair for it in plan.routes if it.is_jump), letters, strict=False))

    @cached_property
    def continent_fills(self) -> dict[str, str]:
        return _continent_fills(self.board)

    @cached_property
    def _continent_signs(self) -> dict[str, str]:
        return abbreviations(self.board.members)

    def pen(self, kind: str | None) -> Pen:
        return self._pens.get(kind, self.plain)

    def fill(self, place: int) -> str:
        region = self.board.regions[place]
        if region.impassable:
            return ROCK
        if region.terrain == "water":
            return WATER
        return self.continent_fills[region.continents[0]] if region.continents else _LAND

    def value(self, place: int) -> str:
        value = self.board.regions[place].value
        return f"◆{plain_number(value)}" if value else ""

    def signs(self, place: int, *, starts: bool = True) -> str:
        """Give what stands below a region's name: its continents, its value and whose start."""
        signs = [self._continent_signs[name] for name in self.board.regions[place].continents]
        signs.append(self.value(place))
        signs += [
            f"★{n}" for n, own in enumerate(self._homes.values(), 1) if starts and place in own
        ]
        return " ".join(filter(None, signs))

    def bonus(self, continent: str) -> str:
        bonus = self.board.continents.get(continent)
        return continent if bonus is None else f"{continent}  {plain_number(bonus):+}"

    def tag(self, borders: Sequence[Border]) -> str:
        """Give the costs and the types of parallel tracks, as "3 R/G"."""
        costs = [str(plain_number(border.cost)) for border in borders]
        kinds = [self._kind_signs.get(border.kind or "", "") for border in borders]
        if len(set(costs)) > 1:
            return "/".join(
                f"{cost} {kind}".strip() for cost, kind in zip(costs, kinds, strict=True)
            )
        signs = "/".join(dict.fromkeys(filter(None, kinds)))
        return f"{'' if costs[0] == '1' else costs[0]} {signs}".strip()

    def key(self, width: float, zoom: float) -> Key:
        return Key(self.measure, self.board.name, width, zoom)

    def entries(self) -> list[Entry]:
        """Give the whole key."""
        return [
            *self.continent_entries(),
            *self.home_entries(),
            *self.route_entries(),
            *self.ground_entries(),
            *self.jump_entries(),
        ]

    def continent_entries(self) -> Iterator[Entry]:
        for name, sign in self._continent_signs.items():
            yield swatch(self.bonus(name), self.continent_fills[name], sign)

    def home_entries(self) -> Iterator[Entry]:
        for number, (name, homes) in enumerate(self._homes.items(), 1):
            where = ", ".join(self.board.names[at] for at in homes[:2])
            text = f"{name}: {where if len(homes) < 3 else f'{len(homes)} regions'}"
            yield swatch(text, None, f"★{number}")

    def jump_entries(self) -> Iterator[Entry]:
        for route in self.plan.routes:
            if route.is_jump:
                one, other = (self.board.names[at] for at in route.pair)
                link = {None: "–", other: "→", one: "←"}[way_of(route.borders)]
                notes = self.tag(route.borders)
                text = f"{one} {link} {other}{f' ({notes})' if notes else ''}"
                yield Entry(text, partial(jump_disc, self.jumps[route.pair]))

    def route_entries(self) -> Iterator[Entry]:
        borders = [it for route in self.plan.routes if not route.is_jump for it in route.borders]
        for kind in self._kinds:
            if kind in self._kind_signs:
                fill = tint(self.pen(kind).colour, 0.55)
                yield swatch(self.colours.get(kind, kind), fill, self._kind_signs[kind])
            else:
                yield stroke(kind, self.pen(kind))
        if any(not border.kind for border in borders):
            yield stroke("Route between neighbours", self.plain)
        if any(border.one_way for border in borders):
            yield swatch("One way only", None, "▶")
        if any(border.cost != 1 for border in borders):
            yield swatch("Cost of a route", WHITE, "2")

    def ground_entries(self, *, water: str = WATER) -> Iterator[Entry]:
        if self.plan.walls:
            yield Entry("Wall: no way across", lambda x, y, zoom: wall(dash(x, y, zoom), zoom))
        if any(region.value for region in self.board.regions):
            yield swatch("Value", None, "◆")
        if self.has_water:
            yield swatch("Water", water, "~ ~")
        if any(region.impassable for region in self.board.regions):
            yield swatch("Impassable", ROCK, "////")

    def scale(self, width: float, height: float) -> float:
        """Give the points to each of the plan's own units, in a frame of this size."""
        left, top, right, bottom = self.plan.bounds
        return float(min(width / (right - left), height / (bottom - top)))
