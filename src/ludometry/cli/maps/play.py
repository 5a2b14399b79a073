"""`ludometry map playtest`, `balance` and `styles`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.maps.options import (
    ChangedMap,
    Factions,
    MapName,
    MostOut,
    Playing,
    Reading,
    Report,
    Starts,
    WithoutCosts,
    border_in,
    executor_at,
    load_map,
    names_in,
    save_map,
    starts_in,
)
from ludometry.cli.options import Json, PictureFile, Scheduler, Seed, whole_numbers
from ludometry.cli.output import save_picture, show, write_out
from ludometry.errors import InputError, error_field
from ludometry.maps.play.chances import MOST_OUT_EARLY
from ludometry.maps.play.conquest.rules import Conquest

if TYPE_CHECKING:
    from ludometry.maps import Map
    from ludometry.maps.play.search.edits import Lock

app = Typer()

Work = Annotated[
    float | None,
    Option(
        "--budget",
        metavar="SECONDS",
        help="How long to play, counted in work so that a seed repeats.",
    ),
]


@app.command()
@bundled
def playtest(
    name: MapName,
    starts: Starts = None,
    factions: Factions = None,
    players: Annotated[
        int | None, Option("--players", "-n", help="Let so many begin at random.")
    ] = None,
    games: Annotated[
        int | None,
        Option(help="At each level of skill. [default: 10,000, or 2,000 of skilled play]"),
    ] = None,
    handicap: Annotated[
        str, Option(metavar="N,N", help="Each player's handicap. In conquest, more armies.")
    ] = "",
    picture: PictureFile = None,
    report: Report = None,
    *,
    playing: Playing,
    rules: Conquest,
    movement: WithoutCosts,
    reading: Reading,
    seed: Seed = 0,
    budget: Work = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play a game on the map many times, and see who wins in casual and in skilled play.

    With no options, players begin from the map's own homes, or else four begin at random.

    Example: ludometry map playtest risk --starts Iceland,Indonesia,Venezuela --games 200
    """
    from ludometry.maps import play

    with error_field("handicap"):
        extras = whole_numbers(handicap, "the handicap") if handicap else []
    board = load_map(name, reading)
    options = playing.options(board, reading, rules, movement, seed)
    with executor_at(scheduler) as options["executor"]:
        options["budget"] = budget
        found = play.playtest(
            board,
            starts_in(board, starts),
            factions=names_in(board, factions),
            players=players,
            games=games,
            handicap=extras,
            **options,
        )
    if picture:
        save_picture(found.picture(), picture)
    if report:
        from ludometry.maps.play.panels import playtest_page

        write_out(report, playtest_page(found))
    show(found, as_json)


@app.command()
@bundled
def balance(
    name: MapName,
    starts: Starts = None,
    factions: Factions = None,
    edits: Annotated[int, Option(help="Propose at most this many.")] = 3,
    locks: Annotated[
        list[str] | None,
        Option(
            "--lock",
            metavar="WHAT",
            help="Keep a region's borders, the border A,B, a continent's bonus, or all "
            "'borders' or 'bonuses'. May be repeated.",
        ),
    ] = None,
    handicap: Annotated[
        bool, Option("--handicap", help="Help the weaker starts instead of changing the map.")
    ] = False,
    most_out: MostOut = MOST_OUT_EARLY,
    output: ChangedMap = None,
    picture: PictureFile = None,
    *,
    playing: Playing,
    rules: Conquest,
    movement: WithoutCosts,
    reading: Reading,
    seed: Seed = 0,
    budget: Work = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Propose a few edits that give the starts equal chances. This takes about 40 seconds.

    Example: ludometry map balance risk --starts Iceland,Indonesia,Venezuela --budget 1 -o even.yaml
    """
    from ludometry.maps import play

    if handicap and output:
        raise InputError(
            "a handicap leaves the map as it is, so there is none to save.", field="output"
        )
    board = load_map(name, reading, output=output)
    options = playing.options(board, reading, rules, movement, seed)
    with executor_at(scheduler) as options["executor"]:
        options["budget"] = budget
        found = play.balance(
            board,
            starts_in(board, starts),
            factions=names_in(board, factions),
            edits=edits,
            locks=[_lock(board, text) for text in locks or ()],
            handicap=handicap,
            most_out=most_out,
            **options,
        )
    if output:
        save_map(found.map, output)
    if picture:
        save_picture(found.picture(), picture)
    show(found, as_json)


def _lock(board: "Map", text: str) -> "Lock":
    names = names_in(board, [text])
    return names[0] if len(names) == 1 else border_in(board, text, "locks")


@app.command()
@bundled
def styles(
    name: Annotated[str, Argument(metavar="[MAP]", help="The map to play on.")] = "risk",
    *,
    rules: Annotated[Conquest, Without("styles")],
    movement: WithoutCosts,
    reading: Reading,
    seed: Seed = 0,
    budget: Work = None,
    as_json: Json = False,
) -> None:
    """List the styles of play, and show who beats whom.

    Example: ludometry map styles --budget 0.2
    """
    from ludometry.maps.play.duels import duels

    board = load_map(name, reading)
    show(duels(board, rules=rules, movement=movement, seed=seed, budget=budget), as_json)
