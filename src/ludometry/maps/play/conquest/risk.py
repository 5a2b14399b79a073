"""What a planner expects to lose before its next turn, in a position that it imagines.

force    the most attackers that a rival could bring against a region next turn, with their income
         and after the battles on the way
risk     what those forces are expected to take from the player, in armies
"""

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.odds import outcome
from ludometry.maps.play.conquest.plans import FOR_INCOME, FOR_RISK, FOR_WORTH, Plans, Temperament
from ludometry.maps.play.conquest.position import Board, Counts, Position

_LOSS_A_DEFENDER, _LOSS_A_REGION = 0.85, 0.7  # What a rival's force loses on its way.


@helper
def imagine(game: Position, plans: Plans) -> None:
    for region in range(len(game.holder)):
        plans.holder[region] = game.holder[region]
        plans.armies[region] = game.armies[region]


@helper
def _spread_forces(board: Board, game: Position, plans: Plans, player: int) -> int:
    """Find the force against each region of the player or the neutrals. Give the steps taken."""
    size, neutral = len(game.holder), len(game.order)
    tail = 0
    for region in range(size):
        holder = plans.holder[region]
        is_rivals = (holder != player) & (holder != neutral)
        plans.force[region] = np.inf if is_rivals else 0.0
        plans.marks[region] = is_rivals & (game.foes[region] + plans.taken[holder] > 0)
        plans.queue[tail] = region
        tail += plans.marks[region]
    head = steps = 0
    while head != tail:
        region = plans.queue[head]
        head = head + 1 if head < size else 0
        plans.marks[region] = 0
        steps += 1
        if plans.force[region] == np.inf:
            onward = plans.armies[region] - 1.0 + plans.income[plans.holder[region]]
        else:
            onward = plans.force[region] - _LOSS_A_DEFENDER * plans.armies[region] - _LOSS_A_REGION
        if onward < 1:
            continue
        for at in range(board.first_exit[region], board.first_exit[region + 1]):
            other = board.exits[at]
            if onward > plans.force[other]:
                plans.force[other] = onward
                if not plans.marks[other]:
                    plans.marks[other] = 1
                    plans.queue[tail] = other
                    tail = tail + 1 if tail < size else 0
    return steps


@helper
def risk_of(
    board: Board, game: Position, plans: Plans, counts: Counts, mind: Temperament, player: int
) -> float:
    """Weigh the imagined position."""
    counts.work[0] += 3 * len(game.holder) + 6 * _spread_forces(board, game, plans, player)
    plans.held[:] = 0
    plans.danger[:] = 0
    risk, total, largest, against_largest = 0.0, 0, 0, 0.0
    for region in range(len(game.holder)):
        if plans.holder[region] != player:
            continue
        armies, force = plans.armies[region], plans.force[region]
        falls = outcome(force, armies)[0] if force else 0.0
        risk += falls * (
            mind.exposure * plans.prices[FOR_WORTH] * board.worth[region] + mind.clash * armies
        )
        total += armies
        if armies > largest:
            largest, against_largest = armies, force
        if armies > 1:
            is_front = False
            for at in range(board.first_exit[region], board.first_exit[region + 1]):
                is_front |= plans.holder[board.exits[at]] != player
            risk += 0 if is_front else mind.idle * (armies - 1)
        for at in range(board.first_continent[region], board.first_continent[region + 1]):
            continent = board.continents[at]
            plans.held[continent] += 1
            plans.danger[continent] = max(plans.danger[continent], falls)
    for continent in range(len(board.sizes)):
        if plans.held[continent] == board.sizes[continent] and board.bonuses[continent] > 0:
            risk += (
                mind.guard
                * plans.prices[FOR_INCOME]
                * board.bonuses[continent]
                * plans.danger[continent]
            )
    return float(plans.prices[FOR_RISK] * (risk + mind.fear * outcome(against_largest, total)[0]))
