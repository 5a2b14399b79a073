"""`ludometry map generate`: a new board that is even by play."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.maps.options import MostOut, Playing, executor_at, save_map
from ludometry.cli.maps.play import Work
from ludometry.cli.options import Json, PictureFile, Scheduler, writes
from ludometry.cli.output import save_picture, show
from ludometry.maps.generator.geography import MOST_OUT, Geography
from ludometry.maps.play.conquest.rules import Conquest

app = Typer()


@app.command()
@bundled
def generate(
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="MAP",
            callback=writes("yaml", "yml", "json", "map"),
            help="Where to save it. A .map file is for the game Domination.",
        ),
    ],
    *,
    geography: Geography,
    apart: Annotated[
        int | None, Option(help="The fewest moves between starts. [default: 2, if there is room]")
    ] = None,
    most_out: MostOut = MOST_OUT,
    picture: PictureFile = None,
    playing: Annotated[Playing, Without("tickets")],
    rules: Annotated[Conquest, Without("income")],
    seed: Annotated[int | None, Option(help="Gives the same board again.")] = None,
    budget: Work = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Make a new board on which every start has an even chance. This takes about a minute.

    Example: ludometry map generate --regions 30 --players 3 --seed 7 --budget 1 -o new.yaml
    """
    from ludometry import maps
    from ludometry.maps.play import PlayOptions

    options = PlayOptions(game=playing.game, skill=playing.skill, rules=rules, budget=budget)
    if seed is not None:
        options["seed"] = seed
    with executor_at(scheduler) as options["executor"]:
        found = maps.generate_map(geography, apart=apart, most_out=most_out, **options)
    save_map(found.map, output, "domination" if output.suffix.lower() == ".map" else None)
    if picture:
        save_picture(maps.board_picture(maps.plan_of(found.map)), picture)
    show(found, as_json)
