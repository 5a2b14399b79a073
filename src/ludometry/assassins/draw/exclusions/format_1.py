"""The draw behind proofs of format 1. Its time grows with the square of the players."""

from collections.abc import Collection, Sequence

from ludometry.assassins.draw.exclusions.swapping import Seating, inverse
from ludometry.assassins.draw.matching import Matching
from ludometry.assassins.draw.target_graph import Arc, GraphInMemory, Hunts, Table
from ludometry.core.dice import Dice
from ludometry.core.notices import progress
from ludometry.errors import ImpossibleError


class _Matching(Matching):
    """A running game's matching, without its short cut for a large group."""

    def __init__(self, hunts: Hunts, dropped: list[Arc], dice: Dice) -> None:
        hunters, targets = zip(*dropped, strict=True)
        super().__init__(hunts, hunters, targets, dice)
        self._wanted = len(dropped)

    def _only_group(self) -> str:
        return ""

    def _match_some(self, strict: bool) -> bool:
        progress("Keeping people apart", 1 - len(self.hunters) / self._wanted)
        return super()._match_some(strict)


def draw_targets(
    design: Table, groups: Sequence[str], pairs: Collection[Arc], dice: Dice
) -> tuple[tuple[int, ...], ...]:
    """Shuffle, swap seats to separate those who clash, and match anew those who still do."""
    seating = Seating(design, groups, pairs, dice)
    seating.separate_by_swapping()
    table = [tuple(seating.seated[t] for t in design[seat]) for seat in inverse(seating.seated)]
    hunts = Hunts(GraphInMemory(table, groups, pairs))
    if not (clashes := list(hunts.graph.clashes())):
        return tuple(table)
    for clash in clashes:
        hunts.drop(*clash)
    if not _Matching(hunts, clashes, dice).fill(strict=True):
        raise ImpossibleError("the exclusions cannot all hold.", field="pairs")
    return tuple(tuple(sorted(hunts.targets(player))) for player in range(len(table)))
