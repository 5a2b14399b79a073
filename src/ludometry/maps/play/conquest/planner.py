"""The skilled player, who plans a turn's attacks on exact odds and weighs the rivals' replies.

chain    attacks by one stack, each from where the last one left it. A beam search finds the chains
         with the best expected gain, in armies
force    the most attackers that a rival could bring against a region next turn, with their income
         and after the battles on the way
risk     what those forces are expected to take from the player, in armies

The player follows the chain with the best gain less risk, and plans again when that ends or the
dice leave it short.
"""

from typing import NamedTuple

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.position import (
    FORTIFY,
    LOSSES,
    NO_CARDS,
    NOWHERE,
    OCCUPY,
    THROWS,
    Board,
    Counts,
    Ints,
    Position,
    Reals,
    Rules,
    attack,
    move,
    place,
    regular_income,
)

EXACT = 80  # Larger battles are scaled down to this many armies a side.
RETREAT = 0.6  # A battle is broken off below this many attackers for each defender.
_WIDTH = 6
_DEPTH = 14
_SHORT = 4  # Chains up to this length are all weighed for risk, and of longer ones only the best.
_LEAST_CHANCE = 0.2
_DESTINATIONS = 3
_PULL_OF_AN_ARMY = 0.15  # The beam favours chains that have armies left to go on with,
_MOST_PULLING = 30  # up to so many.
_LOSS_A_DEFENDER, _LOSS_A_REGION = 0.85, 0.7  # What a rival's force loses on its way.
_SHORT_OF_PLAN = 0.8
_LONG_GAME = 50


def _battle_odds() -> Reals:
    """Solve the Markov chain of a battle to the end (Osborne, 2003).

    [attackers, defenders] holds the chance to win, and the mean attackers and defenders left.
    """
    odds = np.zeros((EXACT + 1, EXACT + 1, 3))
    odds[1:, 0, 0] = 1
    odds[:, 0, 1] = odds[0, :, 2] = np.arange(EXACT + 1)
    throws = np.stack([np.equal(LOSSES, lost).sum(axis=2) / THROWS for lost in range(3)])
    for total in range(2, 2 * EXACT + 1):
        ours = np.arange(max(1, total - EXACT), min(EXACT + 1, total))
        theirs = total - ours
        dice = np.minimum(3, ours), np.minimum(2, theirs)
        for lost in range(3):
            killed = np.maximum(0, np.minimum(*dice) - lost)
            odds[ours, theirs] += throws[lost][dice][:, None] * odds[ours - lost, theirs - killed]
    return odds


ODDS = _battle_odds()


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
    nodes = regions + _WIDTH * (_DEPTH + 1)
    whole = dict.fromkeys(("parent", "target", "stack", "chain"), nodes)
    whole |= dict.fromkeys(("holder", "armies", "marks", "queue"), regions + 1)
    whole |= {"income": players + 1, "taken": players + 1, "held": continents}
    real = dict.fromkeys(("left", "chance", "gain", "rank"), nodes)
    real |= {"weight": players + 1, "prices": 4, "force": regions, "danger": continents}
    arrays = {name: np.zeros(size, np.int64) for name, size in whole.items()}
    return Plans(**arrays, **{name: np.zeros(size) for name, size in real.items()})  # type: ignore[arg-type]


@helper
def outcome(attackers: float, defenders: int) -> tuple[float, float, float]:
    """Give the chance to win a battle, and the mean attackers and defenders left."""
    scale = 1.0
    if attackers >= EXACT or defenders > EXACT:
        if 2 * defenders < EXACT:
            return 1.0, attackers - EXACT + ODDS[EXACT, defenders, 1], 0.0
        scale = max(attackers, defenders) / (EXACT - 1)
        attackers, defenders = attackers / scale, int(defenders / scale + 0.5)
    low = int(attackers)
    up = attackers - low
    return (
        ODDS[low, defenders, 0] * (1 - up) + ODDS[low + 1, defenders, 0] * up,
        (ODDS[low, defenders, 1] * (1 - up) + ODDS[low + 1, defenders, 1] * up) * scale,
        (ODDS[low, defenders, 2] * (1 - up) + ODDS[low + 1, defenders, 2] * up) * scale,
    )


@helper
def _size_up(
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
    plans.prices[0] = mind.horizon * (1 + haste)
    plans.prices[1] = plans.prices[0] * (mind.land if is_hidden else 1) / rules.per_army
    plans.prices[3] = 1 / (1 + haste)
    plans.prices[2] = 0 if rules.cards == NO_CARDS else 2.5 + game.trades[0]


@helper
def _imagine(game: Position, plans: Plans) -> None:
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
def _risk(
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
            mind.exposure * plans.prices[1] * board.worth[region] + mind.clash * armies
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
                mind.guard * plans.prices[0] * board.bonuses[continent] * plans.danger[continent]
            )
    return float(plans.prices[3] * (risk + mind.fear * outcome(against_largest, total)[0]))


@helper
def _prize(
    board: Board, game: Position, plans: Plans, mind: Temperament, player: int, target: int
) -> float:
    """Give the worth of a region, once the chain in `plans.held` and `plans.taken` is made."""
    holder = game.holder[target]
    is_rivals = holder != len(game.order)
    weight = plans.weight[holder] * is_rivals
    prize = plans.prices[1] * board.worth[target] * (1 + weight) + game.taste[target] / 4
    if is_rivals and plans.taken[holder] + 1 == game.regions[holder]:
        cards = game.cards[holder, 0] + game.cards[holder, 1] + game.cards[holder, 2]
        prize += mind.kill * (1 + weight) + plans.prices[2] * cards
    for at in range(board.first_continent[target], board.first_continent[target + 1]):
        continent = board.continents[at]
        size, bonus = board.sizes[continent], board.bonuses[continent]
        held = game.held[player, continent] + plans.held[continent]
        share = mind.progress * (2 * held + 1) / (size * size)
        if held + 1 == size:
            share += 1 - mind.progress
        prize += plans.prices[0] * bonus * share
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
        prize += plans.prices[2] if plans.parent[node] == NOWHERE else 0
        trade = plans.weight[game.holder[target]] * (defenders - theirs) - (attackers - ours)
        gain = plans.gain[node] + plans.chance[node] * (
            wins * prize + trade - (1 - wins) * mind.caution
        )
        left = ours / wins
        rank = gain + _PULL_OF_AN_ARMY * min(left, _MOST_PULLING)
        slot = end if end < first + _WIDTH else first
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
    for depth in range(_DEPTH):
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
    _imagine(game, plans)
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
def _choose(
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
            value = plans.gain[node] - _risk(board, game, plans, counts, mind, player)
            if value > best:
                chosen, best = node, value
    nodes = 0
    while chosen != NOWHERE:
        plans.chain[nodes] = chosen
        chosen = plans.parent[chosen]
        nodes += 1
    return nodes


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
    _imagine(game, plans)
    plans.taken[:] = 0
    for armies in (free, max(fewest, free // 2), fewest):
        if armies not in (0, last):
            last = armies
            plans.armies[source] = game.armies[source] - armies
            plans.armies[target] = game.armies[target] + armies
            risk = _risk(board, game, plans, counts, mind, player)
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
    _imagine(game, plans)
    plans.taken[:] = 0
    least = _risk(board, game, plans, counts, mind, player)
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
        _size_up(board, rules, game, plans, mind, player, round_number)
        plans.prices[2] *= not has_won
        nodes = _choose(board, game, plans, counts, mind, player, income)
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
