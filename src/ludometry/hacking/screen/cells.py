"""The chances of each character in each cell of the grid."""

import string
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from ludometry.hacking.buffer import JUNK, WIDTH
from ludometry.hacking.screen.addresses import SECOND_COLUMN
from ludometry.hacking.screen.lattice import COLUMNS, Lattice
from ludometry.hacking.screen.ocr import ALPHABET, HEIGHT, STRIDE, Grey, read_strips

LETTERS = string.ascii_uppercase
SYMBOLS = LETTERS + JUNK
CELL = 24, HEIGHT
# The grid holds no digits or small letters, so where the network sees one it is one of these.
_MEANT = {
    **{
        "0": "O",
        "1": "I|!]",
        "2": "Z?",
        "3": "}",
        "4": "A",
        "5": "S$",
        "6": "G",
        "7": "?/",
        "8": "B%",
    },
    **{"9": "@", "a": "A@", "e": "E@", "f": "F[{", "i": "I!;", "j": "J];", "l": "I|L", "t": "T!+"},
    **{"&": "%@", "~": "-^", " ": ""},
}


def _meanings() -> Grey:
    matrix = np.zeros((len(ALPHABET) + 1, len(SYMBOLS)), np.float32)
    for at, character in enumerate(ALPHABET):
        meant = _MEANT.get(character, character.upper())
        for symbol in meant:
            matrix[at, SYMBOLS.index(symbol)] = (1 if character in SYMBOLS else 0.5) / len(meant)
    return matrix


_MEANINGS = _meanings()


def cut_cells(grey: Grey, lattice: Lattice) -> tuple[Grey, NDArray[np.bool_]]:
    """Give each cell's picture in the buffer's order, light on dark, and which were highlighted."""
    grid = (
        lattice.ink(grey, 0, 0, COLUMNS, lattice.rows, CELL)
        .reshape(-1, HEIGHT, COLUMNS, CELL[0])
        .swapaxes(1, 2)
    )
    cells = np.concatenate(
        [grid[:, left : left + WIDTH] for left in (7, SECOND_COLUMN + 7)]
    ).reshape(-1, HEIGHT, CELL[0])
    body = cells[:, 7:-7]
    sides = np.minimum(body[:, :, :3].mean(axis=(1, 2)), body[:, :, -3:].mean(axis=(1, 2)))
    ends = np.maximum(cells[:, 3:7].mean(axis=(1, 2)), cells[:, -7:-3].mean(axis=(1, 2)))
    brightness = body.mean(axis=(1, 2))
    lit = (
        (sides > 0.4) & (ends > 0.5) & (brightness > max(0.5, 1.15 * np.percentile(brightness, 93)))
    )
    for at in np.flatnonzero(lit).tolist():
        rows = np.flatnonzero(
            cells[at].mean(axis=1) > 0.8 * np.percentile(cells[at].mean(axis=1), 90)
        )
        inverse = np.zeros_like(cells[at])
        inverse[rows[0] : rows[-1]] = np.percentile(cells[at], 75) - cells[at, rows[0] : rows[-1]]
        cells[at] = np.clip(inverse / max(float(inverse.max()), 0.1), 0, 1)
    return cells, lit


def read_runs(runs: Sequence[Grey], pitch: int, width: int) -> list[Grey]:
    """Read runs of cells, set `pitch` pixels apart and stretched to `width`."""
    strips = []
    for run in runs:
        stretched = np.array(
            [cv2.resize(cell, (width, HEIGHT), interpolation=cv2.INTER_AREA) for cell in run]
        )
        spaced = np.pad(stretched, ((0, 0), (0, 0), ((pitch - width) // 2,) * 2))
        strips.append(1 - np.pad(np.hstack(list(spaced)), ((0, 0), (STRIDE, STRIDE))))
    results = []
    for run, frames in zip(runs, read_strips(strips), strict=True):
        offsets = (
            (np.arange(len(frames)) - 0.5) * STRIDE / pitch - np.arange(len(run))[:, None] - 0.5
        )
        chances = np.exp(-((offsets / 0.45) ** 4)) @ frames @ _MEANINGS
        chances[:, len(LETTERS) :] += 0.02 / len(
            JUNK
        )  # What the network passes over is a small mark.
        results.append((chances / chances.sum(axis=1, keepdims=True)).astype(np.float32))
    return results


def likenesses(cells: Grey) -> Grey:
    """Correlate every two cells, allowing for a small shift."""

    def vectors(dx: int, dy: int) -> Grey:
        flat = small[:, 2 + dy : small.shape[1] - 2 + dy, 1 + dx : small.shape[2] - 1 + dx].reshape(
            len(cells), -1
        )
        flat = flat - flat.mean(axis=1, keepdims=True)
        return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))

    small = np.pad(
        cells.reshape(len(cells), HEIGHT // 2, 2, -1, 2).mean(axis=(2, 4)), ((0, 0), (0, 0), (1, 1))
    )
    still = vectors(0, 0)
    best = np.max([still @ vectors(dx, dy).T for dx in (-1, 0, 1) for dy in (-1, 0, 1)], axis=0)
    return np.asarray(np.maximum(best, best.T))


def shared(chances: Grey, alike: Grey) -> Grey:
    """Pool the readings of cells that look the same: one font has one shape for each character."""
    others = alike - 2 * np.eye(len(alike))
    weights = np.exp((others - np.maximum(others.max(axis=1, keepdims=True), 0.97)) / 0.015)
    return np.asarray(
        (chances + weights @ chances) / (1 + weights.sum(axis=1, keepdims=True)), np.float32
    )


def read_cells(cells: Grey, alike: Grey) -> Grey:
    rows = list(cells.reshape(-1, WIDTH, *cells.shape[1:]))
    return shared(np.vstack(read_runs(rows, 32, 26)), alike)
