"""Any table, JSON or YAML as a map, by one mechanism: its structure follows from its references.

1. `text` and `documents` turn the file into tables.
2. `references` finds the table and the columns that hold the borders.
3. `roles` says what the other columns hold, and which other tables speak of the same regions.
4. `filling` puts all that into a draft.

Where two readings fit, `UnclearColumns` asks.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ludometry.core.notices import Notice, gathering_notices, notify
from ludometry.core.words import did_you_mean, fold, listed, quoted
from ludometry.errors import Code, InputError
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.structure.columns import Column, Table
from ludometry.maps.formats.structure.documents import document_tables
from ludometry.maps.formats.structure.filling import fill
from ludometry.maps.formats.structure.references import Borders, find_borders
from ludometry.maps.formats.structure.roles import DETAILS, assign_border_roles, assign_list_roles
from ludometry.maps.formats.structure.text import text_tables
from ludometry.maps.model import ColumnUse, Reading

ROLES = (
    *("region", "id", "neighbours", "from", "to", "cost", "type", "one-way", "two-way", "tracks"),
    *("parallel", "continent", "bonus", *DETAILS, "ignore"),
)
_SOURCES = {
    "region": "regions",
    "neighbours": "neighbours",
    "from": "borders",
    "cost": "costs",
    "type": "route types",
    "one-way": "directions",
    "tracks": "double routes",
    "continent": "continents",
    "bonus": "bonuses",
    "x": "positions",
    "value": "values",
    "owner": "owners",
    "faction": "starts",
    "outline": "outlines",
    "id": "ids",
}
_TOLD_WITH = {
    **{"to": "from", "two-way": "one-way", "parallel": "tracks", "also-in": "continent"},
    **dict.fromkeys(("y", "lon", "lat"), "x"),
}
_LONG = 5000  # Rows. So long a file is split only in the first way that gives a map.
_FIRST_ROWS = 5
_FEWEST_TICKETS = 8


@dataclass(frozen=True)
class Choices:
    """What the user has said of a file. `shape` is "edges", "neighbours" or "matrix"."""

    shape: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    header: bool | None = None


class UnclearColumns(InputError):
    """A file's columns do not say for certain what the map is. `reading` has the best guess."""

    reading: Reading


def read_text(source: Source, choices: Choices) -> Draft:
    matrix = choices.shape == "matrix" if choices.shape or choices.columns else None
    return _read(source, text_tables(source, choices.header, matrix=matrix), choices)


def read_document(source: Source, choices: Choices) -> Draft:
    return _read(source, [document_tables(source)], choices)


def _read(source: Source, splittings: Iterable[list[Table]], choices: Choices) -> Draft:
    """Take the best borders in any table of any splitting."""
    found: list[tuple[Borders, list[Table], list[Notice]]] = []
    first: list[Table] = []
    refusal = None
    for tables, notices in _with_notices(splittings):
        first = first or tables
        try:
            _apply(source, choices.columns, tables)
        except InputError as error:
            refusal = refusal or error
            continue
        readings = (find_borders(table, choices.shape) for table in tables if table.columns)
        found += [(borders, tables, notices) for borders in readings if borders]
        if found and (
            len(found[-1][0].table.lines) > _LONG or found[-1][0].source.title == "matrix"
        ):
            break
    if not found:
        raise refusal or _no_references(source, first, choices)
    borders, tables, notices = max(found, key=lambda each: each[0].rank)
    for notice in notices:
        notify(notice.text, notice.code)
    _assign(borders)
    is_settled = choices.shape or any(column.is_chosen for column in borders.table.all_columns)
    if not is_settled:
        _refuse_tickets(source, borders)
        rivals = [each for each, among, _ in found if among is tables and _is_rival(each, borders)]
        if rivals:
            borders.doubt = f"the borders may be in {borders.targets[0]} or {rivals[0].targets[0]}"
        if borders.doubt:
            shown = [borders.table, *(rival.table for rival in rivals[:1])]
            raise _unclear(source, f"it can be read in two ways: {borders.doubt}.", shown)
    draft = Draft(source)
    used = fill(draft, borders, tables)
    for table in used:
        for remark in table.remarks:
            notify(f"{source.name}, {remark}")
    draft.reading = _reading(used)
    return draft


def _with_notices(splittings: Iterable[list[Table]]) -> Iterator[tuple[list[Table], list[Notice]]]:
    """Hold back what is said of each splitting. Only a fault in the first is the file's."""
    pending, is_first = iter(splittings), True
    while True:
        with gathering_notices() as notices:
            try:
                tables = next(pending, None)
            except InputError:
                if is_first:
                    raise
                return
        if tables is None:
            return
        is_first = False
        yield tables, notices


def _apply(source: Source, chosen: Mapping[str, str], tables: Sequence[Table]) -> None:
    """Give the user's roles to the columns that are named by heading, path or number."""
    columns = [column for table in tables for column in table.all_columns]
    for name, given in chosen.items():
        role = fold(given).replace("neighbors", "neighbours").replace("_", "-")
        if role not in ROLES:
            hint = did_you_mean(role, ROLES) or f" Use {listed(ROLES, most=len(ROLES), last='or')}."
            message = f"a column cannot be {quoted(given)}.{hint}"
            raise InputError(message, code="unknown_name", field="columns")
        meant = [it for it in columns if fold(it.title) == fold(name)] or [
            it for it in columns if fold(name) in (fold(it.heading), str(it.number or ""))
        ]
        if not meant:
            known = dict.fromkeys(quoted(it.title) for it in columns)
            message = f"there is no column {quoted(name)}. It has {listed(known, most=12)}."
            raise source.error(message, code="unknown_name", field="columns")
        for column in meant:
            column.role, column.is_chosen = role, True


def _assign(borders: Borders) -> None:
    source = borders.source
    if not (borders.is_lists and source.role in ("id", "region")):
        source.role = "region" if borders.is_lists else "from"
    for column in borders.targets:
        column.role = "neighbours" if borders.is_lists else "to"
    (assign_list_roles if borders.is_lists else assign_border_roles)(borders)


def _is_rival(other: Borders, best: Borders) -> bool:
    """Spot a second list of pairs, apart from the best one, that nothing tells from it."""
    one, two = ([step for step in it.table.path if step != "*"] for it in (best, other))
    if one[: len(two)] == two[: len(one)] or other.is_lists or best.is_lists:
        return False
    is_as_usual = ("neighbours" in other.table.hints) >= ("neighbours" in best.table.hints)
    return other.rank[:-1] == best.rank[:-1] and 5 * other.found > best.found and is_as_usual


def _refuse_tickets(source: Source, borders: Borders) -> None:
    """Tickets look like borders, but have points, or fall into pieces with few lines in each."""
    table, target = borders.table, borders.targets[0]
    if borders.is_lists or any(it.rows for it in table.having("type")):
        return
    why = ""
    if table.hinted("points") and not table.having("cost"):
        why = "its numbers are points"
    elif not table.header_line and _FEWEST_TICKETS <= len(table.lines) <= _LONG:
        import networkx as nx

        graph = nx.Graph(zip(borders.source.cells, target.cells, strict=True))
        is_loose = len(table.lines) < 1.2 * len(graph) and nx.number_connected_components(graph) > 2
        if is_loose and any(it.is_full for it in table.having("cost")) and target.title != "matrix":
            why = "its lines do not link up"
    if why:
        message = f"this seems to be a list of tickets, as {why}. If its rows are borders, "
        message += "give it the headings from, to and cost."
        raise _unclear(source, message, [table], "holds_tickets")


def _no_references(source: Source, tables: Sequence[Table], choices: Choices) -> InputError:
    if choices.shape == "matrix":
        return source.error("this is no matrix: it needs as many rows as columns.", field="format")
    message = "no map was found in it, since no row or record names another. "
    if tables and tables[0].is_document:
        message += 'A region may list its neighbours, as {"Peru": ["Brazil"], "Brazil": ["Peru"]}.'
    else:
        message += "A list of borders has two regions on each line, as: Peru,Brazil"
    largest = sorted(tables, key=lambda it: -len(it.lines) * (len(it.columns) - 1))[:1]
    return _unclear(source, message, [it for it in largest if len(it.columns) > 1], "no_references")


def _unclear(
    source: Source, message: str, tables: Sequence[Table], code: Code = "columns_unclear"
) -> InputError:
    error = UnclearColumns(f"{source.name}: {message}", code=code if tables else "bad_file")
    error.reading = _reading(tables)
    return error


def _reading(tables: Sequence[Table]) -> Reading:
    """Say where each part of the map came from, and which columns are left."""
    columns = [it for table in tables for it in table.all_columns if it.rows]
    by_role: dict[str, list[Column]] = {}
    for column in columns:
        by_role.setdefault(_TOLD_WITH.get(column.role, column.role), []).append(column)
    unused = by_role.pop("", []) + by_role.pop("ignore", [])
    order = [role for role in ROLES if role in by_role]
    sources = [f"{_SOURCES.get(role, role)} from {_named(by_role[role])}" for role in order]
    if columns and columns[0].title in ("matrix", "from") and not columns[0].heading:
        return Reading("from a matrix" if columns[0].title == "matrix" else "a border on each line")
    if tables and tables[0].header_line:
        sources.append(f"headings from line {tables[0].header_line}")
    uses = [ColumnUse(it.title, it.role or "ignore", _first_cells(it)) for it in columns]
    summary = ", ".join(sources) + (f". Not used: {_named(unused)}" if unused else "")
    return Reading(
        summary,
        tuple(uses),
        None if not tables or tables[0].is_document else tables[0].header_line > 0,
    )


def _named(columns: Sequence[Column]) -> str:
    """Name columns, with those that have only numbers together, as "columns 3 to 6"."""
    names = []
    for within, group in groupby(
        columns, lambda it: it.within if it.number and not it.heading else it
    ):
        first, *more = group
        numbers = [it.number for it in (first, *more)]
        is_run = len(more) > 1 and numbers[-1] - numbers[0] == len(more)
        which = f"{numbers[0]} to {numbers[-1]}" if is_run else listed(numbers, most=99)
        names.append(f"columns {which}{within}" if more else str(first))
    return listed(dict.fromkeys(names), most=99)


def _first_cells(column: Column) -> tuple[str, ...]:
    nodes = column.nodes[:_FIRST_ROWS] if column.nodes else ()
    return tuple(it.brief()[:80] if it else "" for it in nodes) or tuple(
        cell[:80] for cell in column.cells[:_FIRST_ROWS]
    )
