"""The records of a game, read and written within one transaction.

The log is the truth. The phase and the tables of players, names and hunts are what replaying it
gives, kept up in the same transaction as each event so that nothing needs replaying.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar
from zoneinfo import ZoneInfo

from ludometry.assassins.game.rules.rules import Rules
from ludometry.assassins.game.storage.claims import Claims, Photos
from ludometry.assassins.game.storage.damage import damaged, decoding
from ludometry.assassins.game.storage.hunt_lists import CLASHES, HuntLists, outside
from ludometry.assassins.game.storage.log import Log
from ludometry.assassins.game.storage.records import (
    Changes,
    Event,
    Phase,
    Player,
    Settings,
    as_json,
)
from ludometry.assassins.game.storage.uptime import Uptime, read_uptime
from ludometry.core.limits import PLAYERS
from ludometry.core.words import did_you_mean, listed, name_key, quoted, tidy
from ludometry.errors import InputError

T = TypeVar("T")


class read_once(Generic[T]):
    """Unlike `functools.cached_property` in Python 3.11, it takes no lock.

    That lock is shared by all instances. A reader would hold it while waiting for the file, and the
    writer who has the file would wait for it in turn.
    """

    def __init__(self, read: Callable[[Any], T]) -> None:
        self._read = read

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:  # Tools such as doctest look at the class.
            raise AttributeError(self._read.__name__)
        value = vars(instance)[self._read.__name__] = self._read(instance)
        return value


def _scrambled(number: int) -> int:
    """Spread players evenly in an order that has nothing to do with the sign-up sheet's."""
    return number * 1_327_217_885 % 2**31  # The factor is 2 ** 31 over the golden ratio.


def _names_of(player: Player | None) -> list[tuple[str, int, int]]:
    """Give the rows by which a record is found. The lowest rank wins a name."""
    if player is None or player.is_gone:
        return []
    names = [(player.name, 0 if player.is_person else 1)]
    names += [(member.name, 1) for member in player.members]
    names += [(player.pseudonym, 2)]
    return [(name_key(name), rank, player.id) for name, rank in names]


def _row_of(player: Player) -> tuple[object, ...]:
    """Every column but the JSON is there to be searched by."""
    return (
        player.id,
        player.alive and player.is_side,
        _scrambled(player.id),
        as_json(player),
        player.team if player.merged_into is None else None,
        player.code.replace("-", ""),
        player.deadline if player.alive else None,
        player.alive and (player.is_wanted or player.bounty > 0),
        player.group_name or player.group,
    )


class Store:
    """One transaction's view of a game. It is also the `TargetGraph` that the rules work on."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self.database, self.path = database, path
        self._run = database.execute
        self._run_many = database.executemany
        self._players: dict[int, Player] = {}
        self.claims = Claims(database, path)
        self.photos = Photos(database)

    @read_once
    def settings(self) -> Settings:
        row = self._run("SELECT json FROM settings").fetchone()
        with decoding(self.path, "its settings"):
            return Settings(**json.loads(row[0]))

    @read_once
    def zone(self) -> ZoneInfo:
        name = self.settings.timezone
        with decoding(self.path, "its time zone"):
            return ZoneInfo(name)

    @read_once
    def sealed(self) -> dict[str, Any] | None:
        """What a verifiable draw rests on. It is as long as the roster, so it is kept apart."""
        row = self._run("SELECT json FROM sealed").fetchone()
        with decoding(self.path, "its sealed draw"):
            return dict(json.loads(row[0])) if row else None

    def put_sealed(self, sealed: dict[str, Any]) -> None:
        self._run("DELETE FROM sealed")
        self._run("INSERT INTO sealed VALUES (?)", (json.dumps(sealed),))
        self.sealed = sealed

    @read_once
    def uptime(self) -> Uptime | None:
        return read_uptime(self.path.parent)

    @property
    def is_hosted(self) -> bool:
        """Say whether players hear of changes by a server, and not only by word of mouth."""
        return bool(self.note("web", "site") or self.uptime)

    @read_once
    def log(self) -> Log:
        return Log(self.database, self.path, self.zone)

    @read_once
    def phase(self) -> Phase:
        row = self._run("SELECT json FROM phase").fetchone()
        with decoding(self.path, "its rules"):
            return Phase.from_dict(json.loads(row[0]))

    def phase_before(self, event: int) -> Phase:
        change = self.log.next_change_of_phase(event)
        return change[0] if change else self.phase

    def put_phase(self, phase: Phase) -> None:
        self._run("UPDATE phase SET json = ?", (as_json(phase),))
        self.phase = phase

    @property
    def rules(self) -> Rules:
        return self.phase.rules

    def has_begun(self) -> bool:
        return self.phase.round > 0

    def winners(self) -> tuple[int, ...]:
        """Give the sides that have won. The game is over if there are any."""
        return self.rules.winners(self.phase.winners, self.living(2)) if self.has_begun() else ()

    def player(self, number: int) -> Player:
        if number not in self._players:
            row = self._run("SELECT json FROM players WHERE id = ?", (number,)).fetchone()
            self._players[number] = self._decoded_player(number, row[0] if row else "")
        return self._players[number]

    def has_player(self, number: int) -> bool:
        return bool(self._run("SELECT 1 FROM players WHERE id = ?", (number,)).fetchone())

    def players(self) -> list[Player]:
        """Give every record but those that were merged, which only the history still names."""
        rows = self._run("SELECT id, json FROM players ORDER BY id")
        self._players = {number: self._decoded_player(number, text) for number, text in rows}
        return [each for each in self._players.values() if each.merged_into is None]

    def all_records(self) -> list[Player]:
        return self._players_where("1")

    def drop_sealed(self) -> None:
        self._run("DELETE FROM sealed")
        self.sealed = None

    def merged(self, number: int) -> Player:
        """Give the record that stands for this one: itself, unless it has been merged."""
        record = self.player(number)
        return record if record.merged_into is None else self.merged(record.merged_into)

    def _players_where(self, condition: str, *values: object) -> list[Player]:
        rows = self._run(f"SELECT id FROM players WHERE {condition}", values).fetchall()
        return [self.player(number) for (number,) in sorted(rows)]

    def people_of(self, side: int) -> list[Player]:
        """Give a team's members, alive or not, or else the player who is that side."""
        record = self.player(side)
        return [record] if record.is_person else self._players_where("team = ?", side)

    def with_code(self, letters: str) -> list[Player]:
        return self._players_where("code = ?", letters) if letters else []

    def due_before(self, moment: float) -> list[Player]:
        """Give the live people whose deadline lies before a time."""
        return self._players_where("deadline < ?", moment)

    def marked(self) -> list[Player]:
        """Give the live people who are wanted, or have a bounty on them."""
        return self._players_where("marked")

    def group_names(self) -> list[str]:
        """Give each group's name, hopping along the index so that no player is read."""
        query = "SELECT min(group_name) FROM players WHERE group_name > ?"
        names = [""]
        while name := self._run(query, (names[-1],)).fetchone()[0]:
            names.append(name)
        return names[1:]

    def fresh_id(self) -> int:
        """Give a number that no record has had, not even one that an undo took away."""
        last = int(self.note("players", "last") or 2 * PLAYERS + self.next_number())
        self.set_note("players", "last", str(last + 1))
        return last + 1

    def _decoded_player(self, number: int, text: str) -> Player:
        with decoding(self.path, f"player {number}"):
            player = Player.from_dict(json.loads(text))
        if player.id != number:
            raise damaged(self.path, f"player {number} has another's record")
        return player

    def called(self, name: str) -> list[Player]:
        """Find players by their name; failing that, a team's or a member's; then a pseudonym.

        The exact spelling decides between namesakes. "Ann Lee (Otters)", as a target is shown,
        finds Ann Lee of that team.
        """
        rows = self._run(
            "SELECT rank, player FROM names WHERE folded = ? ORDER BY rank", (name_key(name),)
        ).fetchall()
        found = [self.player(number) for rank, number in rows if rank == rows[0][0]]
        return [each for each in found if each.name == tidy(name)] or found or self._labelled(name)

    def _labelled(self, label: str) -> list[Player]:
        starts = [label[: bracket.start()] for bracket in re.finditer(r"\(", label[:1000])]
        return [
            each
            for start in starts
            for each in self.bearing(start)
            if name_key(self.label_of(each)) == name_key(label)
        ]

    def label_of(self, person: Player) -> str:
        """Give a name as hunters are shown it: with its team, or with its members."""
        team = self.player(person.side).name
        return person.label if team == person.name else f"{person.name} ({team})"

    def bearing(self, name: str) -> list[Player]:
        """Find every record that answers to a name in any way."""
        return self._players_where(
            "id IN (SELECT player FROM names WHERE folded = ?)", name_key(name)
        )

    def find(self, name: str) -> Player:
        found = self.called(name)
        if len(found) == 1:
            return found[0]
        names = [each.name for each in found or self.players()]
        start = f"{name_key(name)} "
        alike = names if found else [each for each in names if name_key(each).startswith(start)]
        if len(alike) > 1:
            raise InputError(
                f"{quoted(name)} could be {listed(map(quoted, alike), last='or')}. Say which.",
                code="ambiguous_name",
            )
        raise InputError(
            f"nobody is called {quoted(name)}.{did_you_mean(name, alike or names)}",
            code="unknown_name",
        )

    def arcs(self) -> list[tuple[int, int]]:
        return self._run("SELECT hunter, target FROM hunts ORDER BY hunter, target").fetchall()

    def targets_of(self, player: int) -> Collection[int]:
        return [row[0] for row in self._run("SELECT target FROM hunts WHERE hunter = ?", (player,))]

    def hunters_of(self, player: int) -> Collection[int]:
        return [row[0] for row in self._run("SELECT hunter FROM hunts WHERE target = ?", (player,))]

    def group_of(self, player: int) -> str:
        return self.player(player).group

    def avoided_by(self, player: int) -> Collection[int]:
        return self.player(player).avoids

    def living(self, most: int | None = None, start: int = 0) -> list[int]:
        """List live sides in a fixed, scrambled order, going round from a point in it."""
        found: list[int] = []
        for side in (">=", "<"):
            query = (
                f"SELECT id FROM players WHERE alive = 1 AND scrambled {side} ? ORDER BY "
                "scrambled LIMIT ?"
            )
            found += [
                row[0]
                for row in self._run(query, (start, -1 if most is None else most - len(found)))
            ]
        return found

    @property
    def _lists(self) -> HuntLists:
        return HuntLists(self.database, self)

    def arcs_outside(self, group: str) -> Iterator[tuple[int, int]]:
        with decoding(self.path, "a list of hunts"):
            yield from self._lists.read(outside(group))

    def has_list_outside(self, group: str) -> bool:
        return self._lists.is_current(outside(group))

    def clashes(self) -> Iterator[tuple[int, int]]:
        with decoding(self.path, "a list of hunts"):
            yield from self._lists.read(CLASHES)

    def keep_lists(self, groups: Iterable[str]) -> None:
        """List the clashes and the arcs outside these groups now, so that no kill has to."""
        for name in (CLASHES, *map(outside, groups)):
            self._lists.keep(name)

    def put(self, before: Player | None, after: Player | None) -> None:
        """Replace one record by another. None stands for no such player."""
        is_renamed = _names_of(before) != _names_of(after)
        if before and is_renamed:
            query = "DELETE FROM names WHERE folded = ? AND rank = ? AND player = ?"
            self._run_many(query, _names_of(before))
        if is_renamed:
            self._run_many("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", _names_of(after))
        if after:
            self._run("INSERT OR REPLACE INTO players VALUES (?,?,?,?,?,?,?,?,?)", _row_of(after))
            self._players[after.id] = after
        elif before:
            self._run("DELETE FROM players WHERE id = ?", (before.id,))
            self._players.pop(before.id, None)

    def append(self, event: Event, changes: Changes) -> None:
        """Log an event and apply its hunts. Its players and its phase have been put already."""
        self._run_many("DELETE FROM hunts WHERE hunter = ? AND target = ?", changes.dropped)
        self._run_many("INSERT INTO hunts VALUES (?, ?)", changes.added)
        self.log.append(event, changes)
        self._lists.follow(event.number, changes)

    def next_number(self) -> int:
        return self.log.next_number()

    def notes(self, topic: str, *, starting: str = "") -> dict[str, str]:
        """Notes lie outside the log: who was told what, and the private links."""
        query = "SELECT key, value FROM notes WHERE topic = ? AND key >= ? AND key < ?"
        return dict(
            self._run(f"{query} ORDER BY rowid", (topic, starting, starting + "\U0010ffff"))
        )

    def has_notes(self, topic: str) -> bool:
        return bool(self._run("SELECT 1 FROM notes WHERE topic = ? LIMIT 1", (topic,)).fetchone())

    def drop_note(self, topic: str, key: str) -> None:
        self._run("DELETE FROM notes WHERE topic = ? AND key = ?", (topic, key))

    def note(self, topic: str, key: str) -> str | None:
        row = self._run(
            "SELECT value FROM notes WHERE topic = ? AND key = ?", (topic, key)
        ).fetchone()
        return str(row[0]) if row else None

    def key_of_note(self, topic: str, value: str) -> str | None:
        row = self._run(
            "SELECT key FROM notes WHERE topic = ? AND value = ?", (topic, value)
        ).fetchone()
        return str(row[0]) if row else None

    def drop_notes(self, is_dropped: Callable[[str, str], bool]) -> None:
        """Drop the notes that are picked by their topic and key."""
        rows = self._run("SELECT topic, key FROM notes").fetchall()
        picked = [row for row in rows if is_dropped(*row)]
        self._run_many("DELETE FROM notes WHERE topic = ? AND key = ?", picked)

    def set_note(self, topic: str, key: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (topic, key, value))
