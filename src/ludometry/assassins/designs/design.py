"""Who hunts whom, by seat, and Drew Fisher's measures of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd
from typing import Literal

from ludometry.core import limits
from ludometry.core.data import in_json
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed
from ludometry.errors import ImpossibleError, InputError

Rule = Literal["inherit", "rematch"]
USUAL_RULE: Rule = "rematch"
"""The rule of a game for which none is chosen, and so of advice and simulation."""
FamilyName = Literal["any", "circulant", "regular"]
Ties = Literal["sum", "random"]
Targets = tuple[tuple[int, ...], ...]


def check_rule(rule: str) -> None:
    if rule not in ("inherit", "rematch"):
        raise InputError(f"the rule is inherit or rematch, not {rule!r}.", field="rule")


def check_size(players: int, targets: int) -> None:
    if players < 2:
        raise InputError(
            f"a game needs at least 2 players, not {players}.", code="out_of_range", field="players"
        )
    limits.check_limit(players, limits.PLAYERS, "players", "players")
    limits.check_range(targets, 1, limits.TARGETS, "the number of targets", "targets")
    if targets >= players:
        raise ImpossibleError(
            f"{players} players cannot have {targets} different targets each. "
            f"Use at most {counted(players - 1, 'target')}.",
            field="targets",
        )


@dataclass(frozen=True, repr=False)
class Design(Result):
    """For each seat from 0, the seats that it hunts. Distances are measured from seat 0.

    `proven_optimal` says that a search tried or excluded every design of the family asked for.
    """

    targets: Targets
    family: str
    description: str
    offsets: tuple[int, ...] | None = None
    proven_optimal: bool = False

    @property
    @in_json()
    def players(self) -> int:
        return len(self.targets)

    @property
    def targets_each(self) -> int:
        return len(self.targets[0])

    @property
    @in_json("vertex_transitive")
    def is_vertex_transitive(self) -> bool:
        """Whether the design is built so that every seat is like every other."""
        return self.family in ("circulant", "cayley")

    @property
    @in_json()
    def distances(self) -> tuple[int, ...]:
        """The fewest kills that lead to each seat. Entry 0 is the self distance."""
        return self._walk[0]

    @property
    @in_json()
    def duplicate_distance(self) -> int | None:
        """The least k such that two chains of at most k kills end at the same other seat."""
        return self._walk[1]

    @property
    @in_json()
    def self_distance(self) -> int:
        return self.distances[0]

    @property
    @in_json()
    def distance_sum(self) -> int:
        return sum(self.distances[1:])

    @property
    @in_json()
    def score(self) -> Fraction:
        """The distance sum over the self distance; lower is better."""
        return Fraction(self.distance_sum, self.self_distance)

    @cached_property
    def _walk(self) -> tuple[tuple[int, ...], int | None]:
        """Go breadth first from seat 0, whose own distance is the length of the way back."""
        distances = [0] * self.players
        duplicate = None
        frontier = [0]
        depth = 0
        while frontier:
            depth += 1
            reached = []
            for target in chain.from_iterable(self.targets[seat] for seat in frontier):
                if not distances[target]:
                    distances[target] = depth
                    if target != 0:
                        reached.append(target)
                elif target != 0 and duplicate is None:
                    duplicate = depth
            frontier = reached
        return tuple(distances), duplicate

    def __repr__(self) -> str:
        return f"<Design for {self.players} players: {self.description}>"

    def headline(self) -> str:
        each = counted(self.targets_each, "target")
        warning = "" if self.is_vertex_transitive else " Not vertex-transitive: seats differ."
        return f"{self.players:,} players, {each} each: {self.description}.{warning}"

    def view(self) -> list[Block]:
        shown = " ".join(map(str, self.distances[:30])) + (" ..." if self.players > 30 else "")
        rows = [
            ("Distances", shown),
            ("Distance sum", str(self.distance_sum)),
            ("Self distance", str(self.self_distance)),
            ("Duplicate distance", str(self.duplicate_distance or "none")),
            ("Score", f"{float(self.score):.6g} (the floor is {(self.players - 1) / 2:g})"),
        ]
        if self.proven_optimal:
            rows.append(("Lowest score", "proven"))
        return [self.headline(), Table(("Measure", "Value"), rows)]

    def to_svg(self) -> str:
        from ludometry.assassins.drawing import design_picture

        return design_picture(self).svg()


def circulant(players: int, offsets: Iterable[int]) -> Design:
    """Build the design in which seat i hunts seat i + s, round the table, for each offset s.

    >>> game = circulant(10, [1, 4, 7])
    >>> game.distances, float(game.score)
    ((4, 1, 2, 3, 1, 2, 3, 1, 2, 3), 4.5)
    """
    steps = tuple(offsets)
    check_size(players, len(steps))
    for step in steps:
        limits.check_range(step, 1, players - 1, f"with {players} players, an offset", "offsets")
        if steps.count(step) > 1:
            raise InputError(f"offset {step} is repeated. Give each offset once.", field="offsets")
    if (common := gcd(players, *steps)) > 1:
        raise ImpossibleError(
            f"with {players} players, offsets {listed(steps)} leave seats unreachable: all are "
            f"multiples of {common}, so the game falls into {common} pieces. Change one offset.",
            field="offsets",
        )
    targets = tuple(tuple((seat + step) % players for step in steps) for seat in range(players))
    noun = "offsets" if len(steps) > 1 else "offset"
    return Design(targets, "circulant", f"{noun} {', '.join(map(str, steps))}", offsets=steps)
