"""Batches of games, played on this machine's cores or by any executor, with the same results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ludometry.core.budget import DEFAULT_SECONDS, check_budget
from ludometry.core.compiled import in_parallel
from ludometry.core.kernel_dice import SEEDS
from ludometry.core.notices import progress
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.play.game.kernel import (
    Ints,
    MapArrays,
    RuleValues,
    Seating,
    Style,
    Tally,
    new_game,
    play_games,
)
from ludometry.maps.play.game.styles import WEIGHTS

WORK_A_SECOND = 750_000_000
"""What two cores of a plain laptop do. A budget in seconds is turned into work by this."""
_WORK_IN_A_BATCH = 30_000_000
_WORK_IN_A_JOB = 500_000_000
_LATEST_EARLY_ROUND = 60
STYLES = tuple(Style(*map(float, Style(**weights))) for weights in WEIGHTS)


@dataclass(frozen=True)
class Scenario:
    """All that decides some games, but for the dice."""

    graph: MapArrays
    rule_values: RuleValues
    seating: Seating

    @property
    def lineups(self) -> int:
        return len(self.seating.pools)

    def empty_tally(self, moves: int = 0) -> Tally:
        def zeros(*shape: int) -> Ints:
            return np.zeros(shape, np.int64)

        players, regions = self.seating.total_armies.shape[1], len(self.graph.worth)
        by_round = len(self.graph.sizes), _LATEST_EARLY_ROUND + 2
        return Tally(
            wins=zeros(self.lineups, players),
            wins_by_turn=zeros(players),
            seats_by_style=zeros(len(STYLES)),
            wins_by_style=zeros(len(STYLES)),
            lengths=zeros(self.rule_values.rounds + 2),
            first_holds=zeros(*by_round),
            first_wins=zeros(*by_round),
            fallen=np.zeros(regions),
            fallen_squared=np.zeros(regions),
            work=zeros(1),
            moves=zeros(moves, 4),
            moves_made=zeros(1),
        )

    def play(self, games: int, seed: int, *, moves: int = 0) -> Tally:
        """Play on one core, and keep so many of the moves."""
        tally = self.empty_tally(moves)
        room = new_game(len(self.graph.worth), len(self.graph.sizes), tally.wins.shape[1])
        play_games.fast(
            self.graph, self.rule_values, STYLES, self.seating, room, tally, games, seed
        )
        return tally


Batch = tuple[Scenario, int, int]
"""A scenario, a number of games and a seed."""


def _play(batch: Batch) -> Tally:
    scenario, games, seed = batch
    return scenario.play(games, seed)


def _play_job(batches: Sequence[Batch]) -> list[Tally]:
    return list(map(_play, batches))


class BatchRunner:
    """Plays scenarios within a budget of work. The seed decides every game's dice."""

    def __init__(self, seed: int, seconds: float | None, executor: Executor | None = None) -> None:
        self.random = np.random.default_rng(abs(seed))
        self._seconds = DEFAULT_SECONDS if seconds is None else check_budget(seconds)
        self._executor = executor
        self._work = 0
        self._expected_work = self._seconds * WORK_A_SECOND
        self.games = 0

    @property
    def games_left(self) -> int:
        """How many more games like those so far the budget allows."""
        return max(0, int((self._seconds * WORK_A_SECOND - self._work) / self._work_a_game))

    @property
    def _work_a_game(self) -> float:
        return self._work / self.games if self.games else _WORK_IN_A_BATCH

    def expect(self, games: int) -> None:
        """Say that only so many more games will be played, so that the progress shown is true."""
        self._expected_work = self._work + games * self._work_a_game

    def calibrate(self, scenario: Scenario, least: int) -> None:
        """Play a few games to learn their cost, and refuse if the budget has not `least` more."""
        self.play([scenario], 1)
        sample = int(np.clip(_WORK_IN_A_BATCH / self._work_a_game, 4, 64))
        self.play([scenario], sample // scenario.lineups + 1)
        if self.games_left < least:
            needed = (self._work + least * self._work_a_game) / WORK_A_SECOND
            raise ImpossibleError(
                f"the map is too large for a budget of {self._seconds:g} seconds. The least that "
                f"says anything is {least:,} games, which take about "
                f"{counted(math.ceil(1.2 * needed), 'second')}.",
                code="budget_ran_out",
                field="budget",
            )

    def play(self, scenarios: Sequence[Scenario], games: int) -> list[Tally]:
        """Play so many games with each lineup of each scenario."""
        lineups = max(each.lineups for each in scenarios)
        step = max(1, int(_WORK_IN_A_BATCH / self._work_a_game / lineups))
        counts = [min(step, games - first) for first in range(0, games, step)]
        seeds = iter(self.random.integers(SEEDS, size=len(scenarios) * len(counts)).tolist())
        batches = (
            (scenario, count * scenario.lineups, next(seeds))
            for scenario in scenarios
            for count in counts
        )
        played = self._played(batches, games_in_one=min(step, games) * scenarios[0].lineups)
        totals = [scenario.empty_tally() for scenario in scenarios]
        for total in totals:
            for tally in islice(played, len(counts)):
                for whole, part in zip(total, tally, strict=True):
                    np.add(whole, part, out=whole)
                self._work += int(tally.work[0])
                self.games += int(tally.wins.sum())
                progress("Playing", self._work / self._expected_work)
        return totals

    def _played(self, batches: Iterable[Batch], games_in_one: int) -> Iterator[Tally]:
        if self._executor is None:
            return in_parallel(_play, batches)
        size = max(1, int(_WORK_IN_A_JOB / self._work_a_game / max(1, games_in_one)))
        waiting = list(batches)
        jobs = [waiting[first : first + size] for first in range(0, len(waiting), size)]
        return (tally for job in self._executor.map(_play_job, jobs) for tally in job)
