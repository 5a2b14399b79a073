"""The parts put together."""

import base64
import hashlib
import os
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

import anyio
from fastapi import FastAPI, Request, Response

from ludometry import __version__
from ludometry.assassins import Game, MailServer
from ludometry.assassins.game.notify.links import Offer, other_address_warning
from ludometry.assassins.game.session import utc_now
from ludometry.assassins.game.storage.uptime import Heartbeat
from ludometry.core.dice import fresh_key
from ludometry.core.limits import SERVER_MEGABYTES
from ludometry.core.notices import notify
from ludometry.drawing.pages import render_page
from ludometry.errors import InputError, LudometryError
from ludometry.files.source import open_source
from ludometry.files.writing import make_folder, write_file
from ludometry.web.routes import joining, listing, mail, pages, phones, players, starting, umpire
from ludometry.web.scheduler import Scheduler
from ludometry.web.server.admission import Admission, OriginCheck
from ludometry.web.server.backups import Backups
from ludometry.web.server.context import Site, TheSite
from ludometry.web.server.downloads import Static
from ludometry.web.server.problems import EXPECTED_ERRORS, Problem, fault_of
from ludometry.web.server.tools import InWorkers
from ludometry.web.server.workers import Workers

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def umpires_secret(games: Path) -> str:
    """Take LUDOMETRY_SECRET, or else the one kept with the games, which is made the first time."""
    make_folder(games)
    file = games / "umpire-secret.txt"
    if not (secret := os.environ.get("LUDOMETRY_SECRET")):
        if not file.exists():
            write_file(file, fresh_key(), private=True)
        secret = open_source(file).text.strip()
    if len(secret) < 16 or not secret.isascii():
        raise InputError(
            "the umpire's secret must be 16 or more ASCII characters, or it could be guessed."
        )
    return secret


def create_app(
    games: Path,
    secret: str,
    *,
    public_url: str = "",
    hosts: Collection[str] = (),
    any_number: bool = False,
    has_tools: bool = True,
    megabytes: float = SERVER_MEGABYTES,
    mail_server: MailServer | None = None,
    channels: Sequence[tuple[str, str]] = (),
    game_files: Collection[Path] = (),
    clock: Callable[[], datetime] = utc_now,
) -> FastAPI:
    """The server answers to the loopback names, the host of `public_url`, and `hosts`.

    With `any_number`, it also answers to any IP address. Unless it `has_tools`, it serves games
    alone. `megabytes` is the memory that it and its workers keep within. With a
    `mail_server`, it mails the players of games whose rules ask for that. `channels` are as in
    `Site`. The map editor offers the board games in `game_files`.
    """
    site = Site(
        games,
        secret,
        public_url.rstrip("/"),
        has_tools,
        Workers(megabytes),
        mail_server=mail_server,
        channels=channels,
        clock=clock,
    )
    app = FastAPI(
        title="ludometry",
        version=__version__,
        description="The mathematics of games: Assassins, Fallout terminals and board maps.",
        docs_url=None,  # Those pages load scripts from the internet.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
        responses={422: {"model": Problem}, "default": {"model": Problem}},
    )
    app.state.site = site
    for kind in EXPECTED_ERRORS:
        app.add_exception_handler(kind, _explain)
    for module in (players, joining, pages, starting, listing, umpire, mail, phones):
        app.include_router(module.router)
    app.get("/api/progress/{ticket}", tags=["Progress"])(progress)
    app.mount("/static", Static(packages=[("ludometry.web", "static")]))
    if has_tools:
        from ludometry.web.routes import maps  # A server for games alone spares its memory.

        app.include_router(pages.tools_router)
        app.include_router(maps.router)
        state = {"game_files": {file.name: file.resolve() for file in game_files}}
        app.add_middleware(InWorkers, site.workers, maps.__name__, state)
    known = {*LOOPBACK, *map(str.lower, hosts), urlsplit(public_url).hostname or "localhost"}
    app.add_middleware(
        Admission, site, OriginCheck(known, any_number, site.address), _safety_headers()
    )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    backups = Backups(site.games)
    site.heartbeat = Heartbeat(site.games, site.clock)
    site.note_running()
    _warn_of_other_addresses(site)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(backups.run_for_ever)
        tasks.start_soon(Scheduler(site).run_for_ever)
        yield
        tasks.cancel_scope.cancel()
    site.workers.close()
    backups.copy_what_is_due(datetime.now(UTC), pause=timedelta(0))


def _warn_of_other_addresses(site: Site) -> None:
    for path in sorted(site.games.glob("*.game")) if site.address else ():
        with suppress(LudometryError):  # The scheduler reports a damaged game.
            address = Game(path).site(Offer(site.address, is_public=True))
            if warning := other_address_warning(address, site.address):
                notify(f"{path.name}: {warning}", warning.code)


def _safety_headers() -> dict[str, str]:
    # The map report is shown inside a page, and its one script is inline.
    digest = hashlib.sha256(render_page("maps/drawing/templates/report.js").encode()).digest()
    policy = [
        "default-src 'self'",
        f"script-src 'self' 'sha256-{base64.b64encode(digest).decode()}'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
    return {
        "content-security-policy": "; ".join(policy),
        "x-content-type-options": "nosniff",
        "referrer-policy": "same-origin",
        "cache-control": "no-store",
    }


@dataclass(frozen=True)
class Progress:
    """`share` is from 0 to 1, if known. Both are null if no request has this ticket."""

    task: str | None
    share: float | None


async def progress(ticket: str, site: TheSite) -> Progress:
    """How far the work has come of the request that was sent with this Ticket header."""
    task, share = site.workers.progress.get(ticket, (None, None))
    return Progress(task=task, share=share)


def _explain(request: Request, error: Exception) -> Response:
    fault = fault_of(error)
    if request.url.path.startswith(("/api/", "/static/")):
        return fault.as_json()
    return pages.page(request.app.state.site, "error", status=fault.status, message=fault.sentence)
