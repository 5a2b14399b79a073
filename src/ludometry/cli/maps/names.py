"""Regions, starts and borders, as they are typed in an option."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ludometry.core.words import name_key, quoted, tidy
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.maps import Map


def names_in(board: "Map", texts: Sequence[str] | None) -> list[str]:
    """Split texts at their commas, except where a comma is part of a name on the map."""
    named = (*board.names, *board.continents, *board.factions)
    known = {name_key(name) for name in named if "," in name}
    names = []
    for text in texts or ():
        parts = text.split(",")
        while parts:
            count = _parts_in_first_name(parts, known)
            names.append(tidy(",".join(parts[:count])))
            parts = parts[count:]
    return [name for name in names if name]


def starts_in(board: "Map", texts: Sequence[str] | None) -> list[list[str]]:
    """Split texts into starts, and each of those at its plus signs into homes."""
    return [
        [name] if name in board else [tidy(home) for home in name.split("+") if tidy(home)]
        for name in names_in(board, texts)
    ]


def border_in(board: "Map", text: str, field: str) -> tuple[str, str]:
    ends = names_in(board, [text])
    if len(ends) != 2:
        raise InputError(
            f"a border is two regions with a comma between, not {quoted(text)}.", field=field
        )
    return ends[0], ends[1]


def _parts_in_first_name(parts: list[str], known: set[str]) -> int:
    for count in range(len(parts), 1, -1):
        if name_key(",".join(parts[:count])) in known:
            return count
    return 1


def name_and_number(text: str, example: str, field: str) -> tuple[str, float]:
    from ludometry.files.tables import parse_number

    name, _, digits = text.rpartition("=")
    number = parse_number(digits)
    if number is None or not tidy(name):
        raise InputError(
            f"give a name and a number, as {example}, not {quoted(text)}.", field=field
        )
    return tidy(name), number
