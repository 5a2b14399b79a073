"""What the holder of a private link can see and do. Nothing here gives another's secrets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from ludometry.assassins.game.engine.event_builder import EventBuilder
from ludometry.assassins.game.events import claims
from ludometry.assassins.game.events.erasing import ASKING
from ludometry.assassins.game.notify.briefings import Briefing, briefing_of
from ludometry.assassins.game.notify.links import owner_of_key
from ludometry.assassins.game.notify.sign_up import accept_invitation
from ludometry.assassins.game.session import Session
from ludometry.assassins.game.storage.claims import of_claim, of_player
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.records import Claim, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import targets_of
from ludometry.core.notices import gathering_notices
from ludometry.errors import InputError


@dataclass(frozen=True)
class PlayerApi:
    session: Session
    key: str

    def _person(self, store: Store) -> Player:
        person = owner_of_key(store, self.key)
        if person is None:
            message = "this link does not work. Ask the umpire for a new one."
            raise InputError(message, code="not_found")
        return person

    @contextmanager
    def _builder(self) -> Iterator[tuple[EventBuilder, Player]]:
        with transaction(self.session.path) as store:  # A wrong key never takes the game's lock.
            self._person(store)
        # Notices, and the news in a stale view's refusal, are for umpires and may name anyone.
        with gathering_notices(), replace(self.session, seen=None).new_event() as builder:
            yield builder, self._person(builder.store)

    def briefing(self) -> Briefing:
        with transaction(self.session.path) as store:
            return briefing_of(store, self._person(store))

    def report_code(self, code: str) -> claims.Receipt | None:
        """Report a hit by the victim's code. A wrong code gives None, and a repeat is harmless."""
        with transaction(self.session.path) as store:  # Someone who must wait takes no lock either.
            claims.wrong_codes(store, self._person(store), self.session.clock())
        with self._builder() as (builder, person):
            return claims.report_code(builder, person, code)

    def claim(
        self,
        victim: str,
        evidence: claims.NewEvidence,
        *,
        at: str | datetime | None = None,
        is_attempt: bool = False,
    ) -> Claim:
        with self._builder() as (builder, person):
            moment = builder.past(at)
            return claims.file_claim(
                builder, person, victim, evidence, moment, is_attempt=is_attempt
            )

    def withdraw(self, claim: int) -> Claim:
        with self._builder() as (builder, person):
            return claims.withdraw(builder, person, claim)

    def answer(self, claim: int, *, confirms: bool, text: str = "") -> Claim:
        """Confirm or dispute a claim of a hit on oneself."""
        with self._builder() as (builder, person):
            return claims.answer(builder, person, claim, confirms=confirms, text=text)

    def contest(self, text: str) -> Claim:
        """Dispute the recorded kill that took the holder out."""
        with self._builder() as (builder, person):
            return claims.contest(builder, person, text)

    def accept_invitation(self, invitation: str) -> str:
        """Join a team before the draw, and give the key of one's link from then on."""
        with self._builder() as (builder, person):
            return accept_invitation(builder, person, invitation)

    def ask_to_be_forgotten(self, *, asks: bool = True) -> None:
        """The umpire does it, since it may take a player out of the game."""
        with transaction(self.session.path, writing=True) as store:
            own = ASKING, str(self._person(store).id)
            if asks:
                store.set_note(*own, "yes")
            else:
                store.drop_note(*own)

    def photo_of_claim(self, number: int, photo: int = 1) -> bytes | None:
        """Only the two whom a claim is about may see its photo, and the victim not always."""
        with transaction(self.session.path) as store:
            person = self._person(store)
            for claim in store.claims.involving(person.id):
                if claim.number == number and claim.is_shown_to(person.id):
                    return store.photos.get(of_claim(number, photo))
        return None

    def photo_of_player(self, number: int) -> bytes | None:
        """Only a person's present hunters, and they themselves, may see their photo."""
        with transaction(self.session.path) as store:
            person = self._person(store)
            allowed = {person.id, *(quarry.id for quarry in targets_of(store, person))}
            return store.photos.get(of_player(number)) if number in allowed else None
