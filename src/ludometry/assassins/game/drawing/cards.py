"""Cards to print on one side: strips of four panels, which roll up from the right.

    | name | kill code : targets : pseudonym and link |

The first fold shuts the last two panels on each other, so that the code can be shown alone. The
second covers the code, and leaves the name. A card is as tall as its text needs.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import segno
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from ludometry.assassins.game.drawing.card_text import QR_SIDE, CardText, Passage, height_of
from ludometry.assassins.game.drawing.lettering import Lettering
from ludometry.core.notices import progress
from ludometry.drawing.theme import MUTED
from ludometry.errors import ImpossibleError

if TYPE_CHECKING:
    from ludometry.assassins.game.notify.briefings import Briefing

Paper = Literal["a4", "letter"]
_MOST_ON_A_PAGE = 5
_PANELS = 4
_MARGIN = 28
_PAD = 9
_MOST_ROWS_TOGETHER = 24
_ROUNDING = 0.01


@dataclass(frozen=True)
class _Card:
    panels: tuple[Passage, ...]
    height: float


def cards_pdf(
    briefings: Sequence[Briefing], *, paper: Paper = "a4", fonts: Sequence[Path] = ()
) -> bytes:
    """Give each person a card; the members of a team that falls together each get a copy."""
    people = [(member.name, each) for each in briefings for member in each.player.members]
    if not people:
        raise ImpossibleError("there are no cards to print: nobody alive has news.")
    out, (width, height) = io.BytesIO(), A4 if paper == "a4" else LETTER
    canvas = Canvas(out, (width, height), pageCompression=1)
    canvas.setTitle(f"{briefings[0].title}: cards")
    lettering, panel = Lettering(canvas, fonts), (width - 2 * _MARGIN) / _PANELS
    text, page = CardText(lettering, panel - 2 * _PAD), height - 2 * _MARGIN
    free = page
    for at, (name, briefing) in enumerate(people):
        for card in _cards_of(name, briefing, text, page):
            if card.height > free + _ROUNDING:
                canvas.showPage()
                progress("Drawing cards", at / len(people))
                free = page
            free -= card.height
            canvas.saveState()
            canvas.translate(_MARGIN, _MARGIN + free)
            _draw_card(canvas, lettering, card, panel)
            canvas.restoreState()
    canvas.save()
    return out.getvalue()


def _cards_of(name: str, briefing: Briefing, text: CardText, page: float) -> Iterator[_Card]:
    """One card nearly always does. Secrets that a whole page cannot hold go on to another."""
    usual, tallest = page / _MOST_ON_A_PAGE - 2 * _PAD, page - 2 * _PAD
    mission = list(_in_short_passages(text.mission(briefing)))
    passages = [*mission, *text.identity(briefing)]
    columns = list(_filled_columns(passages, tallest))
    spreads = [columns[at : at + 2] for at in range(0, len(columns), 2)]
    for part, spread in enumerate(spreads, 1):
        secrets = _balanced(list(chain(*spread)), usual, len(mission))
        cover = text.cover(name, briefing, part, len(spreads))
        panels = ([*cover, *text.how_to_fold], text.for_the_killer(briefing), *secrets)
        yield _Card(panels, max(usual, *map(height_of, panels)) + 2 * _PAD)


def _in_short_passages(passages: Sequence[Passage]) -> Iterator[Passage]:
    for rows in passages:
        for start in range(0, len(rows), _MOST_ROWS_TOGETHER):
            yield rows[start : start + _MOST_ROWS_TOGETHER]


def _filled_columns(passages: Sequence[Passage], tallest: float) -> Iterator[list[Passage]]:
    column: list[Passage] = []
    for passage in passages:
        if column and height_of(chain(*column, passage)) > tallest:
            yield column
            column = []
        column.append(passage)
    yield column


def _balanced(passages: Sequence[Passage], usual: float, wish: int) -> tuple[Passage, Passage]:
    """Share passages between two panels for the lowest card, with `wish` on the left if equal."""
    heights = [height_of(passage) for passage in passages]

    def cost(split: int) -> tuple[float, int]:
        return max(usual, sum(heights[:split]), sum(heights[split:])), abs(split - wish)

    split = min(range(1, len(passages) + 1), key=cost)
    return list(chain(*passages[:split])), list(chain(*passages[split:]))


def _draw_card(canvas: Canvas, lettering: Lettering, card: _Card, panel: float) -> None:
    canvas.setStrokeColor(MUTED)
    canvas.setLineWidth(0.4)
    canvas.rect(0, 0, _PANELS * panel, card.height)
    canvas.setDash(3, 3)
    for fold in (2, 3):
        canvas.line(fold * panel, 0, fold * panel, card.height)
    colour = None
    for at, rows in enumerate(card.panels):
        left, top = at * panel + _PAD, card.height - _PAD
        for row in rows:
            if row.line:
                if row.colour != colour:
                    colour = row.colour
                    canvas.setFillColor(colour)
                lettering.write(row.line, left, top - row.line.size)
            elif row.link:
                centred = (at + 0.5) * panel - QR_SIDE / 2
                _draw_code(canvas, row.link, centred, top - row.height + QR_SIDE, QR_SIDE)
            top -= row.height


def _draw_code(canvas: Canvas, link: str, left: float, top: float, side: float) -> None:
    """Draw a QR code in units of its own squares, with a rectangle for each run of dark ones."""
    # Every mask is valid, and trying all eight would take most of a card's time.
    rows = segno.make_qr(link, error="l", mask=2).matrix
    square = side / len(rows)
    bars = [
        f"{run.start()} {down} {len(run[0])} 1 re"
        for down, row in enumerate(rows)
        for run in re.finditer(b"\x01+", row)
    ]
    canvas.saveState()
    canvas.transform(square, 0, 0, -square, left, top)
    canvas.setFillColor("black")
    canvas.addLiteral(" ".join([*bars, "f"]))
    canvas.restoreState()
