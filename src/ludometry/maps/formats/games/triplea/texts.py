"""The text files from which TripleA draws a map. Most give a territory and points on each line."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed, tidy
from ludometry.files.downloads import TRIPLEA_TEXTS
from ludometry.files.source import Source
from ludometry.maps.formats.games.changes import EditedText
from ludometry.maps.model import Map, Point, Region

_NEEDED = ("centers.txt", "polygons.txt", "place.txt")  # Each must have every territory.
_ENTRY = re.compile(r"(.*?)(\s*<?\s*\(\s*-?\d+\s*,\s*-?\d+\s*\).*)")
_UNDRAWN = re.compile(r"(\s*dont_draw_territory_names\s*[=:]\s*)(.*)")


def texts_of(game: Source) -> dict[str, Source]:
    found = {name: next(game.companions(name), None) for name in TRIPLEA_TEXTS}
    return {name: replace(file, name=name) for name, file in found.items() if file}


def changed_texts(
    game: Source, before: Map, after: Map, names: Mapping[str, str]
) -> dict[str, bytes]:
    """`names` gives today's name of each old territory that is still there.

    A removed one keeps its lines, which TripleA passes over and the map's other games may need.
    """
    old = {new: before.region(name) for name, new in names.items()}
    renames = {name: new for name, new in names.items() if name != new}
    arrivals = [name for name in after.names if name not in old or old[name].name != name]
    texts, changed, lacking = texts_of(game), {}, {}
    for file in TRIPLEA_TEXTS:
        points = {
            region.name: drawn
            for region in after.regions
            if (drawn := _points(file, region, old.get(region.name)))
        }
        present: set[str] = set()
        if file in texts and (arrivals or points):
            edited = EditedText(texts[file])
            present = _change(edited, texts[file], renames, points)
            if edited.is_changed:
                changed[file] = edited.content()
        if file in _NEEDED and (missing := [name for name in arrivals if name not in present]):
            lacking[file] = missing
    if lacking:
        absent = dict.fromkeys(name for missing in lacking.values() for name in missing)
        advice = (
            " Keep the map's text files beside the game, or open them with it, and they change too."
        )
        notify(
            f"TripleA will not start until there is a line for {listed(absent)} in "
            f"{listed(lacking)}.{'' if texts.keys() >= lacking.keys() else advice}"
        )
    return changed


def _points(file: str, region: Region, old: Region | None) -> str:
    """Give what follows a territory's name in a file, if that is new."""
    if file == "polygons.txt" and region.shape != (old.shape if old else ()):
        return "".join(f"  <  {' '.join(map(_point, ring))} >" for ring in region.shape)
    is_moved = old is None or (
        file == "centers.txt" and old.position not in (None, region.position)
    )
    if file in ("centers.txt", "place.txt") and is_moved and region.position:
        return f"  {_point(region.position)}"
    return ""


def _point(point: Point) -> str:
    return f"({max(0, round(point[0]))},{max(0, round(point[1]))})"


def _change(
    edited: EditedText, file: Source, renames: Mapping[str, str], points: Mapping[str, str]
) -> set[str]:
    """Give the territories that the file then has."""
    with gathering_notices():
        lines = list(enumerate((text.rstrip("\n") for text in file.lines()), 1))
    if file.name == "map.properties":
        for line, text in lines:
            if found := _UNDRAWN.fullmatch(text):
                undrawn = (renames.get(tidy(each), each) for each in found[2].split(","))
                edited.set(line, found[1] + ",".join(undrawn))
        return set()
    entries = [(line, found) for line, text in lines if (found := _ENTRY.match(text))]
    taken = {renames.get(tidy(found[1])) for _, found in entries}
    present = set()
    for line, found in entries:
        old = tidy(found[1])
        name = renames.get(old, old)
        present.add(name)
        if old in taken and old not in renames:  # TripleA refuses a name that comes twice.
            edited.set(line, None)
        elif name != old or name in points:
            edited.set(line, name + points.get(name, found[2]))
    edited.add(name + drawn for name, drawn in points.items() if name not in present)
    return present | points.keys()
