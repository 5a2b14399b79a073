"""What the readers of workbooks share: a sheet as it is stored, and the limits on its size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ludometry.core.limits import FILE_BYTES, LINES, SHEET_CELLS
from ludometry.files.source import Source

_COPIES = 200_000


class Span(NamedTuple):
    """A range of cells, counted from 0. `bottom` and `right` lie just past it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    """A sheet's cells by their row, and how they are shown. Everything is counted from 0."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    merged: list[Span] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)

    def put(self, row: int, cells: list[str]) -> None:
        """Keep a row, if it holds anything, without its empty end."""
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows[row] = cells

    @property
    def width(self) -> int:
        return max(map(len, self.rows.values()), default=0)


@dataclass(frozen=True)
class Tab:
    """A sheet that is read only when it is needed. The active one was open at the last save."""

    name: str
    is_visible: bool
    is_active: bool
    read: Callable[[], Grid]


class SizeLimit:
    """Counts what a workbook unfolds to, since a few bytes can stand for a billion cells."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.cells = self.characters = self.copies = 0

    def take(self, *, cells: int = 0, characters: int = 0, copies: int = 0) -> None:
        """`copies` are cells that are filled by merging, or by repeating a row."""
        self.cells += cells
        self.characters += characters
        self.copies += copies
        if self.cells > SHEET_CELLS:
            problem = (
                f"its sheets span more than the limit of {SHEET_CELLS:,} cells. "
                "Delete stray cells far below or to the right of the table."
            )
        elif self.characters > FILE_BYTES:
            problem = (
                f"its cells hold more than the limit of {FILE_BYTES // 10**6} MB of text. "
                "Copy just the table to a new workbook."
            )
        elif self.copies > _COPIES:
            problem = (
                f"its merged cells and repeated rows fill more than the limit of {_COPIES:,} "
                "cells. Unmerge them, and delete the copies."
            )
        else:
            return
        raise self.source.error(problem, code="past_limit")

    def take_area(self, height: int, width: int) -> None:
        """Count the rectangle from A1 to a sheet's farthest cell. A row costs more than a cell."""
        self.take(cells=height * max(width, SHEET_CELLS // LINES) if width else 0)


def as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def fill_merged(grid: Grid, limit: SizeLimit) -> None:
    """Give each cell of a merged range its text, as far as the table reaches.

    A range that is alone on its rows is a title, which would pass for a header if it were spread.
    """
    width = grid.width
    for span in grid.merged:
        first = grid.rows.get(span.top, [])
        text = first[span.left] if span.left < len(first) else ""
        if not text or span.bottom <= span.top or span.right <= span.left:
            continue
        right = min(span.right, width)
        area = (span.bottom - span.top) * (right - span.left)
        limit.take(cells=len(first), copies=area, characters=area * len(text))
        rows = [grid.rows[row] for row in range(span.top, span.bottom) if row in grid.rows]
        if len(rows) == 1 and _is_alone(first):
            continue
        for cells in rows:
            limit.take(cells=max(0, right - len(cells)))
            cells.extend([""] * (right - len(cells)))
            cells[span.left : right] = [text] * (right - span.left)


def _is_alone(cells: Sequence[str]) -> bool:
    return len(cells) - cells.count("") == 1
