"""Finding the best of many trials, with few games for the hopeless ones.

unevenness  the sum of the squared distances from equal chances. A gap of 0.1 makes it about 0.005
table       a level of skill, or one style that all play. One style misleads, so the dearest level
            is played with each of its styles in turn
fault       a trial's mean unevenness over the levels, and tolls for early knock-outs and draws
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ludometry.maps.play.game import Reals, Trial
from ludometry.maps.play.runner import Runner

_KEPT_EACH_ROUND = 1 / 3
_SHARE_FOR_SCREENING = 0.25
_FEWEST_GAMES = 24  # For a trial at each level, in a race's first round.
_FEWEST_IN_A_SEARCH, _MOST_IN_A_SEARCH = 600, 250_000  # At a level. More would tell nothing new.
_TOLL_FOR_OUTS = 0.01
_TOLL_FOR_DRAWS = 0.03  # Or starts from which every game is drawn would seem perfect.
_TOLL_PAST_THE_LIMIT = 0.25
_WON_BY_SEARCH = 0.08  # About so many fewer games with a knock-out can be had at no cost.
_MARGIN = 0.8  # The steep toll begins at this share of the limit, as fresh games will differ.


def unevenness(games: Reals, wins: Reals, squares: Reals) -> Reals:
    """Estimate it without bias from wins[..., player], so it may come out below 0."""
    same_winner = (wins * wins - squares).sum(axis=-1) / (games * (games - 1))
    return np.asarray(same_winner - 1 / wins.shape[-1])


@dataclass(frozen=True)
class Record:
    """Totals of games, each by [trial, table]. `wins` and `squares` go on by player."""

    games: Reals
    out_early: Reals
    wins: Reals
    squares: Reals

    def __add__(self, other: "Record") -> "Record":
        return Record(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def __getitem__(self, index: object) -> "Record":
        return Record(*(values[index] for values in vars(self).values()))

    def pooled(self) -> "Record":
        return Record(*(values.sum(axis=1) for values in vars(self).values()))

    def unevenness(self) -> Reals:
        return unevenness(self.games, self.wins, self.squares)


def _out_early(levels: Iterable[Record]) -> Reals:
    """Give each trial's share of games with an early knock-out, at the level that has most."""
    return np.asarray(np.max([each.out_early / each.games for each in levels], axis=0))


class Race:
    """`most_out` is the share of games in which somebody may be out early without a steep toll."""

    def __init__(self, runner: Runner, most_out: float, levels: Sequence[str] = ()) -> None:
        self.runner, self.most_out = runner, most_out
        *cheap, dearest = levels or runner.levels
        self.tables = {level: [level] for level in cheap}
        is_screen = dearest != runner.levels[-1]
        self.tables[dearest] = (
            [dearest] if is_screen else [*runner.game.styles.get(dearest, [dearest])]
        )

    def _games(self, seconds: float) -> dict[str, float]:
        """Share one trial's work among the levels. A cheaper one gets more games in less time."""
        roots = {level: math.sqrt(self.runner.cost(level)) for level in self.tables}
        return {level: seconds / sum(roots.values()) / root for level, root in roots.items()}

    def room(self, seconds: float, games: float = _FEWEST_GAMES) -> int:
        """Count the trials that can each have so many games at every level."""
        return int(min(self._games(seconds).values()) / games)

    def play(self, trials: Sequence[Trial], seconds: float) -> dict[str, Record]:
        """Share so much work out among the trials."""
        games = self._games(seconds / len(trials))
        records = {}
        for level, tables in self.tables.items():
            count = max(2, round(games[level] / len(tables)))
            jobs = [(replace(trial, skill=table), count) for trial in trials for table in tables]
            rows = [(it.games, it.out_early, it.wins, it.squares) for it in self.runner.play(jobs)]
            columns = (np.array(column, float) for column in zip(*rows, strict=True))
            shape = len(trials), len(tables)
            records[level] = Record(*(it.reshape(*shape, *it.shape[1:]) for it in columns))
        return records

    def allow_for(self, trials: Sequence[Trial], seconds: float) -> None:
        """Raise the limit on knock-outs to a little below what the best of these trials has.

        The steep toll would otherwise buy a few less, on a crowded board, with an uneven game.
        """
        least = _out_early(it.pooled() for it in self.play(trials, seconds).values()).min()
        self.most_out = min(1, max(self.most_out, (least - _WON_BY_SEARCH) / _MARGIN))

    def toll_for(self, out_early: Reals) -> Reals:
        if self.most_out >= 1:
            return np.zeros_like(out_early)
        excess = np.maximum(0, out_early - _MARGIN * self.most_out)
        return _TOLL_FOR_OUTS * out_early + _TOLL_PAST_THE_LIMIT * excess

    def faults(self, records: dict[str, Record]) -> Reals:
        """A level's unevenness is half that of its tables together, and half their mean."""
        pooled = [record.pooled() for record in records.values()]
        uneven = [
            (together.unevenness() + record.unevenness().mean(axis=1)) / 2
            for together, record in zip(pooled, records.values(), strict=True)
        ]
        shared = np.mean([1 - each.squares.sum(axis=1) / each.games for each in pooled], axis=0)
        tolls = self.toll_for(_out_early(pooled)) + _TOLL_FOR_DRAWS * shared
        return np.asarray(np.mean(uneven, axis=0) + tolls)

    def entrants(self, seconds: float, finalists: int = 1) -> int:
        """Count the trials that `best` can tell apart in so much work."""
        if len(self.tables) > 1:
            return max(
                self._screen().entrants(
                    _SHARE_FOR_SCREENING * seconds, self._final_field(seconds, finalists)
                ),
                2,
            )
        return self._field(seconds, finalists)

    def _screen(self) -> "Race":
        return Race(self.runner, self.most_out, list(self.tables)[:1])

    def _field(self, seconds: float, finalists: int) -> int:
        rounds = _rounds(max(1, self.room(seconds) // 3), finalists)
        return max(finalists + 1, self.room(seconds / rounds))

    def _final_field(self, seconds: float, finalists: int) -> int:
        return self._field((1 - _SHARE_FOR_SCREENING) * seconds, finalists)

    def best(
        self,
        trials: Sequence[Trial],
        seconds: float,
        tolls: Sequence[float] | Reals,
        finalists: int = 1,
        seeded: int = 0,
    ) -> list[int]:
        """Give the numbers of the trials with the least fault plus toll, best first.

        If they are too many for all levels, the cheapest level screens them, but for the first
        `seeded`. Then comes successive halving (Karnin, Koren and Somekh, 2013): each round has an
        equal part of the work, and keeps a third of the trials.
        """
        running, tolls = np.arange(len(trials)), np.asarray(tolls)
        room = self._final_field(seconds, finalists)
        if len(self.tables) > 1 and len(trials) > room + seeded:
            screened = self._screen().best(
                trials[seeded:], _SHARE_FOR_SCREENING * seconds, tolls[seeded:], room
            )
            running = np.concatenate([running[:seeded], running[seeded:][screened]])
            seconds *= 1 - _SHARE_FOR_SCREENING
        rounds = _rounds(len(running), finalists)
        records: dict[str, Record] = {}
        for left in reversed(range(rounds)):
            played = self.play([trials[at] for at in running.tolist()], seconds / rounds)
            records = {
                level: records[level] + it if records else it for level, it in played.items()
            }
            kept = max(finalists, math.ceil(len(running) * _KEPT_EACH_ROUND)) if left else finalists
            best = np.argsort(self.faults(records) + tolls[running], kind="stable")[:kept]
            running, records = running[best], {level: it[best] for level, it in records.items()}
        return list(map(int, running))


def race_for(trial: Trial, runner: Runner, most_out: float, budget: float | None) -> Race:
    """Make ready to race trials like this one. With no `budget`, quick games need less work."""
    runner.size_up(trial, _FEWEST_IN_A_SEARCH)
    if budget is None:
        runner.allowed = min(
            runner.allowed, _MOST_IN_A_SEARCH * sum(map(runner.cost, runner.levels))
        )
        runner.expect(runner.allowed)
    return Race(runner, most_out)


def _rounds(trials: int, finalists: int) -> int:
    return max(1, math.ceil(math.log(finalists / trials, _KEPT_EACH_ROUND)))
