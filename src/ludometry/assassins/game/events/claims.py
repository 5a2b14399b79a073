"""Players' own reports: by a victim's code, or as a claim that someone has to confirm.

What a player is told in reply must not show them who hunts them. So a claim on anyone is taken,
and the rules judge it only when it is decided.
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from ludometry.assassins.game.events.edits import Edit, record_edit
from ludometry.assassins.game.events.hits import judge, record_attempt, record_hit
from ludometry.assassins.game.events.taking_back import record_annulment
from ludometry.assassins.game.rulebook.encounter import Encounter, Foul, Party, Verdict
from ludometry.assassins.game.rules.codes import letters_of
from ludometry.assassins.game.rules.standing import party_of
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.damage import decoding
from ludometry.assassins.game.storage.evidence import of_claim
from ludometry.assassins.game.storage.records import UNDECIDED, Claim, Event, Kind, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.limits import check_range
from ludometry.core.words import fold, quoted, tidy
from ludometry.errors import ImpossibleError, InputError

LONGEST_NOTE = 2000
_MOST_UNDECIDED = 5
_MOST_EVER = 100
_LINK = re.compile(r"https?://[^\s<>\"]{1,1000}", re.IGNORECASE)


@dataclass(frozen=True)
class Proof:
    """`photo` is a JPEG that has been made small and stripped of all but its pixels."""

    note: str = ""
    link: str = ""
    photo: bytes | None = None


@dataclass(frozen=True)
class Receipt:
    """What came of a code. If it `is_repeat`, the same report had been taken before."""

    victim: str
    outcome: Literal["killed", "stunned", "claimed"]
    is_repeat: bool = False


def report_code(turn: Turn, killer: Player, typed: str) -> Receipt | None:
    """Give None for a code that is wrong, or that counts at once and is of no lawful victim."""
    store, letters = turn.store, letters_of(typed)
    turn.require_drawn()
    holders = [each for each in store.with_code(letters) if each.side != killer.side]
    if receipt := _earlier_receipt(store, killer, letters, holders):
        return receipt
    turn.require_running()
    _check_able(turn, killer)
    for victim in holders:
        if victim.alive and turn.rules.reports == "umpire":
            _file(turn, killer, victim, Proof(), None, by_code=True)
            return Receipt(victim.name, "claimed")
        if victim.alive and not isinstance(judge(store, killer, victim, None, turn.now), Foul):
            event = record_hit(turn, killer, [victim], by_code=True)
            store.set_note("spent codes", f"{killer.side} {letters}", str(event.number))
            return _receipt_for(event, victim, is_repeat=False)
    return None


def _receipt_for(event: Event, victim: Player, *, is_repeat: bool) -> Receipt:
    return Receipt(victim.name, "stunned" if event.kind is Kind.STUN else "killed", is_repeat)


def _earlier_receipt(
    store: Store, killer: Player, letters: str, holders: list[Player]
) -> Receipt | None:
    """A reply may be lost, or the umpire or a teammate may have reported the same kill first."""
    own = store.claims.involving(killer.id) if holders else []
    for victim in holders:
        event = store.log.event(victim.out) if victim.out else None
        if event and event.actor is not None and store.player(event.actor).side == killer.side:
            return _receipt_for(event, victim, is_repeat=True)
        if victim.alive and any(_is_waiting_code(each, victim) for each in own):
            return Receipt(victim.name, "claimed", is_repeat=True)
    spent = store.note("spent codes", f"{killer.side} {letters}")
    if spent and store.log.stands(int(spent)):
        event = store.log.event(int(spent))
        victim = store.player(event.subjects[0])
        if event.kind is Kind.STUN or victim.out == event.number:
            return _receipt_for(event, victim, is_repeat=True)
    return None


def _is_waiting_code(claim: Claim, victim: Player) -> bool:
    return (
        claim.by_code and claim.victim == victim.id and claim.state in UNDECIDED and not claim.event
    )


def _check_able(turn: Turn, killer: Player) -> None:
    """Refuse for a reason that lies with the killer, who knows it already."""
    if not killer.alive:
        raise ImpossibleError("you are out, so no kill of yours counts now.", code="already_out")
    alone = Encounter(
        killer=party_of(killer, turn.phase, turn.now),
        victim=Party("anyone"),
        in_pause=turn.phase.paused_since is not None,
    )
    verdict = turn.rules.judge(alone)
    if isinstance(verdict, Foul) and not verdict.is_secret:
        raise ImpossibleError(verdict.reason, code=verdict.code)


def _named(store: Store, name: str) -> Player:
    """Find by a whole real name alone. A hint or a pseudonym would tell a player too much."""
    for found in store.called(name):
        names = (found.name, *(each for each, _ in found.members))
        if found.is_person and fold(name) in map(fold, names):
            return found
    message = f"no player is called {quoted(name)}. Give their whole name."
    raise InputError(message, code="unknown_name", field="victim")


def file_claim(
    turn: Turn, killer: Player, victim: str, proof: Proof, at: datetime | None, *, is_attempt: bool
) -> Claim:
    """Take a report of a hit, or of an attempt. One on the same victim adds to the earlier."""
    turn.require_drawn()
    if turn.rules.reports == "code" or (is_attempt and not turn.rules.attempt_days):
        raise ImpossibleError("this game takes no such reports. Tell the umpire.", code="closed")
    if at is None:
        turn.require_running()
        _check_able(turn, killer)
    elif killer.out and at.timestamp() > turn.store.log.event(killer.out).when.timestamp():
        raise ImpossibleError("you were out by then.", code="already_out", field="at")
    proof = replace(proof, note=tidy(proof.note), link=tidy(proof.link))
    check_range(len(proof.note), 0, LONGEST_NOTE, "the length of a note", "note")
    if proof.link and not _LINK.fullmatch(proof.link):
        raise InputError("a link starts with https://, and has no spaces.", field="link")
    if not (proof.note or proof.link or proof.photo):
        raise InputError("say what happened, or add a link or a photo.", field="note")
    found = _named(turn.store, victim)
    if found.side == killer.side:
        raise ImpossibleError("that is you, or a teammate.", field="victim")
    return _file(turn, killer, found, proof, at, is_attempt=is_attempt)


def _file(
    turn: Turn,
    killer: Player,
    victim: Player,
    proof: Proof,
    at: datetime | None,
    *,
    by_code: bool = False,
    is_attempt: bool = False,
) -> Claim:
    claims = turn.store.claims
    own = [each for each in claims.involving(killer.id) if each.killer == killer.id]
    waiting = [each for each in own if each.state in UNDECIDED and each.event is None]
    same = [each for each in waiting if (each.victim, each.is_attempt) == (victim.id, is_attempt)]
    if not same and (len(waiting) >= _MOST_UNDECIDED or len(own) >= _MOST_EVER):
        raise ImpossibleError("you have too many reports. Ask the umpire.", code="past_limit")
    number, now = claims.next_number(), turn.timestamp
    claim = (
        same[0] if same else Claim(number, killer.id, victim.id, now, now, is_attempt=is_attempt)
    )
    if proof.photo:
        turn.store.photos.put(of_claim(claim.number), proof.photo)
    added = replace(
        claim,
        happened=int(at.timestamp()) if at else claim.happened,
        by_code=claim.by_code or by_code,
        note=proof.note or claim.note,
        link=proof.link or claim.link,
        has_photo=claim.has_photo or bool(proof.photo),
    )
    # The victim agreed to what they saw, and not to what was changed afterwards.
    is_altered = claim.state == "confirmed" and added.happened != claim.happened
    return claims.put(replace(added, state="open") if is_altered else added)


def _undecided(store: Store, number: int) -> Claim:
    claim = store.claims.get(number)
    if claim.state not in UNDECIDED:
        raise ImpossibleError(f"claim {number} has been {claim.state} already.", code="stale")
    return claim


def _own(store: Store, number: int, role: Literal["killer", "victim"], person: Player) -> Claim:
    own = [each for each in store.claims.involving(person.id) if each.number == number]
    if not own or getattr(own[0], role) != person.id or not own[0].is_shown_to(person.id):
        raise InputError(f"you have no claim {number}.", code="no_such_claim", field="claim")
    return _undecided(store, number)


def withdraw(turn: Turn, killer: Player, number: int) -> Claim:
    claim = _own(turn.store, number, "killer", killer)
    if claim.event is not None:
        raise ImpossibleError("that kill is recorded, and only the umpire can take it back.")
    if claim.by_code and turn.store.player(claim.victim).alive:
        _renew_code(turn, claim)
    return _dismiss(turn, replace(claim, state="withdrawn"))


def _dismiss(turn: Turn, claim: Claim) -> Claim:
    """This is no event, so its time is noted for any round or deadline that was waiting for it."""
    turn.store.set_note("claims", "last dismissal", str(turn.now.timestamp()))
    return turn.store.claims.put(claim)


def last_dismissal(store: Store) -> float:
    with decoding(store.path, "a note"):
        return float(store.note("claims", "last dismissal") or 0)


def answer(turn: Turn, victim: Player, number: int, *, confirms: bool, text: str = "") -> Claim:
    """Take the victim's word. Where that is enough and the hit was lawful, it then counts."""
    claim, text = _own(turn.store, number, "victim", victim), tidy(text)
    check_range(len(text), 0, LONGEST_NOTE, "the length of an answer", "answer")
    claim = replace(claim, state="confirmed" if confirms else "disputed", answer=text)
    turn.store.claims.put(claim)
    if confirms and claim.event is not None:  # They no longer contest a kill that is recorded.
        return turn.store.claims.put(replace(claim, state="approved"))
    is_enough = confirms and turn.rules.reports == "victim"
    if is_enough and not isinstance(verdict_on(turn.store, claim, turn.now), Foul):
        approve(turn, number)
    return turn.store.claims.get(number)


def contest(turn: Turn, victim: Player, text: str) -> Claim:
    """Put the kill that took a player out before the umpire. It stands in the meantime."""
    store, text = turn.store, tidy(text)
    event = store.log.event(victim.out) if victim.out else None
    if event is None or event.actor is None:
        raise ImpossibleError("there is no kill to dispute.")
    check_range(len(text), 1, LONGEST_NOTE, "the length of a dispute", "answer")
    earlier = [each for each in store.claims.involving(victim.id) if each.event == event.number]
    if any(each.state == "approved" and each.answer for each in earlier):
        raise ImpossibleError("the umpire has heard you, and the kill stands.")
    when = int(event.when.timestamp())
    fresh = Claim(store.claims.next_number(), event.actor, victim.id, when, turn.timestamp)
    claim = earlier[0] if earlier else replace(fresh, event=event.number)
    return store.claims.put(replace(claim, state="disputed", answer=text))


def _moment_of(store: Store, claim: Claim) -> datetime:
    """A claim that gave no time was made in a second that other events may share."""
    last_instant = 0.999 if claim.happened == claim.filed else 0
    return datetime.fromtimestamp(claim.happened + last_instant, store.zone)


def verdict_on(store: Store, claim: Claim, now: datetime) -> Verdict:
    """Say what the rules would make of a claim of a hit."""
    killer, victim = store.player(claim.killer), store.player(claim.victim)
    try:
        return judge(store, killer, victim, _moment_of(store, claim), now)
    except ImpossibleError as error:
        return Foul(str(error), error.code)


def approve(turn: Turn, number: int, *, ruling: str = "", force: bool = False) -> Event | None:
    """Let a claim count, as of when it happened. A contested kill simply stands."""
    store = turn.store
    claim, event = _undecided(store, number), None
    killer, at = store.player(claim.killer), _moment_of(store, claim)
    if claim.is_attempt:
        event = record_attempt(turn, killer, at)
    elif claim.event is None:
        victims = [store.player(claim.victim)]
        event = record_hit(turn, killer, victims, at=at, force=force, by_code=claim.by_code)
    led_to = event.number if event else claim.event
    store.claims.put(replace(claim, state="approved", ruling=_ruling(ruling), event=led_to))
    return event


def reject(turn: Turn, number: int, *, ruling: str = "") -> Event | None:
    """Turn a claim down. A contested kill is annulled, and a code that was shown is replaced."""
    store = turn.store
    claim, event = _undecided(store, number), None
    if claim.event is not None:
        event = record_annulment(turn, claim.event)
    elif claim.by_code and store.player(claim.victim).alive:
        event = _renew_code(turn, claim)
    _dismiss(turn, replace(claim, state="rejected", ruling=_ruling(ruling)))
    return event


def _renew_code(turn: Turn, claim: Claim) -> Event:
    return record_edit(turn, turn.store.player(claim.victim).name, Edit(new_code=True))


def _ruling(text: str) -> str:
    check_range(len(tidy(text)), 0, LONGEST_NOTE, "the length of a ruling", "ruling")
    return tidy(text)
