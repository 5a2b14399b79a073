"""A player's own page, their targets' photos, and their reports by code."""

from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ludometry.assassins import Game
from ludometry.assassins.game.notify.page import PlayerPage, page_for
from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.assassins.game.rules.codes import letters_of
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.records import Player
from ludometry.web.replies import players as replies
from ludometry.web.routes.pages import page
from ludometry.web.routes.players.telling import api_of, briefing_reply, discreetly
from ludometry.web.server.context import TheSite
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.problems import Refusal

router = APIRouter()


class Claim(BaseModel):
    code: Annotated[str, Field(max_length=40, description="The victim's kill code.")]


def person_of(game: Game, key: str) -> Player:
    with discreetly():
        return game.holder(key).briefing().player


def _page_of(game: Game, key: str) -> PlayerPage:
    person = person_of(game, key)
    with discreetly(), transaction(game.path) as store:
        return page_for(store, store.player(person.id), game.desk.clock())


@router.get("/api/games/{game}/players/{key}")
def player(game: str, key: str, site: TheSite) -> replies.Briefing:
    """Give the holder of this key their own targets, deadline, code, claims and news."""
    return briefing_reply(_page_of(site.game(game), key), api_of(game, key))


@router.get("/games/{game}/p/{key}", include_in_schema=False)
def player_page(game: str, key: str, site: TheSite) -> HTMLResponse:
    own = _page_of(site.game(game), key)
    return page(
        site,
        "assassins/player",
        game=game,
        api=api_of(game, key),
        own=own,
        story=[(each.time, each.text) for each in own.news],
        show_moment=show_moment,
    )


@router.get("/api/games/{game}/players/{key}/photos/{number}", **GIVING_A_PHOTO)
def photo_of_target(game: str, key: str, number: int, site: TheSite) -> Response:
    """Give the photo of a present target."""
    with discreetly():
        return as_photo(site.game(game).holder(key).photo_of_player(number))


@router.post("/api/games/{game}/players/{key}/kills")
def claim(game: str, key: str, claimed: Claim, site: TheSite) -> replies.Kill:
    """Report a hit by the victim's code. A repeat is harmless. Five wrong codes mean a wait."""
    found = site.game(game)
    person = person_of(found, key)
    if letters_of(claimed.code) == letters_of(person.code):
        message = "that is your own code. Enter your victim's."
        raise Refusal(message, code="wrong_code", field="code")
    who, is_wrong = (game, person.id), False
    site.throttle.count(who)
    try:
        with discreetly():
            receipt = found.holder(key).report_code(claimed.code)
            is_wrong = receipt is None and not _is_anyones(found, claimed.code)
    finally:
        if not is_wrong:
            site.throttle.forgive(who)
    if receipt is None:
        message = "that is not the code of anyone whom you may hit. Check it, or ask the umpire."
        raise Refusal(message, code="wrong_code", field="code")
    return replies.Kill(victim=receipt.victim, outcome=receipt.outcome, repeated=receipt.is_repeat)


def _is_anyones(game: Game, code: str) -> bool:
    """A real code was shown and not guessed, even if its owner is out already or no target."""
    with transaction(game.path) as store:
        return bool(store.with_code(letters_of(code)))
