"""Conquest's .map files: a territory's line gives its place, continent and neighbours."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed, tidy
from ludometry.files.source import Source
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.changes import EditedText, GameFiles
from ludometry.maps.formats.games.risk_like import (
    LACKING,
    RiskLike,
    add_to_section,
    has_section,
    read_sections,
    warn_of_limit,
)
from ludometry.maps.formats.losses import warn_of_losses
from ludometry.maps.model import Map, Point, Region

_MOST_TERRITORIES, _MOST_CONTINENTS, _MOST_NEIGHBOURS = 255, 32, 10
_BLANK = (
    "[Map]\r\nauthor=\r\nimage={}.bmp\r\nwrap=no\r\nscroll=none\r\nwarn=yes\r\n\r\n"
    "[Continents]\r\n\r\n[Territories]\r\n"
)


@dataclass(frozen=True)
class Territory:
    """A line of the file. If others share its name, `meant` is the one that it seems to lack."""

    line: int
    name: str
    at: Point
    continent: str
    neighbours: tuple[str, ...]
    meant: str | None = None


def matches(text: str) -> bool:
    return has_section(text, "territories") or has_section(text, "map")


def read(source: Source) -> Draft:
    draft = Draft(source)
    draft.original = source
    sections = read_sections(source)
    draft.wraps = any(_setting(text) == "wrap=yes" for _, text in sections.get("map", ()))
    for line, text in sections.get("continents", ()):
        name, _, bonus = text.rpartition("=")
        if not tidy(name):
            raise source.error("a continent needs a name and a bonus, as: Asia=7", line)
        draft.continents[tidy(name)] = draft.number(bonus, "a bonus", line)
    for each in _territories(draft):
        draft.add_region(Region(each.name, each.at, each.continent or None), each.line)
        for neighbour in each.neighbours:
            draft.add_exit(each.name, neighbour, each.line)
    return draft


def _setting(text: str) -> str:
    return text.lower().replace(" ", "")


def _territories(draft: Draft) -> Iterator[Territory]:
    for line, text in read_sections(draft.source).get("territories", ()):
        cells = [tidy(cell) for cell in text.split(",")]
        if len(cells) < 4:
            raise draft.source.error("a territory needs: name,x,y,continent,neighbours...", line)
        name, x, y, continent, *neighbours = cells
        position = draft.point(x, y, line)
        yield Territory(line, name, position, continent, tuple(filter(None, neighbours)))


def namesakes(source: Source) -> list[Territory]:
    """List the territories that share a name, and so are read as one region."""
    with gathering_notices():  # They were given when it was first read.
        draft = read(source)
    territories = list(_territories(draft))
    counts = Counter(each.name for each in territories)
    lacking = {
        other.name: (other.line, name)
        for other in territories
        for name in other.neighbours
        if not draft.find(name)
    }

    def meant(each: Territory) -> str | None:
        asked = (lacking[name] for name in each.neighbours if name in lacking)
        return next((name for line, name in asked if line != each.line), None)

    return [replace(each, meant=meant(each)) for each in territories if counts[each.name] > 1]


def with_lines_renamed(source: Source, names: Mapping[int, str]) -> Source:
    """Give namesakes names of their own, by line. The neighbours that are theirs alone follow."""
    edited, twins = EditedText(source, "cp1252"), namesakes(source)
    lines = {line: text.split(",") for line, text in read_sections(source).get("territories", ())}
    for twin in (each for each in twins if each.line in names):
        others = [each for each in twins if each.name == twin.name and each.line not in names]
        alone = set(twin.neighbours).difference([twin.name], *(it.neighbours for it in others))
        lines[twin.line][0] = name = _spelt(names[twin.line])
        for cells in (cells for cells in lines.values() if tidy(cells[0]) in alone):
            cells[4:] = [name if tidy(cell) == twin.name else cell for cell in cells[4:]]
    for line, cells in lines.items():
        edited.set(line, ",".join(cells))
    return replace(source, data=edited.content())


def write(board: Map, original: Source | None, stem: str) -> GameFiles:
    """Change the lines of the `original` that differ. With none, name a picture after `stem`."""
    warn_of_losses(board, "Conquest", LACKING)
    if original is None:
        notify(
            f"To play this map, Conquest needs its picture, {stem}.bmp. "
            "The format domination comes with all that its game needs."
        )
    blank = _BLANK.format(stem).encode("cp1252", "replace")
    source = original or Source(stem, blank, encoding="cp1252")
    with gathering_notices():
        draft = read(source)
    lawful = RiskLike(board, draft.finish() if original else None, "Conquest", _spelt)
    _tell_of_limits(lawful)
    edited = EditedText(source, "cp1252")
    if board.wraps != draft.wraps:
        _write_wrapping(edited, source, f"wrap={'yes' if board.wraps else 'no'}")
    _write_continents(edited, source, lawful)
    _write_territories(edited, draft, lawful)
    return GameFiles(edited.content())


def _spelt(name: str) -> str:
    return tidy(re.sub(r"[,=]", " ", name)).lstrip(";[ ") or "Unnamed"


def _tell_of_limits(lawful: RiskLike) -> None:
    warn_of_limit("Conquest", len(lawful.spelt), _MOST_TERRITORIES, "territories")
    warn_of_limit("Conquest", len(lawful.spelt_continents), _MOST_CONTINENTS, "continents")
    exits = lawful.exits.items()
    if crowded := [
        f"{name} has {len(near)}" for name, near in exits if len(near) > _MOST_NEIGHBOURS
    ]:
        notify(
            f"Conquest takes at most {_MOST_NEIGHBOURS} neighbours, but {listed(crowded, most=3)}."
        )


def _write_wrapping(edited: EditedText, source: Source, setting: str) -> None:
    settings = read_sections(source).get("map", ())
    lines = [line for line, text in settings if _setting(text).startswith("wrap=")]
    for line in lines:
        edited.set(line, setting)
    add_to_section(edited, source, "Map", [] if lines else [setting])


def _write_continents(edited: EditedText, source: Source, lawful: RiskLike) -> None:
    spelt, with_lines = lawful.spelt_continents, set()
    for line, text in read_sections(source).get("continents", ()):
        old, _, bonus = text.rpartition("=")
        with_lines.add(tidy(old))
        name = lawful.continents.get(tidy(old))
        if name != tidy(old) or name in lawful.bonuses:
            edited.set(line, name and f"{spelt[name]}={lawful.bonuses.get(name, bonus)}")
    new = lawful.new_continents(with_lines)
    lines = [f"{spelt[name]}={lawful.bonuses.get(name, 0)}" for name in new]
    add_to_section(edited, source, "Continents", lines)


def _write_territories(edited: EditedText, draft: Draft, lawful: RiskLike) -> None:
    def home(name: str) -> str:
        return lawful.spelt_continents.get(lawful.homes[name] or "", "")

    seen, old_names = set(), {name: name for name in draft.regions}
    for line, text in read_sections(draft.source).get("territories", ()):
        cells = text.split(",")
        old = tidy(cells[0])
        name = lawful.regions.get(old)
        if name is None:
            edited.set(line, None)
            continue
        is_first = old not in seen  # Of namesakes, the map has the first one's details.
        seen.add(old)
        cells[0] = cells[0] if name == old else lawful.spelt[name]
        if is_first:
            cells[1:3] = lawful.pixels.get(name, cells[1:3])
        if lawful.has_changed_home(name):
            cells[3] = home(name)
        near = [(cell, draft.find(cell)) for cell in cells[4:] if tidy(cell)]
        new = lawful.relisted(old, near, lawful.spelt, old_names, gains=is_first)
        cells[4:] = cells[4:] if new == [cell for cell, _ in near] else new
        edited.set(line, ",".join(cells))
    added = [
        [lawful.spelt[name], *lawful.pixels[name], home(name)]
        + [lawful.spelt[each] for each in lawful.exits[name]]
        for name in lawful.added
    ]
    add_to_section(edited, draft.source, "Territories", list(map(",".join, added)))
