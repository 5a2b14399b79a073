"""TripleA's game XML, with the shapes and centres in the text files that go with it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games.triplea.attachments import (
    BANKS,
    CANAL,
    CAPITAL,
    IMPASSABLE,
    PRODUCTION,
    Attachment,
    territory_attachments,
)
from ludometry.maps.model import Border, Canal, Region, Ring

_POINT = re.compile(r"\(\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)")


def read(source: Source, root: Element) -> Draft:
    draft = Draft(source)
    draft.name = next((tidy(info.get("name")) for info in root.within("info")), "") or draft.name
    draft.original = source
    for board in root.within("map"):
        for each in board.within("territory"):
            terrain = "water" if _is_true(each.get("water")) else None
            draft.add_region(Region(each.get("name"), terrain=terrain), each.line)
        for each in board.within("connection"):
            draft.add_border(Border(each.get("t1"), each.get("t2")), each.line)
    attachments = list(territory_attachments(source, root))
    for attachment in attachments:
        _attach(draft, attachment)
    _add_canals(draft, attachments)
    _add_owners(draft, root)
    for name, rings in _points_by_region(draft, "centers.txt").items():
        draft.regions[name] = replace(draft.regions[name], position=rings[0][0])
    for name, rings in _points_by_region(draft, "polygons.txt").items():
        shape = tuple(ring for ring in rings if len(ring) > 2)
        draft.regions[name] = replace(draft.regions[name], shape=shape)
    return draft


def _is_true(text: str) -> bool:
    return text.strip().lower() == "true"


def _attach(draft: Draft, attachment: Attachment) -> None:
    name = draft.find(attachment.territory)
    if name is None:
        return
    region = draft.regions[name]
    for option in attachment.spelt(PRODUCTION):
        region = replace(
            region, value=draft.number(option.value, "production", option.element.line)
        )
    for option in attachment.spelt(IMPASSABLE):
        region = replace(region, impassable=_is_true(option.value))
    draft.regions[name] = replace(region, start=tidy(attachment.value(CAPITAL)) or region.start)


def _add_canals(draft: Draft, attachments: Sequence[Attachment]) -> None:
    """Each end of a canal has an attachment of its own, and they share the canal's name."""
    by_name: dict[str, list[Attachment]] = {}
    for attachment in attachments:
        if name := tidy(attachment.value(CANAL)):
            by_name.setdefault(name, []).append(attachment)
    for name, ends in by_name.items():
        banks = dict.fromkeys(bank for end in ends for bank in end.value(BANKS).split(":") if bank)
        canal = Canal(tuple(end.territory for end in ends), tuple(banks))
        draft.add_canal(name, canal, ends[0].element.line)


def _add_owners(draft: Draft, root: Element) -> None:
    """What is held by a neutral, or by a player that nobody can be, has no owner."""
    unplayed = {
        player.get("name")
        for player in root.within("player")
        if _is_true(player.get("isHidden")) or player.get("defaultType") == "DoesNothing"
    }
    for each in root.within("territoryOwner"):
        if name := draft.find(each.get("territory")):
            player = each.get("owner")
            is_neutral = player in unplayed or "neutral" in player.lower()
            owner = None if is_neutral else tidy(player) or None
            draft.regions[name] = replace(draft.regions[name], owner=owner)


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
