"""A board for a game on screen: its picture, which region each pixel is, and where armies go."""

from __future__ import annotations

import io
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import shapely
from PIL import Image

from ludometry.maps.drawing.artwork import Artwork
from ludometry.maps.drawing.boards import Overlay, layers, sheet_for, with_key
from ludometry.maps.drawing.marks import Text
from ludometry.maps.drawing.plan import plan_of
from ludometry.maps.network import Places

if TYPE_CHECKING:
    from ludometry.maps.model import Map

_PIXELS_A_POINT = 2
_WIDTHS = (600.0, 1100.0)  # In points.
_DISCS = (20, 40)  # In pixels.


@dataclass(frozen=True)
class Screen:
    """`places` has a region's place, or a greater number, for each pixel of the `png`.

    Each region's armies are shown on a disc, so many pixels across, at its `spot`.
    """

    png: bytes
    places: Places
    spots: list[tuple[int, int]]
    disc: int
    continent_fills: dict[str, str]


def screen_of(board: Map) -> Screen:
    """Every region gets the pixels round its spot, however small it is.

    If the map's own outlines lie on top of each other, derived ones take their place.
    """
    screen = _drawn(board)
    if all(screen.places[y, x] == place for place, (x, y) in enumerate(screen.spots)):
        return screen
    return _drawn(replace(board, regions=tuple(replace(it, shape=()) for it in board.regions)))


def _drawn(board: Map) -> Screen:
    artwork = Artwork(plan_of(board, "regions"))
    sheet = sheet_for(artwork, _WIDTHS)
    marks, entries, _ = layers(sheet, Overlay())
    png = with_key(sheet, marks, entries).render("png", trimmed=False)
    with Image.open(io.BytesIO(png)) as image:
        places = sheet.pixels(_PIXELS_A_POINT, image.size)
    written = shapely.STRtree([sheet.box_of(it) for it in marks if isinstance(it, Text)])
    spots = []
    for place, area in enumerate(sheet.areas):
        free = area - shapely.union_all(written.geometries[written.query(area)])
        circle = shapely.maximum_inscribed_circle(area if free.is_empty else free, 0.25)
        x, y = (round(_PIXELS_A_POINT * it) for it in circle.coords[0])
        places[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] = place
        spots.append((x, y))
    disc = int(np.clip(_PIXELS_A_POINT * sheet.unit / 4, *_DISCS))
    return Screen(png, places, spots, disc, artwork.continent_fills)
