"""Rows of a table or of plain text, in which spaces or arrows may stand between the names."""

import csv
import re
from collections.abc import Callable

from ludometry.core.limits import BORDERS
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import HEADER_WITHIN, Row, has_more_lines, parse_number, read_table

_ARROW = re.compile(r"(<->|->|--|↔|→| [-–—] )")
_COMMENT = re.compile(r"#( (?!\d+$)|#|$)|//|% ")
ONE_WAY = "->"


def read_rows(source: Source, is_header: Callable[[Row], bool]) -> list[Row]:
    """Split lines into cells. A one-way arrow leaves `ONE_WAY` as a third cell."""
    if has_more_lines(source, BORDERS + HEADER_WITHIN):
        raise source.error(f"it has too many rows: the limit is {BORDERS:,} borders.")
    rows = [
        row for row in read_table(source, is_header=is_header) if not _COMMENT.match(row.cells[0])
    ]
    if not rows:
        raise source.error("there is nothing in it but comments.")
    if is_spreadsheet(source.data) or any(
        len(row.cells) > 1 and is_header(row) for row in rows[:HEADER_WITHIN]
    ):
        return rows
    sample = rows[:500]

    def mostly(test: Callable[[Row], object]) -> bool:
        return 2 * sum(bool(test(row)) for row in sample) > len(sample)

    def split_with(split: Callable[[str], list[str]]) -> list[Row]:
        lines = list(source.lines())
        return [Row(row.line, tuple(map(tidy, split(tidy(lines[row.line - 1]))))) for row in rows]

    if mostly(lambda row: re.match(r"[^:]+:( |$)", row.cells[0])):
        header = Row(0, ("region", "neighbours"))
        return [header, *split_with(lambda line: re.split("[,;]", line.replace(":", ",", 1)))]
    if mostly(lambda row: len(row.cells) == 1 and _ARROW.search(row.cells[0])):
        return split_with(_at_arrow)
    if mostly(_is_spaced):
        return split_with(_at_spaces)
    return rows


def _is_spaced(row: Row) -> bool:
    """Spot cells that spaces separate, though one may hold a comma, as in "A B 1,5"."""
    words = row.cells[0].split()
    figures = sum(parse_number(word) is not None for word in words)
    decimal = (
        len(words) == 3 and words[2].isdigit() and len(row.cells) == 2 and row.cells[1].isdigit()
    )
    return len(row.cells) == 1 or figures > 1 or decimal or " {'" in row.cells[0]


def _at_arrow(line: str) -> list[str]:
    parts = _ARROW.split(line.rstrip(";"), maxsplit=1)
    if len(parts) == 1:
        return parts
    return [parts[0], parts[2], *([ONE_WAY] if parts[1] in ("->", "→") else [])]


def _at_spaces(line: str) -> list[str]:
    line, _, attributes = line.partition(" #")[0].partition(" {")  # NetworkX writes {'weight': 2}.
    weight = re.search(r"'weight': ([^,}]+)", attributes)
    return [*next(csv.reader([line], delimiter=" ")), *([weight[1]] if weight else [])]
