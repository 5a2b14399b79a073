"""How fair starting regions are, and which are the fairest."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludometry.core.budget import Deadline
from ludometry.core.limits import check_range
from ludometry.core.notices import notify, progress
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, did_you_mean, fold, listed, plain_number, quoted
from ludometry.errors import ImpossibleError, InputError, blaming
from ludometry.maps.fairness.starts_search import StartSearch
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement, movement_of
from ludometry.maps.network import Floats, Network, Places, network_of

MOST_PLAYERS = 24
_MOST_DISTANCES = 6_000_000
_MOST_CHOICES = 64
_SHARE_FOR_DISTANCES = 0.4


@dataclass(frozen=True)
class Starts(Result):
    """A start's share is the number of regions nearest to it, with ties split equally.

    `holders` gives, for each region, the starts that are nearest to it. `min_distance` is between
    the closest two starts, or None if none can reach another.
    """

    map: Map
    starts: tuple[str, ...]
    shares: tuple[Fraction, ...]
    min_distance: float | None
    holders: dict[str, tuple[str, ...]]
    proven_optimal: bool = False
    _verdict: str = ""

    @property
    def spread(self) -> Fraction:
        return max(self.shares) - min(self.shares)

    def to_dict(self) -> dict[str, Any]:
        return {
            "starts": list(self.starts),
            "shares": [float(share) for share in self.shares],
            "spread": float(self.spread),
            "min_distance": self.min_distance,
            "proven_optimal": self.proven_optimal,
            "holders": {name: list(starts) for name, starts in self.holders.items()},
        }

    def _summary(self) -> str:
        text = f"The spread is {counted(round(float(self.spread), 2), 'region')}"
        if self.min_distance is not None:
            text += f", and the closest starts are {self.min_distance:g} apart"
        return f"{text}. {self._verdict}".strip()

    def _table(self) -> Table:
        columns = {
            "Start": list(self.starts),
            "Regions held": [f"{float(share):.2f}" for share in self.shares],
            "Of the map": [f"{float(share) / len(self.holders):.1%}" for share in self.shares],
        }
        factions = [self.map.region(name).start or "" for name in self.starts]
        if any(factions):
            columns["Faction"] = factions
        return Table(tuple(columns), list(zip(*columns.values(), strict=True)))

    def view(self) -> list[Block]:
        return [self._summary(), self._table()]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import starts_picture

        return starts_picture(self).svg()


def judge_starts(
    board: Map,
    starts: Iterable[str],
    *,
    movement: Movement | None = None,
    two_way: bool = False,
    weighted: bool = False,
) -> Starts:
    """Share the map out among these starts. Distances run from a start to a region."""
    movement = movement_of(movement, two_way, weighted)
    board = movement.usable(board)
    places = _start_places(board, starts)
    return _judged(board, network_of(board, movement), places)


def _start_places(board: Map, starts: Iterable[str]) -> list[int]:
    with blaming("starts"):
        places = [board.place(name) for name in starts]
    check_range(len(places), 2, MOST_PLAYERS, "the number of starts", "starts")
    for place in places:
        if places.count(place) > 1:
            raise InputError(
                f"{board.names[place]} is given twice. Each start needs its own region.",
                field="starts",
            )
    return places


def _judged(board: Map, network: Network, places: list[int]) -> Starts:
    names = tuple(board.names[place] for place in places)
    distances = network.distances(places)
    holds = (distances == distances.min(axis=0)) & np.isfinite(distances)  # [start, region]
    holder_counts = holds.sum(axis=0)
    holders = {
        region: tuple(compress(names, column))
        for region, column in zip(board.names, holds.T.tolist(), strict=True)
    }
    return Starts(
        map=board,
        starts=names,
        shares=tuple(_share(holder_counts[held]) for held in holds),
        min_distance=_least_gap(distances[:, places]),
        holders=holders,
    )


def _share(holder_counts: NDArray[np.int64]) -> Fraction:
    """Add up a start's regions, given how many starts hold each."""
    share = Fraction(0)
    for holders, regions in enumerate(np.bincount(holder_counts).tolist()):
        if regions:
            share += Fraction(regions, holders)
    return share


def _least_gap(between_starts: Floats) -> float | None:
    off_diagonal = ~np.eye(len(between_starts), dtype=bool)
    gap = float(between_starts[off_diagonal].min())
    return None if math.isinf(gap) else plain_number(gap)


def faction_starts(
    board: Map,
    factions: Collection[str] = (),
    *,
    movement: Movement | None = None,
    two_way: bool = False,
    weighted: bool = False,
    budget: float | None = None,
) -> list[Starts]:
    """Judge the starts marked on the map, in each way that factions may choose, fairest first."""
    deadline = Deadline(budget)
    movement = movement_of(movement, two_way, weighted)
    board = movement.usable(board)
    choices = _start_choices(board, factions)
    ways = math.prod(map(len, choices))
    network = network_of(board, movement)
    judged = []
    for starts in islice(product(*choices), _MOST_CHOICES):
        judged.append(_judged(board, network, _start_places(board, starts)))
        progress("Judging starts", max(len(judged) / min(ways, _MOST_CHOICES), deadline.spent))
        if deadline.passed:
            break
    if len(judged) < ways:
        notify(
            f"Of {ways:,} ways for the factions to start, this judged only {len(judged)}.",
            "budget_ran_out" if len(judged) < _MOST_CHOICES else None,
        )
    return sorted(judged, key=lambda each: each.spread)


def _start_choices(board: Map, factions: Collection[str]) -> list[list[str]]:
    """List where each of these factions may start. If none is named, all of them play."""
    choices: dict[str, list[str]] = {}
    for region in board.regions:
        if region.start:
            choices.setdefault(region.start, []).append(region.name)
    if not choices:
        raise InputError("the map marks no starts.", code="no_starts")
    known = {fold(name): name for name in choices}
    for name in factions:
        if fold(name) not in known:
            hint = did_you_mean(name, choices) or f" It has {listed(choices)}."
            raise InputError(
                f"the map has no faction {quoted(name)}.{hint}",
                code="unknown_name",
                field="factions",
            )
    return [choices[known[fold(name)]] for name in factions] or list(choices.values())


def fairest_starts(
    board: Map,
    players: int,
    *,
    apart: float = 2,
    movement: Movement | None = None,
    two_way: bool = False,
    weighted: bool = False,
    seed: int = 0,
    budget: float | None = None,
) -> Starts:
    """Find the least spread among starts at least `apart` from each other, then the greatest
    `min_distance`. A region with no borders is never a start.

    >>> from ludometry.maps import read_map
    >>> fairest_starts(read_map("petersen"), 4).spread
    Fraction(0, 1)
    """
    check_range(players, 2, MOST_PLAYERS, "the number of players", "players")
    movement = movement_of(movement, two_way, weighted)
    board = movement.usable(board)
    check_range(apart, 0, 1e15, "the distance between starts", "apart")
    deadline = Deadline(budget)
    network = network_of(board, movement)
    linked = np.flatnonzero(np.diff(network.neighbours.indptr))
    if len(linked) < players:
        raise ImpossibleError(
            f"{players} players need as many regions with borders; the map has {len(linked)}.",
            field="players",
        )
    drawn = np.random.default_rng(abs(seed)).permutation(linked)
    candidates, distances = _surveyed(network, drawn, players, deadline.part(_SHARE_FOR_DISTANCES))
    search = StartSearch(distances, candidates, players, apart)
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
    if proven:
        verdict = "No starts are fairer: checked exhaustively."
    else:
        verdict = "These are the fairest found, unproven."
        notify(
            "The search could not cover every set of starts. A larger budget may do better.",
            "budget_ran_out",
        )
    found = _judged(board, network, candidates[search.best].tolist())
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
