"""Which column of an edge list holds what, judged by the headings and by the cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import attrgetter

from ludometry.core.notices import notify
from ludometry.core.words import fold, keyword, listed, quoted
from ludometry.files.tables import column_of, parse_number
from ludometry.maps.formats.lists.headings import headed, roles_of
from ludometry.maps.formats.lists.other_text import not_a_map
from ludometry.maps.formats.lists.table import Table

DIRECTIONS = dict.fromkeys(("directed", "one way", "oneway"), True) | dict.fromkeys(
    ("undirected", "two way", "twoway", "both", "both ways", "mutual", "bidirectional"), False
)
"""Words that say whether a border is one-way. Gephi writes them under the heading Type."""
_REWARD = re.compile(r"(ticket |victory )?(points?|pts|score|vps?|reward)")
_WIDEST = 200


@dataclass
class Columns:
    source: int
    target: int
    cost: int | None = None
    kinds: list[int] = field(default_factory=list)
    one_way: int | None = None
    two_way: int | None = None
    parallel: int | None = None
    tracks: int | None = None


def choose_columns(table: Table, ends: tuple[int, int], cost_column: str | None) -> Columns:
    """Give each column its part, and name those that get none."""
    columns = Columns(*ends)
    width = min(_WIDEST, max(map(len, map(attrgetter("cells"), table.body))))
    filled = (at for at in range(width) if any(row.cell(at) for row in table.body))
    free = [at for at in filled if at not in (columns.source, columns.target)]
    if cost_column is not None:
        columns.cost = _named(table, cost_column, free)
    free = [at for at in free if at != columns.cost and not _is_serial(table, at)]
    columns.one_way = _take(free, [at for at in free if _gives_direction(table, at)])
    if table.header.cells:
        _by_headings(table, columns, free)
    else:
        _by_cells(table, columns, free)
    return columns


def _take(free: list[int], wanted: Sequence[int]) -> int | None:
    """Take the first of the wanted columns that is free."""
    column = next((at for at in wanted if at in free), None)
    if column is not None:
        free.remove(column)
    return column


def find_ends(table: Table) -> tuple[int, int]:
    """Find the two columns that name regions."""
    sources, targets = headed(table.header, "source"), headed(table.header, "target")
    if sources and targets:
        # Of "from id" and "from name", the names make the better regions.
        source = min(sources, key=table.holds_numbers)
        return source, min(targets, key=lambda at: _differ_in_sort(table, source, at))
    if table.says_it_is_a_map:
        return headed(table.header, "region")[0], headed(table.header, "neighbours")[0]
    if table.has_word_between_names:
        return 0, 2
    taken = {at for role in ("cost", "measure", "kind") for at in headed(table.header, role)}
    width = max(len(row.cells) for row in table.sample)
    pairs = list(pairwise(at for at in range(min(width, 6)) if at not in taken))
    if not pairs:
        raise table.source.error(
            "two columns must name regions. Head them: from,to", table.header.line
        )
    if len(pairs) > 1 and pairs[0][0] in headed(table.header, "serial"):
        pairs = pairs[1:]
    # With no header, only the rows' numbers may stand before the regions.
    if not table.header.cells:
        pairs = pairs[:2] if _is_serial(table, 0) else pairs[:1]
    linked = (pair for pair in pairs if len(pairs) == 1 or _share_names(table, *pair))
    return next(linked, pairs[0])


def _differ_in_sort(table: Table, one: int, other: int) -> bool:
    return table.holds_numbers(one) != table.holds_numbers(other)


def _share_names(table: Table, one: int, other: int) -> bool:
    return not (set(column_of(table.body, one)) - {""}).isdisjoint(column_of(table.body, other))


def _is_serial(table: Table, column: int) -> bool:
    """Spot a column that only numbers the rows."""
    if column in headed(table.header, "serial"):
        return True
    cells = [row.cell(column) for row in table.body[:50]]
    counts = ([str(first + at) for at in range(len(cells))] for first in (0, 1))
    return column == 0 and not roles_of(table.header.cell(0)) and cells in counts


def _gives_direction(table: Table, column: int) -> bool:
    cells = set(table.cells(column))
    return bool(cells) and all(cell == "->" or keyword(cell) in DIRECTIONS for cell in cells)


def _named(table: Table, name: str, free: Sequence[int]) -> int:
    by_heading = [at for at in free if fold(table.header.cell(at)) == fold(name)]
    by_number = [at for at in free if str(at + 1) == name]
    if not by_heading + by_number:
        choices = listed(map(table.title_of, free), last="or")
        raise table.source.error(
            f"there is no column {quoted(name)} that could hold costs. "
            + (f"Choose {choices}." if free else "It has only the two that name regions."),
            code="unknown_name",
            field="cost_column",
        )
    return (by_heading + by_number)[0]


def _by_headings(table: Table, columns: Columns, free: list[int]) -> None:
    header = table.header
    if columns.one_way is None:
        columns.one_way = _take(free, headed(header, "one_way"))
    columns.two_way = _take(free, headed(header, "two_way"))
    columns.parallel = _take(free, headed(header, "parallel"))
    counts = [at for at in headed(header, "tracks") if _holds_few(table, at)]
    columns.tracks = _take(free, counts)
    columns.kinds = _kinds(table, free)
    free = [at for at in free if at not in columns.kinds]
    if columns.cost is None:
        columns.cost = _cost(table, columns, free)
        free = [at for at in free if not table.holds_numbers(at)]  # Those have been spoken of.
    if unused := [at for at in free if at != columns.cost]:
        table.say_unused(unused)


def _holds_few(table: Table, column: int) -> bool:
    return {row.cell(column) for row in table.body} <= {"", "1", "2", "3", "4"}


def _kinds(table: Table, free: Sequence[int]) -> list[int]:
    """Give the column of route types, with its fellows if they are "colour 1" and "colour 2"."""
    found = [at for at in headed(table.header, "kind") if at in free]
    stems = [keyword(table.header.cell(at)).rstrip("0123456789 ") for at in found]
    return [at for at, stem in zip(found, stems, strict=True) if stem == stems[0]]


def _cost(table: Table, columns: Columns, free: Sequence[int]) -> int | None:
    header, name = table.header, table.source.name
    numbers = [at for at in free if table.holds_numbers(at)]
    measures = [
        at
        for at in headed(header, "measure")
        if at in free and any(parse_number(cell) is not None for cell in table.cells(at))
    ]
    costs = [at for at in headed(header, "cost") if at in free] or measures
    if costs:
        chosen = min(costs, key=lambda at: (at not in numbers, fold(header.cell(at)) != "cost"))
        if rivals := [at for at in numbers if at != chosen]:
            others = listed(map(table.title_of, rivals), last="or")
            message = f"{name}: costs are read from {table.title_of(chosen)}, not from {others}."
            notify(message, "cost_column_unclear")
        return chosen
    if not columns.kinds and any(_REWARD.fullmatch(keyword(header.cell(at))) for at in numbers):
        raise not_a_map(
            table.source,
            "a list of tickets, as its numbers are points",
            header.line,
            advice="If its rows are borders, give their costs the heading 'cost'.",
            code="holds_tickets",
        )
    if numbers:
        message = f"{name}: no costs are read, though {listed(map(table.title_of, numbers))}"
        holds = "holds" if len(numbers) == 1 else "hold"
        notify(f"{message} {holds} numbers.", "cost_column_unclear")
    return None


def _by_cells(table: Table, columns: Columns, free: list[int]) -> None:
    numbers = [at for at in free if table.holds_numbers(at)]
    words = [at for at in free if at not in numbers]
    ends = {fold(cell) for at in (columns.source, columns.target) for cell in table.cells(at)}
    kinds = [set(map(fold, table.cells(at))) for at in words]
    spills = any(kind & ends for kind in kinds)
    unrelated = any(not kind & kinds[0] for kind in kinds[1:])
    several_costs = columns.cost is None and len(numbers) > 1
    if spills or unrelated or several_costs:
        raise table.source.error(
            "this is not a map in a known format, or its columns are unclear. For an edge list, "
            "put commas between names that hold spaces, and a header such as 'from,to,cost,type'.",
            max(table.body, key=lambda row: len(row.cells)).line,
            code="cost_column_unclear" if len(numbers) == 2 and not words else "bad_file",
        )
    columns.kinds = words
    if columns.cost is None:
        columns.cost = next(iter(numbers), None)
    elif numbers:
        table.say_unused(numbers)
