"""Conquest's .map files: a territory's line gives its place, continent and neighbours."""

import re

from ludometry.core.notices import notify
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.risk_like import LACKING, as_file, risk_like
from ludometry.maps.formats.games.sections import (
    has_section,
    lines_before,
    other_sections,
    read_sections,
)
from ludometry.maps.formats.losses import say_lost
from ludometry.maps.model import Map, Region

_SECTIONS = ("continents", "territories")


def matches(text: str) -> bool:
    return has_section(text, "territories") or has_section(text, "map")


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.original = source
    sections = read_sections(source)
    draft.wraps = any(
        text.lower().replace(" ", "") == "wrap=yes" for _, text in sections.get("map", ())
    )
    for line, text in sections.get("continents", ()):
        name, _, bonus = text.rpartition("=")
        if not tidy(name):
            raise source.error("a continent needs a name and a bonus, as: Asia=7", line)
        draft.continents[tidy(name)] = draft.number(bonus, "a bonus", line)
    for line, text in sections.get("territories", ()):
        cells = [tidy(cell) for cell in text.split(",")]
        if len(cells) < 4:
            raise source.error("a territory needs: name,x,y,continent,neighbours...", line)
        name, x, y, continent, *neighbours = cells
        draft.add_region(Region(name, draft.point(x, y, line), continent or None), line)
        for neighbour in filter(None, neighbours):
            draft.add_exit(name, neighbour, line)
    return draft


def write(board: Map, original: Source | None, stem: str) -> bytes:
    """Keep the header of the `original`. Without one, name a picture after the file's `stem`."""
    say_lost(board, "Conquest", LACKING)
    lawful = risk_like(board, "Conquest", _spelt)
    lines = [*_header(original, stem, board.wraps), "[Continents]"]
    lines += [f"{name}={bonus}" for name, bonus in lawful.bonuses.items()]
    lines += ["", "[Territories]"]
    for each in lawful.countries:
        neighbours = (lawful.countries[place].name for place in each.exits)
        lines.append(",".join([each.name, str(each.x), str(each.y), each.continent, *neighbours]))
    lines += other_sections(original, *_SECTIONS) if original else []
    return as_file(lines, original, "cp1252")


def _spelt(name: str) -> str:
    return tidy(re.sub(r"[,=]", " ", name)).lstrip(";[ ") or "Unnamed"


def _header(original: Source | None, stem: str, wraps: bool) -> list[str]:
    wrap = f"wrap={'yes' if wraps else 'no'}"
    if original is None:
        notify(f"To play this map, Conquest needs its picture, {stem}.bmp.")
        return ["[Map]", "author=", f"image={stem}.bmp", wrap, "scroll=none", "warn=yes", ""]
    lines = lines_before(original, *_SECTIONS)
    for at, line in enumerate(lines):
        setting = line.lower().replace(" ", "")
        if setting.startswith("wrap="):
            lines[at] = line if (setting == "wrap=yes") == wraps else wrap
            return lines
    if not wraps:
        return lines
    return (
        [*lines, wrap, ""] if has_section("\n".join(lines), "map") else [*lines, "[Map]", wrap, ""]
    )
