"""Fairness by play, as part of a map's report."""

from collections.abc import Callable, Iterator

from ludometry.drawing.pages import render_page
from ludometry.errors import LudometryError
from ludometry.maps.drawing.overlays import balance_picture, fighting_picture
from ludometry.maps.measures.report import Panel, Section
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.play.game.opening import USUAL_PLAYERS
from ludometry.maps.play.playtests import playtest
from ludometry.maps.play.results import Balance, EvenStarts, Playtest
from ludometry.maps.play.search.even_starts import even_starts

SECONDS = 4.0
_REGIONS_A_PLAYER = 4


def section_of(topic: str, found: Playtest | EvenStarts) -> Section:
    played = found.playtest if isinstance(found, EvenStarts) else found
    panel = Panel(topic, found.verdict(), fighting_picture(played), tuple(played.details()))
    return Section(topic, f"{found.verdict()} This is simple players at a conquest game.", panel)


def report_panel(found: Playtest | EvenStarts | Balance) -> str:
    """Give a result as HTML, which the editor puts in a report in place of a comment."""
    verdict, *details = found.view()
    if isinstance(found, Balance):
        title, picture = "Balance", balance_picture(found)
    elif isinstance(found, EvenStarts):
        title, picture = "Starts by play", fighting_picture(found.playtest)
    else:
        title, picture = "Playtest", fighting_picture(found)
    panel = Panel(title, str(verdict), picture, tuple(details))
    return render_page("maps/drawing/templates/panel.html", name="play", panel=panel)


def play_sections(
    board: Map,
    movement: Movement | None = None,
    players: int | None = None,
    seconds: float = SECONDS,
) -> Iterator[Section]:
    """Play the map's own starts, if it has any, and seek even ones. Say why if either fails."""
    questions: dict[str, Callable[[], Playtest | EvenStarts]] = {}
    if len(board.factions) > 1:
        questions["The map's own starts"] = lambda: playtest(
            board, movement=movement, budget=seconds / 4
        )
    usual = max(2, min(USUAL_PLAYERS, len(board.regions) // _REGIONS_A_PLAYER))
    questions["Starts by play"] = lambda: even_starts(
        board, usual if players is None else players, movement=movement, budget=seconds
    )
    for topic, answer in questions.items():
        try:
            yield section_of(topic, answer())
        except LudometryError as error:
            yield Section(topic, f"Not played: {error}")
