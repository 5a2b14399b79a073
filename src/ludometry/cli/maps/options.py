"""What the map commands share: reading and saving a map, and how pieces move on it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ludometry.cli.bundles import Without
from ludometry.cli.maps.names import name_and_number
from ludometry.cli.options import Encoding, writes
from ludometry.cli.output import remark

if TYPE_CHECKING:
    from ludometry.maps import Map, Movement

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


def _repeatable(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} May be repeated.")


@dataclass(frozen=True)
class Moving:
    """The options that make a `Movement`."""

    unit: Annotated[
        str | None,
        Option(metavar="NAME", help="Move as this unit, such as army or fleet."),
    ] = None
    two_way: Annotated[bool, Option("--two-way", help="Cross one-way borders both ways.")] = False
    weighted: Annotated[
        bool | None,
        Option(
            "--weighted/--count-moves",
            help="Add up the borders' costs, as is done if the map has any, or count each as 1.",
        ),
    ] = None
    terrains: Annotated[
        list[str] | None, _repeatable("--terrain", "NAME", "Move only on this terrain.")
    ] = None
    routes: Annotated[
        list[str] | None, _repeatable("--route", "TYPE", "Move only by this route type.")
    ] = None
    entering: Annotated[
        list[str] | None,
        _repeatable("--enter", "TERRAIN=COST", "What it costs to enter a terrain."),
    ] = None
    through: Annotated[bool, Option("--through", help="Enter impassable regions too.")] = False
    closed: Annotated[
        list[str] | None, _repeatable("--close-canal", "NAME", "Close a canal, or all.")
    ] = None
    canal_holders: Annotated[
        list[str] | None,
        _repeatable("--canals-of", "FACTION", "Use only canals whose banks these own."),
    ] = None

    @property
    def movement(self) -> "Movement":
        from ludometry.maps import Movement

        given = {name: value for name, value in vars(self).items() if value}
        given["entering"] = dict(
            name_and_number(text, "forest=2", "entering") for text in self.entering or ()
        )
        given["weighted"] = self.weighted
        return Movement(**given)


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
