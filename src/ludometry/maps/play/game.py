"""What playtests and searches ask of a game, and what they get back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludometry.core.estimate import estimate_chance, estimate_mean
from ludometry.maps.model import Map, Ticket
from ludometry.maps.play.chances import ANY_LEVEL, Chances
from ludometry.maps.play.search_results import Edit

Reals = NDArray[np.float64]
Homes = tuple[tuple[int, ...], ...]
"""Each player's homes, by place."""


@dataclass(frozen=True)
class Trial:
    """All that decides some games, but for the dice.

    Each game begins in one of the `ways`, or at random if there are none. `skill` is a level of
    skill or one of the game's styles, or for each seat its own, as "raider/skilled". `edits` are
    those that were made to the board or the rules.
    """

    board: Map
    players: int
    ways: Sequence[Homes] = ()
    skill: str = ANY_LEVEL
    handicap: tuple[int, ...] = ()
    tickets: tuple[Ticket, ...] = ()
    edits: tuple[Edit, ...] = ()


class Hands(NamedTuple):
    """One game's scores, and for each player the numbers of their tickets and if they made them."""

    scores: list[float]
    tickets: list[dict[int, bool]]


@dataclass
class Tally:
    """Totals over games. A shared win counts in equal parts, and `squares` adds their squares.

    `counts` has what else the game told: "rounds" (the games that told, their sum, and the sum of
    squares), "out_early" (the games that told, and those that lost a player early), "draws" and
    "holders" ([region, player]). `seconds` is work: the time on one core of a plain laptop.
    """

    games: int
    wins: Reals
    squares: Reals
    seconds: float = 0
    counts: dict[str, NDArray[Any]] = field(default_factory=dict)
    hands: list[Hands] = field(default_factory=list)

    @classmethod
    def empty(cls, players: int) -> "Tally":
        return cls(0, np.zeros(players), np.zeros(players))

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.wins += other.wins
        self.squares += other.squares
        self.seconds += other.seconds
        self.hands += other.hands
        for name, count in other.counts.items():
            self.counts[name] = self.counts.get(name, 0) + count

    @property
    def out_early(self) -> int:
        return int(self.counts["out_early"][1]) if "out_early" in self.counts else 0

    def chances(self) -> Chances:
        told, total, squares = self.counts.get("rounds", (0, 0, 0))
        draws = int(self.counts.get("draws", 0))
        return Chances(
            wins=tuple(self.wins.tolist()),
            out_early=(
                estimate_chance(self.out_early, self.games) if "out_early" in self.counts else None
            ),
            rounds=estimate_mean(total, squares, int(told)) if told > 1 else None,
            draws=estimate_chance(draws, self.games) if draws else None,
        )


class Game(ABC):
    """A game that can be played on any map.

    `levels` are its levels of skill, the cheapest to play first. `styles` gives for a level the
    styles that may also play alone, and `held_out` one more that no search may use.
    """

    name: str
    levels: tuple[str, ...] = (ANY_LEVEL,)
    styles: Mapping[str, Sequence[str]] = {}
    held_out: Mapping[str, str] = {}
    takes_handicap = False
    takes_tickets = False
    needs_contact = False  # Whether the players must be able to reach each other.
    draws_turn_order = False  # Whether it is sure that the order of the starts cannot matter.
    runs_in_threads = False  # Whether it is compiled, and lets other threads run.

    @abstractmethod
    def play(self, trial: Trial, games: int, seed: int) -> Tally:
        """Play a batch of games on one core."""

    @abstractmethod
    def seconds_a_game(self, trial: Trial, seed: int, most: float) -> float:
        """Give the work of one game, from a few. Do not play if it is sure to be above `most`."""

    @abstractmethod
    def in_words(self, trial: Trial) -> str:
        """Say what was simulated."""

    def handicap_edit(self, trial: Trial, player: int, label: str) -> Edit:
        """Say what one player's part of the trial's handicap means."""
        return Edit("handicap", subject=label, before=0, after=trial.handicap[player])

    def rule_edits(self) -> list[Edit]:
        """List the changes of rules that may put off knock-outs. They come back in a trial."""
        return []

    def armies(self, trial: Trial) -> tuple[int, ...]:
        """Give the armies on each player's homes, in a game that has them."""
        return ()

    def figures(self, trial: Trial, tally: Tally) -> dict[str, Any]:
        """Give the fields of a `Playtest` that only this game can fill."""
        return {}
