"""Who has news, and the letter that tells it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate

from ludometry.assassins.game.notify.briefings import Briefing, briefing_of
from ludometry.assassins.game.notify.mail.addresses import mailbox
from ludometry.assassins.game.notify.mail.bulletins import Bulletin, Newsdesk
from ludometry.assassins.game.notify.mail.texts import compose
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.store import Store
from ludometry.core import data
from ludometry.core.data import NOT_IN_JSON

_TOPIC = "mail"
_BULLETINS = "mail bulletins"
_WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Letter:
    """`fingerprint` and `states` record what its reader will then have been told."""

    player: int = field(metadata=NOT_IN_JSON)
    name: str
    address: str = field(metadata=data.key("to"))
    subject: str
    body: str
    fingerprint: str = field(metadata=NOT_IN_JSON)
    states: str = field(default="", metadata=NOT_IN_JSON)

    @property
    def key(self) -> str:
        return f"{self.player} {self.address}"


def _withdrawal(key: str, title: str) -> Letter:
    """Write to someone who was mailed, and whose joining has since been undone."""
    number, _, address = key.partition(" ")
    body = "Your entry was taken back, so the targets that you were sent no longer count.\n"
    return Letter(int(number), "", address, f"{title}: you are out", body, _WITHDRAWN)


def pending(store: Store, now: datetime) -> tuple[list[Letter], list[str]]:
    """Give the letters to send, and the names of live players with no usable address."""
    told, states = store.notes(_TOPIC), store.notes(_BULLETINS)
    desk, is_drawn = Newsdesk(store, now), store.has_begun()
    letters: list[Letter] = []
    unreachable, in_game = [], set()
    for person in (record for record in store.players() if record.is_person):
        briefing, bulletins = briefing_of(store, person), desk.bulletins_for(person)
        for name, address, _ in briefing.player.members:
            key = f"{person.id} {address}"
            in_game.add(key)
            if not _is_usable(address):
                unreachable += [name] if person.alive and is_drawn else []
            elif person.alive or told.get(key):
                last = _Told(told.get(key, ""), json.loads(states.get(key) or "{}"))
                fingerprint = briefing.fingerprint if is_drawn else last.fingerprint
                letters += _letter_to(name, address, briefing, fingerprint, bulletins, last)
    gone = [key for key, last in told.items() if key not in in_game and last != _WITHDRAWN]
    withdrawals = [_withdrawal(key, store.settings.title) for key in gone if told[key]]
    return letters + [each for each in withdrawals if _is_owed(store, each)], unreachable


@dataclass(frozen=True)
class _Told:
    fingerprint: str
    states: dict[str, str]


def _letter_to(
    name: str,
    address: str,
    briefing: Briefing,
    fingerprint: str,
    bulletins: list[Bulletin],
    last: _Told,
) -> Iterator[Letter]:
    """Yield a letter, if there is any news."""
    news = [each for each in bulletins if each.state != last.states.get(each.topic, "")]
    in_full = fingerprint != last.fingerprint
    if news or in_full:
        topic, body = compose(name, briefing, news, in_full=in_full)
        states = json.dumps({each.topic: each.state for each in bulletins if each.state})
        subject = f"{briefing.title}: {topic}"
        yield Letter(briefing.player.id, name, address, subject, body, fingerprint, states)


def _is_owed(store: Store, withdrawal: Letter) -> bool:
    """Someone whose entry was corrected or merged still plays, and is not told otherwise."""
    number = withdrawal.player
    is_merged = store.has_player(number) and store.player(number).merged_into is not None
    if is_merged or not _is_usable(withdrawal.address):
        return False
    for event in store.log.about(withdrawal.player, standing=False):
        records = store.log.changes(event.number).record_of(withdrawal.player) or (None, None)
        before, after = ({each.email for each in r.members} if r else set() for r in records)
        if withdrawal.address in before - after:  # This is the event that took the address away.
            cause = store.log.event(event.cancels) if event.cancels else event
            return cause.kind not in (Kind.EDIT, Kind.MERGE)
    return True


def _is_usable(address: str) -> bool:
    try:
        mailbox(address)
    except ValueError:
        return False
    return True


def note_as_sent(store: Store, letter: Letter) -> None:
    store.set_note(_TOPIC, letter.key, letter.fingerprint)
    store.set_note(_BULLETINS, letter.key, letter.states)


def _plain(text: str) -> str:
    return text.replace("=?", "=\u2060?")  # Or mail programs would decode it as a MIME word.


@dataclass(frozen=True)
class Envelope:
    sender: str
    recipient: str
    content: bytes


def envelope_of(letter: Letter, sender: Address, message_id: str) -> Envelope:
    """The content is ASCII, unless an address cannot be written in it."""
    recipient = mailbox(letter.address, _plain(letter.name))
    is_ascii = sender.addr_spec.isascii() and recipient.addr_spec.isascii()
    message = EmailMessage(policy.SMTP if is_ascii else policy.SMTPUTF8)
    message["From"], message["To"] = sender, recipient
    message["Subject"], message["Date"] = _plain(letter.subject), formatdate(localtime=True)
    message["Message-ID"] = message_id
    message.set_content(letter.body, cte="quoted-printable")
    return Envelope(sender.addr_spec, recipient.addr_spec, message.as_bytes())
