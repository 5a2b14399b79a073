"""A picture cut into patches of one colour."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet
from skimage.measure import label
from skimage.segmentation import watershed

from ludometry.files.images import Pixels
from ludometry.maps.trace.regions.filters import bilateral, contrast, dilated, eroded, gradient
from ludometry.maps.trace.regions.segmentation import (
    LETTER,
    Distances,
    Labels,
    Mask,
    Seed,
    areas_under,
    distances_from,
    mean_colours,
    nearest_labels,
    pairs_of,
    side_by_side,
)

_CALM = 4
_OUTLINE = 20
# Between basins of a few pixels, a boundary must be this much stronger to count.
_GRAIN = 25
_ROUNDS = 8
_INK = 40
_CORE = 8
_SEEP = 30


def merged_basins(pixels: Pixels, seeds: Sequence[Seed]) -> Labels:
    """Number the patches, with 0 for the ink between them. Two points' patches never merge.

    This is for fills that are not flat: painted, shaded, blurred or saved as JPEG. A watershed cuts
    the picture into many small basins. Neighbours are then merged, the weakest boundary first,
    while the mean strength of the whole boundary is too low for an outline. A mean is not misled by
    one faint spot in an outline, nor by one sharp grain in a texture.
    """
    smooth = bilateral(pixels)
    shades = np.asarray(Image.fromarray(smooth).convert("YCbCr"))  # JPEG keeps brightness best.
    steps = gradient(shades, 3).astype(np.uint8)
    noise = float(np.median(steps))
    basins = _basins(steps, max(_CALM, noise))
    outline = max(_OUTLINE, 2 * noise, 0.15 * float(np.percentile(steps, 95)))
    labels = _merged(basins, mean_colours(smooth, basins), steps, outline, seeds)[basins]
    fills = mean_colours(smooth, labels)
    labels[(steps > outline) & (contrast(smooth, fills.take(labels, 0)) > _INK)] = 0
    return _through_lettering(labels, shades, steps <= outline, seeds)


def _through_lettering(
    labels: Labels, shades: Pixels, is_calm: Mask, seeds: Sequence[Seed]
) -> Labels:
    """Let each fill seep between letters, where no outline would let it, and join what meets."""
    cores = labels * eroded(is_calm, 2)
    cores *= (areas_under(cores) >= _CORE)[cores]
    nearest, distance = nearest_labels(cores)
    fills = mean_colours(shades, cores)
    is_clear = (cores > 0) | (
        (contrast(shades, fills.take(nearest, 0)) < _SEEP) & (distance < 2 * LETTER)
    )
    pools = label(nearest * is_clear, connectivity=1).astype(np.int32)
    is_fed = areas_under(pools * (cores > 0), pools.max() + 1) > 0
    is_fed[0] = False
    seeped = np.where(is_fed[pools], nearest, 0)
    pairs = _meeting(seeped, nearest, distance)
    pairs = pairs[contrast(*fills[pairs.T]) < _SEEP / 2]
    labels = np.where(seeped > 0, seeped, labels)
    area = areas_under(labels)
    patch = np.arange(len(area), dtype=np.int32)
    marked = {_marked(distances_from(seed, labels, LETTER), patch, area) for seed in seeds}
    return _joined(pairs, marked, len(area))[labels]


def _meeting(seeped: Labels, nearest: Labels, distance: Distances) -> NDArray[np.intp]:
    """List the fills that have seeped into each other, but not through a flaw in an outline.

    An outline is long and keeps two fills no farther apart than is usual. A word is wider.
    """
    here, there = side_by_side(nearest)
    pairs, which = pairs_of(nearest.flat[here], nearest.flat[there])
    gap = distance.flat[here] + distance.flat[there]
    length = np.bincount(which)
    leaks = np.bincount(which, (seeped.flat[here] > 0) & (seeped.flat[there] > 0))
    narrow = np.bincount(which, gap <= np.percentile(gap, 40) + 1) if len(gap) else length
    is_ruled = (narrow > 1.5 * LETTER) & (narrow > 0.6 * length)
    is_ruled &= np.bincount(which, gap == 0) < length / 10
    is_ruled &= areas_under(seeped)[pairs].min(axis=1) > (2 * LETTER) ** 2
    order = np.argsort(-leaks / length, kind="stable")
    return pairs[order][((leaks > 0) & ~is_ruled)[order]]


def _basins(steps: NDArray[np.uint8], calm: float) -> Labels:
    floors = (steps <= calm) | (steps == eroded(steps, 3))
    markers = label(floors, connectivity=1).astype(np.int32)
    slopes = dilated(~floors, 3)
    flooded = watershed(steps, markers * slopes, mask=slopes)
    return np.asarray(np.where(slopes, flooded, markers), np.int32)


def _merged(
    basins: Labels, colours: Pixels, steps: NDArray[np.uint8], outline: float, seeds: Sequence[Seed]
) -> Labels:
    """Give each basin's patch. The bar rises in rounds, and means are taken anew in each."""
    here, there = side_by_side(basins)
    strength = np.maximum(steps.flat[here], steps.flat[there])
    ends = basins.flat[here], basins.flat[there]
    sizes = areas_under(basins)
    patch = np.arange(len(sizes), dtype=np.int32)
    near = [distances_from(seed, basins, LETTER) for seed in seeds]
    for bar in [*np.linspace(0.3, 1, _ROUNDS), 1, 1]:
        apart = patch[ends[0]] != patch[ends[1]]
        ends, strength = (ends[0][apart], ends[1][apart]), strength[apart]
        pairs, which = pairs_of(patch[ends[0]], patch[ends[1]])
        mean = np.bincount(which, strength) / np.bincount(which)
        area = np.bincount(patch, sizes)
        sums = np.stack([np.bincount(patch, sizes * each) for each in colours.T], 1)
        fills = sums / np.maximum(area, 1)[:, None]
        # Where two colours meet with no outline, a soft step is boundary enough.
        mean = np.clip(0.6 * contrast(*fills[pairs.T]), mean, 2.5 * mean)
        smaller = area[pairs].min(axis=1)
        weakness = mean / (outline + _GRAIN / np.sqrt(1 + smaller / 50))
        weak = pairs[np.argsort(weakness, kind="stable")[: (weakness < bar).sum()]]
        patch = _joined(weak, {_marked(each, patch, area) for each in near}, len(sizes))[patch]
    return np.unique(patch, return_inverse=True)[1].astype(np.int32)


def _marked(distances: dict[int, float], patch: Labels, area: NDArray[Any]) -> int:
    """Pick the patch that a point stands for so far: a large one near it, and not a letter."""
    if not distances:
        return 0
    near = patch[list(distances)]
    worth = np.minimum(np.sqrt(area[near]), 3 * LETTER) - np.array(list(distances.values()))
    return int(near[worth.argmax()])


def _joined(pairs: NDArray[np.intp], marked: set[int], count: int) -> Labels:
    """Join these pairs in order, but never two groups that each hold a marked patch."""
    groups = DisjointSet(np.unique(pairs).tolist())
    for one, other in pairs.tolist():
        holders = (groups[one] in marked) + (groups[other] in marked)
        if holders < 2 and groups.merge(one, other) and holders:
            marked.add(groups[one])
    roots = np.arange(count, dtype=np.int32)
    roots[list(groups)] = [groups[each] for each in groups]
    return roots


_SPECK = 30
_FAINT = 10
_CLEAR = 30
_MOST_SEAS = 12


class Patches:
    """Patches numbered from 1, with 0 for soft edges. Each array has an entry per number."""

    def __init__(self, pixels: Pixels, labels: Labels, *, is_exact: bool) -> None:
        self.pixels = pixels
        self.labels = labels
        self.is_exact = is_exact
        self.area = areas_under(labels)
        self.area[0] = 0
        self.edges = side_by_side(labels)

    @cached_property
    def colour(self) -> Pixels:
        return mean_colours(self.pixels, self.labels)

    @cached_property
    def perimeter(self) -> NDArray[np.intp]:
        flat = self.labels.ravel()
        here, there = (np.bincount(flat[side], minlength=len(self.area)) for side in self.edges)
        return here + there

    @cached_property
    def thickness(self) -> NDArray[np.float64]:
        """Twice the area over the perimeter: a stroke's width, or a disc's radius."""
        return np.asarray(2 * self.area / np.maximum(self.perimeter, 1), np.float64)

    @cached_property
    def rim_share(self) -> NDArray[np.float64]:
        """The share of the picture's rim that each patch holds."""
        labels = self.labels
        rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        return np.bincount(rim, minlength=len(self.area)) / len(rim)

    @cached_property
    def is_outlined(self) -> Mask:
        """Whether most of a patch's edge is a clear one, unlike a band of shading."""
        steps = gradient(self.pixels, 5)
        places = np.concatenate(self.edges)
        clear = np.bincount(self.labels.flat[places], steps.flat[places] > _CLEAR, len(self.area))
        return np.asarray(clear >= 0.6 * self.perimeter)

    def under(self, seeds: Sequence[Seed]) -> Labels:
        return self.labels[[seed.y for seed in seeds], [seed.x for seed in seeds]]


def find_patches(pixels: Pixels, seeds: Sequence[Seed]) -> Patches:
    """Cut at every change of colour if the fills are flat, or else only at clear edges.

    Exact colours keep apart fills that differ by one grey level. They fail under JPEG loss, blur
    and grain, which show as faint slivers along the fills' edges.
    """
    labels = label(packed(pixels), -1, connectivity=1).astype(np.int32)
    patches = Patches(pixels, labels, is_exact=True)
    if _is_flat(patches, seeds):
        return patches
    del patches, labels  # With a patch for almost every pixel, they are large.
    return Patches(pixels, merged_basins(pixels, seeds), is_exact=False)


def packed(colours: Pixels) -> Labels:
    """Turn each colour into one number."""
    numbers = colours[..., 0].astype(np.int32)
    for channel in (1, 2):
        numbers <<= 8
        numbers |= colours[..., channel]
    return numbers


def _is_flat(patches: Patches, seeds: Sequence[Seed]) -> bool:
    """Say whether the fills end at clear edges, or at other fills in a picture with no shading."""
    area, size = patches.area, patches.labels.size
    is_sliver = (area < _SPECK) | (patches.thickness < 2.5)
    labels, colours = patches.labels.ravel(), patches.pixels.reshape(-1, 3)
    both_ways = [(a, b, ~is_sliver[labels[a]]) for a, b in (patches.edges, patches.edges[::-1])]
    here, there = np.hstack([(a[on_edge], b[on_edge]) for a, b, on_edge in both_ways])
    faint = contrast(colours.take(here, 0), colours.take(there, 0)) <= _FAINT
    if (area < _SPECK).sum() < size / 200:  # With so few specks, this is no shading.
        faint &= is_sliver[labels[there]]
    is_crisp = np.bincount(labels[here], faint, len(area)) <= 0.2 * patches.perimeter
    is_crisp &= ~is_sliver
    is_crisp &= patches.perimeter**2 < 2000 * area  # An outline may be flat on any board.
    if seeds:
        near = (list(distances_from(seed, patches.labels, LETTER)) for seed in seeds)
        return bool(np.mean([is_crisp[each].any() for each in near]) >= 0.7)
    large = ~is_sliver & (area >= size // max(2000, 4 * is_crisp.sum()))
    if large.sum() > 2:  # A frame or the sea may be flat where the land is not.
        sea = large & (packed(patches.colour) == packed(patches.colour[area.argmax()]))
        large &= (patches.rim_share <= 0.5) & ~(sea & (sea.sum() < _MOST_SEAS))
    crisp = area[large & is_crisp]
    return bool(len(crisp) > 1 and crisp.sum() >= max(size / 50, 0.6 * area[large].sum()))
