"""A game of claiming routes for tickets. Copy this file as a start for your own."""

from heapq import heappop, heappush
from random import Random
from typing import Any

TRAINS = 45
TICKETS_EACH = 3
POINTS = {1: 1, 2: 2, 3: 4, 4: 7, 5: 10, 6: 15}  # For a route of each length.


def play(board: Any, starts: list[list[str]], rng: Random, tickets: list[Any]) -> dict[str, Any]:
    """Players claim routes to join the cities of three tickets, which pay if made and cost if not.

    Each border is a route, as long as its cost. A player's first ticket ends at or beside their
    home, if one does. A turn draws two cards, or pays a card and a train for each unit of a route.
    """
    routes = board.borders
    exits: dict[str, list[tuple[str, int]]] = {name: [] for name in board.names}
    for at, route in enumerate(routes):
        exits[route.source].append((route.target, at))
        exits[route.target].append((route.source, at))
    owners: dict[int, int] = {}

    def missing(player: int, start: str, end: str) -> list[int] | None:
        """Give the free routes that would join two cities most cheaply, or None if none can."""
        queue: list[tuple[float, float, str, list[int]]] = [(0, 0, start, [])]
        seen = set()
        while queue:
            length, _, city, path = heappop(queue)
            if city == end:
                return path if length <= trains[player] else None
            if city not in seen:
                seen.add(city)
                for other, at in exits[city]:
                    if other not in seen and at not in owners:
                        heappush(
                            queue, (length + routes[at].cost, rng.random(), other, [*path, at])
                        )
                    elif other not in seen and owners[at] == player:
                        heappush(queue, (length, 0, other, path))
        return None

    def wanted(player: int) -> int | None:
        """Give the next route for a ticket that can still be made, or else the longest free one."""
        plan = plans[player]
        while goals[player] and (not plan or any(at in owners for at in plan)):
            plan[:] = missing(player, *goals[player][0][:2]) or []
            if not plan:
                goals[player].pop(0)
        free = (at for at in by_length if at not in owners and routes[at].cost <= trains[player])
        return plan[0] if plan else next(free, None)

    players = range(len(starts))
    order = rng.sample(players, len(starts))
    deck = rng.sample(range(len(tickets)), len(tickets))
    hands: list[list[int]] = [[] for _ in players]
    for player in (order * TICKETS_EACH)[: max(len(order), len(deck) - len(deck) % len(order))]:
        near = {name for home in starts[player] for name in (home, *board.neighbours(home))}
        local = [at for at in deck if not hands[player] and near.intersection(tickets[at][:2])]
        hands[player] += (local or deck)[:1]
        deck = [at for at in deck if at not in hands[player]]
    goals = [[tickets[at] for at in hand] for hand in hands]
    plans: list[list[int]] = [[] for _ in players]
    by_length = sorted(range(len(routes)), key=lambda at: rng.random() / 2 - routes[at].cost)
    cards, trains, scores = ([float(first) for _ in players] for first in (4, TRAINS, 0))

    rounds, is_open = 0, True
    while is_open and min(trains) > 2:
        rounds, is_open = rounds + 1, False
        for player in order:
            if (claim := wanted(player)) is None:
                continue
            is_open, length = True, routes[claim].cost
            if cards[player] < length:
                cards[player] += 2
                continue
            owners[claim] = player
            plans[player] = plans[player][1:]
            cards[player] -= length
            trains[player] -= length
            scores[player] += POINTS.get(length, 2.5 * length)

    made = [{at: missing(it, *tickets[at][:2]) == [] for at in hands[it]} for it in players]
    for player in players:
        scores[player] += sum(tickets[at].points * (2 * ok - 1) for at, ok in made[player].items())
    holders = {
        city: owners[at]
        for at in reversed(owners)
        for city in (routes[at].source, routes[at].target)
    }
    winners = [player for player in players if scores[player] == max(scores)]
    return {
        "winner": winners,
        "rounds": rounds,
        "holders": holders,
        "scores": scores,
        "tickets": made,
    }
