"""Where a player stands at a terminal: what is still possible, and what is left to use."""

from collections.abc import Iterable
from dataclasses import dataclass

from ludometry.core.limits import check_range
from ludometry.errors import ImpossibleError, InputError, error_field
from ludometry.hacking.board import Board, Clue, Clues, Words, WordSet, check_attempts
from ludometry.hacking.confusables import warn_of_confusables


@dataclass(frozen=True)
class Position:
    """`screen` holds the words that can still be guessed, and `live` those that fit the clues."""

    board: Board
    clues: tuple[Clue, ...]
    screen: WordSet
    live: WordSet
    left: int

    @property
    def is_solved(self) -> bool:
        return any(score == self.board.length for _, score in self.clues)


def position_of(
    words: Words,
    tried: Clues,
    attempts: int,
    duds: Iterable[str] = (),
    refilled_after: int | None = None,
) -> Position:
    with error_field("words"):
        board = Board(words)
    warn_of_confusables(board.words)
    with error_field("tried"):
        clues = board.clues(tried)
    check_attempts(attempts)
    before_refill = refilled_after or 0
    check_range(
        before_refill, 0, len(clues), "the number of guesses before the refill", "refilled_after"
    )
    used = len(clues) - before_refill
    if used > attempts:
        raise InputError(
            f"{used} words were tried, but the terminal allows {attempts}. Give its full "
            "allowance, or say when the attempts were refilled.",
            code="too_many_guesses",
            field="attempts",
        )
    fitting = board.fitting(clues)
    if not fitting:
        raise board.contradiction(clues)
    screen = board.everything
    with error_field("duds"):
        for dud in duds:
            screen &= ~(1 << board.place(dud))
    if not fitting & screen:
        raise ImpossibleError(
            "every word that fits the clues is a dud. Recheck the duds and the likenesses.",
            field="duds",
        )
    return Position(board, clues, screen=screen, live=fitting & screen, left=attempts - used)
