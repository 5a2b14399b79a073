"""The umpire's word on single players: removals, revivals, deadlines, bounties and the wanted."""

from collections.abc import Sequence
from datetime import datetime

from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.assassins.game.rules.lives import bring_back, take_out_all
from ludometry.assassins.game.rules.standing import contestants
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.records import Event, Kind, Player
from ludometry.core.limits import check_range
from ludometry.core.words import counted, listed
from ludometry.errors import ImpossibleError

MISSED_DEADLINE = "missed the deadline"


def _names(people: Sequence[Player]) -> str:
    return listed(person.name for person in people)


def record_removal(turn: Turn, people: Sequence[Player], *, as_overdue: bool = False) -> Event:
    if turn.phase.ending:
        turn.require_running()
    take_out_all(turn, people)
    why = MISSED_DEADLINE if as_overdue else "left the game"
    return turn.record(Kind.REMOVE, f"{_names(people)} {why}.", people)


def record_revival(turn: Turn, people: Sequence[Player]) -> Event:
    """Let people start again. A last survivor's win gives way to this, but no declared one."""
    turn.require_drawn()
    if turn.phase.ending in ("points", "split"):
        turn.require_running()
    for person in people:
        _revive(turn, person)
    return turn.record(Kind.REVIVE, f"{_names(people)} came back.", people)


def _revive(turn: Turn, person: Player) -> None:
    if person.alive:
        raise ImpossibleError(f"{person.name} is alive.")
    bring_back(turn, person)
    turn.update(person.id, is_wanted=False, bounty=0, stunned_until=None, paused_since=None)
    fresh = turn.rules.first_deadline(turn.now)
    if fresh is not None and person.role != "police":
        turn.update(person.id, deadline=max(fresh, person.deadline or 0))


def record_deadline(turn: Turn, moment: datetime | None, people: Sequence[Player]) -> Event:
    """Set or clear the deadline of these people, or with none, of everyone but the police."""
    for person in people or contestants(turn.store):
        turn.update(person.id, deadline=int(moment.timestamp()) if moment else None)
    whose = _names(people) or "everyone"
    news = f"is {show_moment(moment)}" if moment else "was lifted"
    return turn.record(Kind.DEADLINE, f"The deadline for {whose} {news}.", people)


def record_bounty(turn: Turn, people: Sequence[Player], points: int) -> Event:
    turn.require_running()
    check_range(points, 1, 1000, "a bounty's points", "points")
    for person in people:
        turn.update(person.id, bounty=points)
    text = f"There is a bounty of {counted(points, 'point')} on {_names(people)}."
    return turn.record(Kind.BOUNTY, text, people)


def record_wanted(turn: Turn, people: Sequence[Player]) -> Event:
    turn.require_running()
    for person in people:
        if person.is_wanted:
            raise ImpossibleError(f"{person.name} is wanted already.")
        turn.update(person.id, is_wanted=True)
    return turn.record(Kind.WANTED, f"Wanted: {_names(people)}.", people)


def record_pardon(turn: Turn, people: Sequence[Player]) -> Event:
    for person in people:
        if not (person.is_wanted or person.bounty):
            raise ImpossibleError(f"{person.name} is not wanted, and has no bounty on them.")
        turn.update(person.id, is_wanted=False, bounty=0)
    return turn.record(Kind.PARDON, f"Pardoned: {_names(people)}.", people)
