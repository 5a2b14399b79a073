"""What the requests about a map share: the map, how pieces move on it, and its limits."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ludometry import maps
from ludometry.core.limits import check_limit
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.maps.formats import native
from ludometry.maps.model import Point, Ticket

_MOST_REGIONS = 3000
MOST_FINDINGS = 200
SECONDS = 4
Names = Annotated[list[str], Field(max_length=_MOST_REGIONS)]


class JustAMap(BaseModel):
    map: Annotated[dict[str, Any], Field(description="A map in our format.")]

    def board(self) -> maps.Map:
        return board_of(self.map)


class AboutAMap(JustAMap):
    movement: maps.Movement = maps.Movement()


class Question(AboutAMap):
    tickets: Annotated[
        list[tuple[str, str, float | None] | tuple[str, str]] | str,
        Field(description="Each ticket's two regions and points, or the text of such a table."),
    ] = []

    def analysis(self, board: maps.Map) -> maps.Analysis:
        return maps.analyze(board, movement=self.movement, tickets=self.deck(board), budget=SECONDS)

    def deck(self, board: maps.Map) -> Sequence[Ticket] | None:
        if not isinstance(self.tickets, str):
            return [Ticket(*ticket) for ticket in self.tickets] or None
        text = self.tickets.encode(errors="replace")
        return maps.read_tickets(Source("the tickets", text), board) if text.strip() else None


def board_of(document: dict[str, Any]) -> maps.Map:
    if isinstance(regions := document.get("regions"), dict | list):
        check_size(len(regions))  # Before the long work of reading them.
    try:
        text = json.dumps(document, ensure_ascii=False).encode(errors="replace")
    except RecursionError:
        raise InputError("the map is nested too deeply.", field="map") from None
    return board_in(Source("the map", text))


def board_in(document: Source) -> maps.Map:
    board = native.read(document).finish()
    check_size(len(board.regions))
    return board


@dataclass(frozen=True)
class Board:
    """A `map` in our own format, and the `places` to draw the regions that it does not place."""

    map: maps.Map
    places: dict[str, Point] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_size(len(self.map.regions))


def check_size(regions: int) -> None:
    check_limit(regions, _MOST_REGIONS, "regions for a web page")
