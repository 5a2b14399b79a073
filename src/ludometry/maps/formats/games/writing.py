"""A map, back into its game."""

from ludometry.core.notices import gathering_notices
from ludometry.core.words import listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps.formats.games import conquest, domination
from ludometry.maps.formats.games.triplea.patching import patched
from ludometry.maps.model import Map

_DOT_MAP = {"conquest": conquest.write, "domination": domination.write}


def game_of(original: Source | None) -> str | None:
    """Tell whose file this is: "conquest", "domination" or "triplea"."""
    if original is None:
        return None
    with gathering_notices():  # They were given when it was first read.
        text = original.text
    if text.lstrip().startswith("<"):
        return "triplea"
    if domination.matches(text):
        return "domination"
    return "conquest" if conquest.matches(text) else None


def dot_map(board: Map, stem: str, game: str | None = None) -> bytes:
    """Write a .map file for this game, or else the one that the map came from, or Conquest."""
    came_from = game_of(board.original)
    usual = came_from if came_from in _DOT_MAP else "conquest"
    game = game.lower() if game else usual
    if game not in _DOT_MAP:
        raise InputError(
            f"a .map file is for {listed(_DOT_MAP, last='or')}, not {quoted(game or '')}.",
            code="unknown_name",
            field="format",
        )
    return _DOT_MAP[game](board, board.original if game == came_from else None, tidy(stem))


def triplea_original(board: Map) -> Source:
    if board.original is None or game_of(board.original) != "triplea":
        raise InputError(
            "only a map that was read from a TripleA game can be written as .xml, since the "
            "rest of the game is copied from it. End the name with .yaml or .graphml."
        )
    return board.original


def game_xml(board: Map) -> bytes:
    """Write a changed copy of the TripleA game that the map came from."""
    return patched(board, triplea_original(board))
