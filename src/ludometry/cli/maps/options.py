"""What the map commands share: reading and saving a map, and how pieces move on it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from ludometry.cli.bundles import Without
from ludometry.cli.options import Encoding, writes
from ludometry.cli.output import note_read, remark
from ludometry.core.words import name_key, quoted, tidy
from ludometry.errors import InputError, LudometryError
from ludometry.maps.movement import Movement
from ludometry.maps.play.conquest.rules import Conquest

if TYPE_CHECKING:
    from ludometry.maps import Map
    from ludometry.maps.play import PlayOptions

MapName = Annotated[str, Argument(metavar="MAP", help="A map file, or a name from `map list`.")]
FORMAT_HELP = "Read the file as edges, neighbours, a matrix or another format, whatever it seems."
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
    format: Annotated[str | None, Option("--format", metavar="NAME", help=FORMAT_HELP)] = None
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="NAME=ROLE",
            help="Say what a column holds, by its heading or number: region, id, neighbours, "
            "from, to, cost, type, continent or ignore, among others. May be repeated.",
        ),
    ] = None
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Say whether a table's first row holds headings."),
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

        if not all("=" in text for text in self.columns or ()):
            raise InputError("give a column and its role, as 2=continent.", field="columns")
        board = read_map(
            name,
            regions=self.regions,
            encoding=self.encoding,
            sheet=self.sheet,
            format=self.format,
            columns=dict(text.rpartition("=")[::2] for text in self.columns or ()),
            header=self.header,
            cost_column=self.cost_column,
            block=self.block or (),
        )
        if board.reading:
            note_read(board.reading.summary)
        return board


Moving = Annotated[Movement, Without("blocked")]  # `Reading.block` does that, and more.
WithoutCosts = Annotated[Moving, Without("weighted", "entering")]


def load_map(name: str, reading: Reading, *, output: Path | None = None) -> "Map":
    """Read a map. Refuse an `output` that could not hold it."""
    from ludometry.maps.formats import check_ending

    board = reading.read(name)
    if output:
        check_ending(board, output)
    return board


def save_map(board: "Map", output: Path, format: str | None = None) -> None:
    """Save a map that took long to find. If that fails, keep it in a temporary folder."""
    from ludometry.maps import write_map

    try:
        write_map(board, output, format=format)
    except LudometryError as error:
        write_map(board, kept := Path(mkdtemp(prefix="ludometry-"), f"{output.stem}.yaml"))
        error.args = (f"{error} The map is kept as {kept}.",)
        raise
    remark(f"Wrote {output}.")


Starts = Annotated[
    list[str] | None,
    Option("--starts", metavar="A,B", help="The starts. A+B is one with two homes."),
]
Factions = Annotated[
    list[str] | None,
    Option("--factions", metavar="A,B", help="Begin from these factions' homes."),
]


GameName = Annotated[
    str | None,
    Option(
        "--game",
        metavar="NAME|FILE.py",
        help="conquest, area-control, routes, or a Python file with your own. [default: conquest]",
    ),
]
MostOut = Annotated[
    float,
    Option(
        metavar="SHARE",
        help="A knock-out by round 3 in more of the games than this is a fault. 1 allows any.",
    ),
]
Report = Annotated[
    Path | None,
    Option(metavar="FILE.html", callback=writes("html", "htm"), help="Write a page with pictures."),
]


@dataclass(frozen=True)
class Playing:
    """Which game to play, and how well."""

    game: GameName = None
    tickets: Annotated[
        str | None, Option(metavar="FILE", help="A table of two regions and points, for routes.")
    ] = None
    skill: Annotated[
        Literal["casual", "skilled"] | None, Option(help="Play at this level only.")
    ] = None

    def options(
        self, board: "Map", reading: Reading, rules: Conquest, movement: Movement, seed: int
    ) -> "PlayOptions":
        from ludometry.maps import read_tickets

        deck = self.tickets and read_tickets(self.tickets, board, encoding=reading.encoding)
        return {
            "game": self.game,
            "tickets": deck or None,
            "skill": self.skill,
            "rules": rules,
            "movement": movement,
            "seed": seed,
        }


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
