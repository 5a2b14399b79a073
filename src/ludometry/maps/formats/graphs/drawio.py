"""draw.io's diagrams. Shapes are regions, lines that are fixed to two of them are borders."""

from collections import defaultdict
from dataclasses import dataclass, replace
from urllib.parse import unquote

from ludometry.core import limits
from ludometry.core.words import counted, listed, quoted, tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element, read_xml
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.formats.graphs.dot.labels import html_text
from ludometry.maps.formats.packed import BARE_DEFLATE, unpack
from ludometry.maps.model import Point

_DEEPEST = 50


@dataclass
class _Cell:
    """A shape, a line or a layer. `values` holds what the user added with Edit Data."""

    element: Element
    label: str
    values: dict[str, str]
    style: dict[str, str]
    line: int | None

    @property
    def parent(self) -> str:
        return self.element.get("parent")

    @property
    def is_shape(self) -> bool:
        return self.element.get("vertex") == "1"

    @property
    def is_edge(self) -> bool:
        return self.element.get("edge") == "1"

    @property
    def is_text(self) -> bool:
        return "text" in self.style or "edgeLabel" in self.style


def matches(root: Element) -> bool:
    """An SVG that draw.io can open again holds the whole diagram."""
    return root.tag in ("mxfile", "mxGraphModel") or root.get("content").startswith("<mxfile")


def read(source: Source, root: Element) -> Draft:
    builder = GraphBuilder(Draft(source))
    if root.tag == "svg":
        root = _inner_xml(source, root.get("content"))
    pages = root.named("diagram") or [root]
    if len(pages) > 1:
        first = quoted(tidy(pages[0].get("name")))
        builder.say(
            f"there are {len(pages):,} pages, and only the first is read, {first}. "
            "To read another, move it to the front."
        )
    _Page(builder, _cells(source, pages[0], has_lines=root.line > 0)).read()
    return builder.fill()


def _inner_xml(source: Source, text: str) -> Element:
    """Parse XML that the file holds as text. Its lines are not the file's, so it gets none."""
    inner = read_xml(replace(source, data=text.encode(), encoding="utf-8"))
    inner.line = 0
    return inner


def _cells(source: Source, page: Element, *, has_lines: bool) -> dict[str, _Cell]:
    if page.text and not page.children:
        packed = unpack(source, page.text, page.line, window=BARE_DEFLATE, most=limits.FILE_BYTES)
        page, has_lines = _inner_xml(source, unquote(packed.decode(errors="replace"))), False
    cells = {}
    for entry in (each for root in page.within("root") for each in root.children):
        element = next(entry.within("mxCell"), entry)
        values = {} if element is entry else dict(entry.attributes)
        settings = (part.partition("=") for part in element.get("style").split(";"))
        style = {name: value for name, _, value in settings}
        label = values.pop("label", element.get("value"))
        if values.pop("placeholders", "") == "1":
            parts = label.split("%")
            parts[1::2] = [values.get(name, f"%{name}%")[:200] for name in parts[1::2]]
            label = "".join(parts)
        is_html = style.get("html") == "1" or style.get("whiteSpace") == "wrap"
        label = html_text(label) if is_html else tidy(label)
        line = entry.line if has_lines else None
        cells[entry.get("id")] = _Cell(element, label, values, style, line)
    return cells


class _Page:
    def __init__(self, builder: GraphBuilder, cells: dict[str, _Cell]) -> None:
        self._builder = builder
        self._cells = cells
        self._edges = {key: cell for key, cell in cells.items() if cell.is_edge}
        self._ends = {key for edge in self._edges.values() for key in self._ends_of(edge)}
        self._children: dict[str, list[str]] = defaultdict(list)
        for key, cell in cells.items():
            if cell.is_shape:
                self._children[cell.parent].append(key)

    def read(self) -> None:
        self._add_shapes()
        loose = []
        for key, edge in self._edges.items():
            if len(ends := self._ends_of(edge)) == 2:
                self._add_edge(key, edge, ends)
            else:
                loose.append((edge, ends))
        for edge, ends in loose:
            names = [self._name(key) or key for key in ends]
            line = f"A line from {names[0]}" if names else "A line"
            message = f"{line} has a loose end, so it is no border. Drag the end onto a shape."
            self._builder.draft.report("missing_end", "warning", message, edge.line, *names)
        if loose:
            self._builder.say(f"left out {counted(len(loose), 'line')} with a loose end.")

    def _ends_of(self, edge: _Cell) -> list[str]:
        keys = (edge.element.get(end) for end in ("source", "target"))
        return [key for key in keys if key in self._cells and self._cells[key].is_shape]

    def _holders(self, key: str) -> list[str]:
        """Give the shapes and lines that hold a cell, the innermost first."""
        holders: list[str] = []
        while (key := self._cells[key].parent) in self._cells and len(holders) < _DEEPEST:
            if self._cells[key].is_shape or self._cells[key].is_edge:
                holders.append(key)
            else:
                break
        return holders

    def _bearer(self, key: str) -> str:
        """Give the cell that bears a cell's name: itself, or the one label within or beside it."""
        cell = self._cells[key]
        if cell.label:
            return key
        near = self._children.get(key, [])
        is_in_pair = cell.is_shape and len(self._children[cell.parent]) == 2 and self._holders(key)
        if not near and is_in_pair:
            near = self._children[cell.parent]
        labels = [each for each in near if each not in self._ends and self._cells[each].label]
        return labels[0] if len(labels) == 1 else key

    def _name(self, key: str) -> str:
        return self._cells[self._bearer(key)].label

    def _add_shapes(self) -> None:
        around = {holder for key in self._ends for holder in self._holders(key)}
        continents = {key for key in around if self._cells[key].label}
        wholes = self._edges.keys() | (self._ends - around)
        bearers = set(map(self._bearer, self._ends))
        captions = []
        for key, cell in self._cells.items():
            holders = self._holders(key)
            is_part = key in bearers or not wholes.isdisjoint(holders)
            stands_alone = cell.is_shape and cell.label and not is_part
            if key in self._ends or key in continents or (stands_alone and not cell.is_text):
                parent = next(filter(continents.__contains__, holders), None)
                node = Node(key, cell.line, self._centre(key), (), parent, key in continents)
                self._builder.add_node(node, cell.values | {"label": self._name(key)})
            elif stands_alone:
                captions.append(quoted(cell.label))
        if captions:
            self._builder.say(f"text that no line ends at is no region: {listed(captions)}.")

    def _centre(self, key: str) -> Point:
        """A shape is placed from the corner of the one that holds it."""
        draft = self._builder.draft

        def pair(key: str, across: str, down: str) -> Point:
            cell = self._cells[key]
            box = next(cell.element.within("mxGeometry"), cell.element)
            return draft.point(box.get(across, "0"), box.get(down, "0"), cell.line)

        width, height = pair(key, "width", "height")
        xs, ys = zip(*(pair(each, "x", "y") for each in (key, *self._holders(key))), strict=True)
        return sum(xs) + width / 2, sum(ys) + height / 2

    def _add_edge(self, key: str, edge: _Cell, ends: list[str]) -> None:
        style = edge.style
        at_tail = style.get("startArrow", "none") not in ("none", "")
        at_head = style.get("endArrow") not in ("none", "") and style.get("shape") != "link"
        one, other = reversed(ends) if at_tail and not at_head else ends
        values = edge.values | {"label": self._name(key)}
        self._builder.add_edge(one, other, values, one_way=at_tail != at_head, line=edge.line)
