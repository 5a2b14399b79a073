"""Very many lines and dots, in the forms that Matplotlib draws the fastest."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ludometry.maps.network import Floats

_INK = 700  # In widths of the picture, which so much would fill solid.
_SHADES = 64
_LINES_IN_A_STROKE = 50


def strokes(lines: Floats, picture_width: float, regions: int) -> tuple[list[Floats], bool]:
    """Join lines[line, end, axis] into strokes, with the pen lifted between one and the next.

    Drawing takes time by the length, so the longest lines may be left out. Also say if none was.
    """
    lengths = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)
    by_length = np.argsort(lengths)
    ink = max(_INK, 4 * math.sqrt(regions))  # Enough for all the borders of a flat map.
    kept = np.sort(by_length[np.cumsum(lengths[by_length]) <= ink * picture_width])
    lifts = np.full((len(kept), 1, 2), np.nan)
    points = np.concatenate([lines[kept], lifts], axis=1).reshape(-1, 2)
    step = 3 * _LINES_IN_A_STROKE
    return np.split(points, range(step, len(points), step)), len(kept) == len(lines)


def stamp_dots(
    axes: Axes, points: Floats, colours: Floats, radii: ArrayLike, marker: str = "o"
) -> None:
    """Draw dots as pixels, given their RGBA colours. The largest and commonest go underneath.

    Matplotlib is quick only at dots that look alike, so sizes and colours are rounded a little.
    """
    sizes = np.maximum(np.broadcast_to(radii, len(points)).round(1), 0.1)
    looks = np.column_stack([sizes, (colours * _SHADES).round() / _SHADES])
    alike: dict[tuple[float, ...], list[int]] = {}
    for at, look in enumerate(looks.tolist()):
        alike.setdefault(tuple(look), []).append(at)
    for look in sorted(alike, key=lambda look: (-look[0], -len(alike[look]))):
        radius, red, green, blue, alpha = look
        xs, ys = points[alike[look]].T
        dots = Line2D(xs, ys, linestyle="", marker=marker, color=(red, green, blue, alpha))
        dots.set(
            markersize=2 * radius, markeredgewidth=0, rasterized=True, zorder=3, in_layout=False
        )
        axes.add_line(dots)
