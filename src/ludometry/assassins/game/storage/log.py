"""The log of events, which is only ever added to."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from datetime import datetime, tzinfo
from pathlib import Path

from ludometry.assassins.game.storage.damage import decoding
from ludometry.assassins.game.storage.facts import Facts, Kind
from ludometry.assassins.game.storage.records import Changes, Event, Phase
from ludometry.errors import InputError

_EVENT = "SELECT number, time, kind, facts, subjects, actor, cancels, happened FROM events AS e"
_NOT_UNDONE = "NOT EXISTS (SELECT 1 FROM events WHERE cancels = e.number AND kind = 'undo')"
_NOT_CANCELLED = """NOT EXISTS (
    SELECT 1 FROM events AS c WHERE c.cancels = e.number AND NOT EXISTS (
        SELECT 1 FROM events WHERE cancels = c.number AND kind = 'undo'))"""
_STANDING = f"cancels IS NULL AND {_NOT_CANCELLED}"
_PAGE = 50
_PHASE = -1  # Stands in for a player, among those whom an event concerns.


class Log:
    """An event stands unless it was undone or annulled, or itself takes another back."""

    def __init__(self, database: sqlite3.Connection, path: Path, zone: tzinfo) -> None:
        self._database, self._path, self._zone = database, path, zone
        self._decoded: dict[int, Changes] = {}

    def append(self, event: Event, changes: Changes) -> None:
        row = (
            event.number,
            event.time.timestamp(),
            event.kind.value,
            json.dumps(event.facts.to_dict()),
            json.dumps(event.subjects),
            event.actor,
            event.cancels,
            changes.to_json(),
            event.happened.timestamp() if event.happened else None,
        )
        self._database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        named = {player for player in (*event.subjects, event.actor) if player is not None}
        concerned = changes.concerned | named | ({_PHASE} if changes.phase else set())
        rows = [(player, event.number) for player in concerned]
        self._database.executemany("INSERT INTO concerns VALUES (?, ?)", rows)

    def rewrite(self, change: Callable[[Event, Changes], tuple[Facts, Changes]]) -> None:
        """Erasing is the one thing that may alter the past."""
        run = self._database.execute
        [(trigger,)] = run("SELECT sql FROM sqlite_master WHERE name = 'no_update'")
        run("DROP TRIGGER no_update")
        for event in self.all():
            facts, changes = change(event, self.changes(event.number))
            row = json.dumps(facts.to_dict()), changes.to_json(), event.number
            run("UPDATE events SET facts = ?, changes = ? WHERE number = ?", row)
        run(trigger)
        self._decoded.clear()

    def next_number(self) -> int:
        [(last,)] = self._database.execute("SELECT coalesce(max(number), 0) FROM events")
        return int(last) + 1

    def _events(self, clause: str, *values: object) -> list[Event]:
        rows = self._database.execute(f"{_EVENT} {clause}", values).fetchall()
        with decoding(self._path, "an event"):
            return [Event.from_row(row, self._zone) for row in rows]

    def _newest_first(self, condition: str, *values: object) -> Iterator[Event]:
        """Read a page at a time, since most callers need only the last few."""
        clause = f"WHERE {condition} AND number < ? ORDER BY number DESC LIMIT {_PAGE}"
        below = self.next_number()
        while page := self._events(clause, *values, below):
            yield from page
            below = page[-1].number

    def all(self) -> list[Event]:
        return self._events("ORDER BY number")

    def standing(self) -> list[Event]:
        return self._events(f"WHERE {_STANDING} ORDER BY number")

    def backwards(self) -> Iterator[Event]:
        return self._newest_first("1")

    def about(self, *players: int, standing: bool = True) -> Iterator[Event]:
        """Yield the events that named these players or changed them, the latest first."""
        marks = ", ".join("?" * len(players))
        concerning = f"number IN (SELECT event FROM concerns WHERE player IN ({marks}))"
        return self._newest_first(f"{concerning} AND {_STANDING if standing else 1}", *players)

    def last_before(self, moment: datetime) -> int:
        """Give the last event up to a moment, or 0. Two kills in the same moment both count."""
        query = """SELECT number FROM events WHERE time < :at OR (time = :at AND kind != 'kill')
            ORDER BY number DESC LIMIT 1"""
        row = self._database.execute(query, {"at": moment.timestamp()}).fetchone()
        return int(row[0]) if row else 0

    def next_change_of_phase(self, number: int) -> tuple[Phase, Phase] | None:
        """Give the first change of phase, from an event on."""
        query = "SELECT min(event) FROM concerns WHERE player = ? AND event >= ?"
        [(found,)] = self._database.execute(query, (_PHASE, number))
        return self.changes(found).phase if found else None

    def of_phase(self) -> Iterator[Event]:
        """Yield the events that changed the phase, standing or not, the latest first."""
        return self.about(_PHASE, standing=False)

    def of_kind(self, *kinds: Kind) -> Iterator[Event]:
        """Yield the standing events of these kinds, the latest first."""
        marks = ", ".join("?" * len(kinds))
        return self._newest_first(f"kind IN ({marks}) AND {_STANDING}", *kinds)

    def event(self, number: int) -> Event:
        found = self._events("WHERE number = ?", number) if 0 < number < 2**62 else []
        if not found:
            raise InputError(f"there is no event {number}.", code="no_such_event", field="event")
        return found[0]

    def last_not_undone(self) -> Event:
        """Give the event that an undo would take back. What was seen cannot be unseen."""
        condition = f"+kind NOT IN ('undo', 'look') AND {_NOT_UNDONE}"
        with decoding(self._path, "its log"):
            return self._events(f"WHERE {condition} ORDER BY number DESC LIMIT 1")[0]

    def stands(self, number: int) -> bool:
        return bool(self._events(f"WHERE number = ? AND {_STANDING}", number))

    def is_cancelled(self, number: int) -> bool:
        return not self._events(f"WHERE number = ? AND {_NOT_CANCELLED}", number)

    def changes(self, number: int) -> Changes:
        """Each is decoded once, since a whole queue of claims may look back past the same round."""
        if number not in self._decoded:
            query = "SELECT changes FROM events WHERE number = ?"
            row = self._database.execute(query, (number,)).fetchone()
            with decoding(self._path, f"event {number}"):
                self._decoded[number] = Changes.from_json(row[0])
        return self._decoded[number]
