"""Why a word can or cannot be the password."""

from collections.abc import Iterable

from ludometry.core.words import listed
from ludometry.errors import error_field
from ludometry.hacking.board import Board, Clues, Words, letters


def explain(word: str, words: Words, *, tried: Clues, duds: Iterable[str] = ()) -> str:
    """Show the first clue that rules a word out, letter by letter.

    >>> print(explain("ZERO", "HARD HERO ZERO", tried={"HARD": 2}))  # doctest: +ELLIPSIS
    ZERO is ruled out by HARD=2: it matches HARD in 1 of 4 positions (R at 3), not 2. Only ...
    """
    with error_field("words"):
        board = Board(words)
    with error_field("word"):
        place = board.place(word)
    word = board.words[place]
    with error_field("duds"):
        if place in map(board.place, duds):
            return f"{word} is ruled out: the brackets removed it as a dud."
    with error_field("tried"):
        clues = board.clues(tried)
    for guess, score in clues:
        pairs = enumerate(zip(letters(word), letters(guess), strict=True))
        shared = [f"{word[at]} at {at + 1}" for at, (ours, theirs) in pairs if ours == theirs]
        if len(shared) == score:
            continue
        if word == guess:
            return f"{word} is ruled out: it was tried, and was wrong."
        where = f" ({listed(shared, most=12)})" if shared else ""
        return (
            f"{word} is ruled out by {guess}={score}: it matches {guess} in {len(shared)} of "
            f"{board.length} positions{where}, not {score}. "
            "Only the same letter in the same position counts."
        )
    return f"{word} fits every clue, so it may be the password."
