"""What a game will do by itself, and what waits for the umpire.

A page asks for this every few seconds, so it reads only the players whom it names.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ludometry.assassins.game.engine.interruptions import excuse_for_deadline
from ludometry.assassins.game.engine.players import overdue
from ludometry.assassins.game.events.calendar import Action, tasks
from ludometry.assassins.game.events.undo import can_be_undone
from ludometry.assassins.game.rules.times import local, show_moment
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.claims import ClaimReview, review_of
from ludometry.core.view import Block, Result, Table


@dataclass(frozen=True)
class Item:
    """One that `is_due` is done by the next tick, unless it is `held` for the reason given.

    `action` is the kind of event by which the umpire does it, if there is one.
    """

    at: datetime
    text: str
    is_due: bool
    held: str
    action: Action

    def to_dict(self) -> dict[str, Any]:
        return {
            "at": self.at.isoformat(),
            "text": self.text,
            "due": self.is_due,
            "held": self.held,
            "action": self.action,
        }


@dataclass(frozen=True)
class Agenda(Result):
    """`claims` counts those that wait for a decision."""

    items: tuple[Item, ...]
    claims: int
    is_drawn: bool
    excuses: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        return {"next": [item.to_dict() for item in self.items]}

    def view(self) -> list[Block]:
        rows = [(show_moment(item.at), f"{item.text} {item.held}".strip()) for item in self.items]
        blocks: list[Block] = [Table(("When", "What"), rows) if rows else "Nothing is planned."]
        if not self.is_drawn:
            blocks.append("Rounds, the end and the calendar are listed once the targets are drawn.")
        return blocks


def excuses_of(store: Store, late: list[Player]) -> dict[str, str]:
    at_stake = late if store.rules.overdue != "listed" else []
    return {each.name: why for each in at_stake if (why := excuse_for_deadline(store, each))}


def agenda_of(store: Store, now: datetime) -> Agenda:
    items = tuple(
        Item(
            at=datetime.fromtimestamp(task.at, store.zone),
            text=task.text,
            is_due=task.at <= now.timestamp(),
            held=task.held,
            action=task.action,
        )
        for task in tasks(store, now)
    )
    return Agenda(
        items,
        len(store.claims.undecided()),
        store.has_begun(),
        excuses_of(store, overdue(store, now)),
    )


_MOST_CLAIMS = 20
_MOST_PLANS = 5


@dataclass(frozen=True)
class Decisions:
    """`claims` are the earliest of those `waiting`, since a later one may depend on them.

    `excuses` say why the game has not acted on some of the overdue, though its rules would.
    """

    seen: int
    now: datetime
    timezone: str
    claims: tuple[ClaimReview, ...]
    waiting: int
    overdue: tuple[str, ...]
    excuses: dict[str, str]
    next: tuple[Item, ...]
    to_undo: Event | None
    pause_ends: datetime | None
    purge_ends: datetime | None


def decisions_of(store: Store, now: datetime) -> Decisions:
    waiting = sorted(store.claims.undecided(), key=lambda claim: claim.happened)
    late = overdue(store, now)
    last = store.log.last_not_undone()
    return Decisions(
        seen=store.next_number() - 1,
        now=now.astimezone(store.zone).replace(microsecond=0),
        timezone=store.settings.timezone,
        claims=tuple(review_of(store, claim, now) for claim in waiting[:_MOST_CLAIMS]),
        waiting=len(waiting),
        overdue=tuple(person.name for person in late),
        excuses=excuses_of(store, late),
        next=agenda_of(store, now).items[:_MOST_PLANS],
        to_undo=last if can_be_undone(last) else None,
        pause_ends=local(store.phase.pause_ends, store.zone),
        purge_ends=local(store.phase.purge_ends, store.zone),
    )
