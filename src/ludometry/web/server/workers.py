"""Long work runs in processes of its own, so that it holds nobody up and can be stopped.

Each audience has its own pool, so a crowd at one never keeps another waiting. All of them share
one allowance of memory, in which the open tools get what the games leave.
"""

import multiprocessing
import signal
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

import psutil
from anyio import CapacityLimiter, to_thread

from ludometry.core.limits import SERVER_MEGABYTES
from ludometry.core.notices import Listener, Notice, listening
from ludometry.errors import LudometryError
from ludometry.web.server.problems import Refusal

T = TypeVar("T")
Progress = tuple[str, float | None]
LONGEST_TICKET = 64
_MOST_WAITING = 64
_MOST_SECONDS = 120
_WATCH_SECONDS = 0.02


def _serve(pipe: Connection) -> None:
    """A worker's life: take a job, and send back its progress, its notices and how it ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server stops us.
    multiprocessing.current_process().daemon = False  # A playtest may start processes of its own.
    last = 0.0

    def on_progress(task: str, share: float) -> None:
        nonlocal last
        if time.monotonic() > last + 0.1:
            last = time.monotonic()
            pipe.send(("progress", (task, share)))

    listener = Listener(lambda notice: pipe.send(("notice", notice)), on_progress)
    with suppress(EOFError, ConnectionError), listening(listener):
        while True:
            work, arguments = pipe.recv()
            try:
                pipe.send(("done", work(*arguments)))
            except LudometryError as error:
                pipe.send(("refused", error))


def _megabytes(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 1e6
    except psutil.Error:  # It has just ended.
        return 0


class _Worker:
    def __init__(self, pool: "Pool") -> None:
        context = multiprocessing.get_context("spawn")
        self.pool, self.is_busy, self.was_too_large = pool, True, False
        self.pipe, theirs = context.Pipe()
        self._child = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._child.start()
        theirs.close()
        self.process = psutil.Process(self._child.pid)
        if pool.is_low_priority:
            with suppress(psutil.Error):
                if sys.platform == "win32":
                    self.process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
                else:
                    self.process.nice(min(self.process.nice() + 5, 19))

    @property
    def is_alive(self) -> bool:
        return self._child.is_alive()

    def stop(self) -> None:
        with suppress(psutil.Error):
            for started in self.process.children():
                started.kill()
        self._child.kill()
        self._child.join()


class _Processes:
    """All the processes there are. One starts when it is first needed."""

    def __init__(self, most_megabytes: float) -> None:
        self._most_megabytes = most_megabytes
        self._server = psutil.Process()
        self._next_check = 0.0
        self._all: list[_Worker] = []
        self._lock = threading.Lock()

    def acquire(self, pool: "Pool") -> _Worker:
        with self._lock:
            self._all = [each for each in self._all if each.is_busy or each.is_alive]
            for worker in self._all:
                if worker.pool is pool and not worker.is_busy:
                    worker.is_busy = True
                    return worker
            self._all.append(_Worker(pool))
            return self._all[-1]

    def release(self, worker: _Worker, *, is_sound: bool) -> None:
        with self._lock:
            if not is_sound:
                worker.stop()
            worker.is_busy = False

    def keep_within_memory(self) -> None:
        """Stop idle workers first, and then the open tools' work, each the largest first."""
        with self._lock:
            if time.monotonic() < self._next_check:
                return
            self._next_check = time.monotonic() + _WATCH_SECONDS
            sizes = {each: _megabytes(each.process) for each in self._all if each.is_alive}
            excess = _megabytes(self._server) + sum(sizes.values()) - self._most_megabytes
            spare = [each for each in sizes if not each.is_busy or each.pool.is_open]
            for worker in sorted(spare, key=lambda each: (each.is_busy, -sizes[each])):
                if excess > 0:
                    worker.was_too_large = True
                    worker.stop()
                    excess -= sizes[worker]

    def stop_all(self) -> None:
        with self._lock:
            for worker in self._all:
                worker.stop()


@dataclass(eq=False)
class Pool:
    """If it `is_open` to anyone, its work is the first to be stopped when memory is short."""

    processes: _Processes
    progress: dict[str, Progress]
    size: int
    is_low_priority: bool = False
    is_open: bool = False

    def __post_init__(self) -> None:
        self._threads = CapacityLimiter(self.size)
        self._jobs = 0

    async def run(
        self, ticket: str, work: Callable[..., T], *arguments: Any
    ) -> tuple[T, list[Notice]]:
        """Give the result of a module-level function, and its notices."""
        if self._jobs >= self.size + _MOST_WAITING:
            raise Refusal("the server is busy. Try again in a moment.", code="busy")
        self._jobs += 1
        self.progress[ticket] = "Waiting", None
        try:
            job = work, arguments
            result, notices = await to_thread.run_sync(self._do, ticket, job, limiter=self._threads)
            return cast("T", result), notices
        finally:
            self._jobs -= 1
            self.progress.pop(ticket, None)

    def _do(self, ticket: str, job: object) -> tuple[Any, list[Notice]]:
        worker, ending = self.processes.acquire(self), None
        notices: list[Notice] = []
        try:
            self.progress[ticket] = "Working", None
            worker.pipe.send(job)
            ending, value = self._follow(worker, ticket, notices)
        except (EOFError, OSError):
            if worker.was_too_large:
                message = "this needs more memory than the server can spare. Try a smaller one."
                raise Refusal(message, code="past_limit", status=503) from None
            raise Refusal("the work failed, perhaps for lack of memory.") from None
        finally:
            self.processes.release(worker, is_sound=ending is not None)
        if ending == "refused":
            raise value
        return value, notices

    def _follow(self, worker: _Worker, ticket: str, notices: list[Notice]) -> tuple[str, Any]:
        """Pass a job's progress and notices on until it ends, and say how it ended."""
        end = time.monotonic() + _MOST_SECONDS
        while time.monotonic() < end:
            self.processes.keep_within_memory()
            if not worker.pipe.poll(_WATCH_SECONDS):
                continue
            kind, value = worker.pipe.recv()
            if kind == "progress":
                self.progress[ticket] = value
            elif kind == "notice":
                notices.append(value)
            else:
                return kind, value
        message = f"this took over {_MOST_SECONDS} seconds and was stopped."
        raise Refusal(message, code="took_too_long")


class Workers:
    """`progress` holds the task and the share done, under each ticket that a client gave."""

    def __init__(self, most_megabytes: float = SERVER_MEGABYTES) -> None:
        self.progress: dict[str, Progress] = {}
        self._processes = processes = _Processes(most_megabytes)
        self.umpire = Pool(processes, self.progress, size=2)
        self.watchers = Pool(processes, self.progress, size=2, is_low_priority=True)
        self.senders: dict[str, Pool] = defaultdict(
            lambda: Pool(processes, self.progress, size=1, is_low_priority=True)
        )
        self.photos = Pool(processes, self.progress, size=1, is_low_priority=True, is_open=True)
        self.questions = Pool(processes, self.progress, size=2, is_low_priority=True, is_open=True)
        self.uploads = Pool(processes, self.progress, size=1, is_low_priority=True, is_open=True)

    def close(self) -> None:
        self._processes.stop_all()
