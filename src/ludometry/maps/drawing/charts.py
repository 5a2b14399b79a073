"""The histogram of neighbours, and the bubble chart of closeness against betweenness."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ludometry.drawing.labels import Label, marker_area, place_labels
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, MUTED

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis

_MOST_NAMED = 45
_MOST_BUBBLES = 1500
_WATER, _LAND = CATEGORIES[0], CATEGORIES[4]


def histogram_picture(analysis: Analysis) -> Picture:
    counts = {degree: len(names) for degree, names in analysis.histogram.items()}

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0.07, 0.17, 0.92, 0.78), xlabel="Neighbours", ylabel="Regions")
        bars = axes.bar(list(counts), list(counts.values()), color=CATEGORIES[0])
        if max(counts) - min(counts) < 30:
            axes.bar_label(bars, padding=2)
        axes.xaxis.set_major_locator(MaxNLocator(24, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))

    return Picture(draw, 10, 2.8)


def _bubbles(analysis: Analysis) -> dict[int, Label]:
    """By place, largest first, so that small bubbles are drawn on top."""
    largest_radius = min(15.0, max(2.0, 75 / math.sqrt(len(analysis.regions))))
    most_neighbours = max(region.degree for region in analysis.regions)
    bubbles = {}
    for region in sorted(analysis.main_regions, key=lambda region: -region.degree):
        if region.mean_distance is not None:
            place = analysis.map.place(region.name)
            radius = largest_radius * math.sqrt(region.degree / most_neighbours)
            bubbles[place] = Label(region.name, region.mean_distance, region.betweenness, radius)
    return bubbles


def _worth_naming(
    analysis: Analysis, bubbles: dict[int, Label], outliers: Sequence[str]
) -> list[int]:
    """Name all of a few bubbles; of many, the outliers and those at the chart's edges."""
    by_traffic = sorted(bubbles, key=lambda at: -bubbles[at].y)
    if len(bubbles) <= _MOST_NAMED:
        return by_traffic
    by_distance = sorted(bubbles, key=lambda at: bubbles[at].x)
    odd = [analysis.map.place(name) for name in outliers[:6]]
    return list(dict.fromkeys(odd + by_traffic[:16] + by_distance[:4] + by_distance[-4:]))


def _draw_bubbles(axes: Axes, bubbles: dict[int, Label], colours: list[str]) -> None:
    points = np.reshape([(bubble.x, bubble.y) for bubble in bubbles.values()], (-1, 2))
    radii = [bubble.radius for bubble in bubbles.values()]
    if len(bubbles) > _MOST_BUBBLES:  # Matplotlib is quick only at dots that look alike.
        for colour in sorted(set(colours), reverse=True):
            xs, ys = points[np.array(colours) == colour].T
            axes.plot(xs, ys, ".", color=colour, alpha=0.6, markeredgewidth=0, rasterized=True)
        return
    drawn = axes.scatter(points[:, 0], points[:, 1], [marker_area(radius) for radius in radii])
    links = [f"#region-{place}" for place in bubbles] or [""]
    drawn.set(facecolor=colours, alpha=0.75, edgecolor="white", linewidth=0.6, urls=links)


def bubble_picture(
    analysis: Analysis, means: tuple[float, float], outliers: Sequence[str] = ()
) -> Picture:
    """A bubble's area is in proportion to its region's neighbours.

    Each has a link, by which a page knows its region.
    Dotted lines mark the map's `means` of distance and of betweenness.
    """
    bubbles = _bubbles(analysis)
    named = _worth_naming(analysis, bubbles, outliers)
    water = [analysis.map.regions[at].terrain == "water" for at in bubbles]

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0.07, 0.08, 0.92, 0.9))
        axes.set_xlabel("Mean distance: central on the left, remote on the right")
        axes.set_ylabel("Betweenness: higher is more in the way")
        _draw_bubbles(axes, bubbles, [_WATER if wet else _LAND for wet in water])
        axes.margins(0.09, 0.16)
        low, high = axes.get_ylim()
        axes.set_yticks([tick for tick in axes.get_yticks() if max(low, 0) <= tick <= high])
        distance, traffic = means
        axes.axvline(distance, color=MUTED, ls=":", lw=0.8)
        axes.axhline(traffic, color=MUTED, ls=":", lw=0.8)
        if any(water):
            keys = [Line2D([], [], marker="o", ls="", color=colour) for colour in (_WATER, _LAND)]
            axes.legend(keys, ["Water", "Land"], loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
        place_labels(axes, [bubbles[at] for at in named], size=8.5, reach=14)

    return Picture(draw, 10, 6.2)
