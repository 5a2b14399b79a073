"""Nobody is put out by what they could not act on.

Play is interrupted while the server is down, during a pause, and for someone who is out, waits for
a decision, or relies on an event that is later taken back. A time limit waits for the umpire unless
play had gone on again, by then, for as long as it was interrupted.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import UNDECIDED, Event, Player
from ludometry.assassins.game.storage.store import Store

_HEARTBEAT_SECONDS = 15
_DOWN = "the server was not running"


class _Interruption(NamedTuple):
    start: float
    end: float
    cause: str


def excuse_for_round(store: Store, due: float, short: Iterable[Player]) -> str:
    """Say why a round must not put these sides out by itself, or nothing if it may."""
    moved = next(store.log.of_kind(Kind.ROUND_END), None)
    since = store.log.event(max(store.phase.round_began, moved.number if moved else 1))
    own = (each for side in short for each in _of_side(store, side.id, since, lives=True))
    return _excuse(due, since, chain(_outages(store, due), _pauses(store, since), own))


def excuse_for_deadline(store: Store, person: Player) -> str:
    """A pause or a return moves a deadline, so it is no excuse here."""
    due = person.deadline or 0
    if has_waiting_claim(store, person.side, due, attempts=True):
        return "a claim waits for a decision"
    by_hand = (each for each in store.log.about(person.id) if each.kind is Kind.DEADLINE)
    since = next(by_hand, None) or store.log.event(store.phase.round_began or 1)
    own = _of_side(store, person.side, since, lives=False)
    return _excuse(due, since, chain(_outages(store, due), own))


def excuse_for_end(store: Store, due: float) -> str:
    return _excuse(due, store.log.event(store.phase.round_began or 1), _outages(store, due))


def has_waiting_claim(store: Store, side: int, due: float, *, attempts: bool) -> bool:
    return any(
        claim.killer == person.id
        and claim.state in UNDECIDED
        and claim.event is None
        and claim.filed <= due
        and (attempts or not claim.is_attempt)
        for person in store.people_of(side)
        for claim in store.claims.involving(person.id)
    )


def _excuse(due: float, since: Event, interruptions: Iterable[_Interruption]) -> str:
    """Only the time `since` the limit was set counts."""
    for began, end, cause in interruptions:
        start = max(began, since.time.timestamp())
        if start < min(due, end) and due - end < end - start:
            return cause
    return ""


def _outages(store: Store, due: float) -> Iterator[_Interruption]:
    if store.uptime:
        yield from (_Interruption(*each, _DOWN) for each in store.uptime.outages)
        if store.uptime.seen + _HEARTBEAT_SECONDS < due:
            yield _Interruption(store.uptime.seen, float("inf"), _DOWN)


def _after(since: Event, events: Iterable[Event]) -> Iterator[Event]:
    return takewhile(lambda event: event.number > since.number, events)


def _pauses(store: Store, since: Event) -> Iterator[_Interruption]:
    """A pause ends when it is resumed, or undone."""
    for event in _after(since, store.log.of_phase()):
        before, after = store.log.changes(event.number).phase or (store.phase, store.phase)
        if before.paused_since is not None and after.paused_since is None:
            yield _Interruption(before.paused_since, event.time.timestamp(), "the game was paused")


def _of_side(store: Store, side: int, since: Event, *, lives: bool) -> Iterator[_Interruption]:
    """With `lives`, also the times when its people were out, paused or not yet in the game."""
    log, people = store.log, store.people_of(side)
    for event in _after(since, log.about(*(person.id for person in people), standing=False)):
        if not (event.cancels or (lives and event.kind in (Kind.JOIN, Kind.REVIVE, Kind.RESUME))):
            continue
        end = event.time.timestamp()
        for person in people:
            before, after = log.changes(event.number).record_of(person.id) or (None, None)
            if after and event.cancels and before and _is_a_loss(before, after):
                start = log.event(event.cancels).time.timestamp()
                yield _Interruption(start, end, f"an event of {person.name}'s was taken back")
            elif after and lives and (absent := _absent_since(store, before, after)) is not None:
                yield _Interruption(absent, end, f"{person.name} could not play")
    for person in people:
        for claim in store.claims.involving(person.id):
            if claim.killer == person.id and claim.event and claim.has_evidence:
                end = log.event(claim.event).time.timestamp()
                yield _Interruption(claim.filed, end, f"{person.name} waited for a decision")


def _is_a_loss(before: Player, after: Player) -> bool:
    """Say whether an undo leaves someone with more to do, or less time, than they had thought."""
    is_sooner = after.deadline is not None and after.deadline < (before.deadline or float("inf"))
    was_away = not before.alive or (before.paused_since is not None and not after.paused_since)
    return after.alive and (was_away or is_sooner or after.round_kills < before.round_kills)


def _absent_since(store: Store, before: Player | None, after: Player) -> float | None:
    if before is None:
        return 0
    if before.out and after.alive:
        return store.log.event(before.out).time.timestamp()
    return before.paused_since if after.paused_since is None else None
