def play(board, starts, rng):
    """Players claim a free neighbouring region a turn, and score regions and whole continents."""
    players = range(len(starts))
    owners = {home: player for player in players for home in starts[player]}
    for player in rng.sample(players, len(starts)) * len(board.regions):
        mine = [name for name, owner in owners.items() if owner == player]
        free = [near for name in mine for near in board.neighbours(name) if near not in owners]
        if free:
            owners[rng.choice(free)] = player
        if len(owners) == len(board.regions):
            break

    scores = [list(owners.values()).count(player) for player in players]
    for continent, bonus in board.continents.items():
        holders = {owners.get(it.name) for it in board.regions if it.continent == continent}
        if len(holders) == 1 and None not in holders:
            scores[holders.pop()] += bonus or 0
    return [player for player in players if scores[player] == max(scores)]
