"""Boards from a seed: random strings, or English words that resemble each other."""

import re
import string
from functools import cache
from operator import eq
from typing import Literal

from ludometry.core.dice import Dice
from ludometry.core.limits import check_range
from ludometry.hacking.dictionary import frequencies

Kind = Literal["strings", "words", "similar"]
_COMMONEST = 1000
_TRIES_FOR_SIMILAR = 12
_UNFIT = re.compile(
    "FUCK|SHIT|CUNT|BITCH|WHOR|SLUT|NIGG|NEGRO|FAG|DYKE|RETARD|COCK|DICK|PUSSY|PENIS|VAGIN|PORN|SEX|"
    "PISS|BASTARD|ORGASM|MASTURB|MOLEST|PROSTITUT|BLOWJOB|BOOB|^RAP(E|I[SN])|^ASS(H|ES$)|ASS$|^ARSE|^TITS"
)


@cache
def vocabulary(length: int) -> list[str]:
    """Give the commonest English words of one length, in a fixed order."""
    counts = frequencies()
    fit = (word for word in counts if len(word) == length and not _UNFIT.search(word))
    return sorted(fit, key=lambda word: (-counts[word], word))[:_COMMONEST]


def random_board(kind: Kind, length: int, count: int, dice: Dice) -> list[str]:
    """Plain words are unrelated, much as in Fallout 4. Similar ones are more like Fallout 3."""
    check_range(length, 4, 12, "the length of the words", "lengths")
    check_range(count, 2, 60, "the number of words", "counts")
    words: list[str] = []
    while len(words) < count:
        if kind == "strings":
            word = _random_string(length, dice)
        elif kind == "similar":
            word = _similar_word(length, words, dice)
        else:
            word = dice.choice(vocabulary(length))
        if word not in words:
            words.append(word)
    return dice.shuffled(words)


def _random_string(length: int, dice: Dice) -> str:
    roll = dice.below(26**length)
    return "".join(string.ascii_uppercase[roll // 26**at % 26] for at in range(length))


def _similar_word(length: int, words: list[str], dice: Dice) -> str:
    """Of a few random words, take the one that has some likeness to the most of `words`."""

    def resembled(word: str) -> int:
        return sum(any(map(eq, word, other)) for other in words if other != word)

    tries = [dice.choice(vocabulary(length)) for _ in range(_TRIES_FOR_SIMILAR)]
    return max(tries, key=resembled)
