"""A picture divided into regions, whether it was a raster or an SVG."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from ludometry.files.images import Pixels

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]
Distances = NDArray[np.float32]

LETTER = 8
"""How many pixels a point on lettering may lie from the fill around it."""


@dataclass(frozen=True)
class Seed:
    """A named point, in the pixels of the picture as traced."""

    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Segmentation:
    """`labels` holds n in the region `names[n - 1]`, and 0 in outlines and sea.

    A region with an empty name is yet to be numbered. `is_drawn` says that the pixels are
    the artist's, and may show outlines and sea routes; `is_flat`, that fills have no shading.
    A gap up to `leeway` is always taken for an outline.
    """

    pixels: Pixels
    labels: Labels
    names: list[str]
    is_drawn: bool
    is_flat: bool = True
    leeway: float = 0.0
    layers: tuple[str, ...] = ()

    @cached_property
    def colours(self) -> Pixels:
        return mean_colours(self.pixels, self.labels)

    @cached_property
    def width(self) -> float:
        """The side of a square as large as the median region."""
        areas = areas_under(self.labels)[1:]
        return float(np.sqrt(np.median(areas[areas > 0])))


def side_by_side(labels: Labels) -> tuple[Labels, Labels]:
    """Give the flat places of each two adjacent pixels whose labels differ."""
    width = labels.shape[1]
    across = np.flatnonzero(labels[:, 1:] != labels[:, :-1]).astype(np.int32)
    across += across // max(width - 1, 1)
    down = np.flatnonzero(labels[1:] != labels[:-1]).astype(np.int32)
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def widened(box: tuple[slice, ...]) -> tuple[slice, ...]:
    return tuple(slice(side.start - 1, side.stop + 1) for side in box)


def _runs(labels: Labels) -> tuple[NDArray[np.intp], Labels]:
    """Give the flat place and the label of each run. There are far fewer runs than pixels."""
    flat = labels.ravel()
    starts = np.append(0, np.flatnonzero(flat[1:] != flat[:-1]) + 1)
    return starts, flat[starts]


def areas_under(labels: Labels, count: int = 0) -> NDArray[np.intp]:
    """Count the pixels of each label, for at least `count` labels."""
    starts, owners = _runs(labels)
    return np.bincount(owners, np.diff(starts, append=labels.size), count).astype(np.intp)


def mean_colours(pixels: Pixels, labels: Labels) -> Pixels:
    """Give the mean colour under each label."""
    starts, owners = _runs(labels)
    channels = pixels.reshape(-1, 3).T
    sums = [
        np.bincount(owners, np.add.reduceat(each, starts, dtype=np.uint32)) for each in channels
    ]
    return (sums / np.maximum(areas_under(labels), 1)).T.round().astype(np.uint8, order="C")


def pairs_of(one: Labels, other: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """List the distinct pairs of labels, the lower first, and say which pair each entry is."""
    keys = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    found, which = np.unique(keys, return_inverse=True)
    return np.stack(np.divmod(found, 1 << 32), 1), which


def nearest_places(is_wanted: Mask) -> tuple[Labels, Distances]:
    """Give the flat place of the nearest wanted pixel to each, and how far off that is."""
    height, width = is_wanted.shape
    if not is_wanted.any():
        return np.zeros((height, width), np.int32), np.full((height, width), np.inf, np.float32)
    # SciPy's own distances would take five times the memory.
    down, across = distance_transform_edt(~is_wanted, return_distances=False, return_indices=True)
    places = down * width + across
    down -= np.arange(height, dtype=np.int32)[:, None]
    across -= np.arange(width, dtype=np.int32)
    down *= down
    down += np.square(across, out=across)
    return places, np.sqrt(down, dtype=np.float32)


def nearest_labels(labels: Labels) -> tuple[Labels, Distances]:
    """Give each pixel the nearest label that is not 0, and how far off that is."""
    places, distance = nearest_places(labels > 0)
    return labels.ravel()[places], distance


def distances_from(seed: Seed, labels: Labels, reach: int) -> dict[int, float]:
    """Say how far a point is from each label but 0 that lies within `reach` across and down."""
    top, left = max(seed.y - reach, 0), max(seed.x - reach, 0)
    window = labels[top : seed.y + reach + 1, left : seed.x + reach + 1]
    is_first = np.ones(window.shape, np.bool_)
    is_first[:, 1:] = window[:, 1:] != window[:, :-1]
    starts = np.flatnonzero(is_first)
    ys, xs = np.divmod(starts, window.shape[1])
    lasts = xs + np.diff(starts, append=window.size) - 1
    distances = np.hypot(ys + top - seed.y, np.clip(seed.x - left, xs, lasts) + left - seed.x)
    farthest_first = np.argsort(-distances)
    found = zip(
        window[ys, xs][farthest_first].tolist(), distances[farthest_first].tolist(), strict=True
    )
    return {label: distance for label, distance in sorted(dict(found).items()) if label}
