"""How borders look: a pen for each route type, a line for each parallel route, and their costs.

track  one border as drawn; two regions that share several have their tracks side by side
pen    the colour, width and dashes of a track; widths are in printer's points
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, cycle
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.typing import ColorType, LineStyleType

from ludometry.drawing.labels import Label, shortened
from ludometry.drawing.theme import CATEGORIES, FAINT, INK, MUTED
from ludometry.maps.network import Floats, Pair

if TYPE_CHECKING:
    from ludometry.maps.model import Border, Map

PLAIN = "#aab1bd"
_PAINTS = {
    "red": "#d7301f",
    "orange": "#f28e1c",
    "yellow": "#e8c500",
    "green": "#2e9e44",
    "blue": "#1f6fd0",
    "purple": "#9c4dc4",
    "pink": "#e86fb4",
    "brown": "#8c5a2b",
    "black": "#111111",
    "white": "#ffffff",
    "grey": PLAIN,
}
_OTHER_NAMES = {"gray": "grey", "any": "grey", "wild": "grey", "violet": "purple"}
_INITIALS = {name[0]: name for name in ("red", "orange", "yellow", "green", "blue", "purple")}
_INITIALS |= {"w": "white", "k": "black", "x": "grey"}
_FEWEST_INITIALS = 4  # Fewer letters, such as B and R, may as well be bus and rail.
_DASHES: tuple[LineStyleType, ...] = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
_GAP = 1.3  # Between parallel tracks.
_COST_SIZE = 6.5
_COST_SPOTS = (0.5, 0.4, 0.6, 0.3, 0.7)  # Along a border, in the order in which they are tried.


@dataclass(frozen=True)
class Pen:
    colour: ColorType
    width: float
    dashes: LineStyleType = "solid"

    @property
    def needs_edge(self) -> bool:
        """Say whether it would be lost on white paper."""
        return min(to_rgb(self.colour)) > 0.9

    def sample(self) -> Line2D:
        """Give a short line for a key."""
        line = Line2D([], [], color=self.colour, linewidth=self.width, linestyle=self.dashes)
        if self.needs_edge:
            line.set_path_effects([withStroke(linewidth=self.width + 1, foreground=MUTED)])
        return line


def tracks_of(board: Map) -> dict[Pair, list[Border]]:
    """Group the borders by their regions, the lower place first."""
    tracks: dict[Pair, list[Border]] = {}
    for border in board.borders:
        ends = board.places[border.source], board.places[border.target]
        tracks.setdefault((min(ends), max(ends)), []).append(border)
    return tracks


def unusual_pairs(tracks: Mapping[Pair, Sequence[Border]]) -> list[Pair]:
    """List the neighbours whose tracks differ from the commonest in number, type or cost."""
    looks = {
        pair: tuple((border.kind, border.cost) for border in borders)
        for pair, borders in tracks.items()
    }
    counts = Counter(looks.values())
    usual = max(counts, key=counts.__getitem__, default=None)
    return [pair for pair, look in looks.items() if look != usual]


def colour_names(kinds: Collection[str]) -> dict[str, str]:
    """Give the colour that each route type names, in full or, if all do so, by its initial."""
    spelt = {kind: kind.strip().lower() for kind in kinds}
    if len(kinds) >= _FEWEST_INITIALS and all(word in _INITIALS for word in spelt.values()):
        return {kind: _INITIALS[word] for kind, word in spelt.items()}
    named = {kind: _OTHER_NAMES.get(word, word) for kind, word in spelt.items()}
    return {kind: name for kind, name in named.items() if name in _PAINTS}


def route_pens(borders: Sequence[Border], plain: Pen) -> dict[str | None, Pen]:
    """Choose a pen for each route type, commonest first. Rare types may go without.

    A type that names a colour gets it. Borders of no type, or else of the commonest, stay plain.
    """
    kinds = [kind for kind, _ in Counter(border.kind for border in borders).most_common()]
    colours = colour_names([kind for kind in kinds if kind])
    usual = None if None in kinds or colours or not kinds else kinds[0]
    spare = zip(CATEGORIES, cycle(_DASHES[1:] if colours else _DASHES), strict=False)
    pens: dict[str | None, Pen] = {}
    for kind in kinds:
        if kind == usual:
            pens[kind] = plain
        elif kind in colours:
            pens[kind] = Pen(_PAINTS[colours[kind]], 1.8 * plain.width)
        elif style := next(spare, None):
            colour, dashes = style
            pens[kind] = Pen(colour, 1.4 * plain.width, dashes)
    return pens


def by_route_type(
    tracks: Mapping[Pair, Sequence[Border]], plain: Pen, impassable: Set[int]
) -> tuple[dict[Pair, list[Pen]], dict[str, Artist]]:
    """Give each track the pen of its type, and make the key. Those that lead nowhere are faint."""
    by_kind = route_pens(list(chain.from_iterable(tracks.values())), plain)
    closed = Pen(FAINT, plain.width, "dotted")
    pens = {
        pair: [by_kind.get(border.kind, plain) for border in borders]
        if impassable.isdisjoint(pair)
        else [closed]
        for pair, borders in tracks.items()
    }
    return pens, {_route_title(kind): pen.sample() for kind, pen in by_kind.items() if kind}


def _route_title(kind: str) -> str:
    """Alone, a type such as "land" could as well be a region's."""
    return shortened(kind, 20) + ("" if "route" in kind.lower() else " route")


def key_above(axes: Axes, key: Mapping[str, Artist], width: float) -> None:
    """The foot of a picture is kept for the key to the regions' colours."""
    column_width = 0.5 + 0.07 * max(map(len, key))
    legend = Legend(
        axes,
        list(key.values()),
        [f" {title}" for title in key],  # A leading _ would hide the entry.
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=max(1, int(width / column_width)),
        fontsize=8,
        borderaxespad=0,
        handletextpad=0.3,
        columnspacing=1.4,
    )
    axes.add_artist(legend).set_clip_on(False)


def draw_tracks(axes: Axes, lines: Sequence[tuple[Floats, Sequence[Pen]]], point: float) -> None:
    """Draw each line once with each of its pens, side by side. `point` is one in map units."""
    strokes: list[tuple[Floats, Pen]] = []
    for line, pens in lines:
        along = line[-1] - line[0]
        sideways = point * np.array([along[1], -along[0]]) / (np.hypot(*along) or 1)
        lanes = np.array([pen.width + _GAP for pen in pens])
        middles = np.cumsum(lanes) - lanes / 2 - lanes.sum() / 2
        for pen, middle in zip(pens, middles, strict=True):
            if pen.needs_edge:
                strokes.append((line + middle * sideways, Pen(MUTED, pen.width + 1)))
            strokes.append((line + middle * sideways, pen))
    collection = LineCollection(
        [line for line, _ in strokes],
        colors=[pen.colour for _, pen in strokes],
        linewidths=[pen.width for _, pen in strokes],
        linestyles=[pen.dashes for _, pen in strokes] or "solid",
        zorder=2,
    )
    axes.add_collection(collection, autolim=False)


def cost_text(borders: Sequence[Border]) -> str:
    """Give the costs of parallel routes, each once, as "3" or "2/5"."""
    costs = sorted({border.cost for border in borders})
    return "/".join(f"{cost:.0f}" if 100 <= cost < 1e6 else f"{cost:.3g}" for cost in costs)


def write_costs(
    axes: Axes, costs: Sequence[tuple[Floats, str]], dots: Floats, radius: float, point: float
) -> list[Label]:
    """Write each cost on its line, clear of the dots and of each other; give those that fit."""
    centres, radii = dots, np.full(len(dots), radius)
    written = []
    for line, text in costs:
        half = _COST_SIZE * max(0.65, 0.36 * len(text))
        for spot in _spots(line):
            if (np.hypot(*(centres - spot).T) / point > radii + half + 1).all():
                centres, radii = np.vstack([centres, spot]), np.append(radii, half)
                written.append(Label(text, spot[0], spot[1], half))
                break
    paper = {"boxstyle": "round,pad=0.12,rounding_size=0.5", "fc": "white", "ec": "none"}
    for cost in written:
        axes.text(
            cost.x,
            cost.y,
            cost.text,
            size=_COST_SIZE,
            color=INK,
            ha="center",
            va="center_baseline",
            bbox=paper,
            zorder=2.7,
            clip_on=True,
        )
    return written


def _spots(line: Floats) -> Floats:
    stops = np.linspace(0, 1, len(line))
    return np.column_stack([np.interp(_COST_SPOTS, stops, axis) for axis in line.T])
