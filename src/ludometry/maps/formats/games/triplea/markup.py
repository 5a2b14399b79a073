"""Edits to an XML file that leave every other byte as it was.

span     where an element stands in the text: its start tag, and all up to its end tag
splice   a stretch of the text, and what replaces it
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from ludometry.files.source import Source
from ludometry.files.xml import Element

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!(?:[^<>"']|{_QUOTED})*+"""
    rf"""|(?P<end></[^>]*>)|(?P<start><(?:[^>"']|{_QUOTED})*+>)""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"\s+([^\s=]+)\s*=\s*({_QUOTED})")
_REST_OF_LINE = re.compile(r"[ \t]*(\r\n?|\n)")
_QUOTES = {'"': "&quot;", "'": "&apos;"}


@dataclass
class _Span:
    start: int
    tag_end: int
    end: int


def tag(kind: str, /, **attributes: str) -> str:
    """Write an element with no content.

    >>> tag("territory", name="Trinidad & Tobago")
    '<territory name="Trinidad &amp; Tobago"/>'
    """
    return f"<{kind}{''.join(_attribute(*each) for each in attributes.items())}/>"


def _attribute(name: str, value: str) -> str:
    return f" {name}={_in_quotes(value)}"


def _in_quotes(value: str, quote: str = '"') -> str:
    return quote + escape(value, quote=False).replace(quote, _QUOTES[quote]) + quote


def _in_order(element: Element) -> Iterator[Element]:
    yield element
    for child in element.children:
        yield from _in_order(child)


def _codec(data: bytes) -> str:
    """Give the encoding that an XML parser would take, if it gives the same bytes back."""
    for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if data.startswith(("\ufeff".encode(codec), "<".encode(codec))):
            return codec
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", data)
    codec = declared[1].decode() if declared else "utf-8"
    try:
        text = data.decode(codec)
        return codec if "<" in text and text.encode(codec) == data else "ascii"
    except (UnicodeError, LookupError):
        return "ascii"


class Markup:
    """Gathers edits to the elements under `root`, which was read from `source`."""

    def __init__(self, source: Source, root: Element) -> None:
        self._codec = _codec(source.data)
        self._text = source.data.decode(self._codec, "surrogateescape")
        line_end = re.search(r"\r\n?|\n", self._text)
        self._line_end = line_end[0] if line_end else ""
        self._spans = dict(zip(map(id, _in_order(root)), self._find_spans(), strict=True))
        self._step = self._indent(root.children[0]).removeprefix(self._indent(root))
        self._splices: list[tuple[int, int, str]] = []
        self._removed: set[int] = set()
        self._appended: dict[int, tuple[Element, list[str]]] = {}

    def _find_spans(self) -> list[_Span]:
        spans, unclosed = [], list[_Span]()
        for found in _MARKUP.finditer(self._text):
            if found["end"]:
                unclosed.pop().end = found.end()
            elif found["start"]:
                spans.append(_Span(found.start(), found.end(), found.end()))
                if not found[0].endswith("/>"):
                    unclosed.append(spans[-1])
        return spans

    def _blank_before(self, at: int) -> int:
        while at and self._text[at - 1] in " \t":
            at -= 1
        return at

    def _indent(self, element: Element) -> str:
        start = self._spans[id(element)].start
        return self._text[self._blank_before(start) : start]

    def remaining(self, element: Element) -> Iterator[Element]:
        """Go through an element and all within it, but for what has been removed."""
        return (each for each in _in_order(element) if id(each) not in self._removed)

    def remove(self, element: Element) -> None:
        """Take an element out, and its lines too if it has them to itself."""
        if id(element) in self._removed:
            return
        self._removed.update(map(id, _in_order(element)))
        span = self._spans[id(element)]
        start, rest = self._blank_before(span.start), _REST_OF_LINE.match(self._text, span.end)
        if rest and self._text[start - 1] in "\r\n":
            self._splices.append((start, rest.end(), ""))
        else:
            self._splices.append((span.start, span.end, ""))

    def set(self, element: Element, name: str, value: str | None) -> None:
        """Change or add an attribute, or with None remove it."""
        span = self._spans[id(element)]
        attributes = list(_ATTRIBUTE.finditer(self._text, span.start, span.tag_end))
        found = next((each for each in attributes if each[1] == name), None)
        if found and value is not None:
            self._splices.append((*found.span(2), _in_quotes(value, found[2][0])))
        elif found:
            self._splices.append((*found.span(), ""))
        elif value is not None:
            end = attributes[-1].end() if attributes else span.start + len(element.tag) + 1
            self._splices.append((end, end, _attribute(name, value)))

    def wrapped(self, empty_tag: str, lines: Sequence[str]) -> list[str]:
        """Give the lines of an element that holds these."""
        kind = re.split(r"[ /]", empty_tag[1:])[0]
        return [f"{empty_tag[:-2]}>", *(self._step + line for line in lines), f"</{kind}>"]

    def insert_after(self, element: Element, lines: Sequence[str]) -> None:
        end, indent = self._spans[id(element)].end, self._indent(element)
        if rest := _REST_OF_LINE.match(self._text, end):
            text = "".join(indent + line + rest[1] for line in lines)
            self._splices.append((rest.end(), rest.end(), text))
        else:
            text = "".join(self._line_end + indent + line for line in lines)
            self._splices.append((end, end, text))

    def append(self, parent: Element, lines: Sequence[str]) -> None:
        """Add to the end of what an element holds."""
        if lines:
            self._appended.setdefault(id(parent), (parent, []))[1].extend(lines)

    def _fill(self, parent: Element, lines: Sequence[str]) -> None:
        span, margin = self._spans[id(parent)], self._line_end + self._indent(parent)
        text = "".join(margin + self._step + line for line in lines)
        if span.tag_end == span.end:
            self._splices.append((span.end - 2, span.end, f">{text}{margin}</{parent.tag}>"))
        else:
            self._splices.append((span.tag_end, span.tag_end, text))

    def finish(self) -> bytes:
        """Make all the edits. One that lies inside a removed element goes with it."""
        for parent, lines in self._appended.values():
            if parent.children:
                self.insert_after(parent.children[-1], lines)
            else:
                self._fill(parent, lines)
        pieces, done = [], 0
        for start, end, new in sorted(self._splices, key=lambda splice: splice[:2]):
            if start >= done:
                pieces.append(self._text[done:start].encode(self._codec, "surrogateescape"))
                pieces.append(new.encode(self._codec, "xmlcharrefreplace"))
                done = end
        return b"".join([*pieces, self._text[done:].encode(self._codec, "surrogateescape")])
