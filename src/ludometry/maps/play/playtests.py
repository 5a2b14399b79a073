"""A playtest without the evenings: who wins, how games go, and how far the styles agree."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from ludometry.core.estimate import Estimate, as_percent, estimate_chance, estimate_mean
from ludometry.core.limits import check_range
from ludometry.core.notices import notify
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, listed
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.chances import Chances, chances_table, gap_text, interval
from ludometry.maps.play.game.batches import BatchRunner
from ludometry.maps.play.game.game_setup import GameSetup, all_playing
from ludometry.maps.play.game.kernel import Tally
from ludometry.maps.play.game.opening import Opening, opening_of
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import HELD_OUT_STYLE

USUAL_GAMES = 10_000
FEWEST_GAMES = 50
_MOST_GAMES = 100_000_000
_MIXED_TO_ALONE = 5  # So many mixed games are played for each of one style alone.
_FEWEST_HOLDS = 30
_MOST_ROWS = 15
_NO_LIMIT = 1e9


@dataclass(frozen=True)
class EarlyHold:
    """How often a continent's bonus was first paid early, and how often that player then won."""

    continent: str
    bonus: float
    held: Estimate
    wins: Estimate | None


@dataclass(frozen=True, repr=False)
class Playtest(Result):
    """All figures are of `games` with mixed styles, but for `alone`: the chances when every player
    has the same style. `fighting` is the armies lost a game in attacks on each region, neutrals
    apart. A game is early until `early_round`, a third of the way through the median game.
    """

    map: Map
    starts: tuple[str, ...]
    labels: tuple[str, ...]
    homes: tuple[tuple[str, ...], ...]
    chances: Chances
    alone: dict[str, Chances]
    first_mover: Estimate
    rounds: Estimate
    stalemates: Estimate
    early_round: int
    continents: tuple[EarlyHold, ...]
    fighting: dict[str, Estimate]
    model: str

    @property
    def games(self) -> int:
        return self.chances.games

    @property
    def win_chances(self) -> list[Estimate]:
        return self.chances.each

    @property
    def gap(self) -> Estimate:
        return self.chances.gap

    @property
    def disagreement(self) -> float:
        """The most by which two styles differ on one start's chance. Luck adds a little to it."""
        return float(np.ptp([each.values for each in self.alone.values()], axis=0).max())

    def __repr__(self) -> str:
        return f"<Playtest of {self.map!r}>"

    def to_dict(self) -> dict[str, Any]:
        homes = self.homes or [()] * len(self.starts)
        return {
            "starts": [
                {
                    "name": name,
                    "label": label,
                    "homes": list(own),
                    "win_chance": chance.value,
                    "interval": interval(chance),
                }
                for name, label, own, chance in zip(
                    self.starts, self.labels, homes, self.win_chances, strict=True
                )
            ],
            "gap": self.gap.value,
            "gap_interval": interval(self.gap),
            "games": self.games,
            "first_mover": self.first_mover.to_dict(),
            "rounds": self.rounds.to_dict(),
            "stalemates": self.stalemates.to_dict(),
            "styles": {style: each.to_dict() for style, each in self.alone.items()},
            "disagreement": self.disagreement,
            "early_round": self.early_round,
            "continents": [
                {
                    "name": each.continent,
                    "held_early": each.held.to_dict(),
                    "holder_wins": each.wins and each.wins.to_dict(),
                }
                for each in self.continents
            ],
            "fighting": {name: fallen.to_dict() for name, fallen in self.fighting.items()},
            "model": self.model,
        }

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


def playtest(
    board: Map,
    starts: Iterable[Start] = (),
    *,
    factions: Collection[str] = (),
    players: int | None = None,
    games: int | None = None,
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
    executor: Executor | None = None,
) -> Playtest:
    """Play the conquest game from these starts, from the factions' homes, or from a random deal to
    `players`. With none of them, take the map's own homes, or else deal to four.

    By default there are 10,000 games, or as many as 10 seconds allow. The budget is counted in
    work, so a seed always gives the same result.

    >>> from ludometry.maps import read_map
    >>> found = playtest(read_map("risk"), ["Iceland", "Indonesia", "Venezuela"], games=500)
    >>> found.chances.extremes(found.starts)
    ('Indonesia', 'Iceland')
    """
    if games is not None:
        check_range(games, 2 * _MIXED_TO_ALONE, _MOST_GAMES, "the number of games", "games")
    setup = GameSetup(board, movement, rules)
    opening = opening_of(setup, starts, factions, players)
    runner = BatchRunner(seed, _NO_LIMIT if games and budget is None else budget, executor)
    runner.calibrate(opening.mixed_scenario(setup), with_styles(setup, FEWEST_GAMES))
    found = played_out(setup, opening, runner, games or USUAL_GAMES)
    if games and found.games < games:
        notify(f"The budget allowed only {counted(found.games, 'game')}.", "budget_ran_out")
    return found


def _styles_alone(setup: GameSetup) -> list[str]:
    return list(dict.fromkeys([*setup.rules.styles, HELD_OUT_STYLE]))


def with_styles(setup: GameSetup, games: int) -> int:
    """Count the games that a playtest of so many takes, with those of each style alone."""
    return games + games // _MIXED_TO_ALONE * len(_styles_alone(setup))


def played_out(
    setup: GameSetup, opening: Opening, runner: BatchRunner, games: int, *, at_least: int = 0
) -> Playtest:
    """Play so many fresh games, or what the runner's budget allows, but `at_least` some in all."""
    affordable = max(at_least, runner.games_left) * games // with_styles(setup, games)
    games = min(games, max(FEWEST_GAMES, affordable))
    runner.expect(with_styles(setup, games))
    styles = _styles_alone(setup)
    (mixed,) = runner.play([opening.mixed_scenario(setup)], games)
    lineups = [all_playing(style, opening.players) for style in styles]
    (alone,) = runner.play([opening.scenario(setup, lineups)], games // _MIXED_TO_ALONE)
    early_round = _early_round(mixed)
    fallen = zip(
        setup.board.names, mixed.fallen.tolist(), mixed.fallen_squared.tolist(), strict=True
    )
    lengths = np.minimum(np.arange(len(mixed.lengths)), setup.rules.rounds)
    return Playtest(
        map=setup.drawn,
        starts=opening.names,
        labels=opening.labels,
        homes=opening.homes(setup),
        chances=Chances.of(mixed.wins[0]),
        alone=dict(zip(styles, map(Chances.of, alone.wins), strict=True)),
        first_mover=estimate_chance(int(mixed.wins_by_turn[0]), games),
        rounds=estimate_mean(int(mixed.lengths @ lengths), int(mixed.lengths @ lengths**2), games),
        stalemates=estimate_chance(int(mixed.lengths[-1]), games),
        early_round=early_round,
        continents=tuple(_early_holds(setup, mixed, early_round, games)),
        fighting={name: estimate_mean(total, squares, games) for name, total, squares in fallen},
        model=setup.model(dealt_to=opening.players if opening.is_dealt else 0),
    )


def _early_round(tally: Tally) -> int:
    median = int(np.searchsorted(tally.lengths.cumsum(), tally.lengths.sum() / 2))
    return int(np.clip(round(median / 3), 2, tally.first_holds.shape[1] - 2))


def _early_holds(
    setup: GameSetup, tally: Tally, early_round: int, games: int
) -> Iterator[EarlyHold]:
    holds = tally.first_holds[:, : early_round + 1].sum(axis=1).tolist()
    wins = tally.first_wins[:, : early_round + 1].sum(axis=1).tolist()
    for name, held, won in zip(setup.continents, holds, wins, strict=True):
        yield EarlyHold(
            continent=name,
            bonus=setup.board.continents[name] or 0,
            held=estimate_chance(held, games),
            wins=estimate_chance(won, held) if held >= _FEWEST_HOLDS else None,
        )


@dataclass(frozen=True)
class Effect(Result):
    starts: tuple[str, ...]
    labels: tuple[str, ...]
    before: Chances
    after: Chances
    model: str

    def to_dict(self) -> dict[str, Any]:
        stages = {"before": self.before.to_dict(), "after": self.after.to_dict()}
        return {"starts": list(self.starts), **stages, "model": self.model}

    def view(self) -> list[Block]:
        return [
            Heading("Win chances"),
            f"The gap goes from {gap_text(self.before.gap)} to {gap_text(self.after.gap)}, in "
            f"{counted(self.after.games, 'game')} each.",
            chances_table(self.labels, self.before, self.after),
            f"{self.model} Intervals are 95%.",
        ]


def effect_of(
    before: Map,
    after: Map,
    starts: Sequence[Start] = (),
    *,
    factions: Collection[str] = (),
    rules: Conquest | None = None,
    movement: Movement | None = None,
    seed: int = 0,
    budget: float | None = None,
) -> Effect:
    """Play both maps from these starts, or else from the first one's own factions."""
    setups = [GameSetup(board, movement, rules) for board in (before, after)]
    homes = (name for start in starts for name in ([start] if isinstance(start, str) else start))
    if removed := [name for name in homes if name in before and name not in after]:
        raise ImpossibleError(f"the change removes {removed[0]}, so nobody can start there.")
    openings = [opening_of(setup, starts, factions) for setup in setups]
    if openings[0].players != openings[1].players or openings[0].is_dealt != openings[1].is_dealt:
        raise ImpossibleError("the change leaves a faction with no region to begin in.")
    scenarios = [
        opening.mixed_scenario(setup) for opening, setup in zip(openings, setups, strict=True)
    ]
    runner = BatchRunner(seed, budget)
    runner.calibrate(scenarios[0], 2 * FEWEST_GAMES)
    games = min(USUAL_GAMES, runner.games_left // 2)
    runner.expect(2 * games)
    was, now = (Chances.of(tally.wins[0]) for tally in runner.play(scenarios, games))
    return Effect(openings[0].names, openings[0].labels, was, now, setups[0].model())
