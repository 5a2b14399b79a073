"""The scheduler, by which games run themselves: it does what is due, and mails the news."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import anyio
from anyio import to_thread

from ludometry.assassins import Game, MailServer
from ludometry.assassins.game.notify.links import Offer
from ludometry.assassins.game.storage.file import transaction
from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.errors import LudometryError
from ludometry.web.server.context import Site
from ludometry.web.server.page_cache import Stamp, stamp_of

_POLL_SECONDS = 10
_RUN_SECONDS = 45
_TIME_TO_UNDO = timedelta(minutes=1)
_USUAL_WAIT = timedelta(minutes=5)
_LONGEST_WAIT = timedelta(minutes=10)
_WAIT_AFTER_FAILURE = timedelta(minutes=15)
_WAIT_AFTER_REFUSAL = timedelta(hours=6)


@dataclass
class _MailState:
    """A game has had its `stamp` since it `changed`. Its mail was last `checked` at that time."""

    stamp: Stamp
    changed: datetime
    checked: datetime
    not_before: datetime
    refused: dict[str, datetime] = field(default_factory=dict)

    def is_due(self, now: datetime) -> bool:
        """Mail cannot be undone, so it waits for a quiet minute, though not for ever."""
        waited = now - self.checked
        may_have_news = self.changed >= self.checked or waited >= _USUAL_WAIT  # Or a reminder.
        is_quiet = now - self.changed >= _TIME_TO_UNDO
        return now >= self.not_before and ((may_have_news and is_quiet) or waited >= _LONGEST_WAIT)


def _is_mailed_by_us(path: Path) -> bool:
    with transaction(path) as store:
        return store.rules.mail


def _mail(game: Game, server: MailServer, address: str, refused: set[str]) -> set[str] | None:
    """Give the addresses that were refused, or None if only those of `refused` had any news."""
    if address:
        game.offer_site(Offer(address, is_public=True))
    # A real run writes to the game, which would look like news, so a dry one comes first.
    if all(letter.address in refused for letter in game.mail(None).letters):
        return None
    return set(game.mail(server, budget=_RUN_SECONDS).refused)


@dataclass
class Scheduler:
    """A slow mail server holds up no round, and trouble with one game no other."""

    site: Site
    _mail_states: dict[Path, _MailState] = field(default_factory=dict)
    _reported: dict[tuple[Path, str], str] = field(default_factory=dict)

    async def run_for_ever(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_for_ever, self.do_what_is_due)
            tasks.start_soon(_for_ever, self.mail_what_is_due)

    async def do_what_is_due(self) -> None:
        await to_thread.run_sync(self.site.note_running)
        await self._for_each_game("could not go on by itself", self._tick)

    async def mail_what_is_due(self) -> None:
        if self.site.mail_server:
            await self._for_each_game("was not mailed", self._mail_if_due)

    async def _for_each_game(self, failed: str, job: Callable[[Path], Awaitable[None]]) -> None:
        for path in sorted(self.site.games.glob("*.game")):
            try:
                await job(path)
            except Exception as error:  # The scheduler must outlive whatever one game does.
                if self._reported.get((path, failed)) != str(error):
                    self._reported[path, failed] = str(error)
                    _report(f"{path.name} {failed}", error)

    async def _tick(self, path: Path) -> None:
        await to_thread.run_sync(Game(path, clock=self.site.clock).tick)

    async def _mail_if_due(self, path: Path) -> None:
        now, stamp = self.site.clock(), stamp_of(path)
        state = self._mail_states.setdefault(path, _MailState(stamp, now, now, now))
        if stamp != state.stamp:
            state.stamp, state.changed = stamp, now
        if not state.is_due(now):
            return
        state.checked = now
        if await to_thread.run_sync(_is_mailed_by_us, path):
            try:
                await self._send(path, state, now)
            except LudometryError as error:
                state.not_before = now + _WAIT_AFTER_FAILURE
                self.site.mail_trouble[path.stem] = str(error)
                raise

    async def _send(self, path: Path, state: _MailState, now: datetime) -> None:
        site = self.site
        resting = {to for to, when in state.refused.items() if now - when < _WAIT_AFTER_REFUSAL}
        job = Game(path, clock=_FixedClock(now)), site.mail_server, site.address, resting
        refused, _ = await site.workers.mail.run(secrets.token_hex(), _mail, *job)
        if refused is not None:
            state.refused = dict.fromkeys(refused, now)
        if refused:
            site.mail_trouble[path.stem] = f"the mail server refused {listed(sorted(refused))}."
        elif refused is not None or not resting:
            site.mail_trouble.pop(path.stem, None)


@dataclass(frozen=True)
class _FixedClock:
    """Unlike a closure, it can be sent to a worker."""

    now: datetime

    def __call__(self) -> datetime:
        return self.now


async def _for_ever(job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await job()
        await anyio.sleep(_POLL_SECONDS)


def _report(what: str, error: Exception) -> None:
    if isinstance(error, LudometryError | OSError):
        notify(f"{what}: {error}")
    else:
        logging.getLogger(__name__).error(what, exc_info=error)
