"""Where the copies of a game are that we made, so that what is erased leaves them too."""

import glob
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ludometry.assassins.game.storage.facts import Kind
from ludometry.assassins.game.storage.file import compact, copy_game, transaction
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import InputError, LudometryError

_NOTED = "copies"


def server_folder(game: Path) -> Path:
    return game.parent / "backups" / game.stem


def make_copy(game: Path, copy: Path) -> None:
    """Copy a game to a place of the umpire's choice, and note where that is."""
    copy_game(game, copy)
    with suppress(InputError), transaction(game, writing=True) as store:  # It may be read-only.
        store.set_note(_NOTED, str(copy.resolve()), "")


def _older_formats(game: Path) -> list[Path]:
    return list(game.parent.glob(f"{glob.escape(game.name)}.format-*"))


def _copies(game: Path) -> list[Path]:
    """A noted place is passed over if another file has taken it."""
    with transaction(game) as store:
        noted, settings = map(Path, store.notes(_NOTED)), store.settings
    found = [
        *server_folder(game).glob("*.game"),
        *game.parent.glob(f"{glob.escape(game.name)}.backup-*"),
    ]
    for path in noted:
        with suppress(InputError), transaction(path) as store:
            found += [path] if store.settings == settings else []
    return sorted({path.resolve() for path in found} - {game.resolve()})


def _delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot delete {path}: {error.strerror}.", code="cannot_write") from None


def _erasures(game: Path) -> int:
    with transaction(game) as store:
        return len(list(store.log.of_kind(Kind.FORGET, Kind.ERASE)))


def make_servers_copy(game: Path, copy: Path) -> None:
    """A copy that was under way while something was erased, or the game deleted, is not kept."""
    before, is_current = _erasures(game), False
    copy_game(game, copy)
    try:
        is_current = _erasures(game) == before
    finally:
        if not is_current:
            _delete(copy)


@contextmanager
def erasing_from_copies(game: Path, erase: Callable[[Store], object]) -> Iterator[None]:
    """Surround the erasing in the game itself. The copies come first, so that a retry finds them.

    One that cannot be changed is deleted, as are those from before an upgrade or made meanwhile.
    """
    for copy in (copies := _copies(game)):
        try:
            with transaction(copy, writing=True, keeping_old=False) as store:
                erase(store)
            compact(copy)
        except LudometryError:
            _delete(copy)
    yield
    for stale in {*_older_formats(game), *_copies(game)}.difference(copies):
        _delete(stale)
    compact(game)


def delete_with_copies(game: Path) -> list[Path]:
    """The game goes last, so that a failure can be tried again. Give what was deleted."""
    paths = [*_copies(game), *_older_formats(game), game]
    for path in paths:
        _delete(path)
    for folder in (server_folder(game), server_folder(game).parent):
        with suppress(OSError):  # It holds something that is not ours.
            folder.rmdir()
    return paths
