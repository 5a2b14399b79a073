"""What each player is told, and who has yet to be told it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from ludometry.assassins.game.notify.ledger import digest
from ludometry.assassins.game.notify.links import own_link
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    Own,
    OwnTeam,
    Target,
    hides_targets,
    own_of,
    own_team_of,
    targets_of,
)
from ludometry.assassins.game.views.status import deadline_of
from ludometry.core.data import INLINE, in_json, key
from ludometry.errors import ImpossibleError
from ludometry.files.source import PathLike
from ludometry.files.writing import as_csv, write_file


@dataclass(frozen=True)
class Briefing:
    """One person's own secrets. Cards, mail and the player's page are made from this alone.

    `winners` are empty until the game is over.
    """

    title: str
    player: Own = field(metadata=INLINE)
    team: OwnTeam
    quarries: tuple[Target, ...]
    deadline: datetime | None
    has_won: bool = field(metadata=key("won"))
    link: str
    winners: tuple[str, ...] = ()
    is_last_standing: bool = False
    hands_over_card: bool = False

    @property
    @in_json()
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
        return digest(facts)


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


Channel = Literal["cards", "export"]
"""The game remembers what each player was last told, for each channel apart."""


@dataclass(frozen=True, repr=False)
class Handout:
    """A file's content, and the players whose secrets it holds."""

    data: bytes
    players: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Handout for {len(self.players):,} of the players>"


def _link_alone(briefing: Briefing) -> Briefing:
    """Give what an umpire who plays may print: all else is on the player's own page."""
    if not briefing.link:
        message = "you play, so only links can be handed out, and the game has no web address yet."
        raise ImpossibleError(message, code="no_address")
    return replace(briefing, player=replace(briefing.player, code=""), quarries=())


def hand_out(
    path: Path,
    channel: Channel,
    render: Callable[[Sequence[Briefing]], bytes],
    *,
    names: Sequence[str],
    only_news: bool,
    file: PathLike | None,
) -> Handout:
    """Players count as told only once the handout is made and, if there is a file, written."""
    briefings = live_briefings(path, names, new_for=channel if only_news else None)
    with transaction(path) as store:
        shown = list(map(_link_alone, briefings)) if hides_targets(store) else briefings
    data = render(shown)
    if file is not None:
        write_file(file, data, private=True)
    with transaction(path, writing=True) as store:
        for each in briefings:
            store.set_note(channel, str(each.player.id), each.fingerprint)
    return Handout(data, tuple(each.player.name for each in briefings))


def merge_csv(briefings: Sequence[Briefing]) -> bytes:
    """Give a row for each person, with their targets both in one cell and in a cell each.

    Columns for teams, the police, the targets' details and phones come last, if any row needs them.
    """
    most = max((len(each.targets) for each in briefings), default=0)
    extras = [_extra_cells(each) for each in briefings]
    in_order = sorted(
        dict.fromkeys(column for cells in extras for column in cells), key=lambda column: column[0]
    )
    header = ["Name", "Email", "Pseudonym", "Kill code", "Deadline", "Link", "Targets"]
    header += [f"Target {number}" for number in range(1, most + 1)]
    header += [f"Target {number} {title}" if number else title for number, title in in_order]
    has_phones = any(member.phone for each in briefings for member in each.player.members)
    rows = [header + ["Phone"] * has_phones]
    for each, cells in zip(briefings, extras, strict=True):
        secrets = [each.player.pseudonym, each.player.code, show_moment(each.deadline), each.link]
        padding = [""] * (most - len(each.targets))
        targets = ["; ".join(each.targets), *each.targets, *padding]
        extra = ["; ".join(cells.get(column, ())) for column in in_order]
        for name, email, phone in each.player.members:
            rows.append([name, email, *secrets, *targets, *extra, *[phone] * has_phones])
    return as_csv(rows).encode()


def _extra_cells(briefing: Briefing) -> dict[tuple[int, str], list[str]]:
    """Key each answer by its target's number, or 0 if it is the player's own, and its heading."""
    cells: dict[tuple[int, str], list[str]] = {}
    if briefing.team.name:
        cells[0, "Team"] = [briefing.team.name]
    if briefing.player.is_police:
        cells[0, "Role"] = ["Police"]
    for number, quarry in enumerate(briefing.quarries, 1):
        for heading, answer in quarry.details:
            cells.setdefault((number, heading), []).append(answer)
    return cells
