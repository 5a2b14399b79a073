"""One run at a time mails a game's players, so that nobody is mailed twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ludometry.assassins.game.storage.file import transaction
from ludometry.errors import InputError

_NOTE = "mail run", "process"


def _mark(pid: int | None = None) -> str | None:
    """Tell a live process from any other that has had its number. The default is this one."""
    import psutil

    try:
        process = psutil.Process(pid)
        has_ended = process.status() == psutil.STATUS_ZOMBIE
        return None if has_ended else f"{process.pid} {process.create_time()}"
    except psutil.Error:
        return None


def _is_running(mark: str) -> bool:
    pid = mark.partition(" ")[0]
    return pid.isdecimal() and _mark(int(pid)) == mark


@contextmanager
def only_run(path: Path) -> Iterator[None]:
    """The game notes which process is mailing, so one that was killed blocks nothing."""
    with transaction(path, writing=True) as store:
        if _is_running(store.note(*_NOTE) or ""):
            raise InputError(
                "this game's mail is being sent already. Try again when that run has ended.",
                code="mail_stopped",
            )
        store.set_note(*_NOTE, _mark() or "")
    try:
        yield
    finally:
        with transaction(path, writing=True) as store:
            store.set_note(*_NOTE, "")
