"""Where to start: a spot in the picture at which lines of text follow each other evenly.

Upright strokes come and go once with each line, while scanlines have none and moiré has them
everywhere. So we look for waves in the strength of upright edges, in tiles of every size.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ludometry.hacking.screen.pixels import Floats, halved, hann

_TILE = 32
_DOWN = np.arange(4.0, 10.0)  # Lines in a tile.
_ACROSS = np.arange(-3.0, 4.0)  # How far they slope.
_FINER = np.arange(-6, 7) / 8
_FAINT = 0.004
_WEAKEST = 0.15  # Of the best seed's strength.


@dataclass(frozen=True)
class Seed:
    """`spacing` is from line to line, in pixels. The lines run at `angle`, clockwise."""

    x: float
    y: float
    spacing: float
    angle: float


def find_seeds(levels: list[Floats], count: int) -> list[Seed]:
    """Give the likeliest spots, the best first."""
    edges = [_upright_edges(image) for image in levels]
    found = [
        (strength, _seed(each, 2 << level, place))
        for level, each in enumerate(edges)
        if min(each.shape) >= _TILE
        for strength, place in _strongest_tiles(each, count)
    ]
    found.sort(key=lambda each: -each[0])
    seeds: list[Seed] = []
    for strength, seed in found:
        if strength > _WEAKEST * found[0][0] and not any(_is_alike(seed, s) for s in seeds):
            seeds.append(seed)
    return seeds[:count]


def _upright_edges(image: Floats) -> Floats:
    """Measure them at half size. A sloping edge, as of a blind, counts for nothing."""
    corner = image[:-1, :-1]
    across, down = np.abs(image[:-1, 1:] - corner), np.abs(image[1:, :-1] - corner)
    return halved(np.maximum(across - down / 2, 0))


def _is_alike(one: Seed, other: Seed) -> bool:
    is_near = math.hypot(one.x - other.x, one.y - other.y) < 5 * one.spacing
    return is_near and abs(math.log(one.spacing / other.spacing)) < 0.2


def _tiles(edges: Floats) -> Floats:
    return sliding_window_view(edges, (_TILE, _TILE))[:: _TILE // 2, :: _TILE // 2]


def _waves(tiles: Floats, down: Floats, across: Floats) -> Floats:
    """Measure in each tile the wave that has so many cycles down, and so many across."""

    def basis(cycles: Floats) -> Floats:
        turns = np.outer(cycles, np.arange(_TILE)) / _TILE
        return np.asarray(np.exp(-2j * np.pi * turns) * hann(_TILE) / (_TILE / 2), np.complex64)

    along = np.tensordot(tiles, basis(down).T, (-2, 0))
    return np.asarray(np.abs(np.tensordot(along, basis(across).T, (-2, 0))))


def _strongest_tiles(edges: Floats, count: int) -> list[tuple[float, tuple[int, ...]]]:
    """Give strengths, each with its tile's row and column and its wave's two indices."""
    tiles = _tiles(edges)
    means = tiles.mean(axis=(2, 3))[..., None, None]
    strength = _waves(tiles, _DOWN, _ACROSS) ** 2 / (means + _FAINT) ** 1.5
    padded = np.pad(np.sqrt(strength), ((2, 2), (2, 2), (0, 0), (0, 0)))
    pooled = sliding_window_view(padded, (5, 5), axis=(0, 1)).sum(axis=(-2, -1))
    best = []
    for _ in range(count):
        place = tuple(int(at) for at in np.unravel_index(pooled.argmax(), pooled.shape))
        best.append((float(pooled[place]), place))
        row, column = place[:2]
        pooled[max(0, row - 3) : row + 4, max(0, column - 4) : column + 5] = 0
    return best


def _seed(edges: Floats, scale: int, place: tuple[int, ...]) -> Seed:
    row, column, down, across = place
    near = _tiles(edges)[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
    downs, acrosses = _DOWN[down] + _FINER, _ACROSS[across] + _FINER
    waves = (_waves(near, downs, acrosses) ** 2).sum(axis=(0, 1))
    down, across = divmod(int(waves.argmax()), len(_FINER))
    return Seed(
        x=(column + 1) * _TILE / 2 * scale,
        y=(row + 1) * _TILE / 2 * scale,
        spacing=scale * _TILE / math.hypot(downs[down], acrosses[across]),
        angle=math.atan2(-acrosses[across], downs[down]),
    )
