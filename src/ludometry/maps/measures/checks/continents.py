"""Continents that are empty or in pieces."""

from collections.abc import Iterator

import networkx as nx

from ludometry.core.words import listed
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map


def continent_faults(board: Map) -> Iterator[Finding]:
    seen = set()
    for piece in _continent_pieces(board):
        continent = board.regions[min(piece)].continent
        if continent in seen:
            names = [board.names[place] for place in sorted(piece)]
            message = f"{continent} is split: the rest of it has no border with {listed(names)}."
            yield about(board, "split_continent", "warning", message, *names)
        seen.add(continent)
    for name in board.continents:
        if name not in seen:
            yield Finding("empty_continent", "warning", (), f"The continent {name} has no regions.")


def _continent_pieces(board: Map) -> list[set[int]]:
    """List the parts that hang together without leaving their continent, largest first."""
    inland = nx.Graph()
    inland.add_nodes_from(at for at, region in enumerate(board.regions) if region.continent)
    for place in list(inland):
        continent = board.regions[place].continent
        near = board.adjacent[place]
        inland.add_edges_from(
            (place, other)
            for other in near
            if other > place and board.regions[other].continent == continent
        )
    return sorted(nx.connected_components(inland), key=len, reverse=True)
