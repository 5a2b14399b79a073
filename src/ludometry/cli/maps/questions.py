"""`ludometry map paths`, `front` and `find`."""

import math
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.maps.budgets import search_time
from ludometry.cli.maps.options import MapName, Moving, Reading, WithoutCosts, load_map, names_in
from ludometry.cli.options import Budget, Json, PictureFile
from ludometry.cli.output import save_picture, show

app = Typer()


@app.command()
@bundled
def paths(
    name: MapName,
    origin: Annotated[str, Argument(metavar="REGION", help="Where the paths begin.")],
    moves: Annotated[
        float, Option(help="Go no farther than this distance.", show_default=False)
    ] = math.inf,
    picture: PictureFile = None,
    *,
    movement: Moving,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Show the shortest paths from a region, and what it reaches in so many moves.

    Example: ludometry map paths cthulhu-wars-3p "North America" --picture paths.svg
    """
    from ludometry.maps import paths_from

    board = load_map(name, reading)
    found = paths_from(board, origin, moves=moves, movement=movement)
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
    movement: WithoutCosts,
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
        movement=movement,
        budget=search_time(budget, board, picture),
    )
    if picture:
        from ludometry.maps.drawing.overlays import front_picture

        save_picture(front_picture(found), picture)
    show(found, as_json)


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
    movement: Annotated[Moving, Without("two_way", "weighted", "entering")],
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
        movement=movement,
        budget=search_time(budget, board, picture),
    )
    if picture:
        from ludometry.maps.drawing.overlays import match_picture

        save_picture(match_picture(found), picture)
    show(found, as_json)
