"""The grid of junk and words: which of a surface's characters stand in columns, and hold junk.

Nothing is assumed about the addresses, the gaps, or the number of rows and columns.
"""

import itertools
import string
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ludometry.hacking.buffer import WIDTH
from ludometry.hacking.screen.lettering import Lettering, Line
from ludometry.hacking.screen.network import PITCH, STEP, chance_of, chances_of
from ludometry.hacking.screen.pixels import Floats, longest_run, peaks
from ludometry.hacking.screen.surface import Text

_FEWEST_ROWS, _FEWEST_COLUMNS = 5, 6
_MOVES = np.array(list(itertools.product(range(-5, 6), repeat=3))) / PITCH
_NEAR = 0.36  # How far a character may stand from its column, in pitches.


@dataclass(frozen=True)
class Grid:
    """`along` places each cell by block, row and column. A block is one run of junk columns.

    `chances` and `brightness` list the cells in the order of reading, which `cells` gives.
    """

    rows: list[float]
    along: Floats
    chances: Floats
    brightness: Floats
    is_even: bool  # Whether every block showed all its columns.
    is_read_across: bool = False

    @property
    def cells(self) -> NDArray[np.intp]:
        cells = np.arange(self.along.size).reshape(self.along.shape)
        return (cells.swapaxes(0, 1) if self.is_read_across else cells).ravel()

    def read_across(self) -> "Grid":
        """In some copies of the game, a row goes on in the next block and not below."""
        across = replace(self, is_read_across=True)
        cells = across.cells
        return replace(across, chances=self.chances[cells], brightness=self.brightness[cells])


@dataclass(frozen=True)
class _Row:
    """`places` are its characters' in pitches, once the row is stretched to match the others."""

    line: Line
    places: Floats
    stretch: "_Stretch"

    def chances_at(self, columns: Floats) -> Floats:
        """Give the chances of the character in each column, and zeros where there is none."""
        if not len(self.places):
            return np.zeros((len(columns), self.line.chances.shape[1]))
        distances = np.abs(columns[:, None] - self.places)
        is_near = distances.min(axis=1, keepdims=True) < _NEAR
        return np.asarray(self.line.chances[distances.argmin(axis=1)] * is_near)


@dataclass(frozen=True)
class _Stretch:
    """A parabola of shifts, given at the left end, the middle and the right end of the text."""

    left: float
    right: float
    shifts: Floats

    def basis(self, places: Floats) -> Floats:
        t = np.clip(2 * (places - self.left) / (self.right - self.left) - 1, -1.2, 1.2)
        return np.stack([t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2])

    def undone(self, columns: Floats) -> Floats:
        places = columns
        for _ in range(3):
            places = columns - self.shifts @ self.basis(places)
        return places


def find_grid(text: Text, lettering: Lettering) -> Grid | None:
    def read(rows: list[int]) -> dict[int, Line]:
        lefts, width = np.full(len(rows), text.left), text.right - text.left
        return dict(zip(rows, lettering.lines(np.array(rows, float), lefts, width), strict=True))

    by_row = read([text.rows[len(text.rows) * quarter // 4] for quarter in (1, 2, 3)])
    if max(map(_junk_in, by_row.values())) < _FEWEST_COLUMNS:  # Prose, so read no further.
        return None
    by_row |= read([row for row in text.rows if row not in by_row])
    lines = [by_row[row] for row in text.rows]
    junk = np.array([_junk_in(line) for line in lines])
    core = longest_run(junk > max(3, 0.4 * np.sort(junk)[-_FEWEST_ROWS]), gap=2)
    if len(core) < _FEWEST_ROWS:
        return None
    start = max(core[len(core) // 3 : -len(core) // 3 + 1], key=lambda at: junk[at])
    rows = _aligned(lines, start, lettering.pitch)
    blocks, is_even = _blocks(rows[core.start : core.stop])
    if not blocks:
        return None
    columns = np.concatenate(blocks)
    kept = longest_run([_is_of_grid(row.chances_at(columns)) for row in rows], gap=2)
    if len(kept) < _FEWEST_ROWS:
        return None
    if kept.stop < len(rows) and _is_last_row(rows[kept.stop].chances_at(blocks[0])):
        kept = range(kept.start, kept.stop + 1)
    return _read_again(lettering, rows[kept.start : kept.stop], blocks, is_even)


def _junk_in(line: Line) -> float:
    return float(chance_of(line.chances, string.punctuation).sum())


class _Tally:
    """How many characters stand near each place."""

    def __init__(self) -> None:
        self.places = np.arange(-200 * PITCH, 200 * PITCH + 1) / PITCH
        self.counts = np.zeros(len(self.places))

    def _indices(self, places: Floats) -> NDArray[np.intp]:
        indices = np.floor((places - self.places[0]) * PITCH + 0.5).astype(int)
        return np.asarray(np.clip(indices, 4, len(self.places) - 5))

    def add(self, places: Floats) -> None:
        near = self._indices(places)[:, None] + np.arange(-4, 5)
        bumps = np.exp(-(((self.places[near] - places[:, None]) / 0.2) ** 2))
        np.add.at(self.counts, near, bumps)

    def at(self, places: Floats) -> Floats:
        return np.asarray(self.counts[self._indices(places)])


def _aligned(lines: list[Line], start: int, pitch: float) -> list[_Row]:
    """Go down and then up from a full row, stretching each to stand under those before it."""
    first = lines[start].along / pitch
    straight = _Stretch(first[0], first[-1], np.zeros(3))
    rows, tally = {start: _Row(lines[start], first, straight)}, _Tally()
    tally.add(first)
    for order in (range(start + 1, len(lines)), range(start - 1, -1, -1)):
        shifts, speed = np.zeros(3), np.zeros(3)
        for at in order:
            places = lines[at].along / pitch
            options = shifts + speed + _MOVES
            stretched = places + options @ straight.basis(places)
            fits = tally.at(stretched).sum(axis=1) / len(rows) - 6 * (_MOVES**2).sum(axis=1)
            best = int(fits.argmax())
            shifts, speed = options[best], speed + _MOVES[best] / 2
            rows[at] = _Row(lines[at], stretched[best], _Stretch(first[0], first[-1], shifts))
            tally.add(stretched[best])
    return [rows[at] for at in range(len(lines))]


def _junkiness(rows: list[_Row], columns: Floats) -> Floats:
    """Score columns above 0 if they hold varied junk, unlike addresses, rules and prompts."""
    mean = np.mean([row.chances_at(columns) for row in rows], axis=0)
    junk = chance_of(mean, string.punctuation) - chance_of(mean, string.digits)
    filled = mean.sum(axis=1)
    return np.asarray(
        np.min([junk - 0.15, 0.6 - mean.max(axis=1) / (filled + 1e-9), filled - 0.55], axis=0)
    )


def _blocks(rows: list[_Row]) -> tuple[list[Floats], bool]:
    """Find the runs of junk columns, and make them equally wide."""
    tally = _Tally()
    for row in rows:
        tally.add(row.places)
    columns = tally.places[peaks(tally.counts, 0.25 * len(rows), PITCH // 2)]
    is_junk = _junkiness(rows, columns) > 0
    if is_junk.sum() < _FEWEST_COLUMNS:
        return [], False
    is_junk[1:-1] |= is_junk[:-2] & is_junk[2:] & (columns[2:] - columns[:-2] < 2.49)
    columns = columns[is_junk]
    gaps = np.diff(columns)
    runs = np.split(columns, np.flatnonzero(gaps > 1.55 * np.sort(gaps)[len(gaps) // 2]) + 1)
    runs = [run for run in runs if len(run) >= _FEWEST_COLUMNS]
    widths = [len(run) for run in runs]
    width = WIDTH if WIDTH in widths else max(widths, default=0)
    blocks = [_resized(run, width, rows) for run in runs]
    return blocks, all(_junkiness(rows, block).min() > -0.25 for block in blocks)


def _resized(block: Floats, width: int, rows: list[_Row]) -> Floats:
    while len(block) > width:
        left, right = _junkiness(rows, block[[0, -1]])
        block = block[1:] if left < right else block[:-1]
    while len(block) < width:
        wider = _with_neighbours(block)
        left, right = _junkiness(rows, wider[[0, -1]])
        block = wider[:-1] if left > right else wider[1:]
    return block


def _with_neighbours(block: Floats) -> Floats:
    before, after = block[0] - (block[3] - block[0]) / 3, block[-1] + (block[-1] - block[-4]) / 3
    return np.concatenate([[before], block, [after]])


def _is_of_grid(chances: Floats) -> bool:
    mean = chances.mean(axis=0)
    is_varied = mean.max() < 0.7
    return bool(mean.sum() > 0.7 and chance_of(mean, string.punctuation) > 0.12 and is_varied)


def _is_last_row(chances: Floats) -> bool:
    """Where the rows do not come out even, only the first block has the last of them."""
    return _is_of_grid(chances) and bool(chances.sum(axis=1).all())


def _read_again(
    lettering: Lettering, rows: list[_Row], blocks: list[Floats], is_even: bool
) -> Grid:
    """Cut each block so that its cells fall on the network's steps, and join the two readings."""
    wider = [_with_neighbours(block) for block in blocks]
    along = lettering.pitch * np.array(
        [[row.stretch.undone(each) for row in rows] for each in wider]
    )
    count = along.shape[2]
    pixels = np.arange((count - 1) * PITCH + 1) / PITCH
    places = np.array([np.interp(pixels, range(count), each) for each in along.reshape(-1, count)])
    numbers = [row.line.row for row in rows]
    found = lettering.answers(places, np.array(numbers * len(blocks))[:, None])
    cells = np.arange(1, count - 1) * (PITCH // STEP)
    first = np.concatenate([row.chances_at(block) for block in blocks for row in rows])
    chances = chances_of(found.logits[:, cells]).reshape(first.shape) + first / 2
    along = along[..., 1:-1]
    corners = [
        (a * lettering.pitch, d * lettering.capital) for a in (-0.4, 0.4) for d in (-0.5, 0.5)
    ]
    light = [lettering.surface.light(along + a, np.array(numbers)[:, None] + d) for a, d in corners]
    return Grid(
        numbers,
        along,
        chances / chances.sum(axis=1, keepdims=True),
        np.mean(light, axis=0).ravel(),
        is_even,
    )
