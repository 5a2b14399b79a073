"""The figures of a whole map."""

import math
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted, listed
from ludometry.maps.centrality import MOST_PAIRS, farthest_pairs, measure
from ludometry.maps.formats.native import plain_number
from ludometry.maps.model import Map
from ludometry.maps.network import network_of

_MOST_ROWS = 60


@dataclass(frozen=True)
class Figures:
    """One region's figures. `mean_distance` is None if no other region can be reached from it."""

    name: str
    degree: int
    mean_distance: float | None
    betweenness: float
    betweenness_normalised: float


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """Distances and the diameter cover the pairs of regions that have a way between them."""

    map: Map
    two_way: bool
    weighted: bool
    regions: tuple[Figures, ...]
    borders: int
    one_way: int
    components: int
    diameter: float
    farthest_pairs: tuple[tuple[str, str], ...]

    def region(self, name: str) -> Figures:
        return self.regions[self.map._place(name)]

    @property
    def terrain_shares(self) -> dict[str, float]:
        """The share of regions of each terrain. Regions that name none count as land."""
        counts = Counter(region.terrain or "land" for region in self.map.regions)
        return {terrain: count / len(self.regions) for terrain, count in counts.most_common()}

    @property
    def histogram(self) -> dict[int, list[str]]:
        """The regions that have each number of neighbours."""
        groups: dict[int, list[str]] = {}
        for region in sorted(self.regions, key=lambda region: region.degree):
            groups.setdefault(region.degree, []).append(region.name)
        return groups

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.map.name,
            "regions": [asdict(region) for region in self.regions],
            "borders": self.borders,
            "one_way": self.one_way,
            "components": self.components,
            "diameter": self.diameter,
            "farthest_pairs": [list(pair) for pair in self.farthest_pairs],
            "terrain_shares": self.terrain_shares,
            "histogram": {str(degree): names for degree, names in self.histogram.items()},
        }

    def __repr__(self) -> str:
        return f"<Analysis of {self.map!r}>"

    def _by_closeness(self) -> list[Figures]:
        return sorted(
            self.regions, key=lambda each: (each.mean_distance or math.inf, -each.betweenness)
        )

    def _summary(self) -> list[str]:
        one_way = f" ({self.one_way:,} one-way)" if self.one_way else ""
        size = f"{counted(len(self.regions), 'region')} and {counted(self.borders, 'border')}"
        lines = [f"{self.map.name} has {size}{one_way}."]
        if len(shares := self.terrain_shares) > 1:
            lines[0] += f" It is {listed(f'{share:.2%} {kind}' for kind, share in shares.items())}."
        if self.components > 1:
            lines.append(
                f"It is in {self.components:,} pieces, so distances and the diameter cover only "
                "the pairs of regions with a way between them."
            )
        if self.farthest_pairs:
            pairs = listed((f"{one} to {other}" for one, other in self.farthest_pairs), most=10)
            cut = f" The list stops at {MOST_PAIRS:,}." * (len(self.farthest_pairs) == MOST_PAIRS)
            lines.append(f"The diameter is {self.diameter:g}. Farthest apart: {pairs}.{cut}")
        return lines

    def _histogram_table(self) -> Table:
        rows = [(str(d), str(len(names)), listed(names)) for d, names in self.histogram.items()]
        return Table(("Neighbours", "Regions", "Names"), rows)

    def _region_table(self, most: int) -> Table:
        rows = [
            (
                each.name,
                str(each.degree),
                "" if each.mean_distance is None else f"{each.mean_distance:.2f}",
                f"{each.betweenness:.2f}",
                f"{each.betweenness_normalised:.3f}",
            )
            for each in self._by_closeness()[:most]
        ]
        return Table(("Region", "Neighbours", "Mean distance", "Betweenness", "Normalised"), rows)

    def _view(self) -> list[Block]:
        cut = len(self.regions) > _MOST_ROWS
        title = f"The {_MOST_ROWS} most central regions" if cut else "Regions, most central first"
        return [
            *self._summary(),
            self._histogram_table(),
            Heading(title),
            self._region_table(_MOST_ROWS),
        ]

    def _picture(self) -> str:
        from ludometry.maps.drawing.boards import measure_picture

        return measure_picture([self], "mean_distance").svg()


def analyze(board: Map, *, two_way: bool = False, weighted: bool = False) -> Analysis:
    """Measure a map. Paths follow one-way borders and each border costs 1, unless told otherwise.

    `mean_distance` is the mean length of the shortest paths to the other regions. `betweenness`
    is Freeman's: over all pairs of other regions, the share of their shortest paths that pass
    through this one, with half for each direction. Normalised, it is divided by (n-1)(n-2)/2.
    Brandes' algorithm takes time in proportion to regions times borders.

    >>> from ludometry.maps import read_map
    >>> analyze(read_map("petersen")).diameter
    2
    """
    network = network_of(board, two_way=two_way, weighted=weighted)
    found, names = measure(network), board.names
    pairs_of_others = max(1, math.comb(max(0, len(names) - 1), 2))
    regions = tuple(
        Figures(
            name, len(near), None if math.isnan(mean) else mean, between, between / pairs_of_others
        )
        for name, near, mean, between in zip(
            names,
            board._adjacent,
            found.mean_distance.tolist(),
            found.betweenness.tolist(),
            strict=True,
        )
    )
    farthest = [(names[one], names[other]) for one, other in farthest_pairs(network, found.longest)]
    if not network.one_way_pairs:
        farthest = [(min(pair), max(pair)) for pair in farthest]
    return Analysis(
        board,
        two_way,
        weighted,
        regions,
        borders=sum(map(len, board._adjacent)) // 2,
        one_way=len((network_of(board) if two_way else network).one_way_pairs),
        components=len(network.pieces()),
        diameter=plain_number(float(found.longest.max())),
        farthest_pairs=tuple(sorted(farthest)),
    )
