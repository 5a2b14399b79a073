"""Lists of the hunts that are hard to find, so that a kill need not search the whole game.

One list holds the clashes. Others each hold the hunts outside a group that is about half of the
players. They are notes that follow from the state: each bears the number of the last event that it
has seen, and is made afresh if it is missing or behind.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Protocol
from zlib import crc32

from ludometry.assassins.draw.target_graph import Arc, TargetGraph, are_apart, is_outside
from ludometry.assassins.game.storage.records import Changes

CLASHES = "hunts that clash"
_OUTSIDE = "hunts outside "
_SEEN = "lists of hunts"
_PAGE = 50


def outside(group: str) -> str:
    """Name the list of the hunts with neither end in a group."""
    return _OUTSIDE + group


class _Game(TargetGraph, Protocol):
    def next_number(self) -> int: ...

    def notes(self, topic: str) -> dict[str, str]: ...

    def set_note(self, topic: str, key: str, value: str) -> None: ...


class HuntLists:
    """A list's name is its topic among the notes, and each of its hunts is a key."""

    def __init__(self, database: sqlite3.Connection, game: _Game) -> None:
        self._database, self._game = database, game

    def is_current(self, name: str) -> bool:
        return name in self._having_seen(self._game.next_number() - 1)

    def keep(self, name: str) -> None:
        """See that a list is up to date. If it is not, this reads the whole game."""
        if not self.is_current(name):
            self._database.execute("DELETE FROM notes WHERE topic = ?", (name,))
            self._add(name, self._game.arcs())
            self._game.set_note(_SEEN, name, str(self._game.next_number() - 1))

    def read(self, name: str) -> Iterator[Arc]:
        """Read a page at a time, since a caller may need only the first hunt."""
        self.keep(name)
        query = "SELECT key FROM notes WHERE topic = ? AND key > ? ORDER BY key LIMIT ?"
        key = ""
        while page := self._database.execute(query, (name, key, _PAGE)).fetchall():
            for (key,) in page:
                _, hunter, target = key.split()
                yield int(hunter), int(target)

    def follow(self, number: int, changes: Changes) -> None:
        """Bring the lists past an event. One that changes who is kept from whom outdates them."""
        if any(
            old and new and (old.group, old.avoids) != (new.group, new.avoids)
            for old, new in changes.players
        ):
            return
        for name in self._having_seen(number - 1):
            gone = ((name, _key(arc)) for arc in changes.dropped)
            self._database.executemany("DELETE FROM notes WHERE topic = ? AND key = ?", gone)
            self._add(name, changes.added)
            self._game.set_note(_SEEN, name, str(number))

    def _having_seen(self, number: int) -> list[str]:
        return [name for name, seen in self._game.notes(_SEEN).items() if seen == str(number)]

    def _add(self, name: str, arcs: Iterable[Arc]) -> None:
        rows = [(name, _key(arc)) for arc in arcs if self._belongs(arc, name)]
        self._database.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, '')", rows)

    def _belongs(self, arc: Arc, name: str) -> bool:
        if name == CLASHES:
            return are_apart(self._game, *arc)
        return is_outside(self._game, arc, name.removeprefix(_OUTSIDE))


def _key(arc: Arc) -> str:
    """Start with a hash, so that the head of a list is not the head of the sign-up sheet."""
    hunter, target = arc
    ends = f"{hunter} {target}"
    return f"{crc32(ends.encode()):08x} {ends}"
