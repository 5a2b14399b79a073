"""Where a grid's cells lie, and which of them share a side."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Literal

from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Point, Region, Ring, many_borders

Cell = tuple[int, int]
"""A column and a row."""
Layout = Literal["orthogonal", "isometric", "staggered", "hexagonal"]


def cell_name(cell: Cell) -> str:
    return f"x{cell[0]}y{cell[1]}"


@dataclass(frozen=True)
class Grid:
    """The layouts are Tiled's: rectangles, diamonds in a diamond, diamonds in rows, and hexes.

    In the last two, every other row is shifted to the right, or with `by_columns` every other
    column downwards. `shifted` is 1 if those are the odd ones, and 0 if the even. `side` is the
    length of the side that a hex shares with the next in such a row or column.
    """

    layout: Layout
    width: float
    height: float
    side: float = 0
    by_columns: bool = False
    shifted: int = 1

    def centre(self, cell: Cell) -> Point:
        x, y = cell
        if self.layout == "orthogonal":
            return (x + 0.5) * self.width, (y + 0.5) * self.height
        if self.layout == "isometric":
            return (x - y) * self.width / 2, (x + y + 1) * self.height / 2
        if self.by_columns:
            lower = x % 2 == self.shifted
            across = x * (self.width + self.side) + self.width
            return across / 2, (2 * y + 1 + lower) * self.height / 2
        further = y % 2 == self.shifted
        down = y * (self.height + self.side) + self.height
        return (2 * x + 1 + further) * self.width / 2, down / 2

    @cached_property
    def _corners(self) -> Ring:
        """The corners of a cell, from its centre."""
        across, down, side = self.width / 2, self.height / 2, self.side / 2
        if self.layout == "orthogonal":
            half = [(-across, -down), (across, -down)]
        elif self.layout != "hexagonal":
            half = [(0, -down), (across, 0)]
        elif self.by_columns:
            half = [(-side, -down), (side, -down), (across, 0)]
        else:
            half = [(0, -down), (across, -side), (across, side)]
        return (*half, *((-x, -y) for x, y in half))

    def region(
        self,
        cell: Cell,
        terrain: str | None,
        *,
        start: str | None = None,
        value: float | None = None,
        impassable: bool = False,
    ) -> Region:
        x, y = self.centre(cell)
        return Region(
            cell_name(cell),
            (x, y),
            terrain=terrain,
            start=start,
            shape=(tuple((x + across, y + down) for across, down in self._corners),),
            value=value,
            impassable=impassable,
        )

    def shifting(self, offset: Point) -> Callable[[Cell], Cell]:
        """Make the function that gives the cell over which a shifted layer draws a cell's tile."""

        @cache
        def step(start: Cell) -> Cell:
            x, y = self.centre(start)
            column, row = self._cell_at(x + 0.999 * offset[0], y + 0.999 * offset[1])
            return column - start[0], row - start[1]

        def shifted(cell: Cell) -> Cell:
            across, down = step((cell[0] % 2, cell[1] % 2))
            return cell[0] + across, cell[1] + down

        return shifted

    def _cell_at(self, x: float, y: float) -> Cell:
        def distance(cell: Cell) -> float:
            centre = self.centre(cell)
            return ((centre[0] - x) / self.width) ** 2 + ((centre[1] - y) / self.height) ** 2

        if self.layout == "isometric":
            column, row = y / self.height + x / self.width, y / self.height - x / self.width
        else:
            (left, top), (right, bottom) = self.centre((0, 0)), self.centre((2, 2))
            column, row = 2 * x / (right - left), 2 * y / (bottom - top)
        near = product(*(range(int(each) - 2, int(each) + 3) for each in (column, row)))
        return min(((across, down) for across, down in near), key=distance)

    def _ahead(self, cell: Cell) -> list[Cell]:
        """Give half of a cell's neighbours. It is ahead of the other half."""
        x, y = cell
        if self.layout in ("orthogonal", "isometric"):
            return [(x + 1, y), (x, y + 1)]
        if self.by_columns:
            above = y if x % 2 == self.shifted else y - 1
            slanting, straight = [(x + 1, above), (x + 1, above + 1)], (x, y + 1)
        else:
            left = x if y % 2 == self.shifted else x - 1
            slanting, straight = [(left, y + 1), (left + 1, y + 1)], (x + 1, y)
        return [straight, *slanting] if self.layout == "hexagonal" else slanting

    def add_borders(self, draft: Draft, cells: Collection[Cell]) -> None:
        names = {cell: cell_name(cell) for cell in cells}
        pairs = [(cell, other) for cell in cells for other in self._ahead(cell) if other in names]
        sources, targets = ([names[pair[end]] for pair in pairs] for end in (0, 1))
        draft.add_borders(many_borders(sources, target=targets), [None] * len(pairs))
