"""A picture divided into regions, whether it was a raster or an SVG, and their outlines."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import find_objects

from ludometry.files.images import Pixels
from ludometry.maps.geometry import area_of, polygons_of, rings_of
from ludometry.maps.model import Region, Ring

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]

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
        areas = np.bincount(self.labels.ravel())[1:]
        return float(np.sqrt(np.median(areas[areas > 0])))


def side_by_side(labels: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Give the flat places of each two adjacent pixels whose labels differ."""
    width = labels.shape[1]
    rows, columns = np.nonzero(labels[:, 1:] != labels[:, :-1])
    across = rows * width + columns
    down = np.flatnonzero(labels[1:] != labels[:-1])
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def contrast(one: NDArray[Any], other: NDArray[Any]) -> NDArray[np.int16]:
    """Give the largest difference in any channel between colours."""
    difference = np.maximum(one, other) - np.minimum(one, other)
    red, green, blue = np.moveaxis(difference, -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue), np.int16)


def mean_colours(pixels: Pixels, labels: Labels) -> Pixels:
    """Give the mean colour under each label."""
    flat = labels.ravel()
    count = np.maximum(np.bincount(flat), 1)
    sums = [np.bincount(flat, pixels[..., channel].ravel()) for channel in range(3)]
    return (np.stack(sums, 1) / count[:, None]).round().astype(np.uint8)


def pairs_of(one: Labels, other: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """List the distinct pairs of labels, the lower first, and say which pair each entry is."""
    keys = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    found, which = np.unique(keys, return_inverse=True)
    return np.stack(np.divmod(found, 1 << 32), 1), which


def nearest_labels(labels: Labels) -> tuple[Labels, NDArray[np.float32]]:
    """Give each pixel the nearest label that is not 0, and about how far off that is."""
    if not labels.any():
        return labels, np.full(labels.shape, np.inf, np.float32)
    distance, sources = cv2.distanceTransformWithLabels(
        (labels == 0).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return labels[labels > 0][sources - 1], distance


def distances_from(seed: Seed, labels: Labels, reach: int) -> dict[int, float]:
    """Say how far a point is from each label but 0 that lies within `reach` across and down."""
    top, left = max(seed.y - reach, 0), max(seed.x - reach, 0)
    window = labels[top : seed.y + reach + 1, left : seed.x + reach + 1]
    ys, xs = np.nonzero(window)
    distances = np.hypot(ys + top - seed.y, xs + left - seed.x)
    order = np.argsort(distances)
    found, firsts = np.unique(window[ys, xs][order], return_index=True)
    return dict(zip(found.tolist(), distances[order][firsts].tolist(), strict=True))


def shapes_of(labels: Labels, count: int, scale: float) -> Iterator[tuple[Ring, ...]]:
    """Outline each region to within a pixel. Small holes that hold no region are lettering."""
    for number, box in enumerate(find_objects(labels, count), 1):
        if box is None:
            yield ()
            continue
        window = labels[box]
        corner = np.array([box[1].start, box[0].start])
        inside = window == number
        pieces, around = cv2.connectedComponents(
            np.pad(~inside, 1, constant_values=True).view(np.uint8), connectivity=4
        )
        is_filled = np.bincount(around.ravel(), minlength=pieces) < inside.sum() / 8
        is_filled[around[1:-1, 1:-1][window > 0]] = False
        is_filled[around[0, 0]] = False
        solid = inside | is_filled[around[1:-1, 1:-1]]
        # At twice the size, a contour through pixel centres keeps parts that are one pixel wide.
        doubled = solid.view(np.uint8).repeat(2, 0).repeat(2, 1)
        contours = cv2.findContours(doubled, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        rings = tuple(tuple(map(tuple, (np.ceil(c[:, 0] / 2) + corner).tolist())) for c in contours)
        area = shapely.MultiPolygon(polygons_of(area_of(Region("", shape=rings)))).simplify(0.9)
        yield rings_of(
            shapely.transform(area, lambda points: points / scale), 1 if scale <= 4 else 4
        )
