"""Maps from the Tiled editor, as .tmx or JSON. Nothing blocks until the user says what does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast, get_args

import numpy as np
from numpy.typing import NDArray

from ludometry.core import limits
from ludometry.core.words import listed, quoted, tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.packed import ZLIB_OR_GZIP, unpack
from ludometry.maps.formats.tiles.grid import Cell, Grid, Layout, cell_name
from ludometry.maps.formats.tiles.objects import Objects, TiledObject
from ludometry.maps.formats.tiles.parts import WITHOUT_FLIPS, from_json, labels, number, whole
from ludometry.maps.formats.tiles.tilesets import Tilesets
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


def is_tmx(root: Element) -> bool:
    return root.tag == "map" and not root.attributes.keys().isdisjoint(("tilewidth", "orientation"))


def is_tiled(data: Any) -> bool:
    return isinstance(data, dict) and "layers" in data and "tilewidth" in data


def read_json(source: Source, data: dict[str, Any]) -> Draft:
    return read(source, from_json("map", data))


def read(source: Source, root: Element) -> Draft:
    draft = Draft(source)
    grid = _grid(source, root)
    is_infinite = root.get("infinite").lower() in ("1", "true")
    names = {} if is_infinite else {cell: cell_name(cell) for cell in _all_cells(source, root)}
    tilesets, reader = Tilesets(source, root), TileReader(source, root)
    terrains: dict[Cell, str] = {}
    by_tile: dict[int, list[str]] = defaultdict(list)
    layers = list(layers_of(source, Layer(root, [], (0, 0))))
    for layer, called, offset in layers:
        on_layer = []
        tiles = reader.tiles(layer)
        if any(offset):
            shifted = grid.shifting(offset)
            tiles = ((shifted(cell), tile) for cell, tile in tiles)
        for cell, tile in tiles:
            if is_infinite and cell not in names:
                names[cell] = cell_name(cell)
                limits.check_limit(len(names), limits.REGIONS, "regions")
            if cell in names:
                on_layer.append(names[cell])
                by_tile[tile].append(names[cell])
            if tile in tilesets.terrains:
                terrains[cell] = tilesets.terrains[tile]
        if on_layer:
            _offer(draft, called, on_layer)
    cells = sorted(names, key=lambda cell: cell[::-1])
    for cell in cells:
        draft.add_region(grid.region(cell, terrains.get(cell)))
    grid.add_borders(draft, cells)
    objects = Objects(source, grid, tilesets)
    for layer, called, offset in layers:
        for label, items in _objects_by_label(objects, layer, called).items():
            _offer(draft, [label], objects.covered(items, offset, cells))
    _offer_tiles(draft, tilesets, by_tile)
    return draft


def _grid(source: Source, root: Element) -> Grid:
    layout = root.get("orientation", "orthogonal")
    if layout not in get_args(Layout):
        known = listed(get_args(Layout), last="or")
        raise source.error(f"the orientation must be {known}, not {quoted(layout)}.", root.line)
    width, height = (number(source, root, name) for name in ("tilewidth", "tileheight"))
    if min(width, height) <= 0:
        raise source.error("the tiles' width and height must be above 0.", root.line)
    by_columns = root.get("staggeraxis") == "x"
    side = 0.0
    if layout == "hexagonal":
        side = number(source, root, "hexsidelength", 0) or (width if by_columns else height) / 2
    shifted = 0 if root.get("staggerindex") == "even" else 1
    return Grid(cast(Layout, layout), width, height, side, by_columns, shifted)


def _all_cells(source: Source, root: Element) -> list[Cell]:
    width, height = (whole(source, root, name) for name in ("width", "height"))
    if min(width, height) <= 0:
        raise source.error("the map's width and height must be above 0.", root.line)
    limits.check_limit(width * height, limits.REGIONS, "regions")
    return [(x, y) for y in range(height) for x in range(width)]


def _offer(draft: Draft, called: Iterable[str], regions: Iterable[str]) -> None:
    for label in called:
        draft.blockable.setdefault(label, []).append(regions)


def _objects_by_label(
    objects: Objects, layer: Element, called: list[str]
) -> dict[str, list[TiledObject]]:
    items = list(map(objects.item, layer.named("object")))
    found: dict[str, list[TiledObject]] = defaultdict(list)
    for each in items:
        for label in objects.labels(each):
            found[label].append(each)
    return found | dict.fromkeys(called, items) if items else {}


def _offer_tiles(draft: Draft, tilesets: Tilesets, by_tile: dict[int, list[str]]) -> None:
    """Words come before numbers, and the commonest tiles first."""
    tiles = sorted(by_tile, key=lambda tile: -len(by_tile[tile]))
    for tile in tiles:
        _offer(draft, tilesets.labels(tile), by_tile[tile])
    if empty := set(draft.regions).difference(*by_tile.values()):
        _offer(draft, ["empty"], empty)
    for tile in tiles:
        _offer(draft, [f"tile {tile}"], by_tile[tile])
    for tile in tiles:
        _offer(draft, filter(None, [tilesets.local_name(tile)]), by_tile[tile])
