"""`ludometry map playtest`, `balance` and `styles`, and the options of the conquest game."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.maps.options import (
    MapName,
    Reading,
    WithoutCosts,
    border_in,
    load_map,
    names_in,
    starts_in,
)
from ludometry.cli.options import Json, PictureFile, Scheduler, Seed, whole_numbers, writes
from ludometry.cli.output import remark, save_picture, show
from ludometry.core.words import tidy
from ludometry.errors import InputError, blaming

if TYPE_CHECKING:
    from ludometry.maps import Map
    from ludometry.maps.play import Conquest
    from ludometry.maps.play.search.edits import Lock

app = Typer()

Starts = Annotated[
    list[str] | None,
    Option("--start", "--starts", metavar="A,B", help="The starts. A+B is one with two homes."),
]
Factions = Annotated[
    list[str] | None,
    Option("--faction", "--factions", metavar="A,B", help="Begin from these factions' homes."),
]
Work = Annotated[
    float | None,
    Option(
        "--budget",
        metavar="SECONDS",
        help="How long to play, counted in work so that a seed repeats.",
    ),
]


@dataclass(frozen=True)
class Playing:
    """The options that make a `Conquest`."""

    armies: Annotated[
        str | None,
        Option(metavar="N", help="Armies on each home, or one number for each start. [default: 5]"),
    ] = None
    neutral: Annotated[int, Option(help="Armies on each neutral region.")] = 2
    income: Annotated[Literal["regions", "value"], Option(help="What earns armies.")] = "regions"
    per_army: Annotated[int, Option(help="The regions, or the value, that earn one army.")] = 3
    least_income: Annotated[int, Option(help="The fewest armies that a turn brings.")] = 3
    cards: Annotated[
        Literal["none", "fixed", "rising"], Option(help="Risk's cards, and what a set is worth.")
    ] = "none"
    rounds: Annotated[int, Option(help="After these, the most regions win.")] = 150
    styles: Annotated[
        list[str] | None,
        Option("--style", "--styles", metavar="A,B", help="Seat only these of `map styles`."),
    ] = None

    @property
    def rules(self) -> "Conquest":
        from ludometry.maps.play import Conquest

        with blaming("armies"):
            armies = whole_numbers(self.armies, "the armies") if self.armies else []
        styles = [
            tidy(name) for text in self.styles or () for name in text.split(",") if tidy(name)
        ]
        return Conquest(**vars(self) | {"armies": armies, "styles": styles})


@contextmanager
def executor_at(scheduler: str | None) -> Iterator[Executor | None]:
    if scheduler is None:
        yield None
        return
    from ludometry.core.cluster import cluster

    with cluster(scheduler) as (executor, _):
        yield executor


@app.command()
@bundled
def playtest(
    name: MapName,
    starts: Starts = None,
    factions: Factions = None,
    players: Annotated[
        int | None, Option("--players", "-n", help="Deal the regions to this many, as in Risk.")
    ] = None,
    games: Annotated[
        int | None, Option(help="[default: 10,000, or what the budget allows]")
    ] = None,
    picture: PictureFile = None,
    *,
    playing: Playing,
    moving: WithoutCosts,
    reading: Reading,
    seed: Seed = 0,
    budget: Work = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play a conquest game on the map many times, and see who wins and where they fight.

    With no options, players begin from the map's own homes, or else from a deal to four.

    Example: ludometry map playtest risk --starts Iceland,Indonesia,Venezuela --games 2000
    """
    from ludometry.maps import play

    board = load_map(name, reading)
    with executor_at(scheduler) as executor:
        found = play.playtest(
            board,
            starts_in(board, starts),
            factions=names_in(board, factions),
            players=players,
            games=games,
            rules=playing.rules,
            movement=moving.movement,
            seed=seed,
            budget=budget,
            executor=executor,
        )
    if picture:
        from ludometry.maps.drawing.play import fighting_picture

        save_picture(fighting_picture(found), picture)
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
        bool, Option("--handicap", help="Change the starting armies instead of the map.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", callback=writes(), help="Save the changed map here.")
    ] = None,
    picture: PictureFile = None,
    *,
    playing: Playing,
    moving: WithoutCosts,
    reading: Reading,
    seed: Seed = 0,
    budget: Work = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Propose a few edits that give the starts equal chances. This takes about 20 seconds.

    Example: ludometry map balance risk --starts Iceland,Indonesia,Venezuela --budget 1 -o even.yaml
    """
    from ludometry.maps import play, write_map
    from ludometry.maps.formats import check_ending

    if handicap and output:
        raise InputError(
            "a handicap leaves the map as it is, so there is none to save.", field="output"
        )
    board = load_map(name, reading)
    if output:
        check_ending(board, output)
    with executor_at(scheduler) as executor:
        found = play.balance(
            board,
            starts_in(board, starts),
            factions=names_in(board, factions),
            edits=edits,
            locks=[_lock(board, text) for text in locks or ()],
            handicap=handicap,
            rules=playing.rules,
            movement=moving.movement,
            seed=seed,
            budget=budget,
            executor=executor,
        )
    if output:
        write_map(found.map, output)
        remark(f"Wrote {output}.")
    if picture:
        from ludometry.maps.drawing.play import balance_picture

        save_picture(balance_picture(found), picture)
    show(found, as_json)


def _lock(board: "Map", text: str) -> "Lock":
    names = names_in(board, [text])
    return names[0] if len(names) == 1 else border_in(board, text, "locks")


@app.command()
@bundled
def styles(
    name: Annotated[str, Argument(metavar="[MAP]", help="The map to play on.")] = "risk",
    *,
    playing: Annotated[Playing, Without("styles")],
    moving: WithoutCosts,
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
    show(
        duels(board, rules=playing.rules, movement=moving.movement, seed=seed, budget=budget),
        as_json,
    )
