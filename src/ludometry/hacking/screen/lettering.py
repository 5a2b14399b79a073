"""The size and slant of a surface's characters, and lines of them as the network reads them."""

from dataclasses import dataclass, replace

import numpy as np

from ludometry.hacking.screen import network
from ludometry.hacking.screen.network import CAPITAL, HEIGHT, PITCH, STEP, Answers
from ludometry.hacking.screen.pixels import Floats, hann, peaks, sampled, smoothed
from ludometry.hacking.screen.surface import FINE, Surface, Text

_SLANTS = np.arange(-20, 21) / 48  # Whole samples in two rows.
_PITCHES = 0.2 * 1.02 ** np.arange(105)
_SAMPLES = 2 * FINE  # Along a spacing, so that narrow characters are told apart.
_WINDOW = 6 * _SAMPLES


@dataclass(frozen=True)
class Line:
    """The characters that were found in a row: where each is, and its chance to be each glyph."""

    row: float
    along: Floats
    chances: Floats


@dataclass(frozen=True)
class Lettering:
    """`pitch` is a character's width and `capital` a capital's height, both in row spacings."""

    surface: Surface
    pitch: float
    capital: float
    contrast: float

    def strips(self, along: Floats, rows: Floats) -> Floats:
        """Cut strips. `along` and `rows` place the pixels of each strip's middle line."""
        down = (np.arange(HEIGHT)[:, None] - (HEIGHT - 1) / 2) * self.capital / CAPITAL
        step = (self.pitch / PITCH + self.capital / CAPITAL) / 2
        return self.surface.light(along[..., None, :], rows[..., None, :] + down, step)

    def answers(self, along: Floats, rows: Floats) -> Answers:
        return network.answers(network.levelled(self.strips(along, rows), self.contrast))

    def lines(
        self, rows: Floats, lefts: Floats, width: float, slopes: Floats | float = 0
    ) -> list[Line]:
        """Read whatever characters stand in these rows, evenly spaced or not."""
        if not len(rows):
            return []
        pixel = self.pitch / PITCH
        steps = pixel * np.arange(int(width / pixel + 0.5))
        found = self.answers(lefts[:, None] + steps, rows[:, None] + np.outer(slopes, steps))
        lines = []
        for row, left, centres, logits in zip(
            rows, lefts, found.centres, found.logits, strict=True
        ):
            at = np.array(peaks(centres[1:-1], 0.4, 1), int) + 1
            before, here, after = centres[at - 1], centres[at], centres[at + 1]
            offset = 0.8 * (after - before) / (before + here + after)
            share = np.abs(offset)[:, None]
            mixed = (1 - share) * logits[at] + share * logits[at + np.where(offset > 0, 1, -1)]
            lines.append(
                Line(float(row), left + (at + offset) * STEP * pixel, network.chances_of(mixed))
            )
        return lines


def measure_lettering(text: Text) -> Lettering | None:
    """Give None for noise, which is as busy between the rows as on them."""
    along = np.arange(round(text.left * _SAMPLES), round(text.right * _SAMPLES)) / _SAMPLES
    rows = np.array(text.rows[2:-2])
    down = (np.arange(FINE) + 0.5) / FINE - 0.5
    light = text.surface.light(along, rows[:, None, None] + down[:, None], 1 / _SAMPLES)
    middles = light[:, 3:-3].mean(axis=1)
    ink = middles - smoothed(middles, _SAMPLES)
    busy = smoothed(ink**2, _SAMPLES)
    usual = float(np.sort(busy, axis=None)[int(0.7 * busy.size)]) + 1e-9
    weight = np.minimum(busy, usual) / np.maximum(busy, usual)  # Neither blank glass nor a frame.
    is_bright = ((middles - light[:, [0, -1]].mean(axis=1)) * weight).sum() > 0
    ink = ink * np.sqrt(usual / np.maximum(busy, usual))
    slant = _slant(ink)
    edges = (np.abs(light[..., 2:] - light[..., :-2]) * weight[:, None, 1:-1]).sum(axis=(0, 2))
    if edges.min() >= 0.75 * edges.max():
        return None
    thickness = (edges - 0.7 * edges.min()).mean() / (edges.max() - 0.7 * edges.min() + 1e-9)
    capital = float(np.clip(thickness, 0.25, 0.75))
    return Lettering(
        replace(text.surface, slant=slant, polarity=1 if is_bright else -1),
        pitch=_pitch(ink, slant, capital),
        capital=capital,
        contrast=float((light.std(axis=1) * weight).sum() / (weight.sum() + 1e-9)),
    )


def _overlap_below(ink: Floats, apart: int, shift: int) -> float:
    """Give the rows' overlap with those so far below, which have moved right by whole samples."""
    first, last = max(0, -shift), ink.shape[1] - max(0, shift)
    return float((ink[:-apart, first:last] * ink[apart:, first + shift : last + shift]).sum())


def _slant(ink: Floats) -> float:
    """Find how far the columns move from one row to the next."""

    def fit(slant: float) -> float:
        shift = round(2 * slant * _SAMPLES)
        near = sum(_overlap_below(ink, 1, half) for half in (shift // 2, (shift + 1) // 2)) / 2
        return near + _overlap_below(ink, 2, shift)

    return float(max(_SLANTS, key=fit))


def _pitch(ink: Floats, slant: float, capital: float) -> float:
    """Find the wave that keeps step from row to row. A character is about as wide as tall."""
    basis = hann(_WINDOW)[:, None] * np.exp(
        -2j * np.pi * np.arange(_WINDOW)[:, None] / (_PITCHES * _SAMPLES)
    )
    rows, columns = np.indices(ink[1:].shape)
    below, fits = sampled(ink, columns + slant * _SAMPLES, rows + 1), np.zeros(len(_PITCHES))
    for start in range(0, ink.shape[1] - _WINDOW + 1, _WINDOW // 2):
        part = slice(start, start + _WINDOW)
        fits += ((ink[:-1, part] @ basis) * (below[:, part] @ basis).conj()).real.sum(axis=0)
    likelihood = np.exp(-3 * np.log(_PITCHES / capital) ** 2)
    return float(_PITCHES[((fits - smoothed(fits, 8)) * likelihood).argmax()])
