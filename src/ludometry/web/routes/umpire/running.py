"""The API for a game's state, its links and its files."""

import json
import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from ludometry.assassins import Game
from ludometry.assassins.game.notify.links import address_warning, other_address_warning
from ludometry.assassins.game.views.history import History
from ludometry.assassins.game.views.results import RulesInWords
from ludometry.assassins.game.views.status import Status
from ludometry.core.data import INLINE
from ludometry.core.notices import notify
from ludometry.web.routes.games import Link, Linked, TheGame, umpires_router
from ludometry.web.server.context import AWorker, Change, TheSite
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import worded

router = umpires_router()


class LinkRequest(Change):
    name: str
    replace: bool = False


class UmpiresLinkRequest(Change):
    replace: bool = False


class NewAddress(Change):
    address: Annotated[str, Field(max_length=300, description="As https://game.example.org.")]


class Sheets(Change):
    format: Literal["pdf", "csv"] = "pdf"
    names: list[str] = []
    changed: bool = False
    paper: Literal["a4", "letter"] = "a4"


@dataclass(frozen=True)
class State:
    """All that the umpire knows. `address` is what the players' links start with.

    `server_address` is this server's public address, if it was given one.
    """

    status: Status = field(metadata=INLINE)
    history: History = field(metadata=INLINE)
    address: str
    server_address: str


@dataclass(frozen=True)
class Address:
    address: str


@router.get("")
def status(game: TheGame, site: TheSite, request: Request) -> State:
    """Give the game's state, its history, and the address that its links lead to."""
    address = game.site(offered=site.offer(request))
    if warning := other_address_warning(address, site.address) or address_warning(address):
        notify(warning.text, warning.code)
    return State(game.status(), game.history(), address, site.address)


@router.get("/rules")
def rules(game: TheGame) -> RulesInWords:
    """Give the rules in plain words, and as settings with the calendar."""
    return game.rules()


@router.post("/address")
def set_address(game: TheGame, asked: NewAddress) -> Address:
    """Choose the address that players' links start with. Nothing else replaces it afterwards."""
    game.set_site(asked.address)
    return Address(game.site())


@router.post("/links")
def link(game: Linked, asked: LinkRequest) -> Link:
    """Give a player's private link. If it is replaced, the old one stops working."""
    return Link(game.link(asked.name, replace=asked.replace))


@router.post("/umpires-link")
def umpires_link(game: Linked, asked: UmpiresLinkRequest) -> Link:
    """Give the link that opens this one game to an umpire. If replaced, the old one stops."""
    return Link(game.umpires_link(replace=asked.replace))


def _sheets(game: Game, asked: Sheets) -> bytes:
    if asked.format == "pdf":
        return game.cards(*asked.names, changed=asked.changed, paper=asked.paper).data
    return game.mail_merge(*asked.names, changed=asked.changed).data


@router.post("/cards", **giving_files("pdf", "csv"))
async def cards(game: Linked, asked: Sheets, worker: AWorker) -> Response:
    """Give the cards as a PDF, or the CSV for a mail merge.

    If its links can be opened only on the server, the header Ludometry-Notice says so.
    """
    reply = download(await worker.run(_sheets, game, asked), f"cards.{asked.format}")
    if warning := address_warning(await run_in_threadpool(game.site)):
        reply.headers["ludometry-notice"] = worded(warning, warning.code)
    return reply


def _results_page(game: Game, real_names: bool) -> str:
    return game.results(real_names=real_names or None).to_html()


@router.get("/results.html", **giving_files("html"))
async def results(game: TheGame, worker: AWorker, real_names: bool = False) -> Response:
    """Give the page of results as one file."""
    return download(await worker.run(_results_page, game, real_names), "results.html")


@router.get("/proof", **giving_files("json"))
def proof(game: TheGame, real_names: bool = False) -> Response:
    """Give the proof of a verifiable draw, once the game is over."""
    return download(json.dumps(game.proof(real_names=real_names), ensure_ascii=False), "proof.json")


@router.get("/backup", **giving_files("game"))
def backup(game: TheGame) -> Response:
    """Give a copy of the game's file, as it stands between two events."""
    name = f"{game.path.stem}-{datetime.now(UTC):%Y-%m-%dT%H%MZ}.game"
    with tempfile.TemporaryDirectory() as folder:
        game.backup(copy := Path(folder, name))
        return download(copy.read_bytes(), name)


class Deletion(Change):
    yes: bool = False


@dataclass(frozen=True)
class Deleted:
    files: int


@router.post("/delete")
def delete(game: TheGame, asked: Deletion) -> Deleted:
    """Delete the game, and the backups that were made of it."""
    return Deleted(len(game.delete(yes=asked.yes)))
