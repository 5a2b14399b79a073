"""Turning a draw into one that repeats no hunt, or as few as can be managed.

In order of importance: people are kept apart; one target each makes one ring; few hunts are
repeated; the design is kept. Swapping seats settles all but small games, in linear time. Those are
then solved exactly.
"""

from collections.abc import Collection, Iterable, Sequence

from ludometry.assassins.draw.parting.swapping import inverse
from ludometry.assassins.draw.redrawing import rings
from ludometry.assassins.draw.redrawing.costs import Costs
from ludometry.assassins.draw.redrawing.departures import depart
from ludometry.assassins.draw.target_graph import Arc, Hunts, Table, Tabletop, ring_of
from ludometry.core.dice import Dice

_SWAPS_FOR_EACH_REPEAT = 40
_SWAPS_TO_SPARE = 300


def freshen(
    drawn: Table,
    groups: Sequence[str],
    pairs: Collection[Arc],
    used: Sequence[Collection[Arc]],
    dice: Dice,
) -> Table:
    """`used` holds the sets of hunts to avoid, the most important first.

    Ties go by the players' numbers, so those should be in no order that a player could know.
    """
    size, ground = len(drawn), Tabletop(drawn, groups, pairs)
    costs = Costs(ground, used)
    table = _swap_seats(ground, size, costs, dice)
    ground = Tabletop(table, groups, pairs)
    if len(table[0]) == 1 and (ring := _fresh_ring(table, costs, dice)):
        return [[target] for _, target in sorted(rings.arcs_of_ring(ring))]
    if not costs.total(ground.arcs()):
        return table
    hunts = Hunts(ground)
    depart(hunts, size, costs, dice)
    return [sorted(hunts.targets(player)) for player in range(size)]


def _swap_seats(design: Tabletop, size: int, costs: Costs, dice: Dice) -> Table:
    """Swap someone in a repeated hunt with a random other, whenever that makes things no worse."""
    seated = list(range(size))

    def hunt_of(arc: Arc) -> Arc:
        return seated[arc[0]], seated[arc[1]]

    def around(*seats: int) -> set[Arc]:
        outward = {(seat, target) for seat in seats for target in design.targets_of(seat)}
        return outward | {(hunter, seat) for seat in seats for hunter in design.hunters_of(seat)}

    def repeats(arcs: Iterable[Arc]) -> list[Arc]:
        return sorted(arc for arc in arcs if costs.is_repeat(hunt_of(arc)))

    suspects = repeats(design.arcs())
    for _ in range(_SWAPS_TO_SPARE + _SWAPS_FOR_EACH_REPEAT * min(len(suspects), size)):
        if not suspects:
            break
        one, other = dice.choice(dice.choice(suspects)), dice.below(size)
        touched = around(one, other)
        before = costs.total(map(hunt_of, touched))
        seated[one], seated[other] = seated[other], seated[one]
        if costs.total(map(hunt_of, touched)) > before:
            seated[one], seated[other] = seated[other], seated[one]
        else:
            suspects = [arc for arc in suspects if arc not in touched] + repeats(touched)
    return [[seated[target] for target in design.targets_of(seat)] for seat in inverse(seated)]


def _fresh_ring(table: Table, costs: Costs, dice: Dice) -> list[int] | None:
    """Give None if no ring is found that keeps people as well apart as the table does."""
    ring = ring_of(table)
    cost = costs.total((hunter, target) for hunter, (target,) in enumerate(table))
    if ring and not cost:
        return ring
    if len(table) > rings.MOST_FOR_CHEAPEST:
        return ring and rings.improve_ring(ring, costs, dice)
    cheapest = rings.cheapest_ring(len(table), costs)
    clashes = costs.total(rings.arcs_of_ring(cheapest)) // costs.of_clash
    return cheapest if clashes <= cost // costs.of_clash else None
