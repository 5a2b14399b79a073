"""Finding where in a document the regions are listed.

Each level is tried in turn. The right one is that whose neighbours are its own entries.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ludometry.core import limits
from ludometry.core.words import fold
from ludometry.files.outline import Node
from ludometry.maps.formats.dictionaries.exits import Exit, detailed, exits_in, with_details
from ludometry.maps.formats.dictionaries.fields import (
    CONTINENTS,
    IDS,
    NAMES,
    NEIGHBOURS,
    REGIONS,
    Fields,
    children_of,
    fields_of,
    first_in,
    is_text,
    text_in,
)

_DEEPEST = 4
_HOLDERS = (*NEIGHBOURS, *REGIONS, "map", "board", "graph", "world", "data", *CONTINENTS)
_NEIGHBOURS = frozenset(NEIGHBOURS)
_ENDS = (("from", "to"), ("source", "target"), ("a", "b"), ("city1", "city2"), ("start", "end"))


@dataclass(frozen=True)
class Group:
    """A continent, as the key or record under which its regions stand."""

    name: str
    node: Node


@dataclass
class Entry:
    """One region. Its `key` is its id, or else its name."""

    key: str
    line: int
    fields: Fields
    group: Group | None = None
    lists: list[Node] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)

    @property
    def name(self) -> str:
        return text_in(self.fields, NAMES) or self.key


@dataclass
class Level:
    """The regions, if they are here. `around` holds the fields of the levels above."""

    entries: list[Entry]
    around: Fields
    has_pairs: bool = False
    """Whether the borders stand in a list of their own, each once."""

    @cached_property
    def places(self) -> dict[str, int]:
        """Each entry's place by its key, id and name, folded. Keys win."""
        places: dict[str, int] = {}
        for call in (lambda e: e.key, lambda e: text_in(e.fields, IDS), lambda e: e.name):
            for place, entry in enumerate(self.entries):
                places.setdefault(fold(call(entry)), place)
        places.pop("", None)
        if not any(key.isdecimal() for key in places):
            places |= {str(place): place for place, e in enumerate(self.entries) if e.fields}
        return places

    @cached_property
    def hits(self) -> int:
        """Count the neighbours that are other entries."""
        return sum(
            self.places.get(fold(each.target), place) != place
            for place, entry in enumerate(self.entries)
            for each in entry.exits
        )

    @property
    def share(self) -> float:
        return self.hits / (sum(len(entry.exits) for entry in self.entries) or 1)


def find_regions(root: Node) -> Level | None:
    """Take the first level that mostly refers to itself, or failing that the best one."""
    best = None
    for level in _levels([(None, root)], {}, 0):
        if level.share > 0.5:
            return level
        is_likely = level.share >= 0.25 or any(entry.fields for entry in level.entries)
        if is_likely and level.hits > (best.hits if best else 0):
            best = level
    return best


def _levels(
    holders: list[tuple[Group | None, Node]], around: Fields, depth: int
) -> Iterator[Level]:
    yield _level(holders, around)
    if depth == _DEEPEST:
        return
    opened = [(group, fields_of(node)) for group, node in holders]
    around = around | opened[0][1] if len(opened) == 1 else around
    present = {key for _, fields in opened for key in fields}
    for key in filter(present.__contains__, _HOLDERS):
        inner = [(group, fields[key]) for group, fields in opened if key in fields]
        yield from _levels(inner, around, depth + 1)
    groups: list[tuple[Group | None, Node]] = [
        (Group(text_in(fields_of(node), NAMES) or (key.text() if key else ""), node), node)
        for _, holder in holders
        for key, node in children_of(holder)
        if not is_text(node)
    ]
    if 0 < len(groups) <= limits.CONTINENTS:
        yield from _levels(groups if len(groups) > 1 else [(None, groups[0][1])], around, depth + 1)


def entries_of(holder: Node, group: Group | None = None) -> list[Entry]:
    """Take each child for a record, or in a plain list for a name."""
    entries = []
    for key, node in children_of(holder):
        fields = fields_of(node)
        plain = node.text() if is_text(node) else ""
        name = key.text() if key else text_in(fields, (*IDS, *NAMES)) or plain
        if name:
            entries.append(Entry(name, (key or node).line, fields, group, [node] if key else []))
    return entries


def _level(holders: list[tuple[Group | None, Node]], around: Fields) -> Level:
    entries = [entry for group, holder in holders for entry in entries_of(holder, group)]
    limits.check_limit(len(entries), limits.REGIONS, "regions")
    level = Level(entries, around)
    are_records = any(not _NEIGHBOURS.isdisjoint(entry.fields) for entry in entries)
    if not are_records and _add_pairs(level):
        return level
    for entry in entries:
        if are_records:
            entry.lists = [node for key, node in entry.fields.items() if key in _NEIGHBOURS]
        else:
            entry.fields = {}
    if not are_records:
        _add_details(level)
    for entry in entries:
        entry.exits = [each for node in entry.lists for each in exits_in(node, level.places)]
    return level


def _add_details(level: Level) -> None:
    """Bare lists of neighbours may stand beside records of the same regions."""
    if records := first_in(level.around, REGIONS):
        details = {entry.key: entry for entry in entries_of(records)}
        for entry in level.entries:
            found = details.get(entry.key)
            if found and found.lists != entry.lists:
                entry.fields = found.fields


def _add_pairs(level: Level) -> bool:
    """Give the entries the borders that a list beside them holds, and say if there are any."""
    borders = first_in(level.around, NEIGHBOURS)
    if borders is None or borders.is_mapping or is_text(borders):
        return False
    for item in borders.items():
        fields = fields_of(item)
        ends = [[text_in(fields, (end,)) for end in names] for names in _ENDS]
        if not item.is_mapping and not is_text(item):
            ends = [[part.text() for part in item.items() if is_text(part)]]
        for one, other, *more in (each for each in ends if len(each) > 1 and all(each)):
            near = with_details(other, item.line, more) if more else detailed(other, item)
            if fold(one) not in level.places:  # Turned round, so that the slip is reported.
                one, near = other, near._replace(target=one)
            if fold(one) in level.places:
                level.entries[level.places[fold(one)]].exits.append(near)
                level.has_pairs = True
    return level.has_pairs
