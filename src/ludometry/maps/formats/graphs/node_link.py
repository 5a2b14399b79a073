"""Lists of nodes and edges in JSON, as NetworkX, d3, Cytoscape and graphology write them."""

from collections.abc import Iterator
from typing import Any

from ludometry.core.words import quoted
from ludometry.files.source import Source
from ludometry.maps.formats.attributes import NAMES, first_of, id_text, texts_of
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.model import Point

Entry = dict[str, Any]
_EDGE_LISTS = ("edges", "links")
_ENDS = (("source", "target"), ("from", "to"))


def matches(data: Any) -> bool:
    """Other lists of nodes, as with edges under unusual names, are for `structure` to read."""
    if not isinstance(data, dict) or "continents" in data:
        return False
    if "elements" in data or "nodes" not in data:
        return "elements" in data
    match data.get("edges", data.get("links")):
        case [dict(first), *_]:
            return "data" in first or any(name in first for ends in _ENDS for name in ends)
        case None:
            return isinstance(data.get("adjacency"), list)
    return True


def read(source: Source, data: Entry) -> Draft:
    builder = GraphBuilder(Draft(source))
    nodes, edges = _lists(builder, data)
    for holder in ("data", "attributes", "graph"):
        if data.get(holder) and isinstance(data[holder], dict):
            builder.describe(data[holder])
    match data:
        case {"multigraph": True} | {"options": {"multi": True}}:
            builder.is_multigraph = True
    keys = [_key(node, place) for place, node in enumerate(nodes)]
    unread = ("data", "value") if _values_are_ids(nodes) else ("data",)
    for key, node in zip(keys, nodes, strict=True):
        parent = node.get("parent") if "data" in node else None  # Cytoscape's compound nodes.
        position = _position(builder.draft, node)
        values = {name: value for name, value in node.items() if name not in unread}
        builder.add_node(
            Node(key, position=position, parent=None if parent is None else id_text(parent)), values
        )
    ends = [_ends(source, edge, number) for number, edge in enumerate(edges, 1)]
    lookup = _lookup(builder, nodes, keys, {end for pair in ends for end in pair})
    directed = _is_directed(builder.draft, data, nodes)
    for edge, pair in zip(edges, ends, strict=True):
        one, other = (lookup.get(end, end) for end in pair)
        builder.add_edge(one, other, edge, one_way=_is_one_way(builder.draft, edge, directed))
    return builder.fill()


def _lists(builder: GraphBuilder, data: Entry) -> tuple[list[Entry], list[Entry]]:
    """Give the nodes and the edges, each with all its attributes side by side."""
    source = builder.draft.source
    lists = data if "nodes" in data else data.get("elements")
    if isinstance(lists, list):  # Cytoscape may mix the two in one list.
        elements = list(_entries(source, lists, "elements"))
        edges = [element for element in elements if "source" in element]
        if not edges:
            raise source.error("this JSON has no edges among its elements, so it is no map.")
        return [element for element in elements if "source" not in element], edges
    if not isinstance(lists, dict):
        raise source.error("the elements must be a list, or hold lists of nodes and edges.")
    nodes = list(_entries(source, lists.get("nodes"), "nodes"))
    if "adjacency" in lists:
        return nodes, list(_adjacent(source, data, nodes))
    names = [name for name in _EDGE_LISTS if name in lists]
    if not names:
        raise source.error("this JSON has nodes but no 'edges' or 'links', so it is no map.")
    names = [name for name in names if lists[name]] or names[:1]
    if len(names) > 1:
        builder.say("there are both 'edges' and 'links', and only the edges are read.")
    return nodes, list(_entries(source, lists[names[0]], names[0]))


def _entries(source: Source, items: Any, what: str) -> Iterator[Entry]:
    if isinstance(items, dict) and all(isinstance(item, dict) for item in items.values()):
        items = [item | {"id": key} for key, item in items.items()]
    if not isinstance(items, list):
        raise source.error(f"the {what} must be a list.")
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            inner = item.get("data", item.get("attributes"))
            beside = {name: value for name, value in item.items() if name != "attributes"}
            yield inner | beside if isinstance(inner, dict) else item
        elif what == "nodes" and isinstance(item, str | int):
            yield {"id": item}
        elif what in _EDGE_LISTS and isinstance(item, list) and len(item) in (2, 3):
            more = item[2] if len(item) == 3 else {}
            values = more if isinstance(more, dict) else {"weight": more}
            yield values | {"source": item[0], "target": item[1]}
        else:
            raise source.error(f"entry {number} of the {what} must be an object.")


def _adjacent(source: Source, data: Entry, nodes: list[Entry]) -> Iterator[Entry]:
    """Yield the edges of NetworkX's adjacency lists, which hold a two-way edge twice."""
    lists = data.get("adjacency")
    if not isinstance(lists, list) or len(lists) != len(nodes):
        raise source.error("'adjacency' must hold a list for each node.")
    listed = set()
    for node, near in zip(nodes, lists, strict=True):
        for edge in _entries(source, near, "adjacency"):
            one, other = str(node.get("id")), str(edge.get("id"))
            if data.get("directed") or (other, one) not in listed:
                listed.add((one, other))
                yield edge | {"source": node.get("id"), "target": edge.get("id")}


def _values_are_ids(nodes: list[Entry]) -> bool:
    """In writing for Cytoscape, NetworkX keeps each node itself as its "value"."""
    return all(
        "data" in node
        and (isinstance(node.get("value"), list) or str(node.get("value")) == node.get("id"))
        for node in nodes
    )


def _key(node: Entry, place: int) -> str:
    return id_text(node.get("id", node.get("key", place)))


def _position(draft: Draft, node: Entry) -> Point | None:
    match node:
        case {"position": {"x": x, "y": y}}:
            return draft.point(str(x), str(y), None)
        case {"pos": [x, y, *_]}:  # NetworkX's layouts have y growing upwards.
            across, up = draft.point(str(x), str(y), None)
            return across, -up
    return None


def _ends(source: Source, edge: Entry, number: int) -> list[str]:
    for names in _ENDS:
        ends = [edge.get(name) for name in names]
        # Once d3 has run, an edge holds its nodes themselves.
        ends = [end.get("id", end.get("index")) if isinstance(end, dict) else end for end in ends]
        if None not in ends:
            return list(map(id_text, ends))
    raise source.error(f"edge {number} needs a source and a target.")


def _lookup(
    builder: GraphBuilder, nodes: list[Entry], keys: list[str], ends: set[str]
) -> dict[str, str]:
    """Find how edges refer to nodes: by id, by name, or as in d3 by place in the list."""
    by_id = {key: key for key in keys}
    if ends <= by_id.keys():
        return by_id
    by_name = {first_of(texts_of(it), *NAMES): key for it, key in zip(nodes, keys, strict=True)}
    by_place = {str(place): key for place, key in enumerate(keys)}
    best = max(by_id, by_name, by_place, key=lambda lookup: len(ends & lookup.keys()))
    if best is not by_id and ends & by_id.keys():
        meaning = "names" if best is by_name else "places in the list of nodes, from 0"
        builder.say(
            f"no node has the id {quoted(min(ends - by_id.keys()))}, "
            f"so the ends of edges are read as {meaning}."
        )
    return best


def _is_directed(draft: Draft, data: Entry, nodes: list[Entry]) -> bool:
    """Say whether an edge is one-way if it does not say so itself."""
    match data:
        case {"directed": directed} if directed is not None:
            return draft.flag(str(directed), "directed", None)
        case {"options": {"type": "directed" | "mixed" | "undirected" as kind}}:
            return bool(kind != "undirected")
    # A graphology export without options is mixed: an edge is directed unless it says not.
    return "attributes" in data and all("key" in node and "id" not in node for node in nodes)


def _is_one_way(draft: Draft, edge: Entry, directed: bool) -> bool:
    if edge.get("undirected") is not None:
        return not draft.flag(str(edge["undirected"]), "undirected", None)
    if edge.get("directed") is not None:
        return draft.flag(str(edge["directed"]), "directed", None)
    return directed or edge.get("arrows") == "to"
