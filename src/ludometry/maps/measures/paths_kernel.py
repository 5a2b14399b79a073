"""Closeness and betweenness in one pass for each source, after Brandes (2001).

The search records the arcs that lie on shortest paths, so that counting paths and passing credit
back are two flat loops. Those have no branches to mispredict, and unsigned indices spare Numba its
checks for negative ones.

starts, heads  the arcs out of region r lead to heads[starts[r] : starts[r + 1]]
tails          the region out of which each arc leads
order          the regions that a search has reached, nearest first; order[0] is its source
moves          each region's distance when every arc costs 1, or _FAR if it is not reached yet
distance       the same when arcs have costs, or infinity
tight          the arcs on shortest paths as (arc, head) rows, in the order of their tails
level          the arcs out of the regions at one distance in row 0, and their heads in row 1
ranked         costs that keep the cheapest paths cheapest, and put a small price on free arcs
keys, heap     a binary heap of distances, and the region that each belongs to
paths          how many shortest paths lead from the source to each region
credit         Brandes' dependency of the source on each region, divided by its paths
traffic        the sum, over the sources, of their dependencies on each arc

To add to a list without a branch, a loop always writes the next slot, and moves on only if the
entry belongs there. So `order` and `tight` each have a spare slot.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.core.compiled import Kernel, helper
from ludometry.maps.network import Floats

Places = NDArray[np.uint32]
PADDING = 8
_CREDIT, _DISTANCE, _REACHED = range(3)  # The rows of a sweep's sums.
_FAR = 0x7FFFFFFF
_EVERYWHERE = -1
_MOST_SKIPPED = 8  # For each region reached, in a pass through all of them.


@helper
def _breadth_first(
    starts: Places,
    heads: Places,
    order: Places,
    moves: NDArray[np.int32],
    tight: Places,
    level: Places,
) -> tuple[int, int]:
    """Fill `order`, `moves` and `tight`, and count the regions reached and the tight arcs.

    Each level's arcs are copied into one list, `PADDING` at a time, and then run through.
    """
    one = np.uint64(1)
    further = 0
    expanded = np.uint64(0)
    reached = one
    found = np.uint64(0)
    while expanded < reached:
        further += 1
        level_size = np.uint64(0)
        while expanded < reached:
            region = order[expanded]
            expanded += one
            arc = np.uint64(starts[region])
            end = np.uint64(starts[np.uint64(region) + one])
            at = level_size
            level_size += end - arc
            while arc < end:  # What is copied past the end is overwritten or never read.
                for step in range(PADDING):
                    level[0, at + np.uint64(step)] = arc + np.uint64(step)
                    level[1, at + np.uint64(step)] = heads[arc + np.uint64(step)]
                arc += np.uint64(PADDING)
                at += np.uint64(PADDING)
        for entry in range(level_size):
            other = level[1, entry]
            known = moves[other]
            is_new = known > further
            is_tight = known >= further
            moves[other] = min(known, further)
            order[reached] = other
            reached += np.uint64(is_new)
            tight[found, 0], tight[found, 1] = level[0, entry], other
            found += np.uint64(is_tight)
    return int(np.int64(reached)), int(np.int64(found))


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
    """Do as `_breadth_first` does, by Dijkstra's search with a heap that keeps stale entries."""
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
            tight[found, 0], tight[found, 1] = arc, heads[arc]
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
    source: int,
    end: int,
    tails: Places,
    tight: Places,
    found: int,
    paths: Floats,
    credit: Floats,
    traffic: Floats,
) -> None:
    """Count the paths outwards along the tight arcs, and then pass credit back along them.

    The credit comes from every region, or from the `end` alone.
    """
    paths[source] = 1
    for at in range(found):
        arc, far = tight[np.uint64(at), 0], tight[np.uint64(at), 1]
        paths[far] += paths[tails[arc]]
    from_each = 1.0
    if end != _EVERYWHERE:
        from_each = 0.0
        credit[end] = 1 / paths[end] if paths[end] else 0
    for at in range(found - 1, -1, -1):
        arc, far = tight[np.uint64(at), 0], tight[np.uint64(at), 1]
        near = tails[arc]
        per_path = credit[far] + from_each / paths[far]
        credit[near] += per_path
        traffic[arc] += per_path * paths[near]
    credit[source] = 0


@helper
def _collect(
    regions: Iterable[int],
    lengths: NDArray[Any],
    far: float,
    paths: Floats,
    credit: Floats,
    sums: Floats,
) -> None:
    """Add a search's figures to the sums, and clear up for the next."""
    for region in regions:
        is_reached = lengths[region] != far
        sums[_CREDIT, region] += credit[region] * paths[region]
        sums[_DISTANCE, region] += lengths[region] * is_reached
        sums[_REACHED, region] += is_reached
        paths[region] = 0
        credit[region] = 0
        lengths[region] = far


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
    order = np.zeros(size + 1, np.uint32)
    tight = np.zeros((len(heads) + 1, 2), np.uint32)
    moves = np.full(size, _FAR, np.int32)
    distance = np.full(size if weighted else 0, np.inf)
    rank = np.zeros(size if has_free_arcs else 0)
    ranked = np.zeros(len(costs) if has_free_arcs else 0)
    keys = np.zeros(len(costs) + 2)
    heap = np.zeros(len(costs) + 2, np.uint32)
    level = np.zeros((2, len(heads)), np.uint32)
    paths = np.zeros(size)
    credit = np.zeros(size)
    for number in range(len(sources)):
        source = sources[number]
        order[0] = source
        if weighted:
            distance[source] = 0
            reached, found = _cheapest_first(
                starts, heads, costs, order, distance, tight, keys, heap
            )
            if has_free_arcs:
                _rank_costs(starts, heads, costs, order[:reached], distance, rank, ranked)
                _, found = _cheapest_first(starts, heads, ranked, order, rank, tight, keys, heap)
        else:
            moves[source] = 0
            reached, found = _breadth_first(starts, heads, order, moves, tight, level)
        end = int(np.int64(ends[number])) if len(ends) else _EVERYWHERE
        _share_credit(source, end, tails, tight, found, paths, credit, traffic)
        sums[_REACHED, source] -= 1  # A source does not count as reaching itself.
        farthest = end if len(ends) else int(np.int64(order[reached - 1]))
        longest[number] = distance[farthest] if weighted else moves[farthest]
        if not paths[farthest]:
            longest[number] = np.inf
        if weighted:
            _collect(order[:reached], distance, np.inf, paths, credit, sums)
        elif _MOST_SKIPPED * reached < size:
            _collect(order[:reached], moves, _FAR, paths, credit, sums)
        else:  # Going straight through memory is faster, though it meets regions not reached.
            _collect(range(size), moves, _FAR, paths, credit, sums)
    return sums, traffic, longest


sweep = Kernel(_sweep)
