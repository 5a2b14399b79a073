"""The API for what the umpire has to decide: the agenda, and the queue of claims."""

from dataclasses import dataclass

from fastapi import Response

from ludometry.assassins.game.engine.quota import Amendment, amendment_if_annulled
from ludometry.assassins.game.events.draws import short_of_quota
from ludometry.assassins.game.storage.claims import of_claim
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.storage.records import names_of
from ludometry.assassins.game.views.agenda import Agenda
from ludometry.assassins.game.views.claims import ClaimList
from ludometry.web.routes.games import TheGame, umpires_router
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo

router = umpires_router()


@dataclass(frozen=True)
class ShortOfQuota:
    names: tuple[str, ...]


@dataclass(frozen=True)
class IfAnnulled:
    amendment: Amendment | None


@router.get("/agenda")
def agenda(game: TheGame) -> Agenda:
    """Give what waits for a decision, and what the calendar will do. It is cheap to ask often."""
    return game.agenda()


@router.get("/quota")
def quota(game: TheGame) -> ShortOfQuota:
    """Say who would go out if the round ended now."""
    with snapshot(game.path) as store:
        return ShortOfQuota(names_of(short_of_quota(store)))


@router.get("/events/{number}/amendment")
def amendment(game: TheGame, number: int) -> IfAnnulled:
    """Say how annulling an event would change who should have gone out at a round's end."""
    with snapshot(game.path) as store:
        return IfAnnulled(amendment_if_annulled(store, store.log.event(number)))


@router.get("/claims")
def claims(game: TheGame, decided: bool = False) -> ClaimList:
    """Give the claims that wait, and with `decided` all the others too."""
    return game.claims(decided=decided)


@router.get("/claims/{number}/photo", **GIVING_A_PHOTO)
def photo_of_claim(game: TheGame, number: int, index: int = 1) -> Response:
    """Give a photo that came with a claim."""
    with transaction(game.path) as store:
        return as_photo(store.photos.get(of_claim(number, index)))
