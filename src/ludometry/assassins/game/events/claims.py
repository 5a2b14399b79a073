"""Players' own reports: by a victim's code, or as a claim that someone has to confirm.

What a player is told in reply must not show them who hunts them. So a claim on anyone is taken,
and the rules judge it only when it is decided.
"""

import json
import math
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from ludometry.assassins.game.engine.codes import letters_of
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.players import party_of
from ludometry.assassins.game.engine.quota import Amendment, amendment_if_counted
from ludometry.assassins.game.events.edits import Edit, record_edit
from ludometry.assassins.game.events.kills import judge, record_attempt, record_hit
from ludometry.assassins.game.events.undo import record_annulment
from ludometry.assassins.game.rules.rules import Encounter, Foul, Party, Verdict
from ludometry.assassins.game.storage.claims import of_claim
from ludometry.assassins.game.storage.damage import decoding
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import (
    UNDECIDED,
    Claim,
    ClaimState,
    Event,
    Evidence,
    Player,
)
from ludometry.assassins.game.storage.store import Store
from ludometry.core.data import key
from ludometry.core.limits import check_range
from ludometry.core.words import counted, name_key, quoted, tidy, tidy_lines
from ludometry.errors import ImpossibleError, InputError

LONGEST_NOTE = 2000
_MOST_UNDECIDED = 5
_MOST_EVER = 100
_MOST_ADDITIONS = 10
_WRONG_CODES = 5
_WRONG_CODE_SECONDS = 600
_LINK = re.compile(r"https?://[^\s<>\"]{1,1000}", re.IGNORECASE)


@dataclass(frozen=True)
class NewEvidence:
    """`photo` is a JPEG that has been made small and stripped of all but its pixels."""

    note: str = ""
    link: str = ""
    photo: bytes | None = None


@dataclass(frozen=True)
class Receipt:
    """What came of a code. If it `is_repeat`, the same report had been taken before."""

    victim: str
    outcome: Literal["killed", "stunned", "claimed"]
    is_repeat: bool = field(default=False, metadata=key("repeated"))


def wrong_codes(store: Store, person: Player, now: datetime) -> list[float]:
    """Give the times of a player's recent wrong codes, or refuse them if there are too many."""
    with decoding(store.path, "a note"):
        times = map(float, json.loads(store.note("wrong codes", str(person.id)) or "[]"))
        recent = [at for at in times if at > now.timestamp() - _WRONG_CODE_SECONDS]
    if len(recent) >= _WRONG_CODES:
        minutes = math.ceil((recent[0] + _WRONG_CODE_SECONDS - now.timestamp()) / 60)
        message = f"too many wrong codes. Try again in {counted(minutes, 'minute')}"
        raise InputError(f"{message}, or tell the umpire.", code="too_many_tries", field="code")
    return recent


def report_code(builder: EventBuilder, killer: Player, typed: str) -> Receipt | None:
    """Give None for a code that is wrong, or that counts at once and is of no lawful victim.

    Anybody's real code was shown and not guessed, so it does not count as a wrong one.
    """
    store, letters = builder.store, letters_of(typed)
    builder.require_drawn()
    wrong = wrong_codes(store, killer, builder.now)
    holders = [each for each in store.with_code(letters) if each.side != killer.side]
    if receipt := _earlier_receipt(builder, killer, letters, holders):
        return receipt
    builder.require_running()
    _check_able(builder, killer)
    for victim in holders:
        if victim.alive and builder.rules.reports == "umpire":
            _file(builder, killer, victim, NewEvidence(), None, by_code=True)
            return Receipt(victim.name, "claimed")
        if victim.alive and not isinstance(judge(store, killer, victim, None, builder.now), Foul):
            event = record_hit(builder, killer, [victim], by_code=True)
            store.set_note("spent codes", f"{killer.side} {letters}", str(event.number))
            return _receipt_for(event, victim, is_repeat=False)
    if not store.with_code(letters):
        store.set_note("wrong codes", str(killer.id), json.dumps([*wrong, builder.now.timestamp()]))
    return None


def _receipt_for(event: Event, victim: Player, *, is_repeat: bool) -> Receipt:
    return Receipt(victim.name, "stunned" if event.kind is Kind.STUN else "killed", is_repeat)


def _earlier_receipt(
    builder: EventBuilder, killer: Player, letters: str, holders: list[Player]
) -> Receipt | None:
    """A reply may be lost, or the umpire or a teammate may have reported the same kill first."""
    store = builder.store
    for victim in holders:
        event = store.log.event(victim.out) if victim.out else None
        if event and event.actor is not None and store.player(event.actor).side == killer.side:
            return _receipt_for(event, victim, is_repeat=True)
        same = _same_hit(builder, killer, victim, None, is_attempt=False) if victim.alive else None
        if same and same.by_code:
            return Receipt(victim.name, "claimed", is_repeat=True)
    spent = store.note("spent codes", f"{killer.side} {letters}")
    if spent and store.log.stands(int(spent)):
        event = store.log.event(int(spent))
        victim = store.player(event.subjects[0])
        if event.kind is Kind.STUN or victim.out == event.number:
            return _receipt_for(event, victim, is_repeat=True)
    return None


def _waiting(store: Store, killer: Player) -> list[Claim]:
    own = (each for each in store.claims.involving(killer.id) if each.killer == killer.id)
    return [each for each in own if each.state in UNDECIDED and each.event is None]


def _same_hit(
    builder: EventBuilder, killer: Player, victim: Player, at: datetime | None, *, is_attempt: bool
) -> Claim | None:
    """Find the waiting claim that a report adds to.

    A report is of a new hit if it gives another time, or if the rules would judge it otherwise.
    """
    for claim in reversed(_waiting(builder.store, killer)):
        if (claim.victim, claim.is_attempt) != (victim.id, is_attempt):
            continue
        now = replace(claim, happened=builder.timestamp, filed=builder.timestamp)
        verdicts = {type(verdict_on(builder.store, each, builder.now)) for each in (claim, now)}
        if claim.happened == int(at.timestamp()) if at else is_attempt or len(verdicts) == 1:
            return claim
    return None


def _check_able(builder: EventBuilder, killer: Player) -> None:
    """Refuse for a reason that lies with the killer, who knows it already."""
    if not killer.alive:
        raise ImpossibleError("you are out, so no kill of yours counts now.", code="already_out")
    alone = Encounter(
        killer=party_of(builder.store, killer, builder.phase, builder.now),
        victim=Party("anyone"),
        in_pause=builder.phase.paused_since is not None,
    )
    verdict = builder.rules.judge(alone)
    if isinstance(verdict, Foul) and not verdict.is_secret:
        raise ImpossibleError(verdict.reason, code=verdict.code)


def _named(store: Store, name: str) -> Player:
    """Find by a whole real name alone. A hint or a pseudonym would tell a player too much."""
    for found in store.called(name):
        is_shown_so = name_key(name) == name_key(store.label_of(found))
        if found.is_person and (found.is_named(name) or is_shown_so):
            return found
    message = f"no player is called {quoted(name)}. Give their whole name."
    raise InputError(message, code="unknown_name", field="victim")


def file_claim(
    builder: EventBuilder,
    killer: Player,
    victim: str,
    evidence: NewEvidence,
    at: datetime | None,
    *,
    is_attempt: bool,
) -> Claim:
    """Take a report of a hit, or of an attempt. Another on the same hit adds to the first."""
    builder.require_drawn()
    if builder.rules.reports == "code" or (is_attempt and not builder.rules.attempt_days):
        raise ImpossibleError("this game takes no such reports. Tell the umpire.", code="closed")
    if at is None:
        builder.require_running()
        _check_able(builder, killer)
    elif killer.out and at.timestamp() > builder.store.log.event(killer.out).when.timestamp():
        raise ImpossibleError("you were out by then.", code="already_out", field="at")
    evidence = replace(evidence, note=tidy_lines(evidence.note), link=tidy(evidence.link))
    check_range(len(evidence.note), 0, LONGEST_NOTE, "the length of a note", "note")
    if evidence.link and not _LINK.fullmatch(evidence.link):
        raise InputError("a link starts with https://, and has no spaces.", field="link")
    if not (evidence.note or evidence.link or evidence.photo):
        raise InputError("say what happened, or add a link or a photo.", field="note")
    found = _named(builder.store, victim)
    if found.side == killer.side:
        raise ImpossibleError("that is you, or a teammate.", field="victim")
    return _file(builder, killer, found, evidence, at, is_attempt=is_attempt)


def _file(
    builder: EventBuilder,
    killer: Player,
    victim: Player,
    evidence: NewEvidence,
    at: datetime | None,
    *,
    by_code: bool = False,
    is_attempt: bool = False,
) -> Claim:
    store = builder.store
    claim = _same_hit(builder, killer, victim, at, is_attempt=is_attempt)
    if claim is None:
        ever = sum(each.killer == killer.id for each in store.claims.involving(killer.id))
        if len(_waiting(store, killer)) >= _MOST_UNDECIDED or ever >= _MOST_EVER:
            raise ImpossibleError("you have too many reports. Ask the umpire.", code="past_limit")
        number, happened = store.claims.next_number(), int((at or builder.now).timestamp())
        claim = Claim(
            number, killer.id, victim.id, happened, builder.timestamp, is_attempt=is_attempt
        )
    claim = replace(claim, by_code=claim.by_code or by_code)
    return store.claims.put(_with_evidence(builder, claim, evidence))


def _with_evidence(builder: EventBuilder, claim: Claim, evidence: NewEvidence) -> Claim:
    """What was sent before is left out, since a report is sent again if its reply is lost."""
    photos = builder.store.photos
    known = (photos.get(of_claim(claim.number, at + 1)) for at in range(claim.photos))
    photo = None if evidence.photo in known else evidence.photo
    new = Evidence(
        sent=builder.timestamp,
        note="" if any(evidence.note == each.note for each in claim.evidence) else evidence.note,
        link="" if any(evidence.link == each.link for each in claim.evidence) else evidence.link,
        photo=claim.photos + 1 if photo else None,
    )
    if not (new.note or new.link or photo):
        return claim
    if len(claim.evidence) >= _MOST_ADDITIONS:
        raise ImpossibleError("that report is full. Tell the umpire the rest.", code="past_limit")
    if photo:
        photos.put(of_claim(claim.number, claim.photos + 1), photo)
    return replace(claim, evidence=(*claim.evidence, new))


def _undecided(store: Store, number: int, state_seen: str = "") -> Claim:
    """A victim's answer is no event, so the umpire may say which state they saw."""
    claim = store.claims.get(number)
    if state_seen not in ("", claim.state):
        message = f"nothing was done, since claim {number} is now {claim.state}."
        raise ImpossibleError(message, code="stale")
    if claim.state not in UNDECIDED:
        raise ImpossibleError(f"claim {number} has been {claim.state} already.", code="stale")
    return claim


def _own(store: Store, number: int, role: Literal["killer", "victim"], person: Player) -> Claim:
    own = [each for each in store.claims.involving(person.id) if each.number == number]
    if not own or getattr(own[0], role) != person.id or not own[0].is_shown_to(person.id):
        raise InputError(f"you have no claim {number}.", code="no_such_claim", field="claim")
    return _undecided(store, number)


def withdraw(builder: EventBuilder, killer: Player, number: int) -> Claim:
    claim = _own(builder.store, number, "killer", killer)
    if claim.event is not None:
        raise ImpossibleError("that kill is recorded, and only the umpire can take it back.")
    if claim.by_code and builder.store.player(claim.victim).alive:
        _renew_code(builder, claim)
    return _dismiss(builder, replace(claim, state="withdrawn"))


def _dismiss(builder: EventBuilder, claim: Claim) -> Claim:
    """This is no event, so its time is noted for any round or deadline that was waiting for it."""
    builder.store.set_note("claims", "last dismissal", str(builder.now.timestamp()))
    return builder.store.claims.put(claim)


def last_dismissal(store: Store) -> float:
    with decoding(store.path, "a note"):
        return float(store.note("claims", "last dismissal") or 0)


def answer(
    builder: EventBuilder, victim: Player, number: int, *, confirms: bool, text: str = ""
) -> Claim:
    """Take the victim's word. Where that is enough and the hit was lawful, it then counts."""
    claim, text = _own(builder.store, number, "victim", victim), tidy_lines(text)
    check_range(len(text), 0, LONGEST_NOTE, "the length of an answer", "answer")
    claim = _answered(claim, "confirmed" if confirms else "disputed", text)
    builder.store.claims.put(claim)
    if confirms and claim.event is not None:  # They no longer contest a kill that is recorded.
        return builder.store.claims.put(replace(claim, state="approved"))
    # A kill that would change who went out at a round's end is for the umpire to count.
    is_enough = (
        confirms and builder.rules.reports == "victim" and not amendment_of(builder.store, claim)
    )
    if is_enough and not isinstance(verdict_on(builder.store, claim, builder.now), Foul):
        approve(builder, number)
    return builder.store.claims.get(number)


def _answered(claim: Claim, state: ClaimState, text: str) -> Claim:
    answer = claim.answer if claim.answer.endswith(text) else f"{claim.answer}\n\n{text}".strip()
    check_range(len(answer), 0, 3 * LONGEST_NOTE, "the length of all your answers", "answer")
    return replace(claim, state=state, answer=answer)


def amendment_of(store: Store, claim: Claim) -> Amendment | None:
    return amendment_if_counted(store, claim.killer, _moment_of(store, claim))


def contest(builder: EventBuilder, victim: Player, text: str) -> Claim:
    """Put the kill that took a player out before the umpire. It stands in the meantime."""
    store, text = builder.store, tidy_lines(text)
    event = store.log.event(victim.out) if victim.out else None
    if event is None or event.actor is None:
        raise ImpossibleError("there is no kill to dispute.")
    check_range(len(text), 1, LONGEST_NOTE, "the length of a dispute", "answer")
    earlier = [each for each in store.claims.involving(victim.id) if each.event == event.number]
    if any(each.state == "approved" and each.answer for each in earlier):
        raise ImpossibleError("the umpire has heard you, and the kill stands.")
    when = int(event.when.timestamp())
    fresh = Claim(store.claims.next_number(), event.actor, victim.id, when, builder.timestamp)
    claim = earlier[0] if earlier else replace(fresh, event=event.number)
    return store.claims.put(_answered(claim, "disputed", text))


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


def approve(
    builder: EventBuilder, number: int, *, ruling: str = "", force: bool = False, state: str = ""
) -> Event | None:
    """Let a claim count, as of when it happened. A contested kill simply stands."""
    store = builder.store
    claim, event = _undecided(store, number, state), None
    killer, at = store.player(claim.killer), _moment_of(store, claim)
    if claim.is_attempt:
        event = record_attempt(builder, killer, at)
    elif claim.event is None:
        victims = [store.player(claim.victim)]
        event = record_hit(builder, killer, victims, at=at, force=force, by_code=claim.by_code)
    led_to = event.number if event else claim.event
    store.claims.put(replace(claim, state="approved", ruling=_ruling(ruling), event=led_to))
    return event


def reject(
    builder: EventBuilder, number: int, *, ruling: str = "", state: str = ""
) -> Event | None:
    """Turn a claim down. A contested kill is annulled, and a code that was shown is replaced."""
    store = builder.store
    claim, event = _undecided(store, number, state), None
    if claim.event is not None:
        event = record_annulment(builder, claim.event)
    elif claim.by_code and store.player(claim.victim).alive:
        event = _renew_code(builder, claim)
    _dismiss(builder, replace(claim, state="rejected", ruling=_ruling(ruling)))
    return event


def _renew_code(builder: EventBuilder, claim: Claim) -> Event:
    return record_edit(builder, builder.store.player(claim.victim).name, Edit(new_code=True))


def _ruling(text: str) -> str:
    check_range(len(tidy_lines(text)), 0, LONGEST_NOTE, "the length of a ruling", "ruling")
    return tidy_lines(text)
