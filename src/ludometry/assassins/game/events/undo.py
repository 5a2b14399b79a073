"""Undoing the last event exactly, and annulling an earlier one while all since then stands."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ludometry.assassins.game.engine.codes import fresh_code
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import (
    add_credit,
    leaves_anyone,
    mark_alive,
    mark_out,
    name_the_winners,
)
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.damage import damaged
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Changes, Claim, ClaimState, Event, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import ImpossibleError

_MOVING = (Kind.KILL, Kind.ATTEMPT, Kind.RESUME)
_SETTING = (Kind.DEADLINE, Kind.REVIVE, Kind.RULES)


@dataclass(frozen=True)
class _Step:
    """An event, and one person's record before and after it."""

    event: Event
    before: Player
    after: Player

    @property
    def sets_deadline(self) -> bool:
        """Say whether the deadline was set outright, whatever it had been."""
        has_changed = self.before.deadline != self.after.deadline
        if self.event.kind is Kind.ANNUL:
            return has_changed and self.after.alive and not self.before.alive
        return self.event.kind in _SETTING or (has_changed and self.event.kind not in _MOVING)


def _steps(store: Store, person: Player) -> Iterator[_Step]:
    """Yield what has changed a person and was not undone, the latest first."""
    undone = set()
    for event in store.log.about(person.id, standing=False):
        if event.kind is Kind.UNDO:
            undone.add(event.cancels)
        elif event.number not in undone:
            before, after = store.log.changes(event.number).record_of(person.id) or (None, None)
            if after:
                yield _Step(event, before or after, after)


def deadline_without(store: Store, person: Player, annulled: int) -> int | None:
    """Go back to when a deadline was last set outright, and redo all that has moved it since."""
    if person.role in ("team", "police"):
        return person.deadline
    deadline, since = None, []
    for step in _steps(store, person):
        deadline = step.after.deadline
        if step.sets_deadline:
            break
        number = step.event.number
        if step.event.kind in _MOVING and number != annulled and store.log.stands(number):
            since.append(step)
    for step in reversed(since):
        deadline = _moved(store, deadline, step)
    return deadline


def _moved(store: Store, deadline: int | None, step: _Step) -> int | None:
    event, phase = step.event, store.phase_before(step.event.number)
    if event.kind is Kind.ATTEMPT:
        return phase.rules.deadline_after_attempt(deadline, event.when)
    if event.kind is Kind.KILL:
        is_victim = step.after.id in event.subjects
        return deadline if is_victim else phase.rules.deadline_after_kill(deadline, event.when)
    began, ended = phase.pause_of(step.before, int(event.time.timestamp()))
    return phase.rules.deadline_after_pause(deadline, began, ended, store.zone)


def stun_without(store: Store, person: Player, annulled: int) -> int | None:
    """Give the end of the last of a person's other stuns. A revival wiped out those before it."""
    ends = []
    for step in _steps(store, person):
        event = step.event
        if event.kind is Kind.REVIVE:
            break
        if event.kind is Kind.STUN and event.number != annulled and store.log.stands(event.number):
            ends.append(store.phase_before(event.number).rules.stun_end(event.when))
    return max(ends, default=None)


ANNULLABLE = (Kind.KILL, Kind.STUN, Kind.ATTEMPT, Kind.REMOVE, Kind.JOIN, Kind.REVIVE)
_FINAL = (Kind.NEW, Kind.COMMIT, Kind.DRAW, Kind.FORGET, Kind.ERASE)
_TAKING_OUT = (Kind.KILL, Kind.REMOVE, Kind.ROUND)


def can_be_undone(event: Event) -> bool:
    return event.kind not in _FINAL


def record_undo(builder: EventBuilder) -> Event:
    """All goes back but kill codes: one that has been seen never works again."""
    store = builder.store
    last = store.log.last_not_undone()
    if not can_be_undone(last):
        raise ImpossibleError("there is nothing to undo.")
    changes = store.log.changes(last.number)
    _reverse_hunts(builder, changes)
    for before, after in changes.players:
        current = store.player(after.id) if after else None
        if before and current:
            is_exposed = last.kind is Kind.KILL and before.id in last.subjects
            before = replace(before, code=fresh_code() if is_exposed else current.code)
        elif current:  # Nothing brings back one whose joining is undone.
            store.photos.drop_all_of(current.id)
        builder.put(current, before)
    if changes.phase:
        store.put_phase(changes.phase[0])
    _reopen_claims(store, last)
    return builder.record(facts.Undone(last.number, last.facts), cancels=last.number)


def _reopen_claims(store: Store, undone: Event) -> None:
    """A hit that no longer counts waits for a decision again, and one that counts again is told."""
    if undone.kind is Kind.ANNUL:
        for claim in _claims_behind(store, store.log.event(undone.cancels or 0)):
            state: ClaimState = "disputed" if claim.answer else "approved"
            store.claims.put(replace(claim, state=state, ruling=""))
    for claim in _claims_behind(store, undone):
        if claim.has_evidence:
            state = "disputed" if claim.state == "disputed" else "open"
            store.claims.put(replace(claim, state=state, event=None, ruling=""))
        else:  # The killer claimed nothing: it was only the victim's dispute.
            store.claims.put(replace(claim, state="rejected"))


def _claims_behind(store: Store, event: Event) -> list[Claim]:
    claims = store.claims.involving(store.merged(event.actor).id) if event.actor is not None else []
    return [claim for claim in claims if claim.event == event.number]


def _reverse_hunts(builder: EventBuilder, changes: Changes) -> None:
    hunts = builder.targets.hunts
    is_gone = not all(hunts.has(*arc) for arc in changes.added)
    if is_gone or any(hunts.has(*arc) for arc in changes.dropped):
        raise damaged(builder.store.path, "its log does not lead to its targets")
    for arc in changes.added:
        hunts.drop(*arc)
    for arc in changes.dropped:
        hunts.add(*arc)


def record_annulment(builder: EventBuilder, number: int) -> Event:
    store = builder.store
    event = store.log.event(number)
    if event.kind not in ANNULLABLE:
        kinds = "kill, stun, attempt, removal, join or revival"
        raise ImpossibleError(f"event {number} is no {kinds}: {event.text}")
    if not store.log.stands(number):
        raise ImpossibleError(f"event {number} has been taken back already.")
    changes = store.log.changes(number)
    if event.kind is Kind.STUN:
        for person in map(store.player, event.subjects):
            builder.update(person.id, stunned_until=stun_without(store, person, number))
    else:
        if event.actor is not None:
            _withdraw_credit(builder, store.player(event.actor), event, changes)
        _settle_lives(builder, event, changes)
    name_the_winners(builder)
    for claim in _claims_behind(store, event):
        store.claims.put(replace(claim, state="rejected"))
    return builder.record(facts.Annulled(number, event.facts), cancels=number)


def _withdraw_credit(builder: EventBuilder, killer: Player, event: Event, changes: Changes) -> None:
    """Points go with a person who changes teams, so they come off the team that has them now."""
    for before, after in changes.players:
        if not (before and after) or after.id in event.subjects:
            continue
        person = builder.store.player(after.id)
        builder.update(person.id, deadline=deadline_without(builder.store, person, event.number))
        if person.id == killer.id:
            is_this_round = event.number > builder.phase.round_began
            owner = builder.store.merged(killer.id)
            add_credit(
                builder,
                {owner.id, owner.side},
                kills=before.kills - after.kills,
                bonus=before.bonus - after.bonus,
                round_kills=before.round_kills - after.round_kills if is_this_round else 0,
            )


def _cause_of_death(builder: EventBuilder, person: Player, annulled: int) -> int | None:
    """Find the event that has a person out once one is annulled, or None if they are alive."""
    log = builder.store.log
    for event in log.about(person.id, standing=False):
        if person.id not in event.subjects:
            continue
        stands = event.number != annulled and log.stands(event.number)
        if stands and event.kind in _TAKING_OUT:
            return event.number
        if stands and event.kind in (Kind.JOIN, Kind.REVIVE):
            return None
        if event.kind is Kind.JOIN:  # They never joined, so it is an annulment that has them out.
            return builder.number
    return None


def _settle_lives(builder: EventBuilder, event: Event, changes: Changes) -> None:
    subjects = map(builder.store.player, event.subjects)
    people = [person for person in subjects if not person.is_gone]
    causes = {person.id: _cause_of_death(builder, person, event.number) for person in people}
    going = [person for person in people if person.alive and causes[person.id]]
    if going and not leaves_anyone(builder, going):
        raise ImpossibleError("that would leave nobody alive.")
    returning = []
    for person in people:
        cause = causes[person.id]
        if cause is None:
            if not person.alive and mark_alive(builder, person):
                returning.append(person.side)
        elif not person.alive:
            builder.update(person.id, out=cause)
        elif mark_out(builder, person, cause):
            builder.targets.cut_out(person.side)
    if returning and _can_restore(builder.store, event, changes, returning):
        _reverse_hunts(builder, changes)
        builder.targets.review_restored()
    elif returning:
        _splice_in_turn(builder, returning)


def _splice_in_turn(builder: EventBuilder, sides: list[int]) -> None:
    """Each must find the game whole, with no other side alive yet that has no targets."""
    for side in sides:
        builder.update(side, alive=False)
    for side in sides:
        builder.update(side, alive=True)
        builder.targets.splice_in(side)


def _can_restore(store: Store, event: Event, changes: Changes, returning: list[int]) -> bool:
    """Say whether the hunts that an event changed can simply be put back as they were."""
    fallen = {new.id for old, new in changes.players if old and new and old.alive > new.alive}
    touched = {end for arc in (*changes.added, *changes.dropped) for end in arc}
    if {side for side in fallen if store.player(side).is_side} != set(returning):
        return False
    if not all(store.player(side).alive for side in touched):
        return False
    undone = set()
    for later in store.log.backwards():
        if later.number == event.number:
            break
        if later.kind is Kind.UNDO:
            undone.add(later.cancels)
        elif later.number not in undone:
            moved = store.log.changes(later.number)
            if any(touched.intersection(arc) for arc in (*moved.added, *moved.dropped)):
                return False
    return bool(touched)
