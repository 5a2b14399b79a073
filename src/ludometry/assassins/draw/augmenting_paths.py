"""Augmenting paths, which find a hunter a target whenever any arrangement could.

A path is a list of arcs to add. Its first hunter wants a target, each hunter takes theirs from the
next, and the last takes a spare one.

Proofs of format 2 run this again, so the order of the search must stay as it is.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from ludometry.assassins.draw.target_graph import Arc, Hunts


def shortest_path(
    hunts: Hunts,
    hunters: Iterable[int],
    spares: Collection[int],
    *,
    strict: bool,
    among: Collection[int] | None = None,
) -> list[Arc] | None:
    """Search breadth first, among some players or all, in time linear in their hunts and pairs."""
    unseen = _targets_by_group(hunts, spares, among)
    wanted = set(spares)
    displaced_by: dict[int, Arc | None] = dict.fromkeys(hunters)
    queue = deque(displaced_by)
    while queue:
        hunter = queue.popleft()
        for target in _claim_unseen(hunts, hunter, unseen, strict):
            if target in wanted:
                path = [(hunter, target)]
                while earlier := displaced_by[path[-1][0]]:
                    path.append(earlier)
                return path[::-1]
            for holder in sorted(hunts.hunters(target)):
                if holder not in displaced_by and (among is None or holder in among):
                    displaced_by[holder] = hunter, target
                    queue.append(holder)
    return None


def follow_path(hunts: Hunts, path: list[Arc]) -> None:
    for (_, taken), (holder, _) in pairwise(path):
        hunts.drop(holder, taken)
    for arc in path:
        hunts.add(*arc)


def _targets_by_group(
    hunts: Hunts, spares: Iterable[int], among: Collection[int] | None
) -> dict[str, list[int]]:
    """List the spares and then the targets of these players, so that a search can skip a hunter's
    whole group at once."""
    if among is None:
        others = set(hunts.graph.living())
    else:
        others = {target for player in among for target in hunts.targets(player)}
    by_group: dict[str, list[int]] = {}
    for target in dict.fromkeys([*spares, *sorted(others)]):
        by_group.setdefault(hunts.graph.group_of(target), []).append(target)
    return by_group


def _claim_unseen(
    hunts: Hunts, hunter: int, unseen: dict[str, list[int]], strict: bool
) -> Iterator[int]:
    """Yield the targets that this hunter may take, and leave only the others in `unseen`."""
    own_group = hunts.graph.group_of(hunter)
    for group in list(unseen):
        if strict and own_group and group == own_group:
            continue
        passed = []
        for target in unseen.pop(group):
            if hunts.may_add(hunter, target, strict=strict):
                yield target
            else:
                passed.append(target)
        if passed:
            unseen[group] = passed
