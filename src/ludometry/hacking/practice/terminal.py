"""The mini-game itself. A level, a seed and the moves so far are its whole state."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ludometry.core.dice import Dice
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import did_you_mean, percent, quoted
from ludometry.errors import ImpossibleError, InputError
from ludometry.hacking.board import Clue, likeness
from ludometry.hacking.buffer import JUNK, WIDTH, BracketPair, bracket_pairs
from ludometry.hacking.practice.generator import random_board
from ludometry.hacking.solver.advice import REFILL_CHANCE, Advice, solve

Level = Literal["novice", "advanced", "expert", "master"]
SIZES = {
    "novice": ((4, 5), 8),
    "advanced": ((6, 7, 8), 12),
    "expert": ((9, 10), 15),
    "master": ((11, 12), 18),
}
ROWS = 16
_ATTEMPTS = 4


@dataclass(frozen=True)
class _Guess:
    word: str
    advice: Advice

    def to_dict(self) -> dict[str, Any]:
        option = next(option for option in self.advice.options if option.word == self.word)
        return {
            "guess": self.word,
            "win_chance": float(option.win_chance),
            "mean_guesses": float(option.mean_guesses or 0),
            "best": self.advice.best,
            "best_win_chance": float(self.advice.win_chance),
            "best_mean_guesses": float(self.advice.mean_guesses or 0),
        }

    def cells(self) -> list[str]:
        figures = self.to_dict()
        return [
            self.word,
            percent(figures["win_chance"]),
            _guesses_of(figures["mean_guesses"]),
            figures["best"],
            percent(figures["best_win_chance"]),
            _guesses_of(figures["best_mean_guesses"]),
        ]


def _guesses_of(mean: float) -> str:
    """A guess that cannot win has no mean."""
    return f"{mean:.2f}" if mean else ""


def _lay_out(words: list[str], dice: Dice) -> tuple[str, dict[str, int]]:
    """Hide each word in its own stretch of junk. Give the buffer, and where each word starts."""
    buffer = [dice.choice(JUNK) for _ in range(2 * ROWS * WIDTH)]
    stretch = len(buffer) // len(words)
    starts = {}
    for at, word in enumerate(words):
        start = at * stretch + dice.below(stretch - len(word))
        buffer[start : start + len(word)] = word
        starts[word] = start
    return _with_a_pair("".join(buffer)), starts


def _with_a_pair(buffer: str) -> str:
    """Long words leave little junk. If it has no pair, put one in. That takes no roll."""
    if bracket_pairs(buffer):
        return buffer
    at = next(
        at
        for at in range(len(buffer) - 1)
        if (at + 1) % WIDTH and not any(map(str.isalpha, buffer[at : at + 2]))
    )
    return f"{buffer[:at]}[]{buffer[at + 2 :]}"


class Practice(Result):
    """A move is a word, or the number of a bracket pair. Pairs keep their numbers throughout."""

    def __init__(self, level: Level, seed: int, moves: Iterable[str] = ()) -> None:
        self.level, self.seed = level, seed
        self._dice = dice = Dice("practice", level, seed)
        lengths, count = SIZES[level]
        words = random_board("similar", dice.choice(lengths), count, dice)
        self._buffer, self._starts = _lay_out(words, dice)
        self._password = dice.choice(words)
        self._address = 0xA000 + 4 * dice.below(0x1400)
        self._pairs = dict(enumerate(bracket_pairs(self._buffer), 1))
        self._clues: list[Clue] = []
        self._duds: list[str] = []
        self._guesses: list[_Guess] = []
        self._refilled_after: int | None = None
        self.log: list[str] = []
        self.attempts_left = _ATTEMPTS
        self.has_won = False
        for move in moves:
            self.play(move)

    @property
    def is_over(self) -> bool:
        return self.has_won or not self.attempts_left

    def advice(self, *, with_brackets: bool) -> Advice:
        pairs = len(self._pairs) if with_brackets else 0
        return solve(
            self._starts,
            tried=self._clues,
            duds=self._duds,
            refilled_after=self._refilled_after,
            brackets=pairs,
            budget=2,
        )

    def play(self, move: str) -> None:
        if self.is_over:
            raise ImpossibleError("the game is over.", field="moves")
        move = move.strip().upper()
        words = [word for word in self._starts if word not in self._duds]
        number = self._pair_named(move)
        if number is not None:
            self._spend(self._pairs.pop(number), words)
        elif move in words:
            self._guess(move)
        else:
            raise InputError(
                f"{quoted(move)} is no word on the screen, nor an unused "
                f"pair.{did_you_mean(move, words)}",
                code="unknown_name",
                field="moves",
            )

    def _pair_named(self, move: str) -> int | None:
        """Find the first unused pair with this number or this text."""
        for number, pair in self._pairs.items():
            if move in (str(number), pair.text):
                return number
        return None

    def _guess(self, word: str) -> None:
        self._guesses.append(_Guess(word, self.advice(with_brackets=False)))
        score = likeness(word, self._password)
        self._clues.append((word, score))
        if word == self._password:
            self.has_won = True
            self.log += [word, "Exact match!"]
            return
        self.attempts_left -= 1
        self.log += [word, "Entry denied.", f"Likeness={score}"]
        if not self.attempts_left:
            self.log.append("Locked out.")

    def _spend(self, pair: BracketPair, words: list[str]) -> None:
        wrong = [word for word in words if word != self._password]
        if self._refilled_after is None and self._dice.chance(REFILL_CHANCE):
            self._refilled_after = len(self._clues)
            self.attempts_left = _ATTEMPTS
            self.log += [pair.text, "Tries reset."]
        elif wrong:
            dud = self._dice.choice(wrong)
            self._duds.append(dud)
            self._buffer = self._buffer.replace(dud, "." * len(dud))
            self.log += [pair.text, "Dud removed."]

    def _rows(self) -> list[tuple[str, str]]:
        starts = range(0, len(self._buffer), WIDTH)
        return [(f"0x{self._address + at:04X}", self._buffer[at : at + WIDTH]) for at in starts]

    def to_dict(self) -> dict[str, Any]:
        """The password and the review appear once the game is over."""
        return {
            "level": self.level,
            "seed": self.seed,
            "rows": [{"address": address, "text": text} for address, text in self._rows()],
            "words": [
                {"text": word, "start": at}
                for word, at in self._starts.items()
                if word not in self._duds
            ],
            "brackets": [{"number": number, **vars(pair)} for number, pair in self._pairs.items()],
            "log": self.log,
            "attempts_left": self.attempts_left,
            "won": self.has_won,
            "password": self._password if self.is_over else None,
            "review": [guess.to_dict() for guess in self._guesses] if self.is_over else [],
        }

    def review(self) -> list[Block]:
        rows = [guess.cells() for guess in self._guesses]
        columns = ("Your guess", "Win chance", "Guesses", "Best guess", "Win chance", "Guesses")
        verdict = (
            "You are in." if self.has_won else f"Locked out. The password was {self._password}."
        )
        return [
            verdict,
            Heading("What each guess cost, leaving unused brackets aside"),
            Table(columns, rows),
        ]

    def _screen(self) -> str:
        """Set the two columns side by side, with the end of the log at the bottom right."""
        rows = [" ".join(row) for row in self._rows()]
        log = [f">{line}" for line in self.log[-ROWS:]]
        beside = [""] * (ROWS - len(log)) + log
        lines = zip(rows[:ROWS], rows[ROWS:], beside, strict=True)
        return "\n".join("  ".join(line).rstrip() for line in lines)

    def view(self) -> list[Block]:
        attempts = " ".join("#" * self.attempts_left)
        header = f"Level {self.level}, seed {self.seed}. Attempts left: {attempts}"
        if self.is_over:
            return [header, self._screen(), *self.review()]
        pairs = "   ".join(f"{number}: {pair.text}" for number, pair in self._pairs.items())
        return [header, self._screen(), f"Bracket pairs   {pairs or 'none'}"]
