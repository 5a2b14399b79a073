"""What a board shows, at no particular size: areas, walls and routes.

route   a line for a border that the outlines do not show, or show only in part
jump    a route too long to follow, shown by the same letter at both ends
sketch  a quick plan of a large map: regions stay where they are, and routes are straight
link    a sketch's line for a plain border
unit    the width of a usual region, in the plan's own units
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from ludometry.core.limits import check_limit
from ludometry.core.notices import progress
from ludometry.maps.drawing.layout import positions, wrapping
from ludometry.maps.drawing.outlines import derived_outlines, shared_outline
from ludometry.maps.drawing.sites import sites_of
from ludometry.maps.drawing.tracks import tracks_of, unusual_pairs
from ludometry.maps.geometry import (
    areas_of,
    curves,
    polygons_of,
    touching,
    usual_gap,
    usual_width,
    wall_between,
)
from ludometry.maps.network import Floats, Pair, network_of

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

Style = Literal["regions", "network"]
MOST_REGIONS = 2000
MOST_BORDERS = 8000
_MOST_IN_PICTURES = 300  # Regions, and three times as many neighbours. More get a sketch.
_MOST_TOUCHING = 24
_MOST_BOWED = 200  # A tangle of more neighbours is sketched too.
_MOST_CUT = 3000  # A sketch of more outlines leaves them as they are, and draws no links.
_MOST_SKETCHED_ROUTES = 1500
_MOST_INK = 700  # In widths of the picture, which so much would fill solid.
_STATION = 0.23  # The radius of a region in a network.
_LONGEST_OVERLAND = 1.1  # In units. A route that crosses more of other regions is a jump.


@dataclass(frozen=True)
class Route:
    """`line` runs from the pair's first region to its second. A jump has only its two ends."""

    pair: Pair
    borders: Sequence[Border]
    line: Floats
    is_jump: bool = False


@dataclass(frozen=True)
class Plan:
    """`areas` holds each region's outline, by place, and no two overlap. y grows downwards."""

    board: Map
    style: Style
    areas: Sequence[BaseGeometry]
    walls: Sequence[BaseGeometry]
    routes: Sequence[Route]
    unit: float
    is_sketch: bool = False
    links: Floats = field(default_factory=lambda: np.zeros((0, 2, 2)))
    notes: Sequence[str] = ()
    """What a sketch leaves out."""

    @cached_property
    def bounds(self) -> Floats:
        """Give the left, top, right and bottom of all that is drawn, with a margin."""
        lines = [shapely.LineString(route.line) for route in self.routes]
        margin = 0.15 * self.unit * np.array([-1, -1, 1, 1])
        return np.asarray(shapely.total_bounds([*self.areas, *lines]) + margin)

    @cached_property
    def _routes(self) -> dict[Pair, Route]:
        return {route.pair: route for route in self.routes}

    def way(self, one: int, other: int) -> Route:
        """Give a line from one region to another: their route, or one over their shared outline."""
        pair = min(one, other), max(one, other)
        first, second = (self.areas[at] for at in pair)
        if not (route := self._routes.get(pair)):
            gap = self.unit / 200 + 1.5 * first.distance(second)
            if self.style == "network":
                ends = shapely.get_coordinates(shapely.centroid([first, second]))
                line = _trimmed(ends[None], np.sqrt(first.area / np.pi))[0]
            elif gap < self.unit / 8 and (shared := shared_outline(first, second, gap)).length:
                line = _across(shared, second, self.unit)
            else:
                line = _Router(self.areas, self.unit).route(pair, (), None).line
            route = Route(pair, (), line)
        return route if one < other else replace(route, line=route.line[::-1])


def plan_of(board: Map, style: Style | None = None) -> Plan:
    """Plan a board from the map's own outlines, or else from derived ones.

    Without a `style`, a map with no outlines is a network if most borders have a type or a cost.
    """
    check_limit(len(board.regions), MOST_REGIONS, "regions for a board")
    check_limit(len(board.borders), MOST_BORDERS, "borders for a board")
    has_shapes, round_the_world, tracks = _has_shapes(board), wrapping(board), tracks_of(board)
    unusual = unusual_pairs(tracks)
    if style is None:
        marked = sum(bool(border.kind) or border.cost != 1 for border in board.borders)
        is_network = 2 * marked > len(board.borders) and bool(unusual) and not has_shapes
        style = "network" if is_network else "regions"
    if style == "network":
        return _network(board, tracks)
    areas = _own_outlines(board) if has_shapes else derived_outlines(board, round_the_world)
    unit = usual_width(areas)
    gap = 1e-3 * unit + (1.5 * usual_gap(areas, board.pairs) if has_shapes else 0)
    gap = min(gap, unit / 8)
    shared = {(a, b): shared_outline(areas[a], areas[b], gap) for a, b in touching(areas, gap)}
    walls = [
        line
        for pair, line in shared.items()
        if pair not in tracks and not any(board.regions[at].impassable for at in pair)
    ]
    marked_pairs = {*unusual, *(pair for pair, each in tracks.items() if way_of(each))}
    router = _Router(areas, unit)
    routes = []
    for done, (pair, borders) in enumerate(sorted(tracks.items())):
        progress("Drawing routes", done / len(tracks))
        if pair not in shared or shared[pair].length < unit / 16:
            routes.append(router.route(pair, borders, round_the_world.get(pair)))
        elif pair in marked_pairs:
            routes.append(Route(pair, borders, _across(shared[pair], areas[pair[1]], unit)))
    return Plan(board, style, areas, walls, routes, unit)


def _has_shapes(board: Map) -> bool:
    return sum(bool(region.shape) for region in board.regions) > 0.7 * len(board.regions)


def plan_for_pictures(board: Map) -> Plan:
    """Give a small map the plan of its printed board, and a large one a sketch.

    A tangled map is a network, which is both clearer and quicker than regions with many routes.
    """
    is_small = len(board.regions) <= _MOST_IN_PICTURES and len(board.borders) <= MOST_BORDERS
    if is_small and len(board.pairs) <= 3 * _MOST_IN_PICTURES:
        if not _is_tangled(board):
            return plan_of(board)
        if len(board.pairs) <= _MOST_BOWED:
            return plan_of(board, "network")
    return _sketch(board)


def _is_tangled(board: Map) -> bool:
    """Say whether so many borders cross, or meet in one region, that few could touch."""
    if _has_shapes(board) or not board.pairs:
        return False
    lines = shapely.linestrings(positions(board)[np.array(board.pairs)])
    crossings = shapely.STRtree(lines).query(lines, "crosses").shape[1] / 2
    return bool(crossings > 2 * len(lines) or max(map(len, board.adjacent)) > _MOST_TOUCHING)


def _sketch(board: Map) -> Plan:
    points, pairs, walls = positions(board), network_of(board).pairs(), []
    if has_shapes := _has_shapes(board):
        areas = np.array(_own_outlines(board), object)
        unit, radius = usual_width(list(areas)), 0.0
        walls = [wall_between(areas[a], areas[b]) for a, b in board.walls]
        gap = unit / 50 + 1.5 * usual_gap(list(areas), pairs.tolist())
        is_shown = shapely.dwithin(*areas[pairs.T], gap) if len(areas) <= _MOST_CUT else True
    else:
        spots = shapely.points(points)
        sample = spots[:: len(spots) // 200 + 1]
        gaps = shapely.STRtree(spots).query_nearest(sample, return_distance=True, exclusive=True)[1]
        unit = 1.15 * float(np.median(gaps))
        radius, is_shown = (0.34 if len(points) <= _MOST_CUT else 0.44) * unit, False
        turns = np.linspace(0, 2 * np.pi, 20 if len(points) <= _MOST_CUT else 8, endpoint=False)
        rim = radius * np.column_stack([np.cos(turns), np.sin(turns)])
        areas = shapely.polygons(points[:, None] + rim)
    lines, notes, routes = _trimmed(points[pairs], radius), [], []
    is_link = ~np.broadcast_to(is_shown, len(pairs))
    marked = {
        (min(ends), max(ends))
        for it in board.borders
        if it.one_way or (not has_shapes and (it.kind or it.cost != 1))
        for ends in [(board.places[it.source], board.places[it.target])]
    }
    round_the_world = wrapping(board)
    marked |= round_the_world.keys()
    if len(marked) > _MOST_SKETCHED_ROUTES:
        notes.append("Costs, route types and one-way borders are too many to show.")
    elif marked:
        tracks = tracks_of(board)
        for at, (a, b) in enumerate(pairs.tolist()):
            if (a, b) in marked:
                routes.append(Route((a, b), tracks[a, b], lines[at], (a, b) in round_the_world))
                is_link[at] = False
    lengths = np.linalg.norm(lines[is_link, 1] - lines[is_link, 0], axis=1)
    order = np.argsort(lengths)
    ink = max(_MOST_INK, 4 * np.sqrt(len(points))) * np.ptp(points, axis=0).max()
    kept = order[np.cumsum(lengths[order]) <= ink]
    if len(kept) < len(order):
        notes.append("The longest borders are left out, as they would hide the rest.")
    style: Style = "regions" if has_shapes else "network"
    return Plan(board, style, list(areas), walls, routes, unit, True, lines[is_link][kept], notes)


def _trimmed(lines: Floats, radius: float) -> Floats:
    """Shorten straight lines by so much at each end, or to a stub."""
    along = lines[:, 1] - lines[:, 0]
    shares = np.minimum(0.45, radius / np.maximum(np.hypot(*along.T), 1e-12))
    return np.asarray(lines + (shares[:, None] * along)[:, None] * np.array([[1], [-1]]))


def way_of(borders: Sequence[Border]) -> str | None:
    """Name the region to which all these borders lead, if none leads back."""
    ends = {border.target if border.one_way else None for border in borders}
    return ends.pop() if len(ends) == 1 else None


def _own_outlines(board: Map) -> list[BaseGeometry]:
    """Cut each area out of any larger one, as an island from its sea. A disc stands in for none."""
    areas = areas_of(board.regions)
    unit = usual_width(areas) or 1.0
    areas = [
        shapely.Point(point).buffer(0.3 * unit) if area.is_empty else area.simplify(unit / 400)
        for area, point in zip(areas, positions(board), strict=True)
    ]
    if len(areas) > _MOST_CUT:
        return areas
    tree, cut = shapely.STRtree(areas), []
    for area in areas:
        smaller = [areas[at] for at in tree.query(area) if areas[at].area < area.area]
        rest = shapely.MultiPolygon(polygons_of(area - shapely.union_all(smaller)))
        cut.append(area if rest.is_empty else rest)
    return cut


def _network(board: Map, tracks: dict[Pair, list[Border]]) -> Plan:
    """Make each region a disc, and bow each route clear of the discs in its way."""
    sites = sites_of(board, list(tracks))
    discs = shapely.buffer(shapely.points(sites), _STATION)
    tree, routes = shapely.STRtree(discs), []
    for (a, b), borders in sorted(tracks.items()):
        lines = shapely.linestrings(curves(sites[a], sites[b])[0])
        met = np.bincount(tree.query(lines, "dwithin", 0.1)[0])
        line = lines[met.argmin()]
        trimmed = substring(line, _STATION, line.length - _STATION)
        routes.append(Route((a, b), borders, shapely.get_coordinates(trimmed)))
    return Plan(board, "network", list(discs), [], routes, 1.0)


def _across(shared: BaseGeometry, second: BaseGeometry, unit: float) -> Floats:
    """Give a short line over the middle of a shared outline, into the second region."""
    longest = max(shapely.get_parts(shared), key=lambda part: part.length)
    before, middle, after = shapely.get_coordinates(
        shapely.line_interpolate_point(longest, [0.35, 0.5, 0.65], normalized=True)
    )
    step = (after - before)[::-1] * (1, -1)
    step *= 0.13 * unit / (np.hypot(*step) or 1)
    ends = np.array([middle - step, middle + step])
    first_gap, last_gap = shapely.distance(shapely.points(ends), second)
    return ends if last_gap <= first_gap else ends[::-1]


class _Router:
    """Lays routes one by one, each as short as it can be and clear of land and of the others."""

    def __init__(self, areas: Sequence[BaseGeometry], unit: float) -> None:
        self._areas, self._unit = areas, unit
        self._tree = shapely.STRtree(areas)
        self._grown = cache(lambda place: areas[place].buffer(0.05 * unit, quad_segs=2))
        self._ports: dict[int, Floats] = {}
        self._taken: dict[int, list[Floats]] = {}

    def _free_ports(self, place: int) -> Floats:
        """Give points just inside a region's outline, away from those that routes have taken."""
        if place not in self._ports:
            inner = self._areas[place].buffer(-0.11 * self._unit, quad_segs=2)
            ring = self._areas[place].point_on_surface() if inner.is_empty else inner.boundary
            shares = np.linspace(0, 1, 40, endpoint=False)
            if not inner.is_empty:
                ring = shapely.line_interpolate_point(ring, shares, normalized=True)
            self._ports[place] = shapely.get_coordinates(ring)
        ports = self._ports[place]
        if taken := self._taken.get(place):
            gaps = np.linalg.norm(ports[:, None] - np.array(taken), axis=2).min(axis=1)
            return np.asarray(ports[gaps >= min(0.22 * self._unit, gaps.max())])
        return ports

    def _lines(self, starts: Floats, ends: Floats) -> Floats:
        gaps = np.linalg.norm(starts[:, None] - ends, axis=2)
        tried = {(int(gaps.min(axis=1).argmin()), int(gaps.min(axis=0).argmin()))}
        tried |= {(at, int(gaps[at].argmin())) for at in range(0, len(starts), 5)}
        tried |= {(int(gaps[:, at].argmin()), at) for at in range(0, len(ends), 5)}
        firsts, lasts = np.transpose(sorted(tried))
        return np.concatenate(curves(starts[firsts], ends[lasts]))

    def _shares_overland(self, lines: Floats, pair: Pair) -> Floats:
        """Give the share of each line that lies on other regions, or close to them."""
        box = shapely.box(*lines.min(axis=(0, 1)), *lines.max(axis=(0, 1)))
        is_over = np.zeros(lines.shape[:2], bool)
        for place in set(self._tree.query(box.buffer(0.05 * self._unit, 1)).tolist()) - set(pair):
            is_over |= shapely.contains_xy(self._grown(place), *lines.T).T
        return np.asarray(is_over.mean(axis=1))

    def route(self, pair: Pair, borders: Sequence[Border], left: int | None) -> Route:
        """`left` is the region on the left edge, if the border runs round the world."""
        ports = [self._free_ports(place) for place in pair]
        if left is None:
            lines = self._lines(*ports)
            lengths = np.linalg.norm(np.diff(lines, axis=1), axis=2).sum(axis=1)
            overland = lengths * self._shares_overland(lines, pair)
            best = (lengths + 4 * overland).argmin()
            is_jump = bool(overland[best] > _LONGEST_OVERLAND * self._unit)
            line = lines[best][[0, -1]] if is_jump else lines[best]
        else:
            outward = [-1 if place == left else 1 for place in pair]
            line = np.array(
                [it[(side * it[:, 0]).argmax()] for it, side in zip(ports, outward, strict=True)]
            )
            is_jump = True
        for place, end in zip(pair, line[[0, -1]], strict=True):
            self._taken.setdefault(place, []).append(end)
        return Route(pair, borders, line, is_jump)
