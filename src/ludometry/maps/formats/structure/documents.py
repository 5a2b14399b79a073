"""JSON and YAML as tables. Each list or mapping, at any depth, is offered as a table of records.

Both are read as YAML, which gives lines and shows a key that comes twice.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ludometry.core import limits
from ludometry.core.words import keyword
from ludometry.files.source import Source
from ludometry.files.tables import Row
from ludometry.files.yaml_tree import Node, read_yaml_tree
from ludometry.maps.formats.structure.columns import Column, Table, hints_of
from ludometry.maps.formats.structure.matrix import as_matrix
from ludometry.maps.formats.structure.text import MOST_COLUMNS

_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_NESTING = re.compile(
    r"(?m)^[^\n:,]++:[ \t]*+(?:[\[{&]|(?:#.*+)?\n\s*?(?: \S|- ))|^- (?:[^\n:,]++: |[\[{]|- )"
)
_COMMENT = re.compile(r"(?m)^[ \t]*+//.*+|(?<=[,\[\]{}])[ \t]++//[^\"'\n]*+$")
_ASSIGNMENT = re.compile(r"(\s*+)(?:[\w.]++(?: [\w.]++){0,3}+ ?=|export default) ?(?=[\[{])")
_DEEPEST = 5


class _Record(NamedTuple):
    section: str
    key: Node | None
    node: Node


def may_be_yaml(text: str) -> bool:
    """Spot a key that holds a list or a mapping, which a plain list of neighbours never has."""
    start = _COMMENT.sub("", text[:100_000])
    return bool(_NESTING.search(start) or _ASSIGNMENT.match(start))


def document_tables(source: Source) -> list[Table]:
    """Take off what JSON and programs have beyond YAML, as `const map = …;`, and keep the lines."""
    text = _COMMENT.sub("", _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), source.text))
    if found := _ASSIGNMENT.match(text):
        text = found[1] + text[found.end() :].rstrip().removesuffix(";")
    return list(_tables([("", read_yaml_tree(source, text))], (), {}))


def is_text(node: Node) -> bool:
    return isinstance(node.value, str)


def fields_of(node: Node) -> dict[str, Node]:
    """Give a mapping's values by their keys. Anything else has none."""
    entries = node.entries() if node.is_mapping else ()
    return {key.text(): value for key, value in entries if is_text(key)}


def _children(node: Node) -> Sequence[tuple[Node | None, Node]]:
    """Give values with their keys, if they have any. YAML's `- Peru: [Brazil]` has one."""
    if node.is_mapping:
        return [(key, value) for key, value in node.entries() if is_text(key)]
    items = [] if is_text(node) else node.items()
    if all(it.is_mapping and len(it.value) == 2 for it in items):
        entries = [entry for item in items for entry in _children(item)]
        if len({key.value for key, _ in entries if key and is_text(key)}) > 1:
            return entries
    return [(None, item) for item in items]


def _tables(
    holders: Sequence[tuple[str, Node]], path: tuple[str, ...], settings: dict[str, str]
) -> Iterator[Table]:
    """Yield the holders' children as one table, and then the tables within those."""
    records = [_Record(name, *child) for name, node in holders for child in _children(node)]
    if not records:
        return
    limits.check_limit(len(records) // 2, limits.BORDERS, "records")
    alone = fields_of(holders[0][1]) if len(holders) == 1 else {}
    is_record = 0 < len(alone) <= MOST_COLUMNS
    if is_record:
        settings = settings | {keyword(k): v.text() for k, v in alone.items() if is_text(v)}
    table = _table(records, path)
    table.settings, table.is_document = settings, True
    yield table
    if len(path) == _DEEPEST or len(records) > limits.CONTINENTS:
        return
    for key, value in alone.items() if is_record else ():
        yield from _tables([("", value)], (*path, key), settings)
    inner = [(_name(it, at), it.node) for at, it in enumerate(records) if not is_text(it.node)]
    if len(inner) == 1 and not is_record:
        yield from _tables(inner, (*path, "*"), settings)
    if len(inner) < 2:
        return
    by_field: dict[str, list[tuple[str, Node]]] = {}
    for name, node in inner:
        for key, value in fields_of(node).items():
            if not is_text(value):
                like = (it for it in by_field if "regions" in hints_of(it) & hints_of(key))
                by_field.setdefault(next(like, key) if len(by_field) < 9 else key, []).append(
                    (name, value)
                )
    for key, held in by_field.items() if len(by_field) <= MOST_COLUMNS else ():
        if 2 * len(held) > len(inner):
            yield from _tables(held, (*path, "*", key), settings)
    known = {"regions", "continents", "neighbours", "pieces"}
    if not (is_record and any(hints_of(name) & known for name, _ in inner)):
        shapes = {(it.is_mapping, _shape(it)) for _, it in inner if it.value}
        if len(shapes) == 1 and shapes != {(True, (True, False))}:  # Those are plain records.
            yield from _tables(inner, (*path, "*"), settings)


def _shape(node: Node) -> tuple[bool, bool]:
    first = next((child for _, child in _children(node)), node)
    return is_text(first), first.is_mapping


def _name(record: _Record, place: int) -> str:
    """Give what a record is known by: its key, its id, its name or else its place."""
    if record.key:
        return record.key.text()
    texts = {key: it.text() for key, it in fields_of(record.node).items() if is_text(it)}
    hinted = (text for hint in ("id", "region") for k, text in texts.items() if hint in hints_of(k))
    return next(hinted, None) or next((it for it in texts.values() if not it.isdigit()), str(place))


def _table(records: Sequence[_Record], path: tuple[str, ...]) -> Table:
    nodes = [record.node for record in records]
    lines = [(record.key or record.node).line for record in records]
    lists = [[] if it.is_mapping or is_text(it) else it.items() for it in nodes]
    is_keyed = records[0].key is not None
    if not is_keyed and all(len(it) == len(lists) > 2 and all(map(is_text, it)) for it in lists):
        rows = [Row(line, tuple(map(Node.text, it))) for line, it in zip(lines, lists, strict=True)]
        if matrix := as_matrix(nodes[0].source, rows, 0):
            matrix.path = path
            return matrix
    table = Table(lines, [], path)

    def add(name: str, values: Sequence[Node | None], heading: str = "", number: int = 0) -> None:
        cells = [it.text() if it and is_text(it) else "" for it in values]
        title = ".".join((*(step for step in path if step != "*"), name))
        table.columns.append(Column(title, cells, heading, values, number))

    if is_keyed:
        add("keys", [record.key for record in records])
        table.columns[0].is_key = True
    keys = {record.key.text() for record in records if record.key}
    fields = list(map(fields_of, nodes))
    names = list(dict.fromkeys(name for each in fields for name in each))
    if names and len(names) <= MOST_COLUMNS and 4 * len(keys.intersection(names)) < len(names):
        fields = [
            each or dict(zip(names, items, strict=False))
            for each, items in zip(fields, lists, strict=True)
        ]
        for name in names:
            for heading, values in _flattened(name, [each.get(name) for each in fields], keys):
                add(heading, values, heading)
    elif not names and any(is_text(item) for each in lists for item in each):
        width = max(map(len, lists))
        for at in range(min(width, MOST_COLUMNS - 1)):
            add(str(at + 1), [it[at] if at < len(it) else None for it in lists], number=at + 1)
        if width >= MOST_COLUMNS:
            tails = [
                Node(it.source, it.line, each[MOST_COLUMNS - 1 :])
                for it, each in zip(nodes, lists, strict=True)
            ]
            add(str(MOST_COLUMNS), tails, number=MOST_COLUMNS)
    else:
        add("values", nodes)
    if len({record.section for record in records}) > 1:
        title = ".".join((*(step for step in path[: path.index("*")]), "sections"))
        table.section = Column(title, [record.section for record in records])
    return table


def _flattened(
    name: str, values: list[Node | None], keys: set[str]
) -> Iterator[tuple[str, list[Node | None]]]:
    """Give a column of its own to each part of a field that always has the same parts."""
    given = [it for it in values if it and it.value]
    parts = [
        {
            (key.text() if key else str(at)): child
            for at, (key, child) in enumerate(_children(it), 1)
        }
        if it
        else {}
        for it in values
    ]
    layouts = {tuple(each) for each in parts if each}
    layout = layouts.pop() if len(layouts) == 1 else ()
    is_pair = layout == ("1", "2") and all(is_text(it) for each in parts for it in each.values())
    is_fixed = all(it.is_mapping for it in given) and keys.isdisjoint(layout)
    lists_things = hints_of(name) & {"neighbours", "type", "continent", "also-in"}
    if not layout or len(layout) > 10 or lists_things or not (is_pair or is_fixed):
        yield name, values
        return
    for part in layout:
        yield f"{name} {part}", [each.get(part) for each in parts]
