"""A Tiled map's layers, and the tiles in their cells."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core import limits
from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.packed import ZLIB_OR_GZIP, unpack
from ludometry.maps.formats.tiles.grid import Cell
from ludometry.maps.formats.tiles.parts import WITHOUT_FLIPS, labels, number, whole
from ludometry.maps.model import Point


class Layer(NamedTuple):
    """`called` is what it and its groups are called, and `offset` how far they all shift it."""

    element: Element
    called: list[str]
    offset: Point


def layers_of(source: Source, holder: Layer) -> Iterator[Layer]:
    """Yield the layers from the bottom up."""
    for each in holder.element.children:
        if each.tag in ("group", "layer", "objectgroup"):
            called = [*holder.called, *filter(None, [tidy(each.get("name"))]), *labels(each)]
            limits.check_limit(len(called), 1000, "properties of a layer")
            across, down = (number(source, each, name, 0) for name in ("offsetx", "offsety"))
            layer = Layer(each, called, (holder.offset[0] + across, holder.offset[1] + down))
            yield from layers_of(source, layer) if each.tag == "group" else [layer]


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
        ids = self._ids(data, part, width * height) & WITHOUT_FLIPS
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
