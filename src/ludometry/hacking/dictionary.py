"""English words, from the MIT-licensed list in the pyspellchecker package."""

from functools import cache


@cache
def frequencies() -> dict[str, int]:
    """Give how often each word of 4 to 15 letters occurs in film subtitles."""
    from spellchecker import SpellChecker

    counts = SpellChecker().word_frequency.dictionary
    return {
        word.upper(): count
        for word, count in counts.items()
        if 4 <= len(word) <= 15 and word.isascii() and word.isalpha()
    }
