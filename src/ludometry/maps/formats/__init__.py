"""Reading and writing map files. `registry.py` lists the formats."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import counted, did_you_mean
from ludometry.errors import InputError
from ludometry.files.downloads import unzipped_map
from ludometry.files.source import PathLike, Source, open_packed, open_source
from ludometry.files.writing import check_suffix, write_file
from ludometry.maps.formats.blocking import block_regions
from ludometry.maps.formats.boards import BUILT_IN, built_in
from ludometry.maps.formats.games.writing import dot_map, game_of, game_xml, save, triplea_original
from ludometry.maps.formats.places import add_places
from ludometry.maps.formats.registry import WRITERS, read_draft
from ludometry.maps.formats.structure import Choices
from ludometry.maps.model import Map

__all__ = ["BUILT_IN", "WRITERS", "check_ending", "read_map", "write_map"]

_MANY_OBJECTS = 500_000


def read_map(
    file: PathLike | Source,
    *,
    regions: PathLike | Source | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    header: bool | None = None,
    cost_column: str | None = None,
    block: Sequence[str] = (),
) -> Map:
    """Read a map file in any known format, or a built-in board by its name.

    `regions` is a table that adds positions, continents, values and so on to it. `sheet` picks
    one of a workbook's sheets or a zip's maps. `block` makes impassable the regions or terrains
    that it names, or a Tiled map's layers, tiles, classes or properties.

    The map's `reading` says how the file was understood. To overrule that, name its `format`, say
    whether it has a `header`, or give roles to its `columns`, by heading or by number from 1, as
    `{"2": "continent"}`. `cost_column` is short for the role "cost".

    >>> read_map("petersen")
    <Map 'Petersen graph' of 10 regions>
    """
    roles = {**(columns or {}), **({cost_column: "cost"} if cost_column else {})}
    with _collector_paused():
        draft, format = read_draft(
            _open(file, encoding, sheet), format, Choices(None, roles, header)
        )
        if regions is not None:
            add_places(draft, open_source(regions, encoding=encoding))
        block_regions(draft, [block] if isinstance(block, str) else block)
        board = draft.finish(format)
    _warn_of_faults(draft.source, board)
    return board


def _warn_of_faults(source: Source, board: Map) -> None:
    """Announce what makes the map other than its file seems to say."""
    faults = [
        each
        for each in board.file_findings
        if each.severity == "error" or each.kind == "likely_misspelling"
    ]
    if faults:
        where = f"Line {faults[0].line}: " if faults[0].line else ""
        count = counted(len(faults), "fault")
        notify(f"{source.name} has {count}. {where}{faults[0].message}", "faulty_map")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles. Searching them would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()  # With the next line, this makes them all old, without a search.
                gc.unfreeze()
            gc.enable()


def write_map(board: Map, file: PathLike, *, format: str | None = None) -> None:
    """Save a map in the format that the name ends with: .yaml, .json, .csv, .graphml or .gexf.

    A .map file is for the game that the map came from, or else Conquest, unless `format` is
    "conquest" or "domination". A map from TripleA goes back into a copy of its game as .xml.
    Cards, pictures and text files that the game needs with it are written too, and announced.
    """
    path = Path(file)
    ending = check_ending(board, path)
    if format and ending != "map":
        raise InputError("only a name that ends in .map has a choice of formats.", field="format")
    if ending in WRITERS:
        write_file(path, WRITERS[ending](board))
    elif not format and board.original and not game_of(board.original):
        write_file(path, _unchanged(board, board.original))
    else:
        save(game_xml(board) if ending == "xml" else dot_map(board, path.stem, format), path)


def _unchanged(board: Map, original: Source) -> bytes:
    """Diplomacy and Wesnoth have .map files too, which one of Conquest's must not replace."""
    with gathering_notices():
        if read_draft(original)[0].finish() == board:
            return original.data
    raise InputError(
        "changes cannot be written into a Diplomacy or Wesnoth map. End the name with .yaml, "
        "or name the format conquest or domination.",
        field="format",
    )


def check_ending(board: Map, path: Path) -> str:
    """Give the ending of a file's name, if the map can be written so."""
    ending = check_suffix(path, *WRITERS, "map", "xml")
    if ending == "xml":
        triplea_original(board)
    return ending


def _open(file: PathLike | Source, encoding: str | None, sheet: str | None) -> Source:
    if isinstance(file, str) and file != "-" and len(file) < 200 and not Path(file).is_file():
        if file.lower() in BUILT_IN:
            return open_source(built_in(file.lower()), sheet=sheet)
        if file == Path(file).stem and not Path(file).exists():
            hint = did_you_mean(file, BUILT_IN)
            raise InputError(
                f"there is no file or built-in map called {file}.{hint}", code="no_such_map"
            )
    return unzipped_map(open_packed(file, encoding=encoding, sheet=sheet))
