"""Ways across a map: the shortest paths from a region, and the narrowest front between areas."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse import csgraph

from ludometry.core.budget import Deadline
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.limits import check_range
from ludometry.core.notices import Notice, progress
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed, name_key, nearest, plain_number, quoted
from ludometry.errors import InputError, error_field
from ludometry.maps.model import Map, Spellings
from ludometry.maps.movement import Movement, standing_place, standing_places
from ludometry.maps.network import NamePair, Network, Places, network_of


class Reached(NamedTuple):
    name: str
    distance: float
    previous: str


@dataclass(frozen=True)
class Paths(Result):
    """For each region in reach, its distance and the region before it on one shortest path."""

    map: Map = field(metadata=NOT_IN_JSON)
    origin: str
    distances: dict[str, float] = field(metadata=NOT_IN_JSON)
    previous: dict[str, str] = field(metadata=NOT_IN_JSON)
    model: str = ""

    @property
    @in_json()
    def reach(self) -> int:
        return len(self.distances)

    @property
    @in_json()
    def regions(self) -> list[Reached]:
        return [Reached(name, far, self.previous[name]) for name, far in self.distances.items()]

    def view(self) -> list[Block]:
        rings: dict[float, list[str]] = {}
        for name, distance in self.distances.items():
            rings.setdefault(distance, []).append(name)
        count = len(self.distances)
        total = sum(self.distances.values())
        mean = f", at a mean distance of {total:g} / {count} = {total / count:.2f}" if count else ""
        rows = [
            (f"{distance:g}", str(len(names)), listed(names, most=12))
            for distance, names in rings.items()
        ]
        return [
            f"{self.origin} reaches {counted(count, 'region')}{mean}.",
            Table(("Distance", "Regions", "Names"), rows),
            self.model,
        ]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import paths_picture

        return paths_picture(self).svg()


def paths_from(
    board: Map,
    origin: str,
    *,
    moves: float = math.inf,
    movement: Movement | None = None,
) -> Paths:
    """Find a shortest path to each region that lies within `moves`."""
    check_range(moves, 0, math.inf, "the number of moves", "moves")
    movement = movement or Movement()
    whole, board = board, movement.usable(board)
    network = network_of(board, movement)
    with error_field("origin"):
        start = standing_place(whole, board, origin)
    lengths, before = csgraph.dijkstra(
        network.matrix, indices=start, return_predecessors=True, limit=network.search_limit(moves)
    )
    reached = [place for place in range(network.size) if before[place] >= 0]
    reached.sort(key=lambda place: lengths[place])
    names = board.names
    return Paths(
        map=board,
        origin=names[start],
        distances={names[at]: plain_number(float(lengths[at] / network.scale)) for at in reached},
        previous={names[at]: names[before[at]] for at in reached},
        model=movement.in_words(board),
    )


@dataclass(frozen=True)
class Front(Result):
    """The fewest regions to hold, and the fewest borders to close, that keep attackers out.

    If the budget ran out, the front holds but is not `proven_optimal`.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    home: tuple[str, ...]
    attackers: tuple[str, ...]
    regions: tuple[str, ...]
    borders: tuple[NamePair, ...]
    proven_optimal: bool = True
    model: str = ""

    def view(self) -> list[Block]:
        if not self.borders:
            return ["There is no way from the attackers' area to the home area.", self.model]
        borders = listed((f"{one} – {other}" for one, other in self.borders), most=20)
        blocks: list[Block] = [
            f"Hold {counted(len(self.regions), 'region')}: {listed(self.regions, most=20)}.\n"
            f"Or close {counted(len(self.borders), 'border')}: {borders}.",
            self.model,
        ]
        if not self.proven_optimal:
            text = "The budget ran out. This front holds, but there may be a narrower one."
            blocks.append(Notice(text, "budget_ran_out"))
        return blocks

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import front_picture

        return front_picture(self).svg()


def _area(whole: Map, board: Map, names: str | Iterable[str]) -> set[int]:
    continents = Spellings(board.members, "continent")
    places: set[int] = set()
    for name in [names] if isinstance(names, str) else names:
        if name not in whole and (meant := _misspelt_continent(whole, name)):
            message = (
                f"there is no region or continent {quoted(name)}. Did you mean {quoted(meant)}?"
            )
            raise InputError(message, code="unknown_name")
        is_region = name in whole.places and name not in board.members
        continent = None if is_region else continents.find(name)
        places.update(
            board.members[continent] if continent else standing_places(whole, board, name)
        )
    if not places:
        raise InputError("an area needs at least one region or continent.")
    return places


def _misspelt_continent(board: Map, name: str) -> str | None:
    meant = nearest(name, [*board.members, *board.names])
    return meant if meant in board.members and name_key(meant) != name_key(name) else None


def narrowest_front(
    board: Map,
    home: str | Iterable[str],
    attackers: str | Iterable[str],
    *,
    movement: Movement | None = None,
    budget: float | None = None,
) -> Front:
    """Find minimum cuts between two areas, each made of regions or whole continents.

    The regions to hold lie between the areas, or at home where the attackers border it directly.
    Of equal fronts, this is the one nearest home. Past the budget (10 seconds), the front is the
    rim of one of the areas.
    """
    deadline = Deadline(budget)
    movement = replace(movement or Movement(), weighted=False)
    whole, board = board, movement.usable(board)
    with error_field("home"):
        ours = _area(whole, board, home)
    with error_field("attackers"):
        theirs = _area(whole, board, attackers)
    names = board.names
    if both := ours & theirs:
        raise InputError(f"{names[min(both)]} is in both areas. Give it to one.", field="attackers")
    cuts = CutFinder(network_of(board, movement), ours, theirs)
    to_close = cuts.borders_to_close(deadline.part(1 / 2))
    to_hold = cuts.regions_to_hold(deadline)
    closed = cuts.rim_borders() if to_close is None else to_close
    held = cuts.rim_regions() if to_hold is None else to_hold
    crossings = zip(cuts.tails[closed], cuts.heads[closed], strict=True)
    return Front(
        map=board,
        home=tuple(names[place] for place in sorted(ours)),
        attackers=tuple(names[place] for place in sorted(theirs)),
        regions=tuple(names[place] for place in np.flatnonzero(held)),
        borders=tuple((names[source], names[target]) for source, target in crossings),
        proven_optimal=to_close is not None and to_hold is not None,
        model=movement.in_words(board),
    )


_Mask = NDArray[np.bool_]
_UNCUTTABLE = 10**9
_STEPS_IN_A_FIRST_ROUND = 30_000_000
_MOST_GROWTH = 8


class CutFinder:
    """An attack as a flow. Sets of regions, and of arcs, are masks. None means "out of time"."""

    def __init__(self, network: Network, ours: set[int], theirs: set[int]) -> None:
        self.tails, self.heads = network.arcs()
        self._places = np.arange(network.size)
        self._ours = np.isin(self._places, list(ours))
        self._theirs = np.isin(self._places, list(theirs))
        self._leaving_theirs = self._theirs[self.tails] & ~self._theirs[self.heads]
        self._entering_ours = ~self._ours[self.tails] & self._ours[self.heads]
        self._exposed = np.isin(self._places, self.heads[self._leaving_theirs])

    def borders_to_close(self, deadline: Deadline) -> _Mask | None:
        size = len(self._places)
        arcs = _matrix(np.ones(len(self.tails)), self.tails, self.heads, size)
        safe = _safe_side(arcs, self._places[self._theirs], self._places[self._ours], deadline)
        return None if safe is None else safe[self.heads] & ~safe[self.tails]

    def regions_to_hold(self, deadline: Deadline) -> _Mask | None:
        """Each region becomes an arc from its way in to its way out, to be cut like a border."""
        size = len(self._places)
        way_in, way_out = self._places, self._places + size
        holdable = self._exposed | ~(self._ours | self._theirs)
        capacities = np.append(
            np.where(holdable, 1, _UNCUTTABLE), np.full(len(self.tails), _UNCUTTABLE)
        )
        ends = np.append(way_in, way_out[self.tails]), np.append(way_out, way_in[self.heads])
        arcs = _matrix(capacities, *ends, 2 * size)
        safe = _safe_side(arcs, way_in[self._theirs], way_out[self._ours], deadline)
        return None if safe is None else safe[way_out] & ~safe[way_in]

    def rim_borders(self) -> _Mask:
        """Give the borders into home or those out of the attackers' area, whichever are fewer."""
        return min(self._entering_ours, self._leaving_theirs, key=np.count_nonzero)

    def rim_regions(self) -> _Mask:
        approaches = np.isin(self._places, self.tails[self._entering_ours]) & ~self._theirs
        round_home = approaches | (self._exposed & self._ours)
        return min(round_home, self._exposed, key=np.count_nonzero)


def _matrix(amounts: ArrayLike, tails: ArrayLike, heads: ArrayLike, size: int) -> sparse.csr_array:
    """SciPy's flows take only 32-bit numbers."""
    ends = np.asarray(tails, np.int32), np.asarray(heads, np.int32)
    return sparse.csr_array((np.asarray(amounts, np.int32), ends), (size, size))


def _safe_side(
    capacities: sparse.csr_array, attack: Places, home: Places, deadline: Deadline
) -> _Mask | None:
    """Cut the least capacity between these nodes, and give those then on the side of home.

    SciPy's maximum flow cannot be stopped. So each round sends a limit from a tap to the attack,
    through the room that earlier rounds left, and the limits grow as far as time allows.
    """
    size = capacities.shape[0]
    tap, source, sink = size, size + 1, size + 2
    arcs = capacities.tocoo()
    tails = np.concatenate([arcs.row, np.full(len(attack), source), home])
    heads = np.concatenate([arcs.col, attack, np.full(len(home), sink)])
    amounts = np.append(arcs.data, np.full(len(tails) - arcs.nnz, _UNCUTTABLE))
    room = _matrix(amounts, tails, heads, sink + 1)
    inlet = _matrix([1], [tap], [source], sink + 1)
    limit = max(2, _STEPS_IN_A_FIRST_ROUND // room.nnz)
    while True:
        progress("Seeking the front", deadline.spent)
        began = time.monotonic()
        sent = csgraph.maximum_flow(room + limit * inlet, tap, sink)
        room = room + int(sent.flow_value) * inlet - sent.flow
        if sent.flow_value < limit:
            break
        if deadline.passed:
            return None
        growth = min(_MOST_GROWTH, deadline.remaining / max(time.monotonic() - began, 1e-3))
        limit = min(math.ceil(limit * growth), _UNCUTTABLE)
    leads_home = csgraph.breadth_first_order(room.T, sink, return_predecessors=False)
    return np.isin(np.arange(size), leads_home)
