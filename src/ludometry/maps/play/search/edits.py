"""The edits to a map that a designer might accept."""

from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from scipy.spatial import Delaunay

from ludometry.core.words import did_you_mean, fold, quoted
from ludometry.errors import InputError
from ludometry.maps.drawing.layout import has_places, period_of, positions
from ludometry.maps.geometry import areas_of, sea_crossings
from ludometry.maps.model import Map, Spellings
from ludometry.maps.network import Floats, NamePair, Pair, network_of
from ludometry.maps.play.search_results import Edit
from ludometry.maps.play.setup import Setup

_BONUS_STEPS = (-2, -1, 1, 2, 3)
_LONGEST = 3.0  # A new border is at most so many times as long as the median one.
_FEWEST_NEIGHBOURS = 2
Lock = str | NamePair


class Locks:
    """What must stay: "borders", "bonuses", a continent's bonus, a region's borders, or a pair."""

    def __init__(self, board: Map, locks: Iterable[Lock]) -> None:
        self._regions: set[str] = set()
        self._continents: set[str] = set()
        self._pairs: set[frozenset[str]] = set()
        for lock in locks:
            if isinstance(lock, str):
                self._lock_name(board, lock)
            else:
                self._pairs.add(frozenset(board.region(name).name for name in lock))

    def _lock_name(self, board: Map, name: str) -> None:
        def named(names: Iterable[str], all_of_them: str) -> list[str]:
            if fold(name) == all_of_them:
                return list(names)
            return [found] if (found := Spellings(names, "name").find(name)) else []

        regions, continents = named(board.names, "borders"), named(board.continents, "bonuses")
        if not (regions or continents or fold(name) == "bonuses"):
            hint = did_you_mean(name, [*board.names, *board.continents, "borders", "bonuses"])
            raise InputError(
                f"there is no region or continent {quoted(name)}.{hint}", code="unknown_name"
            )
        self._regions.update(regions)
        self._continents.update(continents)

    def allow(self, edit: Edit) -> bool:
        return not (
            edit.subject in self._continents
            or self._regions.intersection(edit.regions)
            or frozenset(edit.regions) in self._pairs
        )


def possible_edits(setup: Setup) -> Iterator[Edit]:
    """List the edits of the whole map that bear on the part in play.

    Whether closing a border keeps the map whole is for `keeps_whole` to say.
    """
    board = setup.board
    for continent in board.members:
        bonus = board.continents.get(continent) or 0
        for step in _BONUS_STEPS:
            if bonus > 0 and bonus + step > 0:
                yield Edit("bonus", subject=continent, before=bonus, after=bonus + step)
    canals = {frozenset(canal.ends) for canal in setup.whole.canals.values()}
    for one, other in sorted(board.pairs):
        is_spare = min(len(board.adjacent[one]), len(board.adjacent[other])) > _FEWEST_NEIGHBOURS
        ends = board.names[one], board.names[other]
        if (
            is_spare
            and frozenset(ends) not in canals
            and all(end in setup.whole.places for end in ends)
        ):
            yield Edit("close_border", ends)
    for one, other in _near_pairs(setup.whole):
        ends = setup.whole.names[one], setup.whole.names[other]
        if all(end in board.places for end in ends):
            yield Edit("add_border", ends)


def keeps_whole(before: Setup, after: Setup, edit: Edit) -> bool:
    """Say whether the regions, and each continent within itself, hang together as they did."""
    if edit.kind != "close_border":
        return True
    one, other = (before.board.region(name) for name in edit.regions)
    shared = set(one.continents).intersection(other.continents)
    areas = [list(range(before.network.size)), *(before.board.members[name] for name in shared)]
    return all(
        after.network.count_pieces(area) == before.network.count_pieces(area) for area in areas
    )


def _near_pairs(board: Map) -> list[Pair]:
    """Find regions with no border that face each other across no other region or border.

    Where all have outlines, those are the walls and the short ways across the sea. On a map that
    does not place its regions, those two moves apart are near.
    """
    if all(region.shape for region in board.regions):
        return sorted({*board.walls, *sea_crossings(areas_of(board.regions))} - set(board.pairs))
    if not has_places(board):
        links = network_of(board).neighbours.astype(np.int32)
        near = set(zip(*(ends.tolist() for ends in (links @ links).nonzero()), strict=True))
        return sorted({pair for pair in near if pair[0] < pair[1]} - set(board.pairs))
    if len(board.regions) < 4 or not board.pairs:
        return []
    points = positions(board)
    # Where the map wraps, a second copy of it lies to the right, and `ends` may be in either.
    if board.wraps:
        points = np.vstack([points, points + period_of(points)])
    size = len(board.regions)
    corners = np.sort(Delaunay(points, qhull_options="QJ").simplices, axis=1)
    ends = np.unique(corners[:, [[0, 1], [0, 2], [1, 2]]].reshape(-1, 2), axis=0)
    borders = points[np.array(board.pairs)]
    longest = _LONGEST * float(np.median(_lengths(borders)))
    ends = ends[(ends[:, 0] < size) & (_lengths(points[ends]) <= longest)]
    drawn = shapely.STRtree(shapely.linestrings(borders[_lengths(borders) <= longest]))
    crossing, _ = drawn.query(shapely.linestrings(points[ends]), "crosses")
    pairs = np.sort(np.delete(ends, crossing, axis=0) % size, axis=1).tolist()
    return sorted({(one, other) for one, other in pairs if one != other} - set(board.pairs))


def _lengths(lines: Floats) -> Floats:
    return np.asarray(np.linalg.norm(lines[:, 0] - lines[:, 1], axis=1))
