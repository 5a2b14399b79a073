"""The cheapest single ring. That is the travelling salesman's problem, so only small ones are sure.

A ring is a list of players, each of whom hunts the next.
"""

from itertools import pairwise

from ludometry.assassins.draw.redrawing.costs import Costs
from ludometry.assassins.draw.target_graph import Arc
from ludometry.core.dice import Dice

MOST_FOR_CHEAPEST = 13
_MOST_MOVES = 400
_CUTS_TRIED = 50


def arcs_of_ring(ring: list[int]) -> list[Arc]:
    return list(pairwise([*ring, ring[0]]))


def cheapest_ring(size: int, costs: Costs) -> list[int]:
    """Held and Karp's method: keep the cheapest path from player 0 for each set and last player."""
    everyone = range(size)
    price = [[costs.of((hunter, target)) for target in everyone] for hunter in everyone]
    paths = {(frozenset(everyone[1:]), 0): (0, [0])}
    for _ in everyone[1:]:
        longer: dict[tuple[frozenset[int], int], tuple[int, list[int]]] = {}
        for (left, last), (cost, path) in paths.items():
            for player in left:
                state, new_cost = (left - {player}, player), cost + price[last][player]
                if state not in longer or new_cost < longer[state][0]:
                    longer[state] = new_cost, [*path, player]
        paths = longer
    return min((cost + price[path[-1]][0], path) for cost, path in paths.values())[1]


def improve_ring(ring: list[int], costs: Costs, dice: Dice) -> list[int]:
    """Cut the ring at a repeat and in two more places, and exchange two of the stretches."""
    for _ in range(min(_MOST_MOVES, 1 + _MOST_MOVES**2 // len(ring))):
        repeats = [at for at, arc in enumerate(arcs_of_ring(ring)) if costs.is_repeat(arc)]
        if not repeats:
            break
        cut = dice.choice(repeats) + 1
        ring = _exchange_stretches(ring[cut:] + ring[:cut], costs, dice)
    return ring


def _exchange_stretches(ring: list[int], costs: Costs, dice: Dice) -> list[int]:
    """The repeat is the last player's. A move that gains nothing is made too, as a way onward."""

    def change(cuts: tuple[int, int]) -> int:
        first, second = cuts
        old = (-1, 0), (first - 1, first), (second - 1, second)
        new = (-1, first), (second - 1, 0), (first - 1, second)
        before, after = (costs.total((ring[a], ring[b]) for a, b in arcs) for arcs in (old, new))
        return after - before

    rolls = ([1 + dice.below(len(ring) - 1) for _ in range(2)] for _ in range(_CUTS_TRIED))
    choices = [(min(roll), max(roll)) for roll in rolls if len(set(roll)) == 2]
    best = min(choices, key=change, default=None)
    if best is None or change(best) > 0:
        return ring
    first, second = best
    return ring[first:second] + ring[:first] + ring[second:]
