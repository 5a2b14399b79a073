"""The edits that need geometry: merging and splitting regions, and adding one from the picture."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field, FiniteFloat

from ludometry.maps.trace import region_edits
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.requests import JustAMap, Names, board_in, document_of
from ludometry.web.server.context import source_of

router = APIRouter()


class Merging(JustAMap):
    names: Names


class Splitting(JustAMap):
    name: str
    line: Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(max_length=1000)]
    new_name: str


@router.post("/merge", response_model_exclude_unset=True)
def merge(asked: Merging) -> replies.Board:
    """Make one region of several, under the first one's name."""
    return replies.Board(map=document_of(region_edits.merged(asked.board(), asked.names)))


@router.post("/split", response_model_exclude_unset=True)
def split(asked: Splitting) -> replies.Board:
    """Cut a region's outline in two along a line."""
    found = region_edits.split(asked.board(), asked.name, asked.line, asked.new_name)
    return replies.Board(map=document_of(found))


@router.post("/pick", response_model_exclude_unset=True)
async def pick(
    map: UploadFile,
    picture: UploadFile,
    x: Annotated[FiniteFloat, Form()],
    y: Annotated[FiniteFloat, Form()],
    name: Annotated[str, Form()],
) -> replies.Board:
    """Add the region that a map's picture shows at a point."""
    board = board_in(await source_of(map))
    return replies.Board(
        map=document_of(region_edits.added(board, await source_of(picture), (x, y), name))
    )
