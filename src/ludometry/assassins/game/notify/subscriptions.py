"""The browsers that take a game's notifications, and what each of them is to be told.

A subscription is an address that a browser supplies and the server posts to, so only the
browsers' own push services are accepted. It lasts as long as the link that it was made with.
"""

import base64
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from ludometry.assassins.game.engine.interruptions import excuse_for_deadline
from ludometry.assassins.game.engine.players import overdue
from ludometry.assassins.game.events.calendar import tasks
from ludometry.assassins.game.events.erasing import ASKING
from ludometry.assassins.game.notify.briefings import briefing_of
from ludometry.assassins.game.notify.bulletins import BulletinWriter
from ludometry.assassins.game.notify.ledger import (
    Bulletin,
    Ledger,
    digest,
    note_as_told,
    states_of,
    topic_of,
)
from ludometry.assassins.game.notify.links import is_umpires_key, owner_of_key, site_of
from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import InputError

PUSH_SERVICES = (
    r"https://fcm\.googleapis\.com",  # Chrome, and most browsers that are built on it.
    r"https://updates\.push\.services\.mozilla\.com",
    r"https://[a-z0-9-]+\.push\.apple\.com",
    r"https://[a-z0-9-]+\.notify\.windows\.com",
)
_TOPIC, _UMPIRE = "push", "umpire"
_KEY = "push key", "private"
_MOST_EACH = 8
_BEFORE_ERASING = timedelta(days=7)


@dataclass(frozen=True)
class Subscription:
    """`p256dh` and `auth` are the browser's keys, for which each notification is encrypted."""

    endpoint: str
    p256dh: str
    auth: str

    def service(self, known: Collection[str] = PUSH_SERVICES) -> str | None:
        """Give the origin of its push service, if that is a known one."""
        found = re.fullmatch(rf"({'|'.join(known)})/[\w%./:=?&+~-]+", self.endpoint, re.ASCII)
        return found[1] if found else None


def keys_of(store: Store) -> Any:
    from py_vapid import Vapid

    if not store.note(*_KEY):
        made = Vapid()
        made.generate_keys()
        store.set_note(*_KEY, made.private_pem().decode())
    return Vapid.from_pem((store.note(*_KEY) or "").encode())


def public_key(store: Store) -> str:
    """Give the key that a browser subscribes with. Each game has its own, which moves with it."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = keys_of(store).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


def _decoded(key: str) -> bytes:
    return base64.urlsafe_b64decode(key + "==")


def _check(subscription: Subscription, known: Collection[str]) -> None:
    from cryptography.hazmat.primitives.asymmetric import ec

    if not subscription.service(known):
        message = "this browser's push service is not one that the server posts to."
        raise InputError(message, field="endpoint")
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(subscription.p256dh))
        is_sound = len(_decoded(subscription.auth)) == 16
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError("the subscription's keys are damaged. Switch it on again.", field="keys")


def _name(person: Player | None) -> str:
    return str(person.id) if person else _UMPIRE


def subscribe(
    store: Store,
    key: str,
    subscription: Subscription,
    now: datetime,
    known: Collection[str] = PUSH_SERVICES,
) -> None:
    """`key` is a player's or the umpires'. They see the page, so how things stand is no news.

    The newest few are kept for each link, and none that was made at the game's earlier address.
    """
    _check(subscription, known)
    person = owner_of_key(store, key)
    reader = f"{_name(person)} {digest(subscription.endpoint)}"
    noted = json.dumps({"key": key, "site": site_of(store), **asdict(subscription)})
    if store.note(_TOPIC, reader) == noted:
        return
    theirs = store.notes(_TOPIC, starting=f"{_name(person)} ")
    current = [each for each, text in theirs.items() if json.loads(text)["site"] == site_of(store)]
    drop(store, theirs.keys() - current[1 - _MOST_EACH :])
    store.set_note(_TOPIC, reader, noted)
    bulletins = _bulletins(store, BulletinWriter(store, now), person, now)
    note_as_told(store, "push", reader, states_of(bulletins))


def unsubscribe(store: Store, key: str, endpoint: str) -> None:
    drop(store, [f"{_name(owner_of_key(store, key))} {digest(endpoint)}"])


def drop(store: Store, readers: Collection[str]) -> None:
    for reader in readers:
        store.drop_note(_TOPIC, reader)
        store.drop_note(topic_of("push"), reader)


def is_subscribed(store: Store, reader: str) -> bool:
    return store.note(_TOPIC, reader) is not None


def has_subscribers(store: Store) -> bool:
    return store.has_notes(_TOPIC)


def players_subscribed(store: Store) -> int:
    keys = {json.loads(noted)["key"] for noted in store.notes(_TOPIC).values()}
    return sum(owner_of_key(store, key) is not None for key in keys)


@dataclass(frozen=True)
class Notification:
    """A tap opens `page`. `states` are what its `reader` will then have been told."""

    reader: str
    subscription: Subscription
    title: str
    text: str
    page: str
    states: str


def pending(store: Store, now: datetime) -> tuple[list[Notification], list[str]]:
    """Give the notifications to send, and the readers whose link no longer works."""
    ledger, writer = Ledger(store, "push"), BulletinWriter(store, now)
    game_page = store.note("web", "site") or f"/games/{store.path.stem}"
    found, lapsed = [], []
    for reader, text in store.notes(_TOPIC).items():
        noted = json.loads(text)
        key, person = noted["key"], owner_of_key(store, noted["key"])
        if not (person or is_umpires_key(store, key)):
            lapsed.append(reader)
            continue
        bulletins = _bulletins(store, writer, person, now)
        if news := ledger.news_for(reader, bulletins):
            subjects = dict.fromkeys(each.subject for each in news)
            found.append(
                Notification(
                    reader,
                    Subscription(noted["endpoint"], noted["p256dh"], noted["auth"]),
                    store.settings.title,
                    " ".join(map(_sentence, list(subjects)[:4])),
                    f"{game_page}/p/{key}" if person else f"{game_page}/umpire",
                    states_of(bulletins),
                )
            )
    return found, lapsed


def _sentence(subject: str) -> str:
    return subject[0].upper() + subject[1:] + "." * (not subject.endswith("?"))


def _bulletins(
    store: Store, writer: BulletinWriter, person: Player | None, now: datetime
) -> list[Bulletin]:
    moved = Bulletin("address", site_of(store), "the game has a new address")
    if person is None:
        return [*_for_umpires(store, now), moved]
    return [*_of_the_hunt(store, person), *writer.bulletins_for(person), moved]


def _of_the_hunt(store: Store, person: Player) -> Iterator[Bulletin]:
    """A letter gives all this in full. A notification says only that there is something to see."""
    if not store.has_begun():
        return
    briefing = briefing_of(store, person)
    if not person.alive:
        yield Bulletin("life", "out", "you are out")
        return
    yield Bulletin("life", "", "you are back in the game")
    if briefing.has_won:
        yield Bulletin("end", "won", "you have won")
    elif not briefing.winners:
        targets = [each.id for each in briefing.quarries]
        subject = "you have new targets" if targets else "you have no target for now"
        yield Bulletin("targets", digest(targets), subject)
        if briefing.deadline:
            yield Bulletin("deadline", str(person.deadline), "you have a new deadline")


def _for_umpires(store: Store, now: datetime) -> Iterator[Bulletin]:
    for claim in store.claims.undecided():
        subject = "a claim is disputed" if claim.answer else "a claim waits for a decision"
        yield Bulletin(f"claim {claim.number}", claim.state, subject)
    for task in tasks(store, now):
        seconds_left = task.at - now.timestamp()
        if task.held and seconds_left <= 0:
            yield Bulletin(f"task {digest(task.key)}", "held", "the game waits for your decision")
        elif task.action == "erase" and seconds_left <= _BEFORE_ERASING.total_seconds():
            yield Bulletin("erasing", "near", "contact details and photos will soon be erased")
    for person in overdue(store, now) if store.rules.overdue != "listed" else ():
        if excuse_for_deadline(store, person):
            yield Bulletin(f"overdue {person.id}", "held", "the game waits for your decision")
    for number in store.notes(ASKING):
        yield Bulletin(f"forget {number}", "asks", "a player asks to be forgotten")
    if store.winners():
        yield Bulletin("end", "over", "the game is over")
