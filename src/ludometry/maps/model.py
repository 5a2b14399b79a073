"""A map: regions, and the borders between them."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain, compress, filterfalse, repeat
from operator import attrgetter, eq
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ludometry.core import limits
from ludometry.core.data import Data
from ludometry.core.view import Block, Result
from ludometry.core.words import (
    counted,
    did_you_mean,
    fold,
    listed,
    name_key,
    plain_number,
    quoted,
    tidy,
)
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps.document import as_document

if TYPE_CHECKING:
    from ludometry.maps.network import NamePair, Pair

Point = tuple[float, float]
Ring = tuple[Point, ...]
Severity = Literal["error", "warning"]


class Spellings:
    """Finds which of some names a typed one means. An exact spelling always wins."""

    def __init__(self, names: Iterable[str] = (), what: str = "name") -> None:
        self._what = what
        self._waiting = list(names)  # Most files spell each name one way, and need no index.
        self._alike: dict[str, dict[str, None]] = {}

    def add(self, name: str) -> None:
        self._waiting.append(name)

    def _like(self, typed: str) -> Collection[str]:
        for name in self._waiting:
            self._alike.setdefault(name_key(name), {})[name] = None
        self._waiting.clear()
        return self._alike.get(name_key(typed), ())

    def __contains__(self, typed: str) -> bool:
        return bool(self._like(typed))

    def closest(self, typed: str) -> str | None:
        """Of several names that fit, take one that differs only in case, or else the first."""
        alike = self._like(typed)
        if tidy(typed) in alike:
            return tidy(typed)
        return min(alike, key=lambda name: fold(name) != fold(typed), default=None)

    def find(self, typed: str) -> str | None:
        """Refuse a spelling that fits several names."""
        alike = self._like(typed)
        if typed in alike:
            return typed
        if len(alike) > 1:
            choices = listed(map(quoted, alike), last="or")
            message = f"{quoted(typed)} could be the {self._what} {choices}. Spell it exactly."
            raise InputError(message, code="ambiguous_name")
        return next(iter(alike), None)

    def known(self, typed: str) -> str:
        if found := self.find(typed):
            return found
        have = listed(sorted(chain(*self._alike.values())), most=12) or "none"
        message = f"the map has no {self._what} {quoted(typed)}. It has: {have}."
        raise InputError(message, code="unknown_name")


@dataclass(frozen=True, slots=True)
class Coast:
    """One shore of a region, and the neighbours that a ship which lies there can reach.

    A neighbour is a region, or one of its coasts, as "Spain (north)".
    """

    name: str
    neighbours: tuple[str, ...]

    def of(self, region: str) -> str:
        return f"{region} ({self.name})"


@dataclass(frozen=True, slots=True)
class Region:
    """A place. As in a picture, y grows downwards. A ring inside another ring is a hole.

    A faction begins with all the regions of which it is the `owner`, and chooses one of those that
    name it as their `start`. `also_in` lists further continents, where bonuses overlap. `walls`
    names regions whose outlines it touches across a closed border; one side of each is enough.
    """

    name: str
    position: Point | None = None
    continent: str | None = None
    terrain: str | None = None
    start: str | None = None
    shape: tuple[Ring, ...] = ()
    value: float | None = None
    owner: str | None = None
    impassable: bool = False
    also_in: tuple[str, ...] = ()
    coasts: tuple[Coast, ...] = ()
    walls: tuple[str, ...] = ()

    @property
    def continents(self) -> tuple[str, ...]:
        return self.also_in if self.continent is None else (self.continent, *self.also_in)


@dataclass(frozen=True, slots=True)
class Border:
    """A way between two regions. `kind` is its route type, such as "ferry"."""

    source: str
    target: str
    cost: float = 1.0
    kind: str | None = None
    one_way: bool = False


def many_borders(source: Sequence[str], **columns: Iterable[object]) -> list[Border]:
    """Make borders from a column for each field, in half the time that `Border` itself takes.

    >>> many_borders("AB", target="BC", cost=[2, 3]) == [Border("A", "B", 2), Border("B", "C", 3)]
    True
    """
    return _many(Border, len(source), {"source": source, **columns})


def many_regions(names: Collection[str]) -> list[Region]:
    return _many(Region, len(names), {"name": names})


def _many(kind: Any, count: int, columns: Mapping[str, Iterable[object]]) -> list[Any]:
    made = list(map(object.__new__, repeat(kind, count)))
    for each in fields(kind):
        fill = getattr(kind, each.name).__set__
        deque(map(fill, made, columns.get(each.name, repeat(each.default))), maxlen=0)
    return made


@dataclass(frozen=True)
class Unit:
    """A kind of piece: the terrains and route types that it may use, or all if none are named.

    `entering` gives what it costs to enter a terrain, where that is not 1. A unit that
    `keeps_to_coasts` cannot cross a region from one of its coasts to another.
    """

    terrains: tuple[str, ...] = ()
    routes: tuple[str, ...] = ()
    entering: Mapping[str, float] = field(default_factory=dict)
    keeps_to_coasts: bool = False


@dataclass(frozen=True)
class Canal:
    """The border between two `ends`, which only those who hold all its `banks` may cross."""

    ends: tuple[str, ...]
    banks: tuple[str, ...] = ()


class Ticket(NamedTuple):
    """A task: to join two regions, for some points."""

    start: str
    end: str
    points: float | None = None

    def on(self, board: "Map") -> "Ticket":
        """Check the ticket against a map, and spell its regions as that does."""
        start, end = board.region(self.start).name, board.region(self.end).name
        if start == end:
            raise InputError(f"a ticket leads from {quoted(start)} to itself. Change one end.")
        if self.points is None:
            return Ticket(start, end)
        limits.check_range(self.points, 0, limits.POINTS, f"the points for {start} – {end}")
        return Ticket(start, end, plain_number(self.points))


@dataclass(frozen=True)
class Finding(Data):
    """Something that is, or may be, wrong with a map."""

    kind: str
    severity: Severity
    regions: tuple[str, ...]
    message: str
    line: int | None = None


@dataclass(frozen=True)
class FileLines:
    """The lines on which a map's file declares things. A border is keyed by (source, target)."""

    regions: Mapping[str, int] = field(default_factory=dict)
    one_way_borders: "Mapping[NamePair, int]" = field(default_factory=dict)
    canals: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class FormerNames:
    """For each region and continent that was renamed, what the map's file calls it."""

    regions: Mapping[str, str] = field(default_factory=dict)
    continents: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ColumnUse:
    """A column of a map's file, with the role in which it was read and its first cells."""

    name: str
    role: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """How a file was understood. `summary` says so in one line, and names each column not used."""

    summary: str
    columns: tuple[ColumnUse, ...] = ()
    has_header: bool | None = None
    """None where there could be no row of headings, as in JSON."""


@dataclass(frozen=True, repr=False)
class Map(Result):
    """`continents` maps each continent to its bonus. If `wraps`, the left edge meets the right.

    Two regions may share several borders, as parallel routes.
    """

    name: str
    regions: tuple[Region, ...]
    borders: tuple[Border, ...]
    continents: Mapping[str, float | None] = field(default_factory=dict)
    wraps: bool = False
    # What only the file could show: the faults met in reading it, and where things stood in it.
    file_findings: tuple[Finding, ...] = field(default=(), compare=False)
    file_lines: FileLines = field(default_factory=FileLines, compare=False)
    units: Mapping[str, Unit] = field(default_factory=dict)
    canals: Mapping[str, Canal] = field(default_factory=dict)
    # The file itself, if it holds more than a map and so can only be written as a changed copy.
    original: Source | None = field(default=None, compare=False)
    former_names: FormerNames = field(default_factory=FormerNames, compare=False)
    reading: Reading | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        limits.check_limit(len(self.regions), limits.REGIONS, "regions")
        limits.check_limit(len(self.borders), limits.BORDERS, "borders")
        self._check_regions()
        self._check_borders()

    def with_checked(self, borders: tuple[Border, ...]) -> "Map":
        """Give a copy with borders whose ends and costs a reader has already checked."""
        limits.check_limit(len(borders), limits.BORDERS, "borders")
        board = object.__new__(Map)
        vars(board).update(
            {it.name: getattr(self, it.name) for it in fields(self)}, borders=borders
        )
        return board

    def _check_regions(self) -> None:
        if not self.regions:
            raise InputError(f"the map {quoted(self.name)} has no regions.")
        for place, region in enumerate(
            self.regions if len(self.places) < len(self.regions) else ()
        ):
            if self.places[region.name] != place:
                raise InputError(f"two regions are called {quoted(region.name)}. Rename one.")
        for region in filter(attrgetter("value"), self.regions):
            if not math.isfinite(region.value or 0):
                raise InputError(f"the value of {quoted(region.name)} is {region.value}.")

    def _check_borders(self) -> None:
        sources, targets, costs = (
            list(map(attrgetter(name), self.borders)) for name in ("source", "target", "cost")
        )
        for name in compress(sources, map(eq, sources, targets)):
            raise InputError(f"{quoted(name)} cannot border itself.")
        for name in filterfalse(self.places.__contains__, chain(sources, targets)):
            raise self._unknown(name)
        for cost in filterfalse(math.isfinite, costs):
            raise InputError(f"a border of {quoted(sources[costs.index(cost)])} costs {cost}.")

    @cached_property
    def places(self) -> dict[str, int]:
        return dict(
            zip(map(attrgetter("name"), self.regions), range(len(self.regions)), strict=True)
        )

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.places)

    @cached_property
    def adjacent(self) -> list[set[int]]:
        """Each region's neighbours by place, whichever way the borders run."""
        adjacent: list[set[int]] = [set() for _ in self.regions]
        for border in self.borders:
            source, target = self.places[border.source], self.places[border.target]
            adjacent[source].add(target)
            adjacent[target].add(source)
        return adjacent

    @cached_property
    def pairs(self) -> "list[Pair]":
        """Each pair of neighbours once, by place, the lower first."""
        return [(a, b) for a, near in enumerate(self.adjacent) for b in near if a < b]

    @cached_property
    def walls(self) -> "list[Pair]":
        """Each pair with a wall and no border between them, as in `pairs`."""
        ends = ((at, self.place(name)) for at, it in enumerate(self.regions) for name in it.walls)
        return sorted({(min(a, b), max(a, b)) for a, b in ends if b not in self.adjacent[a]})

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """The places of each continent that has any, in the order in which they first come."""
        members: dict[str, list[int]] = {}
        for place, region in enumerate(self.regions):
            for continent in region.continents:
                members.setdefault(continent, []).append(place)
        return members

    @cached_property
    def factions(self) -> tuple[str, ...]:
        """All who own a region or may start in one. Numbered players are in the order of seats."""
        named = (name for region in self.regions for name in (region.start, region.owner))
        factions = list(dict.fromkeys(filter(None, named)))
        if all(name.removeprefix("Player ").isdecimal() for name in factions):
            factions.sort(key=lambda name: (len(name), name))
        return tuple(factions)

    @cached_property
    def has_costs(self) -> bool:
        return any(border.cost != 1 for border in self.borders)

    @cached_property
    def has_double_routes(self) -> bool:
        tracks = [border for border in self.borders if border.kind]
        return len(set(tracks)) < len(tracks)

    @property
    def total_value(self) -> float:
        return plain_number(math.fsum(region.value or 0 for region in self.regions))

    def _unknown(self, name: str) -> InputError:
        hint = did_you_mean(name, self.names)
        for continent, places in self.members.items():
            if name_key(continent) == name_key(name):
                hint = f" That is a continent, with regions such as {self.names[places[0]]}."
        return InputError(f"there is no region {quoted(name)}.{hint}", code="unknown_name")

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.names, "region")

    def __contains__(self, name: str) -> bool:
        return name in self.places or name in self._spellings

    def place(self, name: str) -> int:
        """Find a region by its name, whatever its case, accents and punctuation."""
        if name not in self:
            raise self._unknown(name)
        return self.places[name if name in self.places else self._spellings.known(name)]

    def region(self, name: str) -> Region:
        return self.regions[self.place(name)]

    def neighbours(self, name: str) -> list[str]:
        return [self.names[place] for place in sorted(self.adjacent[self.place(name)])]

    def to_dict(self) -> dict[str, Any]:
        """Give the content of a map file, which leaves out whatever is not set."""
        return as_document(self)

    def __repr__(self) -> str:
        return f"<Map {self.name!r} of {counted(len(self.regions), 'region')}>"

    def view(self) -> list[Block]:
        regions = counted(len(self.regions), "region")
        borders = counted(len(self.pairs), "border")
        return [f"{self.name}: {regions}, {borders}."]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.boards import overlaid

        return overlaid(self).svg()


def terrains_of(board: Map) -> list[str]:
    """Give each region's terrain. One that names none is land."""
    return [region.terrain or "land" for region in board.regions]


def route_type(border: Border) -> str:
    return border.kind or "plain"
