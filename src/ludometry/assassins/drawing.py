"""Pictures of designs."""

import math
from collections.abc import Sequence

from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from ludometry.assassins.design import Design
from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, INK, MUTED

_MOST_LABELLED = 300
_MOST_DRAWN = 2000


def design_picture(design: Design, names: Sequence[str] | None = None) -> Picture:
    """Draw the seats round a table, with seat 0's targets in bold."""
    seats = design.players
    side = 7.5 if seats <= 90 or seats > _MOST_LABELLED else seats / 12

    def at(seat: int, radius: float = 1.0) -> tuple[float, float]:
        angle = 2 * math.pi * seat / seats
        return radius * math.sin(angle), radius * math.cos(angle)

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
        axes.set_axis_off()
        shown = range(0, seats, math.ceil(seats / _MOST_DRAWN))
        for column in range(design.targets_each):
            colour = CATEGORIES[column % len(CATEGORIES)]
            arcs = [(at(seat), at(design.targets[seat][column])) for seat in shown]
            if seats > 60:
                axes.add_collection(LineCollection(arcs, colors=colour, lw=0.5, alpha=0.3))
            for seat, (start, end) in enumerate(arcs if seats <= 60 else arcs[:1]):
                arrow = FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=12)
                arrow.set(color=colour, lw=0.9 if seat else 2.4, alpha=0.45 if seat else 1)
                arrow.set_connectionstyle("arc3,rad=0.12")
                arrow.shrinkA = arrow.shrinkB = 4
                axes.add_patch(arrow)
        xs, ys = zip(*map(at, shown), strict=True)
        axes.scatter(xs, ys, s=min(30, 3000 / seats), c=INK, zorder=3)
        for seat in range(seats if seats <= _MOST_LABELLED else 0):
            turn, left = 90 - 360 * seat / seats, 2 * seat > seats
            axes.text(
                *at(seat, 1.04),
                shortened(names[seat]) if names else str(seat),
                rotation=turn + 180 * left,
                rotation_mode="anchor",
                ha="right" if left else "left",
                va="center",
            )
        keys = [Line2D([], [], color=colour, lw=2) for colour in CATEGORIES[: design.targets_each]]
        titles = [f"Target {number}" for number in range(1, len(keys) + 1)]
        edge = 0.14 if names else 0.0
        axes.legend(keys, titles, loc="upper center", ncols=5, bbox_to_anchor=(0.5, 0.04 - edge))
        axes.set_title(design._headline(), y=0.96 + edge, loc="center", color=MUTED, wrap=True)

    return Picture(draw, side, side)
