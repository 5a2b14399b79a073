"""Win chances at each level of skill, with their 95% intervals, and what counts as a good game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple

from ludometry.core.data import NOT_IN_JSON, Data, in_json
from ludometry.core.estimate import Estimate, as_percent, estimate_chance
from ludometry.core.view import Table

Interval = tuple[float, float]
CASUAL, SKILLED = LEVELS = ("casual", "skilled")
ANY_LEVEL = "any"
"""The one level of a game that takes no skill."""
EARLY_ROUNDS = 3
MOST_OUT_EARLY = 0.25
GOOD_GAP = 0.15
GOOD_GAP_HELD_OUT = 0.3
_MOST_DRAWS = 0.5


class Gap(NamedTuple):
    gap: float
    gap_interval: Interval

    @classmethod
    def of(cls, gap: Estimate) -> "Gap":
        return cls(gap.value, _interval(gap))


@dataclass(frozen=True)
class Chances(Data):
    """How often each player won, with a shared win in equal parts. If the game tells, also how
    often somebody was out within three rounds, and how many rounds a game lasted. `draws` is how
    often all shared the win, if they ever did.
    """

    wins: tuple[float, ...] = field(metadata=NOT_IN_JSON)
    out_early: Estimate | None = None
    rounds: Estimate | None = None
    draws: Estimate | None = None

    @property
    @in_json()
    def games(self) -> int:
        return round(sum(self.wins))

    @property
    def each(self) -> list[Estimate]:
        return [estimate_chance(won, self.games) for won in self.wins]

    @property
    @in_json("win_chances")
    def values(self) -> list[float]:
        return [won / self.games for won in self.wins]

    @property
    def gap(self) -> Estimate:
        """The highest chance minus the lowest.

        That is the largest of all differences, so Bonferroni's joint intervals for those bound it.
        Half a win is added to each player for the variance, after Agresti and Min (2005).

        >>> print(Chances((620, 380)).gap)
        0.24 ± 0.07
        """
        z = NormalDist().inv_cdf(1 - 0.025 / comb(len(self.wins), 2))
        low = high = 0.0
        for one, other in permutations(self.wins, 2):
            difference = (one - other) / self.games
            padded = self.games + 2
            variance = ((one + other + 1) / padded - ((one - other) / padded) ** 2) / padded
            low = max(low, difference - z * sqrt(variance))
            high = max(high, difference + z * sqrt(variance))
        return Estimate(
            (max(self.wins) - min(self.wins)) / self.games, low, min(high, 1), self.games
        )

    @property
    @in_json()
    def intervals(self) -> list[Interval]:
        return list(map(_interval, self.each))

    @property
    @in_json("")
    def _gap_figures(self) -> Gap:
        return Gap.of(self.gap)

    def extremes(self, names: Sequence[str]) -> tuple[str, str]:
        """Name the player who won most, and the one who won least. They are never the same."""
        ranked = sorted(zip(self.wins, names, strict=True), key=lambda each: -each[0])
        return ranked[0][1], ranked[-1][1]


Levels = Mapping[str, Chances]


def worse_level(levels: Levels) -> str:
    """Name the level with the larger gap."""
    return max(levels, key=lambda level: levels[level].gap.value)


def worse(levels: Levels) -> Chances:
    return levels[worse_level(levels)]


def out_early(levels: Levels) -> Estimate | None:
    """Give the share of games with an early knock-out, at the level that has most."""
    told = [each.out_early for each in levels.values() if each.out_early]
    return max(told, key=lambda share: share.value, default=None)


def too_many_draws(levels: Levels) -> str:
    """Say so if most games have no winner, since the chances are then even on any map."""
    most = max(each.draws.value if each.draws else 0 for each in levels.values())
    return f"{most:.0%} of games are a draw, which hides any lead." * (most > _MOST_DRAWS)


def shortfall(levels: Levels, most_out: float) -> float:
    """Add to the worse gap the share of early knock-outs beyond the limit."""
    out = out_early(levels)
    return worse(levels).gap.value + (max(0, out.value - most_out) if out else 0)


def is_good(levels: Levels, outsider: Chances | None, most_out: float, end: str = "value") -> bool:
    """Say whether the figures, or one `end` of their intervals, make a good game."""
    limits = [(each.gap, GOOD_GAP) for each in levels.values()]
    limits += [(each.out_early, most_out) for each in levels.values() if each.out_early]
    limits += [(outsider.gap, GOOD_GAP_HELD_OUT)] if outsider else []
    return all(getattr(figure, end) <= limit for figure, limit in limits)


def in_play(level: str) -> str:
    return "" if level == ANY_LEVEL else f" in {level} play"


def chances_table(labels: Sequence[str], before: Levels, after: Levels | None = None) -> Table:
    """Give a column to each level, or to each level before and after a change."""
    stages = {"": before} if after is None else {" before": before, " after": after}
    columns = {
        f"{'Wins' if level == ANY_LEVEL else level.capitalize()}{when}": levels[level]
        for level in before
        for when, levels in stages.items()
    }
    each = list(columns.values())
    cells = zip(labels, *(map(as_percent, it.each) for it in each), strict=True)
    rows = [*cells, ("Gap", *(gap_text(it.gap) for it in each))]
    if outs := [as_percent(it.out_early) for it in each if it.out_early]:
        rows.append((f"Somebody out by round {EARLY_ROUNDS}", *outs))
    if any(it.draws for it in each):
        rows.append(
            ("Draws", *(as_percent(it.draws or estimate_chance(0, it.games)) for it in each))
        )
    if lengths := [str(it.rounds) for it in each if it.rounds]:
        rows.append(("Rounds", *lengths))
    rows.append(("Games", *(f"{it.games:,}" for it in each)))
    return Table(("Start", *columns), [row for row in rows if len(row) > len(each)])


def gap_text(gap: Estimate) -> str:
    return f"{gap.value:.2f} ({gap.low:.2f}-{gap.high:.2f})"


def _interval(estimate: Estimate) -> Interval:
    return estimate.low, estimate.high


def knock_outs(share: Estimate) -> str:
    return f"somebody is out by round {EARLY_ROUNDS} in {share.value:.0%} of games"
