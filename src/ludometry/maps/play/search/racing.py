"""Finding the most even of many scenarios, with few games for the hopeless ones.

One style misleads, so a search plays several lineups: some where the styles are mixed, and one for
each style alone. A scenario's `unevenness` is the sum of its squared distances from equal chances,
half from the mixed lineups and half from the others. A gap of 0.1 makes it about 0.005.
"""

import math
from collections.abc import Sequence

import numpy as np

from ludometry.maps.play.game.batches import BatchRunner, Scenario
from ludometry.maps.play.game.game_setup import GameSetup, Lineup, all_playing
from ludometry.maps.play.game.kernel import Ints, Reals

SEARCH_SECONDS = 20.0
MIXED_LINEUPS = 3
_KEPT_EACH_ROUND = 1 / 3


def search_lineups(setup: GameSetup, players: int) -> list[Lineup]:
    alone = [all_playing(style, players) for style in setup.rules.styles]
    return [setup.mixed(players)] * MIXED_LINEUPS + alone


def unevenness(wins: Ints) -> Reals:
    """Estimate it without bias from wins[..., lineup, player], so it may come out below 0."""

    def squared_distance(won: Ints) -> Reals:
        games = won.sum(axis=-1)
        same_winner = (won * (won - 1)).sum(axis=-1) / (games * (games - 1))
        return np.asarray(same_winner - 1 / won.shape[-1])

    mixed = squared_distance(wins[..., :MIXED_LINEUPS, :].sum(axis=-2))
    return np.asarray((mixed + squared_distance(wins[..., MIXED_LINEUPS:, :]).mean(axis=-1)) / 2)


def wins_of(runner: BatchRunner, scenarios: Sequence[Scenario], games: int) -> Ints:
    """Share about so many games out, and give wins[scenario, lineup, player]."""
    for_each_lineup = max(2, games // (len(scenarios) * scenarios[0].lineups))
    return np.array([tally.wins for tally in runner.play(scenarios, for_each_lineup)])


def race(
    runner: BatchRunner,
    scenarios: Sequence[Scenario],
    games: int,
    *,
    penalties: Sequence[float] | Reals,
    finalists: int = 1,
) -> list[int]:
    """Give the numbers of the scenarios with the least unevenness plus penalty, best first.

    This is successive halving (Karnin, Koren and Somekh, 2013): each round has an equal part of the
    games, and keeps a third of the scenarios.
    """
    rounds = max(1, math.ceil(math.log(finalists / len(scenarios), _KEPT_EACH_ROUND)))
    running = np.arange(len(scenarios))
    wins = np.zeros(1, np.int64)
    for left in reversed(range(rounds)):
        wins = wins + wins_of(runner, [scenarios[at] for at in running.tolist()], games // rounds)
        kept = max(finalists, math.ceil(len(running) * _KEPT_EACH_ROUND)) if left else finalists
        best = np.argsort(unevenness(wins) + np.take(penalties, running), kind="stable")[:kept]
        running, wins = running[best], wins[best]
    return list(map(int, running))
