"""The whole plan for a terminal: what to guess after every reply."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ludometry.core.budget import Deadline
from ludometry.core.view import Block, Result
from ludometry.core.words import listed
from ludometry.errors import ImpossibleError
from ludometry.hacking.board import Clues, Words, WordSet, members
from ludometry.hacking.solver.position import position_of
from ludometry.hacking.solver.search import OutOfTime, Search, simple_value


@dataclass(frozen=True)
class Plan(Result):
    """A guess, and the plan for each likeness. `guess` is None where no attempt is left."""

    guess: str | None
    candidates: tuple[str, ...]
    replies: "dict[int, Plan]"
    proven_optimal: bool

    def _lines(self, indent: str) -> Iterator[str]:
        for at, (score, then) in enumerate(self.replies.items(), 1):
            is_last = at == len(self.replies)
            branch, below = ("`- ", "      ") if is_last else ("|- ", "|     ")
            step = then.guess or f"locked out, if it was {listed(then.candidates, last='or')}"
            yield f"{indent}{branch}{score}: {step}"
            yield from then._lines(indent + below)

    def view(self) -> list[Block]:
        intro = "Guess the first word, then follow the likeness."
        if not self.proven_optimal:
            intro += " The budget ran out, so the plan may not be the best."
        return [intro, "\n".join([str(self.guess), *self._lines("")])]


def plan(
    words: Words,
    *,
    tried: Clues = (),
    attempts: int = 4,
    duds: Iterable[str] = (),
    refilled_after: int | None = None,
    budget: float | None = None,
) -> Plan:
    """Give the best guess of `solve` at every turn, leaving brackets aside.

    >>> plan("HARD HERD HERO ZERO JUMP").replies[2].guess
    'HERO'
    """
    position = position_of(words, tried, attempts, duds, refilled_after)
    if not position.left:
        raise ImpossibleError(
            "no attempts are left, so there is nothing to plan.", field="attempts"
        )
    board = position.board
    search = Search(board, Deadline(budget), screen=position.screen)

    def choose(live: WordSet, left: int) -> tuple[int, bool]:
        """Give a guess, and whether it is proven best."""
        with suppress(OutOfTime, RecursionError):
            return search.best_guess(live, left), True
        return max(members(live), key=lambda guess: simple_value(board, live, guess, left)), False

    def grow(live: WordSet, left: int) -> Plan:
        candidates = board.named(live)
        if not left:
            return Plan(None, candidates, replies={}, proven_optimal=True)
        if len(candidates) == 1:
            return Plan(candidates[0], candidates, replies={}, proven_optimal=True)
        guess, proven = choose(live, left)
        replies = {
            score: grow(live & group, left - 1)
            for score, group in sorted(board.replies[guess].items())
            if live & group
        }
        proven = proven and all(each.proven_optimal for each in replies.values())
        return Plan(board.words[guess], candidates, replies, proven_optimal=proven)

    return grow(position.live, position.left)
