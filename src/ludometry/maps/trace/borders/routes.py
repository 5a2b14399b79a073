"""Dotted, dashed and solid lines that cross the sea from one region to another."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment

from ludometry.maps.network import Pair
from ludometry.maps.trace.borders.contacts import Contacts
from ludometry.maps.trace.borders.marks import Marks, find_marks
from ludometry.maps.trace.borders.walking import End, Trail, Walker
from ludometry.maps.trace.regions.sheet import Sheet, contrast

_SAME_COLOUR = 30
# One trail, or two that meet round the back of the world.
Route = tuple[Trail, ...]


def find_routes(sheet: Sheet, contacts: Contacts) -> set[Pair]:
    """Follow the lines of each ink, and keep the inks whose lines tend to join regions.

    A route that leaves by one edge of the picture and returns by the opposite one is followed too.
    """
    if not sheet.is_drawn:
        return set()
    inks = find_marks(sheet, contacts)
    return {pair for marks in inks for pair in _joined_by(marks, sheet, contacts)}


def _joined_by(marks: Marks, sheet: Sheet, contacts: Contacts) -> set[Pair]:
    """Trust every route of an ink that is mostly used for routes, and else only the plain ones."""
    reach = max(9, sheet.width / 3.5)
    lines = [trail for trail in Walker(marks, contacts, reach).trails() if _is_line(trail)]
    crossings = [trail for trail in lines if _is_crossing(trail, reach)]
    if marks.shore:
        crossings = _not_outlines(crossings, sheet)
    routes: list[Route] = [(trail,) for trail in crossings]
    routes += _round_the_world(lines, sheet.labels.shape)
    used = [trail for route in routes for trail in route]
    if _is_grid(used, sheet.width):
        return set()

    def weight(trails: list[Trail]) -> float:
        return sum(min(trail.ink, 2 * reach) for trail in trails)

    is_for_routes = weight(used) >= weight(lines) / 4
    if not is_for_routes or len(set(map(_pair, routes)) - contacts.borders) < 3:
        shortest = reach / 2 if is_for_routes else 2.5 * reach
        routes = [route for route in routes if all(_is_plain(each, shortest) for each in route)]
    return {(one, other) for one, other in map(_pair, routes) if one != other}


def _pair(route: Route) -> Pair:
    regions = [end.region for trail in route for end in trail.ends if end.region]
    return min(regions), max(regions)


def _is_plain(trail: Trail, shortest: float) -> bool:
    return trail.length >= shortest and trail.clutter <= trail.ink / 10


def _is_grid(trails: list[Trail], width: float) -> bool:
    """Tell lines of latitude and longitude: many, long, and all level or upright."""
    ruled = [
        each for each in trails if np.ptp(each.path, axis=0).min() < 3 and each.length > width / 2
    ]
    return len(ruled) >= max(10, 0.6 * len(trails))


def _is_line(trail: Trail) -> bool:
    """Tell a line from lettering, ornament and grain, which have marks on all sides."""
    return trail.clutter <= trail.ink / 2


def _is_crossing(trail: Trail, reach: float) -> bool:
    one, other = trail.ends
    is_spanned = one.short + other.short <= 6 + 2 * trail.length
    hugs_the_coast = trail.farthest_out < min(reach, trail.length / 7)
    return 0 != one.region != other.region != 0 and is_spanned and not hugs_the_coast


def _not_outlines(trails: list[Trail], sheet: Sheet) -> list[Trail]:
    """Drop the solid lines that bound something: two colours, or a fill that no point marks."""
    fills = sheet.colours[1:]
    last = np.array(sheet.labels.shape) - 1

    def is_outline(trail: Trail) -> bool:
        if trail.ink < 0.7 * trail.length or len(trail.path) < 8:
            return False
        along = trail.path[4:] - trail.path[:-4]
        aside = 4 * along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1)[:, None]
        banks = [
            np.rint(trail.path[2:-2] + side).astype(int).clip(0, last) for side in (aside, -aside)
        ]
        left, right = (np.median(sheet.pixels[tuple(bank.T)], axis=0) for bank in banks)
        is_fill = (contrast(fills, left) < _SAME_COLOUR / 3).sum() > 2
        return bool(contrast(left, right) > _SAME_COLOUR or is_fill)

    return [trail for trail in trails if not is_outline(trail)]


def _round_the_world(lines: list[Trail], shape: tuple[int, ...]) -> Iterator[Route]:
    """Pair the lines that run from a region to opposite edges, at about the same place."""
    loose = [
        (line, end)
        for line in lines
        for end, other in (line.ends, line.ends[::-1])
        if other.region and not end.region and line.ink > 4
    ]
    for across, along in ((0, 1), (1, 0)):
        first, last = (
            [(line, end.spot[along]) for line, end in loose if _leaves(end, shape, across, way)]
            for way in (-1, 1)
        )
        farthest = shape[along] / 8
        apart = np.abs(np.subtract.outer([at for _, at in first], [at for _, at in last]))
        for one, other in zip(*linear_sum_assignment(apart.clip(0, farthest)), strict=True):
            if apart[one, other] < farthest:
                yield first[one][0], last[other][0]


def _leaves(end: End, shape: tuple[int, ...], axis: int, way: int) -> bool:
    """Say whether a line heads out by an edge. It may stop at a frame."""
    from_middle = way * (end.spot[axis] / shape[axis] - 0.5)
    return bool(from_middle > 0.45 and way * end.heading[axis] > 0.5)
