"""The words on a terminal, their likeness, and what the clues leave of them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import eq
from statistics import mode

from ludometry.core import limits
from ludometry.core.words import counted, did_you_mean, listed, quoted, tidy
from ludometry.errors import ImpossibleError, InputError

Clue = tuple[str, int]
Clues = Mapping[str, int] | Iterable[Clue]
Words = str | Iterable[str]
WordSet = int
"""Bit i is set when word i of the board is in the set."""


def letters(word: str) -> tuple[str, ...]:
    """Spell a word without regard to case, letter by letter so that its length stays."""
    return tuple(map(str.casefold, tidy(word)))


def likeness(guess: str, password: str) -> int:
    """Count the positions where both words hold the same letter.

    >>> likeness("HERD", "hero")
    3
    """
    first, second = letters(guess), letters(password)
    if len(first) != len(second):
        raise InputError(f"{quoted(guess)} and {quoted(password)} differ in length.")
    return sum(map(eq, first, second))


def check_attempts(attempts: int) -> None:
    limits.check_range(attempts, 1, limits.ATTEMPTS, "the number of attempts", "attempts")


def members(words: WordSet) -> Iterator[int]:
    while words:
        lowest = words & -words
        yield lowest.bit_length() - 1
        words ^= lowest


def split_words(text: str) -> list[str]:
    """Split at spaces, commas, semicolons and line ends, dropping quotes and list markers."""
    if text.isascii() and text.replace("\n", "").isalpha():
        return text.split()
    unnumbered = re.sub(r"(?<![^\s,;|])[#(]?\d{1,3}[.):]+([ \t]+|(?=[^\W\d]))", "", text)
    pieces = (tidy(piece).strip("\"'“”‘’[]()*•-–—.") for piece in re.split(r"[\s,;|]+", unnumbered))
    return _without_counting([piece for piece in pieces if piece])


def _without_counting(pieces: list[str]) -> list[str]:
    """Drop bare numbers if the first comes first and they count the words. Others may be clues."""
    is_number = re.compile(r"#?\d{1,3}:?").fullmatch
    numbers = sorted(int(piece.strip("#:")) for piece in pieces if is_number(piece))
    words = [piece for piece in pieces if not is_number(piece)]
    if not (numbers and words and is_number(pieces[0])):
        return pieces
    return words if numbers == list(range(numbers[0], numbers[0] + len(numbers))) else pieces


def parse_clue(text: str) -> Clue:
    """Read WORD=N, also with the "/7" that Fallout 3 prints after the likeness."""
    found = re.fullmatch(r"\s*([^\s=:]+)\s*[=:]\s*(\d{1,4})(?:/\d+)?\s*", text)
    if not found:
        raise InputError(
            f"{quoted(text)} is no clue. Write the word and its likeness, as HARD=2.", field="tried"
        )
    return found[1], int(found[2])


class Board:
    """The distinct words of one terminal, spelled as they were first given."""

    def __init__(self, words: Words) -> None:
        spellings: dict[tuple[str, ...], str] = {}
        for word in split_words(words if isinstance(words, str) else "\n".join(words)):
            limits.check_limit(len(word), limits.LETTERS, f"letters in {quoted(word)}")
            spellings.setdefault(letters(word), word)
            if len(spellings) > limits.WORDS:
                raise InputError(f"too many words: the limit is {limits.WORDS}.", code="past_limit")
        if not spellings:
            raise InputError("there are no words. Give those on the screen, as: HARD HERD HERO")
        self.words = tuple(spellings.values())
        self.length = mode(map(len, self.words))
        self.everything: WordSet = (1 << len(self.words)) - 1
        self._places = {spelling: place for place, spelling in enumerate(spellings)}
        self._check_words()

    def _check_words(self) -> None:
        for word in self.words:
            if "=" in word:
                raise InputError(
                    f"{quoted(word)} looks like a clue. It belongs with the guesses.",
                    code="clue_among_words",
                )
        odd = [word for word in self.words if len(word) != self.length]
        if odd:
            lengths = listed(f"{quoted(word)} has {counted(len(word), 'letter')}" for word in odd)
            raise InputError(f"{lengths}; the other words have {self.length}. Check the spelling.")

    @cached_property
    def likenesses(self) -> list[list[int]]:
        # Each word has a bit for each of its (position, letter) pairs, so likeness is a count.
        bits: dict[tuple[int, str], int] = {}
        codes = [
            sum(1 << bits.setdefault(pair, len(bits)) for pair in enumerate(word))
            for word in self._places
        ]
        return [[(one & other).bit_count() for other in codes] for one in codes]

    @cached_property
    def replies(self) -> list[dict[int, WordSet]]:
        """For each guess, the passwords that give each likeness short of a win."""
        singles = [1 << place for place in range(len(self.words))]
        table = []
        for row in self.likenesses:
            groups = [0] * (self.length + 1)
            for score, single in zip(row, singles, strict=True):
                groups[score] |= single
            table.append({score: group for score, group in enumerate(groups[:-1]) if group})
        return table

    def partition(self, live: WordSet, guess: int) -> list[WordSet]:
        """Split the live words by what a wrong guess would be told."""
        return [part for group in self.replies[guess].values() if (part := group & live)]

    def place(self, word: str) -> int:
        place = self._places.get(letters(word))
        if place is None:
            hint = did_you_mean(word, self.words) or " Add it to them."
            raise InputError(f"{quoted(word)} is not among the words.{hint}", code="unknown_name")
        return place

    def named(self, words: WordSet) -> tuple[str, ...]:
        return tuple(self.words[place] for place in members(words))

    def clues(self, tried: Clues) -> tuple[Clue, ...]:
        """Check clues, and spell their words as the board does."""
        pairs = tried.items() if isinstance(tried, Mapping) else tried
        checked = []
        for word, score in pairs:
            limits.check_range(score, 0, self.length, f"the likeness of {quoted(word)}")
            checked.append((self.words[self.place(word)], score))
        return tuple(checked)

    def fitting(self, clues: Iterable[Clue]) -> WordSet:
        live = self.everything
        for word, score in clues:
            guess = self.place(word)
            if score == self.length:
                live &= 1 << guess
            else:
                live &= self.replies[guess].get(score, 0)
        return live

    def contradiction(self, clues: Sequence[Clue]) -> ImpossibleError:
        """Explain clues that no word fits, with the smallest changes that would mend them."""
        given = listed(f"{word}={score}" for word, score in clues)
        fixes = self._smallest_fixes(clues)
        advice = f"Recheck that likeness: {'; '.join(fixes[:3])}." if fixes else "Recheck each."
        return ImpossibleError(
            f"no word fits {given}. {advice} If the numbers are right, a word is misspelled or "
            "missing from the list.",
            field="tried",
        )

    def _smallest_fixes(self, clues: Sequence[Clue]) -> list[str]:
        """Word the least changes to one likeness that leave a word, the latest clue first."""
        by_gap: dict[int, list[str]] = {}
        for at, (word, score) in reversed(list(enumerate(clues))):
            fit_others = self.fitting([*clues[:at], *clues[at + 1 :]])
            for new, group in self.replies[self.place(word)].items():
                if group & fit_others:
                    left = listed(self.named(group & fit_others), most=3, last="or")
                    fix = f"{word}={new} would leave {left}"
                    by_gap.setdefault(abs(new - score), []).append(fix)
        return by_gap[min(by_gap)] if by_gap else []
