"""Any table, JSON or YAML as a map, by one mechanism: its structure follows from its references.

`text` and `documents` turn the file into tables. `references` finds the columns that hold the
borders, and `roles` what the others hold. `regions` and `filling` put all that into a draft.
Where two readings fit, `UnclearColumns` asks.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import did_you_mean, fold, listed, quoted
from ludometry.errors import Code, InputError
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.structure.columns import LONG, Column, Table
from ludometry.maps.formats.structure.documents import document_tables
from ludometry.maps.formats.structure.filling import fill
from ludometry.maps.formats.structure.mentions import Mentions
from ludometry.maps.formats.structure.references import Borders, find_borders
from ludometry.maps.formats.structure.roles import ROLES, assign_roles
from ludometry.maps.formats.structure.text import text_tables
from ludometry.maps.model import ColumnUse, Reading

__all__ = ["ROLES", "Choices", "UnclearColumns", "read"]
_HOW = {
    False: "A list of borders has two regions on each line, as: Peru,Brazil.",
    True: 'A region may list its neighbours, as {"Peru": ["Brazil"], "Brazil": ["Peru"]}.',
}


@dataclass(frozen=True)
class Choices:
    """What the user has said of a file. `shape` is "edges", "neighbours" or "matrix"."""

    shape: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    header: bool | None = None


class UnclearColumns(InputError):
    """A file's columns do not say for certain what the map is. `reading` has the best guess."""

    reading: Reading


def read(source: Source, choices: Choices, *, is_document: bool) -> Draft:
    matrix = choices.shape == "matrix" if choices.shape or choices.columns else None
    with gathering_notices() as notices:  # Each way to split the lines may give the same one.
        texts = text_tables(source, choices.header, matrix=matrix)
        found = _search(source, [document_tables(source)] if is_document else texts, choices)
    for notice in dict.fromkeys(notices):
        notify(notice.text, notice.code)
    borders = max(found, key=lambda it: it.rank)
    assign_roles(borders)
    if not (choices.shape or any(column.is_chosen for column in borders.table.all_columns)):
        _ask_if_in_doubt(source, borders, found)
    draft = Draft(source)
    used = fill(draft, borders, found[borders])
    for remark in (remark for table in used for remark in table.remarks):
        notify(f"{source.name}, {remark}")
    draft.reading = _reading(used)
    return draft


def _search(
    source: Source, splittings: Iterable[list[Table]], choices: Choices
) -> dict[Borders, list[Table]]:
    """Find the borders in each table of each splitting, with the tables that stand beside it."""
    found: dict[Borders, list[Table]] = {}
    first: list[Table] = []
    try:
        for tables in splittings:
            first = first or tables
            found |= _borders_in(tables, choices)
            if any(len(it.table.lines) > LONG or it.source.title == "matrix" for it in found):
                break
    except InputError:  # It is no fault if a less likely splitting fails.
        if not found:
            raise
    if choices.columns:  # They are those of the splitting that the user was shown.
        first = found[max(found, key=lambda it: it.rank)] if found else first
        _apply(source, choices.columns, first)
        found = _borders_in(first, choices)
    if found:
        return found
    if choices.shape == "matrix":
        raise source.error("this is no matrix: it needs as many rows as columns.", field="format")
    how = _HOW[any(table.is_document for table in first)]
    wide = sorted((it for it in first if it.columns[1:]), key=lambda it: -len(it.lines))
    message = f"no map was found in it, since no row or record names another. {how}"
    raise _unclear(source, message, wide[:1], "no_references" if wide else "bad_file")


def _borders_in(tables: list[Table], choices: Choices) -> dict[Borders, list[Table]]:
    readings = (find_borders(table, choices.shape) for table in tables if table.columns)
    return {borders: tables for borders in readings if borders}


def _apply(source: Source, chosen: Mapping[str, str], tables: Sequence[Table]) -> None:
    """Give the user's roles to the columns that are named by heading, path or number."""
    columns = [column for table in tables for column in table.all_columns]
    for name, given in chosen.items():
        role = fold(given).replace("neighbors", "neighbours").replace("_", "-")
        meant = [it for it in columns if fold(it.title) == fold(name)]
        meant = meant or [it for it in columns if fold(name) in (fold(it.heading), str(it.number))]
        if role not in ROLES:
            hint = did_you_mean(role, ROLES) or f" Use {listed(ROLES, most=99, last='or')}."
            message = f"a column cannot be {quoted(given)}.{hint}"
        elif not (name and meant):
            known = dict.fromkeys(quoted(it.title) for it in columns)
            message = f"there is no column {quoted(name)}. It has {listed(known, most=12)}."
        else:
            for column in meant:
                column.role, column.is_chosen = role, True
            continue
        raise source.error(message, code="unknown_name", field="columns")


def _ask_if_in_doubt(source: Source, best: Borders, found: Iterable[Borders]) -> None:
    """A map mostly hangs together. Tickets look like borders, but have points or do not link up."""
    table = best.table
    is_headed = best.is_named and table.header_line and not table.is_spaced and not best.is_lists
    is_typed = any(it.rows for it in table.having("type"))
    may_be_tickets = not (best.is_lists or is_typed or table.is_document)
    pieces, is_priced = ([1], False) if is_headed or len(table.lines) > LONG else _pieces(best)
    is_loose = len(pieces) > 2 and 8 <= len(table.lines) < 1.2 * sum(pieces) and is_priced
    if may_be_tickets and (is_loose or (table.hinted("points") and not table.having("cost"))):
        why = "its lines do not link up" if is_loose else "its numbers are points"
        advice = "If its rows are borders, give it the headings from, to and cost."
        message = f"this seems to be a list of tickets, as {why}. {advice}"
        raise _unclear(source, message, [table], "holds_tickets")
    if len(pieces) > 2 and 2 * max(pieces) < sum(pieces) and best.mirrored <= 0.5:
        message = f"its rows do not link up as those of a map do. {_HOW[table.is_document]}"
        raise _unclear(source, message, [table], "no_references")
    rivals = [other for other in found if _is_rival(other, best)][:1]
    doubts = [f"the borders may be in {best.source} or {it.source}" for it in rivals]
    if doubt := next(iter(doubts), best.doubt):
        message = f"it can be read in two ways: {doubt}."
        raise _unclear(source, message, [it.table for it in (best, *rivals)], "columns_unclear")


def _is_rival(other: Borders, best: Borders) -> bool:
    """Spot a second list of pairs in a document, which nothing tells from the best one."""
    one, two = ([step for step in it.table.path if step != "*"] for it in (best, other))
    if one[: len(two)] == two[: len(one)] or other.is_lists or best.is_lists:
        return False
    is_as_usual = ("neighbours" in other.table.hints) >= ("neighbours" in best.table.hints)
    return other.rank[:-1] == best.rank[:-1] and 5 * other.found > best.found and is_as_usual


def _pieces(borders: Borders) -> tuple[list[int], bool]:
    """Give the sizes of the map's pieces, and say whether every border has a cost."""
    keys, names = borders.keys, borders.source.cells
    readers = [Mentions(column, keys) for column in borders.targets]
    ends = [(name, it) for row, name in enumerate(names) for each in readers for it in each.on(row)]
    piece_of = {name: {name} for name in names if name}
    for name, it in (end for end in ends if end[0]):
        other = it.name if (row := keys.find(it.name)) is None else names[row]
        small, large = sorted((piece_of[name], piece_of.setdefault(other, {other})), key=len)
        piece_of.update(dict.fromkeys(() if small is large else small, large))
        large |= small
    is_priced = bool(borders.table.having("cost")) or all(it.tracks[0].cost for _, it in ends)
    return list({id(it): len(it) for it in piece_of.values()}.values()), is_priced


def _unclear(source: Source, message: str, tables: Sequence[Table], code: Code) -> InputError:
    error = UnclearColumns(f"{source.name}: {message}", code=code)
    error.reading = _reading(tables)
    return error


def _reading(tables: Sequence[Table]) -> Reading:
    """Say where each part of the map came from, and which columns are left."""
    columns = [it for table in tables for it in table.all_columns if it.rows]
    if not columns or columns[0].title == "matrix":
        return Reading("from a matrix")
    parts = {
        part: [it for it in columns if ROLES[it.role or "ignore"] == part]
        for part in ROLES.values()
    }
    unused, line = parts.pop(""), tables[0].header_line
    summary = ", ".join(f"{part} from {_named(some)}" for part, some in parts.items() if some)
    summary += f", headings from line {line}" * bool(line)
    summary += f". Not used: {_named(unused)}" * bool(unused)
    uses = tuple(ColumnUse(it.title, it.role or "ignore", it.first_cells) for it in columns)
    return Reading(summary, uses, None if tables[0].is_document else line > 0)


def _named(columns: Sequence[Column]) -> str:
    """Name columns, with those that have only numbers together, as "columns 3 to 6"."""
    names = []
    for _, group in groupby(columns, lambda it: it.within if it.number and not it.heading else it):
        first, *more = group
        numbers = [it.number for it in (first, *more)]
        is_run = len(more) > 1 and numbers[-1] - numbers[0] == len(more)
        which = f"{numbers[0]} to {numbers[-1]}" if is_run else listed(numbers, most=99)
        names.append(f"columns {which}{first.within}" if more else str(first))
    return listed(dict.fromkeys(names), most=99)
