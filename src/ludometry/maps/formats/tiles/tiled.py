"""Maps from the Tiled editor, as .tmx or JSON. Nothing blocks until the user says what does."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, cast, get_args

from ludometry.core import limits
from ludometry.core.words import listed, quoted
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.tiles.grid import Cell, Grid, Layout, cell_name
from ludometry.maps.formats.tiles.layers import Layer, TileReader, layers_of
from ludometry.maps.formats.tiles.objects import Objects, Thing
from ludometry.maps.formats.tiles.parts import from_json, number, whole
from ludometry.maps.formats.tiles.tilesets import Tilesets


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
        for label, things in _things_by_label(objects, layer, called).items():
            _offer(draft, [label], objects.covered(things, offset, cells))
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


def _things_by_label(objects: Objects, layer: Element, called: list[str]) -> dict[str, list[Thing]]:
    things = list(map(objects.thing, layer.named("object")))
    found: dict[str, list[Thing]] = defaultdict(list)
    for each in things:
        for label in objects.labels(each):
            found[label].append(each)
    return found | dict.fromkeys(called, things) if things else {}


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
