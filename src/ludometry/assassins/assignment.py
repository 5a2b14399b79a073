"""People in the seats of a design."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ludometry.assassins.design import Design
from ludometry.assassins.designer import FamilyName, best_design
from ludometry.assassins.roster import Roster
from ludometry.core.dice import Dice, fresh_seed
from ludometry.core.view import Block, Result, Table


@dataclass(frozen=True)
class Assignment(Result):
    """A draw: `seats` gives the seat of each entrant, in the roster's order."""

    roster: Roster
    design: Design
    seats: tuple[int, ...]
    seed: int

    @property
    def targets(self) -> dict[str, list[str]]:
        """Each player's targets, by name."""
        seated = self._seated()
        return {
            entrant.name: [seated[target] for target in self.design.targets[seat]]
            for entrant, seat in zip(self.roster.entrants, self.seats, strict=True)
        }

    def _seated(self) -> list[str]:
        by_seat = dict(zip(self.seats, self.roster.names, strict=True))
        return [by_seat[seat] for seat in range(len(by_seat))]

    def _rows(self) -> list[list[str]]:
        """Lay the draw out for a mail merge, header first."""
        numbers = range(1, self.design.targets_each + 1)
        targets = self.targets
        rows = [[each.name, each.email, *targets[each.name]] for each in self.roster.entrants]
        return [["Name", "Email", *(f"Target {number}" for number in numbers)], *rows]

    def to_dict(self) -> dict[str, Any]:
        targets = self.targets
        return {
            "seed": self.seed,
            "columns": dict(self.roster.columns),
            "design": self.design.to_dict(),
            "players": [
                {
                    "name": each.name,
                    "email": each.email,
                    "seat": seat,
                    "targets": targets[each.name],
                }
                for each, seat in zip(self.roster.entrants, self.seats, strict=True)
            ],
        }

    def _view(self) -> list[Block]:
        header, *rows = [[name, *targets] for name, _, *targets in self._rows()]
        return [
            f"{self.design._headline()}\nSeed {self.seed}: give it again to repeat this draw.",
            Table(header, rows),
        ]

    def _picture(self) -> str:
        from ludometry.assassins.drawing import design_picture

        return design_picture(self.design, self._seated()).svg()


def assign(
    roster: Roster | Iterable[str],
    *,
    targets: int = 3,
    family: FamilyName = "any",
    seed: int | None = None,
    budget: float | None = None,
) -> Assignment:
    """Seat the players at random. Without a seed, one is picked and kept in the result."""
    people = roster if isinstance(roster, Roster) else Roster.from_names(roster)
    seed = fresh_seed() if seed is None else seed
    design = best_design(len(people.entrants), targets, family=family, seed=seed, budget=budget)
    seats = Dice(seed, "seats").shuffled(range(design.players))
    return Assignment(people, design, tuple(seats), seed)
