"""Edge lists: a border on each row."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from ludometry.core.limits import BORDERS, check_limit
from ludometry.core.notices import notify, progress
from ludometry.core.words import keyword, plain_number
from ludometry.files.tables import Row, column_of, without_thousands
from ludometry.files.writing import as_csv
from ludometry.maps.document import parallel_marks
from ludometry.maps.formats.draft import Draft, each_once
from ludometry.maps.formats.lists.columns import DIRECTIONS, Columns, choose_columns, find_ends
from ludometry.maps.formats.lists.lookalikes import refuse_other_pairs, refuse_tickets
from ludometry.maps.formats.lists.table import Table
from ludometry.maps.formats.losses import PARTS, warn_of_losses
from ludometry.maps.model import Map, many_borders

_Value = TypeVar("_Value")
_HEADER = ("from", "to", "cost", "type", "one_way")
_ROWS_AT_ONCE = 5_000
_MOST_TYPES = 20


def read(table: Table, cost_column: str | None) -> Draft:
    draft = Draft(table.source)
    draft.repeat_rules.rows_have_sides = True
    ends = find_ends(table)
    sources, targets = (column_of(table.body, at) for at in ends)
    check_limit(len(targets) - targets.count(""), BORDERS, "borders")
    _add_regions(draft, table.body, sources, targets)
    refuse_other_pairs(table, sources, targets)
    columns = choose_columns(table, ends, cost_column)
    if cost_column is None and _has_only_numbers_beside(table, columns):
        refuse_tickets(table, sources, targets)
    table.make_remarks()
    rows = _with_both_ends(draft, table.body, sources, targets)
    if columns.cost is not None:
        rows = without_thousands(table.source, rows, columns.cost)
        if "" in (costs := column_of(rows, columns.cost)) and any(costs):
            line = rows[costs.index("")].line
            notify(f"{table.source.name}, line {line}: a border with no cost is read as costing 1.")
    kinds = _route_types(table, columns)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        progress("Reading the borders", start / len(rows))
        _add_rows(draft, rows[start : start + _ROWS_AT_ONCE], columns, kinds)
    return draft


def _has_only_numbers_beside(table: Table, columns: Columns) -> bool:
    """Say whether each row is two names and a number, and none names a type of route."""
    is_priced = all(row.cell(columns.cost) for row in table.sample)
    return is_priced and not any(map(table.cells, columns.kinds))


def _add_regions(
    draft: Draft, rows: Sequence[Row], sources: Sequence[str], targets: Sequence[str]
) -> None:
    """Declare each region in the order, and with the line, of its first mention."""
    mentions = list(chain.from_iterable(zip(sources, targets, strict=True)))
    at = 0
    for name in filter(None, dict.fromkeys(mentions)):
        at = mentions.index(name, at)
        draft.mention(name, rows[at // 2].line)


def _with_both_ends(
    draft: Draft, rows: Sequence[Row], sources: Sequence[str], targets: Sequence[str]
) -> list[Row]:
    """Keep the rows that are borders. A name alone on its row only declares a region."""
    if all(sources) and all(targets):
        return list(rows)
    whole = []
    linked: set[str] = set()
    for row, source, target in zip(rows, sources, targets, strict=True):
        if source and target:
            whole.append(row)
            linked.add(source)
            linked.add(target)
        elif target or source in linked or (source and sum(map(bool, row.cells)) > 1):
            name = source or target
            message = f"This border of {name} has no other end, so it is left out."
            draft.report("missing_end", "warning", message, row.line, name)
            notify(f"{draft.source.name}, line {row.line}: {message[0].lower()}{message[1:]}")
    return whole


def _route_types(table: Table, columns: Columns) -> dict[str, tuple[str, ...]]:
    """Split each cell of route types. A slash or a plus may also be part of one type's name."""
    cells = {cell for at in columns.kinds for cell in column_of(table.body, at)}
    is_ours = table.header.cells[: len(_HEADER)] == _HEADER  # We write one type on each row.
    types = {}
    for cell in cells:
        parts = [part.strip() for part in re.split(r"[|,;/+]", cell, maxsplit=_MOST_TYPES)]
        if cells.isdisjoint(filter(None, parts)):
            parts = [part.strip() for part in re.split(r"[|,;]", cell, maxsplit=_MOST_TYPES)]
        types[cell] = tuple(filter(None, [cell] if is_ours else parts))
    return types


def _one_way_marks(
    draft: Draft, rows: Sequence[Row], lines: Sequence[int], columns: Columns
) -> list[bool]:
    def says_so(cell: str, line: int) -> bool:
        word = keyword(cell)
        if word in DIRECTIONS:
            return DIRECTIONS[word]
        return cell == "->" or draft.flag(cell, "one-way", line)

    def denies_two_way(cell: str, line: int) -> bool:
        return bool(cell) and not draft.flag(cell, "two-way", line)

    if columns.two_way is not None:
        return each_once(column_of(rows, columns.two_way), lines, denies_two_way)
    return each_once(column_of(rows, columns.one_way), lines, says_so)


def _add_rows(
    draft: Draft, rows: Sequence[Row], columns: Columns, types: dict[str, tuple[str, ...]]
) -> None:
    sources, targets = column_of(rows, columns.source), column_of(rows, columns.target)
    lines = list(map(attrgetter("line"), rows))
    costs = draft.costs(column_of(rows, columns.cost), lines)
    one_way = _one_way_marks(draft, rows, lines, columns)
    if not columns.kinds and columns.parallel is None and columns.tracks is None:
        draft.add_borders(many_borders(sources, target=targets, cost=costs, one_way=one_way), lines)
        return
    marks = draft.flags(column_of(rows, columns.parallel), "parallel", lines)
    telling = [column_of(rows, at) for at in (columns.tracks, *columns.kinds)]
    routes_of = cache(lambda tracks, *cells: _routes(tracks, cells, types))
    routes = [
        (at, kind, is_further or marks[at])
        for at, routes_on_row in enumerate(map(routes_of, *telling))
        for kind, is_further in routes_on_row
    ]
    places, kinds, parallel = zip(*routes, strict=True)

    def spread(values: Sequence[_Value]) -> list[_Value]:
        return list(map(values.__getitem__, places))

    borders = many_borders(
        spread(sources),
        target=spread(targets),
        cost=spread(costs),
        kind=kinds,
        one_way=spread(one_way),
    )
    draft.add_borders(borders, spread(lines), parallel=parallel)


def _routes(
    tracks: str, cells: Sequence[str], types: dict[str, tuple[str, ...]]
) -> list[tuple[str | None, bool]]:
    """List the type of each route on a row, and whether it runs beside another of that type."""
    kinds: list[str | None] = [kind for cell in cells for kind in types[cell]]
    if len(kinds) < 2:
        kinds = (kinds or [None]) * int(tracks or 1)
    return [(kind, kind in kinds[:at]) for at, kind in enumerate(kinds)]


def write(board: Map) -> str:
    """Write the borders; a region with none gets a row of its own."""
    warn_of_losses(board, "A table of borders", PARTS)
    marks = parallel_marks(board.borders)
    rows: list[tuple[object, ...]] = [(*_HEADER, "parallel")]
    for each, is_parallel in zip(board.borders, marks, strict=True):
        flags = ("yes" if flag else "no" for flag in (each.one_way, is_parallel))
        rows.append((each.source, each.target, plain_number(each.cost), each.kind or "", *flags))
    if not any(marks):
        rows = [row[:-1] for row in rows]
    alone = [(name,) for name, near in zip(board.names, board.adjacent, strict=True) if not near]
    return as_csv([*rows, *alone])
