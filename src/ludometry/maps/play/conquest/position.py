"""A position in the conquest game, and the moves that any player makes on it.

holder   a player, numbered from 0, or the neutrals, who have the next number
front    a region with an exit to one that its holder lacks; `foes` counts those exits
taste    a small number for each region, drawn for each game. It breaks all ties, so that no
         region gains by its place in the file
work     a count of steps that stands for time, and is the same on every machine
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core.compiled import helper
from ludometry.core.kernel_dice import roll_below

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]

NO_CARDS, FIXED_CARDS, RISING_CARDS = range(3)
PLACE, ATTACK, OCCUPY, FORTIFY = range(4)
THROWS = 6**5
NOWHERE = -1
_FINE = 1 << 30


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


class Board(NamedTuple):
    """A map. Each pair of arrays lists something for every region, as in a sparse matrix."""

    first_exit: Ints
    exits: Ints
    first_entrance: Ints
    entrances: Ints
    first_continent: Ints
    continents: Ints
    sizes: Ints
    bonuses: Ints
    worth: Ints  # A region's part of an army a turn, out of `Rules.per_army`.


class Rules(NamedTuple):
    neutral: int
    least_income: int
    per_army: int
    cards: int
    rounds: int


class Counts(NamedTuple):
    """Totals over games. `moves` takes (kind, from, to, armies) for as long as it has room."""

    wins: Ints  # [player]
    wins_by_turn: Ints  # [place in the order of turns]
    lengths: Ints  # [rounds]: the games won by then. Stalemates come after the last round.
    first_outs: Ints  # [round]: the games in which the first player went out then.
    holders: Ints  # [region, player]: the games in which they held it longer than the others.
    first_holds: Ints  # [continent, round]: the games in which its bonus was first paid then.
    first_wins: Ints  # [continent, round]: those of them that its holder won.
    fallen: Reals  # [region]: armies lost in players' attacks on each other there.
    fallen_squared: Reals
    work: Ints
    moves: Ints
    moves_made: Ints


class Position(NamedTuple):
    dice: Ints
    holder: Ints
    armies: Ints
    foes: Ints
    taste: Reals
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
    out: Ints  # [player]: the round in which they went out, or 0.
    tenure: Ints  # [region, holder]: the rounds for which they have held it.
    away: Ints  # [region]: moves, as counted by the last search.
    queue: Ints
    stacks: Ints


def new_position(regions: int, continents: int, players: int) -> Position:
    def zeros(*shape: int) -> Ints:
        return np.zeros(shape, np.int64)

    return Position(
        dice=zeros(1),
        holder=zeros(regions),
        armies=zeros(regions),
        foes=zeros(regions),
        taste=np.zeros(regions),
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
        out=zeros(players),
        tenure=zeros(regions, players + 1),
        away=zeros(regions),
        queue=zeros(regions + 1),
        stacks=zeros(regions + 2),
    )


@helper
def note(counts: Counts, kind: int, source: int, target: int, armies: int) -> None:
    at = counts.moves_made[0]
    if at < len(counts.moves):
        counts.moves[at, 0], counts.moves[at, 1] = kind, source
        counts.moves[at, 2], counts.moves[at, 3] = target, armies
        counts.moves_made[0] += 1


@helper
def fraction(game: Position) -> float:
    return roll_below(game.dice, _FINE) / _FINE


@helper
def count_in(board: Board, game: Position, region: int, change: int) -> None:
    """Add a region to its holder's totals, or take it off them."""
    holder = game.holder[region]
    game.regions[holder] += change
    game.worth[holder] += change * board.worth[region]
    for at in range(board.first_continent[region], board.first_continent[region + 1]):
        game.held[holder, board.continents[at]] += change


@helper
def count_foes(board: Board, game: Position, region: int) -> None:
    foes = 0
    for at in range(board.first_exit[region], board.first_exit[region + 1]):
        foes += game.holder[board.exits[at]] != game.holder[region]
    game.foes[region] = foes


@helper
def regular_income(board: Board, rules: Rules, game: Position, player: int) -> int:
    """Give the armies that a player's regions and continents bring."""
    income = max(rules.least_income, game.worth[player] // rules.per_army)
    for continent in range(len(board.sizes)):
        if game.held[player, continent] == board.sizes[continent]:
            income += board.bonuses[continent]
    return int(income)


@helper
def place(game: Position, counts: Counts, region: int, armies: int) -> None:
    if armies:
        game.armies[region] += armies
        note(counts, PLACE, region, region, armies)


@helper
def move(game: Position, counts: Counts, kind: int, source: int, target: int, armies: int) -> None:
    game.armies[source] -= armies
    game.armies[target] += armies
    note(counts, kind, source, target, armies)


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
def _conquer(board: Board, game: Position, player: int, region: int) -> None:
    loser = game.holder[region]
    count_in(board, game, region, -1)
    game.holder[region] = player
    count_in(board, game, region, 1)
    count_foes(board, game, region)
    for at in range(board.first_entrance[region], board.first_entrance[region + 1]):
        other = board.entrances[at]
        game.foes[other] += int(game.holder[other] == loser) - int(game.holder[other] == player)
    if loser != len(game.order) and not game.regions[loser]:
        for kind in range(3):
            game.cards[player, kind] += game.cards[loser, kind]
            game.cards[loser, kind] = 0


@helper
def attack(
    board: Board, game: Position, counts: Counts, source: int, target: int, retreat: float
) -> bool:
    """Fight one battle, and say whether it took the target. Armies must then move in."""
    before = game.armies[source] - 1 + game.armies[target]
    attackers, defenders = battle(game.dice, game.armies[source] - 1, game.armies[target], retreat)
    game.armies[source], game.armies[target] = attackers + 1, defenders
    note(counts, ATTACK, source, target, defenders)
    fallen = before - attackers - defenders
    counts.work[0] += 60 + 4 * fallen
    if game.holder[target] != len(game.order):
        game.fallen[target] += fallen
    if not defenders:
        _conquer(board, game, game.holder[source], target)
    return not defenders
