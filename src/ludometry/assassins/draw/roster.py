"""The players of a game, from a list of names or a sign-up sheet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ludometry.assassins.draw.columns import column_named, columns_named, find_columns
from ludometry.assassins.draw.rosters.cells import EMAIL, is_no
from ludometry.assassins.draw.rosters.header import find_table, shown
from ludometry.assassins.draw.rosters.headings import asks_for_consent
from ludometry.assassins.draw.rosters.naming import Name
from ludometry.assassins.draw.rosters.partners import Directory, names_others
from ludometry.assassins.draw.rosters.people import Entrant, Entry, distinct
from ludometry.assassins.draw.rosters.rows import Layout, line_breaks, people_on, text_of
from ludometry.assassins.draw.rosters.team_rows import TeamRow, in_teams
from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import fold, listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.tables import Row

__all__ = ["Entrant", "Roster", "read_roster"]


@dataclass(frozen=True)
class Roster:
    """People with distinct names. `columns` says which headings gave the name, email and so on.

    If it has a "team", the sheet had a row for each team, and its people play in those teams.
    Under the headings in `exclusions`, people name those from whom they are kept apart. `roles`
    has every column's role, or "". `first_line` is the first player's, if no header is above it.
    """

    entrants: tuple[Entrant, ...]
    columns: Mapping[str, str] = field(default_factory=dict)
    headings: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    first_line: int | None = None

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


def as_roster(roster: Roster | Iterable[str], *, may_be_empty: bool = False) -> Roster:
    if isinstance(roster, Roster):
        return roster
    names = list(roster)
    return Roster(()) if may_be_empty and not names else Roster.from_names(names)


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
    first_line: int | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    singly: bool = False,
) -> Roster:
    """Read a list of names or a sign-up sheet. Five options name columns; "A+B" joins two.

    Rows with one name and one email address are one person. So are rows with one name and no
    address, unless their group or pseudonym differs. Namesakes are told apart by a note in
    brackets. People who share a row play as a team, unless `singly` is set. Any column of other
    players' names holds exclusions, unless `exclusions` names the columns, or is "" for none.
    `first_line` is the line of the first player, which settles what is a title or a header.
    """
    source = open_source(file, encoding=encoding, sheet=sheet)
    chosen = {"name": name, "email": email, "pseudonym": pseudonym, "group": group}
    chosen["exclusions"] = exclusions
    table = find_table(source, chosen.values(), first_line)
    headings, top = table.headings, table.body[0]
    if table.is_unclear:
        raise InputError(
            f"{source.name}, line {top.line}: {shown(top)} is unlike the lines below it. Is it a "
            "player, or a title or header?",
            code="first_line_unclear",
            field="first_line",
        )
    layout = find_columns(source.name, table, chosen)
    found = _people_by_row(source, table.body, layout, headings)
    taken = layout.by_role()
    columns = {role: ", ".join(Name(*each).title for each in taken[role]) for role in taken}
    roles = dict.fromkeys(headings, "")
    roles |= {c.title: role for role in reversed(taken) for each in taken[role] for c in each}
    for slot in layout.slots[1:]:
        roles |= {c.title: "teammate" for c in (*slot.name.parts, *slot.email, *slot.pseudonym)}
    spare = [each for each in headings if roles[each] in ("", "group", "partner")]
    if layout.has_team_rows:
        team = layout.team[0].title if layout.team else _unused("Team", headings)
        headings = tuple(dict.fromkeys([*headings, team]))
        people = in_teams(found, team, source.name)
        spare = [each for each in spare if each != team]
        columns |= {} if singly else {"team": team}
    else:
        people = distinct([Entry(row.line, row.people[0]) for row in found], source.name)
    _announce_doubts(source, people, has_addresses="email" in columns)
    _announce_refusals(source, people, headings)
    start = None if table.header else found[0].line
    if start and len(headings) == 1:
        return Roster(tuple(replace(each, answers={}) for each in people), first_line=start)
    if exclusions is None:
        directory = directory_of(people)
        answers = {each: [one.answers.get(each, "") for one in people] for each in spare}
        named = tuple(each for each in spare if names_others(directory, answers[each]))
    else:
        named = tuple(headings[at] for at in columns_named(exclusions, headings))
    roles |= {each: "" for each in spare if roles[each] == "partner"}
    return Roster(
        people, columns, headings, named, roles | dict.fromkeys(named, "exclusions"), start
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


def _announce_doubts(source: Source, people: Sequence[Entrant], *, has_addresses: bool) -> None:
    if couples := [quoted(one.name) for one in people if " & " in one.name or " and " in one.name]:
        notify(
            f"{source.name}: each of these counts as one player: {listed(couples)}. "
            "If that is two people, give each a row."
        )
    lacking = [
        f"{quoted(person.name)} ({quoted(person.email)})" if person.email else quoted(person.name)
        for person in people
        if has_addresses and not EMAIL.fullmatch(person.email)
    ]
    if lacking:
        notify(f"{source.name}: there is no usable email address for {listed(lacking)}.")


def _announce_refusals(source: Source, people: Sequence[Entrant], headings: Sequence[str]) -> None:
    for heading in filter(asks_for_consent, headings):
        if names := [quoted(one.name) for one in people if is_no(one.answers.get(heading, ""))]:
            notify(
                f"{source.name}: {listed(names)} said no under {quoted(heading)}. "
                "They play unless you remove them."
            )
