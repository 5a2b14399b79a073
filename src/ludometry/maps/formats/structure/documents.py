"""JSON and YAML as tables. Each list or mapping, at any depth, is offered as a table of records.

Both are read as YAML, which gives lines and shows a key that comes twice.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ludometry.core import limits
from ludometry.core.words import keyword
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import Row
from ludometry.files.yaml_tree import Node, read_yaml_tree
from ludometry.maps.formats.structure.columns import MOST_COLUMNS, Column, Table, hints_of
from ludometry.maps.formats.structure.matrix import as_matrix

JSON_START = re.compile(r"""\s*+(//.*+\s*+)*+(\{\s*(["'}]|\w+\s*:)|\[\s*[\[{"])""")
_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_NESTING = re.compile(
    r"(?m)^[^\n:,]++:[ \t]*+(?:[\[{&]|(?:#.*+)?\n\s*?(?: \S|- ))|^- (?:[^\n:,]++: |[\[{]|- )"
)
_COMMENT = re.compile(r"(?m)^[ \t]*+//.*+|(?<=[,\[\]{}])[ \t]++//[^\"'\n]*+$")
_ASSIGNMENT = re.compile(r"(\s*+)(?:[\w.]++(?: [\w.]++){0,3}+ ?=|export default) ?(?=[\[{])")
_DEEPEST = 5
_Nodes = Sequence[Node | None]


class _Record(NamedTuple):
    section: str
    key: Node | None
    node: Node


def is_document(source: Source) -> bool:
    """Spot a key that holds a list or a mapping, which a plain list of neighbours never has."""
    start = "" if is_spreadsheet(source.data) else _COMMENT.sub("", source.text[:100_000])
    return bool(JSON_START.match(start) or _NESTING.search(start) or _ASSIGNMENT.match(start))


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


def parts_of(node: Node | None) -> dict[str, Node]:
    """Give a mapping's values by their keys, or a list's items by their numbers from 1."""
    if node is None or is_text(node):
        return {}
    return (
        fields_of(node) if node.is_mapping else {str(n): it for n, it in enumerate(node.items(), 1)}
    )


def _children(node: Node) -> Sequence[tuple[Node | None, Node]]:
    """Give values with their keys, if they have any. YAML's `- Peru: [Brazil]` has one."""
    if node.is_mapping:
        return [(key, value) for key, value in node.entries() if is_text(key)]
    items = list(parts_of(node).values())
    is_keyed = all(it.is_mapping and len(it.value) == 2 for it in items)
    if is_keyed and len({key for it in items for key in fields_of(it)}) > 1:
        return [entry for item in items for entry in _children(item)]
    return [(None, item) for item in items]


def _tables(
    holders: Sequence[tuple[str, Node]], path: tuple[str, ...], settings: dict[str, str]
) -> Iterator[Table]:
    """Yield the holders' children as one table, and then the tables within those."""
    records = [_Record(name, *child) for name, node in holders for child in _children(node)]
    if not records:
        return
    limits.check_limit(len(records) // 2, limits.BORDERS, "records")
    alone = fields_of(holders[0][1]) if len(holders) == 1 and len(records) <= MOST_COLUMNS else {}
    settings = settings | {keyword(key): it.text() for key, it in alone.items() if is_text(it)}
    yield replace(_table(records, path), settings=settings, is_document=True)
    if len(path) == _DEEPEST or len(records) > limits.CONTINENTS:
        return
    for key, value in alone.items():
        yield from _tables([("", value)], (*path, key), settings)
    inner = [(_name(it, at), it.node) for at, it in enumerate(records) if not is_text(it.node)]
    by_field: dict[str, list[tuple[str, Node]]] = defaultdict(list)
    for name, node in inner if inner[1:] else ():
        for key, value in fields_of(node).items():
            like = (it for it in islice(by_field, 9) if "regions" in hints_of(it) & hints_of(key))
            by_field[next(like, key)] += [] if is_text(value) else [(name, value)]
    for key, held in by_field.items():
        if 2 * len(held) > len(inner):
            yield from _tables(held, (*path, "*", key), settings)
    # Lists that are all alike, as of each continent's regions, make one table.
    are_apart = any(hints_of(key) & {"regions", "neighbours", "pieces"} for key in alone)
    shapes = {_shape(it) for _, it in inner if it.value}
    if (
        len(shapes) == 1
        and shapes != {"mapping of text"}
        and (inner[1:] or not alone)
        and not are_apart
    ):
        yield from _tables(inner, (*path, "*"), settings)


def _shape(node: Node) -> str:
    levels = node, next(iter(parts_of(node).values()), node)
    return " of ".join(
        "mapping" if it.is_mapping else "text" if is_text(it) else "list" for it in levels
    )


def _name(record: _Record, place: int) -> str:
    """Give what a record is known by: its key, its id, its name or else its place."""
    if record.key:
        return record.key.text()
    texts = {key: it.text() for key, it in fields_of(record.node).items() if is_text(it)}
    hinted = (text for hint in ("id", "region") for k, text in texts.items() if hint in hints_of(k))
    return next(hinted, None) or next((it for it in texts.values() if not it.isdigit()), str(place))


def _table(records: Sequence[_Record], path: tuple[str, ...]) -> Table:
    table = Table([(it.key or it.node).line for it in records], [], path)
    keys, nodes = [it.key for it in records], [it.node for it in records]
    if not any(keys) and all(
        _shape(it) == "list of text" and len(it.value) == len(nodes) > 2 for it in nodes
    ):
        rows = [Row(it.line, tuple(map(Node.brief, it.items()))) for it in nodes]
        if matrix := as_matrix(nodes[0].source, rows, 0):
            return replace(matrix, path=path)
    columns = _columns(nodes, {key.text() for key in keys if key})
    for name, heading, values in [("keys", "", keys)] * any(keys) + list(columns):
        cells = [it.text() if it and is_text(it) else "" for it in values]
        title = ".".join((*(step for step in path if step != "*"), name))
        number = int(name) if name.isdecimal() and not heading else 0
        table.columns.append(Column(title, cells, heading, values, number, is_key=values is keys))
    if len({it.section for it in records}) > 1:
        title = ".".join((*path[: path.index("*")], "sections"))
        table.section = Column(title, [it.section for it in records])
    return table


def _columns(nodes: Sequence[Node], keys: set[str]) -> Iterator[tuple[str, str, _Nodes]]:
    """Yield each column's name, heading and values. Fields named by keys make one column."""
    names = list(dict.fromkeys(name for it in nodes for name in fields_of(it)))
    lists = [[] if it.is_mapping or is_text(it) else it.items() for it in nodes]
    if 4 * len(keys.intersection(names)) < len(names) <= MOST_COLUMNS:
        pairs = zip(map(fields_of, nodes), lists, strict=True)
        fields = [given or dict(zip(names, items, strict=False)) for given, items in pairs]
        for name in names:
            yield from _flattened(name, [each.get(name) for each in fields], keys)
    elif names or max(map(len, lists)) > MOST_COLUMNS or not any(map(is_text, chain(*lists))):
        yield "values", "", nodes
    else:
        yield from ((str(n), "", values) for n, values in enumerate(zip_longest(*lists), 1))


def _flattened(name: str, values: _Nodes, keys: set[str]) -> Iterator[tuple[str, str, _Nodes]]:
    """Give a column of its own to each part of a field that always has the same parts."""
    parts = list(map(parts_of, values))
    layout, *others = {tuple(each) for each in parts if each} or [()]
    shapes = {_shape(it) for it in values if it and it.value}
    is_pair = layout == ("1", "2") and shapes == {"list of text"}
    is_record = all(it.startswith("mapping") for it in shapes) and keys.isdisjoint(layout)
    lists_things = hints_of(name) & {"neighbours", "type", "continent", "also-in"}
    if others or lists_things or not (is_pair or (is_record and 0 < len(layout) <= 10)):
        yield name, name, values
    else:
        for part in layout:
            yield f"{name} {part}", f"{name} {part}", [each.get(part) for each in parts]
