"""Finding where in a document the regions are listed.

Each level is tried in turn. The right one is that whose neighbours are its own entries.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ludometry.core import limits
from ludometry.files.tables import parse_number
from ludometry.files.yaml_tree import Node
from ludometry.maps.formats.dictionaries.exits import Exit, detailed, exits_in, with_details
from ludometry.maps.formats.dictionaries.fields import (
    COMPASS,
    CONTINENTS,
    IDS,
    KINDS,
    NAMES,
    NEIGHBOURS,
    POSITIONS,
    REGIONS,
    Fields,
    children_of,
    fields_of,
    first_in,
    id_of,
    is_text,
    speaks_of_neighbours,
    text_in,
)

_DEEPEST = 4
_WHOLES = ("map", "board", "graph", "world", "data")
_HOLDERS = tuple(dict.fromkeys((*NEIGHBOURS, *REGIONS, *_WHOLES, *CONTINENTS)))
_SAMPLE = 200
_ENDS = (("from", "source", "start", "a", "city1"), ("to", "target", "end", "b", "city2"))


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
    """What stands under its key, if it has one."""
    exits: list[Exit] = field(default_factory=list)

    @property
    def name(self) -> str:
        return text_in(self.fields, (*NAMES, *KINDS) if self.key.isdecimal() else NAMES) or self.key


@dataclass
class Level:
    """The regions, if they are here. `around` holds the fields of the levels above."""

    entries: list[Entry]
    around: Fields
    has_pairs: bool = False
    """Whether the borders stand in a list of their own, each once."""
    strays: list[tuple[str, Exit]] = field(default_factory=list)
    """Borders of that list which begin at no region."""
    headings: list[str] = field(default_factory=list)
    """The fields in which records list their neighbours."""

    @cached_property
    def _exact_places(self) -> dict[str, int]:
        """Each entry's place by its key, id and name. Keys win."""
        places: dict[str, int] = {}
        for call in (lambda e: e.key, lambda e: text_in(e.fields, IDS), lambda e: e.name):
            for place, entry in enumerate(self.entries):
                places.setdefault(call(entry), place)
        places.pop("", None)
        return places

    def place_of(self, text: str) -> int | None:
        exact = self._exact_places.get(text)
        return self.places.get(id_of(text)) if exact is None else exact

    @cached_property
    def places(self) -> dict[str, int]:
        """The same, by `id_of`."""
        places = {id_of(text): place for text, place in reversed(self._exact_places.items())}
        if not any(key.isdecimal() for key in places):
            places |= {str(at): at for at, entry in enumerate(self.entries) if not entry.lists}
        return places

    @cached_property
    def hits(self) -> int:
        """Count the neighbours that are other entries."""
        return sum(
            self.place_of(each.target) not in (None, place)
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
        beside = {name: node for name, node in around.items() if name != key or key in CONTINENTS}
        yield from _levels(inner, beside, depth + 1)
    below = [
        (group, key, node)
        for group, holder in holders
        for key, node in children_of(holder)
        if not is_text(node)
    ]
    if 0 < len(below) <= limits.CONTINENTS:
        are_several = len(below) > 1
        inner = [
            (group or (_group(key, node) if are_several else None), node)
            for group, key, node in below
        ]
        yield from _levels(inner, around, depth + 1)


def _group(key: Node | None, node: Node) -> Group:
    return Group(text_in(fields_of(node), NAMES) or (key.text() if key else ""), node)


def entries_of(holder: Node, group: Group | None = None) -> list[Entry]:
    """Take each child for a record, or in a plain list for a name."""
    entries = []
    for key, node in children_of(holder):
        fields = fields_of(node)
        plain = node.text() if is_text(node) else ""
        name = key.text() if key else text_in(fields, (*IDS, *NAMES, *KINDS)) or plain
        if name:
            entries.append(Entry(name, (key or node).line, fields, group, [node] if key else []))
    return entries


def _level(holders: list[tuple[Group | None, Node]], around: Fields) -> Level:
    entries = [entry for group, holder in holders for entry in entries_of(holder, group)]
    limits.check_limit(len(entries), limits.REGIONS, "regions")
    level = Level(entries, around)
    level.headings = _headings(level)
    if level.headings:
        _add_from_records(level)
    elif not _add_pairs(level):
        for entry in entries:
            entry.fields = {}
        level = Level(entries, around)
        _add_details(level)
        for entry in entries:
            entry.exits = [each for node in entry.lists for each in exits_in(node, level.places)]
    return level


def _headings(level: Level) -> list[str]:
    """Find the fields that list neighbours: by their names, or else by what they hold."""
    columns: dict[str, list[tuple[int, Node]]] = defaultdict(list)
    for place, entry in enumerate(level.entries):
        for key, node in entry.fields.items():
            if key not in level.places or key in COMPASS:
                columns[key].append((place, node))
    named = [key for key in columns if speaks_of_neighbours(key)]
    if found := [key for key in named if key in NEIGHBOURS or _refers(level, columns[key])]:
        return found
    others = [key for key in columns if key not in (*IDS, *NAMES, *POSITIONS, "continent")]
    return [key for key in others if _refers(level, columns[key], by_number=key in COMPASS)]


def _refers(level: Level, column: list[tuple[int, Node]], *, by_number: bool = False) -> bool:
    """Say whether a field mostly names other entries. A lone number may well be no id."""
    hits = [
        level.place_of(each.target) not in (None, place)
        for place, node in column[:_SAMPLE]
        if by_number or not is_text(node) or parse_number(node.text()) is None
        for each in exits_in(node, level.places)
    ]
    return 2 * sum(hits) > len(hits)


def _add_from_records(level: Level) -> None:
    """Where several fields hold lists, as `bus` and `taxi`, each is a type of route."""
    headings = set(level.headings)
    for entry in level.entries:
        for key, node in entry.fields.items():
            if key in headings:
                is_type = len(headings) > 1 and not is_text(node) and key not in NEIGHBOURS
                entry.exits += [
                    each._replace(kind=each.kind or key) if is_type else each
                    for each in exits_in(node, level.places)
                ]


def _add_details(level: Level) -> None:
    """Bare lists of neighbours may stand beside records of the same regions."""
    if records := first_in(level.around, REGIONS):
        details = {entry.key: entry for entry in entries_of(records)}
        for entry in level.entries:
            found = details.get(entry.key)
            if found and found.lists != entry.lists:
                entry.fields = found.fields


def _ends_of(border: Node) -> list[str]:
    """Give the ends in `{from: A, to: B}`, or all that is in `[A, B, 3]`."""
    if not border.is_mapping:
        return [part.text() for _, part in children_of(border) if is_text(part)]
    by_first_word = {key.partition(" ")[0]: node for key, node in fields_of(border).items()}
    return [text_in(by_first_word, words) for words in _ENDS]


def _add_pairs(level: Level) -> bool:
    """Give the entries the borders that a list beside them holds, and say if there are any."""
    borders = first_in(level.around, NEIGHBOURS)
    if borders is None or borders.is_mapping or is_text(borders):
        return False
    for item in borders.items():
        texts = _ends_of(item)
        if len(texts) < 2 or not all(texts[:2]):
            continue
        one, other, *more = texts
        near = with_details(other, item.line, more) if more else detailed(other, item)
        if (place := level.place_of(one)) is not None:
            level.entries[place].exits.append(near)
            level.has_pairs = True
        else:
            level.strays.append((one, near))
    return level.has_pairs
