"""`ludometry demo`: each tool answers a real question."""

from importlib import resources
from pathlib import Path
from typing import Annotated

from typer import Option

from ludometry.cli.output import print_blocks
from ludometry.core.view import Block, Heading, Table
from ludometry.files.source import Source
from ludometry.files.writing import make_folder, write_file

TERMINAL = "ENERGY MUTTER WARNED ATRIUM SECOND CARVED FORCED HUNGRY DEPEND HEATED MIRROR STREAM"
_FILES = {
    "cards.pdf": "The dealt cards, to cut and fold",
    "targets.svg": "Who hunts whom in the umpire's draw",
    "map-report.html": "Cthulhu Wars: whether it is fair, what is most wrong, and what helps",
    "board.pdf": "The new board, to play on",
    "board.yaml": "The same board, as a map file",
    "my_game.py": "The explorers' game, to change",
}


def _sample(name: str) -> Source:
    return Source(name, (resources.files(__package__) / "samples" / name).read_bytes())


def _assassins(folder: Path) -> list[Block]:
    from ludometry import assassins

    roster = assassins.read_roster(_sample("signup.csv"))
    dealt, drawn = assassins.deal(roster), assassins.assign(roster, targets=2, seed=7)
    write_file(folder / "cards.pdf", dealt.to_pdf())
    write_file(folder / "targets.svg", drawn.to_svg())
    return [
        Heading("1. Assassins: twelve people signed up, and the host plays too"),
        f"{dealt} Nobody has seen a target. They are in cards.pdf.",
        "With an umpire, who may see them all, a draw looks like this.",
        *drawn.view(),
    ]


def _terminal(_: Path) -> list[Block]:
    from ludometry import hacking

    heading = Heading("2. Fallout: twelve words and four attempts. Which comes first?")
    return [heading, *hacking.solve(TERMINAL).view()]


def _known_map(folder: Path) -> list[Block]:
    from ludometry import maps
    from ludometry.maps.measures.highlights import sentences
    from ludometry.maps.measures.report import report_page
    from ludometry.maps.play.panels import play_sections

    analysis = maps.analyze(maps.read_map("cthulhu-wars-3p"))
    sections = list(play_sections(analysis.map, 3, budget=1))
    write_file(folder / "map-report.html", report_page(analysis, sections=sections))
    return [
        Heading("3. Maps: what is central in Cthulhu Wars, and what is in the way?"),
        *analysis.summary(),
        "\n".join(f"{topic}: {text}" for topic, text in sentences(analysis)[:4]),
    ]


def _new_map(folder: Path) -> list[Block]:
    from ludometry import maps

    made = maps.generate_map(maps.Geography(regions=32, players=4), seed=1, budget=8)
    maps.write_map(made.map, folder / "board.yaml")
    write_file(folder / "board.pdf", maps.print_map(made.map))
    heading = Heading("4. A new board for four, made even by simulated games of conquest")
    return [heading, *made.view()[:2]]


def _own_game(folder: Path) -> list[Block]:
    from ludometry import maps
    from ludometry.maps.play import playtest

    if not (game := folder / "my_game.py").exists():  # Its reader was asked to change it.
        write_file(game, _sample(game.name).data)
    played = playtest(maps.read_map(folder / "board.yaml"), game=game, games=2000)
    heading = Heading("5. A game of one's own, in ten lines of Python. Is that board fair for it?")
    return [heading, played.verdict(), f"To get a board that is, give map generate --game {game}."]


def demo(
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for the files it writes.")
    ] = Path("ludometry-demo"),
) -> None:
    """Run all three tools on bundled input.

    Example: ludometry demo
    """
    make_folder(output)
    for part in (_assassins, _terminal, _known_map, _new_map, _own_game):
        print_blocks([*part(output), ""])
    print_blocks(
        [Heading(f"Open these, in {output}"), Table(("File", "What it is"), [*_FILES.items()])]
    )
