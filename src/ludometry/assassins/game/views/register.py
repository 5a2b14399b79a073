"""Who is in a game and what they gave, for the umpire to check. It has no target and no code."""

from dataclasses import dataclass
from typing import Any

from ludometry.assassins.game.storage.records import Player
from ludometry.assassins.game.storage.store import Store
from ludometry.core.view import Block, Result, Table


@dataclass(frozen=True)
class Line:
    """One human being. Those of a team that falls together share its pseudonym and details."""

    name: str
    team: str | None
    email: str
    phone: str
    pseudonym: str
    group: str
    details: tuple[tuple[str, str], ...]
    alive: bool
    police: bool

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"details": [list(each) for each in self.details]}

    def detail(self, heading: str) -> str:
        return "; ".join(text for each, text in self.details if each == heading)


@dataclass(frozen=True)
class Register(Result):
    """`headings` are those of the details that hunters see."""

    lines: tuple[Line, ...]
    headings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"people": [line.to_dict() for line in self.lines]}

    def view(self) -> list[Block]:
        lines = self.lines
        if not lines:
            return ["Nobody has signed up yet."]
        columns = [
            ("Name", [line.name for line in lines]),
            ("Team", [line.team or "" for line in lines]),
            ("Email", [line.email for line in lines]),
            ("Phone", [line.phone for line in lines]),
            ("Pseudonym", [line.pseudonym for line in lines]),
            ("Group", [line.group for line in lines]),
            *((heading, [line.detail(heading) for line in lines]) for heading in self.headings),
            ("", [_standing(line) for line in lines]),
        ]
        titles, cells = zip(*(column for column in columns if any(column[1])), strict=True)
        return [Table(titles, list(zip(*cells, strict=True)))]


def _standing(line: Line) -> str:
    if not line.alive:
        return "out"
    return "police" if line.police else ""


def _lines_of(store: Store, record: Player) -> list[Line]:
    side = store.player(record.side)
    return [
        Line(
            name=name,
            team=None if side.name == name else side.name,
            email=email,
            phone=phone,
            pseudonym=record.pseudonym,
            group=record.group_name or record.group,
            details=record.details,
            alive=record.alive,
            police=record.role == "police",
        )
        for name, email, phone in record.members
    ]


def register_of(store: Store) -> Register:
    people = sorted((each for each in store.players() if each.is_person), key=lambda p: p.side)
    lines = tuple(line for record in people for line in _lines_of(store, record))
    return Register(lines, store.rules.details)
