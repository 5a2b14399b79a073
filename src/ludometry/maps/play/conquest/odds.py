"""The exact odds of a battle with Risk's dice."""

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.position import LOSSES, THROWS, Reals

EXACT = 80  # Larger battles are scaled down to this many armies a side.


def _battle_odds() -> Reals:
    """Solve the Markov chain of a battle to the end (Osborne, 2003).

    [attackers, defenders] holds the chance to win, and the mean attackers and defenders left.
    """
    odds = np.zeros((EXACT + 1, EXACT + 1, 3))
    odds[1:, 0, 0] = 1
    odds[:, 0, 1] = odds[0, :, 2] = np.arange(EXACT + 1)
    throws = np.stack([np.equal(LOSSES, lost).sum(axis=2) / THROWS for lost in range(3)])
    for total in range(2, 2 * EXACT + 1):
        ours = np.arange(max(1, total - EXACT), min(EXACT + 1, total))
        theirs = total - ours
        dice = np.minimum(3, ours), np.minimum(2, theirs)
        for lost in range(3):
            killed = np.maximum(0, np.minimum(*dice) - lost)
            odds[ours, theirs] += throws[lost][dice][:, None] * odds[ours - lost, theirs - killed]
    return odds


ODDS = _battle_odds()


@helper
def outcome(attackers: float, defenders: int) -> tuple[float, float, float]:
    """Give the chance to win a battle, and the mean attackers and defenders left."""
    scale = 1.0
    if attackers >= EXACT or defenders > EXACT:
        if 2 * defenders < EXACT:
            return 1.0, attackers - EXACT + ODDS[EXACT, defenders, 1], 0.0
        scale = max(attackers, defenders) / (EXACT - 1)
        attackers, defenders = attackers / scale, int(defenders / scale + 0.5)
    low = int(attackers)
    up = attackers - low
    return (
        ODDS[low, defenders, 0] * (1 - up) + ODDS[low + 1, defenders, 0] * up,
        (ODDS[low, defenders, 1] * (1 - up) + ODDS[low + 1, defenders, 1] * up) * scale,
        (ODDS[low, defenders, 2] * (1 - up) + ODDS[low + 1, defenders, 2] * up) * scale,
    )
