"""A board from a seed: land, with its borders, sea routes, walls, bonuses and names."""

from collections.abc import Iterator
from itertools import count

import networkx as nx
import numpy as np
import shapely

from ludometry.maps.generator.geography import Geography
from ludometry.maps.generator.land import Land, Random, draw_land
from ludometry.maps.generator.names import names_for
from ludometry.maps.geometry import LONGEST_CROSSING, rings_of, sea_crossings, touching
from ludometry.maps.measures.checks import check
from ludometry.maps.model import Border, Map, Region
from ludometry.maps.network import Pair

_PIXELS = 100  # To the width of a usual region.
_LEAST_ROOM = 0.24  # The radius of a disc that every region holds.
_LEAST_GAP = 0.09  # Between regions that do not touch.
_SHORTEST_BORDER = 0.17


def boards(geography: Geography, seed: int) -> Iterator[Map | None]:
    """Draw board after board. One with a flaw, in its looks or by `check`, gives None."""
    for attempt in count():
        random = np.random.default_rng([abs(seed), attempt])
        land = draw_land(geography, random)
        if land and _is_clear(land):
            links = _Links(land, geography, random)
            if links.is_sound() and not check(board := _as_map(land, links, random)).findings:
                yield board
                continue
        yield None


def fitting_bonus(regions: int, gates: int) -> int:
    """Give the bonus of a continent, of whose regions so many `gates` border other continents.

    The weights are fitted to Risk, whose bonuses this gives but for Africa's and Europe's.

    >>> fitting_bonus(4, 1), fitting_bonus(9, 3), fitting_bonus(12, 5)
    (2, 5, 7)
    """
    return max(1, (2 * regions + 3 * gates + 3) // 6)


def _is_clear(land: Land) -> bool:
    """Say whether every region has room, and a player can see at once which of them touch."""
    areas = np.array(land.areas, object)
    one, other = shapely.STRtree(areas).query(areas, "dwithin", _LEAST_GAP)
    one, other = areas[one[one < other]], areas[other[one < other]]
    shared = shapely.intersection(shapely.boundary(one), shapely.buffer(other, 1e-4, quad_segs=1))
    return bool(
        (shapely.get_num_geometries(areas) == 1).all()
        and not shapely.is_empty(shapely.buffer(areas, -_LEAST_ROOM, quad_segs=2)).any()
        and (shapely.length(shared) >= _SHORTEST_BORDER).all()
    )


class _Links:
    """The borders as a `graph`, and the `walls`. A symmetric board gets each change all round."""

    def __init__(self, land: Land, geography: Geography, random: Random) -> None:
        self._continents, self._copies = land.continents, geography.copies
        self._apart = land.apart
        self.graph = nx.empty_graph(len(land.areas))
        self.graph.add_edges_from(by_land := touching(land.areas))
        self.walls: list[Pair] = []
        self._lines: list[shapely.LineString] = []
        longest = LONGEST_CROSSING * max(1, geography.sea / Geography.sea) ** 2
        self._crossings = {
            pair: line
            for pair, line in sea_crossings(land.areas, longest).items()
            if self._is_inland(pair) or max(land.continents[at] for at in pair) >= land.apart
        }
        self._add_sea_routes(detour=round(len(land.areas) ** 0.35 * (3 - 2.3 * geography.openness)))
        closing = [by_land[at] for at in random.permutation(len(by_land))]
        closing.sort(key=self._is_inland)
        for pair in closing:
            if len(self.walls) < 0.4 * (0.5 - geography.openness) * len(by_land):
                self._close(pair)

    def _is_inland(self, pair: Pair) -> bool:
        return self._continents[pair[0]] == self._continents[pair[1]]

    def _may_be_doubled(self, pair: Pair) -> bool:
        """One way out is enough for a home that is kept apart."""
        return self._is_inland(pair) or min(self._continents[at] for at in pair) >= self._apart

    def _all_round(self, pair: Pair) -> list[Pair]:
        size = len(self.graph)
        turned = (np.array(pair) + np.arange(0, size, size // self._copies)[:, None]) % size
        return sorted({(min(ends), max(ends)) for ends in turned.tolist()})

    def _moves(self, pair: Pair) -> float:
        has_way = nx.has_path(self.graph, *pair)
        return nx.shortest_path_length(self.graph, *pair) if has_way else np.inf

    def _continent(self, number: int) -> nx.Graph:
        return self.graph.subgraph(at for at in self.graph if self._continents[at] == number)

    def _add_sea_routes(self, detour: int) -> None:
        """Take the shortest crossings first: to join each continent's islands, then wherever the
        way round is a `detour`, and last wherever one border alone holds the board together.
        """
        for pair in filter(self._is_inland, self._crossings):
            if not nx.has_path(self._continent(self._continents[pair[0]]), *pair):
                self._open(pair)
        for pair in self._crossings:
            if self._moves(pair) > detour:
                self._open(pair)
        for least in (3, 2):
            for pair in filter(self._may_be_doubled, self._crossings):
                if not nx.has_bridges(self.graph):
                    return
                rest = nx.restricted_view(self.graph, (), list(nx.bridges(self.graph)))
                if not nx.has_path(rest, *pair) and self._moves(pair) >= least:
                    self._open(pair)

    def _open(self, pair: Pair) -> None:
        """Add a sea route, unless it would cross another."""
        pairs = self._all_round(pair)
        lines = [self._crossings[it] for it in pairs if it in self._crossings]
        every = np.array([*lines, *self._lines], object)
        if len(lines) == len(pairs) and shapely.crosses(lines[0], every).sum() == 0:
            self.graph.add_edges_from(pairs)
            self._lines += lines

    def _close(self, pair: Pair) -> None:
        pairs = [it for it in self._all_round(pair) if self.graph.has_edge(*it)]
        self.graph.remove_edges_from(pairs)
        if self.is_sound():
            self.walls += pairs
        else:
            self.graph.add_edges_from(pairs)

    def is_sound(self) -> bool:
        """Say whether each continent hangs together, and the board would without any one border.

        Where homes are kept apart, the board need only hang together.
        """
        parts = map(self._continent, set(self._continents))
        return nx.is_k_edge_connected(self.graph, 1 if self._apart else 2) and all(
            map(nx.is_connected, parts)
        )


def _as_map(land: Land, links: _Links, random: Random) -> Map:
    names, continents = names_for(land.continents, random)
    corner = shapely.total_bounds(land.areas)[:2] - 0.3
    areas = shapely.transform(land.areas, lambda points: _PIXELS * (points - corner))
    middles = shapely.get_coordinates(shapely.maximum_inscribed_circle(areas, 2))[::2].round()
    regions = tuple(
        Region(
            name=name,
            position=tuple(middles[at].tolist()),
            continent=continents[land.continents[at]],
            shape=rings_of(areas[at], 1),
            walls=tuple(names[other] for one, other in links.walls if one == at),
        )
        for at, name in enumerate(names)
    )
    bonuses = {}
    for number, name in enumerate(continents):
        own = {at for at, each in enumerate(land.continents) if each == number}
        bonuses[name] = fitting_bonus(len(own), sum(not own >= set(links.graph[at]) for at in own))
    borders = tuple(Border(names[one], names[other]) for one, other in sorted(links.graph.edges))
    largest = max(range(len(continents)), key=land.continents.count)
    return Map(f"{continents[largest]} and beyond", regions, borders, bonuses)
