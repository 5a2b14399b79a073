"""The grammar of DOT, with a method for each rule, and the graph that its statements build.

Attributes are shared between their holders, so they are replaced and never changed in place.

graph       [strict] (graph | digraph) [name] body
body        { statement [;] ... }
statement   (graph | node | edge) attributes
            name = name
            operand (-- | ->) operand ... [attributes]
operand     node, node ...
            [subgraph [name]] body
node        name [: port [: compass point]]
attributes  [name = name [, | ;] ...] ...
name        a word, a number, or strings joined by +
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, product

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps.formats.graphs.dot.lexer import Lexer, Token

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


_DEEPEST = 100
_NAMES = ("name", "string")


def parse(source: Source) -> Iterator[Graph]:
    """Yield each graph in the file."""
    lexer = Lexer(source)
    tokens = _Tokens(source, iter(lexer))
    while not tokens.take("end"):
        yield _Parser(tokens).graph
        tokens.take(";")
    if split := lexer.split_name:
        notify(
            f"{source.name}, line {split.line}: Graphviz may split a name that starts as "
            f'{quoted(split.text)} does, and so it is read here. Put it in "straight quotes".'
        )


class _Tokens:
    def __init__(self, source: Source, tokens: Iterator[Token]) -> None:
        self.source = source
        self._tokens = tokens
        self.next = next(tokens)

    def take(self, *kinds: str) -> Token | None:
        if self.next.kind not in kinds:
            return None
        taken = self.next
        self.next = next(self._tokens, taken)
        return taken

    def expect(self, *kinds: str, wanted: str = "") -> Token:
        if taken := self.take(*kinds):
            return taken
        found = "the end of the file" if self.next.kind == "end" else quoted(self.next.text)
        raise self.error(f"expected {wanted or kinds[0]}, but found {found}.")

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.next.line)

    def name(self) -> str:
        first = self.expect(*_NAMES, wanted="a name")
        parts = [first.text]
        while first.kind == "string" and self.take("+"):
            parts.append(self.expect("string", wanted="text in quotes after +").text)
        return first.text if len(parts) == 1 else "".join(parts)

    def optional_name(self) -> str | None:
        return self.name() if self.next.kind in _NAMES else None


class _Parser:
    """Reads one graph."""

    def __init__(self, tokens: _Tokens) -> None:
        self._tokens = tokens
        self._depth = 0
        strict = bool(tokens.take("strict"))
        kind = tokens.expect("graph", "digraph", wanted="a graph or the end of the file").kind
        self.graph = Graph(tokens.optional_name() or "", directed=kind == "digraph", strict=strict)
        self._body(self.graph.root)

    def _body(self, scope: Subgraph) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._tokens.error(f"subgraphs are nested too deeply: the limit is {_DEEPEST}.")
        self._tokens.expect("{")
        while not self._tokens.take("}"):
            if self._tokens.next.kind == "end":
                raise self._tokens.error("a } is missing. Is the file cut off?")
            if not self._tokens.take(";", ","):
                self._statement(scope)
        self._depth -= 1

    def _statement(self, scope: Subgraph) -> None:
        tokens = self._tokens
        line = tokens.next.line
        if keyword := tokens.take("graph", "node", "edge"):
            if tokens.next.kind != "[":
                raise tokens.error(
                    f"expected [ after {quoted(keyword.text)}. If that is a name, put it in quotes."
                )
            self.graph.set_defaults(keyword.kind, self._attributes(), scope)
        elif (name := tokens.optional_name()) is None:
            self._chain(self._operand(scope), scope)
        elif tokens.take("="):
            self.graph.set_defaults("graph", {name: tokens.name()}, scope)
        else:
            self._chain(self._nodes(name, scope, line), scope)

    def _chain(self, first: Collection[str], scope: Subgraph) -> None:
        operands = [first]
        lines = []
        while mark := self._edge_mark():
            lines.append(mark.line)
            operands.append(self._operand(scope))
        values = self._attributes()
        if len(operands) == 1 and isinstance(first, list):  # After a subgraph they do nothing.
            for name in first:
                self.graph.set_values(name, values)
        for (tails, heads), line in zip(pairwise(operands), lines, strict=True):
            self.graph.join(tails, heads, values, scope, line)

    def _edge_mark(self) -> Token | None:
        if self.graph.directed and self._tokens.next.kind == "--":
            raise self._tokens.error("a digraph has -> for its edges. Write: a -> b [dir=none]")
        if not self.graph.directed and self._tokens.next.kind == "->":
            raise self._tokens.error("only a digraph has ->. Write: a -- b [dir=forward]")
        return self._tokens.take("--", "->")

    def _operand(self, scope: Subgraph) -> Collection[str]:
        """Give a list of nodes, or a subgraph's own set, which may yet grow."""
        tokens = self._tokens
        if tokens.next.kind not in ("subgraph", "{"):
            line = tokens.next.line
            return self._nodes(tokens.name(), scope, line)
        name = tokens.optional_name() if tokens.take("subgraph") else None
        inner = self.graph.open(name, scope)
        self._body(inner)
        return inner.members

    def _nodes(self, first: str, scope: Subgraph, line: int) -> list[str]:
        tokens = self._tokens
        names = [first]
        while True:
            self.graph.mention(names[-1], scope, line)
            for _ in ("port", "compass point"):  # These say where on the node a line ends.
                if tokens.take(":"):
                    tokens.name()
            if not (tokens.take(",") and tokens.next.kind in _NAMES):
                return names
            line = tokens.next.line
            names.append(tokens.name())

    def _attributes(self) -> dict[str, str]:
        tokens = self._tokens
        values = {}
        while tokens.take("["):
            while not tokens.take("]"):
                name = tokens.name()
                if not tokens.take("="):
                    raise tokens.error(
                        f"expected = after {quoted(name)}. Put a value with spaces in quotes."
                    )
                values[name] = tokens.name()
                tokens.take(",", ";")
        return values
