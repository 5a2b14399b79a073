"""Kills and stuns, judged by the rules as things stood when they happened."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ludometry.assassins.game.engine.codes import fresh_code
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import add_credit, name_the_winners, take_out
from ludometry.assassins.game.engine.players import live_people_of, out_already, party_of
from ludometry.assassins.game.rules.rules import Encounter, Foul, Kill, Manner, Stun, Verdict
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Event, Phase, Player, names_of
from ludometry.assassins.game.storage.store import Store
from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError


@dataclass(frozen=True)
class StateAtHit:
    """One who had not joined yet is None. If `is_past_life`, the victim has been revived since."""

    phase: Phase
    killer: Player | None
    victim: Player | None
    is_target: bool
    is_hunter: bool
    is_past_life: bool = False


def _state_at(store: Store, killer: Player, victim: Player, at: datetime | None) -> StateAtHit:
    """Wind the log back. Only the events that concern these two, or the phase, are read."""
    there, back = (killer.side, victim.side), (victim.side, killer.side)
    is_target = victim.side in store.targets_of(killer.side)
    is_hunter = victim.side in store.hunters_of(killer.side)
    then = StateAtHit(store.phase, killer, victim, is_target, is_hunter)
    if at is None:
        return then
    log, last = store.log, store.log.last_before(at)
    then = replace(then, phase=store.phase_before(last + 1))
    for event in log.about(killer.id, victim.id, *there, standing=False):
        if event.number <= last:
            break
        changes = log.changes(event.number)
        is_revival = event.kind is Kind.REVIVE and victim.id in event.subjects
        then = replace(
            then,
            killer=(changes.record_of(killer.id) or [then.killer])[0],
            victim=(changes.record_of(victim.id) or [then.victim])[0],
            is_target=there in changes.dropped or (then.is_target and there not in changes.added),
            is_hunter=back in changes.dropped or (then.is_hunter and back not in changes.added),
            is_past_life=then.is_past_life or (is_revival and log.stands(event.number)),
        )
    # Kills are reported out of order, so a target who was inherited on paper only later counts too.
    return replace(then, is_target=then.is_target or is_target)


def judge(
    store: Store, killer: Player, victim: Player, at: datetime | None, now: datetime
) -> Verdict:
    """Raise an error if no umpire could count this hit, and else give the rules' verdict."""
    _check_possible(store, killer, victim, at)
    then = _state_at(store, killer, victim, at)
    is_last_standing = killer.alive and not store.phase.ending and store.winners()
    if then.phase.ending or is_last_standing:
        raise ImpossibleError("the game is over.", code="game_over")
    if not (then.phase.round and then.killer and then.victim):
        return Foul("that was before both had targets.", "not_lawful", is_secret=False)
    for person in (then.killer, then.victim):
        if person.out and not store.log.is_cancelled(person.out):
            return Foul(f"{person.name} was out at that time.", "not_lawful")
    if then.is_past_life:
        return Foul(f"{victim.name} has been out since then, and come back.", "not_lawful")
    encounter = Encounter(
        killer=party_of(store, then.killer, then.phase, at or now),
        victim=party_of(store, then.victim, then.phase, at or now),
        is_target=then.is_target,
        is_hunter=then.is_hunter,
        are_teammates=then.killer.side == then.victim.side,
        in_pause=then.phase.paused_since is not None,
        in_purge=then.phase.in_purge,
    )
    return then.phase.rules.judge(encounter)


def _check_possible(store: Store, killer: Player, victim: Player, at: datetime | None) -> None:
    if victim.id == killer.id:
        raise ImpossibleError(f"{killer.name} cannot be their own victim.", code="own_victim")
    if not (victim.alive or _fell_short_since(store, victim, at)):
        raise out_already(store, victim)
    if killer.out and (at is None or at.timestamp() > store.log.event(killer.out).when.timestamp()):
        raise out_already(store, killer, "killer_is_out")


def _fell_short_since(store: Store, person: Player, at: datetime | None) -> bool:
    """Someone whom a round's end took out can still have been killed before it."""
    event = store.log.event(person.out or 1)
    return bool(at and event.kind is Kind.ROUND and at.timestamp() <= event.time.timestamp())


def record_hit(
    builder: EventBuilder,
    killer: Player,
    victims: Sequence[Player],
    *,
    at: datetime | None = None,
    force: bool = False,
    by_code: bool = False,
) -> Event:
    """Record a kill or a stun, whichever the rules make of it. With `force` it is a kill."""
    verdicts = [judge(builder.store, killer, victim, at, builder.now) for victim in victims]
    for verdict in verdicts:
        if isinstance(verdict, Foul) and not force:
            raise ImpossibleError(verdict.reason, code=verdict.code, field="force")
    if not force and Stun() in verdicts:
        if set(verdicts) != {Stun()}:
            raise ImpossibleError(
                "that would stun some and kill others. Record each hit by itself."
            )
        return _record_stun(builder, killer, victims, at, by_code)
    manners: set[Manner] = {
        verdict.manner if isinstance(verdict, Kill) else "" for verdict in verdicts
    }
    return _record_kill(builder, killer, victims, at, manners.pop() if len(manners) == 1 else "")


def _record_stun(
    builder: EventBuilder,
    hitter: Player,
    victims: Sequence[Player],
    at: datetime | None,
    by_code: bool,
) -> Event:
    until = builder.rules.stun_end(at or builder.now)
    for victim in victims:
        builder.update(
            victim.id,
            stunned_until=max(until, victim.stunned_until or 0),
            code=fresh_code() if by_code else victim.code,
        )
    return builder.record(
        facts.Stunned(hitter.name, names_of(victims), until), victims, actor=hitter, happened=at
    )


def _record_kill(
    builder: EventBuilder,
    killer: Player,
    victims: Sequence[Player],
    at: datetime | None,
    manner: Manner,
) -> Event:
    store = builder.store
    targets = set(store.targets_of(killer.side))
    last_sides = store.living(len(victims) + 1)
    as_then = [_state_at(store, killer, victim, at).victim for victim in victims]
    for victim in victims:
        is_inherited = victim.side in targets and store.player(killer.side).alive
        if victim.alive:
            take_out(builder, victim, heir=killer.side if is_inherited else None)
        else:
            builder.update(victim.id, out=builder.number)
    bounties = sum(victim.bounty for victim in as_then if victim)
    _give_credit(builder, killer, len(victims), bounties, at or builder.now)
    name_the_winners(builder)
    if not (store.living(1) or builder.phase.winners):  # The last two fell together, and both win.
        own = [] if killer.role == "police" else [killer.side]
        builder.update_phase(ending="mutual", winners=tuple(sorted({*last_sides, *own})))
    if at:
        _point_out_later_kills(store, victims, at)
    return builder.record(
        facts.Killed(killer.name, names_of(victims), manner), victims, actor=killer, happened=at
    )


def _give_credit(
    builder: EventBuilder, killer: Player, kills: int, bounties: int, when: datetime
) -> None:
    store, began = builder.store, builder.phase.round_began
    is_this_round = not began or when.timestamp() >= store.log.event(began).time.timestamp()
    in_round = kills if is_this_round else 0
    add_credit(builder, {killer.id, killer.side}, kills=kills, bonus=bounties, round_kills=in_round)
    if killer.role != "police":
        for person in {store.player(killer.id), *live_people_of(store, killer.side)}:
            builder.update(
                person.id, deadline=builder.rules.deadline_after_kill(person.deadline, when)
            )


def _point_out_later_kills(store: Store, victims: Sequence[Player], at: datetime) -> None:
    for victim in victims:
        later = [
            event.number
            for event in store.log.about(victim.id)
            if event.kind is Kind.KILL
            and event.actor == victim.id
            and event.when.timestamp() > at.timestamp()
        ]
        if later:
            notify(
                f"{victim.name} is recorded as killing after that time, in event "
                f"{listed(sorted(later))}. That stands, unless it should not count.",
                "later_kills",
            )


def record_attempt(builder: EventBuilder, person: Player, at: datetime | None = None) -> Event:
    """Accept a failed attempt on a target, which earns some more days."""
    builder.require_running()
    if not builder.rules.attempt_days:
        raise ImpossibleError("in this game an attempt extends no deadline.")
    if not person.alive:
        raise out_already(builder.store, person)
    for each in live_people_of(builder.store, person.side):
        deadline = builder.rules.deadline_after_attempt(each.deadline, at or builder.now)
        builder.update(each.id, deadline=deadline)
    return builder.record(facts.Attempted(person.name), actor=person, happened=at)
