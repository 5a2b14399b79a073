"""A table of regions that is written as JSON, turned into a header and rows."""

import json
import re

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.files.source import Source
from ludometry.files.tables import Row, parse_number
from ludometry.files.yaml_tree import Node, read_yaml_tree

Record = tuple[int, dict[str, str]]
"""A line, and the cells that begin on it by their headings."""

_MOST_COLUMNS = 50


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*"|\[\s*[\[{])', text))


def read_records(source: Source) -> tuple[Row, list[Row]]:
    """Read `{name: [x, y]}`, `{name: {...}}`, `[{...}]` or `[[name, x, y]]`."""
    root = read_yaml_tree(source)
    if root.is_mapping:
        entries = root.entries()
        limits.check_limit(len(entries), limits.REGIONS, "regions")
        records = [(key.line, _named(key.text(), _cells(details))) for key, details in entries]
        if not any(details.is_mapping for _, details in entries):
            _turn_north_up(source, records)
    else:
        limits.check_limit(len(root.items()), limits.REGIONS, "regions")
        records = [(item.line, _cells(item, "name")) for item in root.items()]
    headings = tuple(dict.fromkeys(name for _, cells in records for name in cells))
    if len(headings) > _MOST_COLUMNS:
        raise source.error(f"the regions have over {_MOST_COLUMNS} keys. Keep those that matter.")
    rows = [Row(line, tuple(cells.get(name, "") for name in headings)) for line, cells in records]
    return Row(root.line, headings or ("name",)), rows


def _named(key: str, cells: dict[str, str]) -> dict[str, str]:
    """The key is the region's name, or its id where it has a name as well."""
    return {"id" if "name" in cells else "name": key} | cells


def _cells(node: Node, *before_point: str) -> dict[str, str]:
    if node.is_mapping:
        return {key.text(): _cell(value) for key, value in node.entries()}
    headings = (*before_point, "x", "y")
    if isinstance(node.value, str) or len(node.value) != len(headings):
        raise node.error(
            f'a region needs [{", ".join(headings)}], or its details by name, as {{"value": 3}}.'
        )
    return dict(zip(headings, map(_cell, node.value), strict=True))


def _cell(node: Node) -> str:
    if isinstance(node.value, str):
        return node.text()
    if node.is_mapping:
        return json.dumps({key.text(): _cell(value) for key, value in node.entries()})
    return json.dumps([_cell(item) for item in node.value])


def _turn_north_up(source: Source, records: list[Record]) -> None:
    """Bare pairs are pixels, unless they are small fractions: a plot's layout, or degrees."""
    across, up = ([parse_number(cells[axis]) or 0 for _, cells in records] for axis in "xy")
    is_small = all(abs(x) <= 360 for x in across) and all(abs(y) <= 90 for y in up)
    if not is_small or all(float(2 * number).is_integer() for number in (*across, *up)):
        return
    for (_, cells), y in zip(records, up, strict=True):
        if y:
            cells["y"] = repr(-y)
    notify(
        f"{source.name}: the points are not pixels, so y is taken to grow upwards, as in a plot. "
        'If the map is upside down, write each point as {"x": 1, "y": 2}.'
    )
