"""Exact best play: memoised branch and bound over sets of live words.

    word, guess  A place in the board's list. A set of words has a bit for each.
    live         The words that fit every clue, each as likely as the others to be the password.
    reply        The likeness that a wrong guess is told.
    part         The live words that give one reply to a guess, and so are live after it.
    value        Wins and guesses in one number, the larger the better: see `values`.
    rating       One byte for how well a guess splits the live words: see below.

A position is worth as much as its best guess. A guess is worth a win if it is live, plus the value
of each of its parts, one guess later. Guesses are tried by falling rating, and one is dropped as
soon as a bound shows that it cannot beat the best so far.

A rating is 2 * parts, plus 3 if the guess is live. So half of it, rounded down, is the passwords
that two guesses can find: one in each part, and the guess itself if it is live. Its lowest bit says
whether the guess is live.

Both packed numbers have a ceiling, which a search asserts: 4,095 words, and 126 replies to a guess.
With more replies, a rating would spill into the next byte. Words of L letters have at most L wrong
replies, so the limits on a board, 500 words of 64 letters, lie within both.
"""

from ludometry.core.budget import Deadline
from ludometry.hacking.board import Board, WordSet, members
from ludometry.hacking.solver.values import (
    MOST_WORDS,
    WIN_ON_FIRST,
    WIN_ON_SECOND,
    WIN_ON_THIRD,
    one_guess_later,
    part_bounds,
)

_PER_PART = 2
_IF_LIVE = 3
MOST_REPLIES = (255 - _IF_LIVE) // _PER_PART
_LEAST_USEFUL = 2 * _PER_PART
"""A guess with a lower rating neither splits the live words nor is one of them."""

_RATING_OF_REPLIES = bytes(_PER_PART * byte.bit_count() for byte in range(256))


def _rating_of(*, parts: int, is_live: bool) -> int:
    return _PER_PART * parts + (_IF_LIVE if is_live else 0)


def _read_rating(rating: int) -> tuple[int, int]:
    """Give the passwords that the guess itself finds, 0 or 1, and the parts that it leaves."""
    within_two, at_once = divmod(rating, 2)
    return at_once, within_two - at_once


class Ratings:
    """Long integers serve here as rows of bytes, so that one OR or one sum covers every guess.

    A word's mark has a byte for each guess, in which one bit says which reply that word gives.
    The OR of the live words' marks thus has a bit for each part of each guess. A byte has room for
    eight replies; the next eight go in a further row of bytes, called a plane.
    """

    def __init__(self, board: Board) -> None:
        self.most_replies = max(map(len, board.replies))
        assert self.most_replies <= MOST_REPLIES, "a rating would overflow its byte"
        self._words = len(board.words)
        planes = (self.most_replies + 7) // 8
        self._mark_bytes = planes * self._words
        self._plane_starts = range(0, self._mark_bytes, self._words)
        self._marks = [0] * self._words
        for guess, replies in enumerate(board.replies):
            bit_of_likeness = [0] * (board.length + 1)
            for number, likeness in enumerate(replies):
                plane, bit = divmod(number, 8)
                byte = plane * self._words + guess
                bit_of_likeness[likeness] = 1 << (8 * byte + bit)
            for word, likeness in enumerate(board.likenesses[guess]):
                self._marks[word] |= bit_of_likeness[likeness]

    def by_guess(self, live: WordSet) -> bytes:
        replies_seen = ratings = 0
        while live:
            word = live.bit_length() - 1
            live ^= 1 << word
            replies_seen |= self._marks[word]
            ratings |= _IF_LIVE << (8 * word)
        for_parts = replies_seen.to_bytes(self._mark_bytes, "little").translate(_RATING_OF_REPLIES)
        for start in self._plane_starts:
            ratings += int.from_bytes(for_parts[start : start + self._words], "little")
        return ratings.to_bytes(self._words, "little")


class OutOfTime(Exception):
    """The budget ran out in the middle of a search."""


def _value_in_two_guesses(rating: int) -> int:
    """The guess wins if it is the password, and the next wins one password of each part."""
    at_once, parts = _read_rating(rating)
    return at_once * WIN_ON_FIRST + parts * WIN_ON_SECOND


def _bound_from_rating(rating: int, size: int) -> int:
    """At best, every password that two guesses do not find is found by the third."""
    at_once, parts = _read_rating(rating)
    others = size - at_once - parts
    return at_once * WIN_ON_FIRST + parts * WIN_ON_SECOND + others * WIN_ON_THIRD


class Search:
    """Values of positions on one board.

    With a `width`, only that many promising guesses are followed at each turn, which gives
    values that can be reached but may not be the best. Of the words that are ruled out, only
    those on the `screen` are guessed; by default, all are on it.
    """

    def __init__(
        self,
        board: Board,
        deadline: Deadline,
        *,
        width: int | None = None,
        screen: WordSet | None = None,
    ) -> None:
        self._words = len(board.words)
        assert self._words <= MOST_WORDS, "the guesses in a value could outweigh a win"
        self._deadline = deadline
        self._width = width
        self._everything = board.everything
        self._screen = board.everything if screen is None else screen
        self._ratings = Ratings(board)
        # By guess: the words that give each of its replies.
        self._groups = [tuple(replies.values()) for replies in board.replies]
        self._known: dict[tuple[WordSet, int], int] = {}

    def best_guess(self, live: WordSet, attempts: int) -> int:
        """Give the first word on the screen that is worth as much as the position."""
        best = self.value(live, attempts)
        return next(at for at in members(self._screen) if self.after(live, at, attempts) == best)

    def after(self, live: WordSet, guess: int, attempts: int) -> int:
        """Value a guess, with best play from then on."""
        total = WIN_ON_FIRST if live >> guess & 1 else 0
        if attempts > 1:
            for group in self._groups[guess]:
                part = group & live
                if part.bit_count() == 1:
                    total += WIN_ON_SECOND
                elif part:
                    total += one_guess_later(self.value(part, attempts - 1))
        return total

    def value(self, live: WordSet, attempts: int) -> int:
        """Value a position, with best play."""
        size = live.bit_count()
        if size == 1 or attempts == 1:
            return WIN_ON_FIRST
        if size == 2:
            return WIN_ON_FIRST + WIN_ON_SECOND
        if attempts > size:  # The rest would never be used.
            attempts = size
        position = live, attempts
        known = self._known.get(position)
        if known is None:
            known = self._known[position] = self._search(live, size, attempts)
        return known

    def _search(self, live: WordSet, size: int, attempts: int) -> int:
        ratings = self._ratings.by_guess(live)
        allowed = self._screen | live
        if allowed == self._everything:
            top = max(ratings)
        else:
            top = max(rating for guess, rating in enumerate(ratings) if allowed >> guess & 1)
        if attempts == 2:
            return _value_in_two_guesses(top)
        if top == _rating_of(parts=size - 1, is_live=True):  # It tells all the others apart.
            return _value_in_two_guesses(top)
        if self._deadline.passed:
            raise OutOfTime

        left = attempts - 1
        bounds = part_bounds(self._words, left, self._ratings.most_replies)
        best = tried = 0
        for rating in range(top, _LEAST_USEFUL - 1, -1):
            bound = _bound_from_rating(rating, size)  # It holds for all lower ratings too.
            if bound <= best:
                break
            guess = ratings.find(rating)
            while guess >= 0:
                if allowed >> guess & 1:
                    best = self._better_of(best, live, guess, left, bounds)
                    tried += 1
                    if bound <= best or tried == self._width:
                        return best
                guess = ratings.find(rating, guess + 1)
        return best

    def _better_of(self, best: int, live: WordSet, guess: int, left: int, bounds: list[int]) -> int:
        """Give the guess's value if it beats `best`, and otherwise `best`.

        The hope starts with every part at its bound, which parts of one or two words do reach.
        The others' bounds give way to their true values, largest part first, while hope remains.
        """
        hope = WIN_ON_FIRST if live >> guess & 1 else 0
        unsettled = []
        for group in self._groups[guess]:
            part = group & live
            size = part.bit_count()
            hope += bounds[size]
            if size > 2:
                unsettled.append((size, part))
        if hope <= best:
            return best
        for size, part in sorted(unsettled, reverse=True):
            hope += one_guess_later(self.value(part, left)) - bounds[size]
            if hope <= best:
                return best
        return hope


def simple_value(board: Board, live: WordSet, guess: int, attempts: int) -> int:
    """Value a guess if the player goes on with the first live word each time. This is instant."""
    total = WIN_ON_FIRST if live >> guess & 1 else 0
    if attempts > 1:
        for part in board.partition(live, guess):
            first = next(members(part))
            total += one_guess_later(simple_value(board, part, first, attempts - 1))
    return total
