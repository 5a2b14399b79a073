"""A whole terminal as text, as a phone's own text recognition gives it.

Such text has the two columns side by side or one after the other, with or without the addresses,
and with stray spaces. The rows are put back in order and joined, since words wrap between them.
`web/static/hack/board/pasted.js` does the same in the page.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ludometry.hacking.board import Clue, letters
from ludometry.hacking.buffer import WIDTH

_ADDRESS = re.compile(r"[0OoØ@][xX×] ?([0-9A-Fa-fOoIlSZ]{4})")
_AS_DIGITS = str.maketrans("OoIlSZ", "001152")
_JUNK = re.compile(r"[!#$%*+/<=>?@\\^_{|}]")
_HEADING = re.compile(r"(?=.* )[\w ():.■]+")
_FEWEST_ROWS = 8
_SHORTEST_WORD = 4


@dataclass(frozen=True)
class Listing:
    """`strays` are runs of letters that have another length than the words."""

    words: tuple[str, ...]
    log: tuple[Clue, ...] = ()
    refilled_after: int | None = None
    strays: tuple[str, ...] = ()

    def log_with(self, more: Iterable[Clue]) -> list[Clue]:
        """Add the user's own clues. One about a word in the log takes that entry's place."""
        clues = list(self.log)
        places = {letters(word): at for at, (word, _) in enumerate(clues)}
        for clue in more:
            at = places.pop(letters(clue[0]), len(clues))
            clues[at : at + 1] = [clue]
        return clues


class _Row(NamedTuple):
    address: int
    text: str


def read_pasted(text: str) -> Listing | None:
    """Read the text of a whole screen. Give None for other text, such as a list of words."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    rows, others = _rows_by_address(lines)
    if len(rows) < _FEWEST_ROWS:
        rows, others = _rows_by_look([_ADDRESS.sub("", line).strip() for line in lines])
    if len(rows) < _FEWEST_ROWS:
        return None
    runs = _runs_of_letters("".join(rows))
    lengths = Counter(len(run) for run in runs if len(run) >= _SHORTEST_WORD)
    if not lengths:
        return None
    [(length, _)] = lengths.most_common(1)
    log, refilled_after = _read_log(others, length)
    return Listing(
        words=tuple(run for run in runs if len(run) == length),
        log=tuple(log),
        refilled_after=refilled_after,
        strays=tuple(run for run in runs if len(run) != length and len(run) > 2),
    )


def _take_row(text: str) -> tuple[str, str]:
    """Split off a row's characters, whatever spaces lie among them, from what follows."""
    row, pieces = "", text.split()
    while pieces and len(row) < WIDTH:
        would_overflow = len(row) + len(pieces[0]) > WIDTH + 1
        if len(row) >= WIDTH - 3 and would_overflow:
            break
        row += pieces.pop(0)
    return row, " ".join(pieces)


def _rows_by_address(lines: list[str]) -> tuple[list[str], list[str]]:
    """Give the rows that follow an address, in order, and all other text."""
    rows: list[_Row] = []
    others = []
    for line in lines:
        before, *parts = _ADDRESS.split(line)
        others.append(before)
        for digits, after in zip(parts[::2], parts[1::2], strict=True):
            text, rest = _take_row(after)
            others.append(rest)
            if text:
                rows.append(_Row(int(digits.translate(_AS_DIGITS), 16), text))
    return _in_order(rows), others


def _in_order(rows: list[_Row]) -> list[str]:
    """Sort by address. One that has no neighbour was misread, and follows the row above it."""

    def steps(stride: int) -> int:
        pairs = zip(rows, rows[stride:], strict=False)
        return sum(below.address - above.address == WIDTH for above, below in pairs)

    stride = max((1, 2), key=steps)  # It is 2 where the columns are side by side.
    read = {row.address for row in rows}
    mended: list[_Row] = []
    for at, (address, text) in enumerate(rows):
        if not {address - WIDTH, address + WIDTH} & read:
            if at >= stride:
                address = mended[at - stride].address + WIDTH
            elif at + stride < len(rows):
                address = rows[at + stride].address - WIDTH
        mended.append(_Row(address, text))
    return [row.text for row in sorted(mended, key=lambda row: row.address)]


def _looks_like_a_row(text: str) -> bool:
    return abs(len(text) - WIDTH) <= 2 and not re.search("[a-z]{3}", text)


def _rows_by_look(lines: list[str]) -> tuple[list[str], list[str]]:
    """Give the rows, of which a line has one or two, and all other text."""
    left: list[str] = []
    right: list[str] = []
    others = []
    for line in lines:
        for column in (left, right):
            row, rest = _take_row(line)
            if _looks_like_a_row(row) and not _HEADING.fullmatch(line):
                column.append(row)
                line = rest
        others.append(line)
    rows = left + right
    # A list of long words has rows too, but the same few marks between them at most.
    has_junk = len(set(_JUNK.findall("".join(rows)))) > 4
    return rows if has_junk else [], others


def _runs_of_letters(buffer: str) -> list[str]:
    """The screen has capitals and no digits. A digit is a misread letter, a small letter junk."""
    kept = (each if each.isupper() or each.isdecimal() else " " for each in buffer)
    return "".join(kept).split()


def _read_log(lines: list[str], length: int) -> tuple[list[Clue], int | None]:
    """A guess is a word after the prompt. Its likeness is the first number that follows."""
    log: list[Clue] = []
    guess = refilled_after = None
    for entry in "\n".join(lines).replace(">", "\n>").splitlines():
        text = entry.lstrip(">").strip()
        number = re.search(r"\d+(?=\s*/\s*\d)|(?<==)\s*\d+|(?<==)\s*O\b", text)
        if entry.startswith(">") and len(text) == length and text.isalnum() and text.isupper():
            guess = text
        elif guess and number:
            log.append((guess, int(number[0].replace("O", "0")[:4])))
            guess = None
        elif re.search("(?i)tries reset|replenished", text):
            refilled_after = len(log)
    return log, refilled_after
