"""A game's state, as the umpire sees it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ludometry.assassins.game.engine.players import exposure_of, is_overdue, is_stunned
from ludometry.assassins.game.engine.proof import commitment_of
from ludometry.assassins.game.events.phases import HIDDEN_DETAILS
from ludometry.assassins.game.rules.times import local, show_moment
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import hides_targets
from ludometry.core.data import IF_SET, Data
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed, quoted

Stage = Literal["sign_up", "not_drawn", "running", "paused", "over", "unreadable"]


@dataclass(frozen=True)
class Listing:
    """`alive` counts sides: teams and lone players. `game` is its name in addresses."""

    game: str
    title: str
    state: Stage
    alive: int
    winners: list[str]
    archived: bool


def _stage(store: Store) -> Stage:
    if not store.has_begun():
        return "sign_up" if store.phase.takes_sign_ups else "not_drawn"
    if store.winners():
        return "over"
    return "running" if store.phase.paused_since is None else "paused"


def listing_of(store: Store) -> Listing:
    return Listing(
        game=store.path.stem,
        title=store.settings.title or store.path.stem,
        state=_stage(store),
        alive=len(store.living()),
        winners=[store.player(side).name for side in store.winners()],
        archived=bool(store.note("web", "archived")),
    )


def set_archived(store: Store, is_archived: bool) -> None:
    """This is a note and no event, so it changes nothing in play and no undo touches it."""
    store.set_note("web", "archived", "yes" if is_archived else "")


@dataclass(frozen=True)
class PlayerStatus(Data):
    """One person, or one team that falls together. `targets` are the live people whom they hunt.

    `team` is set where teammates fall one by one. `open` says why anyone may kill them: "wanted",
    "overdue" or "bounty". In JSON, the keys from `team` on appear only where they are set.
    """

    name: str
    pseudonym: str
    alive: bool
    targets: tuple[str, ...]
    kills: int
    deadline: datetime | None
    overdue: bool
    team: str | None = field(default=None, metadata=IF_SET)
    bonus: int = field(default=0, metadata=IF_SET)
    police: bool = field(default=False, metadata=IF_SET)
    paused: bool = field(default=False, metadata=IF_SET)
    stunned_until: datetime | None = field(default=None, metadata=IF_SET)
    open: str | None = field(default=None, metadata=IF_SET)


def notes_on(player: PlayerStatus) -> str:
    """Say in a few words what is special about a player just now."""
    notes = {
        "police": player.police,
        "paused": player.paused,
        f"stunned until {show_moment(player.stunned_until)}": player.stunned_until,
        player.open or "": player.open,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


@dataclass(frozen=True)
class Status(Result):
    """`problems` are what `Game.repair` would mend. Until `drawn`, there are no targets.

    The game is over once it has `winners`, and `winner` is set if there is just one. They are
    teams where there are teams. `round_ends` and `quota` belong to the present round.
    `hidden_details` are columns that an upgrade has hidden from hunters, until the umpire chooses.
    If it `hides_targets`, the umpire plays, and every player's are empty.
    """

    title: str
    rule: str
    players: tuple[PlayerStatus, ...]
    winner: str | None
    drawn: bool
    commitment: str | None
    problems: tuple[str, ...]
    winners: tuple[str, ...] = ()
    preset: str = "paranoia"
    round: int = 1
    round_ends: datetime | None = None
    quota: int = 0
    paused: bool = False
    purge: bool = False
    takes_sign_ups: bool = False
    hidden_details: tuple[str, ...] = ()
    hides_targets: bool = False

    def headline(self) -> str:
        if self.winners:
            verb = "has won" if self.winner else "share the win in"
            return f"{listed(self.winners)} {verb} {self.title}."
        if self.commitment and not self.drawn:
            return (
                f"Publish this commitment, wait for the public value, then draw.\n{self.commitment}"
            )
        players = [player for player in self.players if not player.police]
        if not self.drawn:
            sign_up = " The sign-up is open." if self.takes_sign_ups else ""
            return f"{self.title}: {counted(len(players), 'player')}, not drawn yet.{sign_up}"
        living = [player for player in players if player.alive]
        teams = {player.team for player in living} - {None}
        in_teams = f" in {counted(len(teams), 'team')}" if teams else ""
        size = f"{len(living):,} of {counted(len(players), 'player')} alive{in_teams}"
        return " ".join([f"{self.title}: {size}, under {self.rule}.", *self._phase()])

    def _phase(self) -> Iterator[str]:
        if self.round > 1 or self.round_ends or self.quota:
            quota = f", with a quota of {counted(self.quota, 'kill')}" if self.quota else ""
            ends = f", until {show_moment(self.round_ends)}" if self.round_ends else ""
            yield f"Round {self.round}{quota}{ends}."
        if self.paused:
            yield "The game is paused."
        if self.purge:
            yield "A purge is on."

    def alerts(self) -> list[Notice]:
        alerts = []
        if self.problems:
            alerts.append(Notice(" ".join(self.problems), "needs_repair"))
        if self.hidden_details:
            headings = listed(map(quoted, self.hidden_details), most=100)
            text = f"Hunters no longer see {headings}, which nobody may have chosen to show."
            alerts.append(Notice(text, "details_hidden"))
        if late := [player.name for player in self.players if player.overdue]:
            alerts.append(Notice(f"Overdue: {listed(late)}."))
        return alerts

    def table(self, players: list[PlayerStatus]) -> Table:
        columns = {
            "Player": [player.name for player in players],
            "Team": [player.team or "" for player in players],
            "Kills": [str(player.kills) if self.drawn else "" for player in players],
            "Targets": [", ".join(p.targets) if p.alive else "(out)" for p in players],
            "Deadline": [show_moment(player.deadline) for player in players],
            "Notes": [notes_on(player) for player in players],
        }
        columns = {title: cells for title, cells in columns.items() if any(cells)}
        return Table(list(columns), list(zip(*columns.values(), strict=True)))

    def view(self) -> list[Block]:
        blocks: list[Block] = [self.headline()]
        if self.players and (self.drawn or not self.commitment):
            blocks.append(self.table(sorted(self.players, key=lambda player: not player.alive)))
        return [*blocks, *self.alerts()]


def deadline_of(player: Player, store: Store, *, running: bool) -> datetime | None:
    """A deadline applies only to the living, and only until somebody has won."""
    return local(player.deadline, store.zone) if running and player.alive else None


def status_of_player(
    store: Store, person: Player, targets: tuple[str, ...], now: datetime, *, running: bool
) -> PlayerStatus:
    is_playing = running and person.alive
    exposure = exposure_of(store, person, store.phase, now) if running else None
    stunned_until = person.stunned_until if running and is_stunned(person, now) else None
    return PlayerStatus(
        name=person.name,
        pseudonym=person.pseudonym,
        alive=person.alive,
        targets=targets if is_playing else (),
        kills=person.kills,
        deadline=deadline_of(person, store, running=running),
        overdue=running and is_overdue(person, store.phase, now),
        team=None if person.team is None else store.player(person.team).name,
        bonus=person.bonus,
        police=person.role == "police",
        paused=is_playing and person.paused_since is not None,
        stunned_until=local(stunned_until, store.zone),
        open=exposure.value if exposure else None,
    )


def status_of(store: Store, now: datetime) -> Status:
    records, phase = store.players(), store.phase
    people = [record for record in records if record.is_person]
    winners = tuple(store.player(side).name for side in store.winners())
    running = not winners
    arcs = store.arcs()
    targets = {} if hides_targets(store) else _targets_by_side(store, people, arcs)
    living = [record for record in records if record.alive and record.is_side]
    return Status(
        title=store.settings.title,
        rule=phase.rules.after_kill,
        players=tuple(
            status_of_player(store, each, targets.get(each.side, ()), now, running=running)
            for each in people
        ),
        winner=winners[0] if len(winners) == 1 else None,
        drawn=store.has_begun(),
        commitment=commitment_of(store.sealed) if store.sealed else None,
        problems=tuple(_problems(living, arcs)) if store.has_begun() and running else (),
        winners=winners,
        preset=phase.rules.preset,
        round=phase.round,
        round_ends=local(phase.round_ends, store.zone) if running else None,
        quota=phase.quota,
        paused=running and phase.paused_since is not None,
        purge=running and phase.in_purge,
        takes_sign_ups=phase.takes_sign_ups,
        hides_targets=hides_targets(store),
        hidden_details=tuple(json.loads((running and store.note(*HIDDEN_DETAILS)) or "[]")),
    )


def _targets_by_side(
    store: Store, people: list[Player], arcs: list[tuple[int, int]]
) -> dict[int, tuple[str, ...]]:
    live_names: dict[int, list[str]] = {}
    for person in people:
        if person.alive:
            live_names.setdefault(person.side, []).append(person.name)
    targets: dict[int, tuple[str, ...]] = {}
    for hunter, target in arcs:
        names = live_names.get(store.player(target).id, [])
        targets[hunter] = (*targets.get(hunter, ()), *names)
    return targets


def _problems(living: list[Player], arcs: list[tuple[int, int]]) -> Iterator[str]:
    if not arcs:
        yield "The game has stalled: nobody has a target."
        return
    hunting = {hunter for hunter, _ in arcs}
    hunted = {target for _, target in arcs}
    if idle := [player.name for player in living if player.id not in hunting]:
        yield f"No target is left for {listed(idle)}."
    if safe := [player.name for player in living if player.id not in hunted]:
        yield f"Nobody hunts {listed(safe)}."
