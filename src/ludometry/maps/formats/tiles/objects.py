"""The objects of a Tiled map, and the cells that they cover where Tiled draws them."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import shapely
from shapely.affinity import affine_transform, rotate, scale, translate

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import tidy
from ludometry.files.source import Source
from ludometry.files.tables import parse_number
from ludometry.files.xml import Element
from ludometry.maps.formats.tiles.grid import Cell, Grid, cell_name
from ludometry.maps.formats.tiles.parts import WITHOUT_FLIPS, labels, number, whole
from ludometry.maps.formats.tiles.tilesets import Tilesets, path_in, root_of, within_folder
from ludometry.maps.model import Point

_MOST_TEMPLATES = 1000
_SHAPES = ("ellipse", "polygon", "polyline", "point")


class TiledObject(NamedTuple):
    """An object with what its template adds. Its `gid` is a tile of these `tilesets`."""

    element: Element
    tilesets: Tilesets
    lost_template: str = ""


class Objects:
    def __init__(self, source: Source, grid: Grid, tilesets: Tilesets) -> None:
        self._source, self._grid, self._tilesets = source, grid, tilesets
        self._templates: dict[PurePosixPath, TiledObject | None] = {}
        self._bytes = 0

    def item(self, element: Element) -> TiledObject:
        path = path_in(element, "template")
        if not path.name:
            return TiledObject(element, self._tilesets)
        if path not in self._templates:
            self._templates[path] = self._template(path)
        template = self._templates[path]
        if template is None:
            return TiledObject(element, self._tilesets, str(path))
        has_shape = any(map(element.named, _SHAPES))
        inherited = [
            it for it in template.element.children if not (has_shape and it.tag in _SHAPES)
        ]
        merged = Element(
            element.tag,
            template.element.attributes | element.attributes,
            element.line,
            [*inherited, *element.children],
        )
        return TiledObject(merged, self._tilesets if element.get("gid") else template.tilesets)

    def _template(self, path: PurePosixPath) -> TiledObject | None:
        limits.check_limit(len(self._templates) + 1, _MOST_TEMPLATES, "templates")
        file = within_folder(self._source, path)
        if file is None:
            notify(f"{self._source.name}: the map's folder does not hold the template {path}.")
            return None
        root = root_of(file)
        tilesets = Tilesets(self._source, root, path.parent)
        self._bytes += len(file.data) + tilesets.size
        limits.check_limit(self._bytes, limits.FILE_BYTES, "bytes in templates")
        return next((TiledObject(each, tilesets) for each in root.named("object")), None)

    def labels(self, item: TiledObject) -> list[str]:
        """An object also has the class and properties of its tile."""
        own = (tidy(item.element.get("name")), *labels(item.element))
        return [*filter(None, own), *item.tilesets.labels(self._tile(item))]

    def covered(
        self, items: Sequence[TiledObject], offset: Point, cells: Sequence[Cell]
    ) -> Iterator[str]:
        """Yield the names of the cells whose centres lie in any of these objects."""
        area = translate(shapely.union_all(list(map(self._area, items))), *offset)
        shapely.prepare(area)
        inside = shapely.intersects_xy(area, np.array(list(map(self._grid.centre, cells))))
        yield from (cell_name(cells[at]) for at in np.flatnonzero(inside).tolist())

    def _tile(self, item: TiledObject) -> int:
        return whole(self._source, item.element, "gid", 0) & WITHOUT_FLIPS

    def _area(self, item: TiledObject) -> shapely.Geometry:
        element = item.element
        if item.lost_template:
            raise self._source.error(
                f"what this object covers is in its template, {item.lost_template}. "
                "Put that beside the map, or open both together.",
                element.line,
            )
        x, y, angle = (number(self._source, element, name, 0) for name in ("x", "y", "rotation"))
        area = self._picture(item) if self._tile(item) else self._projected(self._shape(element))
        place = self._projected(shapely.Point(x, y)).centroid
        placed = translate(rotate(area, angle, origin=(0, 0)), place.x, place.y)
        return shapely.make_valid(placed, method="structure", keep_collapsed=False)

    def _projected(self, area: shapely.Geometry) -> shapely.Geometry:
        """An isometric map gives places and shapes as if its cells were squares."""
        if self._grid.layout != "isometric":
            return area
        across = self._grid.width / self._grid.height / 2
        return affine_transform(area, (across, -across, 0.5, 0.5, 0, 0))

    def _picture(self, item: TiledObject) -> shapely.Geometry:
        """Give the box of a tile's picture, about the point by which its tileset aligns it."""
        look = item.tilesets.look(self._tile(item))
        usual = look.width or self._grid.width, look.height or self._grid.height
        width = number(self._source, item.element, "width", 0) or usual[0]
        height = number(self._source, item.element, "height", 0) or usual[1]
        where = look.alignment or ("bottom" if self._grid.layout == "isometric" else "bottomleft")
        across = 0 if "left" in where else 1 if "right" in where else 0.5
        down = 0 if "top" in where else 1 if "bottom" in where else 0.5
        left = (look.offset[0] / usual[0] - across) * width
        top = (look.offset[1] / usual[1] - down) * height
        box = shapely.box(left, top, left + width, top + height)
        # The corners of a diamond's picture are clear, and touch the centres of its neighbours.
        return box if self._grid.layout == "orthogonal" else scale(box, 0.999, 0.999)

    def _shape(self, element: Element) -> shapely.Geometry:
        for polygon in element.named("polygon"):
            numbers = list(map(parse_number, polygon.get("points").replace(",", " ").split()))
            if len(numbers) < 6 or len(numbers) % 2 or None in numbers:
                message = "a polygon needs three or more points, as 0,0 4,0 4,3."
                raise self._source.error(message, element.line)
            return shapely.Polygon(np.array(numbers).reshape(-1, 2))
        width, height = (number(self._source, element, name, 0) for name in ("width", "height"))
        if element.named("ellipse"):
            return scale(shapely.Point(width / 2, height / 2).buffer(1), width / 2, height / 2)
        return shapely.box(0, 0, width, height)
