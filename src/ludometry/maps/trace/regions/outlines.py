"""From the pixels of regions to their outlines, and back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import shapely
from contourpy import contour_generator
from PIL import Image, ImageDraw
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

from ludometry.maps.model import Point
from ludometry.maps.network import Floats
from ludometry.maps.trace.regions.filters import Raster
from ludometry.maps.trace.regions.segmentation import Labels, Mask, widened


def outlines_of(labels: Labels, count: int, scale: float) -> list[BaseGeometry]:
    """Outline each region to within a pixel. Small holes that hold no region are lettering."""
    labels = np.pad(labels, 1)
    areas = []
    for number, box in enumerate(ndimage.find_objects(labels, count), 1):
        parts = []
        if box:
            window = labels[widened(box)]
            origin = box[1].start - 1.5, box[0].start - 1.5
            parts = _parts(window == number, origin)
            if shapely.get_num_interior_rings(parts).any():
                parts = _parts(_without_lettering(window, number), origin)
        areas.append(parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts))
    valid = np.array(areas, object)
    is_broken = ~shapely.is_valid(valid)
    valid[is_broken] = shapely.make_valid(
        valid[is_broken], method="structure", keep_collapsed=False
    )
    plain = shapely.simplify(valid, 0.9, preserve_topology=False)
    plain = np.where(shapely.is_empty(plain), valid, plain)
    return list(shapely.transform(plain, lambda points: points / scale))


def _parts(inside: Mask, origin: Point) -> list[shapely.Polygon]:
    """Contours pass through the middles of pixels' sides. The first pixel's middle is `origin`."""
    contours = contour_generator(z=inside, fill_type="OuterOffset").filled(0.5, 2)
    parts = []
    for points, starts in zip(*contours, strict=True):
        shell, *holes = (_corners(points[a:b] + origin) for a, b in pairwise(starts))
        parts.append(shapely.polygons(shell, [*map(shapely.linearrings, holes)] or None))
    return parts


def _corners(middles: Floats) -> Floats:
    """Between a level side and an upright one is a corner, with the whole coordinate of each."""
    is_whole = middles % 1 == 0
    corners = np.where(is_whole[1:], middles[1:], middles[:-1])
    return np.asarray(corners[np.diff(is_whole[:, 0])])


def _without_lettering(window: Labels, number: int) -> Mask:
    inside = window == number
    around = ndimage.label(~inside)[0]
    is_filled = np.bincount(around.ravel()) < inside.sum() / 8
    is_filled[around[window > 0]] = is_filled[around[0, 0]] = False
    return np.asarray(inside | is_filled[around])


def paint(labels: Labels, rings: Sequence[Floats], number: int, *, is_even_odd: bool) -> None:
    """Unless `is_even_odd`, a ring makes a hole only in one that turns the other way."""
    whole = [ring.clip(-1e5, 1e5).round().astype(int) for ring in rings]
    window, corner = _window(labels, np.vstack(whole))
    winding, is_edge = np.zeros_like(window), np.zeros(window.shape, np.bool_)
    for ring in whole:
        part, near = _window(winding, ring - corner)
        if part.size:
            picture = Image.new("L", part.shape[::-1])
            ImageDraw.Draw(picture).polygon((ring - corner - near).ravel().tolist(), 1, 2)
            drawn = np.asarray(picture)
            part[drawn > 0] += 1 if shapely.is_ccw(shapely.linearrings(ring)) else -1
            # Rings that only touch would cancel along their common edge.
            _window(is_edge, ring - corner)[0][drawn == 2] = True
    window[is_edge | (winding % 2 if is_even_odd else winding).astype(bool)] = number


def _window(image: Raster, points: Raster) -> tuple[Raster, Raster]:
    """Give the part of an image that holds these points, and its top left corner."""
    (left, top), (right, bottom) = points.min(axis=0).clip(0), (points.max(axis=0) + 1).clip(0)
    return image[top:bottom, left:right], np.array([left, top])
