"""A graph as Graphviz holds it: what each statement does to nodes, edges and subgraphs.

Attributes are shared between their holders, so they are replaced and never changed in place.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from ludometry.core import limits

Values = Mapping[str, str]


@dataclass(slots=True)
class Node:
    number: int
    values: Values
    line: int


@dataclass(slots=True)
class Edge:
    tail: str
    head: str
    values: Values
    line: int


@dataclass(slots=True)
class Subgraph:
    """`own` holds what is set in it for "graph", "node" and "edge", and `defaults` what is in
    force there for the last two. `members` includes the nodes of the subgraphs within."""

    name: str
    parent: "Subgraph | None" = None
    own: dict[str, Values] = field(default_factory=dict)
    defaults: dict[str, Values] = field(default_factory=lambda: {"node": {}, "edge": {}})
    members: set[str] = field(default_factory=set)
    children: "dict[str | int, Subgraph]" = field(default_factory=dict)

    @property
    def values(self) -> Values:
        return self.own.get("graph", {})

    def lineage(self) -> "Iterator[Subgraph]":
        """Yield this subgraph and each that holds it."""
        scope: Subgraph | None = self
        while scope:
            yield scope
            scope = scope.parent


class Graph:
    def __init__(self, name: str, *, directed: bool, strict: bool) -> None:
        self.root = Subgraph(name)
        self.directed = directed
        self.strict = strict
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self._edges_by_identity: dict[tuple[str, str, str], Edge] = {}
        self._joined = 0
        self._copied = 0
        self._subgraphs = 0

    def open(self, name: str | None, parent: Subgraph) -> Subgraph:
        """Enter a subgraph. One that the parent already has keeps its nodes and defaults."""
        identity = len(parent.children) if name is None else name
        if identity not in parent.children:
            self._subgraphs += 1
            limits.check_limit(self._subgraphs, 2 * limits.REGIONS, "subgraphs")
            parent.children[identity] = Subgraph(name or "", parent)
        scope = parent.children[identity]
        for kind, inherited in parent.defaults.items():
            scope.defaults[kind] = self._merged(inherited, scope.own.get(kind, {}))
        return scope

    def set_defaults(self, kind: str, values: Values, scope: Subgraph) -> None:
        scope.own[kind] = self._merged(scope.own.get(kind, {}), values)
        if kind in scope.defaults:
            scope.defaults[kind] = self._merged(scope.defaults[kind], values)

    def mention(self, name: str, scope: Subgraph, line: int) -> None:
        """Put a node in a subgraph. Only a new one takes the defaults that are in force."""
        if name not in self.nodes:
            self.nodes[name] = Node(len(self.nodes), scope.defaults["node"], line)
            limits.check_limit(len(self.nodes), limits.REGIONS, "regions")
        for holder in scope.lineage():
            if name in holder.members:
                break
            holder.members.add(name)
            self._count_copies(1)

    def set_values(self, name: str, values: Values) -> None:
        self.nodes[name].values = self._merged(self.nodes[name].values, values)

    def join(
        self,
        tails: Collection[str],
        heads: Collection[str],
        values: Values,
        scope: Subgraph,
        line: int,
    ) -> None:
        """Join each tail to each head. An edge that is there already only takes the values."""
        if not (tails and heads):
            return
        self._joined += len(tails) * len(heads)
        limits.check_limit(self._joined, limits.BORDERS, "borders")
        with_defaults = self._merged(scope.defaults["edge"], values)
        key = "" if self.strict else values.get("key")
        for tail, head in product(self._in_order(tails), self._in_order(heads)):
            if key is not None and (known := self._find(tail, head, key)):
                known.values = self._merged(known.values, values)
                continue
            self.edges.append(Edge(tail, head, with_defaults, line))
            if key is not None:
                self._edges_by_identity[tail, head, key] = self.edges[-1]

    def _find(self, tail: str, head: str, key: str) -> Edge | None:
        known = self._edges_by_identity.get((tail, head, key))
        return known if known or self.directed else self._edges_by_identity.get((head, tail, key))

    def _in_order(self, names: Collection[str]) -> Collection[str]:
        """A subgraph gives its nodes in the order in which the graph first met them."""
        if isinstance(names, set):
            return sorted(names, key=lambda name: self.nodes[name].number)
        return names

    def _merged(self, old: Values, new: Values) -> Values:
        if not (old and new):
            return old or new
        self._count_copies(len(old))
        return {**old, **new}

    def _count_copies(self, count: int) -> None:
        self._copied += count
        limits.check_limit(self._copied, limits.VALUES, "attributes and members of subgraphs")
