"""What crosses each border. A map may have a million, so their figures are kept as columns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ludometry.core.data import IF_SET, Rows
from ludometry.core.view import Table
from ludometry.core.words import listed, plus_or_minus
from ludometry.maps.model import Map
from ludometry.maps.network import Floats, NamePair, Network, Places, network_of, pair_rows, tracks

Remark = tuple[str, str]
"""A topic, and what is said about it."""

_TIE_DIGITS = 9


@dataclass(frozen=True)
class BorderFigures:
    """Two neighbours, in the map's order, and what crosses the `tracks` between them.

    `tickets` is set if a deck was given, and the error, the half-width of a 95% interval, if the
    betweenness comes from a sample.
    """

    regions: NamePair
    betweenness: float
    tracks: int
    betweenness_error: float | None = field(default=None, metadata=IF_SET)
    tickets: float | None = field(default=None, metadata=IF_SET)

    @property
    def name(self) -> str:
        return " – ".join(self.regions)


@dataclass(frozen=True, eq=False, repr=False)
class Traffic(Rows[BorderFigures]):
    """A `BorderFigures` for each pair of neighbours. Each column has a row for each of `pairs`."""

    map: Map
    pairs: Places
    columns: dict[str, Floats | Places]

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, row: int) -> BorderFigures:  # type: ignore[override]
        one, other = self.pairs[row].tolist()
        figures = {name: column[row].item() for name, column in self.columns.items()}
        return BorderFigures((self.map.names[one], self.map.names[other]), **figures)

    def __repr__(self) -> str:
        return f"<Traffic of {self.map!r}>"

    @property
    def tickets_per_track(self) -> Floats:
        return np.round(self.columns["tickets"] / self.columns["tracks"], _TIE_DIGITS)

    @property
    def contested_count(self) -> int:
        return int((self.tickets_per_track > 1).sum())

    def busiest(self, most: int) -> list[BorderFigures]:
        """List borders by betweenness. Ties keep the map's order."""
        return [self[row] for row in highest_first(self.columns["betweenness"])[:most]]

    def contested(self, most: int | None = None) -> list[BorderFigures]:
        """List the borders that more tickets want than they have tracks, most per track first."""
        rows = highest_first(self.tickets_per_track)[: self.contested_count]
        return [self[row] for row in rows[:most]]

    def to_dicts(self) -> list[dict[str, Any]]:
        ends = np.array(self.map.names, object)[self.pairs].tolist()
        rows: list[dict[str, Any]] = [{"regions": pair} for pair in ends]
        for name, column in self.columns.items():
            for row, figure in zip(rows, column.tolist(), strict=True):
                row[name] = figure
        return rows


def highest_first(figures: Floats | Places) -> Places:
    """Give the rows in order, where figures that differ only by rounding tie."""
    shares = figures / (figures.max(initial=0) or 1)
    return np.argsort(-shares.round(_TIE_DIGITS), kind="stable")


def leaders(figures: Floats | Places, count: int) -> list[int]:
    """Give the rows of the highest figures above 0: so many, and all that tie with the last.

    >>> leaders(np.array([2.0, 5, 2, 1]), 2)
    [1, 0, 2]
    """
    rows = highest_first(figures)
    least = figures[rows[:count]].min(initial=math.inf)
    is_high = figures[rows] >= least - figures.max(initial=0) * 10.0**-_TIE_DIGITS
    return list(rows[is_high & (figures[rows] > 0)].tolist())


def traffic_of(board: Map, network: Network, **figures: Floats | None) -> Traffic:
    """Lay figures for the network's pairs over all the map's. A border that is shut gets 0."""
    pairs = network_of(board).pairs()
    rows = pair_rows(pairs, *network.pairs().T)
    columns = {
        name: np.bincount(rows, column, len(pairs)).astype(float)
        for name, column in figures.items()
        if column is not None
    }
    return Traffic(board, pairs, columns | {"tracks": tracks(board)})


def busiest_borders(traffic: Traffic) -> Iterator[Remark]:
    betweenness = traffic.columns["betweenness"]
    if not betweenness.any():
        return
    if math.isclose(betweenness.min(), betweenness.max()):
        yield "Traffic", "No border is busier than another."
        return
    routes = math.comb(sum(not region.impassable for region in traffic.map.regions), 2)

    def share(border: BorderFigures) -> str:
        if border.betweenness_error is None:
            return f"{border.betweenness / routes:.0%}"
        return f"{border.betweenness / routes:.1%} ± {border.betweenness_error / routes:.1%}"

    named = [f"{traffic[row].name} ({share(traffic[row])})" for row in leaders(betweenness, 3)]
    yield "Busiest borders", f"Of all shortest routes, the most cross {listed(named, most=5)}."


def busiest_table(traffic: Traffic, most: int) -> Table:
    rows = [
        (each.name, plus_or_minus(each.betweenness, each.betweenness_error), str(each.tracks))
        for each in traffic.busiest(most)
    ]
    return Table(("Border", "Betweenness", "Tracks"), rows)
