"""A map's weak points and shape: cut regions, bridges, continents' entries, planarity."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from ludometry.core.budget import Deadline
from ludometry.core.notices import progress
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import NamePair, Network, network_of, once_per_map

_MOST_BORDERS_TRIED = 150
_BORDERS_ALWAYS_TESTED = 5000
_GROWTH = 8
_UNSEEN = -1


@dataclass(frozen=True)
class Continent:
    """`entries` are its regions that can be attacked from outside.

    `fitting_bonus` shares the map's total bonus out in proportion to regions plus entries: what a
    player has to take, and then to guard.
    """

    name: str
    regions: int
    entries: tuple[str, ...]
    bonus: float | None
    fitting_bonus: float | None


@once_per_map
def chokepoints(board: Map) -> tuple[list[str], list[NamePair]]:
    """List the regions, and the borders, whose loss would cut the map. Directions are ignored."""
    cuts, bridges, roots_with_a_branch = set(), [], set()
    for parent, child, depth, highest in _branches(network_of(board, Movement(weighted=False))):
        if highest > depth:
            bridges.append((min(parent, child), max(parent, child)))
        if depth == 0 and parent not in roots_with_a_branch:
            roots_with_a_branch.add(parent)  # A root cuts the map only if it has a second.
        elif highest >= depth:
            cuts.add(parent)
    names = board.names
    return [names[at] for at in sorted(cuts)], [(names[a], names[b]) for a, b in sorted(bridges)]


def _branches(network: Network) -> Iterator[tuple[int, int, int, int]]:
    """Search depth first, after Hopcroft and Tarjan (1973).

    For each border of the search's tree, yield the parent, the child, the parent's depth, and the
    least depth to which any other border leads from the child's branch. NetworkX does the same
    job, but takes many seconds on a large map.
    """
    starts, heads = network.neighbours.indptr.tolist(), network.neighbours.indices.tolist()
    untried = [iter(heads[start:end]) for start, end in pairwise(starts)]
    depth = [_UNSEEN] * network.size
    highest = [0] * network.size
    for root in range(network.size):
        if depth[root] != _UNSEEN:
            continue
        depth[root] = 0
        trail = [root]
        while trail:
            place = trail[-1]
            for other in untried[place]:
                if depth[other] == _UNSEEN:
                    depth[other] = highest[other] = len(trail)
                    trail.append(other)
                    break
                if depth[other] < highest[place] and other != trail[-2]:
                    highest[place] = depth[other]
            else:
                trail.pop()
                if trail:
                    parent = trail[-1]
                    highest[parent] = min(highest[parent], highest[place])
                    yield parent, place, depth[parent], highest[place]


def continents(board: Map, network: Network) -> list[Continent]:
    members = {
        name: passable
        for name, own in board.members.items()
        if (passable := [place for place in own if place not in network.impassable])
    }
    entries = {name: _entries(network, own) for name, own in members.items()}
    burdens = {name: len(own) + len(entries[name]) for name, own in members.items()}
    bonuses = {
        name: bonus
        for name, bonus in board.continents.items()
        if bonus is not None and name in members
    }
    rate = sum(bonuses.values()) / (sum(burdens[name] for name in bonuses) or 1)
    return [
        Continent(
            name=name,
            regions=len(own),
            entries=tuple(board.names[place] for place in entries[name]),
            bonus=bonuses.get(name),
            fitting_bonus=rate * burdens[name] if name in bonuses else None,
        )
        for name, own in members.items()
    ]


def _entries(network: Network, own: list[int]) -> list[int]:
    starts, attackers = network.links_in.indptr, network.links_in.indices
    inside = set(own)
    return [
        at for at in own if not inside.issuperset(attackers[starts[at] : starts[at + 1]].tolist())
    ]


def is_drawn_flat(board: Map, network: Network) -> bool:
    """Say whether straight borders between the map's own points cross nowhere, which is quick."""
    points = [region.position for region in board.regions]
    if not board.borders or None in points or len(set(points)) < len(points):
        return False
    lines = shapely.linestrings(np.array(points)[network.pairs()])
    return bool(shapely.is_simple(shapely.multilinestrings(lines)))


def is_planar(network: Network, deadline: Deadline | None = None) -> bool | None:
    """Say whether the map can be drawn with no crossing, or give None if there is no time to tell.

    NetworkX's test cannot be stopped. So ever larger parts of the map are tested, and the time of
    each says whether the next would fit.
    """
    import networkx as nx

    borders = network.neighbours.nnz // 2
    if borders > 3 * network.size:  # More than Euler's formula allows.
        return False
    if borders <= network.size - len(network.pieces()) + 3:  # A crossing takes four loops.
        return True
    pairs = network.pairs().tolist()
    counts = [borders]
    while counts[-1] > _BORDERS_ALWAYS_TESTED:
        counts.append(counts[-1] // _GROWTH)
    seconds = 0.0
    for count in reversed(counts):
        if deadline and seconds * _GROWTH > deadline.remaining:
            return None
        progress("Testing for crossings", count / borders / _GROWTH)
        began = time.monotonic()
        if not nx.is_planar(nx.Graph(pairs[:count])):
            return False
        seconds = time.monotonic() - began
    return True


def crossing_borders(board: Map, network: Network) -> list[NamePair]:
    """List the borders of which any one alone keeps a small map from being planar."""
    import networkx as nx

    if network.neighbours.nnz // 2 > _MOST_BORDERS_TRIED:
        return []
    pairs = network.pairs().tolist()
    graph = nx.Graph(pairs)
    blamed = [pair for pair in pairs if nx.is_planar(nx.restricted_view(graph, [], [tuple(pair)]))]
    return [(board.names[one], board.names[other]) for one, other in blamed]
