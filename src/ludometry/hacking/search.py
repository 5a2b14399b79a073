"""Exact best play: memoised branch and bound over sets of live words.

A position's value counts, over all its passwords, the wins and the guesses spent on them. The
two are packed as `wins * WIN - guesses`, so that values add up and the larger is the better.
"""

from collections.abc import Iterable
from functools import cache

from ludometry.core.budget import Deadline
from ludometry.hacking.board import Board, WordSet, members

WIN = 1 << 24


class OutOfTime(Exception):
    """The budget ran out in the middle of a search."""


def unpack(value: int) -> tuple[int, int]:
    """Give the wins and the guesses spent on them."""
    wins = -(-value // WIN)
    return wins, wins * WIN - value


def one_guess_later(value: int) -> int:
    """Charge each win one more guess."""
    return value + value // -WIN


@cache
def _ceiling(size: int, attempts: int, branches: int) -> int:
    """Bound a value: guess number d can find at most branches ** (d - 1) passwords."""
    value, room = 0, 1
    for depth in range(1, attempts + 1):
        found = min(size, room)
        value += found * (WIN - depth)
        size -= found
        room *= branches
    return value


class Search:
    """Values of positions on one board.

    With a `width`, only that many promising guesses are followed at each turn, which gives
    values that can be reached but may not be the best.
    """

    def __init__(self, board: Board, deadline: Deadline, width: int | None = None) -> None:
        self._groups = [tuple(replies.values()) for replies in board.replies]
        self._branches = max(map(len, self._groups))
        self._deadline = deadline
        self._width = width
        self._known: dict[tuple[WordSet, int], int] = {}

    def after(self, live: WordSet, guess: int, attempts: int) -> int:
        """Value a guess, with best play from then on."""
        total = WIN - 1 if live >> guess & 1 else 0
        if attempts > 1:
            for group in self._groups[guess]:
                if part := group & live:
                    total += one_guess_later(self.value(part, attempts - 1))
        return total

    def value(self, live: WordSet, attempts: int) -> int:
        size = live.bit_count()
        if size == 1 or attempts == 1:
            return WIN - 1
        if size == 2:
            return 2 * WIN - 3
        attempts = min(attempts, size)
        known = self._known.get((live, attempts))
        if known is None:
            if self._deadline.passed:
                raise OutOfTime
            known = self._known[live, attempts] = self._best(live, size, attempts)
        return known

    def _best(self, live: WordSet, size: int, attempts: int) -> int:
        # Live guesses come first. If one tells all the others apart, nothing can beat it.
        splits = []
        for guess in members(live):
            parts = [part for group in self._groups[guess] if (part := group & live)]
            if len(parts) == size - 1:
                return size * (WIN - 2) + 1
            splits.append(parts)
        best = self._best_split(splits, WIN - 1, attempts, 0)
        # An eliminated word cannot win at once, so it is of use only if that fell short.
        if best >= min(size, self._branches ** (attempts - 1) * attempts) * (WIN - 2):
            return best
        splits = [
            [part for group in groups if (part := group & live)]
            for guess, groups in enumerate(self._groups)
            if not live >> guess & 1
        ]
        return self._best_split((parts for parts in splits if len(parts) > 1), 0, attempts, best)

    def _best_split(
        self, splits: Iterable[list[WordSet]], at_once: int, attempts: int, best: int
    ) -> int:
        """Improve on `best` by one of these ways to split the live words."""
        if attempts == 2:  # The last attempt wins one password of each part.
            return max(best, at_once + max(map(len, splits), default=0) * (WIN - 2))
        left, ranked = attempts - 1, []
        for parts in splits:
            hopes = [
                one_guess_later(_ceiling(part.bit_count(), left, self._branches)) for part in parts
            ]
            largest = max(map(int.bit_count, parts))
            ranked.append((at_once + sum(hopes), -largest, parts, hopes))
        ranked.sort(reverse=True)
        for hope, _, parts, hopes in ranked[: self._width]:
            if hope <= best:
                break
            for part, hoped in zip(parts, hopes, strict=True):
                hope += one_guess_later(self.value(part, left)) - hoped
                if hope <= best:
                    break
            else:
                best = hope
        return best


def simple_value(board: Board, live: WordSet, guess: int, attempts: int) -> int:
    """Value a guess if the player goes on with the first live word each time. This is instant."""
    total = WIN - 1 if live >> guess & 1 else 0
    if attempts > 1:
        for part in board.partition(live, guess):
            total += one_guess_later(simple_value(board, part, next(members(part)), attempts - 1))
    return total
