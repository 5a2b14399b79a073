"""ODS. Calamine unfolds repeats before they can be counted, and tells of no merged cell."""

from dataclasses import replace

from ludometry.files.archives import Archive
from ludometry.files.workbooks.grid import Grid, SizeLimit, Span, Tab, as_text
from ludometry.files.workbooks.parts import Attributes, local, scan

_WIDEST = 16_384  # No program writes more columns.
_CELLS = ("table-cell", "covered-table-cell")
_NOT_CONTENT = ("annotation", "frame", "custom-shape", "shapes", "dde-links", "tracked-changes")


def read_tabs(archive: Archive, limit: SizeLimit) -> list[Tab]:
    content = _Content(limit)
    scan(archive.read("content.xml"), content.start, content.end, content.text)
    active = _active_name(archive)
    return [replace(tab, is_active=tab.name == active) for tab in content.tabs]


def _active_name(archive: Archive) -> str:
    settings: dict[str, str] = {}
    setting = ""

    def start(_: str, attributes: Attributes) -> None:
        nonlocal setting
        setting = attributes.get("config:name", "")

    def text(piece: str) -> None:
        settings.setdefault(setting, piece)

    if archive.has("settings.xml"):
        scan(archive.read("settings.xml"), start, text=text)
    return settings.get("ActiveTable", "")


def _count(attributes: Attributes, name: str) -> int:
    return max(1, int(attributes.get(name, 1)))


def _is_hidden(attributes: Attributes) -> bool:
    return attributes.get("visibility") in ("collapse", "filter")


def _value(cell: Attributes) -> str | None:
    """Give what a cell holds, unless that is the text which it shows."""
    if "value" in cell:
        return as_text(float(cell["value"]))
    if "date-value" in cell:
        return cell["date-value"].replace("T", " ")
    if "boolean-value" in cell:
        return cell["boolean-value"].capitalize()
    return cell.get("string-value")


class _Content:
    """A pass over all the sheets. Empty rows and cells are only counted, however often repeated."""

    def __init__(self, limit: SizeLimit) -> None:
        self.limit = limit
        self.tabs: list[Tab] = []
        self.style = ""
        self.hidden_styles: set[str] = set()
        self.grid = Grid()
        self.row = self.column = self.columns_declared = 0
        self.row_attributes: Attributes = {}
        self.cell_attributes: Attributes = {}
        self.cells: list[str] = []
        self.pieces: list[str] = []
        self.paragraphs_open = 0
        self.skipped_open = 0

    def start(self, tag: str, prefixed: Attributes) -> None:
        tag = local(tag)
        if self.skipped_open or tag in _NOT_CONTENT:
            self.skipped_open += 1
            return
        attributes = {local(name): value for name, value in prefixed.items()}
        if tag in _CELLS:
            self.cell_attributes, self.pieces = attributes, []
        elif tag in ("p", "h"):
            self.paragraphs_open += 1
        elif tag in ("s", "tab", "line-break"):  # Cells are tidied, so one space stands for any.
            self.limit.take(characters=_count(attributes, "c"))
            self.pieces.append(" ")
        elif tag == "table-row":
            self.row_attributes, self.cells, self.column = attributes, [], 0
        elif tag == "table-column":
            self._declare_columns(attributes)
        elif tag == "table":
            self._start_sheet(attributes)
        elif tag == "style":
            self.style = attributes.get("name", "")
        elif tag == "table-properties" and attributes.get("display") == "false":
            self.hidden_styles.add(self.style)

    def text(self, piece: str) -> None:
        if self.paragraphs_open and not self.skipped_open:
            self.pieces.append(piece)

    def end(self, tag: str) -> None:
        tag = local(tag)
        if self.skipped_open:
            self.skipped_open -= 1
        elif tag in ("p", "h"):
            self.paragraphs_open -= 1
            self.pieces.append("\n")
        elif tag in _CELLS:
            self._end_cell(self.cell_attributes)
        elif tag == "table-row":
            self._end_row(self.row_attributes)

    def _start_sheet(self, attributes: Attributes) -> None:
        grid = self.grid = Grid()
        self.row = self.columns_declared = 0
        is_visible = attributes.get("style-name") not in self.hidden_styles
        self.tabs.append(Tab(attributes.get("name", ""), is_visible, False, lambda: grid))

    def _declare_columns(self, attributes: Attributes) -> None:
        first = self.columns_declared
        self.columns_declared += _count(attributes, "number-columns-repeated")
        if _is_hidden(attributes):
            self.grid.hidden_columns.append(range(first, self.columns_declared))

    def _end_cell(self, attributes: Attributes) -> None:
        repeats = _count(attributes, "number-columns-repeated")
        if text := _value(attributes) or "".join(self.pieces).strip():
            gap = self.column - len(self.cells)
            self.limit.take(cells=gap + repeats, characters=repeats * len(text))
            self.limit.take(copies=max(0, self.column + repeats - _WIDEST))
            self.cells += [""] * gap + [text] * repeats
            height = _count(attributes, "number-rows-spanned")
            width = _count(attributes, "number-columns-spanned")
            if height * width > 1:
                span = Span(self.row, self.column, self.row + height, self.column + width)
                self.grid.merged.append(span)
        self.column += repeats

    def _end_row(self, attributes: Attributes) -> None:
        repeats = _count(attributes, "number-rows-repeated")
        if self.cells:
            characters = (repeats - 1) * sum(map(len, self.cells))
            self.limit.take(copies=(repeats - 1) * len(self.cells), characters=characters)
            for row in range(self.row, self.row + repeats):
                self.grid.put(row, self.cells.copy())
                if _is_hidden(attributes):
                    self.grid.hidden_rows.add(row)
        self.row += repeats
