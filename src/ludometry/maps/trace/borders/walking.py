"""Following a line of marks as the eye does: straight on, over gaps and through crossings."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ludometry.maps.network import Floats
from ludometry.maps.trace.borders.contacts import Contacts
from ludometry.maps.trace.borders.marks import Marks

_SHORTEST_STEP = 2.5
_MEMORY = 9
_ON_THE_LINE = 1.6
_BESIDE = 5


@dataclass(frozen=True)
class End:
    """Where a line stops, and the region that it points to from `short` pixels off, or 0."""

    spot: Floats
    heading: Floats
    region: int
    short: float


@dataclass(frozen=True)
class Trail:
    """`ink` counts the marks on the path, and `clutter` those beside it, as in a word."""

    path: Floats
    ends: tuple[End, End]
    length: float
    ink: int
    clutter: int
    farthest_out: float


class Walker:
    """`reach` is the longest gap in a line, or between its end and the coast."""

    def __init__(self, marks: Marks, contacts: Contacts, reach: float) -> None:
        self.spots = marks.spots.astype(float)
        self.tree = KDTree(self.spots)
        self.contacts = contacts
        self.reach = reach
        self.shore = max(marks.shore, contacts.outline)
        self.last = np.array(contacts.distance.shape) - 1

    def trails(self) -> Iterator[Trail]:
        """Walk both ways from each mark that is near a coast, in no crowd and on no trail yet."""
        offshore = self._offshore(self.spots)
        crowd = self.tree.query_ball_point(self.spots, _BESIDE, return_length=True)
        is_passed = (offshore > self.reach + self.shore) | (crowd > 3 * _BESIDE)
        for at in np.argsort(-offshore, kind="stable").tolist():
            if is_passed[at]:
                continue
            heading = self._first_heading(self.spots[at])
            ahead, end = self._walk([self.spots[at]], heading)
            path, start = self._walk(ahead[::-1], -heading)
            line = np.vstack(
                [_between(*step) for step in zip(path, path[1:] or path, strict=False)]
            )
            on, beside = (self._near(line, radius) for radius in (_ON_THE_LINE, _BESIDE))
            is_passed[on if len(beside) < 1.5 * len(on) else beside] = True
            length = sum(map(math.dist, path, path[1:]))
            yield Trail(
                line,
                (start, end),
                length,
                len(on),
                len(beside) - len(on),
                self._offshore(line).max(),
            )

    def _near(self, line: Floats, radius: float) -> list[int]:
        return list({at for near in self.tree.query_ball_point(line, radius) for at in near})

    def _pixels(self, spots: Floats) -> tuple[NDArray[np.intp], ...]:
        return tuple(np.minimum(np.maximum(spots + 0.5, 0), self.last).astype(int).T)

    def _offshore(self, spots: Floats) -> Floats:
        return np.asarray(self.contacts.distance[self._pixels(spots)])

    def _first_heading(self, spot: Floats) -> Floats:
        """Take the way along which most marks lie or, from a lone dot, the way to the coast."""
        offsets = self.spots[self.tree.query_ball_point(spot, self.reach)] - spot
        angles = np.linspace(0, np.pi, 36, endpoint=False)
        ways = np.stack([np.sin(angles), np.cos(angles)], 1)
        if np.abs(offsets).max() < 1.5:
            nearness = self._offshore(spot + 3 * ways) + self._offshore(spot - 3 * ways)
            return np.asarray(ways[nearness.argmin()])
        aside = offsets @ np.stack([ways[:, 1], -ways[:, 0]])
        return np.asarray(ways[np.exp(-(aside**2) / 2).sum(axis=0).argmax()])

    def _walk(self, path: list[Floats], heading: Floats) -> tuple[list[Floats], End]:
        been = {tuple(spot) for spot in path}
        while True:
            heading = _heading(path, heading)
            step = self._next(path[-1], heading, self.reach, 0.75)
            if step is not None and self._offshore(_between(path[-1], step)).min() <= 1:
                return path, self._end(path[-1], _unit(step - path[-1]))
            if step is None:
                end = self._end(path[-1], heading)
                step = None if end.region else self._round_a_corner(path, heading)
                if step is None:
                    return path, end
            if tuple(step) in been:
                return path, End(path[-1], heading, 0, 0)
            been.add(tuple(step))
            path.append(step)

    def _next(self, spot: Floats, heading: Floats, reach: float, cone: float) -> Floats | None:
        """Pick the nearest mark ahead. A pixel to the side counts as three."""
        offsets = self.spots[self.tree.query_ball_point(spot, reach)] - spot
        along, aside = offsets @ heading, np.abs(offsets @ (heading[1], -heading[0]))
        distance = np.hypot(along, aside)
        is_ahead = (distance >= _SHORTEST_STEP) & (along > cone * distance)
        if not is_ahead.any():
            return None
        return np.asarray(spot + offsets[is_ahead][(distance + 3 * aside)[is_ahead].argmin()])

    def _round_a_corner(self, path: list[Floats], heading: Floats) -> Floats | None:
        return self._next(path[-1], heading, 4.5, -0.3) if len(path) > 4 else None

    def _end(self, spot: Floats, heading: Floats) -> End:
        """Run on to the coast. A line may also stop just beside it."""
        steps = np.arange(self.reach + self.shore + 1)
        ray = spot + steps[:, None] * heading
        offshore = self._offshore(ray)
        landed = np.flatnonzero(offshore <= 1)
        at = landed[0] if len(landed) else (offshore + steps / 4).argmin()
        if offshore[at] > self.shore + 2 + at / 4:
            return End(spot, heading, 0, 0)
        region = int(self.contacts.nearest[self._pixels(ray[at])])
        return End(spot, heading, region, max(0, at + offshore[at] - self.shore - 1))


def _heading(path: list[Floats], otherwise: Floats) -> Floats:
    """Give the way that the last stretch of a path has taken."""
    behind = next((s for s in reversed(path) if math.dist(s, path[-1]) >= _MEMORY), None)
    return otherwise if behind is None else _unit(path[-1] - behind)


def _unit(offset: Floats) -> Floats:
    return np.asarray(offset / math.hypot(*offset))


def _between(start: Floats, end: Floats) -> Floats:
    count = math.ceil(math.dist(start, end))
    return np.asarray(start + np.arange(count + 1)[:, None] / max(count, 1) * (end - start))
