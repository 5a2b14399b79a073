"""A game of one's own. Change it, and run: ludometry map playtest board.yaml --game my_game.py"""

from random import Random

from ludometry.maps import Map


def play(board: Map, starts: list[list[str]], rng: Random) -> list[int]:
    """Explorers take 20 random steps each. Whoever was the first to reach most regions wins."""
    places = [homes[0] for homes in starts]
    finders = {place: player for player, place in enumerate(places)}
    for player in rng.sample(range(len(starts)), len(starts)) * 20:
        places[player] = rng.choice(board.neighbours(places[player]))
        finders.setdefault(places[player], player)
    scores = [list(finders.values()).count(player) for player in range(len(starts))]
    return [player for player, score in enumerate(scores) if score == max(scores)]
