"""A map's figures, alone and beside another's, and the shares of its starts."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from ludometry import maps
from ludometry.core.view import as_html
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.fairness.starts import Measure, faction_starts
from ludometry.maps.measures.comparison import Comparison, Difference
from ludometry.maps.measures.highlights import sentences
from ludometry.maps.measures.summary import set_aside
from ludometry.maps.measures.tickets import ticket_remarks
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.requests import SECONDS, AboutAMap, Question, board_of, findings_of
from ludometry.web.server.context import with_notices

router = APIRouter()


class StartsQuestion(AboutAMap):
    starts: Annotated[list[str], Field(max_length=50, description="Judge these, if given.")] = []
    factions: Annotated[
        list[str] | None,
        Field(max_length=50, description="Judge the map's own homes: these factions', or all."),
    ] = None
    by: Measure = "regions"
    players: int = 4
    apart: float = 2


class ComparisonQuestion(AboutAMap):
    other: Annotated[dict[str, Any], Field(description="A second map in our format.")]
    other_is_earlier: Annotated[bool, Field(description="Then say what changed most.")] = False


@router.post("/analyze", response_model_exclude_unset=True)
def analyze(asked: Question) -> replies.Analysis:
    """Measure a map, check it, and say where to draw its regions."""
    return with_notices(_analyze, asked)


def _analyze(asked: Question) -> replies.Analysis:
    board = asked.board()
    found = asked.analysis(board)
    size = " ".join(map(str, found.summary()))
    tickets = ticket_remarks(found.deck, found.traffic) if found.deck else []
    return replies.Analysis(
        **found.to_dict(),
        sentences=[*tickets, ("Size", size), *sentences(found)],
        findings=findings_of(maps.check(board, movement=asked.movement).findings),
        positions=positions(found.map).tolist(),
        set_aside=list(set_aside(found)),
        is_laid_out=not has_places(found.map),
    )


@router.post("/starts")
def starts(asked: StartsQuestion) -> replies.Starts:
    """Share a map out among the given starts, or find those whose shares are the most equal."""
    board = asked.board()
    if asked.starts:
        found = maps.judge_starts(board, asked.starts, by=asked.by, movement=asked.movement)
    elif asked.factions is not None:
        found, *_ = faction_starts(
            board, asked.factions, by=asked.by, movement=asked.movement, budget=SECONDS
        )
    else:
        found = maps.fairest_starts(
            board,
            asked.players,
            apart=asked.apart,
            by=asked.by,
            budget=SECONDS,
            movement=asked.movement,
        )
    blocks = found.view()
    return replies.Starts(**found.to_dict(), summary=str(blocks[0]), html=as_html(blocks))


@router.post("/compare")
def compare(asked: ComparisonQuestion) -> replies.Comparison:
    """Measure two maps alike, and set their figures side by side."""
    one, other = (
        maps.analyze(board, movement=asked.movement, budget=SECONDS / 2)
        for board in (asked.board(), board_of(asked.other))
    )
    both = Comparison((one, other))
    told = Difference(other, one) if asked.other_is_earlier else both
    return replies.Comparison(
        **both.to_dict(),
        figures=[
            [replies.Figures(**each.to_dict()) for each in side.main_regions]
            for side in (one, other)
        ],
        html=as_html(told.view()),
    )
