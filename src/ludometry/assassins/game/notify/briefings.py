"""What each player may know, and who has yet to be told it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ludometry.assassins.game.notify.links import own_link
from ludometry.assassins.game.notify.sign_up import as_given
from ludometry.assassins.game.rules.standing import live_people_of
from ludometry.assassins.game.storage.evidence import of_player
from ludometry.assassins.game.storage.file import snapshot
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.results import winners_in_public
from ludometry.assassins.game.views.status import deadline_of
from ludometry.errors import ImpossibleError


@dataclass(frozen=True)
class Quarry:
    """One live person whom a player hunts, with what their hunters may see of them."""

    id: int
    name: str
    team: str
    details: tuple[tuple[str, str], ...]
    has_photo: bool

    @property
    def label(self) -> str:
        return f"{self.name} ({self.team})" if self.team else self.name


@dataclass(frozen=True)
class Briefing:
    """One person's own secrets. Cards, mail and the player's page are made from this alone.

    `team` and `teammates`, as (name, is alive), are set where teammates fall one by one.
    `winners` are empty until the game is over.
    """

    title: str
    player: Player
    quarries: tuple[Quarry, ...]
    deadline: datetime | None
    has_won: bool
    link: str
    team: str = ""
    teammates: tuple[tuple[str, bool], ...] = ()
    winners: tuple[str, ...] = ()
    is_last_standing: bool = False

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(quarry.label for quarry in self.quarries)

    @property
    def fingerprint(self) -> str:
        """What changes when there is news. Games store it, so its recipe must stay."""
        facts: list[object] = []
        if self.player.alive:
            deadline = self.deadline and self.deadline.timestamp()
            facts = [self.targets, deadline, self.has_won, self.player.code, self.link]
            facts += [quarry.details for quarry in self.quarries if quarry.details]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


def _team_of(store: Store, person: Player) -> str:
    """Give the name of a person's team, or nothing if they play under their own."""
    name = store.player(person.side).name
    return "" if name == person.name else name


def quarries_of(store: Store, person: Player) -> tuple[Quarry, ...]:
    if not person.alive or store.winners():
        return ()
    people = [
        each for side in store.targets_of(person.side) for each in live_people_of(store, side)
    ]
    quarries = [
        Quarry(
            id=each.id,
            name=each.label,
            team=_team_of(store, each),
            details=each.details,
            has_photo=store.photos.has(of_player(each.id)),
        )
        for each in people
    ]
    return tuple(sorted(quarries, key=lambda quarry: (quarry.team, quarry.name)))


def briefing_of(store: Store, player: Player) -> Briefing:
    winners = store.winners()
    mates = [each for each in store.people_of(player.side) if each.id != player.id]
    briefing = Briefing(
        title=store.settings.title,
        player=player,
        quarries=quarries_of(store, player),
        deadline=deadline_of(player, store, running=not winners),
        has_won=player.side in winners,
        link=own_link(store, player),
        team=_team_of(store, player),
        teammates=tuple((each.name, each.alive) for each in mates),
        winners=winners_in_public(store, by_name=store.rules.name_winner),
        is_last_standing=player.side in winners and store.phase.ending is None,
    )
    return briefing if store.has_begun() else _without_others(briefing)


def _without_others(briefing: Briefing) -> Briefing:
    """Anyone can sign up, so until the draw a link must not show who else has."""
    player = replace(briefing.player, name=as_given(briefing.player.name))
    return replace(briefing, player=player, team=as_given(briefing.team), teammates=())


def live_briefings(
    path: Path, names: Sequence[str] = (), *, new_for: str | None = None
) -> list[Briefing]:
    """Brief the live players, or those named, or those with news for a channel."""
    with snapshot(path) as store:
        if not store.has_begun():
            raise ImpossibleError(
                "the targets are not drawn yet, so there is nothing to tell.", code="not_drawn"
            )
        told = store.notes(new_for) if new_for else {}
        named = [each for name in names for each in store.people_of(store.find(name).id)]
        people = [each for each in named or store.players() if each.alive and each.is_person]
        briefings = [briefing_of(store, person) for person in people]
    return [each for each in briefings if told.get(str(each.player.id)) != each.fingerprint]
