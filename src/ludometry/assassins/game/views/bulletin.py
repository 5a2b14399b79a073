"""How the game stands for everyone: its round, pause and purge, open targets, teams and draw."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ludometry.assassins.game.rulebook.encounter import Exposure
from ludometry.assassins.game.rulebook.times import local, show_moment, show_until
from ludometry.assassins.game.rules.proof import Sealed, make_proof
from ludometry.assassins.game.rules.standing import open_targets
from ludometry.assassins.game.storage.records import Kind, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.rules import rule_sheet_of
from ludometry.core.words import counted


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


def conditions_of(store: Store) -> Conditions:
    phase, zone = store.phase, store.zone
    if not store.has_begun() or store.winners():
        return Conditions()
    return Conditions(
        round=phase.round if phase.rules.has_rounds or phase.round > 1 else None,
        round_ends=local(phase.round_ends, zone),
        quota=phase.quota,
        paused=phase.paused_since is not None,
        pause_ends=local(phase.pause_ends, zone),
        purge=phase.in_purge,
        purge_ends=local(phase.purge_ends, zone),
    )


@dataclass(frozen=True)
class OpenTarget:
    """Someone whom anyone may kill. They go by their real name, or nobody could find them."""

    name: str
    why: Exposure
    bounty: int

    def told(self) -> str:
        reasons = [] if self.why is Exposure.BOUNTY else [self.why.value]
        reasons += [f"a bounty of {counted(self.bounty, 'point')}"] if self.bounty else []
        return ", and ".join(reasons)


def open_targets_of(store: Store, now: datetime) -> tuple[OpenTarget, ...]:
    found = open_targets(store, now)
    return tuple(OpenTarget(person.name, why, person.bounty) for person, why in found)


@dataclass(frozen=True)
class Team:
    """Among pseudonyms `members` is empty, since knowing one would unmask the others."""

    name: str
    members: tuple[str, ...]
    size: int
    alive: int
    kills: int
    points: int


@dataclass(frozen=True)
class SealedDraw:
    """`public` is None until the draw, and `sealed` for as long as it is a secret."""

    source: str
    public: str | None
    sealed: Sealed | None

    def proof(self) -> dict[str, Any] | None:
        """This redoes the draw."""
        return make_proof(self.sealed, self.public) if self.sealed and self.public else None


@dataclass(frozen=True)
class Bulletin:
    """`points` go with the rows of the leaderboard. `announcements` have the latest first."""

    has_begun: bool
    takes_sign_ups: bool
    conditions: Conditions
    points: tuple[int, ...]
    teams: tuple[Team, ...]
    open_targets: tuple[OpenTarget, ...]
    announcements: tuple[tuple[datetime, str], ...]
    rules: tuple[tuple[str, str], ...]
    draw: SealedDraw | None


def bulletin_of(
    store: Store,
    ranked: list[Player],
    name_of: Callable[[int], str],
    now: datetime,
    *,
    real_names: bool,
    shows_proof: bool,
) -> Bulletin:
    """`ranked` are the people on the leaderboard. A proof names every player."""
    draw = None
    if store.sealed:
        revealed = store.sealed if shows_proof and store.winners() else None
        draw = SealedDraw(store.sealed["source"], store.note("draw", "public"), revealed)
    return Bulletin(
        has_begun=store.has_begun(),
        takes_sign_ups=store.phase.takes_sign_ups,
        conditions=conditions_of(store),
        points=tuple(person.points for person in ranked),
        teams=_teams(store, ranked, name_of, real_names),
        open_targets=open_targets_of(store, now),
        announcements=tuple((each.time, each.text) for each in store.log.of_kind(Kind.ANNOUNCE)),
        rules=rule_sheet_of(store).words,
        draw=draw,
    )


def _teams(
    store: Store, people: list[Player], name_of: Callable[[int], str], real_names: bool
) -> tuple[Team, ...]:
    """List the teams that fall one by one. Any other team is a row of the leaderboard."""
    rosters: dict[int, list[Player]] = {}
    for person in people:
        if person.team is not None:
            rosters.setdefault(person.team, []).append(person)
    teams = [
        Team(
            name=name_of(number),
            members=tuple(sorted(each.name for each in members)) if real_names else (),
            size=len(members),
            alive=sum(each.alive for each in members),
            kills=store.player(number).kills,
            points=store.player(number).points,
        )
        for number, members in rosters.items()
    ]
    return tuple(sorted(teams, key=lambda team: (not team.alive, -team.points, team.name)))
