"""A map as numbered nodes and arcs, under one choice of how pieces move."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from ludometry.core.budget import Deadline
from ludometry.core.notices import notify, progress
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.maps.model import Map
    from ludometry.maps.movement import Movement

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Pair = tuple[int, int]
"""Two regions by place. A region's place is its index in `Map.regions`."""
NamePair = tuple[str, str]

T = TypeVar("T")

_STEPS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Network:
    """`matrix[i, j]` is the cost of the cheapest move from i to j, times `scale`.

    The scale makes all costs whole numbers, so that paths of equal length tie exactly. A free
    border is a stored 0, which `nonzero`, comparisons and sums of matrices all lose: `links` and
    `arcs` say where the borders are. The `impassable` regions have no arcs, and are in no piece.
    """

    matrix: sparse.csr_array
    scale: float
    weighted: bool
    impassable: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0])

    @cached_property
    def links(self) -> sparse.csr_array:
        """The matrix with a 1 for each arc, whatever it costs."""
        ones = np.ones(self.matrix.nnz, np.int8)
        return sparse.csr_array((ones, self.matrix.indices, self.matrix.indptr), self.matrix.shape)

    @cached_property
    def links_in(self) -> sparse.csr_array:
        """The links, with a row for each arc's head."""
        return self.links.T.tocsr()

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """The links, whichever way they run."""
        return self.links.maximum(self.links_in).tocsr()

    def pairs(self) -> Places:
        """Give a row for each pair of neighbours, in order, with the lower place first."""
        return np.column_stack(sparse.triu(self.neighbours, format="csr").nonzero())

    def arcs(self) -> tuple[Places, Places]:
        """Give each arc's tail and each arc's head, in the order of the tails."""
        return np.repeat(np.arange(self.size), np.diff(self.matrix.indptr)), self.matrix.indices

    @cached_property
    def one_way_pairs(self) -> list[Pair]:
        sources, targets = ((self.links - self.links.T) > 0).nonzero()
        return list(zip(sources.tolist(), targets.tolist(), strict=True))

    @property
    def is_symmetric(self) -> bool:
        """Say whether every border can be crossed both ways, at the same cost."""
        return not self.one_way_pairs and not (self.matrix != self.matrix.T).nnz

    def pieces(self, connection: str = "weak") -> list[list[int]]:
        """List the connected parts, largest first. "strong" ones are connected both ways."""
        count, labels = csgraph.connected_components(self.matrix, connection=connection)
        parts: list[list[int]] = [[] for _ in range(count)]
        for place, label in enumerate(labels.tolist()):
            if place not in self.impassable:
                parts[label].append(place)
        return sorted(filter(None, parts), key=lambda part: (-len(part), part[0]))

    def cut_off(self) -> list[int]:
        """List the regions that are not connected both ways to the largest part."""
        return [place for piece in self.pieces("strong")[1:] for place in piece]

    def count_pieces(self, places: Sequence[int]) -> int:
        """Count the parts of an area that are connected both ways, without leaving it."""
        inner = self.links[np.ix_(places, places)]
        return int(csgraph.connected_components(inner, connection="strong", return_labels=False))

    def distances(self, sources: Sequence[int]) -> Floats:
        """Give a row of distances for each source, infinite where there is no way."""
        return np.asarray(csgraph.dijkstra(self.matrix, indices=list(sources)) / self.scale)

    def distances_from_nearest(self, sources: Sequence[int]) -> Floats:
        nearest = csgraph.dijkstra(self.matrix, indices=list(sources), min_only=True)
        return np.asarray(nearest / self.scale)

    def reversed(self) -> Network:
        return replace(self, matrix=self.matrix.T.tocsr())

    def undirected(self) -> Network:
        """Make each border one move, both ways."""
        return replace(self, matrix=self.neighbours.astype(np.float64), scale=1, weighted=False)

    @property
    def usual_move(self) -> float:
        """The median cost of a move."""
        return float(np.median(self.matrix.data)) / self.scale if self.matrix.nnz else 1.0

    def search_limit(self, moves: float) -> float:
        """Scale a distance, with some slack so that rounding shuts out no path of that length."""
        return moves * self.scale + 0.01

    @property
    def steps(self) -> int:
        """The work of one search through the whole map."""
        return self.size + int(self.matrix.nnz)

    def batches(
        self, sources: Sequence[int], task: str, deadline: Deadline, *, least: int = 1
    ) -> Iterator[Sequence[int]]:
        """Deal out sources to search from, a moment's work at a time, and report the progress.

        This stops at the deadline, but not before `least` sources are dealt.
        """
        count = max(1, _STEPS_AT_ONCE // self.steps)
        for first in range(0, len(sources), count):
            if first >= least and deadline.passed:
                return
            progress(task, max(first / len(sources), deadline.spent))
            yield sources[first : first + count]

    def reach(self, moves: float, deadline: Deadline) -> list[int] | None:
        """Count, for each region, the others within this distance; or give None if time is up."""
        counts = []
        for sources in self.batches(range(self.size), "Counting regions in reach", deadline):
            near = csgraph.dijkstra(self.matrix, indices=sources, limit=self.search_limit(moves))
            counts += (np.isfinite(near).sum(axis=1) - 1).tolist()
        return counts if len(counts) == self.size else None


def once_per_map(work_out: Callable[[Map], T]) -> Callable[[Map], T]:
    """Keep a function's result for as long as its map lives. Callers must not change it."""
    results: dict[int, T] = {}  # By id, because a map cannot be hashed.

    @wraps(work_out)
    def recall(board: Map) -> T:
        key = id(board)
        if key not in results:
            results[key] = work_out(board)
            weakref.finalize(board, results.pop, key, None)
        return results[key]

    return recall


def network_of(board: Map, movement: Movement | None = None) -> Network:
    """Give the moves on a map that is already a movement's `usable` part.

    With no movement, give the map as it is drawn, with the borders of its impassable regions.
    """
    if movement is None:
        return _as_drawn(board)
    sources, targets, one_way = _border_columns(board)
    impassable = np.array([region.impassable for region in board.regions], bool)
    entering = movement.entry_costs(board)
    counts_costs = movement.counts_costs(board)
    weighted = counts_costs or entering is not None
    if not (weighted or impassable.any() or (movement.two_way and one_way.any())):
        return _as_drawn(board)
    tails, heads, crossed = _arcs(sources, targets, ~one_way | movement.two_way)
    costs = _costs(board)[crossed] if counts_costs else np.ones(len(tails))
    if entering is not None:
        costs *= np.array(entering)[heads]
    scale = _whole_scale(costs)
    passable = ~(impassable[tails] | impassable[heads])
    matrix = _cheapest_arcs(
        len(board.regions), tails[passable], heads[passable], (costs[passable] * scale).round()
    )
    return Network(matrix, scale, weighted, frozenset(np.flatnonzero(impassable).tolist()))


def pair_rows(pairs: Places, ones: NDArray[np.integer], others: NDArray[np.integer]) -> Places:
    """Find the rows of a network's `pairs` that hold these neighbours, either way round."""
    width = np.int64(pairs.max(initial=0)) + 1
    wanted = np.minimum(ones, others) * width + np.maximum(ones, others)
    return np.asarray(np.searchsorted(pairs[:, 0] * width + pairs[:, 1], wanted))


def tracks(board: Map) -> Places:
    """Count the parallel routes of each pair as drawn, in the direction that has more."""
    sources, targets, one_way = _border_columns(board)
    tails, heads, _ = _arcs(sources, targets, ~one_way)
    pairs = _as_drawn(board).pairs()
    directed_rows = 2 * pair_rows(pairs, tails, heads) + (tails > heads)
    return np.asarray(np.bincount(directed_rows, minlength=pairs.size).reshape(-1, 2).max(axis=1))


@once_per_map
def _as_drawn(board: Map) -> Network:
    sources, targets, one_way = _border_columns(board)
    tails, heads, _ = _arcs(sources, targets, ~one_way)
    return Network(_cheapest_arcs(len(board.regions), tails, heads, np.ones(len(tails))), 1, False)


@once_per_map
def _border_columns(board: Map) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
    """Give the borders' sources, their targets, and which are one-way."""
    places = board.places
    return (
        np.array([places[border.source] for border in board.borders], np.int64),
        np.array([places[border.target] for border in board.borders], np.int64),
        np.array([border.one_way for border in board.borders], bool),
    )


def _arcs(
    sources: NDArray[np.int64], targets: NDArray[np.int64], goes_back: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64], Places]:
    """Give each arc's tail, its head, and the number of the border that it crosses."""
    return (
        np.concatenate([sources, targets[goes_back]]),
        np.concatenate([targets, sources[goes_back]]),
        np.concatenate([np.arange(len(sources)), np.flatnonzero(goes_back)]),
    )


def _costs(board: Map) -> Floats:
    costs = np.array([border.cost for border in board.borders], np.float64)
    if (costs < 0).any():
        border = board.borders[int(costs.argmin())]
        raise InputError(
            f"the border between {border.source} and {border.target} costs {border.cost:g}. "
            "Give it a cost of 0 or more, or count moves instead.",
            field="weighted",
        )
    if (costs == 1).all():
        notify(
            f"{board.name} has no costs other than 1, so weighted distances just count borders. "
            "In a table of borders, head the column of costs 'cost'."
        )
    return costs


def _cheapest_arcs(
    size: int, tails: NDArray[np.int64], heads: NDArray[np.int64], costs: Floats
) -> sparse.csr_array:
    """Keep the cheapest of parallel arcs, whose costs SciPy would add up."""
    cells = tails * size + heads
    by_cell = np.argsort(cells)
    firsts = np.flatnonzero(np.diff(cells[by_cell], prepend=-1))
    cheapest = np.minimum.reduceat(costs[by_cell], firsts)
    kept = by_cell[firsts]
    ends = tails[kept].astype(np.int32), heads[kept].astype(np.int32)
    return sparse.csr_array((cheapest, ends), (size, size))


def _whole_scale(costs: Floats) -> float:
    """Find a power of ten that makes every cost whole, to twelve significant digits."""
    scale = 1.0
    while (np.abs(costs * scale - np.round(costs * scale)) > 1e-12 * costs * scale).any():
        scale *= 10
        if scale > 1e30:
            raise InputError(
                f"a cost of {costs[costs > 0].min():g} is too small to work with.", field="weighted"
            )
    return scale
