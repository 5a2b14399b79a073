"""Making straight outlines look like a real map's. A region is about 1 wide."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.maps.network import Floats

_STEP = 0.05  # Between the corners of an outline.
_REACH = 16  # In steps, which is four deviations of the smoothing.
_BELL = np.exp(-8 * np.linspace(-1, 1, 2 * _REACH + 1) ** 2)
_BELL /= _BELL.sum()


def smoothed(cells: Sequence[BaseGeometry]) -> list[BaseGeometry]:
    """Smooth each line between two cells. The points where three meet stay in place."""
    lines = []
    for line in shapely.get_parts(shapely.line_merge(shapely.union_all(shapely.boundary(cells)))):
        shares = np.linspace(0, 1, 3 + int(line.length / _STEP))
        points = shapely.get_coordinates(
            shapely.line_interpolate_point(line, shares, normalized=True)
        )
        # Mirroring the line through each end keeps that end still.
        mirrored = np.pad(points, ((_REACH, _REACH), (0, 0)), "reflect", reflect_type="odd")
        inner = np.lib.stride_tricks.sliding_window_view(mirrored, len(_BELL), axis=0)[1:-1] @ _BELL
        lines.append(shapely.LineString([line.coords[0], *inner, line.coords[-1]]))
    tree, owned = shapely.STRtree(cells), [list[BaseGeometry]() for _ in cells]
    for face in shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines)))):
        near = tree.query(face)
        owned[
            near[shapely.area(shapely.intersection(tree.geometries[near], face)).argmax()]
        ].append(face)
    return list(map(shapely.union_all, owned))


def rippled(areas: Sequence[BaseGeometry], *waves: tuple[float, float]) -> list[BaseGeometry]:
    """Bend the plane by waves of these lengths and heights, so that no outline is straight.

    Each wave is a shear, which can be undone, so the plane never folds over.
    """

    def bent(points: Floats) -> Floats:
        random = np.random.default_rng(1)
        for length, height in waves:
            for angle in random.uniform(0, np.pi) + np.arange(3) * np.pi / 3:
                along = np.array([np.cos(angle), np.sin(angle)])
                phase = 2 * np.pi * (points @ along) / (length * random.uniform(0.8, 1.4))
                shift = 0.7 * height * np.sin(phase + random.uniform(0, 2 * np.pi))
                points = points + np.outer(shift, (-along[1], along[0]))
        return points

    moved = shapely.transform(shapely.segmentize(areas, _STEP), bent)
    return list(shapely.make_valid(moved, method="structure", keep_collapsed=False))
