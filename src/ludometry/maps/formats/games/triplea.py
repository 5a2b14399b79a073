"""TripleA's game XML, with the shapes and centres in the text files that go with it."""

import re
from dataclasses import replace

from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Region, Ring

_POINT = re.compile(r"\(\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)")


def read(source: Source, root: Element) -> Draft:
    draft = Draft(source)
    draft.name = next((tidy(info.get("name")) for info in root.within("info")), "") or draft.name
    capitals = {
        attachment.get("attachTo") or attachment.get("attatchTo"): tidy(option.get("value"))
        for tag in ("attachment", "attatchment")
        for attachment in root.within(tag)
        for option in attachment.children
        if option.get("name") == "capital"
    }
    for board in root.within("map"):
        for each in board.within("territory"):
            terrain = "water" if each.get("water").lower() == "true" else None
            name = each.get("name")
            draft.add_region(
                Region(name, terrain=terrain, start=capitals.get(name) or None), each.line
            )
        for each in board.within("connection"):
            draft.add_border(Border(each.get("t1"), each.get("t2")), each.line)
    for name, rings in _points_by_region(draft, "centers.txt").items():
        draft.regions[name] = replace(draft.regions[name], position=rings[0][0])
    for name, rings in _points_by_region(draft, "polygons.txt").items():
        shape = tuple(ring for ring in rings if len(ring) > 2)
        draft.regions[name] = replace(draft.regions[name], shape=shape)
    return draft


def _points_by_region(draft: Draft, file: str) -> dict[str, list[Ring]]:
    """Read lines of a name and points. A file that names few of our regions is another map's."""
    for companion in draft.source.companions(file):
        found = {}
        for line, text in enumerate(companion.lines(), 1):
            first = _POINT.search(text)
            if first is None and text.strip():
                raise companion.error("a line needs a name and points, as: Paris (10,20)", line)
            if first and (name := draft.find(text[: first.start()].rstrip(" <"))):
                parts = (_POINT.findall(part) for part in text[first.start() :].split("<"))
                found[name] = [
                    tuple((float(x), float(y)) for x, y in part) for part in parts if part
                ]
        if 2 * len(found) >= len(draft.regions):
            return found
    return {}
