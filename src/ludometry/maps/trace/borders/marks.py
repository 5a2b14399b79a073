"""The thin marks at sea, sorted by their ink."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from ludometry.files.images import Pixels
from ludometry.maps.network import Floats
from ludometry.maps.trace.borders.contacts import Contacts
from ludometry.maps.trace.regions.sheet import Mask, Sheet, contrast

_STANDS_OUT = 40
_MOST_INKS = 6
_MOST_SPOTS = 25_000


@dataclass(frozen=True)
class Marks:
    """The rows and columns along the middle of one ink's marks.

    If coasts are drawn in this ink too, `shore` is how far out they reach; it is left out.
    """

    spots: NDArray[np.intp]
    shore: float


def find_marks(sheet: Sheet, contacts: Contacts) -> Iterator[Marks]:
    """Learn the commonest inks that stand out from the sea around them, and find each."""
    offshore = contacts.distance > contacts.outline + 1.5
    if not offshore.any():
        return
    window = int(np.clip(sheet.width / 3, 15, 61)) | 1
    sea = _bare_sea(sheet.pixels, offshore, window)
    strength = (contrast(sheet.pixels, sea) * (contacts.distance > 0)).astype(np.uint8)
    marked = strength > _STANDS_OUT
    is_core = (
        offshore
        & (contacts.distance < window)
        & (strength == cv2.dilate(strength, np.ones((3, 3), np.uint8)))
    )
    colours, grounds = sheet.pixels[marked].astype(float), sea[marked].astype(float)
    cores = is_core[marked]
    for _ in range(_MOST_INKS):
        if cores.sum() < 4:
            return
        is_ink = _is_blend(colours, grounds, _commonest(colours[cores], strength[marked][cores]))
        cores &= ~is_ink
        inked = np.zeros_like(marked)
        inked[marked] = is_ink
        shore = _shore(inked, contacts.distance, window)
        spots = np.argwhere(skeletonize(_thin(inked & (contacts.distance > shore), window)))
        if 0 < len(spots) <= _MOST_SPOTS:
            yield Marks(spots, shore)


def _bare_sea(pixels: Pixels, offshore: Mask, window: int) -> Pixels:
    """Paint out the land with the sea beside it, and then the marks."""
    size = pixels.shape[1::-1]
    step = window // 15
    pixels, offshore, window = pixels[::step, ::step], offshore[::step, ::step], window // step | 1
    box = (2 * window + 1,) * 2
    weight = cv2.blur(offshore.astype(np.float32), box)[..., None]
    nearby = cv2.blur((pixels * offshore[..., None]).astype(np.float32), box)
    nearby = np.where(weight > 1e-3, nearby / np.maximum(weight, 1e-3), pixels)
    filled = np.where(offshore[..., None], pixels, nearby.clip(0, 255).astype(np.uint8))
    return np.asarray(cv2.resize(cv2.medianBlur(filled, window), size))


def _commonest(colours: Floats, strength: NDArray[np.uint8]) -> Floats:
    bins = (colours // 32).astype(int) @ np.array([64, 8, 1])
    return np.asarray(np.median(colours[bins == np.bincount(bins, strength).argmax()], axis=0))


def _is_blend(colours: Floats, grounds: Floats, ink: Floats) -> Mask:
    """Tell the colours that are the ground with at least 40% of this ink over it."""
    full, seen = ink - grounds, colours - grounds
    share = (full * seen).sum(axis=1) / np.maximum((full * full).sum(axis=1), 1)
    rest = np.linalg.norm(seen - share[:, None] * full, axis=1)
    return np.asarray((share > 0.4) & (rest < 0.35 * np.linalg.norm(seen, axis=1)))


def _shore(inked: Mask, distance: Floats, window: int) -> float:
    """Find how far from the land this ink is still all along the coast."""
    near = (distance > 0) & (distance < window)
    rings = np.ceil(distance[near]).astype(int)
    share = np.bincount(rings, inked[near]) / np.maximum(np.bincount(rings), 1)
    coastal = np.flatnonzero(share > 0.12)
    return float(coastal.max() + 0.5) if len(coastal) else 0.0


def _thin(inked: Mask, window: int) -> Mask:
    """Drop the blots that are too thick for a line or a dot."""
    blot = np.ones((window * 2 // 3,) * 2, np.uint8)
    blots = cv2.dilate(cv2.erode(inked.view(np.uint8), blot), blot, iterations=2)
    return np.asarray(inked & (blots == 0))
