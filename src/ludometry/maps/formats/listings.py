"""Borders as a file lists them, sorted into those that count, those that repeat and the odd ones.

A *listing* is one mention of a border. Listings of one pair of regions and one route type make a
*route*; the second track of a double route is a route of its own. A file may hold millions of
listings, so each fact about them is an array.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.maps.model import Border, Finding
from ludometry.maps.network import NamePair

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]

# In games of coloured tracks, only those that take any colour are laid twice alike.
_ANY_COLOUR = {"grey", "gray", "x", "any", "wild", "neutral", "grau", "gris", "grijs", "grigio"}


@dataclass
class RepeatRules:
    """What a format means by a border that comes more than once."""

    grey_doubles: bool = True
    """A grey track that is listed twice is a double route."""
    rows_have_sides: bool = False
    """A to B is told from B to A, even where no border is called one-way."""


class Listings:
    """`ends` has two rows: the places of the borders' sources, and of their targets.

    Borders marked `either_side` come from lists of neighbours. Those marked `parallel` are meant
    to run beside an earlier one.
    """

    def __init__(
        self,
        borders: Sequence[Border],
        lines: Sequence[int | None],
        ends: Numbers,
        *,
        either_side: Mask,
        parallel: Mask,
        repeat_rules: RepeatRules,
    ) -> None:
        self._borders = borders
        self._lines = lines
        self._either_side = either_side
        self._rules = repeat_rules
        self._forward = ends[0] < ends[1]
        self._one_way = np.fromiter(map(attrgetter("one_way"), borders), bool)
        self._pair = _groups(ends.min(axis=0), ends.max(axis=0))
        self.pairs = int(self._pair.max(initial=-1)) + 1
        self._route = self._priced = self._pair
        if _earlier(self._pair).any():
            self._route = self._routes(parallel)
            costs = np.fromiter(map(attrgetter("cost"), borders), np.float64)
            self._priced = _groups(self._route, _groups(costs))
        self._kept = _earlier(self._priced) == 0
        both_ways = _any_in(self._priced, ~self._one_way) | self._from_both_sides(self._priced)
        self._stays_one_way = ~both_ways | self._priced_by_direction

    def sound(self) -> tuple[Border, ...]:
        """Give each border once, where it first comes."""
        borders = list(self._borders)
        for at in np.flatnonzero(self._kept & (self._stays_one_way != self._one_way)).tolist():
            borders[at] = replace(borders[at], one_way=not borders[at].one_way)
        return tuple(compress(borders, self._kept.tolist()))

    def one_way_lines(self) -> dict[NamePair, int]:
        return {
            (self._borders[at].source, self._borders[at].target): line
            for at in np.flatnonzero(self._kept & self._stays_one_way).tolist()
            if (line := self._lines[at])
        }

    def findings(self) -> Iterator[Finding]:
        if not _earlier(self._pair).any():
            return
        again = _earlier(_groups(self._route, self._side)) > 0
        again &= ~self._priced_by_direction
        second_cost = self._kept & (_earlier(self._route) > 0)
        yield from self._about(
            again & ~second_cost,
            "repeated_border",
            "The border between {0} and {1} is listed again.",
        )
        yield from self._about(
            again & second_cost,
            "repeated_border",
            "The border between {0} and {1} is listed again, at another cost. The lower counts.",
        )
        yield from self._about(
            second_cost & self._priced_by_direction,
            "unequal_costs",
            "{0} to {1} costs {2:g}, unlike the way back, so each way keeps its own cost. "
            "If that is meant, mark both as one-way.",
        )
        yield from self._about(
            second_cost & ~again & ~self._priced_by_direction & ~self._one_way,
            "unequal_costs",
            "{0} to {1} costs {2:g}, unlike the way back. The lower counts both ways, "
            "unless both are marked as one-way.",
        )
        yield from self._about(
            self._one_sided(),
            "one_sided_border",
            "{0} lists {1}, but {1} does not list {0}. The border is read as two-way.",
        )

    def _about(self, chosen: Mask, kind: str, message: str) -> Iterator[Finding]:
        for at in np.flatnonzero(chosen).tolist():
            border = self._borders[at]
            ends = border.source, border.target
            text = message.format(*ends, border.cost)
            yield Finding(kind, "warning", ends, text, self._lines[at])

    def _from_both_sides(self, groups: Numbers) -> Mask:
        return _any_in(groups, self._forward) & _any_in(groups, ~self._forward)

    def _mostly_from_both_sides(self, among: Mask) -> bool:
        """Say whether more of these pairs come from both sides than from one, or several do."""
        pairs = np.unique(self._pair[among], return_index=True)[1]
        mirrored = int(self._from_both_sides(self._pair)[among][pairs].sum())
        return mirrored >= max(len(pairs) - mirrored, min(2, len(pairs)))

    @cached_property
    def _side(self) -> Mask:
        """Tell the two sides of a border apart, wherever it is no fault to list both."""
        mirrored = self._from_both_sides(self._pair)
        is_usual = 2 * mirrored.sum() > len(mirrored) or self._either_side.any()
        side: Mask = self._forward & (self._one_way | is_usual)
        return side

    def _routes(self, parallel: Mask) -> Numbers:
        kinds = list(map(attrgetter("kind"), self._borders))
        numbers = {kind: number for number, kind in enumerate(set(kinds))}
        kind_of = np.fromiter(map(numbers.__getitem__, kinds), np.intp)
        if self._rules.grey_doubles:
            is_grey = np.array([(kind or "").casefold() in _ANY_COLOUR for kind in numbers])
            parallel = parallel | is_grey[kind_of]
        alike = _groups(self._pair, kind_of)
        tracks = np.zeros(len(alike), np.intp)
        if parallel.any():
            from_one_side = _groups(alike, self._side)
            further = parallel & (_earlier(from_one_side) > 0)
            tracks[further] = _earlier(from_one_side[further]) + 1
        return _groups(alike, tracks)

    @cached_property
    def _priced_by_direction(self) -> Mask:
        """Mark the routes that come once from each side, at two costs."""
        twice = np.bincount(self._route)[self._route] == 2
        alone = np.bincount(self._priced)[self._priced] == 1
        unmarked = ~_any_in(self._route, self._one_way)
        marks: Mask = twice & alone & unmarked & self._from_both_sides(self._route)
        return np.logical_and(marks, self._rules.rows_have_sides)

    def _one_sided(self) -> Mask:
        """Mark the borders that one side leaves out, where the rest come from both sides."""
        sided = (self._either_side | self._rules.rows_have_sides) & ~self._one_way
        lone: Mask = sided & ~self._from_both_sides(self._pair) & (_earlier(self._pair) == 0)
        return lone & self._mostly_from_both_sides(sided)


def _groups(first: NDArray[Any], second: NDArray[Any] | None = None) -> Numbers:
    """Number from 0 the groups that agree in one array, or in two of whole numbers."""
    if second is not None:
        first = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    return np.unique(first, return_inverse=True)[1]


def _any_in(groups: Numbers, marks: Mask) -> Mask:
    """Spread each mark over its whole group."""
    marked = np.zeros(groups.max(initial=0) + 1, bool)
    marked[groups[marks]] = True
    return marked[groups]


def _earlier(groups: Numbers) -> Numbers:
    """Count, for each member of a group, the members that come before it."""
    sizes = np.bincount(groups)
    counts = np.zeros(len(groups), np.intp)
    if sizes.max(initial=0) > 1:
        order = np.argsort(groups, kind="stable")
        counts[order] = np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups[order]]
    return counts
