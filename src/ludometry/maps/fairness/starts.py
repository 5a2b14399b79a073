"""How equal the shares of given starts are, and which starts have the most equal."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress, islice, product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ludometry.core.budget import Deadline
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.limits import check_range
from ludometry.core.notices import Notice, notify, progress
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed, plain_number, quoted
from ludometry.errors import ImpossibleError, InputError
from ludometry.maps.fairness.share_search import ShareSearch, whole_weights
from ludometry.maps.fairness.sides import (
    MOST_PLAYERS,
    Side,
    Start,
    faction_choices,
    given_sides,
    side_at,
)
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement, coasts_of
from ludometry.maps.network import Floats, Network, Places, network_of

Measure = Literal["regions", "value"]
Shares = tuple[Fraction, ...]
_NOT_CHANCES = Notice("Equal shares are not equal chances to win.", "shares_are_not_chances")


@dataclass(frozen=True)
class Starts(Result):
    """A start's share is the regions nearest to it, or their value, with ties split equally.

    `homes` lists each start's own regions, which count together. `neutral_shares` are of the value
    outside all homes; it and `value_shares` are empty if the map has no values. `holders` gives,
    for each region, the starts that are nearest to it. `min_distance` is between the closest two
    starts, or None if none can reach another.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    starts: tuple[str, ...]
    labels: tuple[str, ...] = field(metadata=NOT_IN_JSON)
    homes: tuple[tuple[str, ...], ...]
    factions: tuple[str | None, ...]
    by: Measure
    region_shares: Shares = field(metadata=NOT_IN_JSON)
    value_shares: Shares = field(metadata=NOT_IN_JSON)
    neutral_shares: Shares
    min_distance: float | None
    holders: dict[str, tuple[str, ...]]
    model: str
    proven_optimal: bool = False
    _verdict: str = ""

    @property
    @in_json()
    def shares(self) -> Shares:
        return self.value_shares if self.by == "value" else self.region_shares

    @property
    @in_json()
    def spread(self) -> Fraction:
        return max(self.shares) - min(self.shares)

    def _amount(self, share: Fraction) -> str:
        number = round(float(share), 2)
        return counted(number, "region") if self.by == "regions" else f"a value of {number:,g}"

    def _extremes(self, shares: Shares) -> tuple[str, str]:
        """Say who is nearest to the most, and who to the least. All who tie are named."""
        most, least = (
            [label for label, share in zip(self.labels, shares, strict=True) if share == extreme]
            for extreme in (max(shares), min(shares))
        )
        return f"{listed(most)} {'are each' if most[1:] else 'is'}", listed(least)

    def _sentences(self) -> Iterator[str]:
        if self.spread and not self._verdict:
            most, least = self._extremes(self.shares)
            yield (
                f"The shares are not equal: {most} nearest to {self._amount(max(self.shares))}, "
                f"and {least} to {round(float(min(self.shares)), 2):,g}."
            )
        gap = self.min_distance
        apart = "" if gap is None else f", and the closest starts are {gap:g} apart"
        yield f"The spread is {self._amount(self.spread)}{apart}."
        if self._verdict:
            yield self._verdict
        if len(set(self.neutral_shares)) > 1:
            most, least = self._extremes(self.neutral_shares)
            yield (
                f"Of the neutral value within reach, {float(sum(self.neutral_shares)):,g} in all, "
                f"{most} nearest to {float(max(self.neutral_shares)):,.2f} and {least} to "
                f"{float(min(self.neutral_shares)):,.2f}."
            )

    def _table(self) -> Table:
        def figures(shares: Shares) -> list[str]:
            return [f"{float(share):.2f}" for share in shares]

        passable = sum(not region.impassable for region in self.map.regions)
        columns = {
            "Start": list(self.labels),
            "Homes": [str(len(homes)) for homes in self.homes if max(map(len, self.homes)) > 1],
            "Regions held": figures(self.region_shares),
            "Of the map": [f"{float(share) / passable:.1%}" for share in self.region_shares],
            "Value held": figures(self.value_shares),
            "Neutral value": figures(self.neutral_shares),
            "Faction": [
                faction if faction and faction != label else ""
                for faction, label in zip(self.factions, self.labels, strict=True)
            ],
        }
        columns = {title: cells for title, cells in columns.items() if any(cells)}
        return Table(tuple(columns), list(zip(*columns.values(), strict=True)))

    def view(self) -> list[Block]:
        return [" ".join(self._sentences()), self._table(), self.model, _NOT_CHANCES]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import starts_picture

        return starts_picture(self).svg()


class ShareCalculator:
    """What there is to share out on a map, under one movement. A region's coasts count as one."""

    def __init__(self, whole: Map, movement: Movement, by: Measure) -> None:
        self.board = board = movement.usable(whole)
        self.network = network_of(board, movement)
        self._by = by
        self._model = (
            f"Each region goes to the nearest start, split on a tie. {movement.in_words(board)}"
        )
        coasts = (coasts_of(region) for region in whole.regions if region.name not in board.places)
        self._coasts = [
            places
            for names in coasts
            if (places := [board.places[name] for name in names if name in board.places])
        ]
        self._counts = np.ones(len(board.regions))
        self._counts[[place for places in self._coasts for place in places[1:]]] = 0
        self._values = np.array([region.value or 0 for region in board.regions], float)
        if by not in ("regions", "value"):
            raise InputError(f"shares go by regions or by value, not {quoted(by)}.", field="by")
        if by == "value" and not self._values.any():
            raise InputError("the map gives no region a value.", code="no_values", field="by")

    @property
    def weights(self) -> Floats:
        """What each region adds to a share."""
        return self._values if self._by == "value" else self._counts

    def by_nearest_coast(self, distances: Floats) -> Floats:
        """Give all coasts of a region the distance of the nearest, in place."""
        for places in self._coasts:
            distances[:, places] = distances[:, places].min(axis=1, keepdims=True)
        return distances

    def moves_from(self, places: Places) -> Floats:
        """Give a row for each place: the moves to each region, whatever they cost."""
        counting = replace(self.network, matrix=self.network.links.astype(float), scale=1)
        return self.by_nearest_coast(counting.distances(places.tolist()))

    def shared_among(self, sides: Sequence[Side]) -> Starts:
        names = tuple(side.name for side in sides)
        rows = [self.network.distances_from_nearest(side.places) for side in sides]
        distances = self.by_nearest_coast(np.array(rows))
        holds = (distances == distances.min(axis=0)) & np.isfinite(distances)  # [start, region]
        neutral_values = self._values.copy()
        neutral_values[[place for side in sides for place in side.places]] = 0
        has_values = bool(self._values.any())
        return Starts(
            map=self.board,
            starts=names,
            labels=tuple(side.label for side in sides),
            homes=tuple(tuple(self.board.names[place] for place in side.places) for side in sides),
            factions=tuple(side.faction for side in sides),
            by=self._by,
            region_shares=_shares(holds, self._counts),
            value_shares=_shares(holds, self._values) if has_values else (),
            neutral_shares=_shares(holds, neutral_values) if has_values else (),
            min_distance=_least_gap(distances, sides),
            holders={
                region: tuple(compress(names, column))
                for region, column in zip(self.board.names, holds.T.tolist(), strict=True)
            },
            model=self._model,
        )


def _shares(holds: NDArray[np.bool_], weights: Floats) -> Shares:
    holder_counts = holds.sum(axis=0)

    def share(held: NDArray[np.bool_]) -> Fraction:
        by_holders = np.bincount(holder_counts[held], weights[held]).tolist()
        parts = (
            Fraction(f"{total:.12g}") / count for count, total in enumerate(by_holders) if total
        )
        return sum(parts, Fraction(0))

    return tuple(map(share, holds))


def _least_gap(distances: Floats, sides: Sequence[Side]) -> float | None:
    between = np.column_stack([distances[:, side.places].min(axis=1) for side in sides])
    gap = float(between[~np.eye(len(sides), dtype=bool)].min())
    return None if math.isinf(gap) else plain_number(gap)


_MOST_DISTANCES = 6_000_000
_MOST_CHOICES = 64
_SHARE_FOR_DISTANCES = 0.4


def judge_starts(
    board: Map,
    starts: Iterable[Start],
    *,
    by: Measure = "regions",
    movement: Movement | None = None,
) -> Starts:
    """Share the map out among these starts, each a region or several that count together.

    Distances run from a start to a region.
    """
    calculator = ShareCalculator(board, movement or Movement(), by)
    return calculator.shared_among(given_sides(board, calculator.board, starts))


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
    calculator = ShareCalculator(board, movement or Movement(), by)
    choices = faction_choices(calculator.board, factions)
    ways = math.prod(map(len, choices))
    judged = []
    for sides in islice(product(*choices), _MOST_CHOICES):
        judged.append(calculator.shared_among(sides))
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
    calculator = ShareCalculator(board, movement or Movement(), by)
    network = calculator.network
    linked = np.flatnonzero(np.diff(network.neighbours.indptr))
    if len(linked) < players:
        raise ImpossibleError(
            f"{players} players need as many regions with borders; the map has {len(linked)}.",
            field="players",
        )
    drawn = np.random.default_rng(abs(seed)).permutation(linked)
    candidates, distances = _with_distances(
        network, drawn, players, deadline.part(_SHARE_FOR_DISTANCES)
    )
    weights, are_exact = whole_weights(calculator.weights)
    distances = calculator.by_nearest_coast(distances)
    moves = calculator.moves_from(candidates) if network.weighted else distances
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
    found = calculator.shared_among(
        [side_at(calculator.board, at) for at in candidates[search.best].tolist()]
    )
    return replace(found, proven_optimal=proven, _verdict=verdict)


def _with_distances(
    network: Network, drawn: Places, players: int, deadline: Deadline
) -> tuple[Places, Floats]:
    """Give as many of the drawn regions as memory and time allow, sorted, with their distances."""
    least = 2 * players
    room = max(least, _MOST_DISTANCES // network.size)
    batches = network.batches(drawn[:room].tolist(), "Measuring distances", deadline, least=least)
    distances = np.vstack([network.distances(batch) for batch in batches])
    by_place = np.argsort(drawn[: len(distances)])
    return drawn[by_place], distances[by_place]
