"""Sending a game's news, and saying who did not get it and why.

Each letter is noted in the game as soon as the server accepts it, so a run that fails or is stopped
resumes where it ended.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ludometry.assassins.game.notify.mail.delivery import Backoff, Delivery
from ludometry.assassins.game.notify.mail.letters import Letter, note_as_sent, pending
from ludometry.assassins.game.notify.mail.server import MailServer, check_settings, sender_of
from ludometry.assassins.game.notify.mail.smtp_errors import SendError
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.core.budget import check_budget
from ludometry.core.data import key
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed
from ludometry.errors import InputError

_LOCK = "mail run", "process"


def _process_id(pid: int | None = None) -> str | None:
    """Tell a live process from any other that has had its number. The default is this one."""
    import psutil

    try:
        process = psutil.Process(pid)
        has_ended = process.status() == psutil.STATUS_ZOMBIE
        return None if has_ended else f"{process.pid} {process.create_time()}"
    except psutil.Error:
        return None


def _is_running(noted: str) -> bool:
    pid = noted.partition(" ")[0]
    return pid.isdecimal() and _process_id(int(pid)) == noted


@contextmanager
def _mail_lock(path: Path) -> Iterator[None]:
    """The game notes which process is mailing, so one that was killed blocks nothing."""
    with transaction(path, writing=True) as store:
        if _is_running(store.note(*_LOCK) or ""):
            raise InputError(
                "this game's mail is being sent already. Try again when that run has ended.",
                code="mail_stopped",
            )
        store.set_note(*_LOCK, _process_id() or "")
    try:
        yield
    finally:
        with transaction(path, writing=True) as store:
            store.set_note(*_LOCK, "")


_REFUSED = "mail refused"
_MOST_NAMED = 20


@dataclass(frozen=True)
class Unsent:
    """A letter that did not go. The reason is empty if it was never tried."""

    name: str
    to: str
    reason: str


@dataclass(frozen=True)
class Mailing(Result):
    """`refusals` explains the addresses in `refused`. `left` is what the budget had no time for."""

    letters: tuple[Letter, ...] = field(metadata=key("messages"))
    is_dry_run: bool = field(metadata=key("dry_run"))
    without_address: tuple[str, ...]
    refused: tuple[str, ...] = ()
    refusals: tuple[Unsent, ...] = ()
    left: tuple[Unsent, ...] = ()

    def view(self) -> list[Block]:
        blocks: list[Block] = [
            f"To: {m.name} <{m.address}>\nSubject: {m.subject}\n\n{m.body}"
            for m in self.letters
            if self.is_dry_run and m.body
        ]
        summary = [
            f"{'Would send' if self.is_dry_run else 'Sent'} "
            f"{counted(len(self.letters), 'message')}."
        ]
        if self.without_address:
            summary.append(
                f"No usable address for {listed(self.without_address)}; tell them another way."
            )
        if self.left:
            summary.append(f"Time ran out before {_names(self.left)}; the next run goes on.")
        if self.refused:
            summary.append(f"The server refused {listed(self.refused)}; the next run tries again.")
        blocks.append(" ".join(summary))
        if self.refusals:
            rows = [(each.name, each.to, each.reason) for each in self.refusals]
            blocks.append(Table(("Not sent", "Address", "Reason"), rows))
        return blocks


def _names(unsent: tuple[Unsent, ...]) -> str:
    return listed((each.name or each.to for each in unsent), most=_MOST_NAMED)


def send_mail(
    path: Path,
    server: MailServer | None,
    *,
    budget: float | None = None,
    now: datetime | None = None,
) -> Mailing:
    """Send the news. With no server, only say what would be sent.

    No letter is begun after `budget` seconds, and one that is under way gets half a minute more.
    """
    end = math.inf if budget is None else time.monotonic() + check_budget(budget)
    now = now or datetime.now(UTC)
    if server is None:
        with snapshot(path) as store:
            letters, unreachable = pending(store, now)
        return Mailing(tuple(letters), True, tuple(unreachable))
    with _mail_lock(path):
        return _send(path, server, now, end)


def _send(path: Path, server: MailServer, now: datetime, end: float) -> Mailing:
    from ludometry.assassins.game.notify.mail.connection import connecting  # Slow to import.

    def on_sent(letter: Letter) -> None:
        with transaction(path, writing=True) as store:
            note_as_sent(store, letter)
            if letter.player in refused_before:
                store.set_note(_REFUSED, str(letter.player), "")

    with snapshot(path) as store:
        letters, unreachable = pending(store, now)
        refused_before = {int(player) for player, was in store.notes(_REFUSED).items() if was}
    if not letters:
        return Mailing((), False, tuple(unreachable))
    sender = sender_of(server)
    check_settings(server)
    with connecting(server, sender, end) as connection:
        delivery = Delivery(letters, sender, connection, Backoff(end), refused_before)
        delivery.deliver(on_sent)
    if delivery.failure:
        raise _failure(server, delivery, delivery.failure)
    with transaction(path, writing=True) as store:
        for letter in delivery.refused:
            store.set_note(_REFUSED, str(letter.player), "yes")
    return Mailing(
        tuple(delivery.sent),
        is_dry_run=False,
        without_address=tuple(unreachable),
        refused=tuple(letter.address for letter in delivery.refused),
        refusals=_unsent(delivery, delivery.refused),
        left=_unsent(delivery, delivery.left),
    )


def _unsent(delivery: Delivery, letters: list[Letter]) -> tuple[Unsent, ...]:
    reasons = {letter: error.reason for letter, error in delivery.errors.items()}
    return tuple(Unsent(each.name, each.address, reasons.get(each, "")) for each in letters)


def _failure(server: MailServer, delivery: Delivery, cause: SendError) -> InputError:
    unsent = _unsent(
        delivery, sorted(delivery.refused + delivery.left, key=lambda letter: letter.player)
    )
    total = counted(len(delivery.sent) + len(unsent), "message")
    sentences = [
        f"mail through {server.host}:{server.port} failed after {len(delivery.sent):,} of {total}: "
        f"{cause.reason.rstrip('.')}.",
        f"Left for the next run: {_names(unsent)}.",
    ]
    apart = [each for each in delivery.refused if delivery.errors[each].fix != cause.fix]
    if apart:
        reasons = (f"{each.name or each.to} ({each.reason})" for each in _unsent(delivery, apart))
        sentences.append(f"The server also refused {listed(reasons, most=3)}.")
    sentences.append(cause.fix.text)
    return InputError(" ".join(sentences), code=cause.fix.code, field=cause.fix.field)
