"""What every request passes before any route sees it: checks of its origin, rate and size.

The order is the point. A request is sorted by its first line and headers alone, waits its turn,
and only then has its body read. Nothing is parsed here.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludometry.core.limits import FILE_BYTES
from ludometry.core.notices import notify
from ludometry.errors import Code
from ludometry.web.server.bodies import SMALL_BYTES, IncomingBody, UploadQuota, replaying
from ludometry.web.server.connections import Connection
from ludometry.web.server.context import Site, needs_secret
from ludometry.web.server.problems import Refusal, fault_of
from ludometry.web.server.rate_limits import RateLimit, RateLimits
from ludometry.web.server.tools import MAP_UPLOADS, MAPS_API


@dataclass(frozen=True)
class OriginCheck:
    """Requests must name one of our hosts, which stops DNS rebinding, and come from our own pages.

    With `any_number`, any IP address counts as ours, since no other site can pose as one.
    `public_url` is empty if the server was given none.
    """

    hosts: Collection[str]
    any_number: bool
    public_url: str

    def check(self, method: str, headers: Headers) -> None:
        name, host = _split(f"//{headers.get('host', '')}")
        if name not in self.hosts and not (self.any_number and _is_number(name)):
            raise _refusal("this server does not answer to that host name.", "wrong_host")
        if self._is_foreign(method, headers, host):
            raise _refusal("requests from other sites are refused.", "foreign_site")

    def _is_foreign(self, method: str, headers: Headers, host: str) -> bool:
        # No script can set this header, and it stays true behind a proxy that rewrites Host.
        sent_from = headers.get("sec-fetch-site")
        if sent_from == "same-origin":
            return False
        follows_a_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
        if sent_from in ("cross-site", "same-site") and not follows_a_link:
            return True
        ours = {host, _split(self.public_url)[1]} - {""}
        return "origin" in headers and _split(headers["origin"])[1] not in ours


def _refusal(message: str, code: Code) -> Refusal:
    """The cause may be the server's own settings, so whoever runs it is told too."""
    notify(f"A request was turned away: {message}", code)
    return Refusal(message, code=code)


def _split(address: str) -> tuple[str | None, str]:
    """Give an address's host name, and its host with the port."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return None, ""
    return None if "@" in parts.netloc else parts.hostname, parts.netloc.lower()


def _is_number(name: str | None) -> bool:
    try:
        return bool(ip_address(name or ""))
    except ValueError:
        return False


_UPLOAD_BYTES = FILE_BYTES + SMALL_BYTES  # A file, and the form around it.
_MAP_BYTES = 20_000_000
_PHOTO_BYTES = 20_000_000
_UMPIRE_UPLOADS = ("/api/rosters", "/api/games")
_PLAYERS = re.compile(r"/games/[^/]+/p/.*|/api/games/[^/]+/players/.*")
_OF_ONE_GAME = re.compile(r"/api/games/[^/]+(/.*)?")
_WITH_PHOTO = re.compile(r"/api/games/[^/]+/(.+/)?(claims|sign-up|photo)")
_WATCHERS = re.compile(r"/games/[^/]+(/tree\.svg)?|/api/games/[^/]+/public")


class _Policy(NamedTuple):
    """How a request is let in. One with no rate limit goes straight through.

    One that `claims_key` claims to be a player or one game's umpire, which only its route can tell.
    """

    rate_limit: RateLimit | None
    quota: UploadQuota
    most_bytes: int = SMALL_BYTES
    is_urgent: bool = False
    claims_key: bool = False


class Admission:
    """`headers` are added to every reply."""

    def __init__(
        self, app: ASGIApp, site: Site, origin_check: OriginCheck, headers: Mapping[str, str]
    ) -> None:
        self._app, self._site, self._origin_check, self._headers = app, site, origin_check, headers
        self._limits = RateLimits()
        self._umpires_quota = UploadQuota(2 * _UPLOAD_BYTES, most_bodies=8)
        self._players_quota = UploadQuota(10 * _PHOTO_BYTES, most_bodies=40)
        self._open_quota = UploadQuota(3 * _UPLOAD_BYTES, most_bodies=24)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # A redirect would name the host that a proxy gave us, which the browser cannot reach.
        scope["path"] = scope["path"].rstrip("/") or "/"
        headers = Headers(scope=scope)
        is_umpire = self._site.is_umpire(headers.get("authorization", ""))
        incoming = IncomingBody(headers, receive, self._limits)
        policy = self._policy_for(scope, headers, is_umpire)

        connection: Connection | None = scope.get("state", {}).get("connection")
        if connection and is_umpire:
            connection.mark_authenticated()
        urgency = ExitStack()

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                urgency.close()
                MutableHeaders(scope=message).update(self._headers)
                if policy.claims_key:
                    await self._note_authentication(message["status"], connection)
            await send(message)

        with connection.serving() if connection else nullcontext(), urgency:
            try:
                await self._admit(scope, headers, policy, is_umpire)
                async with incoming.whole(policy.most_bytes, policy.quota) as body:
                    if policy.is_urgent:
                        urgency.enter_context(self._limits.kills.taken())
                    await self._app({**scope, "body": body}, replaying(body), reply)
            except Refusal as refusal:
                await _refuse(refusal, incoming, reply)
            except ClientDisconnect:
                pass
        return None

    async def _admit(
        self, scope: Scope, headers: Headers, policy: _Policy, is_umpire: bool
    ) -> None:
        if policy.rate_limit:
            await policy.rate_limit.wait()
        self._origin_check.check(scope["method"], headers)
        if scope["path"] in _UMPIRE_UPLOADS and not is_umpire:
            raise needs_secret()

    async def _note_authentication(self, status: int, connection: Connection | None) -> None:
        """Anyone can claim to have a key, and only the reply shows who had one."""
        if status >= 400:
            with suppress(Refusal):
                await self._limits.mistakes.wait()
        elif connection:
            connection.mark_authenticated()

    def _policy_for(self, scope: Scope, headers: Headers, is_umpire: bool) -> _Policy:
        path, limits = scope["path"], self._limits
        is_post = scope["method"] == "POST"
        if self._site.has_tools and path.startswith(MAPS_API):
            return _Policy(
                limits.tools, self._open_quota, _UPLOAD_BYTES if path in MAP_UPLOADS else _MAP_BYTES
            )
        most_bytes = _PHOTO_BYTES if _WITH_PHOTO.fullmatch(path) else SMALL_BYTES
        if is_umpire:
            return _Policy(
                None, self._umpires_quota, _UPLOAD_BYTES if path in _UMPIRE_UPLOADS else most_bytes
            )
        if _PLAYERS.fullmatch(path) and is_post and path.endswith("/kills"):
            return _Policy(None, self._players_quota, is_urgent=True, claims_key=True)
        if _PLAYERS.fullmatch(path) or (
            _OF_ONE_GAME.fullmatch(path) and "authorization" in headers
        ):
            return _Policy(limits.players, self._players_quota, most_bytes, claims_key=True)
        if _WATCHERS.fullmatch(path):
            return _Policy(limits.watchers, self._open_quota)
        return _Policy(
            limits.mistakes if is_post else limits.pages, self._players_quota, most_bytes
        )


async def _refuse(refusal: Refusal, incoming: IncomingBody, send: Send) -> None:
    """Send the whole refusal at once, but hang up only when the client has stopped sending."""
    answer = fault_of(refusal).as_json()
    answer.headers["connection"] = "close"
    await send(
        {"type": "http.response.start", "status": answer.status_code, "headers": answer.raw_headers}
    )
    await send({"type": "http.response.body", "body": answer.body, "more_body": True})
    await incoming.discard()
    await send({"type": "http.response.body", "body": b""})
