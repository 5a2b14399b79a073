"""Forgetting one person, and erasing everyone's contact details. Neither can be undone.

Both rewrite the log too, and the same functions run on each copy of the game.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

from ludometry.assassins.game.engine.codes import fresh_code, replace_link
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.lives import take_out
from ludometry.assassins.game.engine.players import find_person
from ludometry.assassins.game.engine.proof import places_of
from ludometry.assassins.game.events.people import close_side, details_by_owner
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.records import Changes, Claim, Event, Member, Phase, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.notices import notify
from ludometry.core.words import name_key
from ludometry.errors import InputError

FORMER_PLAYER = "a former player"
ASKING = "asks to be forgotten"
"""The topic of the notes by which players ask for that."""
_CONTACT_NOTES = ("mail", "mail bulletins", "mail refused", "push", "push bulletins", ASKING)
_NOT_TEXT = ("manner", "rules", "at")


@dataclass(frozen=True)
class Traces:
    """The `records` that one person has been in, and the `names` and `contacts` that they had."""

    records: frozenset[int]
    names: frozenset[str]
    contacts: frozenset[str]


def _versions(store: Store) -> Iterator[tuple[Player | None, Player | None]]:
    for event in store.log.all():
        yield from store.log.changes(event.number).players


def traces_of(store: Store, name: str) -> Traces:
    """Follow a person back through corrections and merges. They may have left the roster."""
    versions = list(_versions(store))
    ever = {each for pair in versions for each in pair if each}
    try:
        found = find_person(store, name)
        own = [each for each in found.members if name_key(each.name) == name_key(name)]
        if len(found.members) > 1 and not own:
            raise InputError(f"{found.name} is a team. Name one member.", code="ambiguous_name")
        members, records = set(own or found.members), {found.id}
    except InputError as error:
        left = [each for each in ever if not store.has_player(each.id) and each.is_named(name)]
        members = {m for each in left for m in each.members if name_key(m.name) == name_key(name)}
        if error.code != "unknown_name" or not members:
            raise
        records = {each.id for each in left if members.intersection(each.members)}
    while True:
        known = len(members), len(records)
        for before, after in versions:
            if (
                before
                and after
                and before.id in records
                and len(before.members) == len(after.members)
            ):
                for pair in zip(before.members, after.members, strict=True):
                    members |= set(pair) if members.intersection(pair) else set()
        for each in ever:
            if each.merged_into in records and each.is_person:
                members |= set(each.members)
                records.add(each.id)
            elif members.intersection(each.members) and not _is_anothers(store, each.id, members):
                records.add(each.id)
        if known == (len(members), len(records)):
            break
    alone = [each for each in ever if each.id in records and len(each.members) == 1]
    given = {text for each in alone for text in (each.given_name, each.pseudonym)}
    contacts = {text for each in members for text in (each.email, each.phone)}
    names = given | {each.name for each in members}
    return Traces(frozenset(records), frozenset(names - {""}), frozenset(contacts - {""}))


def _is_anothers(store: Store, record: int, members: set[Member]) -> bool:
    """Someone who plays elsewhere under a name that a person once had is not that person."""
    return store.has_player(record) and bool(members.intersection(store.player(record).members))


def _redactor(store: Store, traces: Traces) -> Callable[[str], str]:
    """Take a person out of any text. Another's name that holds theirs is left as it is."""
    others = {
        member.name
        for record in store.players()
        for member in record.members
        if record.id not in traces.records or member.name not in traces.names
    }
    theirs = (traces.names - others) | traces.contacts
    longer = {name for name in others if any(each.lower() in name.lower() for each in theirs)}
    choices = "|".join(map(re.escape, sorted(theirs | longer, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![0-9A-Za-z])(?:{choices})(?![0-9A-Za-z])", re.IGNORECASE)
    return lambda text: pattern.sub(lambda at: at[0] if at[0] in longer else FORMER_PLAYER, text)


def _redacted(value: Any, redact: Callable[[str], str]) -> Any:
    if isinstance(value, facts.Edited):
        changes = tuple((field, redact(text)) for field, text in value.changes)
        return facts.Edited(redact(value.name), changes)
    if isinstance(value, facts.Facts):
        record: Any = value
        names = [each.name for each in fields(record) if each.name not in _NOT_TEXT]
        return replace(record, **{n: _redacted(getattr(value, n), redact) for n in names})
    if isinstance(value, tuple):
        return tuple(_redacted(each, redact) for each in value)
    return redact(value) if isinstance(value, str) else value


def _rewrite(
    store: Store,
    player: Callable[[Player], Player],
    event_facts: Callable[[Event], facts.Facts],
    phase: Callable[[Phase], Phase] = lambda same: same,
) -> None:
    def in_log(event: Event, changes: Changes) -> tuple[facts.Facts, Changes]:
        players = [(old and player(old), new and player(new)) for old, new in changes.players]
        phases = changes.phase and (phase(changes.phase[0]), phase(changes.phase[1]))
        return event_facts(event), replace(changes, players=players, phase=phases)

    store.log.rewrite(in_log)
    for record in store.all_records():
        store.put(record, player(record))
    store.put_phase(phase(store.phase))
    store.drop_notes(lambda topic, _: topic.startswith(("hunts ", "lists of hunts")))


def _without_groups(told: facts.Facts) -> facts.Facts:
    """A group may be a home address."""
    if isinstance(told, facts.Undone):
        return replace(told, facts=_without_groups(told.facts))
    if isinstance(told, facts.Edited):
        changes = tuple((field, "" if field == "group" else text) for field, text in told.changes)
        return replace(told, changes=changes)
    return told


def record_forgetting(builder: EventBuilder, traces: Traces) -> Event:
    """Someone who still plays leaves the game first. What they did in it stands."""
    store, redact = builder.store, _redactor(builder.store, traces)
    present = [store.player(each) for each in sorted(traces.records) if store.has_player(each)]
    leaving = [each for each in present if _leave(builder, each, traces)]
    event = builder.record(facts.Forgot(), leaving)
    sides = {each.side for each in present}

    def player(record: Player) -> Player:
        own = [at for at, each in enumerate(record.members) if each.name in traces.names]
        if record.id in traces.records and own and len(record.members) == 1:
            record = _emptied(record, is_named=record.name == record.members[0].name)
        elif record.id in traces.records and own:
            _, others = details_by_owner(record, own[0])
            members = record.members[: own[0]] + record.members[own[0] + 1 :]
            record = replace(record, members=members, details=others)
        elif record.id in sides and not record.is_person and record.name in traces.names:
            record = _emptied(record, is_named=True)
        details = tuple((heading, redact(text)) for heading, text in record.details)
        name = (
            record.name if record.name in (m.name for m in record.members) else redact(record.name)
        )
        return replace(record, name=name, details=details, asks_for=redact(record.asks_for))

    def event_facts(each: Event) -> facts.Facts:
        is_theirs = each.cancels or traces.records.intersection(each.subjects)
        told: facts.Facts = _redacted(each.facts, redact)
        return _without_groups(told) if is_theirs else told

    def phase(old: Phase) -> Phase:
        calendar = tuple(replace(each, text=redact(each.text)) for each in old.rules.calendar)
        return replace(old, rules=replace(old.rules, calendar=calendar))

    def claim(old: Claim) -> Claim:
        if traces.records.intersection((old.killer, old.victim)):
            state = "withdrawn" if old.event is None and old.state != "rejected" else old.state
            return replace(old, state=state, evidence=(), answer="", ruling="")
        evidence = tuple(replace(each, note=redact(each.note)) for each in old.evidence)
        return replace(old, evidence=evidence, answer=redact(old.answer), ruling=redact(old.ruling))

    _rewrite(store, player, event_facts, phase)
    store.claims.rewrite(claim)
    for record in traces.records:
        store.photos.drop_all_of(record)
    _forget_notes(store, traces, redact)
    return event


def _leave(builder: EventBuilder, record: Player, traces: Traces) -> bool:
    """Take a person out of play, and say whether the others will see someone go."""
    store = builder.store
    if not any(each.name in traces.names for each in record.members) or record.is_gone:
        return False
    if len(record.members) > 1:  # Their team plays on, and they know its code and its link.
        builder.update(record.id, code=fresh_code())
        replace_link(store, record.id)
        notify("Their team has a new code and a new link. Mail it, or print a new card.")
    elif not store.has_begun():
        builder.put(record, None)
        if record.team is not None and not store.people_of(record.team):
            close_side(builder, store.player(record.team))
    elif record.alive and not store.winners():
        take_out(builder, record)
        return True
    return False


def _emptied(record: Player, *, is_named: bool) -> Player:
    return replace(
        record,
        name=FORMER_PLAYER if is_named else record.name,
        pseudonym=FORMER_PLAYER,
        members=(Member(FORMER_PLAYER),) * record.is_person,
        details=(),
        group="",
        group_name="",
        given_name="",
        asks_for="",
        code="",
        is_forgotten=True,
    )


def _forget_notes(store: Store, traces: Traces, redact: Callable[[str], str]) -> None:
    def is_theirs(topic: str, key: str) -> bool:
        number, _, address = key.partition(" ")
        if topic not in _CONTACT_NOTES or not number.isdigit() or int(number) not in traces.records:
            return False
        return not topic.startswith("mail") or address in traces.contacts or not address

    store.drop_notes(is_theirs)
    done = store.notes("duties done")  # The key of an announcement holds its text.
    store.drop_notes(lambda topic, _: topic == "duties done")
    for key, value in done.items():
        store.set_note("duties done", redact(key), value)
    if places := places_of(store):
        kept = [each if redact(each.name) == each.name else (each.side, "", "") for each in places]
        store.set_note("draw", "places", json.dumps(kept))
    elif store.sealed and any(redact(name) != name for name in store.sealed["names"]):
        _drop_older_proof(store)


def _drop_older_proof(store: Store) -> None:
    store.drop_sealed()
    notify("An older release sealed this draw with real names and groups, so its proof is gone.")


def record_erasure(builder: EventBuilder) -> Event:
    """Erase addresses, phone numbers, groups, details and photos. Names and the story stay."""
    store = builder.store

    def player(record: Player) -> Player:
        members = tuple(Member(each.name) for each in record.members)
        return replace(record, members=members, details=(), group="", group_name="")

    def claim(old: Claim) -> Claim:
        notes = (replace(each, link="", photo=None) for each in old.evidence if each.note)
        return replace(old, evidence=tuple(notes))

    _rewrite(store, player, lambda event: _without_groups(event.facts))
    store.claims.rewrite(claim)
    store.photos.drop_all()
    store.drop_notes(lambda topic, _: topic in (*_CONTACT_NOTES[:-1], "sign-up questions"))
    if store.sealed and not places_of(store) and any(store.sealed["groups"]):
        _drop_older_proof(store)
    return builder.record(facts.ContactsErased())
