"""What a picture of a terminal shows."""

from dataclasses import dataclass
from typing import Any

from ludometry.core.view import Block, Result
from ludometry.core.words import counted
from ludometry.hacking.buffer import BracketPair
from ludometry.hacking.pasted import Listing


@dataclass(frozen=True, kw_only=True)
class Screen(Listing, Result):
    """What a picture shows. `rows` has the grid as it was read.

    `brackets` are the pairs that the log does not show as used. `pairs_left` is their number, less
    any more that the duds and the refill show to have been used.
    """

    brackets: tuple[BracketPair, ...]
    pairs_left: int
    rows: tuple[str, ...]
    columns: int = 2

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
            "password": self.password,
            "attempts_left": self.attempts_left,
            "brackets": self._places(),
            "pairs_left": self.pairs_left,
            "rows": list(self.rows),
            "doubtful": self.doubtful,
            "doubts": list(self.doubts),
            "refilled_after": self.refilled_after,
            "duds": list(self.duds),
            "duds_removed": self.duds_removed,
        }

    def summary(self) -> str:
        lines = [f"Read {counted(len(self.words), 'word')}: {' '.join(self.words)}"]
        if self.log:
            lines.append(f"Tried: {' '.join(f'{word}={score}' for word, score in self.log)}")
        if self.password:
            lines.append(f"Accepted: {self.password}")
        if self.duds_removed:
            lines.append(f"Duds removed: {self.duds_removed} {' '.join(self.duds)}".rstrip())
        if self.refilled_after is not None:
            lines.append(f"Attempts refilled after guess {self.refilled_after}")
        if self.attempts_left is not None:
            lines.append(f"Attempts left: {self.attempts_left}")
        return "\n".join(lines)

    def view(self) -> list[Block]:
        pairs = [f"  column {p['column']}, row {p['row']:>2}: {p['text']}" for p in self._places()]
        listing = "\n".join([f"Bracket pairs: {len(pairs)}", *pairs])
        return [self.summary(), *self.questions(), listing]
