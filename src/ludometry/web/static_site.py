"""The hacking pages as a static site, which needs no server of ours. The app serves them too.

index.html  practice.html    the two pages
offline.js                   the service worker, which lists every other file
manifest.webmanifest, icons  for installing on a phone
static/                      scripts, styles, the reader's weights and the practice words
"""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

from ludometry.drawing.pages import render_page
from ludometry.errors import InputError
from ludometry.files.writing import make_folder, write_file
from ludometry.hacking.buffer import JUNK
from ludometry.hacking.practice.generator import vocabulary
from ludometry.hacking.practice.terminal import ROWS, SIZES

_STATIC = Path(__file__).parent / "static"
_WEIGHTS = Path(__file__).parents[1] / "hacking/screen/glyphs.bin"
_SERVICE_WORKER = _STATIC / "hack/service-worker.js"
_COPIED = ("app.css", "logo.svg", "shared/*.js", "hack/*.css", "hack/**/*.js")
_ICON_SIZES = (192, 512)
_GLOW, _DARK = "#5df29a", "#06120b"


@dataclass(frozen=True)
class Location:
    """Where the site lives: how its files' addresses start, its pages, and its worker's reach."""

    root: str
    solver: str
    practice: str
    scope: str


ANYWHERE = Location(root="", solver="index.html", practice="practice.html", scope="./")
IN_APP = Location(root="/hack/", solver="/hack", practice="/hack/practice", scope="/hack")


@cache
def files_of(location: Location) -> dict[str, Callable[[], bytes]]:
    """Give each file's name, and a function that gives its content."""
    copied = {file for pattern in _COPIED for file in _STATIC.glob(pattern)} - {_SERVICE_WORKER}
    files: dict[str, Callable[[], bytes]] = {
        **{f"static/{file.relative_to(_STATIC).as_posix()}": file.read_bytes for file in copied},
        **{f"icon-{size}.png": partial(_icon, size) for size in _ICON_SIZES},
        "static/hack/glyphs.bin": _WEIGHTS.read_bytes,
        "static/hack/practice/material.js": _practice_material,
        "manifest.webmanifest": partial(_manifest, location),
        "practice.html": partial(_page, "practice", location),
        "index.html": partial(_page, "index", location),
    }
    # It comes last, so that a visitor during an update is not told of files that are yet to come.
    files["offline.js"] = partial(_service_worker, location)
    return files


def write_site(folder: Path) -> int:
    """Write the site, over an earlier one if there is one. Give its size in bytes."""
    if (folder / "index.html").exists() and not (folder / "static/hack").is_dir():
        raise InputError(
            f"{folder} holds another site's index.html. Choose an empty folder, or one inside it.",
            code="would_overwrite",
        )
    size = 0
    for name, make in files_of(ANYWHERE).items():
        content = make()
        make_folder((folder / name).parent)
        write_file(folder / name, content)
        size += len(content)
    return size


def _page(name: str, location: Location) -> bytes:
    return render_page(
        f"web/templates/hack/{name}.html",
        site=location,
        root=location.root,
        front_page="/" if location is IN_APP else location.solver,
        is_in_app=location is IN_APP,
        has_tools=True,
        levels=list(SIZES),
    ).encode()


def _service_worker(location: Location) -> bytes:
    files = {name: make for name, make in files_of(location).items() if name != "offline.js"}
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(name.encode() + files[name]())
    site = json.dumps({"version": digest.hexdigest()[:16], "files": sorted(files)}, indent=2)
    return _SERVICE_WORKER.read_bytes().replace(b'{ version: "", files: [] }', site.encode())


def _manifest(location: Location) -> bytes:
    icons = [
        {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
        for size in _ICON_SIZES
        for use in ("any", "maskable")
    ]
    manifest = {
        "name": "Hack a terminal · ludometry",
        "short_name": "Hack",
        "start_url": location.solver,
        "scope": location.scope,
        "display": "standalone",
        "theme_color": "#1d2433",
        "background_color": _DARK,
        "icons": icons,
    }
    return json.dumps(manifest, indent=2).encode()


@cache
def _icon(size: int) -> bytes:
    """Draw a prompt and its cursor, within the circle that a phone may cut the icon to."""
    from PIL import Image, ImageDraw

    icon = Image.new("RGB", (1000, 1000), _DARK)
    pen = ImageDraw.Draw(icon)
    pen.line([(270, 320), (460, 490), (270, 660)], fill=_GLOW, width=80, joint="curve")
    pen.rectangle((540, 610, 760, 690), fill=_GLOW)
    saved = io.BytesIO()
    icon.resize((size, size), Image.Resampling.LANCZOS).save(saved, "PNG")
    return saved.getvalue()


@cache
def _practice_material() -> bytes:
    """Give the page what Python makes its boards from, with the licence of the words."""
    package = distribution("pyspellchecker")
    licence = package.read_text("licenses/LICENSE") or package.read_text("LICENSE") or "MIT licence"
    constants = {
        "JUNK": JUNK,
        "ROWS": ROWS,
        "LEVELS": {level: {"lengths": size[0], "count": size[1]} for level, size in SIZES.items()},
        "VOCABULARY": {n: vocabulary(n) for lengths, _ in SIZES.values() for n in lengths},
    }
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items()]
    return f"/* The words are from pyspellchecker.\n\n{licence}*/\n{''.join(lines)}".encode()
