"""The steps from a file to a traced map."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from shapely.geometry.base import BaseGeometry

from ludometry.core.notices import notify, progress
from ludometry.core.words import listed
from ludometry.errors import InputError
from ludometry.files.images import read_image
from ludometry.files.source import Source
from ludometry.maps.geometry import inner_point, rings_of, usual_width
from ludometry.maps.model import Border, Map, Point, Region
from ludometry.maps.trace.contacts import find_contacts, over_water, suggest
from ludometry.maps.trace.regions.colour_keys import match_colours
from ludometry.maps.trace.regions.outlines import outlines_of, paint
from ludometry.maps.trace.regions.points import claim, read_points
from ludometry.maps.trace.regions.raster import is_board, raster_segmentation, region_under
from ludometry.maps.trace.regions.segmentation import Seed, Segmentation
from ludometry.maps.trace.result import Suggestion, Traced
from ludometry.maps.trace.sea_routes import find_routes
from ludometry.maps.trace.svg.painting import is_svg, svg_segmentation

_TASK = "Tracing"
_LONGEST = 4000
_MOST_REGIONS = 5000
_WINDOW = 1000


def trace(picture: Source, table: Source | None, *, wraps: bool, layer: str | None) -> Traced:
    """Find the regions, then their borders, the drawn sea routes and the shapes."""
    progress(_TASK, 0)
    segmentation, regions, scale = _divide(picture, table, wraps, layer)
    if not segmentation.labels.any() or segmentation.labels.min() == segmentation.labels.max():
        raise picture.error("no regions were found. They need outlines or flat colours.")
    if table is None and not is_board(segmentation):
        raise picture.error(
            "this looks like no board of regions: most of what is drawn lies in no outlined area. "
            "If it is one, give a point in each region. If it is a network, list its routes."
        )
    if len(regions) > _MOST_REGIONS:
        raise picture.error(f"it has more regions than the {_MOST_REGIONS:,} that can be traced.")
    progress(_TASK, 0.5)
    contacts = find_contacts(segmentation, wraps=wraps)
    progress(_TASK, 0.7)
    drawn = find_routes(segmentation, contacts) - contacts.borders
    channels, straits = over_water(segmentation, contacts, contacts.borders | drawn)
    routes = drawn | straits
    linked = contacts.borders | channels | routes
    progress(_TASK, 0.8)
    grown = np.where(contacts.distance <= contacts.outline / 2 + 1, contacts.nearest, 0)
    areas = outlines_of(grown if contacts.outline else segmentation.labels, len(regions), scale)
    regions = [_placed(*each, scale) for each in zip(regions, areas, strict=True)]
    order = list(range(len(regions)))
    if table is None:
        order = _reading_order(regions, math.sqrt(np.count_nonzero(grown) / len(regions)) / scale)
        regions = _numbered(regions, order)
    names = ["", *(region.name for region in regions)]
    borders = tuple(
        Border(names[one], names[other], kind="sea" if (one, other) in routes else None)
        for one, other in sorted(linked)
    )
    continents = dict.fromkeys(region.continent for region in regions if region.continent)
    board = Map(
        name=picture.stem,
        regions=tuple(regions[at] for at in order),
        borders=borders,
        continents=continents,
        wraps=wraps,
    )
    progress(_TASK, 0.95)
    if straits:
        guesses = [f"{names[one]} – {names[other]}" for one, other in sorted(straits)]
        notify(f"no line is drawn for these sea routes, so check them: {listed(guesses, most=30)}.")
    doubts = suggest(
        contacts, linked, scale, reach=segmentation.width / (1 if len(straits) > 1 else 8)
    )
    suggestions = tuple(Suggestion((names[one], names[other]), why) for (one, other), why in doubts)
    return Traced(board, suggestions, segmentation.pixels, scale, segmentation.layers)


def area_under(picture: Source, at: Point) -> tuple[BaseGeometry, float]:
    """Find the area that a point marks, and how wide a gap an outline may leave around it."""
    segmentation = None
    if is_svg(picture):
        segmentation, scale = svg_segmentation(picture, None)
        pixels = segmentation.pixels
    else:
        pixels, scale = read_image(picture, longest=_LONGEST)
    height, width = pixels.shape[:2]
    if not (0 <= at[0] * scale < width and 0 <= at[1] * scale < height):
        raise InputError("that point is outside the picture.")
    seed = Seed("", int(at[0] * scale), int(at[1] * scale))
    if segmentation:
        inside, outline = (
            (segmentation.labels == segmentation.labels[seed.y, seed.x])
            & (segmentation.labels > 0),
            0.0,
        )
    else:
        inside, outline = region_under(pixels, seed)
    if not inside.any():
        raise InputError("there is no region at that point. Choose one well inside its outline.")
    [area] = outlines_of(inside.astype(np.int32), 1, scale)
    return area.buffer(outline / 2 / scale, join_style="bevel"), 2 / scale


def neighbours_of(area: BaseGeometry, others: Sequence[BaseGeometry]) -> set[int]:
    """Find which other areas border one, by the rule that tracing has for an SVG's shapes."""
    width = usual_width([area, *others])
    left, top, right, bottom = area.buffer(width / 2).bounds
    scale = _WINDOW / max(right - left, bottom - top)
    labels = np.zeros((_WINDOW, _WINDOW), np.int32)
    for number, each in sorted(enumerate([*others, area], 1), key=lambda item: -item[1].area):
        rings = [(np.array(ring) - (left, top)) * scale for ring in rings_of(each)]
        if rings:
            paint(labels, rings, number, is_even_odd=True)
    own = len(others) + 1
    blank = np.zeros((*labels.shape, 3), np.uint8)
    segmentation = Segmentation(blank, labels, [""] * own, is_drawn=False, leeway=scale * width / 8)
    return {
        one - 1 for one, other in find_contacts(segmentation, wraps=False).borders if other == own
    }


def _divide(
    picture: Source, table: Source | None, wraps: bool, layer: str | None
) -> tuple[Segmentation, list[Region], float]:
    segmentation = None
    if is_svg(picture):
        segmentation, scale = svg_segmentation(picture, layer)
        pixels = segmentation.pixels
    elif layer is not None:
        raise InputError("only an SVG has layers to choose from.", field="layer")
    else:
        pixels, scale = read_image(picture, longest=_LONGEST)
        if np.ptp(pixels.reshape(-1, 3)[::3].T.copy(), axis=1).max() < 2:
            raise picture.error("the picture is blank, so it has no regions.")
    progress(_TASK, 0.1)
    points = read_points(table, pixels.shape, scale) if table else {}
    seeds = list(points)
    if segmentation is None:
        segmentation = raster_segmentation(pixels, seeds, wraps=wraps)
    elif seeds:
        labels = claim(segmentation.labels, match_colours(segmentation.labels, seeds), seeds)
        segmentation = replace(segmentation, labels=labels, names=[seed.name for seed in seeds])
    return (
        segmentation,
        list(points.values()) or [Region(name) for name in segmentation.names],
        scale,
    )


def _placed(region: Region, area: BaseGeometry, scale: float) -> Region:
    region = replace(region, shape=rings_of(area, 1 if scale <= 4 else 4))
    if region.position:
        return region
    x, y = inner_point(region, area) or (0, 0)
    return replace(region, position=(round(x, 1), round(y, 1)))


def _reading_order(regions: list[Region], size: float) -> list[int]:
    """Sort into rows, each within half a region's size of its first, and those left to right."""
    spots = [region.position or (0, 0) for region in regions]
    top = -math.inf
    rows = {}
    for at in sorted(range(len(spots)), key=lambda at: spots[at][1]):
        top = spots[at][1] if spots[at][1] > top + size / 2 else top
        rows[at] = top
    return sorted(rows, key=lambda at: (rows[at], spots[at]))


def _numbered(regions: list[Region], order: list[int]) -> list[Region]:
    taken = {region.name for region in regions}
    free = (str(number) for number in range(1, 2 * len(regions) + 1) if str(number) not in taken)
    names = {at: regions[at].name or next(free) for at in order}
    return [replace(region, name=names[at]) for at, region in enumerate(regions)]
