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
from ludometry.maps.play.game.kernel import Arena, Ints, Seating, Tally, Terms, new_game, play_games
from ludometry.maps.play.game.styles import WEIGHTS

WORK_A_SECOND = 750_000_000
"""What two cores of a plain laptop do. A budget in seconds is turned into work by this."""
_WORK_IN_A_BATCH = 30_000_000
_WORK_IN_A_PARCEL = 500_000_000
_LATEST_EARLY_ROUND = 60


@dataclass(frozen=True)
class Trial:
    """All that decides some games, but for the dice."""

    arena: Arena
    terms: Terms
    seating: Seating

    @property
    def tables(self) -> int:
        return len(self.seating.pools)

    def empty_tally(self, moves: int = 0) -> Tally:
        def zeros(*shape: int) -> Ints:
            return np.zeros(shape, np.int64)

        players, regions = self.seating.purses.shape[1], len(self.arena.worth)
        by_round = len(self.arena.sizes), _LATEST_EARLY_ROUND + 2
        return Tally(
            wins=zeros(self.tables, players),
            wins_by_turn=zeros(players),
            seats_by_style=zeros(len(WEIGHTS)),
            wins_by_style=zeros(len(WEIGHTS)),
            lengths=zeros(self.terms.rounds + 2),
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
        room = new_game(len(self.arena.worth), len(self.arena.sizes), tally.wins.shape[1])
        play_games.fast(self.arena, self.terms, WEIGHTS, self.seating, room, tally, games, seed)
        return tally


Batch = tuple[Trial, int, int]
"""A trial, a number of games and a seed."""


def _play(batch: Batch) -> Tally:
    trial, games, seed = batch
    return trial.play(games, seed)


def _play_parcel(batches: Sequence[Batch]) -> list[Tally]:
    return list(map(_play, batches))


class Referee:
    """Plays trials within a budget of work. Every game has fresh dice, which the seed decides."""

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

    def size_up(self, trial: Trial, least: int) -> None:
        """Play a few games to learn their cost, and refuse if the budget has not `least` more."""
        self.play([trial], 1)
        sample = int(np.clip(_WORK_IN_A_BATCH / self._work_a_game, 4, 64))
        self.play([trial], sample // trial.tables + 1)
        if self.games_left < least:
            needed = (self._work + least * self._work_a_game) / WORK_A_SECOND
            raise ImpossibleError(
                f"the map is too large for a budget of {self._seconds:g} seconds. The least that "
                f"says anything is {least:,} games, which take about "
                f"{counted(math.ceil(1.2 * needed), 'second')}.",
                code="budget_ran_out",
                field="budget",
            )

    def play(self, trials: Sequence[Trial], games: int) -> list[Tally]:
        """Play so many games at each table of each trial."""
        tables = max(each.tables for each in trials)
        step = max(1, int(_WORK_IN_A_BATCH / self._work_a_game / tables))
        counts = [min(step, games - first) for first in range(0, games, step)]
        seeds = iter(self.random.integers(SEEDS, size=len(trials) * len(counts)).tolist())
        batches = (
            (trial, count * trial.tables, next(seeds)) for trial in trials for count in counts
        )
        played = self._played(batches, games_in_one=min(step, games) * trials[0].tables)
        totals = [trial.empty_tally() for trial in trials]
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
        size = max(1, int(_WORK_IN_A_PARCEL / self._work_a_game / max(1, games_in_one)))
        waiting = list(batches)
        parcels = [waiting[first : first + size] for first in range(0, len(waiting), size)]
        return (tally for parcel in self._executor.map(_play_parcel, parcels) for tally in parcel)
