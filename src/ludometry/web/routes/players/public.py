"""What anyone may see of a game. Each view is drawn once, however many ask for it."""

from datetime import datetime
from pathlib import Path

from fastapi import APIRouter, Request, Response

from ludometry.assassins.game.drawing.standings import standings_values
from ludometry.assassins.game.storage.file import snapshot
from ludometry.assassins.game.views.results import Results, results_of
from ludometry.web.replies import players as replies
from ludometry.web.routes.pages import html_of
from ludometry.web.routes.players.telling import discreetly, results_reply
from ludometry.web.server.context import TheSite

router = APIRouter()


def _results(path: Path, now: datetime) -> Results:
    with discreetly(), snapshot(path) as store:
        name_winner = store.rules.name_winner
        return results_of(store, real_names=False, name_winner=name_winner, now=now)


def _results_json(path: Path, now: datetime) -> str:
    return results_reply(_results(path, now)).model_dump_json()


def _results_page(path: Path, now: datetime, has_tools: bool) -> str:
    values = standings_values(_results(path, now))
    return html_of("assassins/public", has_tools=has_tools, game=path.stem, **values)


def _tree(path: Path, now: datetime) -> str:
    return _results(path, now).to_svg()


@router.get("/api/games/{game}/public", response_model=replies.Results)
async def public(game: str, site: TheSite, request: Request) -> Response:
    """Give the leaderboard, the timeline, and how the game stands."""
    return await site.gallery.show(request, "application/json", _results_json, site.file_of(game))


@router.get("/games/{game}", include_in_schema=False)
async def public_page(game: str, site: TheSite, request: Request) -> Response:
    path = site.file_of(game)
    return await site.gallery.show(request, "text/html", _results_page, path, site.has_tools)


@router.get("/games/{game}/tree.svg", include_in_schema=False)
async def tree(game: str, site: TheSite, request: Request) -> Response:
    path = site.file_of(game)
    return await site.gallery.show(request, "image/svg+xml", _tree, path, may_lag=True)
