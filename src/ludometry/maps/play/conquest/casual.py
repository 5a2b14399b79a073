"""The casual player: greedy, one attack at a time. benchmarks/ has a plain twin.

appeal   how much a player wants a region; one point is as bad as a defender to an opportunist
"""

from typing import NamedTuple

import numpy as np

from ludometry.core.compiled import helper
from ludometry.maps.play.conquest.position import (
    FORTIFY,
    NOWHERE,
    OCCUPY,
    Board,
    Counts,
    Position,
    Rules,
    attack,
    fraction,
    move,
    place,
)

_MOST_PULLING = 20  # A stack draws reinforcements by its size, up to this.


class Style(NamedTuple):
    """What a player looks for in a target, and how boldly they fight."""

    weak: float = 0.0  # Points off for each defender.
    whole: float = 0.0  # Points for the share of its continent that they would then hold.
    income: float = 0.0  # Points for each army a turn that it brings or, in part, leads to.
    spoil: float = 0.0  # Points for each army of a rival's bonus that it breaks.
    rival: float = 0.0  # Points if a player holds it.
    leader: float = 0.0  # Points if the rival with the most regions holds it.
    near: float = 0.0  # Points off for each move from it to the nearest rival.
    compact: float = 0.0  # Points for each own region that it borders, less each other one.
    noise: float = 0.0  # The most points that chance adds, afresh each time.
    mass: float = 0.0  # Points for each army that stands ready, in placing new ones.
    odds: float = 1.0  # They attack with at least `odds` times the defenders, plus `margin`.
    margin: float = 0.0
    retreat: float = 0.0  # They break off below this many attackers for each defender.
    guard: float = 0.0  # The share of new armies for the most threatened front.
    rear: float = 0.0  # The share of a victor's armies that stays behind, if a rival is next door.


@helper
def _leader(game: Position, player: int) -> int:
    """Give the rival with the most regions; of equals, the earliest to move."""
    leader, most = NOWHERE, -1
    for rival in game.order:
        if rival != player and game.regions[rival] > most:
            leader, most = rival, game.regions[rival]
    return leader


@helper
def _measure_to_rivals(board: Board, game: Position, player: int) -> None:
    """Set `away` to each region's moves to the nearest rival, or the map's size if none."""
    size, neutral = len(game.holder), len(game.order)
    found = 0
    for region in range(size):
        is_rivals = game.holder[region] != player and game.holder[region] != neutral
        game.away[region] = 0 if is_rivals else size
        game.queue[found] = region
        found += is_rivals
    done = 0
    while done < found < size:
        region = game.queue[done]
        done += 1
        for at in range(board.first_entrance[region], board.first_entrance[region + 1]):
            other = board.entrances[at]
            if game.away[other] == size:
                game.away[other] = game.away[region] + 1
                game.queue[found] = other
                found += 1


@helper
def _appeal(
    board: Board, rules: Rules, game: Position, style: Style, player: int, leader: int, target: int
) -> float:
    holder = game.holder[target]
    is_rivals = holder != len(game.order)
    appeal = game.taste[target] - style.weak * game.armies[target]
    appeal += style.rival * is_rivals + style.leader * (holder == leader)
    appeal += style.income * board.worth[target] / rules.per_army
    for at in range(board.first_continent[target], board.first_continent[target + 1]):
        continent = board.continents[at]
        size, bonus = board.sizes[continent], board.bonuses[continent]
        if bonus > 0:
            held = game.held[player, continent]
            appeal += style.whole * (held + 1) / size + style.income * bonus / (size - held)
            appeal += style.spoil * bonus * (is_rivals and game.held[holder, continent] == size)
    if style.near:
        appeal -= style.near * game.away[target]
    if style.compact:
        for at in range(board.first_exit[target], board.first_exit[target + 1]):
            appeal += style.compact if game.holder[board.exits[at]] == player else -style.compact
    if style.noise:
        appeal += style.noise * fraction(game)
    return float(appeal)


@helper
def _threat(board: Board, game: Position, region: int) -> int:
    """Give the largest stack of a rival that could attack a region, or 0."""
    largest = 0
    for at in range(board.first_entrance[region], board.first_entrance[region + 1]):
        other = board.entrances[at]
        if game.holder[other] != game.holder[region] and game.holder[other] != len(game.order):
            largest = max(largest, game.armies[other])
    return largest


@helper
def _list_fronts(game: Position, player: int) -> int:
    fronts = 0
    for region in range(len(game.holder)):
        game.stacks[fronts] = region
        fronts += (game.holder[region] == player) & (game.foes[region] > 0)
    return fronts


@helper
def _best_front(
    board: Board, rules: Rules, game: Position, style: Style, player: int, leader: int, fronts: int
) -> int:
    """Give the front beside the most appealing target."""
    best_front, best = NOWHERE, -np.inf
    for front in game.stacks[:fronts]:
        pull = style.mass * min(game.armies[front], _MOST_PULLING) + game.taste[front] / 64
        for at in range(board.first_exit[front], board.first_exit[front + 1]):
            target = board.exits[at]
            if game.holder[target] != player:
                appeal = pull + _appeal(board, rules, game, style, player, leader, target)
                if appeal > best:
                    best_front, best = front, appeal
    return best_front


@helper
def _most_threatened(board: Board, game: Position, fronts: int) -> int:
    """Give the front that a rival's stack outnumbers the most, if there is one."""
    worst, most = NOWHERE, 1.0
    for front in game.stacks[:fronts]:
        lack = _threat(board, game, front) - game.armies[front] + game.taste[front]
        if lack >= most:
            worst, most = front, lack
    return worst


@helper
def _dares(style: Style, attackers: int, defenders: int) -> bool:
    return attackers > 0 and attackers >= style.odds * defenders + style.margin


@helper
def _target(
    board: Board, rules: Rules, game: Position, style: Style, player: int, leader: int, source: int
) -> int:
    chosen, best = NOWHERE, -np.inf
    for at in range(board.first_exit[source], board.first_exit[source + 1]):
        target = board.exits[at]
        if game.holder[target] != player and _dares(
            style, game.armies[source] - 1, game.armies[target]
        ):
            appeal = _appeal(board, rules, game, style, player, leader, target)
            if appeal > best:
                chosen, best = target, appeal
    return chosen


@helper
def _occupiers(board: Board, game: Position, style: Style, source: int, target: int) -> int:
    """All move in, but for a rear guard; or as few as the dice demand, if it is a dead end."""
    free = game.armies[source] - 1
    fewest = min(3, free)
    if game.foes[source] and not game.foes[target]:
        return int(fewest)
    if style.rear and _threat(board, game, source):
        return int(max(fewest, free - int(style.rear * free)))
    return int(free)


@helper
def _take_largest(game: Position, count: int) -> int:
    """Take the largest of the first `count` stacks off the list."""
    largest, most = 0, -1.0
    for at in range(count):
        strength = game.armies[game.stacks[at]] + game.taste[game.stacks[at]]
        if strength > most:
            largest, most = at, strength
    region = game.stacks[largest]
    game.stacks[largest] = game.stacks[count - 1]
    return int(region)


@helper
def _keep_if_able(game: Position, count: int, region: int) -> int:
    """List a stack after the first `count`, if it could attack, and give the new count."""
    game.stacks[count] = region
    return count + int((game.armies[region] > 1) & (game.foes[region] > 0))


@helper
def _attack(
    board: Board,
    rules: Rules,
    game: Position,
    counts: Counts,
    style: Style,
    player: int,
    leader: int,
    fronts: int,
) -> bool:
    """Let each stack attack, the largest first, until it fails or dares no more. Say if any won."""
    has_won = False
    stacks = 0
    for at in range(fronts):
        stacks = _keep_if_able(game, stacks, game.stacks[at])
    while stacks:
        source = _take_largest(game, stacks)
        stacks -= 1
        target = _target(board, rules, game, style, player, leader, source)
        counts.work[0] += 20 + stacks
        if target != NOWHERE and attack(board, game, counts, source, target, style.retreat):
            has_won = True
            move(
                game, counts, OCCUPY, source, target, _occupiers(board, game, style, source, target)
            )
            stacks = _keep_if_able(game, _keep_if_able(game, stacks, source), target)
    return has_won


@helper
def _idlest(game: Position, player: int) -> int:
    """Give the largest stack behind the front, if there is one."""
    idlest, most = NOWHERE, 2.0
    for region in range(len(game.holder)):
        is_idle = (game.holder[region] == player) & (game.foes[region] == 0)
        strength = (game.armies[region] + game.taste[region]) * is_idle
        if strength >= most:
            idlest, most = region, strength
    return idlest


@helper
def _nearest_front(board: Board, game: Position, source: int) -> int:
    """Search from behind the front. All regions met before it are the same player's."""
    game.away[:] = NOWHERE
    game.away[source] = 0
    game.queue[0] = source
    nearest, done, found = NOWHERE, 0, 1
    while done < found:
        region = game.queue[done]
        done += 1
        if nearest != NOWHERE and game.away[region] > game.away[nearest]:
            break
        if game.foes[region]:
            if nearest == NOWHERE or game.taste[region] > game.taste[nearest]:
                nearest = region
            continue
        for at in range(board.first_exit[region], board.first_exit[region + 1]):
            other = board.exits[at]
            if game.away[other] == NOWHERE:
                game.away[other] = game.away[region] + 1
                game.queue[found] = other
                found += 1
    return nearest


@helper
def casual_turn(
    board: Board,
    rules: Rules,
    game: Position,
    counts: Counts,
    style: Style,
    player: int,
    income: int,
) -> bool:
    """Place the income, attack and fortify. Say whether a region was taken."""
    fronts = _list_fronts(game, player)
    counts.work[0] += 60 + 2 * len(game.holder) + 25 * fronts
    if not fronts:
        return False
    leader = _leader(game, player)
    if style.near:
        _measure_to_rivals(board, game, player)
        counts.work[0] += len(board.exits)
    best_front = _best_front(board, rules, game, style, player, leader, fronts)
    threatened = _most_threatened(board, game, fronts) if style.guard else NOWHERE
    guards = 0 if threatened == NOWHERE else int(style.guard * income)
    place(game, counts, threatened, guards)
    place(game, counts, best_front, income - guards)
    has_won = _attack(board, rules, game, counts, style, player, leader, fronts)
    idlest = _idlest(game, player)
    front = NOWHERE if idlest == NOWHERE else _nearest_front(board, game, idlest)
    if front != NOWHERE:
        move(game, counts, FORTIFY, idlest, front, game.armies[idlest] - 1)
    return has_won
