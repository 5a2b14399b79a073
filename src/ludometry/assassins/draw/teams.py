"""Who takes a seat: people or whole teams, and who is to be kept from whom."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from ludometry.assassins.draw.roster import Entrant, Roster
from ludometry.assassins.draw.rosters.headings import CAPTAIN, NAMING, PARTNER, read_heading
from ludometry.assassins.draw.rosters.partners import Directory, Partners, find_partners
from ludometry.assassins.draw.rosters.team_rows import team_name
from ludometry.assassins.draw.target_graph import Arc
from ludometry.core.limits import check_limit
from ludometry.core.notices import notify
from ludometry.core.words import counted, did_you_mean, fold, keyword, listed, quoted
from ludometry.errors import InputError, blaming
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.tables import read_table

_NO_GROUP = {"", "-", "none", "n/a", "na", "no team"}


@dataclass(frozen=True)
class Side:
    """A person or a team. Sides with the same `group` are kept apart."""

    name: str
    pseudonym: str
    group: str
    members: tuple[Entrant, ...]


@dataclass(frozen=True)
class Lineup:
    sides: tuple[Side, ...]
    pairs: tuple[Arc, ...]

    @property
    def names(self) -> list[str]:
        return [side.name for side in self.sides]

    @property
    def groups(self) -> list[str]:
        return [side.group for side in self.sides]


def group_key(answer: str) -> str:
    """Give the form in which two answers name the same group; it is empty for no group."""
    return "" if fold(answer) in _NO_GROUP else keyword(answer) or fold(answer)


def _answers(roster: Roster, column: str | None) -> list[str]:
    """Give everyone's answer in a column, each group under its first spelling."""
    answers = roster.answers(column) if column else [""] * len(roster.entrants)
    first: dict[str, str] = {"": ""}
    return [first.setdefault(group_key(answer), answer) for answer in answers]


def _mate_headings(roster: Roster, column: str) -> list[str]:
    """List the headings of teammates' names that a word such as "partner" stands for."""
    naming = [
        h for h in roster.headings if read_heading(h).is_mate and read_heading(h).role in NAMING
    ]
    if fold(column) in map(fold, roster.headings):
        return [heading for heading in naming if fold(heading) == fold(column)]
    if not read_heading(column).is_mate:
        return []
    partners = [heading for heading in naming if read_heading(heading).whose.startswith(PARTNER)]
    found = [heading for heading in naming if fold(column) in fold(heading)]
    return found or (partners if read_heading(column).whose == PARTNER else [])


def _directory(roster: Roster) -> Directory:
    return Directory(roster.names, [entrant.email for entrant in roster.entrants])


def _named(roster: Roster, column: str, directory: Directory) -> list[list[str]]:
    """List the names that each player gives. A partner's first and last name may stand apart."""
    by_mate: dict[str, list[list[str]]] = {}
    for heading in _mate_headings(roster, column) or [column]:
        by_mate.setdefault(read_heading(heading).whose, []).append(roster.answers(heading))
    named: list[list[str]] = [[] for _ in roster.entrants]
    for columns in by_mate.values():
        for names, *parts in zip(named, *columns, strict=True):
            names += directory.names_in(" ".join(parts).strip())
    return named


def _partners(roster: Roster, column: str | None, *, as_teams: bool) -> Partners | None:
    """Pair people up by a column, if it holds other players' names and not groups'."""
    if not column:
        return None
    is_partner = any(read_heading(h).whose != CAPTAIN for h in _mate_headings(roster, column))
    if not is_partner:
        filled = list(filter(None, roster.answers(column)))
        if 2 * len(set(filled)) <= len(filled):  # Answers that repeat are groups.
            return None
    directory = _directory(roster)
    answers = _named(roster, column, directory)
    find = directory.find if is_partner else directory.find_exactly
    is_other = [find(name) not in ([], [at]) for at, names in enumerate(answers) for name in names]
    is_of_players = any(is_other) if is_partner else 2 * sum(is_other) > len(is_other)
    return find_partners(directory, answers, as_teams=as_teams) if is_of_players else None


def _crews(roster: Roster, column: str | None) -> list[str]:
    """Give the name of everyone's team, which is empty for those who play alone."""
    partners = _partners(roster, column, as_teams=True)
    if partners is None:
        crews = _answers(roster, column)
        if column and len(set(crews) - {""}) == len(list(filter(None, crews))):
            notify(f"No two people have the same answer under {quoted(column)}, so all play alone.")
        return crews
    names, crews = roster.names, [""] * len(roster.entrants)
    for team in partners.teams:
        title = team_name([names[at] for at in team])
        for at in team:
            crews[at] = title
    return crews


def _announce_unused_partners(roster: Roster) -> None:
    directory = _directory(roster)
    named = (name for names in _named(roster, "partner", directory) for name in names)
    unknown = [quoted(name) for name in named if not directory.find(name)]
    notify(
        f"Under {quoted(roster.columns['partner'])} players name each other. That is not used, "
        "so all play alone and may hunt their partners.",
        "names_partners",
    )
    if unknown:
        notify(f"These partners have not signed up, and do not play: {listed(unknown)}.")


def _settle_teams(
    roster: Roster, apart: str | None, teams: str | None
) -> tuple[str | None, str | None]:
    """Give the columns to keep apart by and to team up by, with what the sheet itself implies."""
    own = roster.columns.get("team")
    if own is None:
        if "partner" in roster.columns and not (apart or teams):
            _announce_unused_partners(roster)
        return apart, teams

    def means_own(column: str) -> bool:
        return bool(_mate_headings(roster, column)) or roster.answers(column) == roster.answers(own)

    with blaming("teams"):
        if teams:
            return apart, own if means_own(teams) else teams
    with blaming("apart"):
        if apart and means_own(apart):
            return own, None
    crews = roster.answers(own)
    alone = f", and {crews.count(''):,} alone" if "" in crews else ""
    notify(
        f"The sheet has a row for each team, so its {len(crews):,} people play as "
        f"{counted(len(set(crews) - {''}), 'team')}{alone}.",
        "plays_as_teams",
    )
    return apart, own


def line_up(
    roster: Roster,
    *,
    apart: str | None = None,
    teams: str | None = None,
    pairs: Iterable[Iterable[str]] = (),
) -> Lineup:
    """`apart` and `teams` name columns, of groups or of other players' names.

    All the people in one of `pairs` are kept from each other.
    """
    apart, teams = _settle_teams(roster, apart, teams)
    with blaming("apart"):
        partners = _partners(roster, apart, as_teams=False)
        groups = _answers(roster, None if partners else apart)
    with blaming("teams"):
        crews = _crews(roster, teams)
    if partners:
        names = roster.names
        pairs = [
            *pairs,
            *([names[at] for at in each] for each in (*partners.named, *partners.teams)),
        ]
    sides = _sides(roster, crews, groups)
    return Lineup(tuple(sides), _arcs(sides, pairs))


def _sides(roster: Roster, crews: Sequence[str], groups: Sequence[str]) -> list[Side]:
    gathered: dict[tuple[bool, str], list[int]] = {}
    for at, (entrant, crew) in enumerate(zip(roster.entrants, crews, strict=True)):
        gathered.setdefault((bool(crew), crew or entrant.name), []).append(at)
    people, sides = set(map(fold, roster.names)), []
    for (is_team, name), places in gathered.items():
        members = tuple(roster.entrants[at] for at in places)
        own = list(dict.fromkeys(groups[at] for at in places if groups[at]))
        if len(own) > 1:
            notify(f"The team {quoted(name)} spans several groups, and counts as {quoted(own[0])}.")
        title = f"{name} (team)" if is_team and fold(name) in people else name
        sides.append(
            Side(title, "" if is_team else members[0].pseudonym, "".join(own[:1]), members)
        )
    return sides


def _arcs(sides: Sequence[Side], pairs: Iterable[Iterable[str]]) -> tuple[Arc, ...]:
    known = {
        name: at
        for at, side in enumerate(sides)
        for name in (side.name, *(m.name for m in side.members))
    }
    folded = {fold(name): at for name, at in known.items()}

    def place(name: str) -> int:
        if fold(name) not in folded:
            raise InputError(
                f"{quoted(name)} is to be kept apart, but is not "
                f"playing.{did_you_mean(name, known)}",
                code="unknown_name",
                field="pairs",
            )
        return folded[fold(name)]

    arcs: set[Arc] = set()
    for names in pairs:
        together = sorted({place(name) for name in names})
        check_limit(len(together), 100, "names in one list to keep apart", "pairs")
        arcs.update(combinations(together, 2))
    return tuple(sorted(arcs))


def read_pairs(
    file: PathLike | Source,
    roster: Roster,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[list[str]]:
    """Read rows of names. Rows above the first that names a player are a title or a header."""
    source, people = open_source(file, encoding=encoding, sheet=sheet), set(map(fold, roster.names))
    rows = read_table(source)
    first = next(
        (at for at, row in enumerate(rows[:5]) if people.intersection(map(fold, row.cells))), 0
    )
    for row in rows[first:]:
        if sum(map(bool, row.cells)) < 2:
            raise source.error("each row needs two or more names, with commas between.", row.line)
    return [[cell for cell in row.cells if cell] for row in rows[first:]]
