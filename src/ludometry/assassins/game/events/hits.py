"""Kills and stuns, judged by the rules as things stood when they happened."""

from collections.abc import Sequence
from datetime import datetime

from ludometry.assassins.game.rulebook.encounter import Encounter, Foul, Kill, Stun, Verdict
from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.assassins.game.rules.codes import fresh_code
from ludometry.assassins.game.rules.lives import add_credit, name_the_winners, take_out
from ludometry.assassins.game.rules.scene import scene_at
from ludometry.assassins.game.rules.standing import live_people_of, out_already, party_of
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.records import Event, Kind, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError


def judge(
    store: Store, killer: Player, victim: Player, at: datetime | None, now: datetime
) -> Verdict:
    """Raise an error if no umpire could count this hit, and else give the rules' verdict."""
    _check_possible(store, killer, victim, at)
    scene = scene_at(store, killer, victim, at)
    is_last_standing = killer.alive and not store.phase.ending and store.winners()
    if scene.phase.ending or is_last_standing:
        raise ImpossibleError("the game is over.", code="game_over")
    if not (scene.phase.round and scene.killer and scene.victim):
        return Foul("that was before both had targets.", "not_lawful", is_secret=False)
    for person in (scene.killer, scene.victim):
        if person.out and not store.log.is_cancelled(person.out):
            return Foul(f"{person.name} was out at that time.", "not_lawful")
    if scene.is_past_life:
        return Foul(f"{victim.name} has been out since then, and come back.", "not_lawful")
    encounter = Encounter(
        killer=party_of(store, scene.killer, scene.phase, at or now),
        victim=party_of(store, scene.victim, scene.phase, at or now),
        is_target=scene.is_target,
        is_hunter=scene.is_hunter,
        are_teammates=scene.killer.side == scene.victim.side,
        in_pause=scene.phase.paused_since is not None,
        in_purge=scene.phase.in_purge,
    )
    return scene.phase.rules.judge(encounter)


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
    turn: Turn,
    killer: Player,
    victims: Sequence[Player],
    *,
    at: datetime | None = None,
    force: bool = False,
    by_code: bool = False,
) -> Event:
    """Record a kill or a stun, whichever the rules make of it. With `force` it is a kill."""
    verdicts = [judge(turn.store, killer, victim, at, turn.now) for victim in victims]
    for verdict in verdicts:
        if isinstance(verdict, Foul) and not force:
            raise ImpossibleError(verdict.reason, code=verdict.code, field="force")
    if not force and Stun() in verdicts:
        if set(verdicts) != {Stun()}:
            raise ImpossibleError(
                "that would stun some and kill others. Record each hit by itself."
            )
        return _record_stun(turn, killer, victims, at, by_code)
    manners = {verdict.manner if isinstance(verdict, Kill) else "" for verdict in verdicts}
    return _record_kill(turn, killer, victims, at, manners.pop() if len(manners) == 1 else "")


def _record_stun(
    turn: Turn, hitter: Player, victims: Sequence[Player], at: datetime | None, by_code: bool
) -> Event:
    until = turn.rules.stun_end(at or turn.now)
    for victim in victims:
        turn.update(
            victim.id,
            stunned_until=max(until, victim.stunned_until or 0),
            code=fresh_code() if by_code else victim.code,
        )
    shown = show_moment(datetime.fromtimestamp(until, turn.store.zone))
    text = f"{hitter.name} stunned {listed(victim.name for victim in victims)} until {shown}."
    return turn.record(Kind.STUN, text, victims, actor=hitter, happened=at)


def _record_kill(
    turn: Turn, killer: Player, victims: Sequence[Player], at: datetime | None, manner: str
) -> Event:
    store = turn.store
    targets = set(store.targets_of(killer.side))
    last_sides = store.living(len(victims) + 1)
    as_then = [scene_at(store, killer, victim, at).victim for victim in victims]
    for victim in victims:
        is_inherited = victim.side in targets and store.player(killer.side).alive
        if victim.alive:
            take_out(turn, victim, heir=killer.side if is_inherited else None)
        else:
            turn.update(victim.id, out=turn.number)
    bounties = sum(victim.bounty for victim in as_then if victim)
    _give_credit(turn, killer, len(victims), bounties, at or turn.now)
    name_the_winners(turn)
    if not (store.living(1) or turn.phase.winners):  # The last two fell together, and both win.
        own = [] if killer.role == "police" else [killer.side]
        turn.update_phase(ending="mutual", winners=tuple(sorted({*last_sides, *own})))
    if at:
        _point_out_later_kills(store, victims, at)
    text = f"{killer.name} killed {listed(victim.name for victim in victims)}{manner}."
    return turn.record(Kind.KILL, text, victims, actor=killer, happened=at)


def _give_credit(turn: Turn, killer: Player, kills: int, bounties: int, when: datetime) -> None:
    store, began = turn.store, turn.phase.round_began
    is_this_round = not began or when.timestamp() >= store.log.event(began).time.timestamp()
    in_round = kills if is_this_round else 0
    add_credit(turn, {killer.id, killer.side}, kills=kills, bonus=bounties, round_kills=in_round)
    if killer.role != "police":
        for person in {store.player(killer.id), *live_people_of(store, killer.side)}:
            turn.update(person.id, deadline=turn.rules.deadline_after_kill(person.deadline, when))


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


def record_attempt(turn: Turn, person: Player, at: datetime | None = None) -> Event:
    """Accept a failed attempt on a target, which earns some more days."""
    turn.require_running()
    if not turn.rules.attempt_days:
        raise ImpossibleError("in this game an attempt extends no deadline.")
    if not person.alive:
        raise out_already(turn.store, person)
    for each in live_people_of(turn.store, person.side):
        deadline = turn.rules.deadline_after_attempt(each.deadline, at or turn.now)
        turn.update(each.id, deadline=deadline)
    text = f"{person.name} made an attempt."
    return turn.record(Kind.ATTEMPT, text, actor=person, happened=at)
