"""What playing a map out shows. Every figure is simulated, and has its 95% interval."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ludometry.core.data import NOT_IN_JSON, in_json, key
from ludometry.core.estimate import Estimate, as_percent
from ludometry.core.view import Block, Heading, Result, Table, as_html
from ludometry.core.words import counted, listed
from ludometry.maps.model import Map
from ludometry.maps.play.chances import (
    ANY_LEVEL,
    MOST_OUT_EARLY,
    Chances,
    Gap,
    Interval,
    chances_table,
    gap_text,
    in_play,
    knock_outs,
    out_early,
    too_many_draws,
    worse,
    worse_level,
)
from ludometry.maps.play.deck_odds import DeckOdds

if TYPE_CHECKING:
    from ludometry.drawing.picture import Picture

_MOST_ROWS = 15


class Pictured(Result):
    """A result whose picture comes before its words."""

    @abstractmethod
    def picture(self) -> "Picture": ...

    def to_svg(self) -> str:
        return self.picture().svg()

    def _repr_html_(self) -> str:
        return self.to_svg() + as_html(self.view())


@dataclass(frozen=True)
class EarlyHold:
    """How often a continent's bonus was first paid early, and how often that player then won."""

    continent: str = field(metadata=key("name"))
    bonus: float = field(metadata=NOT_IN_JSON)
    held: Estimate = field(metadata=key("held_early"))
    wins: Estimate | None = field(metadata=key("holder_wins"))


class Holder(NamedTuple):
    """A player, by their place in the starts, and the share of games in which they had a region."""

    player: int
    share: float


class PlayedStart(NamedTuple):
    name: str
    label: str
    homes: tuple[str, ...]
    win_chance: float
    interval: Interval


@dataclass(frozen=True, repr=False)
class Playtest(Pictured):
    """`levels` has the chances at each level of skill, and `alone` those when every player has the
    same style. All else is of the `level` with the larger gap.

    `holders` gives who most often ends up with each region. The fields after `deck` are conquest's:
    `fighting` is the armies lost a game in attacks on each region, neutrals apart, and a game is
    early until `early_round`, a third of the way through the median game.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    starts: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    homes: tuple[tuple[str, ...], ...] = field(metadata=NOT_IN_JSON)
    game: str
    levels: dict[str, Chances]
    alone: dict[str, Chances] = field(metadata=key("styles"))
    holders: dict[str, Holder]
    model: str
    deck: DeckOdds | None = None
    first_mover: Estimate | None = None
    stalemates: Estimate | None = None
    early_round: int | None = None
    continents: tuple[EarlyHold, ...] = ()
    fighting: dict[str, Estimate] = field(default_factory=dict)

    @property
    @in_json()
    def level(self) -> str:
        return worse_level(self.levels)

    @property
    def chances(self) -> Chances:
        return worse(self.levels)

    @property
    @in_json()
    def rounds(self) -> Estimate | None:
        return self.chances.rounds

    @property
    @in_json()
    def out_early(self) -> Estimate | None:
        """How often somebody is out within three rounds, at the level where that is commonest."""
        return out_early(self.levels)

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
        values = [each.values for each in self.alone.values()]
        return float(np.ptp(values, axis=0).max()) if values else 0.0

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
        games = counted(self.games, "game") + f" of {self.level} play" * (self.level != ANY_LEVEL)
        text = (
            f"In {games}, {best} won {max(values):.0%} and {worst} {min(values):.0%}: a gap of "
            f"{gap_text(self.gap)}."
        )
        text += "" if self.gap.low else " That may be luck."
        for level, other in self.levels.items():
            text += f" In {level} play it was {gap_text(other.gap)}." * (level != self.level)
        if self.out_early and self.out_early.value > MOST_OUT_EARLY:
            text += f" {knock_outs(self.out_early).capitalize()}."
        more = too_many_draws(self.levels), self.deck.verdict() if self.deck else ""
        return " ".join([text, *filter(None, more)])

    def _remarks(self) -> Iterator[str]:
        if self.first_mover and self.stalemates:
            yield (
                f"Moving first{in_play(self.level)}: wins {as_percent(self.first_mover)}, where an "
                f"equal chance is {1 / len(self.starts):.1%}."
            )
            yield f"Stalemates: {as_percent(self.stalemates)} of games reach the last round."
        fiercest = sorted(self.fighting.items(), key=lambda each: -each[1].value)[:3]
        if battlefields := [f"{name} ({fallen})" for name, fallen in fiercest if fallen.value]:
            yield f"Fighting: the most armies a game fall at {listed(battlefields)}."

    def _style_blocks(self) -> list[Block]:
        rows = [
            (style, *map("{:.0%}".format, each.values), gap_text(each.gap), f"{each.games:,}")
            for style, each in self.alone.items()
        ]
        return [
            Heading("When all play one style"),
            f"The styles differ by up to {100 * self.disagreement:.0f} points on one start.",
            Table(("Style", *self.labels, "Gap", "Games"), rows),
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
            Heading(f"Holding a continent early{in_play(self.level)}"),
            f"Early is being the first to be paid its bonus, by round {self.early_round}. "
            "Those who manage that are often ahead already, so it is not the only cause.",
            Table(("Continent", "Bonus", "Held early", "Its holder wins"), rows),
        ]

    def details(self) -> list[Block]:
        """All that is said after the verdict."""
        return [
            chances_table(self.labels, self.levels),
            *filter(None, ["\n".join(self._remarks())]),
            *(self.deck.view() if self.deck else ()),
            *(self._style_blocks() if self.alone else ()),
            *(self._continent_blocks() if self.continents else ()),
            f"{self.model} Intervals are 95%.",
        ]

    def view(self) -> list[Block]:
        return [self.verdict(), *self.details()]

    def picture(self) -> "Picture":
        from ludometry.maps.drawing.overlays import playtest_picture

        return playtest_picture(self)
