"""Fairness by play."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from ludometry import maps
from ludometry.core.data import INLINE
from ludometry.core.view import as_html
from ludometry.core.words import listed, quoted
from ludometry.errors import InputError
from ludometry.maps import play
from ludometry.maps.generator.geography import MOST_OUT, SECONDS, Geography, fresh_seed
from ludometry.maps.generator.result import Generated
from ludometry.maps.measures.verdict import Verdict
from ludometry.maps.play.chances import MOST_OUT_EARLY
from ludometry.maps.play.conquest.rules import Conquest
from ludometry.maps.play.conquest.styles import DESCRIPTIONS
from ludometry.maps.play.games import BUILT_IN, CONQUEST
from ludometry.maps.play.results import Playtest
from ludometry.maps.play.search_results import Balance, EvenStarts
from ludometry.web.routes.maps.requests import Question
from ludometry.web.server.replies import RouteWithNotices

if TYPE_CHECKING:
    from ludometry.maps.play import PlayOptions
    from ludometry.maps.play.game import Game

router = APIRouter(route_class=RouteWithNotices)
_MOST_SECONDS = 55
Few = Field(max_length=50)
Seconds = Annotated[float, Field(gt=0, le=_MOST_SECONDS, description="Counted in work.")]


def _game_files(request: Request) -> Mapping[str, Path]:
    files: Mapping[str, Path] = request.state.game_files
    return files


GameFiles = Annotated[Mapping[str, Path], Depends(_game_files)]
"""The games that were named to `serve`, by their files' names."""


class PlaySettings(BaseModel):
    game: Annotated[str, Field(description="A name from /api/maps/games, never a path.")] = CONQUEST
    rules: Conquest = Conquest()
    skill: Literal["casual", "skilled"] | None = None
    seed: int = 0
    budget: Seconds = 30

    def chosen_game(self, files: Mapping[str, Path]) -> "Game":
        from ludometry.maps.play.setup import game_named

        if self.game not in (offered := [*BUILT_IN, *files]):
            message = f"this server has no game {quoted(self.game)}. It has {listed(offered)}."
            raise InputError(message, code="unknown_name", field="game")
        return game_named(files.get(self.game, self.game), self.rules)


class PlayQuestion(PlaySettings, Question):
    for_report: Annotated[bool, Field(description="Also give the answer as `report`.")] = False

    def options(self, board: maps.Map, files: Mapping[str, Path]) -> "PlayOptions":
        """The map's tickets go only to a game that takes them."""
        game = self.chosen_game(files)
        return {
            "game": game,
            "tickets": self.deck(board) if game.takes_tickets else None,
            "skill": self.skill,
            "movement": self.movement,
            "seed": self.seed,
            "budget": self.budget,
        }


class FromStarts(PlayQuestion):
    starts: Annotated[list[str | list[str]], Few] = []
    factions: Annotated[list[str], Few] = []


class PlaytestQuestion(FromStarts):
    """With no starts, factions or players, the map's own homes play, or else four at random."""

    players: int | None = None
    games: int | None = None
    handicap: Annotated[list[int], Few] = []
    budget: Seconds = 4


class EvenStartsQuestion(PlayQuestion):
    players: int = 4
    apart: float = 2
    most_out: float = MOST_OUT_EARLY


class BalanceQuestion(FromStarts):
    edits: int = 3
    locks: Annotated[list[str | tuple[str, str]], Field(max_length=10_000)] = []
    handicap: bool = False
    most_out: float = MOST_OUT_EARLY


class NewBoard(PlaySettings):
    geography: Geography = Geography()
    apart: int | None = None
    most_out: float = MOST_OUT
    seed: Annotated[int, Field(default_factory=fresh_seed, description="By default, a new one.")]
    budget: Seconds = SECONDS


@dataclass(frozen=True)
class Styles:
    """Each style's name, with what it does."""

    styles: dict[str, str]


@dataclass(frozen=True)
class Games:
    """Each game's name, with what it is."""

    games: dict[str, str]


@dataclass(frozen=True)
class _Shown:
    """`html` is the whole result, with names escaped. If asked for, `report` adds its picture.

    `opening` is what the result says of fairness, which `export` takes to open a report with.
    """

    summary: str
    html: str
    report: str
    opening: Verdict


@dataclass(frozen=True)
class ShownPlaytest(_Shown):
    result: Playtest = field(metadata=INLINE)


@dataclass(frozen=True)
class ShownEvenStarts(_Shown):
    result: EvenStarts = field(metadata=INLINE)


@dataclass(frozen=True)
class ShownBalance(_Shown):
    result: Balance = field(metadata=INLINE)


@dataclass(frozen=True)
class ShownBoard:
    map: maps.Map
    summary: str
    result: Generated = field(metadata=INLINE)


def _shown(
    asked: PlayQuestion, found: Playtest | EvenStarts | Balance
) -> tuple[str, str, str, Verdict]:
    from ludometry.maps.play.panels import report_panel, verdict_of

    blocks = found.view()
    panel = report_panel(found) if asked.for_report else ""
    return str(blocks[0]), as_html(blocks), panel, verdict_of(found)


@router.get("/styles")
def styles() -> Styles:
    """List the styles of play."""
    return Styles(DESCRIPTIONS)


@router.get("/games")
def games(files: GameFiles) -> Games:
    """List the games that can be played: the built-in ones, and those named to `serve`."""
    return Games(BUILT_IN | dict.fromkeys(files, "A game that this server was started with."))


@router.post("/playtest")
def playtest(asked: PlaytestQuestion, files: GameFiles) -> ShownPlaytest:
    """Play a game on the map many times."""
    board = asked.board()
    found = play.playtest(
        board,
        asked.starts,
        factions=asked.factions,
        players=asked.players,
        games=asked.games,
        handicap=asked.handicap,
        **asked.options(board, files),
    )
    return ShownPlaytest(*_shown(asked, found), found)


@router.post("/even-starts")
def even_starts(asked: EvenStartsQuestion, files: GameFiles) -> ShownEvenStarts:
    """Search for starts that win equally often."""
    board = asked.board()
    options = asked.options(board, files)
    found = play.even_starts(
        board, asked.players, apart=asked.apart, most_out=asked.most_out, **options
    )
    return ShownEvenStarts(*_shown(asked, found), found)


@router.post("/balance")
def balance(asked: BalanceQuestion, files: GameFiles) -> ShownBalance:
    """Propose edits, or a handicap, that give the starts equal chances."""
    board = asked.board()
    found = play.balance(
        board,
        asked.starts,
        factions=asked.factions,
        edits=asked.edits,
        locks=asked.locks,
        handicap=asked.handicap,
        most_out=asked.most_out,
        **asked.options(board, files),
    )
    return ShownBalance(*_shown(asked, found), found)


@router.post("/generate")
def generate(asked: NewBoard, files: GameFiles) -> ShownBoard:
    """Make a new board that is even by play."""
    found = maps.generate_map(
        asked.geography,
        apart=asked.apart,
        most_out=asked.most_out,
        game=asked.chosen_game(files),
        skill=asked.skill,
        seed=asked.seed,
        budget=asked.budget,
    )
    return ShownBoard(found.map, found.verdict(), found)
