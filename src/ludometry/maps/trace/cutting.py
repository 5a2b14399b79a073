"""Outlines cut in two and joined together."""

import math
from collections.abc import Sequence
from itertools import chain, combinations, groupby

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.errors import InputError
from ludometry.maps.geometry import polygons_of
from ludometry.maps.model import Point


def joined(areas: Sequence[BaseGeometry], gap: float) -> BaseGeometry:
    """Unite areas, and fill the seams between them that are no wider than `gap`."""
    grown = [area.buffer(gap, join_style="mitre") for area in areas]
    closed = shapely.union_all(grown).buffer(-gap, join_style="mitre")
    seams = [one.intersection(other).intersection(closed) for one, other in combinations(grown, 2)]
    return shapely.union_all([*areas, *chain.from_iterable(map(polygons_of, seams))]).simplify(0)


def halves(area: BaseGeometry, line: Sequence[Point]) -> tuple[BaseGeometry, BaseGeometry]:
    """Give what lies to each side of a line. An island that it misses goes to the nearer side."""
    points = [point for point, _ in groupby(map(tuple, line))]
    if len(points) < 2 or not np.isfinite(points).all():
        raise InputError("a cut needs a line of two different points or more.")
    first, last = _way_out(area, points[1], points[0]), _way_out(area, points[-2], points[-1])
    cut = shapely.LineString([first, *points, last])
    faces = shapely.polygonize([shapely.union_all([area.boundary, cut])])
    pieces = [face for face in polygons_of(faces) if area.contains(face.point_on_surface())]
    hair = math.sqrt(area.area) / 1000
    banks = [cut.buffer(side * hair, single_sided=True) for side in (1, -1)]
    sides: tuple[list[BaseGeometry], ...] = ([], [])
    islands: list[BaseGeometry] = []
    for piece in pieces:
        left, right = (piece.intersection(bank).area for bank in banks)
        (sides[right > left] if left or right else islands).append(piece)
    if not all(sides):
        raise InputError("the line does not cut the region in two. Draw it from edge to edge.")
    cores = [shapely.union_all(side) for side in sides]
    for island in islands:
        sides[island.distance(cores[1]) < island.distance(cores[0])].append(island)
    return shapely.union_all(sides[0]), shapely.union_all(sides[1])


def _way_out(area: BaseGeometry, before: Sequence[float], end: Sequence[float]) -> list[float]:
    """Run on from the end of a line until just outside the area."""
    tip = shapely.Point(end)
    if not area.intersects(tip):
        return list(end)
    heading = np.subtract(end, before) / math.dist(end, before)
    ray = shapely.LineString([end, end + heading * area.length])
    length = tip.distance(ray.intersection(area.boundary)) + area.length / 1e6
    return list(end + heading * length)
