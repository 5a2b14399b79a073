"""Fairness by play, as part of a map's report."""

from collections.abc import Callable, Iterator
from typing import Unpack

from ludometry.drawing.pages import render_page
from ludometry.errors import LudometryError
from ludometry.maps.drawing.overlays import fighting_picture
from ludometry.maps.measures.report import Panel, Section
from ludometry.maps.model import Map
from ludometry.maps.play.chances import in_play
from ludometry.maps.play.playtests import playtest
from ludometry.maps.play.results import Balance, EvenStarts, Playtest
from ludometry.maps.play.search.even_starts import even_starts
from ludometry.maps.play.setup import USUAL_PLAYERS, PlayOptions, game_named

SECONDS = 6.0
_REGIONS_A_PLAYER = 4
_TITLES = {Playtest: "Playtest", EvenStarts: "Starts by play", Balance: "Balance"}

Played = Playtest | EvenStarts | Balance


def _panel(title: str, found: Played) -> Panel:
    verdict, *details = found.view()
    return Panel(title, str(verdict), found.picture(), tuple(details), picture_first=True)


def section_of(topic: str, found: Played) -> Section:
    return Section(topic, f"{found.verdict()} These are simulated players.", _panel(topic, found))


def report_panel(found: Played) -> str:
    """Give a result as HTML, which the editor puts in a report in place of a comment."""
    panel = _panel(_TITLES[type(found)], found)
    return render_page("maps/drawing/templates/panel.html", name="play", panel=panel)


def playtest_page(found: Playtest) -> str:
    """Give a playtest as a page of its own."""
    panels = {"play": _panel("Playtest", found)}
    if found.fighting and found.holders:
        note = f"Where players' armies fall{in_play(found.level)}."
        panels["fighting"] = Panel("Fighting", note, fighting_picture(found))
    template = "maps/drawing/templates/play.html"
    return render_page(
        template, map_name=found.map.name, panels=panels.items(), data={"regions": []}
    )


def play_sections(
    board: Map, players: int | None = None, **options: Unpack[PlayOptions]
) -> Iterator[Section]:
    """Play the map's own starts, if it has any, and seek even ones. Say why if either fails.

    In a game with tickets, those are judged instead of starts. A fault in the game is an error.
    """
    game = options["game"] = game_named(options.get("game"), options.get("rules"))
    options["tickets"] = options.get("tickets") if game.takes_tickets else None
    seconds = options.get("budget") or SECONDS
    whole, quarter = options.copy(), options.copy()
    whole["budget"], quarter["budget"] = seconds, seconds / 4
    usual = max(2, min(USUAL_PLAYERS, len(board.regions) // _REGIONS_A_PLAYER))
    players = usual if players is None else players
    questions: dict[str, Callable[[], Played]] = {}
    if len(board.factions) > 1:
        questions["The map's own starts"] = lambda: playtest(board, **quarter)
    if options.get("tickets"):
        questions["Tickets by play"] = lambda: playtest(board, players=players, **whole)
    else:
        questions["Starts by play"] = lambda: even_starts(board, players, **whole)
    for topic, answer in questions.items():
        try:
            yield section_of(topic, answer())
        except LudometryError as error:
            if error.field in ("game", "tickets"):
                raise
            yield Section(topic, f"Not played: {error}")
