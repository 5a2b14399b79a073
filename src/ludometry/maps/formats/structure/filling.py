"""Putting the columns into a draft, by their roles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TypeVar

from ludometry.core import limits
from ludometry.core.notices import notify, progress
from ludometry.core.words import keyword, quoted
from ludometry.files.tables import without_thousands
from ludometry.maps.formats.draft import Draft, each_once
from ludometry.maps.formats.edge_list import HEADER
from ludometry.maps.formats.structure.columns import Column, Table
from ludometry.maps.formats.structure.mentions import NOBODY, Mentions, Track, tracks_of
from ludometry.maps.formats.structure.references import Borders
from ludometry.maps.formats.structure.regions import Regions
from ludometry.maps.formats.structure.roles import DIRECTIONS
from ludometry.maps.model import many_borders

_Value = TypeVar("_Value")
_GENERAL = re.compile(r"(neighbou?rs|adjacen\w+|adj|borders|connections|links|exits)\b[ \d]*")
_MOST_TYPES = 20
_COUNTS = {"2": 2, "3": 3, "4": 4, "true": 2, "yes": 2, "y": 2}


@dataclass
class _Listed:
    """Borders as columns, with their ends as the file writes them."""

    rows: Sequence[int]
    lines: Sequence[int]
    sources: Sequence[str]
    targets: Sequence[str]
    tracks: Sequence[Sequence[Track]] = ()  # Empty if each row is plainly one border.


def fill(draft: Draft, borders: Borders, tables: Sequence[Table]) -> list[Table]:
    """Fill the draft, and give the tables that went into it."""
    table = borders.table
    titles = filter(None, map(table.settings.get, ("name", "title", "map name")))
    draft.name = next(titles, draft.name)
    draft.repeat_rules.rows_have_sides = not table.is_document
    found = _listed(draft, borders)
    limits.check_limit(len(found.rows) // (1 + borders.is_lists), limits.BORDERS, "borders")
    regions = Regions(draft, borders, found.sources, found.targets)
    regions.declare(tables)
    found.sources, found.targets = regions.names_of(found.sources), regions.names_of(found.targets)
    if not regions.are_all_listed:
        _declare_others(draft, borders, found)
    _add_borders(draft, borders, found)
    return regions.tables


def _declare_others(draft: Draft, borders: Borders, found: _Listed) -> None:
    listed = len(draft.regions)
    if not listed:
        ends = [borders.source, *([] if found.tracks else borders.targets)]
        draft.mention_all([column.cells for column in ends], borders.table.lines)
    if listed or found.tracks:
        draft.mention_all([found.sources, found.targets], found.lines)
    if listed and borders.mirrored > 0.7 and (others := list(draft.regions)[listed:]):
        notify(f"{draft.source.name}: {quoted(others[0])} is a neighbour with no row of its own.")


def _add_borders(draft: Draft, borders: Borders, found: _Listed) -> None:
    table, lines = borders.table, found.lines
    is_directed = table.is_document and _is_directed(draft, borders, found)
    one_way = [is_directed] * len(lines)
    costs: Sequence[str] = ()
    for column in table.having("one-way", "two-way"):
        says_so = partial(_is_one_way, draft, column.role)
        one_way = each_once(_at(column.cells, found.rows), lines, says_so)
    if table.having("cost") and (not borders.is_lists or len(table.having("cost")) == 1):
        costs = _at(table.having("cost")[0].cells, found.rows)
        if "" in costs and any(costs):
            line = lines[costs.index("")]
            notify(f"{draft.source.name}, line {line}: a border with no cost is read as costing 1.")
    places: Sequence[int] = range(len(lines))
    parallel: Sequence[bool] = ()
    details: dict[str, Iterable[object]] = {}
    if found.tracks or any(it.rows for it in table.having("type", "tracks")):
        tracks = _each_track(borders, found, costs)
        places, costs, details["kind"], parallel = zip(*tracks, strict=True) if lines else [()] * 4
    lines = _at(lines, places)
    if any(costs):
        details["cost"] = draft.costs(without_thousands(draft.source, costs, lines), lines)
    if any(one_way):
        details["one_way"] = _at(one_way, places)
    made = many_borders(_at(found.sources, places), target=_at(found.targets, places), **details)
    either_side = borders.is_lists and not is_directed
    draft.add_borders(made, lines, either_side=either_side, parallel=parallel)


def _is_directed(draft: Draft, borders: Borders, found: _Listed) -> bool:
    """Say whether a border that only one side lists is one-way: so it is if most have both."""
    if directed := borders.table.settings.get("directed"):
        return draft.flag(directed, "directed", None)
    if not borders.is_lists:
        return False
    ways = set(zip(found.sources, found.targets, strict=True))
    is_mirrored = 2 * sum((target, source) in ways for source, target in ways) > len(ways)
    if not is_mirrored:
        name = draft.source.name
        notify(f"{name}: most borders are listed from one side only, so all are read as two-way.")
    return is_mirrored


def _listed(draft: Draft, borders: Borders) -> _Listed:
    lines, sources, target = borders.table.lines, borders.source.cells, borders.targets[0]
    if borders.is_lists or target.is_nested or target.is_list or _holds_lists(target, borders):
        mentions = list(_mentions(borders))
        rows, names, lines, tracks = zip(*mentions, strict=True) if mentions else [()] * 4
        return _Listed(rows, lines, _at(sources, rows), names, tracks)
    is_whole = all(sources) and all(target.cells)
    whole = range(len(lines)) if is_whole else list(_whole_rows(draft, borders))
    return _Listed(whole, _at(lines, whole), _at(sources, whole), _at(target.cells, whole))


def _at(values: Sequence[_Value], rows: Sequence[int]) -> Sequence[_Value]:
    return values if isinstance(rows, range) else list(map(values.__getitem__, rows))


def _holds_lists(column: Column, borders: Borders) -> bool:
    if not any(re.search(r"[,;|]|\d \d", cell) for cell in column.sample):
        return False
    mentions = Mentions(column, borders.keys)
    return any(len(mentions.on(row)) > 1 for row in column.rows)


def _mentions(borders: Borders) -> Iterator[tuple[int, str, int, Sequence[Track]]]:
    """Yield each neighbour's row, name, line and tracks."""
    table = borders.table
    kinds = _types_by_heading(borders)
    prices = {one: next for one, next in pairwise(table.columns) if next.role == "cost"}
    readers = [Mentions(column, borders.keys) for column in borders.targets]
    for row, source in enumerate(borders.source.cells):
        if not row % 5000:
            progress("Reading the borders", row / len(table.lines))
        found = [(it.column, each) for it in readers if it.column.has(row) for each in it.on(row)]
        if any(each.name == source and each.tracks[0].cost == "0" for _, each in found):
            found = [it for it in found if it[1].tracks[0].cost != "0"]  # It is a matrix's row.
        for column, (name, line, tracks) in found if source else ():
            if column in kinds or column in prices:
                price = prices[column].cells[row] if column in prices else ""
                tracks = [Track(cost or price, it or kinds.get(column, "")) for cost, it in tracks]
            yield row, name, line or table.lines[row], tracks


def _types_by_heading(borders: Borders) -> dict[Column, str]:
    """Where several columns hold lists, as "bus" and "taxi", each is a type of route."""
    stems = {it: re.sub(r"[ _]?\d+$", "", it.heading) for it in borders.targets if it.heading}
    has_lists = any(it.is_nested or _holds_lists(it, borders) for it in stems)
    if len(set(stems.values())) < 2 or not has_lists:
        return {}
    return {it: stem for it, stem in stems.items() if not _GENERAL.fullmatch(keyword(stem))}


def _whole_rows(draft: Draft, borders: Borders) -> Iterator[int]:
    """Yield the rows that are borders. A name alone on its row only declares a region."""
    others, linked = [it for it in borders.table.columns if it is not borders.source], set()
    ends = zip(borders.source.cells, borders.targets[0].cells, borders.table.lines, strict=True)
    for row, (source, target, line) in enumerate(ends):
        if source and target:
            linked |= {source, target}
            yield row
        elif target or source in linked or (source and any(it.has(row) for it in others)):
            name = source or target
            message = f"This border of {name} has no other end, so it is left out."
            draft.report("missing_end", "warning", message, line, name)
            notify(f"{draft.source.name}, line {line}: {message[0].lower()}{message[1:]}")


def _is_one_way(draft: Draft, role: str, cell: str, line: int) -> bool:
    if role == "two-way":
        return bool(cell) and not draft.flag(cell, role, line)
    direction = DIRECTIONS.get(keyword(cell)) if cell else None
    return draft.flag(cell, role, line) if direction is None else direction


def _row_types(table: Table) -> list[list[str]]:
    """List the type of each track on each row. A slash or a plus may be part of one type's name."""
    columns = table.having("type")
    cells = {cell for column in columns for cell in column.cells}
    is_ours = tuple(it.heading for it in table.columns[:5]) == HEADER  # We write one on a row.
    types = {}
    for cell in cells - {it for it in cells if it.lower() in NOBODY and columns[1:]}:
        parts = [part.strip() for part in re.split(r"[|,;/+]", cell, maxsplit=_MOST_TYPES)]
        if cells.isdisjoint(filter(None, parts)):
            parts = [part.strip() for part in re.split(r"[|,;]", cell, maxsplit=_MOST_TYPES)]
        types[cell] = [cell] if is_ours else parts
    kinds: list[list[str]] = [[] for _ in table.lines]
    for column in columns:
        for row, cell in enumerate(column.cells):
            node = None if cell or not column.nodes else column.nodes[row]
            some = [it.kind for it in tracks_of(node)] if node else types.get(cell, [])
            kinds[row] += filter(None, some)
    return kinds


def _each_track(
    borders: Borders, found: _Listed, costs: Sequence[str]
) -> Iterator[tuple[int, str, str | None, bool]]:
    """Yield each track's border, cost and type, and whether it runs beside one of that type.

    A double route may be marked on its one row, or have a row for each track.
    """
    types, marks = _row_types(borders.table), borders.table.having("tracks")
    says_yes = marks and re.search("(?i)double|parallel", marks[0].heading)
    ends = zip(found.sources, found.targets, strict=True) if marks else ()
    pairs = [frozenset(pair) if says_yes else pair for pair in ends]
    rows, counts = Counter(pairs), _COUNTS | ({"1": 2} if says_yes else {})
    for at, row in enumerate(found.rows):
        count = counts.get(marks[0].cells[row].lower(), 1) if marks else 1
        kinds, seen = types[row] or [""], []
        if count > 1 and len(kinds) == rows[pairs[at]] == 1:
            kinds = kinds * count
        for cost, own in found.tracks[at] if found.tracks else [Track()]:
            for kind in [own] if own else kinds:
                price = cost or (costs[at] if costs else "")
                yield at, price, kind or None, kind in seen or (count > 1 and len(kinds) == 1)
                seen.append(kind)
