"""The few operations on arrays from which the reader is built."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
_SMALLEST = 64


def halved(image: Floats) -> Floats:
    height, width = image.shape[0] // 2 * 2, image.shape[1] // 2 * 2
    rows = image[0:height:2, :width] + image[1:height:2, :width]
    return (rows[:, 0::2] + rows[:, 1::2]) / 4


def pyramid(grey: Floats) -> list[Floats]:
    """Give the picture at full size, at half size, and so on."""
    levels = [grey]
    while min(levels[-1].shape) >= 2 * _SMALLEST:
        levels.append(halved(levels[-1]))
    return levels


def sampled(image: Floats, x: ArrayLike, y: ArrayLike) -> Floats:
    """Interpolate between pixels. Beyond its edges the picture repeats them."""
    height, width = image.shape
    x, y = np.clip(x, 0, width - 1.001), np.clip(y, 0, height - 1.001)
    left, top = x.astype(int), y.astype(int)
    across, down, at, flat = x - left, y - top, top * width + left, image.ravel()
    upper = flat[at] * (1 - across) + flat[at + 1] * across
    lower = flat[at + width] * (1 - across) + flat[at + width + 1] * across
    return np.asarray(upper * (1 - down) + lower * down)


def smoothed(values: Floats, radius: int, axis: int = -1) -> Floats:
    """Take the running mean twice, over `radius` places to each side or as many as there are."""
    values = np.moveaxis(values, axis, -1)
    places = np.arange(values.shape[-1])
    first, last = np.maximum(places - radius, 0), np.minimum(places + radius + 1, len(places))
    for _ in range(2):
        totals = np.concatenate([np.zeros_like(values[..., :1]), values.cumsum(axis=-1)], axis=-1)
        values = (totals[..., last] - totals[..., first]) / (last - first)
    return np.moveaxis(values, -1, axis)


def hann(size: int) -> Floats:
    return np.asarray(np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2)


def peaks(values: Floats, least: float, radius: int) -> list[int]:
    """Find the places that reach `least` and top all others within `radius`, the first on a tie."""
    padded = np.pad(values, radius, constant_values=-np.inf)
    is_peak = values >= least
    for step in range(1, radius + 1):
        is_peak &= values > padded[radius - step :][: len(values)]
        is_peak &= values >= padded[radius + step :][: len(values)]
    return [int(at) for at in np.flatnonzero(is_peak)]


def longest_run(flags: ArrayLike, gap: int) -> range:
    """Find the longest stretch of true flags, which may hold gaps of so many false ones."""
    best = run = range(0)
    for at in np.flatnonzero(flags).tolist():
        run = range(run.start if run and at - run.stop <= gap else at, at + 1)
        best = run if len(run) > len(best) else best
    return best
