"""New names for regions and continents, such that a game's own file can follow."""

from collections.abc import Collection, Mapping

from ludometry.core.words import name_key, quoted, tidy
from ludometry.errors import InputError
from ludometry.maps.formats.games import conquest
from ludometry.maps.formats.games.writing import game_of
from ludometry.maps.formats.new_names import with_names
from ludometry.maps.model import Map, Spellings


def renamed(board: Map, names: Mapping[str, str]) -> Map:
    """Rename regions, and continents that no region is named like, all at once.

    >>> from ludometry.maps import read_map
    >>> renamed(read_map("risk"), {"Siam": "Thailand"}).neighbours("Thailand")
    ['China', 'India', 'Indonesia']
    """
    regions, continents, listed = {}, {}, Spellings(board.continents)
    for old, new in names.items():
        if old not in board and (continent := listed.closest(old)):
            continents[continent] = tidy(new)
        else:
            regions[board.region(old).name] = tidy(new)
    _check(regions, board.names, "region")
    _check(continents, board.continents, "continent")
    board, regions = _with_namesakes_apart(board, regions)
    return with_names(board, regions, continents)


def _check(renames: Mapping[str, str], names: Collection[str], what: str) -> None:
    taken = {name_key(name) for name in names if name not in renames}
    for old, new in renames.items():
        if not new:
            raise InputError(f"give the {what} {quoted(old)} a new name.")
        if name_key(new) in taken:
            raise InputError(f"another {what} is called {quoted(new)}. Choose a new name.")
        taken.add(name_key(new))


def _with_namesakes_apart(board: Map, renames: dict[str, str]) -> tuple[Map, dict[str, str]]:
    """Where lines of a Conquest file share a name, rename one. Give the renames that remain."""
    original = board.original
    twins = conquest.namesakes(original) if original and game_of(original) == "conquest" else []
    lines = {}
    for old, new in renames.items():
        if alike := [each for each in twins if each.name == old]:
            lines[next((each for each in alike if each.meant == new), alike[0]).line] = new
    if not (original and lines):
        return board, renames
    if conquest.read(original).finish() != board:
        raise InputError(
            "rename a region whose name is used twice before you change anything else."
        )
    apart = conquest.read(conquest.with_lines_renamed(original, lines)).finish()
    return apart, {old: new for old, new in renames.items() if new not in lines.values()}
