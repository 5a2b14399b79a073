"""What a kill that is counted or annulled after its round has ended means for the quota."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ludometry.assassins.game.storage.facts import Killed, Kind
from ludometry.assassins.game.storage.records import Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.words import listed


@dataclass(frozen=True)
class Amendment:
    """The umpire puts a round's end right by taking this `action` on these people."""

    action: Literal["revive", "remove"]
    names: tuple[str, ...]
    text: str


def amendment_after(store: Store, event: Event) -> Amendment | None:
    """Say what a late kill, or an annulment, that has just been recorded calls for."""
    if event.kind is Kind.KILL and event.happened:
        return _amendment(store, event, (-len(event.subjects), 0))
    if event.kind is Kind.ANNUL and (kill := store.log.event(event.cancels or 0)).kind is Kind.KILL:
        return _amendment(store, kill, (len(kill.subjects), 0))
    return None


def amendment_if_annulled(store: Store, event: Event) -> Amendment | None:
    is_kill = event.kind is Kind.KILL and store.log.stands(event.number)
    return _amendment(store, event, (0, -len(event.subjects))) if is_kill else None


def amendment_if_counted(store: Store, killer: int, when: datetime) -> Amendment | None:
    kill = Event(store.next_number(), when, Kind.KILL, Killed("", (), ""), actor=killer)
    return _amendment(store, kill, (0, 1))


def _end_of_round(kill: Event, ends: list[Event]) -> Event | None:
    """`ends` has the earliest first. Within one moment, the order of the log decides."""
    place = kill.when.timestamp(), kill.number
    return next((end for end in ends if (end.time.timestamp(), end.number) > place), None)


def _amendment(store: Store, kill: Event, shifts: tuple[int, int]) -> Amendment | None:
    """Judge the round twice, with the killer's count shifted to what it was and what it becomes."""
    ends = list(store.log.of_kind(Kind.ROUND))[::-1]
    end = _end_of_round(kill, ends)
    if end is None or not (phase := store.phase_before(end.number)).quota:
        return None
    counts: Counter[int] = Counter()
    for each in store.log.of_kind(Kind.KILL):
        if _end_of_round(each, ends) == end:
            counts[store.merged(each.actor or 0).side] += len(each.subjects)
    killer = store.merged(kill.actor or 0).side
    kills = {side.id: counts[side.id] for side in _sides_at(store, end)}
    was, now = (
        set(
            phase.rules.short_of_quota(
                {s: n + shift * (s == killer) for s, n in kills.items()}, phase.quota
            )
        )
        for shift in shifts
    )
    if back := _people(store, was - now, out=end.number):
        return _worded(
            "revive", back, f"would not have gone out at the end of round {phase.round}", store
        )
    if gone := _people(store, now - was, out=None):
        return _worded(
            "remove", gone, f"would have gone out at the end of round {phase.round}", store
        )
    return None


def _sides_at(store: Store, end: Event) -> list[Player]:
    """Give the sides that were in the game as a round ended."""
    joins = (each for each in store.log.of_kind(Kind.JOIN) if each.number > end.number)
    later = {person for each in joins for person in each.subjects}
    return [
        side
        for side in store.players()
        if side.is_side
        and (side.out or end.number) >= end.number
        and not later.issuperset(person.id for person in store.people_of(side.id))
    ]


def _people(store: Store, sides: set[int], *, out: int | None) -> list[Player]:
    return [
        each
        for side in sorted(sides)
        for each in store.people_of(side)
        if each.out == out and not each.is_gone
    ]


def _worded(
    action: Literal["revive", "remove"], people: list[Player], fate: str, store: Store
) -> Amendment:
    sides = listed(dict.fromkeys(store.player(person.side).name for person in people))
    return Amendment(action, tuple(each.name for each in people), f"By the quota, {sides} {fate}.")
