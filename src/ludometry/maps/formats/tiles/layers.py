"""What lies on a Tiled map's layers: tiles in cells, and objects that cover them."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.affinity import rotate, scale, translate

from ludometry.core import limits
from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.files.tables import parse_number
from ludometry.files.xml import Element
from ludometry.maps.formats.packed import ZLIB_OR_GZIP, unpack
from ludometry.maps.formats.tiles.grid import Cell, Grid, cell_name
from ludometry.maps.formats.tiles.parts import labels, number, whole

_WITHOUT_FLIPS = 0x0FFFFFFF  # The four highest bits say how a tile is flipped and turned.


def layers_of(holder: Element, above: Sequence[str] = ()) -> Iterator[tuple[Element, list[str]]]:
    """Yield the layers from the bottom up, each with what it and its groups are called."""
    for layer in holder.children:
        if layer.tag in ("group", "layer", "objectgroup"):
            called = [*above, *filter(None, [tidy(layer.get("name"))]), *labels(layer)]
            limits.check_limit(len(called), 1000, "properties of a layer")
            yield from layers_of(layer, called) if layer.tag == "group" else [(layer, called)]


class TileReader:
    """Counts the cells as it reads them, since a few packed bytes can stand for millions."""

    def __init__(self, source: Source, root: Element) -> None:
        self._source = source
        self._root = root
        self._cells = 0

    def tiles(self, layer: Element) -> Iterator[tuple[Cell, int]]:
        """Yield each cell of a layer that holds a tile, with the tile's global id."""
        for data in layer.named("data"):
            for chunk in data.named("chunk"):
                left, top = (whole(self._source, chunk, name) for name in "xy")
                yield from self._placed(data, chunk, chunk, left, top)
            if not data.named("chunk") and (data.text or data.children):
                sized = layer if layer.get("width") else self._root
                yield from self._placed(data, data, sized, 0, 0)

    def _placed(
        self, data: Element, part: Element, sized: Element, left: int, top: int
    ) -> Iterator[tuple[Cell, int]]:
        width, height = (max(0, whole(self._source, sized, name)) for name in ("width", "height"))
        self._cells += width * height
        limits.check_limit(self._cells, limits.VALUES, "cells in all layers")
        ids = self._ids(data, part, width * height) & _WITHOUT_FLIPS
        if len(ids) != width * height:
            message = (
                f"{len(ids):,} tiles do not fill {width:,} by {height:,} cells. Is it cut off?"
            )
            raise self._source.error(message, part.line)
        filled = np.flatnonzero(ids)
        limits.check_limit(len(filled), limits.REGIONS, "regions")
        for at, tile in zip(filled.tolist(), ids[filled].tolist(), strict=True):
            yield (left + at % width, top + at // width), tile

    def _ids(self, data: Element, part: Element, count: int) -> NDArray[np.uint32]:
        source, compression = self._source, data.get("compression")
        if data.get("encoding") != "base64":
            listed = [tile.get("gid", "0") for tile in part.named("tile")]
            limits.check_limit(part.text.count(","), limits.VALUES, "cells in all layers")
            try:
                return np.array(list(map(int, listed or part.text.rstrip(",").split(","))), "u4")
            except (ValueError, OverflowError):
                message = "a layer's tiles must be whole numbers, with commas between them."
                raise source.error(message, part.line) from None
        if compression not in ("", "zlib", "gzip"):
            raise source.error(
                f"layers packed with {quoted(compression)} are not read. In Tiled's map "
                "properties, set the tile layer format to CSV or zlib, and save the map again.",
                data.line,
            )
        window = ZLIB_OR_GZIP if compression else None
        packed = unpack(source, part.text, part.line, window=window, most=4 * count)
        return np.frombuffer(packed, "<u4", len(packed) // 4)


def covered(
    source: Source, objects: Sequence[Element], grid: Grid, cells: Sequence[Cell]
) -> Iterator[str]:
    """Yield the names of the cells whose centres lie in any of these objects."""
    if grid.layout == "isometric":  # Its objects are placed as if the cells were squares.
        grid = Grid("orthogonal", grid.height, grid.height)
    area = shapely.union_all([_area(source, each) for each in objects])
    shapely.prepare(area)
    inside = shapely.intersects_xy(area, np.array(list(map(grid.centre, cells))))
    yield from (cell_name(cells[at]) for at in np.flatnonzero(inside).tolist())


def _area(source: Source, thing: Element) -> shapely.Geometry:
    x, y, width, height, angle = (
        number(source, thing, name, 0) for name in ("x", "y", "width", "height", "rotation")
    )
    top = -height if thing.get("gid") else 0  # A tile stands on its place, and shapes hang from it.
    area = shapely.box(0, top, width, top + height)
    if thing.named("ellipse"):
        area = scale(shapely.Point(width / 2, height / 2).buffer(1), width / 2, height / 2)
    for polygon in thing.named("polygon"):
        numbers = list(map(parse_number, polygon.get("points").replace(",", " ").split()))
        if len(numbers) < 6 or len(numbers) % 2 or None in numbers:
            raise source.error("a polygon needs three or more points, as 0,0 4,0 4,3.", thing.line)
        area = shapely.Polygon(np.array(numbers).reshape(-1, 2))
    placed = translate(rotate(area, angle, origin=(0, 0)), x, y)
    return shapely.make_valid(placed, method="structure", keep_collapsed=False)
