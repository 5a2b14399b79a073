"""How the game stands for everyone: its round, pause and purge, open targets, teams and draw."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ludometry.assassins.game.rulebook.times import local, show_moment, show_until
from ludometry.assassins.game.storage.records import Kind, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    OpenTarget,
    open_targets_for,
    proof_for,
)
from ludometry.assassins.game.views.rules import rule_sheet_of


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


@dataclass(frozen=True)
class Bulletin:
    """`points` go with the rows of the leaderboard. `announcements` have the latest first."""

    has_begun: bool
    names_are_hidden: bool
    takes_sign_ups: bool
    conditions: Conditions
    points: tuple[int, ...]
    teams: tuple[Team, ...]
    open_targets: tuple[OpenTarget, ...]
    announcements: tuple[tuple[datetime, str], ...]
    rules: tuple[tuple[str, str], ...]
    draw: SealedDraw | None


def bulletin_of(store: Store, ranked: list[Player], names: Names, now: datetime) -> Bulletin:
    """`ranked` are the people on the leaderboard."""
    draw = None
    if store.sealed:
        proof = proof_for(store, Audience.PUBLIC) if store.winners() else None
        draw = SealedDraw(store.sealed["source"], store.note("draw", "public"), proof)
    return Bulletin(
        has_begun=store.has_begun(),
        names_are_hidden=names.are_hidden,
        takes_sign_ups=store.phase.takes_sign_ups,
        conditions=conditions_of(store, now),
        points=tuple(person.points for person in ranked),
        teams=_teams(store, ranked, names),
        open_targets=open_targets_for(store, names, now),
        announcements=tuple((each.time, each.text) for each in store.log.of_kind(Kind.ANNOUNCE)),
        rules=rule_sheet_of(store).words,
        draw=draw,
    )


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
