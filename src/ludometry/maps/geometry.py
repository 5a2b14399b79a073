"""Regions' outlines as Shapely geometry."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache, reduce
from itertools import chain, combinations, compress
from statistics import median
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

if TYPE_CHECKING:
    from ludometry.maps.model import Point, Region, Ring
    from ludometry.maps.network import Floats, Pair

_BENDS = np.array([0, 0.15, -0.15, 0.3, -0.3, 0.55, -0.55, 0.85, -0.85])
LONGEST_CROSSING = 2.2  # In widths of a usual region.


def curves(starts: Floats, ends: Floats) -> Floats:
    """Give points[pair, bend, step] of lines that bow to either side, the straightest first."""
    starts, ends = (np.reshape(it, (-1, 1, 1, 2)) for it in (starts, ends))
    steps, aside = np.linspace(0, 1, 17)[:, None], (ends - starts)[..., ::-1] * (1, -1)
    bows = 2 * steps * (1 - steps) * _BENDS[:, None, None] * aside
    return np.asarray((1 - steps) * starts + steps * ends + bows)  # The ends are exact.


def area_of(region: Region) -> BaseGeometry:
    """Give the area inside an odd number of the region's rings, mending any that cross."""
    rings = [
        shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)
        for ring in dict.fromkeys(region.shape)
        if len(set(ring)) > 2
    ]
    return reduce(shapely.symmetric_difference, rings) if rings else shapely.Polygon()


def areas_of(regions: Sequence[Region]) -> list[BaseGeometry]:
    """Give each region's `area_of`. Those that are one sound ring are made all at once."""
    plain = [
        at for at, each in enumerate(regions) if len(each.shape) == 1 and len(each.shape[0]) > 3
    ]
    made: dict[int, BaseGeometry] = {}
    if plain:
        rings = [regions[at].shape[0] for at in plain]
        owners = np.repeat(np.arange(len(rings)), list(map(len, rings)))
        polygons = shapely.polygons(shapely.linearrings(list(chain(*rings)), indices=owners))
        made = dict(compress(zip(plain, polygons, strict=True), shapely.is_valid(polygons)))
    return [made[at] if at in made else area_of(each) for at, each in enumerate(regions)]


def polygons_of(area: BaseGeometry) -> list[shapely.Polygon]:
    parts = (
        [area] if isinstance(area, shapely.Polygon) else shapely.get_parts(shapely.get_parts(area))
    )
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def rings_of(area: BaseGeometry, digits: int = 6) -> tuple[Ring, ...]:
    """List outlines and holes, which turn in opposite directions."""
    return tuple(
        tuple(map(tuple, shapely.get_coordinates(ring)[:-1].round(digits).tolist()))
        for polygon in polygons_of(shapely.orient_polygons(area))
        for ring in (polygon.exterior, *polygon.interiors)
    )


def inner_point(region: Region, area: BaseGeometry | None = None) -> Point | None:
    """Find the point deepest inside the region's largest part. Its `area` saves work."""
    parts = polygons_of(area or area_of(region))
    if not parts:
        return region.shape[0][0] if region.shape else None
    largest = max(parts, key=lambda part: part.area)
    x, y = shapely.maximum_inscribed_circle(largest, largest.length / 200).coords[0]
    return x, y


def usual_gap(areas: Sequence[BaseGeometry], neighbours: Sequence[Pair]) -> float:
    """Measure the outline that is drawn between neighbours, as the median gap between them."""
    sample = neighbours[:: len(neighbours) // 200 + 1]
    gaps = [
        areas[a].distance(areas[b])
        for a, b in sample
        if not (areas[a].is_empty or areas[b].is_empty)
    ]
    return float(median(gaps or [0]))


def usual_width(areas: Sequence[BaseGeometry]) -> float:
    """Give the side of a square of the median size."""
    sizes = shapely.area(np.array(areas, object))
    return math.sqrt(np.median(sizes[sizes > 0])) if sizes.any() else 0.0


def wall_between(one: BaseGeometry, other: BaseGeometry) -> BaseGeometry:
    """Give the stretches of two outlines that run side by side. The editor has a twin of this."""
    width = math.sqrt(min(one.area, other.area))
    if not width or (gap := one.distance(other)) > width / 8:
        return shapely.MultiLineString()
    reach = 1.5 * gap + width / 30
    ours, theirs = (a.boundary & b.buffer(reach) for a, b in ((one, other), (other, one)))
    return ours | theirs


def touching(
    areas: Sequence[BaseGeometry], gap: float = 0.0, *, known: Collection[Pair] = ()
) -> list[Pair]:
    """List the pairs, but for `known` ones, that run side by side within `gap`."""
    contacts = Contacts(areas, gap)
    return contacts.side_by_side([pair for pair in contacts.pairs if pair not in known])


class Contacts:
    """Where areas come within `gap` of each other. Rounding in the coordinates is allowed for."""

    def __init__(self, areas: Sequence[BaseGeometry], gap: float = 0.0) -> None:
        self._areas = np.array(areas, object)
        self.gap = gap = max(gap, 1e-4 * usual_width(areas))
        self._boxes = shapely.bounds(self._areas).reshape(-1, 4) + np.array([-gap, -gap, gap, gap])
        self._grown = cache(lambda place: areas[place].buffer(gap, quad_segs=2))
        near = shapely.STRtree(self._areas).query(shapely.box(*self._boxes.T))
        near = near[:, near[0] < near[1]]
        near = near[:, shapely.dwithin(*self._areas[near], gap)]
        self.pairs: list[Pair] = sorted(zip(*near.tolist(), strict=True))

    def side_by_side(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Keep the pairs that share a stretch of outline. Meeting at a corner does not count."""
        least = 14 * self.gap**2
        boxes = self._boxes[np.array(pairs, int).reshape(-1, 2)]
        overlaps = (boxes[:, :, 2:].min(axis=1) - boxes[:, :, :2].max(axis=1)).prod(axis=1)
        return [
            (one, other)
            for one, other in compress(pairs, overlaps > least)
            if self._grown(one).intersection(self._grown(other)).area > least
        ]

    def fours(self) -> Iterator[tuple[int, ...]]:
        """Yield every four areas of which each is near the other three."""
        later: list[set[int]] = [set() for _ in self._areas]
        for one, other in self.pairs:
            later[one].add(other)
        for first, second in self.pairs:
            shared = later[first] & later[second]
            for third in shared:
                for fourth in shared & later[third]:
                    yield first, second, third, fourth

    def diagonals(self, four: Sequence[int]) -> list[Pair]:
        """Give the two pairs that face each other, if these four meet at a point; or else none."""
        pairs = list(combinations(four, 2))
        sides = self.side_by_side(pairs)
        facing = [pair for pair in pairs if pair not in sides]
        if sorted(chain(*facing)) != sorted(four):
            return []
        return [] if shapely.intersection_all(list(map(self._grown, four))).is_empty else facing


def touching_round(areas: Sequence[BaseGeometry], period: float) -> list[Pair]:
    """List the pairs that run side by side if the plane is rolled up, to repeat after `period`.

    There are none if that lays one area over another, since such a map was never round.
    """
    left, _, right, _ = shapely.total_bounds(areas)
    reach = 1e-3 * period
    west = [at for at, area in enumerate(areas) if area.bounds[0] + period <= right + reach]
    east = [at for at, area in enumerate(areas) if area.bounds[2] - period >= left - reach]
    places = west + east
    seam = [translate(areas[at], period) for at in west] + [areas[at] for at in east]
    across = [(one, other) for one, other in touching(seam) if one < len(west) <= other]
    for one, other in across:
        if seam[one].intersection(seam[other]).area > 0.05 * min(seam[one].area, seam[other].area):
            return []
    ends = [(places[one], places[other]) for one, other in across]
    return sorted({(min(pair), max(pair)) for pair in ends if pair[0] != pair[1]})


def crossings(line: Floats, lines: Floats) -> int:
    """Count the lines that cut through this one. A line is its two ends; touching is no cut."""

    def side(start: Floats, end: Floats, point: Floats) -> Floats:
        along, across = (end - start).T, (point - start).T
        return np.asarray(np.sign(along[0] * across[1] - along[1] * across[0]))

    start, end = line
    astride = lines[side(start, end, lines[:, 0]) * side(start, end, lines[:, 1]) < 0]
    firsts, lasts = astride[:, 0], astride[:, 1]
    return int((side(firsts, lasts, start) * side(firsts, lasts, end) < 0).sum())


def sea_crossings(
    areas: Sequence[BaseGeometry], longest: float = LONGEST_CROSSING
) -> dict[Pair, BaseGeometry]:
    """Give the short, straight ways between areas that pass clear of all others, shortest first."""
    unit, tree = usual_width(areas), shapely.STRtree(areas)
    near = tree.query(tree.geometries, "dwithin", longest * unit)
    near = near[:, near[0] < near[1]]
    lines = shapely.shortest_line(*tree.geometries[near])
    passed = np.bincount(tree.query(lines, "dwithin", 0.03 * unit)[0], minlength=len(lines))
    lengths = shapely.length(lines)
    clear = np.flatnonzero((passed == 2) & (lengths > 0.03 * unit))
    order = clear[np.lexsort((*near[::-1, clear], (lengths[clear] / unit).round(6)))]
    return dict(zip(map(tuple, near.T[order].tolist()), lines[order], strict=True))
