"""What a planner values, its room to work in, and the prices that it sets for a position."""

from typing import NamedTuple

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.position import (
    NO_CARDS,
    Board,
    Ints,
    Position,
    Reals,
    Rules,
    regular_income,
)

WIDTH, DEPTH = 6, 14  # Of the beam search for chains of attacks.
FOR_INCOME, FOR_WORTH, FOR_A_CARD, FOR_RISK = range(4)  # The entries of `Plans.prices`.
_LONG_GAME = 50


class Temperament(NamedTuple):
    """What a planner makes of a position. All is reckoned in armies."""

    horizon: float  # The worth of an army a turn.
    land: float  # The share of that which a region has while the least income hides it.
    progress: float  # The share of a bonus that counts for nearly holding its continent.
    spite: float  # The worth of an army that a rival loses, where there are several.
    envy: float  # How much more that is for a stronger rival.
    spoil: float  # The worth of each army of a rival's bonus that is broken.
    kill: float  # The worth of putting a rival out.
    caution: float  # The cost of a chain that fails.
    guard: float  # The weight of the risk to a bonus,
    exposure: float  # to a region,
    clash: float  # to each army in a stack,
    fear: float  # and of being put out.
    idle: float  # The cost of each army behind the front.
    patience: float  # The turns' income that may pile up before land counts double, and risk half.


class Plans(NamedTuple):
    """Room to plan in. A node is a chain: its parent's attacks, and one more."""

    parent: Ints  # [node]
    target: Ints
    stack: Ints  # Where the stack stands after the attack.
    left: Reals  # Its expected size, if all attacks succeed.
    chance: Reals
    gain: Reals
    rank: Reals
    chain: Ints  # The nodes of the chosen chain, last first.
    income: Ints  # [holder]
    weight: Reals  # [holder]: the worth of an army that they lose.
    taken: Ints  # [holder]: the regions that a chain takes from them.
    prices: Reals  # The worth of an army a turn, of a unit of `worth`, of a card, and of risk.
    holder: Ints  # [region], in the position that is being weighed.
    armies: Ints
    force: Reals
    marks: Ints
    queue: Ints
    held: Ints  # [continent]
    danger: Reals  # [continent]


def new_plans(regions: int, continents: int, players: int) -> Plans:
    nodes = regions + WIDTH * (DEPTH + 1)
    whole = dict.fromkeys(("parent", "target", "stack", "chain"), nodes)
    whole |= dict.fromkeys(("holder", "armies", "marks", "queue"), regions + 1)
    whole |= {"income": players + 1, "taken": players + 1, "held": continents}
    real = dict.fromkeys(("left", "chance", "gain", "rank"), nodes)
    real |= {"weight": players + 1, "prices": 4, "force": regions, "danger": continents}
    arrays = {name: np.zeros(size, np.int64) for name, size in whole.items()}
    return Plans(**arrays, **{name: np.zeros(size) for name, size in real.items()})  # type: ignore[arg-type]


@helper
def size_up(
    board: Board,
    rules: Rules,
    game: Position,
    plans: Plans,
    mind: Temperament,
    player: int,
    round_number: int,
) -> None:
    """Price income, land and each rival's losses.

    All rise as armies pile up unused, and with the rounds, so that no game stalls.
    """
    neutral = len(game.order)
    plans.weight[:] = 0
    for region in range(len(game.holder)):
        plans.weight[game.holder[region]] += game.armies[region]
    rivals, total, armies, incomes = 0, 0.0, 0.0, 1.0
    for other in range(neutral):
        plans.income[other] = max(0, regular_income(board, rules, game, other))
        armies += plans.weight[other]
        incomes += plans.income[other] * (game.regions[other] > 0)
        plans.weight[other] += 3 * plans.income[other]
        if other != player and game.regions[other]:
            rivals += 1
            total += plans.weight[other]
    haste = (armies / incomes / mind.patience) ** 3 + (round_number / _LONG_GAME) ** 4
    lead = max(0.0, plans.weight[player] / max(1.0, total) - 0.5)
    for other in range(neutral):
        share = rivals * plans.weight[other] / max(1.0, total)
        among_several = max(0.0, mind.spite + mind.envy * (share - 1) + lead)
        plans.weight[other] = (min(1.0, among_several) if rivals > 1 else 1.0) + haste
    plans.weight[neutral] = min(0.9, haste)
    is_hidden = game.worth[player] < (rules.least_income - 1) * rules.per_army
    plans.prices[FOR_INCOME] = mind.horizon * (1 + haste)
    plans.prices[FOR_WORTH] = (
        plans.prices[FOR_INCOME] * (mind.land if is_hidden else 1) / rules.per_army
    )
    plans.prices[FOR_RISK] = 1 / (1 + haste)
    plans.prices[FOR_A_CARD] = 0 if rules.cards == NO_CARDS else 2.5 + game.trades[0]
