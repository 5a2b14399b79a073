"""Looking at a game, copying it, and taking events back."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ludometry import assassins
from ludometry.cli.assassins.game.reporting import caught_up, reminders, report
from ludometry.cli.assassins.options import GameFile
from ludometry.cli.options import Json
from ludometry.cli.output import print_blocks, print_json, report_written, show

app = Typer()


@app.command()
def status(file: GameFile, as_json: Json = False) -> None:
    """Show everyone's targets. This is for the umpire's eyes only.

    Example: ludometry assassins game status spring.game
    """
    game = assassins.Game(file)
    if as_json:
        print_json(game.status().to_dict())
    else:
        print_blocks([*game.status().view(), *reminders(game)])


@app.command()
def history(file: GameFile, as_json: Json = False) -> None:
    """List the events, with their numbers.

    Example: ludometry assassins game history spring.game
    """
    show(assassins.Game(file).history(), as_json)


@app.command()
def undo(file: GameFile, as_json: Json = False) -> None:
    """Take back the last event exactly. Repeat it to go further back.

    Example: ludometry assassins game undo spring.game
    """
    game = assassins.Game(file)  # Catching up would put a later event in the way.
    report(game, game.undo(), as_json)


@app.command()
def annul(
    file: GameFile,
    event: Annotated[int, Argument(help="Its number in `game history`.")],
    as_json: Json = False,
) -> None:
    """Take back an earlier event, and keep what happened since.

    Example: ludometry assassins game annul spring.game 3
    """
    game = caught_up(file)
    report(game, game.annul(event), as_json)


@app.command()
def backup(
    file: GameFile,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A new file. [default: beside the game, with the time]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Copy a game safely, even while it is being played.

    The copy is a game like any other.

    Example: ludometry assassins game backup spring.game -o spring-week-1.game
    """
    dated = file.parent / f"{file.name}.backup-{datetime.now():%Y-%m-%d-%H%M%S}"
    path = output or dated
    assassins.Game(file).backup(path)
    report_written(path, as_json)
