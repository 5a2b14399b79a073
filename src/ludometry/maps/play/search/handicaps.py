"""Starting armies that even the chances out."""

import numpy as np

from ludometry.maps.play.game.field import Field
from ludometry.maps.play.game.opening import Opening
from ludometry.maps.play.game.rules import HOME_ARMIES, MOST_ARMIES
from ludometry.maps.play.game.trials import Referee
from ludometry.maps.play.search.racing import race, search_tables, wins_of

_STEPS = 12
_LARGEST_STEP = 0.35
_MOST_TIMES_THE_USUAL = 20


def usual_armies(field: Field, players: int) -> list[int]:
    return field.armies_of(players) or [HOME_ARMIES] * players


def handicap(field: Field, opening: Opening, referee: Referee, games: int) -> list[int]:
    """Give the armies for each start's homes. None has fewer than usual.

    Armies are scaled against each start's odds in ever smaller steps (Robbins and Monro, 1951).
    The rounded result then races against all that differ from it by one army.
    """
    tables = search_tables(field, opening.players)
    usual = np.array(usual_armies(field, opening.players))
    most = np.minimum(_MOST_TIMES_THE_USUAL * usual, MOST_ARMIES)
    growth = np.zeros(opening.players)  # Logarithms of the armies over the usual.

    def armies() -> list[int]:
        return list(map(int, np.minimum(usual * np.exp(growth - growth.min()), most).round()))

    for step in range(_STEPS):
        wins = wins_of(referee, [opening.trial(field, tables, armies())], games // 2 // _STEPS)
        strength = np.log(wins.sum(axis=(0, 1)) + 1)
        lead = np.clip((strength - strength.mean()) / 2, -_LARGEST_STEP, _LARGEST_STEP)
        growth -= lead / (1 + step / 4)
    one_more = np.eye(opening.players, dtype=int)
    near = np.array(armies()) + np.vstack([0 * usual, one_more, -one_more])
    choices = np.unique(np.vstack([usual, np.clip(near, usual, most)]), axis=0).tolist()
    trials = [opening.trial(field, tables, choice) for choice in choices]
    (best,) = race(referee, trials, games // 2, tolls=[0.0] * len(trials))
    return list(choices[best])
