"""A map as a file, and its report."""

import json
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, BaseModel, Field

from ludometry import maps
from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed
from ludometry.errors import LudometryError
from ludometry.files.archives import zipped
from ludometry.files.source import Source
from ludometry.maps.drawing.overlays import starts_picture
from ludometry.maps.fairness.starts import Measure, faction_starts
from ludometry.maps.formats import WRITERS
from ludometry.maps.formats.games.conquest import with_lines_renamed
from ludometry.maps.formats.games.writing import as_stem, dot_map, game_of, game_xml
from ludometry.maps.measures.report import Panel, Section, report_page
from ludometry.maps.measures.verdict import Verdict
from ludometry.maps.model import Finding, FormerNames
from ludometry.web.routes.maps.requests import SECONDS, Question
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import worded_notices

router = APIRouter()
Format = Literal[
    "yaml", "json", "csv", "graphml", "gexf", "html", "conquest", "domination", "triplea"
]
_ENDINGS = {"conquest": "map", "domination": "map", "triplea": "xml"}


class Renames(BaseModel):
    """What was renamed since the map was read from the game's own file."""

    regions: Annotated[dict[str, str], Field(description="The old names, by the new.")] = {}
    continents: dict[str, str] = {}
    lines: Annotated[dict[int, str], Field(description="The new names of `namesakes`.")] = {}


class Export(Question):
    format: Format = "yaml"
    original: Annotated[
        Base64Bytes, Field(description="The game's own file, as `read` gave it, to write into.")
    ] = b""
    companions: Annotated[
        dict[str, Base64Bytes], Field(max_length=32, description="As `read` gave them.")
    ] = {}
    renames: Renames = Renames()
    findings: Annotated[
        list[Finding], Field(description="For the report: the faults of the map's file.")
    ] = []
    factions: Annotated[list[str], Field(description="For the report: whose shares, or all.")] = []
    by: Measure = "regions"
    opening: Annotated[
        Verdict | None, Field(description="For the report: as a question of play gave it.")
    ] = None


@router.post(
    "/export", **giving_files("yaml", "json", "csv", "graphml", "gexf", "html", "map", "xml", "zip")
)
def export(asked: Export) -> Response:
    """Give the map as a file, or its report as "html".

    If a game needs new cards, pictures or text files with it, all come as a zip.
    The header `Notices` lists, as JSON, what the format could not hold.
    """
    with gathering_notices() as notices:
        reply = download(_report(asked), "map.html") if asked.format == "html" else _file(asked)
    reply.headers["notices"] = json.dumps(worded_notices(notices))
    return reply


def _file(asked: Export) -> Response:
    board = asked.board()
    if asked.format in WRITERS:
        return download(WRITERS[asked.format](board), f"map.{asked.format}")
    if asked.original:
        former = FormerNames(asked.renames.regions, asked.renames.continents)
        board = replace(board, original=_original(asked), former_names=former)
    stem, ending = as_stem(board.name), _ENDINGS[asked.format]
    files = game_xml(board) if asked.format == "triplea" else dot_map(board, stem, asked.format)
    if not files.companions:
        return download(files.content, f"map.{ending}")
    notify(f"The zip also holds {listed(files.companions, most=20)}, which the game needs with it.")
    return download(zipped({f"{stem}.{ending}": files.content, **files.companions}), "map.zip")


def _original(asked: Export) -> Source:
    companions = tuple(Source(name, data) for name, data in asked.companions.items())
    original = Source("the original", asked.original, sent_with=companions)
    if asked.renames.lines and game_of(original) == "conquest":
        return with_lines_renamed(original, asked.renames.lines)
    return original


def _report(asked: Export) -> str:
    board = asked.board()
    board = replace(board, file_findings=(*asked.findings, *board.file_findings))
    faults = maps.check(board, movement=asked.movement)
    sections = [_shares(asked, board)] if len(board.factions) > 1 else []
    return report_page(asked.analysis(board), None, sections, faults, asked.opening)


def _shares(asked: Export, board: maps.Map) -> Section:
    try:
        shares, *_ = faction_starts(
            board, asked.factions, by=asked.by, movement=asked.movement, budget=SECONDS
        )
    except LudometryError as error:
        return Section("Starts", f"Not shared out: {error}")
    summary, *details = shares.view()
    panel = Panel("Starts", str(summary), starts_picture(shares), tuple(details))
    fair = (
        f"Not known, as no games were played, but each start is the nearest to between "
        f"{float(min(shares.shares)):,.4g} and {float(max(shares.shares)):,.4g} "
        f"{'regions' if shares.by == 'regions' else 'in value'}."
    )
    if not shares.spread:
        fair = "Not known, as no games were played, but each start is nearest to an equal share."
    return Section("Starts", str(summary), panel, Verdict(fair))
