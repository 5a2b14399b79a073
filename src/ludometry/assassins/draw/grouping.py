"""Who was grouped with whom, for the umpire to check."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ludometry.core.view import Block, Result, Table
from ludometry.core.words import counted, listed, name_key, quoted


@dataclass(frozen=True)
class Group:
    """A group or a team of `size` people, with each way in which they typed its name."""

    name: str
    size: int
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class Grouping(Result):
    """`exclusions` are the headings of the columns that gave some of the pairs `kept_apart`."""

    groups: tuple[Group, ...]
    teams: tuple[Group, ...]
    kept_apart: tuple[tuple[str, str], ...]
    exclusions: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def view(self) -> list[Block]:
        kinds = (("Group kept apart", self.groups), ("Team", self.teams))
        blocks: list[Block] = [_table(title, groups) for title, groups in kinds if groups]
        if self.kept_apart:
            pairs = listed((" / ".join(pair) for pair in self.kept_apart), most=20)
            blocks.append(f"{counted(len(self.kept_apart), 'pair')} kept apart: {pairs}.")
        return blocks


def tally(names: Iterable[str], answers: Iterable[str]) -> tuple[Group, ...]:
    """Count people by the name of their group. In the order of names, a slip is easy to see."""
    typed: dict[str, list[str]] = {}
    for name, answer in zip(names, answers, strict=True):
        if name:
            typed.setdefault(name, []).append(answer)
    return tuple(
        Group(name, len(own), tuple(text for text, _ in Counter(own).most_common() if text))
        for name, own in sorted(typed.items(), key=lambda item: name_key(item[0]))
    )


def _table(title: str, groups: Sequence[Group]) -> Table:
    others = [", ".join(quoted(text) for text in each.spellings[1:]) for each in groups]
    width = 3 if any(others) else 2
    rows = [(each.name, f"{each.size:,}", also) for each, also in zip(groups, others, strict=True)]
    return Table((title, "People", "Also typed as")[:width], [row[:width] for row in rows])
