"""The best guess at a terminal, and what every other word is worth."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ludometry.core.budget import Deadline
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, percent
from ludometry.errors import InputError
from ludometry.hacking.board import Board, Clue, Clues, Words, WordSet, check_attempts
from ludometry.hacking.search import OutOfTime, Search, simple_value, unpack
from ludometry.hacking.strategies import expected_eliminations, mean_distance

_ALWAYS_QUICK = 60


@dataclass(frozen=True)
class Option:
    """One word as the next guess. `mean_guesses` is over the passwords that are then won."""

    word: str
    is_candidate: bool
    win_chance: Fraction
    mean_guesses: Fraction | None
    mean_distance: Fraction
    expected_eliminations: Fraction

    def to_dict(self) -> dict[str, Any]:
        return {
            name: float(value) if isinstance(value, Fraction) else value
            for name, value in vars(self).items()
        }


@dataclass(frozen=True)
class Advice(Result):
    """What to do next. `best` is None once the terminal is locked.

    If `proven_optimal` is false the budget ran out, and every chance is a lower bound.
    """

    best: str | None
    candidates: tuple[str, ...]
    win_chance: Fraction
    mean_guesses: Fraction | None
    proven_optimal: bool
    options: tuple[Option, ...]
    tried: tuple[Clue, ...]
    attempts_left: int
    solved: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "best": self.best,
            "candidates": list(self.candidates),
            "win_chance": float(self.win_chance),
            "mean_guesses": None if self.mean_guesses is None else float(self.mean_guesses),
            "proven_optimal": self.proven_optimal,
            "attempts_left": self.attempts_left,
            "solved": self.solved,
            "options": [option.to_dict() for option in self.options],
        }

    def _verdict(self) -> str:
        if self.solved:
            return f"The password was {self.best}. You are in."
        if self.best is None:
            return f"No attempts are left, with {counted(len(self.candidates), 'word')} possible."
        if len(self.candidates) == 1:
            return f"The password is {self.best}. A win is certain."
        text = f"Guess {self.best}."
        if self.best not in self.candidates:
            text += " It is not the password, but its likeness tells the most."
        left = counted(self.attempts_left, "attempt")
        if self.win_chance == 1:
            text += f" A win is certain with {left} left."
        else:
            text += f" The chance to win with {left} left is {percent(float(self.win_chance))}."
        if not self.proven_optimal:
            text += " The budget ran out, so this is the best found, not a proven best."
        return text

    def _view(self) -> list[Block]:
        if self.solved or self.best is None or len(self.candidates) == 1:
            return [self._verdict()]
        ranked = sorted(self.options, key=lambda each: (-each.win_chance, each.mean_guesses or 0))
        rows = [
            (
                option.word,
                percent(float(option.win_chance)),
                f"{float(option.mean_guesses):.2f}" if option.mean_guesses else "",
                f"{float(option.mean_distance):.2f}",
                f"{float(option.expected_eliminations):.2f}",
                "" if option.is_candidate else "ruled out",
            )
            for option in ranked
        ]
        columns = ("Word", "Win chance", "Mean guesses", "Mean distance", "Eliminations", "")
        return [self._verdict(), Table(columns, rows)]


def solve(
    words: Words, *, tried: Clues = (), attempts: int = 4, budget: float | None = None
) -> Advice:
    """Find the guess with the highest chance to win within the attempts left.

    Ties go to the fewest guesses over the won passwords, then to the first word in the list.
    `attempts` is the terminal's full allowance, and each clue in `tried` used one.

    >>> advice = solve("HARD HERD HERO ZERO JUMP")
    >>> advice.best, advice.win_chance
    ('HARD', Fraction(1, 1))
    >>> solve("HARD HERD HERO ZERO JUMP", tried={"HARD": 2}).candidates
    ('HERO',)
    """
    board = Board(words)
    clues = board.clues(tried)
    check_attempts(attempts)
    left = attempts - len(clues)
    if left < 0:
        raise InputError(
            f"{len(clues)} words were tried, but the terminal allows {attempts}. "
            "Give its full allowance with --attempts."
        )
    live = board.fitting(clues)
    if not live:
        raise board.contradiction(clues)
    candidates = board.named(live)
    deadline = Deadline(budget)
    if any(score == board.length for _, score in clues):
        return Advice(
            candidates[0], candidates, Fraction(1), Fraction(0), True, (), clues, left, True
        )
    if not left:
        return Advice(None, candidates, Fraction(0), None, True, (), clues, 0, False)
    values, proven = _values(board, live, left, deadline)
    options = tuple(_option(board, live, guess, value) for guess, value in enumerate(values))
    best = options[values.index(max(values))]
    return Advice(
        best.word,
        candidates,
        best.win_chance,
        best.mean_guesses,
        proven,
        options,
        clues,
        left,
        False,
    )


def _values(board: Board, live: WordSet, left: int, deadline: Deadline) -> tuple[list[int], bool]:
    """Value every guess. Large boards get rough passes first, in case the time runs out."""
    guesses = range(len(board.words))
    values = [simple_value(board, live, guess, left) for guess in guesses]
    with suppress(OutOfTime):
        for width in (None,) if live.bit_count() <= _ALWAYS_QUICK else (1, None):
            search = Search(board, deadline, width)
            for guess in sorted(guesses, key=values.__getitem__, reverse=True):
                values[guess] = max(values[guess], search.after(live, guess, left))
        return values, True
    return values, False


def _option(board: Board, live: WordSet, guess: int, value: int) -> Option:
    wins, spent = unpack(value)
    return Option(
        board.words[guess],
        bool(live >> guess & 1),
        Fraction(wins, live.bit_count()),
        Fraction(spent, wins) if wins else None,
        mean_distance(board, live, guess),
        expected_eliminations(board, live, guess),
    )
