"""The games on this server, and which of them are archived."""

from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, Depends

from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.views.status import Listing, listing_of, set_archived
from ludometry.errors import LudometryError
from ludometry.web.routes.games import TheGame, umpires_router
from ludometry.web.server.context import GAME_NAME, Change, TheSite, require_umpire
from ludometry.web.server.replies import Route

router = APIRouter(route_class=Route)
_of_one_game = umpires_router()


class Archiving(Change):
    archived: bool


@dataclass(frozen=True)
class Games:
    """The one that was last changed comes first."""

    listed: list[Listing]


def _listed(file: Path) -> Listing:
    """One damaged file must not hide the others."""
    try:
        with transaction(file) as store:
            return listing_of(store)
    except LudometryError:
        return Listing(
            game=file.stem, title=file.stem, state="unreadable", alive=0, winners=[], archived=False
        )


@router.get("/api/games", tags=["Assassins: the umpire"], dependencies=[Depends(require_umpire)])
def games(site: TheSite) -> Games:
    """List the games on this server."""
    files = [file for file in site.games.glob("*.game") if GAME_NAME.fullmatch(file.stem)]
    files.sort(key=lambda file: -file.stat().st_mtime)
    return Games([_listed(file) for file in files])


@_of_one_game.post("/archive")
def archive(asked: Archiving, game: TheGame) -> Listing:
    """Move a game to the list's archive, or back. Its pages and its play go on as before."""
    with transaction(game.path, writing=True) as store:
        set_archived(store, asked.archived)
    return _listed(game.path)


router.include_router(_of_one_game)
