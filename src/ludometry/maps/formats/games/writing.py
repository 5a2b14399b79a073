"""A map, back into its game."""

import re
from itertools import count
from pathlib import Path

from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed, quoted, tidy
from ludometry.errors import InputError
from ludometry.files.downloads import TRIPLEA_TEXTS
from ludometry.files.overwrite_guard import note_output
from ludometry.files.source import Source
from ludometry.files.writing import make_folder, write_file
from ludometry.maps.formats.games import conquest, domination
from ludometry.maps.formats.games.changes import GameFiles, checksum
from ludometry.maps.formats.games.triplea.patching import patched
from ludometry.maps.formats.games.triplea.texts import texts_of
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


def companions_of(original: Source) -> list[Source]:
    """List the files that may have to change with a game's own."""
    game = game_of(original)
    if game == "triplea":
        return list(texts_of(original).values())
    return domination.companions(original) if game == "domination" else []


def dot_map(board: Map, stem: str, game: str | None = None) -> GameFiles:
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
    return _DOT_MAP[game](board, board.original if game == came_from else None, as_stem(stem))


def as_stem(title: str) -> str:
    """Make a title fit to begin the name of a file."""
    return re.sub(r"[/\\:]", "-", tidy(title))


def triplea_original(board: Map) -> Source:
    if board.original is None or game_of(board.original) != "triplea":
        raise InputError(
            "only a map that was read from a TripleA game can be written as .xml, since the "
            "rest of the game is copied from it. End the name with .yaml or .graphml."
        )
    return board.original


def game_xml(board: Map) -> GameFiles:
    """Write a changed copy of the TripleA game that the map came from."""
    return patched(board, triplea_original(board))


def _set_aside(file: Path, content: bytes, old_map: bytes) -> None:
    old = file.read_bytes() if file.is_file() else content
    if old != content and checksum(old).encode() not in old_map:
        names = (file.with_stem(f"{file.stem}-old-{number}") for number in count(1))
        write_file(kept := next(name for name in names if not name.exists()), old)
        notify(f"{file} was there already, and is kept as {kept.name}.")


def save(files: GameFiles, path: Path) -> None:
    """Write a game's file, and its companions beside it.

    They go in a folder of their own where they would replace or hide another map's files. A
    picture or cards of the same name are kept under another, unless they are as we made them.
    """
    neighbours = Source(path.name, files.content, path)
    is_taken = any(
        other.data != content
        for name, content in files.companions.items()
        if name in TRIPLEA_TEXTS  # The others are named after the file.
        for other in neighbours.companions(name)
    )
    folder = path.with_name(f"{path.stem}-files") if is_taken else path.parent
    for name in files.companions:
        note_output(folder / name)
    before = path.read_bytes() if files.companions and path.is_file() else b""
    write_file(path, files.content)
    if files.companions:
        make_folder(folder)
        for name, content in files.companions.items():
            if name not in TRIPLEA_TEXTS:
                _set_aside(folder / name, content, before)
            write_file(folder / name, content)
        written = listed((folder / name for name in files.companions), most=20)
        advice = " Copy them over the map's own to play." if is_taken else ""
        notify(f"The game needs what was written with it: {written}.{advice}")
