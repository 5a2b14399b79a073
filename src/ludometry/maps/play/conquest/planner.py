"""The skilled player, who plans a turn's attacks on exact odds and weighs the rivals' replies.

It follows the chain of attacks with the best gain less risk, and plans again when that ends or the
dice leave it short.
"""

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.chains import choose_chain
from ludometry.maps.play.conquest.plans import FOR_A_CARD, Plans, Temperament, size_up
from ludometry.maps.play.conquest.position import (
    FORTIFY,
    NOWHERE,
    OCCUPY,
    Board,
    Counts,
    Position,
    Rules,
    attack,
    move,
    place,
)
from ludometry.maps.play.conquest.risk import imagine, risk_of

RETREAT = 0.6  # A battle is broken off below this many attackers for each defender.
_DESTINATIONS = 3
_SHORT_OF_PLAN = 0.8


@helper
def _safest_move(
    board: Board,
    game: Position,
    plans: Plans,
    counts: Counts,
    mind: Temperament,
    player: int,
    source: int,
    target: int,
    fewest: int,
) -> tuple[int, float]:
    """Weigh moving all of a stack, half, or the fewest. Give the best number, and its risk."""
    free = game.armies[source] - 1
    chosen, least, last = free, np.inf, 0
    imagine(game, plans)
    plans.taken[:] = 0
    for armies in (free, max(fewest, free // 2), fewest):
        if armies not in (0, last):
            last = armies
            plans.armies[source] = game.armies[source] - armies
            plans.armies[target] = game.armies[target] + armies
            risk = risk_of(board, game, plans, counts, mind, player)
            if risk < least:
                chosen, least = armies, risk
    return chosen, least


@helper
def _list_destinations(board: Board, game: Position, plans: Plans, player: int, source: int) -> int:
    """Put in `game.stacks` the few fronts that a stack can reach and that need it most."""
    game.away[:] = 0
    game.away[source] = 1
    game.queue[0] = source
    done, found, listed = 0, 1, 0
    while done < found:
        region = game.queue[done]
        done += 1
        for at in range(board.first_exit[region], board.first_exit[region + 1]):
            other = board.exits[at]
            if game.holder[other] == player and not game.away[other]:
                game.away[other] = 1
                game.queue[found] = other
                found += 1
        if region == source or not game.foes[region]:
            continue
        need = plans.force[region] + game.armies[region] / 2 + game.taste[region]
        for at in range(board.first_continent[region], board.first_continent[region + 1]):
            continent = board.continents[at]
            share = game.held[player, continent] / board.sizes[continent]
            need += 2 * board.bonuses[continent] * share**3
        slot = listed
        while slot and plans.rank[slot - 1] < need:
            plans.rank[slot], game.stacks[slot] = plans.rank[slot - 1], game.stacks[slot - 1]
            slot -= 1
        plans.rank[slot], game.stacks[slot] = need, region
        listed = min(listed + 1, _DESTINATIONS)
    return listed


@helper
def _fortify(
    board: Board, game: Position, plans: Plans, counts: Counts, mind: Temperament, player: int
) -> None:
    """Move the largest stack at the front, or the largest behind it, if that lessens the risk."""
    at_front = behind = NOWHERE
    most_at_front = most_behind = 2.0
    for region in range(len(game.holder)):
        strength = (game.armies[region] + game.taste[region]) * (game.holder[region] == player)
        if game.foes[region] and strength >= most_at_front:
            at_front, most_at_front = region, strength
        elif not game.foes[region] and strength >= most_behind:
            behind, most_behind = region, strength
    imagine(game, plans)
    plans.taken[:] = 0
    least = risk_of(board, game, plans, counts, mind, player)
    best = NOWHERE, NOWHERE, 0
    for source in (behind, at_front):
        if source == NOWHERE or not least:
            continue
        for at in range(_list_destinations(board, game, plans, player, source)):
            target = game.stacks[at]
            armies, risk = _safest_move(board, game, plans, counts, mind, player, source, target, 0)
            if risk < least:
                best, least = (source, target, armies), risk
    if best[2]:
        move(game, counts, FORTIFY, best[0], best[1], best[2])


@helper
def planned_turn(
    board: Board,
    rules: Rules,
    game: Position,
    plans: Plans,
    counts: Counts,
    mind: Temperament,
    player: int,
    income: int,
    round_number: int,
) -> bool:
    """Place the income, attack and fortify. Say whether a region was taken."""
    has_won = False
    while game.regions[player] + game.regions[len(game.order)] < len(game.holder):
        size_up(board, rules, game, plans, mind, player, round_number)
        plans.prices[FOR_A_CARD] *= not has_won
        nodes = choose_chain(board, game, plans, counts, mind, player, income)
        if nodes:
            place(game, counts, plans.stack[plans.chain[nodes - 1]], income)
            income = 0
        if nodes < 2:
            _fortify(board, game, plans, counts, mind, player)
            break
        for at in range(nodes - 2, -1, -1):
            node = plans.chain[at]
            source, target = plans.stack[plans.parent[node]], plans.target[node]
            if not attack(board, game, counts, source, target, RETREAT):
                break
            has_won = True
            armies = game.armies[source] - 1
            fewest = min(3, armies)
            if plans.stack[node] == source:
                armies = fewest
            elif not at and armies > fewest:
                armies, _ = _safest_move(
                    board, game, plans, counts, mind, player, source, target, fewest
                )
            move(game, counts, OCCUPY, source, target, armies)
            if game.armies[plans.stack[node]] < max(2, _SHORT_OF_PLAN * plans.left[node]):
                break
    return has_won
