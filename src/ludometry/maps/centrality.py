"""Closeness, betweenness and the farthest pairs."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from ludometry.maps.network import Floats, Network

MOST_PAIRS = 100_000


@dataclass(frozen=True)
class Centrality:
    """Figures by place. `mean_distance` is NaN for a region from which there is no way out.

    `longest[v]` is the longest shortest path that ends at v, as far as it is known.
    """

    mean_distance: Floats
    betweenness: Floats
    longest: Floats


def measure(network: Network) -> Centrality:
    graph, weight = network.digraph(), "weight" if network.weighted else None
    between = nx.betweenness_centrality(graph, normalized=False, weight=weight)
    distances = network.distances(range(network.size))
    reached = np.isfinite(distances)
    distances[~reached] = 0
    with np.errstate(invalid="ignore"):
        means = distances.sum(axis=1) / (reached.sum(axis=1) - 1)
    halves = np.array([between[place] / 2 for place in range(network.size)])
    return Centrality(means, halves, distances.max(axis=0))


def farthest_pairs(network: Network, longest: Floats) -> list[tuple[int, int]]:
    """List the (from, to) pairs at the greatest distance, each pair of regions once."""
    diameter, pairs = longest.max(), dict[tuple[int, int], None]()
    backwards = Network(network.matrix.T.tocsr(), network.scale, network.weighted)
    ends = np.flatnonzero(longest == diameter).tolist() if diameter else []
    for first in range(0, len(ends), 32):
        batch = ends[first : first + 32]
        for row, source in np.argwhere(backwards.distances(batch) == diameter).tolist():
            if (batch[row], source) not in pairs:
                pairs[source, batch[row]] = None
            if len(pairs) == MOST_PAIRS:
                return list(pairs)
    return list(pairs)
