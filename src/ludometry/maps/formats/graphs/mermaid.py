"""Mermaid's flowcharts, alone or in a Markdown document. Arrows count as they are drawn."""

import html
import re
from dataclasses import dataclass, field
from itertools import product

from ludometry.core import limits
from ludometry.core.words import counted, quoted, tidy
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.graphs.dot.labels import html_text

_OPENING = re.compile(
    r"\s*+(?:---[ \t]*\n(?P<front>(?:(?!---).*+\n){0,200}+)---[ \t]*\n)?"
    r"(?:\s++|%%\{(?s:.){0,5000}?\}%%|%%.*+)*+"
    r"(?:graph|flowchart(?:-elk)?)(?:[ \t]++(?:T[BD]|BT|LR|RL|[<>^v])(?=[\s;])|[ \t]*+(?=[\n;]))"
    r"(?!\s*[{\[])"  # DOT and GML open with the same word.
)
_FENCE = re.compile(r"(?m)^[ \t]*+(?:`{3,}+|~{3,}+|:::)[ \t]*+\{?mermaid\b.*\n")
_FENCE_END = re.compile(r"(?m)^[ \t]*+(?:```|~~~+[ \t]*$|:::[ \t]*$)")
_TITLE = re.compile(r"(?m)^title:(.*)")

_GAP = re.compile(r"(?:[\s;]++|%%\{(?s:.){0,5000}?\}%%|%%.*+)*+")
_STYLING = re.compile(
    r"(?:style|classDef|class|linkStyle|click|direction)[ \t]++(?![-=&~<])"
    r"[^\n;]*+(?:;[ \t]*+[\w-]++:[^\n;]*+)*+"
    r"|accDescr\s*+\{[^}]*+\}|acc(?:Title|Descr)[ \t]*+:.*+"
)
_SUBGRAPH = re.compile(
    r'subgraph\b[ \t]*+((?:"[^"]*+"|[^\n;\["])*+)(?:\[((?:"[^"]*+"|[^\]"])*+)\])?'
)
_END = re.compile(r"end(?=[ \t]*+(?:[\n;]|%%|\Z))")
_ID = re.compile(r"""[ \t]*+((?:[^\s\[\](){}<>|&;:@"~=%-]|-(?![->.])|:(?!::))++)""")
_SHAPE = re.compile(
    r'[ \t]*+(?:[\[>](?P<square>(?:"[^"]*+"|[^"\]])*+)\]++'
    r'|\(++(?P<round>(?:"[^"]*+"|[^")])*+)\)++'
    r'|\{++(?P<curly>(?:"[^"]*+"|[^"}])*+)\}++)'
)
_INNER_MARKS = re.compile(r"(?s)[\[(/\\](.*)[\])/\\]|\[(.*)|-(.*)-")
_CLASS = re.compile(r":::\w++(?:-\w++)*+")
_DATA = re.compile(r'@\{((?:"[^"]*+"|[^"}])*+)\}')
_LABEL = re.compile(r"""\blabel\s*:\s*("[^"]*"|'[^']*'|[^,\n]*)""")
_AND = re.compile(r"[ \t]*+&")
_LINK = re.compile(
    r"\s*+(?:\w++@)?(?P<tail>[xo<])?(?:"
    r"(?P<line>-{2,}+[xo>]|-{3,}+|={2,}+[xo>]|={3,}+|-?\.++-[xo>]?|~{3,}+)"
    r"|(?:--|==|-\.)(?P<text>(?:\"[^\"]*+\"|[^\n\"]){1,500}?)"
    r"(?P<rest>-{2,}+[xo>]|-{3,}+|={2,}+[xo>]|={3,}+|\.++-[xo>]?))"
    r'[ \t]*+(?:\|(?P<label>(?:"[^"]*+"|[^"|])*+)\|)?\s*+'
)
_STOP = re.compile(r"[ \t]*+(?:[\n;]|%%.*|\Z)")
_ENTITY = re.compile(r"&?#(\w{1,8});")


def matches(text: str) -> bool:
    return bool(_charts(text))


def _charts(text: str) -> list[re.Match[str]]:
    """Find the opening of each flowchart."""
    starts = [0, *(fence.end() for fence in _FENCE.finditer(text))] if "mermaid" in text else [0]
    return [found for start in starts[:1000] if (found := _OPENING.match(text, start))]


def read(source: Source) -> Draft:
    builder = GraphBuilder(Draft(source))
    charts = _charts(source.text)
    builder.say_first_of(len(charts))
    opening = charts[0]
    if title := _TITLE.search(opening["front"] or ""):
        builder.describe({"name": _words(title[1])})
    fence = _FENCE_END.search(source.text, opening.end()) if opening.start() else None
    _Chart(builder, source.text[: fence.start() if fence else None], opening.end()).read()
    return builder.fill()


def _words(label: str) -> str:
    """Give the words that are drawn for a label."""
    label = label.strip().strip('"')
    if label.startswith("`"):
        label = re.sub(r"[`*]", "", label)
    label = re.sub(r"\bfa[bklrs]?:fa-[\w-]+", "", label).replace("\\n", " ")
    return tidy(_ENTITY.sub(_character, html_text(label)))


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&#{entity[1]};" if entity[1].isdecimal() else f"&{entity[1]};")


@dataclass
class _Box:
    """A node or a subgraph."""

    line: int
    label: str = ""
    parent: str | None = None
    is_group: bool = False
    members: list[str] = field(default_factory=list)


class _Chart:
    def __init__(self, builder: GraphBuilder, text: str, start: int) -> None:
        self._builder = builder
        self._text = text
        self._at = start
        self._line = text.count("\n", 0, start) + 1
        self._boxes: dict[str, _Box] = {}
        self._open: list[str] = []
        self._link_ids: set[str] = set()
        self._links = self._invisible = 0

    def read(self) -> None:
        while self._take(_GAP) and self._at < len(self._text):
            self._statement()
        if self._open:
            line = self._boxes[self._open[-1]].line
            raise self._builder.draft.source.error("this subgraph has no 'end'.", line)
        if self._invisible:
            self._builder.say(f"left out {counted(self._invisible, 'invisible link')}.")
        for key, box in self._boxes.items():
            if key not in self._link_ids:
                node = Node(key, box.line, parent=box.parent, is_group=box.is_group)
                self._builder.add_node(node, {"label": box.label})

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._line += self._text.count("\n", self._at, found.end())
            self._at = found.end()
        return found

    def _need(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if found := self._take(pattern):
            return found
        rest = self._text[self._at : self._at + 80].partition("\n")[0].strip()
        message = f"expected {what}, not {quoted(rest) if rest else 'the end of the line'}."
        raise self._builder.draft.source.error(message, self._line)

    def _statement(self) -> None:
        if subgraph := self._take(_SUBGRAPH):
            key = _words(subgraph[1]) or f"subgraph {len(self._boxes) + 1}"
            box = self._box(key)
            box.is_group, box.label = True, _words(subgraph[2] or "")
            self._open.append(key)
        elif self._open and self._take(_END):
            self._close(self._open.pop())
        elif not self._take(_STYLING):
            self._chain()

    def _close(self, group: str) -> None:
        """As in Mermaid, a node is in the first subgraph to end that mentions it."""
        for key in self._boxes[group].members:
            if key != group and self._boxes[key].parent is None:
                self._boxes[key].parent = group

    def _box(self, key: str) -> _Box:
        if key not in self._boxes:
            self._boxes[key] = _Box(self._line)
            limits.check_limit(len(self._boxes), limits.REGIONS + limits.CONTINENTS, "regions")
        if self._open:
            self._boxes[self._open[-1]].members.append(key)
        return self._boxes[key]

    def _chain(self) -> None:
        before = self._nodes()
        while link := self._take(_LINK):
            after = self._nodes()
            self._join(before, after, link)
            before = after
        self._need(_STOP, "a link such as --- or -->, or a new line")

    def _nodes(self) -> list[str]:
        keys = [self._node()]
        while self._take(_AND):
            keys.append(self._node())
        return keys

    def _node(self) -> str:
        key = self._need(_ID, "a node, as A or A[Alaska]")[1]
        box = self._box(key)
        if shape := self._take(_SHAPE):
            label = shape[shape.lastgroup or 0]
            inner = _INNER_MARKS.fullmatch(label)
            box.label = _words(inner[inner.lastindex or 0] if inner else label)
        self._take(_CLASS)
        if (data := self._take(_DATA)) and (given := _LABEL.search(data[1])):
            box.label = _words(given[1].strip("'"))
        return key

    def _join(self, before: list[str], after: list[str], link: re.Match[str]) -> None:
        self._links += len(before) * len(after)
        limits.check_limit(self._links // 2, limits.BORDERS, "borders")
        if named := re.match(r"\s*(\w+)@", link[0]):
            self._link_ids.add(named[1])
        line = link["line"] or link["rest"]
        if line.startswith("~"):
            self._invisible += len(before) * len(after)
            return
        at_tail, at_head = bool(link["tail"]), line[-1] in "xo>"
        if at_tail and not at_head:
            before, after = after, before
        values = {"label": _words(link["label"] or link["text"] or "")}
        for ends in product(before, after):
            self._builder.add_edge(*ends, values, one_way=at_tail != at_head, line=self._line)
