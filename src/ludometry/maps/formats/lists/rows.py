"""Rows of a table or of plain text, in which spaces, arrows or a colon may part the names."""

import csv
import re
import sys
from collections.abc import Callable, Iterator
from typing import Literal

from ludometry.core.limits import BORDERS
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import (
    HEADER_WITHIN,
    Row,
    column_of,
    has_more_lines,
    lines_of,
    parse_number,
    read_table,
    without_total,
)
from ludometry.maps.formats.lists.arrows import ARROW, arrow_rows

Layout = Literal["cells", "arrows", "neighbours"]
"""How a row is to be read: by its columns, as `arrows.HEADINGS`, or as a region and its list."""

COMMENT = re.compile(r"#( (?!\d+$)|#|$|[A-Za-z]\S* \S+ \S)|//|%( |%|$)")
_RULE = re.compile(r"[-=:|+ ]*[-=]{2}[-=:|+ ]*$")
_NO_ROW = re.compile(f"{COMMENT.pattern}|{_RULE.pattern}")
BULLET = re.compile(r"^([-*•]|\d+[.)]) ")
_HYPHENATED = re.compile(r"\w+-\w+")
_SAMPLE = 500


def read_rows(source: Source, is_header: Callable[[Row], bool]) -> tuple[Layout, list[Row]]:
    """Split lines into cells, and leave out comments and ruled lines."""
    if has_more_lines(source, BORDERS + HEADER_WITHIN):
        raise source.error(f"it has too many rows: the limit is {BORDERS:,} borders.")

    def as_table(most: int | None = None) -> list[Row]:
        rows = read_table(source, is_header=is_header, most=most)
        if all(cell and not _NO_ROW.match(cell) for cell in set(column_of(rows, 0))):
            return rows
        return [row for row in rows if not _NO_ROW.match(row.cells[0] or row.cells[1])]

    in_workbook = is_spreadsheet(source.data)
    sample = (not in_workbook and as_table(_SAMPLE)) or as_table()
    if not sample:
        raise source.error("there is nothing in it but comments.")
    if in_workbook:
        return "cells", sample
    if any(len(row.cells) > 1 and is_header(row) for row in sample[:HEADER_WITHIN]):
        return "cells", as_table()

    # A lone word is a region, or a title, in any layout.
    telling = [row for row in sample if row.cells[1:] or not row.cells[0].isalnum()]

    def mostly(test: Callable[[Row], object]) -> bool:
        return 2 * sum(bool(test(row)) for row in telling) > len(telling)

    lines = _lines(source, bulleted=mostly(lambda row: BULLET.match(row.cells[0])))
    if mostly(_has_arrow):
        return "arrows", list(arrow_rows(list(lines)))
    if mostly(lambda row: re.match(r"[^:]+:( |$|[^\W\d])", row.cells[0])):
        return "neighbours", [Row(line, _at_colon(text)) for line, text in lines]
    if mostly(lambda row: len(row.cells) == 1 and _HYPHENATED.fullmatch(row.cells[0])):
        return "arrows", list(arrow_rows([(line, text.replace("-", "--")) for line, text in lines]))
    if mostly(_is_spaced) or _links_up_by_words(telling):
        return "cells", without_total(source, _spaced_rows(lines))
    return "cells", as_table()


def _lines(source: Source, *, bulleted: bool) -> Iterator[tuple[int, str]]:
    for line, raw in enumerate(lines_of(source), 1):
        text = tidy(raw.rstrip("\n,;"))
        if bulleted and (bullet := BULLET.match(text)):
            text = text[bullet.end() :]
        if text and not _NO_ROW.match(text):
            yield line, text


def _has_arrow(row: Row) -> bool:
    """A dash may also be part of a name, before a colon or in a table's cell."""
    first = BULLET.sub("", row.cells[0])
    arrow = ARROW.search(first.partition(": ")[0])
    return arrow is not None and not any(map(ARROW.search, row.cells[1:]))


def _is_spaced(row: Row) -> bool:
    """Spot cells that spaces separate, though one may hold a comma, as in "A B 1,5"."""
    words = row.cells[0].split()
    figures = sum(parse_number(word) is not None for word in words)
    decimal = (
        len(words) == 3 and words[2].isdigit() and len(row.cells) == 2 and row.cells[1].isdigit()
    )
    return len(row.cells) == 1 or figures > 1 or decimal or " {'" in row.cells[0]


def _links_up_by_words(rows: list[Row]) -> bool:
    """Spot "A B bus,taxi" on every line, where the commas are as regular as a table's."""
    starts = [row.cells[0].split() for row in rows]
    if any(len(words) != 3 for words in starts):
        return False
    kinds = {cell for row in rows for cell in row.cells[1:]}
    names_link = not {words[0] for words in starts}.isdisjoint(words[1] for words in starts)
    return names_link and not any(" " in kind for kind in kinds)


def _at_colon(line: str) -> tuple[str, ...]:
    region, colon, near = line.partition(" #")[0].partition(":")
    return (region.strip(), near.strip()) if colon else (region,)


def _spaced_rows(lines: Iterator[tuple[int, str]]) -> list[Row]:
    return [Row(line, tuple(map(sys.intern, _at_spaces(text)))) for line, text in lines]


def _at_spaces(line: str) -> list[str]:
    if not ('"' in line or "#" in line or "{" in line):
        return line.split()
    line, _, attributes = line.partition(" #")[0].partition(" {")  # NetworkX writes {'weight': 2}.
    cells = map(tidy, next(csv.reader([line], delimiter=" "))) if '"' in line else line.split()
    weight = attributes and re.search(r"'weight': ([^,}]+)", attributes)
    return [*cells, weight[1]] if weight else list(cells)
