"""GML, as NetworkX, igraph, Gephi and yEd write it."""

import re

from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node

_GRAPH = re.compile(r"(?m)^\s*graph\s*\[")
_MULTIGRAPH = re.compile(r"\bmultigraph\s+1\b")


def matches(text: str) -> bool:
    return bool(_GRAPH.search(text[:2000]) and re.search(r"\bnode\s*\[\s*\w+\s+[^=\s]", text))


def read(source: Source) -> Draft:
    import networkx as nx

    builder = GraphBuilder(Draft(source))
    builder.is_multigraph = bool(_MULTIGRAPH.search(source.text))
    # NetworkX would refuse an edge that comes twice, which is for the map's checks to report.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", source.text)
    text = _GRAPH.sub(r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.parse_gml(text, label="id")
    except Exception as error:  # NetworkX raises many kinds for damaged text.
        raise source.error(f"the GML is damaged: {str(error)[:200]}.") from None
    builder.describe(graph.graph)
    for key, values in graph.nodes(data=True):
        drawn = values.pop("graphics", None)
        place = {axis: drawn.get(axis) for axis in "xy"} if isinstance(drawn, dict) else {}
        builder.add_node(Node(str(key)), place | values)
    for one, other, values in graph.edges(data=True):
        builder.add_edge(str(one), str(other), values, one_way=graph.is_directed())
    return builder.fill()
