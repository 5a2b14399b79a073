"""`ludometry map print`: a board to play on."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, Typer

from ludometry.cli.bundles import bundled
from ludometry.cli.maps.options import MapName, Reading, Starts, starts_in
from ludometry.cli.options import Fonts, Json, writes
from ludometry.cli.output import report_written
from ludometry.errors import InputError

app = Typer()


@app.command("print")
@bundled
def print_board(
    name: MapName,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            callback=writes("pdf", "svg", "png"),
            metavar="PDF",
            help="Where to write the board. An .svg or .png is one picture of it.",
        ),
    ],
    paper: Annotated[
        str, Option(metavar="NAME", help="A0 to A4, Letter, Legal or Tabloid.")
    ] = "A4",
    sheets: Annotated[
        str | None,
        Option(metavar="3x2", help="Sheets across and down. By default, the fewest that will do."),
    ] = None,
    cards: Annotated[bool, Option("--cards", help="Add a card for each region.")] = False,
    starts: Starts = None,
    style: Annotated[
        Literal["regions", "network"] | None,
        Option(help="Draw regions that touch, or discs that routes join."),
    ] = None,
    fonts: Fonts = None,
    *,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Make a PDF of the board to play on.

    Example: ludometry map print risk --sheets 2x2 --cards -o risk.pdf
    """
    from ludometry import maps
    from ludometry.files.writing import write_file

    is_pdf = output.suffix.lower() == ".pdf"
    if not is_pdf and (sheets or cards or fonts):
        raise InputError("sheets, cards and fonts need a PDF. End the file's name with .pdf.")
    board = reading.read(name)
    homes, fonts = starts_in(board, starts), fonts or []
    if is_pdf:
        pdf = maps.print_map(
            board, paper=paper, sheets=sheets, cards=cards, starts=homes, style=style, fonts=fonts
        )
        write_file(output, pdf)
    else:
        maps.board_picture(maps.plan_of(board, style), starts=homes).save(output)
    report_written(output, as_json)
