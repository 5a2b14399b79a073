"""Nodes, edges and groups as a general graph format gives them, on their way to a `Draft`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import counted, listed, quoted, tidy
from ludometry.files.tables import parse_number
from ludometry.maps.formats.attributes import COSTS, NAMES, VALUES, first_of, region_from, texts_of
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Point, Ring

Texts = Mapping[str, str]
Say = Callable[[str], None]

_WORDS_FOR_NAME = {"name", "nom", "nombre", "nome", "naam", "navn", "namn", "nazwa"}
_SERIAL = re.compile("[n0-9:]+")  # As 7, or yEd's n0::n7.
_NEVER_NAMES = {
    "fill",
    "stroke",
    "color",
    "colour",
    "marker color",
    "continent",
    "terrain",
    "faction",
    "owner",
    "also in",
}
_NEVER_COSTS = {
    *("id", "edge id", "fid", "suid", "osmid", "key", "networkx key", "index"),
    *("source", "target", "from", "to", "route", "kind", "type", "one way", "oneway", "parallel"),
    *("r", "g", "b", "size", "width", "thickness", "opacity", "color", "colour"),
    *("stroke width", "stroke opacity", "name", "shared name"),
}


def name_attributes(
    nodes: Sequence[Texts], ids: Iterable[str], say: Say, *, ids_are_names: bool
) -> list[str]:
    """List the attributes that name a node, the best first. Failing all, its id does.

    Unusual attributes are tried only if the ids are mere numbers: those called a name of some
    sort, and unless `ids_are_names`, any text that tells the nodes apart.
    """
    usual = [name for name in NAMES if any(name in node for node in nodes)]
    while usual and len(nodes) > 2 and len({node.get(usual[0]) for node in nodes}) == 1:
        say(f"the {quoted(usual.pop(0))} is the same everywhere, so it is not taken for the name.")
    if usual or not all(map(_SERIAL.fullmatch, ids)):
        return usual
    telling = [name for name in (nodes[0] if nodes else ()) if _tells_apart(name, nodes)]
    likely = [name for name in telling if _WORDS_FOR_NAME.intersection(name.split())]
    likely += [name for name in telling if name == "id" or not ids_are_names]
    if likely and likely[0] != "id":
        say(f"regions are named by their {quoted(likely[0])}. To use another, call it 'name'.")
    elif not likely and not ids_are_names and nodes:
        say("the regions have no names, so they are numbered. Give each a 'name'.")
    return likely[:1]


def _tells_apart(name: str, nodes: Sequence[Texts]) -> bool:
    if name in _NEVER_NAMES or not all(name in node for node in nodes):
        return False
    values = {node[name] for node in nodes}
    return len(values) == len(nodes) and any(parse_number(value) is None for value in values)


def cost_attributes(edges: Sequence[Texts], usual: Sequence[str], say: Say) -> list[str]:
    """List the attributes that give an edge's cost, the best first. Failing all, it is 1.

    Those in `usual` come first, in that order. Otherwise, the only attribute of numbers is it.
    """
    counts = Counter(name for edge in edges for name in edge)
    known = [name for name in usual if name in counts]
    if "weight" in known and all(edge.get("weight", "1") in ("1", "1.0") for edge in edges):
        known.remove("weight")  # Gephi gives every edge this weight, asked or not.
    if len(known) > 1 and any(_is_in_doubt(edge, known) for edge in edges):
        others = listed(map(quoted, known[1:]), last="or")
        say(
            f"an edge's cost is its {quoted(known[0])}, or failing that its {others}. "
            "To use another attribute, call that one 'cost'."
        )
    return known or _only_numbers(edges, counts, say)


def _is_in_doubt(edge: Texts, known: Sequence[str]) -> bool:
    costs = {parse_number(edge[name]) for name in known if name in edge}
    return len(costs) > (1 if known[0] in edge else 0)


def _only_numbers(edges: Sequence[Texts], counts: Mapping[str, int], say: Say) -> list[str]:
    unfit = _NEVER_COSTS | {"weight"}
    for edge in edges:
        unfit.update([name for name in edge if name not in unfit and not _is_cost(edge[name])])
    numbers = [name for name in counts if name not in unfit]
    if len(numbers) > 1:
        say(
            f"edges have numbers under {listed(map(quoted, numbers))}, and none is taken for "
            "the cost. To use one, call it 'cost'."
        )
        return []
    for name in numbers:
        without = len(edges) - counts[name]
        rest = f" It is 1 for {counted(without, 'edge')} with none." if without else ""
        say(f"an edge's cost is its {quoted(name)}, the only attribute that holds numbers.{rest}")
    return numbers


def _is_cost(text: str) -> bool:
    number = parse_number(text)
    return number is not None and 0 <= number <= 1e15


Values = Mapping[Any, Any]
# Defaults let a small file give long attributes to every node, so they are counted as read.
_MOST_CHARACTERS = 3 * limits.FILE_BYTES


@dataclass(frozen=True, slots=True)
class Node:
    """Edges know a node by its `key`. Its `parent` is the key of the group that holds it.

    `shown_key` is its id as a person sees it, if that differs.
    """

    key: str
    line: int | None = None
    position: Point | None = None
    shape: tuple[Ring, ...] = ()
    parent: str | None = None
    is_group: bool = False
    shown_key: str = ""


@dataclass(frozen=True, slots=True)
class _Edge:
    source: str
    target: str
    texts: dict[str, str]
    one_way: bool
    line: int | None


class GraphBuilder:
    """Collects a whole graph, since what an attribute means depends on all who have it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names: dict[str, str] = {}
        """Each region's name by its node's key, once the draft is filled."""
        self.is_multigraph = False
        """Whether the file says that edges which look alike are parallel routes, not repeats."""
        self._nodes: list[tuple[Node, dict[str, str]]] = []
        self._edges: list[_Edge] = []
        self._values = 0
        self._characters = 0

    def say(self, message: str) -> None:
        notify(f"{self.draft.source.name}: {message}")

    def say_first_of(self, graphs: int) -> None:
        """Announce that only the first of so many graphs in the file is read."""
        if graphs > 1:
            self.say(
                f"there are {graphs:,} graphs, and only the first is read. "
                "Give each map a file of its own."
            )

    def describe(self, values: Values) -> None:
        """Take the attributes of the graph as a whole."""
        texts = texts_of(values)
        self.draft.name = texts.get("name", self.draft.name)
        self.draft.wraps = texts.get("wraps", "").lower() in ("true", "yes", "1")

    def add_node(self, node: Node, values: Values) -> None:
        self._nodes.append((node, self._texts(values)))
        limits.check_limit(len(self._nodes), limits.REGIONS + limits.CONTINENTS, "regions")

    def add_edge(
        self, source: str, target: str, values: Values, *, one_way: bool, line: int | None = None
    ) -> None:
        self._edges.append(_Edge(source, target, self._texts(values), one_way, line))
        # A border may be given once each way.
        limits.check_limit(len(self._edges) // 2, limits.BORDERS, "borders")

    def fill(self, *, costs: Sequence[str] = COSTS, ids_are_names: bool = True) -> Draft:
        """Put the graph into the draft, and give that."""
        self._add_regions(ids_are_names)
        self._add_borders(costs)
        return self.draft

    def _texts(self, values: Values) -> dict[str, str]:
        texts = texts_of(values)
        self._values += len(values)
        self._characters += sum(map(len, texts.values()))
        limits.check_limit(self._values, limits.VALUES, "attributes")
        limits.check_limit(self._characters, _MOST_CHARACTERS, "characters in attributes")
        return texts

    def _add_regions(self, ids_are_names: bool) -> None:
        groups = self._groups()
        ends = {key for edge in self._edges for key in (edge.source, edge.target)}
        if joined := [name for key, name in groups.items() if key in ends]:
            self.say(
                f"a group with edges of its own is also a region: {listed(joined)}. "
                "To avoid that, end those edges at its members."
            )
        regions = [each for each in self._nodes if each[0].key in ends or each[0].key not in groups]
        ids = (node.shown_key or node.key for node, _ in regions)
        naming = name_attributes(
            [texts for _, texts in regions], ids, self.say, ids_are_names=ids_are_names
        )
        self._drop_other_values([texts for _, texts in regions])
        given: dict[str, str] = {}
        for node, texts in regions:
            name = first_of(texts, *naming) or node.shown_key or node.key
            if given.setdefault(node.key, name) != name:
                message = f"two nodes have the id {quoted(node.key)}. Change one."
                raise self.draft.source.error(message, node.line)
            values = {"continent": groups.get(node.parent or "")} | texts | {"label": name}
            region = region_from(self.draft, name, values, node.line, node.position, node.shape)
            for continent in region.continents:
                self.draft.continents.setdefault(continent, None)
            self.names[node.key] = self.draft.add_region(region, node.line, distinct=True)
        limits.check_limit(len(self.draft.continents), limits.CONTINENTS, "continents")

    def _drop_other_values(self, nodes: Sequence[dict[str, str]]) -> None:
        """Other programs keep all sorts under "value", which must not stop a graph from opening."""
        for name in VALUES:
            odd = [texts.pop(name) for texts in nodes if not _is_value(texts.get(name, "0"))]
            if odd:
                self.say(
                    f"the {quoted(name)} of {counted(len(odd), 'node')} is no number, as "
                    f"{quoted(odd[0])}, so it is not read."
                )

    def _groups(self) -> dict[str, str]:
        """Give each group's name by its key, and note the bonuses."""
        parents = {node.parent for node, _ in self._nodes if node.parent}
        groups = {}
        for node, texts in self._nodes:
            if node.is_group or node.key in parents:
                groups[node.key] = name = first_of(texts, *NAMES) or tidy(node.key)
                if "bonus" in texts:
                    bonus = self.draft.number(texts["bonus"], "a bonus", node.line)
                    self.draft.continents[name] = bonus
        if groups:
            self.say(
                f"read {counted(len(groups), 'group')} of nodes as "
                f"{'a continent' if len(groups) == 1 else 'continents'}: {listed(groups.values())}."
            )
        if unknown := sorted(parents - groups.keys()):
            self.say(f"no node has the id of a parent: {listed(map(quoted, unknown))}.")
        return groups

    def _add_borders(self, usual_costs: Sequence[str]) -> None:
        draft = self.draft
        costs = cost_attributes([edge.texts for edge in self._edges], usual_costs, self.say)
        for edge in self._edges:
            cost = first_of(edge.texts, *costs)
            border = Border(
                self.names.get(edge.source, edge.source),
                self.names.get(edge.target, edge.target),
                cost=draft.number(cost, "a cost", edge.line) if cost else 1.0,
                kind=first_of(edge.texts, "route", "kind", "type") or None,
                one_way=edge.one_way or self._is_marked(edge, "one way", "oneway"),
            )
            parallel = self.is_multigraph or self._is_marked(edge, "parallel")
            draft.add_border(border, edge.line, parallel=parallel)

    def _is_marked(self, edge: _Edge, *names: str) -> bool:
        mark = first_of(edge.texts, *names)
        return bool(mark) and self.draft.flag(mark, names[0], edge.line)


def _is_value(text: str) -> bool:
    number = parse_number(text)
    return number is not None and abs(number) <= 1e15
