"""Where a cell names other records, and what it says of the border to each."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ludometry.core.words import name_key
from ludometry.files.tables import parse_number
from ludometry.files.yaml_tree import Node
from ludometry.maps.formats.structure.columns import Column, hints_of
from ludometry.maps.formats.structure.documents import fields_of, is_text

NOBODY = frozenset({"", "-", "–", "none", "(none)", "n/a", "false", "undefined", "-1", "[]"})
FLAGS = frozenset({"true", "false", "yes", "no", "y", "n"})
_WITH_NOTE = re.compile(r"(.+?) ?(?:[(:=\[] ?([^()\[\]]+)[)\]]?| (\d[\d.]*))")
_SEPARATORS = (r"[,;|](?![^()]*\))", "/", "[+&]", "-", " ")
_MOST_LOOSE = 20_000


class Track(NamedTuple):
    """One route of a border. An empty cost or kind is not given."""

    cost: str = ""
    kind: str = ""


class Mention(NamedTuple):
    """A neighbour as it is written, by id or by name. A line of 0 is that of its row."""

    name: str
    line: int = 0
    tracks: Sequence[Track] = (Track(),)


def _loose(text: str) -> str:
    """Tables turn 7 into 7.0. Commas count, since "North, East" is a list and not North East."""
    whole = text.removesuffix(".0")
    return whole.lstrip("0") if whole.isdecimal() else ",".join(map(name_key, text.split(",")))


class Keys:
    """The row of each record, by what it is called in any of some columns. The first one wins."""

    def __init__(self, *columns: Column) -> None:
        self.are_numbers = columns[0].is_numeric
        self.rows: dict[str, int] = {}
        for column in reversed(columns):
            self.rows.update(
                zip(reversed(column.cells), range(len(column.cells) - 1, -1, -1), strict=True)
            )
        self.rows.pop("", None)

    @cached_property
    def _loose_rows(self) -> dict[str, int]:
        few = len(self.rows) <= _MOST_LOOSE
        return {_loose(key): row for key, row in self.rows.items()} if few else {}

    def find(self, text: str) -> int | None:
        row = self.rows.get(text)
        return self._loose_rows.get(_loose(text[:200])) if row is None and text else row

    def __contains__(self, text: str) -> bool:
        return self.find(text) is not None


class Mentions:
    """Reads a column as references to the records that have these keys."""

    def __init__(self, column: Column, keys: Keys) -> None:
        self.column, self.keys = column, keys

    @cached_property
    def _separator(self) -> str | None:
        """Take the mark that gives most keys. One that names may hold must give few else."""
        column, keys = self.column, self.keys
        cells = [cell for cell in column.sample if cell not in keys]
        is_list = column.is_list or "neighbours" in column.hints or column.role == "neighbours"
        best, most = (_SEPARATORS[0] if is_list or column.is_nested else None), 0
        for separator in _SEPARATORS if column.role != "to" else _SEPARATORS[:1]:
            lists = [parts for cell in cells if len(parts := _split(cell, separator)) > 1]
            hits = [self._mention(part).name in keys for parts in lists for part in parts]
            if separator == _SEPARATORS[0]:
                is_sure = sum(hits) > 1 or is_list
            else:
                in_keys = any(
                    re.search(separator, key) for key, _ in zip(keys.rows, range(999), strict=False)
                )
                is_sure = 2 * sum(hits) > len(hits) and not in_keys
            if is_sure and sum(hits) > most:
                best, most = separator, sum(hits)
        return best

    def on(self, row: int) -> list[Mention]:
        node = self.column.nodes[row] if self.column.nodes else None
        if node and not is_text(node):
            return list(self._in_node(node, row))
        return self._in_text(self.column.cells[row], node.line if node else 0)

    def _in_text(self, text: str, line: int) -> list[Mention]:
        if text in self.keys.rows:
            return [Mention(text, line)]
        is_whole = not self._separator or text in self.keys
        return self._in_sequence(
            [(it, line) for it in ([text] if is_whole else _split(text, self._separator or ""))]
        )

    def _in_sequence(self, parts: Sequence[tuple[str, int]]) -> list[Mention]:
        """Among names, a number is the cost of going to the one before it."""
        found: list[Mention] = []
        for text, line in parts:
            if text in self.keys.rows:
                found.append(Mention(text, line))
            elif found and not self.keys.are_numbers and _is_number(text):
                found[-1] = found[-1]._replace(tracks=[Track(text)])
            elif text.lower() not in NOBODY or text in self.keys:
                found.append(self._mention(text, line))
        return found

    def _mention(self, text: str, line: int = 0) -> Mention:
        """Read `Peru`, `Peru (3)`, `Peru:ferry` or `Peru 3`."""
        noted = None if text in self.keys else _WITH_NOTE.fullmatch(text)
        if noted and (
            noted[1] in self.keys or (self.column.is_list and _is_number(noted[2] or ""))
        ):
            if noted[2] or not self.keys.are_numbers:
                return Mention(
                    noted[1], line, _tracks_in(re.split(" ?[,;] ?", noted[2] or noted[3]))
                )
        return Mention(text, line)

    def _in_node(self, node: Node, row: int) -> Iterator[Mention]:
        if is_text(node):
            yield from self._in_sequence([(node.text(), node.line)])
        elif node.is_mapping:
            for key, value in fields_of(node).items():
                yield from self._in_entry(key, value, row)
        elif all(map(is_text, node.items())):
            yield from self._in_sequence([(it.text(), it.line) for it in node.items()])
        else:
            is_even = len({len(it.value) for it in node.items()}) == 1
            for item in node.items():
                border = self._as_border(item, row) if item.is_mapping or is_even else None
                yield from [border] if border else self._in_node(item, row)

    def _in_entry(self, key: str, value: Node, row: int) -> Iterator[Mention]:
        """Read `B: 3`, `B: {cost: 3}`, `north: B`, `north: {to: B}` or `sea: [B, C]`."""
        if key in self.keys or (
            is_text(value) and value.text() not in self.keys and _is_number(value.text())
        ):
            if not is_text(value) or value.text().lower() != "false":
                yield Mention(key, value.line, tracks_of(value))
        elif is_text(value):
            yield from self._in_node(value, row)
        elif not value.is_mapping:
            for each in self._in_node(value, row):
                yield each._replace(tracks=[it._replace(kind=it.kind or key) for it in each.tracks])
        else:
            within = list(self._in_node(value, row))
            if border := self._as_border(value, row):
                yield border
            elif any(each.name in self.keys for each in within):
                yield from within
            else:
                yield Mention(key, value.line, tracks_of(value))

    def _as_border(self, node: Node, row: int) -> Mention | None:
        """Read `[B, 3]` or `{to: B, cost: 3}`: one other record, with details."""
        if is_text(node):
            return None
        parts = fields_of(node) or {
            str(at): it for at, it in enumerate(node.items() if not node.is_mapping else ())
        }
        texts = {key: it.text() for key, it in parts.items() if is_text(it) and it.value}
        others = {key: text for key, text in texts.items() if self.keys.find(text) != row}
        usual = [
            key
            for hint in ("to", "neighbours", "id", "region")
            for key in others
            if hint in hints_of(key)
        ]
        known = [key for key in others if others[key] in self.keys and "cost" not in hints_of(key)]
        if not usual and not self.keys.are_numbers and len(known) > 1:
            return None
        key = next(iter([key for key in usual if key in known] or usual or known), None)
        if key is None or (node.is_mapping and key in self.keys):
            return None
        details = {
            name: it
            for name, it in parts.items()
            if name != key and (name in others or name not in texts)
        }
        tracks = (
            _tracks_in_fields(details)
            if node.is_mapping
            else _tracks_in([others[it] for it in details if it in others])
        )
        return Mention(others[key], node.line, tracks)


def _is_number(text: str) -> bool:
    return parse_number(text) is not None


def _split(cell: str, separator: str) -> list[str]:
    """A list may be written as a program prints it: ['A', 'B']."""
    if cell[:1] + cell[-1:] in ("[]", "()", "{}"):
        return [part.strip(" '\"") for part in re.split(separator, cell[1:-1])]
    return [part.strip() for part in re.split(separator, cell)]


def _tracks_in(texts: Sequence[str]) -> list[Track]:
    """The first number is the cost, and each word is a track of that type."""
    cost = next(filter(_is_number, texts), "")
    kinds = [it for it in texts if not _is_number(it) and it.lower() not in NOBODY | FLAGS]
    return [Track(cost, kind) for kind in kinds or [""]]


def tracks_of(node: Node) -> list[Track]:
    """Read `3`, `[3, red]`, `{cost: 3, colour: red}`, or several such, as of a double route."""
    if node.is_mapping:
        return _tracks_in_fields(fields_of(node))
    items = [node] if is_text(node) else node.items()
    own = _tracks_in([it.text() for it in items if is_text(it)])
    inner = [track for it in items if not is_text(it) for track in tracks_of(it)]
    return [Track(it.cost or own[0].cost, it.kind or own[0].kind) for it in inner] or own


def _tracks_in_fields(fields: dict[str, Node]) -> list[Track]:
    texts = {key: it.text() for key, it in fields.items() if is_text(it)}

    def hinted(*hints: str) -> list[str]:
        return [text for hint in hints for key, text in texts.items() if hint in hints_of(key)]

    plain = [text for key, text in texts.items() if not hints_of(key)]
    numbers = list(filter(_is_number, plain))
    cost = next(iter(hinted("cost", "measure") or numbers[: len(numbers) == 1]), "")
    kinds = [it.kind for it in _tracks_in(hinted("type")[:1] or plain[:2]) if it.kind][:1] or [""]
    count = next((int(it) for it in hinted("tracks") if it in ("1", "2", "3", "4")), 1)
    for key, value in fields.items():
        inner = [] if is_text(value) else tracks_of(value)
        if any(it.kind for it in inner) and not hints_of(key) & {"point", "other"}:
            return [Track(it.cost or cost, it.kind) for it in inner]
    return [Track(cost, kinds[0])] * count
