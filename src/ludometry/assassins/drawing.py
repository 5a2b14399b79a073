"""Pictures of designs, and of how they play."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ludometry.core.estimate import Estimate
from ludometry.core.words import counted
from ludometry.drawing.labels import shortened
from ludometry.drawing.picture import Picture
from ludometry.drawing.theme import CATEGORIES, INK, MUTED

if TYPE_CHECKING:
    from ludometry.assassins.designs.design import Design
    from ludometry.assassins.play.forecast import Forecast
    from ludometry.assassins.play.recommendation import Recommendation
    from ludometry.assassins.play.simulation_result import Simulation

_MOST_WITH_ARROWS = 60
_MOST_LABELLED = 300
_MOST_DRAWN = 2000
_POINTS_IN_A_BAND = 500


def design_picture(design: Design, names: Sequence[str] | None = None) -> Picture:
    """Draw the seats round a table, with seat 0's targets in bold."""
    seats = design.players
    is_labelled = seats <= _MOST_LABELLED
    side = max(7.5, seats / 12) if is_labelled else 7.5

    def draw(figure: Figure) -> None:
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
        axes.set_axis_off()
        shown = range(0, seats, math.ceil(seats / _MOST_DRAWN))
        for column in range(design.targets_each):
            _draw_arcs(axes, design, column, shown)
        xs, ys = zip(*(_point(seat, seats) for seat in shown), strict=True)
        axes.scatter(xs, ys, s=min(30, 3000 / seats), c=INK, zorder=3)
        if is_labelled:
            for seat in range(seats):
                _label_seat(axes, seat, seats, shortened(names[seat]) if names else str(seat))
        keys = [Line2D([], [], color=colour, lw=2) for colour in CATEGORIES[: design.targets_each]]
        titles = [f"Target {number}" for number in range(1, len(keys) + 1)]
        edge = 0.14 if names else 0.0
        axes.legend(keys, titles, loc="upper center", ncols=5, bbox_to_anchor=(0.5, 0.04 - edge))
        axes.set_title(design.headline(), y=0.96 + edge, loc="center", color=MUTED, wrap=True)

    return Picture(draw, side, side)


def _point(seat: int, seats: int, radius: float = 1.0) -> tuple[float, float]:
    angle = 2 * math.pi * seat / seats
    return radius * math.sin(angle), radius * math.cos(angle)


def _draw_arcs(axes: Axes, design: Design, column: int, shown: range) -> None:
    """Draw one target of each seat. In a large game, all but seat 0's are faint lines."""
    seats = design.players
    colour = CATEGORIES[column % len(CATEGORIES)]
    arcs = [(_point(seat, seats), _point(design.targets[seat][column], seats)) for seat in shown]
    if seats > _MOST_WITH_ARROWS:
        axes.add_collection(LineCollection(arcs, colors=colour, lw=0.5, alpha=0.3))
        arcs = arcs[:1]
    for seat, (start, end) in enumerate(arcs):
        arrow = FancyArrowPatch(start, end, arrowstyle="-|>", mutation_scale=12)
        arrow.set(color=colour, lw=0.9 if seat else 2.4, alpha=0.45 if seat else 1)
        arrow.set_connectionstyle("arc3,rad=0.12")
        arrow.shrinkA = arrow.shrinkB = 4
        axes.add_patch(arrow)


def _label_seat(axes: Axes, seat: int, seats: int, label: str) -> None:
    outwards = 90 - 360 * seat / seats
    is_on_left = 2 * seat > seats
    axes.text(
        *_point(seat, seats, radius=1.04),
        label,
        rotation=outwards + 180 if is_on_left else outwards,
        rotation_mode="anchor",
        ha="right" if is_on_left else "left",
        va="center",
    )


def _band(
    axes: Axes, xs: Sequence[float], estimates: Sequence[Estimate], colour: str, **style: Any
) -> None:
    axes.plot(xs, [each.value for each in estimates], color=colour, **style)
    lows, highs = [each.low for each in estimates], [each.high for each in estimates]
    axes.fill_between(xs, lows, highs, color=colour, alpha=0.2, lw=0)


def _thinned_band(axes: Axes, estimates: Sequence[Estimate], colour: str, **style: Any) -> None:
    step = max(1, len(estimates) // _POINTS_IN_A_BAND)
    _band(axes, range(0, len(estimates), step), estimates[::step], colour, **style)


def simulation_picture(simulations: Sequence[Simulation]) -> Picture:
    """Set designs side by side: clean kills, targets over the game, and wins by seat."""

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        panels = figure.subplot_mosaic("aa;bc", height_ratios=[0.6 + 0.3 * len(simulations), 3])
        clean, course, seats = panels.values()
        for at, each in enumerate(simulations):
            colour = CATEGORIES[at % len(CATEGORIES)]
            mean = each.clean_kills
            name = f"{chr(ord('A') + at)}: {shortened(each.design.description, 70)}"
            bar = clean.barh(-at, mean.value, xerr=mean.high - mean.value, color=colour)
            clean.bar_label(bar, [f"{mean.value:.1f}   {name}"], padding=6)
            _thinned_band(course, each.valid_targets, colour)
            _thinned_band(seats, each.win_chances, colour, lw=0.8)
        clean.set(title="Clean kills before a target is wasted", yticks=[])
        clean.set_xlim(0, 2.3 * max(each.clean_kills.high for each in simulations) or 1)
        course.set(title="Valid targets per live player", xlabel="Kills", ylim=(0, None))
        seats.set(title="Chance to win, with 95% bands", xlabel="Seat", ylim=(0, None))
        seats.yaxis.set_major_formatter(PercentFormatter(1))

    return Picture(draw, 10, 4.6 + 0.3 * len(simulations))


def forecast_picture(forecast: Forecast) -> Picture:
    """Follow a slow, a usual and a keen field from one round's end to the next."""
    season = forecast.season
    everyone = Estimate(season.teams, season.teams, season.teams, forecast.games)
    never = Estimate(0, 0, 0, forecast.games)
    numbers = range(forecast.rounds_shown + 2)
    days = [number * season.round_days for number in numbers]

    def by_round(estimates: Sequence[Estimate]) -> list[Estimate]:
        return [estimates[min(number, len(estimates) - 1)] for number in numbers]

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        figure.suptitle(f"{forecast.headline}, if all kill at a steady rate", color=MUTED)
        left, over = figure.subplots(1, 2, sharex=True)
        for each, colour, marker in zip(forecast.scenarios, CATEGORIES, "os^", strict=False):
            label = f"{each.name.title()}: {counted(each.kill_rate, 'kill')} a week each"
            style = {"marker": marker, "ms": 4, "markevery": 1 + len(days) // 30, "label": label}
            _band(left, days, by_round([everyone, *each.teams_left]), colour, **style)
            _band(over, days, by_round([never, *each.over_chances]), colour, **style)
        left.set(title="Mean number of teams left", ylim=(0, None))
        over.set(title="Games that are over", ylim=(0, 1.02))
        over.yaxis.set_major_formatter(PercentFormatter(1))
        for axes in (left, over):
            axes.set(xlabel="Days, at each round's end", xticks=days[:: 1 + len(days) // 12])
            axes.grid()
        left.legend()

    return Picture(draw, 10, 4)


def trade_picture(recommendation: Recommendation) -> Picture:
    options = recommendation.options
    counts = range(1, len(options) + 1)

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        trade, pace = figure.subplots(1, 2)
        stuck = [each.blocked for each in options]
        wasted = [each.wasted for each in options]
        _band(
            trade, counts, stuck, CATEGORIES[0], marker="o", label="Attackers with no open target"
        )
        _band(trade, counts, wasted, CATEGORIES[1], marker="s", label="Kills that waste a target")
        _band(pace, counts, [each.duration for each in options], CATEGORIES[2], marker="o")
        for axes, title in ((trade, "The trade"), (pace, "Length of the game in time")):
            axes.axvline(recommendation.targets, color=MUTED, ls=":")
            axes.set(
                title=title, xlabel="Targets each (dotted: advised)", xticks=counts, ylim=(0, None)
            )
        trade.yaxis.set_major_formatter(PercentFormatter(1))
        trade.legend()

    return Picture(draw, 10, 3.8)


def atlas_picture(entries: Sequence[Mapping[str, str | float]]) -> Picture:
    counts = sorted({int(entry["targets"]) for entry in entries})
    columns = min(3, len(counts))
    rows = math.ceil(len(counts) / columns)

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        for at, count in enumerate(counts, 1):
            axes = figure.add_subplot(rows, columns, at, title=f"{counted(count, 'target')} each")
            own = [entry for entry in entries if entry["targets"] == count]
            _plot_clean_kills(axes, own, "best", fmt="o", color=CATEGORIES[0], label="Best by play")
            _plot_clean_kills(
                axes, own, "circulant", fmt="x", color=CATEGORIES[1], label="Lowest score"
            )
            axes.set(xlabel="Players", ylabel="Mean clean kills", ylim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid()
        figure.axes[0].legend()

    return Picture(draw, max(7, 3.8 * columns), 3.6 * rows)


def _plot_clean_kills(
    axes: Axes, entries: Sequence[Mapping[str, str | float]], kind: str, **style: Any
) -> None:
    sizes = [int(entry["players"]) for entry in entries]
    means = [float(entry[f"{kind}_clean_kills"]) for entry in entries]
    highs = [float(entry[f"{kind}_clean_kills_high"]) for entry in entries]
    margins = [high - mean for mean, high in zip(means, highs, strict=True)]
    axes.errorbar(sizes, means, margins, ms=3.5, **style)
