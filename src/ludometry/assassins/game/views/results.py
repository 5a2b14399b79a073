"""The standings: the leaderboard, the kills and the timeline. No target enters here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, assert_never

from ludometry.assassins.game.engine.proof import commitment_of
from ludometry.assassins.game.engine.roster_checks import has_teams
from ludometry.assassins.game.rules.times import local, show_moment, show_until
from ludometry.assassins.game.rules.wording import in_plain_words
from ludometry.assassins.game.storage.facts import Kind, Looked
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    OpenTarget,
    open_targets_for,
    proof_for,
)
from ludometry.core.data import NOT_IN_JSON
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, listed


@dataclass(frozen=True)
class RulesInWords(Result):
    """`words` are (topic, text) pairs for players. `settings` has the calendar, which is not."""

    words: tuple[tuple[str, str], ...]
    settings: dict[str, Any]

    def view(self) -> list[Block]:
        return [block for topic, text in self.words for block in (Heading(topic), text)]


def rules_in_words(store: Store) -> RulesInWords:
    words = in_plain_words(store.rules, store.zone, has_teams=has_teams(store))
    return RulesInWords(tuple(words), store.rules.to_dict())


@dataclass(frozen=True)
class Conditions:
    """`round` is None unless the game is played in rounds. Before and after play, nothing is on."""

    round: int | None = None
    round_ends: datetime | None = None
    quota: int = 0
    paused: bool = False
    pause_ends: datetime | None = None
    purge: bool = False
    purge_ends: datetime | None = None

    def round_told(self) -> str:
        if self.round is None:
            return ""
        ends = f" ends on {show_moment(self.round_ends)}" if self.round_ends else " is on"
        return f"Round {self.round}{ends}."

    def alerts(self) -> list[str]:
        """A pause overrides a purge."""
        if self.paused:
            return [f"The game is paused{show_until(self.pause_ends)}. No kill counts."]
        if self.purge:
            return [f"A purge is on{show_until(self.purge_ends)}. Anyone may kill anyone."]
        return []


def conditions_of(store: Store, now: datetime) -> Conditions:
    """An end that has passed is left out: it waits for the umpire."""

    def ahead(end: int | None) -> datetime | None:
        return local(end, store.zone) if end and end > now.timestamp() else None

    phase = store.phase
    if not store.has_begun() or store.winners():
        return Conditions()
    return Conditions(
        round=phase.round if phase.rules.has_rounds or phase.round > 1 else None,
        round_ends=ahead(phase.round_ends),
        quota=phase.quota,
        paused=phase.paused_since is not None,
        pause_ends=ahead(phase.pause_ends),
        purge=phase.in_purge,
        purge_ends=ahead(phase.purge_ends),
    )


@dataclass(frozen=True)
class Team:
    """Among pseudonyms `members` is empty, since knowing one would unmask the others."""

    name: str
    members: tuple[str, ...]
    size: int
    alive: int
    kills: int
    points: int

    @property
    def label(self) -> str:
        is_plain = self.members in ((), (self.name,))
        return self.name if is_plain else f"{self.name} ({', '.join(self.members)})"


@dataclass(frozen=True)
class SealedDraw:
    """`public` is None until the draw, and `proof` until the game is over."""

    source: str
    public: str | None
    proof: dict[str, Any] | None


def _teams(store: Store, people: list[Player], names: Names) -> tuple[Team, ...]:
    """List the teams that fall one by one. Any other team is a row of the leaderboard."""
    rosters: dict[int, list[Player]] = {}
    for person in people:
        if person.team is not None:
            rosters.setdefault(person.team, []).append(person)
    teams = [
        Team(
            name=names.of(number),
            members=tuple(sorted(each.name for each in members)) if names.are_real else (),
            size=len(members),
            alive=sum(each.alive for each in members),
            kills=store.player(number).kills,
            points=store.player(number).points,
        )
        for number, members in rosters.items()
    ]
    return tuple(sorted(teams, key=lambda team: (not team.alive, -team.points, team.name)))


@dataclass
class Life:
    """One spell in the game, from one step of the timeline to another."""

    name: str
    start: int = 0
    end: int | None = None
    victims: "list[Life]" = field(default_factory=list)


class Leader(NamedTuple):
    name: str
    kills: int
    alive: bool
    points: int


class Dated(NamedTuple):
    time: datetime
    text: str


@dataclass(frozen=True)
class Results(Result):
    """The standings, under the names that their audience may know.

    `winner` is set if there is just one of the `winners`. `announcements` have the latest first.
    `rules` are (topic, text) pairs. `lives` are the roots of the tree of kills.
    """

    title: str
    winner: str | None
    winners: tuple[str, ...]
    has_begun: bool
    takes_sign_ups: bool
    names_are_hidden: bool
    leaderboard: tuple[Leader, ...]
    teams: tuple[Team, ...]
    timeline: tuple[Dated, ...]
    conditions: Conditions
    open_targets: tuple[OpenTarget, ...]
    announcements: tuple[Dated, ...]
    rules: tuple[tuple[str, str], ...]
    commitment: str | None
    draw: SealedDraw | None
    lives: tuple[Life, ...] = field(metadata=NOT_IN_JSON)

    def headline(self) -> str:
        alive = sum(each.alive for each in self.leaderboard)
        if len(set(self.winners)) < len(self.winners):  # They are not named.
            return f"The game is over, and {len(self.winners):,} share the win."
        if self.winners:
            return f"{listed(self.winners)} {'has won' if self.winner else 'share the win'}."
        if not self.has_begun:
            return f"The targets are not drawn yet. The game has {counted(alive, 'player')}."
        return f"{alive:,} of {len(self.leaderboard):,} are still alive."

    def leaders(self) -> Table:
        """Points have a column once a bounty has made them differ from kills."""
        has_points = any(each.kills != each.points for each in self.leaderboard)
        rows = [
            (name, str(kills), *([str(points)] if has_points else []), "alive" if alive else "out")
            for name, kills, alive, points in self.leaderboard
        ]
        return Table(("Player", "Kills", *(["Points"] if has_points else []), "State"), rows)

    def team_table(self) -> Table:
        teams = self.teams
        score = "Points" if any(team.points != team.kills for team in teams) else "Kills"
        rows = [
            (team.label, str(team.points), f"{team.alive} of {team.size}" if team.alive else "out")
            for team in teams
        ]
        return Table(("Team", score, "Alive"), rows)

    def view(self) -> list[Block]:
        if self.names_are_hidden:
            text = "This game has no pseudonyms, so only its players are shown who is out."
            return [self.headline(), Notice(text, "names_hidden")]
        return [self.headline(), *([self.team_table()] if self.teams else []), self.leaders()]

    def to_svg(self) -> str:
        """Give the tree of kills, or nothing while everyone is alive."""
        from ludometry.assassins.game.drawing.results import tree_picture

        picture = tree_picture(self)
        return picture.svg() if picture else ""

    def to_html(self) -> str:
        """Give a page to share, as one self-contained file."""
        from ludometry.assassins.game.drawing.results import results_page

        return results_page(self)


def results_of(store: Store, names: Names, now: datetime) -> Results:
    people = [player for player in store.players() if player.is_person]
    # The order must not follow the sign-up sheet, which would unmask the pseudonyms.
    ranked = sorted(
        people, key=lambda p: (not p.alive, -p.points, names.of(p.id).casefold(), p.kills)
    )
    events = store.log.standing()
    news = (Dated(event.when, told_to(store, event, names)) for event in events)
    lives = {p.id: Life(names.of(p.id), end=None if p.alive else 0) for p in ranked}
    winners = names.winners()
    contestants = [player for player in ranked if player.role != "police"]
    draw = None
    if store.sealed:
        proof = proof_for(store, Audience.PUBLIC) if winners else None
        draw = SealedDraw(store.sealed["source"], store.note("draw", "public"), proof)
    return Results(
        title=store.settings.title,
        winner=winners[0] if len(winners) == 1 else None,
        winners=winners,
        has_begun=store.has_begun(),
        takes_sign_ups=store.phase.takes_sign_ups,
        names_are_hidden=names.are_hidden,
        leaderboard=tuple(Leader(names.of(p.id), p.kills, p.alive, p.points) for p in contestants),
        teams=_teams(store, contestants, names),
        timeline=tuple(sorted((n for n in news if n.text), key=lambda n: n.time.timestamp())),
        conditions=conditions_of(store, now),
        open_targets=open_targets_for(store, names, now),
        announcements=tuple(announcements_of(store)),
        rules=rules_in_words(store).words,
        commitment=commitment_of(store.sealed) if store.sealed else None,
        draw=draw,
        lives=_tree(events, lives) if names.tells_killers else (),
    )


def announcements_of(store: Store) -> Iterator[Dated]:
    return (Dated(each.time, each.text) for each in store.log.of_kind(Kind.ANNOUNCE))


def told_to(store: Store, event: Event, names: Names) -> str:
    """Word an event for an audience, or give nothing if it is not theirs to know."""
    present = filter(store.has_player, event.subjects)
    people = [each for each in present if store.player(each).merged_into is None]
    if event.subjects and not people and event.kind not in (Kind.ROUND, Kind.LOOK):
        return ""
    subjects, were = names.of_all(people), "were" if len(people) > 1 else "was"
    match event.kind:
        case Kind.KILL if names.tells_killers:
            return f"{names.of(event.actor or 0)} killed {subjects}."
        case Kind.KILL:
            return f"{subjects} {were} killed."
        case Kind.STUN:  # Only a target can stun, so to name both would give a hunt away.
            return f"{subjects} {were} stunned."
        case Kind.FORGET if not people:
            return ""
        case Kind.REMOVE | Kind.FORGET:
            return f"{subjects} left the game."
        case Kind.JOIN:
            return f"{subjects} joined."
        case Kind.REVIVE:
            return f"{subjects} came back."
        case Kind.DRAW:
            return "The game began."
        case Kind.RESHUFFLE:
            return "The targets were reshuffled."
        case Kind.ROUND:
            short = f" Short of the quota: {subjects}." if people else ""
            return f"A round ended.{short}"
        case Kind.PAUSE | Kind.RESUME:
            return "" if event.subjects else event.text
        case Kind.PURGE | Kind.END_PURGE | Kind.ROUND_END | Kind.ANNOUNCE:
            return event.text
        case Kind.BOUNTY | Kind.WANTED | Kind.PARDON:
            return "" if names.are_hidden else event.text  # Open targets go by real names.
        case Kind.LOOK:
            return event.facts.about(subjects) if isinstance(event.facts, Looked) else ""
        case Kind.END:
            return "The game ended."
        case (
            Kind.NEW
            | Kind.COMMIT
            | Kind.SIGN_UP
            | Kind.WITHDRAW
            | Kind.EDIT
            | Kind.MERGE
            | Kind.ERASE
            | Kind.ATTEMPT
            | Kind.REPAIR
            | Kind.DEADLINE
            | Kind.RULES
            | Kind.UNDO
            | Kind.ANNUL
        ):
            return ""
        case _:
            assert_never(event.kind)


def _tree(events: list[Event], current: dict[int, Life]) -> tuple[Life, ...]:
    roots = {id(life): life for life in current.values()}
    ended: set[int] = set()
    kinds = (Kind.KILL, Kind.REMOVE, Kind.FORGET, Kind.ROUND, Kind.JOIN, Kind.REVIVE)
    steps = [event for event in events if event.subjects and event.kind in kinds]
    for step, event in enumerate(steps, 1):
        for subject in filter(current.__contains__, event.subjects):
            life = current[subject]
            if event.kind is Kind.JOIN:
                life.start = step
            elif event.kind is not Kind.REVIVE:
                life.end = step
                ended.add(subject)
                killer = None if event.actor is None else current.get(event.actor)
                if killer and id(life) in roots and not _descends(killer, life):
                    del roots[id(life)]
                    killer.victims.append(life)
            elif subject in ended:
                ended.remove(subject)
                current[subject] = Life(life.name, step)
                roots[id(current[subject])] = current[subject]
    return tuple(life for life in roots.values() if life.victims or life.end)


def _descends(life: Life, ancestor: Life) -> bool:
    """Only a late or mutual kill can have a killer who hangs below their own victim."""
    if life.end is None:
        return False
    waiting = list(ancestor.victims)
    while waiting:
        each = waiting.pop()
        if each is life:
            return True
        waiting += each.victims
    return False
