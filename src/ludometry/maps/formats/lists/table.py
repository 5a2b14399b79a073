"""A list's rows, parted from whatever stands above them: a title, counts and a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from ludometry.core.notices import notify
from ludometry.core.words import counted, fold, keyword, listed, name_key, quoted
from ludometry.files.source import Source
from ludometry.files.tables import HEADER_WITHIN, Row, column_of, find_header, parse_number
from ludometry.maps.formats.lists import arrows
from ludometry.maps.formats.lists.headings import PLACE, headed, is_header, roles_of
from ludometry.maps.formats.lists.rows import Layout

_NO_HEADER = Row(0, ())
_IMPLIED = {"arrows": arrows.HEADINGS, "neighbours": ("region", "neighbours")}
_SAMPLE = 1000


@dataclass(frozen=True)
class Table:
    """A `header` on line 0 is not in the file. `remarks` are for the user, if this is a map."""

    source: Source
    header: Row
    body: list[Row]
    remarks: tuple[str, ...] = ()

    @property
    def says_it_is_a_map(self) -> bool:
        return self.header.line > 0 and is_header(self.header)

    @property
    def sample(self) -> list[Row]:
        """Rows from all over the table, enough to judge a column by."""
        return self.body[:: len(self.body) // _SAMPLE + 1]

    @property
    def has_word_between_names(self) -> bool:
        """Spot rows such as "Peru borders Brazil"."""
        if self.header.cells or any(len(row.cells) != 3 for row in self.sample):
            return False
        firsts, words, lasts = (set(self.cells(at)) for at in range(3))
        is_a_word = len(words) == 1 and words.isdisjoint(firsts) and min(words).isalpha()
        return is_a_word and not firsts.isdisjoint(lasts)

    def cells(self, column: int) -> list[str]:
        """Give a sample of a column's filled cells."""
        return [cell for row in self.sample if (cell := row.cell(column))]

    def holds_numbers(self, column: int) -> bool:
        return _holds_numbers(self.sample, column)

    def title_of(self, column: int) -> str:
        heading = self.header.cell(column)
        return quoted(heading) if heading else f"number {column + 1}"

    def say_unused(self, columns: Sequence[int]) -> None:
        titles = listed(map(self.title_of, columns))
        which = f"column {titles} is" if len(columns) == 1 else f"columns {titles} are"
        notify(f"{self.source.name}: the {which} not read.")

    def make_remarks(self) -> None:
        for remark in self.remarks:
            notify(f"{self.source.name}, {remark}")


def find_table(source: Source, layout: Layout, rows: list[Row]) -> Table:
    place = _find_header(rows) if layout == "cells" else None
    if place is not None:
        header = rows[place]
        body = rows[place + 1 :]
        if header.cells in map(attrgetter("cells"), body):  # It comes again on each page.
            body = [row for row in body if row.cells != header.cells]
        return Table(source, header, body)
    body, remarks = _below_counts(rows) if layout == "cells" else (rows, [])
    body, title = _below_title(body)
    if layout == "cells" and _may_be_a_header(body):
        remarks.append(
            f"line {body[0].line}: {listed(map(quoted, body[0].cells[:2]))} are read as "
            "regions. If this line is a header, make it: from,to"
        )
    header = Row(0, _IMPLIED[layout]) if layout in _IMPLIED else _NO_HEADER
    return Table(source, header, body, (*remarks, *title))


def _holds_numbers(rows: Sequence[Row], column: int) -> bool:
    cells = [cell for row in rows[:_SAMPLE] if (cell := row.cell(column))]
    return 10 * sum(parse_number(cell) is not None for cell in cells) > 6 * len(cells)


def _names_no_region(row: Row, rows: Sequence[Row]) -> bool:
    others = (other for other in rows[:5000] if other.cells != row.cells)
    names = set(map(name_key, {cell for other in others for cell in other.cells[:2]}))
    return names.isdisjoint(map(name_key, filter(None, row.cells[:2])))


def _may_be_a_header(rows: Sequence[Row]) -> bool:
    if len(rows) < 3 or any(parse_number(cell) is not None for cell in rows[0].cells[:50]):
        return False
    return _names_no_region(rows[0], rows)


def _find_header(rows: Sequence[Row]) -> int | None:
    """Know a header by its words, or by standing over numbers. Its cells name no regions."""

    def is_certain(row: Row) -> bool:
        if not is_header(row):
            return False
        ends = (keyword(row.cells[at]) for at in headed(row, "source"))
        numbered = any(re.fullmatch(rf"{PLACE} ?[a1]", end) for end in ends)
        return not numbered or len(row.cells) > 3 or _names_no_region(row, rows)

    place = find_header(rows, is_certain)
    first = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if len(row.cells) > 1), None)
    if place is not None or first is None or not _may_be_a_header(rows[first : first + 5000]):
        return place
    cells, below = rows[first].cells[:50], rows[first + 1 : first + _SAMPLE]
    over_numbers = any(_holds_numbers(below, at) for at in range(len(cells)))
    in_column = Counter(row.cell(at) for row in below for at in range(2, len(cells)))
    telling = any(roles_of(cell) and not in_column[cell] for cell in cells[2:])
    return first if over_numbers or telling or _are_twin_headings(cells, below) else None


def _are_twin_headings(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Spot "Ort 1" and "Ort 2", above names that are not of that pattern."""
    stem = fold(cells[0])[:-1]
    are_twins = [fold(cell) for cell in cells[:2]] in (
        [f"{stem}1", f"{stem}2"],
        [f"{stem}a", f"{stem}b"],
    )
    names = {fold(cell) for row in below for cell in row.cells[:2]}
    is_pattern = any(name[:-1] == stem or name[-1:].isdigit() for name in names)
    return are_twins and not is_pattern


def _below_title(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """Single cells at the top are a title, unless the borders show that they list regions."""
    first = next((at for at, row in enumerate(rows) if len(row.cells) > 1), 0)
    if not first:
        return rows, []
    names = {cell for row in rows[first:] for cell in row.cells[:2]}
    if first > 3 or any(row.cells[0] in names for row in rows[:first]):
        return rows, []
    remarks = [f"line {r.line}: {quoted(r.cells[0])} is read as a title." for r in rows[:first]]
    return rows[first:], remarks


def _below_counts(rows: list[Row]) -> tuple[list[Row], list[str]]:
    """Programs often write the numbers of regions and of borders first, on one line or two."""
    height = 2 if [len(row.cells) for row in rows[:2]] == [1, 1] else 1
    cells = [cell for row in rows[:height] for cell in row.cells]
    if len(cells) == 3 and cells[0] == cells[1]:  # Matrix Market gives rows, columns and entries.
        cells = cells[1:]
    body = rows[height:]
    if len(cells) != 2 or not body or not all(re.fullmatch("[0-9]{1,9}", c) for c in cells):
        return rows, []
    regions, borders = map(int, cells)
    names = {*column_of(body, 0), *column_of(body, 1)} - {""}
    if not _are_counts(regions, borders, body, names):
        return rows, []
    remark = (
        f"line {rows[0].line}: this is read as the counts of regions and borders, "
        f"{regions:,} and {borders:,}, and not as a border."
    )
    if regions != len(names) or len(body) not in (borders, 2 * borders):
        remark += f" Yet {counted(len(body), 'row')} follow, which name {len(names):,} regions."
    return body, [remark]


def _are_counts(regions: int, borders: int, body: Sequence[Row], names: set[str]) -> bool:
    rows_agree = len(body) in (borders, 2 * borders)
    rest_is_wider = all(len(row.cells) > 2 for row in body)
    if not any(map(str.isdecimal, names)):
        return len(body) > 1 or rows_agree
    if rest_is_wider:
        return rows_agree or regions == len(names) or str(borders) not in names
    highest = max((int(name[:10]) for name in names if name.isdecimal()), default=0)
    if rows_agree:
        return regions == len(names) or (regions >= highest and borders > regions + 1)
    return regions == len(names) and borders > highest + 1
