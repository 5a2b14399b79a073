"""What playing a map out shows. Every figure is simulated, and has its 95% interval.

The web app describes these results as it starts, so nothing that this imports may load Numba.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from math import comb, sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from ludometry.core.data import INLINE, NOT_IN_JSON, Data, in_json, key
from ludometry.core.estimate import Estimate, as_percent, estimate_chance
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, listed
from ludometry.maps.editing import edited
from ludometry.maps.fairness.sides import MOST_PLAYERS
from ludometry.maps.model import Map
from ludometry.maps.play.game.styles import HELD_OUT_STYLE

Interval = tuple[float, float]
_MOST_ROWS = 15


class Gap(NamedTuple):
    gap: float
    gap_interval: Interval

    @classmethod
    def of(cls, gap: Estimate) -> "Gap":
        return cls(gap.value, _interval(gap))


@dataclass(frozen=True)
class Chances(Data):
    """How often each player won."""

    wins: tuple[int, ...] = field(metadata=NOT_IN_JSON)

    @classmethod
    def of(cls, wins: Iterable[int]) -> "Chances":
        return cls(tuple(map(int, wins)))

    @property
    @in_json()
    def games(self) -> int:
        return sum(self.wins)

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


def chances_table(labels: Sequence[str], before: Chances, after: Chances | None = None) -> Table:
    stages = {"Wins": before} if after is None else {"Wins before": before, "Wins after": after}
    columns = [list(map(as_percent, chances.each)) for chances in stages.values()]
    return Table(("Start", *stages), list(zip(labels, *columns, strict=True)))


def gap_text(gap: Estimate) -> str:
    return f"{gap.value:.2f} ({gap.low:.2f}-{gap.high:.2f})"


def _interval(estimate: Estimate) -> Interval:
    return estimate.low, estimate.high


@dataclass(frozen=True)
class EarlyHold:
    """How often a continent's bonus was first paid early, and how often that player then won."""

    continent: str = field(metadata=key("name"))
    bonus: float = field(metadata=NOT_IN_JSON)
    held: Estimate = field(metadata=key("held_early"))
    wins: Estimate | None = field(metadata=key("holder_wins"))


class PlayedStart(NamedTuple):
    name: str
    label: str
    homes: tuple[str, ...]
    win_chance: float
    interval: Interval


@dataclass(frozen=True, repr=False)
class Playtest(Result):
    """All figures are of `games` with mixed styles, but for `alone`: the chances when every player
    has the same style. `fighting` is the armies lost a game in attacks on each region, neutrals
    apart. A game is early until `early_round`, a third of the way through the median game.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    starts: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    homes: tuple[tuple[str, ...], ...] = field(metadata=NOT_IN_JSON)
    chances: Chances = field(metadata=NOT_IN_JSON)
    alone: dict[str, Chances] = field(metadata=key("styles"))
    first_mover: Estimate
    rounds: Estimate
    stalemates: Estimate
    early_round: int
    continents: tuple[EarlyHold, ...]
    fighting: dict[str, Estimate]
    model: str

    @property
    @in_json()
    def games(self) -> int:
        return self.chances.games

    @property
    def win_chances(self) -> list[Estimate]:
        return self.chances.each

    @property
    def gap(self) -> Estimate:
        return self.chances.gap

    @property
    @in_json()
    def disagreement(self) -> float:
        """The most by which two styles differ on one start's chance. Luck adds a little to it."""
        return float(np.ptp([each.values for each in self.alone.values()], axis=0).max())

    def __repr__(self) -> str:
        return f"<Playtest of {self.map!r}>"

    @property
    @in_json("starts")
    def _played_starts(self) -> list[PlayedStart]:
        homes = self.homes or [()] * len(self.starts)
        values, intervals = self.chances.values, self.chances.intervals
        return list(map(PlayedStart, self.starts, self.labels, homes, values, intervals))

    @property
    @in_json("")
    def _gap_figures(self) -> Gap:
        return Gap.of(self.gap)

    def verdict(self) -> str:
        best, worst = self.chances.extremes(self.labels)
        values = self.chances.values
        doubt = "" if self.gap.low else " That may be luck."
        return (
            f"In {counted(self.games, 'game')}, {best} won {max(values):.0%} and {worst} "
            f"{min(values):.0%}: a gap of {gap_text(self.gap)}.{doubt}"
        )

    def _remarks(self) -> Iterator[str]:
        yield (
            f"Moving first: wins {as_percent(self.first_mover)}, where an equal chance is "
            f"{1 / len(self.starts):.1%}."
        )
        yield f"Length: {self.rounds} rounds, and {as_percent(self.stalemates)} end in a stalemate."
        fiercest = sorted(self.fighting.items(), key=lambda each: -each[1].value)[:3]
        if battlefields := [f"{name} ({fallen})" for name, fallen in fiercest if fallen.value]:
            yield f"Fighting: the most armies a game fall at {listed(battlefields)}."

    def _style_blocks(self) -> list[Block]:
        rows = [
            (style, *(f"{value:.0%}" for value in each.values), gap_text(each.gap))
            for style, each in self.alone.items()
        ]
        games = next(iter(self.alone.values())).games
        margin = max(
            chance.high - chance.value for each in self.alone.values() for chance in each.each
        )
        return [
            Heading("When all play one style"),
            f"The styles differ by up to {100 * self.disagreement:.0f} points on one start. "
            f"Each row is {counted(games, 'game')}, good to ± {100 * margin:.0f} points.",
            Table(("Style", *self.labels, "Gap"), rows),
        ]

    def _continent_blocks(self) -> list[Block]:
        by_worth = sorted(self.continents, key=lambda each: -each.wins.value if each.wins else 1)
        rows = [
            (
                each.continent,
                f"{each.bonus:g}",
                as_percent(each.held),
                as_percent(each.wins) if each.wins else "",
            )
            for each in by_worth[:_MOST_ROWS]
        ]
        return [
            Heading("Holding a continent early"),
            f"Early is being the first to be paid its bonus, by round {self.early_round}. "
            "Those who manage that are often ahead already, so it is not the only cause.",
            Table(("Continent", "Bonus", "Held early", "Its holder wins"), rows),
        ]

    def details(self) -> list[Block]:
        """All that is said after the verdict."""
        return [
            chances_table(self.labels, self.chances),
            "\n".join(self._remarks()),
            *self._style_blocks(),
            *(self._continent_blocks() if self.continents else ()),
            f"{self.model} Intervals are 95%.",
        ]

    def view(self) -> list[Block]:
        return [self.verdict(), *self.details()]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import fighting_picture

        return fighting_picture(self).svg()


@dataclass(frozen=True)
class EvenStarts(Result):
    """The figures are those of `playtest`, whose games are fresh: the search cannot flatter them.

    `outsider` gives the chances under a style that the search never met, if there is one.
    """

    playtest: Playtest
    outsider: Chances | None
    min_distance: float
    games_searched: int
    proven_optimal: bool = False

    @property
    @in_json()
    def starts(self) -> tuple[str, ...]:
        return self.playtest.starts

    @property
    @in_json("")
    def chances(self) -> Chances:
        return self.playtest.chances

    @property
    @in_json()
    def model(self) -> str:
        return self.playtest.model

    def verdict(self) -> str:
        text = (
            f"Start in {listed(self.starts, most=MOST_PLAYERS)}. In "
            f"{counted(self.playtest.games, 'fresh game')} the gap between their win chances was "
            f"{gap_text(self.playtest.gap)}."
        )
        if self.outsider:
            text += (
                f" Under the {HELD_OUT_STYLE}, a style kept out of the search, it was "
                f"{gap_text(self.outsider.gap)}."
            )
        return (
            f"{text} The closest two are {self.min_distance:g} apart. They are the most even found "
            f"in {counted(self.games_searched, 'game')}, not proven the best."
        )

    def view(self) -> list[Block]:
        return [self.verdict(), *self.playtest.details()]

    def to_svg(self) -> str:
        return self.playtest.to_svg()


@dataclass(frozen=True)
class Edit:
    """A border to add or close between `regions`, or a continent's change of bonus.

    In a handicap, it is the `armies` on each home of one start.
    """

    kind: Literal["add_border", "close_border", "bonus", "armies"]
    regions: tuple[str, ...] = ()
    subject: str | None = None
    before: float | None = None
    after: float | None = None

    def __str__(self) -> str:
        match self.kind:
            case "add_border":
                return "Add a border between {} and {}".format(*self.regions)
            case "close_border":
                return "Close the border between {} and {}".format(*self.regions)
            case "bonus":
                return f"Change the bonus of {self.subject} from {self.before:g} to {self.after:g}"
            case "armies":
                return f"Give {self.subject} {self.after:g} armies a home, not {self.before:g}"

    @property
    def changed_part(self) -> frozenset[str | None]:
        """What it changes. No two edits should change the same."""
        return frozenset(self.regions or [self.subject])

    def applied_to(self, board: Map) -> Map:
        if self.kind == "bonus":
            return edited(board, bonuses={self.subject or "": self.after or 0})
        one, other = self.regions
        if self.kind == "add_border":
            return edited(board, add_borders=[(one, other)])
        return edited(board, remove_borders=[(one, other)])


@dataclass(frozen=True)
class Step:
    """An edit, and the gap once it and those before it are made."""

    edit: Edit = field(metadata=INLINE)
    text: str
    gap: Gap = field(metadata=INLINE)


@dataclass(frozen=True, repr=False)
class Balance(Result):
    """`map` has all the `edits`, and `stages` gives the chances before any and after each in turn.

    A handicap has only two stages. `outsider` gives the first and last stage under a style that the
    search never met. All these games are fresh, so the search cannot flatter them. Edits that
    came after the stage with the least gap in them are left out.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    starts: tuple[str, ...]
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    homes: tuple[tuple[str, ...], ...] = field(metadata=NOT_IN_JSON)
    edits: tuple[Edit, ...] = field(metadata=NOT_IN_JSON)
    armies: tuple[int, ...]
    stages: tuple[Chances, ...] = field(metadata=NOT_IN_JSON)
    outsider: tuple[Chances, ...]
    model: str

    @property
    @in_json()
    def before(self) -> Chances:
        return self.stages[0]

    @property
    @in_json()
    def after(self) -> Chances:
        return self.stages[-1]

    def __repr__(self) -> str:
        return f"<Balance of {self.map!r}>"

    def _steps(self) -> Iterator[tuple[Edit, Chances]]:
        stages = [self.after] * len(self.edits) if self.armies else self.stages[1:]
        return zip(self.edits, stages, strict=True)

    @property
    @in_json("edits")
    def _edits_with_gaps(self) -> list[Step]:
        return [Step(edit, str(edit), Gap.of(chances.gap)) for edit, chances in self._steps()]

    @property
    @in_json()
    def gap_before(self) -> float:
        return self.before.gap.value

    @property
    @in_json()
    def gap_after(self) -> float:
        return self.after.gap.value

    def verdict(self) -> str:
        before, after = gap_text(self.before.gap), gap_text(self.after.gap)
        if not self.edits:
            return f"The gap between the win chances is {before}. No change was found worth making."
        change = "A handicap" if self.armies else counted(len(self.edits), "edit")
        text = (
            f"{change} took the gap between the win chances from {before} to {after}, in "
            f"{counted(self.after.games, 'fresh game')} each."
        )
        text += self._doubt()
        if self.outsider:
            was, now = (gap_text(chances.gap) for chances in self.outsider)
            text += (
                f" Under the {HELD_OUT_STYLE}, a style kept out of the search, it went from {was} "
            )
            text += f"to {now}."
        return text

    def _doubt(self) -> str:
        """Say which of the gains may be luck."""
        gap = self.after.gap
        enough = next(at for at, stage in enumerate(self.stages) if stage.gap.low <= gap.high)
        if enough == 0:
            return " The intervals meet, so that may be luck."
        if spare := len(self.stages) - 1 - enough:
            last = "edit shows" if spare == 1 else f"{spare} edits show"
            first = "first" if enough == 1 else f"first {enough}"
            return f" The last {last} no sure gain, so the {first} may be enough."
        return ""

    def view(self) -> list[Block]:
        if self.armies:
            changes = Table(("Handicap",), [(str(edit),) for edit in self.edits])
        else:
            changes = Table(
                ("Edit", "Gap after it"),
                [(str(edit), gap_text(chances.gap)) for edit, chances in self._steps()],
            )
        return [
            self.verdict(),
            *([changes] if self.edits else []),
            chances_table(self.labels, self.before, self.after if self.edits else None),
            f"{self.model} Intervals are 95%.",
        ]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import balance_picture

        return balance_picture(self).svg()
