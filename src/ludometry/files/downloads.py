"""A map as it is downloaded: a zip that holds it among pictures, notes and other files."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ludometry.files.archives import ZIP_START, Archive, zip_path
from ludometry.files.source import Source, file_in_zip, meant_in_zip, open_source, unpacking

_OF_GAMES = (".map", ".luxb", ".tmx", ".tmj")
_OF_GRAPHS = (".graphml", ".gexf", ".dot", ".gv", ".geojson", ".drawio", ".mmd")
_OF_ANYTHING = (".yaml", ".yml", ".json", ".xml")
TRIPLEA_TEXTS = (
    *("centers.txt", "polygons.txt", "place.txt", "capitols.txt", "vc.txt", "convoy.txt"),
    *("blockade.txt", "comments.txt", "pu_place.txt", "name_place.txt", "kamikaze_place.txt"),
    *("territory_effects.txt", "map.properties"),
)
"""The files of a TripleA map that name its territories."""
_READ_BESIDE = (".map", ".gif")
_OF_COMPANIONS = (".tsx", ".tsj", ".tx", ".tj", ".cards", ".properties")
_NOTES = re.compile(r"(?i)read.?me|licen[cs]e|credits|change|notes")
_TRIPLEA = re.compile(rb"<game[\s>]")


def is_companion(name: str) -> bool:
    """Tell by its name a file that goes with a game's map, and is no map itself."""
    return name.lower() in TRIPLEA_TEXTS or name.lower().endswith(_OF_COMPANIONS)


def unzipped_map(source: Source) -> Source:
    """Give the map in a zip, with the files that go with it. `source.sheet` picks among several.

    Nothing is put on disk, so no entry's name can lead anywhere.
    """
    if not source.data.startswith(ZIP_START):
        return source
    with unpacking(source) as archive:
        paths = [] if archive.is_document() else _maps_in(archive)
        if paths:
            path = meant_in_zip(source, paths, "map")
            sent_with = (*source.sent_with, *_companions(archive, path, source.encoding))
            found = file_in_zip(source, archive, path)
            return replace(found, path=None, sheet=None, sent_with=sent_with)
    return open_source(source)


def _maps_in(archive: Archive) -> list[str]:
    """List the likeliest kind of file, or none where a table or a list is meant."""

    def ending(*endings: str) -> list[str]:
        return sorted(path for path in archive.files() if path.lower().endswith(endings))

    if ending(*_OF_GAMES, *_OF_GRAPHS, *_OF_ANYTHING):
        archive.check_size()
    games = [path for path in ending(".xml") if _TRIPLEA.search(archive.read(path))]
    if of_games := games or ending(*_OF_GAMES):
        return of_games
    has_list = any(not _NOTES.match(zip_path(path).name) for path in archive.candidates())
    if len(archive.files()) > 1 and not has_list:
        return ending(*_OF_GRAPHS) or ending(*_OF_ANYTHING)
    return []


def _companions(archive: Archive, path: str, encoding: str | None) -> Iterator[Source]:
    """Give the files that a reader may ask for, those in the map's folder or above it first."""
    folder = zip_path(path).parent
    nearest = {at: steps for steps, at in enumerate((folder, *folder.parents))}
    for other in sorted(
        archive.files(), key=lambda at: nearest.get(zip_path(at).parent, len(path))
    ):
        at = zip_path(other)
        is_beside = at.parent == folder and at.suffix.lower() in _READ_BESIDE
        is_wanted = is_beside or is_companion(at.name)
        if is_wanted and (data := archive.read(other)).strip():
            yield Source(at.name, data, encoding=encoding)
