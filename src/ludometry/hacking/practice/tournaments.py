"""Which strategy is best over many boards? This is the question that closes Lane's article."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ludometry.core.budget import Deadline, check_budget
from ludometry.core.data import Data
from ludometry.core.dice import Dice
from ludometry.core.estimate import Estimate, as_percent, estimate_mean
from ludometry.core.limits import check_range
from ludometry.core.notices import notify, progress
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.hacking.board import Board, WordSet, check_attempts, members
from ludometry.hacking.practice.generator import Kind, random_board
from ludometry.hacking.solver.strategies import (
    STRATEGIES,
    SimulatedPerformance,
    optimal_rule,
    play_out,
    rules_of_thumb,
)

_FEWEST_BOARDS = 2  # An interval needs so many.
_KINDS = {"strings": "random strings", "words": "English words", "similar": "similar English words"}


@dataclass(frozen=True)
class Heat(Data):
    """The boards of one size. `optimal_lead` is optimal play's gain in wins over eliminations."""

    length: int
    count: int
    boards: int
    optimal_lead: Estimate
    strategies: dict[str, SimulatedPerformance]


@dataclass(frozen=True)
class Tournament(Result):
    kind: Kind
    heats: tuple[Heat, ...]

    def view(self) -> list[Block]:
        blocks: list[Block] = []
        for heat in self.heats:
            rows = [
                (name, as_percent(wins, 2), str(guesses))
                for name, (wins, guesses) in heat.strategies.items()
            ]
            title = (
                f"{heat.boards:,} boards of {heat.count} {_KINDS[self.kind]} of "
                f"{heat.length} letters"
            )
            blocks += [Heading(title), Table(("Strategy", "Wins", "Mean guesses"), rows)]
        return [
            *blocks,
            "Simulated over boards, each played against every password; 95% intervals.",
        ]

    def to_svg(self) -> str:
        from ludometry.hacking.drawing import tournament_picture

        return tournament_picture(self).svg()


def tournament(
    *,
    kind: Kind = "words",
    lengths: Sequence[int] = (5, 6, 7),
    counts: Sequence[int] = (12,),
    boards: int = 1000,
    attempts: int = 4,
    seed: int = 0,
    budget: float | None = None,
) -> Tournament:
    """Play every strategy on the same boards of each size.

    The budget, 5 minutes, is shared evenly.
    """
    check_range(boards, _FEWEST_BOARDS, 10**7, "the number of boards", "boards")
    check_attempts(attempts)
    sizes = list(product(lengths, counts))
    check_range(len(sizes), 1, 200, "the number of sizes")
    for size in sizes:
        random_board(kind, *size, Dice())  # Refuse a bad size before any work is done.
    seconds = check_budget(300 if budget is None else budget) / len(sizes)
    heats = []
    for done, (length, count) in enumerate(sizes):
        deadline = Deadline(seconds)
        played: list[dict[str, _Score]] = []
        for number in range(boards):
            if number >= _FEWEST_BOARDS and deadline.passed:
                notify("The budget ran out, so some sizes have fewer boards.", "budget_ran_out")
                break
            dice = Dice(seed, length, count, number)
            board = Board(random_board(kind, length, count, dice))
            played.append(_play(board, attempts, dice))
            progress("Playing boards", (done + len(played) / boards) / len(sizes))
        heats.append(_heat(length, count, played))
    return Tournament(kind, tuple(heats))


class _Score(NamedTuple):
    wins: float
    guesses: float


def _play(board: Board, attempts: int, dice: Dice) -> dict[str, _Score]:
    """Random play rolls its choices once for each board, which is unbiased and far quicker."""

    def any_live_word(live: WordSet, _: int) -> list[int]:
        return [dice.choice(list(members(live)))]

    rules = rules_of_thumb(board)
    rules["optimal"] = optimal_rule(board, Deadline(1e9))
    rules["random"] = any_live_word
    scores = {}
    for name, rule in rules.items():
        played = play_out(board, rule, attempts)
        scores[name] = _Score(float(played.win_chance), float(played.mean_guesses))
    return scores


def _heat(length: int, count: int, played: list[dict[str, _Score]]) -> Heat:
    return Heat(
        length=length,
        count=count,
        boards=len(played),
        strategies={
            name: SimulatedPerformance(
                _mean([each[name].wins for each in played]),
                _mean([each[name].guesses for each in played]),
            )
            for name in STRATEGIES
        },
        optimal_lead=_mean([each["optimal"].wins - each["eliminations"].wins for each in played]),
    )


def _mean(values: list[float]) -> Estimate:
    return estimate_mean(sum(values), sum(value * value for value in values), len(values))
