"""Adjacency matrices, with or without names. A number other than 0 is the cost."""

from collections.abc import Sequence

from ludometry.core.limits import BORDERS, check_limit
from ludometry.core.words import name_key, quoted
from ludometry.files.source import Source
from ludometry.files.tables import HEADER_WITHIN, Row, parse_number
from ludometry.maps.formats.structure.columns import Column, Table

_MARKS = dict.fromkeys(("x", "y", "yes", "true", "✓"), "1") | dict.fromkeys(
    ("", "-", ".", "no", "false", "inf"), "0"
)


def _value(cell: str) -> float | None:
    return parse_number(_MARKS.get(cell.lower(), cell))


def as_matrix(source: Source, rows: Sequence[Row], first_number: int = 1) -> Table | None:
    """Give a matrix as a table of its borders. With only one triangle filled, they are two-way."""
    grid = _grid(source, rows, first_number)
    if grid is None:
        return None
    names, body = grid
    entries = [(row.line, row.cells[0], "", "") for row in body]
    sides = set()
    for at, row in enumerate(body):
        if len(row.cells) > len(names) + 1:
            raise source.error("this row has more values than there are columns.", row.line)
        for column, cell in enumerate(row.cells[1:]):
            if cell == "0" or not names[column] or (cost := _value(cell)) == 0:
                continue
            if cost is None:
                raise source.error(f"an entry must be a number, not {quoted(cell)}.", row.line)
            entries.append((row.line, row.cells[0], names[column], _MARKS.get(cell.lower(), cell)))
            if name_key(row.cells[0]) != name_key(names[column]):
                sides.add(at < column - names[:column].count(""))
        check_limit(len(entries) // 2, BORDERS, "borders")
    lines, *cells = zip(*entries, strict=True)
    cells.append(tuple("yes" if len(sides) == 2 and target else "" for target in cells[1]))
    roles = zip(("from", "to", "cost", "one-way"), cells, strict=True)
    return Table(lines, [Column("matrix", each, role=role) for role, each in roles])


def _grid(source: Source, rows: Sequence[Row], first: int) -> tuple[list[str], list[Row]] | None:
    """Give the columns' names, and rows that begin with their own. A gap has an empty name."""
    start = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if len(row.cells) > 1), 0)
    below = rows[start + 1].cells if len(rows) > start + 3 else ("0",)
    if not below[0] and _value(below[-1]) is None:
        start += 1  # The header has two rows, and the lower one has the names.
    rows = rows[start:]
    if len(rows) < 2:
        return None
    header, *body = rows
    named = [row for row in body if row.cells[0]]
    has_corner = not header.cells[0] or sum(map(bool, header.cells)) > len(named)
    names = list(header.cells[has_corner:])
    if len(named) > 1 and sum(map(bool, names)) == len(named):
        agreeing = {name_key(row.cells[0]) for row in named} & set(map(name_key, names))
        # With a number in the corner, it may be a list of numbered regions.
        judged = rows if parse_number(header.cells[0]) is None else body[len(body) < 3 and 2 :]
        is_wide = any(len(row.cells) > len(named) for row in judged)
        if is_wide and 2 * len(agreeing) > len(named) and _holds_values(named, 1):
            return names, named
    if len(header.cells) == len(body) and _is_square(body):
        names = list(header.cells)
    elif _is_square(rows):
        names, body = [str(first + at) for at in range(len(rows))], list(rows)
    elif (
        not header.cells[0]
        and len(header.cells) > 3
        and _holds_values(body, 1)
        and (named and named[0].cells[0] in names)
    ):
        message = f"this matrix has {len(names)} columns and {len(body)} rows. They must match."
        raise source.error(message, header.line)
    else:
        return None
    return names, [Row(row.line, (name, *row.cells)) for name, row in zip(names, body, strict=True)]


def _holds_values(rows: Sequence[Row], first: int) -> bool:
    cells = [cell for row in rows[:20] for cell in row.cells[first:200]]
    return 5 * sum(_value(cell) is None for cell in cells) < len(cells) or not cells


def _is_square(rows: Sequence[Row]) -> bool:
    """Tell a bare matrix from a short list of numbered edges, by its diagonal or its 0s and 1s."""
    if len(rows) < 2 or any(len(r.cells) != len(rows) for r in rows) or not _holds_values(rows, 0):
        return False
    binary = all(_value(cell) in (0, 1) for row in rows[:20] for cell in row.cells)
    return binary or all(_value(row.cells[at]) == 0 for at, row in enumerate(rows))
