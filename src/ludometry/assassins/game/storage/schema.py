"""The tables of a game file: those of format 1, and the steps from each format to the next.

A new game takes the same steps as an old one, so the two cannot differ. To change the format, raise
`VERSION` and add a step to `MIGRATIONS`. A step gets the database inside a transaction, so it must
not commit, which `executescript` would. It uses no record class, since those will move on.
"""

import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import Any

from ludometry.assassins.draw.rosters.cells import group_key
from ludometry.core.words import keyword, name_key

VERSION = 3
APPLICATION = int.from_bytes(b"ludo", "big")
FORMAT_1 = """
CREATE TABLE settings (json TEXT NOT NULL);
CREATE TABLE events (
    number INTEGER PRIMARY KEY, time REAL NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
    subjects TEXT NOT NULL, actor INTEGER, cancels INTEGER, changes TEXT NOT NULL);
CREATE INDEX cancelling ON events (cancels);
CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'append only'); END;
CREATE TABLE players (id INTEGER PRIMARY KEY, alive INTEGER, scrambled INTEGER, json TEXT);
CREATE INDEX living ON players (alive, scrambled);
CREATE TABLE names (folded TEXT, rank INTEGER, player INTEGER, PRIMARY KEY (folded, rank, player));
CREATE TABLE hunts (hunter INTEGER, target INTEGER, PRIMARY KEY (hunter, target)) WITHOUT ROWID;
CREATE INDEX hunted ON hunts (target);
CREATE TABLE notes (topic TEXT, key TEXT, value TEXT, PRIMARY KEY (topic, key));
CREATE INDEX noted ON notes (topic, value);
"""
_ADDED_IN_2 = """
CREATE TABLE phase (json TEXT NOT NULL);
CREATE TABLE sealed (json TEXT NOT NULL);
ALTER TABLE events ADD COLUMN happened REAL;
CREATE TABLE concerns (player INTEGER, event INTEGER, PRIMARY KEY (player, event)) WITHOUT ROWID;
CREATE INDEX kinds ON events (kind);
ALTER TABLE players ADD COLUMN team INTEGER;
ALTER TABLE players ADD COLUMN code TEXT;
ALTER TABLE players ADD COLUMN deadline INTEGER;
ALTER TABLE players ADD COLUMN marked INTEGER;
ALTER TABLE players ADD COLUMN group_name TEXT;
CREATE INDEX teams ON players (team) WHERE team IS NOT NULL;
CREATE INDEX codes ON players (code);
CREATE INDEX deadlines ON players (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX marks ON players (marked) WHERE marked;
CREATE INDEX group_names ON players (group_name);
CREATE TABLE claims (
    number INTEGER PRIMARY KEY, undecided INTEGER, killer INTEGER, victim INTEGER, json TEXT);
CREATE INDEX undecided ON claims (undecided);
CREATE INDEX claims_by ON claims (killer);
CREATE INDEX claims_on ON claims (victim);
CREATE TABLE photos (owner TEXT PRIMARY KEY, jpeg BLOB NOT NULL)
"""


def _to_format_2(database: sqlite3.Connection) -> None:
    """Rules and the sealed draw move out of the settings, and players and events get indexes."""
    for statement in _ADDED_IN_2.split(";"):
        database.execute(statement)
    for (text,) in database.execute("SELECT json FROM settings").fetchall():
        settings = json.loads(text)
        rules = {key: settings.pop(key) for key in ("targets", "deadline_days", "deadline_time")}
        rules["after_kill"] = settings.pop("rule")
        [(draws,)] = database.execute("SELECT count(*) FROM events WHERE kind = 'draw'")
        phase = {"rules": rules, "round": draws}
        if sealed := settings.pop("sealed"):
            database.execute("INSERT INTO sealed VALUES (?)", (json.dumps(sealed),))
        database.execute("UPDATE settings SET json = ?", (json.dumps(settings),))
        database.execute("INSERT INTO phase VALUES (?)", (json.dumps(phase),))
    for number, text in database.execute("SELECT id, json FROM players").fetchall():
        player = json.loads(text)
        deadline = player["deadline"] if player["alive"] else None
        database.execute(
            "UPDATE players SET code = ?, deadline = ?, group_name = ? WHERE id = ?",
            (player["code"].replace("-", ""), deadline, player["group"], number),
        )
    for number, text in database.execute("SELECT number, changes FROM events").fetchall():
        rows = [(player, number) for player in _concerned_in_format_1(json.loads(text))]
        database.executemany("INSERT INTO concerns VALUES (?, ?)", rows)


def _concerned_in_format_1(changes: dict[str, Any]) -> set[int]:
    records = {each["id"] for pair in changes["players"] for each in pair if each}
    return records | {hunter for hunter, _ in (*changes["added"], *changes["dropped"])}


Record = dict[str, Any]
_SIGNED_UP_AGAIN = re.compile(r"(.+) \(signed up again\)( \d+)?")
_ASKS_TO_JOIN = re.compile(r"Asks to join '(.+)'( \d+)?")
_GUESSED_DETAIL = re.compile(r"\b(address|room|notes?|photo|picture|water weapons?)\b")
_NEVER_GUESSED = re.compile(r"\b(e ?mail|umpires?|private|medical|emergency|parents?)\b")


def _to_format_3(database: sqlite3.Connection) -> None:
    """Names are compared by `name_key`, evidence is a list, and guessed details are hidden.

    Events hold facts in place of a sentence, and every game has a preset. None is erased unasked.
    """
    for (text,) in database.execute("SELECT json FROM phase").fetchall():
        if hidden := _guessed_details(json.loads(text)["rules"]):
            note = "umpires", "hidden details", json.dumps(hidden)
            database.execute("INSERT INTO notes VALUES (?, ?, ?)", note)
    _rewrite_records(database)
    database.execute("DELETE FROM notes WHERE topic LIKE 'hunts %' OR topic = 'lists of hunts'")
    database.execute("DELETE FROM names")
    for (text,) in database.execute("SELECT json FROM players").fetchall():
        player = json.loads(text)
        names = [(player["name"], int(player.get("role") == "team")), (player["pseudonym"], 2)]
        names += [(name, 1) for name, _ in player["members"]]
        rows = [(name_key(name), rank, player["id"]) for name, rank in names]
        database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", rows)
    for number, text in database.execute("SELECT number, json FROM claims").fetchall():
        claim = json.loads(text)
        sent = {key: claim.pop(key) for key in ("note", "link")}
        sent["photo"] = 1 if claim.pop("has_photo") else None
        claim["evidence"] = [sent | {"sent": claim["filed"]}] if any(sent.values()) else []
        database.execute("UPDATE claims SET json = ? WHERE number = ?", (json.dumps(claim), number))
    database.execute("UPDATE photos SET owner = owner || ' photo 1' WHERE owner LIKE 'claim %'")


def _guessed_details(rules: Record) -> list[str]:
    """Format 2 does not say who chose a detail, so these are all that it would have guessed."""
    headings = rules.get("details", ()) if rules.get("preset") == "guild" else ()
    return [
        heading
        for heading, words in zip(headings, map(keyword, headings), strict=True)
        if words not in ("address", "notes")
        and _GUESSED_DETAIL.search(words)
        and not _NEVER_GUESSED.search(words)
    ]


def _phase_in_format_3(phase: Record) -> Record:
    rules, hidden = phase["rules"], _guessed_details(phase["rules"])
    shown = [heading for heading in rules.get("details", ()) if heading not in hidden]
    set_now = {"details": shown, "preset": rules.get("preset") or "paranoia", "erase_days": None}
    return phase | {"rules": {"mail": False} | rules | set_now}


def _player_in_format_3(player: Record) -> Record:
    """Format 2 marked a clash at the sign-up in the name itself."""
    player = player | {"group": group_key(player.get("group_name") or player["group"])}
    if marked := _ASKS_TO_JOIN.fullmatch(player["name"]):
        player |= {"asks_for": marked[1], "name": player["members"][0][0]}
    if marked := _SIGNED_UP_AGAIN.fullmatch(player["name"]):
        player["given_name"] = marked[1]
    return player


def _facts_in_format_3(kind: str, sentence: str, names: list[str | None]) -> Record:
    """Only the facts that the game acts on are recovered. Any other event keeps its sentence."""
    if kind == "announce":
        return {"type": "Announced", "message": sentence}
    if kind == "remove" and sentence.endswith(" missed the deadline."):
        return {"type": "Removed", "names": names, "missed_deadline": True}
    if kind == "rules" and sentence.startswith("The sign-up "):
        return {"type": "SignUpsSet", "are_open": sentence.endswith("opened.")}
    return {"type": "AsWorded", "text": sentence}


def _rewrite_records(database: sqlite3.Connection) -> None:
    """Change every player and phase, in the log too, so that no undo brings an old one back."""
    player, phase = _player_in_format_3, _phase_in_format_3
    for table, change in (("players", player), ("phase", phase)):
        for row, text in database.execute(f"SELECT rowid, json FROM {table}").fetchall():
            changed = json.dumps(change(json.loads(text)))
            database.execute(f"UPDATE {table} SET json = ? WHERE rowid = ?", (changed, row))
    [(trigger,)] = database.execute("SELECT sql FROM sqlite_master WHERE name = 'no_update'")
    database.execute("DROP TRIGGER no_update")
    database.execute("ALTER TABLE events RENAME COLUMN text TO facts")
    query = "SELECT number, kind, facts, subjects, changes FROM events"
    for number, kind, sentence, subjects, text in database.execute(query).fetchall():
        changes = json.loads(text)
        names = {new["id"]: new["name"] for _, new in changes["players"] if new}
        facts = _facts_in_format_3(kind, sentence, [names.get(at) for at in json.loads(subjects)])
        changes["players"] = [
            [each and player(each) for each in pair] for pair in changes["players"]
        ]
        changes["phase"] = changes.get("phase") and list(map(phase, changes["phase"]))
        query = "UPDATE events SET facts = ?, changes = ? WHERE number = ?"
        database.execute(query, (json.dumps(facts), json.dumps(changes), number))
    database.execute(trigger)


MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _to_format_2, 2: _to_format_3}


def has_its_columns(database: sqlite3.Connection) -> bool:
    """Say whether the tables are defined as in a new game, which SQLite's own check does not."""
    query = """SELECT t.name, c.name, c.type, c.pk
        FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"""
    with closing(sqlite3.connect(":memory:")) as new:
        new.executescript(FORMAT_1)
        for step in MIGRATIONS.values():
            step(new)
        return set(new.execute(query)) <= set(database.execute(query))
