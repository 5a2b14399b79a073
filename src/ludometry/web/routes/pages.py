"""The pages that are the same for everyone. Their scripts fill them from the API."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ludometry.assassins.game.creation import GUILD_DETAILS
from ludometry.assassins.game.rules.rules import PRESETS
from ludometry.drawing.pages import render_page
from ludometry.web.server.context import Site, TheSite
from ludometry.web.server.downloads import type_of_static
from ludometry.web.static_site import HACK_IN_APP, PARTY, OfflineSite, files_of

router = APIRouter(include_in_schema=False)
tools_router = APIRouter(include_in_schema=False)


def html_of(name: str, *, has_tools: bool, **values: Any) -> str:
    return render_page(f"web/templates/{name}.html", has_tools=has_tools, **values)


def page(site: Site, name: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(html_of(name, has_tools=site.has_tools, **values), status)


@router.get("/")
def home(site: TheSite) -> HTMLResponse:
    return page(site, "home")


@router.get("/assassins")
def starting(site: TheSite) -> HTMLResponse:
    presets = {name: rules.to_dict() for name, rules in PRESETS.items()}
    return page(site, "assassins/starting", presets=presets, guild_details=GUILD_DETAILS)


@router.get("/games/{game}/umpire")
def umpire(game: str, site: TheSite) -> HTMLResponse:
    return page(site, "assassins/umpire", game=site.file_of(game).stem)


@router.get("/party")
def party(request: Request) -> Response:
    """The page's addresses are relative, so it needs the last slash, which routes never see."""
    has_slash = request.scope["raw_path"].endswith(b"/")
    return party_file("index.html") if has_slash else RedirectResponse("party/")


@router.get("/party/{name:path}")
def party_file(name: str) -> Response:
    return _file_of(PARTY, name)


@tools_router.get("/hack")
def hack() -> Response:
    return hack_file("index.html")


@tools_router.get("/hack/practice")
def practice() -> Response:
    return hack_file("practice.html")


@tools_router.get("/hack/{name:path}")
def hack_file(name: str) -> Response:
    return _file_of(HACK_IN_APP, name)


def _file_of(site: OfflineSite, name: str) -> Response:
    """The header lets the hacking pages' service worker look after /hack itself too."""
    make = files_of(site).get(name)
    if make is None:
        raise HTTPException(404)
    headers = {"service-worker-allowed": site.scope}
    return Response(make(), headers=headers, media_type=type_of_static(name))


@tools_router.get("/maps")
def maps(site: TheSite) -> HTMLResponse:
    return page(site, "maps/maps")
