"""Outlines for a map that has none, in which regions touch only if they border.

site     where a region lies, in units of about one border's length
joined   a pair of regions that is to touch: a short line between them is clear of the rest
spoke    the part of that line which belongs to one of the two

Each region takes the ground nearest to its site and its spokes. The coast lies a little way out
from all of those, and a strait is cut wherever two regions would touch without a border.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.maps.drawing.curves import rippled, smoothed
from ludometry.maps.drawing.layout import has_places
from ludometry.maps.drawing.sites import sites_of
from ludometry.maps.geometry import curves, polygons_of
from ludometry.maps.network import Floats, Pair

if TYPE_CHECKING:
    from ludometry.maps.model import Map

STRAIT = 0.07
"""The least distance between regions that do not touch."""
SHORTEST_BORDER = 0.16
_CLEARANCES = ((0.36, 0.1), (0.28, 0.06))  # Of a joining line, from other sites and other lines.
_SPOKE = 0.36  # Lines may come close to each other this near to their sites.
_WIDER_CLEARANCES = (0.55, 0.75, 1.0, 1.5, 2.0)
_LEAST_ROOM = 0.17  # The radius of a disc that every region should hold.
_COAST = 0.52
_LONGEST_JOINED = 4.5
_LONGEST_OVERSEAS = 1.15  # A longer border between continents is a sea route, if it is alone.
_EXACT = 1e-6


def derived_outlines(board: Map, never: Collection[Pair] = ()) -> list[BaseGeometry]:
    """Give a polygon for each region. Only borders and walls touch, and none that is in `never`."""
    wanted = sorted({*board.pairs, *board.walls}.difference(never))
    sites = sites_of(board, wanted)
    overseas = _overseas(board, sites, wanted)
    wanted = [pair for pair in wanted if pair not in overseas]
    joined = _joined(sites, wanted)
    for clearance in _WIDER_CLEARANCES:
        cells = rippled(smoothed(_cells(sites, joined)), (1.3, 0.05), (0.45, 0.016))
        land = _land(sites, list(joined.values()), filled=_has_seas(board))
        areas = _parted(cells, land, sites, set(wanted))
        cramped = np.flatnonzero(shapely.is_empty(shapely.buffer(areas, -_LEAST_ROOM)))
        if not len(cramped):
            break
        # Give up the lines that squeeze those regions. Their borders become routes.
        joined = {
            pair: line
            for pair, line in joined.items()
            if not line.dwithin(shapely.MultiPoint(sites[np.setdiff1d(cramped, pair)]), clearance)
        }
    return areas


def shared_outline(one: BaseGeometry, other: BaseGeometry, gap: float = _EXACT) -> BaseGeometry:
    """Give the stretches of one outline that lie within `gap` of the other area."""
    left, top, right, bottom = one.bounds
    near = other & shapely.box(left - gap, top - gap, right + gap, bottom + gap)
    return shapely.line_merge(one.boundary & near.buffer(gap, quad_segs=1))


def _has_seas(board: Map) -> bool:
    return any(region.terrain == "water" for region in board.regions)


def _overseas(board: Map, sites: Floats, pairs: Sequence[Pair]) -> set[Pair]:
    """Pick the long, lone links between continents, which look better as routes."""
    if _has_seas(board) or not has_places(board):
        return set()
    continents = [region.continent for region in board.regions]
    return {
        (a, b)
        for a, b in pairs
        if continents[a] != continents[b]
        and len(board.adjacent[a] & board.adjacent[b]) < 2
        and np.hypot(*(sites[a] - sites[b]))
        > _LONGEST_OVERSEAS * (1.6 if board.adjacent[a] & board.adjacent[b] else 1)
    }.difference(board.walls)


def _joined(sites: Floats, pairs: Sequence[Pair]) -> dict[Pair, BaseGeometry]:
    """Join pairs, the nearest first, by lines that cross no other and pass no site closely.

    Lines are straight where they can be, and the rest then bow round what is in their way. Those
    that are still left may then pass a little closer.
    """
    tree, joined = shapely.STRtree(shapely.points(sites)), dict[Pair, BaseGeometry]()
    leaving: list[list[BaseGeometry]] = [[] for _ in sites]
    by_length = sorted(pairs, key=lambda pair: np.hypot(*(sites[pair[0]] - sites[pair[1]])))
    ways = curves(*sites[np.array(by_length, int).reshape(-1, 2).T]).swapaxes(0, 1)
    lines = shapely.simplify(shapely.linestrings(ways), _EXACT).ravel()
    choices = list(zip(by_length * len(ways), lines, strict=True))
    for (clearance, gap), ((a, b), line) in product(_CLEARANCES, choices):
        if (a, b) in joined:
            continue
        if line.length > _LONGEST_JOINED or len(tree.query(line, "dwithin", clearance)) > 2:
            continue
        shapely.prepare(line)
        around = tree.query(line, "dwithin", _LONGEST_JOINED / 2 + 0.1).tolist()
        others = np.array([it for place in around for it in leaving[place]], object)
        steps = shapely.line_interpolate_point(line, np.linspace(_SPOKE, line.length - _SPOKE, 9))
        inner = shapely.linestrings(shapely.get_coordinates(steps))
        if not (shapely.crosses(line, others) | shapely.dwithin(inner, others, gap)).any():
            joined[a, b] = line
            leaving[a].append(line)
            leaving[b].append(line)
    return joined


def _cells(sites: Floats, joined: Mapping[Pair, BaseGeometry]) -> list[BaseGeometry]:
    """Share out the plane by the nearest site or spoke."""
    points, owners = [sites], list(range(len(sites)))
    for pair, line in joined.items():
        steps = np.arange(line.length / 2 - 0.12, 0, -0.12)
        middle = np.array(line.interpolate(line.length / 2).coords[0])
        for place, along in zip(pair, (steps, -steps), strict=True):
            spoke = shapely.get_coordinates(shapely.line_interpolate_point(line, along))
            # A crossbar at the spoke's end keeps the border long enough to see.
            points += [spoke, spoke[0] + np.outer((-1, 1), (middle - spoke[0])[::-1] * (1, -1))]
            owners += [place] * (len(spoke) + 2)
    low, high = sites.min(axis=0) - 2, sites.max(axis=0) + 2
    frame = shapely.box(*low, *high)
    spots = np.vstack(points)
    # Four points on one circle, as two crossbars are, would give cells that cross themselves.
    spots += np.random.default_rng(0).normal(scale=1e-3, size=spots.shape)
    diagram = shapely.voronoi_polygons(shapely.multipoints(spots), extend_to=frame, ordered=True)
    parts, owner = shapely.get_parts(diagram), np.array(owners)
    return [shapely.union_all(parts[owner == at]) & frame for at in range(len(sites))]


def _land(sites: Floats, lines: Sequence[BaseGeometry], *, filled: bool) -> BaseGeometry:
    """Give the ground that regions cover. On a map whose seas are regions it has no bays."""
    faces = shapely.get_parts(shapely.polygonize(lines))
    parts = [*shapely.points(sites), *lines, *faces[shapely.area(faces) < 2.5]]
    land = shapely.union_all(shapely.buffer(parts, _COAST, quad_segs=6))
    bay = 1.5 if filled else 0.12
    land = land.buffer(bay).buffer(-bay)
    return rippled([land], (1.3, 0.05), (0.8, 0.045), (0.33, 0.017), (0.17, 0.005))[0]


def _parted(
    cells: Sequence[BaseGeometry], land: BaseGeometry, sites: Floats, wanted: set[Pair]
) -> list[BaseGeometry]:
    """Cut straits between strangers, and through borders too short to see, until none is left."""
    areas = np.array(cells, object)
    is_first = True
    while True:
        shapely.prepare(land)
        is_cut = ~shapely.contains(land, areas)
        areas[is_cut] = shapely.intersection(areas[is_cut], land)
        areas = np.array([_main_part(*each) for each in zip(areas, sites, strict=True)])
        near = shapely.STRtree(areas).query(areas, "dwithin", STRAIT)
        faulty = [
            (a, b)
            for a, b in near.T.tolist()
            if a < b
            and (is_first or is_cut[a] or is_cut[b])
            and ((a, b) not in wanted or shared_outline(*areas[[a, b]]).length < SHORTEST_BORDER)
        ]
        if not faulty:
            return list(areas)
        grown = shapely.buffer(areas, 1.1 * STRAIT, quad_segs=4)
        land = land - shapely.union_all([grown[a] & grown[b] for a, b in faulty])
        if is_first:  # Round off the capes that the straits leave.
            land, is_first = land.buffer(-0.09).buffer(0.09), False


def _main_part(area: BaseGeometry, site: Floats) -> BaseGeometry:
    return min(polygons_of(area), key=shapely.Point(site).distance, default=shapely.Polygon())
