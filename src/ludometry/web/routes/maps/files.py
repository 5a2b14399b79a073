"""Opening maps, and saving them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Form, Response, UploadFile

from ludometry import maps
from ludometry.core.limits import check_limit
from ludometry.files.images import is_picture
from ludometry.files.source import Source
from ludometry.maps.formats import WRITERS
from ludometry.maps.formats.boards import BUILT_IN, built_in
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.asking import Question, bounded, findings_of
from ludometry.web.server.context import source_of, with_notices
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import Refusal

router = APIRouter()
_SVG = re.compile(rb".{0,2000}?<svg", re.DOTALL)


Format = Literal["yaml", "json", "csv", "graphml", "gexf", "html"]


class Export(Question):
    format: Format = "yaml"


def _document(board: maps.Map) -> replies.MapDocument:
    return replies.MapDocument(**bounded(board).to_dict())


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
    return replies.OpenedMap(map=_document(found), findings=findings_of(found.file_findings))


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


@router.post("/export", **giving_files(*get_args(Format)))
def export(asked: Export) -> Response:
    """Give the map as a file, or its report as "html"."""
    if asked.format == "html":
        return download(asked.analysis().to_html(), "map.html")
    return download(WRITERS[asked.format](asked.board()), f"map.{asked.format}")
