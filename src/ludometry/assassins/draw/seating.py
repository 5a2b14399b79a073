"""The draw: people into seats at random, with groups and listed pairs kept apart.

Published proofs are checked by running this again, so its results for a given seed must never
change: see `exclusions`. Every step after the shuffle knows players by their seats alone, so a
place on the sign-up sheet gives no advantage.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ludometry.assassins.designs.design import check_size
from ludometry.assassins.draw.exclusions.joining import join_pieces, search_for_ring
from ludometry.assassins.draw.exclusions.rewiring import Rewiring
from ludometry.assassins.draw.exclusions.swapping import Seating, inverse
from ludometry.assassins.draw.target_graph import Arc, GraphInMemory, Hunts, Table, ring_of
from ludometry.core.budget import Deadline
from ludometry.core.dice import Dice
from ludometry.core.words import counted, quoted
from ludometry.errors import ImpossibleError


@dataclass(frozen=True)
class Draw:
    """By player: their seat, and the players they hunt.

    If `rewired`, those differ from the design.
    """

    seats: tuple[int, ...]
    targets: tuple[tuple[int, ...], ...]
    rewired: bool


def check_draw(
    names: Sequence[str], groups: Sequence[str], pairs: Collection[Arc], targets: int
) -> None:
    """Refuse what can be seen to be impossible before a design is searched for."""
    check_size(len(names), targets)
    _check_groups(groups, targets)
    _check_pairs(names, groups, pairs, targets)


def _check_groups(groups: Sequence[str], targets: int) -> None:
    """Refuse a group whose members could not all find their targets outside it."""
    sizes = Counter(group for group in groups if group)
    if not sizes:
        return
    [(group, size)] = sizes.most_common(1)
    others = len(groups) - size
    if size > others:
        fix = "No group may be more than half."
    elif others < targets:
        fix = f"Use at most {counted(others, 'target')}."
    else:
        return
    raise ImpossibleError(
        f"the group {quoted(group)} is too large to keep apart: it has {size:,} of the "
        f"{len(groups):,} players. {fix}",
        field="apart",
    )


def _check_pairs(
    names: Sequence[str], groups: Sequence[str], pairs: Collection[Arc], targets: int
) -> None:
    """Refuse at once if someone is kept from nearly everyone. Other causes show in the draw."""
    sizes = Counter(groups)
    both_ways = {arc for one, other in pairs for arc in ((one, other), (other, one))}
    listed = Counter(
        one for one, other in both_ways if not groups[one] or groups[one] != groups[other]
    )
    for player, avoided in sorted(listed.items()):
        with_their_group = sizes[groups[player]] if groups[player] else 1
        if len(names) - with_their_group - avoided < targets:
            raise _cannot_hold(names[player], "pairs")


def _cannot_hold(name: str, field: str) -> ImpossibleError:
    return ImpossibleError(
        f"the exclusions cannot all hold: they leave {name} too few people to hunt. "
        "Drop some of them, or use fewer targets.",
        field=field,
    )


def draw_seats(
    design: Table,
    names: Sequence[str],
    groups: Sequence[str],
    pairs: Collection[Arc],
    dice: Dice,
    *,
    insist: bool = True,
    deadline: Deadline | None = None,
) -> Draw:
    """Shuffle, then swap seats to separate those who clash, then as a last resort rewire targets.

    Unless `insist`, exclusions that cannot all hold are met as far as they can be. Swapping stops
    at a `deadline`, which leaves more to rewire. The time is linear in the players and the pairs.
    """
    if insist:
        _check_pairs(names, groups, pairs, len(design[0]))
    if not (any(groups) or pairs):
        return _by_player(design, inverse(dice.shuffled(range(len(design)))))
    seating = Seating(design, groups, pairs, dice)
    seating.separate_by_swapping(deadline)
    if seating.has_clash() and seating.separate_by_sides():
        seating.separate_by_swapping(deadline)
    seated = seating.seated
    if not seating.has_clash():
        return _by_player(design, seated)
    seats = inverse(seated)
    by_seat = GraphInMemory(
        design,
        [groups[player] for player in seated],
        [(seats[one], seats[other]) for one, other in pairs],
    )
    hunts = Hunts(by_seat)
    stuck = Rewiring(hunts, len(design), dice).separate()
    if stuck and insist:
        raise _cannot_hold(names[seated[stuck[0]]], "pairs" if pairs else "apart")
    return _as_one_game(design, hunts, seated, dice, has_clash=bool(stuck))


def _as_one_game(
    design: Table, hunts: Hunts, seated: list[int], dice: Dice, *, has_clash: bool
) -> Draw:
    """Join up what was rewired. A single ring is the design again, with people in other seats."""
    size = len(design)
    is_whole = join_pieces(hunts, size, dice)
    table = [sorted(hunts.targets(seat)) for seat in range(size)]
    if design_ring := ring_of(design):
        ring = ring_of(table) if is_whole or has_clash else search_for_ring(hunts, size)
        if ring:
            turn = dice.below(size)
            return _by_player(design, [seated[ring[at - turn]] for at in inverse(design_ring)])
    return _by_player(table, seated, rewired=True)


def _by_player(table: Table, seated: Sequence[int], *, rewired: bool = False) -> Draw:
    seats = inverse(seated)
    targets = tuple(tuple(seated[target] for target in table[seat]) for seat in seats)
    return Draw(tuple(seats), targets, rewired)
