"""Brandes' sharing of shortest paths among arcs, in plain Python, for small maps and tickets."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from ludometry.maps.network import Network

if TYPE_CHECKING:
    import networkx as nx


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
