"""How long a senior game will last, if its players are slow, usual or keen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from ludometry.assassins.play.rounds import PURGE_FACTOR, ModelGame, Season
from ludometry.core.budget import Deadline
from ludometry.core.data import INLINE, in_json, key
from ludometry.core.dice import Dice
from ludometry.core.estimate import Estimate, estimate_chance, estimate_mean
from ludometry.core.limits import check_range
from ludometry.core.notices import notify, progress
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, percent
from ludometry.errors import ImpossibleError

GAMES = 1000
_RATE_FACTORS = {"slow": 0.5, "usual": 1.0, "keen": 2.0}
_FEWEST_GAMES = 2  # An interval needs them, so they may overrun a short budget.
_SECONDS_FOR_THE_FEWEST = 60
_MOST_ROWS = 15


@dataclass(frozen=True)
class Length:
    """Half of the games take no more than `median`, and nine in ten no more than `nine_in_ten`."""

    mean: Estimate
    median: float
    nine_in_ten: float

    @classmethod
    def of(cls, lengths: Sequence[float]) -> Self:
        ranked, count = sorted(lengths), len(lengths)
        mean = estimate_mean(sum(ranked), sum(each * each for each in ranked), count)
        return cls(mean, ranked[math.ceil(count / 2) - 1], ranked[math.ceil(9 * count / 10) - 1])


@dataclass(frozen=True)
class Scenario:
    """Games at one rate of kills.

    Entry 0 of `teams_left` and of `over_chances` is for the end of the first round. A game that
    is over counts as one team.
    """

    name: str
    kill_rate: float
    rounds: Length
    days: Length
    teams_left: tuple[Estimate, ...]
    over_chances: tuple[Estimate, ...]

    def after(self, number: int) -> str:
        at = min(number, len(self.teams_left)) - 1
        return f"{self.teams_left[at].value:,.1f} ({percent(self.over_chances[at].value, 0)})"

    def cells(self) -> dict[str, str]:
        return {
            "Kills a week, each player": f"{self.kill_rate:g}",
            "Rounds, mean": str(self.rounds.mean),
            "Rounds, median": f"{self.rounds.median:,}",
            "Rounds, nine games in ten": f"{self.rounds.nine_in_ten:,}",
            "Days, mean": str(self.days.mean),
            "Days, median": f"{math.ceil(self.days.median):,}",
            "Days, nine games in ten": f"{math.ceil(self.days.nine_in_ten):,}",
        }


@dataclass(frozen=True, repr=False)
class Forecast(Result):
    """`games` games in each of a slow, a usual and a keen field."""

    season: Season = field(metadata=INLINE)
    games: int
    scenarios: tuple[Scenario, ...] = field(metadata=key("fields"))
    model: str = "steady hunters"

    @property
    @in_json()
    def assumption(self) -> str:
        season = self.season
        sentences = [
            "Every live player kills at random moments, at one steady rate from the first day "
            "to the last. That rate is a guess, and the answer depends on it."
        ]
        if season.weekly_purge:
            sentences.append(
                f"Every seventh day is a purge, with {PURGE_FACTOR} times as many kills."
            )
        if season.buy_backs:
            sentences.append(
                f"Of those who go out in the first round, {100 * season.buy_backs:g}% buy back in."
            )
        if not (season.weekly_purge or season.buy_backs):
            sentences.append("There are no purges or buy-backs.")
        return " ".join(sentences)

    @property
    def headline(self) -> str:
        season = self.season
        teams = f" in {season.teams:,} teams" if season.team_size > 1 else ""
        quota = f"a quota of {counted(season.quota, 'kill')}" if season.quota else "no quota"
        days = counted(season.round_days, "day")
        return f"{season.players:,} players{teams}, with {quota} in rounds of {days}"

    @property
    def rounds_shown(self) -> int:
        return int(max(each.rounds.nine_in_ten for each in self.scenarios))

    def view(self) -> list[Block]:
        slow, usual, keen = (math.ceil(each.days.median) for each in self.scenarios)
        names = [each.name.title() for each in self.scenarios]
        columns = [each.cells() for each in self.scenarios]
        step = math.ceil(self.rounds_shown / _MOST_ROWS)
        course = [
            [f"{number:,}", *(each.after(number) for each in self.scenarios)]
            for number in range(1, self.rounds_shown + step, step)
        ]
        blocks: list[Block] = [
            f"{self.headline}: half of the games are won within {counted(usual, 'day')}, "
            f"or {slow:,} in a slow field and {keen:,} in a keen one.",
            f"The model is '{self.model}'. {self.assumption} "
            f"Simulated over {self.games:,} games in each field, with 95% intervals.",
            Table(["", *names], [[row, *(cells[row] for cells in columns)] for row in columns[0]]),
            Heading("Mean number of teams left (and games that are over)"),
            Table(["After round", *names], course),
        ]
        slow_left, usual_left, _ = (each.teams_left[0] for each in self.scenarios)
        if slow_left.high < usual_left.low:
            blocks.append("A slow field thins out sooner here, since more teams miss the quota.")
        return blocks

    def to_svg(self) -> str:
        from ludometry.assassins.drawing import forecast_picture

        return forecast_picture(self).svg()


class _Tally:
    """The games of one field. It sums the winner's rivals, which are none once a game is over."""

    def __init__(self, name: str, season: Season, seed: int) -> None:
        self._name, self._season = name, season
        self._kill_rate = _RATE_FACTORS[name] * season.kill_rate
        self._dice = Random(Dice(seed, "rounds", name).below(2**48))
        self._rounds: list[int] = []
        self._days: list[float] = []
        self._rivals: list[int] = []
        self._squares: list[int] = []
        self._wins: list[int] = []

    def play(self, deadline: Deadline) -> tuple[list[int], float] | None:
        """Give the teams left after each round and the day of the win, unless time runs out."""
        game, course = ModelGame(self._season, self._kill_rate, self._dice), []
        for teams in game.play():
            if deadline.passed:
                return None
            course.append(teams)
        return course, game.day

    def add(self, course: list[int], day: float) -> None:
        self._rounds.append(len(course))
        self._days.append(day)
        for totals in (self._rivals, self._squares, self._wins):
            totals += [0] * (len(course) - len(totals))
        for at, teams in enumerate(course):
            self._rivals[at] += teams - 1
            self._squares[at] += (teams - 1) ** 2
        self._wins[len(course) - 1] += 1

    def summary(self) -> Scenario:
        games, over = len(self._days), 0
        teams_left, over_chances = [], []
        for rivals, squares, wins in zip(self._rivals, self._squares, self._wins, strict=True):
            over += wins
            teams_left.append(estimate_mean(rivals + games, squares + 2 * rivals + games, games))
            over_chances.append(estimate_chance(over, games))
        rounds, days = Length.of(self._rounds), Length.of(self._days)
        return Scenario(
            self._name, self._kill_rate, rounds, days, tuple(teams_left), tuple(over_chances)
        )


def forecast(
    season: Season, *, games: int = GAMES, seed: int = 0, budget: float | None = None
) -> Forecast:
    """Play a season at half its rate of kills, at that rate, and at twice it.

    A game costs about one step for each kill, and one for each live player in each round.
    """
    check_range(games, _FEWEST_GAMES, 10**9, "the number of games", "games")
    deadline = Deadline(budget)
    for_the_fewest = Deadline(max(budget or 0, _SECONDS_FOR_THE_FEWEST))
    tallies = [_Tally(name, season, seed) for name in _RATE_FACTORS]
    played = 0
    while played < games:
        limit = deadline if played >= _FEWEST_GAMES else for_the_fewest
        results = [result for tally in tallies if (result := tally.play(limit))]
        if len(results) < len(tallies):
            break
        for tally, result in zip(tallies, results, strict=True):
            tally.add(*result)
        played += 1
        progress("Playing games", max(played / games, deadline.spent))
    if played < _FEWEST_GAMES:
        raise ImpossibleError(
            "the budget ran out before two of these long games were played.",
            code="budget_ran_out",
            field="budget",
        )
    if played < games:
        notify(f"The budget ran out after {played:,} games.", "budget_ran_out")
    return Forecast(season, played, tuple(tally.summary() for tally in tallies))
