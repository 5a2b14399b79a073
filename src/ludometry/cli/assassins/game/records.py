"""Looking at a game, keeping its clock, and copying it."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from ludometry import assassins
from ludometry.cli.assassins.game.reporting import note_recorded, reminders
from ludometry.cli.assassins.options import GameFile, Smtp
from ludometry.cli.bundles import bundled
from ludometry.cli.options import Json
from ludometry.cli.output import note_saved, print_blocks, print_json, remark, report_written, show
from ludometry.core.data import to_json
from ludometry.core.view import Block
from ludometry.core.words import counted, listed

app = Typer()


@app.command(rich_help_panel="Starting")
def roster(file: GameFile, as_json: Json = False) -> None:
    """List everyone's team, address and details, to check them.

    Example: ludometry assassins game roster spring.game
    """
    show(assassins.Game(file).roster(), as_json)


@app.command(rich_help_panel="Kills and claims")
def claims(
    file: GameFile,
    decided: Annotated[bool, Option("--all", help="List the decided ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List the players' reports that wait for a decision.

    Example: ludometry assassins game claims spring.game
    """
    show(assassins.Game(file).claims(decided=decided), as_json)


@app.command(rich_help_panel="The whole game")
@bundled
def tick(file: GameFile, *, smtp: Smtp, as_json: Json = False) -> None:
    """Do what has fallen due, and mail the news.

    Run it from a scheduler, as often as you like. It mails only if a mail server is given.

    Example: ludometry assassins game tick spring.game
    """
    game = assassins.Game(file)
    outcomes = game.tick()
    for outcome in outcomes:
        note_recorded(outcome)
    status = game.status()
    if not as_json:
        done = [block for outcome in outcomes for block in outcome.view()]
        state: list[Block] = [status.headline(), *status.alerts(), *reminders(game)]
        print_blocks([*(done or ["There was nothing to do."]), *state])
    if not smtp.host and (smtp.user or smtp.sender):
        remark("Warning: no mail is sent, since no server is named. Give one with --host.")
    mailing = game.mail(smtp.server()) if smtp.host else None
    if mailing:
        note_saved(f"The mail went: {counted(len(mailing.letters), 'message')}.")
    if as_json:
        events = to_json([outcome.event for outcome in outcomes])
        changed = list(dict.fromkeys(name for outcome in outcomes for name in outcome.changed))
        mail = to_json(mailing)
        print_json(status.to_dict() | {"events": events, "changed": changed, "mail": mail})
    elif mailing:
        print()
        print_blocks(mailing.view())


@app.command(rich_help_panel="Looking and taking back")
def status(file: GameFile, as_json: Json = False) -> None:
    """Show everyone's targets. This is for the umpire's eyes only.

    Example: ludometry assassins game status spring.game
    """
    game = assassins.Game(file)
    if as_json:
        print_json(game.status().to_dict())
    else:
        print_blocks([*game.status().view(), *reminders(game)])


@app.command(rich_help_panel="Looking and taking back")
def history(file: GameFile, as_json: Json = False) -> None:
    """List the events, with their numbers.

    Example: ludometry assassins game history spring.game
    """
    show(assassins.Game(file).history(), as_json)


@app.command(rich_help_panel="Looking and taking back")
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


@app.command(rich_help_panel="Looking and taking back")
def delete(
    file: GameFile,
    yes: Annotated[bool, Option("--yes", help="Do it, though it cannot be undone.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a game, with the backups that were made of it.

    Example: ludometry assassins game delete spring.game --yes
    """
    deleted = [str(path) for path in assassins.Game(file).delete(yes=yes)]
    return (
        print_json({"deleted": deleted})
        if as_json
        else print_blocks([f"Deleted {listed(deleted)}."])
    )
