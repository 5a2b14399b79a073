"""What a game will do by itself, and what waits for the umpire."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ludometry.assassins.game.events.calendar import Action, duties
from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.assassins.game.rules.interruptions import excuse_for_deadline
from ludometry.assassins.game.rules.standing import overdue
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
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
            at=datetime.fromtimestamp(duty.at, store.zone),
            text=duty.text,
            is_due=duty.at <= now.timestamp(),
            held=duty.held,
            action=duty.action,
        )
        for duty in duties(store, now)
    )
    return Agenda(
        items,
        len(store.claims.undecided()),
        store.has_begun(),
        excuses_of(store, overdue(store, now)),
    )
