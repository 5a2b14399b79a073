"""What playing a map out shows. Every figure is simulated, and has its 95% interval.

The web app describes these results as it starts, so nothing that this imports may load Numba.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from ludometry.core.data import INLINE, NOT_IN_JSON, in_json, key
from ludometry.core.estimate import Estimate, as_percent
from ludometry.core.view import Block, Heading, Result, Table, as_html
from ludometry.core.words import counted, listed
from ludometry.maps.editing import edited
from ludometry.maps.fairness.sides import MOST_PLAYERS
from ludometry.maps.model import Map
from ludometry.maps.play.chances import (
    ANY_LEVEL,
    EARLY_ROUNDS,
    MOST_OUT_EARLY,
    Chances,
    Gap,
    Interval,
    Levels,
    chances_table,
    gap_text,
    in_play,
    is_good,
    out_early,
    too_many_draws,
    worse,
    worse_level,
)
from ludometry.maps.play.deck_odds import DeckOdds

if TYPE_CHECKING:
    from ludometry.drawing.picture import Picture

_MOST_ROWS = 15
_SURE_ENOUGH = 0.2  # A remedy is promised only if its gap's interval ends below this.


class _Pictured(Result):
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
class Playtest(_Pictured):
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
            text += f" {_knock_outs(self.out_early).capitalize()}."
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


@dataclass(frozen=True)
class Edit:
    """A border to add or close between `regions`, or a continent's change of bonus.

    In a handicap, it is the `armies` on each home of one start, or another game's `handicap`.
    A remedy may also change the armies on each `neutral` region.
    """

    kind: Literal["add_border", "close_border", "bonus", "armies", "handicap", "neutral"]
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
            case "neutral":
                return f"Put {self.after:g} armies on each neutral region, not {self.before:g}"
            case "handicap":
                return f"Give {self.subject} a handicap of {self.after:g}"

    @property
    def changed_part(self) -> frozenset[str | None]:
        """What it changes. No two edits should change the same."""
        return frozenset(self.regions or [self.subject])

    def applied_to(self, board: Map) -> Map:
        if self.kind == "neutral":
            return board
        if self.kind == "bonus":
            return edited(board, bonuses={self.subject or "": self.after or 0})
        one, other = self.regions
        if self.kind == "add_border":
            return edited(board, add_borders=[(one, other)])
        return edited(board, remove_borders=[(one, other)])


class _Change(Result):
    """`before` and `after` are the first and last stage, at the level with the larger gap."""

    stages: tuple[Levels, ...]

    @property
    @in_json()
    def before(self) -> Chances:
        return worse(self.stages[0])

    @property
    @in_json()
    def after(self) -> Chances:
        return worse(self.stages[-1])


@dataclass(frozen=True)
class Step:
    """An edit, and the gap once it and those before it are made."""

    edit: Edit = field(metadata=INLINE)
    text: str
    gap: Gap = field(metadata=INLINE)


@dataclass(frozen=True, repr=False)
class Balance(_Pictured, _Change):
    """`map` has all the `edits`, and `stages` gives the chances before any and after each in turn.

    A `handicap` has only two stages, and in conquest gives the `armies` on each home. `outsider`
    gives the first and last stage under the style that was `held_out` of the search. All these
    games are fresh, so the search cannot flatter them. Edits after the best stage are left out.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    starts: tuple[str, ...]
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    homes: tuple[tuple[str, ...], ...] = field(metadata=NOT_IN_JSON)
    edits: tuple[Edit, ...] = field(metadata=NOT_IN_JSON)
    handicap: tuple[int, ...]
    armies: tuple[int, ...]
    stages: tuple[Levels, ...]
    held_out: str | None
    outsider: tuple[Chances, ...]
    most_out: float
    model: str

    @property
    @in_json()
    def is_good(self) -> bool:
        return is_good(self.stages[-1], next(reversed(self.outsider), None), self.most_out)

    def __repr__(self) -> str:
        return f"<Balance of {self.map!r}>"

    def changed_borders(self, edits: int | None = None) -> Iterator[tuple[tuple[str, str], ...]]:
        """Give the borders that the first so many edits add, and then those that they close."""
        for kind in ("add_border", "close_border"):
            made = (it.regions for it in self.edits[:edits] if it.kind == kind)
            yield tuple((one, other) for one, other in made)

    def _steps(self) -> Iterator[tuple[Edit, Chances]]:
        stages = [self.after] * len(self.edits) if self.handicap else map(worse, self.stages[1:])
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
        was, now = out_early(self.stages[0]), out_early(self.stages[-1])
        if not self.edits:
            fault = f", and {_knock_outs(was)}" if was and was.value > self.most_out else ""
            text = f"The gap between the win chances is {before}{fault}."
            return f"{text} No change was found worth making."
        change = "A handicap" if self.handicap else counted(len(self.edits), "edit")
        text = f"{change} took the gap between the win chances from {before} to {after}"
        text += ", in fresh games."
        if was and now and max(was.value, now.value) > self.most_out:
            text += f" Knock-outs by round {EARLY_ROUNDS} went from {was.value:.0%} of games"
            text += f" to {now.value:.0%}."
        else:
            text += self._doubt()
        if self.outsider:
            first, last = (gap_text(chances.gap) for chances in self.outsider)
            text += f" {_under(self.held_out)} the gap went from {first} to {last}."
        return text if self.is_good else f"{text} That still falls short of a good game."

    def _doubt(self) -> str:
        """Say which of the gains may be luck."""
        gap, last = self.after.gap, len(self.stages) - 1

        def may_do(stage: Levels) -> bool:
            out = out_early(stage)
            return worse(stage).gap.low <= gap.high and not (out and out.value > self.most_out)

        enough = next((at for at, stage in enumerate(self.stages) if may_do(stage)), last)
        if enough == 0:
            return " The intervals meet, so that may be luck."
        if spare := last - enough:
            idle = "edit shows" if spare == 1 else f"{spare} edits show"
            first = "first" if enough == 1 else f"first {enough}"
            return f" The last {idle} no sure gain, so the {first} may be enough."
        return ""

    def view(self) -> list[Block]:
        if self.handicap:
            changes = Table(("Handicap",), [(str(edit),) for edit in self.edits])
        else:
            changes = Table(
                ("Edit", "Gap after it"),
                [(str(edit), gap_text(chances.gap)) for edit, chances in self._steps()],
            )
        return [
            self.verdict(),
            *([changes] if self.edits else []),
            chances_table(self.labels, self.stages[0], self.stages[-1] if self.edits else None),
            f"{self.model} Intervals are 95%.",
        ]

    def picture(self) -> "Picture":
        from ludometry.maps.drawing.overlays import balance_picture

        return balance_picture(self)


def _under(style: str | None) -> str:
    return f"When all play the {style}, a style kept out of the search,"


def _knock_outs(share: Estimate) -> str:
    return f"somebody is out by round {EARLY_ROUNDS} in {share.value:.0%} of games"


@dataclass(frozen=True)
class EvenStarts(_Pictured):
    """The figures are those of `playtest`, whose games are fresh: the search cannot flatter them.

    The starts make a good game if the gap is at most 0.15 at every level, and 0.3 under the style
    that was `held_out` of the search, and somebody is out early in at most `most_out` of the games.
    If they do not, `remedy` is the best handicap or edits that were found for them.
    """

    playtest: Playtest
    held_out: str | None
    most_out: float
    min_distance: float
    games_searched: int
    remedy: Balance | None = None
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
    def out_early(self) -> Estimate | None:
        return self.playtest.out_early

    @property
    @in_json()
    def outsider(self) -> Chances | None:
        return self.playtest.alone.get(self.held_out or "")

    @property
    @in_json()
    def is_good(self) -> bool:
        return is_good(self.playtest.levels, self.outsider, self.most_out)

    @property
    def has_early_outs(self) -> bool:
        return self.out_early is not None and self.out_early.value > self.most_out

    @property
    def may_be_good(self) -> bool:
        """Say whether all that falls short may be the luck of the fresh games."""
        return is_good(self.playtest.levels, self.outsider, self.most_out, "low")

    @property
    @in_json()
    def model(self) -> str:
        return self.playtest.model

    def figures(self) -> str:
        gaps = [gap_text(it.gap) + in_play(level) for level, it in self.playtest.levels.items()]
        text = f"In fresh games the gap between their win chances is {listed(gaps)}"
        text += f", and {_knock_outs(self.out_early)}." if self.out_early else "."
        if self.outsider:
            text += f" {_under(self.held_out)} the gap is {gap_text(self.outsider.gap)}."
        return f"{text} {too_many_draws(self.playtest.levels)}".rstrip()

    def _offer(self) -> str:
        if not self.remedy:
            return "" if self.is_good else "\nNo remedy was found within the budget."
        after = self.remedy.stages[-1]
        effect = f"a gap of {gap_text(worse(after).gap)}"
        effect += f", and {_knock_outs(out)}" if (out := out_early(after)) else ""
        would = "would" if worse(after).gap.high <= _SURE_ENOUGH else "may"
        lead = f"This {would} do it" if self.remedy.is_good else "This helps, but not enough"
        changes = (str(edit)[0].lower() + str(edit)[1:] for edit in self.remedy.edits)
        return f"\n{lead}: {'; '.join(changes)}. That gives {effect}."

    def verdict(self) -> str:
        starts = listed(self.starts, most=MOST_PLAYERS)
        if self.is_good:
            lead = f"Start in {starts}."
        else:
            sure = "are sure to " * self.may_be_good
            lead = f"No starts were found that {sure}make a good game. The best are {starts}."
        return (
            f"{lead}\n{self.figures()}{self._offer()}\nThe closest two starts are "
            f"{self.min_distance:g} apart. They are the best found in "
            f"{counted(self.games_searched, 'game')}, not proven the best."
        )

    def view(self) -> list[Block]:
        return [self.verdict(), *self.playtest.details()]

    def picture(self) -> "Picture":
        return self.playtest.picture()


@dataclass(frozen=True)
class Effect(_Change):
    """What a change to a map does."""

    starts: tuple[str, ...]
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    stages: tuple[Levels, Levels]
    model: str

    def view(self) -> list[Block]:
        return [
            Heading("Win chances"),
            f"The gap goes from {gap_text(self.before.gap)} to {gap_text(self.after.gap)}.",
            chances_table(self.labels, *self.stages),
            f"{self.model} Intervals are 95%.",
        ]
