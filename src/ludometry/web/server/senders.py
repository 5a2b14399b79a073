"""The three ways in which the server sends a game's news. Each runs in a worker of its own."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from ludometry.assassins import Game, MailServer
from ludometry.assassins.game.notify.subscriptions import has_subscribers
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import LudometryError
from ludometry.web.server.context import Site

Job = Callable[[Path, datetime, set[str]], set[str] | None]
"""Sends a game's news, unless it is all for addresses that were lately refused. Gives those that
were refused this time, or None if it has nothing to say of them."""

_RUN_SECONDS = 45
_TIME_TO_UNDO = timedelta(minutes=1)


@dataclass(frozen=True)
class Sender:
    """It sends once a game has been `quiet` for so long, and has a `rest` after a failure.

    `job_for` gives None if a game does not use it.
    """

    failure: str
    quiet: timedelta
    rest: timedelta
    job_for: Callable[[Site, Store], Job | None]


def _mail(server: MailServer, path: Path, now: datetime, refused: set[str]) -> set[str] | None:
    game = Game(path, clock=lambda: now)
    # A real run writes to the game, which would look like news, so a dry one comes first.
    if all(letter.address in refused for letter in game.mail(None).letters):
        return None
    return set(game.mail(server, budget=_RUN_SECONDS).refused)


def _push(services: Collection[str], path: Path, now: datetime, _: set[str]) -> None:
    from ludometry.assassins.game.notify.push import send_pushes  # Only a worker needs it.

    send_pushes(path, now, _RUN_SECONDS, services)


def _post(addresses: list[str], path: Path, now: datetime, _: set[str]) -> None:
    from ludometry.assassins.game.notify.channel import post_news

    failure = None
    for address in addresses:
        try:
            post_news(path, address, now)
        except LudometryError as error:
            failure = error
    if failure:
        raise failure


def _mail_job(site: Site, store: Store) -> Job | None:
    return partial(_mail, site.mail_server) if site.mail_server and store.rules.mail else None


def _push_job(site: Site, store: Store) -> Job | None:
    return partial(_push, site.push_services) if has_subscribers(store) else None


def _channel_job(site: Site, store: Store) -> Job | None:
    addresses = site.channels_of(store.path.stem)
    return partial(_post, addresses) if addresses else None


# A letter or a post cannot be taken back, so it waits for an undo. A notification names nobody.
SENDERS = {
    "mail": Sender("was not mailed", _TIME_TO_UNDO, timedelta(minutes=15), _mail_job),
    "push": Sender("did not reach every phone", timedelta(0), timedelta(0), _push_job),
    "channel": Sender("was not posted", _TIME_TO_UNDO, timedelta(minutes=1), _channel_job),
}
