"""The API for what the umpire has to decide: the agenda, and the queue of claims."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from ludometry.assassins import Game
from ludometry.assassins.game.engine.quota import amendment_if_annulled
from ludometry.assassins.game.events.draws import short_of_quota
from ludometry.assassins.game.storage.claims import of_claim
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.views.agenda import decisions_of
from ludometry.core.notices import gathering_notices
from ludometry.web.replies import umpire as replies
from ludometry.web.replies.assassins import Amendment
from ludometry.web.routes.games import TheGame, plain, umpires_router
from ludometry.web.routes.umpire.events import Seen
from ludometry.web.server.context import Change, TheSite, with_notices
from ludometry.web.server.downloads import GIVING_A_PHOTO, as_photo
from ludometry.web.server.problems import Refusal

router = umpires_router()


class Decision(Change):
    """To reject a claim whose kill is recorded annuls that kill."""

    approve: bool
    ruling: Annotated[str, Field(description="A word to the two players.")] = ""
    force: Annotated[bool, Field(description="Count it as a kill whatever the rules say.")] = False
    seen: Seen = None
    state: Annotated[
        str, Field(description="If given, it is refused unless the claim is still in this state.")
    ] = ""


@router.get("/agenda")
def agenda(game: TheGame) -> replies.Agenda:
    """Give what waits for a decision, and what the calendar will do. It is cheap to ask often."""
    with transaction(game.path) as store:
        return replies.Agenda(**plain(decisions_of(store, game.session.clock())))


@router.get("/quota")
def quota(game: TheGame) -> replies.ShortOfQuota:
    """Say who would go out if the round ended now."""
    with snapshot(game.path) as store:
        return replies.ShortOfQuota(names=[side.name for side in short_of_quota(store)])


@router.get("/events/{number}/amendment")
def amendment(game: TheGame, number: int) -> Amendment | None:
    """Say how annulling an event would change who should have gone out at a round's end."""
    with snapshot(game.path) as store:
        found = amendment_if_annulled(store, store.log.event(number))
    return Amendment(**plain(found)) if found else None


@router.get("/letters")
def letters(game: TheGame, site: TheSite) -> replies.Letters:
    """Count the letters that wait to be mailed. This reads the whole game."""
    with gathering_notices():  # The game's state gives the one about its address.
        waiting = len(game.mail(None).letters)
    with transaction(game.path) as store:
        is_automatic = store.rules.mail and site.mail_server is not None
    trouble = site.mail_trouble.get(game.path.stem, "") if waiting and is_automatic else ""
    return replies.Letters(waiting=waiting, is_automatic=is_automatic, trouble=trouble)


@router.get("/claims")
def claims(game: TheGame, decided: bool = False) -> replies.Docket:
    """Give the claims that wait, and with `decided` all the others too."""
    return replies.Docket(**game.claims(decided=decided).to_dict())


@router.get("/claims/{number}/photo", **GIVING_A_PHOTO)
def photo_of_claim(game: TheGame, number: int, index: int = 1) -> Response:
    """Give a photo that came with a claim."""
    with transaction(game.path) as store:
        return as_photo(store.photos.get(of_claim(number, index)))


def _decide(game: Game, number: int, asked: Decision) -> replies.Decided:
    if asked.force and not asked.approve:
        raise Refusal("a rejection takes no 'force'.", code="bad_request", field="force")
    if asked.approve:
        outcome = game.approve(number, ruling=asked.ruling, force=asked.force, state=asked.state)
    else:
        outcome = game.reject(number, ruling=asked.ruling, state=asked.state)
    if outcome is None:
        return replies.Decided(event=None, changed=[])
    return replies.Decided(**outcome.to_dict())


@router.post("/claims/{number}")
def decide(game: TheGame, number: int, asked: Decision) -> replies.Decided:
    """Approve a claim, as of when it happened, or reject it."""
    return with_notices(_decide, game.seeing(asked.seen), number, asked)
