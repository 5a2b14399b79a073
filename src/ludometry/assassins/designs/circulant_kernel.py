"""The inner loop of the search through lists of offsets.

total       A list's distance sum.
loop        Its self distance. Its score is total / loop.
bound       The (total, loop) of the best score so far. Scores are compared as products.
pool        The offsets that may follow a list's first, which is a divisor of the players.
picks       The places in the pool of those that do. They advance in colexicographic order.
twin        A list multiplied by a unit and sorted: the same game, with other seat numbers.
to_divisor  By offset: the unit that turns it into a divisor of the players.
stamp       A list's number. `seen[seat]` holds the last to reach it, so it needs no clearing.
"""

from ludometry.assassins.designs.arrays import Ints
from ludometry.core.compiled import Kernel, helper

NO_BOUND = 1 << 40


@helper
def _fill_twin(players: int, offsets: Ints, unit: int, twin: Ints) -> None:
    for at in range(len(offsets)):
        step = offsets[at] * unit % players
        place = at
        while place and twin[place - 1] > step:
            twin[place] = twin[place - 1]
            place -= 1
        twin[place] = step


@helper
def _comes_before(one: Ints, other: Ints) -> bool:
    place = len(one) - 1
    while place and one[place] == other[place]:
        place -= 1
    return bool(one[place] < other[place])


@helper
def _has_earlier_twin(players: int, offsets: Ints, to_divisor: Ints, twin: Ints) -> bool:
    """Try the twins in which another offset becomes the first."""
    for chosen in range(1, len(offsets)):
        unit = to_divisor[offsets[chosen]]
        if offsets[chosen] * unit % players == offsets[0]:
            _fill_twin(players, offsets, unit, twin)
            if _comes_before(twin, offsets):
                return True
    return False


@helper
def _measure(
    players: int, offsets: Ints, bound: Ints, seen: Ints, stamp: int, queue: Ints
) -> tuple[int, int]:
    """Give the distance sum and self distance, or zeros once the score must exceed the bound."""
    queue[0] = 0
    seen[0] = stamp
    head, tail = 0, 1
    depth = total = loop = 0
    while head < tail:
        depth += 1
        level_end = tail
        for at in range(head, level_end):
            seat = queue[at]
            for step in offsets:
                target = seat + step
                if target >= players:
                    target -= players
                if target == 0 and loop == 0:
                    loop = depth
                # Every seat is written but only a new one kept, which spares a costly branch.
                queue[tail] = target
                tail += seen[target] != stamp
                seen[target] = stamp
        head = level_end
        total += depth * (tail - level_end)
        least_total = total + (depth + 1) * (players - tail)
        if loop and least_total * bound[1] > bound[0] * loop:
            return 0, 0
    return (total, loop) if tail == players else (0, 0)


@helper
def _advance(picks: Ints) -> None:
    at = 0
    while at < len(picks) - 1 and picks[at] + 1 == picks[at + 1]:
        picks[at] = at
        at += 1
    picks[at] += 1


def _scan(
    players: int,
    divisor: int,
    pool: Ints,
    picks: Ints,
    to_divisor: Ints,
    bound: Ints,
    least_sums: Ints,
    least_lists: Ints,
    room: Ints,
    found: Ints,
) -> int:
    """Try one list for each row of `found`: the divisor and the pool's entries at `picks`, on in
    colex order. `room` is zeros to work in, five rows of one more than the players.

    Fill a row (distance sum, self distance, offsets...) for each list tied on the best score, and
    count those. `bound` is a (distance sum, self distance) pair that is tightened on the way. If
    `least_sums` has room, nothing is pruned, and it gets the least sum for each self distance.
    """
    size = len(picks) + 1
    offsets, twin, seen, queue, no_bound = room[0, :size], room[1, :size], room[2], room[3], room[4]
    offsets[0], no_bound[0], no_bound[1] = divisor, NO_BOUND, 1
    ties = 0
    with_front = len(least_sums) > 0
    prune_at = no_bound if with_front else bound
    for stamp in range(1, len(found) + 1):
        for at in range(1, size):
            offsets[at] = pool[picks[at - 1]]
        _advance(picks)
        if _has_earlier_twin(players, offsets, to_divisor, twin):
            continue
        total, loop = _measure(players, offsets, prune_at, seen, stamp, queue)
        if loop == 0:
            continue
        if with_front and total < least_sums[loop]:
            least_sums[loop] = total
            for at in range(size):
                least_lists[loop, at] = offsets[at]
        excess = total * bound[1] - bound[0] * loop
        if excess < 0:
            bound[0], bound[1] = total, loop
            ties = 0
        if excess <= 0:
            found[ties, 0], found[ties, 1] = total, loop
            for at in range(size):
                found[ties, at + 2] = offsets[at]
            ties += 1
    return ties


scan = Kernel(_scan)
