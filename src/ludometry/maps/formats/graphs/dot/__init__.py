"""Graphviz's DOT, read as Graphviz draws it.

pydot gives no line numbers, and its time doubles with each nested subgraph.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ludometry.core.notices import notify
from ludometry.core.words import counted, listed
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.graphs.dot.labels import Labels
from ludometry.maps.formats.graphs.dot.lexer import GAP
from ludometry.maps.formats.graphs.dot.parser import Edge, Graph, Subgraph, Values, parse
from ludometry.maps.model import Point

_TITLE = rf'(?:(?:"(?:[^"\\]|\\.)*+"{GAP}\+?{GAP})++|<[^\n{{]*>|[^\s{{,;"/#]++)'
_START = re.compile(
    rf"{GAP}(?:strict\b{GAP})?(?:di)?graph\b{GAP}{_TITLE}?{GAP}\{{", re.IGNORECASE | re.DOTALL
)
_CHARSETS = {
    **dict.fromkeys(("latin1", "latin-1", "l1", "iso-ir-100"), "latin-1"),
    **dict.fromkeys(("iso-8859-1", "iso_8859-1", "iso8859-1"), "latin-1"),
    **dict.fromkeys(("big5", "big-5"), "big5"),
}
_LONGEST_STYLE = 200
# To Graphviz, len is an edge's length, and weight only how hard to try for it.
_COSTS = ("cost", "len", "distance", "length", "weight")
_ONLY_FOR_DRAWING = {
    *("arrowsize", "penwidth", "minlen", "fontsize", "fontcolor", "fillcolor", "showboxes"),
    *("labelangle", "labeldistance", "labelfontsize", "labelfontcolor", "labelfloat", "decorate"),
    *("pos", "lp", "xlp", "head_lp", "tail_lp", "headlabel", "taillabel", "constraint", "layer"),
    *("headport", "tailport", "headclip", "tailclip", "samehead", "sametail", "tooltip", "comment"),
}


def matches(text: str) -> bool:
    return bool(_START.match(text))


def read(source: Source) -> Draft:
    graphs = parse(source)
    graph = next(graphs)
    if declared := _in_declared_charset(source, graph):
        return read(declared)
    builder = GraphBuilder(Draft(source))
    builder.say_first_of(1 + sum(1 for _ in graphs))
    labels = Labels(graph.root.name)
    title = labels.text(graph.root.values.get("label", ""))
    own_name = "" if graph.root.name in ("G", "g") else graph.root.name
    builder.describe({"name": title or own_name, "wraps": graph.root.values.get("wraps")})
    edges = [edge for edge in graph.edges if not _is_invisible(edge.values)]
    if hidden := len(graph.edges) - len(edges):
        builder.say(f"left out {counted(hidden, 'invisible edge')}.")
    _add_nodes(builder, graph, edges, labels)
    for edge in edges:
        _add_edge(builder, edge, labels, graph.directed)
    return builder.fill(costs=_COSTS)


def _in_declared_charset(source: Source, graph: Graph) -> Source | None:
    """Give the file in the charset that it declares, if its encoding was guessed otherwise."""
    charset = _CHARSETS.get(graph.root.values.get("charset", "").lower())
    is_unicode = "\ufffd" not in source.data.decode(errors="replace") or b"\0" in source.data
    if source.encoding or not charset or is_unicode:
        return None
    declared = replace(source, encoding=charset)
    if declared.text == source.text:
        return None
    notify(f"{source.name} declares its charset, so it was read again as {charset}.")
    return declared


def _is_invisible(values: Values) -> bool:
    return "invis" in values.get("style", "")[:_LONGEST_STYLE]


def _add_nodes(builder: GraphBuilder, graph: Graph, edges: list[Edge], labels: Labels) -> None:
    continents = _continents(builder, graph, labels)
    ends = {name for edge in edges for name in (edge.tail, edge.head)}
    hidden = []
    for name, node in graph.nodes.items():
        if _is_invisible(node.values) and name not in ends:
            hidden.append(name)
            continue
        label = node.values.get("label", "\\N")
        is_record = node.values.get("shape", "").lower() in ("record", "mrecord")
        drawn = "" if label == "\\N" else labels.text(label, name, is_record=is_record)
        if not label or node.values.get("shape") == "point":
            drawn = labels.text(node.values.get("xlabel", ""), name) or drawn
        position = _position(builder.draft, node.values.get("pos", ""), node.line)
        builder.add_node(
            Node(name, node.line, position, shown_key=labels.text(name)),
            {"continent": continents.get(name), **node.values, "label": drawn, "id": None},
        )
    if hidden:
        builder.say(f"left out {counted(len(hidden), 'invisible node')}: {listed(hidden)}.")


def _position(draft: Draft, text: str, line: int) -> Point | None:
    if not text:
        return None
    x, _, rest = text.strip().rstrip("!").partition(",")
    across, up = draft.point(x, rest.partition(",")[0], line)
    return across, -up


def _continents(builder: GraphBuilder, graph: Graph, labels: Labels) -> dict[str, str]:
    """Give each node the innermost cluster that holds it; of several such, the first."""
    continents: dict[str, str] = {}
    shared = set()
    for number, cluster in enumerate(_clusters(graph.root), 1):
        title = labels.text(cluster.values.get("label", ""))
        title = title or labels.text(re.sub("(?i)^cluster[-_ ]*", "", cluster.name))
        title = title or f"cluster {number}"
        if bonus := cluster.values.get("bonus"):
            builder.draft.continents[title] = builder.draft.number(bonus, "a bonus", None)
        for name in cluster.members:
            if continents.setdefault(name, title) != title:
                shared.add(name)
    if shared:
        builder.say(
            f"more than one cluster holds {listed(sorted(shared))}. "
            "The continent is the innermost, or else the first."
        )
    return continents


def _clusters(scope: Subgraph, inherited: str = "") -> Iterator[Subgraph]:
    """Yield the clusters within a subgraph, each after those within it."""
    inherited = scope.values.get("cluster", inherited)
    for child in scope.children.values():
        yield from _clusters(child, inherited)
        # Bare braces inside a cluster inherit its flag, but nobody means them as a continent.
        has_name = child.name or child.values.get("label")
        flag = child.values.get("cluster", inherited if has_name else "").lower()
        if child.name.lower().startswith("cluster") or re.match("true$|yes$|0*[1-9]", flag):
            yield child


def _add_edge(builder: GraphBuilder, edge: Edge, labels: Labels, directed: bool) -> None:
    at_tail, at_head = _arrows(edge.values, directed)
    ends = (edge.head, edge.tail) if at_tail and not at_head else (edge.tail, edge.head)
    values = {name: value for name, value in edge.values.items() if name not in _ONLY_FOR_DRAWING}
    if "label" in values:
        values["label"] = labels.text(values["label"])
    builder.add_edge(*ends, values, one_way=at_tail != at_head, line=edge.line)


def _arrows(values: Values, directed: bool) -> tuple[bool, bool]:
    """Say whether an arrow is drawn at an edge's tail, and at its head."""
    way = values.get("dir")
    if way not in ("forward", "back", "both", "none"):
        way = "forward" if directed else "none"
    if re.fullmatch(r"0\.?0*|\.0+", values.get("arrowsize", "")):
        way = "none"
    return (
        way in ("back", "both") and values.get("arrowtail") != "none",
        way in ("forward", "both") and values.get("arrowhead") != "none",
    )
