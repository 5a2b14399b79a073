"""Separating those whom no seating separates, by changing the design in as few places as it can.

    clash    An arc between two who are to be kept apart.
    trade    Two hunters exchange a target each, so everyone keeps their number of hunters.
    partner  The second arc of a trade.
    pool     Arcs to roll a partner from. Those that have gone are struck off when they come up.

A clash within a group needs a partner with neither end in that group. Such arcs are scarce if the
group is nearly half of the players, so each large group has a pool of them. A trade thus takes
constant time. The few clashes that no trade ends are left to augmenting paths: slower, but exact.
"""

from collections import Counter
from collections.abc import Iterator

from ludometry.assassins.draw.augmenting_paths import follow_path, shortest_path
from ludometry.assassins.draw.target_graph import Arc, Hunts
from ludometry.core.dice import Dice
from ludometry.core.notices import progress

_CLASHING_PARTNERS_TRIED = 6
_PARTNERS_TRIED = 30
_MOST_ARCS_IMPROVED = 1000
_TRADES_BETWEEN_REPORTS = 1024


class Rewiring:
    """Changes `hunts`, whose players are numbered from 0."""

    def __init__(self, hunts: Hunts, size: int, dice: Dice) -> None:
        self._hunts, self._dice = hunts, dice
        self._arcs = [(each, t) for each in range(size) for t in hunts.graph.targets_of(each)]
        self._clashes = list(hunts.graph.clashes())
        sizes = Counter(map(hunts.graph.group_of, range(size)))
        self._outside = {
            group: list(hunts.graph.arcs_outside(group))
            for group, members in sizes.items()
            if group and 4 * members > size
        }

    def separate(self) -> list[int]:
        """End as many clashes as any arrangement could. Give the hunters who are left with one."""
        clashes = self._dice.shuffled(self._clashes)
        for done, clash in enumerate(clashes):
            if done % _TRADES_BETWEEN_REPORTS == 0:
                progress("Keeping people apart", done / len(clashes))
            if self._hunts.has(*clash):
                self._trade_away(clash)
        stuck = self._separate_by_paths([clash for clash in clashes if self._hunts.has(*clash)])
        self._reduce_penalties()
        return stuck

    def _trade_away(self, clash: Arc) -> None:
        """Prefer a partner that clashes too, since the design then loses no good arc."""
        one, other = map(self._hunts.graph.group_of, clash)
        pool = self._outside.get(one, self._arcs) if one == other else self._arcs
        if pool and not self._trade(clash, self._roll(self._clashes, _CLASHING_PARTNERS_TRIED)):
            self._trade(clash, self._roll(pool, _PARTNERS_TRIED))

    def _reduce_penalties(self) -> None:
        """Trade away the mutual pairs and triangles that the new arcs have closed."""
        hunts = self._hunts
        penalised = [
            arc for arc in sorted(hunts.added) if hunts.penalty(*arc) and not hunts.are_apart(*arc)
        ]
        penalised.sort(key=lambda arc: -hunts.penalty(*arc))
        for arc in penalised[:_MOST_ARCS_IMPROVED]:
            if hunts.has(*arc) and hunts.penalty(*arc):
                self._trade(arc, self._roll(self._arcs, _PARTNERS_TRIED))

    def _roll(self, pool: list[Arc], count: int) -> Iterator[Arc]:
        while pool and count:
            at = self._dice.below(len(pool))
            if self._hunts.has(*pool[at]):
                count -= 1
                yield pool[at]
            else:
                pool[at] = pool[-1]
                pool.pop()

    def _trade(self, arc: Arc, partners: Iterator[Arc]) -> bool:
        """Take the first partner with which the penalty falls. Say whether there was one."""
        hunts = self._hunts
        hunter, target = arc
        for partner in partners:
            holder, offered = partner
            new = (hunter, offered), (holder, target)
            if not all(hunts.may_add(*each, strict=True) for each in new):
                continue
            before = hunts.penalty(*arc) + hunts.penalty(*partner)
            if hunts.penalty(*new[0]) + hunts.penalty(*new[1]) < before:
                hunts.trade(arc, partner)
                for each in new:
                    self._pool(each)
                return True
        return False

    def _pool(self, arc: Arc) -> None:
        self._arcs.append(arc)
        for group, pool in self._outside.items():
            if self._hunts.is_outside(arc, group):
                pool.append(arc)

    def _separate_by_paths(self, clashes: list[Arc]) -> list[int]:
        """Drop the clashes and fill the gaps. Where no path does, put the clashes back."""
        hunts = self._hunts
        for clash in clashes:
            hunts.drop(*clash)
        gaps = _Gaps(hunts, clashes)
        gaps.fill(strict=True)
        stuck = list(+gaps.hunters)
        for hunter, target in clashes:
            if gaps.hunters[hunter] and gaps.spares[target]:
                gaps.close([(hunter, target)])
        gaps.fill(strict=False)
        return stuck


class _Gaps:
    """How many targets each of the `hunters` lacks, and how many hunters each of the `spares`."""

    def __init__(self, hunts: Hunts, dropped: list[Arc]) -> None:
        self._hunts = hunts
        self._at_first = len(dropped)
        self.hunters = Counter(hunter for hunter, _ in dropped)
        self.spares = Counter(target for _, target in dropped)

    def fill(self, *, strict: bool) -> None:
        while self.hunters.total() and (
            path := shortest_path(self._hunts, +self.hunters, +self.spares, strict=strict)
        ):
            self.close(path)
            progress("Keeping people apart", 1 - self.hunters.total() / self._at_first)

    def close(self, path: list[Arc]) -> None:
        follow_path(self._hunts, path)
        (hunter, _), (_, spare) = path[0], path[-1]
        self.hunters[hunter] -= 1
        self.spares[spare] -= 1
