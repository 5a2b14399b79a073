"""Whether a spelling is English, by a Bloom filter that is small enough to send to a phone."""

from collections.abc import Iterator

from ludometry.hacking.screen.network import model

_PROBES = 12
COMMON = "+"  # A common word is in the filter a second time, with this after it.


def bits_of(word: str, size: int) -> Iterator[int]:
    """Give the bits that stand for a word in a filter of so many, from two FNV-1a hashes."""
    first, second = 0x811C9DC5, 0x9747B28C
    for letter in word:
        first = (first ^ ord(letter)) * 0x01000193 & 0xFFFFFFFF
        second = (second ^ ord(letter)) * 0x5BD1E995 & 0xFFFFFFFF
    return ((first + probe * second) % size for probe in range(_PROBES))


def is_english(word: str) -> bool:
    bits = model().word_filter
    return all(bits[at >> 3] >> (at & 7) & 1 for at in bits_of(word, 8 * len(bits)))


def is_common(word: str) -> bool:
    return is_english(word + COMMON)
