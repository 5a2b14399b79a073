"""The umpire's word on single players: removals, revivals, deadlines, bounties and the wanted."""

from collections.abc import Sequence
from datetime import datetime

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import bring_back, take_out_all
from ludometry.assassins.game.engine.players import contestants
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.records import Event, Kind, Player
from ludometry.core.limits import check_range
from ludometry.core.words import counted, listed
from ludometry.errors import ImpossibleError

MISSED_DEADLINE = "missed the deadline"


def _names(people: Sequence[Player]) -> str:
    return listed(person.name for person in people)


def record_removal(
    builder: EventBuilder, people: Sequence[Player], *, as_overdue: bool = False
) -> Event:
    if builder.phase.ending:
        builder.require_running()
    take_out_all(builder, people)
    why = MISSED_DEADLINE if as_overdue else "left the game"
    return builder.record(Kind.REMOVE, f"{_names(people)} {why}.", people)


def record_revival(builder: EventBuilder, people: Sequence[Player]) -> Event:
    """Let people start again. A last survivor's win gives way to this, but no declared one."""
    builder.require_drawn()
    if builder.phase.ending in ("points", "split"):
        builder.require_running()
    for person in people:
        _revive(builder, person)
    return builder.record(Kind.REVIVE, f"{_names(people)} came back.", people)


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
    for person in people or contestants(builder.store):
        builder.update(person.id, deadline=int(moment.timestamp()) if moment else None)
    whose = _names(people) or "everyone"
    news = f"is {show_moment(moment)}" if moment else "was lifted"
    return builder.record(Kind.DEADLINE, f"The deadline for {whose} {news}.", people)


def record_bounty(builder: EventBuilder, people: Sequence[Player], points: int) -> Event:
    builder.require_running()
    check_range(points, 1, 1000, "a bounty's points", "points")
    for person in people:
        builder.update(person.id, bounty=points)
    text = f"There is a bounty of {counted(points, 'point')} on {_names(people)}."
    return builder.record(Kind.BOUNTY, text, people)


def record_wanted(builder: EventBuilder, people: Sequence[Player]) -> Event:
    builder.require_running()
    for person in people:
        if person.is_wanted:
            raise ImpossibleError(f"{person.name} is wanted already.")
        builder.update(person.id, is_wanted=True)
    return builder.record(Kind.WANTED, f"Wanted: {_names(people)}.", people)


def record_pardon(builder: EventBuilder, people: Sequence[Player]) -> Event:
    for person in people:
        if not (person.is_wanted or person.bounty):
            raise ImpossibleError(f"{person.name} is not wanted, and has no bounty on them.")
        builder.update(person.id, is_wanted=False, bounty=0)
    return builder.record(Kind.PARDON, f"Pardoned: {_names(people)}.", people)
