"""Where a map's regions and borders fall in its picture, and how large that is.

points    where each region lies, in the map's own units; y grows downwards
shapes    regions' outlines, which are drawn if most regions have one; other regions are dots
period    the shift that takes a point once round a map that wraps
ghost     a second, dashed dot for a region on the left edge, one period to the right

`width` and `height` are in inches; `radius` and `font_size` in printer's points.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ludometry.maps.drawing.layout import has_places, period_of, positions
from ludometry.maps.geometry import curve
from ludometry.maps.network import Floats, Pair, Places, network_of

if TYPE_CHECKING:
    from ludometry.maps.model import Map

_POINTS_PER_INCH = 72
_MOST_AVOIDED = 400  # Among more regions than this, borders run straight over those in their way.


def _font_size(room: float) -> float:
    """Choose a size for names, given the side of the square that each region has to itself."""
    if room > 80:
        return 9.0
    if room > 52:
        return 8.0
    return 7.0


class Frame:
    """A border that wraps round the world leads to a second copy of its left region."""

    def __init__(self, board: Map, width: float | None) -> None:
        self.board = board
        self.size = len(board.regions)
        self.points = positions(board)
        self.has_shapes = sum(bool(region.shape) for region in board.regions) > 0.7 * self.size
        self.network = network_of(board)
        self.pairs = self.network.pairs()
        span = float(np.ptp(self.points[:, 0]))
        self.period = period_of(self.points)
        self._widest = self._widest_border(span)
        self.wrapping = self._find_wrapping()
        self.ghosts = [] if self.has_shapes else sorted(set(self.wrapping.values()))
        self.low, self.high = self._corners()
        across, down = self.high - self.low
        aspect = float(down / across)
        self.width = width or self._natural_width(aspect)
        self.height = self.width * aspect
        room = _POINTS_PER_INCH * math.sqrt(self.width * self.height / self.size)
        self.radius = min(11.0, max(0.8, room / 9))
        self.font_size = _font_size(room)
        self.one_point = float(across) / (_POINTS_PER_INCH * self.width)  # In the map's own units.

    def _corners(self) -> tuple[Floats, Floats]:
        """Give the corners of a box round all that is drawn, padded so that it is no sliver."""
        parts = [self.points, self.points[self.ghosts] + self.period]
        if self.has_shapes:
            parts += [np.array(ring) for region in self.board.regions for ring in region.shape]
        everything = np.vstack(parts)
        extent = np.ptp(everything, axis=0)
        longest = float(extent.max()) or 1.0
        margin = longest * (0.01 if self.has_shapes else 0.06)
        least_extent = np.array([0.7, 0.25]) * longest
        pad = np.maximum(margin, (least_extent - extent) / 2)
        return everything.min(axis=0) - pad, everything.max(axis=0) + pad

    def _natural_width(self, aspect: float) -> float:
        if self.size <= 12:
            return 8
        square_inches = min(170, 38 + 0.45 * self.size)
        return min(14.0, math.sqrt(square_inches / aspect))

    def _widest_border(self, span: float) -> float:
        """Give the width past which a border must run round the world."""
        if not len(self.pairs) or not has_places(self.board):
            return math.inf
        usual = float(np.median(np.ptp(self.points[self.pairs, 0], axis=1)))
        return 0.6 * span if self.board.wraps else max(0.75 * span, 5 * usual)

    def _find_wrapping(self) -> dict[Pair, int]:
        """Find the borders that run round the world, and each one's left end."""
        xs = self.points[self.pairs, 0]
        wide = np.abs(xs[:, 0] - xs[:, 1]) > self._widest
        pairs = self.pairs[wide].tolist()
        sides = xs[wide].argmin(axis=1).tolist()
        return {(pair[0], pair[1]): pair[side] for pair, side in zip(pairs, sides, strict=True)}

    def segments(self, one: int, other: int) -> list[Floats]:
        """Give the line of a border; on shapes, one that wraps runs off both edges."""
        ends = self.points[[one, other]]
        left = self.wrapping.get((min(one, other), max(one, other)))
        if left is None:
            return [ends]
        moved = ends + np.outer([one == left, other == left], self.period)
        return [moved, moved - self.period] if self.has_shapes else [moved]

    def bend(self, line: Floats) -> float:
        """Say how far a line must bow, as a share of its length, to clear a region in its way."""
        along = line[1] - line[0]
        square = float(along @ along)
        if self.has_shapes or self.size > _MOST_AVOIDED or not square:
            return 0.0
        # Each region's position along the line and to its side, in lengths of the line.
        directions = np.array([along, (along[1], -along[0])])
        shares, sides = ((self.points - line[0]) @ directions.T).T / square
        clearance = 1.7 * self.radius * self.one_point / math.sqrt(square)
        blocking = np.flatnonzero((np.abs(shares - 0.5) < 0.4) & (np.abs(sides) < clearance))
        if not len(blocking):
            return 0.0
        share, side = shares[blocking[0]], sides[blocking[0]]
        needed = (1.2 * clearance - abs(side)) / (2 * share * (1 - share))
        return -math.copysign(min(0.3, needed), side)

    def curved(self, line: Floats) -> Floats:
        bend = self.bend(line)
        return curve(line[0], line[1], bend) if bend else line

    def straight(self, pairs: Places) -> Floats:
        """Give the `segments` of many borders at once."""
        ends = self.points[pairs]
        wraps = np.abs(ends[:, 0, 0] - ends[:, 1, 0]) > self._widest
        wrapped = [line for pair in pairs[wraps].tolist() for line in self.segments(*pair)]
        return np.concatenate([ends[~wraps], np.reshape(wrapped, (-1, 2, 2))])
