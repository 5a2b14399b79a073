"""Filters over a pixel's neighbours, as shifts of whole arrays: many times as fast as SciPy's."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.files.images import Pixels

Raster = NDArray[Any]

_BAND = 32  # So many rows at a time stay in the processor's cache.


def contrast(one: Raster, other: Raster) -> NDArray[np.int16]:
    """Give the largest difference in any channel between colours."""
    difference = np.maximum(one, other)
    difference -= np.minimum(one, other)
    red, green, blue = difference[..., 0], difference[..., 1], difference[..., 2]
    return np.asarray(np.maximum(np.maximum(red, green), blue), np.int16)


def dilated(image: Raster, side: int) -> Raster:
    """Give the greatest value in the square around each pixel."""
    return _extreme(np.maximum, image, side)


def eroded(image: Raster, side: int) -> Raster:
    """Give the least value in the square around each pixel."""
    return _extreme(np.minimum, image, side)


def gradient(pixels: Pixels, side: int) -> NDArray[np.int16]:
    """Give the largest contrast in the square around each pixel."""
    return contrast(dilated(pixels, side), eroded(pixels, side))


def _extreme(pick: np.ufunc, image: Raster, side: int) -> Raster:
    """Each shift doubles the stretch that a pixel has seen, so a wide square costs little more."""
    image = _padded(image, side)
    seen = 1
    while seen < side:
        shift = min(seen, side - seen)
        image = pick(image[shift:], image[:-shift])
        image = pick(image[:, shift:], image[:, :-shift])
        seen += shift
    return image


def _padded(image: Raster, side: int) -> Raster:
    margins = [(side // 2, (side - 1) // 2)] * 2 + [(0, 0)]
    return np.pad(image, margins[: image.ndim], "edge")


def summed(plane: Raster, side: int) -> NDArray[np.uint32]:
    """Add up the square around each pixel. Totals may wrap round, and their differences hold."""
    totals = np.pad(plane, (side // 2 + 1, side // 2), "reflect").cumsum(1, np.uint32)
    totals = totals[:, side:] - totals[:, :-side]
    totals.cumsum(0, out=totals)
    return np.asarray(totals[side:] - totals[:-side])


def within(mask: Raster, radius: float) -> NDArray[np.bool_]:
    """Tell the pixels that are at most so far from the mask."""
    rows, found, reached = mask.copy(), mask.copy(), 0
    for down in range(min(int(radius), len(mask) - 1), -1, -1):
        while (reached + 1) ** 2 + down**2 <= radius**2:
            reached += 1
            rows[:, reached:] |= mask[:, :-reached]
            rows[:, :-reached] |= mask[:, reached:]
        found[down:] |= rows[: len(mask) - down]
        found[: len(mask) - down] |= rows[down:]
    return found


def median(pixels: Pixels, side: int) -> Pixels:
    """Give the median down, and of that the median across. It removes lines and keeps edges."""
    pixels = _padded(pixels, side)
    for _ in range(2):
        taps = np.lib.stride_tricks.sliding_window_view(pixels, side, axis=0)
        bands = [_middle(taps[top : top + _BAND]) for top in range(0, len(taps), _BAND)]
        pixels = np.concatenate(bands).swapaxes(0, 1).copy()
    return pixels


def _middle(taps: Pixels) -> Pixels:
    """Bubble the larger half of the last axis out, and the middle value after it."""
    layers = list(np.moveaxis(taps, -1, 0))
    for _ in range(len(layers) // 2 + 1):
        largest = layers.pop()
        for at, layer in enumerate(layers):
            layers[at], largest = np.minimum(layer, largest), np.maximum(layer, largest)
    return np.asarray(largest)


def bilateral(pixels: Pixels) -> Pixels:
    """Average each pixel with those within two steps, giving less weight to unlike colours."""
    planes = _padded(pixels, 5).transpose(2, 0, 1)
    smooth = np.empty_like(pixels)
    for top in range(0, len(pixels), _BAND):
        band = planes[:, top : top + _BAND + 4].astype(np.float32, order="C")
        own = band[:, 2:-2, 2:-2]
        sums, weights = np.zeros_like(own), np.zeros_like(own[0])
        for down, across in product(range(5), repeat=2):
            if (apart := (down - 2) ** 2 + (across - 2) ** 2) <= 4:
                other = band[:, down : down + own.shape[1], across : across + own.shape[2]]
                unlike = np.minimum(np.abs(other - own).sum(axis=0), 200)  # Exp is slow near 0.
                weight = np.exp(unlike * unlike / -800 - apart / 8)
                sums += weight * other
                weights += weight
        smooth[top : top + _BAND] = np.rint(sums / weights).transpose(1, 2, 0)
    return smooth
