"""What the routes share: the server's settings, its workers, and who may manage games."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request, UploadFile
from fastapi.security import HTTPAuthorizationCredentials as Credentials
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from ludometry.assassins import Game, MailServer
from ludometry.assassins.game.notify.links import Offer, is_umpires_key
from ludometry.assassins.game.notify.subscriptions import PUSH_SERVICES
from ludometry.assassins.game.session import utc_now
from ludometry.assassins.game.storage.file import transaction
from ludometry.assassins.game.storage.uptime import Heartbeat
from ludometry.core.notices import notify
from ludometry.core.words import tidy
from ludometry.errors import LudometryError, error_field
from ludometry.files.source import Source
from ludometry.web.server.page_cache import PageCache
from ludometry.web.server.problems import Refusal
from ludometry.web.server.workers import LONGEST_TICKET, Workers

T = TypeVar("T")
GAME_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,79}", re.ASCII)


@dataclass
class Site:
    """`address` is how players reach the server; if empty, each request's own address is used.

    `channels` are pairs of a game's name, or nothing for all games, and an address of Apprise's.
    `trouble` says, under a sender's name and a game's, why its news has not all gone.
    """

    games: Path
    secret: str
    address: str = ""
    has_tools: bool = True
    workers: Workers = field(default_factory=Workers)
    heartbeat: Heartbeat | None = None
    mail_server: MailServer | None = None
    channels: Sequence[tuple[str, str]] = ()
    push_services: Sequence[str] = PUSH_SERVICES
    trouble: dict[tuple[str, str], str] = field(default_factory=dict)
    clock: Callable[[], datetime] = utc_now

    def __post_init__(self) -> None:
        self.page_cache = PageCache(self.workers.watchers, self.clock)

    def is_umpire(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        is_right = secrets.compare_digest(given.strip().encode(), self.secret.encode())
        return scheme.lower() == "bearer" and is_right and bool(self.secret)

    def channels_of(self, game: str) -> list[str]:
        return [address for name, address in self.channels if name in ("", game)]

    def file_of(self, game: str) -> Path:
        if not (GAME_NAME.fullmatch(game) and (path := self.games / f"{game}.game").is_file()):
            raise Refusal("there is no such game.", code="not_found")
        return path

    def note_running(self) -> None:
        """This comes before all work on a game, which must know if the server has been away."""
        if self.heartbeat:
            self.heartbeat.beat()

    def game(self, name: str) -> Game:
        self.note_running()
        return Game(self.file_of(name), clock=self.clock)

    def offer(self, request: Request) -> Offer:
        """Give the server's address. Behind a proxy, only the browser's headers know it."""
        if self.address:
            return Offer(self.address, is_public=True)
        page = request.headers.get("origin") or request.headers.get("referer", "")
        used = re.match(r"https?://[\w.:\[\]-]+", page, re.ASCII)
        return Offer(used[0] if used else str(request.base_url).rstrip("/"), is_public=False)


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


class Change(BaseModel):
    """A request that changes something. A misspelt field is refused, since passing over it would
    change the wrong thing."""

    model_config = ConfigDict(extra="forbid")


class Worker:
    """Runs the umpire's long work. A client that sends a Ticket can follow it at /api/progress."""

    def __init__(
        self, site: TheSite, ticket: Annotated[str, Header(max_length=LONGEST_TICKET)] = ""
    ) -> None:
        self._pool, self._ticket = site.workers.umpire, ticket or secrets.token_hex()

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        result, notices = await self._pool.run(self._ticket, work, *arguments)
        for notice in notices:
            notify(notice.text, notice.code)
        return result


AWorker = Annotated[Worker, Depends()]
_BEARER = HTTPBearer(auto_error=False, description="The umpire's secret.")


def needs_secret() -> Refusal:
    message = "this needs the umpire's secret, which the server printed, or a game's own link."
    return Refusal(message, code="needs_secret", field="secret")


async def require_umpire(
    site: TheSite, request: Request, _: Annotated[object, Depends(_BEARER)]
) -> None:
    if not site.is_umpire(request.headers.get("authorization", "")):
        raise needs_secret()


def require_umpire_of(
    game: str, site: TheSite, given: Annotated[Credentials | None, Depends(_BEARER)]
) -> None:
    """Let in the server's secret, or the key of this one game."""
    if given is None:
        raise needs_secret()
    if site.is_umpire(f"Bearer {given.credentials}"):
        return
    try:
        with transaction(site.file_of(game)) as store:
            is_known = is_umpires_key(store, given.credentials)
    except LudometryError:  # A stranger learns nothing, not even whether there is such a game.
        is_known = False
    if not is_known:
        raise needs_secret()


async def source_of(upload: UploadFile) -> Source:
    name = re.split(r"[/\\]", tidy(upload.filename or ""))[-1][:120] or "the upload"
    return Source(name, await upload.read())


def _small_jpeg(source: Source) -> bytes:
    from ludometry.files.images import small_jpeg

    return small_jpeg(source)


async def photo_of(upload: UploadFile | None, site: Site) -> bytes | None:
    """Make an uploaded photo small and strip it, in a worker. An empty file input gives None."""
    if upload is None or not upload.size:
        return None
    with error_field("photo"):
        jpeg, _ = await site.workers.photos.run(
            secrets.token_hex(), _small_jpeg, await source_of(upload)
        )
    return jpeg
