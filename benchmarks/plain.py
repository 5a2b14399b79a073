"""Plain versions of the fast algorithms. The benchmarks time them, and the tests trust them."""

import random
from functools import cache
from itertools import permutations

from ludometry.hacking import likeness


def after_kill(hunts, killer, victim, rule):
    """List the equally likely (targets by player, whether one was wasted) after a kill."""
    rest = {player: targets - {victim} for player, targets in hunts.items() if player != victim}
    freed = sorted(hunts[victim])
    if rule == "inherit":
        offers = [[killer] * len(freed)]
    else:
        hunters = [player for player in rest if victim in hunts[player]]
        offers = (
            permutations(hunters + [None] * len(freed), len(freed))
            if len(hunters) < len(freed)
            else permutations(hunters, len(freed))
        )
    matchings = {
        frozenset(
            (hunter, target)
            for hunter, target in zip(offer, freed, strict=True)
            if hunter not in (None, target) and target not in rest[hunter]
        )
        for offer in offers
    }
    most = max(map(len, matchings))
    outcomes = []
    for matching in (each for each in matchings if len(each) == most):
        outcome = dict(rest)
        for hunter, target in matching:
            outcome[hunter] = outcome[hunter] | {target}
        outcomes.append((outcome, most < len(freed)))
    return outcomes


def play_inherit(targets, dice: random.Random):
    """Play one whole game in the obvious way; give the clean kills and the survivors."""
    hunts, clean, kills = {seat: set(row) for seat, row in enumerate(targets)}, None, 0
    while pairs := [(hunter, target) for hunter in hunts for target in hunts[hunter]]:
        killer, victim = dice.choice(pairs)
        freed = hunts.pop(victim)
        if clean is None and (killer in freed or freed & hunts[killer]):
            clean = kills
        hunts[killer] |= freed - {killer}
        for held in hunts.values():
            held.discard(victim)
        kills += 1
    return clean, list(hunts)


def guess_values(words, live, attempts):
    """Give (wins, -guesses) for each first guess, by a memoised search through everything."""
    table = {guess: {word: likeness(guess, word) for word in words} for guess in words}

    @cache
    def best(live, left):
        if len(live) == 1 or left == 1:
            return 1, -1
        return max(after(live, guess, left) for guess in words)

    def after(live, guess, left):
        wins = spent = int(guess in live)
        parts = {}
        for word in live if left > 1 else ():
            if word != guess:
                parts.setdefault(table[guess][word], []).append(word)
        for part in parts.values():
            won, saved = best(tuple(part), left - 1)
            wins, spent = wins + won, spent + won - saved
        return wins, -spent

    return [after(tuple(live), guess, attempts) for guess in words]
