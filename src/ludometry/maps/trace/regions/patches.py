"""A picture cut into patches of one colour."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.measure import label

from ludometry.files.images import Pixels
from ludometry.maps.trace.regions.basins import merged_basins
from ludometry.maps.trace.regions.sheet import (
    LETTER,
    Labels,
    Mask,
    Seed,
    contrast,
    distances_from,
    mean_colours,
    side_by_side,
)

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
        self.area = np.bincount(labels.ravel())
        self.area[0] = 0
        self.edges = side_by_side(labels)

    @cached_property
    def colour(self) -> Pixels:
        return mean_colours(self.pixels, self.labels)

    @cached_property
    def perimeter(self) -> NDArray[np.intp]:
        sides = self.labels.ravel()[np.concatenate(self.edges)]
        return np.bincount(sides, minlength=len(self.area))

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
        near = np.ones((5, 5), np.uint8)
        steps = contrast(cv2.dilate(self.pixels, near), cv2.erode(self.pixels, near))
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
    exact = Patches(
        pixels, label(packed(pixels), -1, connectivity=1).astype(np.int32), is_exact=True
    )
    if _is_flat(exact, seeds):
        return exact
    return Patches(pixels, merged_basins(pixels, seeds), is_exact=False)


def packed(colours: Pixels) -> Labels:
    """Turn each colour into one number."""
    red, green, blue = (colours[..., channel].astype(np.int32) for channel in range(3))
    return np.asarray(red << 16 | green << 8 | blue, np.int32)


def _is_flat(patches: Patches, seeds: Sequence[Seed]) -> bool:
    """Say whether the fills end at clear edges, or at other fills in a picture with no shading."""
    area, size = patches.area, patches.labels.size
    is_sliver = (area < _SPECK) | (patches.thickness < 2.5)
    here, there = np.concatenate(patches.edges), np.concatenate(patches.edges[::-1])
    labels, colours = patches.labels.ravel(), patches.pixels.reshape(-1, 3)
    on_edge = ~is_sliver[labels[here]]
    here, there = here[on_edge], there[on_edge]
    faint = contrast(colours[here], colours[there]) <= _FAINT
    if (area < _SPECK).sum() < size / 200:  # With so few specks, this is no shading.
        faint &= is_sliver[labels[there]]
    is_crisp = np.bincount(labels[here], faint, len(area)) <= 0.2 * patches.perimeter
    is_crisp &= ~is_sliver
    is_crisp &= patches.perimeter**2 < 2000 * area  # An outline may be flat on any board.
    if seeds:
        near = (list(distances_from(seed, patches.labels, LETTER)) for seed in seeds)
        return bool(np.mean([is_crisp[each].any() for each in near]) >= 0.7)
    large = ~is_sliver & (area >= size // 2000)
    if large.sum() > 2:  # A frame or the sea may be flat where the land is not.
        sea = large & (packed(patches.colour) == packed(patches.colour[area.argmax()]))
        large &= (patches.rim_share <= 0.5) & ~(sea & (sea.sum() < _MOST_SEAS))
    crisp = area[large & is_crisp]
    return bool(len(crisp) > 1 and crisp.sum() >= max(size / 50, 0.6 * area[large].sum()))
