"""A game's own sign-up page. It needs no secret, and tells nobody about anyone else."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import Field, Json

from ludometry.assassins import Game
from ludometry.assassins.game.events.people import LONGEST_DETAIL, Entry
from ludometry.assassins.game.notify.links import owner_of_key
from ludometry.assassins.game.notify.sign_up import (
    LONGEST_ANSWER,
    earlier_key,
    may_accept,
    questions_of,
    sign_up,
    team_inviting,
)
from ludometry.assassins.game.storage.file import transaction
from ludometry.errors import InputError
from ludometry.web.routes.games import Link
from ludometry.web.routes.pages import page
from ludometry.web.routes.players.returning import forget, remember, returning
from ludometry.web.routes.players.telling import discreetly
from ludometry.web.server.context import Change, TheSite, photo_of
from ludometry.web.server.replies import Route, model_of

router = APIRouter(route_class=Route, tags=["Assassins: players"])

_Answer = Annotated[str, Field(max_length=LONGEST_ANSWER)]


class Newcomer(Change):
    token: Annotated[
        str,
        Field(
            min_length=16,
            max_length=100,
            description="A random secret. The same answers with the same token count once.",
        ),
    ]
    name: _Answer
    email: Annotated[str, Field(max_length=254)] = ""
    pseudonym: _Answer = ""
    team: _Answer = ""
    invitation: Annotated[str, Field(max_length=100, description="A teammate's.")] = ""
    group: Annotated[str, Field(max_length=1000)] = ""
    details: Annotated[
        Json[dict[str, str]] | None, Field(description="A JSON object of answers, by heading.")
    ] = None
    photo: UploadFile | None = None

    def entry(self) -> Entry:
        details = tuple((self.details or {}).items())
        return Entry(self.name, self.email, self.pseudonym, self.group, self.team, details)


@router.get("/games/{game}/join", include_in_schema=False)
def join_page(game: str, site: TheSite, request: Request, invitation: str = "") -> Response:
    """A player who has been here goes on to their page, unless they have an invitation to take."""
    path, invited, is_another = site.file_of(game), {}, "another" in request.query_params
    key, guest = None if is_another else returning(site, game, request), None
    with discreetly(), transaction(path) as store:
        asked = questions_of(store)
        try:
            if invitation and asked.is_open:
                invited = {"team": team_inviting(store, invitation), "invitation": invitation}
        except InputError as error:
            if error.field != "invitation":
                raise
            invited = {"refusal": str(error)}
        if key and invited and (person := owner_of_key(store, key)):
            guest = (
                {"key": key, "name": person.name} if may_accept(store, person, invitation) else None
            )
    if key and not guest:
        return RedirectResponse(f"/games/{game}/p/{key}", 303)
    limits = {"longest_answer": LONGEST_ANSWER, "longest_detail": LONGEST_DETAIL}
    values = {"game": game, "asked": asked, "invited": invited, "guest": guest}
    reply = page(site, "assassins/join", status=200, **values, **limits)
    if is_another:
        forget(reply, game)
    return reply


def _earlier_key(game: Game, newcomer: Newcomer) -> str | None:
    with discreetly(), transaction(game.path) as store:
        return earlier_key(store, newcomer.entry(), newcomer.token)


def _sign_up(game: Game, newcomer: Newcomer, photo: bytes | None) -> str:
    with discreetly(), game.session.new_event() as builder:
        return sign_up(builder, newcomer.entry(), newcomer.token, photo, newcomer.invitation)


@router.post("/api/games/{game}/sign-up", status_code=201, response_model=model_of(Link))
async def join(
    game: str,
    newcomer: Annotated[Newcomer, Form(media_type="multipart/form-data")],
    site: TheSite,
    request: Request,
) -> Response:
    """Sign up, while the game takes sign-ups, and get one's own private link."""
    found = site.game(game)
    # This comes first so that a closed game is never locked, and has no photo worked on.
    key = await to_thread.run_sync(_earlier_key, found, newcomer)
    if key is None:
        photo = await photo_of(newcomer.photo, site)
        key = await to_thread.run_sync(_sign_up, found, newcomer, photo)
    address = site.offer(request).address
    reply = JSONResponse({"link": f"{address}/games/{game}/p/{key}"}, 201)
    remember(reply, game, key, address)
    return reply
