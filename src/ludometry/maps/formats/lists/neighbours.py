"""Lists of neighbours: a region on each row, followed by those that it borders."""

import re
import sys
from collections.abc import Sequence

from ludometry.core.limits import BORDERS, check_limit
from ludometry.core.notices import progress
from ludometry.core.words import fold, keyword, name_key
from ludometry.files.tables import Row
from ludometry.maps.formats.attributes import region_from
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.lists.headings import headed
from ludometry.maps.formats.lists.lookalikes import refuse_other_pairs
from ludometry.maps.formats.lists.places import read_columns
from ludometry.maps.formats.lists.table import Table
from ludometry.maps.model import Region, many_borders

_PRICED = re.compile(r"(.+?) ?[(:=] ?(\d[\d.]*)\)?")
_SEPARATOR = re.compile("[,;|]")
_NOBODY = {"-", "–", "none", "(none)", "n/a"}


def matches(table: Table) -> bool:
    """With no header, tell whether the cells past the second are regions, not costs or types."""
    if table.header.cells:
        return bool(headed(table.header, "neighbours")) and not _is_edge_list(table)
    if table.has_word_between_names:
        return False
    rows = table.body
    further = [name_key(cell) for row in rows[:1000] for cell in row.cells[2:]]
    if not further or len({row.cells[0] for row in rows}) < len(rows):
        return False
    ends = set(map(name_key, {cell for row in rows for cell in row.cells[:2]}))
    is_ragged = len({len(row.cells) for row in rows}) > 1
    listed = {cell for row in rows[:1000] for cell in row.cells[1:]}
    if not is_ragged and listed.isdisjoint(row.cells[0] for row in rows):
        return False
    if not is_ragged and table.holds_numbers(2):
        return _is_mutual(rows)
    return 2 * sum(cell in ends for cell in further) > len(further)


def _is_edge_list(table: Table) -> bool:
    """A row with a cost and a single neighbour is a border."""
    header = table.header
    first, *further = headed(header, "neighbours")
    is_single = not further and all(len(_parts(cell)) == 1 for cell in table.cells(first))
    return bool(headed(header, "target") or (is_single and headed(header, "cost")))


def _is_mutual(rows: Sequence[Row]) -> bool:
    pairs = {(row.cells[0], cell) for row in rows for cell in row.cells[1:]}
    return all((other, one) in pairs and one != other for one, other in pairs)


def read(table: Table) -> Draft:
    draft = Draft(table.source)
    draft.repeat_rules.rows_have_sides = True
    header = table.header
    lists = headed(header, "neighbours") or [1]
    name = _name_column(table, lists[0])
    others = [at for at, cell in enumerate(header.cells) if cell and at not in (name, *lists)]
    rows = [row for row in table.body if row.cell(name)]
    details = read_columns([keyword(header.cell(at)) for at in others])
    for row in rows:
        if draft.declares(row.cell(name)):
            continue
        values = {header.cell(at): row.cell(at) for at in others} | {"label": row.cell(name)}
        region = region_from(draft, "", values, row.line) if details else Region(row.cell(name))
        draft.add_region(region, row.line)
    skipped = {name, *others}
    spaces_part_names = not any(" " in name for name in draft.regions)
    like_lists = {fold(name) for name in draft.regions if _SEPARATOR.search(name)}
    sources: list[str] = []
    targets: list[str] = []
    lines: list[int] = []
    costs: list[float] = []
    for done, row in enumerate(rows):
        if not done % 1000:
            progress("Reading the borders", done / len(rows))
        cells = (cell for at, cell in enumerate(row.cells) if at >= lists[0] and at not in skipped)
        near = [
            part for cell in cells for part in _listed(draft, cell, spaces_part_names, like_lists)
        ]
        prices = [1.0] * len(near)
        if not all(map(draft.regions.__contains__, near)):
            near, prices = _priced(draft, near, row.line)
        sources += [row.cell(name)] * len(near)
        lines += [row.line] * len(near)
        targets += near
        costs += prices
        check_limit(len(targets) // 2, BORDERS, "borders")
    draft.add_borders(many_borders(sources, target=targets, cost=costs), lines, either_side=True)
    refuse_other_pairs(table, sources, targets, are_lists=True)
    table.make_remarks()
    if unused := [at for at in others if keyword(header.cell(at)) not in details]:
        table.say_unused(unused)
    return draft


def _name_column(table: Table, neighbours: int) -> int:
    """Of an id and a name, take the one by which the lists speak of regions."""
    listed = {part for cell in table.cells(neighbours) for part in _parts(cell)}
    columns = headed(table.header, "region") or [0]
    return max(columns, key=lambda at: sum(row.cell(at) in listed for row in table.body))


def _parts(cell: str) -> list[str]:
    """Split a list, which may be written as a program prints it: ['A', 'B']."""
    if cell.startswith("[") and cell.endswith("]"):
        return [part.strip(" '\"") for part in cell[1:-1].split(",")]
    return list(map(sys.intern, map(str.strip, _SEPARATOR.split(cell))))


def _listed(draft: Draft, cell: str, spaces_part_names: bool, like_lists: set[str]) -> list[str]:
    """`like_lists` holds the names with a comma or the like, which here is no mere punctuation."""
    parts = _parts(cell)
    if len(parts) > 1:
        return [cell] if like_lists and fold(cell) in like_lists else parts
    words = parts[0].split()
    is_spaced = spaces_part_names and any(map(draft.find, words))
    return words if is_spaced and not _PRICED.fullmatch(cell) else parts


def _priced(draft: Draft, near: Sequence[str], line: int) -> tuple[list[str], list[float]]:
    """Declare new neighbours. One may come with the cost of going there, as in `Peru (3)`."""
    names, costs = [], []
    for text in near:
        if draft.find(text) or (text and text.lower() not in _NOBODY):
            priced = None if draft.find(text) else _PRICED.fullmatch(text)
            names.append(priced[1] if priced else text)
            costs.append(draft.number(priced[2], "a cost", line) if priced else 1.0)
            draft.mention(names[-1], line)
    return names, costs
