"""A player's reports with proof, and the victim's word on them."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from ludometry.assassins.game.events.claims import NewEvidence
from ludometry.assassins.game.notify.page import OwnClaim, own_claim
from ludometry.assassins.game.player_api import PlayerApi
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.records import Claim
from ludometry.web.routes.players.own import person_of
from ludometry.web.routes.players.telling import discreetly
from ludometry.web.server.context import Change, Site, TheSite, photo_of
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.replies import Route

router = APIRouter(prefix="/api/games/{game}/players/{key}", route_class=Route)


class HitReport(Change):
    """It needs a note, a link or a photo."""

    victim: str = Field(max_length=400, description="Their whole real name.")
    attempt: bool = Field(False, description="A failed attempt, of which the victim is not told.")
    note: str = ""
    link: str = ""
    photo: UploadFile | None = None
    at: str = Field("", max_length=40, description="When it happened, if not just now.")


class ClaimAnswer(Change):
    action: Literal["confirm", "dispute", "withdraw"]
    text: str = Field("", description="The victim's side of it, for the umpire.")


class KillDispute(Change):
    text: str = Field(description="Why the kill should not count.")


def _act(site: Site, game: str, key: str, act: Callable[[PlayerApi], Claim]) -> OwnClaim:
    found = site.game(game)
    person = person_of(found, key).id
    with discreetly():
        claim = act(found.as_player(key))
        with transaction(found.path) as store:
            return own_claim(store, claim, store.player(person))


@router.post("/claims")
async def report_with_proof(
    game: str,
    key: str,
    report: Annotated[HitReport, Form(media_type="multipart/form-data")],
    site: TheSite,
) -> OwnClaim:
    """Report a hit or an attempt. A second report of the same hit adds to the first."""
    await run_in_threadpool(person_of, site.game(game), key)  # No stranger's photo is decoded.
    evidence = NewEvidence(report.note, report.link, await photo_of(report.photo, site))

    def file(holder: PlayerApi) -> Claim:
        return holder.claim(
            report.victim, evidence, at=report.at or None, is_attempt=report.attempt
        )

    return await run_in_threadpool(_act, site, game, key, file)


@router.post("/claims/{number}")
def answer_claim(game: str, key: str, number: int, answer: ClaimAnswer, site: TheSite) -> OwnClaim:
    """Withdraw one's own claim, or confirm or dispute a claim of a hit on oneself."""

    def give(holder: PlayerApi) -> Claim:
        if answer.action == "withdraw":
            return holder.withdraw(number)
        return holder.answer(number, confirms=answer.action == "confirm", text=answer.text)

    return _act(site, game, key, give)


@router.post("/disputes")
def dispute_kill(game: str, key: str, dispute: KillDispute, site: TheSite) -> OwnClaim:
    """Put the kill that took one out before the umpire. It stands in the meantime."""
    return _act(site, game, key, lambda holder: holder.contest(dispute.text))


@router.get("/claims/{number}/photo", **GIVING_A_PHOTO)
def photo_of_own_claim(game: str, key: str, number: int, site: TheSite, index: int = 1) -> Response:
    """Give a photo of one's own claim, or of a claim of a hit on oneself."""
    with discreetly():
        return as_photo(site.game(game).as_player(key).photo_of_claim(number, index))
