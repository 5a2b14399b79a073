"""A table with a row for each region: its position, continent, terrain and so on."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import keyword, listed, quoted
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import Row, find_header, parse_number, without_thousands
from ludometry.files.yaml_tree import Node, read_yaml_tree
from ludometry.maps.formats.attributes import VALUES, region_from
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.structure.text import best_rows
from ludometry.maps.model import Region

Record = tuple[int, dict[str, str]]
"""A line, and the cells that begin on it by their headings."""

_MOST_COLUMNS = 50
_NAMES = ("name", "region", "territory", "label", "city", "country", "station", "id")
_POSITIONS = ({"x"}, {"y"}), ({"lon", "lng", "longitude"}, {"lat", "latitude"})
_DETAILS = {
    *("continent", "also in", "terrain", "water", "impassable"),
    *("faction", "faction start", "owner", "outline", *VALUES),
}
_AXES = {name for axes in _POSITIONS for axis in axes for name in axis}


def _read_columns(headings: Sequence[str]) -> set[str]:
    """Give the headings, as keywords, that say something of a region that a map can hold."""
    given = set(headings)
    read = given & _DETAILS
    if {"continent", "bonus"} <= given:
        read.add("bonus")
    for across, down in _POSITIONS:
        if given & across and given & down:
            return read | (given & (across | down))
    return read


def _is_header(row: Row) -> bool:
    cells = row.cells[:50]
    headings = set(map(keyword, cells))
    is_known = headings & (_DETAILS | _AXES) or (len(cells) > 1 and headings.intersection(_NAMES))
    return bool(is_known) and all(parse_number(cell) is None for cell in cells)


def _header_and_body(draft: Draft, rows: list[Row]) -> tuple[Row, list[Row]]:
    first = next((at for at, row in enumerate(rows) if len(row.cells) > 1), 0)

    def names_no_region(row: Row) -> bool:
        return not draft.find(row.cells[0])

    place = find_header(rows, lambda row: _is_header(row) and names_no_region(row))
    if place is None and _stands_over_numbers(rows[first:]) and names_no_region(rows[first]):
        place = first
    if place is None:
        return Row(0, ("name", "x", "y")), rows[first:]
    return rows[place], [row for row in rows[place + 1 :] if row.cells != rows[place].cells]


def _stands_over_numbers(rows: Sequence[Row]) -> bool:
    has_numbers = [any(parse_number(c) is not None for c in row.cells[:50]) for row in rows[:2]]
    return has_numbers == [False, True]


def _name_column(draft: Draft, headings: Sequence[str], body: Sequence[Row]) -> int:
    """Take the column that names most of the map's regions, or else go by the headings."""
    named = [headings.index(name) for name in _NAMES if name in headings]
    others = [at for at, heading in enumerate(headings[:50]) if heading not in _DETAILS | _AXES]

    def regions_in(column: int) -> int:
        return len({draft.find(row.cell(column)) for row in body[:1000]} - {None})

    return max([*named, *others], key=regions_in, default=0)


def _say_unused(source: Source, header: Row, body: Sequence[Row], name: int) -> None:
    read = _read_columns([keyword(cell) for cell in header.cells])
    width = min(50, max((len(row.cells) for row in body), default=0))
    if not header.line and width < 3:
        read = set()
    unused = [
        quoted(header.cell(at)) if header.line and header.cell(at) else f"column {at + 1}"
        for at in range(width)
        if at != name and keyword(header.cell(at)) not in read and any(r.cell(at) for r in body)
    ]
    if unused:
        notify(
            f"{source.name}: nothing is read from {listed(unused, last='or')}. A region's columns "
            "are x and y (or lon and lat), continent, bonus, also_in, terrain, water, value, "
            "owner, impassable, faction and outline."
        )


def read_places(draft: Draft, source: Source) -> list[tuple[Region, int]]:
    """Read regions with their lines. With no header, the columns are name, x and y."""
    return [(region, line) for region, _, line in _places(draft, source)]


def add_places(draft: Draft, source: Source) -> None:
    """Give the draft's regions whatever the table says of them. An empty cell changes nothing."""
    blank = Region("")
    for region, cells, line in list(_places(draft, source)):
        name = draft.find(region.name)
        if not name:
            notify(f"{source.name}, line {line}: {quoted(region.name)} has no borders in the map.")
            draft.add_region(region)
            continue
        given = {
            each.name: getattr(region, each.name)
            for each in fields(Region)
            if getattr(region, each.name) != getattr(blank, each.name)
        }
        if cells.get("impassable"):  # A "no" opens a region that the map shuts.
            given["impassable"] = region.impassable
        if region.continent and not cells.get("continent"):  # Only further ones are given.
            first, *rest = dict.fromkeys((*draft.regions[name].continents, *region.continents))
            given |= {"continent": first, "also_in": tuple(rest)}
        given["name"] = name
        draft.regions[name] = replace(draft.regions[name], **given)


def _table(draft: Draft, source: Source) -> tuple[Row, list[Row]]:
    if not is_spreadsheet(source.data) and _is_json(source.text):
        return _read_records(source)
    layout, rows = best_rows(source, _is_header, draft.find)
    if layout == "colon":  # As in "Peru: 10, 20".
        rows = [Row(line, (name, *_split(rest))) for line, (name, *rest) in rows]
    return _header_and_body(draft, rows)


def _places(draft: Draft, source: Source) -> Iterator[tuple[Region, dict[str, str], int]]:
    """Yield each row as a region, with its cells by their headings, and its line."""
    header, body = _table(draft, source)
    headings = [keyword(cell) for cell in header.cells]
    column = _name_column(draft, headings, body)
    if headings[column] in _DETAILS | _AXES:
        raise source.error("no column names the regions. Add one headed: name", header.line)
    for numbers in {"x", "y", *VALUES}.intersection(headings):
        body = without_thousands(source, body, headings.index(numbers))
    reader = Draft(source)
    for row in body:
        if not row.cell(column):
            raise source.error("this row has no name.", row.line)
        values = dict(zip(headings, row.cells, strict=False)) | {"label": row.cell(column)}
        yield region_from(reader, "", values, row.line), values, row.line
    _say_unused(source, header, body, column)
    draft.continents |= reader.continents


def _split(cells: Sequence[str]) -> list[str]:
    return [part.strip() for cell in cells for part in cell.replace(";", ",").split(",")]


def _is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*"|\[\s*[\[{])', text))


def _read_records(source: Source) -> tuple[Row, list[Row]]:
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
