"""Closeness and betweenness in one pass for each source, after Brandes (2001).

The search records the arcs that lie on shortest paths, so that counting paths and passing credit
back are flat loops. Those have no branches to mispredict, and unsigned indices spare Numba its
checks for negative ones.

starts, heads  the arcs out of region r lead to heads[starts[r] : starts[r + 1]]
tails          the region out of which each arc leads
order          the regions that a search has reached, nearest first; order[0] is its source
unseen         1 for each region that a search by moves has not reached yet
distance       each region's distance in a search by costs, or infinity
tight          the arcs on shortest paths, in the order of their tails
ranked         costs that keep the cheapest paths cheapest, and put a small price on free arcs
keys, heap     a binary heap of distances, and the region that each belongs to
paths          how many shortest paths lead from the source to each region
credit         Brandes' dependency of the source on each region, divided by its paths
traffic        the sum, over the sources, of their dependencies on each arc

To add to a list without a branch, a loop always writes the next slot, and moves on only if the
entry belongs there. So `order` and `tight` have spare slots.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.core.compiled import Kernel, helper
from ludometry.maps.network import Floats

Places = NDArray[np.unsignedinteger[Any]]
Flags = NDArray[np.uint8]
PADDING = 8
_CREDIT, _DISTANCE, _REACHED = range(3)  # The rows of a sweep's sums.
_EVERYWHERE = -1
_MOST_SKIPPED = 8  # For each region reached, in a pass through all of them.
_BITS = (np.arange(1 << PADDING)[:, None] >> np.arange(PADDING)) & 1
_SET_BITS = np.argsort(-_BITS, kind="stable").astype(np.uint32)  # For each mask, those come first.
_BIT_COUNTS = _BITS.sum(axis=1).astype(np.uint32)


@helper
def _list_unseen(
    heads: Places, unseen: Flags, arc: np.uint64, end: np.uint64, tight: Places, found: np.uint64
) -> np.uint64:
    """Add to `tight` the arcs up to `end` that lead somewhere new, and give its new length.

    A mask notes which of `PADDING` arcs do, and a table turns the mask into a list.
    """
    one = np.uint64(1)
    while True:
        mask = np.uint64(0)
        for step in range(PADDING - 1, -1, -1):
            mask += mask + np.uint64(unseen[heads[arc + np.uint64(step)]])
        mask &= (one << min(end - arc, np.uint64(PADDING))) - one
        for step in range(PADDING // 2):
            tight[found + np.uint64(step)] = arc + _SET_BITS[mask, step]
        if _BIT_COUNTS[mask] > PADDING // 2:  # That is rare on a map.
            for step in range(PADDING // 2, PADDING):
                tight[found + np.uint64(step)] = arc + _SET_BITS[mask, step]
        found += np.uint64(_BIT_COUNTS[mask])
        arc += np.uint64(PADDING)
        if arc >= end:
            return found


@helper
def _breadth_first(
    starts: Places,
    tails: Places,
    heads: Places,
    order: Places,
    unseen: Flags,
    tight: Places,
    paths: Floats,
    distance_sums: Floats,
    end: int,
) -> tuple[int, int, float]:
    """Fill `order`, `tight` and `paths`, a level at a time, and add to the sums of distances.

    Count the regions reached, the tight arcs, and the moves to the `end`, or else the farthest.
    """
    one = np.uint64(1)
    expanded = found = np.uint64(0)
    reached = one
    unseen[order[0]] = 0
    moves = length = 0.0
    while expanded < reached:
        first = found
        if end == _EVERYWHERE or unseen[end]:
            length = moves + (end != _EVERYWHERE)
        for region in order[expanded:reached]:
            distance_sums[region] += moves
            arc, last = np.uint64(starts[region]), np.uint64(starts[np.uint64(region) + one])
            found = _list_unseen(heads, unseen, arc, last, tight, found)
        expanded = reached
        moves += 1
        for arc in tight[first:found]:
            far = heads[arc]
            order[reached] = far
            reached += np.uint64(unseen[far])
            unseen[far] = 0
            paths[far] += paths[tails[arc]]
    return int(np.int64(reached)), int(np.int64(found)), length


@helper
def _drop_least(keys: Floats, heap: Places, last: int) -> None:
    """Remove the heap's top, by sinking its last entry from there."""
    at = 0
    child = 1
    while child < last:
        child += keys[child + 1] < keys[child]  # The lesser of the two children.
        if keys[child] >= keys[last]:
            break
        keys[at], heap[at] = keys[child], heap[child]
        at = child
        child = 2 * child + 1
    keys[at], heap[at] = keys[last], heap[last]


@helper
def _push(keys: Floats, heap: Places, size: int, key: float, region: int) -> None:
    at = size
    while at:
        parent = (at - 1) >> 1
        if keys[parent] <= key:
            break
        keys[at], heap[at] = keys[parent], heap[parent]
        at = parent
    keys[at], heap[at] = key, region


@helper
def _cheapest_first(
    starts: Places,
    heads: Places,
    costs: Floats,
    order: Places,
    distance: Floats,
    tight: Places,
    keys: Floats,
    heap: Places,
) -> tuple[int, int]:
    """Fill `order`, `distance` and `tight`, by Dijkstra's search. The heap keeps stale entries."""
    keys[0], heap[0] = 0, order[0]
    waiting = 1
    reached = 0
    while waiting:
        key, region = keys[0], heap[0]
        waiting -= 1
        _drop_least(keys, heap, waiting)
        if key > distance[region]:
            continue
        order[reached] = region
        reached += 1
        for arc in range(starts[region], starts[region + 1]):
            other = heads[arc]
            further = key + costs[arc]
            if further < distance[other]:
                distance[other] = further
                _push(keys, heap, waiting, further, other)
                waiting += 1
    found = 0
    for region in order[:reached]:
        for arc in range(starts[region], starts[region + 1]):
            is_tight = distance[region] + costs[arc] == distance[heads[arc]]
            tight[found] = arc
            found += is_tight
    return reached, found


@helper
def _rank_costs(
    starts: Places,
    heads: Places,
    costs: Floats,
    reached: Places,
    distance: Floats,
    rank: Floats,
    ranked: Floats,
) -> None:
    """Fill `ranked`, so that a second search finds the cheapest paths with the fewest free arcs.

    Distances become ranks, so far apart that a path's free arcs, at 1 each, cannot bridge two.
    These are small whole numbers, which add up exactly however fine the costs are.
    """
    previous = reached[0]
    rank[previous] = 0
    for region in reached[1:]:
        is_farther = distance[region] > distance[previous]
        rank[region] = rank[previous] + (len(reached) if is_farther else 0)
        previous = region
    for region in reached:
        for arc in range(starts[region], starts[region + 1]):
            other = heads[arc]
            is_tight = distance[region] + costs[arc] == distance[other]
            ranked[arc] = max(rank[other] - rank[region], 1) if is_tight else np.inf
    for region in reached[1:]:
        rank[region] = np.inf


@helper
def _share_credit(
    end: int,
    tails: Places,
    heads: Places,
    tight: Places,
    paths: Floats,
    credit: Floats,
    traffic: Floats,
) -> None:
    """Pass credit back along the tight arcs. It comes from every region, or the `end` alone."""
    from_each = 1.0
    if end != _EVERYWHERE:
        from_each = 0.0
        credit[end] = 1 / paths[end] if paths[end] else 0
    for at in range(len(tight) - 1, -1, -1):
        arc = tight[np.uint64(at)]
        near, far = tails[arc], heads[arc]
        per_path = credit[far] + from_each / paths[far]
        credit[near] += per_path
        traffic[arc] += per_path * paths[near]


@helper
def _collect(
    regions: Iterable[int], unseen: Flags, paths: Floats, credit: Floats, credit_sums: Floats
) -> None:
    """Add a search's credit to the sums, and clear up for the next."""
    for region in regions:
        credit_sums[region] += credit[region] * paths[region]
        paths[region] = 0
        credit[region] = 0
        unseen[region] = 1


def _sweep(
    starts: Places, tails: Places, heads: Places, costs: Floats, sources: Places, ends: Places
) -> tuple[Floats, Floats, Floats]:
    """Search from each source; `costs` is empty if all are 1, and `heads` ends in `PADDING` spares.

    Gives, summed over the sources for each region, its credit, its distance and whether it was
    reached; each arc's traffic; and each source's greatest distance. If each source has one of
    the `ends`, only the paths to that count as traffic, and the distance is to that.
    """
    size = len(starts) - 1
    weighted = len(costs) > 0
    has_free_arcs = not costs.all()
    sums = np.zeros((3, size))
    traffic = np.zeros(len(tails))
    longest = np.zeros(len(sources))
    order = np.zeros(size + 1, heads.dtype)
    tight = np.zeros(len(heads) + 1, np.uint32)
    unseen = np.ones(size, np.uint8)
    distance = np.full(size if weighted else 0, np.inf)
    rank = np.zeros(size if has_free_arcs else 0)
    ranked = np.zeros(len(costs) if has_free_arcs else 0)
    keys = np.zeros(len(costs) + 2)
    heap = np.zeros(len(costs) + 2, np.uint32)
    paths = np.zeros(size)
    credit = np.zeros(size)
    reaching_all = 0
    for number in range(len(sources)):
        source = sources[number]
        end = int(np.int64(ends[number])) if len(ends) else _EVERYWHERE
        order[0], paths[source] = source, 1
        if weighted:
            distance[source] = 0
            reached, found = _cheapest_first(
                starts, heads, costs, order, distance, tight, keys, heap
            )
            if has_free_arcs:
                _rank_costs(starts, heads, costs, order[:reached], distance, rank, ranked)
                _, found = _cheapest_first(starts, heads, ranked, order, rank, tight, keys, heap)
            for arc in tight[:found]:
                paths[heads[arc]] += paths[tails[arc]]
            length = distance[end if len(ends) else np.int64(order[reached - 1])]
            for region in order[:reached]:
                sums[_DISTANCE, region] += distance[region]
                distance[region] = np.inf
        else:
            reached, found, length = _breadth_first(
                starts, tails, heads, order, unseen, tight, paths, sums[_DISTANCE], end
            )
        longest[number] = np.inf if len(ends) and not paths[end] else length
        _share_credit(end, tails, heads, tight[:found], paths, credit, traffic)
        credit[source] = 0
        sums[_REACHED, source] -= 1  # A source does not count as reaching itself.
        if reached == size:  # That is usual, and is added to every region at the end.
            reaching_all += 1
        else:
            for region in order[:reached]:
                sums[_REACHED, region] += 1
        if _MOST_SKIPPED * reached < size:
            _collect(order[:reached], unseen, paths, credit, sums[_CREDIT])
        else:  # Going straight through memory is faster, though it meets regions not reached.
            _collect(range(size), unseen, paths, credit, sums[_CREDIT])
    for place in range(size):
        sums[_REACHED, place] += reaching_all
    return sums, traffic, longest


sweep = Kernel(_sweep)
