"""A model of the senior game: teams in one ring, who play in rounds with a quota of kills.

Each live player kills at random moments, as a Poisson process, so the wait for the next kill
anywhere is exponential. Teammates are alike, so it does not matter which of them falls.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from ludometry.core.data import in_json
from ludometry.core.limits import PLAYERS, check_range
from ludometry.errors import ImpossibleError

USUAL_KILL_RATE = 0.5
PURGE_FACTOR = 3
_WEEK = 7


@dataclass(frozen=True, kw_only=True)
class Season:
    """`kill_rate` is the kills of a live player in a week. The last team may be short.

    A share `buy_backs` of those who go out in the first round return for the second. A weekly
    purge is every seventh day: anyone may kill anyone but a teammate, `PURGE_FACTOR` times as fast.
    """

    players: int
    team_size: int = 2
    quota: int = 1
    round_days: int = 7
    kill_rate: float = USUAL_KILL_RATE
    buy_backs: float = 0.0
    weekly_purge: bool = False

    def __post_init__(self) -> None:
        check_range(self.players, 2, PLAYERS, "the number of players", "players")
        check_range(self.team_size, 1, 100, "the size of a team", "team_size")
        check_range(self.quota, 0, 100, "the quota", "quota")
        check_range(self.round_days, 1, 3650, "the days in a round", "round_days")
        check_range(self.kill_rate, 0.02, 50, "a player's kills in a week", "kill_rate")
        check_range(self.buy_backs, 0, 1, "the share who buy back in", "buy_backs")
        if self.teams < 2:
            raise ImpossibleError(
                f"{self.players} players in teams of {self.team_size} make only one team. "
                "Give more players or smaller teams.",
                field="team_size",
            )

    @property
    @in_json()
    def teams(self) -> int:
        return math.ceil(self.players / self.team_size)


class ModelGame:
    """One game. People and teams are numbers, and `day` is the time since the draw."""

    def __init__(self, season: Season, kill_rate: float, dice: Random) -> None:
        self.day = 0.0
        self._season, self._daily_rate = season, kill_rate / _WEEK
        self._roll = dice.random  # The one method whose results Python keeps in every version.
        self._seat(list(range(season.players)))

    def play(self) -> Iterator[int]:
        """Yield the number of teams left after each round. The last is 1, on the `day` of a win."""
        season, number = self._season, 0
        while len(self._members) > 1:
            number += 1
            self._play_until(number * season.round_days)
            if len(self._members) > 1:
                self._end_round(season.buy_backs if number == 1 else 0)
            yield len(self._members)

    def _seat(self, people: list[int]) -> None:
        """Begin a round with these people, and draw a fresh ring of their teams."""
        self._alive = people
        self._place = {person: at for at, person in enumerate(people)}
        self._members: dict[int, list[int]] = {}
        for person in people:
            self._members.setdefault(person // self._season.team_size, []).append(person)
        ring = sorted(self._members, key=lambda _: self._roll())
        self._target = dict(zip(ring, ring[1:] + ring[:1], strict=True))
        self._hunter = {target: hunter for hunter, target in self._target.items()}
        self._kills = dict.fromkeys(ring, 0)

    def _play_until(self, end: int) -> None:
        while self.day < end and len(self._members) > 1:
            if not self._season.weekly_purge:
                self._hunt_until(end, in_purge=False)
                continue
            week_ends = (self.day // _WEEK + 1) * _WEEK
            in_purge = self.day >= week_ends - 1
            self._hunt_until(min(end, week_ends if in_purge else week_ends - 1), in_purge=in_purge)

    def _hunt_until(self, end: float, *, in_purge: bool) -> None:
        alive, roll, size = self._alive, self._roll, self._season.team_size
        rate = self._daily_rate * (PURGE_FACTOR if in_purge else 1)
        while len(self._members) > 1:
            self.day -= math.log(1 - roll()) / (rate * len(alive))
            if self.day >= end:
                self.day = end
                return
            killers = alive[int(roll() * len(alive))] // size
            self._kills[killers] += 1
            self._lose_one(self._any_team_but(killers) if in_purge else self._target[killers])

    def _any_team_but(self, own: int) -> int:
        """Give the team of a live person who is chosen at random."""
        while True:
            team = self._alive[int(self._roll() * len(self._alive))] // self._season.team_size
            if team != own:
                return team

    def _lose_one(self, team: int) -> None:
        """A team's last member leaves its target to its hunters."""
        place, last = self._place[self._members[team].pop()], self._alive.pop()
        if place < len(self._alive):
            self._alive[place], self._place[last] = last, place
        if not self._members[team]:
            del self._members[team]
            hunter, target = self._hunter[team], self._target[team]
            self._target[hunter], self._hunter[target] = target, hunter

    def _end_round(self, buy_backs: float) -> None:
        """If no live team met the quota, all go on. Nobody buys back into a game that is won."""
        met = [team for team in self._members if self._kills[team] >= self._season.quota]
        going_on = met or list(self._members)
        people = [person for team in going_on for person in self._members[team]]
        if buy_backs and len(going_on) > 1:
            out = sorted(set(range(self._season.players)) - set(people))
            people += [person for person in out if self._roll() < buy_backs]
        self._seat(people)
