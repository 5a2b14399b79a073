"""What a map loses when it is written in a format that holds less than ours."""

from collections.abc import Callable, Iterable

from ludometry.core.notices import notify
from ludometry.core.words import listed
from ludometry.maps.model import Map


def _any_region_has(detail: str) -> Callable[[Map], bool]:
    return lambda board: any(getattr(region, detail) for region in board.regions)


PARTS: dict[str, Callable[[Map], bool]] = {
    "positions": _any_region_has("position"),
    "outlines": _any_region_has("shape"),
    "walls": _any_region_has("walls"),
    "wrapping": lambda board: board.wraps,
    "continents": lambda board: bool(board.members),
    "empty continents": lambda board: bool(board.continents.keys() - board.members.keys()),
    "terrains": _any_region_has("terrain"),
    "values": lambda board: any(region.value is not None for region in board.regions),
    "owners": _any_region_has("owner"),
    "starts": _any_region_has("start"),
    "marks of impassable regions": _any_region_has("impassable"),
    "coasts": _any_region_has("coasts"),
    "units": lambda board: bool(board.units),
    "canals": lambda board: bool(board.canals),
}
"""All that a map may hold beside its names and borders, with the test of whether it does."""
_FINER_PARTS: dict[str, Callable[[Map], bool]] = {
    "terrains other than water": lambda board: any(
        region.terrain not in (None, "land", "water") for region in board.regions
    ),
    "overlapping bonuses": _any_region_has("also_in"),
    "one-way borders": lambda board: any(border.one_way for border in board.borders),
    "costs": lambda board: any(border.cost != 1 for border in board.borders),
    "route types": lambda board: any(border.kind for border in board.borders),
    "double routes": lambda board: (
        sum(not border.one_way for border in board.borders) > len(board.pairs)
    ),
}
"""What only the games' own files lack."""
GAMES_LACK = ("walls", "coasts", "units", "costs", "route types", "double routes")
GRAPHS_LACK = ("walls", "empty continents", "coasts", "units", "canals")


def warn_of_losses(board: Map, format_name: str, lacking: Iterable[str]) -> None:
    """Announce which of the parts that a format lacks this map has."""
    if lost := [part for part in lacking if (PARTS | _FINER_PARTS)[part](board)]:
        parts = listed(lost, most=len(lost), last="or")
        notify(f"{format_name} does not keep the map's {parts}. Save it as YAML to keep all.")
