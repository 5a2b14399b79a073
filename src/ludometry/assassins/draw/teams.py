"""Who takes a seat: people or whole teams, and who is to be kept from whom."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from ludometry.assassins.draw.roster import Entrant, Roster, directory_of, heading_of
from ludometry.assassins.draw.rosters.cells import group_key
from ludometry.assassins.draw.rosters.headings import CAPTAIN, NAMING, PARTNER, read_heading
from ludometry.assassins.draw.rosters.partners import Directory, Partners, find_partners
from ludometry.assassins.draw.rosters.team_rows import team_name
from ludometry.assassins.draw.target_graph import Arc
from ludometry.core.limits import check_limit
from ludometry.core.notices import notify
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, did_you_mean, fold, keyword, listed, name_key, quoted
from ludometry.errors import InputError, error_field
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.tables import read_table


@dataclass(frozen=True)
class Group:
    """A group or a team of `size` people, with each way in which they typed its name."""

    name: str
    size: int
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class Grouping(Result):
    """`exclusions` are the headings of the columns that gave some of the pairs `kept_apart`."""

    groups: tuple[Group, ...]
    teams: tuple[Group, ...]
    kept_apart: tuple[tuple[str, str], ...]
    exclusions: tuple[str, ...]

    def view(self) -> list[Block]:
        kinds = (("Group kept apart", self.groups), ("Team", self.teams))
        blocks: list[Block] = [_table(title, groups) for title, groups in kinds if groups]
        if self.kept_apart:
            pairs = listed((" / ".join(pair) for pair in self.kept_apart), most=20)
            blocks.append(f"{counted(len(self.kept_apart), 'pair')} kept apart: {pairs}.")
        return blocks


def tally(names: Iterable[str], answers: Iterable[str]) -> tuple[Group, ...]:
    """Count people by the name of their group. In the order of names, a slip is easy to see."""
    typed: dict[str, list[str]] = {}
    for name, answer in zip(names, answers, strict=True):
        if name:
            typed.setdefault(name, []).append(answer)
    return tuple(
        Group(name, len(own), tuple(text for text, _ in Counter(own).most_common() if text))
        for name, own in sorted(typed.items(), key=lambda item: name_key(item[0]))
    )


def _table(title: str, groups: Sequence[Group]) -> Table:
    others = [", ".join(quoted(text) for text in each.spellings[1:]) for each in groups]
    width = 3 if any(others) else 2
    rows = [(each.name, f"{each.size:,}", also) for each, also in zip(groups, others, strict=True)]
    return Table((title, "People", "Also typed as")[:width], [row[:width] for row in rows])


_MOST_ACROSS = 1_000_000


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
    grouping: Grouping

    @property
    def names(self) -> list[str]:
        return [side.name for side in self.sides]

    @property
    def groups(self) -> list[str]:
        return [side.group for side in self.sides]


def _as_groups(answers: Sequence[str]) -> list[str]:
    """Give each answer as most of its group spell it; on a tie, as the first did."""
    by_key, spelled = {"": ""}, {}
    for answer, _ in Counter(answers).most_common():
        spelled[answer] = by_key.setdefault(group_key(answer), answer)
    return [spelled[answer] for answer in answers]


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


def headings_of(roster: Roster, column: str | None) -> list[str]:
    return (_mate_headings(roster, column) or [heading_of(roster, column)]) if column else []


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


def _read_column(
    roster: Roster, column: str | None, *, as_teams: bool
) -> tuple[list[str], Partners]:
    """Give the group that each person has typed, if any, and pair up those who typed a player.

    One column may hold both. An answer that several give is a group's name, unless the column is
    mostly of players' names. Among groups, a part of a name counts only if it is returned.
    """
    nobody, blank = Partners([], []), [""] * len(roster.entrants)
    if not column:
        return blank, nobody
    directory = directory_of(roster.entrants)
    if any(read_heading(h).whose != CAPTAIN for h in _mate_headings(roster, column)):
        answers = _named(roster, column, directory)
        named = ((at, name) for at, names in enumerate(answers) for name in names)
        if any(directory.find(name) not in ([], [at]) for at, name in named):
            return blank, find_partners(directory, answers, as_teams=as_teams)
    typed = roster.answers(column)
    groups = _as_groups(typed)
    sizes = Counter(filter(None, groups))
    if 1 not in sizes.values():
        return typed, nobody
    answers = _named(roster, column, directory)
    is_other = [
        [directory.find_exactly(name) not in ([], [at]) for name in names]
        for at, names in enumerate(answers)
    ]
    is_varied = 2 * len(sizes) > sizes.total()
    is_of_players = is_varied and 2 * sum(map(sum, is_other)) > sum(map(len, is_other))

    def meant_by(at: int) -> set[int]:
        return {other for name in answers[at] for other in directory.find(name)} - {at}

    def names_players(at: int) -> bool:
        if sizes[groups[at]] != 1:
            return is_of_players and any(is_other[at])
        is_returned = (at in meant_by(other) for other in meant_by(at))
        return is_of_players or any(is_other[at]) or any(is_returned)

    for at, does in enumerate(list(map(names_players, range(len(typed))))):
        typed[at], answers[at] = ("", answers[at]) if does else (typed[at], [])
    return typed, find_partners(directory, answers, as_teams=as_teams) if any(answers) else nobody


def _team_names(roster: Roster, typed: Sequence[str], partners: Partners) -> list[str]:
    """Give the name of everyone's team, which is empty for those who play alone."""
    names, team_names = roster.names, _as_groups(typed)
    for team in partners.teams:
        title = next((team_names[at] for at in team if team_names[at]), "")
        title = title or team_name([names[at] for at in team])
        for at in team:
            team_names[at] = team_names[at] or title
    return team_names


def _excluded(roster: Roster, headings: Sequence[str]) -> tuple[list[list[str]], list[str]]:
    """List the pairs that columns of exclusions give, and the names there that fit no player.

    A name that fits several players parts them all, which is the safe side to err on.
    """
    directory, names = directory_of(roster.entrants), roster.names
    pairs, unknown = [], []
    for heading in headings:
        for own, answer in zip(names, roster.answers(heading), strict=True):
            for name in directory.names_or_words_in(answer):
                found = directory.find(name)
                pairs += [[own, names[other]] for other in found]
                unknown += [] if found else [name]
    return pairs, list(dict.fromkeys(unknown))


def _exclusions(
    roster: Roster, sides: Sequence[Side], teams: str | None, apart: str | None
) -> tuple[tuple[str, ...], set[Arc]]:
    """Give the columns of exclusions, but for the teams', and their pairs.

    The column `apart` was asked for, so it is not announced.
    """
    headings = tuple(each for each in roster.exclusions if each not in headings_of(roster, teams))
    if not headings:
        return (), set()
    pairs, unknown = _excluded(roster, headings)
    arcs = _arcs(sides, pairs)
    if set(headings) <= set(headings_of(roster, apart)):
        return headings, arcs
    if arcs:
        notify(
            f"Under {listed(map(quoted, headings))} players name other players, who are kept apart "
            f"from them: {counted(len(arcs), 'pair')}.",
            "names_partners",
        )
    if unknown:
        notify(
            "These are named by a player, but have not signed up and do not play: "
            f"{listed(map(quoted, unknown))}. If one is misspelled, correct the sheet."
        )
    return headings if arcs else (), arcs


def _column_of_teams(roster: Roster, apart: str | None) -> str | None:
    """Find the teams of a game that is played in them, where the sheet is not a row for each."""
    if "team" in roster.columns:
        return None
    named = [each for each in roster.headings if re.search(r"\bteam\b", keyword(each))]
    column = "partner" if "partner" in roster.columns else next(iter(named), None)
    if column is None or keyword(column) == keyword(apart or ""):
        if roster.entrants:
            notify("No column gives the teams, so everyone plays alone.", "no_teams")
        return None
    notify(
        f"The teams are taken from {quoted(roster.columns.get(column, column))}.", "plays_as_teams"
    )
    return column


def _settle_teams(
    roster: Roster, apart: str | None, teams: str | None
) -> tuple[str | None, str | None]:
    """Give the columns to keep apart by and to team up by, with what the sheet itself implies."""
    own = roster.columns.get("team")
    if own is None:
        return apart, teams

    def means_own(column: str) -> bool:
        return bool(_mate_headings(roster, column)) or roster.answers(column) == roster.answers(own)

    with error_field("teams"):
        if teams:
            return apart, own if means_own(teams) else teams
    with error_field("apart"):
        if apart and means_own(apart):
            return own, None
    team_names = roster.answers(own)
    alone = f", and {team_names.count(''):,} alone" if "" in team_names else ""
    notify(
        f"The sheet has a row for each team, so its {len(team_names):,} people play as "
        f"{counted(len(set(team_names) - {''}), 'team')}{alone}.",
        "plays_as_teams",
    )
    return apart, own


def line_up(
    roster: Roster,
    *,
    apart: str | None = None,
    teams: str | None = None,
    pairs: Iterable[Iterable[str]] = (),
    expects_teams: bool = False,
) -> Lineup:
    """`apart` and `teams` name columns, of groups or of other players' names.

    All the people in one of `pairs` are kept from each other, as are the roster's exclusions.
    With `expects_teams`, a column of teams is looked for if none is given.
    """
    if expects_teams:
        teams = teams or _column_of_teams(roster, apart)
    apart, teams = _settle_teams(roster, apart, teams)
    with error_field("apart"):
        typed_groups, avoiders = _read_column(roster, apart, as_teams=False)
    with error_field("teams"):
        typed_teams, partners = _read_column(roster, teams, as_teams=True)
    groups, team_names = _as_groups(typed_groups), _team_names(roster, typed_teams, partners)
    (sides, across), names = _sides(roster, team_names, groups), roster.names
    if teams and len(sides) == len(names):
        notify(f"No two people have the same answer under {quoted(teams)}, so all play alone.")
    avoided = ([names[at] for at in each] for each in (*avoiders.named, *avoiders.teams))
    arcs = _arcs(sides, [*pairs, *avoided])
    headings, excluded = _exclusions(roster, sides, teams, apart)
    kept_apart = tuple((sides[a].name, sides[b].name) for a, b in sorted(arcs | excluded))
    grouping = Grouping(
        tally(groups, typed_groups), tally(team_names, typed_teams), kept_apart, headings
    )
    return Lineup(tuple(sides), tuple(sorted(arcs | excluded | across)), grouping)


def _sides(
    roster: Roster, team_names: Sequence[str], groups: Sequence[str]
) -> tuple[list[Side], set[Arc]]:
    """Give the sides, and the pairs of them that share a group which is not the first of both."""
    gathered: dict[tuple[bool, str], list[int]] = {}
    for at, (entrant, team) in enumerate(zip(roster.entrants, team_names, strict=True)):
        gathered.setdefault((bool(team), team or entrant.name), []).append(at)
    people, sides, spans = set(map(name_key, roster.names)), [], []
    for (is_team, name), places in gathered.items():
        members = tuple(roster.entrants[at] for at in places)
        own = list(dict.fromkeys(groups[at] for at in places if groups[at]))
        spans.append(own)
        title = f"{name} (team)" if is_team and name_key(name) in people else name
        sides.append(
            Side(title, "" if is_team else members[0].pseudonym, "".join(own[:1]), members)
        )
    return sides, _across_groups(spans)


def _across_groups(spans: Sequence[Sequence[str]]) -> set[Arc]:
    holders: dict[str, list[int]] = {}
    for at, own in enumerate(spans):
        for group in own:
            holders.setdefault(group, []).append(at)
    further = [(at, holders[group]) for at, own in enumerate(spans) for group in own[1:]]
    count = sum(len(others) for _, others in further)
    check_limit(count, _MOST_ACROSS, "pairs of teams whose members share groups", "apart")
    return {
        (min(at, other), max(at, other))
        for at, others in further
        for other in others
        if at != other
    }


def _arcs(sides: Sequence[Side], pairs: Sequence[Iterable[str]]) -> set[Arc]:
    if not pairs:
        return set()
    known = {
        name: at
        for at, side in enumerate(sides)
        for name in (side.name, *(m.name for m in side.members))
    }
    by_key = {name_key(name): at for name, at in known.items()}

    def place(name: str) -> int:
        if name_key(name) not in by_key:
            raise InputError(
                f"{quoted(name)} is to be kept apart, but is not "
                f"playing.{did_you_mean(name, known)}",
                code="unknown_name",
                field="pairs",
            )
        return by_key[name_key(name)]

    arcs: set[Arc] = set()
    for names in pairs:
        together = sorted({place(name) for name in names})
        check_limit(len(together), 100, "names in one list to keep apart", "pairs")
        arcs.update(combinations(together, 2))
    return arcs


def read_pairs(
    file: PathLike | Source,
    roster: Roster,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[list[str]]:
    """Read rows of names. Rows above the first that names a player are a title or a header."""
    source = open_source(file, encoding=encoding, sheet=sheet)
    rows, people = read_table(source), set(map(name_key, roster.names))
    first = next(
        (at for at, row in enumerate(rows[:5]) if people.intersection(map(name_key, row.cells))), 0
    )
    for row in rows[first:]:
        if sum(map(bool, row.cells)) < 2:
            raise source.error("each row needs two or more names, with commas between.", row.line)
    return [[cell for cell in row.cells if cell] for row in rows[first:]]
