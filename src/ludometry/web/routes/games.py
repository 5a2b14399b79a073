"""The game that a request of the umpire is about, and what the umpire's routers share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Request

from ludometry.assassins import Game
from ludometry.web.server.context import TheSite, require_umpire_of
from ludometry.web.server.replies import RouteWithNotices


@dataclass(frozen=True)
class Link:
    link: str


def umpires_router() -> APIRouter:
    """Make a router for one game, all of whose routes need the umpire's secret or key."""
    return APIRouter(
        prefix="/api/games/{game}",
        route_class=RouteWithNotices,
        tags=["Assassins: the umpire"],
        dependencies=[Depends(require_umpire_of)],
    )


def _game(game: str, site: TheSite) -> Game:
    return site.game(game)


def _game_with_links(game: str, site: TheSite, request: Request) -> Game:
    """Cards and mail carry links, so a game with no address of its own gets the server's."""
    found = site.game(game)
    found.offer_site(site.offer(request))
    return found


TheGame = Annotated[Game, Depends(_game)]
Linked = Annotated[Game, Depends(_game_with_links)]
