"""The cookie by which a game's sign-up link leads a player back to their own page.

Safari clears what scripts have stored after a week without a visit, but not a server's cookie.
It opens nothing else: every other request carries the key in its address.
"""

from fastapi import Request, Response

from ludometry.assassins.game.notify.links import owner_of_key
from ludometry.assassins.game.storage.file import transaction
from ludometry.web.routes.players.telling import discreetly
from ludometry.web.server.context import Site

_NAME = "player"
_SECONDS = 400 * 86400  # Browsers allow no longer.


def remember(reply: Response, game: str, key: str, address: str) -> None:
    is_secure = address.startswith("https:")
    reply.set_cookie(_NAME, key, _SECONDS, path=f"/games/{game}/", secure=is_secure, httponly=True)


def forget(reply: Response, game: str) -> None:
    reply.delete_cookie(_NAME, path=f"/games/{game}/")


def returning(site: Site, game: str, request: Request) -> str | None:
    """Give the key that this browser has, if it still works."""
    if key := request.cookies.get(_NAME):
        with discreetly(), transaction(site.file_of(game)) as store:
            return key if owner_of_key(store, key) else None
    return None
