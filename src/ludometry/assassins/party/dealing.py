"""Dealing a party game: a card for each player, as a link or on paper."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ludometry.assassins.designs.choice import best_design
from ludometry.assassins.draw.roster import Roster, as_roster
from ludometry.assassins.draw.seating import check_draw, draw_seats
from ludometry.assassins.draw.teams import Grouping, line_up
from ludometry.assassins.party.links import card_fragments, page_of
from ludometry.assassins.party.rules import advised_targets
from ludometry.core.data import NOT_IN_JSON
from ludometry.core.dice import Dice
from ludometry.core.view import Block, Result
from ludometry.core.words import counted

_SEED_BITS = 128  # Players could try every shorter seed against their own targets.


@dataclass(frozen=True)
class Card:
    """`link` is None in a game that is wholly on paper."""

    name: str
    link: str | None
    targets: tuple[str, ...] = field(metadata=NOT_IN_JSON, repr=False)


@dataclass(frozen=True)
class Deal(Result):
    """Neither its text nor its JSON shows a target, so that the dealer can play too."""

    players: tuple[Card, ...]
    targets_each: int
    grouping: Grouping

    def view(self) -> list[Block]:
        headline = f"Dealt {len(self.players):,} cards, with {counted(self.targets_each, 'target')}"
        # Two spaces keep a terminal from breaking a link into lines.
        links = [f"{card.name}:  {card.link}" for card in self.players if card.link]
        advice = " Send each link to its owner alone." if links else ""
        return [f"{headline} on each.{advice}", *links, *self.grouping.view()]

    def to_pdf(self, *, paper: Literal["a4", "letter"] = "a4", fonts: Sequence[Path] = ()) -> bytes:
        """Give cards that fold to hide the targets, with the rules, and each link as a QR code."""
        from ludometry.assassins.party.drawing import cards_pdf

        return cards_pdf(self.players, paper, fonts)


def deal(
    roster: Roster | Iterable[str],
    *,
    targets: int | None = None,
    site: str | None = None,
    apart: str | None = None,
    teams: str | None = None,
    pairs: Iterable[Iterable[str]] = (),
    seed: int | None = None,
) -> Deal:
    """Seat the players at random in the packaged design, or at other sizes in one searched for.

    `site` is where the static pages are published. `apart`, `teams` and `pairs` are as for
    `assign`. A seed repeats the seating, for anyone who knows it, but never the cards' secrets.

    >>> deal(["Ada", "Bo", "Cy"], site="https://example.org").players[0].link[:30]
    'https://example.org/party/#v1c'
    """
    page = None if site is None else page_of(site)
    lineup = line_up(as_roster(roster), apart=apart, teams=teams, pairs=pairs)
    names = lineup.names
    each = advised_targets(len(names)) if targets is None else targets
    check_draw(names, lineup.groups, lineup.pairs, each)
    design = best_design(len(names), each)
    dice = Dice(secrets.randbits(_SEED_BITS) if seed is None else seed, "seats")
    draw = draw_seats(design.targets, names, lineup.groups, lineup.pairs, dice)
    # In the roster's order, since the design's order would tell which target is which seat.
    hunted = [sorted(row) for row in draw.targets]
    cards = (
        Card(name, page and page + fragment, tuple(names[target] for target in row))
        for name, row, fragment in zip(names, hunted, card_fragments(names, hunted), strict=True)
    )
    return Deal(tuple(cards), each, lineup.grouping)
