"""The umpire's word on single players."""

from typing import Annotated

from typer import Argument, Option, Typer

from ludometry import assassins
from ludometry.cli.assassins.game.reporting import caught_up, report
from ludometry.cli.assassins.options import GameFile, Names, assignments
from ludometry.cli.options import Json
from ludometry.cli.output import print_blocks, print_json
from ludometry.errors import InputError

app = Typer()

Details = Annotated[
    list[str] | None,
    Option("--detail", metavar="HEADING=TEXT", help="What their hunters see. Repeat it for more."),
]


def _details(given: list[str] | None) -> dict[str, str]:
    return assignments(given or (), "--detail", example="Address=4 Mill Lane")


@app.command()
def join(
    file: GameFile,
    name: str,
    email: Annotated[str, Option(help="Their email address.")] = "",
    phone: Annotated[str, Option(help="Their phone number, for the export.")] = "",
    pseudonym: Annotated[str, Option(help="Their name in public.")] = "",
    group: Annotated[str, Option(help="The house or class to keep them apart from.")] = "",
    team: Annotated[str, Option(help="The team that they play in, old or new.")] = "",
    police: Annotated[bool, Option("--police", help="They hunt only outlaws.")] = False,
    details: Details = None,
    as_json: Json = False,
) -> None:
    """Add a player, before the draw or after it.

    Example: ludometry assassins game join spring.game "Jane Eyre" --group Baker
    """
    answers = _details(details)
    game = caught_up(file)
    outcome = game.join(
        name,
        email=email,
        phone=phone,
        pseudonym=pseudonym,
        group=group,
        team=team,
        details=answers,
        police=police,
    )
    report(game, outcome, as_json)


@app.command()
def edit(
    file: GameFile,
    player: Annotated[str, Argument(metavar="NAME", help="A player or a team.")],
    name: Annotated[str | None, Option(metavar="NEW", help="Their right name.")] = None,
    email: Annotated[str | None, Option(metavar="ADDRESS", help="Their email address.")] = None,
    phone: Annotated[str | None, Option(help="Their phone number.")] = None,
    pseudonym: Annotated[str | None, Option(help="Their name in public.")] = None,
    team: Annotated[str | None, Option(help="The team to move to, or '' to play alone.")] = None,
    group: Annotated[str | None, Option(help="The house or class to keep apart from.")] = None,
    details: Details = None,
    new_code: Annotated[bool, Option("--new-code", help="Replace their kill code.")] = False,
    as_json: Json = False,
) -> None:
    """Correct a player. Their kills and targets stay.

    Example: ludometry assassins game edit spring.game "John Watson" --email watson@example.org
    """
    answers = _details(details)
    if {name, email, phone, pseudonym, team, group} == {None} and not (answers or new_code):
        raise InputError(
            "say what to change, with --name, --email, --phone, --pseudonym, --team, --group, "
            "--detail or --new-code."
        )
    game = caught_up(file)
    outcome = game.edit(
        player,
        name=name,
        email=email,
        phone=phone,
        pseudonym=pseudonym,
        team=team,
        group=group,
        details=answers,
        new_code=new_code,
    )
    report(game, outcome, as_json)


@app.command()
def merge(
    file: GameFile,
    name: Annotated[str, Argument(help="The entry to keep, with its link and its targets.")],
    copy: Annotated[str, Argument(help="The same person's other entry.")],
    as_json: Json = False,
) -> None:
    """Make one player of someone who signed up twice.

    Example: ludometry assassins game merge spring.game "Jane Eyre" "Jane Eyre (2)"
    """
    game = caught_up(file)
    report(game, game.merge(name, copy), as_json)


@app.command()
def remove(file: GameFile, names: Names, as_json: Json = False) -> None:
    """Take players out, with no credit to anyone.

    Example: ludometry assassins game remove spring.game "John Watson"
    """
    game = caught_up(file)
    report(game, game.remove(*names), as_json)


@app.command()
def revive(file: GameFile, names: Names, as_json: Json = False) -> None:
    """Bring players back. Their killers keep the credit.

    Example: ludometry assassins game revive spring.game "John Watson"
    """
    game = caught_up(file)
    report(game, game.revive(*names), as_json)


@app.command()
def deadline(
    file: GameFile,
    when: Annotated[
        str, Argument(help="A date, or a date and time, in the game's time zone. 'none' lifts it.")
    ],
    names: Annotated[list[str] | None, Argument(help="[default: everyone]")] = None,
    as_json: Json = False,
) -> None:
    """Move a deadline, or lift it.

    Example: ludometry assassins game deadline spring.game "2027-03-14 23:30" "Irene Adler"
    """
    game = caught_up(file)
    moment = None if when.lower() == "none" else when
    report(game, game.set_deadline(moment, *names or ()), as_json)


@app.command()
def overdue(
    file: GameFile,
    remove: Annotated[bool, Option("--remove", help="Remove them all, as one event.")] = False,
    as_json: Json = False,
) -> None:
    """List the players whose deadline has passed.

    Example: ludometry assassins game overdue spring.game --remove
    """
    game = caught_up(file) if remove else assassins.Game(file)
    status = game.status()
    late = [player for player in status.players if player.overdue]
    if remove and late:
        report(game, game.remove_overdue(), as_json)
    elif as_json:
        print_json(status.to_dict() | {"overdue": [player.name for player in late]})
    else:
        print_blocks([status.table(late) if late else "Nobody is overdue."])


@app.command()
def bounty(
    file: GameFile,
    names: Names,
    points: Annotated[int, Option(help="What their killer gets beyond the kill's point.")] = 1,
    as_json: Json = False,
) -> None:
    """Let anyone kill these players, for extra points.

    Example: ludometry assassins game bounty spring.game "James Moriarty" --points 2
    """
    game = caught_up(file)
    report(game, game.bounty(*names, points=points), as_json)


@app.command()
def wanted(file: GameFile, names: Names, as_json: Json = False) -> None:
    """Let anyone kill these players, the police included.

    Example: ludometry assassins game wanted spring.game "James Moriarty"
    """
    game = caught_up(file)
    report(game, game.wanted(*names), as_json)


@app.command()
def pardon(file: GameFile, names: Names, as_json: Json = False) -> None:
    """Take players off the wanted list, and lift any bounty.

    Example: ludometry assassins game pardon spring.game "James Moriarty"
    """
    game = caught_up(file)
    report(game, game.pardon(*names), as_json)
