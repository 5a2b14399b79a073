"""Players who add themselves to a roster.

Anyone may do so, so nothing here is refused for what another has entered: that would tell a
stranger who plays. A clash is left for the umpire, and the draw waits until it is settled. People
join a team by a member's invitation, by naming each other, or by the umpire's word.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from functools import partial

from ludometry.assassins.draw.rosters.cells import LONGEST_NAME, group_key, is_same_person
from ludometry.assassins.game.engine.codes import numbered, unused_pseudonym
from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.engine.roster_checks import has_teams, size_of, team_size
from ludometry.assassins.game.events.calendar import erasing_days
from ludometry.assassins.game.events.edits import Edit, record_edit
from ludometry.assassins.game.events.people import Entry, add_person, find_team
from ludometry.assassins.game.notify.links import owner_of_key, present
from ludometry.assassins.game.rules.wording import in_plain_words
from ludometry.assassins.game.storage import facts
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import has_pseudonyms, own_of, own_team_of
from ludometry.core.notices import gathering_notices
from ludometry.core.words import listed, name_key, quoted, tidy
from ludometry.errors import ImpossibleError, InputError

MOST_SIGN_UPS = 2000
LONGEST_ANSWER = LONGEST_NAME // 2  # This leaves room for the mark of a clash.
_QUESTIONS, _RECEIPTS = "sign-up questions", "sign-up receipts"


@dataclass(frozen=True)
class Questions:
    """What a game's sign-up page shows and asks. `rules` are (topic, text) pairs.

    `groups` are those that the umpire chose to offer. The roster's own may be home addresses, so
    they are never listed: if it `has_groups`, a newcomer types theirs.
    """

    title: str
    is_open: bool
    rules: list[tuple[str, str]]
    has_pseudonyms: bool
    has_teams: bool
    team_size: int
    has_groups: bool
    groups: list[str]
    details: tuple[str, ...]
    names_winner: bool
    erase_days: int | None


def ask_also(store: Store, *, team: bool, groups: Iterable[str]) -> None:
    """Ask for a team, or offer groups, though nobody on the roster has them yet."""
    store.set_note(_QUESTIONS, "team", "yes" if team else "")
    store.set_note(_QUESTIONS, "groups", json.dumps([tidy(group) for group in groups]))


def _asks_for_team(store: Store) -> bool:
    return has_teams(store) or bool(store.note(_QUESTIONS, "team"))


def _groups(store: Store) -> list[str]:
    offered = json.loads(store.note(_QUESTIONS, "groups") or "[]")
    spellings = {group_key(name): name for name in offered}
    return sorted((name for key, name in spellings.items() if key), key=name_key)


def questions_of(store: Store) -> Questions:
    asks_for_team = _asks_for_team(store)
    return Questions(
        title=store.settings.title,
        is_open=store.phase.takes_sign_ups,
        rules=in_plain_words(store.rules, store.zone, has_teams=asks_for_team),
        has_pseudonyms=has_pseudonyms(store),
        has_teams=asks_for_team,
        team_size=team_size(store),
        has_groups=bool(store.group_names()),
        groups=_groups(store),
        details=store.rules.details,
        names_winner=store.rules.name_winner,
        erase_days=erasing_days(store),
    )


def _receipt(entry: Entry, token: str) -> str:
    return hashlib.sha256(json.dumps([token, astuple(entry.tidied())]).encode()).hexdigest()


def earlier_key(store: Store, entry: Entry, token: str) -> str | None:
    """Give the link's key if this very sign-up, with this secret token, has come before.

    If it has not, and the game takes no more, it is refused.
    """
    if key := store.note(_RECEIPTS, _receipt(entry, token)):
        if owner_of_key(store, key) is None:
            message = "this sign-up arrived, and the umpire has changed it since. Ask them."
            raise ImpossibleError(message, code="closed")
        return key
    if not store.phase.takes_sign_ups:
        raise ImpossibleError("the sign-up is closed. Ask the umpire to add you.", code="closed")
    if _is_full(store):
        message = f"this page takes {MOST_SIGN_UPS:,} sign-ups, and is full. Tell the umpire."
        raise InputError(message, code="past_limit")
    return None


def _is_full(store: Store) -> bool:
    """An entry that the umpire has struck off makes room for another."""
    keys = store.notes(_RECEIPTS).values()
    if len(keys) < MOST_SIGN_UPS:
        return False
    return sum(owner_of_key(store, key) is not None for key in keys) >= MOST_SIGN_UPS


def _invitation(store: Store, person: int) -> str:
    """It follows from the person's own link, and so is replaced with it."""
    digest = hashlib.sha256(f"invitation {store.note('link', str(person))}".encode()).hexdigest()
    return f"{person}x{digest[:24]}"


def _has_room(store: Store, person: Player) -> bool:
    return person.role != "police" and size_of(store, person.side) < team_size(store)


def invitation_from(store: Store, person: Player) -> str:
    """Give the code with which a teammate signs up, or nothing if none can."""
    can_invite = store.phase.takes_sign_ups and _asks_for_team(store) and _has_room(store, person)
    return _invitation(store, person.id) if can_invite else ""


def _inviter(store: Store, invitation: str) -> Player:
    number = invitation.partition("x")[0]
    found = (
        present(store, number)
        if number.isascii() and number.isdigit() and len(number) < 12
        else None
    )
    if not (
        found and secrets.compare_digest(invitation.encode(), _invitation(store, found.id).encode())
    ):
        message = "this invitation does not work. Ask your teammate for it again."
        raise InputError(message, code="not_found", field="invitation")
    if not _has_room(store, found):
        raise ImpossibleError("that team is full.", code="past_limit", field="invitation")
    return found


def team_inviting(store: Store, invitation: str) -> str:
    """Name the team that an invitation is to, or the lone player who sent it."""
    inviter = _inviter(store, invitation)
    return own_team_of(store, inviter).name or own_of(store, inviter).name


def may_accept(store: Store, person: Player, invitation: str) -> bool:
    """Someone who signed up alone may still join a team, until the sign-up closes."""
    is_alone = size_of(store, person.side) == 1 and person.role != "police"
    return store.phase.takes_sign_ups and is_alone and invitation != _invitation(store, person.id)


def accept_invitation(builder: EventBuilder, person: Player, invitation: str) -> str:
    """Give the key that they have afterwards, since a team that falls together has one link."""
    store, name = builder.store, person.members[0].name
    if not may_accept(store, person, invitation):
        message = "only a lone player can join a team, while the sign-up is open. Ask the umpire."
        raise ImpossibleError(message, code="closed")
    team = _name_of_team(builder, _inviter(store, invitation), name)
    event = record_edit(builder, name, Edit(team=team))
    return store.note("link", str(event.subjects[0])) or ""


def sign_up(
    builder: EventBuilder,
    entry: Entry,
    token: str,
    photo: bytes | None = None,
    invitation: str = "",
) -> str:
    """Add a newcomer, once however often it is sent, and give the key of their own link."""
    store = builder.store
    if key := earlier_key(store, entry, token):
        return key
    given = entry.tidied()
    _check_answers(store, given)
    mate = _inviter(store, invitation) if invitation else _partner_of(store, given)
    with gathering_notices():  # They are for umpires, and may name others.
        person = _add(builder, given, mate)
    if photo and not store.photos.has(of_player(person.id)):
        store.photos.put(of_player(person.id), photo)
    builder.record(_facts(given, person), [person])
    key = store.note("link", str(person.id))
    assert key is not None
    store.set_note(_RECEIPTS, _receipt(entry, token), key)
    return key


def _check_answers(store: Store, entry: Entry) -> None:
    if not entry.name:
        raise InputError("give your name.", field="name")
    for field in ("name", "pseudonym", "team"):
        if len(getattr(entry, field)) > LONGEST_ANSWER:
            raise InputError(f"a {field} may have {LONGEST_ANSWER} characters.", field=field)
    if entry.team and not _asks_for_team(store):
        raise InputError("this game has no teams. Leave the team out.", field="team")
    offered = _groups(store)
    is_free_text = not offered and store.group_names()
    if entry.group and not (is_free_text or group_key(entry.group) in map(group_key, offered)):
        message = f"this game has no group {quoted(entry.group)}. Choose one that is offered."
        raise InputError(message, code="unknown_name", field="group")


def _partner_of(store: Store, entry: Entry) -> Player | None:
    """Find someone whom the newcomer names as their team, and who has named the newcomer."""
    for person in store.players() if entry.team else ():
        named = person.asks_for or store.player(person.side).name
        if (
            len(person.members) == 1
            and named != person.members[0].name
            and is_same_person(named, entry.name)
            and is_same_person(entry.team, person.members[0].name)
            and _has_room(store, person)
        ):
            return person
    return None


def _is_taken(store: Store, name: str) -> bool:
    """Say whether a person or a team has this name. A pseudonym does not count."""
    return any(record.is_named(name) for record in store.bearing(name))


def _take_as_a_request(builder: EventBuilder, side: Player) -> None:
    """A team of one that bears a newcomer's name was meant as the name of a partner."""
    [person, *others] = builder.store.people_of(side.id)
    own = person.members[0].name
    if len(person.members) == 1 and not others and name_key(own) != name_key(side.name):
        builder.update(person.id, asks_for=side.name)
        builder.update(side.id, name=own)


def _add(builder: EventBuilder, given: Entry, mate: Player | None) -> Player:
    store = builder.store
    if namesake := find_team(store, given.name):
        _take_as_a_request(builder, namesake)
    name = numbered(given.name, partial(_is_taken, store), "{} ({})")
    is_own = name_key(given.team) == name_key(given.name)
    asks_for = given.team if not (mate or is_own) and _is_taken(store, given.team) else ""
    team = "" if is_own or asks_for else given.team
    if mate:
        team = _name_of_team(builder, store.player(mate.id), name)
    person = add_person(builder, replace(given, name=name, team=team, pseudonym=""))
    if len(person.members) == 1:  # Or else they have joined a team that is one record.
        pseudonym = given.pseudonym and unused_pseudonym(store, given.pseudonym)
        builder.update(
            person.id,
            pseudonym=pseudonym or person.pseudonym,
            given_name="" if name == given.name else given.name,
            asks_for=asks_for,
        )
    return store.player(person.id)


def _name_of_team(builder: EventBuilder, mate: Player, newcomer: str) -> str:
    """A team with no name of its own is called after its first two members."""
    side, first = builder.store.player(mate.side), mate.members[0].name
    if is_same_person(mate.asks_for, newcomer):
        builder.update(mate.id, asks_for="")
    if side.name == first or is_same_person(side.name, newcomer):
        name = numbered(listed([first, newcomer], last="&"), partial(_is_taken, builder.store))
        builder.update(side.id, name=name)
    return builder.store.player(side.id).name


def _facts(given: Entry, person: Player) -> facts.SignedUp:
    name, is_own_record = person.members[-1].name, len(person.members) == 1
    return facts.SignedUp(
        name=given.name,
        entered_as="" if name == given.name else name,
        asks_for=person.asks_for if is_own_record else "",
        pseudonym_was_taken=is_own_record and given.pseudonym not in ("", person.pseudonym),
    )
