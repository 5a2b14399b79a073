"""How pieces move: one value, which every question about a map takes.

The command reads its options from here, so nothing that this imports may load NumPy.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean
from typing import Annotated

from ludometry.core.options import Help
from ludometry.core.words import fold, listed, quoted
from ludometry.errors import InputError, error_field
from ludometry.maps.editing import among, keeping, restricted
from ludometry.maps.model import (
    Border,
    Map,
    Point,
    Region,
    Spellings,
    Unit,
    route_type,
    terrains_of,
)

ALL_CANALS = "all"


@dataclass(frozen=True, kw_only=True)
class Movement:
    """By default a move crosses any one border in its direction, into any passable region.

    A move costs what its border does, or 1 if `weighted` is False, times the cost of `entering`
    the terrain.
    `terrains` and `routes` keep moves to those terrains and route types, and a `unit` of the map
    brings its own of all three. `blocked` names further impassable regions, and `through` lifts
    the map's own. Canals are open, but for the `closed` ones ("all" closes each) and, if
    `canal_holders` names factions, those with a bank that none of them owns.

    >>> from ludometry.maps import paths_from, read_map
    >>> round_siam = Movement(blocked=["Siam"])
    >>> len(paths_from(read_map("risk"), "Indonesia", movement=round_siam).distances)
    3
    """

    unit: Annotated[
        str | None, Help("Move as this unit, such as army or fleet.", metavar="NAME")
    ] = None
    two_way: Annotated[bool, Help("Cross one-way borders both ways.")] = False
    weighted: Annotated[
        bool | None,
        Help(
            "Add up the borders' costs, as is done if the map has any, or count each as 1.",
            opposite="count_moves",
        ),
    ] = None
    terrains: Annotated[
        Sequence[str], Help("Move only on this terrain. May be repeated.", ("terrain",), "NAME")
    ] = ()
    routes: Annotated[
        Sequence[str], Help("Move only by this route type. May be repeated.", ("route",), "TYPE")
    ] = ()
    entering: Annotated[
        Mapping[str, float],
        Help("What it costs to enter a terrain. May be repeated.", ("enter",), "TERRAIN=COST"),
    ] = field(default_factory=dict)
    blocked: Annotated[Sequence[str], Help("Make these regions impassable.")] = ()
    through: Annotated[bool, Help("Enter impassable regions too.")] = False
    closed: Annotated[
        Sequence[str], Help("Close a canal, or all. May be repeated.", ("close_canal",), "NAME")
    ] = ()
    canal_holders: Annotated[
        Sequence[str],
        Help("Use only canals whose banks these own. May be repeated.", ("canals_of",), "FACTION"),
    ] = ()

    def __post_init__(self) -> None:
        for name in ("terrains", "routes", "blocked", "closed", "canal_holders"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))
        _check_entering(self.entering, "entering")

    def usable(self, board: Map) -> Map:
        """Give the part of a map that these moves use, with all that stops them impassable.

        A unit's part leaves impassable regions out. If the unit keeps to coasts, each coast is a
        region in it.
        """
        with error_field("entering"):
            among(self.entering, terrains_of(board), "terrain")
        board = self._with_blocks(self._without_closed_canals(board))
        board = restricted(board, terrains=self.terrains, routes=self.routes)
        if self.unit:
            board = _for_unit(board, *self._named_unit(board))
        if all(region.impassable for region in board.regions):
            raise InputError("every region is impassable, so nothing can move.", field="blocked")
        return board

    def counts_costs(self, board: Map) -> bool:
        """Unless `weighted` says, the borders' costs count if the map has any.

        A map with the same track twice is one whose routes are claimed, each in one turn whatever
        its length. There they count only for tickets.
        """
        if self.weighted is not None:
            return self.weighted
        return board.has_costs and not board.has_double_routes

    def needs_words(self, board: Map) -> bool:
        """Say whether the model was chosen, or settles something that the map leaves open."""
        return self != Movement() or bool(board.units or board.canals) or board.has_costs

    def entry_costs(self, board: Map) -> list[float] | None:
        """Give what it costs to enter each region, or None if that is always 1."""
        costs = {**(self._named_unit(board)[1].entering if self.unit else {}), **self.entering}
        by_terrain = {fold(terrain): cost for terrain, cost in costs.items() if cost != 1}
        if not by_terrain:
            return None
        return [by_terrain.get(fold(terrain), 1) for terrain in terrains_of(board)]

    def in_words(self, board: Map, *, costs_count: bool = True) -> str:
        """Name the model of movement, on the map that it was given or on the usable part."""
        what = f"a move of the {self._named_unit(board)[0]}" if self.unit else "a move"
        return (
            f"In this model {what} crosses one border{''.join(self._clauses(board, costs_count))}."
        )

    def _clauses(self, board: Map, costs_count: bool) -> Iterator[str]:
        if self.two_way:
            yield ", in either direction"
        if self.terrains:
            yield f", within {listed(self.terrains, last='or')}"
        if self.routes:
            yield f", by {listed(self.routes, last='or')}"
        by_border, by_terrain = self.counts_costs(board), bool(self.entry_costs(board))
        if costs_count and by_border:
            yield ", at that border's cost"
        if costs_count and by_terrain:
            yield (
                ", times the cost of entering the terrain"
                if by_border
                else (", at the cost of entering the terrain")
            )
        if not (costs_count and (by_border or by_terrain)) and (by_terrain or board.has_costs):
            yield ", whatever it costs"
        if board.units and not self.unit:
            yield f", as if there were no difference between {listed(board.units)}"
        if self.through:
            yield "; the map's impassable regions can be entered"
        if self.closed:
            yield f"; closed canals: {listed(self.closed)}"
        if self.canal_holders:
            yield f"; a canal is open if {listed(self.canal_holders, last='or')} holds its banks"
        elif board.canals and not self.closed:
            yield "; all canals are open"

    def _named_unit(self, board: Map) -> tuple[str, Unit]:
        units = units_of(board)
        for name, unit in units.items():
            if fold(name) == fold(self.unit or ""):
                _check_entering(unit.entering, "unit")
                return name, unit
        have = listed(units) or "none, and no water to tell an army from a fleet"
        raise InputError(
            f"the map has no unit {quoted(self.unit or '')}. It has: {have}.",
            code="unknown_name",
            field="unit",
        )

    def _with_blocks(self, board: Map) -> Map:
        if not (self.blocked or self.through):
            return board
        with error_field("blocked"):
            blocked = {board.region(name).name for name in self.blocked}
        regions = (
            replace(each, impassable=each.name in blocked or (each.impassable and not self.through))
            for each in board.regions
        )
        return replace(board, regions=tuple(regions))

    def _without_closed_canals(self, board: Map) -> Map:
        if not (self.closed or self.canal_holders):
            return board
        with error_field("closed"):
            closes_all = bool(board.canals) and ALL_CANALS in map(fold, self.closed)
            named = [name for name in self.closed if not (closes_all and fold(name) == ALL_CANALS)]
            closed = among(named, board.canals, "canal")
        with error_field("canal_holders"):
            holders = set(map(Spellings(board.factions, "faction").known, self.canal_holders))
        held = {each.name for each in board.regions if each.owner in holders}
        passable = {
            frozenset(canal.ends)
            for name, canal in board.canals.items()
            if not (closes_all or fold(name) in closed)
            and (not holders or held.issuperset(canal.banks))
        }
        # Of two canals between the same seas, one is enough.
        shut = {frozenset(canal.ends) for canal in board.canals.values()} - passable
        borders = (each for each in board.borders if {each.source, each.target} not in shut)
        return replace(board, borders=tuple(borders))


def units_of(board: Map) -> Mapping[str, Unit]:
    """Give the map's units. One that has water and declares none has an army and a fleet."""
    terrains = dict.fromkeys(terrains_of(board))
    if board.units or "water" not in terrains:
        return board.units
    dry = tuple(terrain for terrain in terrains if terrain != "water")
    return ({"army": Unit(terrains=dry)} if dry else {}) | {"fleet": Unit(terrains=("water",))}


def standing_places(whole: Map, usable: Map, name: str) -> list[int]:
    """Find where a piece in a named region stands in the usable part: there, or on its coasts."""
    coasts = Spellings((coast for region in whole.regions for coast in coasts_of(region)), "coast")
    if (coast := coasts.find(name)) and coast in usable.places:
        return [usable.places[coast]]
    region = whole.region(name)
    places = [
        usable.places[each] for each in (region.name, *coasts_of(region)) if each in usable.places
    ]
    if (usable.regions[places[0]] if places else region).impassable:
        raise InputError(f"{region.name} is impassable. Choose another region.")
    if not places:
        raise InputError(f"{region.name} cannot be entered by these moves. Choose another region.")
    return places


def standing_place(whole: Map, usable: Map, name: str) -> int:
    place, *others = standing_places(whole, usable, name)
    if others:
        choices = listed((usable.names[each] for each in (place, *others)), last="or")
        raise InputError(f"say which coast: {choices}.", code="ambiguous_name")
    return place


def _check_entering(costs: Mapping[str, float], field: str) -> None:
    for terrain, cost in costs.items():
        if not 0 < cost < math.inf:
            raise InputError(
                f"entering {quoted(terrain)} must cost more than 0, not {cost:g}.", field=field
            )


def _allows(allowed: Iterable[str], name: str) -> bool:
    return not allowed or fold(name) in map(fold, allowed)


def _for_unit(board: Map, name: str, unit: Unit) -> Map:
    terrains = {terrain for terrain in set(terrains_of(board)) if _allows(unit.terrains, terrain)}
    routes = {kind for kind in set(map(route_type, board.borders)) if _allows(unit.routes, kind)}
    entered = {
        region.name
        for region, terrain in zip(board.regions, terrains_of(board), strict=True)
        if terrain in terrains and not region.impassable
    }
    if not entered:
        raise InputError(f"there is no region that the {name} can enter.", field="unit")
    borders = tuple(border for border in board.borders if route_type(border) in routes)
    board = replace(board, name=f"{board.name} ({name})", borders=borders, units={name: unit})
    board = keeping(board, entered)
    return _with_coasts_apart(board) if unit.keeps_to_coasts else board


def _with_coasts_apart(board: Map) -> Map:
    """Make each coast a region. The first has the value, so that it counts once."""
    split = {region.name: region for region in board.regions if region.coasts}
    if not split:
        return board

    def shores(name: str, towards: str) -> list[str]:
        """Give the coasts that face a region, or all if none says so."""
        if name not in split:
            return [name]
        faced = {towards, *coasts_of(board.region(towards))}
        coasts = split[name].coasts
        facing = [coast for coast in coasts if faced.intersection(coast.neighbours)]
        return [coast.of(name) for coast in facing or coasts]

    lists = {
        coast.of(name): set(coast.neighbours)
        for name, region in split.items()
        for coast in region.coasts
    }

    def crossings(border: Border) -> list[Border]:
        ends = list(
            product(shores(border.source, border.target), shores(border.target, border.source))
        )
        named = [(a, b) for a, b in ends if b in lists.get(a, ()) or a in lists.get(b, ())]
        return [replace(border, source=source, target=target) for source, target in named or ends]

    return replace(
        board,
        regions=tuple(shore for region in board.regions for shore in _shores(board, region)),
        borders=tuple(each for border in board.borders for each in crossings(border)),
        canals={},
    )


def coasts_of(region: Region) -> list[str]:
    return [coast.of(region.name) for coast in region.coasts]


def _shores(board: Map, region: Region) -> Iterator[Region]:
    if not region.coasts:
        yield region
    for number, coast in enumerate(region.coasts):
        yield replace(
            region,
            name=coast.of(region.name),
            position=_towards(board, region, coast.neighbours),
            shape=() if number else region.shape,
            value=None if number else region.value,
            coasts=(),
        )


def _towards(board: Map, region: Region, neighbours: Iterable[str]) -> Point | None:
    """Move a third of the way to these neighbours, so that coasts are drawn apart."""
    near = [board.region(name).position for name in neighbours if name in board.places]
    points = [point for point in near if point]
    if not (region.position and points):
        return region.position
    (x, y), (xs, ys) = region.position, zip(*points, strict=True)
    return x + (fmean(xs) - x) / 3, y + (fmean(ys) - y) / 3
