"""Dotted, dashed and solid lines that cross the sea from one region to another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from ludometry.files.images import Pixels
from ludometry.maps.network import Floats, Pair
from ludometry.maps.trace.contacts import Contacts
from ludometry.maps.trace.regions.filters import contrast, dilated, eroded, median, summed
from ludometry.maps.trace.regions.segmentation import Distances, Mask, Segmentation

_STANDS_OUT = 40
_MOST_INKS = 6
_MOST_SPOTS = 25_000


@dataclass(frozen=True)
class Marks:
    """The rows and columns along the middle of one ink's marks.

    If coasts are drawn in this ink too, `shore` is how far out they reach; it is left out.
    """

    spots: NDArray[np.intp]
    shore: float


def find_marks(segmentation: Segmentation, contacts: Contacts) -> Iterator[Marks]:
    """Learn the commonest inks that stand out from the sea around them, and find each."""
    offshore = contacts.distance > contacts.outline + 1.5
    if np.count_nonzero(offshore) < segmentation.width**2:  # All the sea is less than a region.
        return
    window = int(np.clip(segmentation.width / 3, 15, 61)) | 1
    sea = _bare_sea(segmentation.pixels, offshore, window)
    strength = (contrast(segmentation.pixels, sea) * (contacts.distance > 0)).astype(np.uint8)
    is_core = offshore & (contacts.distance < window) & (strength == dilated(strength, 3))
    places = np.flatnonzero(strength > _STANDS_OUT)
    colours, grounds = (each.reshape(-1, 3).take(places, 0) for each in (segmentation.pixels, sea))
    cores, strength = is_core.ravel()[places], strength.ravel()[places]
    for _ in range(_MOST_INKS):
        if cores.sum() < 4:
            return
        is_ink = _is_blend(colours, grounds, _commonest(colours[cores], strength[cores]))
        cores &= ~is_ink
        inked = np.zeros_like(offshore)
        inked.flat[places[is_ink]] = True
        shore = _shore(inked, contacts.distance, window)
        spots = np.argwhere(skeletonize(_thin(inked & (contacts.distance > shore), window)))
        if 0 < len(spots) <= _MOST_SPOTS:
            yield Marks(spots, shore)


def _bare_sea(pixels: Pixels, offshore: Mask, window: int) -> Pixels:
    """Paint out the land with the sea beside it, and then the marks."""
    size = pixels.shape[1::-1]
    step = window // 15
    pixels, offshore, window = pixels[::step, ::step], offshore[::step, ::step], window // step | 1
    weight = summed(offshore, 2 * window + 1)
    is_ashore = ~offshore & (weight > (2 * window + 1) ** 2 / 1000)
    filled = pixels.copy()
    for plane in filled.transpose(2, 0, 1):
        plane[is_ashore] = summed(plane * offshore, 2 * window + 1)[is_ashore] // weight[is_ashore]
    return np.asarray(
        Image.fromarray(median(filled, window)).resize(size, Image.Resampling.BILINEAR)
    )


def _commonest(colours: Pixels, strength: NDArray[np.uint8]) -> Floats:
    bins = (colours // 32).astype(int) @ np.array([64, 8, 1])
    return np.asarray(np.median(colours[bins == np.bincount(bins, strength).argmax()], axis=0))


def _is_blend(colours: Pixels, grounds: Pixels, ink: Floats) -> Mask:
    """Tell the colours that are the background with at least 40% of this ink over it."""
    under = grounds.T.astype(np.float32, order="C")
    full, seen = ink.astype(np.float32)[:, None] - under, colours.T - under
    along = (full * seen).sum(axis=0)
    share = along / np.maximum((full * full).sum(axis=0), 1)
    return np.asarray((share > 0.4) & (share * along > (1 - 0.35**2) * (seen * seen).sum(axis=0)))


def _shore(inked: Mask, distance: Distances, window: int) -> float:
    """Find how far from the land this ink is still all along the coast."""
    near = (distance > 0) & (distance < window)
    rings = np.ceil(distance[near]).astype(int)
    share = np.bincount(rings, inked[near]) / np.maximum(np.bincount(rings), 1)
    coastal = np.flatnonzero(share > 0.12)
    return float(coastal.max() + 0.5) if len(coastal) else 0.0


def _thin(inked: Mask, window: int) -> Mask:
    """Drop the blots that are too thick for a line or a dot."""
    blot = window * 2 // 3
    return np.asarray(inked & ~dilated(eroded(inked, blot), 2 * blot - 1))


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


_SAME_COLOUR = 30
# One trail, or two that meet round the back of the world.
Route = tuple[Trail, ...]


def find_routes(segmentation: Segmentation, contacts: Contacts) -> set[Pair]:
    """Follow the lines of each ink, and keep the inks whose lines tend to join regions.

    A route that leaves by one edge of the picture and returns by the opposite one is followed too.
    """
    if not segmentation.is_drawn:
        return set()
    inks = find_marks(segmentation, contacts)
    return {pair for marks in inks for pair in _joined_by(marks, segmentation, contacts)}


def _joined_by(marks: Marks, segmentation: Segmentation, contacts: Contacts) -> set[Pair]:
    """Trust every route of an ink that is mostly used for routes, and else only the plain ones."""
    reach = max(9, segmentation.width / 3.5)
    lines = [trail for trail in Walker(marks, contacts, reach).trails() if _is_line(trail)]
    crossings = [trail for trail in lines if _is_crossing(trail, reach)]
    if marks.shore:
        crossings = _not_outlines(crossings, segmentation)
    routes: list[Route] = [(trail,) for trail in crossings]
    routes += _round_the_world(lines, segmentation.labels.shape)
    used = [trail for route in routes for trail in route]
    if _is_grid(used, segmentation.width):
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


def _not_outlines(trails: list[Trail], segmentation: Segmentation) -> list[Trail]:
    """Drop the solid lines that bound something: two colours, or a fill that no point marks."""
    fills = segmentation.colours[1:]
    last = np.array(segmentation.labels.shape) - 1

    def is_outline(trail: Trail) -> bool:
        if trail.ink < 0.7 * trail.length or len(trail.path) < 8:
            return False
        along = trail.path[4:] - trail.path[:-4]
        aside = 4 * along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1)[:, None]
        banks = [
            np.rint(trail.path[2:-2] + side).astype(int).clip(0, last) for side in (aside, -aside)
        ]
        left, right = (np.median(segmentation.pixels[tuple(bank.T)], axis=0) for bank in banks)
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
        for one, other in zip(
            *scipy.optimize.linear_sum_assignment(apart.clip(0, farthest)), strict=True
        ):
            if apart[one, other] < farthest:
                yield first[one][0], last[other][0]


def _leaves(end: End, shape: tuple[int, ...], axis: int, way: int) -> bool:
    """Say whether a line heads out by an edge. It may stop at a frame."""
    from_middle = way * (end.spot[axis] / shape[axis] - 0.5)
    return bool(from_middle > 0.45 and way * end.heading[axis] > 0.5)
