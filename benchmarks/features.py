"""Every feature through the library, the command and the page, at its usual size and tenfold.

A command's time is processor time, also as a multiple of the quickest command's. Each is run twice:
"first" follows an empty cache of compiled code, as after `pip install`, so the first feature that
needs a kernel pays for it. The page's time is that of its request, on the clock.
`LUDOMETRY_FEATURES=word,word` keeps to the features whose names hold those words.
"""

import contextlib
import logging
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from scipy.spatial import KDTree

from benchmarks.harness import Line, timed
from benchmarks.maps import delaunay
from ludometry import assassins, hacking, maps
from ludometry.hacking.dictionary import frequencies
from ludometry.maps import play
from ludometry.maps.drawing.overlays import paths_picture

ROOT = Path(__file__).resolve().parents[1]
UNIT = "assassins score --players 25 --offsets 1,4,7"
SITE = "https://game.example.org"


@dataclass(frozen=True)
class Feature:
    """`aims` gives each size with its aim, in units. `command` has {n} for the size, and `page`
    gives an address and the options of its request. Both calls take the size."""

    name: str
    aims: dict[int, float | None]
    command: str
    library: Callable
    page: Callable | None = None


def roster(n):
    rows = (f"Player {at:05},p{at}@example.org,House {at % 7}" for at in range(n))
    return made(f"{n}.csv", lambda path: path.write_text("\n".join(["Name,Email,House", *rows])))


def game(n):
    def start(path):
        assassins.new_game(path, assassins.read_roster(roster(n)), preset="guild").set_site(SITE)

    return made(f"{n}.game", start)


def board(n):
    """Regions at random points, with the borders of their Voronoi cells, in continents of seven."""

    def write(path):
        points = 100 * n**0.5 * np.random.default_rng(1).random((n, 2))
        near = KDTree(points[: n // 7]).query(points)[1]
        plain, _ = delaunay(n)
        regions = tuple(
            replace(region, position=tuple(point), continent=f"C{continent}")
            for region, point, continent in zip(plain.regions, points.tolist(), near, strict=True)
        )
        bonuses = {f"C{at}": 3 for at in range(n // 7)}
        maps.write_map(replace(plain, regions=regions, continents=bonuses), path)

    return made(f"{n}.yaml", write)


def tickets(n):
    dice = random.Random(1)
    rows = (",".join(map(str, [*dice.sample(range(n), 2), 9])) for _ in range(n * 5 // 7))
    return made(
        f"{n}.tickets.csv", lambda path: path.write_text("\n".join(["From,To,Points", *rows]))
    )


def picture(n):
    def draw(path):
        side, dice = int(38 * n**0.5), np.random.default_rng(1)
        pixels = np.mgrid[:side, :side].reshape(2, -1).T
        cells = KDTree(side * dice.random((n, 2))).query(pixels)[1].reshape(side, side)
        colours = dice.integers(110, 250, (n, 3), np.uint8)[cells]
        colours[(cells != np.roll(cells, 2, 0)) | (cells != np.roll(cells, 2, 1))] = 20
        Image.fromarray(colours).save(path)

    return made(f"{n}.png", draw)


def words(n):
    pool = sorted(word for word, count in frequencies().items() if len(word) == 7 and count > 300)
    return " ".join(random.Random(1).sample(pool, n))


def made(name, write):
    if not (path := Path(name)).exists():
        write(path)
    return path


def read(n):
    return maps.read_map(board(n))


def new_game(n):
    path = Path(tempfile.mkdtemp(dir="."), "new.game")
    return assassins.new_game(path, assassins.read_roster(roster(n)), preset="guild")


def about_map(route, **more):
    return lambda n: (f"/api/maps/{route}", {"json": {"map": read(n).to_dict(), **more}})


def to_game(route, **asked):
    return lambda n: (f"/api/games/{game(n).stem}/{route}", {"json": asked})


def upload(route, field, file, **data):
    return lambda n: (route, {"files": {field: (file(n).name, file(n).read_bytes())}, "data": data})


BRIEF = {"budget": 2}
FEATURES = (
    Feature(
        "assign",
        {174: 3, 1740: None},
        "assassins assign {roster} --targets 3",
        lambda n: assassins.assign(assassins.read_roster(roster(n))),
    ),
    Feature(
        "deal",
        {24: 3, 240: 3},
        f"assassins deal {{roster}} --site {SITE}",
        lambda n: assassins.deal(assassins.read_roster(roster(n)), site=SITE),
    ),
    Feature(
        "game new",
        {203: 3, 2030: None},
        "assassins game new {fresh}.game {roster} --preset guild",
        new_game,
        upload("/api/games", "roster", roster, title="T", preset="guild"),
    ),
    Feature(
        "game reshuffle",
        {203: 3, 2030: None},
        "assassins game reshuffle {game}",
        lambda n: assassins.Game(game(n)).reshuffle(),
        to_game("events", kind="reshuffle"),
    ),
    Feature(
        "game cards",
        {150: 3, 1500: 5},
        "assassins game cards {game} -o {fresh}.pdf",
        lambda n: assassins.Game(game(n)).cards(file="cards.pdf"),
        to_game("cards"),
    ),
    Feature("advise", {136: 5, 1500: 10}, "assassins advise --players {n}", assassins.advise),
    Feature(
        "simulate",
        {150: 5, 1500: None, 15_000: None},
        "assassins simulate --players {n}",
        lambda n: assassins.simulate(assassins.circulant(n, [1, 12, 47]), games=10**6 // n),
        lambda n: ("/api/designs", {"json": {"players": n, "targets": 3}}),
    ),
    Feature(
        "hack solve", {14: 3, 140: None}, "hack solve {words}", lambda n: hacking.solve(words(n))
    ),
    Feature(
        "hack read",
        {1: 4},
        f"hack read {shlex.quote(str(ROOT / 'examples/terminal.jpg'))}",
        lambda _: hacking.read_screen(ROOT / "examples/terminal.jpg"),
    ),
    Feature(
        "map check",
        {42: 4, 420: 4},
        "map check {board}",
        lambda n: maps.check(read(n)),
        upload("/api/maps/read", "files", board),
    ),
    Feature(
        "map analyze",
        {42: 4, 420: 4, 4200: 4},
        "map analyze {board}",
        lambda n: maps.analyze(read(n)),
        about_map("analyze"),
    ),
    Feature(
        "map analyze, tickets",
        {420: 8, 4200: 8},
        "map analyze {board} --tickets {tickets}",
        lambda n: maps.analyze(it := read(n), tickets=maps.read_tickets(tickets(n), it)),
    ),
    Feature(
        "map report, no games",
        {42: 8, 420: 15},
        "map analyze {board} --report {fresh}.html --players 0",
        lambda n: maps.analyze(read(n)).to_html(),
        about_map("export", format="html"),
    ),
    Feature(
        "map paths, SVG",
        {42: 5, 420: 5},
        "map paths {board} 1 --picture {fresh}.svg",
        lambda n: maps.paths_from(read(n), "1").to_svg(),
    ),
    Feature(
        "map paths, PNG",
        {42: 5, 420: 5},
        "map paths {board} 1 --picture {fresh}.png",
        lambda n: paths_picture(maps.paths_from(read(n), "1")).render("png"),
    ),
    Feature(
        "map starts",
        {42: 4, 420: None},
        "map starts {board} --players 4",
        lambda n: maps.fairest_starts(read(n), 4),
        about_map("starts", players=4),
    ),
    Feature(
        "map print",
        {42: None, 420: None},
        "map print {board} -o {fresh}.pdf",
        lambda n: maps.print_map(read(n)),
        about_map("print"),
    ),
    Feature(
        "map playtest, 2 s of games",
        {42: None, 420: None},
        "map playtest {board} --budget 2",
        lambda n: play.playtest(read(n), **BRIEF),
        about_map("playtest", **BRIEF),
    ),
    Feature(
        "map balance, 2 s of games",
        {42: None, 420: None},
        "map balance {board} --starts 1,2,3 --budget 2",
        lambda n: play.balance(read(n), ["1", "2", "3"], **BRIEF),
        about_map("balance", starts=["1", "2", "3"], **BRIEF),
    ),
    Feature(
        "map generate, 2 s of games",
        {20: None, 200: None},
        "map generate --regions {n} --seed 1 --budget 2 -o {fresh}.yaml",
        lambda n: maps.generate_map(maps.Geography(regions=n), seed=1, **BRIEF),
        lambda n: ("/api/maps/generate", {"json": {"geography": {"regions": n}, **BRIEF}}),
    ),
    Feature(
        "map trace",
        {42: None, 420: None, 4200: 25},
        "map trace {picture}",
        lambda n: maps.trace_map(picture(n)),
        upload("/api/maps/read", "files", picture),
    ),
)


class _Inputs(dict):
    """Makes each file that a command names."""

    def __missing__(self, name):
        return f"out-{time.time_ns()}" if name == "fresh" else globals()[name](self["n"])


def run(command, size=0):
    """Give a command's processor time, with that of any processes that it starts."""
    arguments = shlex.split(command.format_map(_Inputs(n=size)))
    environment = os.environ | {"NUMBA_CACHE_DIR": "compiled", "PYTHONDONTWRITEBYTECODE": ""}
    before = sum(psutil.Process().cpu_times()[2:4])
    done = subprocess.run(
        [sys.executable, "-m", "ludometry", *arguments], env=environment, capture_output=True
    )
    assert done.returncode < 2, done.stderr.decode()
    return sum(psutil.Process().cpu_times()[2:4]) - before


def on_the_page(server, feature, size):
    if not feature.page:
        return ""
    from serving import UMPIRE

    route, request = feature.page(size)
    (first, reply), (later, _) = (
        timed(lambda: server.post(route, headers=UMPIRE, **request)) for _ in range(2)
    )
    return f"; page {later:.2f} s (first {first:.2f})" if reply.is_success else "; past its limit"


def table():
    sys.path.insert(0, str(ROOT / "tests"))
    from serving import serving

    logging.disable()
    wanted = os.environ.get("LUDOMETRY_FEATURES", "").split(",")
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        serving(Path(folder)) as server,
    ):
        for feature in (it for it in FEATURES if any(word in it.name for word in wanted)):
            for size, aim in feature.aims.items():
                first, later = (run(feature.command, size) for _ in range(2))
                if later < 2:  # A short time is as noisy as the unit's, so it too is a best of two.
                    later = min(later, run(feature.command, size))
                times = later / min(run(UNIT) for _ in range(2))
                cold, warm = (timed(lambda: feature.library(size))[0] for _ in range(2))  # noqa: B023
                yield Line(
                    f"{feature.name}, {size:,}",
                    f"command {later:.2f} s, {times:.1f}x (first {first:.2f})",
                    f"library {warm:.2f} s (first {cold:.2f}){on_the_page(server, feature, size)}",
                    f"{aim}x" if aim else "",
                    times <= aim if aim else None,
                )


ALL = {table: None}
