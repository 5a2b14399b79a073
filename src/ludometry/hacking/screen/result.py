"""What a picture of a terminal shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ludometry.core.notices import Notice
from ludometry.core.view import Block, Result
from ludometry.core.words import counted, listed, tidy
from ludometry.hacking.board import Board, Clue
from ludometry.hacking.buffer import BracketPair

USUAL_ATTEMPTS, MOST_ATTEMPTS = 4, 5


@dataclass(frozen=True)
class Screen(Result):
    """What a picture shows. `log` has the guesses in order, and `rows` the grid as it was read.

    `attempts_left` is None if it is not in the picture. `uncertain` words need a second look, and
    a `doubtful` board may lack words. `brackets` are the pairs that the log does not show as used.
    `duds` are guesses that have since become dots; they stay among the words, for their clues.
    """

    words: tuple[str, ...]
    uncertain: tuple[str, ...]
    log: tuple[Clue, ...]
    attempts_left: int | None
    brackets: tuple[BracketPair, ...]
    rows: tuple[str, ...]
    doubtful: bool = False
    refilled_after: int | None = None
    duds: tuple[str, ...] = ()
    duds_removed: int = 0
    columns: int = 2

    @property
    def allowance(self) -> int:
        """The `attempts` to give `solve` along with the log and `refilled_after`."""
        used = len(self.log) - (self.refilled_after or 0)
        if self.attempts_left is None:
            return min(max(USUAL_ATTEMPTS, used), MOST_ATTEMPTS)
        return min(self.attempts_left + used, MOST_ATTEMPTS)

    def corrected(self, fixes: Mapping[str, str]) -> "Screen":
        """Respell words, in the log too. A word that is respelled as "" is dropped."""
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
            refilled_after=refill and len(kept(self.log[:refill])),
            duds=tuple(filter(None, (new.get(word, word) for word in self.duds))),
        )

    def _places(self) -> list[dict[str, Any]]:
        height = len(self.rows) // self.columns
        return [
            {"text": pair.text, "column": 1 + row // height, "row": 1 + row % height}
            for pair in self.brackets
            for row in [pair.start // len(self.rows[0])]
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "words": list(self.words),
            "tried": dict(self.log),
            "uncertain": list(self.uncertain),
            "log": [list(clue) for clue in self.log],
            "attempts_left": self.attempts_left,
            "brackets": self._places(),
            "rows": list(self.rows),
            "doubtful": self.doubtful,
            "refilled_after": self.refilled_after,
            "duds": list(self.duds),
            "duds_removed": self.duds_removed,
        }

    def summary(self) -> list[Block]:
        lines = [f"Read {counted(len(self.words), 'word')}: {' '.join(self.words)}"]
        if self.log:
            lines.append(f"Tried: {' '.join(f'{word}={score}' for word, score in self.log)}")
        if self.duds_removed:
            lines.append(f"Duds removed: {self.duds_removed} {' '.join(self.duds)}".rstrip())
        if self.refilled_after is not None:
            lines.append(f"Attempts refilled after guess {self.refilled_after}")
        if self.attempts_left is not None:
            lines.append(f"Attempts left: {self.attempts_left}")
        blocks: list[Block] = ["\n".join(lines)]
        if self.uncertain:
            doubt = f"Check {listed(self.uncertain, most=20)} against the screen."
            blocks.append(Notice(doubt, "uncertain_words"))
        if self.doubtful:
            doubt = (
                "The picture is unclear or cut off, so words may be missing or wrong. "
                "Take another: closer, held still, and with the whole screen."
            )
            blocks.append(Notice(doubt))
        return blocks

    def view(self) -> list[Block]:
        pairs = [f"  column {p['column']}, row {p['row']:>2}: {p['text']}" for p in self._places()]
        return [*self.summary(), "\n".join([f"Bracket pairs: {len(pairs)}", *pairs])]
