"""The draw behind proofs of format 1, frozen.

Its time grows with the square of the players, so no new game uses it. It has its own graph and its
own matching, so that those of a running game are free to change.

    hunter    One who wants one more target.
    spare     A target who wants one more hunter.
    outsider  Any player who might give up a target to help.
    path      Arcs to add, in which each hunter takes the place of the next: see `_reroute`.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ludometry.assassins.draw.exclusions.swapping import Seating, inverse
from ludometry.assassins.draw.target_graph import Arc, Table
from ludometry.core.dice import Dice
from ludometry.core.notices import progress
from ludometry.errors import ImpossibleError

_PENALTY_IF_MUTUAL = 1000
_UNMATCHED = 10**9
_MOST_STEPS = 3000
_MOST_AT_ONCE = 10
_MOST_SPARES_AT_ONCE = 30
_FEW_CHANGED = 100
_OUTSIDERS_TRIED = 40


def draw_targets(
    design: Table, groups: Sequence[str], pairs: Collection[Arc], dice: Dice
) -> tuple[tuple[int, ...], ...]:
    """Shuffle, swap seats to separate those who clash, and match anew those who still do."""
    seating = Seating(design, groups, pairs, dice)
    seating.separate_by_swapping()
    table = [tuple(seating.seated[t] for t in design[seat]) for seat in inverse(seating.seated)]
    graph = _Graph(table, groups, pairs)
    clashes = [(h, t) for h, row in enumerate(table) for t in row if graph.are_apart(h, t)]
    if not clashes:
        return tuple(table)
    for clash in clashes:
        graph.drop(*clash)
    _Matching(graph, clashes, dice).fill()
    return tuple(tuple(sorted(own)) for own in graph.targets)


class _Graph:
    def __init__(self, table: Table, groups: Sequence[str], pairs: Collection[Arc]) -> None:
        self.groups = groups
        self.targets: list[set[int]] = [set() for _ in table]
        self.hunters: list[set[int]] = [set() for _ in table]
        self._pairs = {arc for one, other in pairs for arc in ((one, other), (other, one))}
        for hunter, row in enumerate(table):
            for target in row:
                self.add(hunter, target)

    def add(self, hunter: int, target: int) -> None:
        self.targets[hunter].add(target)
        self.hunters[target].add(hunter)

    def drop(self, hunter: int, target: int) -> None:
        self.targets[hunter].remove(target)
        self.hunters[target].remove(hunter)

    def are_apart(self, one: int, other: int) -> bool:
        return "" != self.groups[one] == self.groups[other] or (one, other) in self._pairs

    def may_add(self, hunter: int, target: int) -> bool:
        is_new = hunter != target and target not in self.targets[hunter]
        return is_new and not self.are_apart(hunter, target)

    def penalty(self, hunter: int, target: int) -> int:
        triangles = len(self.targets[target] & self.hunters[hunter])
        return triangles + (_PENALTY_IF_MUTUAL if hunter in self.targets[target] else 0)


class _Swap(NamedTuple):
    """`served` is how many hunters this outsider could help, if asked again."""

    served: int
    penalty: int
    path: list[Arc]


class _Matching:
    def __init__(self, graph: _Graph, dropped: list[Arc], dice: Dice) -> None:
        self.graph = graph
        self.dice = dice
        self.hunters = dice.shuffled(hunter for hunter, _ in dropped)
        self.targets = dice.shuffled(target for _, target in dropped)
        self._changed = set(self.hunters)

    def fill(self) -> None:
        wanted = len(self.hunters)
        while self.hunters:
            progress("Keeping people apart", 1 - len(self.hunters) / wanted)
            if not self._match_some():
                raise ImpossibleError("the exclusions cannot all hold.", field="pairs")

    def _match_some(self) -> bool:
        """Take the first step that works, from the least disturbing to the most."""
        if self._match_directly():
            return True
        if len(self._changed) <= _FEW_CHANGED and self._augment(among=self._changed):
            return True
        return self._swap() or self._augment(among=None)

    def _link(self, hunter: int, target: int) -> None:
        self.hunters.remove(hunter)
        self.targets.remove(target)
        self.graph.add(hunter, target)

    def _match_directly(self) -> bool:
        """Pair off the first few hunters and spares in the least penalised way that is found."""
        graph = self.graph
        hunters = self.hunters[:_MOST_AT_ONCE]
        best: list[Arc] = []
        least = _UNMATCHED * len(hunters)
        steps = 0

        def extend(at: int, free: list[int], chosen: list[Arc], cost: int) -> None:
            nonlocal least, best, steps
            steps += 1
            if cost >= least or steps > _MOST_STEPS:
                return
            if at == len(hunters):
                least, best = cost, chosen
                return
            hunter = hunters[at]
            allowed = [t for t in dict.fromkeys(free) if graph.may_add(hunter, t)]
            for target in sorted(allowed, key=lambda target: graph.penalty(hunter, target)):
                new_cost = cost + graph.penalty(hunter, target)
                if new_cost < least:
                    rest = free.copy()
                    rest.remove(target)
                    graph.add(hunter, target)
                    extend(at + 1, rest, [*chosen, (hunter, target)], new_cost)
                    graph.drop(hunter, target)
            extend(at + 1, free, chosen, cost + _UNMATCHED)

        extend(0, free=self.targets[:_MOST_SPARES_AT_ONCE], chosen=[], cost=0)
        for arc in best:
            self._link(*arc)
        return bool(best)

    def _swap(self) -> bool:
        """Have an outsider hand one target to a hunter, and take a spare target in its place."""
        hunters = list(dict.fromkeys(self.hunters[:_MOST_AT_ONCE]))
        spares = list(dict.fromkeys(self.targets[:_MOST_AT_ONCE]))
        most_served = min(len(hunters), len(spares))
        swaps: list[_Swap] = []
        for outsider in self._outsiders():
            offered = list(self._swaps_with(outsider, hunters, spares))
            swaps += offered
            if any(swap.served == most_served and swap.penalty == 0 for swap in offered):
                break
        if not swaps:
            return False
        self._reroute(min(swaps, key=lambda swap: (-swap.served, swap.penalty)).path)
        return True

    def _outsiders(self) -> list[int]:
        size, start = len(self.graph.targets), self.dice.below(2**31)
        return [(start + step) % size for step in range(min(_OUTSIDERS_TRIED, size))]

    def _swaps_with(self, outsider: int, hunters: list[int], spares: list[int]) -> Iterator[_Swap]:
        graph = self.graph
        takes = [spare for spare in spares if graph.may_add(outsider, spare)]
        gives = [
            (hunter, target)
            for target in sorted(graph.targets[outsider])
            for hunter in hunters
            if graph.may_add(hunter, target)
        ]
        if not takes:
            return
        helped = {hunter for hunter, _ in gives}
        given = {target for _, target in gives}
        served = min(len(takes), len(helped), len(given))
        for hunter, target in gives:
            # Make the gift on trial, since it bears on the penalty of what the outsider takes.
            graph.drop(outsider, target)
            of_gift = graph.penalty(hunter, target)
            graph.add(hunter, target)
            of_spare, spare = min((graph.penalty(outsider, spare), spare) for spare in takes)
            graph.drop(hunter, target)
            graph.add(outsider, target)
            yield _Swap(served, of_gift + of_spare, path=[(hunter, target), (outsider, spare)])

    def _reroute(self, path: list[Arc]) -> None:
        """Each hunter on the path takes a target from the next; the last takes a spare one."""
        first_hunter, _ = path[0]
        _, spare = path[-1]
        self.hunters.remove(first_hunter)
        self.targets.remove(spare)
        taken = None
        for hunter, target in path:
            if taken is not None:
                self.graph.drop(hunter, taken)
            taken = target
            self.graph.add(hunter, target)
            self._changed.add(hunter)

    def _augment(self, among: Collection[int] | None) -> bool:
        """Find a shortest chain of swaps, among some players or all, by breadth-first search."""
        spares = set(self.targets)
        unseen = self._targets_by_group(among)
        paths: dict[int, list[Arc]] = {hunter: [] for hunter in self.hunters}
        queue = deque(paths)
        while queue:
            hunter = queue.popleft()
            for target in self._claim_unseen(hunter, unseen):
                path = [*paths[hunter], (hunter, target)]
                if target in spares:
                    self._reroute(path)
                    return True
                for holder in sorted(self.graph.hunters[target] - paths.keys()):
                    if among is None or holder in among:
                        paths[holder] = path
                        queue.append(holder)
        return False

    def _targets_by_group(self, among: Collection[int] | None) -> dict[str, list[int]]:
        """List the spares and then the targets of these players, so that a search can skip a
        hunter's whole group at once."""
        if among is None:
            others = set(range(len(self.graph.targets)))
        else:
            others = {target for player in among for target in self.graph.targets[player]}
        by_group: dict[str, list[int]] = {}
        for target in dict.fromkeys([*self.targets, *sorted(others)]):
            by_group.setdefault(self.graph.groups[target], []).append(target)
        return by_group

    def _claim_unseen(self, hunter: int, unseen: dict[str, list[int]]) -> Iterator[int]:
        """Yield the targets that this hunter may take, and leave only the others in `unseen`."""
        own_group = self.graph.groups[hunter]
        for group in list(unseen):
            if own_group and group == own_group:
                continue
            passed = []
            for target in unseen.pop(group):
                if self.graph.may_add(hunter, target):
                    yield target
                else:
                    passed.append(target)
            if passed:
                unseen[group] = passed
