"""What each player is told, and who has yet to be told it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ludometry.assassins.game.notify.links import own_link
from ludometry.assassins.game.storage.file import snapshot
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    Own,
    OwnTeam,
    Target,
    own_of,
    own_team_of,
    targets_of,
)
from ludometry.assassins.game.views.status import deadline_of
from ludometry.errors import ImpossibleError


@dataclass(frozen=True)
class Briefing:
    """One person's own secrets. Cards, mail and the player's page are made from this alone.

    `winners` are empty until the game is over.
    """

    title: str
    player: Own
    team: OwnTeam
    quarries: tuple[Target, ...]
    deadline: datetime | None
    has_won: bool
    link: str
    winners: tuple[str, ...] = ()
    is_last_standing: bool = False
    hands_over_card: bool = False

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


def briefing_of(store: Store, player: Player) -> Briefing:
    winners = store.winners()
    return Briefing(
        title=store.settings.title,
        player=own_of(store, player),
        team=own_team_of(store, player),
        quarries=targets_of(store, player),
        deadline=deadline_of(player, store, running=not winners),
        has_won=player.side in winners,
        link=own_link(store, player),
        winners=Names(store, Audience.PLAYERS).winners() if winners else (),
        is_last_standing=player.side in winners and store.phase.ending is None,
        hands_over_card=store.rules.hands_over_cards,
    )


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
