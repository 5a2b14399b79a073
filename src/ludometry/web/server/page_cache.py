"""A cache of a game's public pages, each drawn once for a change of the game."""

import gzip
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import anyio
from fastapi import Request, Response

from ludometry.web.server.workers import Pool

Stamp = tuple[int, int]
_FRESH_SECONDS = 30  # Some file systems note times too coarsely to show every change.


def stamp_of(path: Path) -> Stamp:
    """Give something that differs after each change of a file, without opening it."""
    found = path.stat()
    return found.st_mtime_ns, found.st_size


@dataclass
class _Entry:
    """`begun` is when its drawing began, and no new one begins before `not_before`."""

    plain: bytes = b""
    gzipped: bytes = b""
    stamp: Stamp | None = None
    begun: float = 0
    not_before: float = 0
    drawing: anyio.Lock = field(default_factory=anyio.Lock)


def _drawn(draw: Callable[..., str], *arguments: object) -> tuple[bytes, bytes]:
    plain = draw(*arguments).encode()
    return plain, gzip.compress(plain, compresslevel=5)


class PageCache:
    def __init__(self, pool: Pool, clock: Callable[[], datetime]) -> None:
        self._pool, self._clock = pool, clock
        self._views: dict[tuple[object, ...], _Entry] = {}

    async def show(
        self,
        request: Request,
        media_type: str,
        draw: Callable[..., str],
        game: Path,
        *settings: object,
        may_lag: bool = False,
    ) -> Response:
        """Reply with `draw(game, now, *settings)`, no older than the request.

        A view that `may_lag` is shown as it was while a new one is being drawn.
        """
        view = self._views.setdefault((draw, game, *settings), _Entry())
        asked = time.monotonic()
        is_fresh = view.stamp == stamp_of(game) and asked < view.begun + _FRESH_SECONDS
        if not is_fresh and not (may_lag and view.stamp and view.drawing.locked()):
            async with view.drawing:
                if view.begun < asked:  # Or else someone ahead in the queue had it drawn.
                    await self._redraw(view, draw, game, settings)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(view.gzipped, 200, {"content-encoding": "gzip"}, media_type)
        return Response(view.plain, media_type=media_type)

    async def _redraw(
        self, view: _Entry, draw: Callable[..., str], game: Path, settings: tuple[object, ...]
    ) -> None:
        await anyio.sleep_until(view.not_before)
        begun, stamp = time.monotonic(), stamp_of(game)
        arguments = game, self._clock(), *settings
        drawn, _ = await self._pool.run(secrets.token_hex(), _drawn, draw, *arguments)
        view.plain, view.gzipped = drawn
        view.stamp, view.begun = stamp, begun
        # A rest leaves the processor to the players, and lets more requests share the next drawing.
        view.not_before = anyio.current_time() + min(time.monotonic() - begun, 0.5)
