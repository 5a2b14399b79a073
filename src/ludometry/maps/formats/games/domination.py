"""Domination's .map files: numbered countries, and borders by number."""

import re

from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.sections import has_section, read_sections
from ludometry.maps.model import Region

_CONTINENT = re.compile(r"(.+?) (-?\d+)(?: \S+)?")
_COUNTRY = re.compile(r"(\d+) (.+?) (\d+)(?: (-?\d+) (-?\d+))?")


def matches(text: str) -> bool:
    return has_section(text, "countries") or has_section(text, "files")


def read(source: Source) -> Draft:
    draft = Draft(source)
    sections = read_sections(source)
    draft.name = next(
        (tidy(text[5:]) for _, text in sections[""] if text.startswith("name ")), draft.name
    )
    continents, names = {}, {}
    for number, (line, text) in enumerate(sections.get("continents", ()), 1):
        found = _CONTINENT.fullmatch(tidy(text))
        if not found:
            raise source.error("a continent needs a name and a bonus, as: Asia 7 green", line)
        continents[str(number)] = found[1]
        draft.continents[found[1]] = draft.number(found[2], "a bonus", line)
    for line, text in sections.get("countries", ()):
        found = _COUNTRY.fullmatch(tidy(text))
        if not found:
            raise source.error("a country needs: number name continent x y", line)
        key, name, continent, x, y = found.groups()
        if key.lstrip("0") in names:
            raise source.error(f"two countries have the number {quoted(key)}. Change one.", line)
        position = draft.point(x, y, line) if x else None
        region = Region(name, position, continents.get(continent, f"continent {continent}"))
        names[key.lstrip("0")] = draft.add_region(region, line, distinct=True)
    if "borders" not in sections:
        raise source.error("there is no [borders] section. Is the file cut off?")
    for line, text in sections["borders"]:
        if not all(key.isdecimal() for key in text.split()):
            raise source.error("a line of borders holds only countries' numbers, as: 1 2 6", line)
        first, *others = (names.get(key.lstrip("0"), f"number {key}") for key in text.split())
        for other in others:
            draft.add_exit(first, other, line)
    return draft
