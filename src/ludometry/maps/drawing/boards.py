"""Maps in colour: by continent, by closeness, by betweenness."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING, Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, FAINT, SCALE
from ludometry.maps.drawing.canvas import FOOT, Canvas, colour_key, legend, map_axes

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis
    from ludometry.maps.model import Map

Measure = Literal["mean_distance", "betweenness", "betweenness_normalised"]
_CAPTIONS = {
    "mean_distance": "Mean distance to the other regions (lighter is more central)",
    "betweenness": "Betweenness (lighter is more in the way)",
    "betweenness_normalised": "Normalised betweenness (lighter is more in the way)",
}
WATER = "#cfe6f5"
BLANK = "#f1f2f5"


def plain_picture(board: Map) -> Picture:
    """Draw a map with its continents in colour."""
    canvas = Canvas(board)
    few = len(board.continents) <= len(CATEGORIES)
    palette = dict(zip(board.continents if few else (), CATEGORIES, strict=False))
    colours = [
        palette.get(region.continent or "", WATER if region.terrain == "water" else FAINT)
        for region in board.regions
    ]

    def draw(figure: Figure) -> None:
        axes = map_axes(figure)
        canvas.draw(axes, colours)
        canvas.label(axes, range(canvas.size))
        if palette:
            legend(axes, palette)

    return Picture(draw, canvas.width, canvas.height + FOOT)


def _colour_scale(values: Sequence[float | None], measure: Measure) -> ScalarMappable:
    known = [value for value in values if value is not None] or [0.0]
    low, high = min(known), max(known)
    if math.isclose(low, high):
        low = 0.9 * low
        high = 1.1 * high or 1
    # A few extreme regions would crowd the rest into one colour, so a skewed scale is bent.
    skewed = median(known) - low < 0.3 * (high - low)
    shading = colormaps[SCALE].reversed() if measure == "mean_distance" else colormaps[SCALE]
    return ScalarMappable(PowerNorm(0.5 if skewed else 1, low, high), shading)


def _values(analysis: Analysis, measure: Measure) -> list[float | None]:
    """Give none for a mean distance that cannot be compared with the rest."""
    shown = analysis.main_regions if measure == "mean_distance" else analysis.regions
    values = {region.name: getattr(region, measure) for region in shown}
    return [values.get(name) for name in analysis.map.names]


def _shades(values: Sequence[float | None], scale: ScalarMappable) -> list[ColorType]:
    shades = scale.to_rgba(np.array([value or 0 for value in values])).tolist()
    return [
        FAINT if value is None else tuple(shade)
        for value, shade in zip(values, shades, strict=True)
    ]


def _busiest_first(analysis: Analysis) -> list[int]:
    regions = analysis.regions
    return sorted(range(len(regions)), key=lambda place: -regions[place].betweenness)


def measure_picture(
    analyses: Sequence[Analysis], measure: Measure, titles: Sequence[str] = ()
) -> Picture:
    """Colour one map by a measure, or several side by side on one scale.

    The maps' names are their titles, unless others are given.
    """
    several = len(analyses) > 1
    canvases = [Canvas(each.map, width=7.5 if several else None) for each in analyses]
    scale = _colour_scale([value for each in analyses for value in _values(each, measure)], measure)
    caption = _CAPTIONS[measure]
    if measure == "mean_distance" and any(each.other_pieces or each.dead_ends for each in analyses):
        caption += "\nGrey regions are off the main piece, or dead ends"
    columns = 2 if several else 1
    between_rows = 0.6 if several else 0  # In inches, as are the heights.
    below_map = 0.25 if several else 0
    map_height = max(canvas.height for canvas in canvases)
    row_height = map_height + between_rows
    height = math.ceil(len(analyses) / columns) * row_height + FOOT

    def draw(figure: Figure) -> None:
        for at, (canvas, analysis) in enumerate(zip(canvases, analyses, strict=True)):
            row, column = divmod(at, columns)
            bottom = height - (row + 1) * row_height + below_map
            axes = figure.add_axes(
                (column / columns, bottom / height, 1 / columns, map_height / height)
            )
            canvas.draw(axes, _shades(_values(analysis, measure), scale))
            canvas.label(axes, _busiest_first(analysis))
            if several:
                title = shortened(titles[at] if titles else analysis.map.name, 60)
                axes.set_title(title, pad=20 if canvas.has_key else None)
        colour_key(figure, scale, caption)

    return Picture(draw, canvases[0].width * columns, height)
