"""What a card says, as rows that fit its panels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from ludometry.assassins.game.drawing.lettering import SMALLEST, Lettering, Line
from ludometry.assassins.game.rulebook.times import show_moment
from ludometry.drawing.labels import shortened
from ludometry.drawing.theme import INK, MUTED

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
        code = self._text(briefing.player.code, 19, bold=True)
        hint = self._how_to_show
        if briefing.hands_over_card:
            hint = self._text(_HAND_OVER + _KEEP_LINK * bool(briefing.link), 7.5)
        return [*self._label("Your kill code"), Row(13), *code, Row(8), *hint]

    def mission(self, briefing: Briefing) -> list[Passage]:
        if briefing.player.is_police:
            return [[*self._label("You are of the police"), *self._text(_FOR_POLICE, 9)]]
        nobody = "You have won." if briefing.has_won else "None for now"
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
