"""Pictures in which each region has a colour of its own, and so may lie in several pieces."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ludometry.maps.trace.regions.patch_analysis import PatchAnalysis
from ludometry.maps.trace.regions.patches import Patches, packed
from ludometry.maps.trace.regions.points import matched
from ludometry.maps.trace.regions.segmentation import Labels, Mask, Seed, distances_from

_FEWEST_COLOURS = 12
_LEAST_AREA = 12
_MOST_PIECES = 4


def keyed_patches(analysis: PatchAnalysis) -> Patches | None:
    """Join the patches of each colour, if most regions have their own; the background becomes 0.

    The patches of a colour that several regions share, as seas do, stay apart.
    """
    patches, seeds = analysis.patches, analysis.seeds
    if not patches.is_exact:
        return None
    _, shade = np.unique(packed(patches.colour), return_inverse=True)
    solid = (patches.area >= _LEAST_AREA) & (patches.thickness > 1.5)
    large = np.flatnonzero(solid & (patches.area > patches.labels.size / 1000))
    sample = patches.under(seeds).astype(np.intp) if seeds else large
    if len(np.unique(shade[sample[solid[sample]]])) < max(
        _FEWEST_COLOURS, (0.7 if seeds else 0.5) * len(sample)
    ):
        return None
    kept = np.isin(shade, shade[solid])
    if (~kept).sum() > len(sample):  # Smoothed edges leave stray pixels of any colour.
        kept &= solid
    kept &= ~_is_background(patches, shade, shade[sample])[shade]
    is_ink = analysis.is_stroke & (patches.perimeter > patches.perimeter.sum() / 50)
    kept &= ~np.isin(shade, np.setdiff1d(shade[is_ink], shade[sample] if seeds else []))
    reused = np.zeros_like(kept)
    if not seeds:
        reused, adjoins = _shared_colours(analysis, shade)
        is_zone = adjoins | (patches.area > analysis.width**2)
        kept &= (is_zone | ~reused) & ~_is_dotted(analysis, shade)[shade]
    elif len(np.unique(shade[kept])) < len(seeds):
        marked = np.unique(sample[solid[sample]])
        reused = solid & (np.bincount(shade[marked], minlength=shade.max() + 1) > 1)[shade]
    numbers = shade + 1
    numbers[reused] = numbers.max() + 1 + np.arange(reused.sum())
    labels = np.where(kept, numbers, 0).astype(np.int32)[patches.labels]
    return Patches(patches.pixels, labels, is_exact=True)


def _shared_colours(analysis: PatchAnalysis, shade: NDArray[np.intp]) -> tuple[Mask, Mask]:
    """Tell the patches of colours that often meet themselves, and those that do so meet."""
    adjoins = np.zeros(len(shade), np.bool_)
    large = analysis.is_large
    for patch in np.flatnonzero(large).tolist():
        adjoins[patch] = any(
            large[to] and shade[to] == shade[patch] for to in analysis.sides[patch]
        )
    return (np.bincount(shade, adjoins) > _MOST_PIECES)[shade], adjoins


def _is_dotted(analysis: PatchAnalysis, shade: NDArray[np.intp]) -> Mask:
    """Tell the colours of markers, such as capitals: only small patches, all over the board."""
    patches = analysis.patches
    is_dotted = np.bincount(shade, analysis.is_fill) > 2 * _MOST_PIECES
    is_dotted[shade[analysis.is_large]] = False
    for colour in np.flatnonzero(is_dotted):
        spots = np.argwhere((shade == colour)[patches.labels])
        is_dotted[colour] = np.ptp(spots, axis=0).min() > 3 * analysis.width
    return np.asarray(is_dotted)


def _is_background(patches: Patches, shade: NDArray[np.intp], fills: NDArray[np.intp]) -> Mask:
    """Tell sea, outlines and lettering by far more edge than a fill has, or by the rim."""
    edge = np.bincount(shade, patches.perimeter)
    is_longest = edge >= max(edge.max(), 2 * np.percentile(edge[np.unique(fills)], 85))
    return np.asarray(is_longest | (np.bincount(shade, patches.rim_share) > 0.5))


def match_colours(labels: Labels, seeds: Sequence[Seed]) -> list[int]:
    """Give each point its own colour, at the least total distance, or else what it lies on.

    Points often mark where an army stands, which is off the coast of a small region.
    """
    spacing = math.isqrt(labels.size // len(seeds))
    reach = max(8, min(max(labels.shape) // 20, spacing * 3 // 2))
    chosen = matched([distances_from(seed, labels, reach) for seed in seeds], reach + 1)
    return [
        colour or int(labels[seed.y, seed.x]) for colour, seed in zip(chosen, seeds, strict=True)
    ]
