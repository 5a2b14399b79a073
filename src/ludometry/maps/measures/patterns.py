"""One graph inside another. Costs and directions are ignored.

small, large  the pattern and the map, as graphs; a node is of the pattern, a place of the map
host          a graph to search: the map itself or, for a minor, the map with regions merged
groups        for each place of a host, the places of the map that were merged into it
apex          a graph that one node's removal makes planar; every minor of one is one too
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import networkx as nx

from ludometry.core.budget import Deadline
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.dice import Dice
from ludometry.core.limits import check_limit
from ludometry.core.notices import progress
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import listed
from ludometry.maps.editing import passable_part
from ludometry.maps.measures.structure import is_planar
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import network_of

Mode = Literal["subgraph", "induced", "minor"]
_AS = {"subgraph": "a subgraph", "induced": "an induced subgraph", "minor": "a minor"}
_LARGEST_PATTERN = 500
_LARGEST_APEX_TEST = 150
_Groups = dict[int, list[int]]
_Graph = dict[int, set[int]]


@dataclass(frozen=True)
class Match(Result):
    """`regions` gives the regions that stand for each of the pattern's. It is empty if none do."""

    pattern: Map = field(metadata=NOT_IN_JSON)
    map: Map = field(metadata=NOT_IN_JSON)
    mode: Mode
    regions: dict[str, tuple[str, ...]]
    proven: bool
    reason: str

    @property
    @in_json()
    def found(self) -> bool:
        return bool(self.regions)

    def view(self) -> list[Block]:
        if self.regions:
            verb = "contains"
        elif self.proven:
            verb = "does not contain"
        else:
            verb = "may or may not contain"
        sentence = f"{self.map.name} {verb} {self.pattern.name} as {_AS[self.mode]}. {self.reason}"
        blocks: list[Block] = [sentence.strip()]
        if self.regions:
            rows = [(name, listed(group, most=30)) for name, group in self.regions.items()]
            blocks.append(Table(("Pattern", "Map"), rows))
        return blocks

    def to_svg(self) -> str:
        from ludometry.maps.drawing.overlays import match_picture

        return match_picture(self).svg()


def find_pattern(
    pattern: Map,
    board: Map,
    *,
    mode: Mode = "subgraph",
    movement: Movement | None = None,
    budget: float | None = None,
) -> Match:
    """Look for a pattern. In a minor, a connected group of regions may stand for one.

    Subgraphs are searched exhaustively. Minors are sought by merging regions at random, and ruled
    out only by counting or by planarity. With a `movement`, only the passable regions that it uses
    are searched.
    """
    check_limit(len(pattern.regions), _LARGEST_PATTERN, "regions in the pattern", "pattern")
    deadline = Deadline(budget)
    if movement:
        board = passable_part(movement.usable(board))
    small, large = dict(enumerate(pattern.adjacent)), dict(enumerate(board.adjacent))

    def no_match(reason: str, *, proven: bool) -> Match:
        return Match(pattern, board, mode, regions={}, proven=proven, reason=reason)

    if obstacle := _obstacle(pattern, board, deadline.part(1 / 2)):
        return no_match(f"Proved: {obstacle}.", proven=True)
    try:
        found = _search(small, large, mode, deadline)
    except TimeoutError:
        return no_match("None was found within the budget.", proven=False)
    if not found:
        return no_match("Checked exhaustively.", proven=True)
    regions = {
        pattern.names[node]: tuple(board.names[place] for place in sorted(group))
        for node, group in sorted(found.items())
    }
    return Match(pattern, board, mode, regions=regions, proven=True, reason="")


def _obstacle(pattern: Map, board: Map, deadline: Deadline) -> str | None:
    """Give a reason why the pattern cannot be there, even as a minor, if one is found in time."""
    small, large = network_of(pattern), network_of(board)
    if small.size > large.size or small.neighbours.nnz > large.neighbours.nnz:
        return "the pattern is the larger of the two"
    if is_planar(small):
        return None
    if is_planar(large, deadline):
        return "the map is planar and the pattern is not"
    if large.size <= _LARGEST_APEX_TEST and not _is_apex(pattern) and _is_apex(board):
        return "one region's removal makes the map planar, and none does that for the pattern"
    return None


def _is_apex(board: Map) -> bool:
    if len(board.pairs) > 4 * len(board.regions):  # More than Euler's formula allows.
        return False
    graph = nx.Graph(board.pairs)
    return any(nx.is_planar(nx.restricted_view(graph, [node], [])) for node in graph)


def _keep_time(deadline: Deadline) -> None:
    if deadline.passed:
        raise TimeoutError
    progress("Seeking the pattern", deadline.spent)


def _search(small: _Graph, large: _Graph, mode: Mode, deadline: Deadline) -> _Groups:
    """Give the places that stand for each node, or nothing. At the deadline, raise TimeoutError."""
    order = _placing_order(small)
    if mode != "minor":
        placed = _embed(small, order, large, deadline, induced=mode == "induced")
        return {node: [place] for node, place in placed.items()}
    dice = Dice("minors")
    while True:
        host, groups = _contracted(large, len(small), dice, deadline)
        if placed := _embed(small, order, host, deadline, induced=False):
            return {node: groups[place] for node, place in placed.items()}


def _placing_order(small: _Graph) -> list[int]:
    """Take next the node with the most neighbours taken, and of those the one with the most."""
    order = []
    left = set(small)

    def urgency(node: int) -> tuple[int, int]:
        return len(small[node] - left), len(small[node])

    while left:
        order.append(max(sorted(left), key=urgency))
        left.remove(order[-1])
    return order


def _embed(
    small: _Graph, order: list[int], host: _Graph, deadline: Deadline, *, induced: bool
) -> dict[int, int]:
    """Find a place for each node by backtracking, or give nothing.

    NetworkX's VF2 does the same job, but cannot be stopped at a deadline and scans the whole map
    at each step.
    """
    placed: dict[int, int] = {}

    def places_for(node: int) -> Iterator[int]:
        taken = set(placed.values())
        anchors = [host[placed[other]] for other in small[node] if other in placed]
        beside_all = set.intersection(*anchors) if anchors else host.keys()
        for place in sorted(beside_all - taken):
            has_room = len(host[place]) >= len(small[node])
            if has_room and (not induced or len(host[place] & taken) == len(anchors)):
                yield place

    def extend() -> bool:
        _keep_time(deadline)
        if len(placed) == len(order):
            return True
        node = order[len(placed)]
        for place in places_for(node):
            placed[node] = place
            if extend():
                return True
            del placed[node]
        return False

    return placed if extend() else {}


def _contracted(large: _Graph, size: int, dice: Dice, deadline: Deadline) -> tuple[_Graph, _Groups]:
    """Merge the map at random down to about `size` places, losing few borders."""
    host = {place: set(near) for place, near in large.items()}
    groups = {place: [place] for place in large}
    left = dice.shuffled(large)
    goal = size + dice.below(4)
    while len(left) > goal:
        _keep_time(deadline)
        drawn = [dice.below(len(left)) for _ in range(3)]
        loneliest = min(drawn, key=lambda at: len(host[left[at]]))
        place = left[loneliest]
        left[loneliest] = left[-1]
        left.pop()
        near = host.pop(place)
        for other in near:
            host[other].remove(place)
        if near:
            # A neighbour that both have would lose one of its two borders with them.
            into = min(dice.shuffled(sorted(near)), key=lambda other: len(near & host[other]))
            for other in near - {into}:
                host[into].add(other)
                host[other].add(into)
            groups[into] += groups[place]
    return host, groups
