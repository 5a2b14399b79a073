"""The checks of how a map is drawn: outlines that disagree with the borders, and long borders."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, islice
from operator import itemgetter

import numpy as np
import scipy
from shapely.geometry.base import BaseGeometry

from ludometry.core.words import listed, name_key
from ludometry.maps.geometry import Contacts, area_of, areas_of, crossings, usual_gap, usual_width
from ludometry.maps.model import Finding, Map, Severity
from ludometry.maps.network import Floats, Network, Pair, Places


def about(board: Map, kind: str, severity: Severity, message: str, *regions: str) -> Finding:
    """Make a finding that points to the line of its first region."""
    return Finding(kind, severity, regions, message, line=board.file_lines.regions.get(regions[0]))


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


_LEAST_RATIO = 2  # Of a border's length to the usual length at its ends.
_LONG_SORT = 1.5  # Of a route type's usual length to the whole map's.
_LEAST_CROSSINGS = 2
_SHORT_WAY_ROUND = 3  # Moves. Regions this close without the border may well be neighbours.
_WRAPPING_SPAN = 0.74  # Of the map's width or height.
_BESIDE = 0.25  # Of a border's length: how near the ends of one that runs beside it lie.
_LINKS_TO_INSETS = 4  # With so many side by side, the map has other long borders on purpose too.
_SOME_EVIDENCE = 0.85
_STRONG_EVIDENCE = 1.8
_WRAPPING_DRIFT = 0.33  # Of the other of the two.
_MOST_LONG_BORDERS = 100
_NEAREST = 12
_LETTERS_COMPARED = 80


def long_borders(board: Map, network: Network) -> Iterator[Finding]:
    """Find borders so long that one end was probably mistyped.

    Length alone proves little: maps have sea routes, ferries, insets and edges that wrap. A border
    is reported only if it is long, cuts across others, joins parts that are otherwise far apart,
    and has none of those excuses.
    """
    if not (board.borders and any(region.position for region in board.regions)):
        return
    plan = _Plan(board, network)
    ratios = plan.ratios()
    if not ratios:
        return
    suspects = [
        pair
        for pair in sorted(ratios, key=ratios.__getitem__, reverse=True)[:_MOST_LONG_BORDERS]
        if not plan.wraps(pair) and not plan.outlines_meet(pair)
    ]
    alone = [pair for pair in suspects if not plan.has_company(pair, suspects)]
    has_insets = len(suspects) - len(alone) >= _LINKS_TO_INSETS
    for pair in alone:
        if plan.has_way_round(pair) or (crossed := plan.crossings(pair)) < _LEAST_CROSSINGS:
            continue
        evidence, guess = plan.guess(pair)
        if evidence >= _STRONG_EVIDENCE or not has_insets:
            one, other = (board.names[place] for place in pair)
            question = guess if evidence >= _SOME_EVIDENCE else "Is one of them mistyped?"
            message = (
                f"The border of {one} and {other} is {ratios[pair]:.0f} times as long as their "
                f"others, and cuts across {crossed:,} borders. {question}"
            )
            yield about(board, "long_border", "warning", message, one, other)


class _Plan:
    """The regions that have a position as points, and the borders between them as lines."""

    def __init__(self, board: Map, network: Network) -> None:
        self._board = board
        self._network = network
        self._points = np.array(
            [each.position or (np.nan, np.nan) for each in board.regions], float
        )
        is_placed = ~np.isnan(self._points[:, 0])
        self._placed = np.flatnonzero(is_placed)
        self._extent = np.ptp(self._points[is_placed], axis=0)
        pairs = network.pairs()
        self._pairs = pairs[is_placed[pairs].all(axis=1)]
        self._lines = self._points[self._pairs]
        self._lengths = np.hypot(*(self._lines[:, 0] - self._lines[:, 1]).T)

    def ratios(self) -> dict[Pair, float]:
        """Give each long border with its length, as a multiple of the usual one at its ends."""
        ends = self._pairs.ravel()
        usual = _medians(np.repeat(self._lengths, 2), ends, len(self._points))
        usual[np.bincount(ends, minlength=len(usual)) == 1] = 0  # It has no others to go by.
        at_ends = usual[self._pairs].max(axis=1)
        long = np.flatnonzero((at_ends > 0) & (self._lengths >= _LEAST_RATIO * at_ends))
        pairs = [(one, other) for one, other in self._pairs[long].tolist()]
        ratios = dict(zip(pairs, (self._lengths[long] / at_ends[long]).tolist(), strict=True))
        meant = self._long_by_nature() if ratios else set()
        return {pair: ratio for pair, ratio in ratios.items() if pair not in meant}

    def _long_by_nature(self) -> set[Pair]:
        """Find the borders whose route type and cost are those of long routes, such as ferries."""
        board = self._board
        sorts: dict[tuple[str | None, float], int] = {}
        sort_of = np.array([sorts.setdefault((b.kind, b.cost), len(sorts)) for b in board.borders])
        if len(sorts) == 1:
            return set()
        ends = np.sort([(board.places[b.source], board.places[b.target]) for b in board.borders])
        lengths = np.hypot(*(self._points[ends[:, 0]] - self._points[ends[:, 1]]).T)
        is_long = _medians(lengths, sort_of, len(sorts)) > _LONG_SORT * np.median(self._lengths)
        return {(one, other) for one, other in ends[is_long[sort_of]].tolist()}

    @cached_property
    def _tree(self) -> "scipy.spatial.KDTree":
        return scipy.spatial.KDTree(self._points[self._placed], balanced_tree=False)

    def wraps(self, pair: Pair) -> bool:
        """Say whether it runs from edge to edge. Few files declare that their map wraps."""
        span = np.abs(self._points[pair[0]] - self._points[pair[1]])
        is_across = span > _WRAPPING_SPAN * self._extent
        is_level = span <= _WRAPPING_DRIFT * self._extent
        return bool((is_across & is_level[::-1]).any())

    def outlines_meet(self, pair: Pair) -> bool:
        """Large regions are neighbours however far apart their middles lie."""
        one, other = (area_of(self._board.regions[place]) for place in pair)
        if one.is_empty or other.is_empty:
            return False
        return bool(one.distance(other) <= 0.1 * min(one.area, other.area) ** 0.5)

    def _neighbours(self, place: int) -> set[int]:
        links = self._network.neighbours
        return set(links.indices[links.indptr[place] : links.indptr[place + 1]].tolist())

    def has_way_round(self, pair: Pair) -> bool:
        one, other = pair
        reached = self._neighbours(one) - {other}
        for _ in range(_SHORT_WAY_ROUND - 2):
            reached = reached.union(*map(self._neighbours, reached)) - {one, other}
        return not reached.isdisjoint(self._neighbours(other))

    def has_company(self, pair: Pair, long_pairs: list[Pair]) -> bool:
        """Long borders that run side by side lead to an inset, or to a second board."""
        ends = self._points[list(pair)]
        others = self._points[np.array(long_pairs)]
        reach = _BESIDE * np.hypot(*(ends[0] - ends[1]))
        apart = [np.linalg.norm(others - way, axis=2).max(axis=1) for way in (ends, ends[::-1])]
        return bool((np.minimum(*apart) < reach).sum() > 1)

    def crossings(self, pair: Pair) -> int:
        return crossings(self._points[list(pair)], self._lines)

    def guess(self, pair: Pair) -> tuple[float, str]:
        """Give the evidence for the likeliest region to have been meant, and ask if it was."""
        names = self._board.names
        guesses = [
            (self._evidence(kept, typed, near), names[kept], names[near], names[typed])
            for kept, typed in (pair, pair[::-1])
            for near in self._nearest(kept)
        ]
        evidence, kept, meant, typed = max(guesses, key=itemgetter(0), default=(0, "", "", ""))
        return evidence, f"Should {kept} border {meant}, not {typed}?"

    def _nearest(self, place: int) -> list[int]:
        """List the regions close by to which there is no way from this one, the nearest first."""
        _, found = self._tree.query(self._points[place], k=min(_NEAREST, len(self._placed)))
        near = self._placed[found].tolist()
        return [other for other in near if other != place and not self._network.links[place, other]]

    def _evidence(self, kept: int, typed: int, meant: int) -> float:
        """Add up: a border from the other side alone, outlines that meet, and a name much alike."""
        one, other = (name_key(self._board.names[at])[:_LETTERS_COMPARED] for at in (typed, meant))
        likeness = SequenceMatcher(a=one, b=other).ratio()
        is_unanswered = bool(self._network.links[meant, kept])
        return 2 * is_unanswered + self.outlines_meet((kept, meant)) + likeness


def _medians(values: Floats, groups: Places, count: int) -> Floats:
    """Give each group's median: the lower of two, and 0 for a group with no values."""
    ordered = np.append(values[np.lexsort((values, groups))], 0)
    sizes = np.bincount(groups, minlength=count)
    middles = np.cumsum(sizes) - sizes + (sizes - 1) // 2
    return np.where(sizes > 0, ordered[middles], 0.0)
