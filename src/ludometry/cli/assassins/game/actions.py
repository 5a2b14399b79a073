"""The umpire's actions. All but three get their command from their declaration in `Game`."""

import inspect
from typing import Annotated, Any

from typer import Option, Typer

from ludometry.assassins.game.actions import ACTIONS, Action
from ludometry.assassins.game.game import Game
from ludometry.cli.assassins.game.reporting import caught_up, report
from ludometry.cli.assassins.options import GameFile, assignments
from ludometry.cli.bundles import for_typer, give_signature, takes_pairs
from ludometry.cli.options import Json
from ludometry.cli.output import print_blocks, print_json
from ludometry.errors import InputError

app = Typer()

# The library names no flags, so its examples have only arguments.
_OPTIONS_IN_EXAMPLES = {"edit": "--email watson@example.org", "forget": "--yes", "erase": "--yes"}


def _add_command(action: Action) -> None:
    def command(file: GameFile, as_json: Json = False, **values: Any) -> None:
        for each in filter(takes_pairs, action.parameters):
            given = values[each.name] or ()
            values[each.name] = assignments(given, "--detail", example="Address=4 Mill Lane")
        # Catching up would put a later event in the way of an undo.
        game = Game(file) if action.kind == "undo" else caught_up(file)
        report(game, action.apply(game, values), as_json)

    file, as_json, _ = inspect.signature(command).parameters.values()
    give_signature(command, [file, *map(for_typer, action.parameters), as_json])
    name = action.kind.replace("_", "-")
    words = f"{action.example} {_OPTIONS_IN_EXAMPLES.get(action.kind, '')}".strip()
    example = f"Example: ludometry assassins game {name} spring.game {words}"
    summary = f"{inspect.getdoc(action.method)}\n\n{example.strip()}"
    app.command(name, help=summary, rich_help_panel=action.topic)(command)


for _action in ACTIONS.values():
    if _action.topic:
        _add_command(_action)


@app.command(rich_help_panel="Starting")
def sign_up(
    file: GameFile,
    close: Annotated[bool, Option("--close", help="Close it. The draw does so too.")] = False,
    as_json: Json = False,
) -> None:
    """Open or close the game's sign-up page.

    Example: ludometry assassins game sign-up spring.game --close
    """
    game = caught_up(file)
    report(game, game.take_sign_ups(not close), as_json)


@app.command(rich_help_panel="Players")
def overdue(
    file: GameFile,
    remove: Annotated[bool, Option("--remove", help="Remove them all, as one event.")] = False,
    as_json: Json = False,
) -> None:
    """List the players whose deadline has passed.

    Example: ludometry assassins game overdue spring.game --remove
    """
    game = caught_up(file) if remove else Game(file)
    status = game.status()
    late = [player for player in status.players if player.overdue]
    if remove and late:
        report(game, game.remove_overdue(), as_json)
    elif as_json:
        print_json(status.to_dict() | {"overdue": [player.name for player in late]})
    else:
        print_blocks([status.table(late) if late else "Nobody is overdue."])


@app.command(rich_help_panel="The whole game")
def purge(
    file: GameFile,
    until: Annotated[
        str | None, Option(metavar="TIME", help="When it ends by itself, as '2027-03-14 20:00'.")
    ] = None,
    end: Annotated[bool, Option("--end", help="End the purge now.")] = False,
    as_json: Json = False,
) -> None:
    """Let anyone kill anyone but a teammate.

    Example: ludometry assassins game purge spring.game --until "2027-03-14 20:00"
    """
    if end and until:
        raise InputError("give --end to end the purge now, or --until to end it later.")
    game = caught_up(file)
    report(game, game.end_purge() if end else game.purge(until=until), as_json)
