"""People in the seats of a design."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ludometry.assassins.designs.choice import best_design
from ludometry.assassins.designs.design import Design, FamilyName
from ludometry.assassins.designs.stages import SharedBudget
from ludometry.assassins.draw.roster import Roster, as_roster
from ludometry.assassins.draw.seating import Draw, check_draw, draw_seats
from ludometry.assassins.draw.teams import Grouping, Lineup, line_up
from ludometry.core.budget import Deadline
from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.dice import Dice, fresh_seed
from ludometry.core.view import Block, Result, Table


class SeatedPlayer(NamedTuple):
    """A player, or a team of several `members`."""

    name: str
    seat: int
    targets: list[str]
    members: list[str]


@dataclass(frozen=True)
class Assignment(Result):
    """A draw: `seats` gives the seat of each player or team, in the roster's order."""

    design: Design
    seats: tuple[int, ...] = field(metadata=NOT_IN_JSON)
    seed: int
    _lineup: Lineup

    @property
    def targets(self) -> dict[str, list[str]]:
        """Each player's targets, by name."""
        seated = self.seated()
        return {
            seated[seat]: [seated[target] for target in self.design.targets[seat]]
            for seat in self.seats
        }

    @property
    @in_json()
    def players(self) -> list[SeatedPlayer]:
        targets = self.targets
        return [
            SeatedPlayer(side.name, seat, targets[side.name], [each.name for each in side.members])
            for side, seat in zip(self._lineup.sides, self.seats, strict=True)
        ]

    @property
    @in_json()
    def grouping(self) -> Grouping:
        return self._lineup.grouping

    def seated(self) -> list[str]:
        return [name for _, name in sorted(zip(self.seats, self._lineup.names, strict=True))]

    def _titles(self) -> list[str]:
        return [f"Target {number}" for number in range(1, self.design.targets_each + 1)]

    def merge_rows(self) -> list[list[str]]:
        """Lay the draw out for a mail merge, with a row for each person, header first."""
        targets = self.targets
        rows = [
            [each.name, each.email, *targets[side.name]]
            for side in self._lineup.sides
            for each in side.members
        ]
        return [["Name", "Email", *self._titles()], *rows]

    def view(self) -> list[Block]:
        titles, players = ["Name", *self._titles()], self.players
        rows = [[each.name, *each.targets] for each in players]
        if any(len(each.members) > 1 for each in players):
            titles.append("Members")
            for row, each in zip(rows, players, strict=True):
                row.append(", ".join(each.members))
        return [
            f"{self.design.headline()}\nSeed {self.seed}: give it again to repeat this draw.",
            Table(titles, rows),
            *self.grouping.view(),
        ]

    def to_svg(self) -> str:
        from ludometry.assassins.drawing import design_picture

        return design_picture(self.design, self.seated()).svg()


def assign(
    roster: Roster | Iterable[str],
    *,
    targets: int = 3,
    family: FamilyName = "any",
    apart: str | None = None,
    teams: str | None = None,
    pairs: Iterable[Iterable[str]] = (),
    seed: int | None = None,
    budget: float | None = None,
) -> Assignment:
    """Seat the players at random. Without a seed, one is picked and kept in the result.

    People with the same answer in the column `apart` do not hunt each other, nor do those listed
    together in `pairs`. People with the same answer in the column `teams` play as one. Either
    column may instead hold partners' names, which makes pairs. The roster's `exclusions` hold too.
    """
    lineup = line_up(as_roster(roster), apart=apart, teams=teams, pairs=pairs)
    check_draw(lineup.names, lineup.groups, lineup.pairs, targets)
    seed = fresh_seed() if seed is None else seed
    seconds = SharedBudget(budget)
    design = best_design(len(lineup.sides), targets, family=family, seed=seed, budget=budget)
    deadline = None if budget is None else Deadline(seconds.rest())
    dice = Dice(seed, "seats")
    draw = draw_seats(
        design.targets, lineup.names, lineup.groups, lineup.pairs, dice, deadline=deadline
    )
    if draw.rewired:
        design = _rewired(design, draw)
    return Assignment(design, draw.seats, seed, lineup)


def _rewired(design: Design, draw: Draw) -> Design:
    """Give the design that is left once a draw has changed some targets."""
    by_seat = sorted(zip(draw.seats, draw.targets, strict=True))
    table = tuple(tuple(draw.seats[target] for target in row) for _, row in by_seat)
    return Design(table, "regular", f"{design.description}, rewired to keep people apart")
