"""Hot loops that run as plain Python on small input and compiled, on all cores, on large.

Import this only from modules that hold kernels: it loads Numba.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from ludometry.core.budget import Deadline
from ludometry.core.notices import notify

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call this function. It may not allocate arrays.

    Keep it in their file, unless it will never change: the cache watches only that file.
    """
    return cast("Callable[P, R]", register_jitable(forceinline=True, _nrt=False)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Announces a compile, and keeps it off the clock. A kernel's helpers compile inside it."""

    said = False
    _depth = 0
    _began = 0.0

    def on_start(self, _: Any) -> None:
        if not self._depth:
            self._began = time.monotonic()
        self._depth += 1
        if not self.said:
            self.said = True
            notify(
                "Compiling a fast routine. This can take 15 seconds, the first time only.",
                "compiling",
            )

    def on_end(self, _: Any) -> None:
        self._depth -= 1
        if not self._depth:
            Deadline.excuse(time.monotonic() - self._began)


class Kernel(Generic[P, R]):
    """A function in the subset of Python that Numba compiles, with the same results both ways."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function
        self.__doc__ = function.__doc__
        self._compile = numba.njit(nogil=True, error_model="numpy")
        try:
            self._fast = numba.njit(nogil=True, cache=True, error_model="numpy")(function)
        except RuntimeError:  # There is no writable folder for the cache.
            self._fast = self._compile(function)

    def fast(self, *arguments: P.args, **options: P.kwargs) -> R:
        known = len(self._fast.signatures)
        with nullcontext() if known else event.install_listener("numba:compile", _CompileNotice()):
            try:
                return cast("R", self._fast(*arguments, **options))
            except OSError:
                # Kernels touch no file, so this is the cache, and the kernel has not run. Numba
                # keeps what it compiled and could not save. With none, the cache is unreadable.
                if len(self._fast.signatures) == known:
                    self._fast = self._compile(self.plain)
                return cast("R", self._fast(*arguments, **options))

    def choose(self, *, small: bool) -> Callable[P, R]:
        """Spare small input the wait for a compile."""
        return self.plain if small and not self._fast.signatures else self.fast


def cores() -> int:
    """Count the cores to use. LUDOMETRY_THREADS overrides the count."""
    if (wanted := os.environ.get("LUDOMETRY_THREADS", "")).isdecimal():
        return max(1, int(wanted))
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def in_parallel(work: Callable[[T], R], pieces: Iterable[T]) -> Iterator[R]:
    """Do short pieces of compiled work on all cores, and yield the results in order.

    Pieces are taken only as they are needed, so a caller may stop at any time. The first runs
    alone, so that a compile happens once and is announced.
    """
    remaining = iter(pieces)
    for first in remaining:
        yield work(first)
        break
    threads = cores()
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for piece in remaining:
                pending.append(pool.submit(work, piece))
                if len(pending) > 2 * threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
