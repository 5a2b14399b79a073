"""Finding the most even of many trials, with few games for the hopeless ones.

One style misleads, so a search plays at several tables: some where the styles are mixed, and one
for each style alone. A trial's `unevenness` is the sum of its squared distances from equal chances,
half at the mixed tables and half at the others. A gap of 0.1 makes it about 0.005.
"""

import math
from collections.abc import Sequence

import numpy as np

from ludometry.maps.play.game.batches import Referee, Trial
from ludometry.maps.play.game.game_setup import Field, StylePools, all_playing
from ludometry.maps.play.game.kernel import Ints, Reals

SEARCH_SECONDS = 20.0
MIXED_TABLES = 3
_KEPT_EACH_ROUND = 1 / 3


def search_tables(field: Field, players: int) -> list[StylePools]:
    alone = [all_playing(style, players) for style in field.rules.styles]
    return [field.mixed(players)] * MIXED_TABLES + alone


def unevenness(wins: Ints) -> Reals:
    """Estimate it without bias from wins[..., table, player], so it may come out below 0."""

    def squared_distance(won: Ints) -> Reals:
        games = won.sum(axis=-1)
        same_winner = (won * (won - 1)).sum(axis=-1) / (games * (games - 1))
        return np.asarray(same_winner - 1 / won.shape[-1])

    mixed = squared_distance(wins[..., :MIXED_TABLES, :].sum(axis=-2))
    return np.asarray((mixed + squared_distance(wins[..., MIXED_TABLES:, :]).mean(axis=-1)) / 2)


def wins_of(referee: Referee, trials: Sequence[Trial], games: int) -> Ints:
    """Share about so many games out among the trials, and give wins[trial, table, player]."""
    at_each_table = max(2, games // (len(trials) * trials[0].tables))
    return np.array([tally.wins for tally in referee.play(trials, at_each_table)])


def race(
    referee: Referee,
    trials: Sequence[Trial],
    games: int,
    *,
    tolls: Sequence[float] | Reals,
    finalists: int = 1,
) -> list[int]:
    """Give the numbers of the trials with the least unevenness plus toll, best first.

    This is successive halving (Karnin, Koren and Somekh, 2013): each round has an equal part of the
    games, and keeps a third of the trials.
    """
    rounds = max(1, math.ceil(math.log(finalists / len(trials), _KEPT_EACH_ROUND)))
    running = np.arange(len(trials))
    wins = np.zeros(1, np.int64)
    for left in reversed(range(rounds)):
        wins = wins + wins_of(referee, [trials[at] for at in running.tolist()], games // rounds)
        kept = max(finalists, math.ceil(len(running) * _KEPT_EACH_ROUND)) if left else finalists
        best = np.argsort(unevenness(wins) + np.take(tolls, running), kind="stable")[:kept]
        running, wins = running[best], wins[best]
    return list(map(int, running))
