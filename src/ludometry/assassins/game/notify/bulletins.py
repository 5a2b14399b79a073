"""What a player is told besides their targets: the state of play, reminders and announcements.

Bulletins describe how things stand, and not what happened. So whatever has been undone, or has run
its course while nothing went out, is never sent.
"""

from collections.abc import Iterator
from datetime import datetime

from ludometry.assassins.game.engine.players import exposure_of, is_stunned, open_targets
from ludometry.assassins.game.notify.ledger import Bulletin
from ludometry.assassins.game.rules.rules import Exposure
from ludometry.assassins.game.rules.times import local, show_moment, show_until
from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.records import Claim, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.assassins.game.views.audiences import Audience, Names
from ludometry.core.words import counted, listed

_WHY_OPEN = {
    Exposure.WANTED: "wanted",
    Exposure.OVERDUE: "overdue",
    Exposure.BOUNTY: "under a bounty",
}


class BulletinWriter:
    """What concerns everyone is read once, since a game may have thousands of players."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._store, self._phase, self._now = store, store.phase, now
        self._winners = store.winners()
        self._winners_told = listed(Names(store, Audience.PLAYERS).winners())
        self._open = open_targets(store, now)
        self._announcements = [
            Bulletin(f"announcement {event.number}", "made", "from the umpire", event.text)
            for event in reversed(list(store.log.of_kind(Kind.ANNOUNCE)))
        ]

    def bulletins_for(self, person: Player) -> list[Bulletin]:
        """The most pressing comes first."""
        if not self._store.has_begun():
            return self._announcements
        if self._winners:
            return [*self._result(person), *self._announcements]
        again = Bulletin("end", "", "the game goes on", "The game is not over after all.")
        found = [again, *self._claims(person)]
        if person.alive:
            for section in (self._reminders, self._own_state, self._state_of_play, self._others):
                found += section(person)
        return found + self._announcements

    def _show(self, timestamp: float | None) -> str:
        return show_moment(local(timestamp, self._store.zone))

    def _until(self, timestamp: int | None) -> str:
        is_ahead = (timestamp or 0) > self._now.timestamp()
        return show_until(local(timestamp, self._store.zone)) if is_ahead else ""

    def _result(self, person: Player) -> Iterator[Bulletin]:
        if person.side in self._winners and not person.alive:
            yield Bulletin("end", "won", "you have won", "The game is over, and you have won.")
        elif person.side not in self._winners:
            text = f"The game is over. It was won by {self._winners_told}."
            yield Bulletin("end", str(self._winners), "the game is over", text)

    def _claims(self, person: Player) -> Iterator[Bulletin]:
        for claim in self._store.claims.involving(person.id):
            told = self._as_killer(claim) if claim.killer == person.id else self._as_victim(claim)
            if told:
                yield Bulletin(f"claim {claim.number}", claim.state, *told)

    def _as_killer(self, claim: Claim) -> tuple[str, str] | None:
        if claim.state != "rejected":
            return None
        victim = self._store.player(claim.victim).name
        text = f"The umpire turned down your report about {victim}. {claim.ruling}"
        return "your report does not count", text.strip()

    def _as_victim(self, claim: Claim) -> tuple[str, str] | None:
        """An attempt is kept from its victim, and who claims a hit is left for the page to say."""
        if claim.is_attempt:
            return None
        when = self._show(claim.happened)
        if claim.state == "open" and not claim.by_code and self._store.player(claim.victim).alive:
            text = f"A player says that they hit you on {when}. Confirm or dispute it on your page."
            return "were you hit?", text
        if claim.answer and claim.state in ("approved", "rejected"):
            verdict = "counts" if claim.state == "approved" else "does not count"
            text = f"The umpire has ruled that the hit on you of {when} {verdict}. {claim.ruling}"
            return "the umpire has ruled", text.strip()
        return None

    def _is_near(self, timestamp: int | None) -> bool:
        seconds_left = (timestamp or 0) - self._now.timestamp()
        return 0 < seconds_left <= self._phase.rules.remind_hours * 3600

    def _reminders(self, person: Player) -> Iterator[Bulletin]:
        phase = self._phase
        is_paused = phase.paused_since is not None or person.paused_since is not None
        if is_paused or person.role == "police":
            return
        if self._is_near(person.deadline):
            text = f"Your deadline is {self._show(person.deadline)}."
            yield Bulletin("deadline reminder", str(person.deadline), "your deadline is near", text)
        needed = phase.quota - self._store.player(person.side).round_kills
        if needed > 0 and self._is_near(phase.round_ends):
            text = (
                f"Round {phase.round} ends on {self._show(phase.round_ends)}, "
                f"and you need {counted(needed, 'more kill')} to stay in."
            )
            yield Bulletin("round reminder", str(phase.round_ends), "the round ends soon", text)

    def _own_state(self, person: Player) -> Iterator[Bulletin]:
        if person.paused_since is None:
            yield Bulletin("own pause", "", "you are playing again", "You are playing again.")
        else:
            text = "You are paused: you cannot kill, and cannot be killed."
            yield Bulletin("own pause", "on", "you are paused", text)
        if is_stunned(person, self._now):
            text = f"You are stunned, and cannot kill{self._until(person.stunned_until)}."
            yield Bulletin("stun", str(person.stunned_until), "you are stunned", text)
        if exposure := exposure_of(self._store, person, self._phase, self._now):
            subject = f"you are {_WHY_OPEN[exposure]}"
            text = f"You are {_WHY_OPEN[exposure]}, so anyone may kill you."
            yield Bulletin("exposure", exposure.value, subject, text)
        else:
            text = "You are no longer an open target."
            yield Bulletin("exposure", "", "you are no longer an open target", text)

    def _state_of_play(self, person: Player) -> Iterator[Bulletin]:
        phase = self._phase
        if phase.paused_since is None:
            yield Bulletin("pause", "", "the game goes on", "The pause is over. Kills count again.")
        else:
            text = f"The game is paused{self._until(phase.pause_ends)}. No kill counts."
            yield Bulletin("pause", f"until {phase.pause_ends}", "the game is paused", text)
        if phase.in_purge:
            but = "" if person.team is None else " but a teammate"
            text = f"A purge is on{self._until(phase.purge_ends)}: anyone may kill anyone{but}."
            yield Bulletin("purge", f"until {phase.purge_ends}", "a purge is on", text)
        else:
            yield Bulletin("purge", "", "the purge is over", "The purge is over.")
        if phase.round > 1 or phase.round_ends or phase.quota:
            text = f"Round {phase.round} is on{self._until(phase.round_ends)}."
            if phase.quota and person.role != "police":
                text += f" It takes {counted(phase.quota, 'kill')} to stay in."
            state = f"{phase.round} {phase.round_ends} {phase.quota}"
            yield Bulletin("round", state, f"round {phase.round}", text)

    def _others(self, person: Player) -> Iterator[Bulletin]:
        for mate in self._store.people_of(person.side):
            if not mate.alive:
                text = f"Your teammate {mate.name} is out. You play on."
                yield Bulletin(f"teammate {mate.id}", "out", "your teammate is out", text)
        for other, exposure in self._open:
            is_fair_game = person.role != "police" or exposure is not Exposure.BOUNTY
            if is_fair_game and other.side != person.side:
                text = f"{other.name} is {_WHY_OPEN[exposure]}, and you may kill them."
                yield Bulletin(f"open {other.id}", exposure.value, "open targets", text)
