"""Regions' outlines as Shapely geometry."""

from functools import reduce

import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.maps.model import Point, Region, Ring


def area_of(region: Region) -> BaseGeometry:
    """Give the area inside an odd number of the region's rings, mending any that cross."""
    rings = [
        shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)
        for ring in dict.fromkeys(region.shape)
        if len(set(ring)) > 2
    ]
    return reduce(shapely.symmetric_difference, rings) if rings else shapely.Polygon()


def polygons_of(area: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(area))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def rings_of(area: BaseGeometry, digits: int = 6) -> tuple[Ring, ...]:
    """List outlines and holes, which turn in opposite directions."""
    return tuple(
        tuple((round(x, digits), round(y, digits)) for x, y in ring.coords[:-1])
        for polygon in polygons_of(shapely.orient_polygons(area))
        for ring in (polygon.exterior, *polygon.interiors)
    )


def inner_point(region: Region) -> Point | None:
    """Find the point deepest inside the region's largest part."""
    parts = polygons_of(area_of(region))
    if not parts:
        return region.shape[0][0] if region.shape else None
    largest = max(parts, key=lambda part: part.area)
    x, y = shapely.maximum_inscribed_circle(largest, largest.length / 400).coords[0]
    return x, y
