"""A map cut down to what Conquest and Domination ask: plain names, whole numbers, continents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ludometry.core.notices import notify
from ludometry.core.words import counted, fold, listed, quoted
from ludometry.files.source import Source
from ludometry.files.text import encoding_of
from ludometry.maps.formats.losses import GAMES_LACK
from ludometry.maps.model import Map
from ludometry.maps.network import Floats

LACKING = (
    *("outlines", "terrains", "values", "owners", "starts", "marks of impassable regions"),
    *("overlapping bonuses", "canals", *GAMES_LACK),
)
_PICTURE = (677, 425)  # Domination's usual size, in pixels.
_MARGIN = 25
_MOST_REGIONS = 255  # Both games tell regions apart by one byte of a picture.
_NO_CONTINENT = "Elsewhere"


@dataclass(frozen=True)
class Country:
    """`exits` are places in the map's list of regions."""

    name: str
    continent: str
    x: int
    y: int
    exits: Sequence[int]


@dataclass(frozen=True)
class RiskLike:
    bonuses: dict[str, int]
    countries: Sequence[Country]


def risk_like(board: Map, game: str, spell: Callable[[str], str]) -> RiskLike:
    """Make a map lawful for a game, saying what that changes. `spell` makes a name lawful."""
    if len(board.regions) > _MOST_REGIONS:
        notify(f"{game} may refuse a map of more than {_MOST_REGIONS} regions.")
    homes = [region.continent or _NO_CONTINENT for region in board.regions]
    bonuses = _bonuses(board, homes)
    names, continents = _respelt(board.names, spell), _respelt(bonuses, spell)
    if changed := [(old, new) for old, new in (names | continents).items() if old != new]:
        old, new = map(quoted, changed[0])
        notify(f"{counted(len(changed), 'name')} had to change for {game}, as {old} to {new}.")
    rows = zip(names.values(), homes, _pixels(board), _exits(board), strict=True)
    return RiskLike(
        {continents[name]: bonus for name, bonus in bonuses.items()},
        [Country(name, continents[home], x, y, exits) for name, home, (x, y), exits in rows],
    )


def _bonuses(board: Map, homes: Sequence[str]) -> dict[str, int]:
    if strays := [region.name for region in board.regions if not region.continent]:
        notify(
            f"Each region needs a continent, so '{_NO_CONTINENT}' holds {listed(strays, most=3)}."
        )
    inhabited = dict.fromkeys(homes)
    if empty := [name for name in board.continents if name not in inhabited]:
        notify(f"Continents with no region of their own are left out: {listed(empty)}.")
    given = {name: bonus for name, bonus in board.continents.items() if name in inhabited}
    bonuses = {name: round(bonus or 0) for name, bonus in (inhabited | given).items()}
    if rounded := [
        f"{name} gives {bonuses[name]}" for name in given if bonuses[name] != given[name]
    ]:
        notify(f"Each continent needs a whole bonus, so {listed(rounded, most=3)}.")
    return {name: bonuses[name] for name in given | inhabited}


def _respelt(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Keep the names that are lawful, and number any other that would then be used twice."""
    spellings = {name: spell(name) for name in names}
    taken: set[str] = set()
    for name in sorted(spellings, key=lambda name: spellings[name] != name):
        while fold(spellings[name]) in taken:
            spellings[name] += f"-{len(taken) + 1}"
        taken.add(fold(spellings[name]))
    return spellings


def _exits(board: Map) -> list[list[int]]:
    exits: list[dict[int, None]] = [{} for _ in board.regions]
    for border in board.borders:
        source, target = board.places[border.source], board.places[border.target]
        exits[source][target] = None
        if not border.one_way:
            exits[target][source] = None
    return [list(each) for each in exits]


def _pixels(board: Map) -> list[list[int]]:
    """Keep positions that can be pixels of a picture, and fit any others into one."""
    from ludometry.maps.drawing.layout import has_places, positions

    given = [region.position for region in board.regions if region.position]
    is_complete = len(given) == len(board.regions)
    points = np.array(given) if is_complete else positions(board)
    if not ((is_complete or has_places(board)) and _are_pixels(np.array(given))):
        room, extent = np.array(_PICTURE) - 2 * _MARGIN, np.ptp(points, axis=0)
        points = _MARGIN + (points - points.min(axis=0)) / ((extent / room).max() or 1)
        notify(f"The regions are placed to fit a picture of {_PICTURE[0]} by {_PICTURE[1]} pixels.")
    elif unplaced := [region.name for region in board.regions if not region.position]:
        notify(f"Each region needs a position, so one is made up for {listed(unplaced, most=3)}.")
    return [[max(0, round(value)) for value in point] for point in points.tolist()]


def _are_pixels(points: Floats) -> bool:
    """They are, unless some lie off the picture, or rounding would run them together."""
    if not len(points) or points.min() < 0:
        return False
    return bool((points == points.round()).all() or np.ptp(points, axis=0).max() > 2 * _MARGIN)


def as_file(lines: Iterable[str], original: Source | None, encoding: str) -> bytes:
    """Keep the original's line ends and encoding. Without one, write for Windows."""
    line_end = "\n" if original and b"\r" not in original.data else "\r\n"
    text = "".join(line + line_end for line in lines)
    if original and not original.data.isascii():
        has_mark = original.data.startswith("\ufeff".encode())
        encoding = "utf-8-sig" if has_mark else encoding_of(original.data, original.encoding)
    try:
        return text.encode("ascii" if text.isascii() else encoding)
    except UnicodeError:
        notify(f"Some names cannot be written in {encoding}, so the file is in UTF-8.")
        return text.encode("utf-8-sig", "replace")
