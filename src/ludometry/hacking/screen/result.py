"""What a picture of a terminal shows."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.view import Block, Result
from ludometry.core.words import counted
from ludometry.hacking.buffer import BracketPair
from ludometry.hacking.pasted import Reading


class PairPlace(NamedTuple):
    """Where a player finds a bracket pair. Columns and rows count from 1."""

    text: str
    column: int
    row: int


@dataclass(frozen=True, kw_only=True)
class Screen(Reading, Result):
    """What a picture shows. `rows` has the grid as it was read.

    `brackets` are the pairs that the log does not show as used. `pairs_left` is their number, less
    any more that the duds and the refill show to have been used.
    """

    brackets: tuple[BracketPair, ...] = field(metadata=NOT_IN_JSON)
    pairs_left: int
    rows: tuple[str, ...]
    columns: int = field(default=2, metadata=NOT_IN_JSON)

    @property
    @in_json("brackets")
    def pair_places(self) -> list[PairPlace]:
        height = len(self.rows) // self.columns
        return [
            PairPlace(pair.text, column=1 + row // height, row=1 + row % height)
            for pair in self.brackets
            for row in [pair.start // len(self.rows[0])]
        ]

    @property
    @in_json()
    def tried(self) -> dict[str, int]:
        """Each word of the log once, with its likeness."""
        return dict(self.log)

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
        pairs = [f"  column {at.column}, row {at.row:>2}: {at.text}" for at in self.pair_places]
        pair_list = "\n".join([f"Bracket pairs: {len(pairs)}", *pairs])
        return [self.summary(), *self.questions(), pair_list]
