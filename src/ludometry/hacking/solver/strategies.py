"""Matt Lane's four rules of thumb, played out exactly beside optimal play."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ludometry.core.budget import DEFAULT_SECONDS, Deadline, check_budget
from ludometry.core.data import Data
from ludometry.core.dice import Dice
from ludometry.core.estimate import Estimate, as_percent, estimate_chance, estimate_mean
from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, percent
from ludometry.errors import error_field
from ludometry.hacking.board import Board, Words, WordSet, check_attempts, members
from ludometry.hacking.confusables import warn_of_confusables
from ludometry.hacking.solver.search import OutOfTime, Search

STRATEGIES = ("random", "closest", "farthest", "eliminations", "optimal")
Rule = Callable[[WordSet, int], list[int]]
"""From the live words and the attempts left to the guesses that are equally likely."""


def _total_distance(board: Board, live: WordSet, guess: int) -> int:
    replies = board.replies[guess].items()
    return sum((board.length - score) * (group & live).bit_count() for score, group in replies)


def _total_left(board: Board, live: WordSet, guess: int) -> int:
    return sum(part.bit_count() ** 2 for part in board.partition(live, guess))


def mean_distance(board: Board, live: WordSet, guess: int) -> Fraction:
    """Average the Hamming distance from a guess to the live words, itself among them."""
    return Fraction(_total_distance(board, live, guess), live.bit_count())


def expected_eliminations(board: Board, live: WordSet, guess: int) -> Fraction:
    """Average the live words that a guess rules out; a right guess counts as all of them."""
    return Fraction(live.bit_count() ** 2 - _total_left(board, live, guess), live.bit_count())


class SimulatedPerformance(NamedTuple):
    win_chance: Estimate
    mean_guesses: Estimate


@dataclass(frozen=True)
class Performance(Data):
    """A strategy's chance to win in time, and its guesses if play goes on past the lock-out.

    Both are exact, unless `simulated` holds their estimates.
    """

    win_chance: Fraction
    mean_guesses: Fraction
    simulated: SimulatedPerformance | None = None

    def _cells(self) -> tuple[str, str]:
        if self.simulated:
            return as_percent(self.simulated.win_chance), str(self.simulated.mean_guesses)
        return percent(float(self.win_chance), 2), f"{float(self.mean_guesses):.2f}"


@dataclass(frozen=True)
class Comparison(Result):
    """Every strategy on one board. `distances` is the table of Hamming distances."""

    words: tuple[str, ...]
    attempts: int
    distances: tuple[tuple[int, ...], ...]
    strategies: Mapping[str, Performance]
    proven_optimal: bool

    def view(self) -> list[Block]:
        rows = [(name, *each._cells()) for name, each in self.strategies.items()]
        wins = f"Wins in {counted(self.attempts, 'attempt')}"
        note = "Over all passwords. To count guesses, play goes on past the lock-out."
        if self.strategies["random"].simulated:
            note += " Random play was simulated; its figures carry 95% intervals."
        if not self.proven_optimal:
            note += " The budget ran out, so 'optimal' is only the best play found."
        return [Table(("Strategy", wins, "Mean guesses"), rows), note]

    def distance_table(self) -> Table:
        rows = [
            (word, *map(str, row), f"{sum(row) / len(row):.2f}")
            for word, row in zip(self.words, self.distances, strict=True)
        ]
        return Table(("Distance", *self.words, "Mean"), rows)


def compare(words: Words, *, attempts: int = 4, budget: float | None = None) -> Comparison:
    """Play each strategy against every password. Rules pick live words, the first on a tie.

    >>> compare("hard herd hero zero jump").strategies["eliminations"].mean_guesses
    Fraction(9, 5)
    """
    with error_field("words"):
        board = Board(words)
    warn_of_confusables(board.words)
    check_attempts(attempts)
    half = check_budget(DEFAULT_SECONDS if budget is None else budget) / 2
    try:
        results = {"random": play_out(board, _random_rule(board, Deadline(half)), attempts)}
    except OutOfTime:
        results = {"random": _simulate_random(board, attempts)}
    rules = {name: play_out(board, rule, attempts) for name, rule in rules_of_thumb(board).items()}
    try:
        optimal = play_out(board, optimal_rule(board, Deadline(half)), attempts)
        proven = True
    except (OutOfTime, RecursionError):
        optimal = max(rules.values(), key=lambda each: (each.win_chance, -each.mean_guesses))
        proven = False
    results |= rules | {"optimal": optimal}
    distances = tuple(tuple(board.length - score for score in row) for row in board.likenesses)
    return Comparison(
        words=board.words,
        attempts=attempts,
        distances=distances,
        strategies=results,
        proven_optimal=proven,
    )


def rules_of_thumb(board: Board) -> dict[str, Rule]:
    def closest(live: WordSet, _: int) -> list[int]:
        return [min(members(live), key=partial(_total_distance, board, live))]

    def farthest(live: WordSet, _: int) -> list[int]:
        return [max(members(live), key=partial(_total_distance, board, live))]

    def eliminations(live: WordSet, _: int) -> list[int]:
        return [min(members(live), key=partial(_total_left, board, live))]

    return {"closest": closest, "farthest": farthest, "eliminations": eliminations}


def _random_rule(board: Board, deadline: Deadline) -> Rule:
    def rule(live: WordSet, _: int) -> list[int]:
        if deadline.passed:
            raise OutOfTime
        guesses = list(members(live))
        # If no guess tells any two others apart, all guesses are alike and one stands for all.
        alike = all(len(board.partition(live, guess)) <= 1 for guess in guesses)
        return guesses[:1] if alike else guesses

    return rule


def _simulate_random(board: Board, attempts: int, games: int = 4000) -> Performance:
    """Stand in for the exact figures on boards with too many ways to play."""
    dice = Dice("random play")
    lengths = []
    for _ in range(games):
        live = list(range(len(board.words)))
        password = dice.choice(live)
        guesses = 1
        while (guess := dice.choice(live)) != password:
            row = board.likenesses[guess]
            live = [word for word in live if row[word] == row[password]]
            guesses += 1
        lengths.append(guesses)
    wins = sum(length <= attempts for length in lengths)
    spent = sum(lengths)
    mean = estimate_mean(spent, sum(length**2 for length in lengths), games)
    estimates = SimulatedPerformance(estimate_chance(wins, games), mean)
    return Performance(Fraction(wins, games), Fraction(spent, games), estimates)


def optimal_rule(board: Board, deadline: Deadline) -> Rule:
    search = Search(board, deadline)

    def rule(live: WordSet, attempts: int) -> list[int]:
        size = live.bit_count()
        if size == 1:
            return [live.bit_length() - 1]
        # Past the lock-out, only the number of guesses matters.
        return [search.best_guess(live, attempts or size)]

    return rule


def play_out(board: Board, rule: Rule, attempts: int) -> Performance:
    known: dict[tuple[WordSet, int], tuple[Fraction | int, Fraction | int]] = {}

    def totals(live: WordSet, left: int) -> tuple[Fraction | int, Fraction | int]:
        """Sum the wins and the guesses over all live passwords."""
        if (live, left) in known:
            return known[live, left]
        wins: Fraction | int = 0
        spent: Fraction | int = 0
        guesses = rule(live, left)
        left_after = max(left - 1, 0)
        for guess in guesses:
            if left > 0 and live >> guess & 1:
                wins += 1
            for part in board.partition(live, guess):
                part_wins, part_spent = totals(part, min(left_after, part.bit_count()))
                wins += part_wins
                spent += part_spent
        if len(guesses) > 1:
            wins, spent = Fraction(wins, len(guesses)), Fraction(spent, len(guesses))
        spent += live.bit_count()  # This guess, once for each password.
        known[live, left] = wins, spent
        return wins, spent

    wins, spent = totals(board.everything, attempts)
    return Performance(Fraction(wins, len(board.words)), Fraction(spent, len(board.words)))
