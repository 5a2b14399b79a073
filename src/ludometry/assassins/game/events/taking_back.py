"""Undoing the last event exactly, and annulling an earlier one while all since then stands."""

from dataclasses import replace

from ludometry.assassins.game.rules.codes import fresh_code
from ludometry.assassins.game.rules.lives import (
    add_credit,
    leaves_anyone,
    mark_alive,
    mark_out,
    name_the_winners,
)
from ludometry.assassins.game.rules.reckoning import deadline_without, stun_without
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.damage import damaged
from ludometry.assassins.game.storage.records import Changes, Claim, ClaimState, Event, Kind, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import ImpossibleError

ANNULLABLE = (Kind.KILL, Kind.STUN, Kind.ATTEMPT, Kind.REMOVE, Kind.JOIN, Kind.REVIVE)
_FINAL = (Kind.NEW, Kind.COMMIT, Kind.DRAW)
_TAKING_OUT = (Kind.KILL, Kind.REMOVE, Kind.ROUND)


def can_be_undone(event: Event) -> bool:
    return event.kind not in _FINAL


def record_undo(turn: Turn) -> Event:
    """All goes back but kill codes: one that has been seen never works again."""
    store = turn.store
    last = store.log.last_not_undone()
    if not can_be_undone(last):
        raise ImpossibleError("there is nothing to undo.")
    changes = store.log.changes(last.number)
    _reverse_hunts(turn, changes)
    for before, after in changes.players:
        current = store.player(after.id) if after else None
        if before and current:
            is_exposed = last.kind is Kind.KILL and before.id in last.subjects
            before = replace(before, code=fresh_code() if is_exposed else current.code)
        elif current:  # Nothing brings back one whose joining is undone.
            store.photos.drop_all_of(current.id)
        turn.put(current, before)
    if changes.phase:
        store.put_phase(changes.phase[0])
    _reopen_claims(store, last)
    return turn.record(Kind.UNDO, f"Undid event {last.number}: {last.text}", cancels=last.number)


def _reopen_claims(store: Store, undone: Event) -> None:
    """A hit that no longer counts waits for a decision again, and one that counts again is told."""
    if undone.kind is Kind.ANNUL:
        for claim in _claims_behind(store, store.log.event(undone.cancels or 0)):
            state: ClaimState = "disputed" if claim.answer else "approved"
            store.claims.put(replace(claim, state=state, ruling=""))
    for claim in _claims_behind(store, undone):
        if claim.has_proof:
            state = "disputed" if claim.state == "disputed" else "open"
            store.claims.put(replace(claim, state=state, event=None, ruling=""))
        else:  # The killer claimed nothing: it was only the victim's dispute.
            store.claims.put(replace(claim, state="rejected"))


def _claims_behind(store: Store, event: Event) -> list[Claim]:
    claims = store.claims.involving(store.merged(event.actor).id) if event.actor is not None else []
    return [claim for claim in claims if claim.event == event.number]


def _reverse_hunts(turn: Turn, changes: Changes) -> None:
    hunts = turn.targets.hunts
    is_gone = not all(hunts.has(*arc) for arc in changes.added)
    if is_gone or any(hunts.has(*arc) for arc in changes.dropped):
        raise damaged(turn.store.path, "its log does not lead to its targets")
    for arc in changes.added:
        hunts.drop(*arc)
    for arc in changes.dropped:
        hunts.add(*arc)


def record_annulment(turn: Turn, number: int) -> Event:
    store = turn.store
    event = store.log.event(number)
    if event.kind not in ANNULLABLE:
        kinds = "kill, stun, attempt, removal, join or revival"
        raise ImpossibleError(f"event {number} is no {kinds}: {event.text}")
    if not store.log.stands(number):
        raise ImpossibleError(f"event {number} has been taken back already.")
    changes = store.log.changes(number)
    if event.kind is Kind.STUN:
        for person in map(store.player, event.subjects):
            turn.update(person.id, stunned_until=stun_without(store, person, number))
    else:
        if event.actor is not None:
            _withdraw_credit(turn, store.player(event.actor), event, changes)
        _settle_lives(turn, event, changes)
    name_the_winners(turn)
    for claim in _claims_behind(store, event):
        store.claims.put(replace(claim, state="rejected"))
    return turn.record(Kind.ANNUL, f"Annulled event {number}: {event.text}", cancels=number)


def _withdraw_credit(turn: Turn, killer: Player, event: Event, changes: Changes) -> None:
    """Points go with a person who changes teams, so they come off the team that has them now."""
    for before, after in changes.players:
        if not (before and after) or after.id in event.subjects:
            continue
        person = turn.store.player(after.id)
        turn.update(person.id, deadline=deadline_without(turn.store, person, event.number))
        if person.id == killer.id:
            is_this_round = event.number > turn.phase.round_began
            owner = turn.store.merged(killer.id)
            add_credit(
                turn,
                {owner.id, owner.side},
                kills=before.kills - after.kills,
                bonus=before.bonus - after.bonus,
                round_kills=before.round_kills - after.round_kills if is_this_round else 0,
            )


def _cause_of_death(turn: Turn, person: Player, annulled: int) -> int | None:
    """Find the event that has a person out once one is annulled, or None if they are alive."""
    log = turn.store.log
    for event in log.about(person.id, standing=False):
        if person.id not in event.subjects:
            continue
        stands = event.number != annulled and log.stands(event.number)
        if stands and event.kind in _TAKING_OUT:
            return event.number
        if stands and event.kind in (Kind.JOIN, Kind.REVIVE):
            return None
        if event.kind is Kind.JOIN:  # They never joined, so it is an annulment that has them out.
            return turn.number
    return None


def _settle_lives(turn: Turn, event: Event, changes: Changes) -> None:
    subjects = map(turn.store.player, event.subjects)
    people = [person for person in subjects if person.merged_into is None]
    causes = {person.id: _cause_of_death(turn, person, event.number) for person in people}
    going = [person for person in people if person.alive and causes[person.id]]
    if going and not leaves_anyone(turn, going):
        raise ImpossibleError("that would leave nobody alive.")
    returning = []
    for person in people:
        cause = causes[person.id]
        if cause is None:
            if not person.alive and mark_alive(turn, person):
                returning.append(person.side)
        elif not person.alive:
            turn.update(person.id, out=cause)
        elif mark_out(turn, person, cause):
            turn.targets.cut_out(person.side)
    if returning and _can_restore(turn.store, event, changes, returning):
        _reverse_hunts(turn, changes)
        turn.targets.review_restored()
    elif returning:
        _splice_in_turn(turn, returning)


def _splice_in_turn(turn: Turn, sides: list[int]) -> None:
    """Each must find the game whole, with no other side alive yet that has no targets."""
    for side in sides:
        turn.update(side, alive=False)
    for side in sides:
        turn.update(side, alive=True)
        turn.targets.splice_in(side)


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
