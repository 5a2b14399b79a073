"""Claims and photos. They lie outside the log, so no undo loses what a player sent."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path

from ludometry.assassins.game.storage.damage import decoding
from ludometry.assassins.game.storage.records import UNDECIDED, Claim, as_json
from ludometry.errors import InputError

_BOTH_EXIST = "(SELECT count(*) FROM players WHERE id IN (killer, victim)) = 2"
_MOST_PHOTO_BYTES = 200_000_000


class Claims:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path = database, path

    def _select(self, condition: str, *values: object) -> list[Claim]:
        """Pass over the claims of, and on, anyone whose joining has been undone."""
        query = f"SELECT json FROM claims WHERE ({condition}) AND {_BOTH_EXIST} ORDER BY number"
        rows = self._database.execute(query, values).fetchall()
        with decoding(self._path, "a claim"):
            return [Claim.from_dict(json.loads(text)) for (text,) in rows]

    def all(self) -> list[Claim]:
        return self._select("1")

    def rewrite(self, change: Callable[[Claim], Claim]) -> None:
        """Change every claim, even those of someone whose joining was undone."""
        for (text,) in self._database.execute("SELECT json FROM claims").fetchall():
            self.put(change(Claim.from_dict(json.loads(text))))

    def undecided(self) -> list[Claim]:
        return self._select("undecided = 1")

    def involving(self, person: int) -> list[Claim]:
        return self._select("killer = ? OR victim = ?", person, person)

    def get(self, number: int) -> Claim:
        found = self._select("number = ?", number) if 0 < number < 2**62 else []
        if not found:
            raise InputError(f"there is no claim {number}.", code="no_such_claim", field="claim")
        return found[0]

    def next_number(self) -> int:
        [(last,)] = self._database.execute("SELECT coalesce(max(number), 0) FROM claims")
        return int(last) + 1

    def put(self, claim: Claim) -> Claim:
        row = claim.number, claim.state in UNDECIDED, claim.killer, claim.victim, as_json(claim)
        self._database.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?, ?)", row)
        return claim


def of_claim(number: int, photo: int = 1) -> str:
    return f"claim {number} photo {photo}"


def of_player(number: int) -> str:
    return f"player {number}"


class Photos:
    """A photo's owner is `of_claim` or `of_player`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def has(self, owner: str) -> bool:
        query = "SELECT 1 FROM photos WHERE owner = ?"
        return bool(self._database.execute(query, (owner,)).fetchone())

    def get(self, owner: str) -> bytes | None:
        row = self._database.execute("SELECT jpeg FROM photos WHERE owner = ?", (owner,)).fetchone()
        return bytes(row[0]) if row else None

    def size(self) -> int:
        [(held,)] = self._database.execute("SELECT coalesce(sum(length(jpeg)), 0) FROM photos")
        return int(held)

    def put(self, owner: str, jpeg: bytes) -> None:
        if self.size() + len(jpeg) > _MOST_PHOTO_BYTES:
            message = "this game has no room for more photos. Give a link to it instead."
            raise InputError(message, code="past_limit", field="photo")
        self._database.execute("INSERT OR REPLACE INTO photos VALUES (?, ?)", (owner, jpeg))

    def drop(self, owner: str) -> None:
        self._database.execute("DELETE FROM photos WHERE owner = ?", (owner,))

    def drop_all(self) -> None:
        self._database.execute("DELETE FROM photos")

    def drop_all_of(self, player: int) -> None:
        """Drop a person's photo, and those of the claims by them or on them."""
        query = "SELECT number FROM claims WHERE killer = ? OR victim = ?"
        claims = self._database.execute(query, (player, player)).fetchall()
        self.drop(of_player(player))
        for (number,) in claims:
            self._database.execute("DELETE FROM photos WHERE owner LIKE ?", (f"claim {number} %",))

    def drop_those_of_the_withdrawn(self) -> None:
        """Until the roster is fixed, an undo may bring them back with their photo."""
        present = "SELECT 'player ' || id FROM players"
        self._database.execute(
            f"DELETE FROM photos WHERE owner LIKE 'player %' AND owner NOT IN ({present})"
        )
