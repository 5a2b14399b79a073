"""Fairness by play. The library is loaded on first use, since it brings Numba with it."""

from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ludometry import maps
from ludometry.core.view import as_html
from ludometry.maps.play.game.rules import Conquest
from ludometry.web.replies import play as replies
from ludometry.web.routes.maps.requests import AboutAMap
from ludometry.web.server.context import with_notices

if TYPE_CHECKING:
    from ludometry.maps.play import Balance, EvenStarts, Playtest

router = APIRouter()
_MOST_SECONDS = 20
Few = Field(max_length=50)
Seconds = Annotated[float, Field(gt=0, le=_MOST_SECONDS, description="Counted in work.")]


class PlaySettings(BaseModel):
    rules: Conquest = Conquest()
    seed: int = 0
    budget: Seconds = 10

    def options(self, movement: maps.Movement) -> dict[str, Any]:
        return {"rules": self.rules, "movement": movement, "seed": self.seed, "budget": self.budget}


class FromStarts(PlaySettings):
    starts: Annotated[list[str | list[str]], Few] = []
    factions: Annotated[list[str], Few] = []


class PlaytestSettings(FromStarts):
    """With no starts, factions or players, the map's own homes play, or else a deal to four."""

    players: int | None = None
    games: int | None = None
    budget: Seconds = 4

    def played(self, board: maps.Map, movement: maps.Movement) -> "Playtest":
        from ludometry.maps import play

        return play.playtest(
            board,
            self.starts,
            factions=self.factions,
            players=self.players,
            games=self.games,
            **self.options(movement),
        )


class PlayQuestion(AboutAMap):
    for_report: Annotated[bool, Field(description="Also give the answer as `report`.")] = False


class PlaytestQuestion(PlaytestSettings, PlayQuestion):
    pass


class EvenStartsQuestion(PlaySettings, PlayQuestion):
    players: int = 4
    apart: float = 2


class BalanceQuestion(FromStarts, PlayQuestion):
    edits: int = 3
    locks: Annotated[list[str | tuple[str, str]], Field(max_length=10_000)] = []
    handicap: bool = False


def _told(asked: PlayQuestion, found: "Playtest | EvenStarts | Balance") -> dict[str, Any]:
    from ludometry.maps.play.panels import report_panel

    blocks = found.view()
    report = report_panel(found) if asked.for_report else ""
    return found.to_dict() | {"summary": str(blocks[0]), "html": as_html(blocks), "report": report}


def _playtest(asked: PlaytestQuestion) -> replies.Playtest:
    return replies.Playtest(**_told(asked, asked.played(asked.board(), asked.movement)))


def _even_starts(asked: EvenStartsQuestion) -> replies.EvenStarts:
    from ludometry.maps import play

    found = play.even_starts(
        asked.board(), asked.players, apart=asked.apart, **asked.options(asked.movement)
    )
    return replies.EvenStarts(**_told(asked, found))


def _balance(asked: BalanceQuestion) -> replies.Balance:
    from ludometry.maps import play

    found = play.balance(
        asked.board(),
        asked.starts,
        factions=asked.factions,
        edits=asked.edits,
        locks=asked.locks,
        handicap=asked.handicap,
        **asked.options(asked.movement),
    )
    return replies.Balance(**_told(asked, found))


@router.get("/styles")
def styles() -> replies.Styles:
    """List the styles of play."""
    from ludometry.maps.play.game.styles import DESCRIPTIONS

    return replies.Styles(styles=DESCRIPTIONS)


@router.post("/playtest")
def playtest(asked: PlaytestQuestion) -> replies.Playtest:
    """Play a conquest game on the map many times."""
    return with_notices(_playtest, asked)


@router.post("/even-starts")
def even_starts(asked: EvenStartsQuestion) -> replies.EvenStarts:
    """Search for starts that win equally often."""
    return with_notices(_even_starts, asked)


@router.post("/balance")
def balance(asked: BalanceQuestion) -> replies.Balance:
    """Propose edits, or a handicap, that give the starts equal chances."""
    return with_notices(_balance, asked)
