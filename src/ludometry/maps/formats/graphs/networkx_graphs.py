"""To and from NetworkX's graphs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ludometry.files.source import Source
from ludometry.maps.document import ring_text
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.losses import GRAPHS_LACK, warn_of_losses
from ludometry.maps.model import Map, Region

if TYPE_CHECKING:
    import networkx as nx


def to_networkx(board: Map) -> nx.Graph:
    """Give a graph: directed if any border is one-way, and a multigraph if any run in parallel.

    Nodes are names, with x, y, continent, bonus, terrain, value, owner, impassable, faction and
    outline where they are set. Further continents are also_in, as JSON with their bonuses.
    Edges have weight and, where set, route. The further tracks of a double route have parallel.
    """
    warn_of_losses(board, "A NetworkX graph", GRAPHS_LACK)
    return _graph(board)


def _graph(board: Map) -> nx.Graph:
    import networkx as nx

    directed = any(border.one_way for border in board.borders)
    edges = list(_edges(board, directed))
    distinct = {edge[:2] if directed else frozenset(edge[:2]) for edge in edges}
    kinds = (
        (nx.Graph, nx.DiGraph) if len(distinct) == len(edges) else (nx.MultiGraph, nx.MultiDiGraph)
    )
    graph = kinds[directed](name=board.name, wraps=board.wraps)
    graph.add_nodes_from((region.name, _attributes(board, region)) for region in board.regions)
    graph.add_edges_from(edges)
    return graph


def _attributes(board: Map, region: Region) -> dict[str, Any]:
    bonus = board.continents.get(region.continent or "")
    further = {name: board.continents.get(name) for name in region.also_in}
    given = {
        **dict(zip("xy", map(float, region.position or ()), strict=False)),
        "continent": region.continent,
        "bonus": None if bonus is None else float(bonus),
        "also_in": json.dumps(further, ensure_ascii=False) if further else None,
        "terrain": region.terrain,
        "value": None if region.value is None else float(region.value),
        "owner": region.owner,
        "impassable": region.impassable or None,
        "faction": region.start,
        "outline": "; ".join(map(ring_text, region.shape)) or None,
    }
    return {name: value for name, value in given.items() if value is not None}


def _edges(board: Map, directed: bool) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Two-way borders come first, so that a reader pairs up their halves in order."""
    routes = set()
    for border in sorted(board.borders, key=lambda border: border.one_way):
        ways = [(border.source, border.target)]
        if directed and not border.one_way:
            ways.append((border.target, border.source))
        for way in ways:
            values: dict[str, Any] = {"weight": float(border.cost)}
            if border.kind:
                values["route"] = border.kind
            route = way if directed else frozenset(way), border.kind
            if route in routes:
                values["parallel"] = True
            routes.add(route)
            yield *way, values


def with_edge_ids(board: Map, format_name: str) -> nx.Graph:
    """Give a graph to write. NetworkX takes a parallel edge's key for its id, so none repeats."""
    warn_of_losses(board, format_name, GRAPHS_LACK)
    graph = _graph(board)
    if graph.is_multigraph():
        edges = list(graph.edges(data=True))
        graph.clear_edges()
        for key, (source, target, values) in enumerate(edges):
            graph.add_edge(source, target, key, **values)
    return graph


def from_networkx(graph: nx.Graph) -> Map:
    """Make a map from any kind of graph, with the attributes of `to_networkx` or a `pos`."""
    builder = GraphBuilder(Draft(Source("graph", b"graph")))
    builder.describe(graph.graph)
    builder.is_multigraph = graph.is_multigraph()
    keys = {node: str(number) for number, node in enumerate(graph)}
    for node, values in graph.nodes(data=True):
        place = values.get("pos")
        position = (
            None if place is None or isinstance(place, str) else (float(place[0]), -float(place[1]))
        )
        builder.add_node(Node(keys[node], position=position, shown_key=str(node)), values)
    for source, target, values in graph.edges(data=True):
        builder.add_edge(keys[source], keys[target], values, one_way=graph.is_directed())
    return builder.fill().finish()
