"""What a picture's patches are: fills, strokes or background, and which of them face each other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import find_objects, label
from scipy.spatial import KDTree

from ludometry.maps.trace.regions.filters import contrast, eroded
from ludometry.maps.trace.regions.patches import Patches
from ludometry.maps.trace.regions.segmentation import (
    Mask,
    Seed,
    areas_under,
    nearest_labels,
    pairs_of,
    side_by_side,
    widened,
)

_MOST_SHADES = 10
_MOST_STRAY_POINTS = 3
OPEN = 0
"""What a patch faces where no fill is near, as on a textured sea."""


@dataclass(frozen=True)
class Side:
    """Where two patches face each other. Along an outline the gap is even; along a word, rough."""

    length: int
    gap: float
    roughness: float


class PatchAnalysis:
    """`width` is that of a usual region. Each mask has an entry per patch."""

    def __init__(self, patches: Patches, seeds: Sequence[Seed]) -> None:
        self.patches = patches
        self.seeds = seeds
        self.width = _usual_width(patches)
        if len(seeds) > 2:  # Points are the surer guide, unless they mark scattered islands.
            self.width = min(_spacing(seeds), 2 * self.width)
        area, thickness = patches.area, patches.thickness
        self.tolerance = 12 if patches.is_exact else 24
        self.is_stroke = self._strokes()
        self.is_fill: Mask = (area >= 12) & (thickness >= 1.5) & ~self.is_stroke
        self.is_fill &= patches.is_outlined
        self.is_large: Mask = self.is_fill & (area >= (0.3 * self.width) ** 2)
        # Smaller fills may be islands, but among regions they are as likely holes in letters.
        self.is_solid: Mask = self.is_fill & (area >= (self.width / 8) ** 2) & (thickness >= 2)

    def _strokes(self) -> Mask:
        """Tell the networks of outlines, and the bold letters in the largest one's ink.

        A patch of a colour that broad fills have is no stroke, however spindly.
        """
        patches, is_slender = self.patches, self._is_slender()
        is_long = is_slender & (patches.perimeter**2 > 400 * patches.area) & (patches.area > 0)
        broad = patches.colour[~is_slender & (patches.area > self.width**2 / 4)]
        alike = contrast(patches.colour[is_long][:, None], broad) < self.tolerance
        is_long[is_long.copy()] = alike.sum(axis=1) <= 2
        if not is_long.any():
            return np.asarray(is_long)
        is_inked = self.like(int((patches.area * is_long).argmax()))
        return np.asarray(is_long | (is_slender & is_inked))

    def _is_slender(self) -> Mask:
        """Tell the patches that have little left once their edges are pared off."""
        labels = self.patches.labels
        is_inner = np.ones(labels.shape, np.bool_)
        is_inner.flat[np.concatenate(self.patches.edges)] = False
        side = 2 * round(self.width / 40) + 1
        cores = labels * eroded(is_inner, side)
        area = self.patches.area
        return np.asarray(areas_under(cores, len(area)) < 0.4 * area)

    @cached_property
    def has_lettering(self) -> Mask:
        """Tell the fills with marks inside, on a board where most large ones have them."""
        labels = np.pad(self.patches.labels * self.is_fill[self.patches.labels], 1)
        holes = np.zeros(len(self.is_fill), np.intp)
        for patch, box in enumerate(find_objects(labels), 1):
            if box:
                holes[patch] = label(labels[widened(box)] != patch, np.ones((3, 3)))[1] - 1
        is_lettered = (holes[self.is_large] > 1).sum() > 0.4 * self.is_large.sum()
        return np.asarray((holes > 0) & is_lettered)

    def like(self, patch: int) -> Mask:
        """Tell which patches have this one's colour."""
        return contrast(self.patches.colour, self.patches.colour[patch]) < self.tolerance

    def are_alike(self, one: int, other: int) -> bool:
        return bool(contrast(*self.patches.colour[[one, other]]) < self.tolerance)

    @cached_property
    def sides(self) -> dict[int, dict[int, Side]]:
        """For each solid fill, those that it faces across ink and lettering."""
        labels = self.patches.labels
        nearest, distance = nearest_labels(labels * self.is_solid[labels])
        nearest[distance > max(6, self.width / 6)] = OPEN
        here, there = side_by_side(nearest)
        gap = distance.flat[here] + distance.flat[there]
        pairs, which = pairs_of(nearest.flat[here], nearest.flat[there])
        length = np.bincount(which)
        mean = np.bincount(which, gap) / length
        roughness = np.bincount(which, np.abs(gap - mean[which])) / length
        sides: dict[int, dict[int, Side]] = defaultdict(dict)
        measured = map(Side, length.tolist(), mean.tolist(), roughness.tolist())
        for (one, other), side in zip(pairs.tolist(), measured, strict=True):
            sides[one][other] = sides[other][one] = side
        return sides

    @cached_property
    def is_background(self) -> Mask:
        """The sea or the paper: a patch that surrounds much of the board, and others like it."""
        patches, large = self.patches, self.is_large
        background = np.asarray(patches.rim_share > 0.5)
        vast = patches.area > max(8 * self.width**2, patches.labels.size / 20)
        for patch in np.flatnonzero(vast).tolist():
            background[patch] |= large[list(self.sides[patch])].sum() >= max(4, large.sum() / 5)
        if (large & ~background).sum() < 2:
            return np.zeros_like(background)
        background |= self._unbounded_seas()
        for patch in np.flatnonzero(vast & ~background).tolist():
            background[patch] = self._is_too_wide_for_zones(self.like(patch))
        fills = large & ~background
        for patch in np.flatnonzero(background & (patches.area > 0)).tolist():
            like = self.like(patch)
            is_common = (like & fills).sum() > fills.sum() / 2
            if not is_common and (like & fills & self._is_marked).sum() <= _MOST_STRAY_POINTS:
                background |= like
        return background

    @cached_property
    def _is_marked(self) -> Mask:
        return np.isin(np.arange(len(self.is_fill)), self.patches.under(self.seeds))

    def _unbounded_seas(self) -> Mask:
        """Find a sea that is shaded or ruled in squares: many patches with no outlines."""
        patches = self.patches
        area = patches.area * ~patches.is_outlined
        seas = np.zeros_like(self.is_fill)
        for patch in np.argsort(-area)[:_MOST_SHADES].tolist():
            seas[patch] = area[self.like(patch)].sum() > patches.labels.size / 10
        return seas

    def _is_too_wide_for_zones(self, sea: Mask) -> bool:
        """Tell a sea that routes cut up from one that is divided into regions."""
        area = self.patches.area / self.width**2
        if self.seeds:
            return bool(area[sea].sum() > 15 * (1 + (sea & self.is_large & self._is_marked).sum()))
        return bool(area[sea].sum() > 8 * (sea & (area > 1)).sum())


def _spacing(seeds: Sequence[Seed]) -> float:
    spots = [(seed.x, seed.y) for seed in seeds]
    return max(4.0, float(np.median(KDTree(spots).query(spots, 3)[0][:, 1:])))


def _usual_width(patches: Patches) -> float:
    """Take the width that two thirds of the fills reach, by area. No fill counts for too much."""
    area = patches.area
    likely = (area >= 30) & (patches.thickness >= 2.5) & (patches.perimeter**2 < 600 * area)
    areas = np.sort(area[likely & patches.is_outlined & (patches.rim_share <= 0.5)])
    if not len(areas):
        return float(max(patches.labels.shape) / 10)
    weight = np.cumsum(np.minimum(areas, patches.labels.size / 100))
    return float(np.sqrt(areas[np.searchsorted(weight, weight[-1] / 3)]))
