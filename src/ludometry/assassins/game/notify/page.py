"""All that one player's own page says: their briefing, how they stand, their claims and news."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from ludometry.assassins.game.engine.players import exposure_of, is_overdue, is_stunned
from ludometry.assassins.game.events.calendar import erasing_days
from ludometry.assassins.game.events.erasing import ASKING
from ludometry.assassins.game.notify.briefings import Briefing, briefing_of
from ludometry.assassins.game.notify.news import News, ending_for, fate_of, news_for
from ludometry.assassins.game.notify.sign_up import invitation_from
from ludometry.assassins.game.rules.rules import Exposure, Rules
from ludometry.assassins.game.rules.times import local
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import (
    UNDECIDED,
    Claim,
    ClaimState,
    Evidence,
    Player,
)
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import (
    Audience,
    Names,
    OpenTarget,
    open_targets_for,
    proof_for,
)
from ludometry.assassins.game.views.results import (
    Conditions,
    Dated,
    announcements_of,
    conditions_of,
    rules_in_words,
)
from ludometry.core.data import INLINE, NOT_IN_JSON, key

Stage = Literal["waiting", "playing", "out", "over"]
_ABOUT_THE_HUNT = (
    *(Kind.KILL, Kind.REMOVE, Kind.JOIN, Kind.REVIVE, Kind.STUN, Kind.ATTEMPT, Kind.EDIT),
    *(Kind.MERGE, Kind.ROUND, Kind.RESHUFFLE, Kind.REPAIR, Kind.UNDO, Kind.ANNUL),
)


@dataclass(frozen=True)
class OwnClaim:
    """A claim as one of its two parties may see it, and so without what the rules make of it.

    `other` is the other party. One that `is_recorded` is about a kill that counts for now. The
    victim's `answer` is for the umpire, and is empty for the killer.
    """

    number: int
    is_mine: bool = field(metadata=key("mine"))
    other: str
    is_attempt: bool = field(metadata=key("attempt"))
    is_recorded: bool
    happened: datetime
    state: ClaimState
    by_code: bool
    evidence: tuple[Evidence, ...]
    answer: str
    ruling: str

    @property
    def is_undecided(self) -> bool:
        return self.state in UNDECIDED


@dataclass(frozen=True)
class PlayerPage:
    """`fate` says why they are out, and `is_open` whether anyone may kill them for being overdue.

    `suspects` are the names that a claim of theirs is likely to give, and `announcement` is the
    umpire's last. A teammate signs up with the `invitation`, while there is room for one. The
    `rules` have no calendar. `proof` is their own copy, once the game is over.
    """

    briefing: Briefing = field(metadata=INLINE)
    stage: Stage
    fate: str
    ending: str
    is_overdue: bool = field(metadata=key("overdue"))
    is_open: bool = field(metadata=key("open"))
    stunned_until: datetime | None
    conditions: Conditions
    open_targets: tuple[OpenTarget, ...]
    suspects: tuple[str, ...]
    claims: tuple[OwnClaim, ...]
    can_contest: bool
    news: tuple[News, ...]
    rules: Rules = field(metadata=NOT_IN_JSON)
    rules_in_words: tuple[tuple[str, str], ...] = field(metadata=key("rules"))
    announcement: Dated | None
    invitation: str
    asks_to_be_forgotten: bool
    erase_days: int | None
    proof: dict[str, Any] | None
    now: datetime

    @property
    def latest(self) -> News | None:
        """The last news of their own hunt, which says why their targets are what they are."""
        return next((each for each in self.news if each.kind in _ABOUT_THE_HUNT), None)


def page_for(store: Store, person: Player, now: datetime) -> PlayerPage:
    briefing, stage = briefing_of(store, person), _stage(store, person)
    claims = [each for each in store.claims.involving(person.id) if each.is_shown_to(person.id)]
    is_playing = stage == "playing"
    stunned_until = person.stunned_until if is_playing and is_stunned(person, now) else None
    return PlayerPage(
        briefing=briefing,
        stage=stage,
        fate=fate_of(store, person),
        ending=ending_for(store, person),
        is_overdue=is_playing and is_overdue(person, store.phase, now),
        is_open=is_playing and exposure_of(store, person, store.phase, now) is Exposure.OVERDUE,
        stunned_until=local(stunned_until, store.zone),
        conditions=conditions_of(store, now),
        open_targets=open_targets_for(store, Names(store, Audience.PLAYERS), now),
        suspects=tuple(store.player(quarry.id).name for quarry in briefing.quarries),
        claims=tuple(own_claim(store, claim, person) for claim in reversed(claims)),
        can_contest=_can_contest(store, person, claims),
        news=tuple(news_for(store, person)),
        rules=replace(store.rules, calendar=()),
        rules_in_words=rules_in_words(store).words,
        announcement=next(announcements_of(store), None),
        invitation=invitation_from(store, person),
        asks_to_be_forgotten=bool(store.note(ASKING, str(person.id))),
        erase_days=erasing_days(store),
        proof=proof_for(store, Audience.PLAYERS, person) if stage == "over" else None,
        now=now.astimezone(store.zone),
    )


def _stage(store: Store, person: Player) -> Stage:
    if not store.has_begun():
        return "waiting"
    if store.winners():
        return "over"
    return "playing" if person.alive else "out"


def own_claim(store: Store, claim: Claim, person: Player) -> OwnClaim:
    is_mine = claim.killer == person.id
    return OwnClaim(
        number=claim.number,
        is_mine=is_mine,
        other=store.player(claim.victim if is_mine else claim.killer).name,
        is_attempt=claim.is_attempt,
        is_recorded=claim.event is not None and claim.state != "rejected",
        happened=datetime.fromtimestamp(claim.happened, store.zone),
        state=claim.state,
        by_code=claim.by_code,
        evidence=claim.evidence,
        answer="" if is_mine else claim.answer,
        ruling=claim.ruling,
    )


def _can_contest(store: Store, person: Player, claims: list[Claim]) -> bool:
    """A kill can be put before the umpire once."""
    if person.out is None or store.log.event(person.out).actor is None:
        return False
    return not any(claim.event == person.out and claim.answer for claim in claims)
