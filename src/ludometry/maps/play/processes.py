"""The processes in which games in plain Python are played.

They all hash text alike, so that a game which loops over a set of names repeats with its seed.
"""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from ludometry.core.compiled import cores
from ludometry.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
_HASH_SEED = "6640"  # As on Dask's workers.
_MOST_SECONDS = 180  # A loop in compiled code may keep a worker's own watchdog from running.


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The caller stops us.
    os.dup2(2, 1)  # What a game prints must not spoil the command's output.


def in_processes(work: Callable[[T], R], pieces: Iterable[T]) -> Iterator[R]:
    """Do pieces of work on all cores, and yield the results in order. A failure stops them all."""
    from loky import BrokenProcessPool, get_reusable_executor

    pool = get_reusable_executor(cores(), initializer=_prepare, env={"PYTHONHASHSEED": _HASH_SEED})
    futures = [pool.submit(work, piece) for piece in pieces]
    try:
        for future in futures:
            yield future.result(_MOST_SECONDS)
    except TimeoutError:
        message = f"the game has not answered for {_MOST_SECONDS} seconds, so it was stopped."
        raise InputError(message, code="game_failed", field="game") from None
    except BrokenProcessPool:
        message = "the game ended the process that played it, perhaps for lack of memory."
        raise InputError(message, code="game_failed", field="game") from None
    finally:
        if not all(future.done() for future in futures):
            pool.shutdown(kill_workers=True)
