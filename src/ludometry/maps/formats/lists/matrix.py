"""Adjacency matrices, with or without names. A number other than 0 is the cost."""

from collections.abc import Sequence

from ludometry.core.limits import BORDERS, check_limit
from ludometry.core.words import name_key
from ludometry.files.source import Source
from ludometry.files.tables import HEADER_WITHIN, Row, parse_number
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Region

_MARKS = dict.fromkeys(("x", "y", "yes", "true", "✓"), "1") | dict.fromkeys(
    ("", "-", ".", "no", "false", "inf"), "0"
)
Grid = tuple[list[str], list[tuple[str, Row]]]


def _value(cell: str) -> float | None:
    return parse_number(_MARKS.get(cell.lower(), cell))


def find_grid(source: Source, rows: Sequence[Row]) -> Grid | None:
    """Give the columns' names and the named rows of values, if these rows are a matrix."""
    start = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if len(row.cells) > 1), 0)
    if (
        len(rows) > start + 3
        and not rows[start + 1].cells[0]
        and _value(rows[start + 1].cells[-1]) is None
    ):
        start += 1  # The header has two rows, and the lower one has the names.
    header, *body = rows = rows[start:]
    names = list(header.cells[-len(body) :]) if body else []
    if len(body) > 1 and len(header.cells) - len(body) in (0, 1):
        agreeing = {name_key(row.cells[0]) for row in body} & set(map(name_key, names))
        wide = any(len(row.cells) > len(body) for row in rows)
        if parse_number(header.cells[0]) is not None:  # It may be a list of numbered regions.
            wide = len(body) > 2 and any(len(row.cells) > len(body) for row in body)
        if wide and 2 * len(agreeing) > len(body) and _holds_values(body, 1):
            return names, [(row.cells[0], Row(row.line, row.cells[1:])) for row in body]
        if len(header.cells) == len(body) and _is_square(body):
            return names, list(zip(names, body, strict=True))
    if _is_square(rows):
        numbers = [str(number) for number in range(1, len(rows) + 1)]
        return numbers, list(zip(numbers, rows, strict=True))
    if not header.cells[0] and len(header.cells) > 3 and body and _holds_values(body, 1):
        columns = len(header.cells) - 1
        raise source.error(
            f"this matrix has {columns} columns and {len(body)} rows. They must match.", header.line
        )
    return None


def _holds_values(rows: Sequence[Row], first: int) -> bool:
    cells = [cell for row in rows[:20] for cell in row.cells[first:200]]
    return 5 * sum(_value(cell) is None for cell in cells) < len(cells) or not cells


def _is_square(rows: Sequence[Row]) -> bool:
    """Tell a bare matrix from a short list of numbered edges, by its diagonal or its 0s and 1s."""
    if (
        len(rows) < 2
        or any(len(row.cells) != len(rows) for row in rows)
        or not _holds_values(rows, 0)
    ):
        return False
    binary = all(_value(cell) in (0, 1) for row in rows[:20] for cell in row.cells)
    return binary or all(_value(row.cells[at]) == 0 for at, row in enumerate(rows))


def read(source: Source, grid: Grid) -> Draft:
    """A matrix with only one triangle filled is two-way."""
    draft = Draft(source)
    names, rows = grid
    entries = []
    for at, (name, row) in enumerate(rows):
        draft.add_region(Region(name), row.line)
        if len(row.cells) > len(names):
            raise source.error("this row has more values than there are columns.", row.line)
        for column, cell in enumerate(row.cells):
            if cell == "0":
                continue
            if cost := draft.number(_MARKS.get(cell.lower(), cell), "an entry", row.line):
                entries.append((at, column, cost))
        check_limit(len(entries) // 2, BORDERS, "borders")
    one_way = len({at < column for at, column, _ in entries if at != column}) == 2
    for at, column, cost in entries:
        draft.add_border(
            Border(rows[at][0], names[column], cost, one_way=one_way), rows[at][1].line
        )
    return draft
