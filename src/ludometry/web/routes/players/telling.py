"""How errors lose what is for the umpire alone."""

from collections.abc import Iterator
from contextlib import contextmanager

from ludometry.errors import InputError
from ludometry.web.server.problems import Refusal

_ABOUT_THE_FILE = ("no_such_game", "bad_file", "damaged_game", "game_unusable", "newer_format")


@contextmanager
def discreetly() -> Iterator[None]:
    """Messages about the game's file are for the umpire, and name it."""
    try:
        yield
    except InputError as error:
        if error.code not in _ABOUT_THE_FILE:
            raise Refusal(str(error), code=error.code, field=error.field) from None
        raise Refusal(
            "the game cannot be opened just now. Tell the umpire.", code="game_unusable", status=503
        ) from None


def api_of(game: str, key: str) -> str:
    return f"/api/games/{game}/players/{key}"
