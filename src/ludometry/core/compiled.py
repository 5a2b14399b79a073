"""Hot loops that run as plain Python on small input and compiled, on all cores, on large.

Numba is loaded only when a kernel first runs compiled.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

_new_helpers: list[Callable[..., Any]] = []
_FIRST_CALL = threading.Lock()


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let kernels call this function. It may not allocate arrays.

    The cache watches only the kernel's file. So keep it there, unless it will never change or the
    kernel holds its checksum, as conquest's does.
    """
    _new_helpers.append(function)
    return function


class Kernel(Generic[P, R]):
    """A function in the subset of Python that Numba compiles, with the same results both ways."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function
        self.__doc__ = function.__doc__
        self._fast: Any = None

    @property
    def _is_ready(self) -> bool:
        return bool(self._fast and self._fast.signatures)

    def fast(self, *arguments: P.args, **options: P.kwargs) -> R:
        if self._is_ready:
            return cast("R", self._fast(*arguments, **options))
        from ludometry.core import jit

        with _FIRST_CALL:
            while _new_helpers:
                jit.add_helper(_new_helpers.pop())
            self._fast = self._fast or jit.jitted(self.plain)
        with jit.announcing():
            return cast("R", self._fast(*arguments, **options))

    def choose(self, *, small: bool) -> Callable[P, R]:
        """Spare small input the wait for a compile."""
        return self.plain if small and not self._is_ready else self.fast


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
