"""One event in the making, and the exact record of what it changes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from ludometry.assassins.game.engine.codes import fresh_code, replace_link, was_told
from ludometry.assassins.game.engine.targets import Targets
from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.rules.times import has_zone, parse_moment, readings, show_moment
from ludometry.assassins.game.storage.facts import Facts, Kind
from ludometry.assassins.game.storage.records import Changes, Event, Phase, Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import Dice
from ludometry.core.notices import notify
from ludometry.core.words import fold, listed
from ludometry.errors import ImpossibleError, InputError


class EventBuilder:
    """Players and the phase change in the store at once, and hunts when the event is recorded."""

    def __init__(self, store: Store, now: datetime) -> None:
        self.store = store
        self.now = now.astimezone(store.zone)
        self.number = store.next_number()
        self.dice = Dice(store.settings.seed, store.note("draw", "public") or "", self.number)
        self.targets = Targets(store, self.dice)
        self._first_phase = store.phase
        self._players: dict[int, tuple[Player | None, Player | None]] = {}

    @property
    def phase(self) -> Phase:
        return self.store.phase

    @property
    def rules(self) -> Rules:
        return self.store.rules

    @property
    def timestamp(self) -> int:
        return int(self.now.timestamp())

    def moment(self, when: str | datetime) -> datetime:
        """Read a time in the game's zone. A date alone means the deadlines' time on that day."""
        return parse_moment(when, self.store.zone, self.rules.deadline_time)

    def future(self, when: str | datetime | None, field: str) -> datetime | None:
        """Give the nearest moment to come that a time may mean."""
        return self.ahead(when, field) if when else None

    def ahead(self, when: str | datetime, field: str) -> datetime:
        return self._nearest(when, field, is_ahead=True)

    def deadline(self, when: str | datetime) -> datetime:
        """A deadline may have passed. In the hour that clocks repeat, it is the later moment."""
        return self.moment(when) if has_zone(when) else readings(self.moment(when))[-1]

    def past(self, when: str | datetime | None) -> datetime | None:
        """Read when a hit happened: the nearest moment gone by that a time may mean."""
        return self._nearest(when, "at", is_ahead=False) if when else None

    def _meanings(self, when: str | datetime) -> list[datetime]:
        """A time of day alone may be yesterday's, today's or tomorrow's. The nearest is first."""
        if isinstance(when, str) and re.fullmatch(r"\d?\d:\d\d", when.strip()):
            days = (self.now.date() + timedelta(offset) for offset in (-1, 0, 1))
            moments = [parse_moment(day.isoformat(), self.store.zone, when) for day in days]
        elif has_zone(when):
            return [self.moment(when)]
        else:
            moments = [self.moment(when)]
        meant = (reading for moment in moments for reading in readings(moment))
        return sorted(meant, key=lambda moment: abs(moment.timestamp() - self.now.timestamp()))

    def _nearest(self, when: str | datetime, field: str, *, is_ahead: bool) -> datetime:
        try:
            meant = self._meanings(when)
        except InputError as error:
            error.field = field
            raise
        for moment in meant:
            if (moment.timestamp() > self.now.timestamp()) == is_ahead:
                return moment
        fault = "has passed. Give a later" if is_ahead else "lies in the future. Give an earlier"
        raise InputError(f"{show_moment(meant[0])} {fault} time.", field=field)

    def require_drawn(self) -> None:
        if not self.store.has_begun():
            raise ImpossibleError("the targets are not drawn yet.", code="not_drawn")

    def require_running(self) -> None:
        self.require_drawn()
        if self.store.winners():
            raise ImpossibleError("the game is over.", code="game_over")

    def put(self, before: Player | None, after: Player | None) -> None:
        """Replace a record. The event keeps each player's first and last record alone."""
        if player := before or after:
            first, _ = self._players.get(player.id, (before, None))
            self._players[player.id] = first, after
        self.store.put(before, after)

    def update(self, number: int, **values: Any) -> None:
        before = self.store.player(number)
        self.put(before, replace(before, **values))

    def update_phase(self, **values: Any) -> None:
        self.store.put_phase(replace(self.phase, **values))

    def teams_reshaped(self) -> set[int]:
        """Give the teams that have gained or lost a live member."""
        teams: set[int | None] = set()
        for pair in self._players.values():
            before, after = (each.team if each and each.alive else None for each in pair)
            if before != after:
                teams |= {before, after}
        return {team for team in teams if team is not None}

    def _shut_out_lost_addresses(self) -> None:
        """An address that was wrong may be a stranger's, who then has the code and the link."""
        for before, after in list(self._players.values()):
            if not (before and after) or before.members == after.members:
                continue
            kept = {fold(member.email) for member in after.members}
            lost = [each.email for each in before.members if fold(each.email) not in kept]
            if any(was_told(self.store, after.id, address) for address in lost if address):
                self.update(after.id, code=fresh_code())
                replace_link(self.store, after.id)
                notify(
                    f"{after.name} has a new code and a new link, since the old ones may have gone "
                    f"to {listed(lost)}. Mail them, or print a new card."
                )

    def record(
        self,
        facts: Facts,
        subjects: Iterable[Player] = (),
        *,
        actor: Player | None = None,
        cancels: int | None = None,
        happened: datetime | None = None,
    ) -> Event:
        self.targets.settle(is_exact=facts.kind is Kind.UNDO)
        self._shut_out_lost_addresses()
        event = Event(
            number=self.number,
            time=self.now,
            kind=facts.kind,
            facts=facts,
            subjects=tuple(player.id for player in subjects),
            actor=actor.id if actor else None,
            cancels=cancels,
            happened=happened,
        )
        changes = Changes(
            players=[pair for pair in self._players.values() if any(pair)],
            added=sorted(self.targets.hunts.added),
            dropped=sorted(self.targets.hunts.dropped),
            phase=None if self.phase == self._first_phase else (self._first_phase, self.phase),
        )
        self.store.append(event, changes)
        return event
