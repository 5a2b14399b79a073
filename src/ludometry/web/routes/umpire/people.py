"""The API for the umpire's view of the roster, and of one person."""

from typing import Annotated

from fastapi import Form, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from ludometry.assassins import Game
from ludometry.assassins.game.engine.players import find_person
from ludometry.assassins.game.engine.roster_checks import join_requests, look_alikes, too_large
from ludometry.assassins.game.storage.claims import of_player
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.views.people import contact_of, person_in_full
from ludometry.web.replies import umpire as replies
from ludometry.web.routes.games import TheGame, plain, umpires_router
from ludometry.web.server.context import TheSite, photo_of
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.problems import Refusal

router = umpires_router()


@router.get("/roster")
def roster(game: TheGame) -> replies.Roster:
    """Give everyone's address and group."""
    with snapshot(game.path) as store:
        people = [record for record in store.players() if record.is_person]
        return replies.Roster(
            people=[plain(contact_of(person)) for person in people],
            groups=store.group_names(),
            look_alikes=[] if store.has_begun() else plain(look_alikes(people)),
            requests=[] if store.has_begun() else plain(join_requests(store, people)),
            too_large=[] if store.has_begun() else too_large(store, store.living()),
        )


@router.get("/person")
def person(game: TheGame, name: str) -> replies.Person:
    """Give one person's details, targets, hunters, claims and history."""
    with transaction(game.path) as store:
        return replies.Person(**plain(person_in_full(store, name, game.session.clock())))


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
) -> replies.Portrait:
    """Set the photo that a person's hunters see, or `remove` it. Only its pixels are kept."""
    jpeg = await photo_of(photo, site)
    if bool(jpeg) == remove:
        raise Refusal("either choose a photo, or remove it.", code="bad_request", field="photo")
    await run_in_threadpool(_keep_portrait, game, name, jpeg)
    return replies.Portrait(has_photo=not remove)
