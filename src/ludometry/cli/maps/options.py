"""What the map commands share: reading and saving a map, and how pieces move on it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ludometry.cli.bundles import Without
from ludometry.cli.options import Encoding, writes
from ludometry.cli.output import remark
from ludometry.core.words import name_key, quoted, tidy
from ludometry.errors import InputError
from ludometry.maps.movement import Movement

if TYPE_CHECKING:
    from ludometry.maps import Map

MapName = Annotated[str, Argument(metavar="MAP", help="A map file, or a name from `map list`.")]
ChangedMap = Annotated[
    Path | None, Option("--output", "-o", callback=writes(), help="Save the changed map here.")
]


@dataclass(frozen=True)
class Reading:
    """How to read a map's file."""

    regions: Annotated[
        str | None,
        Option("--regions", metavar="FILE", help="A table that adds x, y, continent or terrain."),
    ] = None
    encoding: Encoding = None
    sheet: Annotated[
        str | None, Option("--sheet", metavar="NAME", help="A workbook's sheet, or a map in a zip.")
    ] = None
    cost_column: Annotated[
        str | None,
        Option(
            "--cost-column", metavar="NAME", help="An edge list's column of costs, or its number."
        ),
    ] = None
    block: Annotated[
        list[str] | None,
        Option(
            "--block",
            metavar="NAME",
            help="Make a region, terrain, or Tiled layer or tile impassable. May be repeated.",
        ),
    ] = None

    def read(self, name: str) -> "Map":
        from ludometry.maps import read_map

        return read_map(
            name,
            regions=self.regions,
            encoding=self.encoding,
            sheet=self.sheet,
            cost_column=self.cost_column,
            block=self.block or (),
        )


Moving = Annotated[Movement, Without("blocked")]  # `Reading.block` does that, and more.
WithoutCosts = Annotated[Moving, Without("weighted", "entering")]


def load_map(name: str, reading: Reading, *, output: Path | None = None) -> "Map":
    """Read a map. Refuse an `output` that could not hold it."""
    from ludometry.maps.formats import check_ending

    board = reading.read(name)
    if output:
        check_ending(board, output)
    return board


def save_map(board: "Map", output: Path) -> None:
    from ludometry.maps import write_map

    write_map(board, output)
    remark(f"Wrote {output}.")


Starts = Annotated[
    list[str] | None,
    Option("--starts", metavar="A,B", help="The starts. A+B is one with two homes."),
]
Factions = Annotated[
    list[str] | None,
    Option("--factions", metavar="A,B", help="Begin from these factions' homes."),
]


@contextmanager
def executor_at(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    from ludometry.core.cluster import cluster

    with cluster(scheduler) as (executor, _):
        yield executor


def names_in(board: "Map", texts: Sequence[str] | None) -> list[str]:
    """Split texts at their commas, except where a comma is part of a name on the map."""
    named = (*board.names, *board.continents, *board.factions)
    known = {name_key(name) for name in named if "," in name}
    names = []
    for text in texts or ():
        parts = text.split(",")
        while parts:
            count = _parts_in_first_name(parts, known)
            names.append(tidy(",".join(parts[:count])))
            parts = parts[count:]
    return [name for name in names if name]


def starts_in(board: "Map", texts: Sequence[str] | None) -> list[list[str]]:
    """Split texts into starts, and each of those at its plus signs into homes."""
    return [
        [name] if name in board else [tidy(home) for home in name.split("+") if tidy(home)]
        for name in names_in(board, texts)
    ]


def border_in(board: "Map", text: str, field: str) -> tuple[str, str]:
    ends = names_in(board, [text])
    if len(ends) != 2:
        raise InputError(
            f"a border is two regions with a comma between, not {quoted(text)}.", field=field
        )
    return ends[0], ends[1]


def _parts_in_first_name(parts: list[str], known: set[str]) -> int:
    for count in range(len(parts), 1, -1):
        if name_key(",".join(parts[:count])) in known:
            return count
    return 1
