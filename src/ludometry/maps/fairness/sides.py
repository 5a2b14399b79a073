"""Who begins where: starts that the user names, and the homes and choices that a map marks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ludometry.core.limits import check_range
from ludometry.core.words import did_you_mean, listed, quoted
from ludometry.errors import InputError, error_field
from ludometry.maps.model import Map, Spellings
from ludometry.maps.movement import standing_places

MOST_PLAYERS = 24
Start = str | Iterable[str]
"""A region, or several that one player begins with."""


@dataclass(frozen=True)
class Side:
    """One player's homes, by place. It is named for its start or capital, or else its faction."""

    name: str
    places: tuple[int, ...]
    faction: str | None = None

    @property
    def label(self) -> str:
        """What to call it: one that has several homes goes by its faction."""
        return self.faction if self.faction and len(self.places) > 1 else self.name


def side_at(board: Map, place: int) -> Side:
    return Side(board.names[place], (place,), board.regions[place].start)


def given_sides(whole: Map, board: Map, starts: Iterable[Start]) -> list[Side]:
    """Find starts on `board`, the part of the `whole` map that the pieces use."""
    with error_field("starts"):
        sides = [_given_side(whole, board, start) for start in starts]
    check_range(len(sides), 2, MOST_PLAYERS, "the number of starts", "starts")
    taken: set[int] = set()
    for side in sides:
        if twice := taken.intersection(side.places):
            raise InputError(
                f"{board.names[min(twice)]} is given twice. Each start needs its own region.",
                field="starts",
            )
        taken.update(side.places)
    return sides


def _given_side(whole: Map, board: Map, start: Start) -> Side:
    names = [start] if isinstance(start, str) else start
    found = (place for name in names for place in standing_places(whole, board, name))
    places = tuple(dict.fromkeys(found))
    if not places:
        raise InputError("a start needs at least one region.")
    if len(places) == 1:
        return side_at(board, places[0])
    return Side(" + ".join(board.names[place] for place in places), places)


def faction_choices(board: Map, factions: Collection[str] = ()) -> list[list[Side]]:
    """List the ways in which each of these factions may begin. If none is named, all play."""
    choices = {name: ways for name in board.factions if (ways := _ways_to_begin(board, name))}
    if not choices:
        raise InputError("the map marks no starts.", code="no_starts")
    known = Spellings(choices, "faction")
    for name in factions:
        if name not in known:
            hint = did_you_mean(name, choices) or f" It has {listed(choices, most=12)}."
            raise InputError(
                f"the map has no faction {quoted(name)} with a region to begin in.{hint}",
                code="unknown_name",
                field="factions",
            )
    playing = list(map(known.known, factions)) or list(choices)
    if twice := [name for name in playing if playing.count(name) > 1]:
        raise InputError(f"{twice[0]} is given twice. Name it once.", field="factions")
    check_range(len(playing), 2, MOST_PLAYERS, "the number of factions", "factions")
    return [choices[name] for name in playing]


def _ways_to_begin(board: Map, faction: str) -> list[Side]:
    """A faction has all that it owns, and one of its starts that is no other's."""
    passable = [(at, region) for at, region in enumerate(board.regions) if not region.impassable]
    homes = [at for at, region in passable if region.owner == faction]
    starts = [
        at for at, region in passable if region.start == faction and region.owner in (None, faction)
    ]
    ways: dict[frozenset[int], Side] = {}
    for start in starts:
        places = tuple(dict.fromkeys([start, *homes]))
        ways.setdefault(frozenset(places), Side(board.names[start], places, faction))
    if homes and not ways:
        return [Side(faction, tuple(homes), faction)]
    return list(ways.values())
