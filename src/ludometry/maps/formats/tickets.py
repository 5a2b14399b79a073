"""A table with a row for each ticket: two regions, and the points for joining them."""

import re
from collections.abc import Sequence

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import keyword, quoted, tidy
from ludometry.errors import InputError, error_field
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import (
    HEADER_WITHIN,
    Row,
    column_of,
    has_more_lines,
    parse_number,
    without_thousands,
)
from ludometry.maps.formats.structure.columns import headed, is_header
from ludometry.maps.formats.structure.text import BULLET, splittings
from ludometry.maps.model import Map, Ticket

_POINTS = re.compile(r"\b(points?|pts|score|value|worth|reward|vps?|pays?|punkte)\b")
_POINTS_AT_THE_END = re.compile(r"[ :,=(\[–—-]+(\d+([.,]\d+)?)( ?(points?|pts))?[)\]]?$", re.I)
_JOINT = re.compile(r" to | ?[-–—↔→<=>/:,]+ ?| ")
_CELL_END = re.compile(r"[,;|\t]")
_LONGEST_LINE = 300
_MOST_COLUMNS = 50
_SAMPLE = 50
_FEWEST_TO_DOUBT = 8
_HOW = "A ticket is two regions and its points, as in: Denver,El Paso,4"


def read_tickets(
    file: PathLike | Source, board: Map, *, encoding: str | None = None
) -> tuple[Ticket, ...]:
    """Read a map's tickets from a table or a list, with or without a header or points.

    The two columns that name the map's regions are the ends, wherever they stand.
    """
    with error_field("tickets"):
        source = open_source(file, encoding=encoding)
        if has_more_lines(source, limits.TICKETS + HEADER_WITHIN):
            too_many = f"it has too many rows: the limit is {limits.TICKETS:,} tickets."
            raise source.error(too_many, code="past_limit")
        header, body = _header_and_body(_rows(source, board), board)
        if not body:
            raise source.error(f"there are no tickets in it. {_HOW}")
        start, end = _end_columns(header, body, board)
        points = _points_column(header, body, (start, end))
        paid = without_thousands(source, column_of(body, points), [row.line for row in body])
        ends = column_of(body, start), column_of(body, end)
        deck = tuple(_ticket(source, board, *each) for each in zip(body, *ends, paid, strict=True))
    if len(deck) >= _FEWEST_TO_DOUBT and all(_joins_neighbours(each, board) for each in deck):
        notify(f"{source.name}: every ticket joins two neighbours. Is this the list of routes?")
    return deck


def _joins_neighbours(ticket: Ticket, board: Map) -> bool:
    return board.places[ticket.end] in board.adjacent[board.places[ticket.start]]


def _rows(source: Source, board: Map) -> list[Row]:
    """Read a table's cells, or else lines that are written out."""
    layout, rows = max(
        splittings(source),
        key=lambda it: sum(cell in board for row in it[1][:_SAMPLE] for cell in row.cells[:9]),
        default=("", []),
    )
    if is_spreadsheet(source.data):
        return rows
    texts = source.text.split("\n")
    if layout == "cells" and rows and _CELL_END.search(texts[rows[-1].line - 1]):
        return rows
    by_line = {row.line: row for row in rows}
    return [_written_out(row, tidy(texts[line - 1]), board) for line, row in by_line.items()]


def _written_out(row: Row, text: str, board: Map) -> Row:
    """Split a line such as "Denver to El Paso (4)" where that gives the most names of the map."""
    text = BULLET.sub("", text)[:_LONGEST_LINE]
    paid = _POINTS_AT_THE_END.search(text)
    readings = [(text[: paid.start()], paid[1])] if paid else []
    splits = [
        (names[: joint.start()], names[joint.end() :], points)
        for names, points in (*readings, (text, ""))
        for joint in _JOINT.finditer(names)
    ]

    def regions_in(cells: Sequence[str]) -> int:
        return (cells[0] in board) + (cells[1] in board)

    best = max(splits, key=regions_in, default=None)
    return Row(row.line, best) if best and regions_in(best) else Row(row.line, row.cells[:3])


def _header_and_body(rows: list[Row], board: Map) -> tuple[Row, list[Row]]:
    """Titles and the header are the first rows that name no region and hold no ticket's points."""

    def is_ticket(row: Row) -> bool:
        cells = row.cells[:_MOST_COLUMNS]
        regions = sum(cell in board for cell in cells)
        if is_header(row) and regions < 2:
            return False
        has_points = len(cells) > 2 and any(parse_number(cell) is not None for cell in cells)
        return has_points or (len(cells) > 1 and regions > 0)

    first = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if is_ticket(row)), None)
    if first is None:
        first = sum(map(is_header, rows[:1]))
    header = max(reversed(rows[:first]), key=lambda row: len(row.cells), default=Row(0, ()))
    return header, [row for row in rows[first:] if row.cells != header.cells]


def _end_columns(header: Row, body: Sequence[Row], board: Map) -> tuple[int, int]:
    """Go by the headings, or else take the first two columns that mostly name regions."""
    starts, ends = headed(header, "from"), headed(header, "to")
    if starts and ends:
        return starts[0], ends[0]
    sample = body[:_SAMPLE]
    others = {*headed(header, "id"), *_headed_points(header)}
    named = [
        at
        for at in _columns(sample)
        if at not in others and 2 * sum(row.cell(at) in board for row in sample) >= len(sample)
    ]
    return (named[0], named[1]) if len(named) > 1 else (0, 1)


def _columns(rows: Sequence[Row]) -> range:
    return range(min(_MOST_COLUMNS, max(len(row.cells) for row in rows)))


def _headed_points(header: Row) -> list[int]:
    return [at for at in _columns([header]) if _POINTS.search(keyword(header.cells[at][:80]))]


def _points_column(header: Row, body: Sequence[Row], ends: tuple[int, int]) -> int | None:
    """Go by the headings, or else take a column of numbers: the first after the ends, if any."""
    sample = body[:_SAMPLE]
    numeric = [
        at
        for at in _columns(sample)
        if at not in headed(header, "id")
        and any(parse_number(row.cell(at)) is not None for row in sample)
    ]
    numeric.sort(key=lambda at: at < max(ends))
    return next((at for at in (*_headed_points(header), *numeric) if at not in ends), None)


def _ticket(source: Source, board: Map, row: Row, start: str, end: str, points: str) -> Ticket:
    if not (start and end):
        raise source.error(f"this row does not name two regions. {_HOW}", row.line)
    number = parse_number(points)
    if points and number is None:
        raise source.error(f"the points must be a number, not {quoted(points)}.", row.line)
    try:
        return Ticket(start, end, number).on(board)
    except InputError as error:
        raise source.error(str(error), row.line, code=error.code) from None
