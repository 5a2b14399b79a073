"""Helpers that several test modules share."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import typer

from ludometry.cli import app
from ludometry.files.source import Source
from ludometry.maps import Border, Map, Region
from ludometry.maps.model import Canal, Coast, Unit

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
AWKWARD_NAMES = ["{Zoë}", "[bold]", "<b>", "=1+1", "$x_1$", 'O"Neil & Co', "_Анна", "李雷"]


def source(content, name="input.txt"):
    return Source(name, content if isinstance(content, bytes) else content.encode())


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def saved_forms(rows):
    """One table in the ways that people save it."""

    def text(rows, **dialect):
        out = io.StringIO()
        csv.writer(out, **dialect).writerows(rows)
        return out.getvalue()

    plain = text(rows)
    titled = [["Spring 2027"], [], *rows]
    return {
        **{
            name: plain.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")
        },
        **{name: plain.encode(name) for name in ("cp1252", "mac_roman", "cp850")},
        "cr": text(rows, lineterminator="\r").encode(),
        "semicolons": text(rows, delimiter=";").encode(),
        "hint": ("sep=;\n" + text(rows, delimiter=";")).encode(),
        "tabs": text(rows, delimiter="\t").encode(),
        "quoted": text(rows, quoting=csv.QUOTE_ALL).encode(),
        "title": text(titled).encode(),
        "gaps": text([line for row in rows for line in (row, [""] * len(row))]).encode(),
        "padded": text([["", *(f" {cell}\u00a0" for cell in row), ""] for row in rows]).encode(),
        "shouting": text([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
        "xlsx": workbook(rows),
        "xlsx with notes": workbook([["Read me"]], titled),
    }


def map_of(graph):
    """Make a map from a NetworkX graph by the shortest route."""
    borders = [
        Border(str(a), str(b), cost, one_way=graph.is_directed())
        for a, b, cost in graph.edges(data="weight", default=1)
    ]
    return Map("test", tuple(Region(str(node)) for node in graph), tuple(borders))


_NAMES = [*AWKWARD_NAMES, "No", "007", "null", "a: b, c", "# 1"]
RICH_MAP = Map(
    "Odd",
    tuple(
        Region(name, (at, 0.5), "~", "water", "F", (((0, 0), (1, 0), (0, 1.5)),))
        for at, name in enumerate(_NAMES)
    ),
    (Border("No", "007", 2.5, "ferry", True), Border("null", "a: b, c"), Border("<b>", "=1+1")),
    {"~": 2, "Empty": None},
    wraps=True,
)
FULL_MAP = Map(
    "Every key",
    (
        Region(
            "Cape",
            position=(0, 0.5),
            continent="West",
            also_in=("Ports",),
            terrain="coast",
            start="Red",
            shape=(((0, 0), (1, 0), (0, 1.5)),),
            value=2.5,
            owner="Red",
            coasts=(Coast("north", ("Bay", "Horn (east)")), Coast("south", ("Gulf",))),
        ),
        Region("Horn", (2, 0), "West", value=0, coasts=(Coast("east", ("Cape (north)",)),)),
        Region("Bay", (1, -2), terrain="water"),
        Region("Gulf", (-1, 2), terrain="water"),
        Region("Peak", (3, 2), impassable=True),
    ),
    (
        *(Border("Cape", other) for other in ("Horn", "Bay", "Gulf")),
        *(Border("Bay", "Gulf", 2, "ferry"),) * 2,
        Border("Peak", "Horn", one_way=True),
    ),
    {"West": 2, "Ports": None},
    wraps=True,
    units={
        "army": Unit(),
        "fleet": Unit(("water", "coast"), ("plain", "ferry"), {"coast": 1.5}, keeps_to_coasts=True),
    },
    canals={"Cut": Canal(("Bay", "Gulf"), ("Cape", "Horn"))},
)


def commands(group=None, path=""):
    group = group or typer.main.get_command(app)
    for name in list(group.commands):
        _, command, _ = group.resolve_command(typer.Context(group), [name])
        if hasattr(command, "commands"):
            yield from commands(command, f"{path}{name} ")
        else:
            yield path + name, command
