"""`ludometry assassins`: designs and draws."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ludometry.cli.options import Budget, Encoding, Json, whole_numbers
from ludometry.cli.output import command_group, remark, show
from ludometry.cli.rosters import EmailColumn, GroupColumn, NameColumn, PseudonymColumn, load_roster

app = command_group("Fair targets for a game of Assassins.")

Players = Annotated[int, Option("--players", "-n", help="How many people play.")]
Targets = Annotated[int, Option("--targets", "-t", help="How many targets each player has.")]
PictureFile = Annotated[Path | None, Option("--picture", help="Draw it to this SVG, PNG or PDF.")]


@app.command()
def score(
    players: Players,
    offsets: Annotated[str, Option(help="Seat i hunts seat i + s, for each offset s.")],
    as_json: Json = False,
) -> None:
    """Measure a list of offsets.

    Example: ludometry assassins score --players 10 --offsets 1,4,7
    """
    from ludometry.assassins.design import circulant

    show(circulant(players, whole_numbers(offsets, "offsets")), as_json)


@app.command()
def design(
    players: Players,
    targets: Targets = 3,
    family: Annotated[Literal["circulant"], Option(help="Which designs to search.")] = "circulant",
    ties: Annotated[
        Literal["sum", "random"], Option(help="Among equal scores: least distance sum, or any.")
    ] = "sum",
    seed: Annotated[int, Option(help="The same seed gives the same design.")] = 0,
    budget: Budget = None,
    picture: PictureFile = None,
    as_json: Json = False,
) -> None:
    """Find the best design.

    Example: ludometry assassins design --players 30 --targets 3 --family circulant
    """
    from ludometry.assassins.circulant_search import best_circulant

    found = best_circulant(players, targets, ties=ties, seed=seed, budget=budget)
    if picture:
        from ludometry.assassins.drawing import design_picture

        design_picture(found).save(picture)
    show(found, as_json)


@app.command()
def assign(
    roster: Annotated[
        list[str],
        Argument(help="A sign-up sheet or list (- reads it from standard input), or the names."),
    ],
    targets: Targets = 3,
    seed: Annotated[int | None, Option(help="Repeat an earlier draw.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the targets to this CSV.")
    ] = None,
    picture: PictureFile = None,
    name_column: NameColumn = None,
    email_column: EmailColumn = None,
    pseudonym_column: PseudonymColumn = None,
    group_column: GroupColumn = None,
    encoding: Encoding = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Seat the players at random and give each their targets.

    Example: ludometry assassins assign examples/signup.csv --targets 3
    """
    from ludometry import assassins
    from ludometry.files.writing import as_csv, write_file

    people = load_roster(
        roster, name_column, email_column, pseudonym_column, group_column, encoding
    )
    drawn = assassins.assign(people, targets=targets, seed=seed, budget=budget)
    if picture:
        from ludometry.assassins.drawing import design_picture

        design_picture(drawn.design, [each.name for each in drawn._seated()]).save(picture)
    if output:
        write_file(output, as_csv(drawn._rows()), private=True)
        remark(f"Wrote {output}.")
    show(drawn, as_json)
