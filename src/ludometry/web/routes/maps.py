"""The API for maps. It keeps nothing: each request brings its map, in our format as JSON.

These routes run inside workers.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field

from ludometry import maps
from ludometry.core.limits import check_limit
from ludometry.errors import InputError
from ludometry.files.images import is_picture
from ludometry.files.source import Source
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.fairness.shares import Measure
from ludometry.maps.fairness.starts import faction_starts
from ludometry.maps.formats import WRITERS, native
from ludometry.maps.formats.boards import BUILT_IN, built_in
from ludometry.maps.measures.highlights import sentences
from ludometry.maps.measures.traffic.wording import ticket_remarks
from ludometry.maps.model import Finding, Ticket
from ludometry.maps.movement import movement_of
from ludometry.web.replies import maps as replies
from ludometry.web.server.context import source_of, with_notices
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import Refusal

router = APIRouter(prefix="/api/maps", tags=["Maps"])
_MOST_REGIONS = 3000
_MOST_FINDINGS = 200
_SECONDS = 4
_SVG = re.compile(rb".{0,2000}?<svg", re.DOTALL)


Names = Annotated[list[str], Field(max_length=_MOST_REGIONS)]


class Moves(BaseModel):
    """How pieces move. docs/maps.md describes each field."""

    two_way: bool = False
    weighted: bool = False
    unit: str | None = None
    terrains: Names = []
    routes: Names = []
    entering: Annotated[dict[str, float], Field(max_length=_MOST_REGIONS)] = {}
    blocked: Names = []
    through: bool = False
    closed: Names = []
    canal_holders: Names = []


class AboutAMap(BaseModel):
    map: Annotated[dict[str, Any], Field(description="A map in our format.")]
    movement: Moves = Moves()
    two_way: Annotated[bool, Field(description="Short for this field of `movement`.")] = False
    weighted: Annotated[bool, Field(description="Short for this field of `movement`.")] = False

    def moves(self) -> maps.Movement:
        return movement_of(maps.Movement(**self.movement.model_dump()), self.two_way, self.weighted)

    def board(self) -> maps.Map:
        if isinstance(regions := self.map.get("regions"), dict | list):
            _check_size(len(regions))  # Before the long work of reading them.
        try:
            text = json.dumps(self.map, ensure_ascii=False).encode(errors="replace")
        except RecursionError:
            raise InputError("the map is nested too deeply.", field="map") from None
        return _bounded(native.read(Source("the map", text)).finish())


class Question(AboutAMap):
    tickets: Annotated[
        list[tuple[str, str, float | None] | tuple[str, str]] | str,
        Field(description="Each ticket's two regions and points, or the text of such a table."),
    ] = []

    def analysis(self) -> maps.Analysis:
        board = self.board()
        return maps.analyze(
            board, movement=self.moves(), tickets=self._deck(board), budget=_SECONDS
        )

    def _deck(self, board: maps.Map) -> Sequence[Ticket] | None:
        if not isinstance(self.tickets, str):
            return [Ticket(*ticket) for ticket in self.tickets] or None
        text = self.tickets.encode(errors="replace")
        return maps.read_tickets(Source("the tickets", text), board) if text.strip() else None


class StartsQuestion(AboutAMap):
    starts: Annotated[list[str], Field(max_length=50, description="Judge these, if given.")] = []
    factions: Annotated[
        list[str] | None,
        Field(max_length=50, description="Judge the map's own homes: these factions', or all."),
    ] = None
    by: Measure = "regions"
    players: int = 4
    apart: float = 2


Format = Literal["yaml", "json", "csv", "graphml", "gexf", "html"]


class Export(Question):
    format: Format = "yaml"


def _check_size(regions: int) -> None:
    check_limit(regions, _MOST_REGIONS, "regions for a web page")


def _bounded(board: maps.Map) -> maps.Map:
    _check_size(len(board.regions))
    return board


def _document(board: maps.Map) -> replies.MapDocument:
    return replies.MapDocument(**_bounded(board).to_dict())


def _findings(findings: Sequence[Finding]) -> list[replies.Finding]:
    return [replies.Finding(**each.to_dict()) for each in findings[:_MOST_FINDINGS]]


@router.get("/boards")
def boards() -> replies.Boards:
    """List the built-in boards."""
    return replies.Boards(boards={name: maps.read_map(built_in(name)).name for name in BUILT_IN})


@router.get("/boards/{name}", response_model_exclude_unset=True)
def board(name: str) -> replies.Board:
    """Give a built-in board."""
    if name not in BUILT_IN:
        raise Refusal("there is no such board.", code="not_found")
    return replies.Board(map=_document(maps.read_map(built_in(name))))


def _read(files: list[Source], wraps: bool) -> replies.OpenedMap:
    """The map is the picture, XML or Tiled map, if there is one, or else the first file."""
    pictures = [file for file in files if is_picture(file.data) or _SVG.match(file.data)]
    mains = [file for file in files if Path(file.name).suffix.lower() in (".xml", ".tmx", ".tmj")]
    main = (pictures or mains or files)[0]
    others = tuple(file for file in files if file is not main)
    if pictures:
        return _trace(main, others[0] if others else None, wraps)
    found = maps.read_map(replace(main, sent_with=others))
    return replies.OpenedMap(map=_document(found), findings=_findings(found.file_findings))


def _trace(picture: Source, points: Source | None, wraps: bool) -> replies.OpenedMap:
    traced = maps.trace_map(picture, points=points, wraps=wraps)
    width, height = traced.picture_size
    return replies.OpenedMap(
        map=_document(traced.map),
        suggestions=[replies.Suggestion(**each.to_dict()) for each in traced.suggestions],
        picture=replies.TracedPicture(file=picture.name, width=width, height=height),
    )


@router.post("/read", response_model_exclude_unset=True)
async def read(
    files: list[UploadFile], wraps: Annotated[bool, Form()] = False
) -> replies.OpenedMap:
    """Read a map file, with TripleA's text files, or trace a picture, with a table of points."""
    check_limit(len(files), 8, "files", "files")
    return with_notices(_read, [await source_of(file) for file in files], wraps)


@router.post("/analyze", response_model_exclude_unset=True)
def analyze(asked: Question) -> replies.Analysis:
    """Measure a map, check it, and say where to draw its regions."""
    return with_notices(_analyze, asked)


def _analyze(asked: Question) -> replies.Analysis:
    found = asked.analysis()
    size = " ".join(map(str, found.summary()))
    tickets = ticket_remarks(found.deck, found.traffic) if found.deck else []
    return replies.Analysis(
        **found.to_dict(),
        sentences=[*tickets, ("Size", size), *sentences(found)],
        findings=_findings(maps.check(found.map).findings),
        positions=positions(found.map).tolist(),
        is_laid_out=not has_places(found.map),
    )


@router.post("/starts")
def starts(asked: StartsQuestion) -> replies.Starts:
    """Share a map out among the given starts, or find those whose shares are the most equal."""
    board = asked.board()
    if asked.starts:
        found = maps.judge_starts(board, asked.starts, by=asked.by, movement=asked.moves())
    elif asked.factions is not None:
        found, *_ = faction_starts(
            board, asked.factions, by=asked.by, movement=asked.moves(), budget=_SECONDS
        )
    else:
        found = maps.fairest_starts(
            board,
            asked.players,
            apart=asked.apart,
            by=asked.by,
            budget=_SECONDS,
            movement=asked.moves(),
        )
    return replies.Starts(**found.to_dict(), summary=str(found.view()[0]))


@router.post("/export", **giving_files(*get_args(Format)))
def export(asked: Export) -> Response:
    """Give the map as a file, or its report as "html"."""
    if asked.format == "html":
        return download(asked.analysis().to_html(), "map.html")
    return download(WRITERS[asked.format](asked.board()), f"map.{asked.format}")
