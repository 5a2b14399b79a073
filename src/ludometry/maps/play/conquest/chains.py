"""A planner's choice of attacks.

A chain is attacks by one stack, each from where the last one left it. A beam search finds the
chains with the best expected gain, in armies, and the best few are then weighed for risk.
"""

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.odds import outcome
from ludometry.maps.play.conquest.plans import (
    DEPTH,
    FOR_A_CARD,
    FOR_INCOME,
    FOR_WORTH,
    WIDTH,
    Plans,
    Temperament,
)
from ludometry.maps.play.conquest.position import NOWHERE, Board, Counts, Position
from ludometry.maps.play.conquest.risk import imagine, risk_of

_SHORT = 4  # Chains up to this length are all weighed for risk, and of longer ones only the best.
_LEAST_CHANCE = 0.2
_PULL_OF_AN_ARMY = 0.15  # The beam favours chains that have armies left to go on with,
_MOST_PULLING = 30  # up to so many.


@helper
def _prize(
    board: Board, game: Position, plans: Plans, mind: Temperament, player: int, target: int
) -> float:
    """Give the worth of a region, once the chain in `plans.held` and `plans.taken` is made."""
    holder = game.holder[target]
    is_rivals = holder != len(game.order)
    weight = plans.weight[holder] * is_rivals
    prize = plans.prices[FOR_WORTH] * board.worth[target] * (1 + weight) + game.taste[target] / 4
    if is_rivals and plans.taken[holder] + 1 == game.regions[holder]:
        cards = game.cards[holder, 0] + game.cards[holder, 1] + game.cards[holder, 2]
        prize += mind.kill * (1 + weight) + plans.prices[FOR_A_CARD] * cards
    for at in range(board.first_continent[target], board.first_continent[target + 1]):
        continent = board.continents[at]
        size, bonus = board.sizes[continent], board.bonuses[continent]
        held = game.held[player, continent] + plans.held[continent]
        share = mind.progress * (2 * held + 1) / (size * size)
        if held + 1 == size:
            share += 1 - mind.progress
        prize += plans.prices[FOR_INCOME] * bonus * share
        if game.held[holder, continent] == size and not plans.held[continent]:
            prize += weight * mind.spoil * bonus
    return float(prize)


@helper
def _mark(board: Board, game: Position, plans: Plans, node: int, change: int) -> None:
    """Count a chain's regions as taken, or undo that."""
    while plans.parent[node] != NOWHERE:
        target = plans.target[node]
        plans.marks[target] += change
        plans.taken[game.holder[target]] += change
        for at in range(board.first_continent[target], board.first_continent[target + 1]):
            plans.held[board.continents[at]] += change
        node = plans.parent[node]


@helper
def _is_dead_end(board: Board, game: Position, plans: Plans, player: int, region: int) -> bool:
    for at in range(board.first_exit[region], board.first_exit[region + 1]):
        if game.holder[board.exits[at]] != player and not plans.marks[board.exits[at]]:
            return False
    return True


@helper
def _extend(
    board: Board,
    game: Position,
    plans: Plans,
    mind: Temperament,
    player: int,
    node: int,
    first: int,
    end: int,
) -> int:
    """Add each next attack of a chain to the beam from `first` to `end`, and give its new end.

    The beam keeps the best chain to each region, for the best few regions.
    """
    source = plans.stack[node]
    attackers = plans.left[node] - 1
    for at in range(board.first_exit[source], board.first_exit[source + 1]):
        target = board.exits[at]
        if game.holder[target] == player or plans.marks[target]:
            continue
        defenders = game.armies[target]
        wins, ours, theirs = outcome(attackers, defenders)
        chance = plans.chance[node] * wins
        if chance < _LEAST_CHANCE:
            continue
        prize = _prize(board, game, plans, mind, player, target)
        prize += plans.prices[FOR_A_CARD] if plans.parent[node] == NOWHERE else 0
        trade = plans.weight[game.holder[target]] * (defenders - theirs) - (attackers - ours)
        gain = plans.gain[node] + plans.chance[node] * (
            wins * prize + trade - (1 - wins) * mind.caution
        )
        left = ours / wins
        rank = gain + _PULL_OF_AN_ARMY * min(left, _MOST_PULLING)
        slot = end if end < first + WIDTH else first
        for other in range(first, end):
            if plans.target[other] == target:
                slot = other
                break
            if slot < end and plans.rank[other] < plans.rank[slot]:
                slot = other
        if slot < end and rank <= plans.rank[slot]:
            continue
        end += slot == end
        stays = left > 3 and _is_dead_end(board, game, plans, player, target)
        plans.parent[slot], plans.target[slot] = node, target
        plans.stack[slot] = source if stays else target
        plans.left[slot] = left - 2 if stays else left
        plans.chance[slot], plans.gain[slot], plans.rank[slot] = chance, gain, rank
    return end


@helper
def _search(
    board: Board,
    game: Position,
    plans: Plans,
    counts: Counts,
    mind: Temperament,
    player: int,
    income: int,
) -> int:
    """Find chains from each front, as if it got the income. List the best, and give their number.

    Standing still at the largest front is listed too.
    """
    end = listed = 0
    largest = 0
    for region in range(len(game.holder)):
        plans.marks[region] = 0
        if game.holder[region] == player and game.foes[region] and game.armies[region] + income > 1:
            plans.parent[end], plans.stack[end] = NOWHERE, region
            plans.left[end], plans.chance[end], plans.gain[end] = game.armies[region] + income, 1, 0
            plans.rank[end] = plans.left[end] + game.taste[region]
            largest = end if plans.rank[end] > plans.rank[largest] else largest
            end += 1
    if not end:
        return 0
    plans.chain[0], listed = largest, 1
    plans.held[:] = 0
    plans.taken[:] = 0
    first, longer = 0, NOWHERE
    for depth in range(DEPTH):
        last = end
        for node in range(first, last):
            if plans.left[node] >= 2:
                _mark(board, game, plans, node, 1)
                end = _extend(board, game, plans, mind, player, node, last, end)
                _mark(board, game, plans, node, -1)
        counts.work[0] += (last - first) * (30 + 3 * depth)
        if end == last:
            break
        first = best = last
        second = NOWHERE
        for node in range(first + 1, end):
            if plans.gain[node] > plans.gain[best]:
                best, second = node, best
            elif second == NOWHERE or plans.gain[node] > plans.gain[second]:
                second = node
        if depth < _SHORT:
            plans.chain[listed], plans.chain[listed + 1] = best, second
            listed += 1 + (second != NOWHERE)
        elif longer == NOWHERE or plans.gain[best] > plans.gain[longer]:
            longer = best
    plans.chain[listed] = longer
    return listed + (longer != NOWHERE)


@helper
def _imagine_chain(game: Position, plans: Plans, player: int, node: int) -> None:
    imagine(game, plans)
    plans.taken[:] = 0
    step = node
    while plans.parent[step] != NOWHERE:
        target = plans.target[step]
        plans.taken[game.holder[target]] += 1
        plans.holder[target] = player
        plans.armies[target] = 1 if plans.stack[step] == target else 3
        step = plans.parent[step]
    plans.armies[plans.stack[step]] = 1
    plans.armies[plans.stack[node]] = max(1, int(plans.left[node] * plans.chance[node] + 0.5))


@helper
def choose_chain(
    board: Board,
    game: Position,
    plans: Plans,
    counts: Counts,
    mind: Temperament,
    player: int,
    income: int,
) -> int:
    """Put the best chain in `plans.chain`, and give its number of nodes. One node is no attack."""
    chosen, best = NOWHERE, -np.inf
    listed = _search(board, game, plans, counts, mind, player, income)
    if listed == 1:
        chosen, listed = plans.chain[0], 0
    for at in range(listed - 1, -1, -1):
        node = plans.chain[at]
        if plans.gain[node] > best:
            _imagine_chain(game, plans, player, node)
            value = plans.gain[node] - risk_of(board, game, plans, counts, mind, player)
            if value > best:
                chosen, best = node, value
    nodes = 0
    while chosen != NOWHERE:
        plans.chain[nodes] = chosen
        chosen = plans.parent[chosen]
        nodes += 1
    return nodes
