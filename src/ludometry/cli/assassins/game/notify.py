"""Telling the players, and the world."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ludometry import assassins
from ludometry.cli.assassins.game.reporting import as_it_stands
from ludometry.cli.assassins.options import GameFile, Paper, Smtp
from ludometry.cli.bundles import bundled
from ludometry.cli.options import Fonts, Json, writes
from ludometry.cli.output import (
    note_saved,
    print_blocks,
    print_json,
    remark,
    report_written,
    show,
    write_out,
)
from ludometry.core.words import counted
from ludometry.errors import InputError

app = Typer()

Names = Annotated[list[str] | None, Argument(help="Only these players. [default: all alive]")]
Changed = Annotated[bool, Option("--changed", help="Only those with news since the last time.")]


def _warn_of_other_ending(output: Path, kind: str, *endings: str) -> None:
    if output.suffix and output.suffix.lower() not in endings:
        remark(f"Warning: {output} holds {kind}. End its name in {endings[0]}, so that it opens.")


@app.command(rich_help_panel="Telling players")
def cards(
    file: GameFile,
    names: Names = None,
    output: Annotated[
        Path, Option("--output", "-o", callback=writes("pdf"), help="The PDF to write.")
    ] = Path("cards.pdf"),
    changed: Changed = False,
    paper: Paper = "a4",
    fonts: Fonts = None,
    as_json: Json = False,
) -> None:
    """Write cards that fold to hide the targets and the kill code.

    Example: ludometry assassins game cards spring.game -o cards.pdf
    """
    made = as_it_stands(file).cards(
        *names or (), file=output, changed=changed, paper=paper, fonts=fonts or ()
    )
    report_written(output, as_json, players=made.players)


@app.command(rich_help_panel="Telling players")
def export(
    file: GameFile,
    names: Names = None,
    output: Annotated[
        Path, Option("--output", "-o", callback=writes(), help="The CSV to write.")
    ] = Path("targets.csv"),
    changed: Changed = False,
    as_json: Json = False,
) -> None:
    """Write targets, codes and deadlines as a CSV for a mail merge.

    Example: ludometry assassins game export spring.game -o targets.csv --changed
    """
    made = as_it_stands(file).mail_merge(*names or (), file=output, changed=changed)
    _warn_of_other_ending(output, "CSV", ".csv", ".txt")
    report_written(output, as_json, players=made.players)


@app.command(rich_help_panel="Telling players")
@bundled
def mail(
    file: GameFile,
    *,
    smtp: Smtp,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the messages and send nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Mail those who have news since they were last mailed.

    Example: ludometry assassins game mail spring.game --dry-run
    """
    if not (smtp.host or dry_run):
        raise InputError("name the mail server with --host, or give --dry-run.")
    mailing = as_it_stands(file).mail(None if dry_run else smtp.server())
    if not dry_run:
        note_saved(f"The mail went: {counted(len(mailing.letters), 'message')}.")
    show(mailing, as_json)


@app.command(rich_help_panel="Telling players")
def link(
    file: GameFile,
    name: Annotated[str | None, Argument(help="The player.")] = None,
    umpires: Annotated[
        bool, Option("--umpires", help="The link that opens this one game to its umpires.")
    ] = False,
    site: Annotated[
        str, Option(metavar="URL", help="The server's address. It is kept, for cards and mail too.")
    ] = "",
    replace: Annotated[
        bool, Option("--replace", help="Make a new link; the old one stops working.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show or replace a player's private link, or the umpires'.

    --site alone moves the game to another address.

    Example: ludometry assassins game link spring.game "Irene Adler" --site https://game.example.org
    """
    is_move = bool(site) and not (name or umpires or replace)
    if umpires == (name is not None) and not is_move:
        raise InputError("name one player, or give --umpires with no name.")
    game = assassins.Game(file)
    if site:
        game.set_site(site)
        note_saved("The server's address was kept.")
    if is_move:
        moved = f"The players' links now start with {game.site()}."
        return print_json({"address": game.site()}) if as_json else print_blocks([moved])
    found = game.umpires_link(replace=replace) if name is None else game.link(name, replace=replace)
    if replace:
        note_saved("The link was replaced.")
    return print_json({"link": found}) if as_json else print_blocks([found])


@app.command(rich_help_panel="Telling players")
def results(
    file: GameFile,
    output: Annotated[
        Path | None, Option("--output", "-o", callback=writes(), help="Write a page to share.")
    ] = None,
    real_names: Annotated[
        bool | None,
        Option("--real-names/--pseudonyms", help="[default: as on the public page]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the leaderboard, or write a page to share.

    The page has the tree of kills and a timeline too. No target is shown.

    Example: ludometry assassins game results spring.game -o results.html
    """
    found = assassins.Game(file).results(real_names=real_names)
    if output:
        write_out(output, found.to_html())
        _warn_of_other_ending(output, "HTML", ".html", ".htm")
    show(found, as_json)


@app.command(rich_help_panel="Telling players")
def reveal(
    file: GameFile,
    output: Annotated[
        Path, Option("--output", "-o", callback=writes(), help="The proof to write.")
    ] = Path("proof.json"),
    early: Annotated[
        bool, Option("--early", help="Reveal it though the game has no winner.")
    ] = False,
    player: Annotated[
        str | None,
        Option(metavar="NAME", help="Write their own copy, which names them and their targets."),
    ] = None,
    real_names: Annotated[bool, Option("--real-names", help="Name everyone in it.")] = False,
    as_json: Json = False,
) -> None:
    """Write the proof with which anyone can check the draw. It names nobody.

    Example: ludometry assassins game reveal fair.game -o proof.json
    """
    from ludometry.files.writing import write_file

    proof = assassins.Game(file).proof(early=early, player=player, real_names=real_names)
    write_file(output, json.dumps(proof, ensure_ascii=False))
    report_written(output, as_json)
