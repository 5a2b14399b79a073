"""The API for mailing a game's players."""

from dataclasses import dataclass

from ludometry.assassins import Game, MailServer
from ludometry.assassins.game.notify.mail import Mailing
from ludometry.assassins.game.notify.subscriptions import players_subscribed
from ludometry.assassins.game.storage.file import transaction
from ludometry.web.routes.games import Linked, TheGame, umpires_router
from ludometry.web.server.context import AWorker, Change, TheSite

router = umpires_router()
_BUDGET_SECONDS = 45  # A worker is stopped after two minutes, and many proxies give up after one.


class Mail(Change):
    """With no server, nothing is sent and the messages are only shown."""

    server: MailServer | None = None


def _mail(game: Game, server: MailServer | None) -> Mailing:
    return game.mail(server, budget=_BUDGET_SECONDS)


@router.post("/mail")
async def mail(game: Linked, asked: Mail, worker: AWorker) -> Mailing:
    """Mail the players who have news. If any are `left`, ask again to go on."""
    return await worker.run(_mail, game, asked.server)


@dataclass(frozen=True)
class Letters:
    """If it `is_automatic`, this server mails them by itself. `trouble` says why it has not.

    So many players are `subscribed` to notifications. `other_trouble` is with those, or with a
    channel.
    """

    waiting: int
    is_automatic: bool
    trouble: str
    subscribed: int
    has_channel: bool
    other_trouble: tuple[str, ...]


@router.get("/letters")
def letters(game: TheGame, site: TheSite) -> Letters:
    """Count the letters that wait to be mailed. This reads the whole game."""
    waiting = len(game.mail(None).letters)
    with transaction(game.path) as store:
        is_automatic = store.rules.mail and site.mail_server is not None
        subscribed = players_subscribed(store)
    name = game.path.stem
    trouble = site.trouble.get(("mail", name), "") if waiting and is_automatic else ""
    other = filter(None, (site.trouble.get((sender, name)) for sender in ("push", "channel")))
    has_channel = bool(site.channels_of(name))
    return Letters(waiting, is_automatic, trouble, subscribed, has_channel, tuple(other))
