"""XLSX. Calamine gives the values; a scan beforehand gives the size and what is hidden."""

import io
import posixpath
import re
from functools import lru_cache, partial

from python_calamine import CalamineWorkbook

from ludometry.files.archives import Archive
from ludometry.files.workbooks.grid import Grid, SizeLimit, Span, Tab, as_text
from ludometry.files.workbooks.parts import Attributes, elements, local, scan

_TRUE = ("1", "true")
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,7})\$?(\d{1,10})")


def read_tabs(archive: Archive, limit: SizeLimit) -> list[Tab]:
    workbook = archive.read("xl/workbook.xml")
    links = elements(archive.read("xl/_rels/workbook.xml.rels"), "Relationship")
    parts = {link["Id"]: posixpath.join("/xl", link["Target"]).lstrip("/") for link in links}
    views = elements(workbook, "workbookView")
    active = int(views[0].get("activeTab", 0)) if views else 0
    lengths = _shared_lengths(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(archive.data))

    def read(name: str, part: str) -> Grid:
        survey = _Survey(lengths)
        scan(archive.read(part), survey.start, text=survey.text)
        limit.take_area(survey.height, survey.width)
        limit.take(characters=survey.characters)
        if survey.height:
            values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for row, cells in enumerate(values):
                survey.grid.put(row, list(map(as_text, cells)))
        return survey.grid

    sheets = elements(workbook, "sheet")
    if len({sheet["name"] for sheet in sheets}) < len(sheets):
        raise ValueError("two sheets have one name")
    return [
        Tab(
            sheet["name"],
            is_visible=sheet.get("state", "visible") == "visible",
            is_active=at == active,
            read=partial(read, sheet["name"], parts[sheet["id"]]),
        )
        for at, sheet in enumerate(sheets)
        if sheet["id"]  # A macro module has none.
    ]


def _shared_lengths(archive: Archive) -> list[int]:
    """Measure the strings that cells refer to by number. Calamine copies one for each use."""
    lengths: list[int] = []

    def start(tag: str, _: Attributes) -> None:
        if local(tag) == "si":
            lengths.append(0)

    def text(piece: str) -> None:
        if lengths:
            lengths[-1] += len(piece)

    if archive.has("xl/sharedStrings.xml"):
        scan(archive.read("xl/sharedStrings.xml"), start, text=text)
    return lengths


@lru_cache(1000)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(letters.upper()[::-1]))


def _place(reference: str) -> tuple[int, int]:
    """Give a cell's row and column, from 1.

    >>> _place("AB7")
    (7, 28)
    """
    found = _REFERENCE.fullmatch(reference)
    if found is None:
        raise ValueError("no cell reference")
    return int(found[2]), _column(found[1])


class _Survey:
    """A pass over one sheet. A row or cell that gives no place follows the one before it."""

    def __init__(self, shared_lengths: list[int]) -> None:
        self.shared_lengths = shared_lengths
        self.grid = Grid()
        self.height = self.width = self.characters = 0
        self.row = self.column = 0
        self.is_shared = False

    def start(self, tag: str, attributes: Attributes) -> None:
        match local(tag):
            case "c":
                self.column += 1
                if "r" in attributes:
                    self.row, self.column = _place(attributes["r"])
                self.is_shared = attributes.get("t") == "s"
            case "v" | "is":  # Cells with nothing but a style take up no room.
                self.height = max(self.height, self.row)
                self.width = max(self.width, self.column)
            case "row":
                self.row, self.column = int(attributes.get("r", self.row + 1)), 0
                if attributes.get("hidden") in _TRUE:
                    self.grid.hidden_rows.add(self.row - 1)
            case "col" if attributes.get("hidden") in _TRUE:
                first, last = int(attributes["min"]), int(attributes["max"])
                self.grid.hidden_columns.append(range(first - 1, last))
            case "mergeCell" if ":" in attributes.get("ref", ""):
                (top, left), (bottom, right) = map(_place, attributes["ref"].split(":"))
                self.grid.merged.append(Span(top - 1, left - 1, bottom, right))

    def text(self, piece: str) -> None:
        if self.is_shared and not piece.isspace():
            number = int(piece) if piece.strip().isdecimal() else 0
            self.characters += sum(self.shared_lengths[number : number + 1])
