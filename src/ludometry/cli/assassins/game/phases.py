"""What happens to the whole game, by the umpire's hand or by the clock."""

from typing import Annotated

from typer import Argument, Option, Typer

from ludometry import assassins
from ludometry.cli.assassins.game.reporting import caught_up, note_recorded, reminders, report
from ludometry.cli.assassins.options import GameFile, Smtp
from ludometry.cli.bundles import bundled
from ludometry.cli.options import Json
from ludometry.cli.output import note_saved, print_blocks, print_json, remark
from ludometry.core.view import Block
from ludometry.core.words import counted, listed
from ludometry.errors import InputError

app = Typer()

Whom = Annotated[
    list[str] | None, Argument(help="Only these players or teams. [default: the whole game]")
]
Until = Annotated[
    str | None, Option(metavar="TIME", help="When it ends by itself, as '2027-03-14 20:00'.")
]


@app.command()
def pause(file: GameFile, names: Whom = None, until: Until = None, as_json: Json = False) -> None:
    """Pause the game or some players. No kill counts.

    Example: ludometry assassins game pause spring.game --until "2027-03-15 08:00"
    """
    game = caught_up(file)
    report(game, game.pause(*names or (), until=until), as_json)


@app.command()
def resume(file: GameFile, names: Whom = None, as_json: Json = False) -> None:
    """End a pause. Deadlines move on by its length.

    Example: ludometry assassins game resume spring.game
    """
    game = caught_up(file)
    if not names and not (status := game.status()).paused:
        paused = [player.name for player in status.players if player.paused]
        if paused:
            raise InputError(f"the game is not paused. To resume {listed(paused)}, name them.")
    report(game, game.resume(*names or ()), as_json)


@app.command()
def purge(
    file: GameFile,
    until: Until = None,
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


@app.command("round")
def next_round(
    file: GameFile,
    quota: Annotated[
        int | None, Option(help="The kills needed in the new round. [default: the rules']")
    ] = None,
    ends: Annotated[
        str | None, Option(metavar="TIME", help="Give the present round this end, and go on.")
    ] = None,
    as_json: Json = False,
) -> None:
    """End the round now, and begin the next.

    Those short of its quota go out, and the rest get fresh targets.

    Example: ludometry assassins game round spring.game --quota 2
    """
    if ends and quota is not None:
        raise InputError("--quota is for a new round, and --ends for the present one. Give one.")
    game = caught_up(file)
    report(game, game.set_round_end(ends) if ends else game.next_round(quota=quota), as_json)


@app.command()
def reshuffle(file: GameFile, as_json: Json = False) -> None:
    """Draw new targets for everyone alive.

    Example: ludometry assassins game reshuffle spring.game
    """
    game = caught_up(file)
    report(game, game.reshuffle(), as_json)


@app.command()
def repair(file: GameFile, as_json: Json = False) -> None:
    """Under inherit, give a target to whoever has none.

    Example: ludometry assassins game repair paper.game
    """
    game = caught_up(file)
    report(game, game.repair(), as_json)


@app.command()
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
        events = [outcome.event.to_dict() for outcome in outcomes]
        changed = list(dict.fromkeys(name for outcome in outcomes for name in outcome.changed))
        mail = mailing.to_dict() if mailing else None
        print_json(status.to_dict() | {"events": events, "changed": changed, "mail": mail})
    elif mailing:
        print()
        print_blocks(mailing.view())


@app.command()
def end(
    file: GameFile,
    by_points: Annotated[bool, Option("--by-points", help="The most points win.")] = False,
    as_json: Json = False,
) -> None:
    """End the game now. The survivors share the win.

    Example: ludometry assassins game end spring.game --by-points
    """
    game = caught_up(file)
    report(game, game.end(by_points=by_points), as_json)
