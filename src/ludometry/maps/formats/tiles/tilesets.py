"""What a Tiled map's tilesets say of each tile: its class, terrain and properties."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import listed, tidy
from ludometry.files.json_text import read_json
from ludometry.files.source import Source, open_source
from ludometry.files.xml import Element, read_xml
from ludometry.maps.formats.tiles.parts import class_of, from_json, labels, number, whole
from ludometry.maps.model import Point

_MOST_TILESETS = 1000
_HERE = PurePosixPath()


class TileInfo(NamedTuple):
    """How a tile is drawn as an object. Whatever its tileset does not say is empty."""

    width: float = 0
    height: float = 0
    offset: Point = (0, 0)
    alignment: str = ""


class Tilesets:
    """A tile is known by its global id: its tileset's `firstgid` plus its id there."""

    def __init__(self, source: Source, root: Element, folder: PurePosixPath = _HERE) -> None:
        self._looks: dict[int, TileInfo] = {}
        self._names: dict[int, str] = {}
        self._labels: dict[int, list[str]] = defaultdict(list)
        self.terrains: dict[int, str] = {}
        entries = root.named("tileset")
        limits.check_limit(len(entries), _MOST_TILESETS, "tilesets")
        missing, self.size = [], 0
        for entry in entries:
            first = whole(source, entry, "firstgid", 1)
            path = path_in(entry, "source")
            self._names[first] = tidy(entry.get("name")) or path.stem
            if not path.name:
                self._add(source, entry, first)
            elif file := within_folder(source, folder / path):
                self.size += len(file.data)
                limits.check_limit(self.size, limits.FILE_BYTES, "bytes in tilesets")
                self._add(file, root_of(file), first)
            else:
                missing.append(str(path))
        self._firsts = sorted(self._names)
        if missing:
            notify(
                f"{source.name}: the map's folder does not hold {listed(missing)}, "
                "so those tiles are known only by their numbers."
            )

    def labels(self, tile: int) -> list[str]:
        """Give what a tile is called, apart from its numbers."""
        return self._labels.get(tile, [])

    def look(self, tile: int) -> TileInfo:
        before = bisect_right(self._firsts, tile)
        return self._looks.get(self._firsts[before - 1], TileInfo()) if before else TileInfo()

    def local_name(self, tile: int) -> str | None:
        """Name a tile by its tileset and the id that Tiled shows for it, as `desert:29`."""
        if before := bisect_right(self._firsts, tile):
            first = self._firsts[before - 1]
            return f"{self._names[first]}:{tile - first}"
        return None

    def _add(self, source: Source, tileset: Element, first: int) -> None:
        shift = next(iter(tileset.named("tileoffset")), Element("", {}, 0))
        self._looks[first] = TileInfo(
            number(source, tileset, "tilewidth", 0),
            number(source, tileset, "tileheight", 0),
            (number(source, shift, "x", 0), number(source, shift, "y", 0)),
            tileset.get("objectalignment").replace("unspecified", ""),
        )
        for local, terrain in _painted_terrains(source, tileset):
            self.terrains[first + local] = terrain.lower()
            self._labels[first + local].append(terrain.lower())
        for tile in tileset.named("tile"):
            key = first + whole(source, tile, "id")
            self._labels[key] += labels(tile)
            if tile.named("objectgroup"):
                self._labels[key].append("collision shape")
            if kind := class_of(tile):
                self.terrains[key] = kind.lower()


def path_in(element: Element, attribute: str) -> PurePosixPath:
    return PurePosixPath(tidy(element.get(attribute)).replace("\\", "/"))


def within_folder(source: Source, path: PurePosixPath) -> Source | None:
    for other in source.sent_with:
        if PurePosixPath(other.name).name.lower() == path.name.lower():
            return other
    if source.path:
        folder = source.path.resolve().parent
        for file in (folder / path, folder / path.name):
            with suppress(OSError, RuntimeError):  # A name that is too long, or a loop of links.
                if file.resolve().is_relative_to(folder) and file.is_file():
                    return open_source(file)
    return None


def root_of(file: Source) -> Element:
    if file.text.lstrip().startswith("{"):
        return from_json("tileset", read_json(file))
    return read_xml(file)


def _painted_terrains(source: Source, tileset: Element) -> Iterator[tuple[int, str]]:
    """Yield tiles' ids with the terrain that most of their corners and edges have."""
    old_names = [each.get("name") for each in tileset.within("terrain")]
    for tile in tileset.named("tile"):
        if name := _commonest(tile.get("terrain"), old_names, 0):
            yield whole(source, tile, "id"), name
    for wang_set in tileset.within("wangset"):
        names = [each.get("name") for each in wang_set.named("wangcolor")]
        for tile in wang_set.named("wangtile"):
            if name := _commonest(tile.get("wangid"), names, 1):
                yield whole(source, tile, "tileid"), name


def _commonest(numbers: str, names: Sequence[str], first: int) -> str:
    places = [
        int(each) - first for each in numbers.split(",") if each.isdecimal() and len(each) < 9
    ]
    counts = Counter(names[place] for place in places if 0 <= place < len(names))
    return tidy(counts.most_common(1)[0][0]) if counts else ""
