"""Making, opening and upgrading a game file. docs/assassins/game-format.md describes it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from ludometry.assassins.game.storage import schema
from ludometry.assassins.game.storage.damage import damaged, decoding
from ludometry.assassins.game.storage.records import Phase, Settings, as_json
from ludometry.assassins.game.storage.store import Store
from ludometry.core.notices import notify
from ludometry.core.versions import steps_between
from ludometry.core.words import tidy
from ludometry.errors import InputError
from ludometry.files.writing import scratch_beside, sync_folder

_WAIT_SECONDS = 60
_MOST_PHOTOS_COPIED = 10_000_000  # Bytes.


@contextmanager
def transaction(path: Path, *, writing: bool = False, keeping_old: bool = True) -> Iterator[Store]:
    """Open a game. Writers take turns, and either all of a transaction is kept or none of it.

    An older format is upgraded, and unless it is itself a copy, a copy of it is kept.
    """
    with _connected(path) as database, ExitStack() as stack:
        if _version(database, path) != schema.VERSION:
            if writing or _is_writable(path):
                _upgrade_file(database, path, keeping_old)
            else:  # An old game that may not be changed is upgraded in memory, each time.
                database = stack.enter_context(closing(_copy_in_memory(database)))
                _migrate(database, path)
        if writing:
            _make_durable(database)
            database.execute("PRAGMA secure_delete = ON")  # A dropped photo leaves no trace.
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        with _suspecting(database, path):
            yield Store(database, path)
        database.execute("COMMIT")


@contextmanager
def snapshot(path: Path) -> Iterator[Store]:
    """Read a whole game from a copy in memory, so that no kill waits while it is decoded."""
    with transaction(path) as store:
        if store.photos.size() > _MOST_PHOTOS_COPIED:  # The copy would be the longer wait.
            yield store
            return
        copy = _copy_in_memory(store.database)
    with _explaining(path), closing(copy), _suspecting(copy, path):
        yield Store(copy, path)


@contextmanager
def _connected(path: Path, *, called: Path | None = None) -> Iterator[sqlite3.Connection]:
    """A file that is being built aside is `called` by its future name in messages."""
    if not os.path.isfile(path):  # noqa: PTH113 (this one never raises)
        raise InputError(f"there is no game {path}. Check the name.", code="no_such_game")
    with _explaining(called or path):
        address = sqlite_address(path.resolve())
        database = sqlite3.connect(address, _WAIT_SECONDS, uri=True, isolation_level=None)
        with closing(database):
            yield database


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    """Turn what SQLite says about the file into our errors. Any other error passes as it is."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise InputError(
            f"cannot use {path}: {error}. Nothing was changed.", code="game_unusable"
        ) from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:  # Its subclasses blame a query, not the file.
            raise
        raise damaged(path, str(error)) from error


@contextmanager
def _suspecting(database: sqlite3.Connection, path: Path) -> Iterator[None]:
    """A damaged index gives wrong answers in silence, so on a surprise the file is checked."""
    try:
        yield
    except (LookupError, RuntimeError, StopIteration, TypeError, sqlite3.IntegrityError) as error:
        if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise damaged(path, tidy(verdict)) from error
        if not schema.has_its_columns(database):
            raise damaged(path, "its tables have changed") from error
        raise


def sqlite_address(path: PurePath) -> str:
    r"""Give the URI that opens an existing file. SQLite takes no host, so a share's is in the path.

    >>> from pathlib import PureWindowsPath
    >>> sqlite_address(PureWindowsPath(r"\\server\share\my game"))
    'file:////server/share/my%20game?mode=rw'
    >>> sqlite_address(PureWindowsPath(r"C:\games\50%?.game"))
    'file:///C:/games/50%25%3F.game?mode=rw'
    """
    text = path.as_posix()
    rooted = text if text.startswith("/") else f"/{text}"
    return f"file://{quote(os.fsencode(rooted), safe='/:')}?mode=rw"


def _make_durable(database: sqlite3.Connection) -> None:
    """A commit is the journal's removal, which only EXTRA syncs. macOS also needs its full sync."""
    database.execute("PRAGMA synchronous = EXTRA")
    database.execute("PRAGMA fullfsync = ON")


def _version(database: sqlite3.Connection, path: Path) -> int:
    try:
        application = database.execute("PRAGMA application_id").fetchone()[0]
        database.execute("SELECT 1 FROM sqlite_master LIMIT 0")  # This parses the tables' names.
    except UnicodeDecodeError as error:
        raise damaged(path, "its tables cannot be read") from error
    if application != schema.APPLICATION:
        raise InputError(f"{path} is not a game file.", code="bad_file")
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def _copy_in_memory(database: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    database.backup(copy)
    return copy


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    found = _version(database, path)
    for step in steps_between(found, schema.VERSION, schema.MIGRATIONS, str(path)):
        with decoding(path, "a record of its old format"):
            step(database)
    database.execute(f"PRAGMA user_version = {schema.VERSION}")


def _upgrade_file(database: sqlite3.Connection, path: Path, keeping_old: bool) -> None:
    """Keep a copy, then take all steps as one transaction, so that a failure changes nothing."""
    _make_durable(database)
    database.execute("BEGIN IMMEDIATE")
    found = _version(database, path)  # Another process may have got here first.
    if steps_between(found, schema.VERSION, schema.MIGRATIONS, str(path)):
        kept = _free_name(path.with_name(f"{path.name}.format-{found}"))
        if keeping_old:
            copy_game(path, kept)
        _migrate(database, path)
        if keeping_old:
            notify(f"{path} was upgraded to format {schema.VERSION}. {kept} is the game as it was.")
    database.execute("COMMIT")


def _free_name(wanted: Path) -> Path:
    path, number = wanted, 1
    while os.path.lexists(path):
        number += 1
        path = wanted.with_name(f"{wanted.name}-{number}")
    return path


def compact(path: Path) -> None:
    """Write a game afresh, so that nothing which was deleted lingers in its free pages."""
    with _connected(path) as database:
        database.execute("VACUUM")


def copy_game(path: Path, copy: Path) -> None:
    """Copy a game as it stands between two events, even while it is being played."""
    refuse_to_overwrite(copy)
    with _connected(path) as original:
        _version(original, path)
        taken = _copy_in_memory(original)  # So the game is not locked while the disk is written.
    with _explaining(path), closing(taken):
        if (verdict := taken.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise damaged(path, tidy(verdict))
        with _new_file(copy) as scratch, _connected(scratch, called=copy) as target:
            taken.backup(target)


@contextmanager
def creating(path: Path, settings: Settings, phase: Phase) -> Iterator[Store]:
    with _new_file(path) as scratch:
        with _connected(scratch, called=path) as database:
            database.executescript(
                f"PRAGMA application_id = {schema.APPLICATION};"
                f"PRAGMA user_version = 1; BEGIN; {schema.FORMAT_1}"
            )
            _migrate(database, path)
            database.execute("INSERT INTO settings VALUES (?)", (as_json(settings),))
            database.execute("INSERT INTO phase VALUES (?)", (as_json(phase),))
            database.execute("COMMIT")
        with transaction(scratch, writing=True) as store:
            yield store


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists already, and is never overwritten. Choose another name.",
            code="would_overwrite",
        )


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """Build a file aside, and give it its name only when it is whole and the name is still free."""
    with scratch_beside(path) as scratch:
        scratch.touch(0o600)
        yield scratch
        try:
            os.link(scratch, path)
        except OSError:  # The name is taken, or this file system has no links.
            refuse_to_overwrite(path)
            path.touch(exist_ok=False)
            scratch.replace(path)
    sync_folder(path.parent)
