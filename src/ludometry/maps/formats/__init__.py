"""Map files, told apart by their content. There is a module for each format."""

from importlib import resources
from pathlib import Path

from ludometry.core.words import did_you_mean
from ludometry.errors import InputError
from ludometry.files.source import PathLike, Source, open_source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.maps.draft import Draft
from ludometry.maps.formats import edges, native
from ludometry.maps.formats.rows import read_rows
from ludometry.maps.model import Map

BUILT_IN = (
    *("cthulhu-wars-3p", "cthulhu-wars-4p-53", "cthulhu-wars-4p-35", "cthulhu-wars-5p"),
    *("risk", "petersen"),
)


def read_map(file: PathLike | Source, *, encoding: str | None = None) -> Map:
    """Read a map file in any known format, or a built-in board by its name.

    >>> read_map("petersen")
    <Map 'Petersen graph' of 10 regions>
    """
    return _draft(_open(file, encoding)).finish()


def _open(file: PathLike | Source, encoding: str | None) -> Source:
    if isinstance(file, str) and file != "-" and not Path(file).is_file():
        if file.lower() in BUILT_IN:
            board = resources.files("ludometry.maps") / "boards" / f"{file.lower()}.yaml"
            return Source(file, board.read_bytes())
        if file == Path(file).stem and not Path(file).exists():
            hint = did_you_mean(file, BUILT_IN) or " `map list` shows the built-in ones."
            raise InputError(f"there is no file or built-in map called {file}.{hint}")
    return open_source(file, encoding=encoding)


def _draft(source: Source) -> Draft:
    if not is_spreadsheet(source.data) and native.matches(source.text):
        return native.read(source)
    return edges.read(source, read_rows(source, edges.is_header))
