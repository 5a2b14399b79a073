"""The API for Fallout terminals. These routes run inside workers."""

from typing import Annotated

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel, Field

from ludometry import hacking
from ludometry.core.view import as_html
from ludometry.files.source import Source
from ludometry.hacking.board import Board
from ludometry.hacking.practice.terminal import Level, Practice
from ludometry.hacking.solver.advice import REFILL_CHANCE
from ludometry.web.replies import hack as replies
from ludometry.web.server.context import source_of, with_notices

router = APIRouter(prefix="/api/hack", tags=["Hacking"])
_SECONDS = 4


class Terminal(BaseModel):
    words: Annotated[list[str], Field(max_length=2000)]
    tried: Annotated[
        list[tuple[str, int]], Field(max_length=200, description="Guesses with their likeness.")
    ] = []
    attempts: int = 4
    duds: Annotated[list[str], Field(max_length=500)] = []
    refilled_after: int | None = None
    brackets: int = 0
    refill_chance: float = REFILL_CHANCE


class Moves(BaseModel):
    level: Level = "novice"
    seed: Annotated[int, Field(ge=0, le=2**53)]
    moves: Annotated[
        list[str], Field(max_length=100, description="Words, and numbers of pairs.")
    ] = []


def _solve(terminal: Terminal) -> replies.Advice:
    advice = hacking.solve(**vars(terminal), budget=_SECONDS)
    words = Board(terminal.words).words
    ruled_out = [word for word in words if word not in advice.candidates][:100]
    reasons = {
        word: hacking.explain(word, words, tried=advice.tried, duds=terminal.duds)
        for word in ruled_out
    }
    return replies.Advice(
        **advice.to_dict(), words=list(words), verdict=advice.verdict(), reasons=reasons
    )


@router.post("/solve")
def solve(terminal: Terminal) -> replies.Advice:
    """Find the guess with the best chance to win."""
    return with_notices(_solve, terminal)


@router.post("/plan")
def plan(terminal: Terminal) -> replies.Plan:
    """Give the best guess after every reply, leaving brackets aside."""
    position = terminal.model_dump(exclude={"brackets", "refill_chance"})
    return replies.Plan(**hacking.plan(**position, budget=_SECONDS).to_dict())


def _read(image: Source) -> replies.Screen:
    screen = hacking.read_screen(image)
    return replies.Screen(**screen.to_dict(), allowance=screen.allowance)


@router.post("/read")
async def read(image: UploadFile) -> replies.Screen:
    """Read a terminal from a screenshot or a photo."""
    return with_notices(_read, await source_of(image))


@router.post("/practice")
def practice(asked: Moves) -> replies.Practice:
    """Give the practice terminal as it stands after these moves."""
    game = Practice(asked.level, asked.seed, asked.moves)
    review = as_html(game.review()) if game.is_over else ""
    return replies.Practice(**game.to_dict(), review_html=review)
