"""A terminal's two columns as one run of characters, and the bracket pairs in it."""

from dataclasses import dataclass

WIDTH = 12
JUNK = "!\"#$%'()*+,-./:;<=>?@[\\]^_`{|}"
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


@dataclass(frozen=True)
class BracketPair:
    """`start` is the opener's place in the buffer."""

    start: int
    text: str


def bracket_pairs(buffer: str, *, width: int = WIDTH) -> list[BracketPair]:
    """Find each opener whose closer follows on the same row, with no letter between.

    >>> [pair.text for pair in bracket_pairs("((.)[A]<;{>}")]
    ['((.)', '(.)', '<;{>', '{>}']
    """
    pairs = []
    for start, opener in enumerate(buffer):
        if opener in CLOSERS:
            row_end = (start // width + 1) * width
            end = buffer.find(CLOSERS[opener], start, row_end)
            if end > 0 and not any(map(str.isalpha, buffer[start:end])):
                pairs.append(BracketPair(start, buffer[start : end + 1]))
    return pairs
