"""Whole games under random play: the inner loop of the simulator.

    arc      One player's hunt for another. With t targets each, arcs t * s to t * s + t - 1 lead
             to seat s. An arc's target never changes; kills only change who holds it.
    valid    An arc is valid while somebody holds it.
    wasted   A victim's target is wasted if nobody may take that arc over.
    hider    A player who never attacks, and is caught at `exposure` times the usual rate.
    pool     The valid arcs that attackers hold lie in two pools, from which kills are drawn:
             HIDDEN if they lead to a hider, and otherwise OPEN.
    blocked  An attacker who holds no open arc.

The order in which dice are rolled is part of what a seed means.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ludometry.assassins.designs.arrays import Floats, Ints
from ludometry.core.compiled import Kernel, helper
from ludometry.core.kernel_dice import roll_below, seed_dice

# The columns of a game's row of results.
RESULT_COLUMNS = 6
CLEAN, KILLS, TIME, WASTED, BLOCKED, WINNER = range(RESULT_COLUMNS)
# The columns of the course: games, and the sum and the sum of squares of their targets per player.
COURSE_COLUMNS = 3
_GAMES, _SUM, _SQUARES = range(COURSE_COLUMNS)
# The entries of `counts`: each pool's size, the valid arcs, and the attackers who are not blocked.
_OPEN, _HIDDEN, _VALID, _UNBLOCKED = range(4)
_NONE = -1
_FINE_ROLL = 1 << 30


class _Game(NamedTuple):
    each: int
    holder: Ints  # By arc: who hunts along it, or NONE.
    first_arc: Ints  # By player: the start of a list of the arcs that they were ever given.
    next_arc: Ints  # By arc: the next in that list, or NONE.
    hides: Ints  # By player: 1 for a hider, which is also the pool of the arcs to them.
    open_arcs: Ints  # By player: how many they hold.
    pools: Ints  # By pool: its arcs, in no order.
    place: Ints  # By arc: where it lies in its pool.
    counts: Ints


class _Rematch(NamedTuple):
    """Room to match a victim's hunters to their arcs. A subset of the hunters is a bit mask."""

    hunters: Ints  # Padded with NONE, like `arcs`.
    arcs: Ints
    takers: Ints  # The answer: by entry of `arcs`, the hunter to whom it is offered.
    most: Ints  # By subset of k hunters: how many of the first k arcs they can take at best.
    ways: Ints  # By subset: in how many orders they take that many.


@helper
def _give(game: _Game, arc: int, hunter: int) -> None:
    game.holder[arc] = hunter
    game.next_arc[arc] = game.first_arc[hunter]
    game.first_arc[hunter] = arc
    game.counts[_VALID] += 1
    if game.hides[hunter]:
        return
    pool = game.hides[arc // game.each]
    end = game.counts[pool]
    game.pools[pool, end] = arc
    game.place[arc] = end
    game.counts[pool] = end + 1
    if pool == _OPEN:
        game.counts[_UNBLOCKED] += game.open_arcs[hunter] == 0
        game.open_arcs[hunter] += 1


@helper
def _take_away(game: _Game, arc: int) -> None:
    """The arc stays in its holder's list, where `holder` shows that it is no longer theirs."""
    hunter = game.holder[arc]
    game.holder[arc] = _NONE
    game.counts[_VALID] -= 1
    if game.hides[hunter]:
        return
    pool = game.hides[arc // game.each]
    game.counts[pool] -= 1
    last = game.pools[pool, game.counts[pool]]
    gap = game.place[arc]
    game.pools[pool, gap] = last
    game.place[last] = gap
    if pool == _OPEN:
        game.open_arcs[hunter] -= 1
        game.counts[_UNBLOCKED] -= game.open_arcs[hunter] == 0


@helper
def _may_take(game: _Game, hunter: int, arc: int) -> bool:
    """Nobody may hunt themselves, or the same target twice."""
    if hunter < 0 or arc < 0:
        return False
    target = arc // game.each
    allowed = hunter != target
    for other in range(target * game.each, (target + 1) * game.each):
        allowed &= game.holder[other] != hunter
    return allowed


@helper
def _start(game: _Game, first_holder: Ints, hiders: int, order: Ints, dice: Ints) -> None:
    """Pick the hiders, by shuffling that many to the front of `order`, and hand out the arcs."""
    game.hides[:] = 0
    game.open_arcs[:] = 0
    game.first_arc[:] = _NONE
    game.counts[:] = 0
    for at in range(hiders):
        other = at + roll_below(dice, len(order) - at)
        order[at], order[other] = order[other], order[at]
        game.hides[order[at]] = 1
    for arc in range(len(first_holder)):
        _give(game, arc, first_holder[arc])


@helper
def _draw_kill(game: _Game, rate: float, dice: Ints) -> int:
    """Pick a pool by its share of the rate of kills, and then any arc in it."""
    pool = _OPEN
    if game.counts[_HIDDEN] > 0:
        roll = roll_below(dice, _FINE_ROLL)
        if roll * rate >= game.counts[_OPEN] * _FINE_ROLL:
            pool = _HIDDEN
    return int(game.pools[pool, roll_below(dice, game.counts[pool])])


@helper
def _call_off_hunters(game: _Game, victim: int, hunters: Ints) -> None:
    """End the hunts for the victim, and note in `hunters` whose they were."""
    for at in range(game.each):
        arc = victim * game.each + at
        hunters[at] = game.holder[arc]
        if hunters[at] >= 0:
            _take_away(game, arc)


@helper
def _inherit(game: _Game, killer: int, victim: int) -> bool:
    """Pass the victim's targets to the killer, and say whether any was wasted."""
    wasted = False
    arc = game.first_arc[victim]
    while arc >= 0:
        following = game.next_arc[arc]  # Giving the arc away links it into another list.
        if game.holder[arc] == victim:
            _take_away(game, arc)
            if _may_take(game, killer, arc):
                _give(game, arc, killer)
            else:
                wasted = True
        arc = following
    return wasted


@helper
def _free_arcs(game: _Game, victim: int, arcs: Ints) -> int:
    """Move the victim's arcs to `arcs`, and count them."""
    for at in range(game.each):
        arcs[at] = _NONE
    count = 0
    arc = game.first_arc[victim]
    while arc >= 0:
        if game.holder[arc] == victim:
            _take_away(game, arc)
            arcs[count] = arc
            count += 1
        arc = game.next_arc[arc]
    return count


@helper
def _try_any_order(game: _Game, room: _Rematch, dice: Ints) -> bool:
    """Shuffle the hunters, and say whether each may then take their arc, as they mostly may."""
    hunters = room.hunters
    perfect = True
    for at in range(game.each):
        other = at + roll_below(dice, game.each - at)
        hunters[at], hunters[other] = hunters[other], hunters[at]
        room.takers[at] = hunters[at]
        perfect &= _may_take(game, hunters[at], room.arcs[at])
    return perfect


@helper
def _count_best_orders(game: _Game, room: _Rematch) -> None:
    """Fill in `most` and `ways`, by trying each hunter of a subset on its last arc."""
    room.most[0] = 0
    room.ways[0] = 1
    for subset in range(1, 1 << game.each):
        size = 0
        for at in range(game.each):
            size += subset >> at & 1
        most = -1
        ways = 0
        for at in range(game.each):
            if subset >> at & 1:
                rest = subset ^ (1 << at)
                matched = room.most[rest] + _may_take(game, room.hunters[at], room.arcs[size - 1])
                if matched > most:
                    most = matched
                    ways = 0
                if matched == most:
                    ways += room.ways[rest]
        room.most[subset] = most
        room.ways[subset] = ways


@helper
def _draw_best_order(game: _Game, room: _Rematch, dice: Ints) -> None:
    """Pick `takers` uniformly among the best orders, from the last arc back."""
    subset = (1 << game.each) - 1
    for last in range(game.each - 1, -1, -1):
        roll = roll_below(dice, room.ways[subset])
        for at in range(game.each):
            if not subset >> at & 1:
                continue
            rest = subset ^ (1 << at)
            matched = room.most[rest] + _may_take(game, room.hunters[at], room.arcs[last])
            if matched == room.most[subset]:
                roll -= room.ways[rest]
                if roll < 0:
                    room.takers[last] = room.hunters[at]
                    subset = rest
                    break


@helper
def _rematch(game: _Game, room: _Rematch, victim: int, dice: Ints) -> bool:
    """Share out the victim's targets by a random largest matching; say whether any was wasted."""
    count = _free_arcs(game, victim, room.arcs)
    if not _try_any_order(game, room, dice):
        _count_best_orders(game, room)
        _draw_best_order(game, room, dice)
    wasted = False
    for at in range(count):
        if _may_take(game, room.takers[at], room.arcs[at]):
            _give(game, room.arcs[at], room.takers[at])
        else:
            wasted = True
    return wasted


@helper
def _note_course(course: Floats, kills: int, targets_each: float) -> None:
    course[kills, _GAMES] += 1
    course[kills, _SUM] += targets_each
    course[kills, _SQUARES] += targets_each * targets_each


@helper
def _play_out(
    game: _Game,
    room: _Rematch,
    rematch: bool,
    attackers: int,
    exposure: float,
    dice: Ints,
    course: Floats,
    row: Floats,
) -> None:
    """Play until one is left or nobody can make a kill, and fill in the game's row."""
    players = len(game.hides)
    kills = clean_kills = wasteful_kills = 0
    time = blocked = 0.0
    killer = _NONE
    while kills < players - 1:
        _note_course(course, kills, game.counts[_VALID] / (players - kills))
        rate = game.counts[_OPEN] + exposure * game.counts[_HIDDEN]
        if rate == 0:
            break
        time += 1 / rate
        blocked += 1 - game.counts[_UNBLOCKED] / attackers

        arc = _draw_kill(game, rate, dice)
        killer = game.holder[arc]
        victim = arc // game.each
        _call_off_hunters(game, victim, room.hunters)
        wasted = _rematch(game, room, victim, dice) if rematch else _inherit(game, killer, victim)

        if clean_kills == kills and not wasted:
            clean_kills += 1
        kills += 1
        if wasted and kills < players - 1:
            wasteful_kills += 1
        if not game.hides[victim]:
            attackers -= 1
    row[CLEAN] = clean_kills
    row[KILLS] = kills
    row[TIME] = time
    row[WASTED] = wasteful_kills / kills if kills else 0.0
    row[BLOCKED] = blocked / kills if kills else 1.0
    row[WINNER] = killer if kills == players - 1 else _NONE


def _play_games(
    game: _Game,
    room: _Rematch,
    first_holder: Ints,
    rematch: bool,
    hiders: int,
    exposure: float,
    order: Ints,
    dice: Ints,
    results: Floats,
    course: Floats,
) -> None:
    for at in range(len(results)):
        _start(game, first_holder, hiders, order, dice)
        _play_out(game, room, rematch, len(order) - hiders, exposure, dice, course, results[at])


play_games = Kernel(_play_games)


def play(
    run: Callable[..., None],
    first_holder: Ints,
    each: int,
    rematch: bool,
    hiders: int,
    exposure: float,
    games: int,
    seed: int,
) -> tuple[Floats, Floats]:
    """Give a row of results for each game, and a row of the course for each number of kills.

    `run` is `play_games`, plain or compiled.
    """
    arcs = len(first_holder)
    players = arcs // each
    game = _Game(
        each=each,
        holder=np.zeros(arcs, np.int64),
        first_arc=np.zeros(players, np.int64),
        next_arc=np.zeros(arcs, np.int64),
        hides=np.zeros(players, np.int64),
        open_arcs=np.zeros(players, np.int64),
        pools=np.zeros((2, arcs), np.int64),
        place=np.zeros(arcs, np.int64),
        counts=np.zeros(4, np.int64),
    )
    room = _Rematch(
        hunters=np.zeros(each, np.int64),
        arcs=np.zeros(each, np.int64),
        takers=np.zeros(each, np.int64),
        most=np.zeros(1 << each, np.int64),
        ways=np.zeros(1 << each, np.int64),
    )
    dice = np.zeros(1, np.int64)
    seed_dice(dice, seed)
    order = np.arange(players)
    results = np.zeros((games, RESULT_COLUMNS))
    course = np.zeros((players, COURSE_COLUMNS))
    run(game, room, first_holder, rematch, hiders, exposure, order, dice, results, course)
    return results, course
