"""The conquest game, compiled. See docs/maps/playtest-rules.md, and benchmarks/ for a twin.

holder     a player, numbered from 0, or the neutrals, who have the next number
front      a region with an exit to one that its holder lacks; `foes` counts those exits
appeal     how much a player wants a region; one point is as bad as a defender to an opportunist
tie_break  a small number for each region, drawn for each game. It breaks all ties, so that no
           region gains by its place in the file
lineup     one way to choose the players' styles; the games take the lineups in turn
work       a count of steps that stands for time, and is the same on every machine

All of it is in one file, because Numba's cache watches only that.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core.compiled import Kernel, helper
from ludometry.core.kernel_dice import roll_below, seed_dice

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]

NO_CARDS, FIXED_CARDS, RISING_CARDS = range(3)
PLACE, ATTACK, OCCUPY, FORTIFY = range(4)
THROWS = 6**5
_FINE = 1 << 30
_NOWHERE = -1
_MOST_PULLING = 20  # A stack draws reinforcements by its size, up to this.


def _attackers_losses() -> NDArray[np.int8]:
    """Give the losses for [attacker's dice, defender's dice, each throw of five dice]."""
    throws = np.array(list(product(range(6), repeat=5)))
    losses = np.zeros((4, 3, THROWS), np.int8)
    for attack, defence in product((1, 2, 3), (1, 2)):
        pairs = min(attack, defence)
        ours = -np.sort(-throws[:, :attack])[:, :pairs]
        theirs = -np.sort(-throws[:, 3 : 3 + defence])[:, :pairs]
        losses[attack, defence] = (ours <= theirs).sum(axis=1)
    return losses


LOSSES = _attackers_losses()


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


class MapArrays(NamedTuple):
    """A map. Each pair of arrays lists something for every region, as in a sparse matrix."""

    first_exit: Ints
    exits: Ints
    first_entrance: Ints
    entrances: Ints
    first_continent: Ints
    continents: Ints
    sizes: Ints
    bonuses: Ints
    worth: Ints  # A region's part of an army a turn, out of `RuleValues.per_army`.


class RuleValues(NamedTuple):
    neutral: int
    least_income: int
    per_army: int
    cards: int
    rounds: int


class Seating(NamedTuple):
    """Each game draws one way to begin. With none, the regions are dealt and turns go by seat."""

    homes: Ints  # [way, region]: its holder.
    total_armies: Ints  # [way, player]: their armies, which are spread evenly over their homes.
    pools: Ints  # [lineup, player, choice]: the styles from which theirs is drawn.


class Tally(NamedTuple):
    """Totals over games. `moves` takes (kind, from, to, armies) for as long as it has room."""

    wins: Ints  # [lineup, player]
    wins_by_turn: Ints  # [place in the order of turns]
    seats_by_style: Ints
    wins_by_style: Ints
    lengths: Ints  # [rounds]: the games won by then. Stalemates come after the last round.
    first_holds: Ints  # [continent, round]: the games in which its bonus was first paid then.
    first_wins: Ints  # [continent, round]: those of them that its holder won.
    fallen: Reals  # [region]: armies lost in players' attacks on each other there.
    fallen_squared: Reals
    work: Ints
    moves: Ints
    moves_made: Ints


class _Game(NamedTuple):
    dice: Ints
    holder: Ints
    armies: Ints
    foes: Ints
    tie_break: Reals
    regions: Ints  # [holder]
    worth: Ints  # [holder]
    held: Ints  # [holder, continent]
    cards: Ints  # [player, kind]
    trades: Ints
    order: Ints
    styles: Ints
    first_holder: Ints  # [continent]
    first_round: Ints
    fallen: Ints
    away: Ints  # [region]: moves, as counted by the last search.
    queue: Ints
    stacks: Ints


@helper
def _note(tally: Tally, kind: int, source: int, target: int, armies: int) -> None:
    at = tally.moves_made[0]
    if at < len(tally.moves):
        tally.moves[at, 0], tally.moves[at, 1] = kind, source
        tally.moves[at, 2], tally.moves[at, 3] = target, armies
        tally.moves_made[0] += 1


@helper
def _fraction(game: _Game) -> float:
    return roll_below(game.dice, _FINE) / _FINE


@helper
def _shuffled(game: _Game, numbers: Ints, count: int) -> None:
    """Fill the array with 0 to count - 1, in random order."""
    for last in range(count):
        other = roll_below(game.dice, last + 1)
        numbers[last] = numbers[other]
        numbers[other] = last


@helper
def _count_in(graph: MapArrays, game: _Game, region: int, change: int) -> None:
    """Add a region to its holder's totals, or take it off them."""
    holder = game.holder[region]
    game.regions[holder] += change
    game.worth[holder] += change * graph.worth[region]
    for at in range(graph.first_continent[region], graph.first_continent[region + 1]):
        game.held[holder, graph.continents[at]] += change


@helper
def _count_foes(graph: MapArrays, game: _Game, region: int) -> None:
    foes = 0
    for at in range(graph.first_exit[region], graph.first_exit[region + 1]):
        foes += game.holder[graph.exits[at]] != game.holder[region]
    game.foes[region] = foes


@helper
def _seat(seating: Seating, game: _Game, lineup: int) -> int:
    """Draw the styles, the order of turns and the homes. Give the way to begin."""
    players, size = len(game.order), len(game.holder)
    for player in range(players):
        choice = roll_below(game.dice, seating.pools.shape[2])
        game.styles[player] = seating.pools[lineup, player, choice]
    if len(seating.homes):
        _shuffled(game, game.order, players)
        way = roll_below(game.dice, len(seating.homes))
        for region in range(size):
            game.holder[region] = seating.homes[way, region]
        return way
    _shuffled(game, game.queue, size)
    for player in range(players):
        game.order[player] = player
    for dealt in range(size):
        game.holder[game.queue[dealt]] = dealt % players
    return 0


@helper
def _set_up(
    graph: MapArrays, rule_values: RuleValues, seating: Seating, game: _Game, lineup: int
) -> None:
    players, size = len(game.order), len(game.holder)
    way = _seat(seating, game, lineup)
    game.regions[:] = 0
    game.worth[:] = 0
    game.held[:] = 0
    game.cards[:] = 0
    game.trades[:] = 0
    game.fallen[:] = 0
    game.first_holder[:] = _NOWHERE
    for region in range(size):
        game.tie_break[region] = _fraction(game) / 2
        game.armies[region] = rule_values.neutral
        _count_in(graph, game, region, 1)
        _count_foes(graph, game, region)
    for player in range(players):
        homes = game.regions[player]
        each, spare = divmod(seating.total_armies[way, player], homes)
        for region in range(size):
            if game.holder[region] == player:
                gets_spare = spare > 0 and roll_below(game.dice, homes) < spare
                game.armies[region] = each + gets_spare
                spare -= gets_spare
                homes -= 1


@helper
def _trade(rule_values: RuleValues, game: _Game, player: int) -> int:
    """Hand in every set of cards, those of three kinds first, and give the armies for them."""
    hand = game.cards[player]
    armies = 0
    while True:
        kind = 2 if hand[2] >= 3 else 1 if hand[1] >= 3 else 0
        if min(hand[0], hand[1], hand[2]) > 0:
            for each in range(3):
                hand[each] -= 1
            fixed = 10
        elif hand[kind] >= 3:
            hand[kind] -= 3
            fixed = 4 + 2 * kind
        else:
            return armies
        traded = game.trades[0]
        rising = 4 + 2 * traded if traded < 5 else 5 * (traded - 2)
        armies += rising if rule_values.cards == RISING_CARDS else fixed
        game.trades[0] += 1


@helper
def _income(
    graph: MapArrays, rule_values: RuleValues, game: _Game, player: int, round_number: int
) -> int:
    income = max(rule_values.least_income, game.worth[player] // rule_values.per_army)
    for continent in range(len(graph.sizes)):
        if game.held[player, continent] == graph.sizes[continent]:
            income += graph.bonuses[continent]
            if game.first_holder[continent] == _NOWHERE:
                game.first_holder[continent] = player
                game.first_round[continent] = round_number
    if rule_values.cards != NO_CARDS:
        income += _trade(rule_values, game, player)
    return int(max(0, income))


@helper
def _leader(game: _Game, player: int) -> int:
    """Give the rival with the most regions; of equals, the earliest to move."""
    leader, most = _NOWHERE, -1
    for rival in game.order:
        if rival != player and game.regions[rival] > most:
            leader, most = rival, game.regions[rival]
    return leader


@helper
def _measure_to_rivals(graph: MapArrays, game: _Game, player: int) -> None:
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
        for at in range(graph.first_entrance[region], graph.first_entrance[region + 1]):
            other = graph.entrances[at]
            if game.away[other] == size:
                game.away[other] = game.away[region] + 1
                game.queue[found] = other
                found += 1


@helper
def _appeal(
    graph: MapArrays,
    rule_values: RuleValues,
    game: _Game,
    style: Style,
    player: int,
    leader: int,
    target: int,
) -> float:
    holder = game.holder[target]
    is_rivals = holder != len(game.order)
    appeal = game.tie_break[target] - style.weak * game.armies[target]
    appeal += style.rival * is_rivals + style.leader * (holder == leader)
    appeal += style.income * graph.worth[target] / rule_values.per_army
    for at in range(graph.first_continent[target], graph.first_continent[target + 1]):
        continent = graph.continents[at]
        size, bonus = graph.sizes[continent], graph.bonuses[continent]
        if bonus > 0:
            held = game.held[player, continent]
            appeal += style.whole * (held + 1) / size + style.income * bonus / (size - held)
            appeal += style.spoil * bonus * (is_rivals and game.held[holder, continent] == size)
    if style.near:
        appeal -= style.near * game.away[target]
    if style.compact:
        for at in range(graph.first_exit[target], graph.first_exit[target + 1]):
            appeal += style.compact if game.holder[graph.exits[at]] == player else -style.compact
    if style.noise:
        appeal += style.noise * _fraction(game)
    return float(appeal)


@helper
def _threat(graph: MapArrays, game: _Game, region: int) -> int:
    """Give the largest stack of a rival that could attack a region, or 0."""
    largest = 0
    for at in range(graph.first_entrance[region], graph.first_entrance[region + 1]):
        other = graph.entrances[at]
        if game.holder[other] != game.holder[region] and game.holder[other] != len(game.order):
            largest = max(largest, game.armies[other])
    return largest


@helper
def _list_fronts(game: _Game, player: int) -> int:
    fronts = 0
    for region in range(len(game.holder)):
        game.stacks[fronts] = region
        fronts += (game.holder[region] == player) & (game.foes[region] > 0)
    return fronts


@helper
def _spearhead(
    graph: MapArrays,
    rule_values: RuleValues,
    game: _Game,
    style: Style,
    player: int,
    leader: int,
    fronts: int,
) -> int:
    """Give the front beside the most appealing target."""
    spearhead, best = _NOWHERE, -np.inf
    for front in game.stacks[:fronts]:
        pull = style.mass * min(game.armies[front], _MOST_PULLING) + game.tie_break[front] / 64
        for at in range(graph.first_exit[front], graph.first_exit[front + 1]):
            target = graph.exits[at]
            if game.holder[target] != player:
                appeal = pull + _appeal(graph, rule_values, game, style, player, leader, target)
                if appeal > best:
                    spearhead, best = front, appeal
    return spearhead


@helper
def _most_threatened(graph: MapArrays, game: _Game, fronts: int) -> int:
    """Give the front that a rival's stack outnumbers the most, if there is one."""
    worst, most = _NOWHERE, 1.0
    for front in game.stacks[:fronts]:
        lack = _threat(graph, game, front) - game.armies[front] + game.tie_break[front]
        if lack >= most:
            worst, most = front, lack
    return worst


@helper
def _place(game: _Game, tally: Tally, region: int, armies: int) -> None:
    if armies:
        game.armies[region] += armies
        _note(tally, PLACE, region, region, armies)


@helper
def _dares(style: Style, attackers: int, defenders: int) -> bool:
    return attackers > 0 and attackers >= style.odds * defenders + style.margin


@helper
def _target(
    graph: MapArrays,
    rule_values: RuleValues,
    game: _Game,
    style: Style,
    player: int,
    leader: int,
    source: int,
) -> int:
    chosen, best = _NOWHERE, -np.inf
    for at in range(graph.first_exit[source], graph.first_exit[source + 1]):
        target = graph.exits[at]
        if game.holder[target] != player and _dares(
            style, game.armies[source] - 1, game.armies[target]
        ):
            appeal = _appeal(graph, rule_values, game, style, player, leader, target)
            if appeal > best:
                chosen, best = target, appeal
    return chosen


@helper
def battle(dice: Ints, attackers: int, defenders: int, retreat: float) -> tuple[int, int]:
    """Throw Risk's dice until a side is gone or the attacker retreats. Give those left."""
    while attackers > 0 and defenders > 0:
        ours, theirs = min(3, attackers), min(2, defenders)
        lost = int(LOSSES[ours, theirs, roll_below(dice, THROWS)])
        attackers -= lost
        defenders -= min(ours, theirs) - lost
        if attackers < retreat * defenders:
            break
    return attackers, defenders


@helper
def _conquer(graph: MapArrays, game: _Game, player: int, region: int) -> None:
    loser = game.holder[region]
    _count_in(graph, game, region, -1)
    game.holder[region] = player
    _count_in(graph, game, region, 1)
    _count_foes(graph, game, region)
    for at in range(graph.first_entrance[region], graph.first_entrance[region + 1]):
        other = graph.entrances[at]
        game.foes[other] += int(game.holder[other] == loser) - int(game.holder[other] == player)
    if loser != len(game.order) and not game.regions[loser]:
        for kind in range(3):
            game.cards[player, kind] += game.cards[loser, kind]
            game.cards[loser, kind] = 0


@helper
def _occupiers(graph: MapArrays, game: _Game, style: Style, source: int, target: int) -> int:
    """All move in, but for a rear guard; or as few as the dice demand, if it is a dead end."""
    free = game.armies[source] - 1
    fewest = min(3, free)
    if game.foes[source] and not game.foes[target]:
        return int(fewest)
    if style.rear and _threat(graph, game, source):
        return int(max(fewest, free - int(style.rear * free)))
    return int(free)


@helper
def _take_largest(game: _Game, count: int) -> int:
    """Take the largest of the first `count` stacks off the list."""
    largest, most = 0, -1.0
    for at in range(count):
        strength = game.armies[game.stacks[at]] + game.tie_break[game.stacks[at]]
        if strength > most:
            largest, most = at, strength
    region = game.stacks[largest]
    game.stacks[largest] = game.stacks[count - 1]
    return int(region)


@helper
def _keep_if_able(game: _Game, count: int, region: int) -> int:
    """List a stack after the first `count`, if it could attack, and give the new count."""
    game.stacks[count] = region
    return count + int((game.armies[region] > 1) & (game.foes[region] > 0))


@helper
def _attack(
    graph: MapArrays,
    rule_values: RuleValues,
    game: _Game,
    tally: Tally,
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
        target = _target(graph, rule_values, game, style, player, leader, source)
        tally.work[0] += 20 + stacks
        if target == _NOWHERE:
            continue
        before = game.armies[source] - 1 + game.armies[target]
        attackers, defenders = battle(
            game.dice, game.armies[source] - 1, game.armies[target], style.retreat
        )
        game.armies[source], game.armies[target] = attackers + 1, defenders
        _note(tally, ATTACK, source, target, defenders)
        fallen = before - attackers - defenders
        tally.work[0] += 60 + 4 * fallen
        if game.holder[target] != len(game.order):
            game.fallen[target] += fallen
        if not defenders:
            has_won = True
            _conquer(graph, game, player, target)
            _move(
                game, tally, OCCUPY, source, target, _occupiers(graph, game, style, source, target)
            )
            stacks = _keep_if_able(game, _keep_if_able(game, stacks, source), target)
    return has_won


@helper
def _move(game: _Game, tally: Tally, kind: int, source: int, target: int, armies: int) -> None:
    game.armies[source] -= armies
    game.armies[target] += armies
    _note(tally, kind, source, target, armies)


@helper
def _idlest(game: _Game, player: int) -> int:
    """Give the largest stack behind the front, if there is one."""
    idlest, most = _NOWHERE, 2.0
    for region in range(len(game.holder)):
        is_idle = (game.holder[region] == player) & (game.foes[region] == 0)
        strength = (game.armies[region] + game.tie_break[region]) * is_idle
        if strength >= most:
            idlest, most = region, strength
    return idlest


@helper
def _nearest_front(graph: MapArrays, game: _Game, source: int) -> int:
    """Search from behind the front. All regions met before it are the same player's."""
    game.away[:] = _NOWHERE
    game.away[source] = 0
    game.queue[0] = source
    nearest, done, found = _NOWHERE, 0, 1
    while done < found:
        region = game.queue[done]
        done += 1
        if nearest != _NOWHERE and game.away[region] > game.away[nearest]:
            break
        if game.foes[region]:
            if nearest == _NOWHERE or game.tie_break[region] > game.tie_break[nearest]:
                nearest = region
            continue
        for at in range(graph.first_exit[region], graph.first_exit[region + 1]):
            other = graph.exits[at]
            if game.away[other] == _NOWHERE:
                game.away[other] = game.away[region] + 1
                game.queue[found] = other
                found += 1
    return nearest


@helper
def _turn(
    graph: MapArrays,
    rule_values: RuleValues,
    game: _Game,
    tally: Tally,
    style: Style,
    player: int,
    round_number: int,
) -> None:
    income = _income(graph, rule_values, game, player, round_number)
    fronts = _list_fronts(game, player)
    tally.work[0] += 60 + 2 * len(game.holder) + 25 * fronts
    if not fronts:
        return
    leader = _leader(game, player)
    if style.near:
        _measure_to_rivals(graph, game, player)
        tally.work[0] += len(graph.exits)
    spearhead = _spearhead(graph, rule_values, game, style, player, leader, fronts)
    threatened = _most_threatened(graph, game, fronts) if style.guard else _NOWHERE
    guards = 0 if threatened == _NOWHERE else int(style.guard * income)
    _place(game, tally, threatened, guards)
    _place(game, tally, spearhead, income - guards)
    has_won = _attack(graph, rule_values, game, tally, style, player, leader, fronts)
    if has_won and rule_values.cards != NO_CARDS:
        game.cards[player, roll_below(game.dice, 3)] += 1
    idlest = _idlest(game, player)
    front = _NOWHERE if idlest == _NOWHERE else _nearest_front(graph, game, idlest)
    if front != _NOWHERE:
        _move(game, tally, FORTIFY, idlest, front, game.armies[idlest] - 1)


@helper
def _play_out(
    graph: MapArrays, rule_values: RuleValues, styles: tuple[Style, ...], game: _Game, tally: Tally
) -> int:
    """Give the round in which one player is left, or the one after the last."""
    neutral = len(game.order)
    for round_number in range(1, rule_values.rounds + 1):
        for player in game.order:
            if game.regions[player]:
                _turn(
                    graph,
                    rule_values,
                    game,
                    tally,
                    styles[game.styles[player]],
                    player,
                    round_number,
                )
                if game.regions[player] + game.regions[neutral] == len(game.holder):
                    return round_number
    return rule_values.rounds + 1


@helper
def _winning_turn(game: _Game) -> int:
    """Give the place in the order of the player with most regions. Equals draw lots."""
    winner, most = 0, -1.0
    for turn in range(len(game.order)):
        regions = game.regions[game.order[turn]] + _fraction(game)
        if regions > most:
            winner, most = turn, regions
    return winner


@helper
def _record(game: _Game, tally: Tally, lineup: int, length: int) -> None:
    turn = _winning_turn(game)
    winner = game.order[turn]
    tally.wins[lineup, winner] += 1
    tally.wins_by_turn[turn] += 1
    tally.wins_by_style[game.styles[winner]] += 1
    tally.lengths[length] += 1
    for style in game.styles:
        tally.seats_by_style[style] += 1
    for continent in range(len(game.first_holder)):
        if game.first_holder[continent] != _NOWHERE:
            when = min(game.first_round[continent], tally.first_holds.shape[1] - 1)
            tally.first_holds[continent, when] += 1
            tally.first_wins[continent, when] += game.first_holder[continent] == winner
    for region in range(len(game.fallen)):
        tally.fallen[region] += game.fallen[region]
        tally.fallen_squared[region] += float(game.fallen[region]) ** 2


def new_game(regions: int, continents: int, players: int) -> _Game:
    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return _Game(
        dice=zeros(1),
        holder=zeros(regions),
        armies=zeros(regions),
        foes=zeros(regions),
        tie_break=np.zeros(regions),
        regions=zeros(players + 1),
        worth=zeros(players + 1),
        held=zeros(players + 1, continents),
        cards=zeros(players, 3),
        trades=zeros(1),
        order=zeros(players),
        styles=zeros(players),
        first_holder=zeros(continents),
        first_round=zeros(continents),
        fallen=zeros(regions),
        away=zeros(regions),
        queue=zeros(regions + 1),
        stacks=zeros(regions + 2),
    )


@Kernel
def play_games(
    graph: MapArrays,
    rule_values: RuleValues,
    styles: tuple[Style, ...],
    seating: Seating,
    game: _Game,
    tally: Tally,
    games: int,
    seed: int,
) -> None:
    """Play so many games, and add them to the tally. `game` is room to work in."""
    seed_dice(game.dice, seed)
    for number in range(games):
        lineup = number % len(seating.pools)
        _set_up(graph, rule_values, seating, game, lineup)
        _record(game, tally, lineup, _play_out(graph, rule_values, styles, game, tally))
