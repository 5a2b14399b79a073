"""The tokens of DOT, as https://graphviz.org/doc/info/lang.html defines them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ludometry.core.words import quoted
from ludometry.files.source import Source

GAP = r"(?:\s++|//[^\n]*+|\#[^\n]*+|/\*.*?\*/)*+"
"""A pattern for white space and comments."""
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_LETTER = r"(?:[A-Za-z_]|[^\0-\x7f])"
_TOKEN = re.compile(
    rf"""{GAP}(?:
        (?P<word>{_LETTER}(?:\w++|{_LETTER})*+)
      | (?P<mark>->|--|[{{}}\[\]=;,:+])
      | (?P<number>-?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++))
      | "(?P<string>(?:[^"\\]++|\\.)*+)"
      | (?P<html><)
      | (?P<end>\Z)
      | (?P<stray>/\*|.)
    )""",
    re.DOTALL | re.VERBOSE,
)
_RUNS_ON = re.compile(rf"(?!\s){_LETTER}|\.")
_ANGLE = re.compile("[<>]")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_STRING_ESCAPES = {'\\"': '"', "\\\n": ""}  # Other escapes mean something only in labels.


class Html(str):
    """The text of a string in angle brackets."""

    __slots__ = ()


class Token(NamedTuple):
    """`kind` is "name" if bare, "string" if in quotes or brackets, "end", or the token itself."""

    kind: str
    text: str
    line: int


class Lexer:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.split_name: Token | None = None
        """The first place where what looks like one name is two, as 1a is."""

    def __iter__(self) -> Iterator[Token]:
        text = self._source.text
        line = 1
        place = counted = 0
        while found := _TOKEN.match(text, place):
            kind = found.lastgroup or "end"
            line += text.count("\n", counted, found.start(kind))
            counted, place = found.start(kind), found.end()
            if kind == "html":
                place = self._end_of_html(counted, line)
                yield Token("string", Html(text[counted + 1 : place - 1]), line)
                continue
            runs_on = kind == "number" and _RUNS_ON.match(text, place)
            in_curly_quotes = kind == "word" and found[kind][0] in "“„"
            if (runs_on or in_curly_quotes) and not self.split_name:
                self.split_name = Token(kind, text[counted : place + 1].strip(), line)
            yield self._token(kind, found[kind], line)
            if kind == "end":
                return

    def _token(self, kind: str, text: str, line: int) -> Token:
        match kind:
            case "word":
                word = text.rstrip()  # Text that is copied from a page has no-break spaces.
                return Token(word.lower() if word.lower() in _KEYWORDS else "name", word, line)
            case "number":
                return Token("name", text, line)
            case "string":
                return Token("string", _ESCAPE.sub(_unescaped, text), line)
            case "mark":
                return Token(text, text, line)
            case "end":
                return Token("end", "", line)
        if text in ('"', "/*"):
            raise self._source.error(f"this {text} is never closed.", line)
        raise self._source.error(
            f"{quoted(text)} is out of place. If it is part of a name, put that in double quotes.",
            line,
        )

    def _end_of_html(self, start: int, line: int) -> int:
        depth = 0
        for angle in _ANGLE.finditer(self._source.text, start):
            depth += 1 if angle[0] == "<" else -1
            if depth == 0:
                return angle.end()
        raise self._source.error("this < is never closed.", line)


def _unescaped(escape: re.Match[str]) -> str:
    return _STRING_ESCAPES.get(escape[0], escape[0])
