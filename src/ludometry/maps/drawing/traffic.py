"""Borders drawn by what crosses them: all the shortest paths, or those of a deck of tickets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ludometry.drawing.picture import Picture
from ludometry.maps.drawing.boards import BLANK, WATER
from ludometry.maps.drawing.canvas import FOOT, MOST_DETAILED, Canvas, colour_key, map_axes
from ludometry.maps.drawing.tracks import PLAIN, Pen
from ludometry.maps.network import Floats

if TYPE_CHECKING:
    from ludometry.maps.measures.traffic import Traffic

_HEAT = ListedColormap(colormaps["YlOrRd"](np.linspace(0.3, 1, 64)))
_MOST_TRACKS_SHOWN = 6


def traffic_picture(traffic: Traffic) -> Picture:
    """Show the contested routes if there are tickets, and else the betweenness."""
    if "tickets" in traffic.columns:
        return contested_picture(traffic)
    return betweenness_picture(traffic)


def betweenness_picture(traffic: Traffic) -> Picture:
    betweenness = traffic.columns["betweenness"].astype(float)
    caption = "Betweenness of borders (darker and wider is busier)"
    return _picture(traffic, betweenness, 0, caption)


def contested_picture(traffic: Traffic) -> Picture:
    caption = (
        "Tickets per track on contested routes, if each ticket takes its shortest path\n"
        "Grey routes have tracks enough. No ticket wants the dotted ones"
    )
    return _picture(traffic, traffic.tickets_per_track, 1, caption)


def _pen_maker(calm: float, highest: float, thin: float) -> Callable[[float], Pen]:
    def pen(load: float) -> Pen:
        if not load:
            return Pen(PLAIN, 0.8 * thin, "dotted")
        if load <= calm:
            return Pen(PLAIN, 1.2 * thin)
        heat = (load - calm) / (highest - calm)
        return Pen(to_hex(_HEAT(heat)), thin * (0.8 + calm + 4.5 * heat))

    return pen


def _picture(traffic: Traffic, loads: Floats, calm: float, caption: str) -> Picture:
    """Loads above `calm` are in colour. A crowded map shows only its highest."""
    canvas = Canvas(traffic.map)
    highest = float(loads.max(initial=0))
    scale = ScalarMappable(Normalize(calm, highest if highest > calm else calm + 1), _HEAT)
    pen = _pen_maker(calm, highest, thin=min(1.0, max(0.4, canvas.radius / 8)))
    rows = np.argsort(loads)  # The highest are drawn last, and so on top.
    if not canvas.is_detailed:
        rows = rows[loads[rows] > 0][-MOST_DETAILED:]
        caption += f"\nAt most the {MOST_DETAILED:,} busiest are marked"
    counts = np.minimum(traffic.columns["tracks"], _MOST_TRACKS_SHOWN)
    pens = {
        tuple(traffic.pairs[row].tolist()): [pen(loads[row])] * int(counts[row]) for row in rows
    }
    colours = [WATER if region.terrain == "water" else BLANK for region in traffic.map.regions]
    busiest_first = dict.fromkeys(
        [*traffic.pairs[rows[::-1]].ravel().tolist(), *range(canvas.size)]
    )

    def draw(figure: Figure) -> None:
        axes = map_axes(figure)
        canvas.draw(axes, colours, pens)
        canvas.label(axes, busiest_first)
        key = colour_key(figure, scale, caption)
        key.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))

    return Picture(draw, canvas.width, canvas.height + FOOT)
