"""A second simulator of the conquest game, which shares no code or players with the product's.

Each player begins with 5 armies in one region; the others are neutral, with 2. A turn: gain
max(3, regions / 3) armies and the bonuses of whole continents, attack with Risk's dice, and move
one stack through one's own regions. After 150 rounds most regions win, and equals share the win.

Each game draws the order of turns, a whim for each region that settles ties, and each seat's kind:

- The marcher plans a whole path of conquest for one stack.
- The reckoner weighs each battle's exact odds against its prize.
- The spreader shares armies along the front, and attacks only with a clear lead.
- The raider takes risks to hurt rivals, the largest most of all.
"""

from collections import namedtuple
from itertools import product

import numpy as np
from numba import njit

FIRST_ARMIES, NEUTRAL_ARMIES, ROUNDS = 5, 2, 150
MARCHER, RECKONER, SPREADER, RAIDER = range(4)
LEAST_ODDS = (0.6, 0.6, 0.75, 0.45)  # at which each kind attacks
LARGEST_BATTLE = 100  # with exact odds; the players scale larger ones down
NOWHERE = -1

# Row r of `exits` and `continents` holds how many region r has, and then lists them.
Rules = namedtuple("Rules", "exits continents size bonus losses odds")
# Neutral is the last owner. `held` counts regions by owner and continent. `path` is scratch space.
Game = namedtuple("Game", "owner armies whim regions held path seen")

# The steps of a game allocate nothing, and counting references would take most of their time.
step = njit(cache=True, nogil=True, error_model="numpy", forceinline=True, _nrt=False)


def win_chances(board, starts, games=4000, seed=0) -> list[float]:
    """Give the share of games won from each of the regions `starts`, in their order."""
    places = [board.places[name] for name in starts]
    if len(set(places)) < len(places) or any(board.regions[at].impassable for at in places):
        raise ValueError(f"starts must be different, passable regions: {starts}")
    wins = play_games(rules_of(board), np.array(places), games, np.random.default_rng(seed))
    return (wins / games).tolist()


def rules_of(board):
    """Put a map into arrays. An impassable region has no borders and is in no continent."""
    exits = [set() for _ in board.regions]
    for border in board.borders:
        source, target = board.places[border.source], board.places[border.target]
        if not (board.regions[source].impassable or board.regions[target].impassable):
            exits[source].add(target)
            if not border.one_way:
                exits[target].add(source)
    paying = [name for name, bonus in board.continents.items() if bonus]
    named = [() if region.impassable else region.continents for region in board.regions]
    continents = padded([[at for at, name in enumerate(paying) if name in row] for row in named])
    size = np.array([sum(name in row for row in named) for name in paying], int)
    bonus = np.array([board.continents[name] for name in paying], float)
    return Rules(padded(exits), continents, size, bonus, LOSSES, ODDS)


def padded(rows):
    width = max(map(len, rows))
    return np.array([[len(row), *sorted(row)] + [NOWHERE] * (width - len(row)) for row in rows])


def chances_of_losses():
    """Tabulate a roll's chances by the attacker's dice, the defender's, and the attacker's loss."""
    chances = np.zeros((4, 3, 3))
    for attack, defence in product((1, 2, 3), (1, 2)):
        for dice in product(range(6), repeat=attack + defence):
            pairs = zip(sorted(dice[:attack])[::-1], sorted(dice[attack:])[::-1], strict=False)
            chances[attack, defence, sum(ours <= theirs for ours, theirs in pairs)] += 6 ** -len(
                dice
            )
    return chances


def chances_of_conquest():
    """Tabulate the chance to win a fight to the end, by attackers and defenders."""
    chances = np.zeros((LARGEST_BATTLE + 1, LARGEST_BATTLE + 1))
    chances[1:, 0] = 1
    for attackers, defenders in product(range(1, LARGEST_BATTLE + 1), repeat=2):
        fallen = min(attackers, defenders, 2)
        roll = LOSSES[min(attackers, 3), min(defenders, 2)]
        for lost in range(fallen + 1):
            after = chances[attackers - lost, defenders - fallen + lost]
            chances[attackers, defenders] += roll[lost] * after
    return chances


LOSSES = chances_of_losses()
ODDS = chances_of_conquest()


@njit(cache=True, nogil=True)
def play_games(rules, starts, games, random):
    count, players = len(rules.exits), len(starts)
    wins = np.zeros(players)
    for _ in range(games):
        game = Game(
            np.full(count, players),
            np.full(count, NEUTRAL_ARMIES),
            random.random(count) / 1000,
            np.zeros(players + 1, np.int64),
            np.zeros((players + 1, len(rules.size)), np.int64),
            np.zeros(count, np.int64),
            np.zeros(count, np.bool_),
        )
        for player, start in enumerate(starts):
            hand_over(rules, game, start, player)
            game.armies[start] = FIRST_ARMIES
        order, kinds = np.argsort(random.random(players)), random.integers(0, RAIDER + 1, players)
        play(rules, game, order, kinds, random)
        winners = game.regions[:players] == game.regions[:players].max()
        wins += winners / winners.sum()
    return wins


@step
def play(rules, game, order, kinds, random):
    for _ in range(ROUNDS):
        alive = 0
        for player in order:
            if game.regions[player]:
                alive += 1
                take_turn(rules, game, player, kinds[player], random)
        if alive == 1:
            return


@step
def take_turn(rules, game, player, kind, random):
    income = float(max(3, game.regions[player] // 3))
    for continent, size in enumerate(rules.size):
        if size and game.held[player, continent] == size:
            income += rules.bonus[continent]
    recruits = max(0, int(income))
    if kind == MARCHER:
        march(rules, game, player, recruits, random)
    else:
        reinforce(rules, game, player, kind, recruits)
    attack(rules, game, player, kind, random)
    fortify(rules, game, player)


@njit(inline="always")
def listed(table, row):
    return table[row, 1 : 1 + table[row, 0]]


@step
def hand_over(rules, game, region, player):
    for owner, change in ((game.owner[region], -1), (player, 1)):
        game.regions[owner] += change
        for continent in listed(rules.continents, region):
            game.held[owner, continent] += change
    game.owner[region] = player


@step
def battle(rules, game, source, target, random):
    """Fight to the end, and on a win move in with all but one army."""
    attackers, defenders = game.armies[source] - 1, game.armies[target]
    while attackers and defenders:
        fallen = min(attackers, defenders, 2)
        roll, luck = rules.losses[min(attackers, 3), min(defenders, 2)], random.random()
        lost = min(fallen, (luck >= roll[0]) + (luck >= roll[0] + roll[1]))
        attackers, defenders = attackers - lost, defenders - fallen + lost
    game.armies[source], game.armies[target] = 1, attackers or defenders
    if attackers:
        hand_over(rules, game, target, game.owner[source])
    return attackers > 0


@step
def odds(rules, attackers, defenders):
    larger = max(attackers, defenders)
    if larger > LARGEST_BATTLE:
        return rules.odds[
            attackers * LARGEST_BATTLE // larger, defenders * LARGEST_BATTLE // larger
        ]
    return rules.odds[attackers, defenders]


@step
def prize(rules, game, player, kind, target):
    """Value a region: for itself, as a step to a bonus, and as a blow to a rival."""
    owner = game.owner[target]
    is_rival = owner < len(game.regions) - 1
    gain, harm = 1.0, game.regions[owner] / (game.regions[player] + 1) if is_rival else 0.0
    for continent in listed(rules.continents, target):
        gain += rules.bonus[continent] / (rules.size[continent] - game.held[player, continent])
        if is_rival and game.held[owner, continent] == rules.size[continent]:
            harm += rules.bonus[continent]
    return max(0.1, gain + harm * (2 if kind == RAIDER else 0.5)) + game.whim[target]


@step
def threat(rules, game, region):
    """Count the rivals' armies next door, and a half for each neutral region. Inland it is 0."""
    total = 0.0
    for near in listed(rules.exits, region):
        if game.owner[near] != game.owner[region]:
            total += game.armies[near] if game.owner[near] < len(game.regions) - 1 else 0.5
    return total


@step
def need(rules, game, region):
    return threat(rules, game, region) / game.armies[region] * (1 + game.whim[region])


@step
def best_target(rules, game, player, kind, source, attackers, least_odds):
    """Give the neighbour with the best expected prize, and that prize. Skip those `seen`."""
    best, most = NOWHERE, 0.0
    for target in listed(rules.exits, source):
        if game.owner[target] != player and not game.seen[target]:
            chance = odds(rules, attackers, game.armies[target])
            if chance >= least_odds:
                expected = chance * prize(rules, game, player, kind, target)
                if expected > most:
                    best, most = target, expected
    return best, most


@step
def plan_path(rules, game, player, source, recruits):
    """Lay a `path` of best next steps while the stack should last. Give its steps and worth."""
    attackers, steps, worth = game.armies[source] + recruits - 1, 0, 0.0
    while attackers > 0:
        source, expected = best_target(
            rules, game, player, MARCHER, source, attackers, LEAST_ODDS[MARCHER]
        )
        if source == NOWHERE:
            break
        game.path[steps], game.seen[source] = source, True
        attackers -= game.armies[source] * 4 // 5 + 1  # the likely loss, and a garrison
        steps, worth = steps + 1, worth + expected
    for region in game.path[:steps]:
        game.seen[region] = False
    return steps, worth


@step
def best_base(rules, game, player, kind, recruits):
    """Choose the region where this kind of player most wants new armies."""
    best, most = NOWHERE, -1.0
    for region, owner in enumerate(game.owner):
        if owner != player:
            continue
        if kind == SPREADER:
            merit = need(rules, game, region)
        elif kind == MARCHER:
            merit = plan_path(rules, game, player, region, recruits)[1]
        else:
            attackers = game.armies[region] + recruits - 1
            merit = best_target(rules, game, player, kind, region, attackers, 0.0)[1]
        merit += game.whim[region] / 1000
        if merit > most:
            best, most = region, merit
    return best


@step
def reinforce(rules, game, player, kind, recruits):
    """Place the new armies: a spreader's in three lots, and the others' in one."""
    for lots in range(3 if kind == SPREADER else 1, 0, -1):
        lot = recruits // lots
        game.armies[best_base(rules, game, player, kind, lot)] += lot
        recruits -= lot


@step
def march(rules, game, player, recruits, random):
    """Put all new armies at the head of the best path, and follow it while the odds hold."""
    source = best_base(rules, game, player, MARCHER, recruits)
    game.armies[source] += recruits
    for target in game.path[: plan_path(rules, game, player, source, 0)[0]]:
        chance = odds(rules, game.armies[source] - 1, game.armies[target])
        if chance < LEAST_ODDS[MARCHER] or not battle(rules, game, source, target, random):
            return
        source = target


@step
def attack(rules, game, player, kind, random):
    """Fight the most promising battle, until none has good enough odds."""
    while True:
        source, target, most = NOWHERE, NOWHERE, 0.0
        for region, owner in enumerate(game.owner):
            if owner == player and game.armies[region] > 1:
                near, expected = best_target(
                    rules, game, player, kind, region, game.armies[region] - 1, LEAST_ODDS[kind]
                )
                expected += game.whim[region] / 1000
                if near != NOWHERE and expected > most:
                    source, target, most = region, near, expected
        if source == NOWHERE:
            return
        if battle(rules, game, source, target, random) and kind in (RECKONER, SPREADER):
            leave_guard(rules, game, source, target)


@step
def leave_guard(rules, game, source, target):
    """Share the victors by the threats to both regions. Three advance, as the dice demand."""
    behind, ahead = threat(rules, game, source), threat(rules, game, target)
    if behind:
        victors = game.armies[target]
        guard = max(0, min(victors - 3, int(victors * behind / (behind + ahead))))
        game.armies[source] += guard
        game.armies[target] -= guard


@step
def fortify(rules, game, player):
    """Move the largest inland stack to the neediest region that it can reach."""
    source, most = NOWHERE, 2.0
    for region, owner in enumerate(game.owner):
        size = game.armies[region] + game.whim[region]
        if owner == player and size >= most and not threat(rules, game, region):
            source, most = region, size
    if source == NOWHERE:
        return
    game.path[0], game.seen[source] = source, True
    target, most, done, found = source, 0.0, 0, 1
    while done < found:
        for near in listed(rules.exits, game.path[done]):
            if game.owner[near] == player and not game.seen[near]:
                game.path[found], game.seen[near] = near, True
                found += 1
                wanted = need(rules, game, near)
                if wanted > most:
                    target, most = near, wanted
        done += 1
    for region in game.path[:found]:
        game.seen[region] = False
    moved, game.armies[source] = game.armies[source] - 1, 1
    game.armies[target] += moved
