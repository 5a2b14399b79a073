"""One map on one pair of axes: its shapes or its network, in given colours, with labels.

crossing  a border between shapes that do not touch, which needs a line
tracks    the borders between each two regions, if few enough to be drawn one by one
coarse    too many regions for detail, so the map is drawn as pixels and without links
"""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType
from shapely.geometry.base import BaseGeometry

from ludometry.drawing.labels import Label, marker_area, place_labels, shortened
from ludometry.drawing.theme import INK, MUTED
from ludometry.maps.drawing.bulk_marks import stamp_dots, strokes
from ludometry.maps.drawing.frame import Frame
from ludometry.maps.drawing.tracks import (
    PLAIN,
    Pen,
    by_route_type,
    cost_text,
    draw_tracks,
    key_above,
    tracks_of,
    unusual_pairs,
    write_costs,
)
from ludometry.maps.geometry import area_of, rings_of, wall_between
from ludometry.maps.network import Pair, Places

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

MOST_DETAILED = 1500
_MOST_LABELS = 400
_MOST_COARSE_LABELS = 15
_MOST_GHOST_LABELS = 9
_MOST_CELLS_NAMED = 100
_CELL_NAME = re.compile(r"x(-?\d{1,12})y(-?\d{1,12})")
_MOST_CROSSINGS = 30
_MOST_TRACKS = 3 * MOST_DETAILED
_MOST_COSTS = 600
_STAR_RADIUS = 7
_LETTERS_AN_INCH = 16
_IMPASSABLE = "#8d93a0"
_HATCH = "xxxx"


def hover_targets(places: Sequence[int], *, coarse: bool) -> Sequence[str | None]:
    """Make the links by which a page knows which region the pointer is over."""
    if coarse or not places:
        return [None]  # Matplotlib's way to say "no links".
    return [f"#region-{place}" for place in places]


def _outline(area: BaseGeometry) -> Path:
    rings = [Path([*ring, ring[0]], closed=True) for ring in rings_of(area)]
    return Path.make_compound_path(*rings)


class Canvas(Frame):
    def __init__(self, board: Map, *, width: float | None = None) -> None:
        super().__init__(board, width)
        self._lacks_lines = False
        self._coarse = self.size > MOST_DETAILED
        self.is_detailed = not self._coarse and len(board.borders) <= _MOST_TRACKS
        self._impassable = {at for at, region in enumerate(board.regions) if region.impassable}
        self._costs: list[Label] = []
        self._lacks_costs = False
        self.has_key = False

    def _is_water(self, place: int) -> bool:
        return self.board.regions[place].terrain == "water"

    @cached_property
    def _areas(self) -> list[BaseGeometry]:
        detail = float((self.high - self.low).max()) / 2000
        return [area_of(region).simplify(detail) for region in self.board.regions]

    @cached_property
    def _outlines(self) -> dict[int, Path]:
        """By place, largest first, because some formats draw an island on top of its sea."""
        by_size = sorted(enumerate(self._areas), key=lambda entry: -entry[1].area)
        return {place: _outline(area) for place, area in by_size if not area.is_empty}

    @cached_property
    def _crossings(self) -> Places:
        """The borders that the shapes do not show, unless there are so many as to hide the map."""
        ones, others = np.array(self._areas, object)[self.pairs.T]
        gap = float((self.high - self.low).max()) / 200
        apart: Places = self.pairs[~shapely.dwithin(ones, others, gap)]
        return apart if len(apart) <= _MOST_CROSSINGS else apart[:0]

    @cached_property
    def tracks(self) -> dict[Pair, list[Border]]:
        return tracks_of(self.board) if self.is_detailed else {}

    def _lined_pairs(self) -> list[Pair]:
        """Between shapes, only crossings and borders unlike the usual one need a line."""
        if not self.has_shapes:
            return list(self.tracks)
        unusual = unusual_pairs(self.tracks)
        crossings = [(one, other) for one, other in self._crossings.tolist()]
        return crossings + unusual if len(unusual) <= _MOST_CROSSINGS else crossings

    def draw(
        self,
        axes: Axes,
        colours: Sequence[ColorType],
        pens: Mapping[Pair, Sequence[Pen]] | None = None,
    ) -> None:
        """Colour the regions. Borders show their route types, unless `pens` gives their tracks."""
        axes.set(xlim=(self.low[0], self.high[0]), ylim=(self.high[1], self.low[1]), aspect=1)
        axes.set_axis_off()
        colours = [_IMPASSABLE if at in self._impassable else it for at, it in enumerate(colours)]
        dots = list(range(self.size))
        if self.has_shapes:
            self._draw_shapes(axes, colours)
            dots = [place for place in dots if place not in self._outlines]
        key = self._draw_borders(axes, pens)
        if self.has_shapes and self.board.walls:
            key["Wall"] = self._draw_walls(axes)
        for water in (False, True):
            self._draw_dots(axes, dots, colours, water=water, ghostly=False)
            self._draw_dots(axes, self.ghosts, colours, water=water, ghostly=True)
        if self._impassable:
            hatch = None if self._coarse else _HATCH
            key["Impassable"] = Patch(facecolor=_IMPASSABLE, edgecolor=INK, hatch=hatch, lw=0.5)
            self._hatch(axes, self._impassable.intersection(dots))
        self.has_key = bool(key)
        if key:
            key_above(axes, key, self.width)

    def _draw_borders(
        self, axes: Axes, pens: Mapping[Pair, Sequence[Pen]] | None
    ) -> dict[str, Artist]:
        """Give the key that they need."""
        key: dict[str, Artist] = {}
        plain = Pen(MUTED, 0.8) if self.has_shapes else Pen(PLAIN, min(1.0, self.radius / 5))
        if not self.is_detailed:
            pairs = self._crossings if self.has_shapes else self.pairs
            self.lines(axes, pairs, plain.colour, plain.width)
        elif pens is None:
            lined = {pair: self.tracks[pair] for pair in self._lined_pairs()}
            pens, key = by_route_type(lined, plain, self._impassable)
        lines = [
            (pair, self.curved(line), pair_pens)
            for pair, pair_pens in (pens or {}).items()
            for line in self.segments(*pair)
        ]
        draw_tracks(axes, [(line, pair_pens) for _, line, pair_pens in lines], self.one_point)
        if not self.has_shapes and not self._coarse:
            self.arrows(axes, self.network.one_way_pairs, MUTED)
        if self.is_detailed and self.board.has_costs:
            costs = [(line, cost_text(self.tracks[pair])) for pair, line, _ in lines]
            shown = costs if len(costs) <= _MOST_COSTS else []
            self._costs = write_costs(axes, shown, self.points, self.radius, self.one_point)
            self._lacks_costs = len(self._costs) < len(costs)
        return key

    def _draw_walls(self, axes: Axes) -> Artist:
        """Give the sign for the key. A white edge keeps a wall in sight on the darkest colour."""
        walls = [wall_between(self._areas[a], self._areas[b]) for a, b in self.board.walls]
        lines = list(map(shapely.get_coordinates, shapely.get_parts(walls)))
        for colour, width, name in (("white", 7, None), (INK, 4, "walls")):
            drawn = LineCollection(lines, colors=colour, linewidths=width, capstyle="round")
            drawn.set(zorder=1.9, gid=name)
            axes.add_collection(drawn, autolim=False)
        return Line2D([], [], color=INK, linewidth=4, solid_capstyle="butt")

    def _hatch(self, axes: Axes, dots: Collection[int]) -> None:
        """Mark the impassable regions, of which these are drawn as dots."""
        if self._coarse:
            return
        outlines = [self._outlines[at] for at in sorted(self._impassable.difference(dots))]
        axes.add_collection(
            PathCollection(outlines, facecolors="none", edgecolors=INK, lw=0, hatch=_HATCH)
        )
        xs, ys = self.points[sorted(dots)].T
        size = marker_area(self.radius)
        axes.scatter(xs, ys, size, "none", edgecolors=INK, lw=0, hatch=_HATCH, zorder=3.1)

    def _draw_shapes(self, axes: Axes, colours: Sequence[ColorType]) -> None:
        places = list(self._outlines)
        shapes = PathCollection(
            list(self._outlines.values()),
            facecolors=[colours[at] for at in places],
            edgecolors=INK,
        )
        shapes.set(
            linewidth=[0.15 if self._is_water(at) or self._coarse else 0.5 for at in places],
            rasterized=self._coarse,
            urls=hover_targets(places, coarse=self._coarse),
        )
        axes.add_collection(shapes)

    def _draw_dots(
        self,
        axes: Axes,
        places: Iterable[int],
        colours: Sequence[ColorType],
        *,
        water: bool,
        ghostly: bool,
    ) -> None:
        """Draw those of the places that are water, as squares, or else the rest, as circles."""
        chosen = [at for at in places if self._is_water(at) == water]
        if not chosen:
            return
        points = self.points[chosen] + self.period if ghostly else self.points[chosen]
        marker, radius = ("s", 0.88 * self.radius) if water else ("o", self.radius)
        if self._coarse:
            shades = {colour: to_rgba(colour) for colour in set(colours)}
            rgba = np.array([shades[colours[at]] for at in chosen])
            stamp_dots(axes, points, rgba, radius, marker)
            return
        edge_style, edge_width = ("--", 1.6) if ghostly else ("-", 0.6)
        dots = axes.scatter(points[:, 0], points[:, 1], marker_area(radius), marker=marker)
        dots.set(
            zorder=3,
            facecolor=[colours[at] for at in chosen],
            edgecolor=INK,
            linewidth=edge_width,
            linestyle=edge_style,
            urls=hover_targets(chosen, coarse=False),
        )

    def lines(
        self, axes: Axes, pairs: Sequence[Pair] | Places, colour: ColorType, width: float
    ) -> None:
        is_crowded = len(pairs) > _MOST_TRACKS
        if is_crowded:
            frame_width = float((self.high - self.low)[0])
            ends = self.straight(np.asarray(pairs))
            segments, is_whole = strokes(ends, frame_width, self.size)
            self._lacks_lines |= not is_whole
        else:
            segments = [self.curved(line) for pair in pairs for line in self.segments(*pair)]
        lines = LineCollection(segments, colors=colour, linewidths=width, zorder=2)
        lines.set_rasterized(is_crowded)
        axes.add_collection(lines, autolim=False)

    def arrows(
        self, axes: Axes, pairs: Sequence[Pair], colour: ColorType, width: float = 1
    ) -> None:
        if len(pairs) > MOST_DETAILED:
            self.lines(axes, pairs, colour, width / 2)
            return
        gap = 2 if self.has_shapes else self.radius + 1
        style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": gap, "shrinkB": gap}
        for line in (segment for pair in pairs for segment in self.segments(*pair)):
            start, end = line
            style["connectionstyle"] = f"arc3,rad={-self.bend(line)}"
            arrow = axes.annotate(
                "", tuple(end), tuple(start), arrowprops=style, annotation_clip=False, zorder=2.5
            )
            if arrow.arrow_patch:
                arrow.arrow_patch.set_clip_box(axes.bbox)

    def label(
        self,
        axes: Axes,
        order: Iterable[int],
        texts: Mapping[int, str] | None = None,
        starred: Sequence[int] = (),
        note: str = "",
    ) -> None:
        """Name the regions, first come first served. The `note` opens the footnote."""
        texts = texts or {}
        names = self.board.names
        radius = 0.0 if self.has_shapes else self.radius
        if landmarks := self._landmarks():
            order = (at for at in order if at in landmarks or at in texts or at in starred)
        most = _MOST_COARSE_LABELS if self._coarse and not landmarks else _MOST_LABELS
        chosen = list(order)[:most]
        labels = []
        for place in chosen:
            x, y = self.points[place]
            clearance = max(radius, _STAR_RADIUS) if place in starred else radius
            labels.append(Label(texts.get(place, names[place]), x, y, clearance))
        for place in self.ghosts[:_MOST_GHOST_LABELS]:
            x, y = self.points[place] + self.period
            labels.append(Label(names[place], x, y, radius))
        reach = 1 if self.has_shapes else 3
        left_out = place_labels(axes, labels, size=self.font_size, reach=reach, avoid=self._costs)
        all_named = bool(landmarks) or (not left_out and len(chosen) == self.size)
        naming = "Cells are named by column and row." if landmarks else ""
        footnote = " ".join(filter(None, [note, naming, self._footnote(all_named=all_named)]))
        footnote = textwrap.fill(footnote, int(_LETTERS_AN_INCH * self.width))
        axes.text(0, 0, footnote, transform=axes.transAxes, va="top", color=MUTED, size=8)

    def _landmarks(self) -> set[int]:
        """On a large grid, pick cells at even steps. Their names give away all the others."""
        if not self.has_shapes or self.size <= _MOST_CELLS_NAMED:
            return set()
        cells = list(filter(None, map(_CELL_NAME.fullmatch, self.board.names)))
        if len(cells) < self.size:
            return set()
        step = 5 * math.ceil(math.sqrt(self.size) / 40)
        return {
            at for at, cell in enumerate(cells) if all(int(n) % step == 0 for n in cell.groups())
        }

    def _footnote(self, *, all_named: bool) -> str:
        notes = []
        if not self.has_shapes and any(map(self._is_water, range(self.size))):
            notes.append("Squares are water.")
        if self.ghosts:
            notes.append("The map wraps: dashed regions repeat those on the left.")
        if self._costs:
            notes.append(
                f"Numbers on borders are costs{', where they fit' if self._lacks_costs else ''}."
            )
        if self._lacks_lines:
            notes.append("The longest borders are left out, as they would hide the rest.")
        if not all_named:
            notes.append("Names with no room are left out.")
        return " ".join(notes)


FOOT = 0.9  # In inches.


def map_axes(figure: Figure) -> Axes:
    """Add axes that leave the figure's foot free for a key."""
    foot = FOOT / figure.get_figheight()
    return figure.add_axes((0, foot, 1, 1 - foot))


def colour_key(figure: Figure, scale: ScalarMappable, caption: str) -> Axes:
    width, height = figure.get_size_inches()
    bar = figure.add_axes((0.5 - 2 / width, 0.45 / height, 4 / width, 0.12 / height))
    figure.colorbar(scale, cax=bar, orientation="horizontal", label=caption, ticks=MaxNLocator(4))
    return bar


def legend(axes: Axes, colours: dict[str, str]) -> None:
    keys = [Patch(color=colour) for colour in colours.values()]
    titles = [f" {shortened(title, 44)}" for title in colours]  # A leading _ would hide the entry.
    below = -0.25 / (axes.figure.get_figure(root=True) or Figure()).get_figheight()
    axes.legend(
        keys,
        titles,
        loc="upper center",
        bbox_to_anchor=(0.5, below),
        ncols=4 if len(keys) == 4 else 3,
    )
