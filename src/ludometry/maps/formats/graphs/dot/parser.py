"""The grammar of DOT, with a method for each rule.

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

from collections.abc import Collection, Iterator
from itertools import pairwise

from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps.formats.graphs.dot.graph import Graph, Subgraph
from ludometry.maps.formats.graphs.dot.lexer import Lexer, Token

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
