"""Making one game of the pieces into which rewiring may cut a design, above all a single ring.

Two pieces become one when a hunter in each trades a target. Exclusions hold both ways, so a piece
may be turned round first. With groups alone, any two arcs will then do, one way round or the other.
With listed pairs, finding a ring is the Hamiltonian cycle problem, so the search has a limit.
"""

from itertools import islice

from ludometry.assassins.draw.target_graph import Arc, Hunts
from ludometry.core.dice import Dice

_MOST_TRADES_TRIED = 200_000
_MOST_PLAYERS_SEARCHED = 100
_MOST_STEPS = 50_000


def join_pieces(hunts: Hunts, size: int, dice: Dice) -> bool:
    """Join the other pieces to the largest, with no new clash. Say whether one is left."""
    *others, whole = sorted(_pieces(hunts, size), key=len)
    while others:
        left = []
        for piece in others:
            if _join(hunts, piece, whole, dice):
                whole += piece
            else:
                left.append(piece)
        if len(left) == len(others):
            return False
        others = left
    return True


def _pieces(hunts: Hunts, size: int) -> list[list[int]]:
    """All have as many hunters as targets, so whoever can be reached also leads back."""
    pieces = []
    seen: set[int] = set()
    for first in range(size):
        if first not in seen:
            seen.add(first)
            piece = [first]
            for player in piece:
                new = sorted(hunts.targets(player) - seen)
                seen.update(new)
                piece += new
            pieces.append(piece)
    return pieces


def _join(hunts: Hunts, piece: list[int], whole: list[int], dice: Dice) -> bool:
    arcs = dice.shuffled((each, t) for each in piece for t in sorted(hunts.targets(each)))
    start = dice.below(len(whole))
    holders = (whole[at - start] for at in range(len(whole)))
    trades = (
        (arc, (holder, offered))
        for holder in holders
        for offered in sorted(hunts.targets(holder))
        for arc in arcs
    )
    for arc, partner in islice(trades, _MOST_TRADES_TRIED):
        turned = arc[1], arc[0]
        if _adds_no_clash(hunts, arc, partner):
            hunts.trade(arc, partner)
            return True
        if _adds_no_clash(hunts, turned, partner):
            _turn_round(hunts, arcs)
            hunts.trade(turned, partner)
            return True
    return False


def _adds_no_clash(hunts: Hunts, arc: Arc, partner: Arc) -> bool:
    (hunter, target), (holder, offered) = arc, partner
    before = hunts.are_apart(*arc) + hunts.are_apart(*partner)
    return hunts.are_apart(hunter, offered) + hunts.are_apart(holder, target) <= before


def _turn_round(hunts: Hunts, arcs: list[Arc]) -> None:
    for arc in arcs:
        hunts.drop(*arc)
    for hunter, target in arcs:
        hunts.add(target, hunter)


def search_for_ring(hunts: Hunts, size: int) -> list[int] | None:
    """Backtrack for a ring with no clash in a small game, taking first whoever has least choice."""
    if size > _MOST_PLAYERS_SEARCHED:
        return None
    everyone = range(size)
    allowed = [
        {other for other in everyone if other != player and not hunts.are_apart(player, other)}
        for player in everyone
    ]
    steps = 0

    def extend(path: list[int], left: set[int]) -> list[int] | None:
        nonlocal steps
        steps += 1
        if not left:
            return path if path[0] in allowed[path[-1]] else None
        if not allowed[path[0]] & left:
            return None
        for player in sorted(allowed[path[-1]] & left, key=lambda p: (len(allowed[p] & left), p)):
            if steps < _MOST_STEPS and (ring := extend([*path, player], left - {player})):
                return ring
        return None

    first = min(everyone, key=lambda player: len(allowed[player]))
    return extend([first], set(everyone) - {first})
