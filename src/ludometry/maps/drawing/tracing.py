"""A traced map drawn over its picture, for checking by eye."""

from __future__ import annotations

import colorsys
import io
import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from ludometry.drawing.labels import shortened
from ludometry.files.images import Pixels

if TYPE_CHECKING:
    from ludometry.maps.model import Map, Point
    from ludometry.maps.network import NamePair

_BORDER, _SEA, _DOUBT = "#222222", "#0057d8", "#e8590c"
_LARGEST = 4000
_WAYS = [(math.sin(turn * math.pi / 4), -math.cos(turn * math.pi / 4)) for turn in range(8)]
# Places for a label around its dot, the nearest and most upright first.
_PLACES = sorted((ring + 2 * abs(way[0]), ring, *way) for ring, way in product(range(4), _WAYS))


def overlay_png(
    board: Map,
    doubtful: Sequence[NamePair],
    pixels: Pixels,
    scale: float,
    *,
    labels: bool,
    tint: bool,
) -> bytes:
    """Outline the regions; draw borders in black, sea routes in blue and suggestions dashed."""
    original = Image.fromarray(pixels)
    side = min(_LARGEST, max(1600, 200 * math.sqrt(len(board.regions))))
    zoom = max(1.0, side / max(original.size))
    size = round(original.width * zoom), round(original.height * zoom)
    picture = original.resize(size, Image.Resampling.BILINEAR)
    room = _Room(picture) if labels else None
    picture = picture.point(lambda level: (level + 255) // 2)
    scale *= zoom
    _tint(picture, board, scale, 100 if tint else 0)
    spots = {
        region.name: (region.position[0] * scale, region.position[1] * scale)
        for region in board.regions
        if region.position
    }
    pen = ImageDraw.Draw(picture)
    unit = max(picture.size) / side
    period = picture.width if board.wraps else None
    for border in board.borders:
        colour, width = (_SEA, 3) if border.kind == "sea" else (_BORDER, 1.4)
        one, other = spots[border.source], spots[border.target]
        is_round_the_back = border.kind == "sea" and abs(one[0] - other[0]) > 0.7 * picture.width
        for line in _lines(one, other, picture.width if is_round_the_back else period):
            pen.line(line, colour, round(unit * width))
    for source, target in doubtful:
        for line in _lines(spots[source], spots[target], period):
            for dash in _dashes(*line):
                pen.line(dash, _DOUBT, round(unit * 3))
    if room:
        _name(pen, spots, unit, room)
    for spot in spots.values():
        pen.circle(spot, 3 * unit, _BORDER)
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _lines(one: Point, other: Point, period: int | None) -> list[tuple[Point, Point]]:
    """Join two spots. If the way round the world is shorter, run a line off each edge."""
    left, right = sorted((one, other))
    if period is None or right[0] - left[0] <= period / 2:
        return [(left, right)]
    return [(left, (right[0] - period, right[1])), ((left[0] + period, left[1]), right)]


class _Room:
    """Where a label may go: on no other label or dot, and over little of what is printed."""

    def __init__(self, picture: Image.Image) -> None:
        edges = picture.convert("L").filter(ImageFilter.FIND_EDGES)
        self._is_printed = np.asarray(edges) > 20
        self._is_taken = np.zeros_like(self._is_printed)

    def take(self, left: float, top: float, width: float, height: float) -> None:
        self._is_taken[_box(left, top, width, height)] = True

    def find(self, spot: Point, width: int, height: int) -> Point | None:
        """Give the top left corner of the best free place around a spot."""
        rows, columns = self._is_taken.shape
        least, best = math.inf, None
        for oddness, ring, across, down in _PLACES:
            if oddness >= least:
                break
            away = (ring + 0.4) * height * 0.8
            left = spot[0] + across * away + (round(across) - 1) * width / 2
            top = spot[1] + down * away + (round(down) - 1) * height / 2
            box = _box(left, top, width, height)
            fits = 0 <= left <= columns - width and 0 <= top <= rows - height
            if fits and not np.count_nonzero(self._is_taken[box]):
                cost = oddness + 20 * np.count_nonzero(self._is_printed[box]) / (width * height)
                if cost < least:
                    least, best = cost, (left, top)
        return best


def _box(left: float, top: float, width: float, height: float) -> tuple[slice, slice]:
    return np.s_[
        max(0, int(top)) : max(0, int(top + height)), max(0, int(left)) : max(0, int(left + width))
    ]


def _name(pen: ImageDraw.ImageDraw, spots: dict[str, Point], unit: float, room: _Room) -> None:
    """Write each name on a tag tied to its dot. A name with no room near it is left out."""
    font = ImageFont.truetype(findfont("DejaVu Sans"), round(unit * 13))
    for x, y in spots.values():
        room.take(x - 3 * unit, y - 3 * unit, 6 * unit, 6 * unit)
    tags = []
    for name, spot in spots.items():
        text = shortened(name)
        width, height = round(font.getlength(text) + 6 * unit), round(17 * unit)
        if corner := room.find(spot, width, height):
            room.take(*corner, width + 1, height + 1)
            middle = corner[0] + width / 2, corner[1] + height / 2
            pen.line((spot, middle), "white", round(2 * unit))
            tags.append((text, middle, (*corner, corner[0] + width, corner[1] + height)))
    for text, middle, box in tags:
        pen.rounded_rectangle(box, 3 * unit, "white", "#999999")
        pen.text(middle, text, "black", font, "mm")


def _tint(picture: Image.Image, board: Map, scale: float, opacity: int) -> None:
    """Paint larger rings first, so that a region in another's hole shows."""
    rings = [
        ([(x * scale, y * scale) for x, y in ring], at)
        for at, region in enumerate(board.regions)
        for ring in region.shape
    ]
    layer = Image.new("RGBA", picture.size)
    pen = ImageDraw.Draw(layer)
    for ring, at in sorted(rings, key=lambda item: -abs(_turn(item[0]))):
        red, green, blue = (
            round(255 * part) for part in colorsys.hsv_to_rgb(at * 0.382 % 1, 0.6, 1)
        )
        fill = (red, green, blue, opacity if _turn(ring) > 0 else 0)
        pen.polygon(ring, fill, (90, 90, 90, 255))
    picture.paste(layer, mask=layer)


def _turn(ring: Sequence[Point]) -> float:
    """Give twice the signed area, which is negative for a hole."""
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(ring, [*ring[1:], ring[0]], strict=True))


def _dashes(start: Point, end: Point) -> list[tuple[Point, Point]]:
    across, down = end[0] - start[0], end[1] - start[1]
    count = int(math.hypot(across, down) / 8)
    if count % 2 == 0:  # Dashes and gaps alternate, and both ends need a dash.
        count += 1
    stops = [
        (start[0] + across * at / count, start[1] + down * at / count) for at in range(count + 1)
    ]
    return list(zip(stops[::2], stops[1::2], strict=True))
