"""A playtest without the evenings: who wins, how games go, and how far the styles agree."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from ludometry.core.data import NOT_IN_JSON
from ludometry.core.estimate import estimate_chance, estimate_mean
from ludometry.core.limits import check_range
from ludometry.core.notices import notify
from ludometry.core.view import Block, Heading, Result
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.sides import Start
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.game.batches import BatchRunner
from ludometry.maps.play.game.game_setup import GameSetup, all_playing
from ludometry.maps.play.game.kernel import Tally
from ludometry.maps.play.game.opening import Opening, opening_of
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import HELD_OUT_STYLE
from ludometry.maps.play.results import Chances, EarlyHold, Playtest, chances_table, gap_text

USUAL_GAMES = 10_000
FEWEST_GAMES = 50
_MOST_GAMES = 100_000_000
_MIXED_TO_ALONE = 5  # So many mixed games are played for each of one style alone.
_FEWEST_HOLDS = 30
_NO_LIMIT = 1e9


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
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    before: Chances
    after: Chances
    model: str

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
