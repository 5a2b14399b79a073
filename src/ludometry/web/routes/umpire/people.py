"""The API for the umpire's view of the roster, and of one person."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Form, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from ludometry.assassins import Game
from ludometry.assassins.game.engine.players import find_person
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.views.people import Person, RosterList, person_in_full
from ludometry.web.routes.games import TheGame, umpires_router
from ludometry.web.server.context import TheSite, photo_of
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.problems import Refusal

router = umpires_router()


@dataclass(frozen=True)
class Portrait:
    has_photo: bool


@router.get("/roster")
def roster(game: TheGame) -> RosterList:
    """Give everyone's address and group, and before the draw what is in doubt."""
    return game.roster()


@router.get("/person")
def person(game: TheGame, name: str) -> Person:
    """Give one person's details, targets, hunters, claims and history."""
    with transaction(game.path) as store:
        return person_in_full(store, name, game.session.clock())


@router.get("/person/photo", **GIVING_A_PHOTO)
def portrait(game: TheGame, name: str) -> Response:
    """Give the photo that a person's hunters see."""
    with transaction(game.path) as store:
        return as_photo(store.photos.get(of_player(find_person(store, name).id)))


def _keep_portrait(game: Game, name: str, jpeg: bytes | None) -> None:
    with transaction(game.path, writing=True) as store:
        owner = of_player(find_person(store, name).id)
        if jpeg:
            store.photos.put(owner, jpeg)
        else:
            store.photos.drop(owner)


@router.post("/person/photo")
async def set_portrait(
    game: TheGame,
    site: TheSite,
    name: Annotated[str, Form()],
    photo: UploadFile | None = None,
    remove: Annotated[bool, Form()] = False,
) -> Portrait:
    """Set the photo that a person's hunters see, or `remove` it. Only its pixels are kept."""
    jpeg = await photo_of(photo, site)
    if bool(jpeg) == remove:
        raise Refusal("either choose a photo, or remove it.", code="bad_request", field="photo")
    await run_in_threadpool(_keep_portrait, game, name, jpeg)
    return Portrait(has_photo=not remove)
