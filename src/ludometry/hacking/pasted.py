"""What is known of a terminal, and how it is read from a phone's own text recognition.

Such text has the two columns side by side or one after the other, with or without the addresses,
and with stray spaces. The rows are put back in order and joined, since words wrap between them.
`web/static/hack/board/pasted.js` does the same in the page.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, Self

from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.notices import Notice
from ludometry.core.words import counted, listed, quoted, tidy
from ludometry.hacking.board import Board, Clue, letters
from ludometry.hacking.buffer import WIDTH

USUAL_ATTEMPTS, MOST_ATTEMPTS = 4, 5
WIN = re.compile(r"(?i)^(?!.*\bnot?\b).*(exact m|act match|accepted|granted)")
Doubt = Literal["unclear", "partial", "log"]
_QUESTIONS: dict[Doubt, str] = {
    "unclear": "The picture is unclear, so words may be missing or wrong. Is the list right? "
    "If not, take another: closer, and held still.",
    "partial": "A part of the screen is cut off or was not read, so words may be missing. "
    "Is the list whole?",
    "log": "The log was not read whole, so a guess may be missing or wrong. Are the guesses right?",
}
_ADDRESS = re.compile(r"[0OoØ@][xX×] ?([0-9A-Fa-fOoIlSZ]{4})")
_AS_DIGITS = str.maketrans("OoIlSZ", "001152")
_JUNK = re.compile(r"[!#$%*+/<=>?@\\^_{|}]")
_HEADING = re.compile(r"(?=.* )[\w ():.■]+")
_ATTEMPTS = re.compile(r"(?im)^(\d) attempt|^attempts?\b[^:\d\n]*:? *(\d|[■█▮#][■█▮# ]*)")
_FEWEST_ROWS, _ROWS_OF_THE_GAMES = 8, (32, 34)
_SHORTEST_WORD = 4


@dataclass(frozen=True, kw_only=True)
class Reading:
    """A terminal's words, with whatever else its text or its picture tells.

    `log` has the wrong guesses in order, and `password` the word that it shows as accepted.
    `attempts_left` is None if it is not shown. `duds` are guesses that have since become dots; they
    stay among the words, for their clues. `uncertain` words need a second look, `doubts` are about
    the whole, and `strays` are runs of letters that were left out for their length.
    """

    words: tuple[str, ...]
    uncertain: tuple[str, ...] = ()
    log: tuple[Clue, ...] = ()
    password: str | None = None
    attempts_left: int | None = None
    refilled_after: int | None = None
    duds: tuple[str, ...] = ()
    duds_removed: int = 0
    doubts: tuple[Doubt, ...] = ()
    strays: tuple[str, ...] = field(default=(), metadata=NOT_IN_JSON)

    @property
    @in_json()
    def doubtful(self) -> bool:
        return bool(self.doubts)

    @property
    def allowance(self) -> int:
        """The `attempts` to give `solve` along with the `clues` and `refilled_after`."""
        used, won = len(self.log) - (self.refilled_after or 0), bool(self.password)
        if self.attempts_left is None:
            return min(max(USUAL_ATTEMPTS, used + won), MOST_ATTEMPTS)
        return min(max(self.attempts_left, won) + used, MOST_ATTEMPTS)

    def clues(self, own: Iterable[Clue] = ()) -> list[Clue]:
        """Give the log with the user's `own` clues, each in place of any about the same word."""
        won = [(self.password, len(self.password))] if self.password else []
        clues = [*self.log, *won]
        logged = {letters(word) for word, _ in clues}
        for clue in own:
            if (spelling := letters(clue[0])) in logged:
                clues = [clue if letters(each[0]) == spelling else each for each in clues]
                logged.remove(spelling)
            else:
                clues.append(clue)
        return clues

    def questions(self, own: Iterable[Clue] = (), attempts: int | None = None) -> list[Notice]:
        """Ask about all that is in doubt, or at odds with the user's `own` clues and `attempts`."""
        asked = [Notice(_QUESTIONS[doubt]) for doubt in self.doubts]
        if self.strays:
            strays = listed(map(quoted, self.strays))
            asked.append(Notice(f"The reading left out {strays}. Is a word misread there?"))
        if self.uncertain:
            check = f"Check {listed(self.uncertain, most=20)} against the screen."
            asked.append(Notice(check, "uncertain_words"))
        asked += [
            Notice(f"The log says {word}={logged}, and you say {word}={given}. Which is right?")
            for (word, logged), (_, given) in zip(self.clues(), self.clues(own), strict=False)
            if logged != given
        ]
        if self.attempts_left is not None and attempts and attempts > self.allowance:
            left = counted(self.attempts_left, "attempt")
            asked.append(Notice(f"The screen shows {left} left. Are there really more?"))
        return list(dict.fromkeys(asked))

    def corrected(self, fixes: Mapping[str, str]) -> Self:
        """Respell words, in the log too. A word that is respelled as "" is dropped."""
        if not fixes:
            return self
        board = Board(self.words)
        new = {board.words[board.place(old)]: tidy(word).upper() for old, word in fixes.items()}

        def kept(clues: tuple[Clue, ...]) -> tuple[Clue, ...]:
            return tuple((new.get(word, word), n) for word, n in clues if new.get(word, word))

        refill = self.refilled_after
        return replace(
            self,
            words=tuple(filter(None, (new.get(word, word) for word in self.words))),
            uncertain=tuple(word for word in self.uncertain if word not in new),
            log=kept(self.log),
            password=(self.password and new.get(self.password, self.password)) or None,
            refilled_after=refill and len(kept(self.log[:refill])),
            duds=tuple(filter(None, (new.get(word, word) for word in self.duds))),
        )


def lacks_a_log(guesses: int, attempts_left: int | None) -> bool:
    """Whether attempts were used, and no guess was found to account for them."""
    return not guesses and attempts_left is not None and attempts_left < USUAL_ATTEMPTS


class _Row(NamedTuple):
    address: int
    text: str


def read_pasted(text: str) -> Reading | None:
    """Read the text of a whole screen. Give None for other text, such as a list of words."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    rows, others, is_whole = _rows_by_address(lines)
    if len(rows) < _FEWEST_ROWS:
        rows, others = _rows_by_look([_ADDRESS.sub("", line).strip() for line in lines])
        is_whole = len(rows) in _ROWS_OF_THE_GAMES
    if len(rows) < _FEWEST_ROWS:
        return None
    runs = ["".join(run) for _, run in groupby("".join(rows), _is_letter)]
    lengths = Counter(len(run) for run in runs if _is_letter(run[0]) and len(run) >= _SHORTEST_WORD)
    if not lengths:
        return None
    [(length, _)] = lengths.most_common(1)
    words = dict.fromkeys(run for run in runs if _is_letter(run[0]) and len(run) == length)
    rest = "".join("  " if run in words else run for run in runs)
    pieces = re.findall(r"[^\W_]+(?:.[^\W_]+)*", rest)
    strays = tuple(piece for piece in pieces if sum(map(str.isalnum, piece)) > 2)
    told = _read_log(others, length)
    dotted = rest.count("." * length)
    duds = [word for word in dict(told.log) if word not in words][:dotted]
    partial: tuple[Doubt, ...] = ("partial",) if strays or not is_whole else ()
    return replace(
        told,
        words=(*words, *duds),
        duds=tuple(duds),
        duds_removed=dotted,
        doubts=partial + told.doubts,
        strays=strays,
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


def _rows_by_address(lines: list[str]) -> tuple[list[str], list[str], bool]:
    """Give the rows that follow an address, in order; all other text; and whether none lacks."""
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

    def steps(stride: int) -> int:
        pairs = zip(rows, rows[stride:], strict=False)
        return sum(below.address - above.address == WIDTH for above, below in pairs)

    stride = max((1, 2), key=steps)  # It is 2 where the columns are side by side.
    rows = _in_order(rows, stride)
    has_no_gap = all(below.address - above.address == WIDTH for above, below in pairwise(rows))
    has_both_columns = len(rows) in _ROWS_OF_THE_GAMES or (stride == 2 and len(rows) % 2 == 0)
    return [row.text for row in rows], others, has_no_gap and has_both_columns


def _in_order(rows: list[_Row], stride: int) -> list[_Row]:
    """Sort by address. One that has no neighbour was misread, and follows the row above it."""
    read = {row.address for row in rows}
    mended: list[_Row] = []
    for at, (address, text) in enumerate(rows):
        if not {address - WIDTH, address + WIDTH} & read:
            if at >= stride:
                address = mended[at - stride].address + WIDTH
            elif at + stride < len(rows):
                address = rows[at + stride].address - WIDTH
        mended.append(_Row(address, text))
    return sorted(mended, key=lambda row: row.address)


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


def _is_letter(character: str) -> bool:
    """The screen has capitals and no digits. A digit is a misread letter, a small letter junk."""
    return character.isupper() or character.isdecimal()


def _read_log(lines: list[str], length: int) -> Reading:
    """A guess is a word after the prompt. Its likeness is the first number that follows."""
    log: list[Clue] = []
    guess = password = refilled_after = None
    is_clear, is_answered, expects_word = True, False, False
    for entry in "\n".join(lines).replace(">", "\n>").splitlines():
        text, is_logged = entry.lstrip(">").strip(), entry.startswith(">")
        number = re.search(r"\d+(?=\s*/\s*\d)|(?<==)\s*\d+|(?<==)\s*O\b", text)
        if is_logged and len(text) == length and text.isalnum() and text.isupper():
            is_clear &= guess is None
            guess, is_answered = text, False
        elif number:
            # A likeness has no word if that scrolled away, or if junk was clicked.
            is_clear &= bool(guess) or not expects_word
            log += [(guess, int(number[0].replace("O", "0")[:4]))] if guess else []
            guess, expects_word = None, bool(log)
        elif guess and WIN.search(text):
            guess, password = None, guess
        elif re.search("(?i)tries reset|replenished", text):
            refilled_after = len(log)
        elif is_logged and text:
            is_answered = True
            expects_word &= any(map(str.isalpha, text))
    found = _ATTEMPTS.search("\n".join(line.strip() for line in lines))
    shown = found and (found[1] or found[2]).replace(" ", "")
    left = min(int(shown) if shown.isdecimal() else len(shown), MOST_ATTEMPTS) if shown else None
    is_clear &= not ((guess and is_answered) or lacks_a_log(len(log), left))
    return Reading(
        words=(),
        log=tuple(log),
        password=password,
        attempts_left=left,
        refilled_after=refilled_after,
        doubts=() if is_clear or password else ("log",),
    )
