"""What a game will do by itself, and what waits for the umpire.

A page asks for this every few seconds, so it reads only the players whom it names.
"""

from dataclasses import dataclass
from datetime import datetime

from ludometry.assassins.game.engine.interruptions import excuse_for_deadline
from ludometry.assassins.game.engine.players import overdue
from ludometry.assassins.game.events.calendar import Action, tasks
from ludometry.assassins.game.events.erasing import ASKING
from ludometry.assassins.game.events.undo import can_be_undone
from ludometry.assassins.game.rules.times import local, show_moment
from ludometry.assassins.game.storage.records import Event
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.claims import ClaimReview, review_of
from ludometry.core.view import Block, Result, Table

_MOST_CLAIMS = 20


@dataclass(frozen=True)
class Plan:
    """One that is `due` is done by the next tick, unless it is `held` for the reason given.

    `action` is the umpire's own way to do it, if there is one.
    """

    at: datetime
    text: str
    due: bool
    held: str
    action: Action


@dataclass(frozen=True)
class Agenda(Result):
    """`claims` are the earliest of those `waiting`, since a later one may depend on them.

    `seen` is the number of the last event. `excuses` say why the game has not acted on some of the
    overdue, though its rules would. `next` is what it will do by itself.
    """

    seen: int
    now: datetime
    timezone: str
    drawn: bool
    claims: tuple[ClaimReview, ...]
    waiting: int
    overdue: tuple[str, ...]
    excuses: dict[str, str]
    asking_to_be_forgotten: tuple[str, ...]
    next: tuple[Plan, ...]
    to_undo: Event | None
    pause_ends: datetime | None
    purge_ends: datetime | None

    def view(self) -> list[Block]:
        rows = [(show_moment(plan.at), f"{plan.text} {plan.held}".strip()) for plan in self.next]
        blocks: list[Block] = [Table(("When", "What"), rows) if rows else "Nothing is planned."]
        if not self.drawn:
            blocks.append("Rounds, the end and the calendar are listed once the targets are drawn.")
        return blocks


def agenda_of(store: Store, now: datetime) -> Agenda:
    waiting = sorted(store.claims.undecided(), key=lambda claim: claim.happened)
    late, last = overdue(store, now), store.log.last_not_undone()
    at_stake = late if store.rules.overdue != "listed" else []
    asking = [store.player(int(key)) for key in store.notes(ASKING) if store.has_player(int(key))]
    plans = tuple(
        Plan(
            at=datetime.fromtimestamp(task.at, store.zone),
            text=task.text,
            due=task.at <= now.timestamp(),
            held=task.held,
            action=task.action,
        )
        for task in tasks(store, now)
    )
    return Agenda(
        seen=store.next_number() - 1,
        now=now.astimezone(store.zone),
        timezone=store.settings.timezone,
        drawn=store.has_begun(),
        claims=tuple(review_of(store, claim, now) for claim in waiting[:_MOST_CLAIMS]),
        waiting=len(waiting),
        overdue=tuple(person.name for person in late),
        excuses={each.name: why for each in at_stake if (why := excuse_for_deadline(store, each))},
        asking_to_be_forgotten=tuple(each.name for each in asking if not each.is_gone),
        next=plans,
        to_undo=last if can_be_undone(last) else None,
        pause_ends=local(store.phase.pause_ends, store.zone),
        purge_ends=local(store.phase.purge_ends, store.zone),
    )
