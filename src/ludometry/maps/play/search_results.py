"""What the searches by play find: starts, edits and handicaps, and what a change does."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ludometry.core.data import INLINE, NOT_IN_JSON, in_json
from ludometry.core.estimate import Estimate
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, listed
from ludometry.maps.editing import edited
from ludometry.maps.fairness.sides import MOST_PLAYERS
from ludometry.maps.model import Map
from ludometry.maps.play.chances import (
    EARLY_ROUNDS,
    Chances,
    Gap,
    Levels,
    chances_table,
    gap_text,
    in_play,
    is_good,
    knock_outs,
    out_early,
    too_many_draws,
    worse,
)
from ludometry.maps.play.results import Pictured, Playtest

if TYPE_CHECKING:
    from ludometry.drawing.picture import Picture

_SURE_ENOUGH = 0.2  # A remedy is promised only if its gap's interval ends below this.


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
class Balance(Pictured, _Change):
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
            fault = f", and {knock_outs(was)}" if was and was.value > self.most_out else ""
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


@dataclass(frozen=True)
class EvenStarts(Pictured):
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
        text += f", and {knock_outs(self.out_early)}." if self.out_early else "."
        if self.outsider:
            text += f" {_under(self.held_out)} the gap is {gap_text(self.outsider.gap)}."
        return f"{text} {too_many_draws(self.playtest.levels)}".rstrip()

    def _offer(self) -> str:
        if not self.remedy:
            return "" if self.is_good else "\nNo remedy was found within the budget."
        after = self.remedy.stages[-1]
        effect = f"a gap of {gap_text(worse(after).gap)}"
        effect += f", and {knock_outs(out)}" if (out := out_early(after)) else ""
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
