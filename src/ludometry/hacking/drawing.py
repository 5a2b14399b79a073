"""The chart of a tournament."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES
from ludometry.hacking.solver.strategies import STRATEGIES

if TYPE_CHECKING:
    from ludometry.hacking.practice.tournaments import Heat, Tournament


def tournament_picture(found: Tournament) -> Picture:
    """Plot wins against the words' length, with a panel for each number of words."""
    counts = sorted({heat.count for heat in found.heats})
    columns = min(3, len(counts))
    rows = math.ceil(len(counts) / columns)

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for at, count in enumerate(counts, 1):
            first = figure.axes[0] if figure.axes else None
            axes = figure.add_subplot(rows, columns, at, title=f"{count} words", sharey=first)
            _plot_wins(axes, [heat for heat in found.heats if heat.count == count])
        figure.legend(
            *figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5
        )

    return Picture(draw, max(7, 3.8 * columns), 3.8 * rows + 0.4)


def _plot_wins(axes: Axes, heats: list[Heat]) -> None:
    heats = sorted(heats, key=lambda heat: heat.length)
    lengths = [heat.length for heat in heats]
    for name, colour, marker in zip(STRATEGIES, CATEGORIES, "os^Dx", strict=False):
        chances = [heat.strategies[name].win_chance for heat in heats]
        values = [each.value for each in chances]
        margins = [each.high - each.value for each in chances]
        axes.errorbar(lengths, values, margins, color=colour, marker=marker, ms=4, label=name)
    axes.set(xlabel="Letters", ylabel="Wins, with 95% intervals", xticks=lengths)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
