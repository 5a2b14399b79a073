"""Fairness by play."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ludometry import maps
from ludometry.core.data import INLINE
from ludometry.core.view import as_html
from ludometry.maps import play
from ludometry.maps.play.game.rules import Conquest
from ludometry.maps.play.game.styles import DESCRIPTIONS
from ludometry.maps.play.results import Balance, EvenStarts, Playtest
from ludometry.web.routes.maps.requests import AboutAMap
from ludometry.web.server.replies import RouteWithNotices

router = APIRouter(route_class=RouteWithNotices)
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

    def played(self, board: maps.Map, movement: maps.Movement) -> Playtest:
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


@dataclass(frozen=True)
class Styles:
    """Each style's name, with what it does."""

    styles: dict[str, str]


@dataclass(frozen=True)
class _Shown:
    """`html` is the whole result, with names escaped. If asked for, `report` adds its picture."""

    summary: str
    html: str
    report: str


@dataclass(frozen=True)
class ShownPlaytest(_Shown):
    result: Playtest = field(metadata=INLINE)


@dataclass(frozen=True)
class ShownEvenStarts(_Shown):
    result: EvenStarts = field(metadata=INLINE)


@dataclass(frozen=True)
class ShownBalance(_Shown):
    result: Balance = field(metadata=INLINE)


def _shown(asked: PlayQuestion, found: Playtest | EvenStarts | Balance) -> tuple[str, str, str]:
    from ludometry.maps.play.panels import report_panel

    blocks = found.view()
    return str(blocks[0]), as_html(blocks), report_panel(found) if asked.for_report else ""


@router.get("/styles")
def styles() -> Styles:
    """List the styles of play."""
    return Styles(DESCRIPTIONS)


@router.post("/playtest")
def playtest(asked: PlaytestQuestion) -> ShownPlaytest:
    """Play a conquest game on the map many times."""
    found = asked.played(asked.board(), asked.movement)
    return ShownPlaytest(*_shown(asked, found), found)


@router.post("/even-starts")
def even_starts(asked: EvenStartsQuestion) -> ShownEvenStarts:
    """Search for starts that win equally often."""
    options = asked.options(asked.movement)
    found = play.even_starts(asked.board(), asked.players, apart=asked.apart, **options)
    return ShownEvenStarts(*_shown(asked, found), found)


@router.post("/balance")
def balance(asked: BalanceQuestion) -> ShownBalance:
    """Propose edits, or a handicap, that give the starts equal chances."""
    found = play.balance(
        asked.board(),
        asked.starts,
        factions=asked.factions,
        edits=asked.edits,
        locks=asked.locks,
        handicap=asked.handicap,
        **asked.options(asked.movement),
    )
    return ShownBalance(*_shown(asked, found), found)
