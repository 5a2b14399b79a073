"""A map's figures, alone and beside another's, and the shares of its starts."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from ludometry import maps
from ludometry.core.data import INLINE
from ludometry.core.view import as_html
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.fairness.starts import Measure, faction_starts
from ludometry.maps.measures.analysis import Figures
from ludometry.maps.measures.comparison import Comparison, Difference
from ludometry.maps.measures.highlights import sentences
from ludometry.maps.measures.summary import set_aside
from ludometry.maps.measures.tickets import ticket_remarks
from ludometry.maps.model import Finding, Point
from ludometry.web.routes.maps.requests import MOST_FINDINGS, SECONDS, AboutAMap, Question, board_of
from ludometry.web.server.replies import RouteWithNotices

router = APIRouter(route_class=RouteWithNotices)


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


@dataclass(frozen=True)
class CheckedAnalysis:
    """`sentences` are each a topic and what stands out. `positions` say where to draw each region,
    and are ours if it `is_laid_out`. The mean distances of those `set_aside` cannot be compared.
    """

    analysis: maps.Analysis = field(metadata=INLINE)
    sentences: list[tuple[str, str]]
    findings: tuple[Finding, ...]
    positions: list[Point]
    set_aside: list[str]
    is_laid_out: bool


@dataclass(frozen=True)
class ShownStarts:
    """`html` is the same as paragraphs and a table, with names escaped."""

    starts: maps.Starts = field(metadata=INLINE)
    summary: str
    html: str


@dataclass(frozen=True)
class ShownComparison:
    """`figures` are of each map's regions, but for those set aside. `html` has names escaped."""

    comparison: Comparison = field(metadata=INLINE)
    figures: list[tuple[Figures, ...]]
    html: str


@router.post("/analyze")
def analyze(asked: Question) -> CheckedAnalysis:
    """Measure a map, check it, and say where to draw its regions."""
    board = asked.board()
    found = asked.analysis(board)
    size = " ".join(map(str, found.summary()))
    tickets = ticket_remarks(found.deck, found.traffic) if found.deck else []
    return CheckedAnalysis(
        found,
        sentences=[*tickets, ("Size", size), *sentences(found)],
        findings=maps.check(board, movement=asked.movement).findings[:MOST_FINDINGS],
        positions=positions(found.map).tolist(),
        set_aside=list(set_aside(found)),
        is_laid_out=not has_places(found.map),
    )


@router.post("/starts")
def starts(asked: StartsQuestion) -> ShownStarts:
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
    return ShownStarts(found, summary=str(blocks[0]), html=as_html(blocks))


@router.post("/compare")
def compare(asked: ComparisonQuestion) -> ShownComparison:
    """Measure two maps alike, and set their figures side by side."""
    one, other = (
        maps.analyze(board, movement=asked.movement, budget=SECONDS / 2)
        for board in (asked.board(), board_of(asked.other))
    )
    both = Comparison((one, other))
    told = Difference(other, one) if asked.other_is_earlier else both
    return ShownComparison(
        both,
        figures=[one.main_regions, other.main_regions],
        html=as_html(told.view()),
    )
