"""GEXF, Gephi's format, in which y grows upwards."""

import io
from collections.abc import Iterator

from ludometry.core import limits
from ludometry.core.words import listed
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.graphs.networkx_graphs import with_edge_ids
from ludometry.maps.model import Map


def read(source: Source, root: Element) -> Draft:
    graphs = root.named("graph")
    if not graphs:
        raise source.error("this GEXF has no <graph> in it.", root.line)
    graph = graphs[0]
    builder = GraphBuilder(Draft(source))
    builder.say_first_of(len(graphs))
    keywords = [each.text for meta in root.named("meta") for each in meta.named("keywords")]
    builder.describe({"name": graph.get("name"), "wraps": "wraps" in keywords})
    if graph.get("mode") == "dynamic":
        builder.say(
            "the graph changes over time. All its nodes and edges are read, with their last values."
        )
    _add_nodes(builder, graph)
    _add_edges(builder, graph)
    return builder.fill()


class _Columns:
    """The attributes that a graph declares for its nodes, or for its edges."""

    def __init__(self, graph: Element, kind: str) -> None:
        tables = [table for table in graph.named("attributes") if table.get("class") == kind]
        columns = [column for table in tables for column in table.named("attribute")]
        self._given = 0
        self._titles = {column.get("id"): column.get("title") for column in columns}
        self._defaults = {
            column.get("id"): default.text
            for column in columns
            for default in column.named("default")
        }

    def values(self, element: Element, *built_in: str) -> dict[str, str]:
        given = self._defaults | {
            value.get("for") or value.get("id"): value.get("value")
            for values in element.named("attvalues")
            for value in values.named("attvalue")
        }
        self._given += len(given)
        limits.check_limit(self._given, limits.VALUES, "attributes")
        own = {name: element.get(name) for name in built_in if element.get(name)}
        return own | {self._titles.get(key) or key: text for key, text in given.items() if text}


def _nested(holder: Element, parent: str | None = None) -> Iterator[tuple[Element, list[str]]]:
    """Yield each node with its parents, in whichever of the three ways they are given."""
    for nodes in holder.named("nodes"):
        for node in nodes.named("node"):
            listing = [
                each.get("for") for group in node.named("parents") for each in group.children
            ]
            parents = dict.fromkeys(filter(None, [parent, node.get("pid"), *listing]))
            yield node, list(parents)
            yield from _nested(node, node.get("id"))


def _add_nodes(builder: GraphBuilder, graph: Element) -> None:
    columns = _Columns(graph, "node")
    shared = []
    for node, parents in _nested(graph):
        key = node.required("id", builder.draft.source)
        position = None
        for place in node.named("position"):
            across, up = builder.draft.point(place.get("x"), place.get("y"), place.line)
            position = across, -up
        if len(parents) > 1:
            shared.append(node.get("label") or key)
        # NetworkX and Gephi repeat the id where there is no label.
        values = columns.values(node) if node.get("label") == key else columns.values(node, "label")
        builder.add_node(Node(key, node.line, position, parent=next(iter(parents), None)), values)
    if shared:
        builder.say(f"only the first of several parents is read for {listed(shared)}.")


def _add_edges(builder: GraphBuilder, graph: Element) -> None:
    source = builder.draft.source
    columns = _Columns(graph, "edge")
    for edge in graph.within("edge"):
        values = columns.values(edge, "weight", "kind", "label")
        way = edge.get("type").lower()
        if way not in ("directed", "undirected", "mutual"):
            # NetworkX writes any attribute called "type" here, such as a type of route.
            values = {"type": edge.get("type")} | values
            way = graph.get("defaultedgetype").lower()
        builder.add_edge(
            edge.required("source", source),
            edge.required("target", source),
            values,
            one_way=way == "directed",
            line=edge.line,
        )


def write(board: Map) -> str:
    import networkx as nx

    graph = with_edge_ids(board, "GEXF")
    out = io.BytesIO()
    for values in graph.nodes.values():
        if "x" in values:
            values["viz"] = {"position": {"x": values.pop("x"), "y": -values.pop("y"), "z": 0.0}}
    nx.write_gexf(graph, out)
    text = out.getvalue().decode()
    return text.replace("</meta>", "<keywords>wraps</keywords></meta>", 1) if board.wraps else text
