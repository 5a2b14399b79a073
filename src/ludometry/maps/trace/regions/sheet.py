"""A picture divided into regions, which is where rasters and SVGs meet."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ludometry.files.images import Pixels

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Seed:
    """A named point, in the pixels of the picture as traced."""

    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Sheet:
    """`labels` holds n in the region `names[n - 1]`, and 0 in outlines and sea.

    A region with an empty name is yet to be numbered. `is_drawn` says that the picture has
    outlines in an ink of their own, and may show sea routes. A gap up to `leeway` is always
    taken for an outline.
    """

    pixels: Pixels
    labels: Labels
    names: list[str]
    is_drawn: bool
    leeway: float = 0.0
    layers: tuple[str, ...] = ()


def side_by_side(labels: Labels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Give the flat places of each two adjacent pixels whose labels differ."""
    width = labels.shape[1]
    rows, columns = np.nonzero(labels[:, 1:] != labels[:, :-1])
    across = rows * width + columns
    down = np.flatnonzero(labels[1:] != labels[:-1])
    return np.concatenate([across, down]), np.concatenate([across + 1, down + width])


def contrast(one: NDArray[np.generic], other: NDArray[np.generic]) -> NDArray[np.int16]:
    """Give the largest difference in any channel between colours."""
    difference = np.abs(one.astype(np.int16) - other.astype(np.int16))
    red, green, blue = np.moveaxis(difference, -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue), np.int16)
