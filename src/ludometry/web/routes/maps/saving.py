"""A map as a file, and its report."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field

from ludometry import maps
from ludometry.core.notices import gathering_notices
from ludometry.errors import LudometryError
from ludometry.files.source import Source
from ludometry.maps.drawing.overlays import starts_picture
from ludometry.maps.fairness.shares import Measure
from ludometry.maps.fairness.starts import faction_starts
from ludometry.maps.formats import WRITERS
from ludometry.maps.formats.games.writing import dot_map, game_xml
from ludometry.maps.measures.report import Panel, Section, report_page
from ludometry.maps.model import Finding
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.asking import SECONDS, Question
from ludometry.web.routes.maps.play import PlaytestSettings
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import worded_notices

router = APIRouter()
Format = Literal[
    "yaml", "json", "csv", "graphml", "gexf", "html", "conquest", "domination", "triplea"
]
_ENDINGS = {"conquest": "map", "domination": "map", "triplea": "xml"}


class Export(Question):
    format: Format = "yaml"
    original: Annotated[
        Base64Bytes, Field(description="The game's own file, as `read` gave it, to write into.")
    ] = b""
    findings: Annotated[
        list[replies.Finding], Field(description="For the report: the faults of the map's file.")
    ] = []
    factions: Annotated[list[str], Field(description="For the report: whose shares, or all.")] = []
    by: Measure = "regions"
    playtest: Annotated[PlaytestSettings | None, Field(description="For the report.")] = None


@router.post(
    "/export", **giving_files("yaml", "json", "csv", "graphml", "gexf", "html", "map", "xml")
)
def export(asked: Export) -> Response:
    """Give the map as a file, or its report as "html".

    The header `Notices` lists, as JSON, what the format could not hold.
    """
    with gathering_notices() as notices:
        content = _report(asked) if asked.format == "html" else _file(asked)
    reply = download(content, f"map.{_ENDINGS.get(asked.format, asked.format)}")
    reply.headers["notices"] = json.dumps(worded_notices(notices))
    return reply


def _file(asked: Export) -> str | bytes:
    board = asked.board()
    if asked.original:
        board = replace(board, original=Source("the original", asked.original))
    if asked.format in WRITERS:
        return WRITERS[asked.format](board)
    if asked.format == "triplea":
        return game_xml(board)
    return dot_map(board, board.name, asked.format)


def _report(asked: Export) -> str:
    board = asked.board()
    of_the_file = (
        Finding(each.kind, each.severity, tuple(each.regions), each.message, each.line)
        for each in asked.findings
    )
    board = replace(board, file_findings=(*of_the_file, *board.file_findings))
    faults = maps.check(board, movement=asked.moves())
    return report_page(asked.analysis(board), sections=list(_sections(asked, board)), faults=faults)


def _sections(asked: Export, board: maps.Map) -> Iterator[Section]:
    if len(board.factions) > 1:
        yield _shares(asked, board)
    if asked.playtest:
        from ludometry.maps.play.panels import section_of

        yield section_of("Playtest", asked.playtest.played(board, asked.moves()))


def _shares(asked: Export, board: maps.Map) -> Section:
    try:
        shares, *_ = faction_starts(
            board, asked.factions, by=asked.by, movement=asked.moves(), budget=SECONDS
        )
    except LudometryError as error:
        return Section("Starts", f"Not shared out: {error}")
    summary, *details = shares.view()
    panel = Panel("Starts", str(summary), starts_picture(shares), tuple(details))
    return Section("Starts", str(summary), panel)
