"""`ludometry assassins`: designs and draws."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ludometry.assassins.designs.design import FamilyName
from ludometry.cli.assassins import studies
from ludometry.cli.assassins.options import (
    Paper,
    Players,
    SignUp,
    Targets,
)
from ludometry.cli.bundles import bundled
from ludometry.cli.groups import command_group
from ludometry.cli.options import (
    Budget,
    Fonts,
    Json,
    PictureFile,
    Seed,
    whole_numbers,
    writes,
)
from ludometry.cli.output import print_blocks, save_picture, show, write_out
from ludometry.errors import InputError

app = command_group(
    game=("ludometry.cli.assassins.game", "Run a real game, from sign-up sheet to winner.")
)
app.add_typer(studies.app)

RosterOrNames = Annotated[
    list[str],
    Argument(help="A sign-up sheet or list (- reads it from standard input), or the names."),
]
_FAMILIES = (
    "any: equal seats, picked by play. circulant: the lowest score, proven. "
    "regular: unequal seats, for sizes such as primes that have no good group."
)


@app.command()
def score(
    players: Players,
    offsets: Annotated[str, Option(help="Seat i hunts seat i + s, for each offset s.")],
    as_json: Json = False,
) -> None:
    """Measure a list of offsets.

    Example: ludometry assassins score --players 10 --offsets 1,4,7
    """
    from ludometry.assassins.designs.design import circulant

    show(circulant(players, whole_numbers(offsets, "offsets")), as_json)


@app.command()
def design(
    players: Players,
    targets: Targets = 3,
    family: Annotated[FamilyName | None, Option(help=f"{_FAMILIES} [default: any]")] = None,
    ties: Annotated[
        Literal["sum", "random"], Option(help="Among equal scores: least distance sum, or any.")
    ] = "sum",
    every: Annotated[
        bool, Option("--all", help="List the tied circulants, and the front.")
    ] = False,
    seed: Seed = 0,
    budget: Budget = None,
    picture: PictureFile = None,
    as_json: Json = False,
) -> None:
    """Find the best design.

    Example: ludometry assassins design --players 60 --targets 3
    """
    from ludometry.assassins.designs.choice import best_design
    from ludometry.assassins.designs.stages import SharedBudget

    family = family or ("circulant" if every or ties == "random" else "any")
    if every:
        from ludometry.assassins.designs.ties import tied_games

        if family != "circulant" or picture:
            raise InputError(
                "--all lists circulants, so it takes no other --family and no --picture."
            )
        return show(tied_games(players, targets, budget=budget), as_json)
    seconds = SharedBudget(budget)
    found = best_design(players, targets, family=family, ties=ties, seed=seed, budget=budget)
    if picture:
        from ludometry.assassins.drawing import design_picture

        save_picture(design_picture(found), picture)
    if family == "circulant":
        return show(found, as_json)
    from ludometry.assassins.play.simulation import trial_run

    sentences, figures = trial_run(found, seed, seconds.rest())
    if as_json:
        return show(found, as_json, **figures)
    return print_blocks([*found.view(), *sentences])


@app.command()
@bundled
def assign(
    roster: RosterOrNames,
    targets: Targets = 3,
    seed: Annotated[int | None, Option(help="Repeat an earlier draw.")] = None,
    family: Annotated[FamilyName, Option(help=_FAMILIES)] = "any",
    *,
    sign_up: SignUp,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", callback=writes("csv", "txt"), help="Write the targets to this CSV."
        ),
    ] = None,
    picture: PictureFile = None,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Seat the players at random and give each their targets.

    Example: ludometry assassins assign examples/signup.csv --targets 3
    """
    from ludometry import assassins
    from ludometry.files.writing import as_csv

    people = sign_up.roster(roster)
    drawn = assassins.assign(
        people,
        targets=targets,
        family=family,
        apart=sign_up.apart,
        teams=sign_up.teams,
        pairs=sign_up.pairs_among(people),
        seed=seed,
        budget=budget,
    )
    if picture:
        from ludometry.assassins.drawing import design_picture

        save_picture(design_picture(drawn.design, drawn.seated()), picture)
    if output:
        write_out(output, as_csv(drawn.merge_rows()), private=True)
    show(drawn, as_json, columns=dict(people.columns))


@app.command()
@bundled
def deal(
    roster: RosterOrNames,
    targets: Annotated[
        int | None,
        Option("--targets", "-t", help="How many targets each player has. [default: as advised]"),
    ] = None,
    site: Annotated[
        str | None, Option(metavar="URL", help="Where `ludometry site` was published.")
    ] = None,
    *,
    sign_up: SignUp,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", "--cards", callback=writes("pdf"), help="Write cards to this PDF."
        ),
    ] = None,
    paper: Paper = "a4",
    fonts: Fonts = None,
    seed: Annotated[
        int | None, Option(help="Repeat a seating. Whoever guesses the seed knows every target.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Deal a game with no umpire: a private link for each player, or cards on paper.

    Example: ludometry assassins deal examples/signup.csv --site https://example.org/games
    """
    from ludometry import assassins

    if site is None and not output:
        raise InputError("give --site URL for links, or -o cards.pdf for a game on paper.")
    people = sign_up.roster(roster)
    dealt = assassins.deal(
        people,
        targets=targets,
        site=site,
        apart=sign_up.apart,
        teams=sign_up.teams,
        pairs=sign_up.pairs_among(people),
        seed=seed,
    )
    if output:
        write_out(output, dealt.to_pdf(paper=paper, fonts=fonts or ()), private=True)
    show(dealt, as_json)


@app.command()
def verify(
    proof: Annotated[str, Argument(help="The file from `game reveal`.")],
    commitment: Annotated[
        str | None, Option(help="The commitment published before the draw.")
    ] = None,
    public: Annotated[str | None, Option(help="The public value that was announced.")] = None,
    as_json: Json = False,
) -> None:
    """Check a finished game's draw.

    Example: ludometry assassins verify proof.json --commitment 9f2c... --public "4 8 15 16 23 42"
    """
    from ludometry.assassins import verify_draw

    show(verify_draw(proof, commitment=commitment, public=public), as_json)
