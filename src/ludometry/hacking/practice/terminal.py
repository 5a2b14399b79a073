"""The mini-game itself. A level, a seed and the moves so far are its whole state."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from ludometry.core.data import in_json, key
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


class Row(NamedTuple):
    address: str
    text: str


class PlacedWord(NamedTuple):
    """`start` is its place among all the rows' characters."""

    text: str
    start: int


class NumberedPair(NamedTuple):
    number: int
    start: int
    text: str


class ReviewedGuess(NamedTuple):
    """A guess beside the best one. The mean is 0 for a guess that cannot win."""

    guess: str
    win_chance: Fraction
    mean_guesses: Fraction
    best: str
    best_win_chance: Fraction
    best_mean_guesses: Fraction

    def cells(self) -> list[str]:
        return [
            self.guess,
            *_figures(self.win_chance, self.mean_guesses),
            self.best,
            *_figures(self.best_win_chance, self.best_mean_guesses),
        ]


def _reviewed(guess: str, advice: Advice) -> ReviewedGuess:
    option = next(option for option in advice.options if option.word == guess)
    return ReviewedGuess(
        guess=guess,
        win_chance=option.win_chance,
        mean_guesses=option.mean_guesses or Fraction(0),
        best=advice.best or guess,
        best_win_chance=advice.win_chance,
        best_mean_guesses=advice.mean_guesses or Fraction(0),
    )


def _figures(win_chance: Fraction, mean_guesses: Fraction) -> tuple[str, str]:
    return percent(float(win_chance)), f"{float(mean_guesses):.2f}" if mean_guesses else ""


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


@dataclass(eq=False)
class Practice(Result):
    """A move is a word, or the number of a bracket pair. Pairs keep their numbers throughout."""

    level: Level
    seed: int
    moves: InitVar[Iterable[str]] = ()
    log: list[str] = field(init=False, default_factory=list)
    attempts_left: int = field(init=False, default=_ATTEMPTS)
    has_won: bool = field(init=False, default=False, metadata=key("won"))

    def __post_init__(self, moves: Iterable[str]) -> None:
        self._dice = dice = Dice("practice", self.level, self.seed)
        lengths, count = SIZES[self.level]
        words = random_board("similar", dice.choice(lengths), count, dice)
        self._buffer, self._starts = _lay_out(words, dice)
        self._password = dice.choice(words)
        self._address = 0xA000 + 4 * dice.below(0x1400)
        self._pairs = dict(enumerate(bracket_pairs(self._buffer), 1))
        self._clues: list[Clue] = []
        self._duds: list[str] = []
        self._guesses: list[ReviewedGuess] = []
        self._refilled_after: int | None = None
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
        words = [word.text for word in self.words]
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
        self._guesses.append(_reviewed(word, self.advice(with_brackets=False)))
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

    @property
    @in_json()
    def rows(self) -> list[Row]:
        starts = range(0, len(self._buffer), WIDTH)
        return [Row(f"0x{self._address + at:04X}", self._buffer[at : at + WIDTH]) for at in starts]

    @property
    @in_json()
    def words(self) -> list[PlacedWord]:
        return [PlacedWord(word, at) for word, at in self._starts.items() if word not in self._duds]

    @property
    @in_json()
    def brackets(self) -> list[NumberedPair]:
        return [NumberedPair(number, pair.start, pair.text) for number, pair in self._pairs.items()]

    @property
    @in_json()
    def password(self) -> str | None:
        """It appears once the game is over, as does the review."""
        return self._password if self.is_over else None

    @property
    @in_json()
    def review(self) -> list[ReviewedGuess]:
        return self._guesses if self.is_over else []

    def _review_blocks(self) -> list[Block]:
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
        rows = [" ".join(row) for row in self.rows]
        log = [f">{line}" for line in self.log[-ROWS:]]
        beside = [""] * (ROWS - len(log)) + log
        lines = zip(rows[:ROWS], rows[ROWS:], beside, strict=True)
        return "\n".join("  ".join(line).rstrip() for line in lines)

    def view(self) -> list[Block]:
        attempts = " ".join("#" * self.attempts_left)
        header = f"Level {self.level}, seed {self.seed}. Attempts left: {attempts}"
        if self.is_over:
            return [header, self._screen(), *self._review_blocks()]
        pairs = "   ".join(f"{number}: {pair.text}" for number, pair in self._pairs.items())
        return [header, self._screen(), f"Bracket pairs   {pairs or 'none'}"]
