"""From the sign-up sheet to the first targets."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ludometry import assassins
from ludometry.assassins.designs.design import FamilyName
from ludometry.assassins.game.views.history import TELL_THEM
from ludometry.cli.assassins.options import GameFile, SignUp
from ludometry.cli.bundles import bundled
from ludometry.cli.options import Json
from ludometry.cli.output import note_saved, print_blocks, show
from ludometry.core.words import fold
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.assassins import Roster

app = Typer()


@app.command(rich_help_panel="Starting")
@bundled
def new(
    file: GameFile,
    roster: Annotated[
        list[str] | None, Argument(help="A sign-up sheet or list, or the names.")
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="paranoia, office, senior, guild or a file of rules. Other options override it.",
        ),
    ] = None,
    targets: Annotated[
        int | None,
        Option("--targets", "-t", help="How many targets each has. [default: the preset's, or 3]"),
    ] = None,
    rule: Annotated[
        Literal["rematch", "inherit"] | None,
        Option(help="Who gets a victim's targets. [default: the preset's, or rematch]"),
    ] = None,
    family: Annotated[FamilyName, Option(help="Which designs to search, as for `design`.")] = "any",
    title: Annotated[str | None, Option(help="The game's name on cards and in mail.")] = None,
    *,
    reading: SignUp,
    details: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Whole headings of what hunters see, as Address,Notes."),
    ] = None,
    deadline_days: Annotated[
        int | None, Option(help="Each player must make a kill within so many days.")
    ] = None,
    deadline_time: Annotated[
        str | None,
        Option(
            metavar="HH:MM", help="When deadlines and rounds end. [default: the preset's, or 23:59]"
        ),
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="As Europe/London. [default: this computer's]")
    ] = None,
    sign_up: Annotated[
        bool,
        Option(
            "--sign-up",
            help="Wait for `game draw`, and let players sign up. The roster may be left out.",
        ),
    ] = False,
    commit: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="Make the draw verifiable: say where its public value will come from.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(help="Repeat an earlier game's draw.")] = None,
    as_json: Json = False,
) -> None:
    """Start a game in a new file.

    Example: ludometry assassins game new spring.game examples/pairs.csv --preset senior
    """
    from ludometry.assassins.draw.teams import line_up
    from ludometry.assassins.game.creation import what_hunters_see

    if not (roster or sign_up):
        raise InputError("give a sign-up sheet or the players' names after the game, or --sign-up.")
    if not roster and (reading.apart or reading.teams or reading.pairs):
        raise InputError(
            "--apart, --teams and --pairs need a sheet. Without one, `game join` and `game edit` "
            "take a --group and a --team."
        )
    people = reading.roster(roster) if roster else assassins.Roster(())
    pairs = reading.pairs_among(people)
    game = assassins.new_game(
        file,
        people,
        preset=preset,
        targets=targets,
        rule=rule,
        family=family,
        title=title,
        apart=reading.apart,
        teams=reading.teams,
        pairs=pairs,
        details=_columns(details, people) if details else None,
        deadline_days=deadline_days,
        deadline_time=deadline_time,
        timezone=timezone,
        commit=commit,
        sign_up=sign_up,
        seed=seed,
    )
    note_saved(f"The game was made, as {file}.")
    rules = game.rules().settings
    in_teams = rules["teams"] == "separately"
    grouping = line_up(
        people, apart=reading.apart, teams=reading.teams, pairs=pairs, expects_teams=in_teams
    ).grouping
    if as_json:
        show(game.status(), as_json, grouping=grouping.to_dict(), details=rules["details"])
    else:
        shown = [what_hunters_see(rules["details"])] if rules["details"] else []
        status = game.status()
        print_blocks([status.headline(), *grouping.view(), *shown, *[TELL_THEM] * status.drawn])


def _columns(given: list[str], people: "Roster") -> list[str]:
    """Split at commas, except in a heading that has one of its own."""
    headings = set(map(fold, people.headings))
    columns: list[str] = []
    for each in given:
        columns += [each] if fold(each) in headings else each.split(",")
    return columns
