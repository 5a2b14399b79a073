"""Edits of a traced map by hand: regions merged, split, and added from the picture."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, groupby

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.core.words import quoted
from ludometry.errors import InputError, error_field
from ludometry.files.images import require_vision
from ludometry.files.source import Source
from ludometry.maps.editing import free_name, walls_of, with_walls
from ludometry.maps.geometry import (
    area_of,
    areas_of,
    inner_point,
    polygons_of,
    rings_of,
    touching,
    usual_gap,
    usual_width,
)
from ludometry.maps.model import Border, Canal, Coast, FileLines, Map, Point, Region

_SHARED_TRAITS = ("position", "continent", "terrain", "start", "owner")


def merged(board: Map, names: Iterable[str]) -> Map:
    """Make one region of several, with all their borders and the sum of their values.

    It has the first one's name and traits. What the first lacks comes from the next.
    """
    with error_field("names"):
        parts = [board.region(name) for name in names]
        parts = list({part.name: part for part in parts}.values())
        if len(parts) < 2:
            raise InputError("a merge needs two regions or more. Choose another.")
    now = {part.name: parts[0].name for part in parts}
    now |= {coast.of(part.name): coast.of(parts[0].name) for part in parts for coast in part.coasts}
    whole = _united(parts, _slack(board))
    regions = [
        _with_coasts_renamed(whole if region.name == whole.name else region, now)
        for region in board.regions
        if region.name == whole.name or region.name not in now
    ]
    canals = {
        name: Canal(_renamed(canal.ends, now), _renamed(canal.banks, now))
        for name, canal in board.canals.items()
        if len(_renamed(canal.ends, now)) == len(set(canal.ends))
    }
    changed = replace(_changed(board, regions, redirected(board.borders, now)), canals=canals)
    return with_walls(changed, [(now.get(a, a), now.get(b, b)) for a, b in walls_of(board)])


def split(board: Map, name: str, line: Sequence[Point], new_name: str) -> Map:
    """Cut a region in two along a line, whose ends run on to the outline if they stop short.

    The half with the region's position keeps its name, value and start. A border goes to each
    half that runs along the neighbour, or else to the nearer.
    """
    with error_field("name"):
        old = board.region(name)
        if not old.shape:
            raise InputError(f"{quoted(old.name)} has no outline to cut. Add a region instead.")
    with error_field("new_name"):
        new_name = free_name(board, new_name)
    with error_field("line"):
        spot = shapely.Point(old.position or inner_point(old))
        areas = sorted(halves(area_of(old), line), key=spot.distance)
    kept = _reshaped(old, areas[0])
    new = replace(old, name=new_name, position=None, value=None, start=None, coasts=())
    sides = {kept.name: areas[0], new_name: areas[1]}
    slack = _slack(board)
    borders = [Border(kept.name, new_name)]
    for border in board.borders:
        if old.name not in (border.source, border.target):
            borders.append(border)
            continue
        end, far_end = ("source", "target") if border.source == old.name else ("target", "source")
        heirs = _facing(sides, board.region(getattr(border, far_end)), slack)
        borders += [_with_end(border, end, heir) for heir in heirs]
    regions = [kept if region is old else region for region in board.regions]
    beyond = [b if a == old.name else a for a, b in walls_of(board) if old.name in (a, b)]
    changed = _changed(board, [*regions, _reshaped(new, areas[1])], borders)
    return with_walls(changed, [*walls_of(board), *((new_name, other) for other in beyond)])


def added(board: Map, picture: Source, at: Point, name: str) -> Map:
    """Make a region of the part of the picture under a point, bordering those that it touches.

    A region that had swallowed that part gives it up, with the borders that only it had.
    """
    require_vision("skimage", "svgelements")
    from ludometry.maps.trace.tracing import area_under, neighbours_of

    with error_field("name"):
        name = free_name(board, name)
    with error_field("at"):
        area, outline = area_under(picture, at)
        regions = [_without(region, area) for region in board.regions]
    gap = _slack(board) + outline
    before, after = areas_of(board.regions), areas_of(regions)
    near = sorted(neighbours_of(area, after))

    def is_lost(border: Border) -> bool:
        one, other = board.place(border.source), board.place(border.target)
        if regions[one] is board.regions[one] and regions[other] is board.regions[other]:
            return False
        return _meet(before[one], before[other], gap) and not _meet(after[one], after[other], gap)

    borders = [border for border in board.borders if not is_lost(border)]
    borders += [Border(board.names[place], name) for place in near]
    return _changed(board, [*regions, _reshaped(Region(name), area)], borders)


def redirected(borders: Iterable[Border], now: Mapping[str, str]) -> tuple[Border, ...]:
    """Rename the ends. Of borders that thereby become the same, the first pair's are kept."""
    kept = []
    first_pair: dict[tuple[str, str, str | None], set[str]] = {}
    for border in borders:
        pair = {border.source, border.target}
        source, target = (now.get(end, end) for end in (border.source, border.target))
        ways = [(source, target)] if border.one_way else [(source, target), (target, source)]
        owners = [first_pair.setdefault((*way, border.kind), pair) for way in ways]
        if source != target and pair in owners:
            kept.append(replace(border, source=source, target=target))
    return tuple(kept)


def _changed(board: Map, regions: Iterable[Region], borders: Iterable[Border]) -> Map:
    """What was known of the map's file is dropped, as it may no longer hold."""
    return replace(
        board,
        regions=tuple(regions),
        borders=tuple(borders),
        file_findings=(),
        file_lines=FileLines(),
    )


def _slack(board: Map) -> float:
    """Give the gap across which outlines still count as touching."""
    areas = areas_of(board.regions)
    width = usual_width(areas)
    return min(usual_gap(areas, board.pairs), width / 8) + width / 100


def _meet(one: BaseGeometry, other: BaseGeometry, gap: float) -> bool:
    return bool(shapely.dwithin(one, other, gap) and touching([one, other], gap))


def _united(parts: list[Region], slack: float) -> Region:
    traits = {
        trait: next(filter(None, (getattr(part, trait) for part in parts)), None)
        for trait in _SHARED_TRAITS
    }
    values = [part.value for part in parts if part.value is not None]
    shores: dict[str, tuple[str, ...]] = {}
    for coast in (coast for part in parts for coast in part.coasts):
        shores[coast.name] = shores.get(coast.name, ()) + coast.neighbours
    whole: Region = replace(parts[0], **traits)  # type: ignore[arg-type]
    return replace(
        whole,
        shape=rings_of(joined(areas_of(parts), slack)),
        value=sum(values) if values else None,
        coasts=tuple(Coast(name, neighbours) for name, neighbours in shores.items()),
    )


def _renamed(names: Iterable[str], now: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(now.get(name, name) for name in names))


def _with_coasts_renamed(region: Region, now: Mapping[str, str]) -> Region:
    own = {region.name, *(coast.of(region.name) for coast in region.coasts)}
    coasts = tuple(
        Coast(coast.name, tuple(n for n in _renamed(coast.neighbours, now) if n not in own))
        for coast in region.coasts
    )
    return replace(region, coasts=coasts)


def _with_end(border: Border, end: str, name: str) -> Border:
    return replace(border, source=name) if end == "source" else replace(border, target=name)


def _facing(sides: Mapping[str, BaseGeometry], neighbour: Region, slack: float) -> list[str]:
    """Name the halves that run along a neighbour, or else the nearer one."""
    there = area_of(neighbour)
    if there.is_empty and neighbour.position:
        there = shapely.Point(neighbour.position)
    if there.is_empty:
        return list(sides)[:1]
    along = [name for name, side in sides.items() if _meet(side, there, slack)]
    return along or [min(sides, key=lambda name: sides[name].distance(there))]


def _reshaped(region: Region, area: BaseGeometry) -> Region:
    """Give a region an outline, and a position inside it."""
    region = replace(region, shape=rings_of(area))
    if region.position and area.intersects(shapely.Point(region.position)):
        return region
    x, y = inner_point(region) or (0, 0)
    return replace(region, position=(round(x, 6), round(y, 6)))


def _without(region: Region, taken: BaseGeometry) -> Region:
    """Cut an area out of a region, with the slivers that this leaves. A graze changes nothing."""
    area = area_of(region)
    if area.intersection(taken).area <= min(area.area, taken.area) / 10:
        return region
    sliver = usual_width([taken]) / 20
    parts = polygons_of(area.difference(taken))
    body = shapely.MultiPolygon(parts).buffer(-sliver).buffer(2 * sliver, join_style="mitre")
    rest = shapely.MultiPolygon(polygons_of(shapely.MultiPolygon(parts).intersection(body)))
    if rest.area < area.area / 10:
        raise InputError(
            f"that part of the picture is already {quoted(region.name)}. "
            "Choose a part that has no region, or split this one."
        )
    return _reshaped(region, rest)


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
