"""The figures of a whole map."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ludometry.core.budget import Deadline
from ludometry.core.data import IF_SET, NOT_IN_JSON, Data, in_json
from ludometry.core.limits import check_range
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import listed, plain_number, plus_or_minus
from ludometry.maps.measures.centrality import Centrality, farthest_pairs, measure
from ludometry.maps.measures.highlights import Digest, continent_table, digest_of, sentences
from ludometry.maps.measures.summary import set_aside, summary_of
from ludometry.maps.measures.tickets import (
    Deck,
    TicketFigures,
    contested_table,
    follow_tickets,
    ticket_remarks,
    ticket_table,
)
from ludometry.maps.measures.traffic import (
    BorderFigures,
    Remark,
    Traffic,
    busiest_borders,
    traffic_of,
)
from ludometry.maps.model import Map, Ticket, terrains_of
from ludometry.maps.movement import Movement
from ludometry.maps.network import Floats, NamePair, Network, Pair, network_of

_MOST_ROWS = 60
MOST_DIGESTED = 5000
_MOST_TICKET_ROWS = 10
_SHARE_FOR_PATHS = 0.9
_SHARE_FOR_TICKETS = 0.5
DEFAULT_SECONDS = 30.0


@dataclass(frozen=True)
class Figures(Data):
    """One region's figures. `mean_distance` is None if no other region can be reached from it.

    `reach` counts the regions within a given distance, on maps of up to 5,000 regions. The errors
    are half-widths of 95% intervals, and are set only if the figures come from a sample.
    """

    name: str
    degree: int
    mean_distance: float | None
    betweenness: float
    betweenness_normalised: float
    reach: int | None = None
    mean_distance_error: float | None = field(default=None, metadata=IF_SET)
    betweenness_error: float | None = field(default=None, metadata=IF_SET)


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """Distances and the diameter cover the pairs of regions that have a way between them.

    A region that reaches few others has a low mean distance without being central. So the findings
    leave out `other_pieces`, all but the largest, and that one's `dead_ends`: the regions from
    which one-way borders lead to at most half as many others as from the best placed. `map` is
    the part that the movement uses. Its `impassable` regions are listed, but are on no path.

    `cut_short` names what the budget left unfinished: "farthest_pairs", which then lacks some,
    "reach", which is then left out, and "tickets", of which the `deck` then has only the first.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    movement: Movement = field(metadata=NOT_IN_JSON)
    regions: tuple[Figures, ...]
    borders: int
    one_way: int
    components: int
    diameter: float
    farthest_pairs: tuple[NamePair, ...]
    reach_moves: float = field(metadata=NOT_IN_JSON)
    searched: int
    traffic: Traffic = field(compare=False, metadata=NOT_IN_JSON)
    other_pieces: tuple[tuple[str, ...], ...] = field(default=(), metadata=NOT_IN_JSON)
    dead_ends: tuple[str, ...] = field(default=(), metadata=NOT_IN_JSON)
    cut_short: tuple[str, ...] = ()
    deck: Deck | None = field(default=None, metadata=NOT_IN_JSON)

    @cached_property
    @in_json()
    def impassable(self) -> tuple[str, ...]:
        return tuple(region.name for region in self.map.regions if region.impassable)

    @cached_property
    def main_regions(self) -> tuple[Figures, ...]:
        """The regions whose mean distances can be compared: the main piece, less its dead ends."""
        aside = set(self.dead_ends).union(self.impassable, *self.other_pieces)
        return tuple(region for region in self.regions if region.name not in aside)

    @property
    @in_json("exact")
    def is_exact(self) -> bool:
        """False if the budget ran out. The figures then rest on `searched` random regions."""
        return self.searched == len(self.regions)

    @cached_property
    def digest(self) -> Digest:
        """Kinds of place, outliers, chokepoints, continents and planarity."""
        return digest_of(self)

    def to_html(self) -> str:
        """Give the report, as one self-contained page."""
        from ludometry.maps.measures.report import report_page

        return report_page(self)

    def region(self, name: str) -> Figures:
        return self.regions[self.map.place(name)]

    @property
    @in_json()
    def terrain_shares(self) -> dict[str, float]:
        """The share of regions of each terrain. Regions that name none count as land."""
        counts = Counter(terrains_of(self.map))
        return {terrain: count / len(self.regions) for terrain, count in counts.most_common()}

    @property
    @in_json()
    def histogram(self) -> dict[int, list[str]]:
        """The regions that have each number of neighbours."""
        groups: dict[int, list[str]] = {}
        for region in sorted(self.regions, key=lambda region: region.degree):
            groups.setdefault(region.degree, []).append(region.name)
        return groups

    @property
    @in_json()
    def name(self) -> str:
        return self.map.name

    @property
    @in_json()
    def total_value(self) -> float:
        return self.map.total_value

    @property
    @in_json()
    def model(self) -> str:
        return self.movement.in_words(self.map)

    @property
    @in_json()
    def tickets(self) -> tuple[TicketFigures, ...]:
        return self.deck.tickets if self.deck else ()

    @property
    @in_json("traffic")
    def _border_figures(self) -> Sequence[BorderFigures]:
        return self.traffic

    @property
    @in_json("digest")
    def _digest_if_small(self) -> Digest | None:
        return self.digest if len(self.regions) <= MOST_DIGESTED else None

    def __repr__(self) -> str:
        return f"<Analysis of {self.map!r}>"

    def by_closeness(self) -> list[Figures]:
        """Put the main regions first, then the dead ends, each other piece and the impassable."""
        groups = enumerate([self.dead_ends, *self.other_pieces, self.impassable], start=1)
        group_of = {name: number for number, names in groups for name in names}

        def remoteness(each: Figures) -> tuple[int, float, float]:
            distance = math.inf if each.mean_distance is None else each.mean_distance
            return group_of.get(each.name, 0), distance, -each.betweenness

        return sorted(self.regions, key=remoteness)

    def summary(self) -> list[str | Notice]:
        return summary_of(self)

    def histogram_table(self) -> Table:
        rows = [(str(d), str(len(names)), listed(names)) for d, names in self.histogram.items()]
        return Table(("Neighbours", "Regions", "Names"), rows)

    def region_table(self, most: int, *, detailed: bool = False) -> Table:
        def figure(value: float | None, error: float | None) -> str:
            return "" if value is None else plus_or_minus(value, error)

        shown = self.by_closeness()[:most]
        columns = {
            "Region": [each.name for each in shown],
            "Neighbours": [str(each.degree) for each in shown],
            "Mean distance": [
                figure(each.mean_distance, each.mean_distance_error) for each in shown
            ],
            "Betweenness": [figure(each.betweenness, each.betweenness_error) for each in shown],
            "Normalised": [f"{each.betweenness_normalised:.3f}" for each in shown],
            f"Within {self.reach_moves:g}": [
                "" if each.reach is None else str(each.reach) for each in shown
            ],
        }
        aside = set_aside(self)
        columns["Set aside"] = [aside.get(each.name, "") for each in shown]
        if detailed:
            regions = [self.map.region(each.name) for each in shown]
            columns["Continent"] = [", ".join(each.continents) for each in regions]
            columns["Terrain"] = [each.terrain or "" for each in regions]
            columns["Value"] = ["" if each.value is None else f"{each.value:g}" for each in regions]
            columns["Owner"] = [each.owner or "" for each in regions]
        columns = {title: cells for title, cells in columns.items() if any(cells)}
        return Table(list(columns), list(zip(*columns.values(), strict=True)))

    def view(self) -> list[Block]:
        blocks: list[Block] = [*self._ticket_view(), *self.summary()]
        if len(self.regions) <= MOST_DIGESTED:
            blocks.append(_paragraph(sentences(self)))
            if self.digest.continents:
                blocks.append(continent_table(self.digest))
        elif busiest := _paragraph(busiest_borders(self.traffic)):
            blocks.append(busiest)
        cut = len(self.regions) > _MOST_ROWS
        title = f"The {_MOST_ROWS} most central regions" if cut else "Regions, most central first"
        return [*blocks, self.histogram_table(), Heading(title), self.region_table(_MOST_ROWS)]

    def _ticket_view(self) -> list[Block]:
        if not self.deck:
            return []
        odd = [each for each in self.deck.tickets if each.verdict not in (None, "in line")]
        tables = [
            contested_table(self.traffic, _MOST_TICKET_ROWS),
            ticket_table(odd, _MOST_TICKET_ROWS),
        ]
        remarks = _paragraph(ticket_remarks(self.deck, self.traffic))
        return [remarks, *(table for table in tables if table.rows)]

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import contested_picture, measure_picture

        if self.deck:
            return contested_picture(self.traffic).svg()
        return measure_picture([self], "mean_distance").svg()


def _paragraph(remarks: Iterable[Remark]) -> str:
    return "\n".join(f"{topic}: {text}" for topic, text in remarks)


def analyze(
    board: Map,
    *,
    movement: Movement | None = None,
    tickets: Iterable[Ticket] | None = None,
    reach: float | None = None,
    budget: float | None = None,
) -> Analysis:
    """Measure a map.

    `mean_distance` is the mean length of the shortest paths to the other regions. `betweenness`
    is Freeman's: over all pairs of other regions, the share of their shortest paths that pass
    through this one, with half for each direction. Normalised, it is divided by (n-1)(n-2)/2,
    for n passable regions. Of equally cheap paths, only those with the fewest borders of cost 0
    count as shortest. Brandes' algorithm takes time in proportion to regions times borders; past
    the budget (30 seconds) the figures are estimated from a sample.

    A border's betweenness, in `traffic`, also counts the paths that start or end at it. `tickets`
    are (from, to, points), as `read_tickets` gives them. `reach` is a distance, by default that of
    two moves at the median cost.

    >>> from ludometry.maps import read_map
    >>> analyze(read_map("petersen")).diameter
    2
    """
    deadline = Deadline(DEFAULT_SECONDS if budget is None else budget)
    movement = movement or Movement()
    whole, board = board, movement.usable(board)
    network = network_of(board, movement)
    reach = 2 * network.usual_move if reach is None else reach
    check_range(reach, 0, math.inf, "the reach", "reach")
    main_piece, *other_pieces = network.pieces()
    drawn = network_of(board)
    deck = wanted = None
    if tickets is not None:
        part = deadline.part(_SHARE_FOR_TICKETS)
        deck, wanted = follow_tickets(whole, board, movement, tickets, part)
    found = measure(network, _SHARE_FOR_PATHS * deadline.remaining)
    pairs, has_all_pairs = farthest_pairs(network, found.longest, deadline)
    wants_reach = network.size <= MOST_DIGESTED
    reaches = network.reach(reach, deadline) if wants_reach else None
    finished = {
        "farthest_pairs": has_all_pairs,
        "reach": reaches is not None or not wants_reach,
        "tickets": not deck or len(deck.tickets) == deck.size,
    }
    margins = found.margins[2] if found.margins else None
    return Analysis(
        map=board,
        movement=movement,
        regions=_figures(board, network, found, reaches),
        borders=int(drawn.neighbours.nnz) // 2,
        one_way=len(drawn.one_way_pairs),
        components=1 + len(other_pieces),
        diameter=plain_number(float(found.longest.max())),
        farthest_pairs=_pair_names(board, network, pairs),
        reach_moves=reach,
        searched=found.searched,
        traffic=traffic_of(
            board, network, betweenness=found.traffic, betweenness_error=margins, tickets=wanted
        ),
        deck=deck,
        other_pieces=tuple(_names(board, piece) for piece in other_pieces),
        dead_ends=_names(board, _dead_ends(network, found, main_piece)),
        cut_short=tuple(part for part, is_whole in finished.items() if not is_whole),
    )


def _names(board: Map, places: list[int]) -> tuple[str, ...]:
    return tuple(board.names[place] for place in places)


def _dead_ends(network: Network, found: Centrality, piece: list[int]) -> list[int]:
    reached = found.reached[piece]
    if not (network.one_way_pairs and reached.any()):
        return []
    return [piece[at] for at in np.flatnonzero(reached <= reached.max() / 2)]


def _figures(
    board: Map, network: Network, found: Centrality, reaches: list[int] | None
) -> tuple[Figures, ...]:
    unknown = [None] * network.size
    pairs_of_others = max(1, math.comb(network.size - len(network.impassable) - 1, 2))
    mean_distances = _numbers(found.mean_distance)
    betweenness = found.betweenness.tolist()
    degrees = np.diff(network_of(board).neighbours.indptr).tolist()
    distance_errors = _numbers(found.margins[0]) if found.margins else unknown
    betweenness_errors = _numbers(found.margins[1]) if found.margins else unknown
    return tuple(
        Figures(
            name=name,
            degree=degrees[place],
            mean_distance=mean_distances[place],
            betweenness=betweenness[place],
            betweenness_normalised=betweenness[place] / pairs_of_others,
            reach=reaches[place] if reaches else None,
            mean_distance_error=distance_errors[place],
            betweenness_error=betweenness_errors[place],
        )
        for place, name in enumerate(board.names)
    )


def _pair_names(board: Map, network: Network, places: list[Pair]) -> tuple[NamePair, ...]:
    """Name each pair as (from, to), or alphabetically if the way back is always the same."""
    names = board.names
    pairs = [(names[one], names[other]) for one, other in places]
    if network.is_symmetric:
        pairs = [(min(pair), max(pair)) for pair in pairs]
    return tuple(sorted(pairs))


def _numbers(values: Floats) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]
