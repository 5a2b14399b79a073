"""Exact play with bracket pairs.

A pair refills the attempts with some chance, at most once on a board. Otherwise it removes a wrong
word, each on the screen with the same chance, even one that is ruled out already. The live words
stay equally likely throughout, so a position is worth its expected wins over those passwords.

    live     The words that fit every clue.
    helpers  Words on the screen that are ruled out, but may be worth a guess.
    idle     How many other words are on the screen. They matter only as duds for a pair to remove.
    unit     What one win is worth: so much that every average is a whole number.
    width    In a rough pass, only so many live guesses are tried at each turn, and pairs are kept
             until no more than so many attempts are left. None is the exact search.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import factorial, inf
from typing import NamedTuple

from ludometry.core.budget import Deadline
from ludometry.hacking.board import Board, WordSet, members
from ludometry.hacking.solver.position import Position
from ludometry.hacking.solver.search import OutOfTime, Search
from ludometry.hacking.solver.values import unpack

_NEARLY_CERTAIN = Fraction(99, 100)
_FEW_POSITIONS = 15_000


class _State(NamedTuple):
    """The search makes millions of these, by position, which is quicker than by keyword."""

    live: WordSet
    helpers: WordSet
    idle: int
    left: int
    pairs: int
    can_refill: bool


class Chances(NamedTuple):
    """The chance to win after each guess, and after spending a pair unless a guess is sure."""

    guessing: dict[int, Fraction]
    spending: Fraction | None
    is_exact: bool

    @property
    def best(self) -> Fraction:
        return max([*self.guessing.values(), self.spending or Fraction(0)])


def chances_with_brackets(
    at: Position,
    *,
    attempts: int,
    pairs: int,
    can_refill: bool,
    refill_chance: Fraction,
    deadline: Deadline,
    is_patient: bool,
) -> Chances:
    """Search all play, after rough passes that leave an answer in case the time runs out.

    Once a pass finds a certain win, each further one may look at only so many positions. Unless
    the search `is_patient`, so it is too when there is less than one point left to gain.
    """
    enough = 1 if is_patient else _NEARLY_CERTAIN
    helpers = at.screen & ~at.live
    state = _State(at.live, helpers, idle=0, left=at.left, pairs=pairs, can_refill=can_refill)
    settings = _Settings(at.board, deadline, attempts, pairs, refill_chance)
    guessing = dict.fromkeys(members(at.screen), Fraction(0))
    spending = Fraction(0)

    def finishes(search: _Search) -> bool:
        """Keep whatever a pass finds that is better, even if it is cut short."""
        nonlocal spending
        certain = search.unit * at.live.bit_count()
        with suppress(OutOfTime, RecursionError):
            for guess, chance in guessing.items():
                guessing[guess] = max(chance, Fraction(search.guessing(state, guess), certain))
            if search.may_spend(state) and 1 not in guessing.values():
                spending = max(spending, Fraction(search.spending(state), certain))
            return True
        return False

    def pass_of(width: int | None) -> _Search:
        has_enough = max(spending, *guessing.values()) >= enough
        return _Search(settings, width, _FEW_POSITIONS if has_enough else inf)

    finishes(_SureSearch(settings, max(2, at.left), _FEW_POSITIONS))
    is_exact = all(finishes(pass_of(width)) for width in (1, 2, None))
    return Chances(
        guessing, spending if spending and 1 not in guessing.values() else None, is_exact
    )


class _Settings(NamedTuple):
    board: Board
    deadline: Deadline
    attempts: int
    pairs: int
    refill_chance: Fraction


class _Search:
    def __init__(self, settings: _Settings, width: int | None, most_positions: float) -> None:
        board, deadline, attempts, pairs, refill_chance = settings
        self._most_positions = most_positions
        self._board = board
        self._deadline = deadline
        self._attempts = attempts
        self._width = width
        self._refill_odds = refill_chance.as_integer_ratio()
        self._live_words_only = Search(board, deadline, width=2, screen=0)
        self._known: dict[_State, int] = {}
        self.unit: int = factorial(len(board.words)) * refill_chance.denominator**pairs

    def guessing(self, state: _State, guess: int, to_beat: int = 0) -> int:
        """Value a guess, giving up once it cannot beat `to_beat`."""
        if state.left == 1:
            return self.unit if state.live >> guess & 1 else 0
        hope = self.unit * state.live.bit_count()
        for after in self._replies(state, guess):
            hope -= self._losses(after)
            if hope <= to_beat:
                break
        return hope

    def _replies(self, state: _State, guess: int) -> Iterator[_State]:
        live, helpers, idle, left, pairs, can_refill = state
        for part in self._board.partition(live, guess):
            yield _State(part, (helpers | live) & ~part, idle, left - 1, pairs, can_refill)

    def _losses(self, state: _State) -> int:
        return self.unit * state.live.bit_count() - self._wins(state)

    def may_spend(self, state: _State) -> bool:
        return state.pairs > 0 and (self._width is None or state.left <= self._width)

    def spending(self, state: _State) -> int:
        after_dud = self._after_dud(state)
        if not state.can_refill:
            return after_dud
        refilled = state._replace(left=self._attempts, pairs=state.pairs - 1, can_refill=False)
        refills, out_of = self._refill_odds
        return (refills * self._wins(refilled) + (out_of - refills) * after_dud) // out_of

    def _after_dud(self, state: _State) -> int:
        """Average the wins over the words that a pair may remove."""
        total = sum(ways * self._wins(after) for ways, after in _removals(state))
        on_screen = state.live.bit_count() + state.helpers.bit_count() + state.idle
        return total // (on_screen - 1)  # The password itself is never removed.

    def _wins(self, state: _State) -> int:
        size = state.live.bit_count()
        if size <= state.left:
            return self.unit * size
        if state not in self._known:
            self._known[state] = self._work_out(state, size)
        return self._known[state]

    def _work_out(self, state: _State, size: int) -> int:
        if self._deadline.passed or len(self._known) > self._most_positions:
            raise OutOfTime
        wins_without_pairs, _ = unpack(self._live_words_only.value(state.live, state.left))
        if wins_without_pairs == size or self._pairs_leave_few_enough(state):
            return self.unit * size
        simpler = self._simplified(state)
        return self._best(state) if simpler == state else self._wins(simpler)

    def _pairs_leave_few_enough(self, state: _State) -> bool:
        """Whether spending every pair is sure to leave an attempt for each word on the screen."""
        live, helpers, idle, left, pairs, can_refill = state
        remaining = live.bit_count() + helpers.bit_count() + idle - pairs
        return remaining <= left and (remaining < self._attempts or not can_refill)

    def _simplified(self, state: _State) -> _State:
        """Forget what cannot matter, so that more positions are the same."""
        live, helpers, idle, left, pairs, can_refill = state
        can_refill = can_refill and pairs > 0
        size = live.bit_count()
        if left == 1 and (size <= self._attempts or not can_refill):  # Only the counts matter now.
            first_words = (1 << size) - 1
            return _State(first_words, 0, idle + helpers.bit_count(), left, pairs, can_refill)
        useful = 0
        if self._width is None:
            for word in members(helpers):
                if len(self._board.partition(live, word)) > 1:
                    useful |= 1 << word
        idle += (helpers ^ useful).bit_count()
        return _State(live, useful, idle if pairs else 0, left, pairs, can_refill)

    def _best(self, state: _State) -> int:
        best = self.unit  # Any live guess wins one password, and the last attempt no more.
        if state.left > 1:
            certain = self.unit * state.live.bit_count()
            guesses = [*members(state.live), *members(state.helpers)]
            guesses.sort(key=lambda guess: -len(self._board.partition(state.live, guess)))
            for guess in guesses[: self._width]:
                best = max(best, self.guessing(state, guess, best))
                if best == certain:
                    return best
        if self.may_spend(state):
            best = max(best, self.spending(state))
        return best


class _SureSearch(_Search):
    """Looks only for certain wins. It is quick, since one loss is enough to give a move up."""

    def guessing(self, state: _State, guess: int, to_beat: int = 0) -> int:
        return self._all_or_nothing(state, self._replies(state, guess)) if state.left > 1 else 0

    def _after_dud(self, state: _State) -> int:
        return self._all_or_nothing(state, (after for _, after in _removals(state)))

    def _all_or_nothing(self, state: _State, outcomes: Iterator[_State]) -> int:
        return 0 if any(map(self._losses, outcomes)) else self.unit * state.live.bit_count()


def _removals(state: _State) -> Iterator[tuple[int, _State]]:
    """Yield what a dud can leave, and in how many ways, with the least helpful first."""
    live, helpers, idle, left, pairs, can_refill = state
    pairs -= 1
    if idle:
        yield idle, _State(live, helpers, idle - 1, left, pairs, can_refill)
    for dud in members(helpers):
        yield 1, _State(live, helpers ^ (1 << dud), idle, left, pairs, can_refill)
    for dud in members(live):
        yield 1, _State(live ^ (1 << dud), helpers, idle, left, pairs, can_refill)
