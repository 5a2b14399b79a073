"""The players of a game, from a list of names or a sign-up sheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from ludometry.assassins.draw.columns import column_named, columns_named, find_columns
from ludometry.assassins.draw.rosters.cells import EMAIL, LONGEST_NAME
from ludometry.assassins.draw.rosters.header import distinct_headings, is_header, split_header
from ludometry.assassins.draw.rosters.lists import is_plain_list, read_list, without_title
from ludometry.assassins.draw.rosters.partners import Directory, names_others
from ludometry.assassins.draw.rosters.people import Entrant, Entry, distinct
from ludometry.assassins.draw.rosters.rows import Layout, line_breaks, people_on, text_of
from ludometry.assassins.draw.rosters.team_rows import TeamRow, in_teams
from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import fold, listed, quoted, tidy
from ludometry.errors import InputError, error_field
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import Row, has_more_lines, read_table

__all__ = ["LONGEST_NAME", "Entrant", "Roster", "read_roster"]


@dataclass(frozen=True)
class Roster:
    """People with distinct names. `columns` says which headings gave the name, email and so on.

    If it has a "team", the sheet had a row for each team, and its people play in those teams.
    Under the headings in `exclusions`, people name those from whom they are kept apart.
    """

    entrants: tuple[Entrant, ...]
    columns: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()

    @classmethod
    def from_names(cls, names: Iterable[str]) -> Self:
        people = [Entrant(tidy(name)) for name in names if tidy(name)]
        return cls(distinct([Entry(*each) for each in enumerate(people, 1)], "the list", "entry"))

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def answers(self, column: str) -> list[str]:
        """Give everyone's answer in one column, named by heading or by role, such as "group"."""
        heading = heading_of(self, column)
        return [entrant.answers.get(heading, "") for entrant in self.entrants]


def heading_of(roster: Roster, column: str) -> str:
    if not roster.headings:
        raise InputError(f"a plain list of names has no column {quoted(column)}. Use a sheet.")
    if fold(column) not in map(fold, roster.headings):
        column = roster.columns.get(fold(column), column)
    return roster.headings[column_named(column, roster.headings)]


def directory_of(people: Sequence[Entrant]) -> Directory:
    return Directory([each.name for each in people], [each.email for each in people])


def read_roster(
    file: PathLike | Source,
    *,
    name: str | None = None,
    email: str | None = None,
    pseudonym: str | None = None,
    group: str | None = None,
    exclusions: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    singly: bool = False,
) -> Roster:
    """Read a list of names or a sign-up sheet. Five options name columns; "A+B" joins two.

    Rows with one name and one email address are one person. So are rows with one name and no
    address, unless their group or pseudonym differs. Namesakes are told apart by a note in
    brackets. People who share a row play as a team, unless `singly` is set. Any column of other
    players' names holds exclusions, unless `exclusions` names the columns, or is "" for none.
    """
    source = open_source(file, encoding=encoding, sheet=sheet)
    chosen = {"name": name, "email": email, "pseudonym": pseudonym, "group": group}
    asked = {fold(part) for text in chosen.values() if text for part in (text, *text.split("+"))}

    def heads(row: Row) -> bool:
        return is_header(row) or any(fold(c) in asked and not c.isdigit() for c in row.cells)

    if has_more_lines(source, 3 * limits.PLAYERS):  # Some sign up twice, and answers span lines.
        raise source.error(
            f"it has too many rows: the limit is {limits.PLAYERS:,} players.", code="past_limit"
        )
    rows = read_table(source, is_header=heads)
    header, body = split_header(source.name, rows, heads)
    is_one_line_of_players = len(rows) == 1 and all(c[-1:].isdigit() for c in rows[0].cells)
    if header is None and name is None:
        rows = body = without_title(source, rows)
    if (header is None or is_one_line_of_players) and name is None and is_plain_list(source, rows):
        return Roster(distinct(read_list(source, rows), source.name))
    if header and not body:
        raise source.error("there is a header but no players below it.", header.line)
    if header and len(header.cells) == 1 and not is_spreadsheet(source.data):
        body = [Row(row.line, (", ".join(row.cells),)) for row in body]  # "Doe, Jo" is one name.
    headings = distinct_headings(header, body)
    layout = find_columns(source.name, header, headings, body, chosen)
    found = _people_by_row(source, body, layout, headings)
    columns, own = layout.taken(), layout.own()
    if layout.has_team_rows:
        team = layout.team[0].title if layout.team else _unused("Team", headings)
        headings = tuple(dict.fromkeys([*headings, team]))
        people = in_teams(found, team, source.name)
        own.add(team)
        columns |= {} if singly else {"team": team}
    else:
        people = distinct([Entry(row.line, row.people[0]) for row in found], source.name)
    _announce_couples(source, people)
    if "email" in columns:
        _announce_unreachable(source, people)
    if exclusions is None:
        spare = [each for each in headings if each not in own]
        return Roster(people, columns, headings, _naming_others(people, spare))
    with error_field("exclusions"):
        named = tuple(headings[at] for at in columns_named(exclusions, headings))
    return Roster(people, columns, headings, named)


def _naming_others(people: Sequence[Entrant], headings: Sequence[str]) -> tuple[str, ...]:
    directory = directory_of(people)
    return tuple(
        heading
        for heading in headings
        if names_others(directory, [each.answers.get(heading, "") for each in people])
    )


def _people_by_row(
    source: Source, body: Sequence[Row], layout: Layout, headings: Sequence[str]
) -> list[TeamRow]:
    lines = line_breaks(source) if any(slot.is_list for slot in layout.slots) else {}
    found, count = [], 0
    for row in body:
        if people := people_on(row, layout, headings, lines):
            found.append(TeamRow(row.line, text_of(row, layout.team), people))
        else:
            notify(f"{source.name}, line {row.line}: this row has no name, so it is left out.")
        count += len(people)
        if count > 3 * limits.PLAYERS:
            limits.check_limit(count, limits.PLAYERS, "players")
    return found


def _unused(heading: str, headings: Sequence[str]) -> str:
    return f"{heading} ({len(headings) + 1})" if fold(heading) in map(fold, headings) else heading


def _announce_couples(source: Source, people: Sequence[Entrant]) -> None:
    if couples := [
        quoted(each.name) for each in people if " & " in each.name or " and " in each.name
    ]:
        notify(
            f"{source.name}: each of these counts as one player: {listed(couples)}. "
            "If that is two people, give each a row."
        )


def _announce_unreachable(source: Source, people: Sequence[Entrant]) -> None:
    lacking = [
        f"{quoted(person.name)} ({quoted(person.email)})" if person.email else quoted(person.name)
        for person in people
        if not EMAIL.fullmatch(person.email)
    ]
    if lacking:
        notify(f"{source.name}: there is no usable email address for {listed(lacking)}.")
