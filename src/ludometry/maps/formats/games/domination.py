"""Domination's .map files: numbered countries, and borders by number."""

import re
from collections.abc import Sequence
from itertools import cycle, zip_longest

from ludometry.core.notices import notify
from ludometry.core.words import listed, quoted, tidy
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

_CONTINENT = re.compile(r"(.+?) (-?\d+)(?: (\S+))?")
_COUNTRY = re.compile(r"(\d+) (.+?) (\d+)(?: (-?\d+) (-?\d+))?")
_SECTIONS = ("continents", "countries", "borders")
_COLOURS = ("yellow", "green", "blue", "orange", "pink", "red", "cyan", "magenta")


def matches(text: str) -> bool:
    has_own_section = has_section(text, "countries") or has_section(text, "files")
    return has_own_section and not has_section(text, "territories")


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.original = source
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


def write(board: Map, original: Source | None, stem: str) -> bytes:
    """Keep the header and colours of the `original`. Without one, name files after the `stem`."""
    say_lost(board, "Domination", (*LACKING, "wrapping"))
    lawful = risk_like(board, "Domination", _spelt)
    colours = _colours(original) if original else {}
    lines = [*_header(original, stem, tidy(board.name)), "[continents]"]
    for (name, bonus), spare in zip(lawful.bonuses.items(), cycle(_COLOURS)):
        lines.append(f"{name} {bonus} {colours.get(name) or spare}")
    numbers = {name: number for number, name in enumerate(lawful.bonuses, 1)}
    lines += ["", "[countries]"]
    for number, each in enumerate(lawful.countries, 1):
        lines.append(f"{number} {each.name} {numbers[each.continent]} {each.x} {each.y}")
    lines += ["", "[borders]"]
    for place, each in enumerate(lawful.countries):
        lines.append(" ".join(str(at + 1) for at in (place, *each.exits)))
    if original:
        lines += other_sections(original, *_SECTIONS)
        _tell_of_new_numbers(original, board.names)
    return as_file(lines, original, "utf-8-sig")


def _spelt(name: str) -> str:
    """The game shows an underscore as a space."""
    return "_".join(name.split()).lstrip(";[") or "Unnamed"


def _colours(original: Source) -> dict[str, str | None]:
    lines = read_sections(original).get("continents", ())
    found = filter(None, (_CONTINENT.fullmatch(tidy(text)) for _, text in lines))
    return {_spelt(each[1]): each[3] for each in found}


def _header(original: Source | None, stem: str, title: str) -> list[str]:
    if original is None:
        files = {"pic": f"{stem}_pic.png", "map": f"{stem}_map.gif", "crd": f"{stem}.cards"}
        notify(f"To play this map, Domination needs {listed(files.values())}.")
        return [f"name {title}", "", "[files]", *map(" ".join, files.items()), ""]
    lines = lines_before(original, *_SECTIONS)
    return [f"name {title}" if line.startswith("name ") else line for line in lines]


def _tell_of_new_numbers(original: Source, names: Sequence[str]) -> None:
    for number, (old, new) in enumerate(zip_longest(read(original).regions, names), 1):
        if old != new:
            notify(
                f"The countries differ from number {number} on. Domination's map picture and "
                "cards go by those numbers, so change them to match."
            )
            return
