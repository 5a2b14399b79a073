"""Filling and improving the table of designs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ludometry.assassins.designs.design import Design, check_size
from ludometry.assassins.designs.search import mean_clean_kills, search_by_play
from ludometry.assassins.designs.stages import stage
from ludometry.assassins.designs.table import Entry, Size, first_seats_of, read_table, write_table
from ludometry.core.budget import check_budget
from ludometry.core.view import Block, Result
from ludometry.core.words import counted


@dataclass(frozen=True)
class Tabulation(Result):
    """Counts of sizes. Those `skipped` had had as long a search already."""

    improved: int
    kept: int
    skipped: int

    def view(self) -> list[Block]:
        return [
            f"Found a better design for {counted(self.improved, 'size')}, and kept the old one for "
            f"{self.kept:,}. Skipped {self.skipped:,} that had had as long a search."
        ]


def tabulate(path: Path, sizes: Iterable[Size], *, effort: float, seed: int = 0) -> Tabulation:
    """Search each size that has had less `effort`, and keep the design with more clean kills.

    The file is saved after each size, so a run that was stopped goes on from there.
    """
    check_budget(effort)
    wanted = list(sizes)
    for size in wanted:
        check_size(*size)
    table = read_table(path) if path.exists() else {}
    due = [size for size in wanted if size not in table or table[size].effort < effort]
    improved = 0
    for done, size in enumerate(due):
        with stage("Searching each size", done, len(due)):
            new = _entry_of(search_by_play(*size, seed=seed, effort=effort), effort)
        old = table.get(size)
        if old and old.clean_kills >= new.clean_kills:
            table[size] = replace(old, effort=effort)
        else:
            table[size] = new
            improved += 1
        write_table(path, table)
    return Tabulation(improved, len(due) - improved, len(wanted) - len(due))


def _entry_of(design: Design, effort: float) -> Entry:
    first_seats = " ".join(str(target) for row in first_seats_of(design) for target in row)
    description = "" if design.offsets else design.description
    size = design.players, design.targets_each
    entry = Entry(*size, effort, 0, design.family, description, first_seats)
    return replace(entry, clean_kills=mean_clean_kills(entry.design()))
