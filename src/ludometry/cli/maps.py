"""`ludometry map`: board-game maps."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludometry.cli.options import Encoding, Json
from ludometry.cli.output import command_group, print_blocks, print_json, remark, show
from ludometry.core.view import Table

app = command_group("What is central, blocking, broken or fair on a board-game map.")

MapName = Annotated[str, Argument(metavar="MAP", help="A map file, or a name from `map list`.")]


@app.command("list")
def list_maps(as_json: Json = False) -> None:
    """List the built-in maps.

    Example: ludometry map list
    """
    from ludometry.maps.formats import BUILT_IN, read_map

    boards = {name: read_map(name) for name in BUILT_IN}
    rows = [
        (name, each.name, len(each.regions), len(each.borders)) for name, each in boards.items()
    ]
    columns = ("name", "title", "regions", "borders")
    if as_json:
        print_json({"maps": [dict(zip(columns, row, strict=True)) for row in rows]})
    else:
        print_blocks([Table([*map(str.title, columns)], [[*map(str, row)] for row in rows])])


@app.command()
def analyze(
    name: MapName,
    two_way: Annotated[bool, Option("--two-way", help="Cross one-way borders both ways.")] = False,
    weighted: Annotated[bool, Option("--weighted", help="Use the borders' costs.")] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page with pictures.")
    ] = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Measure a map: neighbours, diameter, closeness and betweenness.

    Example: ludometry map analyze cthulhu-wars-3p --report report.html
    """
    from ludometry import maps
    from ludometry.files.writing import write_file

    found = maps.analyze(maps.read_map(name, encoding=encoding), two_way=two_way, weighted=weighted)
    if report:
        from ludometry.maps.drawing.report import report_page

        write_file(report, report_page(found))
        remark(f"Wrote {report}.")
    show(found, as_json)
