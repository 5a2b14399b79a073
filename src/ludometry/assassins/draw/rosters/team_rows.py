"""A sheet with a row for each team."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ludometry.assassins.draw.rosters.cells import is_nobody
from ludometry.assassins.draw.rosters.people import Entrant, Entry, distinct, updated
from ludometry.assassins.draw.rosters.rows import is_same
from ludometry.core.notices import notify
from ludometry.core.words import listed, name_key, quoted

_MOST_COMPARED = 20


@dataclass
class TeamRow:
    line: int
    name: str
    people: list[Entrant]


def team_name(members: Sequence[str]) -> str:
    """Name a team after its members."""
    return " & ".join(members) if len(members) < 4 else f"{members[0]} & {len(members) - 1} others"


def in_teams(rows: Sequence[TeamRow], heading: str, where: str) -> tuple[Entrant, ...]:
    """List everyone once, with their team's name as their answer under `heading`."""
    teams = _without_repeats(rows, where)
    _name_apart(teams, where)
    entries = []
    for at, team in enumerate(teams):  # Until it is known who stays in it, a team has a number.
        for person in team.people:
            group = team.name or person.group or team_name([each.name for each in team.people[:4]])
            answers = {**person.answers, heading: str(at)}
            entries.append(Entry(team.line, replace(person, group=group, answers=answers)))
    people = distinct(entries, where)
    members: dict[str, list[str]] = {}
    for person in people:
        members.setdefault(person.answers[heading], []).append(person.name)
    names = {
        number: teams[int(number)].name or (team_name(own) if len(own) > 1 else "")
        for number, own in members.items()
    }
    return tuple(
        replace(person, answers={**person.answers, heading: names[person.answers[heading]]})
        for person in people
    )


def _without_repeats(rows: Sequence[TeamRow], where: str) -> list[TeamRow]:
    """Join the rows of a team that several of its members sent in."""
    teams: list[TeamRow] = []
    by_member: dict[str, list[TeamRow]] = {}
    for row in rows:
        row.name = "" if is_nobody(row.name) else row.name
        near = (team for each in row.people for team in by_member.get(name_key(each.name), []))
        team = next((team for team in near if _is_repeat(team, row)), None)
        if team is None:
            team = row
            teams.append(team)
        else:
            notify(
                f"{where}: lines {team.line} and {row.line} are one team, which counts once: "
                f"{listed(quoted(person.name) for person in row.people)}."
            )
            _absorb(team, row)
        for person in row.people:
            known = by_member.setdefault(name_key(person.name), [])
            known[:] = [team, *known[:_MOST_COMPARED]]
    return teams


def _is_repeat(team: TeamRow, row: TeamRow) -> bool:
    fewer, more = sorted((team.people, row.people), key=len)
    if len(more) > _MOST_COMPARED:
        return fewer == more
    is_named_otherwise = team.name and row.name and name_key(team.name) != name_key(row.name)
    if is_named_otherwise and len(fewer) == 1:
        return False
    return all(any(is_same(one, other) for other in more) for one in fewer)


def _absorb(team: TeamRow, row: TeamRow) -> None:
    team.name = row.name or team.name
    for person in row.people:
        at = next((at for at, each in enumerate(team.people) if is_same(each, person)), None)
        if at is None:
            team.people.append(person)
        else:
            fuller = max(team.people[at].name, person.name, key=len)
            team.people[at] = replace(updated(team.people[at], person), name=fuller)


def _name_apart(teams: Sequence[TeamRow], where: str) -> None:
    first_lines: dict[str, int] = {}
    for team in teams:
        first = first_lines.setdefault(name_key(team.name), team.line)
        if team.name and first != team.line:
            renamed = f"{team.name} ({team.people[0].name})"
            notify(
                f"{where}: the teams on lines {first} and {team.line} have one name, so the second "
                f"is {quoted(renamed)}. If they are one team, put them on one row."
            )
            team.name = renamed
