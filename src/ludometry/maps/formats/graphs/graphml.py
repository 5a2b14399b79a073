"""GraphML, also as yEd writes it. NetworkX's reader would hide faults and their lines."""

import io
from collections.abc import Iterator
from itertools import combinations
from math import comb

from ludometry.core import limits
from ludometry.core.words import counted, quoted
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.graphs.dot.labels import html_text
from ludometry.maps.formats.graphs.networkx_graphs import with_edge_ids
from ludometry.maps.model import Map, Point


def read(source: Source, root: Element) -> Draft:
    graphs = root.named("graph")
    if not graphs:
        raise source.error("this GraphML has no <graph> in it.", root.line)
    builder = GraphBuilder(Draft(source))
    builder.say_first_of(len(graphs))
    reader = _Reader(builder, root.named("key"))
    builder.describe(reader.values(graphs[0]))
    reader.add_graph(graphs[0], None, "")
    if reader.hyperedges:
        builder.say(
            f"{counted(reader.hyperedges, 'hyperedge')}: each is read as a border between every "
            "two of its ends."
        )
    if reader.undeclared:
        builder.say('edges with no direction are read as two-way. Give the graph an "edgedefault".')
    if next(graphs[0].within("locator"), None):
        builder.say("a <locator> points to a part in another file, which is not read.")
    return builder.fill()


class _Reader:
    def __init__(self, builder: GraphBuilder, keys: list[Element]) -> None:
        self.hyperedges = 0
        self.undeclared = False
        self._builder = builder
        self._draft = builder.draft
        self._pairs = 0
        self._given = 0
        self._keys = {key.get("id"): key for key in keys}
        self._defaults: dict[str, dict[str, str]] = {}
        for key in keys:
            for default in key.named("default"):
                self._defaults.setdefault(key.get("for", "all"), {})[key.get("id")] = default.text

    def values(self, element: Element) -> dict[str, str]:
        given = self._defaults.get("all", {}) | self._defaults.get(element.tag, {})
        given |= {data.get("key"): data.text for data in element.named("data")}
        self._given += len(given)
        limits.check_limit(self._given, limits.VALUES, "attributes")
        values = {}
        for identity, text in given.items():
            key = self._keys.get(identity)
            # igraph writes NaN for a number that is not set.
            is_number = key and key.get("attr.type") in ("double", "float")
            if text and not (is_number and text.lower() == "nan"):
                values[key.get("attr.name", identity) if key else identity] = text
        return values

    def add_graph(self, graph: Element, parent: str | None, outer_default: str) -> None:
        default = graph.get("edgedefault", outer_default)
        if default not in ("directed", "undirected", ""):
            message = f"edgedefault must be directed or undirected, not {quoted(default)}."
            raise self._draft.source.error(message, graph.line)
        for element in graph.children:
            match element.tag:
                case "node":
                    self._add_node(element, parent)
                case "edge":
                    self._add_edge(element, default)
                case "hyperedge":
                    self._add_hyperedge(element)
            for inner in element.named("graph"):
                self.add_graph(
                    inner, element.get("id") if element.tag == "node" else parent, default
                )

    def _add_node(self, node: Element, parent: str | None) -> None:
        key = node.required("id", self._draft.source)
        is_group = bool(node.named("graph"))
        self._builder.add_node(
            Node(key, node.line, self._centre(node), parent=parent, is_group=is_group),
            {"label": _drawn_label(node)} | self.values(node),
        )

    def _centre(self, node: Element) -> Point | None:
        """yEd gives a node's box by its top left corner."""
        for box in _drawn(node, "Geometry", "RectD"):
            sizes = {name.lower(): value for name, value in box.attributes.items()}
            left, top, width, height = (
                self._draft.number(sizes.get(name, "0"), name, box.line)
                for name in ("x", "y", "width", "height")
            )
            return left + width / 2, top + height / 2
        return None

    def _add_edge(self, edge: Element, default: str) -> None:
        source, target = (edge.required(end, self._draft.source) for end in ("source", "target"))
        if arrows := next(_drawn(edge, "Arrows"), None):  # To yEd every edge is directed.
            at_source, at_target = (
                arrows.get(end, "none") != "none" for end in ("source", "target")
            )
            one_way = at_source != at_target
            if one_way and at_source:
                source, target = target, source
        elif edge.get("directed"):
            one_way = self._draft.flag(edge.get("directed"), "directed", edge.line)
        else:
            one_way = default == "directed"
            self.undeclared |= not default
        values = {"label": _drawn_label(edge)} | self.values(edge)
        self._builder.add_edge(source, target, values, one_way=one_way, line=edge.line)

    def _add_hyperedge(self, edge: Element) -> None:
        endpoints = edge.named("endpoint")
        if any(end.get("type", "undir") != "undir" for end in endpoints):
            raise self._draft.source.error(
                "a hyperedge with directions is not read. Write an edge for each of its ways.",
                edge.line,
            )
        ends = dict.fromkeys(end.required("node", self._draft.source) for end in endpoints)
        self._pairs += comb(len(ends), 2)
        limits.check_limit(self._pairs, limits.BORDERS, "borders")
        self.hyperedges += 1
        values = self.values(edge)
        for one, other in combinations(ends, 2):
            self._builder.add_edge(one, other, values, one_way=False, line=edge.line)


def _drawn(element: Element, *tags: str) -> Iterator[Element]:
    """Find what yEd draws for a node or edge itself, and not for those inside it."""
    for data in element.named("data"):
        for tag in tags:
            yield from data.within(tag)


def _drawn_label(element: Element) -> str:
    for label in _drawn(element, "NodeLabel", "EdgeLabel", "Label.Text", "Label"):
        if text := label.text or label.get("Text"):
            return html_text(text) if text.lower().startswith("<html>") else text
    return ""


def write(board: Map) -> str:
    import networkx as nx

    out = io.BytesIO()
    nx.write_graphml_xml(with_edge_ids(board, "GraphML"), out, named_key_ids=True)
    return out.getvalue().decode()
