"""A game of area control. Copy this file as a start for your own."""

from collections import Counter
from random import Random
from typing import Any

CUBES_A_REGION = 1.5
CHOICES = {"casual": 2, "skilled": 8}  # How many places a player weighs for each cube.


def play(
    board: Any, starts: list[list[str]], rng: Random, skill: str, handicap: list[int]
) -> dict[str, Any]:
    """Cubes spread from each home, and the most cubes hold a region, the most regions a bonus.

    A region scores its value, or 1 on a map without values. A handicap is in points.
    """
    players = range(len(starts))
    regions = {region.name: region for region in board.regions}
    has_values = any(region.value for region in board.regions)
    worth = {name: (it.value or 0) if has_values else 1 for name, it in regions.items()}
    prize = dict(worth)  # That, and a region's part of its continent's bonus.
    for continent, places in board.members.items():
        for at in places:
            prize[board.names[at]] += (board.continents.get(continent) or 0) / len(places)
    cubes = {name: [0 for _ in players] for name in regions}
    reach: list[dict[str, None]] = [{} for _ in players]  # Where each may place, in a fixed order.

    def place(player: int, name: str) -> None:
        if not cubes[name][player]:
            reach[player].update(dict.fromkeys([name, *board.neighbours(name)]))
        cubes[name][player] += 1

    def appeal(player: int, name: str) -> float:
        own = cubes[name][player]
        behind = max(cubes[name][:player] + cubes[name][player + 1 :]) - own
        return 0 if behind < 0 else float(prize[name]) / (1 + behind)

    for player, homes in enumerate(starts):
        for home in homes:
            place(player, home)
    rounds = round(CUBES_A_REGION * len(regions) / len(starts))
    for player in rng.sample(players, len(starts)) * rounds:
        choices = rng.choices(list(reach[player]), k=CHOICES[skill])
        place(player, max(choices, key=lambda name: appeal(player, name)))

    holders = {name: it.index(max(it)) for name, it in cubes.items() if it.count(max(it)) == 1}
    scores = list(map(float, handicap))
    for name, player in holders.items():
        scores[player] += worth[name]
    for continent, places in board.members.items():
        held = Counter(holders[board.names[at]] for at in places if board.names[at] in holders)
        leaders = [player for player in held if held[player] == max(held.values())]
        for player in leaders:
            scores[player] += (board.continents.get(continent) or 0) / len(leaders)
    winners = [player for player in players if scores[player] == max(scores)]
    return {"winner": winners, "rounds": rounds, "holders": holders}
