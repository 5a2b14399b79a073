"""`ludometry demo`: each tool answers a real question."""

from importlib import resources
from pathlib import Path
from typing import Annotated

from typer import Option

from ludometry.cli.output import print_blocks
from ludometry.core.view import Heading

TERMINAL = "ENERGY MUTTER WARNED ATRIUM SECOND CARVED FORCED HUNGRY DEPEND HEATED MIRROR STREAM"


def demo(
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for the files it writes.")
    ] = Path("ludometry-demo"),
) -> None:
    """Run all three tools on bundled input.

    Example: ludometry demo
    """
    from ludometry import assassins, hacking, maps
    from ludometry.assassins.drawing import design_picture
    from ludometry.files.source import Source
    from ludometry.files.writing import make_folder, write_file
    from ludometry.maps.measures.report import report_page
    from ludometry.maps.play import even_starts
    from ludometry.maps.play.chances import chances_table
    from ludometry.maps.play.panels import section_of

    make_folder(output)
    sheet = Source("signup.csv", (resources.files(__package__) / "samples/signup.csv").read_bytes())
    drawn = assassins.assign(assassins.read_roster(sheet), targets=2, seed=7)
    design_picture(drawn.design, drawn.seated()).save(output / "targets.svg")
    print_blocks(
        [Heading("1. Assassins: twelve people signed up. Who hunts whom?"), *drawn.view(), ""]
    )

    advice = hacking.solve(TERMINAL)
    print_blocks(
        [
            Heading("2. Fallout: twelve words and four attempts. Which comes first?"),
            *advice.view(),
            "",
        ]
    )

    board = maps.read_map("cthulhu-wars-3p")
    analysis = maps.analyze(board)
    print_blocks(
        [
            Heading("3. Maps: what is central in Cthulhu Wars, and what is in the way?"),
            *analysis.view(),
            "",
        ]
    )
    even = even_starts(board, 3, budget=2)
    page = report_page(analysis, sections=[section_of("Starts by play", even)])
    write_file(output / "map-report.html", page)
    print_blocks(
        [
            Heading("And from where do three players have equal chances?"),
            even.verdict(),
            chances_table(even.starts, even.playtest.levels),
            even.playtest.model,
            f"Open {output / 'map-report.html'} and {output / 'targets.svg'} in a browser.",
        ]
    )
