"""What the holder of a private link can see and do. Nothing here gives another's secrets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from ludometry.assassins.game.desk import Desk
from ludometry.assassins.game.events import claims
from ludometry.assassins.game.notify.briefings import Briefing, briefing_of
from ludometry.assassins.game.notify.links import holder_of
from ludometry.assassins.game.rules.turn import Turn
from ludometry.assassins.game.storage.evidence import of_claim, of_player
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.records import Claim, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import targets_of
from ludometry.core.notices import gathering_notices
from ludometry.errors import InputError


@dataclass(frozen=True)
class Holder:
    desk: Desk
    key: str

    def _person(self, store: Store) -> Player:
        person = holder_of(store, self.key)
        if person is None:
            message = "this link does not work. Ask the umpire for a new one."
            raise InputError(message, code="not_found")
        return person

    @contextmanager
    def _turn(self) -> Iterator[tuple[Turn, Player]]:
        with transaction(self.desk.path) as store:  # A wrong key never takes the game's lock.
            self._person(store)
        # Notices, and the news in a stale view's refusal, are for umpires and may name anyone.
        with gathering_notices(), replace(self.desk, seen=None).turn() as turn:
            yield turn, self._person(turn.store)

    def briefing(self) -> Briefing:
        with transaction(self.desk.path) as store:
            return briefing_of(store, self._person(store))

    def report_code(self, code: str) -> claims.Receipt | None:
        """Report a hit by the victim's code. A wrong code gives None, and a repeat is harmless."""
        with transaction(self.desk.path) as store:  # Someone who must wait takes no lock either.
            claims.wrong_codes(store, self._person(store), self.desk.clock())
        with self._turn() as (turn, person):
            return claims.report_code(turn, person, code)

    def claim(
        self,
        victim: str,
        proof: claims.Proof,
        *,
        at: str | datetime | None = None,
        is_attempt: bool = False,
    ) -> Claim:
        with self._turn() as (turn, person):
            moment = turn.past(at)
            return claims.file_claim(turn, person, victim, proof, moment, is_attempt=is_attempt)

    def withdraw(self, claim: int) -> Claim:
        with self._turn() as (turn, person):
            return claims.withdraw(turn, person, claim)

    def answer(self, claim: int, *, confirms: bool, text: str = "") -> Claim:
        """Confirm or dispute a claim of a hit on oneself."""
        with self._turn() as (turn, person):
            return claims.answer(turn, person, claim, confirms=confirms, text=text)

    def contest(self, text: str) -> Claim:
        """Dispute the recorded kill that took the holder out."""
        with self._turn() as (turn, person):
            return claims.contest(turn, person, text)

    def photo_of_claim(self, number: int, photo: int = 1) -> bytes | None:
        """Only the two whom a claim is about may see its photo, and the victim not always."""
        with transaction(self.desk.path) as store:
            person = self._person(store)
            for claim in store.claims.involving(person.id):
                if claim.number == number and claim.is_shown_to(person.id):
                    return store.photos.get(of_claim(number, photo))
        return None

    def photo_of_player(self, number: int) -> bytes | None:
        """Only a person's present hunters, and they themselves, may see their photo."""
        with transaction(self.desk.path) as store:
            person = self._person(store)
            allowed = {person.id, *(quarry.id for quarry in targets_of(store, person))}
            return store.photos.get(of_player(number)) if number in allowed else None
