"""Conquest's .map files: a territory's line gives its place, continent and neighbours."""

from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.sections import has_section, read_sections
from ludometry.maps.model import Region


def matches(text: str) -> bool:
    return has_section(text, "territories") or has_section(text, "map")


def read(source: Source) -> Draft:
    draft = Draft(source)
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
