"""Cards to print on one side: strips of four panels, which roll up from the right.

    | name | kill code : targets : pseudonym and link |

The first fold shuts the last two panels on each other, so that the code can be shown alone. The
second covers the code, and leaves the name. A card is as tall as its text needs.
"""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from ludometry.assassins.game.rules.times import show_moment
from ludometry.core.notices import progress
from ludometry.drawing import qr
from ludometry.drawing.fonts import SMALLEST, Lettering, Line
from ludometry.drawing.labels import shortened
from ludometry.drawing.theme import INK, MUTED
from ludometry.errors import ImpossibleError

if TYPE_CHECKING:
    from ludometry.assassins.game.notify.briefings import Briefing
    from ludometry.assassins.game.views.audiences import Target

QR_SIDE = 74
_QUIET_ZONE = 9  # A scanner wants four blank squares round a code.
_LEADING = 1.25
_LONGEST_TITLE = 120
_LONG_NAME = 60
_FEW_TARGETS = 4
_HOW_TO_FOLD = (
    "Cut along the solid lines. Fold the right end in twice, on the dashed lines, "
    "with the print inside."
)
_HOW_TO_SHOW = "Show this only to whoever kills you. Open just one fold, so the rest stays hidden."
_HAND_OVER = (
    "If you are killed, hand this card and any that you have won to your killer, "
    "who takes over your targets."
)
_KEEP_LINK = " Tear off your QR code first."
_FOR_POLICE = "You have no targets of your own. Hunt only the outlaws whom the umpire lists."


@dataclass(frozen=True)
class Row:
    """A line of text, the QR code of a link, or with neither a gap."""

    height: float
    line: Line | None = None
    colour: str = INK
    link: str = ""


Passage = list[Row]
"""Rows that are best kept together."""


def height_of(rows: Iterable[Row]) -> float:
    return sum(row.height for row in rows)


class CardText:
    """The passages of cards whose panels have `room` for text."""

    def __init__(self, lettering: Lettering, room: float) -> None:
        self._lettering, self._room = lettering, room
        self.how_to_fold = self._hint(_HOW_TO_FOLD)
        self._how_to_show = self._hint(_HOW_TO_SHOW)

    def _text(self, text: str, size: float, colour: str = INK, *, bold: bool = False) -> Passage:
        lines = self._lettering.wrap(text, size, self._room, bold=bold)
        return [Row(_LEADING * line.size, line, colour) for line in lines]

    def _hint(self, text: str) -> Passage:
        return self._text(text, SMALLEST, MUTED)

    def _label(self, text: str) -> Passage:
        return [*self._hint(text.upper()), Row(3)]

    def cover(self, name: str, briefing: Briefing, part: int, parts: int) -> Passage:
        """Say whose card it is. Their team tells apart two people of one name."""
        rows = [*self._hint(shortened(briefing.title, _LONGEST_TITLE)), Row(16)]
        rows += [*self._text(name, 14 if len(name) <= _LONG_NAME else 9, bold=True), Row(3)]
        if (team := briefing.team.name or briefing.player.name) != name:
            rows += self._text(team, 8.5)
        if parts > 1:
            rows += self._hint(f"Card {part} of {parts}")
        return [*rows, Row(8)]

    def for_the_killer(self, briefing: Briefing) -> Passage:
        if not briefing.player.code:
            return self._text("Your kill code and your targets are on your private page.", 9)
        code = self._text(briefing.player.code, 19, bold=True)
        hint = self._how_to_show
        if briefing.hands_over_card:
            hint = self._text(_HAND_OVER + _KEEP_LINK * bool(briefing.link), 7.5)
        return [*self._label("Your kill code"), Row(13), *code, Row(8), *hint]

    def mission(self, briefing: Briefing) -> list[Passage]:
        if briefing.player.is_police:
            return [[*self._label("You are of the police"), *self._text(_FOR_POLICE, 9)]]
        nobody = "You have won." if briefing.has_won else "None for now"
        nobody = nobody if briefing.player.code else "See your page"
        first, *rest = list(self._targets(briefing)) or [self._text(nobody, 11)]
        passages = [[*self._label("Your targets"), *first], *rest]
        if briefing.deadline:
            when = self._text(show_moment(briefing.deadline), 8)
            passages.append([Row(3), *self._label("Kill by"), *when, Row(6)])
        return passages

    def _targets(self, briefing: Briefing) -> Iterator[Passage]:
        """Give a passage for each lone target, and one for each team."""
        is_short = sum(len(each.name) for each in briefing.quarries) <= _LONG_NAME
        size = 11 if is_short and len(briefing.quarries) <= _FEW_TARGETS else 9
        for team, quarries in groupby(briefing.quarries, key=lambda quarry: quarry.team):
            people = [self._target(each, size, has_page=bool(briefing.link)) for each in quarries]
            if team:
                heading = [*self._text(team, 8, bold=True), Row(2)]
                yield [*heading, *(row for person in people for row in person), Row(2)]
            else:
                yield from people

    def _target(self, quarry: Target, size: float, *, has_page: bool) -> Passage:
        rows = self._text(quarry.name, size)
        for heading, answer in quarry.details:
            rows += self._text(f"{heading.rstrip(':')}: {answer}", 7.5)
        if quarry.has_photo and has_page:
            rows += self._hint("Photo on your private page")
        return [*rows, Row(4)]

    def identity(self, briefing: Briefing) -> list[Passage]:
        """Give what not even one's killer may see, beside the targets."""
        passages = []
        if pseudonym := briefing.player.pseudonym:
            passages.append([*self._label("You play as"), *self._text(pseudonym, 9), Row(5)])
        if briefing.link:
            code = Row(_QUIET_ZONE + QR_SIDE, link=briefing.link)
            passages.append([*self._hint("SCAN FOR YOUR PRIVATE PAGE"), code])
        return passages


Paper = Literal["a4", "letter"]
_MOST_ON_A_PAGE = 5
_PANELS = 4
_MARGIN = 28
_PAD = 9
_MOST_ROWS_TOGETHER = 24
_ROUNDING = 0.01
_FILLS = {it: "{:.3f} {:.3f} {:.3f} rg".format(*HexColor(it).rgb()) for it in (INK, MUTED)}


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
                    canvas.addLiteral(_FILLS[colour])
                lettering.write(row.line, left, top - row.line.size)
            elif row.link:
                centred = (at + 0.5) * panel - QR_SIDE / 2
                draw_code(canvas, row.link, centred, top - row.height + QR_SIDE, QR_SIDE)
            top -= row.height


def draw_code(canvas: Canvas, link: str, left: float, top: float, side: float) -> None:
    """Draw a QR code in units of its own squares."""
    rectangles, squares = qr.bars(link, "{x} {y} {width} 1 re ")
    square = side / squares
    canvas.addLiteral(
        f"q {square:.4f} 0 0 -{square:.4f} {left:.2f} {top:.2f} cm 0 g {rectangles}f Q"
    )
