"""Whole games of conquest, compiled. docs/maps/playtest-rules.md has the rules."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ludometry.core.compiled import Kernel, helper
from ludometry.core.kernel_dice import roll_below, seed_dice
from ludometry.maps.play.conquest.casual import Style, casual_turn
from ludometry.maps.play.conquest.planner import planned_turn
from ludometry.maps.play.conquest.plans import Plans, Temperament
from ludometry.maps.play.conquest.position import (
    NO_CARDS,
    NOWHERE,
    RISING_CARDS,
    Board,
    Counts,
    Ints,
    Position,
    Rules,
    count_foes,
    count_in,
    fraction,
    regular_income,
)


class Seating(NamedTuple):
    """Each game draws one way to begin. With none, the regions are dealt and turns go by seat."""

    homes: Ints  # [way, region]: its holder.
    armies: Ints  # [way, player]: their armies, which are spread evenly over their homes.
    pools: Ints  # [player, choice]: the styles from which theirs is drawn.


class Players(NamedTuple):
    """The styles are numbered from 0, the casual ones first."""

    casual: tuple[Style, ...]
    planners: tuple[Temperament, ...]


@helper
def _shuffled(game: Position, numbers: Ints, count: int) -> None:
    """Fill the array with 0 to count - 1, in random order."""
    for last in range(count):
        other = roll_below(game.dice, last + 1)
        numbers[last] = numbers[other]
        numbers[other] = last


@helper
def _seat(seating: Seating, game: Position) -> int:
    """Draw the styles, the order of turns and the homes. Give the way to begin."""
    players, size = len(game.order), len(game.holder)
    for player in range(players):
        choice = roll_below(game.dice, seating.pools.shape[1])
        game.styles[player] = seating.pools[player, choice]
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
def _set_up(board: Board, rules: Rules, seating: Seating, game: Position) -> None:
    players, size = len(game.order), len(game.holder)
    way = _seat(seating, game)
    game.regions[:] = 0
    game.worth[:] = 0
    game.held[:] = 0
    game.cards[:] = 0
    game.trades[:] = 0
    game.fallen[:] = 0
    game.out[:] = 0
    game.tenure[:] = 0
    game.first_holder[:] = NOWHERE
    for region in range(size):
        game.taste[region] = fraction(game) / 2
        game.armies[region] = rules.neutral
        count_in(board, game, region, 1)
        count_foes(board, game, region)
    for player in range(players):
        homes = game.regions[player]
        each, spare = divmod(seating.armies[way, player], homes)
        for region in range(size):
            if game.holder[region] == player:
                gets_spare = spare > 0 and roll_below(game.dice, homes) < spare
                game.armies[region] = each + gets_spare
                spare -= gets_spare
                homes -= 1


@helper
def _trade(rules: Rules, game: Position, player: int) -> int:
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
        armies += rising if rules.cards == RISING_CARDS else fixed
        game.trades[0] += 1


@helper
def _income(board: Board, rules: Rules, game: Position, player: int, round_number: int) -> int:
    for continent in range(len(board.sizes)):
        is_held = game.held[player, continent] == board.sizes[continent]
        if is_held and game.first_holder[continent] == NOWHERE:
            game.first_holder[continent] = player
            game.first_round[continent] = round_number
    income = regular_income(board, rules, game, player)
    if rules.cards != NO_CARDS:
        income += _trade(rules, game, player)
    return max(0, income)


@helper
def _play_out(
    board: Board, rules: Rules, players: Players, game: Position, plans: Plans, counts: Counts
) -> int:
    """Give the round in which one player is left, or the one after the last."""
    neutral = len(game.order)
    for round_number in range(1, rules.rounds + 1):
        for region in range(len(game.holder)):
            game.tenure[region, game.holder[region]] += 1
        for player in game.order:
            if not game.regions[player]:
                continue
            income = _income(board, rules, game, player, round_number)
            style = game.styles[player]
            if style < len(players.casual):
                has_won = casual_turn(
                    board, rules, game, counts, players.casual[style], player, income
                )
            else:
                mind = players.planners[style - len(players.casual)]
                has_won = planned_turn(
                    board, rules, game, plans, counts, mind, player, income, round_number
                )
            if has_won and rules.cards != NO_CARDS:
                game.cards[player, roll_below(game.dice, 3)] += 1
            for other in range(neutral):
                if not (game.regions[other] or game.out[other]):
                    game.out[other] = round_number
            if game.regions[player] + game.regions[neutral] == len(game.holder):
                return round_number
    return rules.rounds + 1


@helper
def _winning_turn(game: Position) -> int:
    """Give the place in the order of the player with most regions. Equals draw lots."""
    winner, most = 0, -1.0
    for turn in range(len(game.order)):
        regions = game.regions[game.order[turn]] + fraction(game)
        if regions > most:
            winner, most = turn, regions
    return winner


@helper
def _record(game: Position, counts: Counts, length: int) -> None:
    turn = _winning_turn(game)
    winner = game.order[turn]
    counts.wins[winner] += 1
    counts.wins_by_turn[turn] += 1
    counts.lengths[length] += 1
    first_out = len(counts.first_outs) - 1
    for when in game.out:
        if 0 < when < first_out:
            first_out = when
    counts.first_outs[first_out] += 1
    for continent in range(len(game.first_holder)):
        if game.first_holder[continent] != NOWHERE:
            when = min(game.first_round[continent], counts.first_holds.shape[1] - 1)
            counts.first_holds[continent, when] += 1
            counts.first_wins[continent, when] += game.first_holder[continent] == winner
    for region in range(len(game.fallen)):
        counts.fallen[region] += game.fallen[region]
        counts.fallen_squared[region] += float(game.fallen[region]) ** 2
        longest = winner
        for player in game.order:
            if game.tenure[region, player] > game.tenure[region, longest]:
                longest = player
        counts.holders[region, longest] += game.tenure[region, longest] > 0


def _kernel(checksum: int) -> Callable[..., int]:
    """Numba's cache watches only this file and the closure, which holds the others' checksum."""

    def play_games(
        board: Board,
        rules: Rules,
        players: Players,
        seating: Seating,
        game: Position,
        plans: Plans,
        counts: Counts,
        games: int,
        seed: int,
    ) -> int:
        """Add so many games to the counts. `game` and `plans` are room to work in."""
        seed_dice(game.dice, seed)
        for _ in range(games):
            _set_up(board, rules, seating, game)
            _record(game, counts, _play_out(board, rules, players, game, plans, counts))
        return checksum

    return Kernel(play_games).fast


_SOURCES = map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))
play_games = _kernel(crc32(b"".join(_SOURCES)))
