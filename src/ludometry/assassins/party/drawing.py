"""Cards to print on one side. The last quarter folds onto the one before, and hides both.

| name and rules    | targets : QR code |
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from ludometry.assassins.game.drawing.cards import Paper, draw_code
from ludometry.assassins.party.rules import ON_PAPER, ON_PHONES
from ludometry.core.notices import progress
from ludometry.drawing.fonts import Lettering, Line
from ludometry.drawing.theme import INK, MUTED

if TYPE_CHECKING:
    from ludometry.assassins.party.dealing import Card

_MARGIN, _PAD, _GAP = 28, 9, 3
_QUIET_ZONE = 11
_LEADING = 1.25
_MOST_ON_A_PAGE = 4
_SMALL = 7.5
_LONG_NAMES = 100
_HOW_TO_FOLD = "Cut along the solid lines. Fold the right end in on the dashes, and tape it shut."
_HOW_TO_SCAN = "Scan this to play on your phone. Show it to nobody but your killer."

Paragraphs = list[list[Line]]


def cards_pdf(cards: Sequence[Card], paper: Paper, fonts: Sequence[Path]) -> bytes:
    out, (width, height) = io.BytesIO(), A4 if paper == "a4" else LETTER
    canvas = Canvas(out, (width, height), pageCompression=1)
    canvas.setTitle("Assassins: cards")
    lettering, quarter = Lettering(canvas, fonts), (width - 2 * _MARGIN) / 4
    least = int(height - 2 * _MARGIN) // _MOST_ON_A_PAGE
    top = height - _MARGIN
    for at, card in enumerate(cards):
        progress("Drawing cards", at / len(cards))
        panels = _panels(card, lettering, quarter)
        tall = max(least, *(_height(panel) + 2 * _PAD for panel in panels))
        if at and top - tall < _MARGIN:
            canvas.showPage()
            top = height - _MARGIN
        canvas.saveState()
        canvas.translate(_MARGIN, top)
        _draw_outline(canvas, quarter, tall)
        for column, panel in zip((0, 2, 3), panels, strict=True):
            _write(lettering, panel, column * quarter + _PAD)
        if card.link:
            side = quarter - 2 * _QUIET_ZONE
            corner = 3 * quarter + _QUIET_ZONE, _QUIET_ZONE + _PAD + side - tall
            draw_code(canvas, card.link, *corner, side)
        canvas.restoreState()
        top -= tall
    canvas.save()
    return out.getvalue()


def _panels(card: Card, lettering: Lettering, quarter: float) -> list[Paragraphs]:
    wide, narrow = 2 * (quarter - _PAD), quarter - 2 * _PAD
    rules = [*(ON_PHONES if card.link else ON_PAPER), _HOW_TO_FOLD]
    size = 11 if sum(map(len, card.targets)) <= _LONG_NAMES else _SMALL
    targets = [lettering.wrap(name, size, narrow, bold=True) for name in card.targets]
    return [
        [
            lettering.wrap(card.name, 14, wide, bold=True),
            *(lettering.wrap(rule, _SMALL, wide) for rule in rules),
        ],
        [lettering.wrap("YOUR TARGETS", _SMALL, narrow), *targets],
        [lettering.wrap(_HOW_TO_SCAN, _SMALL, narrow)] if card.link else [],
    ]


def _height(paragraphs: Paragraphs) -> float:
    return sum(_GAP + sum(_LEADING * line.size for line in lines) for lines in paragraphs)


def _draw_outline(canvas: Canvas, quarter: float, tall: float) -> None:
    canvas.setStrokeColor(MUTED)
    canvas.setFillColor(INK)
    canvas.setLineWidth(0.4)
    canvas.rect(0, -tall, 4 * quarter, tall)
    canvas.setDash(3, 3)
    canvas.line(3 * quarter, 0, 3 * quarter, -tall)


def _write(lettering: Lettering, paragraphs: Paragraphs, left: float) -> None:
    top: float = -_PAD
    for lines in paragraphs:
        for line in lines:
            lettering.write(line, left, top - line.size)
            top -= _LEADING * line.size
        top -= _GAP
