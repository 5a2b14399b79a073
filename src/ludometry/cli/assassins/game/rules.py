"""Reading a game's rules, and changing them."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ludometry import assassins
from ludometry.assassins.game.rules.files import rules_file
from ludometry.cli.assassins.game.reporting import caught_up, report
from ludometry.cli.assassins.options import GameFile, assignments
from ludometry.cli.options import Json, writes
from ludometry.cli.output import print_blocks, print_json, report_written
from ludometry.core.data import to_json
from ludometry.core.words import fold, listed
from ludometry.errors import InputError
from ludometry.files.writing import write_file

app = Typer()


@app.command(rich_help_panel="The whole game")
def rules(
    file: GameFile,
    upcoming: Annotated[
        bool, Option("--next", help="List what the game will do by itself, and when.")
    ] = False,
    as_yaml: Annotated[bool, Option("--yaml", help="Show them as a file of rules.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", callback=writes(), help="Write that file.")
    ] = None,
    change: Annotated[
        Path | None, Option(metavar="FILE", help="Change the rules that this file names.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Change one rule. Repeat it for more."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the rules in plain words, or change them.

    The plain words are for the players, so they leave out the calendar.

    Example: ludometry assassins game rules spring.game --set quota=2 --set round-days=5
    """
    asked = {
        "--next": upcoming,
        "--yaml": as_yaml and not output,
        "--output": output,
        "--change": change,
        "--set": settings,
    }
    if len(flags := [flag for flag, value in asked.items() if value]) > 1:
        raise InputError(f"give {listed(flags)} one at a time.")
    if written := change or _single_rules(settings or []):
        game = caught_up(file)
        report(game, game.change_rules(written), as_json)
    elif output:
        _write(file, output, as_json)
    else:
        _show(file, upcoming=upcoming, as_yaml=as_yaml, as_json=as_json)


def _single_rules(settings: list[str]) -> dict[str, str]:
    values = assignments(settings, "--set", example="quota=2")
    if any(fold(key) == "calendar" and value for key, value in values.items()):
        raise InputError(
            "the calendar is changed in a file. Write one with -o, and give it to --change."
        )
    return values


def _write(file: Path, output: Path, as_json: bool) -> None:
    write_file(output, rules_file(assassins.Game(file).rules().settings))
    report_written(output, as_json)


def _show(file: Path, *, upcoming: bool, as_yaml: bool, as_json: bool) -> None:
    game = assassins.Game(file)
    sheet = game.rules()
    if as_json:
        print_json(sheet.to_dict() | {"next": to_json(game.agenda().next)})
    elif as_yaml:
        print(rules_file(sheet.settings), end="")
    else:
        print_blocks(game.agenda().view() if upcoming else sheet.view())
