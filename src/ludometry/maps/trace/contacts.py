"""Which traced regions have a border: across an outline, across open water, or only perhaps."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from ludometry.core.words import counted
from ludometry.files.images import Pixels
from ludometry.maps.network import Floats, Pair
from ludometry.maps.trace.regions.filters import within
from ludometry.maps.trace.regions.segmentation import (
    Distances,
    Labels,
    Mask,
    Segmentation,
    nearest_places,
    pairs_of,
    side_by_side,
)

Indices = NDArray[np.intp]

_SHORTEST_BORDER = 3


@dataclass(frozen=True)
class Contacts:
    """`gaps` holds the least distance between each two regions with no third between them.

    `stretches` holds for how many pixels they stay about that close.
    `nearest` is the region nearest to each pixel, and `distance` how far off it is.
    """

    borders: set[Pair]
    corners: set[Pair]
    gaps: dict[Pair, float]
    stretches: dict[Pair, int]
    outline: float
    nearest: Labels
    distance: Distances


def find_contacts(segmentation: Segmentation, *, wraps: bool) -> Contacts:
    """Give every pixel to its nearest region, and measure the gap along each resulting ridge.

    The outline's width is the usual gap. Two regions border where the gap is about that, or is
    wider but all ink, for long enough to be more than a corner.
    """
    labels = segmentation.labels
    width = labels.shape[1]
    margin = width // 8 if wraps else 0
    if margin:
        labels = np.pad(labels, ((0, 0), (margin, margin)), "wrap")
    places, distance = nearest_places(labels > 0)
    nearest = labels.ravel()[places]
    here, there = side_by_side(nearest)
    column = here % labels.shape[1] - margin
    here, there = (side[(column >= 0) & (column < width)] for side in (here, there))
    pairs, ridge = pairs_of(nearest.flat[here], nearest.flat[there])
    places = places.ravel()[[here, there]]
    sides = np.divmod(places, labels.shape[1])
    starts, ends = crossings = np.stack([sides[0], sides[1] - margin], 1)
    gap = np.hypot(*(starts - ends)) - 1
    outline = _outline_width(gap, pairs, ridge, segmentation)
    # Where fills meet with no outline, even a narrow gap was drawn to keep regions apart.
    close = gap <= max(1.25 * outline + (3.5 if outline >= 0.5 else 1), segmentation.leeway)
    widest = 4 * outline + 7
    wide = np.flatnonzero(~close & (gap <= widest))
    if segmentation.is_drawn and len(wide):
        is_ink = _inks(segmentation, distance[:, margin : margin + width], outline, widest)
        close[wide] = _is_inked(segmentation, starts[:, wide], ends[:, wide], is_ink)
    least, closest = _least(gap, ridge, len(pairs)), _least(gap[close], ridge[close], len(pairs))
    is_border = np.zeros(len(pairs), np.bool_)
    # The narrowest part is tried alone too, since the coasts flare out beside an isthmus.
    for part in (close, close & (gap <= closest[ridge] + 1)):
        is_border[_running_along(crossings[..., part], gap[part], ridge[part], outline)] = True
    stretches = np.bincount(ridge[gap <= 1.2 * least[ridge] + 2])
    named: list[Pair] = list(zip(*pairs.T.tolist(), strict=True))
    inner = np.s_[:, margin : margin + width]
    return Contacts(
        borders=set(compress(named, is_border)),
        corners=set(compress(named, np.isfinite(closest) & ~is_border)),
        gaps=dict(zip(named, least.tolist(), strict=True)),
        stretches=dict(zip(named, stretches.tolist(), strict=True)),
        outline=outline,
        nearest=nearest[inner],
        distance=distance[inner],
    )


def _least(values: Floats, groups: Indices, count: int) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, groups, values)
    return least


def _running_along(crossings: Labels, gap: Floats, ridge: Indices, outline: float) -> Indices:
    """At a corner, the crossings spread along the two sides no faster than the gap widens."""
    order = np.argsort(ridge, kind="stable")
    ridges, firsts, length = np.unique(ridge[order], return_index=True, return_counts=True)
    measures = [each[order] for each in (*crossings[0], *crossings[1], gap)]
    low, high = (
        np.array([pick.reduceat(each, firsts) for each in measures])
        for pick in (np.minimum, np.maximum)
    )
    *spans, widening = high - low
    spread = np.maximum(np.hypot(*spans[:2]), np.hypot(*spans[2:]))
    is_long = length >= np.maximum(_SHORTEST_BORDER, low[-1] / 2)
    return np.asarray(ridges[is_long & (spread >= 1 + outline / 2 + 1.1 * widening)])


def _outline_width(
    gap: Floats, pairs: Indices, ridge: Indices, segmentation: Segmentation
) -> float:
    """Take the median, over regions, of the gap to the closest neighbour, unless that is sea.

    The gap between two regions is the 30th percentile along their ridge.
    """
    if not len(gap):
        return 0.0
    length, count = np.bincount(ridge), len(segmentation.names)
    ranks = np.cumsum(length) - length + 0.3 * (length - 1)
    usual = np.interp(ranks, np.arange(len(gap)), gap[np.lexsort((gap, ridge))])
    closest = _least(usual.repeat(2), pairs.ravel(), count + 1)
    widest = max(8, np.sqrt(np.count_nonzero(segmentation.labels) / count) / 4)
    return float(np.median(closest[closest <= widest].tolist() or [0]))


def _inks(segmentation: Segmentation, distance: Distances, outline: float, widest: float) -> Mask:
    """Tell the shades that are much commoner in narrow gaps than off the open coast."""
    is_narrow = ~within(distance > widest / 2 + 1, widest / 2 + 1)
    narrow = is_narrow & (distance > 0)
    coastal = ~is_narrow & (distance > outline + 1.5) & (distance <= widest)
    if coastal.sum() < narrow.sum() / 4:
        coastal[:] = False
    in_gaps, off_coast = (
        np.bincount(_shades(segmentation.pixels[where]), minlength=512) / max(where.sum(), 1)
        for where in (narrow, coastal)
    )
    return np.asarray(in_gaps > 3 * off_coast)


def _shades(colours: Pixels) -> Indices:
    return np.asarray((colours // 32) @ np.array([64, 8, 1]))


def _is_inked(segmentation: Segmentation, starts: Labels, ends: Labels, is_ink: Mask) -> Mask:
    """Say which crossings are ink all the way."""
    shares = np.linspace(0.2, 0.8, 7)[:, None, None]
    rows, columns = np.moveaxis(np.rint(starts + shares * (ends - starts)).astype(int), 1, 0)
    colours = segmentation.pixels[rows, columns % segmentation.labels.shape[1]]
    return np.asarray(is_ink[_shades(colours)].mean(axis=0) > 0.8)


# Widths of water, as shares of a usual region's width.
_CRACK = 0.15
_CHANNEL = 0.4
_STRAIT = 0.8


def over_water(
    segmentation: Segmentation, contacts: Contacts, linked: set[Pair]
) -> tuple[set[Pair], set[Pair]]:
    """Give the borders across channels, and the sea routes that are guessed. An SVG has none."""
    if not segmentation.is_drawn:
        return set(), set()
    channels = _channels(segmentation, contacts, linked)
    return channels, _straits(segmentation, contacts, linked) - channels


def _channels(
    segmentation: Segmentation, contacts: Contacts, linked: Collection[Pair]
) -> set[Pair]:
    """Find regions of separate lands that run side by side, as continents drawn apart do.

    If routes join those lands elsewhere, the channel must be narrower, and twice as long as wide.
    """
    land, piece = (_pieces(contacts, pairs) for pairs in (contacts.borders, linked))

    def is_channel(one: int, other: int) -> bool:
        gap, stretch = contacts.gaps[one, other], contacts.stretches[one, other]
        if piece[one] != piece[other]:
            return gap <= _CHANNEL * segmentation.width and stretch >= max(
                gap, segmentation.width / 8
            )
        is_narrow = land[one] != land[other] and gap <= _CRACK * segmentation.width
        return is_narrow and stretch >= max(2 * gap, segmentation.width / 3)

    return {pair for pair in contacts.gaps if pair not in linked and is_channel(*pair)}


def _straits(segmentation: Segmentation, contacts: Contacts, linked: Collection[Pair]) -> set[Pair]:
    """Bridge separate pieces, the narrowest water first, unless a way of two moves is there.

    A board that needs several such bridges draws no routes, so mere cracks in it are crossed too.
    """
    piece, near = _pieces(contacts, linked), defaultdict[int, set[int]](set)
    for one, other in linked:
        near[one].add(other)
        near[other].add(one)
    gaps = {
        pair: gap / segmentation.width for pair, gap in contacts.gaps.items() if pair not in linked
    }

    def is_diagonal(one: int, other: int) -> bool:
        return (one, other) in contacts.corners and len(near[one] & near[other]) > 1

    straits = set()
    for one, other in sorted(gaps, key=gaps.__getitem__):
        is_served = near[one] & near[other]
        if piece[one] != piece[other] and gaps[one, other] <= _STRAIT and not is_served:
            near[one].add(other)
            near[other].add(one)
            straits.add((one, other))
    if len(straits) > 3:
        straits |= {
            pair
            for pair, gap in gaps.items()
            if gap <= _CRACK and contacts.stretches[pair] > 2 and not is_diagonal(*pair)
        }
    return straits


def _pieces(contacts: Contacts, linked: Collection[Pair]) -> DisjointSet:
    pieces = DisjointSet({region for pair in (*contacts.gaps, *linked) for region in pair})
    for pair in linked:
        pieces.merge(*pair)
    return pieces


def suggest(
    contacts: Contacts, linked: Collection[Pair], scale: float, *, reach: float
) -> Iterator[tuple[Pair, str]]:
    """List corners, near misses, and the shortest crossings that would join the map's pieces.

    The crossings are those of Kruskal's spanning tree. The narrowest gaps come first. Any water
    up to `reach` wide may hide a route.
    """
    pieces = _pieces(contacts, linked)
    near = 3 * contacts.outline + max(contacts.nearest.shape) / 100
    for pair, gap in sorted(contacts.gaps.items(), key=lambda item: item[1]):
        if pair in linked:
            continue
        joins = pieces.merge(*pair)
        apart = counted(round(gap / scale), "pixel")
        if pair in contacts.corners:
            yield pair, "they meet only at a corner"
        elif joins:
            yield pair, f"likely sea route: the shortest way to a part that is cut off, {apart}"
        elif gap <= near:
            yield pair, f"near miss: {apart} apart"
        elif gap <= reach:
            yield pair, f"possible sea route: {apart} apart"
