"""The rest of each region: what its name cuts off, the marks inside it, and its islands."""

import numpy as np

from ludometry.maps.trace.regions.sheet import Labels, nearest_labels
from ludometry.maps.trace.regions.survey import OPEN, Survey


def outline_between(patches: list[int], survey: Survey) -> float:
    """Give the usual gap around these patches."""
    sides = [side for patch in patches for to, side in survey.sides[patch].items() if to != OPEN]
    gaps = (
        np.repeat([side.gap for side in sides], [side.length for side in sides]) if sides else [0]
    )
    return float(np.median(gaps))


def with_pieces(labels: Labels, survey: Survey) -> Labels:
    """Give the free patches to the regions that they belong to."""
    patches = survey.patches.labels
    owner = np.zeros(len(survey.is_fill), np.int32)
    owner[patches[labels > 0]] = labels[labels > 0]
    outline = outline_between(np.flatnonzero(owner).tolist(), survey)
    free = survey.is_fill & ~survey.is_ground & (owner == 0)
    free &= survey.patches.area < 2 * survey.width**2
    for is_last in (False, False, True, True):
        waiting = np.flatnonzero(free & (owner == 0)).tolist()
        owner[waiting] = [_whole_of(each, owner, outline, survey, is_last) for each in waiting]
    labels = np.where(labels > 0, labels, owner[patches])
    for _ in range(2):
        _add_islands(labels, owner, np.flatnonzero(free & (owner == 0)).tolist(), survey)
    return labels


def _whole_of(piece: int, owner: Labels, outline: float, survey: Survey, is_last: bool) -> int:
    """Find the region that surrounds a piece, or that has its colour and is not ruled off.

    In the last rounds, a piece that no word ties to a region goes to a neighbour of its colour.
    """
    sides = {other: side for other, side in survey.sides[piece].items() if owner[other]}
    if not sides:
        return 0
    is_small = survey.patches.area[piece] < survey.width**2 / 4
    around = sum(side.length for side in survey.sides[piece].values())
    regions = {int(owner[other]) for other in sides}
    if is_small and len(regions) == 1 and sum(s.length for s in sides.values()) > 0.9 * around:
        return regions.pop()
    alike = [other for other in sides if survey.are_alike(piece, other)]
    if not alike:
        return 0
    worded = [other for other in alike if sides[other].gap > outline + 1.5]
    if worded and survey.has_lettering.any():
        return int(owner[max(worded, key=lambda o: sides[o].length * (sides[o].gap - outline))])
    if is_last and (is_small or len({owner[other] for other in alike}) == 1):
        return int(owner[max(alike, key=lambda other: sides[other].length * sides[other].gap)])
    return 0


def _add_islands(labels: Labels, owner: Labels, free: list[int], survey: Survey) -> None:
    """An island goes to the nearest region, if that is close and has its colour."""

    def is_at_sea(patch: int) -> bool:
        sides = survey.sides[patch]
        ashore = sum(side.length for other, side in sides.items() if owner[other])
        return ashore < sum(side.length for side in sides.values()) / 3

    patches = survey.patches.labels
    places = np.flatnonzero(np.isin(patches, list(filter(is_at_sea, free))))
    if not len(places):
        return
    nearest, distance = nearest_labels(patches * (owner > 0)[patches])
    places = places[np.argsort(distance.flat[places], kind="stable")]
    islands, firsts = np.unique(patches.flat[places], return_index=True)
    for island, shore in zip(islands.tolist(), places[firsts].tolist(), strict=True):
        mainland = int(nearest.flat[shore])
        if distance.flat[shore] < 0.4 * survey.width and survey.are_alike(island, mainland):
            owner[island] = owner[mainland]
    labels.flat[places] = owner[patches.flat[places]]
