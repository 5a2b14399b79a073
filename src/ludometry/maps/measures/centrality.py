"""Closeness, the betweenness of regions and of borders, and the farthest pairs.

Small maps run as plain Python, and so never wait for a compile. On the others a kernel searches
backwards from each region, so that every search adds to every region's figures.

source    a region from which one search runs
batch     sources that are searched as one job; batches are the units of a sample
credit    a region's share of the shortest paths that end at the sources
traffic   a border's share of them
distance  the sum of its distances to the sources, in the network's scaled costs
reached   how many of the sources it has a way to
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ludometry.core.budget import Deadline
from ludometry.core.notices import progress
from ludometry.errors import InputError
from ludometry.maps.network import Floats, Network, Pair, pair_rows

if TYPE_CHECKING:
    import networkx as nx

Numbers = NDArray[np.uint32]
MOST_PAIRS = 100_000
_STEPS_WITHOUT_COMPILING = 1_500_000
_FEWEST_JOURNEYS = 100
_STEPS_IN_A_BATCH = 20_000_000
_STEPS_IN_A_HURRIED_BATCH = 3_000_000
_HURRIED_SECONDS = 5
_FEWEST_BATCHES = 8
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Centrality:
    """Figures by place. `mean_distance` is NaN for a region from which there is no way out.

    `reached` counts the searched regions to which each has a way.
    `longest[v]` is the longest shortest path that ends at v, or 0 if v was not searched. If fewer
    than all regions were `searched`, `margins` has the half-widths of the 95% intervals of the mean
    distance, the betweenness and the traffic, which is in the order of the network's `pairs`.
    """

    mean_distance: Floats
    betweenness: Floats
    traffic: Floats
    reached: Floats
    longest: Floats
    searched: int
    margins: tuple[Floats, Floats, Floats] | None = None


def measure(network: Network, seconds: float) -> Centrality:
    """The plain way cannot stop early, but takes at most about a second."""
    small = network.size * network.steps <= _STEPS_WITHOUT_COMPILING
    return measure_plainly(network) if small else measure_compiled(network, seconds)


def measure_plainly(network: Network) -> Centrality:
    graph, everywhere = priced(network), range(network.size)
    passing = [0.0] * network.size
    crossing = dict.fromkeys(graph.edges, 0.0)
    for source in everywhere:
        for near, far, share in shares_from(graph, source, everywhere):
            crossing[near, far] += share
            if near != source:
                passing[near] += share
    traffic = [
        crossing.get((one, other), 0) + crossing.get((other, one), 0)
        for one, other in network.pairs().tolist()
    ]
    distances = network.distances(everywhere)
    reached = np.isfinite(distances)
    distances[~reached] = 0
    others = reached.sum(axis=1) - 1
    with np.errstate(invalid="ignore"):
        means = distances.sum(axis=1) / others
    return Centrality(
        mean_distance=means,
        betweenness=np.array(passing) / 2,
        traffic=np.array(traffic) / 2,
        reached=others,
        longest=distances.max(axis=0),
        searched=network.size,
    )


class _Sample:
    """Each region's and border's totals over the batches so far, and what their variances need."""

    def __init__(self, size: int, borders: int) -> None:
        self.size = size
        self.batches = 0
        self.searched = 0
        self.totals = np.zeros((3, size))  # Credit, distance and reached.
        self._squares = np.zeros((3, size))
        self._distance_by_reached = np.zeros(size)
        self.traffic = np.zeros(borders)
        self._traffic_squares = np.zeros(borders)

    def add(self, sums: Floats, traffic: Floats, sources: int) -> None:
        self.batches += 1
        self.searched += sources
        self.totals += sums
        self._squares += sums * sums
        _, distance, reached = sums
        self._distance_by_reached += distance * reached
        self.traffic += traffic
        self._traffic_squares += traffic * traffic

    def reached(self) -> Floats:
        _, _, reached = self.totals
        return np.asarray(reached)

    def mean_distance(self) -> Floats:
        _, distance, reached = self.totals
        return np.asarray(distance / reached)

    def betweenness(self) -> Floats:
        credit, _, _ = self.totals
        return self.scaled_up(credit)

    def scaled_up(self, shares: Floats) -> Floats:
        """Scale shares of paths up to all sources, with half for each direction."""
        return np.asarray(shares * self.size / self.searched / 2)

    def margins(self, ends_shares: Floats) -> tuple[Floats, Floats, Floats]:
        """Take the batches as drawn without replacement; a mean distance is a ratio of totals.

        `ends_shares` has a row for each border, with what it carries of each end's own paths.
        These two sources outweigh most others, so their scatter counts even if they were missed.
        """
        from scipy.special import stdtrit

        credit, _, reached = self.totals
        credit_squares, distance_squares, reached_squares = self._squares
        means = self.mean_distance()
        distance_scatter = (
            distance_squares - 2 * means * self._distance_by_reached + means**2 * reached_squares
        )
        share = self.searched / self.size
        of_ends = share * (ends_shares**2).sum(axis=1)
        freedom = self.batches - 1
        width = stdtrit(freedom, 0.975) * np.sqrt((1 - share) * self.batches / freedom)
        return (
            width * np.sqrt(np.maximum(distance_scatter, 0)) / reached,
            width * self.scaled_up(np.sqrt(self._scatter(credit, credit_squares))),
            width
            * self.scaled_up(np.sqrt(self._scatter(self.traffic, self._traffic_squares) + of_ends)),
        )

    def _scatter(self, shares: Floats, squares: Floats) -> Floats:
        """Give the batches' sum of squared deviations, for shares of paths.

        A region's or border's share comes mostly from a few sources near it. A sample that misses
        them looks too steady, so each also takes on the variance of a typical one.
        """
        scatter = np.maximum(squares - shares**2 / self.batches, 0)
        return scatter + np.median(scatter) if len(scatter) else scatter


def measure_compiled(network: Network, seconds: float) -> Centrality:
    """Search backwards from the regions in random order, so that stopping early leaves a sample."""
    deadline = Deadline(seconds)
    sweeper = _Sweeper(network)
    sample, longest = _search(network, sweeper, deadline)
    if not np.isfinite(sample.totals).all():
        raise InputError(
            "some regions are joined by more shortest paths than can be counted.", code="past_limit"
        )
    by_place = sweeper.number_of
    margins = None
    with np.errstate(invalid="ignore", divide="ignore"):
        means = sample.mean_distance()
        if sample.searched < network.size:
            degrees = np.diff(network.neighbours.indptr)
            ends_shares = network.size / degrees[network.pairs()]  # Roughly.
            of_distance, of_betweenness, of_traffic = sample.margins(ends_shares)
            margins = of_distance[by_place] / network.scale, of_betweenness[by_place], of_traffic
    return Centrality(
        mean_distance=means[by_place] / network.scale,
        betweenness=sample.betweenness()[by_place],
        traffic=sample.scaled_up(sample.traffic),
        reached=sample.reached()[by_place],
        longest=longest[by_place] / network.scale,
        searched=sample.searched,
        margins=margins,
    )


class _Sweeper:
    """Runs the kernel backwards along the arcs, on regions that are numbered afresh."""

    def __init__(self, network: Network) -> None:
        from ludometry.maps.measures.paths_kernel import PADDING, sweep

        self._sweep = sweep.fast
        order = csgraph.reverse_cuthill_mckee(network.links)  # Neighbours end up close in memory.
        self.number_of = np.argsort(order).astype(np.uint32)
        matrix = network.reversed().matrix[order][:, order].tocsr()
        matrix.sort_indices()
        self._starts = matrix.indptr.astype(np.uint32)
        self._tails = np.repeat(np.arange(network.size, dtype=np.uint32), np.diff(self._starts))
        self._heads = np.pad(matrix.indices.astype(np.uint32), (0, PADDING))
        self._costs = matrix.data.astype(np.float64) if network.weighted else np.zeros(0)
        pairs = network.pairs()
        self.borders = len(pairs)
        self._border_of = pair_rows(pairs, order[self._tails], order[matrix.indices])

    def __call__(
        self, sources: Numbers, ends: Numbers | None = None
    ) -> tuple[Floats, Floats, Floats]:
        ends = sources[:0] if ends is None else ends
        sums, by_arc, lengths = self._sweep(
            self._starts, self._tails, self._heads, self._costs, sources, ends
        )
        return sums, np.bincount(self._border_of, by_arc, self.borders).astype(float), lengths


def _search(network: Network, sweeper: _Sweeper, deadline: Deadline) -> tuple[_Sample, Floats]:
    """Also give each region's longest path."""
    from ludometry.core.compiled import in_parallel

    size = network.size
    sources = np.random.default_rng(0).permutation(size).astype(np.uint32)
    is_hurried = deadline.remaining < _HURRIED_SECONDS
    steps = _STEPS_IN_A_HURRIED_BATCH if is_hurried else _STEPS_IN_A_BATCH
    batch_size = max(1, min(size // 64, steps // network.steps))

    def batches() -> Iterator[Numbers]:
        for first in range(0, size, batch_size):
            if first >= _FEWEST_BATCHES * batch_size and deadline.passed:
                return
            yield sources[first : first + batch_size]

    sample = _Sample(size, sweeper.borders)
    longest = np.zeros(size)
    for sums, traffic, farthest in in_parallel(sweeper, batches()):
        batch = sources[sample.searched : sample.searched + len(farthest)]
        longest[batch] = farthest
        sample.add(sums, traffic, len(batch))
        progress("Measuring paths", max(sample.searched / size, deadline.spent))
    return sample, longest


def follow(network: Network, journeys: Sequence[Pair], deadline: Deadline) -> tuple[Floats, Floats]:
    """Send one traveller on each (from, to), split equally among its shortest paths.

    Give the lengths of those that there was time for, and each of the network's pairs' travellers.
    """
    small = len(journeys) * network.steps <= _STEPS_WITHOUT_COMPILING
    return (
        follow_plainly(network, journeys) if small else follow_compiled(network, journeys, deadline)
    )


def follow_plainly(network: Network, journeys: Sequence[Pair]) -> tuple[Floats, Floats]:
    graph, pairs = priced(network), network.pairs()
    arcs = [arc for start, end in journeys for arc in shares_from(graph, start, [end]) if arc[2]]
    tails, heads, shares = np.reshape(arcs, (-1, 3)).T
    rows = pair_rows(pairs, tails.astype(np.intp), heads.astype(np.intp))
    lengths = np.array([network.distances([start])[0, end] for start, end in journeys])
    return lengths, np.bincount(rows, shares, len(pairs)).astype(float)


def follow_compiled(
    network: Network, journeys: Sequence[Pair], deadline: Deadline
) -> tuple[Floats, Floats]:
    from ludometry.core.compiled import in_parallel

    sweeper = _Sweeper(network)
    starts, ends = sweeper.number_of[np.transpose(journeys)].copy()
    batches = network.batches(
        range(len(journeys)), "Following the tickets", deadline, least=_FEWEST_JOURNEYS
    )
    lengths, traffic = [], np.zeros(sweeper.borders)
    for _, crossed, found in in_parallel(lambda it: sweeper(ends[it], starts[it]), batches):
        lengths += found.tolist()
        traffic += crossed
    return np.array(lengths) / network.scale, traffic


def farthest_pairs(
    network: Network, longest: Floats, deadline: Deadline
) -> tuple[list[Pair], bool]:
    """List the (from, to) pairs at the greatest distance, each pair of regions once.

    Also say whether the list was finished in time.
    """
    if not network.matrix.nnz:
        return [], True
    diameter = longest.max()
    ends = np.flatnonzero(longest >= diameter * (1 - _ROUNDING)).tolist()
    backwards = network.reversed()
    pairs: dict[Pair, None] = {}  # A set that keeps its order.
    searched = 0
    for batch in backwards.batches(ends, "Listing the farthest pairs", deadline):
        searched += len(batch)
        for end, distances in zip(batch, backwards.distances(batch), strict=True):
            for start in np.flatnonzero(abs(distances - diameter) <= _ROUNDING * diameter).tolist():
                if start != end and (end, start) not in pairs:
                    pairs[start, end] = None
                if len(pairs) == MOST_PAIRS:
                    return list(pairs), True
    return list(pairs), searched == len(ends)


def priced(network: Network) -> nx.DiGraph:
    """Give whole costs that add up exactly, and free borders one that only breaks ties."""
    graph = network.digraph()
    graph.graph["weighted"] = network.weighted
    for _, _, arc in graph.edges(data=True):
        arc["weight"] = int(arc["weight"]) * network.size or 1
    return graph


def shares_from(
    graph: nx.DiGraph, source: int, ends: Container[int]
) -> Iterator[tuple[int, int, float]]:
    """Send one traveller to each of the ends, split equally among its shortest paths.

    Give (from, to, travellers) for each arc that lies on a shortest path out of the source.

    >>> import networkx as nx
    >>> square = nx.DiGraph([(0, 1), (0, 2), (1, 3), (2, 3)], weighted=False)
    >>> sorted(shares_from(square, 0, ends=[1, 3]))
    [(0, 1, 1.5), (0, 2, 0.5), (1, 3, 0.5), (2, 3, 0.5)]
    """
    import networkx as nx

    if graph.graph["weighted"]:
        before, nearest_first = nx.dijkstra_predecessor_and_distance(graph, source)
    else:
        before = nearest_first = nx.predecessor(graph, source)
    paths: dict[int, int] = {}
    for region in nearest_first:
        paths[region] = sum(map(paths.__getitem__, before[region])) or 1
    passing = dict.fromkeys(paths, 0.0)
    for far in reversed(paths):
        arriving = passing[far] + (far in ends)
        for near in before[far]:
            share = arriving * (paths[near] / paths[far])
            passing[near] += share
            yield near, far, share
