"""With one target each, seeing that two players hunt each other only if nothing else is possible.

A few players pool their targets, and share them out in the best way: with the fewest clashes, then
the fewest mutual pairs, and then the fewest changes. In a small game everyone takes part, so the
result is the best of all. In a large one a pair gets a few helpers. With groups alone, any one
helper is enough.
"""

from collections.abc import Callable, Sequence
from functools import cache

from ludometry.assassins.draw.target_graph import Arc, Hunts
from ludometry.core.dice import Dice

_MOST_IN_POOL = 10
_HELPERS = 4
_HELPERS_SAMPLED = 40
_SAMPLES = 5
_COST_OF_CHANGE = 1
_COST_OF_PAIR = 100
_COST_OF_CLASH = 10_000
_IMPOSSIBLE = 10**9


def undo_mutual_pairs(hunts: Hunts, dice: Dice, is_known: Callable[[Arc], bool]) -> None:
    """`is_known` says whether a hunt would be no change for its hunter."""
    living = hunts.graph.living(_MOST_IN_POOL + 1)
    if len(living) <= _MOST_IN_POOL:
        _share_out(hunts, dice.shuffled(living), is_known)
        return
    changed = dice.shuffled(sorted(hunts.added))
    others = [hunter for hunter, _ in changed[:_HELPERS]]
    for hunter, target in changed:
        for _ in range(_SAMPLES):
            if not (hunts.has(hunter, target) and hunts.has(target, hunter)):
                break
            pool = [hunter, target, *others, *_helpers(hunts, (hunter, target), dice)]
            _share_out(hunts, list(dict.fromkeys(pool)), is_known)


def _helpers(hunts: Hunts, arc: Arc, dice: Dice) -> list[int]:
    """Prefer those who can trade with the hunter, who sees a change in any case."""
    hunter, target = arc

    def clashes_of_trade(helper: int) -> int:
        [offered] = hunts.targets(helper)
        made = hunts.are_apart(hunter, offered) + hunts.are_apart(helper, target)
        return made - hunts.are_apart(helper, offered)

    sample = hunts.graph.living(_HELPERS_SAMPLED, dice.below(2**31))
    return sorted((each for each in sample if each not in arc), key=clashes_of_trade)[:_HELPERS]


def _share_out(hunts: Hunts, pool: Sequence[int], is_known: Callable[[Arc], bool]) -> None:
    """Change nothing unless that is better."""
    held = {hunter: target for hunter in pool for target in hunts.targets(hunter)}
    best = _Sharing(hunts, held, is_known).best()
    for arc in held.items():
        hunts.drop(*arc)
    for arc in best.items():
        hunts.add(*arc)


class _Sharing:
    """Branch and bound. The bound is the best sharing that ignores pairs within the pool."""

    def __init__(self, hunts: Hunts, held: dict[int, int], is_known: Callable[[Arc], bool]) -> None:
        def cost(hunter: int, target: int) -> int:
            if hunter == target:
                return _IMPOSSIBLE
            return (
                _COST_OF_CLASH * hunts.are_apart(hunter, target)
                + _COST_OF_PAIR * (target not in held and hunts.has(target, hunter))
                + _COST_OF_CHANGE * (not is_known((hunter, target)))
            )

        self._hunters, self._targets = list(held), list(held.values())
        self._costs = {(each, t): cost(each, t) for each in held for t in self._targets}
        self._floor = cache(self._least_without_pairs)
        pairs = sum(held.get(target) == hunter for hunter, target in held.items()) // 2
        self._best = held
        self._least = sum(self._costs[arc] for arc in held.items()) + _COST_OF_PAIR * pairs

    def best(self) -> dict[int, int]:
        self._extend({}, frozenset(self._targets), 0)
        return self._best

    def _least_without_pairs(self, free: frozenset[int]) -> int:
        """Give the least that the last hunters could pay for these targets."""
        if not free:
            return 0
        hunter = self._hunters[-len(free)]
        return min(self._costs[hunter, target] + self._floor(free - {target}) for target in free)

    def _extend(self, chosen: dict[int, int], free: frozenset[int], cost: int) -> None:
        if cost >= self._least or cost + self._floor(free) >= self._least:
            return
        if not free:
            self._best, self._least = chosen, cost
            return
        hunter = self._hunters[len(chosen)]
        for target in self._targets:
            if target in free:
                more = self._costs[hunter, target] + _COST_OF_PAIR * (chosen.get(target) == hunter)
                self._extend(chosen | {hunter: target}, free - {target}, cost + more)
