"""All the circulants that tie on the lowest score, and what the score trades away."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import isqrt
from typing import NamedTuple

import networkx as nx

from ludometry.assassins.designs.circulant_search import Offsets, multiples, search_offsets
from ludometry.assassins.designs.design import Design, circulant
from ludometry.assassins.designs.stages import SharedBudget
from ludometry.core.budget import Deadline
from ludometry.core.data import INLINE, key
from ludometry.core.notices import progress
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import counted

_MOST_SEATS = 2_000_000
_MOST_ROWS = 40


class Point(NamedTuple):
    """A list of offsets, and the two measures that the score weighs against each other."""

    self_distance: int
    distance_sum: int
    offsets: Offsets


@dataclass(frozen=True)
class TiedGames(Result):
    """`tied` has one list for each game, up to relabelling, by rising distance sum.

    `best` is the design of the first. `front` holds the lists that no other beats on both counts.
    """

    best: Design = field(metadata=INLINE)
    tied: tuple[Point, ...]
    front: tuple[Point, ...]
    complete: bool = field(metadata=key("proven_optimal"))

    def view(self) -> list[Block]:
        def table(points: Iterable[Point]) -> Table:
            rows = [
                (" ".join(map(str, offsets)), str(loop), str(total), f"{total / loop:.2f}")
                for loop, total, offsets in points
            ]
            return Table(("Offsets", "Self distance", "Distance sum", "Score"), rows)

        shown = self.tied[:_MOST_ROWS]
        title = f"{counted(len(self.tied), 'different game')} with the lowest score"
        if len(shown) < len(self.tied):
            title += f"; the first {len(shown)}"
        blocks: list[Block] = [
            Heading(title),
            table(shown),
            Heading("The front: no other list has a longer self distance and a smaller sum"),
            table(self.front),
        ]
        if not self.complete:
            blocks.append("The budget ran out, so both tables may be incomplete.")
        return blocks


def tied_games(players: int, targets: int, *, budget: float | None = None) -> TiedGames:
    seconds = SharedBudget(budget)
    findings = search_offsets(players, targets, budget=budget, with_front=True)
    ranked = sorted(findings.tied, key=findings.tied.__getitem__)
    kept = ranked[: _MOST_SEATS // players]
    front: list[Point] = []
    for loop, (total, offsets) in sorted(findings.least_by_self_distance.items(), reverse=True):
        if not front or total < front[-1].distance_sum:
            front.append(Point(loop, total, offsets))
    deadline = None if budget is None else Deadline(seconds.rest())
    tied, complete = [], findings.complete and kept == ranked
    for done, design in enumerate(_new_games(players, kept), 1):
        if design:
            tied.append(Point(design.self_distance, design.distance_sum, kept[done - 1]))
        progress("Comparing tied designs", done / len(kept))
        if deadline and deadline.passed and done < len(kept):
            complete = False
            break
    best = circulant(players, tied[0].offsets)
    return TiedGames(best, tuple(tied), tuple(reversed(front)), complete)


def _new_games(players: int, lists: list[Offsets]) -> Iterator[Design | None]:
    """Yield each list's design, or None if it only relabels an earlier one.

    Relabellings are multiples by a unit, and where there can be others, isomorphic designs.
    """
    only_units = _only_units_relabel(players)
    seen: set[Offsets] = set()
    by_labels: dict[object, list[nx.DiGraph]] = {}
    for offsets in lists:
        least = tuple(multiples(players, offsets)[0].tolist())
        if least in seen:
            yield None
            continue
        seen.add(least)
        design = circulant(players, offsets)
        if not only_units:
            graph = _labelled_graph(design)
            labels = Counter(label for _, label in graph.nodes(data="label"))
            look_alikes = by_labels.setdefault(frozenset(labels.items()), [])
            if any(nx.vf2pp_is_isomorphic(graph, other, "label") for other in look_alikes):
                yield None
                continue
            look_alikes.append(graph)
        yield design


def _only_units_relabel(players: int) -> bool:
    """By Muzychuk's theorem that is so, unless 8 or an odd square divides the number of players."""
    odd_squares = (odd**2 for odd in range(3, isqrt(players) + 1, 2))
    return all(players % divisor for divisor in (8, *odd_squares))


def _labelled_graph(design: Design) -> nx.DiGraph:
    """Label each seat with its distances from seat 0 and back.

    Any isomorphism can be turned so that it fixes seat 0, and so keeps these labels.
    """
    distances = design.distances
    labels = {seat: (distances[seat], distances[-seat]) for seat in range(design.players)}
    graph = nx.DiGraph(dict(enumerate(design.targets)))
    nx.set_node_attributes(graph, labels, "label")
    return graph
