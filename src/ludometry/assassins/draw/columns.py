"""Which column of a sign-up sheet holds what, and about which of the people on a row."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ludometry.assassins.draw.rosters.cells import EMAIL
from ludometry.assassins.draw.rosters.headings import (
    MEMBER,
    OWN,
    PARTNER,
    Heading,
    read_heading,
)
from ludometry.assassins.draw.rosters.naming import Column, headed_names
from ludometry.assassins.draw.rosters.rows import Layout
from ludometry.assassins.draw.rosters.slots import Survey
from ludometry.core.words import did_you_mean, fold, keyword, listed, quoted
from ludometry.errors import InputError, error_field
from ludometry.files.tables import Row

__all__ = ["EMAIL", "column_named", "columns_named", "find_columns"]

_SAMPLE = 200


def column_named(wanted: str, headings: Sequence[str], *, by_part: bool = True) -> int:
    """Find a column by its heading, by its number, or `by_part` that only one heading has."""
    exact = [at for at, heading in enumerate(headings) if fold(heading) == fold(wanted)]
    if not exact and re.fullmatch("[0-9]{1,5}", wanted) and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    partial = [at for at, heading in enumerate(headings) if fold(wanted) in fold(heading)]
    if exact or (by_part and len(partial) == 1):
        return (exact or partial)[0]
    raise InputError(
        f"no one column is called {quoted(wanted)}.{did_you_mean(wanted, headings)} "
        f"The columns are {listed(map(quoted, headings), most=20)}.",
        code="unknown_name",
    )


def columns_named(wanted: str, headings: Sequence[str]) -> list[int]:
    """Find one column, or several that are written as "A+B"."""
    parts = [wanted] if fold(wanted) in map(fold, headings) else wanted.split("+")
    return [column_named(part.strip(), headings) for part in parts if part.strip()]


def find_columns(
    where: str,
    header: Row | None,
    titles: Sequence[str],
    rows: Sequence[Row],
    chosen: Mapping[str, str | None],
) -> Layout:
    """Find the people on a row, and their columns. A doubt is announced, or else refused.

    `chosen` overrides the guesses by role; an empty choice means that there is no such column.
    """
    columns = _described(header or Row(0, ()), titles, rows)
    given = {
        role: _given(role, wanted, titles, columns)
        for role, wanted in chosen.items()
        if wanted is not None
    }
    sheet = Survey(where, _with_numbered_people(columns), given)
    names = sheet.names(header, rows)
    slots = [sheet.slot(whose, name, names) for whose, name in names.items()]
    group = given.get("group", sheet.with_role("team", "group")[:1])
    is_teams = len(slots) > 1 or slots[0].is_list
    taken = [column for slot in slots for column in slot.email]
    spare = [c for c in sheet.addresses(OWN) if c not in taken and "email" not in given]
    team = sheet.with_role("team") or [c for c in group if keyword(c.title) == "group name"]
    if not is_teams:
        sheet.announce_unused(slots[0], spare)
    return Layout(slots, spare if is_teams else [], group, team[:1], sheet.partners)


def _described(header: Row, titles: Sequence[str], rows: Sequence[Row]) -> list[Column]:
    """Read each heading. One that comes again, or a blank after "Members", is another person's."""
    sample = rows[:: -(-len(rows) // _SAMPLE)]
    columns, seen, text = [], Counter[str](), ""
    for at, title in enumerate(titles):
        text = header.cell(at) or (text if read_heading(text).whose in (MEMBER, PARTNER) else "")
        heading = read_heading(text)
        seen[fold(text)] += 1
        if text and (times := seen[fold(text)]) > 1:
            whose = f"{heading.whose} {times}" if heading.is_mate else heading.whose
            heading = replace(heading, whose=whose, number=str(times))
        cells = [row.cell(at) for row in sample]
        columns.append(Column(at, title, heading, tuple(cells)))
    return columns


def _given(role: str, wanted: str, titles: Sequence[str], columns: list[Column]) -> list[Column]:
    with error_field(role):
        return [columns[at] for at in columns_named(wanted, titles)]


def _with_numbered_people(columns: Sequence[Column]) -> list[Column]:
    """Settle whose "Name 2" and "Email 2" are. Microsoft Forms writes that for the same person."""
    numbered = [c for c in columns if c.heading.whose == OWN and c.heading.number]
    own = [c for c in columns if c.heading.whose == OWN and not c.heading.number]
    people = {column.heading.whose for column in columns}
    has_teams = any(column.heading.role == "team" for column in columns)
    is_counted_from_one = any(column.heading.number == "1" for column in numbered)
    first = headed_names(own)[:1]
    for number in {column.heading.number for column in numbered}:
        names = headed_names([column for column in numbered if column.heading.number == number])
        is_new = names and not any(names[0].repeats(name) for name in first)
        if is_new and (is_counted_from_one or (has_teams and first)):
            people.add(number)

    def settled(heading: Heading) -> Heading:
        is_other = heading.whose == OWN and heading.number in people
        return replace(heading, whose=heading.number) if is_other else heading

    return [replace(column, heading=settled(column.heading)) for column in columns]
