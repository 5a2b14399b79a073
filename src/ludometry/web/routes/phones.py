"""What puts a game on a phone: installing its page, notifications, and QR codes."""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ludometry.assassins import Game
from ludometry.assassins.game.notify import subscriptions
from ludometry.assassins.game.notify.links import umpires_key
from ludometry.assassins.game.storage.file import transaction
from ludometry.drawing import qr
from ludometry.web.routes.games import TheGame, umpires_router
from ludometry.web.routes.players.own import person_of
from ludometry.web.routes.players.telling import discreetly
from ludometry.web.server.context import Change, Site, TheSite
from ludometry.web.server.downloads import type_of_static
from ludometry.web.server.problems import Refusal
from ludometry.web.server.replies import Route
from ludometry.web.static_site import PARTY, files_of

router = APIRouter(route_class=Route)
_pages = APIRouter(include_in_schema=False)
_players = APIRouter(
    prefix="/api/games/{game}/players/{key}", route_class=Route, tags=["Assassins: players"]
)
_umpires = umpires_router()


def _static(content: str | bytes, name: str) -> Response:
    return Response(content, media_type=type_of_static(name))


@_pages.get("/assassins/icon-{size}.png")
def icon(size: int) -> Response:
    if not (draw := files_of(PARTY).get(name := f"icon-{size}.png")):
        raise Refusal("there is no such icon.", code="not_found")
    return _static(draw(), name)


@_pages.get("/games/{game}/notifications.js")
def service_worker(game: str) -> Response:
    """From here, its reach is the pages of this one game."""
    name = "static/assassins/notifications-worker.js"
    return _static(files("ludometry.web").joinpath(name).read_bytes(), name)


def _manifest(game: Game, page: str, name: str = "{}") -> Response:
    """The page is its start, since a Home Screen app on iOS shares no storage with Safari."""
    with discreetly(), transaction(game.path) as store:
        title = name.format(store.settings.title)
    manifest = json.loads(files_of(PARTY)["manifest.webmanifest"]())
    scope = f"/games/{game.path.stem}/"
    manifest |= {"name": title, "short_name": title, "start_url": scope + page, "scope": scope}
    manifest["icons"] = [each | {"src": f"/assassins/{each['src']}"} for each in manifest["icons"]]
    return _static(json.dumps(manifest), "app.webmanifest")


@_pages.get("/games/{game}/p/{key}/app.webmanifest")
def players_manifest(game: str, key: str, site: TheSite) -> Response:
    person_of(site.game(game), key)
    return _manifest(site.game(game), f"p/{key}")


@_pages.get("/games/{game}/umpire/app.webmanifest")
def umpires_manifest(game: TheGame) -> Response:
    return _manifest(game, "umpire", "Umpire: {}")


@dataclass(frozen=True)
class PushKey:
    key: str


class _Keys(BaseModel):
    p256dh: Annotated[str, Field(max_length=100)]
    auth: Annotated[str, Field(max_length=40)]


class _Subscription(BaseModel):
    """What a browser's PushSubscription gives as JSON."""

    endpoint: Annotated[str, Field(max_length=2000)]
    keys: _Keys


class Switch(Change):
    subscription: _Subscription
    on: bool = True


@dataclass(frozen=True)
class Switched:
    on: bool


def _push_key(game: Game) -> PushKey:
    with transaction(game.path, writing=True) as store:
        return PushKey(subscriptions.public_key(store))


def _switch(site: Site, game: Game, key: str | None, asked: Switch) -> Switched:
    given = asked.subscription
    with transaction(game.path, writing=True) as store:
        key = key or umpires_key(store)
        if asked.on:
            made = subscriptions.Subscription(given.endpoint, given.keys.p256dh, given.keys.auth)
            subscriptions.subscribe(store, key, made, site.clock(), site.push_services)
        else:
            subscriptions.unsubscribe(store, key, given.endpoint)
    return Switched(asked.on)


@_players.get("/push")
def players_push_key(game: str, key: str, site: TheSite) -> PushKey:
    """Give the key with which a browser subscribes to this game's notifications."""
    person_of(site.game(game), key)
    with discreetly():
        return _push_key(site.game(game))


@_players.post("/push")
def switch_players_push(game: str, key: str, asked: Switch, site: TheSite) -> Switched:
    """Switch a browser's notifications on or off. They end when the link is replaced."""
    person_of(site.game(game), key)
    with discreetly():
        return _switch(site, site.game(game), key, asked)


@_umpires.get("/push")
def umpires_push_key(game: TheGame) -> PushKey:
    """Give the key with which a browser subscribes to this game's notifications."""
    return _push_key(game)


@_umpires.post("/push")
def switch_umpires_push(game: TheGame, asked: Switch, site: TheSite) -> Switched:
    """Switch on or off a browser's notifications of claims and of decisions that wait."""
    return _switch(site, game, None, asked)


class ToEncode(Change):
    link: Annotated[str, Field(max_length=600)]


@dataclass(frozen=True)
class QrCode:
    svg: str


@_umpires.post("/qr-code")
def umpires_qr_code(asked: ToEncode) -> QrCode:
    """Draw a link as a QR code, to be shown face to face."""
    return QrCode(qr.as_svg(asked.link))


@_pages.get("/games/{game}/p/{key}/qr-code.svg")
def players_qr_code(game: str, key: str, site: TheSite, request: Request) -> Response:
    person_of(site.game(game), key)
    return _static(qr.as_svg(f"{site.offer(request).address}/games/{game}/p/{key}"), "code.svg")


for _part in (_pages, _players, _umpires):
    router.include_router(_part)
