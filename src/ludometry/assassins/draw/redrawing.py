"""Turning a draw into one that repeats no hunt, or as few as can be managed.

In order of importance: people are kept apart; one target each makes one ring; few hunts are
repeated; the design is kept. Swapping seats settles all but small games, in linear time. Those are
then solved exactly.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise, permutations

from ludometry.assassins.draw.exclusions.swapping import inverse
from ludometry.assassins.draw.target_graph import (
    Arc,
    GraphInMemory,
    Hunts,
    Table,
    are_apart,
    ring_of,
)
from ludometry.core.dice import Dice


class _Costs:
    """One clash outweighs all repeats, and one repeat of a set all those of the sets after it."""

    def __init__(self, graph: GraphInMemory, used: Sequence[Collection[Arc]]) -> None:
        self._ground = graph
        base = 1 + sum(1 for _ in graph.arcs())
        self.of_clash: int = base ** len(used)
        self._repeats: dict[Arc, int] = {}
        for rank, arcs in enumerate(reversed(used)):
            for arc in arcs:
                self._repeats[arc] = self._repeats.get(arc, 0) + base**rank

    def is_repeat(self, arc: Arc) -> bool:
        return arc in self._repeats

    def of(self, arc: Arc) -> int:
        return self._repeats.get(arc, 0) + self.of_clash * are_apart(self._ground, *arc)

    def total(self, arcs: Iterable[Arc]) -> int:
        return sum(map(self.of, arcs))


_MOST_FOR_CHEAPEST = 13
_MOST_MOVES = 400
_CUTS_TRIED = 50


def _arcs_of_ring(ring: list[int]) -> list[Arc]:
    """A ring is a list of players, each of whom hunts the next."""
    return list(pairwise([*ring, ring[0]]))


def _cheapest_ring(size: int, costs: _Costs) -> list[int]:
    """Held and Karp's method: keep the cheapest path from player 0 for each set and last player.

    This is the travelling salesman's problem, so it is only for small games.
    """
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


def _improve_ring(ring: list[int], costs: _Costs, dice: Dice) -> list[int]:
    """Cut the ring at a repeat and in two more places, and exchange two of the stretches."""
    for _ in range(min(_MOST_MOVES, 1 + _MOST_MOVES**2 // len(ring))):
        repeats = [at for at, arc in enumerate(_arcs_of_ring(ring)) if costs.is_repeat(arc)]
        if not repeats:
            break
        cut = dice.choice(repeats) + 1
        ring = _exchange_stretches(ring[cut:] + ring[:cut], costs, dice)
    return ring


def _exchange_stretches(ring: list[int], costs: _Costs, dice: Dice) -> list[int]:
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


_MOST_FOR_FLOW = 60
_PARTNERS_TRIED = 60
_MOST_ARCS_TRADED = 1000


def _leave_design(hunts: Hunts, size: int, costs: _Costs, dice: Dice) -> None:
    """Depart from the design, where no seating in it avoids the repeats.

    Everyone keeps their number of targets and hunters. In a small game the cost is the least.
    """
    if size <= _MOST_FOR_FLOW:
        old = set(_arcs(hunts, size))
        new = _cheapest_arcs(old, size, costs)
        for arc in old - new:
            hunts.drop(*arc)
        for arc in new - old:
            hunts.add(*arc)
    flawed = [arc for arc in _arcs(hunts, size) if costs.is_repeat(arc) or arc in hunts.added]
    for arc in flawed[:_MOST_ARCS_TRADED]:
        if hunts.has(*arc) and (costs.is_repeat(arc) or hunts.penalty(*arc)):
            _trade_away(hunts, arc, size, costs, dice)


def _arcs(hunts: Hunts, size: int) -> list[Arc]:
    return [(hunter, target) for hunter in range(size) for target in sorted(hunts.targets(hunter))]


def _cheapest_arcs(design: set[Arc], size: int, costs: _Costs) -> set[Arc]:
    """Find a flow of least cost, and of those the one that keeps most of the design."""
    import networkx as nx

    each = len(design) // size
    network: nx.DiGraph[int] = nx.DiGraph()
    network.add_nodes_from(range(size), demand=-each)
    network.add_nodes_from(range(size, 2 * size), demand=each)
    arcs = [(hunter, target) for hunter, target in permutations(range(size), 2)]
    for arc in arcs:
        weight = costs.of(arc) * (len(design) + 1) + (arc not in design)
        network.add_edge(arc[0], size + arc[1], capacity=1, weight=weight)
    flow = nx.min_cost_flow(network)
    return {(hunter, target) for hunter, target in arcs if flow[hunter][size + target]}


def _trade_away(hunts: Hunts, arc: Arc, size: int, costs: _Costs, dice: Dice) -> None:
    """Make the first trade that costs less, or as much with fewer mutual pairs and triangles."""

    def flaws(*arcs: Arc) -> tuple[int, int]:
        return costs.total(arcs), sum(hunts.penalty(*each) for each in arcs)

    hunter, target = arc
    for holder in hunts.graph.living(_PARTNERS_TRIED, dice.below(size)):
        for offered in sorted(hunts.targets(holder)):
            new = (hunter, offered), (holder, target)
            is_possible = all(hunts.may_add(*each, strict=False) for each in new)
            if is_possible and flaws(*new) < flaws(arc, (holder, offered)):
                hunts.trade(arc, (holder, offered))
                return


_SWAPS_FOR_EACH_REPEAT = 40
_SWAPS_TO_SPARE = 300


def avoid_repeats(
    drawn: Table,
    groups: Sequence[str],
    pairs: Collection[Arc],
    used: Sequence[Collection[Arc]],
    dice: Dice,
) -> Table:
    """`used` holds the sets of hunts to avoid, the most important first.

    Ties go by the players' numbers, so those should be in no order that a player could know.
    """
    size, graph = len(drawn), GraphInMemory(drawn, groups, pairs)
    costs = _Costs(graph, used)
    table = _swap_seats(graph, size, costs, dice)
    graph = GraphInMemory(table, groups, pairs)
    if len(table[0]) == 1 and (ring := _fresh_ring(table, costs, dice)):
        return [[target] for _, target in sorted(_arcs_of_ring(ring))]
    if not costs.total(graph.arcs()):
        return table
    hunts = Hunts(graph)
    _leave_design(hunts, size, costs, dice)
    return [sorted(hunts.targets(player)) for player in range(size)]


def _swap_seats(design: GraphInMemory, size: int, costs: _Costs, dice: Dice) -> Table:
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


def _fresh_ring(table: Table, costs: _Costs, dice: Dice) -> list[int] | None:
    """Give None if no ring is found that keeps people as well apart as the table does."""
    ring = ring_of(table)
    cost = costs.total((hunter, target) for hunter, (target,) in enumerate(table))
    if ring and not cost:
        return ring
    if len(table) > _MOST_FOR_CHEAPEST:
        return ring and _improve_ring(ring, costs, dice)
    cheapest = _cheapest_ring(len(table), costs)
    clashes = costs.total(_arcs_of_ring(cheapest)) // costs.of_clash
    return cheapest if clashes <= cost // costs.of_clash else None
