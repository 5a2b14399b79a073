"""Who has news, and the words of the letter that tells it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate

from ludometry.assassins.game.notify.briefings import Briefing, briefing_of
from ludometry.assassins.game.notify.bulletins import BulletinWriter
from ludometry.assassins.game.notify.ledger import Bulletin, Ledger, note_as_told, states_of
from ludometry.assassins.game.notify.mail.addresses import mailbox
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.store import Store
from ludometry.core import data
from ludometry.core.data import NOT_IN_JSON
from ludometry.core.words import listed


def _compose(
    name: str, briefing: Briefing, news: Sequence[Bulletin], *, in_full: bool
) -> tuple[str, str]:
    """Give a subject and a body. Only a letter `in_full` repeats the targets and the code."""
    paragraphs = [f"{name},", *(bulletin.text for bulletin in news)]
    is_playing = briefing.player.alive and not briefing.winners
    if in_full and briefing.has_won and briefing.player.alive:
        subject = "you have won"
        paragraphs.append(_victory(briefing))
    elif in_full and not briefing.player.alive and not briefing.has_won:
        subject = "you are out"
        paragraphs.insert(1, _farewell(briefing))
    elif in_full and is_playing:
        subject = "your orders" if briefing.player.is_police else "your targets"
        paragraphs += [_orders(briefing), "\n".join(_own_facts(briefing))]
    else:
        subject = news[0].subject if news else "the game is over"
        paragraphs += [_page(briefing)] if briefing.link else []
    return subject, "\n\n".join(paragraphs) + "\n"


def _victory(briefing: Briefing) -> str:
    if len(briefing.winners) > 1:
        return f"The game is over. You have won, and the win is shared: {listed(briefing.winners)}."
    if briefing.team.name:
        return f"The game is over, and your team, {briefing.team.name}, has won."
    if briefing.is_last_standing:
        return "You are the last one standing. You have won."
    return "The game is over, and you have won."


def _farewell(briefing: Briefing) -> str:
    if playing := [name for name, is_alive in briefing.team.mates if is_alive]:
        return f"You are out of the game. Your team is still in it, with {listed(playing)}."
    return "You are out of the game. Thank you for playing."


def _orders(briefing: Briefing) -> str:
    if briefing.player.is_police:
        return "You are of the police, who hunt outlaws and nobody else."
    lines = ["Your targets, which replace any earlier ones:", ""]
    for quarry in briefing.quarries:
        lines.append(f"  - {quarry.label}")
        lines += [f"      {heading}: {text}" for heading, text in quarry.details]
    return "\n".join(lines if briefing.quarries else [*lines, "  None for now."])


def _own_facts(briefing: Briefing) -> Iterator[str]:
    if briefing.deadline:
        yield f"Make a kill by {show_moment(briefing.deadline)}."
    if briefing.team.mates:
        mates = listed(name for name, _ in briefing.team.mates)
        yield f"Your team is {briefing.team.name}, with {mates}."
    if briefing.player.pseudonym:
        yield f"You play as {briefing.player.pseudonym}."
    yield f"Your kill code is {briefing.player.code}. Give it only to whoever kills you."
    if briefing.link:
        yield _page(briefing)


def _page(briefing: Briefing) -> str:
    return f"Your private page: {briefing.link}"


_TOPIC = "mail"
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
    told, ledger = store.notes(_TOPIC), Ledger(store, "mail")
    writer, is_drawn = BulletinWriter(store, now), store.has_begun()
    letters: list[Letter] = []
    unreachable, in_game = [], set()
    for person in (record for record in store.players() if record.is_person):
        briefing, bulletins = briefing_of(store, person), writer.bulletins_for(person)
        for name, address, _ in briefing.player.members:
            key = f"{person.id} {address}"
            in_game.add(key)
            if not _is_usable(address):
                unreachable += [name] if person.alive and is_drawn else []
            elif person.alive or told.get(key):
                fingerprint = briefing.fingerprint if is_drawn else told.get(key, "")
                news, in_full = ledger.news_for(key, bulletins), fingerprint != told.get(key, "")
                if news or in_full:
                    topic, body = _compose(name, briefing, news, in_full=in_full)
                    words = f"{briefing.title}: {topic}", body
                    noted = fingerprint, states_of(bulletins)
                    letters.append(Letter(person.id, name, address, *words, *noted))
    gone = [key for key, last in told.items() if key not in in_game and last != _WITHDRAWN]
    withdrawals = [_withdrawal(key, store.settings.title) for key in gone if told[key]]
    return letters + [each for each in withdrawals if _is_owed(store, each)], unreachable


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
    note_as_told(store, "mail", letter.key, letter.states)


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
