"""A board as a PDF: on one sheet or on tiles, with its key, and with cards if they are wanted.

Lengths are in printer's points. Each tile repeats a strip of the one to its right and the one
below, so that only a tile's left and top margins are cut off.
"""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely
from reportlab.lib import pagesizes
from reportlab.lib.colors import HexColor
from reportlab.lib.units import cm, mm
from reportlab.pdfgen.canvas import Canvas

from ludometry.core.notices import notify
from ludometry.core.words import counted, listed, quoted
from ludometry.drawing.fonts import Lettering, Line, is_right_to_left
from ludometry.drawing.labels import shortened
from ludometry.drawing.theme import INK, MUTED
from ludometry.errors import ImpossibleError, InputError
from ludometry.maps.drawing.artwork import Artwork, Starts
from ludometry.maps.drawing.key import Entry
from ludometry.maps.drawing.marks import Mark, Shape, Text
from ludometry.maps.drawing.plan import Style, plan_of
from ludometry.maps.drawing.sheet import Sheet
from ludometry.maps.network import Floats

if TYPE_CHECKING:
    from ludometry.maps.model import Map

_PAPERS = ("A4", "Letter", "Legal", "Tabloid", "A3", "A2", "A1", "A0")
_MOST_A_SIDE = 12
_FEW_SHEETS = 9
_MARGIN = 10 * mm
_OVERLAP = 10 * mm
_LEAST_REGION = 12 * mm
_GOOD_REGION = 19 * mm
_GOOD_TRACK = 34 * mm  # From one region of a network to the next, where pieces go between them.
_MOST_KEY = 0.25  # As a share of the board's height. A longer key has pages of its own.
_CARD = (58 * mm, 84 * mm)
_SUITS = "●▲■"


@dataclass(frozen=True)
class _Tiling:
    page: tuple[float, float]
    across: int
    down: int

    @property
    def step(self) -> tuple[float, float]:
        return self.page[0] - 2 * _MARGIN - _OVERLAP, self.page[1] - 2 * _MARGIN - _OVERLAP

    @property
    def size(self) -> tuple[float, float]:
        return self.across * self.step[0] + _OVERLAP, self.down * self.step[1] + _OVERLAP

    @property
    def zoom(self) -> float:
        return float(np.clip(math.sqrt(math.prod(self.size)) / 700, 1, 2))

    def tiles(self) -> Iterator[tuple[str, int, int]]:
        for row, column in product(range(self.down), range(self.across)):
            yield f"{chr(ord('A') + row)}{column + 1}", column, row


def print_map(
    board: Map,
    *,
    paper: str = "A4",
    sheets: str | None = None,
    cards: bool = False,
    starts: Starts = (),
    style: Style | None = None,
    fonts: Sequence[Path] = (),
) -> bytes:
    """Give a PDF of the board to play on.

    `sheets` is as "3x2", for three across and two down. Without it, the board takes the fewest
    that leave room for pieces. `starts` gives each player's homes, in place of the map's own.

    >>> from ludometry import maps
    >>> maps.print_map(maps.read_map("petersen"))[:5]
    b'%PDF-'
    """
    page, grid = _page(paper), None if sheets is None else _grid(sheets)
    out = io.BytesIO()
    canvas = Canvas(out, page, pageCompression=1, invariant=1)
    canvas.setTitle(board.name)
    lettering = Lettering(canvas, fonts)
    artwork = Artwork(
        plan_of(board, style),
        cache(lambda text, bold: lettering.width(text, bold, is_right_to_left(text))),
        starts,
    )
    printer = _Printer(canvas, lettering, artwork, page)
    printer.board(printer.tiling(grid))
    if cards:
        printer.cards()
    canvas.save()
    return out.getvalue()


def _page(paper: str) -> tuple[float, float]:
    if paper.upper() not in map(str.upper, _PAPERS):
        message = f"there is no paper {quoted(paper)}. Choose {listed(_PAPERS, last='or', most=9)}."
        raise InputError(message, field="paper")
    width, height = getattr(pagesizes, paper.upper())
    return width, height


def _grid(sheets: str) -> tuple[int, int]:
    found = re.fullmatch(
        r"\s*([0-9]{1,2})\s*[x×X]\s*([0-9]{1,2})\s*", "1x1" if sheets == "1" else sheets
    )
    if not found or not all(1 <= int(side) <= _MOST_A_SIDE for side in found.groups()):
        raise InputError(
            f"give the sheets across and down, as 3x2, each from 1 to {_MOST_A_SIDE}, "
            f"not {quoted(sheets)}.",
            field="sheets",
        )
    return int(found[1]), int(found[2])


class _Printer:
    def __init__(
        self, canvas: Canvas, lettering: Lettering, artwork: Artwork, page: tuple[float, float]
    ) -> None:
        self._canvas, self._artwork, self._page = canvas, artwork, page
        self._lettering, self._key = lettering, artwork.entries()
        self._drawn = cache(
            lambda tiling: Sheet(artwork, tiling.size[0], self._key_on_board(tiling)[1]).whole()
        )

    def _draw(self, marks: Sequence[Mark], top: float) -> None:
        """Draw on the page, on which the marks' y of 0 lies at the height `top`."""
        canvas = self._canvas
        canvas.setLineJoin(1)
        for mark in marks:
            if isinstance(mark, Text):
                left = mark.bounds(self._artwork.measure)[0] if mark.centred else mark.x
                line = Line(mark.text, mark.size, mark.bold, is_right_to_left(mark.text))
                canvas.setFillColor(HexColor(mark.colour))
                self._lettering.write(line, left, top - mark.baseline)
            elif isinstance(mark, Shape) and (paths := [_in_pdf(*it, top) for it in mark.paths()]):
                canvas.setFillColor(HexColor(mark.fill or INK))
                canvas.setStrokeColor(HexColor(mark.stroke or INK))
                canvas.setLineWidth(mark.width)
                canvas.setLineCap(0 if mark.dashes else 1)
                canvas.setDash(list(mark.dashes))
                paint = "B" if mark.fill and mark.stroke else "f" if mark.fill else "S"
                canvas.addLiteral(" ".join([*paths, paint]))

    def _key_on_board(self, tiling: _Tiling) -> tuple[list[Entry], float]:
        """Give the entries that go below the board, and the height that is left for it."""
        width, height = tiling.size
        for entries in (self._key, []):
            _, taken = self._artwork.key(width, tiling.zoom).draw(entries, 0)
            if taken <= _MOST_KEY * height:
                break
        return entries, height - taken

    def _region_width(self, tiling: _Tiling) -> float:
        _, height = self._key_on_board(tiling)
        return self._artwork.plan.unit * self._artwork.scale(tiling.size[0], height)

    def _turned_best(self, grids: Sequence[tuple[int, int]]) -> _Tiling:
        pages = (self._page[::-1], self._page)
        return max((_Tiling(page, *it) for it in grids for page in pages), key=self._region_width)

    def _fewest(self, wanted: float) -> _Tiling:
        sides = range(1, _MOST_A_SIDE + 1)
        for total in sorted({a * b for a, b in product(sides, sides)}):
            best = self._turned_best([it for it in product(sides, sides) if math.prod(it) == total])
            if self._region_width(best) >= wanted:
                return best
        raise ImpossibleError(
            f"even on {_MOST_A_SIDE}x{_MOST_A_SIDE} sheets the regions would be too small for "
            "pieces. Choose larger paper.",
            field="paper",
        )

    def tiling(self, grid: tuple[int, int] | None) -> _Tiling:
        plan = self._artwork.plan
        good = _GOOD_TRACK if plan.style == "network" and plan.board.has_costs else _GOOD_REGION
        if grid is None:
            tiling = self._fewest(good)
            for wanted in (1.3 * good, 1.7 * good):  # Take a few more sheets, for all names to fit.
                larger = (
                    self._fewest(wanted) if tiling.across * tiling.down < _FEW_SHEETS else tiling
                )
                if larger != tiling and self._drawn(tiling)[1]:
                    tiling = larger
            return tiling
        tiling = self._turned_best([grid])
        if (width := self._region_width(tiling)) < _LEAST_REGION:
            enough = self._fewest(good)
            raise ImpossibleError(
                f"on {grid[0]}x{grid[1]} sheets a usual region would be {int(width / mm)} mm "
                f"across, and a name and a piece need {_LEAST_REGION / mm:.0f} mm. "
                f"Choose {enough.across}x{enough.down} sheets, or larger paper.",
                field="sheets",
            )
        return tiling

    def board(self, tiling: _Tiling) -> None:
        canvas, (width, height) = self._canvas, tiling.size
        entries, room = self._key_on_board(tiling)
        marks, index = self._drawn(tiling)
        key, _ = self._artwork.key(width, tiling.zoom).draw(entries, room)
        canvas.beginForm("board", -1, -1, width + 1, height + 1)
        self._draw([*marks, *key], height)
        canvas.endForm()
        is_tiled = tiling.across * tiling.down > 1
        canvas.setPageSize(tiling.page)
        if is_tiled:
            self._guide(tiling)
        for name, column, row in tiling.tiles():
            self._tile(tiling, column, row)
            if is_tiled:
                self._draw(list(_cut_marks(tiling, name, column, row)), tiling.page[1])
            canvas.showPage()
        if index:
            notify(
                f"{counted(len(index), 'name')} did not fit, so numbers stand for them, with a "
                "list after the board. More sheets give more room."
            )
        self._key_pages([*([] if entries else self._key), *index])

    def _tile(self, tiling: _Tiling, column: int, row: int) -> None:
        canvas, (width, height) = self._canvas, tiling.page
        canvas.saveState()
        window, edge = canvas.beginPath(), _MARGIN - 1
        window.rect(edge, edge, width - 2 * edge, height - 2 * edge)
        canvas.clipPath(window, stroke=0)
        below = tiling.down - 1 - row
        canvas.translate(_MARGIN - column * tiling.step[0], _MARGIN - below * tiling.step[1])
        canvas.doForm("board")
        canvas.restoreState()

    def _guide(self, tiling: _Tiling) -> None:
        """Show the whole board, small, with the place of each tile."""
        canvas, (width, height), (across, down) = self._canvas, tiling.page, tiling.size
        top = _MARGIN + 85
        scale = min((width - 2 * _MARGIN) / across, (height - top - _MARGIN) / down)
        canvas.saveState()
        canvas.translate(_MARGIN, height - top - scale * down)
        canvas.scale(scale, scale)
        canvas.doForm("board")
        canvas.restoreState()
        steps = (
            f"Print at actual size. The board is {across / cm:.0f} by {down / cm:.0f} cm.",
            "Cut each sheet along the lines between its cut marks, at the left and the top.",
            "From A1 on, glue each sheet over the ones before, with its cut edges at their arrows.",
        )
        marks: list[Mark] = [
            Text("How the sheets join", _MARGIN, _MARGIN + 10, 15, INK, True, False)
        ]
        marks += [
            Text(f"{number}. {step}", _MARGIN, _MARGIN + 20 + 15 * number, 10, centred=False)
            for number, step in enumerate(steps, 1)
        ]
        for name, column, row in tiling.tiles():
            low = np.array([_MARGIN, top]) + scale * np.multiply(tiling.step, (column, row))
            high = low + scale * (np.array(tiling.step) + _OVERLAP)
            x, y = (low + high) / 2
            marks.append(Shape(shapely.box(*low, *high), None, INK, 0.8, (4, 2)))
            marks.append(Shape(shapely.Point(x, y).buffer(15), "#ffffff", INK, 1))
            marks.append(Text(name, x, y, 12, bold=True))
        self._draw(marks, height)
        canvas.showPage()

    def _key_pages(self, entries: Sequence[Entry]) -> None:
        width, height = self._page
        while entries:
            count = len(entries)
            while True:
                marks, taken = self._artwork.key(width - 2 * _MARGIN, 1.15).draw(entries[:count], 0)
                if taken <= height - 2 * _MARGIN:
                    break
                count = int(0.9 * count)
            self._canvas.setPageSize(self._page)
            self._canvas.translate(_MARGIN, 0)
            self._draw(marks, height - _MARGIN)
            self._canvas.showPage()
            entries = entries[count:]

    def cards(self) -> None:
        """Give a card to each region that can be entered. The three suits take turns."""
        regions = self._artwork.board.regions
        places = [at for at, region in enumerate(regions) if not region.impassable]
        places.sort(key=lambda at: regions[at].continent or "")
        page, card = np.array(self._page), np.array(_CARD)
        across, down = ((page - 2 * _MARGIN) // card).astype(int).tolist()
        corner = (page - card * (across, down)) / 2
        self._canvas.setPageSize(self._page)
        for number, place in enumerate(places):
            row, column = divmod(number % (across * down), across)
            if number and not (row or column):
                self._canvas.showPage()
            left, top = corner + card * (column, row)
            self._canvas.saveState()
            self._canvas.translate(left, 0)
            marks = _card(self._artwork, self._lettering, place, _SUITS[number % 3])
            self._draw(marks, page[1] - top)
            self._canvas.restoreState()


def _in_pdf(points: Floats, is_ring: bool, top: float) -> str:
    first, *rest = (f"{x:.2f} {top - y:.2f}" for x, y in points.tolist())
    return f"{first} m {' l '.join(rest)} l{' h' * is_ring}"


def _cut_marks(tiling: _Tiling, name: str, column: int, row: int) -> Iterator[Mark]:
    """Mark where to cut a tile, and with arrows where the next one's cut edge lies."""
    width, height = tiling.page
    near, far = 0.45 * _MARGIN, 0.9 * _MARGIN
    cuts = []
    if column:
        cuts += [[(_MARGIN, y), (_MARGIN, y + far - near)] for y in (near, height - far)]
    if row:
        cuts += [[(x, _MARGIN), (x + far - near, _MARGIN)] for x in (near, width - far)]
    yield Shape(shapely.MultiLineString(cuts), None, INK, 0.6)
    x, y, edge = _MARGIN + tiling.step[0], _MARGIN + tiling.step[1], 0.72 * _MARGIN
    if column < tiling.across - 1:
        yield from (Text("▼", x, edge, 8), Text("▲", x, height - edge, 8))
    if row < tiling.down - 1:
        yield from (Text("▶", edge, y, 8), Text("◀", width - edge, y, 8))
    yield Text(f"Sheet {name}", width / 2, 0.7 * _MARGIN, 8, MUTED)


def _card(artwork: Artwork, lettering: Lettering, place: int, suit: str) -> list[Mark]:
    board, (width, height), pad = artwork.board, _CARD, 4 * mm
    region, area = board.regions[place], artwork.plan.areas[place]

    def paragraph(text: str, y: float, size: float, most: int, *, bold: bool = False) -> list[Mark]:
        lines = lettering.wrap(text, size, width - 2 * pad, bold=bold)
        if len(lines) > most:
            shorter = text if size > 8 else shortened(text, int(0.9 * len(text)))
            return paragraph(shorter, y, min(size, 8), most + (size > 8), bold=bold)
        return [
            Text(line.text, width / 2, y + 1.2 * line.size * at, line.size, bold=bold)
            for at, line in enumerate(lines)
        ]

    low, high = np.reshape(area.bounds, (2, 2))
    scale = (np.array([width - 4 * pad, 0.36 * height]) / (high - low)).min()
    middle = np.array([width / 2, 0.4 * height])
    outline = shapely.transform(area, lambda it: (it - (low + high) / 2) * scale + middle)
    marks: list[Mark] = [
        Shape(shapely.box(0, 0, width, height), None, MUTED, 0.4),
        Shape(outline, artwork.fill(place), INK, 1.2),
        *paragraph(region.name, pad + 8, 12, 2, bold=True),
        Text(suit, pad, height - pad - 5, 15, centred=False),
        *paragraph(artwork.signs(place), height - pad - 5, 8, 1, bold=True),
        *paragraph(
            ", ".join(map(artwork.bonus, region.continents)), 0.64 * height, 8, 2, bold=True
        ),
    ]
    if neighbours := board.neighbours(region.name):
        marks += paragraph(f"Borders {', '.join(neighbours)}", 0.73 * height, 7, 5)
    return marks
