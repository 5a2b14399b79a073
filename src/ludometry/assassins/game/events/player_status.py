"""The umpire's word on single players: removals, revivals, deadlines, bounties and the wanted."""

from collections.abc import Sequence
from datetime import datetime

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import bring_back, take_out_all
from ludometry.assassins.game.engine.players import contestants, overdue
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Event, Player, names_of
from ludometry.core.limits import check_range
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError


def record_removal(
    builder: EventBuilder, people: Sequence[Player], *, as_overdue: bool = False
) -> Event:
    if builder.phase.ending:
        builder.require_running()
    take_out_all(builder, people)
    return builder.record(facts.Removed(names_of(people), as_overdue), people)


def record_overdue_removal(builder: EventBuilder, expected: Sequence[str]) -> Event:
    """A deadline passes without an event, so the umpire may say whom they saw as overdue."""
    builder.require_drawn()
    late = overdue(builder.store, builder.now)
    if expected and set(expected) != set(names_of(late)):
        now = listed(names_of(late)) or "nobody"
        raise ImpossibleError(f"nothing was done, since the overdue are now: {now}.", code="stale")
    if not late:
        raise ImpossibleError("nobody is overdue.")
    return record_removal(builder, late, as_overdue=True)


def record_revival(builder: EventBuilder, people: Sequence[Player]) -> Event:
    """Let people start again. A last survivor's win gives way to this, but no declared one."""
    builder.require_drawn()
    if builder.phase.ending in ("points", "split"):
        builder.require_running()
    for person in people:
        _revive(builder, person)
    return builder.record(facts.Revived(names_of(people)), people)


def _revive(builder: EventBuilder, person: Player) -> None:
    if person.alive:
        raise ImpossibleError(f"{person.name} is alive.")
    bring_back(builder, person)
    builder.update(person.id, is_wanted=False, bounty=0, stunned_until=None, paused_since=None)
    fresh = builder.rules.first_deadline(builder.now)
    if fresh is not None and person.role != "police":
        builder.update(person.id, deadline=max(fresh, person.deadline or 0))


def record_deadline(
    builder: EventBuilder, moment: datetime | None, people: Sequence[Player]
) -> Event:
    """Set or clear the deadline of these people, or with none, of everyone but the police."""
    when = int(moment.timestamp()) if moment else None
    for person in people or contestants(builder.store):
        builder.update(person.id, deadline=when)
    return builder.record(facts.DeadlineSet(names_of(people), when), people)


def record_bounty(builder: EventBuilder, people: Sequence[Player], points: int) -> Event:
    builder.require_running()
    check_range(points, 1, 1000, "a bounty's points", "points")
    for person in people:
        builder.update(person.id, bounty=points)
    return builder.record(facts.BountySet(names_of(people), points), people)


def record_wanted(builder: EventBuilder, people: Sequence[Player]) -> Event:
    builder.require_running()
    for person in people:
        if person.is_wanted:
            raise ImpossibleError(f"{person.name} is wanted already.")
        builder.update(person.id, is_wanted=True)
    return builder.record(facts.Wanted(names_of(people)), people)


def record_pardon(builder: EventBuilder, people: Sequence[Player]) -> Event:
    for person in people:
        if not (person.is_wanted or person.bounty):
            raise ImpossibleError(f"{person.name} is not wanted, and has no bounty on them.")
        builder.update(person.id, is_wanted=False, bounty=0)
    return builder.record(facts.Pardoned(names_of(people)), people)
