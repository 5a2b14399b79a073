"""Claims as the umpire sees them, with what the rules would make of each."""

from dataclasses import dataclass
from datetime import datetime
from typing import assert_never

from ludometry.assassins.game.events.claims import amendment_of, verdict_on
from ludometry.assassins.game.rules.rules import Foul, Kill, Stun
from ludometry.assassins.game.rules.times import show_moment
from ludometry.assassins.game.rules.wording import MANNERS
from ludometry.assassins.game.storage.records import UNDECIDED, Claim, Evidence
from ludometry.assassins.game.storage.store import Store
from ludometry.core.data import Data
from ludometry.core.view import Block, Result


@dataclass(frozen=True)
class ClaimReview(Data):
    """One claim. `verdict` says what approving it would do, and `is_lawful` if the rules agree.

    `state` is open, confirmed or disputed by the victim, approved, rejected or withdrawn. If an
    undecided one has an `event`, the victim contests that kill: to reject the claim annuls it.
    `evidence` is all that the killer sent; `note` joins its notes, and `link` is its first link.
    """

    number: int
    killer: str
    victim: str
    is_attempt: bool
    happened: datetime
    state: str
    by_code: bool
    note: str
    link: str
    has_photo: bool
    evidence: tuple[Evidence, ...]
    answer: str
    ruling: str
    event: int | None
    verdict: str
    is_lawful: bool


@dataclass(frozen=True)
class ClaimList(Result):
    claims: tuple[ClaimReview, ...]

    def view(self) -> list[Block]:
        return [_told(case) for case in self.claims] or ["No claim is waiting."]


def _told(case: ClaimReview) -> str:
    deed = "made an attempt on" if case.is_attempt else "hit"
    when = show_moment(case.happened)
    photos = sum(each.photo is not None for each in case.evidence)
    parts = {
        "Proof": "the victim's code" if case.by_code else "",
        "Note": case.note,
        "Link": " ".join(each.link for each in case.evidence if each.link),
        "Photo": f"{photos} on the umpire's page" if photos else "",
        f"{case.victim} says": case.answer,
        "Ruling": case.ruling,
    }
    lines = [f"Claim {case.number}, {case.state}: {case.killer} {deed} {case.victim}, {when}."]
    lines += [f"- {title}: {text}" for title, text in parts.items() if text]
    return "\n".join([*lines, case.verdict]).rstrip()


def _verdict(store: Store, claim: Claim, now: datetime) -> tuple[str, bool]:
    if claim.state not in UNDECIDED:
        return "", True
    if claim.event is not None:
        return f"This is event {claim.event}. It stands if approved, and is annulled if not.", True
    if claim.is_attempt:
        return "If approved, it extends their deadline.", True
    match verdict := verdict_on(store, claim, now):
        case Kill():
            amendment = amendment_of(store, claim)
            late = f" Its round has ended. {amendment.text}" if amendment else ""
            return f"By the rules this is a kill{MANNERS[verdict.manner]}.{late}", True
        case Stun():
            return "By the rules this is a stun.", True
        case Foul():
            return f"By the rules this does not count: {verdict.reason}", False
        case _:
            assert_never(verdict)


def review_of(store: Store, claim: Claim, now: datetime) -> ClaimReview:
    verdict, is_lawful = _verdict(store, claim, now)
    return ClaimReview(
        number=claim.number,
        killer=store.player(claim.killer).name,
        victim=store.player(claim.victim).name,
        is_attempt=claim.is_attempt,
        happened=datetime.fromtimestamp(claim.happened, store.zone),
        state=claim.state,
        by_code=claim.by_code,
        note=claim.note,
        link=claim.link,
        has_photo=claim.photos > 0,
        evidence=claim.evidence,
        answer=claim.answer,
        ruling=claim.ruling,
        event=claim.event,
        verdict=verdict,
        is_lawful=is_lawful,
    )


def claims_of(store: Store, now: datetime, *, decided: bool) -> ClaimList:
    claims = store.claims.all() if decided else store.claims.undecided()
    return ClaimList(tuple(review_of(store, claim, now) for claim in claims))
