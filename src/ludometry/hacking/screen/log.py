"""What the log says. It is known by its shape, so in any language: a word, and then a number."""

import re
import string
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np

from ludometry.hacking.board import Clue
from ludometry.hacking.buffer import CLOSERS
from ludometry.hacking.pasted import MOST_ATTEMPTS, USUAL_ATTEMPTS, WIN
from ludometry.hacking.screen.margins import Phrase
from ludometry.hacking.screen.network import chance_of
from ludometry.hacking.screen.pixels import Floats
from ludometry.hacking.screen.words import Alphabet, letterness, spell

_DIGITS = ("0OoDQØ@", "1lI|i", "2Z", "3З", "4", "5S", "6", "7", "8B", "9")
_LIKENESS = re.compile(
    r"^([^ /]{1,2}) ?/ ?[^ ]"  # 2/7 correct.
    r"|[=:] ?([^ .]{1,2})(?:[./ ]|$)"  # Likeness=2
    r"|(?:^|[ (-])(\d\d?)(?:[ ./)]|$)"  # Any other number that stands alone.
)
_LEAST_FIT, _RIVAL = 0.001, 0.1
_DUD = re.compile("^DUD|REMOVED")
_REFILL = re.compile("RESET|TRIES R|REPLEN|ENISH|ALLOWA|OWANCE|RESTOR|REFILL")


@dataclass(frozen=True)
class Guess:
    """`tries` are the lines above a likeness that may hold the word. A win has full likeness."""

    tries: list[Phrase]
    likeness: int


@dataclass
class Log:
    """`pairs` are the brackets that were clicked, each with the number of guesses before it."""

    guesses: list[Guess] = field(default_factory=list)
    pairs: list[tuple[str, int]] = field(default_factory=list)
    refilled_after: int | None = None
    duds: int = 0
    prompt: Phrase | None = None
    is_clear: bool = True


def read_log(phrases: list[Phrase], length: int) -> Log:
    log, tries, follows_junk = Log(), list[Phrase](), False
    for at, phrase in enumerate(phrases):
        if letterness(phrase.chances).mean() < 0.25 and not re.search(r"\d/\d", phrase.text):
            if phrase.text[0] in CLOSERS and len(phrase.text.rstrip("■")) > 1:
                log.pairs.append((phrase.text, len(log.guesses)))
            tries, follows_junk = [], True
            continue
        word = _first_word(phrase)
        if abs(len(word.text) - length) <= 1:
            tries.append(word)
        if found := _likeness(phrase, length):
            likeness, is_sure = found
            if tries:
                log.guesses.append(Guess(tries, likeness))
            # A likeness has no word if that scrolled away, or if junk was clicked.
            log.is_clear &= is_sure if tries else at < 2 or follows_junk
            tries, follows_junk = [], False
        elif tries and WIN.search(phrase.text) and not _is_guess(phrase, length):
            log.guesses.append(Guess(tries, length))
            break
        elif " " in phrase.text and _DUD.search(phrase.text.upper()):
            log.duds, tries = log.duds + 1, []
        elif _REFILL.search(phrase.text.upper()) and not _is_guess(phrase, length):
            log.refilled_after, tries = len(log.guesses), []
    else:
        log.prompt = tries[-1] if tries and tries[-1].row == phrases[-1].row else None
    return log


def _is_guess(phrase: Phrase, length: int) -> bool:
    is_in_capitals = chance_of(phrase.chances, string.ascii_lowercase + "ä").mean() < 0.3
    return bool(is_in_capitals) and len(phrase.text) == length and " " not in phrase.text


def _first_word(phrase: Phrase) -> Phrase:
    """Take what comes before the first space, without a cursor or a stop at its end."""
    end = len(phrase.text.split(" ")[0])
    while end and letterness(phrase.chances[end - 1]) < 0.3:
        end -= 1
    return phrase.part(0, end)


def _likeness(phrase: Phrase, length: int) -> tuple[int, bool] | None:
    """Read the number of "2/7 correct" or "Likeness=2", and say whether it is clear."""
    found = _LIKENESS.search(phrase.text)
    if not found:
        return None
    start, end = found.span(found.lastindex or 0)
    cells = phrase.chances[start : end if length > 9 else start + 1]
    digits = np.stack([chance_of(cells, glyphs) for glyphs in _DIGITS], axis=1)
    if len(digits) == 2 and digits[1].sum() < 0.5:
        digits = digits[:1]
    if digits.sum(axis=1).min() < 0.1:
        return None
    if len(digits) == 1:
        digits = digits[:, : length + 1] + 1e-9
    likeness = int("".join(map(str, digits.argmax(axis=1))))
    is_sure = (digits.max(axis=1) / digits.sum(axis=1)).min() > 0.8 and likeness <= length
    return min(likeness, length), bool(is_sure)


def _in_common(one: str, other: str) -> int:
    """Count the letters of the longest run, gaps allowed, that two words share.

    >>> _in_common("CHASED", "CAUSED")
    5
    """
    counts = [0] * (len(other) + 1)
    for letter in one:
        before = counts[:]
        for at, same in enumerate(other):
            counts[at + 1] = before[at] + 1 if letter == same else max(counts[at], before[at + 1])
    return counts[-1]


def _is_near(one: str, other: str) -> bool:
    return _in_common(one, other) >= max(len(one), len(other)) - 1


def _fit(chances: Floats, word: str, alphabet: Alphabet) -> float:
    """Give how likely a line is to spell this word, as a share of its likeliest spelling."""
    if len(chances) != len(word):
        return 0.01 if _is_near(alphabet.likeliest(chances), word) else 0
    own = chances[range(len(word)), [alphabet.letters.index(letter) for letter in word]]
    return float(np.prod(own / chances.max(axis=1)))


def match_guesses(
    log: Log, words: list[str], alphabet: Alphabet, *, has_duds: bool
) -> tuple[list[Clue], set[str]]:
    """Match each guess to a word, and give those in doubt. A guess may since have become dots."""
    clues, unsure = [], set()
    for guess in log.guesses:
        tries = [alphabet.chances(each.chances) for each in guess.tries]
        fits = [(_fit(each, word, alphabet), word) for each in tries for word in words]
        best, word = max(reversed(fits), key=lambda each: each[0])
        is_sure = all(other == word for fit, other in fits if fit > _RIVAL * best)
        if best < _LEAST_FIT:
            whole = [each for each in guess.tries if _is_guess(each, len(word))]
            if not whole:
                continue
            own = spell(whole[0].chances, alphabet)
            nearest = max(words, key=partial(_in_common, own.text))
            is_misread = not has_duds and _in_common(own.text, nearest) >= 0.7 * len(word)
            word, is_sure = nearest if is_misread else own.text, has_duds and own.is_sure
        clues.append((word, guess.likeness))
        if not is_sure:
            unsure.add(word)
    return clues, unsure


def count_guessed(phrases: list[Phrase], words: list[str]) -> int:
    """Count the lines that are nearly one of the words, and have a reply, legible or not."""
    return sum(
        any(_is_near(phrase.text, word) for word in words)
        and bool(re.search(r"[^\W\d_]{4}|\d/", reply.text))
        for phrase, reply in pairwise(phrases)
    )


def refill_of(log: Log, guesses: int, attempts_left: int | None, duds: int) -> int | None:
    """Work out after how many guesses the attempts were refilled, if they were.

    The log may say so in English. Otherwise there are more attempts than a terminal can give, or
    than it usually gives while some pair of brackets has removed no dud.
    """
    if attempts_left is None:
        return log.refilled_after
    most = USUAL_ATTEMPTS if len(log.pairs) > duds and log.refilled_after is None else MOST_ATTEMPTS
    if attempts_left + guesses - (log.refilled_after or 0) <= max(most, attempts_left):
        return log.refilled_after
    usual = min(guesses, guesses + attempts_left - USUAL_ATTEMPTS)
    clicks = [before for _, before in log.pairs]
    return usual - 1 if usual not in clicks and usual - 1 in clicks else usual
