"""How a map command shares its one budget among its maps and its pictures."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ludometry.core.budget import Deadline

if TYPE_CHECKING:
    from ludometry.maps import Analysis, Map, Movement

# What drawing a map once takes, roughly, on a laptop.
_SECONDS_A_PICTURE = 0.2
_SECONDS_A_REGION = 1.5e-5
_MOST_FOR_DRAWING = 0.85


def before_drawing(deadline: Deadline, boards: Sequence["Map"], pictures: int) -> Deadline:
    """Give the time by which to stop searching, so as to draw each map so many times.

    A picture cannot be cut short, so the maps are laid out first and time is kept for the rest.
    """
    if not pictures:
        return deadline
    from ludometry.maps.drawing.layout import positions

    regions = sum(len(positions(board)) for board in boards)
    seconds = pictures * (_SECONDS_A_PICTURE * len(boards) + _SECONDS_A_REGION * regions)
    return deadline.part(1 - min(_MOST_FOR_DRAWING, seconds / deadline.remaining))


def search_time(budget: float | None, board: "Map", picture: Path | None) -> float:
    return before_drawing(Deadline(budget), [board], pictures=1 if picture else 0).remaining


def analysis_deadline(budget: float | None) -> Deadline:
    from ludometry.maps.measures.analysis import DEFAULT_SECONDS

    return Deadline(DEFAULT_SECONDS if budget is None else budget)


def analyze_all(
    boards: Sequence["Map"], movement: "Movement", deadline: Deadline
) -> tuple["Analysis", ...]:
    """Give each map an equal part of the time left. The smallest go first, and pass on the rest."""
    from ludometry.maps import analyze

    by_size = sorted(range(len(boards)), key=lambda at: len(boards[at].borders))
    found: dict[int, Analysis] = {}
    for at in by_size:
        seconds = deadline.remaining / (len(boards) - len(found))
        found[at] = analyze(boards[at], movement=movement, budget=seconds)
    return tuple(found[at] for at in range(len(boards)))
