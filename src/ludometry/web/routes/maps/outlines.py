"""The edits that need geometry: merging and splitting regions, and adding one from the picture."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field, FiniteFloat

from ludometry.maps.trace import region_edits
from ludometry.web.routes.maps.requests import Board, JustAMap, Names, board_in
from ludometry.web.server.context import source_of
from ludometry.web.server.replies import Route

router = APIRouter(route_class=Route)


class Merging(JustAMap):
    names: Names


class Splitting(JustAMap):
    name: str
    line: Annotated[list[tuple[FiniteFloat, FiniteFloat]], Field(max_length=1000)]
    new_name: str


@router.post("/merge")
def merge(asked: Merging) -> Board:
    """Make one region of several, under the first one's name."""
    return Board(region_edits.merged(asked.board(), asked.names))


@router.post("/split")
def split(asked: Splitting) -> Board:
    """Cut a region's outline in two along a line."""
    found = region_edits.split(asked.board(), asked.name, asked.line, asked.new_name)
    return Board(found)


@router.post("/pick")
async def pick(
    map: UploadFile,
    picture: UploadFile,
    x: Annotated[FiniteFloat, Form()],
    y: Annotated[FiniteFloat, Form()],
    name: Annotated[str, Form()],
) -> Board:
    """Add the region that a map's picture shows at a point."""
    board = board_in(await source_of(map))
    return Board(region_edits.added(board, await source_of(picture), (x, y), name))
