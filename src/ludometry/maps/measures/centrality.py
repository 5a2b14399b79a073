"""Closeness, the betweenness of regions and of borders, and the farthest pairs.

The searches run backwards from each region, so that every search adds to every region's figures.
Small maps take them all at once, in SciPy, and so never wait for a compile.

source    a region from which one search runs
batch     sources that are searched as one job; batches are the units of a sample
credit    a region's share of the shortest paths that end at the sources
traffic   a border's share of them
distance  the sum of its distances to the sources, in the network's scaled costs
reached   how many of the sources it has a way to
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph

from ludometry.core.budget import Deadline
from ludometry.core.compiled import in_parallel
from ludometry.core.notices import progress
from ludometry.errors import InputError
from ludometry.maps.measures.paths_kernel import PADDING, sweep
from ludometry.maps.measures.paths_matrix import sweep_at_once
from ludometry.maps.network import Floats, Network, Pair, pair_rows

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


def measure(network: Network, seconds: float, *, compiled: bool = False) -> Centrality:
    """Search backwards from the regions in random order, so that stopping early leaves a sample."""
    deadline = Deadline(seconds)
    sweeper = _Sweeper(network, network.size, compiled=compiled)
    sample, longest = _search(network, sweeper, deadline)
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


def _in_kernel(network: Network) -> Callable[[Numbers, Numbers], tuple[Floats, Floats, Floats]]:
    # Narrow numbers let more of the map fit in the processor's cache.
    narrow: type[np.unsignedinteger[Any]] = np.uint16 if network.size <= 1 << 16 else np.uint32
    tails, heads = (each.astype(narrow) for each in network.arcs())
    starts = network.matrix.indptr.astype(np.uint32)
    costs = network.matrix.data.astype(np.float64) if network.weighted else np.zeros(0)
    return partial(sweep.fast, starts, tails, np.pad(heads, (0, PADDING)), costs)


class _Sweeper:
    """Searches backwards along the arcs, on regions that are numbered afresh."""

    def __init__(self, network: Network, searches: int, *, compiled: bool) -> None:
        order = csgraph.reverse_cuthill_mckee(network.links)  # Neighbours end up close in memory.
        self.number_of = np.argsort(order).astype(np.uint32)
        matrix = network.reversed().matrix[order][:, order].tocsr()
        matrix.sort_indices()
        backwards = Network(matrix, network.scale, network.weighted)
        self.is_small = not compiled and searches * network.steps <= _STEPS_WITHOUT_COMPILING
        self._sweep = partial(sweep_at_once, backwards) if self.is_small else _in_kernel(backwards)
        pairs, (tails, heads) = network.pairs(), backwards.arcs()
        self.borders = len(pairs)
        self._border_of = pair_rows(pairs, order[tails], order[heads])

    def __call__(
        self, sources: Numbers, ends: Numbers | None = None
    ) -> tuple[Floats, Floats, Floats]:
        sums, by_arc, lengths = self._sweep(sources, sources[:0] if ends is None else ends)
        if not np.isfinite(sums).all():
            raise InputError(
                "some regions are joined by more shortest paths than can be counted.",
                code="past_limit",
            )
        return sums, np.bincount(self._border_of, by_arc, self.borders).astype(float), lengths


def _search(network: Network, sweeper: _Sweeper, deadline: Deadline) -> tuple[_Sample, Floats]:
    """Also give each region's longest path."""
    size = network.size
    sources = np.random.default_rng(0).permutation(size).astype(np.uint32)
    is_hurried = deadline.remaining < _HURRIED_SECONDS
    steps = _STEPS_IN_A_HURRIED_BATCH if is_hurried else _STEPS_IN_A_BATCH
    batch_size = size if sweeper.is_small else max(1, min(size // 64, steps // network.steps))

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


def follow(
    network: Network, journeys: Sequence[Pair], deadline: Deadline, *, compiled: bool = False
) -> tuple[Floats, Floats]:
    """Send one traveller on each (from, to), split equally among its shortest paths.

    Give the lengths of those that there was time for, and each of the network's pairs' travellers.
    """
    sweeper = _Sweeper(network, len(journeys), compiled=compiled)
    starts, ends = sweeper.number_of[np.array(journeys, int).reshape(-1, 2).T].copy()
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
