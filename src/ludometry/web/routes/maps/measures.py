"""A map's figures, and the shares of its starts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ludometry import maps
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.fairness.shares import Measure
from ludometry.maps.fairness.starts import faction_starts
from ludometry.maps.measures.highlights import sentences
from ludometry.maps.measures.traffic.wording import ticket_remarks
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.asking import SECONDS, AboutAMap, Question, findings_of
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
        findings=findings_of(maps.check(found.map).findings),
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
            board, asked.factions, by=asked.by, movement=asked.moves(), budget=SECONDS
        )
    else:
        found = maps.fairest_starts(
            board,
            asked.players,
            apart=asked.apart,
            by=asked.by,
            budget=SECONDS,
            movement=asked.moves(),
        )
    return replies.Starts(**found.to_dict(), summary=str(found.view()[0]))
