"""What every request passes before any route sees it: the guard, its lane, and its body's bounds.

The order is the point. A request is sorted by its first line and headers alone, waits its turn,
and only then has its body read. Nothing is parsed here.
"""

import re
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext, suppress
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludometry.core.limits import FILE_BYTES
from ludometry.web.server.bodies import SMALL_BYTES, Incoming, Room, replaying
from ludometry.web.server.connections import Connection
from ludometry.web.server.context import Site, needs_secret
from ludometry.web.server.guard import Guard
from ludometry.web.server.pacing import Lane, Lanes
from ludometry.web.server.problems import Refusal, fault_of
from ludometry.web.server.tools import MAP_UPLOADS, MAPS_API

_UPLOAD_BYTES = FILE_BYTES + SMALL_BYTES  # A file, and the form around it.
_MAP_BYTES = 20_000_000
_PHOTO_BYTES = 20_000_000
_UMPIRE_UPLOADS = ("/api/rosters", "/api/games")
_PLAYERS = re.compile(r"/games/[^/]+/p/.*|/api/games/[^/]+/players/.*")
_OF_ONE_GAME = re.compile(r"/api/games/[^/]+(/.*)?")
_WITH_PHOTO = re.compile(r"/api/games/[^/]+/(.+/)?(claims|sign-up|photo)")
_WATCHERS = re.compile(r"/games/[^/]+(/tree\.svg)?|/api/games/[^/]+/public")


class _Terms(NamedTuple):
    """How a request is let in. One with no lane goes straight through.

    One that `bears_key` claims to be a player or one game's umpire, which only its route can tell.
    """

    lane: Lane | None
    room: Room
    most_bytes: int = SMALL_BYTES
    is_urgent: bool = False
    bears_key: bool = False


class Gate:
    """`headers` are added to every reply."""

    def __init__(self, app: ASGIApp, site: Site, guard: Guard, headers: Mapping[str, str]) -> None:
        self._app, self._site, self._guard, self._headers = app, site, guard, headers
        self._lanes = Lanes()
        self._umpires_room = Room(2 * _UPLOAD_BYTES, most_bodies=8)
        self._players_room = Room(10 * _PHOTO_BYTES, most_bodies=40)
        self._open_room = Room(3 * _UPLOAD_BYTES, most_bodies=24)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # A redirect would name the host that a proxy gave us, which the browser cannot reach.
        scope["path"] = scope["path"].rstrip("/") or "/"
        headers = Headers(scope=scope)
        is_umpire = self._site.is_umpire(headers.get("authorization", ""))
        incoming = Incoming(headers, receive, self._lanes)
        terms = self._terms(scope, headers, is_umpire)

        connection: Connection | None = scope.get("state", {}).get("connection")
        if connection and is_umpire:
            connection.befriend()
        urgency = ExitStack()

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                urgency.close()
                MutableHeaders(scope=message).update(self._headers)
                if terms.bears_key:
                    await self._judge_caller(message["status"], connection)
            await send(message)

        with connection.serving() if connection else nullcontext(), urgency:
            try:
                await self._admit(scope, headers, terms, is_umpire)
                async with incoming.whole(terms.most_bytes, terms.room) as body:
                    if terms.is_urgent:
                        urgency.enter_context(self._lanes.kills.taken())
                    await self._app({**scope, "body": body}, replaying(body), reply)
            except Refusal as refusal:
                await _refuse(refusal, incoming, reply)
            except ClientDisconnect:
                pass
        return None

    async def _admit(self, scope: Scope, headers: Headers, terms: _Terms, is_umpire: bool) -> None:
        if terms.lane:
            await terms.lane.wait()
        self._guard.check(scope["method"], headers)
        if scope["path"] in _UMPIRE_UPLOADS and not is_umpire:
            raise needs_secret()

    async def _judge_caller(self, status: int, connection: Connection | None) -> None:
        """Anyone can claim to have a key, and only the reply shows who had one."""
        if status >= 400:
            with suppress(Refusal):
                await self._lanes.mistakes.wait()
        elif connection:
            connection.befriend()

    def _terms(self, scope: Scope, headers: Headers, is_umpire: bool) -> _Terms:
        path, lanes = scope["path"], self._lanes
        is_post = scope["method"] == "POST"
        if self._site.has_tools and path.startswith(MAPS_API):
            return _Terms(
                lanes.tools, self._open_room, _UPLOAD_BYTES if path in MAP_UPLOADS else _MAP_BYTES
            )
        most_bytes = _PHOTO_BYTES if _WITH_PHOTO.fullmatch(path) else SMALL_BYTES
        if is_umpire:
            return _Terms(
                None, self._umpires_room, _UPLOAD_BYTES if path in _UMPIRE_UPLOADS else most_bytes
            )
        if _PLAYERS.fullmatch(path) and is_post and path.endswith("/kills"):
            return _Terms(None, self._players_room, is_urgent=True, bears_key=True)
        if _PLAYERS.fullmatch(path) or (
            _OF_ONE_GAME.fullmatch(path) and "authorization" in headers
        ):
            return _Terms(lanes.players, self._players_room, most_bytes, bears_key=True)
        if _WATCHERS.fullmatch(path):
            return _Terms(lanes.watchers, self._open_room)
        return _Terms(lanes.mistakes if is_post else lanes.pages, self._players_room, most_bytes)


async def _refuse(refusal: Refusal, incoming: Incoming, send: Send) -> None:
    """Send the whole refusal at once, but hang up only when the client has stopped sending."""
    answer = fault_of(refusal).as_json()
    answer.headers["connection"] = "close"
    await send(
        {"type": "http.response.start", "status": answer.status_code, "headers": answer.raw_headers}
    )
    await send({"type": "http.response.body", "body": answer.body, "more_body": True})
    await incoming.discard()
    await send({"type": "http.response.body", "body": b""})
