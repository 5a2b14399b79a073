"""The standings, for the public and for players. Each view is drawn once, however many ask."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from ludometry.assassins.game.drawing.standings import standings_values
from ludometry.assassins.game.storage.file import snapshot
from ludometry.assassins.game.views.audiences import Audience, Names
from ludometry.assassins.game.views.results import Results, results_of
from ludometry.web.routes.pages import html_of
from ludometry.web.routes.players.own import person_of
from ludometry.web.routes.players.telling import discreetly
from ludometry.web.server.context import TheSite
from ludometry.web.server.replies import Route, model_of

router = APIRouter(route_class=Route)


def _results(path: Path, now: datetime, audience: Audience) -> Results:
    with discreetly(), snapshot(path) as store:
        return results_of(store, Names(store, audience), now)


def _results_json(path: Path, now: datetime, audience: Audience) -> str:
    return json.dumps(_results(path, now, audience).to_dict())


def _results_page(path: Path, now: datetime, audience: Audience, has_tools: bool) -> str:
    """All players share one drawing of the page, so its tree has an address without their key."""
    values = standings_values(_results(path, now, audience))
    tree = f"/games/{path.stem}/tree.svg" if audience is Audience.PUBLIC else "tree.svg"
    return html_of("assassins/public", has_tools=has_tools, game=path.stem, tree=tree, **values)


def _tree(path: Path, now: datetime, audience: Audience) -> str:
    return _results(path, now, audience).to_svg()


async def _audience(game: str, site: TheSite, request: Request) -> Audience:
    """A crowd at the public page takes no threads."""
    if "key" not in request.path_params:
        return Audience.PUBLIC
    await run_in_threadpool(person_of, site.game(game), request.path_params["key"])
    return Audience.PLAYERS


Asking = Annotated[Audience, Depends(_audience)]


@router.get("/api/games/{game}/public", response_model=model_of(Results))
async def public(game: str, site: TheSite, request: Request) -> Response:
    """Give the leaderboard, the timeline, and how the game stands."""
    path = site.file_of(game)
    return await site.page_cache.show(
        request, "application/json", _results_json, path, Audience.PUBLIC
    )


@router.get("/api/games/{game}/players/{key}/standings", response_model=model_of(Results))
async def standings(game: str, key: str, who: Asking, site: TheSite, request: Request) -> Response:
    """Give the same as a player may know it: by real names, in a game with no pseudonyms."""
    path = site.file_of(game)
    return await site.page_cache.show(request, "application/json", _results_json, path, who)


@router.get("/games/{game}", include_in_schema=False)
@router.get("/games/{game}/p/{key}/standings", include_in_schema=False)
async def standings_page(game: str, who: Asking, site: TheSite, request: Request) -> Response:
    path = site.file_of(game)
    return await site.page_cache.show(
        request, "text/html", _results_page, path, who, site.has_tools
    )


@router.get("/games/{game}/tree.svg", include_in_schema=False)
@router.get("/games/{game}/p/{key}/tree.svg", include_in_schema=False)
async def tree(game: str, who: Asking, site: TheSite, request: Request) -> Response:
    path = site.file_of(game)
    return await site.page_cache.show(request, "image/svg+xml", _tree, path, who, may_lag=True)
