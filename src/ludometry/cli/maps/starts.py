"""`ludometry map starts`."""

from typing import Annotated, Literal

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

app = Typer()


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
    from ludometry import maps
    from ludometry.maps.fairness.starts import faction_starts

    unset = Conquest(), Playing(), MOST_OUT_EARLY, None
    if by != "play" and (rules, playing, most_out, scheduler) != unset:
        raise InputError("the options of a game need --by play.", field="by")
    board = load_map(name, reading)
    homes, sides = starts_in(board, given), names_in(board, factions)
    sought = None if homes or sides else players
    if by == "play":
        from ludometry.maps import play

        if sought is None and not homes and len(board.factions) < 2:
            raise InputError("the map marks no starts.", code="no_starts")
        options = playing.options(board, reading, rules, movement, seed)
        options["budget"] = budget
        with executor_at(scheduler) as options["executor"]:
            result = (
                play.playtest(board, homes, factions=sides, players=players, **options)
                if sought is None
                else play.even_starts(board, sought, apart=apart, most_out=most_out, **options)
            )
        if picture:
            save_picture(result.picture(), picture)
        show(result, as_json, starts=list(result.starts), win_chances=result.chances.values)
        return
    seconds, others = search_time(budget, board, picture), list[maps.Starts]()
    if homes:
        found = maps.judge_starts(board, homes, by=by, movement=movement)
    elif sought is None:
        found, *others = faction_starts(board, sides, by=by, movement=movement, budget=seconds)
    else:
        found = maps.fairest_starts(
            board, sought, apart=apart, by=by, movement=movement, seed=seed, budget=seconds
        )
    if players not in (None, len(found.starts)):
        message = f"{len(found.starts)} starts are named, but --players is {players}."
        raise InputError(message, field="players")
    if picture:
        from ludometry.maps.drawing.overlays import starts_picture

        save_picture(starts_picture(found), picture)
    show(found, as_json, alternatives=[other.to_dict() for other in others])
    for other in () if as_json else others:
        print_blocks(["\nWith another choice of start:", *other.view()[:2]])
