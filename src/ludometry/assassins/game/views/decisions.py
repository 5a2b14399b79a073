"""What waits for the umpire's decision.

A page asks for this every few seconds, so it reads only the players whom it names.
"""

from dataclasses import dataclass
from datetime import datetime

from ludometry.assassins.game.events.taking_back import can_be_undone
from ludometry.assassins.game.rulebook.times import local
from ludometry.assassins.game.rules.standing import overdue
from ludometry.assassins.game.storage.records import Event
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.agenda import Item, agenda_of, excuses_of
from ludometry.assassins.game.views.claims import Case, case_of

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
    claims: tuple[Case, ...]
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
        claims=tuple(case_of(store, claim, now) for claim in waiting[:_MOST_CLAIMS]),
        waiting=len(waiting),
        overdue=tuple(person.name for person in late),
        excuses=excuses_of(store, late),
        next=agenda_of(store, now).items[:_MOST_PLANS],
        to_undo=last if can_be_undone(last) else None,
        pause_ends=local(store.phase.pause_ends, store.zone),
        purge_ends=local(store.phase.purge_ends, store.zone),
    )
