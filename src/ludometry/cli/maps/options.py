"""What the map commands share: which map to read, and how pieces move on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ludometry.cli.bundles import Without
from ludometry.cli.options import Encoding
from ludometry.core.notices import notify
from ludometry.core.words import counted, fold, quoted, tidy
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.maps import Map, Movement

MapName = Annotated[str, Argument(metavar="MAP", help="A map file, or a name from `map list`.")]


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


def _names(flag: str, metavar: str, help: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{help} May be repeated.")


@dataclass(frozen=True)
class Moving:
    """The options that make a `Movement`."""

    unit: Annotated[
        str | None,
        Option(metavar="NAME", help="Move as this unit, such as army or fleet."),
    ] = None
    two_way: Annotated[bool, Option("--two-way", help="Cross one-way borders both ways.")] = False
    weighted: Annotated[bool, Option("--weighted", help="Use the borders' costs.")] = False
    terrains: Annotated[
        list[str] | None, _names("--terrain", "NAME", "Move only on this terrain.")
    ] = None
    routes: Annotated[
        list[str] | None, _names("--route", "TYPE", "Move only by this route type.")
    ] = None
    entering: Annotated[
        list[str] | None, _names("--enter", "TERRAIN=COST", "What it costs to enter a terrain.")
    ] = None
    through: Annotated[bool, Option("--through", help="Enter impassable regions too.")] = False
    closed: Annotated[
        list[str] | None, _names("--close-canal", "NAME", "Close a canal, or all.")
    ] = None
    canal_holders: Annotated[
        list[str] | None, _names("--canals-of", "FACTION", "Use only canals whose banks these own.")
    ] = None

    @property
    def movement(self) -> "Movement":
        from ludometry.maps import Movement

        given = {name: value for name, value in vars(self).items() if value}
        given["entering"] = dict(
            name_and_number(text, "forest=2", "entering") for text in self.entering or ()
        )
        return Movement(**given)


WithoutCosts = Annotated[Moving, Without("weighted", "entering")]


def name_and_number(text: str, example: str, field: str) -> tuple[str, float]:
    from ludometry.files.tables import parse_number

    name, _, digits = text.rpartition("=")
    number = parse_number(digits)
    if number is None or not tidy(name):
        raise InputError(
            f"give a name and a number, as {example}, not {quoted(text)}.", field=field
        )
    return tidy(name), number


def load_map(name: str, reading: Reading) -> "Map":
    """Read a map, and warn of errors in its file."""
    board = reading.read(name)
    if errors := [finding for finding in board.file_findings if finding.severity == "error"]:
        faults = counted(len(errors), "fault")
        notify(f"{name} has {faults} that `map check` will list. {errors[0].message}")
    return board


def names_in(board: "Map", texts: Sequence[str] | None) -> list[str]:
    """Split texts at their commas, except where a comma is part of a name on the map."""
    known = {fold(name) for name in (*board.names, *board.continents)}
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
    known = set(map(fold, board.names))
    return [
        [name] if fold(name) in known else [tidy(home) for home in name.split("+") if tidy(home)]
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
        if fold(",".join(parts[:count])) in known:
            return count
    return 1
