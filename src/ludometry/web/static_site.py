"""The pages that work offline and need no server of ours, as files. The app serves them too.

index.html                       the landing page
hack/  party/                    one site each, which can also stand alone
  index.html, and other pages
  offline.js                     the service worker, which lists every other file
  manifest.webmanifest, icons    for installing on a phone
  static/                        scripts, styles, and the data that Python gives them
"""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from ludometry.assassins.designs.table import packaged_table
from ludometry.assassins.party.rules import ADVISED, ON_PHONES
from ludometry.drawing.pages import render_page
from ludometry.errors import InputError
from ludometry.files.writing import make_folder, write_file
from ludometry.hacking.buffer import JUNK
from ludometry.hacking.practice.generator import vocabulary
from ludometry.hacking.practice.terminal import ROWS, SIZES

Files = dict[str, Callable[[], bytes]]
"""Each file's name, and a function that gives its content."""

_STATIC = Path(__file__).parent / "static"
_WEIGHTS = Path(__file__).parents[1] / "hacking/screen/glyphs.bin"
_SERVICE_WORKER = _STATIC / "service-worker.js"
_ICON_SIZES = (192, 512)
_INK = "#1d2433"
_MOST_TARGETS_ON_PHONES = 5


@dataclass(frozen=True, eq=False)
class OfflineSite:
    """`folder` holds its templates and scripts, and `data` its other files in static/.

    The last three say where it lives: how its files' addresses start, its first page, and its
    worker's reach. By default that is any folder of any host.
    """

    folder: str
    name: str
    description: str
    pages: tuple[str, ...]
    data: Files
    background: str
    draw_icon: Callable[[ImageDraw.ImageDraw], None]
    root: str = ""
    start: str = "index.html"
    scope: str = "./"


def _as_script(**constants: Any) -> str:
    compact = partial(json.dumps, separators=(",", ":"))
    return "".join(f"export const {name} = {compact(each)};\n" for name, each in constants.items())


@cache
def _practice_material() -> bytes:
    """Give the page what Python makes its boards from, with the licence of the words."""
    package = distribution("pyspellchecker")
    licence = package.read_text("licenses/LICENSE") or package.read_text("LICENSE") or "MIT licence"
    script = _as_script(
        JUNK=JUNK,
        ROWS=ROWS,
        LEVELS={level: {"lengths": size[0], "count": size[1]} for level, size in SIZES.items()},
        VOCABULARY={n: vocabulary(n) for lengths, _ in SIZES.values() for n in lengths},
    )
    return f"/* The words are from pyspellchecker.\n\n{licence}*/\n{script}".encode()


@cache
def _party_material() -> bytes:
    """Give the page the rules, the advice and the designs, by players and then by targets."""
    designs: dict[int, dict[int, list[list[int]]]] = {}
    for (players, targets), entry in packaged_table().items():
        if targets <= _MOST_TARGETS_ON_PHONES:
            designs.setdefault(players, {1: [[1]]})[targets] = entry.rows
    return _as_script(
        RULES=ON_PHONES, ADVISED=ADVISED, MOST_PLAYERS=max(designs), FIRST_SEATS=designs
    ).encode()


def _draw_prompt(pen: ImageDraw.ImageDraw) -> None:
    pen.line([(270, 320), (460, 490), (270, 660)], fill="#5df29a", width=80, joint="curve")
    pen.rectangle((540, 610, 760, 690), fill="#5df29a")


def _draw_target(pen: ImageDraw.ImageDraw) -> None:
    for radius, colour in ((300, "#f5c542"), (235, _INK), (165, "#f5c542"), (100, _INK)):
        pen.circle((500, 500), radius, fill=colour)


HACK = OfflineSite(
    "hack",
    "Hack a terminal",
    "The best guess at a Fallout terminal, from a photo. It works offline.",
    pages=("practice.html", "index.html"),
    data={"glyphs.bin": _WEIGHTS.read_bytes, "practice/material.js": _practice_material},
    background="#06120b",
    draw_icon=_draw_prompt,
)
HACK_IN_APP = replace(HACK, root="/hack/", start="/hack", scope="/hack")
PARTY = OfflineSite(
    "party",
    "Assassins for a party",
    "Deal and play a game of Assassins on your phones, with no umpire.",
    pages=("index.html",),
    data={"material.js": _party_material},
    background=_INK,
    draw_icon=_draw_target,
)


@cache
def files_of(site: OfflineSite) -> Files:
    own = site.folder
    patterns = ("app.css", "logo.svg", "shared/*.js", f"{own}/*.css", f"{own}/**/*.js")
    copied = [file for pattern in patterns for file in _STATIC.glob(pattern)]
    return _with_service_worker(
        {
            **{
                f"static/{each.relative_to(_STATIC).as_posix()}": each.read_bytes for each in copied
            },
            **{f"static/{own}/{name}": make for name, make in site.data.items()},
            **{f"icon-{size}.png": partial(_icon, site, size) for size in _ICON_SIZES},
            "manifest.webmanifest": partial(_manifest, site),
            **{name: partial(_page, site, name) for name in site.pages},
        }
    )


def write_site(folder: Path, site: OfflineSite) -> int:
    """Write one site, over an earlier one if there is one. Give its size in bytes."""
    _check_replaceable(folder, f"static/{site.folder}")
    return _write(folder, files_of(site))


def write_all_sites(folder: Path) -> int:
    """Write the landing page, and each site in its own folder. Give their size in bytes.

    No page registers the worker at the top. It is there for phones that installed the hacking
    page when that stood alone at this address, which would otherwise never update.
    """
    _check_replaceable(folder, "party/static/party", "static/hack")
    files: Files = {}
    for site in (HACK, PARTY):
        _check_replaceable(folder / site.folder, f"static/{site.folder}")
        files |= {f"{site.folder}/{name}": make for name, make in files_of(site).items()}
    return _write(folder, _with_service_worker(files | {"index.html": _landing_page}))


def _check_replaceable(folder: Path, *signs_of_ours: str) -> None:
    if (folder / "index.html").exists() and not any((folder / at).is_dir() for at in signs_of_ours):
        raise InputError(
            f"{folder} holds another site's index.html. Choose an empty folder, or one inside it.",
            code="would_overwrite",
        )


def _write(folder: Path, files: Files) -> int:
    size = 0
    for name, make in files.items():
        content = make()
        make_folder((folder / name).parent)
        write_file(folder / name, content)
        size += len(content)
    return size


def _landing_page() -> bytes:
    return render_page("web/templates/landing.html", root="party/", front_page="./").encode()


def _page(site: OfflineSite, name: str) -> bytes:
    is_in_app = site is HACK_IN_APP
    return render_page(
        f"web/templates/{site.folder}/{name}",
        site=site,
        root=site.root,
        front_page="/" if is_in_app else site.start,
        is_in_app=is_in_app,
        has_tools=True,
        levels=list(SIZES),
    ).encode()


def _with_service_worker(files: Files) -> Files:
    """It comes last, so that a visitor during an update is not told of files yet to come."""
    files["offline.js"] = partial(_service_worker, files)
    return files


def _service_worker(files: Files) -> bytes:
    digest, names = hashlib.sha256(), sorted(files.keys() - {"offline.js"})
    for name in names:
        digest.update(name.encode() + files[name]())
    site = json.dumps({"version": digest.hexdigest()[:16], "files": names}, indent=2)
    return _SERVICE_WORKER.read_bytes().replace(b'{ version: "", files: [] }', site.encode())


def _manifest(site: OfflineSite) -> bytes:
    icons = [
        {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
        for size in _ICON_SIZES
        for use in ("any", "maskable")
    ]
    manifest = {
        "name": f"{site.name} · ludometry",
        "short_name": site.name.split()[0],
        "start_url": site.start,
        "scope": site.scope,
        "display": "standalone",
        "theme_color": _INK,
        "background_color": site.background,
        "icons": icons,
    }
    return json.dumps(manifest, indent=2).encode()


@cache
def _icon(site: OfflineSite, size: int) -> bytes:
    """A site draws on 1,000 pixels square, within the circle that a phone may cut the icon to."""
    icon = Image.new("RGB", (1000, 1000), site.background)
    site.draw_icon(ImageDraw.Draw(icon))
    saved = io.BytesIO()
    icon.resize((size, size), Image.Resampling.LANCZOS).save(saved, "PNG")
    return saved.getvalue()
