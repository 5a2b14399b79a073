"""`ludometry map starts`, `paths`, `front`, `whatif` and `find`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.maps.options import MapName, Moving, Reading, load_map, names_in, starts_in
from ludometry.cli.maps.timing import analysis_deadline, analyze_all, before_drawing
from ludometry.cli.options import Budget, Json, PictureFile, Seed, writes
from ludometry.cli.output import print_blocks, remark, save_picture, show
from ludometry.core.budget import Deadline
from ludometry.core.words import quoted
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.maps import Map

app = Typer()


def _search_time(budget: float | None, board: "Map", picture: Path | None) -> float:
    return before_drawing(Deadline(budget), [board], pictures=1 if picture else 0).remaining


@app.command()
@bundled
def starts(
    name: MapName,
    players: Annotated[
        int | None, Option("--players", "-n", help="Find the most equal starts for this many.")
    ] = None,
    given: Annotated[
        list[str] | None,
        Option(
            "--start",
            "--starts",
            metavar="A,B",
            help="Judge these starts. A+B is one start with two homes.",
        ),
    ] = None,
    factions: Annotated[
        list[str] | None,
        Option("--faction", "--factions", metavar="A,B", help="Judge these factions' starts."),
    ] = None,
    apart: Annotated[float, Option(help="The least distance between starts, in a search.")] = 2,
    by: Annotated[Literal["regions", "value"], Option(help="What a share counts.")] = "regions",
    picture: PictureFile = None,
    *,
    moving: Moving,
    reading: Reading,
    seed: Seed = 0,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Find starts with equal shares, or judge given ones. With no options, judge the map's own.

    Example: ludometry map starts risk --players 4 --picture starts.svg
    """
    from ludometry import maps
    from ludometry.maps.fairness.starts import faction_starts

    board = load_map(name, reading)
    seconds = _search_time(budget, board, picture)
    alternatives: list[maps.Starts] = []
    if given:
        found = maps.judge_starts(board, starts_in(board, given), by=by, movement=moving.movement)
    elif factions or players is None:
        found, *alternatives = faction_starts(
            board, names_in(board, factions), by=by, movement=moving.movement, budget=seconds
        )
    else:
        found = maps.fairest_starts(
            board, players, apart=apart, by=by, movement=moving.movement, seed=seed, budget=seconds
        )
    if players is not None and players != len(found.starts):
        raise InputError(
            f"{len(found.starts)} starts are named, but --players is {players}.", field="players"
        )
    if picture:
        from ludometry.maps.drawing.overlays import starts_picture

        save_picture(starts_picture(found), picture)
    show(found, as_json, alternatives=[other.to_dict() for other in alternatives])
    if not as_json:
        for other in alternatives:
            print_blocks(["\nWith another choice of start:", *other.view()[:2]])


@app.command()
@bundled
def paths(
    name: MapName,
    origin: Annotated[str, Argument(metavar="REGION", help="Where the paths begin.")],
    moves: Annotated[float, Option(help="Go no farther than this.", show_default=False)] = math.inf,
    picture: PictureFile = None,
    *,
    moving: Moving,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Show the shortest paths from a region, and what it reaches in so many moves.

    Example: ludometry map paths cthulhu-wars-3p "North America" --picture paths.svg
    """
    from ludometry.maps import paths_from

    board = load_map(name, reading)
    found = paths_from(board, origin, moves=moves, movement=moving.movement)
    if picture:
        from ludometry.maps.drawing.overlays import paths_picture

        save_picture(paths_picture(found), picture)
    show(found, as_json)


@app.command()
@bundled
def front(
    name: MapName,
    home: Annotated[
        str, Argument(help="The regions or continents to defend, with commas between.")
    ],
    attackers: Annotated[str, Argument(help="Those from which the attack comes.")],
    picture: PictureFile = None,
    *,
    moving: Annotated[Moving, Without("weighted", "entering")],
    reading: Reading,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Find the narrowest front between two areas.

    Example: ludometry map front risk "South America" Europe,Asia
    """
    from ludometry.maps import narrowest_front

    board = load_map(name, reading)
    found = narrowest_front(
        board,
        names_in(board, [home]),
        names_in(board, [attackers]),
        movement=moving.movement,
        budget=_search_time(budget, board, picture),
    )
    if picture:
        from ludometry.maps.drawing.overlays import front_picture

        save_picture(front_picture(found), picture)
    show(found, as_json)


@app.command()
@bundled
def whatif(
    name: MapName,
    add_border: Annotated[list[str] | None, Option(metavar="A,B", help="Add this border.")] = None,
    remove_border: Annotated[
        list[str] | None, Option(metavar="A,B", help="Remove this border.")
    ] = None,
    add_region: Annotated[
        list[str] | None, Option(metavar="NEW,A,B...", help="Add a region and its borders.")
    ] = None,
    remove_region: Annotated[
        list[str] | None, Option(metavar="A", help="Remove this region.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", callback=writes(), help="Save the changed map here.")
    ] = None,
    picture: PictureFile = None,
    *,
    moving: Moving,
    reading: Reading,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Change borders or regions, and see what that does. Each option may be repeated.

    Example: ludometry map whatif risk --add-border "Madagascar,Western Australia"
    """
    from ludometry import maps
    from ludometry.maps.measures.comparison import STAGES, Difference
    from ludometry.maps.measures.structure import chokepoints

    board = load_map(name, reading)
    deadline = analysis_deadline(budget)
    new_regions = [names for text in add_region or () if (names := names_in(board, [text]))]
    if not (new_regions or add_border or remove_border or remove_region):
        raise InputError(
            "name a change: --add-border, --remove-border, --add-region or --remove-region."
        )
    new_borders = [_border_ends(board, text, "add_border") for text in add_border or ()]
    for region, *neighbours in new_regions:
        new_borders += [(region, neighbour) for neighbour in neighbours]
    changed = maps.edited(
        board,
        add_regions=[region for region, *_ in new_regions],
        remove_regions=names_in(board, remove_region),
        add_borders=new_borders,
        remove_borders=(_border_ends(board, text, "remove_border") for text in remove_border or ()),
    )
    boards = [board, changed]
    for each in boards:
        chokepoints(each)  # These cannot be cut short, so they go first, and are remembered.
    deadline = before_drawing(deadline, boards, pictures=1 if picture else 0)
    before, after = analyze_all(boards, moving.movement, deadline)
    if output:
        maps.write_map(changed, output)
        remark(f"Wrote {output}.")
    if picture:
        from ludometry.maps.drawing.boards import measure_picture

        save_picture(measure_picture([before, after], "betweenness", STAGES), picture)
    show(Difference(before, after), as_json)


def _border_ends(board: "Map", text: str, field: str) -> tuple[str, str]:
    ends = names_in(board, [text])
    if len(ends) != 2:
        raise InputError(
            f"a border is two regions with a comma between, not {quoted(text)}.", field=field
        )
    return ends[0], ends[1]


@app.command()
@bundled
def find(
    pattern: Annotated[str, Argument(help="The graph to look for: a file or a built-in name.")],
    name: MapName,
    mode: Annotated[
        Literal["subgraph", "induced", "minor"],
        Option("--as", help="induced: with no further borders. minor: regions may merge."),
    ] = "subgraph",
    picture: PictureFile = None,
    *,
    moving: Annotated[Moving, Without("two_way", "weighted", "entering")],
    reading: Annotated[Reading, Without("regions")],
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Look for one graph inside another.

    Example: ludometry map find petersen cthulhu-wars-5p --as minor
    """
    from ludometry.maps import find_pattern

    sought, board = load_map(pattern, reading), load_map(name, reading)
    found = find_pattern(
        sought,
        board,
        mode=mode,
        movement=moving.movement,
        budget=_search_time(budget, board, picture),
    )
    if picture:
        from ludometry.maps.drawing.overlays import match_picture

        save_picture(match_picture(found), picture)
    show(found, as_json)
