"""Giving targets to hunters who lack them, while disturbing as few other players as it can.

In order of importance: everyone gets their number of targets and hunters; those to be kept apart
are; few players see a change; there are no mutual pairs; there are no triangles. With one
target each, `mutual_pairs` then puts mutual pairs before changes.

The first two are a flow problem. The last step below searches the whole game for a path, so it
succeeds whenever any arrangement could. The steps before it look at a few players, and with groups
alone they settle all but the smallest games.

Proofs of format 1 run this again, without the short cut for a group, so the rest must not change.

    hunter    One who wants one more target.
    spare     A target who wants one more hunter.
    outsider  Any live player who might give up a target to help.
    path      Arcs to add, in which each hunter takes the place of the next: see `augmenting_paths`.
    strict    Those to be kept apart may not be matched.
    penalty   How bad a new arc is: see `Hunts.penalty`.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ludometry.assassins.draw.augmenting_paths import follow_path, shortest_path
from ludometry.assassins.draw.target_graph import PENALTY_IF_APART, Arc, Hunts
from ludometry.core.dice import Dice

_UNMATCHED = 10**9
_MOST_STEPS = 3000
_MOST_AT_ONCE = 10
_MOST_SPARES_AT_ONCE = 30
_FEW_CHANGED = 100
_OUTSIDERS_TRIED = 40


class _Swap(NamedTuple):
    """`served` is how many hunters this outsider could help, if asked again."""

    served: int
    penalty: int
    path: list[Arc]


class Matching:
    """`hunters` each want one more target, and `targets` one more hunter. Names may repeat."""

    def __init__(
        self, hunts: Hunts, hunters: Iterable[int], targets: Iterable[int], dice: Dice
    ) -> None:
        self.hunts = hunts
        self.dice = dice
        self.hunters = dice.shuffled(hunters)
        self.targets = dice.shuffled(targets)
        self._changed = set(self.hunters)

    def complete(self) -> None:
        """Keep people apart as far as that is possible, and then match the rest regardless."""
        if not self.fill(strict=True):
            self.fill(strict=False)

    def fill(self, *, strict: bool) -> bool:
        """Say whether everyone could be matched."""
        while self.hunters and self.targets:
            if not self._match_some(strict):
                return False
        return True

    def _match_some(self, strict: bool) -> bool:
        """Take the first step that works, from the least disturbing to the most."""
        if self.match_directly(strict=strict):
            return True
        group = self._only_group() if strict else ""
        if self._is_listed(group) and not self._holders_outside(group):
            return False
        if len(self._changed) <= _FEW_CHANGED and self._augment(strict, among=self._changed):
            return True
        if self.swap(strict=strict):
            return True
        if group:  # This makes the group's list, if it has none yet.
            holders = self._holders_outside(group)
            if not holders:
                return False
            if self._augment(strict, among={*holders, *self._some_outsiders()}):
                return True
        return self._augment(strict, among=None)

    def _only_group(self) -> str:
        """Name the group, if there is one, that holds all the hunters and all the spares.

        Any path must then take a target outside the group from a holder outside it.
        """
        groups = set(map(self.hunts.graph.group_of, [*self.hunters, *self.targets]))
        return groups.pop() if len(groups) == 1 else ""

    def _is_listed(self, group: str) -> bool:
        return bool(group) and self.hunts.graph.has_list_outside(group)

    def _holders_outside(self, group: str) -> list[int]:
        """Find some who hold an arc outside the group. Once those are scarce, a sample misses."""
        arcs = self.hunts.some_arcs_outside(group, _OUTSIDERS_TRIED)
        return self.dice.shuffled(dict.fromkeys(holder for holder, _ in arcs))

    def _some_outsiders(self) -> list[int]:
        return self.hunts.graph.living(_OUTSIDERS_TRIED, self.dice.below(2**31))

    def _link(self, hunter: int, target: int) -> None:
        self.hunters.remove(hunter)
        self.targets.remove(target)
        self.hunts.add(hunter, target)

    def match_directly(self, *, strict: bool) -> bool:
        """Pair off the first few hunters and spares in the least penalised way that is found."""
        hunts = self.hunts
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
            allowed = [t for t in dict.fromkeys(free) if hunts.may_add(hunter, t, strict=strict)]
            for target in sorted(allowed, key=lambda target: hunts.penalty(hunter, target)):
                new_cost = cost + hunts.penalty(hunter, target)
                if new_cost < least:
                    rest = free.copy()
                    rest.remove(target)
                    hunts.add(hunter, target)
                    extend(at + 1, rest, [*chosen, (hunter, target)], new_cost)
                    hunts.drop(hunter, target)
            extend(at + 1, free, chosen, cost + _UNMATCHED)

        extend(0, free=self.targets[:_MOST_SPARES_AT_ONCE], chosen=[], cost=0)
        for arc in best:
            self._link(*arc)
        return bool(best)

    def swap(self, *, strict: bool) -> bool:
        """Have an outsider hand one target to a hunter, and take a spare target in its place."""
        group = self._only_group() if strict else ""
        is_listed = self._is_listed(group)
        outsiders = self._holders_outside(group) if is_listed else self._some_outsiders()
        unavoidable = 0 if strict else PENALTY_IF_APART
        hunters = list(dict.fromkeys(self.hunters[:_MOST_AT_ONCE]))
        spares = list(dict.fromkeys(self.targets[:_MOST_AT_ONCE]))
        most_served = min(len(hunters), len(spares))
        swaps: list[_Swap] = []
        for outsider in outsiders:
            offered = list(self._swaps_with(outsider, hunters, spares, strict))
            swaps += offered
            if any(swap.served == most_served and swap.penalty <= unavoidable for swap in offered):
                break
        if not swaps:
            return False
        self._reroute(min(swaps, key=lambda swap: (-swap.served, swap.penalty)).path)
        return True

    def _swaps_with(
        self, outsider: int, hunters: list[int], spares: list[int], strict: bool
    ) -> Iterator[_Swap]:
        hunts = self.hunts
        takes = [spare for spare in spares if hunts.may_add(outsider, spare, strict=strict)]
        if not takes:
            return
        gives = [
            (hunter, target)
            for target in sorted(hunts.targets(outsider))
            for hunter in hunters
            if hunts.may_add(hunter, target, strict=strict)
        ]
        helped = {hunter for hunter, _ in gives}
        given = {target for _, target in gives}
        served = min(len(takes), len(helped), len(given))
        for hunter, target in gives:
            # Make the gift on trial, since it bears on the penalty of what the outsider takes.
            hunts.drop(outsider, target)
            of_gift = hunts.penalty(hunter, target)
            hunts.add(hunter, target)
            of_spare, spare = min((hunts.penalty(outsider, spare), spare) for spare in takes)
            hunts.drop(hunter, target)
            hunts.add(outsider, target)
            yield _Swap(served, of_gift + of_spare, path=[(hunter, target), (outsider, spare)])

    def _reroute(self, path: list[Arc]) -> None:
        (first_hunter, _), (_, spare) = path[0], path[-1]
        self.hunters.remove(first_hunter)
        self.targets.remove(spare)
        follow_path(self.hunts, path)
        self._changed.update(hunter for hunter, _ in path)

    def _augment(self, strict: bool, among: Collection[int] | None) -> bool:
        path = shortest_path(self.hunts, self.hunters, self.targets, strict=strict, among=among)
        if path:
            self._reroute(path)
        return bool(path)


def end_clashes(hunts: Hunts, dice: Dice) -> bool:
    """End the clashes that were once unavoidable, and say whether all have ended.

    If some arrangement has no clash, each can be ended in turn. So the first that stays is the last
    to be tried.
    """
    for hunter, target in hunts.clashes():
        hunts.drop(hunter, target)
        if not Matching(hunts, [hunter], [target], dice).fill(strict=True):
            hunts.add(hunter, target)
            return False
    return True
