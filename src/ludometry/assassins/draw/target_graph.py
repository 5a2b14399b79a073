"""Who hunts whom among the live players, read lazily so that a kill touches only its neighbours."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain
from typing import Protocol

Arc = tuple[int, int]
Table = Sequence[Sequence[int]]
PENALTY_IF_APART = 1_000_000
_PENALTY_IF_MUTUAL = 1000


class TargetGraph(Protocol):
    """Where the hunts are kept. Players are numbers."""

    def targets_of(self, player: int) -> Collection[int]: ...

    def hunters_of(self, player: int) -> Collection[int]: ...

    def group_of(self, player: int) -> str: ...

    def avoided_by(self, player: int) -> Collection[int]: ...

    def living(self, most: int | None = None, start: int = 0) -> list[int]:
        """List live players in a fixed, scrambled order, going round from a point in it."""

    def arcs(self) -> Iterable[Arc]: ...

    def arcs_outside(self, group: str) -> Iterable[Arc]:
        """Give the arcs with neither end in a group, in a fixed order."""
        return (arc for arc in self.arcs() if is_outside(self, arc, group))

    def has_list_outside(self, group: str) -> bool:
        """Say whether those arcs can be had without reading the whole game."""
        return False

    def clashes(self) -> Iterable[Arc]:
        """Give the arcs between those who are to be kept apart, in a fixed order."""
        return (arc for arc in self.arcs() if are_apart(self, *arc))


def is_outside(graph: TargetGraph, arc: Arc, group: str) -> bool:
    return graph.group_of(arc[0]) != group != graph.group_of(arc[1])


def are_apart(graph: TargetGraph, one: int, other: int) -> bool:
    group = graph.group_of(one)
    if group and group == graph.group_of(other):
        return True
    return other in graph.avoided_by(one)


def ring_of(table: Table) -> list[int] | None:
    """Give the ring, if one target each makes just one.

    >>> ring_of([[2], [0], [1]]), ring_of([[1], [0], [3], [2]])
    ([0, 2, 1], None)
    """
    if len(table[0]) > 1:
        return None
    ring = [0]
    while (target := table[ring[-1]][0]) != 0:
        ring.append(target)
    return ring if len(ring) == len(table) else None


class GraphInMemory(TargetGraph):
    """A graph in memory, for a draw."""

    def __init__(self, targets: Table, groups: Sequence[str], pairs: Collection[Arc]) -> None:
        self._targets, self._groups = targets, groups
        self._hunters: list[list[int]] = [[] for _ in targets]
        self._avoided: list[set[int]] = [set() for _ in targets]
        for hunter, row in enumerate(targets):
            for target in row:
                self._hunters[target].append(hunter)
        for one, other in pairs:
            self._avoided[one].add(other)
            self._avoided[other].add(one)

    def targets_of(self, player: int) -> Collection[int]:
        return self._targets[player]

    def hunters_of(self, player: int) -> Collection[int]:
        return self._hunters[player]

    def group_of(self, player: int) -> str:
        return self._groups[player]

    def avoided_by(self, player: int) -> Collection[int]:
        return self._avoided[player]

    def living(self, most: int | None = None, start: int = 0) -> list[int]:
        size = len(self._targets)
        return [(start + step) % size for step in range(min(most or size, size))]

    def arcs(self) -> Iterator[Arc]:
        return ((hunter, target) for hunter, row in enumerate(self._targets) for target in row)


class Hunts:
    """A graph with changes laid over it. `added` and `dropped` are the net changes."""

    def __init__(self, graph: TargetGraph) -> None:
        self.graph = graph
        self.added: set[Arc] = set()
        self.dropped: set[Arc] = set()
        self._targets: dict[int, set[int]] = {}
        self._hunters: dict[int, set[int]] = {}
        self._outside: dict[str, set[Arc]] = {}
        self._unread_outside: dict[str, Iterator[Arc]] = {}

    def targets(self, player: int) -> set[int]:
        if player not in self._targets:
            self._targets[player] = set(self.graph.targets_of(player))
        return self._targets[player]

    def hunters(self, player: int) -> set[int]:
        if player not in self._hunters:
            self._hunters[player] = set(self.graph.hunters_of(player))
        return self._hunters[player]

    def has(self, hunter: int, target: int) -> bool:
        return target in self.targets(hunter)

    def add(self, hunter: int, target: int) -> None:
        self.targets(hunter).add(target)
        self.hunters(target).add(hunter)
        self._note((hunter, target), self.added, self.dropped)
        for group, outside in self._outside.items():
            if self.is_outside((hunter, target), group):
                outside.add((hunter, target))

    def drop(self, hunter: int, target: int) -> None:
        self.targets(hunter).remove(target)
        self.hunters(target).remove(hunter)
        self._note((hunter, target), self.dropped, self.added)
        for outside in self._outside.values():
            outside.discard((hunter, target))

    def trade(self, arc: Arc, partner: Arc) -> None:
        """Have the hunters of two arcs exchange those targets."""
        (hunter, target), (holder, offered) = arc, partner
        self.drop(hunter, target)
        self.drop(holder, offered)
        self.add(hunter, offered)
        self.add(holder, target)

    @staticmethod
    def _note(arc: Arc, record: set[Arc], opposite: set[Arc]) -> None:
        if arc in opposite:
            opposite.remove(arc)
        else:
            record.add(arc)

    def cut_out(self, player: int) -> tuple[list[int], list[int]]:
        """Drop all of a player's arcs, and give their hunters and their targets."""
        hunters, targets = sorted(self.hunters(player)), sorted(self.targets(player))
        for hunter in hunters:
            self.drop(hunter, player)
        for target in targets:
            self.drop(player, target)
        return hunters, targets

    def are_apart(self, one: int, other: int) -> bool:
        return are_apart(self.graph, one, other)

    def is_outside(self, arc: Arc, group: str) -> bool:
        return is_outside(self.graph, arc, group)

    def some_arcs_outside(self, group: str, most: int) -> list[Arc]:
        """List so many arcs with neither end in a group, or all if there are fewer."""
        if group not in self._outside:
            self._outside[group] = {arc for arc in self.added if self.is_outside(arc, group)}
            self._unread_outside[group] = iter(self.graph.arcs_outside(group))
        known = self._outside[group]
        while len(known) < most and (arc := next(self._unread_outside[group], None)):
            if arc not in self.dropped:
                known.add(arc)
        return nsmallest(most, known)

    def clashes(self) -> Iterator[Arc]:
        """Yield the newest first, and none that has been dropped by the time its turn comes."""
        new = sorted(arc for arc in self.added if self.are_apart(*arc))
        return (arc for arc in chain(new, self.graph.clashes()) if self.has(*arc))

    def may_add(self, hunter: int, target: int, *, strict: bool) -> bool:
        """Never oneself or a duplicate; if `strict`, nobody who is to be kept apart."""
        if hunter == target or target in self.targets(hunter):
            return False
        return not (strict and self.are_apart(hunter, target))

    def penalty(self, hunter: int, target: int) -> int:
        """Rate a new arc: one kept apart is worse than a mutual pair, and that than triangles."""
        onward = self.targets(target)
        penalty = len(onward & self.hunters(hunter))  # One for each triangle that it closes.
        if hunter in onward:
            penalty += _PENALTY_IF_MUTUAL
        if self.are_apart(hunter, target):
            penalty += PENALTY_IF_APART
        return penalty
