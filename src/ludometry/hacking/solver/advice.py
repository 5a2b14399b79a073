"""The best guess at a terminal, and what every other word is worth."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ludometry.core.budget import Deadline
from ludometry.core.data import NOT_IN_JSON, Data, in_json
from ludometry.core.limits import check_range
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, percent
from ludometry.hacking.board import Clues, Words, members
from ludometry.hacking.confusables import confusables
from ludometry.hacking.solver.brackets import Chances, chances_with_brackets
from ludometry.hacking.solver.position import Position, position_of
from ludometry.hacking.solver.search import OutOfTime, Search, simple_value
from ludometry.hacking.solver.strategies import expected_eliminations, mean_distance
from ludometry.hacking.solver.values import unpack

REFILL_CHANCE = 0.25
MOST_PAIRS = 50
_ALWAYS_QUICK = 60


@dataclass(frozen=True)
class Option(Data):
    """One word as the next guess. `mean_guesses` is over the passwords that are then won."""

    word: str
    is_candidate: bool
    win_chance: Fraction
    mean_guesses: Fraction | None
    mean_distance: Fraction
    expected_eliminations: Fraction


@dataclass(frozen=True)
class Advice(Result):
    """What to do next. `best` is None once the terminal is locked.

    If `proven_optimal` is false the budget ran out, and every chance is a lower bound. Nothing
    beats a win that brackets make certain, so there the other words' chances may be bounds too.
    """

    best: str | None
    candidates: tuple[str, ...]
    win_chance: Fraction
    mean_guesses: Fraction | None
    proven_optimal: bool
    options: tuple[Option, ...]
    attempts_left: int
    solved: bool
    bracket_win_chance: Fraction | None = None
    counts_on_brackets: bool = field(default=False, metadata=NOT_IN_JSON)
    # Whether the words or the clues themselves may be wrong.
    is_doubtful: bool = field(default=False, metadata=NOT_IN_JSON)

    @property
    @in_json("certain")
    def is_certain(self) -> bool:
        return self.win_chance == 1 and not self.is_doubtful

    @property
    @in_json()
    def spend_bracket(self) -> bool:
        """Whether spending a bracket pair now beats every guess. On a tie, keep the pair."""
        spending = self.bracket_win_chance
        return spending is not None and all(spending > each.win_chance for each in self.options)

    def verdict(self) -> str:
        if self.solved:
            return f"The password was {self.best}. You are in."
        if self.best is None:
            return f"No attempts are left, with {counted(len(self.candidates), 'word')} possible."
        if len(self.candidates) == 1 and self.is_doubtful:
            return f"Only {self.best} fits, if the words and the guesses are right."
        if len(self.candidates) == 1:
            return f"The password is {self.best}. A win is certain."
        if self.spend_bracket:
            text = "Spend a bracket pair before you guess."
        elif self.best in self.candidates:
            text = f"Guess {self.best}."
        else:
            text = f"Guess {self.best}. It is not the password, but its likeness tells the most."
        left = counted(self.attempts_left, "attempt")
        if self.win_chance == 1 and self.is_doubtful:
            return f"{text} Check what is in doubt before you count on a win."
        if self.win_chance == 1:
            return f"{text} A win is certain with {left} left{self._proviso()}."
        text += f" The chance to win with {left} left is {percent(float(self.win_chance))}."
        if not self.proven_optimal:
            text += " The search was cut short, so this is the best found, not a proven best."
        return text

    def _proviso(self) -> str:
        return ", if you use the bracket pairs when told" if self.counts_on_brackets else ""

    def view(self) -> list[Block]:
        if self.solved or self.best is None or len(self.candidates) == 1:
            return [self.verdict()]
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
        wins = "Wins, if right" if self.is_doubtful else "Win chance"
        columns = ("Word", wins, "Mean guesses", "Mean distance", "Eliminations", "")
        return [self.verdict(), Table(columns, rows)]


def solve(
    words: Words,
    *,
    tried: Clues = (),
    attempts: int = 4,
    duds: Iterable[str] = (),
    refilled_after: int | None = None,
    brackets: int = 0,
    refill_chance: float = REFILL_CHANCE,
    budget: float | None = None,
) -> Advice:
    """Find the guess with the highest chance to win within the attempts left.

    Ties go to the fewest guesses over the won passwords, then to the first word in the list.
    `attempts` is the terminal's full allowance, and each clue in `tried` used one. Brackets may
    have removed `duds`, or refilled the attempts after so many guesses. With unused `brackets`,
    the chances allow for their best use, unless a win is certain without them. The counts of
    guesses leave them aside.

    >>> advice = solve("HARD HERD HERO ZERO JUMP")
    >>> advice.best, advice.win_chance
    ('HARD', Fraction(1, 1))
    >>> solve("HARD HERD HERO ZERO JUMP", tried={"HARD": 2}).candidates
    ('HERO',)
    """
    at = position_of(words, tried, attempts, duds, refilled_after)
    check_range(brackets, 0, MOST_PAIRS, "the number of bracket pairs", "brackets")
    check_range(refill_chance, 0, 1, "the chance of a refill", "refill_chance")
    deadline = Deadline(budget)
    if at.is_solved or not at.left:
        return _game_over(at)
    values, proven = _values(at, deadline)
    options = {guess: _option(at, guess, value) for guess, value in values.items()}
    spending = None
    counts_on_brackets = brackets > 0 and all(each.win_chance < 1 for each in options.values())
    if counts_on_brackets:
        chances = chances_with_brackets(
            at,
            attempts=attempts,
            pairs=brackets,
            can_refill=refilled_after is None,
            refill_chance=Fraction(str(refill_chance)),
            deadline=deadline,
            is_patient=budget is not None,
        )
        _raise_chances(options, chances)
        spending = chances.spending
        proven = proven and (chances.is_exact or chances.best == 1)
    best = options[max(values, key=lambda guess: (options[guess].win_chance, values[guess]))]
    return Advice(
        best=best.word,
        candidates=at.board.named(at.live),
        win_chance=best.win_chance if spending is None else max(best.win_chance, spending),
        mean_guesses=best.mean_guesses,
        proven_optimal=proven,
        options=tuple(options.values()),
        attempts_left=at.left,
        solved=False,
        bracket_win_chance=spending,
        counts_on_brackets=counts_on_brackets,
        is_doubtful=bool(confusables(at.board.words)),
    )


def _game_over(at: Position) -> Advice:
    candidates = at.board.named(at.live)
    return Advice(
        best=candidates[0] if at.is_solved else None,
        candidates=candidates,
        win_chance=Fraction(1 if at.is_solved else 0),
        mean_guesses=Fraction(0) if at.is_solved else None,
        proven_optimal=True,
        options=(),
        attempts_left=at.left,
        solved=at.is_solved,
    )


def _raise_chances(options: dict[int, Option], chances: Chances) -> None:
    """A rough pass with brackets may find less than exact play without them, which then stands."""
    for guess, chance in chances.guessing.items():
        if chance > options[guess].win_chance:
            options[guess] = replace(options[guess], win_chance=chance)


def _values(at: Position, deadline: Deadline) -> tuple[dict[int, int], bool]:
    """Value every guess. Large boards get rough passes first, in case the time runs out."""

    def simple(guess: int) -> int:
        return simple_value(at.board, at.live, guess, at.left)

    if at.live.bit_count() <= _ALWAYS_QUICK:
        values = dict.fromkeys(members(at.screen), 0)
        widths: list[int | None] = [None]
    else:
        values = {guess: simple(guess) for guess in members(at.screen)}
        widths = [1, None]
    with suppress(OutOfTime):
        for width in widths:
            search = Search(at.board, deadline, width=width, screen=at.screen)
            for guess in sorted(values, key=values.__getitem__, reverse=True):
                values[guess] = max(values[guess], search.after(at.live, guess, at.left))
        return values, True
    return {guess: value or simple(guess) for guess, value in values.items()}, False


def _option(at: Position, guess: int, value: int) -> Option:
    wins, spent = unpack(value)
    return Option(
        word=at.board.words[guess],
        is_candidate=bool(at.live >> guess & 1),
        win_chance=Fraction(wins, at.live.bit_count()),
        mean_guesses=Fraction(spent, wins) if wins else None,
        mean_distance=mean_distance(at.board, at.live, guess),
        expected_eliminations=expected_eliminations(at.board, at.live, guess),
    )
