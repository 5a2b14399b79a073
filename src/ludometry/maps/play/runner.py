"""Batches of games, played on this machine's cores or by any executor, with the same results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from ludometry.core.budget import check_budget
from ludometry.core.compiled import in_parallel
from ludometry.core.notices import notify, progress
from ludometry.core.words import counted
from ludometry.errors import ImpossibleError
from ludometry.maps.play.game import Game, Tally, Trial
from ludometry.maps.play.processes import in_processes

CORES = 2
"""A budget is the time on so many cores of a plain laptop. Work is in seconds on one."""
_BATCH_SECONDS = 0.08
_REMOTE_PARCEL_SECONDS = 1.0
_SEEDS = 10**12

Batch = tuple[Trial, int, int]
"""A trial, a number of games and a seed."""


def _play_parcel(game: Game, batches: Sequence[Batch]) -> list[Tally]:
    return [game.play(*batch) for batch in batches]


class Runner:
    """Plays trials within a budget of work. Every game has fresh dice, which the seed decides.

    `levels` are the levels of skill that are played.
    """

    def __init__(
        self, game: Game, levels: Sequence[str], seed: int, budget: float, executor: Executor | None
    ) -> None:
        self.game, self.levels = game, list(levels)
        self.random = np.random.default_rng(abs(seed))
        self.games = 0
        self.spent = 0.0
        self.allowed = self._expected = CORES * check_budget(budget)
        self._executor = executor
        self._level_of = {style: level for level, own in game.styles.items() for style in own}
        self._level_of |= {style: level for level, style in game.held_out.items()}
        self._work: dict[str, tuple[float, int]] = {}  # For each level, so much for so many games.

    @property
    def left(self) -> float:
        return max(0, self.allowed - self.spent)

    def level_of(self, skill: str) -> str:
        """Where seats differ, give the last one's level."""
        last = skill.rpartition("/")[2]
        return self._level_of.get(last, last)

    def cost(self, skill: str) -> float:
        """Give the work of a game like those so far."""
        seconds, games = self._work[self.level_of(skill)]
        return seconds / games

    def expect(self, seconds: float) -> None:
        """Say that only so much more work will be done, so that the progress shown is true."""
        self._expected = self.spent + seconds

    def size_up(self, trial: Trial, least: int) -> None:
        """Learn what a game costs at each level, and see that the budget has `least` of them.

        If it has not, the first level is refused, and a later one is left out.
        """
        left = self.left
        for level in list(self.levels):
            seed = int(self.random.integers(_SEEDS))
            cost = self.game.seconds_a_game(replace(trial, skill=level), seed, left / least)
            self._work[level] = cost, 1
            left -= least * cost
            if left >= 0:
                continue
            needed = counted(math.ceil(1.2 * (self.left - left) / CORES), "second")
            if level == self.levels[0]:
                raise ImpossibleError(
                    f"games on this map take too long for a budget of {self.allowed / CORES:g} "
                    f"seconds. The least that says anything is {least:,} games, which take about "
                    f"{needed}.",
                    code="budget_ran_out",
                    field="budget",
                )
            self.levels.remove(level)
            notify(
                f"{level.capitalize()} play is left out, as it needs a budget of about {needed}.",
                "budget_ran_out",
            )

    def play(self, jobs: Sequence[tuple[Trial, int]]) -> Iterator[Tally]:
        """Play so many games of each trial."""
        costs = [self.cost(trial.skill) for trial, _ in jobs]
        counts = [_split(games, cost) for (_, games), cost in zip(jobs, costs, strict=True)]
        seeds = iter(self.random.integers(_SEEDS, size=sum(map(len, counts))).tolist())
        batches = [
            ((trial, count, next(seeds)), count * cost)
            for (trial, _), own, cost in zip(jobs, counts, costs, strict=True)
            for count in own
        ]
        played = self._played(batches)
        for (trial, _), own, cost in zip(jobs, counts, costs, strict=True):
            total = Tally.empty(trial.players)
            for tally in islice(played, len(own)):
                total.add(tally)
                self._charge(trial.skill, tally.seconds or tally.games * cost, tally.games)
            yield total

    def _charge(self, skill: str, seconds: float, games: int) -> None:
        before, played = self._work[self.level_of(skill)]
        self._work[self.level_of(skill)] = before + seconds, played + games
        self.spent += seconds
        self.games += games
        progress("Playing", self.spent / self._expected)

    def _played(self, batches: Sequence[tuple[Batch, float]]) -> Iterator[Tally]:
        play = partial(_play_parcel, self.game)
        if self._executor:
            parcels = self._executor.map(play, _parcels(batches, _REMOTE_PARCEL_SECONDS))
        else:
            spread = in_parallel if self.game.runs_in_threads else in_processes
            parcels = spread(play, _parcels(batches, _BATCH_SECONDS / 2))
        return chain.from_iterable(parcels)


def _split(games: int, cost: float) -> list[int]:
    step = max(1, int(_BATCH_SECONDS / cost))
    return [min(step, games - first) for first in range(0, games, step)]


def _parcels(batches: Iterable[tuple[Batch, float]], seconds: float) -> list[list[Batch]]:
    """Gather batches until each parcel holds so much work."""
    parcels: list[list[Batch]] = []
    held = math.inf
    for batch, work in batches:
        if held >= seconds:
            parcels.append([])
            held = 0
        parcels[-1].append(batch)
        held += work
    return parcels
