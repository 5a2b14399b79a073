"""A request's body, taken in whole before anything parses it, within bounds of size and time."""

import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import anyio
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive

from ludometry.core.limits import FILE_BYTES
from ludometry.web.server.problems import Refusal
from ludometry.web.server.rate_limits import RateLimit, RateLimits

Body = bytes | Path
"""A small body is held in memory, and a large one in a temporary file."""

SMALL_BYTES = 100_000
_GRACE_SECONDS = 10
_SLOWEST_BYTES_A_SECOND = 10_000
_PIECE_BYTES = 256 * 1024


class UploadQuota:
    """The disk space and the open files that large bodies in flight may take."""

    def __init__(self, most_bytes: int, most_bodies: int) -> None:
        self._bytes, self._bodies = most_bytes, most_bodies

    @contextmanager
    def taken(self, size: int) -> Iterator[None]:
        if size > self._bytes or not self._bodies:
            raise Refusal("the server is busy with uploads. Try again in a moment.", code="busy")
        self._bytes -= size
        self._bodies -= 1
        try:
            yield
        finally:
            self._bytes += size
            self._bodies += 1


class IncomingBody:
    """A body on its way in."""

    def __init__(self, headers: Headers, receive: Receive, limits: RateLimits) -> None:
        self._receive, self._limits = receive, limits
        is_chunked = "transfer-encoding" in headers
        self._declared = None if is_chunked else int(headers.get("content-length", "0"))
        self.is_pending = self._declared != 0

    @asynccontextmanager
    async def whole(self, limit: int, quota: UploadQuota) -> AsyncIterator[Body]:
        size = limit if self._declared is None else self._declared
        if size > limit:
            raise _too_large(limit)
        if size <= SMALL_BYTES:
            yield b"".join(
                [piece async for piece in self._pieces(limit, self._limits.uploaded_bytes)]
            )
            return
        with quota.taken(size), tempfile.TemporaryDirectory(prefix="ludometry-") as folder:
            path = Path(folder, "body")
            try:
                with path.open("wb") as file:
                    async for piece in self._pieces(limit, self._limits.uploaded_bytes):
                        file.write(piece)
            except OSError:
                raise Refusal("the server has no room for this upload.", code="busy") from None
            yield path

    async def _pieces(self, limit: int, rate_limit: RateLimit) -> AsyncIterator[bytes]:
        """A sender has some seconds in hand, spends them waiting and earns them back by sending."""
        received, in_hand = 0, float(_GRACE_SECONDS)
        while self.is_pending:
            asked = time.monotonic()
            message = await self._next(in_hand)
            piece: bytes = message.get("body", b"")
            self.is_pending = message.get("more_body", False)
            earned = len(piece) / _SLOWEST_BYTES_A_SECOND - (time.monotonic() - asked)
            in_hand = min(in_hand + earned, _GRACE_SECONDS)
            received += len(piece)
            if received > limit:
                raise _too_large(limit)
            if received > SMALL_BYTES:
                await rate_limit.wait(len(piece))
            yield piece

    async def _next(self, seconds: float) -> Message:
        with anyio.move_on_after(seconds):
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            return message
        self.is_pending = False
        raise Refusal("the upload stalled. Send it again.", code="took_too_long", status=408)

    async def discard(self) -> None:
        """Read on for a while after a refusal, since most clients listen only once all is sent."""
        with anyio.move_on_after(_GRACE_SECONDS), suppress(Refusal, ClientDisconnect):
            async for _ in self._pieces(sys.maxsize, self._limits.discarded_bytes):
                pass


def _too_large(limit: int) -> Refusal:
    megabytes = min(limit, FILE_BYTES) / 10**6
    message = f"this is larger than the limit of {megabytes:g} MB."
    return Refusal(message, code="past_limit", status=413)


def replaying(body: Body) -> Receive:
    """Hand a body to an app as if it were arriving now."""
    pieces = iter([body]) if isinstance(body, bytes) else _pieces_of(body)
    is_done = False

    async def receive() -> Message:
        nonlocal is_done
        if is_done:  # All that could follow is a disconnection, and no reply here waits on one.
            await anyio.sleep_forever()
        piece = next(pieces, b"")
        is_done = not piece
        return {"type": "http.request", "body": piece, "more_body": not is_done}

    return receive


def _pieces_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            yield piece
