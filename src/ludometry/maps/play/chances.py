"""Win chances and their gap, with 95% intervals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import comb, sqrt
from statistics import NormalDist
from typing import Any

from ludometry.core.estimate import Estimate, as_percent, estimate_chance
from ludometry.core.view import Table


@dataclass(frozen=True)
class Chances:
    """How often each player won."""

    wins: tuple[int, ...]

    @classmethod
    def of(cls, wins: Iterable[int]) -> "Chances":
        return cls(tuple(map(int, wins)))

    @property
    def games(self) -> int:
        return sum(self.wins)

    @property
    def each(self) -> list[Estimate]:
        return [estimate_chance(won, self.games) for won in self.wins]

    @property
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

    def to_dict(self) -> dict[str, Any]:
        return {
            "win_chances": self.values,
            "intervals": list(map(interval, self.each)),
            "gap": self.gap.value,
            "gap_interval": interval(self.gap),
            "games": self.games,
        }

    def extremes(self, names: Sequence[str]) -> tuple[str, str]:
        """Name the player who won most, and the one who won least. They are never the same."""
        ranked = sorted(zip(self.wins, names, strict=True), key=lambda each: -each[0])
        return ranked[0][1], ranked[-1][1]


def chances_table(labels: Sequence[str], before: Chances, after: Chances | None = None) -> Table:
    stages = {"Wins": before} if after is None else {"Wins before": before, "Wins after": after}
    columns = [list(map(as_percent, chances.each)) for chances in stages.values()]
    return Table(("Start", *stages), list(zip(labels, *columns, strict=True)))


def gap_text(gap: Estimate) -> str:
    return f"{gap.value:.2f} ({gap.low:.2f}-{gap.high:.2f})"


def interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]
