"""The scheduler, by which games run themselves: it does what is due, and sends the news."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import anyio
from anyio import to_thread

from ludometry.assassins import Game
from ludometry.assassins.game.notify.links import Offer
from ludometry.assassins.game.storage.file import transaction
from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.errors import LudometryError
from ludometry.web.server.context import Site
from ludometry.web.server.page_cache import Stamp, stamp_of
from ludometry.web.server.senders import SENDERS, Job, Sender

_POLL_SECONDS = 5
_USUAL_WAIT = timedelta(minutes=5)
_LONGEST_WAIT = timedelta(minutes=10)
_WAIT_AFTER_REFUSAL = timedelta(hours=6)


@dataclass
class _Watch:
    """One sender's view of one game, which has had its `stamp` since it `changed`."""

    stamp: Stamp
    changed: datetime
    checked: datetime
    not_before: datetime
    has_changed: bool = True
    refused: dict[str, datetime] = field(default_factory=dict)

    def is_due(self, now: datetime, quiet: timedelta) -> bool:
        """It waits for the game to be `quiet` for a while, though not for ever."""
        waited = now - self.checked
        may_have_news = self.has_changed or waited >= _USUAL_WAIT  # Or a reminder.
        is_quiet = now - self.changed >= quiet
        return now >= self.not_before and ((may_have_news and is_quiet) or waited >= _LONGEST_WAIT)


@dataclass
class Scheduler:
    """A slow sender holds up no round and no other sender, and trouble with one game no other."""

    site: Site
    _watches: dict[tuple[str, Path], _Watch] = field(default_factory=dict)
    _reported: dict[tuple[Path, str], str] = field(default_factory=dict)

    async def run_for_ever(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_for_ever, self.do_what_is_due)
            for name in SENDERS:
                tasks.start_soon(_for_ever, partial(self.send_what_is_due, name))

    async def do_what_is_due(self) -> None:
        await to_thread.run_sync(self.site.note_running)
        await self._for_each_game("could not go on by itself", self._tick)

    async def send_what_is_due(self, name: str) -> None:
        await self._for_each_game(SENDERS[name].failure, partial(self._send_if_due, name))

    async def _for_each_game(self, failed: str, job: Callable[[Path], Awaitable[None]]) -> None:
        for path in sorted(self.site.games.glob("*.game")):
            try:
                await job(path)
            except Exception as error:  # The scheduler must outlive whatever one game does.
                if path.exists() and self._reported.get((path, failed)) != str(error):
                    self._reported[path, failed] = str(error)
                    _report(f"{path.name} {failed}", error)

    async def _tick(self, path: Path) -> None:
        await to_thread.run_sync(Game(path, clock=self.site.clock).tick)

    async def _send_if_due(self, name: str, path: Path) -> None:
        now, stamp, sender = self.site.clock(), stamp_of(path), SENDERS[name]
        watch = self._watches.setdefault((name, path), _Watch(stamp, now, now, now))
        if stamp != watch.stamp:
            watch.stamp, watch.changed, watch.has_changed = stamp, now, True
        if not watch.is_due(now, sender.quiet):
            return
        watch.checked, watch.has_changed = now, False
        if job := await to_thread.run_sync(self._job, sender, path):
            try:
                await self._send(name, job, path, watch)
            except LudometryError as error:
                watch.not_before = now + sender.rest
                self.site.trouble[name, path.stem] = str(error)
                raise

    def _job(self, sender: Sender, path: Path) -> Job | None:
        try:
            with transaction(path) as store:
                job = sender.job_for(self.site, store)
        except LudometryError:  # The game's own clock reports that.
            return None
        if job and self.site.address:
            Game(path).offer_site(Offer(self.site.address, is_public=True))
        return job

    async def _send(self, name: str, job: Job, path: Path, watch: _Watch) -> None:
        site, now = self.site, watch.checked
        resting = {to for to, when in watch.refused.items() if now - when < _WAIT_AFTER_REFUSAL}
        pool = site.workers.senders[name]
        refused, _ = await pool.run(secrets.token_hex(), job, path, now, resting)
        if refused is not None:
            watch.refused = dict.fromkeys(refused, now)
        if refused:
            site.trouble[name, path.stem] = f"the {name} server refused {listed(sorted(refused))}."
        elif refused is not None or not resting:
            site.trouble.pop((name, path.stem), None)


async def _for_ever(job: Callable[[], Awaitable[None]]) -> None:
    while True:
        await job()
        await anyio.sleep(_POLL_SECONDS)


def _report(what: str, error: Exception) -> None:
    if isinstance(error, LudometryError | OSError):
        notify(f"{what}: {error}")
    else:
        logging.getLogger(__name__).error(what, exc_info=error)
