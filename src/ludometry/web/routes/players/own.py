"""A player's own page, their targets' photos, and their reports by code."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ludometry.assassins import Game
from ludometry.assassins.game.drawing.standings import proof_address
from ludometry.assassins.game.engine.codes import letters_of
from ludometry.assassins.game.events.claims import Receipt
from ludometry.assassins.game.notify.page import PlayerPage, page_for
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.views.audiences import Own
from ludometry.web.routes.games import Link
from ludometry.web.routes.pages import page
from ludometry.web.routes.players.returning import remember, returning
from ludometry.web.routes.players.telling import api_of, discreetly
from ludometry.web.server.context import Change, TheSite
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.problems import Refusal
from ludometry.web.server.replies import Route

router = APIRouter(route_class=Route)


class Claim(BaseModel):
    code: Annotated[str, Field(max_length=40, description="The victim's kill code.")]


def person_of(game: Game, key: str) -> Own:
    with discreetly():
        return game.as_player(key).briefing().player


def _page_of(game: Game, key: str) -> PlayerPage:
    person = person_of(game, key)
    with discreetly(), transaction(game.path) as store:
        return page_for(store, store.player(person.id), game.session.clock())


@router.get("/api/games/{game}/players/{key}")
def player(game: str, key: str, site: TheSite) -> PlayerPage:
    """Give the holder of this key their own targets, deadline, code, claims and news."""
    return _page_of(site.game(game), key)


@router.get("/games/{game}/p/{key}", include_in_schema=False)
def player_page(game: str, key: str, site: TheSite, request: Request) -> HTMLResponse:
    own = _page_of(site.game(game), key)
    reply = page(
        site,
        "assassins/player",
        game=game,
        api=api_of(game, key),
        own=own,
        key=key,
        join_address=f"{site.offer(request).address}/games/{game}/join",
        proof_address=proof_address(own.proof),
        story=[(each.time, each.text) for each in own.news],
        show_moment=show_moment,
    )
    # The page's own refreshes do not count, or an open tab would undo a signing out.
    if "text/html" in request.headers.get("accept", "") and not returning(site, game, request):
        remember(reply, game, key, site.offer(request).address)
    return reply


@router.get("/api/games/{game}/players/{key}/photos/{number}", **GIVING_A_PHOTO)
def photo_of_target(game: str, key: str, number: int, site: TheSite) -> Response:
    """Give the photo of a present target."""
    with discreetly():
        return as_photo(site.game(game).as_player(key).photo_of_player(number))


@router.post("/api/games/{game}/players/{key}/kills")
def claim(game: str, key: str, claimed: Claim, site: TheSite) -> Receipt:
    """Report a hit by the victim's code. A repeat is harmless. Five wrong codes mean a wait."""
    found = site.game(game)
    person = person_of(found, key)
    if letters_of(claimed.code) == letters_of(person.code):
        message = "that is your own code. Enter your victim's."
        raise Refusal(message, code="wrong_code", field="code")
    with discreetly():
        receipt = found.as_player(key).report_code(claimed.code)
    if receipt is None:
        message = "that is not the code of anyone whom you may hit. Check it, or ask the umpire."
        raise Refusal(message, code="wrong_code", field="code")
    return receipt


class Invitation(Change):
    invitation: Annotated[str, Field(max_length=100)]


@router.post("/api/games/{game}/players/{key}/team")
def join_team(game: str, key: str, asked: Invitation, site: TheSite, request: Request) -> Link:
    """Accept a team's invitation after signing up alone. A team may have one link for all."""
    with discreetly():
        key = site.game(game).as_player(key).accept_invitation(asked.invitation)
    return Link(f"{site.offer(request).address}/games/{game}/p/{key}")


class Wish(Change):
    asks: bool


@router.post("/api/games/{game}/players/{key}/forget-me")
def ask_to_be_forgotten(game: str, key: str, wish: Wish, site: TheSite) -> PlayerPage:
    """Ask the umpire to erase all that is known of oneself, or take that back."""
    with discreetly():
        site.game(game).as_player(key).ask_to_be_forgotten(asks=wish.asks)
    return _page_of(site.game(game), key)
