"""`ludometry map starts`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

from ludometry.cli.bundles import bundled
from ludometry.cli.maps.budgets import search_time
from ludometry.cli.maps.options import (
    Factions,
    MapName,
    MostOut,
    Moving,
    Playing,
    Reading,
    Starts,
    executor_at,
    load_map,
    names_in,
    starts_in,
)
from ludometry.cli.options import Budget, Json, PictureFile, Scheduler, Seed
from ludometry.cli.output import print_blocks, save_picture, show
from ludometry.errors import InputError
from ludometry.maps.play.chances import MOST_OUT_EARLY
from ludometry.maps.play.conquest.rules import Conquest

if TYPE_CHECKING:
    from ludometry.maps import Map, Movement
    from ludometry.maps.play import PlayOptions

app = Typer()


@dataclass(frozen=True)
class _Question:
    board: "Map"
    starts: list[list[str]]
    factions: list[str]
    players: int | None
    apart: float
    movement: "Movement"
    seed: int
    budget: float | None
    picture: Path | None
    as_json: bool

    @property
    def players_sought(self) -> int | None:
        """How many starts to search for, or None if starts are only to be judged."""
        return None if self.starts or self.factions else self.players


@app.command()
@bundled
def starts(
    name: MapName,
    players: Annotated[
        int | None, Option("--players", "-n", help="Find starts for this many.")
    ] = None,
    given: Starts = None,
    factions: Factions = None,
    apart: Annotated[float, Option(help="The fewest moves between starts, in a search.")] = 2,
    by: Annotated[
        Literal["regions", "value", "play"],
        Option(help="Equal shares of the regions or of their value, or equal chances in play."),
    ] = "regions",
    most_out: MostOut = MOST_OUT_EARLY,
    picture: PictureFile = None,
    *,
    playing: Playing,
    rules: Conquest,
    movement: Moving,
    reading: Reading,
    seed: Seed = 0,
    budget: Budget = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find starts with equal shares or equal chances, or judge given ones.

    With no options, it judges the map's own. A search by play takes about a minute.

    Example: ludometry map starts risk --players 4 --picture starts.svg
    """
    if by != "play" and (rules, playing, most_out, scheduler) != (
        Conquest(),
        Playing(),
        MOST_OUT_EARLY,
        None,
    ):
        raise InputError("the options of a game need --by play.", field="by")
    board = load_map(name, reading)
    named = starts_in(board, given), names_in(board, factions)
    asked = _Question(board, *named, players, apart, movement, seed, budget, picture, as_json)
    if by == "play":
        _by_play(asked, playing.options(board, reading, rules, movement, seed), most_out, scheduler)
    else:
        _by_shares(asked, by)


def _by_shares(asked: _Question, by: Literal["regions", "value"]) -> None:
    from ludometry import maps
    from ludometry.maps.fairness.starts import faction_starts

    board, movement = asked.board, asked.movement
    seconds = search_time(asked.budget, board, asked.picture)
    alternatives: list[maps.Starts] = []
    if asked.starts:
        found = maps.judge_starts(board, asked.starts, by=by, movement=movement)
    elif (players := asked.players_sought) is None:
        found, *alternatives = faction_starts(
            board, asked.factions, by=by, movement=movement, budget=seconds
        )
    else:
        found = maps.fairest_starts(
            board,
            players,
            apart=asked.apart,
            by=by,
            movement=movement,
            seed=asked.seed,
            budget=seconds,
        )
    if asked.players not in (None, len(found.starts)):
        raise InputError(
            f"{len(found.starts)} starts are named, but --players is {asked.players}.",
            field="players",
        )
    if asked.picture:
        from ludometry.maps.drawing.overlays import starts_picture

        save_picture(starts_picture(found), asked.picture)
    show(found, asked.as_json, alternatives=[other.to_dict() for other in alternatives])
    if not asked.as_json:
        for other in alternatives:
            print_blocks(["\nWith another choice of start:", *other.view()[:2]])


def _by_play(
    asked: _Question, options: "PlayOptions", most_out: float, scheduler: str | None
) -> None:
    from ludometry.maps import play

    board = asked.board
    found: play.EvenStarts | play.Playtest
    options["budget"] = asked.budget
    with executor_at(scheduler) as options["executor"]:
        if (players := asked.players_sought) is not None:
            found = play.even_starts(
                board, players, apart=asked.apart, most_out=most_out, **options
            )
            played = found.playtest
        elif asked.starts or len(board.factions) > 1:
            found = played = play.playtest(
                board, asked.starts, factions=asked.factions, players=asked.players, **options
            )
        else:
            raise InputError("the map marks no starts.", code="no_starts")
    if asked.picture:
        save_picture(played.picture(), asked.picture)
    show(found, asked.as_json, starts=list(played.starts), win_chances=played.chances.values)
