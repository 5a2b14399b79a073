"""Outlines that disagree with the borders, or leave them in doubt."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from shapely.geometry.base import BaseGeometry

from ludometry.core.words import listed
from ludometry.maps.geometry import Contacts, areas_of, usual_gap, usual_width
from ludometry.maps.measures.checks.findings import about
from ludometry.maps.model import Finding, Map
from ludometry.maps.network import Pair

_POINT = 0.015  # Of a usual region's width: corners this close look like one point.
_HABIT = 4  # So many corners of one sort are the map's style, and its players will know the rule.
_MOST_EXAMINED = 500
_MOST_FOURS_EACH = 5  # More, for each region, means that the outlines lie in a heap.

Corner = list[Pair]
"""The two pairs of regions that face each other across a point."""


def shape_faults(board: Map) -> Iterator[Finding]:
    if not any(region.shape for region in board.regions):
        return
    areas = areas_of(board.regions)
    contacts = Contacts(areas, 1.2 * usual_gap(areas, board.pairs))
    shut = {place for place, region in enumerate(board.regions) if region.impassable}
    walls = set(board.walls)
    unlinked = [
        (one, other)
        for one, other in contacts.pairs
        if other not in board.adjacent[one]
        and shut.isdisjoint((one, other))
        and (one, other) not in walls
    ]
    for one, other in contacts.side_by_side(unlinked):
        names = board.names[one], board.names[other]
        message = f"{listed(names)} touch, but have no border."
        yield about(board, "touching_without_border", "warning", message, *names)
    if contacts.gap < (point := _POINT * usual_width(areas)):
        contacts = Contacts(areas, point)
    for corner in _odd_corners(board, areas, contacts, shut):
        yield _about_corner(board, corner)


def _odd_corners(
    board: Map, areas: Sequence[BaseGeometry], contacts: Contacts, shut: set[int]
) -> Iterator[Corner]:
    """Find the points where four regions meet, but for those of the sort that is the map's habit.

    A corner's sort is the number of borders among its regions: 4, and one for each diagonal.
    """
    by_sort = defaultdict(list)
    for four in islice(contacts.fours(), _MOST_FOURS_EACH * len(areas)):
        borders = sum(other in board.adjacent[one] for one, other in combinations(four, 2))
        if borders >= 4 and shut.isdisjoint(four):
            by_sort[borders].append(four)
    has_habit = False
    for fours in sorted(by_sort.values(), key=len, reverse=True):
        corners = filter(None, map(contacts.diagonals, fours[:_MOST_EXAMINED]))
        first = list(islice(corners, _HABIT))
        if not has_habit and (len(first) == _HABIT or _is_small_grid(first, areas)):
            has_habit = True
        else:
            yield from (*first, *corners)


def _is_small_grid(corners: Sequence[Corner], areas: Sequence[BaseGeometry]) -> bool:
    sizes = [areas[place].area for corner in corners for pair in corner for place in pair]
    return len(corners) > 1 and math.isclose(min(sizes), max(sizes), rel_tol=0.05)


def _about_corner(board: Map, corner: Corner) -> Finding:
    def facing(pair: Pair) -> str:
        one, other = pair
        verb = "borders" if other in board.adjacent[one] else "does not border"
        return f"{board.names[one]} {verb} {board.names[other]}"

    names = [board.names[place] for place in sorted((*corner[0], *corner[1]))]
    message = (
        f"{listed(names)} meet at a point, so players cannot see that {facing(corner[0])} and "
        f"{facing(corner[1])}. Draw the corners apart."
    )
    return about(board, "four_corners", "warning", message, *names)
