"""Where a cell names other records, and what it says of the border to each."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ludometry.core.words import name_key
from ludometry.files.tables import is_number
from ludometry.files.yaml_tree import Node
from ludometry.maps.formats.structure.columns import FLAGS, Column, hints_of
from ludometry.maps.formats.structure.documents import fields_of, is_text, parts_of

NOBODY = frozenset({"", "-", "–", "none", "(none)", "n/a", "false", "undefined", "-1", "[]"})
_WITH_NOTE = re.compile(r"(.+?) ?(?:[(:=\[] ?([^)\[\]]+)[)\]]?| (\d[\d.]*))")
_SEPARATORS = (r"[,;|](?![^()]*\))", "/", "[+&]", "-", " ")
_TARGETS = ("to", "neighbours", "id", "region")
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
        for cells in (column.cells for column in reversed(columns)):
            self.rows.update(zip(reversed(cells), reversed(range(len(cells))), strict=True))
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
        some_keys = "".join(islice(keys.rows, 999))
        for separator in _SEPARATORS if column.role != "to" else _SEPARATORS[:1]:
            lists = [parts for cell in cells if len(parts := _split(cell, separator)) > 1]
            hits = [self._mention(part).name in keys for parts in lists for part in parts]
            is_sure = 2 * sum(hits) > len(hits) and not re.search(separator, some_keys)
            if sum(hits) > most and (
                is_sure or (separator == _SEPARATORS[0] and sum(hits) + is_list > 1)
            ):
                best, most = separator, sum(hits)
        return best

    def on(self, row: int) -> list[Mention]:
        node = self.column.nodes[row] if self.column.nodes else None
        if node and not is_text(node):
            return list(self._in_node(node, row))
        text, line = self.column.cells[row], node.line if node else 0
        parts = (
            _split(text, self._separator) if self._separator and text not in self.keys else [text]
        )
        return self._in_sequence([(part, line) for part in parts])

    def _in_sequence(self, parts: Sequence[tuple[str, int]]) -> list[Mention]:
        """Among names, a number is the cost of going to the one before it."""
        found: list[Mention] = []
        for text, line in parts:
            if text in self.keys.rows:
                found.append(Mention(text, line))
            elif (
                found
                and (self.column.role == "to" or not self.keys.are_numbers)
                and is_number(text)
            ):
                found[-1] = found[-1]._replace(tracks=[Track(text)])
            elif text.lower() not in NOBODY or text in self.keys:
                found.append(self._mention(text, line))
        return found

    def _mention(self, text: str, line: int = 0) -> Mention:
        """Read `Peru`, `Peru (3)`, `Peru:ferry` or `Peru 3`."""
        noted = None if text in self.keys else _WITH_NOTE.fullmatch(text)
        if not noted or (noted[3] and self.keys.are_numbers):
            return Mention(text, line)
        tracks = _tracks_in(re.split(r" ?[,;(] ?", noted[2] or noted[3]))
        is_cost = self.column.is_list and is_number(noted[2] or "")
        is_noted = is_cost or noted[1] in self.keys or _mark(noted) in self._marks_of_notes
        return Mention(noted[1], line, tracks) if is_noted else Mention(text, line)

    @cached_property
    def _marks_of_notes(self) -> set[str]:
        """The keys tell `Peru (ferry)` from `Congo (Kinshasa)`, and the rest are taken alike."""
        noted = filter(None, map(_WITH_NOTE.fullmatch, self.column.sample))
        marks = {_mark(it) for it in noted if it[1] in self.keys and it[0] not in self.keys}
        return marks - set("".join(islice(self.keys.rows, 999)))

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
        text = value.text() if is_text(value) else ""
        if key in self.keys or (is_number(text) and text not in self.keys):
            yield from (
                [] if text.lower() == "false" else [Mention(key, value.line, tracks_of(value))]
            )
        elif not value.is_mapping:
            for each in self._in_node(value, row):
                kinds = [it._replace(kind=it.kind or key) for it in each.tracks]
                yield each if text else each._replace(tracks=kinds)
        elif border := self._as_border(value, row):
            yield border
        else:
            within = [each for each in self._in_node(value, row) if each.name in self.keys]
            yield from within or [Mention(key, value.line, tracks_of(value))]

    def _as_border(self, node: Node, row: int) -> Mention | None:
        """Read `[B, 3]` or `{to: B, cost: 3}`: one other record, with details."""
        keys = self.keys
        parts = parts_of(node)
        texts = {key: it.text() for key, it in parts.items() if is_text(it) and it.value}
        others = [key for key, text in texts.items() if keys.find(text) != row]
        usual = [key for hint in _TARGETS for key in others if hint in hints_of(key)]
        known = [key for key in others if texts[key] in keys and "cost" not in hints_of(key)]
        key = next(iter([key for key in usual if key in known] or usual or known), None)
        is_list = known[1:] and not (usual or keys.are_numbers)
        if key is None or is_list or (node.is_mapping and key in keys):
            return None
        parts = {
            k: it
            for k, it in parts.items()
            if k != key and (keys.are_numbers or k in others or k not in texts)
        }
        details = [it.brief() for it in parts.values()]
        tracks = _tracks_in_fields(parts) if node.is_mapping else _tracks_in(details)
        return Mention(texts[key], node.line, tracks)


def _mark(noted: re.Match[str]) -> str:
    return noted[0][noted.end(1) :].strip()[0] if noted[2] else " "


def _split(cell: str, separator: str) -> list[str]:
    """A list may be written as a program prints it: ['A', 'B']."""
    if cell[:1] + cell[-1:] in ("[]", "()", "{}"):
        return [part.strip(" '\"") for part in re.split(separator, cell[1:-1])]
    return [part.strip() for part in re.split(separator, cell)]


def _tracks_in(texts: Sequence[str]) -> list[Track]:
    """The first number is the cost, and each word is a track of that type."""
    cost = next(filter(is_number, texts), "")
    kinds = [it for it in texts if not is_number(it) and it.lower() not in NOBODY | FLAGS]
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
    numbers = list(filter(is_number, plain))
    cost = next(iter(hinted("cost", "measure") or numbers[: len(numbers) == 1]), "")
    kinds = [it.kind for it in _tracks_in(hinted("type")[:1] or plain[:2]) if it.kind][:1] or [""]
    count = next((int(it) for it in hinted("tracks") if it in ("1", "2", "3", "4")), 1)
    for key, value in fields.items():
        inner = [] if is_text(value) else tracks_of(value)
        if any(it.kind for it in inner) and not hints_of(key) & {"point", "other"}:
            return [Track(it.cost or cost, it.kind) for it in inner]
    return [Track(cost, kinds[0])] * count
