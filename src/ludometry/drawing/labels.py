"""Measuring text, and labels that never overlap each other, the markers, or the plot's edge."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from ludometry.drawing.theme import MUTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FACES = {False: "DejaVuSans", True: "DejaVuSans-Bold"}
_UNKNOWN_WIDTH = 1.15
_JOINER = "\u200d"
_VIRAMA = 9  # The combining class of the marks that join two Indic consonants.
_TURNS = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])


@dataclass(frozen=True)
class Label:
    """Text for the point (x, y), in data units, whose marker has this radius, in points."""

    text: str
    x: float
    y: float
    radius: float


def shortened(text: str, most: int = 26) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def clusters(word: str) -> list[str]:
    """Split a word into its letters, each with the marks and the letters that are joined to it."""
    found: list[str] = []
    for letter in word:
        last = found[-1][-1] if found else " "
        is_awaited = last == _JOINER or unicodedata.combining(last) == _VIRAMA
        if found and (is_awaited or letter == _JOINER or unicodedata.category(letter)[0] == "M"):
            found[-1] += letter
        else:
            found.append(letter)
    return found


def font_file(face: str) -> Path:
    """Find a font that comes with Matplotlib, without the wait for that to load."""
    spec = find_spec("matplotlib")
    return Path(str(spec and spec.origin)).parent / "mpl-data" / "fonts" / "ttf" / f"{face}.ttf"


@cache
def load_font(file: Path) -> hb.Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(str(file))))


@cache
def own_font(bold: bool) -> hb.Font:
    return load_font(font_file(FACES[bold]))


@lru_cache(maxsize=8192)
def text_width(text: str, bold: bool = False) -> float:
    """Measure text at a size of one point. A letter that our font lacks gets a generous width."""
    font = own_font(bold)
    glyphs = (font.get_nominal_glyph(ord(letter)) for letter in text)
    em = font.face.upem
    return float(sum(font.get_glyph_h_advance(it) / em if it else _UNKNOWN_WIDTH for it in glyphs))


def place_labels(
    axes: Axes,
    labels: Sequence[Label],
    *,
    size: float = 8,
    reach: int = 5,
) -> None:
    """Write each label, in order, at the nearest free place, if there is one.

    A label that had to move away gets a leader line. `reach` bounds how far, in line heights.
    Labels try the right side first. The axes must have their final limits and position.
    """
    if not labels:
        return
    axes.apply_aspect()
    scale = 72 / axes.figure.dpi
    centres = axes.transData.transform([(label.x, label.y) for label in labels]) * scale
    radii = np.array([[label.radius] for label in labels])
    taken = np.hstack([centres - 0.7 * radii, centres + 0.7 * radii])[radii[:, 0] > 0]
    frame, turns = np.array(axes.bbox.extents) * scale, np.pi / 2 - _TURNS
    directions = np.column_stack([np.cos(turns), np.sin(turns)])
    for label, centre in zip(labels, centres, strict=True):
        text = shortened(label.text)
        half = np.array([text_width(text) * size / 2 + 2, size * 0.68])
        gaps = label.radius + 0.5 + size * np.arange(reach + 1) * 0.9
        anchors = (gaps[:, None, None] * directions).reshape(-1, 2)
        shifts = anchors + np.tile(np.clip(1.6 * directions, -1, 1) * half, (len(gaps), 1))
        if not label.radius:  # With no marker, the point itself is the best place.
            anchors, shifts = np.vstack([(0, 0), anchors]), np.vstack([(0, 0), shifts])
        boxes = np.hstack([centre + shifts - half, centre + shifts + half])
        free = np.flatnonzero(_inside(boxes, frame) & ~collisions(boxes, taken))
        if not len(free):
            continue
        best, point = free[0], (label.x, label.y)
        taken = np.vstack([taken, boxes[best]])
        if best > len(_TURNS) - bool(label.radius):
            leader = {
                "arrowstyle": "-",
                "color": MUTED,
                "lw": 0.5,
                "shrinkA": 0,
                "shrinkB": label.radius,
            }
            axes.annotate(
                "",
                point,
                tuple(anchors[best]),
                textcoords="offset points",
                arrowprops=leader,
                zorder=4,
            )
        axes.annotate(
            text,
            point,
            tuple(shifts[best]),
            textcoords="offset points",
            ha="center",
            va="center",
            size=size,
            zorder=6,
            bbox={"boxstyle": "round,pad=0.08", "fc": "white", "ec": "none", "alpha": 0.78},
        )


def marker_area(radius: float) -> float:
    """Convert a radius in points to what `scatter` calls size."""
    return math.pow(2 * radius, 2)


def _inside(boxes: NDArray[np.float64], frame: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(((boxes[:, :2] >= frame[:2]) & (boxes[:, 2:] <= frame[2:])).all(axis=1))


def collisions(boxes: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Say which boxes overlap any of the others. A box is its least x and y, and its greatest."""
    ours = boxes[:, None, :]
    overlap = (ours[..., :2] < others[:, 2:]) & (ours[..., 2:] > others[:, :2])
    return np.asarray(np.asarray(overlap.all(axis=2)).any(axis=1))
