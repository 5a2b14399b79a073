"""A bound on open connections, so that silent or stalled ones cannot lock players out.

When the server is full, a new connection replaces the anonymous one that has been quiet longest.
"""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, cast

import uvicorn
from starlette.types import ASGIApp

_MOST_CONNECTIONS = 700
_SPARE_FILES = 300  # For games, uploads, workers, and connections accepted but not yet counted.
_IDLE_SECONDS = 10
_ACCEPTED_AT_ONCE = 16
_QUEUED_BY_THE_SYSTEM = 4096


class Connection(asyncio.Protocol):
    """Stands between a socket and the protocol that speaks `http` on it, and passes all on.

    `Admission` finds it in each request's state.
    """

    most = _MOST_CONNECTIONS
    # Both are ordered from the quietest to the one that was heard from last.
    _anonymous: ClassVar[dict["Connection", None]] = {}
    _authenticated: ClassVar[dict["Connection", None]] = {}
    _transport: asyncio.Transport

    def __init__(
        self, http: Callable[..., asyncio.Protocol], *, app_state: dict[str, Any], **arguments: Any
    ) -> None:
        self._http = http(app_state=app_state | {"connection": self}, **arguments)
        self._idle_timer: asyncio.TimerHandle | None = None
        self._requests = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._http.connection_made(transport)
        if len(self._anonymous) + len(self._authenticated) >= self.most:
            holds_over_half = len(self._authenticated) > self.most // 2
            kind = self._authenticated if holds_over_half else self._anonymous
            quietest = next(iter(kind))
            del kind[quietest]
            quietest._transport.abort()
        self._anonymous[self] = None
        self._start_idling()

    def data_received(self, data: bytes) -> None:
        for kind in (self._anonymous, self._authenticated):
            if self in kind:
                kind[self] = kind.pop(self)
        self._http.data_received(data)

    def eof_received(self) -> bool | None:
        return self._http.eof_received()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._anonymous.pop(self, None)
        self._authenticated.pop(self, None)
        self._stop_idling()
        self._http.connection_lost(exc)

    def mark_authenticated(self) -> None:
        """Note that this is the umpire or a player, whom anonymous connections cannot displace."""
        if self in self._anonymous:
            self._authenticated[self] = self._anonymous.pop(self)

    @contextmanager
    def serving(self) -> Iterator[None]:
        self._requests += 1  # The next request may begin just before the last one ends.
        self._stop_idling()
        try:
            yield
        finally:
            self._requests -= 1
            if not (self._requests or self._transport.is_closing()):
                self._start_idling()

    def _start_idling(self) -> None:
        """Only a whole request stops this clock, so headers sent a letter at a time do not."""
        loop = asyncio.get_running_loop()
        self._idle_timer = loop.call_later(_IDLE_SECONDS, self._transport.close)

    def _stop_idling(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # asyncio has one number for both, and would accept a whole queue before any is counted.
        for listener in sockets or ():
            listener.listen(_QUEUED_BY_THE_SYSTEM)


def _connection_limit() -> int:
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    import resource

    wanted = _MOST_CONNECTIONS + _SPARE_FILES
    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= allowed < wanted:  # A negative number stands for no limit.
        allowed = min(wanted, ceiling) if ceiling >= 0 else wanted
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, ceiling))
        return max(allowed - _SPARE_FILES, allowed // 4)
    return _MOST_CONNECTIONS


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Requests that are still waiting when the server stops are cancelled, which is no fault."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted."""
    Connection.most = _connection_limit()
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        loop="asyncio",
        backlog=_ACCEPTED_AT_ONCE,
        access_log=False,  # A player's link is their password.
        log_level="error",  # Its warnings are about malformed requests, which anyone can send.
        timeout_graceful_shutdown=3,
    )
    config.load()
    wrapped = partial(Connection, config.http_protocol_class)
    config.http_protocol_class = cast("type[asyncio.Protocol]", wrapped)
    logging.getLogger("uvicorn.error").addFilter(_is_worth_logging)
    _Server(config).run([listener])
