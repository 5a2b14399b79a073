"""Characters that only look right: a zero for an O, or a Latin K among Cyrillic letters."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from ludometry.core.notices import notify
from ludometry.core.words import quoted

_ALPHABETS = ("Latin", "Cyrillic", "Greek")


def warn_of_confusables(words: Sequence[str]) -> None:
    for warning in confusables(words):
        notify(f"{warning} Check it against the screen.")


def confusables(words: Sequence[str]) -> list[str]:
    """Name the words with a character of another kind than most in the list.

    >>> confusables(["TOMAT0ES", "POTATOES"])
    ["'TOMAT0ES' has the digit 0 among Latin letters."]
    """
    if (text := "".join(words)).isascii() and text.isalpha():
        return []
    kinds = Counter(_kind_of(character) for word in words for character in word)
    usual = max(kinds, key=kinds.__getitem__, default=None)
    if usual not in _ALPHABETS:
        return []
    found = []
    for word in words:
        odd = next((each for each in word if _kind_of(each) != usual), None)
        if odd:
            kind = _kind_of(odd)
            name = f"{kind} letter" if kind in _ALPHABETS else kind
            found.append(f"{quoted(word)} has the {name} {odd} among {usual} letters.")
    return found


def _kind_of(character: str) -> str:
    if character.isdecimal():
        return "digit"
    alphabet = unicodedata.name(character, "").partition(" ")[0].title()
    return alphabet if alphabet in _ALPHABETS else "character"
