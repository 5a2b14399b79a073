"""`ludometry map`: board-game maps."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from ludometry.cli.bundles import Without, bundled
from ludometry.cli.groups import command_group
from ludometry.cli.maps import generate, play, printing, questions, starts, trace, whatif
from ludometry.cli.maps.budgets import analysis_deadline, analyze_all, before_drawing
from ludometry.cli.maps.options import (
    FORMAT_HELP,
    GameName,
    MapName,
    Moving,
    Reading,
    Report,
    WithoutCosts,
    load_map,
)
from ludometry.cli.options import Budget, Json, PictureFile, writes
from ludometry.cli.output import (
    print_blocks,
    print_json,
    remark,
    report_written,
    save_picture,
    show,
    write_out,
)
from ludometry.core.limits import check_range
from ludometry.core.notices import gathering_notices, notify
from ludometry.core.view import Table
from ludometry.errors import InputError

app = command_group()
for commands in (starts, play, whatif, questions, trace, generate, printing):
    app.add_typer(commands.app)

_PICTURES_IN_A_REPORT = 6
_PICTURES_COMPARED = 2
_SHARE_FOR_PLAY = 0.2


@app.command("list")
def list_maps(as_json: Json = False) -> None:
    """List the built-in maps.

    Example: ludometry map list
    """
    from ludometry.maps.formats import read_map
    from ludometry.maps.formats.boards import BUILT_IN

    boards = {name: read_map(name) for name in BUILT_IN}
    rows = [(name, each.name, len(each.regions), len(each.pairs)) for name, each in boards.items()]
    columns = ("name", "title", "regions", "borders")
    if as_json:
        print_json({"maps": [dict(zip(columns, row, strict=True)) for row in rows]})
    else:
        headings = [column.title() for column in columns]
        print_blocks([Table(headings, [list(map(str, row)) for row in rows])])


@app.command()
@bundled
def analyze(
    name: MapName,
    report: Report = None,
    export: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write SVG, PNG and CSV files here.")
    ] = None,
    tickets: Annotated[
        str | None,
        Option(metavar="FILE", help="A table of two regions and points: find contested routes."),
    ] = None,
    picture: PictureFile = None,
    reach: Annotated[
        float | None,
        Option(metavar="DISTANCE", help="Count the regions within this. [default: two moves]"),
    ] = None,
    players: Annotated[
        int | None,
        Option(
            "--players",
            "-n",
            min=0,
            help="Add starts by play for so many to the report; 0 leaves them out.",
        ),
    ] = None,
    game: GameName = None,
    *,
    movement: Moving,
    reading: Reading,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Measure a map: what is central, what is in the way, and what stands out.

    The picture shows the traffic on each border, or with tickets, the contested routes.

    Example: ludometry map analyze cthulhu-wars-3p --report report.html
    """
    from ludometry import maps

    if players is not None and not report:
        raise InputError(
            "--players is for the --report. `map starts --players` finds starts.", field="players"
        )
    if game and not report:
        raise InputError(
            "--game is for the --report. `map playtest --game` plays one.", field="game"
        )
    board = load_map(name, reading)
    deck = None if tickets is None else maps.read_tickets(tickets, board, encoding=reading.encoding)
    panels = _PICTURES_IN_A_REPORT + (1 if deck else 0)
    # An export draws each panel twice, as SVG and as PNG.
    pictures = (panels if report else 0) + (2 * panels if export else 0) + (1 if picture else 0)
    deadline = analysis_deadline(budget)
    if report:
        from ludometry.maps.measures.report import prepare_report, report_page

        prepare_report(board)
    sections = []
    # Bonuses and starts are the signs of a game of conquest, and tickets of another game.
    is_conquest = deck is None and (any(board.continents.values()) or len(board.factions) > 1)
    if report and ((game or is_conquest) if players is None else players):
        from ludometry.maps.play.panels import SECONDS, play_sections

        seconds = min(SECONDS, _SHARE_FOR_PLAY * budget) if budget else SECONDS
        sections = list(
            play_sections(
                board, players, game=game, tickets=deck, movement=movement, budget=seconds
            )
        )
        pictures += sum(section.panel is not None for section in sections)
    deadline = before_drawing(deadline, [board], pictures)
    found = maps.analyze(
        board, movement=movement, tickets=deck, reach=reach, budget=deadline.remaining
    )
    if report:
        write_out(report, report_page(found, deadline, sections))
    if picture:
        from ludometry.maps.drawing.overlays import traffic_picture

        save_picture(traffic_picture(found.traffic), picture)
    if export:
        from ludometry.maps.measures.report import export_files

        export_files(found, export)
        remark(f"Wrote pictures and CSV tables to {export}.")
    show(found, as_json)


@app.command()
@bundled
def check(
    name: MapName,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    ignore: Annotated[
        list[str] | None, Option(metavar="KIND", help="Leave out this kind. May be repeated.")
    ] = None,
    *,
    movement: WithoutCosts,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Find what is broken. The exit status is 1 if there are errors.

    Example: ludometry map check examples/islands.yaml --ignore one_way_border
    """
    from ludometry import maps

    with gathering_notices() as notices:
        board = reading.read(name)
    for notice in notices:
        if notice.code != "faulty_map":  # The faults are listed below.
            notify(notice.text, notice.code)
    found = maps.check(board, movement=movement, ignore=ignore or ())
    show(replace(found, name=name), as_json)
    if found.errors or (strict and found.findings):
        raise Exit(1)


@app.command()
@bundled
def convert(
    name: MapName,
    output: Annotated[
        Path,
        Argument(
            callback=writes(),
            help="A name that ends in .yaml, .json, .csv, .graphml, .gexf, .map or .xml.",
        ),
    ],
    game: Annotated[
        Literal["conquest", "domination"] | None,
        Option("--format", case_sensitive=False, help="The game that a .map file is for."),
    ] = None,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Rename this region or continent. May be repeated."),
    ] = None,
    input_format: Annotated[str | None, Option(metavar="NAME", help=FORMAT_HELP)] = None,
    *,
    reading: Annotated[Reading, Without("format")],
    as_json: Json = False,
) -> None:
    """Write a map in another format.

    Example: ludometry map convert risk risk.graphml
    """
    from ludometry.maps import renamed, write_map

    board = load_map(name, replace(reading, format=input_format))
    if rename:
        if not all("=" in text for text in rename):
            raise InputError("give the old name and the new, as Siam=Thailand.", field="rename")
        board = renamed(board, dict(text.partition("=")[::2] for text in rename))
    write_map(board, output, format=game)
    report_written(output, as_json, regions=len(board.regions))


@app.command()
@bundled
def compare(
    names: Annotated[list[str], Argument(metavar="MAP...", help="Two to twelve maps.")],
    report: Report = None,
    picture: PictureFile = None,
    measure: Annotated[
        Literal["closeness", "betweenness"], Option(help="What the picture shows.")
    ] = "closeness",
    *,
    movement: Moving,
    reading: Annotated[Reading, Without("regions")],
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Put maps side by side, on one colour scale.

    Example: ludometry map compare cthulhu-wars-4p-53 cthulhu-wars-4p-35 --report both.html
    """
    from ludometry.maps.measures.comparison import Comparison

    check_range(len(names), 2, 12, "the number of maps", "names")
    boards = [load_map(name, reading) for name in names]
    pictures = (_PICTURES_COMPARED if report else 0) + (1 if picture else 0)
    deadline = before_drawing(analysis_deadline(budget), boards, pictures)
    found = Comparison(analyze_all(boards, movement, deadline))
    if report:
        from ludometry.maps.measures.report import comparison_page

        write_out(report, comparison_page(found))
    if picture:
        from ludometry.maps.drawing.overlays import measure_picture

        drawn = measure_picture(
            found.analyses, "mean_distance" if measure == "closeness" else "betweenness_normalised"
        )
        save_picture(drawn, picture)
    show(found, as_json)
