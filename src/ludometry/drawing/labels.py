"""Labels that never overlap each other, the markers, or the edge of the plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from ludometry.drawing.theme import MUTED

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


@lru_cache(maxsize=8192)
def _width(text: str) -> float:
    """Measure text in ems. Letters that our font may lack are given a generous width."""
    known = "".join(letter for letter in text if ord(letter) < 0x530)
    font = FontProperties(family="DejaVu Sans", size=100)
    width = text_to_path.get_text_width_height_descent(known, font, ismath=False)[0]
    return float(width) / 100 + 1.3 * (len(text) - len(known))


def place_labels(
    axes: Axes,
    labels: Sequence[Label],
    *,
    size: float = 8,
    reach: int = 5,
    beside: bool = False,
    avoid: Sequence[Label] = (),
) -> int:
    """Write each label, in order, at the nearest free place; return how many found none.

    A label that had to move away gets a leader line. `reach` bounds how far, in line heights.
    Labels try above first, or to the right if `beside`. They keep off the markers of `avoid` too.
    The axes must have their final limits and position.
    """
    if not labels:
        return 0
    axes.apply_aspect()
    scale = 72 / axes.figure.dpi
    marked = [*labels, *avoid]
    centres = axes.transData.transform([(label.x, label.y) for label in marked]) * scale
    radii = np.array([[label.radius] for label in marked])
    taken = np.hstack([centres - 0.7 * radii, centres + 0.7 * radii])[radii[:, 0] > 0]
    frame, left_out = np.array(axes.bbox.extents) * scale, 0
    turns = np.pi / 2 - _TURNS if beside else _TURNS
    directions = np.column_stack([np.cos(turns), np.sin(turns)])
    for label, centre in zip(labels, centres[: len(labels)], strict=True):
        text = shortened(label.text)
        half = np.array([_width(text) * size / 2 + 2, size * 0.68])
        gaps = label.radius + 0.5 + size * np.arange(reach + 1) * 0.9
        anchors = (gaps[:, None, None] * directions).reshape(-1, 2)
        shifts = anchors + np.tile(np.clip(1.6 * directions, -1, 1) * half, (len(gaps), 1))
        if not label.radius:  # With no marker, the point itself is the best place.
            anchors, shifts = np.vstack([(0, 0), anchors]), np.vstack([(0, 0), shifts])
        boxes = np.hstack([centre + shifts - half, centre + shifts + half])
        free = np.flatnonzero(_inside(boxes, frame) & ~_hits(boxes, taken))
        if not len(free):
            left_out += 1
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
    return left_out


def marker_area(radius: float) -> float:
    """Convert a radius in points to what `scatter` calls size."""
    return math.pow(2 * radius, 2)


def _inside(boxes: NDArray[np.float64], frame: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(((boxes[:, :2] >= frame[:2]) & (boxes[:, 2:] <= frame[2:])).all(axis=1))


def _hits(boxes: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.bool_]:
    ours = boxes[:, None, :]
    overlap = (ours[..., :2] < others[:, 2:]) & (ours[..., 2:] > others[:, :2])
    return np.asarray(np.asarray(overlap.all(axis=2)).any(axis=1))
