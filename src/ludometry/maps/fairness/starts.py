"""How equal the shares of given starts are, and which starts have the most equal."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice, product

import numpy as np

from ludometry.core.budget import Deadline
from ludometry.core.limits import check_range
from ludometry.core.notices import notify, progress
from ludometry.errors import ImpossibleError
from ludometry.maps.fairness.share_search import ShareSearch, whole_weights
from ludometry.maps.fairness.shares import Ground, Measure, Starts
from ludometry.maps.fairness.sides import MOST_PLAYERS, Start, faction_choices, given_sides, side_at
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement, movement_of
from ludometry.maps.network import Floats, Network, Places

_MOST_DISTANCES = 6_000_000
_MOST_CHOICES = 64
_SHARE_FOR_DISTANCES = 0.4


def judge_starts(
    board: Map,
    starts: Iterable[Start],
    *,
    by: Measure = "regions",
    movement: Movement | None = None,
    two_way: bool = False,
    weighted: bool | None = None,
) -> Starts:
    """Share the map out among these starts, each a region or several that count together.

    Distances run from a start to a region.
    """
    ground = Ground(board, movement_of(movement, two_way, weighted), by)
    return ground.shared_among(given_sides(board, ground.board, starts))


def faction_starts(
    board: Map,
    factions: Collection[str] = (),
    *,
    by: Measure = "regions",
    movement: Movement | None = None,
    budget: float | None = None,
) -> list[Starts]:
    """Judge the map's homes and starts, in each way that factions may choose, most equal first."""
    deadline = Deadline(budget)
    ground = Ground(board, movement or Movement(), by)
    choices = faction_choices(ground.board, factions)
    ways = math.prod(map(len, choices))
    judged = []
    for sides in islice(product(*choices), _MOST_CHOICES):
        judged.append(ground.shared_among(sides))
        progress("Judging starts", max(len(judged) / min(ways, _MOST_CHOICES), deadline.spent))
        if deadline.passed:
            break
    if len(judged) < ways:
        notify(
            f"Of {ways:,} ways for the factions to start, this judged only {len(judged)}.",
            "budget_ran_out" if len(judged) < _MOST_CHOICES else None,
        )
    return sorted(judged, key=lambda each: each.spread)


def fairest_starts(
    board: Map,
    players: int,
    *,
    apart: float = 2,
    by: Measure = "regions",
    movement: Movement | None = None,
    two_way: bool = False,
    weighted: bool | None = None,
    seed: int = 0,
    budget: float | None = None,
) -> Starts:
    """Find the least spread among starts at least `apart` moves from each other, then the
    greatest `min_distance`. A region with no borders is never a start.

    >>> from ludometry.maps import read_map
    >>> fairest_starts(read_map("petersen"), 4).spread
    Fraction(0, 1)
    """
    check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
    check_range(apart, 0, 1e15, "the distance between starts", "apart")
    deadline = Deadline(budget)
    ground = Ground(board, movement_of(movement, two_way, weighted), by)
    network = ground.network
    linked = np.flatnonzero(np.diff(network.neighbours.indptr))
    if len(linked) < players:
        raise ImpossibleError(
            f"{players} players need as many regions with borders; the map has {len(linked)}.",
            field="players",
        )
    drawn = np.random.default_rng(abs(seed)).permutation(linked)
    candidates, distances = _surveyed(network, drawn, players, deadline.part(_SHARE_FOR_DISTANCES))
    weights, are_exact = whole_weights(ground.weights)
    distances = ground.by_nearest_coast(distances)
    moves = ground.moves_from(candidates) if network.weighted else distances
    between = moves[:, candidates]
    too_close = np.minimum(between, between.T) < apart
    search = ShareSearch(distances, weights, candidates, players, too_close)
    finished = search.run(deadline, abs(seed))
    proven = finished and len(candidates) == len(linked)
    if search.best is None:
        none = "there are no" if proven else "the budget ran out before finding"
        raise ImpossibleError(
            f"{none} {players} starts at least {apart:g} apart. "
            "Let them lie closer, or have fewer players.",
            code="starts_too_close",
            field="players",
        )
    proven = proven and are_exact
    if proven:
        verdict = "No starts have more equal shares: checked exhaustively."
    else:
        verdict = "These are the most equal shares found, unproven."
        notify(
            "The search could not cover every set of starts. A larger budget may do better.",
            "budget_ran_out",
        )
    found = ground.shared_among(
        [side_at(ground.board, at) for at in candidates[search.best].tolist()]
    )
    return replace(found, proven_optimal=proven, _verdict=verdict)


def _surveyed(
    network: Network, drawn: Places, players: int, deadline: Deadline
) -> tuple[Places, Floats]:
    """Give as many of the drawn regions as memory and time allow, sorted, with their distances."""
    least = 2 * players
    room = max(least, _MOST_DISTANCES // network.size)
    batches = network.batches(drawn[:room].tolist(), "Measuring distances", deadline, least=least)
    distances = np.vstack([network.distances(batch) for batch in batches])
    by_place = np.argsort(drawn[: len(distances)])
    return drawn[by_place], distances[by_place]
