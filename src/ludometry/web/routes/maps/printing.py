"""A map as a board to print."""

import json
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from ludometry import maps
from ludometry.core.notices import gathering_notices
from ludometry.web.routes.maps.requests import JustAMap, Names
from ludometry.web.server.downloads import download, giving_files
from ludometry.web.server.problems import worded_notices

router = APIRouter()


class Printing(JustAMap):
    paper: Annotated[str, Field(description="A0 to A4, Letter, Legal or Tabloid.")] = "A4"
    sheets: Annotated[
        str | None, Field(description="Across and down, as 3x2. By default, the fewest that do.")
    ] = None
    cards: bool = False
    starts: Annotated[
        list[str | Names], Field(max_length=100, description="In place of the map's own.")
    ] = []
    style: Literal["regions", "network"] | None = None


@router.post("/print", **giving_files("pdf"))
def print_board(asked: Printing) -> Response:
    """Give a PDF of the board. The header `Notices` lists, as JSON, what did not fit on it."""
    with gathering_notices() as notices:
        pdf = maps.print_map(asked.board(), **asked.model_dump(exclude={"map"}))
    reply = download(pdf, "map.pdf")
    reply.headers["notices"] = json.dumps(worded_notices(notices))
    return reply
