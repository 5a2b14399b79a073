"""The screen as a flat surface: the rows of text, followed outwards from a seed as they bend.

Lengths are in spacings from row to row. A place is `along` its row from the seed, and its `row` is
a whole number in the middle of a line of text.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from ludometry.hacking.screen.pixels import Floats, hann, longest_run, sampled, smoothed
from ludometry.hacking.screen.seeds import Seed

FINE, _COARSE = 12, 8  # Samples in a spacing.
_SLAB = 1.5  # Rows are measured in upright slabs of this width.
_ALONG = _SLAB * np.arange(-32.0, 33.0)
_DOWN = np.arange(-28.0, 29.0)
_POWERS = [(across, down) for across in range(4) for down in range(4 - across)]
_STIFFNESS = (1e-6, 1e-3, 0.03, 0.3)  # By the degree of a term.
_FEWEST_ROWS = 6


@dataclass(frozen=True)
class Surface:
    """`depths` says how far below the seed each row lies in each slab."""

    levels: list[Floats]
    seed: Seed
    depths: Floats
    slant: float = 0
    polarity: int = 1  # Dark text on a light screen has -1.

    def points(self, along: ArrayLike, row: ArrayLike) -> tuple[Floats, Floats]:
        """Give x and y in the picture."""
        along, row = np.broadcast_arrays(along, row)
        along = along + self.slant * row
        depth = sampled(self.depths, (along - _ALONG[0]) / _SLAB, row - _DOWN[0])
        return _turned(self.seed, along, depth)

    def is_outside(self, along: ArrayLike, row: ArrayLike) -> NDArray[np.bool_]:
        """Whether each place lies past the picture's edge."""
        (x, y), (height, width) = self.points(along, row), self.levels[0].shape
        return np.asarray((x < 0) | (y < 0) | (x > width) | (y > height))

    def light(self, along: ArrayLike, row: ArrayLike, step: float = 1 / FINE) -> Floats:
        """Sample the picture at places that lie about `step` apart."""
        x, y = self.points(along, row)
        return self.polarity * _light(self.levels, x, y, step * self.seed.spacing)


@dataclass(frozen=True)
class Text:
    """The part of a surface that holds even rows of text. `middle` is well inside the text."""

    surface: Surface
    rows: range
    left: float
    right: float
    middle: float

    def holds(self, x: float, y: float) -> bool:
        seed = self.surface.seed
        cos, sin = math.cos(seed.angle) / seed.spacing, math.sin(seed.angle) / seed.spacing
        along, depth = (
            (x - seed.x) * cos + (y - seed.y) * sin,
            (y - seed.y) * cos - (x - seed.x) * sin,
        )
        return self.left < along < self.right and self.rows[0] < depth < self.rows[-1]


def _turned(seed: Seed, along: Floats, depth: Floats) -> tuple[Floats, Floats]:
    cos, sin = seed.spacing * math.cos(seed.angle), seed.spacing * math.sin(seed.angle)
    return seed.x + along * cos - depth * sin, seed.y + along * sin + depth * cos


def _light(levels: list[Floats], x: Floats, y: Floats, step: float) -> Floats:
    level = min(max(0, math.floor(math.log2(1.3 * step))), len(levels) - 1)
    return sampled(levels[level], (x + 0.5) / 2**level - 0.5, (y + 0.5) / 2**level - 0.5)


def find_text(levels: list[Floats], seed: Seed, gap: int) -> Text | None:
    """Follow the rows twice: the seed may lie at an edge of the text, or in its heading.

    The text may hold a blank `gap` of so many slabs.
    """
    first = _text_round(levels, seed, gap)
    if first is None:
        return None
    along, row = first.middle, first.rows[len(first.rows) // 2]
    x, y = first.surface.points(
        along + np.array([0, -5, 5, 0, 0]), row + np.array([0, 0, 0, -3, 3])
    )
    angle = math.atan2(y[2] - y[1], x[2] - x[1])
    spacing = ((y[4] - y[3]) * math.cos(angle) - (x[4] - x[3]) * math.sin(angle)) / 6
    if spacing < seed.spacing / 2:
        return None
    return _text_round(levels, Seed(float(x[0]), float(y[0]), float(spacing), angle), gap)


def _text_round(levels: list[Floats], seed: Seed, gap: int) -> Text | None:
    phases, strengths = _row_waves(levels, seed)
    shifts = _followed(phases, strengths)
    agreement = strengths * np.cos(2 * np.pi * (phases - shifts))
    middle = len(_DOWN) // 2
    fullness = smoothed(agreement, 2, axis=0)[middle - 5 : middle + 6].max(axis=0)
    slabs = longest_run(fullness > 0.3, gap)
    if not slabs:
        return None
    by_row = agreement[:, fullness > 0.3].mean(axis=1)
    lines = longest_run(by_row > 0.35 * by_row.max(), gap=1)
    if len(lines) < _FEWEST_ROWS:
        return None
    rows_at = np.maximum.accumulate(_DOWN[:, None] + shifts)
    depths = np.stack([np.interp(_DOWN, slab, _DOWN) for slab in rows_at.T], axis=1)
    ends = rows_at[[lines[0], lines[-1]], len(_ALONG) // 2]
    rows = range(math.floor(ends[0]) - 1, math.ceil(ends[1]) + 2)
    left, right = _ALONG[slabs[0]] - 3, _ALONG[slabs[-1]] + 3
    inside = smoothed(fullness, 2) - 0.02 * np.abs(_ALONG - (left + right) / 2)
    return Text(Surface(levels, seed, depths), rows, left, right, _ALONG[inside.argmax()])


def _row_waves(levels: list[Floats], seed: Seed) -> tuple[Floats, Floats]:
    """Measure round each node how far the rows are shifted, as a part of one, and how clearly."""
    wide, tall = round(_SLAB * _COARSE), 3 * _COARSE
    along = _ALONG[0] - _SLAB / 2 + np.arange(len(_ALONG) * wide + 1) / _COARSE
    depth = _DOWN[0] - 1.5 + (np.arange((len(_DOWN) + 2) * _COARSE) + 0.5) / _COARSE
    light = _light(levels, *_turned(seed, along, depth[:, None]), seed.spacing / _COARSE)
    edges = np.abs(np.diff(light, axis=1)).reshape(len(depth), len(_ALONG), wide).mean(axis=2)
    windows = sliding_window_view(edges, tall, axis=0)[::_COARSE]
    waves = windows @ (hann(tall) * np.exp(-2j * np.pi * depth[:tall]))
    row, slab = len(_DOWN) // 2, len(_ALONG) // 2
    usual = np.abs(waves[row - 4 : row + 5, slab - 5 : slab + 6]).mean() + 1e-9
    return np.angle(waves) / (2 * np.pi), np.minimum(np.abs(waves) / usual, 1)


def _followed(phases: Floats, strengths: Floats) -> Floats:
    """Fit a cubic surface to the shifts within a growing circle, then let it bend locally."""
    along, down = np.meshgrid(_ALONG / 10, _DOWN / 10)
    terms = np.stack([along**a * down**d for a, d in _POWERS], axis=-1)
    stiffness = np.diag([_STIFFNESS[a + d] for a, d in _POWERS])
    distance = 10 * np.hypot(along / 1.5, down)
    start = (strengths * np.exp(2j * np.pi * phases))[distance < 2].sum()
    shifts = np.full(phases.shape, np.angle(start) / (2 * np.pi))

    def misses() -> tuple[Floats, Floats]:
        """Trust a node only as far as it and its neighbours agree with the surface."""
        miss = (phases - shifts + 0.5) % 1 - 0.5
        agreement = strengths * np.cos(2 * np.pi * miss)
        around = np.maximum(smoothed(smoothed(agreement, 1, axis=0), 1), 0)
        return miss, strengths * around**2 * np.cos(np.pi * miss) ** 4

    for radius in 2.5 * 1.2 ** np.arange(17):
        miss, trust = misses()
        inside = distance < radius
        weighted = terms[inside].T * trust[inside]
        fit = np.linalg.solve(
            weighted @ terms[inside] + stiffness, weighted @ (shifts + miss)[inside]
        )
        shifts = terms @ fit
    for _ in range(3):
        miss, trust = misses()
        pull, weight = (smoothed(smoothed(each, 2, axis=0), 1) for each in (trust * miss, trust))
        shifts = shifts + pull / (weight + 0.03)
    return shifts
