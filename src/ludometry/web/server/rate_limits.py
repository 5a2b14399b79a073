"""Rate limits, which keep the server's one thread mostly idle, so that a kill finds it free.

Turning a flood away is no help, since a refusal costs as much as a cached page and is retried at
once. So each kind of request has a rate of its own, and whatever comes faster waits its turn.
While a kill is being recorded, all the others wait.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

from ludometry.web.server.problems import Refusal

_MOST_WAITING = 1000  # More than there can be connections, so only clients that hung up count.
_LONGEST_HOLD = 0.25


class Priority:
    """Holds other requests back while urgent ones are served, but never for long."""

    def __init__(self) -> None:
        self._urgent = 0
        self._clear: anyio.Event | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._urgent += 1
        self._clear = clear = self._clear or anyio.Event()
        try:
            yield
        finally:
            self._urgent -= 1
            if not self._urgent:
                self._clear = None
                clear.set()

    async def wait_for_urgent(self) -> None:
        if self._clear:
            with anyio.move_on_after(_LONGEST_HOLD):
                await self._clear.wait()


class RateLimit:
    """Lets `rate` units through each second, after a first `burst` that does not wait."""

    def __init__(self, priority: Priority, *, rate: float, burst: float) -> None:
        self._priority = priority
        self._rate, self._head_start = rate, burst / rate
        self._free_at = -self._head_start
        self._waiting = 0

    async def wait(self, units: float = 1) -> None:
        if self._waiting >= _MOST_WAITING:
            raise Refusal("the server is busy. Try again in a moment.", code="busy")
        now = time.monotonic()
        self._free_at = max(self._free_at, now - self._head_start) + units / self._rate
        self._waiting += 1
        try:
            if self._free_at > now:
                await anyio.sleep(self._free_at - now)
            await self._priority.wait_for_urgent()
        finally:
            self._waiting -= 1


class RateLimits:
    """The umpire, and a player who reports a kill, use none of these."""

    def __init__(self) -> None:
        self.kills = kills = Priority()
        self.players = RateLimit(kills, rate=200, burst=200)
        self.watchers = RateLimit(kills, rate=100, burst=50)
        self.pages = RateLimit(kills, rate=100, burst=100)
        self.tools = RateLimit(kills, rate=50, burst=50)
        self.mistakes = RateLimit(kills, rate=50, burst=100)
        self.uploaded_bytes = RateLimit(kills, rate=30e6, burst=2e6)
        self.discarded_bytes = RateLimit(kills, rate=15e6, burst=2e6)
