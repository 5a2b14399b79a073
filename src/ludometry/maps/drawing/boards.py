"""Pictures of a board: as it is played on, or with fills, badges and lines laid on it."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ludometry.drawing.picture import Picture
from ludometry.maps.drawing.artwork import ROCK, WATER, Artwork, Starts
from ludometry.maps.drawing.colours import Scale
from ludometry.maps.drawing.key import Entry, jump_disc, swatch
from ludometry.maps.drawing.marks import WHITE, Drawing, Mark, Text, moved
from ludometry.maps.drawing.plan import Plan, plan_for_pictures
from ludometry.maps.drawing.sheet import Sheet
from ludometry.maps.drawing.tracks import Pen
from ludometry.maps.network import Pair, once_per_map

if TYPE_CHECKING:
    from ludometry.maps.model import Map

BLANK = "#f4f2ec"
MOST_LINES = 1500
_NARROWEST, _WIDEST = 760.0, 1500.0  # In points.
_GOOD_UNIT = {"regions": 62, "network": 72}
_INSET = 4
_MOST_ENTRIES = 48
_MOST_JUMPS_NAMED = 8
_ANY_JUMP = Entry("Regions with the same letter are neighbours", partial(jump_disc, "a"))


@dataclass(frozen=True)
class Overlay:
    """What a picture lays on a board. Regions go by place.

    With no `fills`, the board keeps its own colours and, if it `has_starts`, its own stars.
    `stripes` are for regions with several colours.
    `lines` lead from one region to another; where they give `tracks`, they stand for the routes.
    """

    fills: Mapping[int, str] | None = None
    stripes: Mapping[int, Sequence[str]] = field(default_factory=dict)
    badges: Mapping[int, str] = field(default_factory=dict)
    lines: Mapping[Pair, Pen] = field(default_factory=dict)
    tracks: Mapping[Pair, int] | None = None
    entries: Sequence[Entry] = ()
    scale: Scale | None = None
    notes: Sequence[str] = ()
    has_starts: bool = True


def sheet_for(artwork: Artwork, widths: tuple[float, float] = (_NARROWEST, _WIDEST)) -> Sheet:
    """Take the width at which usual names fit, between the least and the most of `widths`."""
    plan = artwork.plan
    left, top, right, bottom = plan.bounds
    aspect = float(
        np.clip((bottom - top) / (right - left), 0.15, 0.85 if widths[0] < widths[1] else 1.5)
    )
    wanted = _GOOD_UNIT[plan.style] / (plan.unit * artwork.scale(1, aspect))
    width = float(np.clip(wanted, *widths))
    return Sheet(artwork, width, width * aspect)


@once_per_map
def _shared_sheet(board: Map) -> Sheet:
    """The sheet must not keep its map alive, or neither would ever be freed."""
    return sheet_for(Artwork(replace(plan_for_pictures(board), board=weakref.proxy(board))))


def with_key(
    sheet: Sheet,
    marks: Sequence[Mark],
    entries: Sequence[Entry],
    scale: Scale | None = None,
    notes: Sequence[str] = (),
) -> Drawing:
    key = sheet.artwork.key(sheet.width - 2 * _INSET, sheet.width / 680)
    below, height = key.draw(entries, sheet.height, scale, notes)
    below = [moved(mark, _INSET, 0) for mark in below]
    return Drawing.of([*marks, *below], sheet.width, sheet.height + height)


def board_picture(plan: Plan, *, starts: Starts = (), width: float = 12) -> Picture:
    """Draw a board and its key as a picture, `width` inches across."""
    sheet = sheet_for(Artwork(plan, starts=starts), (72 * width, 72 * width))
    marks, index = sheet.whole()
    return with_key(sheet, marks, [*sheet.artwork.entries(), *index])


def overlaid(board: Map, overlay: Overlay | None = None) -> Drawing:
    """Draw a map of any size. Names that have no room are left out."""
    sheet, overlay = _shared_sheet(board), overlay or Overlay()
    marks, entries, notes = layers(sheet, overlay)
    return with_key(sheet, marks, entries, overlay.scale, [*overlay.notes, *notes])


def layers(sheet: Sheet, overlay: Overlay) -> tuple[list[Mark], list[Entry], list[str]]:
    """Give a picture's marks, the entries of its key, and notes on what is left out."""
    artwork, places = sheet.artwork, range(len(sheet.areas))
    entries, water = list(overlay.entries), WATER
    if overlay.fills is None:
        has_starts = overlay.has_starts
        fills = list(map(artwork.fill, places))
        signs = [artwork.signs(at, starts=has_starts) for at in places]
        entries += _some(artwork.continent_entries(), "continents")
        entries += _some(artwork.home_entries(), "factions") if has_starts else []
    else:
        water = WHITE if overlay.fills else WATER
        dry = ((it.impassable, it.terrain != "water") for it in artwork.board.regions)
        fills = [
            ROCK if is_rock else overlay.fills.get(at, BLANK if is_dry else WATER)
            for at, (is_rock, is_dry) in enumerate(dry)
        ]
        signs = list(map(artwork.value, places))
    names, unnamed = sheet.names(fills, signs, overlay.badges)
    marks = list(sheet.ground(fills, names, overlay.stripes))
    if overlay.tracks is None:
        marks += sheet.routes
        entries += _some(artwork.route_entries(), "kinds of route")
    for pair, pen in overlay.lines.items():
        marks += sheet.crossing(*pair, pen, (overlay.tracks or {}).get(pair, 1))
    entries += artwork.ground_entries(water=water)
    if len(artwork.jumps) > _MOST_JUMPS_NAMED:
        entries.append(_ANY_JUMP)
    else:
        entries += artwork.jump_entries()
    notes = ["Names with no room are left out."] * bool(unnamed or sheet.is_coarse)
    return [*marks, *sheet.jumps, *names], entries, [*artwork.plan.notes, *notes]


def _some(entries: Iterable[Entry], what: str) -> list[Entry]:
    found = list(entries)
    more = swatch(f"and {len(found) - _MOST_ENTRIES:,} more {what}", None)
    return found if len(found) <= _MOST_ENTRIES else [*found[:_MOST_ENTRIES], more]


def side_by_side(
    boards: Sequence[Map], overlays: Sequence[Overlay], titles: Sequence[str]
) -> Picture:
    """Set maps in two columns, above the first one's scale and notes."""
    sheets = list(map(_shared_sheet, boards))
    width, gap, marks = _NARROWEST, 24.0, list[Mark]()
    row = max(sheet.height * width / sheet.width for sheet in sheets) + 2 * gap
    for at, (sheet, overlay, title) in enumerate(zip(sheets, overlays, titles, strict=True)):
        x, y = at % 2 * (width + gap), at // 2 * row + 1.5 * gap
        marks.append(Text(title, x, y - 0.7 * gap, 18, bold=True, centred=False))
        for mark in layers(sheet, overlay)[0]:
            marks.append(moved(mark, x, y, width / sheet.width))
    top, first = math.ceil(len(sheets) / 2) * row - gap, overlays[0]
    key = replace(sheets[0].artwork.key(2 * width + gap, 2), title="")
    entries = [*first.entries, *[_ANY_JUMP] * any(sheet.jumps for sheet in sheets)]
    below, height = key.draw(entries, top - gap, first.scale, first.notes)
    return Drawing.of([*marks, *below], key.width, top - gap + height)
