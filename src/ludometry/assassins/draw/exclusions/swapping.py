"""Separating people by their seats alone, which leaves the design as it is."""

from collections import Counter
from collections.abc import Collection, Sequence
from operator import itemgetter

from ludometry.assassins.draw.target_graph import Arc, GraphInMemory, Table
from ludometry.core.budget import Deadline
from ludometry.core.dice import Dice
from ludometry.core.notices import notify, progress

_CHANCE_OF_A_WORSE_SWAP = 0.02
_SWAPS_BETWEEN_REPORTS = 4096


class Seating:
    """Who is `seated` in each seat of a design. It starts as a shuffle."""

    def __init__(
        self, design: Table, groups: Sequence[str], pairs: Collection[Arc], dice: Dice
    ) -> None:
        self._dice, self._groups = dice, groups
        graph = GraphInMemory(design, groups, pairs)
        everyone = range(len(design))
        self._near = [[*design[seat], *graph.hunters_of(seat)] for seat in everyone]
        self._around = [itemgetter(*near) for near in self._near]
        # Those in no group each have a number of their own.
        numbers: dict[str | int, int] = {}
        self._group_numbers = [numbers.setdefault(groups[each] or each, each) for each in everyone]
        self._avoided = [
            {other for other in graph.avoided_by(player) if self._group_numbers[other] != own}
            for player, own in enumerate(self._group_numbers)
        ]
        self._seat_all(inverse(dice.shuffled(everyone)))

    def _seat_all(self, seated: list[int]) -> None:
        self.seated = seated
        self._group_at = [self._group_numbers[player] for player in seated]

    def _clashes(self, seat: int) -> int:
        around = self._around[seat]
        count: int = around(self._group_at).count(self._group_at[seat])
        if avoided := self._avoided[self.seated[seat]]:
            count += sum(other in avoided for other in around(self.seated))
        return count

    def _swap(self, one: int, other: int) -> None:
        for row in (self.seated, self._group_at):
            row[one], row[other] = row[other], row[one]

    def has_clash(self) -> bool:
        return any(map(self._clashes, range(len(self.seated))))

    def separate_by_swapping(self, deadline: Deadline | None = None) -> None:
        """Swap a clashing player with a random other whenever that makes things no worse.

        Now and then one more clash is allowed, as a way out of dead ends.
        """
        size, dice, clashes = len(self.seated), self._dice, self._clashes
        suspects = [seat for seat in range(size) if clashes(seat)]
        most_swaps = min(300 * size, 60_000 + 10 * size)
        for done in range(1, most_swaps + 1):
            one = self._pick_clashing(suspects)
            if one is None:
                return
            other = dice.below(size)
            allowed = clashes(one) + clashes(other)
            if dice.chance(_CHANCE_OF_A_WORSE_SWAP):
                allowed += 1
            self._swap(one, other)
            left_with_other = clashes(other)
            if clashes(one) + left_with_other > allowed:
                self._swap(one, other)
            elif left_with_other:
                suspects.append(other)
            if done % _SWAPS_BETWEEN_REPORTS == 0:
                progress("Seating players", done / most_swaps)
                if deadline and deadline.passed:
                    notify(
                        "The budget ran out while seats were being swapped. People are still kept "
                        "apart, but this seed may not repeat the draw.",
                        "budget_ran_out",
                    )
                    return

    def _pick_clashing(self, suspects: list[int]) -> int | None:
        """Roll among the suspects, and strike off those who turn out to clash no more."""
        while suspects:
            at = self._dice.below(len(suspects))
            if self._clashes(suspects[at]):
                return suspects[at]
            suspects[at] = suspects[-1]
            suspects.pop()
        return None

    def separate_by_sides(self) -> bool:
        """Give a group of exactly half one side of a bipartite design. Say if there are both."""
        sizes = Counter(group for group in self._groups if group)
        halves = [group for group, size in sizes.items() if 2 * size == len(self.seated)]
        sides = self._sides() if halves else None
        if sides is None:
            return False
        half, its_side = self._dice.choice(halves), self._dice.below(2)
        members = [player for player in self.seated if self._groups[player] == half]
        others = [player for player in self.seated if self._groups[player] != half]
        self._seat_all([(members if side == its_side else others).pop() for side in sides])
        return True

    def _sides(self) -> list[int] | None:
        """Put each seat on side 0 or 1 so that every hunt crosses over, if that can be done."""
        sides = {0: 0}
        reached = [0]
        for seat in reached:
            for other in self._near[seat]:
                if other not in sides:
                    sides[other] = 1 - sides[seat]
                    reached.append(other)
                elif sides[other] == sides[seat]:
                    return None
        if len(reached) < len(self.seated):
            return None
        return [sides[seat] for seat in range(len(reached))]


def inverse(order: Sequence[int]) -> list[int]:
    """Turn each seat's player into each player's seat, or the other way round.

    >>> inverse([2, 0, 1])
    [1, 2, 0]
    """
    return sorted(range(len(order)), key=order.__getitem__)
