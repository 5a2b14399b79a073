"""A table with a row for each region: its position, continent, terrain and so on."""

import json
from collections.abc import Iterator
from dataclasses import fields, replace

from ludometry.core import limits
from ludometry.core.notices import notify
from ludometry.core.words import listed, quoted
from ludometry.files.source import Source
from ludometry.files.tables import Row, parse_number, without_thousands
from ludometry.maps.formats.attributes import region_from
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.structure.columns import Column, Table, hints_of
from ludometry.maps.formats.structure.documents import document_tables, is_document
from ludometry.maps.formats.structure.roles import DETAILS, assign_details, give
from ludometry.maps.formats.structure.text import text_tables
from ludometry.maps.model import Region


def read_places(draft: Draft, source: Source) -> Iterator[tuple[Region, dict[str, str], int]]:
    """Yield each row as a region, with its cells by role, and its line."""
    table, name = _table(draft, source)
    limits.check_limit(len(table.lines), limits.REGIONS, "regions")
    columns = {it.role: _texts(source, table, it) for it in table.columns if it.role}
    reader = Draft(source)
    for row, line in enumerate(table.lines):
        if not name.cells[row]:
            raise source.error("this row has no name.", line)
        values = {role: cells[row] for role, cells in columns.items()}
        yield region_from(reader, name.cells[row], values, line), values, line
    if table.free:
        notify(
            f"{source.name}: nothing is read from {listed(table.free, last='or')}. A region's "
            "columns are x and y (or lon and lat), continent, bonus, also_in, terrain, water, "
            "value, owner, impassable, faction and outline."
        )
    draft.continents |= reader.continents


def add_places(draft: Draft, source: Source) -> None:
    """Give the draft's regions whatever the table says of them. An empty cell changes nothing."""
    blank = Region("")
    for region, cells, line in list(read_places(draft, source)):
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


def _table(draft: Draft, source: Source) -> tuple[Table, Column]:
    """Take the table and the column that name most of the map's regions, and give roles."""

    def is_header(row: Row) -> bool:
        hints = {hint for cell in row.cells[:50] for hint in hints_of(cell)}
        is_known = hints & {*DETAILS, "continent", "also-in"} or (
            row.cells[1:] and "region" in hints
        )
        are_words = all(parse_number(cell) is None for cell in row.cells[:50])
        return bool(is_known) and are_words and not draft.find(row.cells[0])

    def worth(choice: tuple[Table, Column]) -> tuple[int, int, bool]:
        table, column = choice
        numbers = sum(it.is_numeric for it in table.columns)
        regions = len(set(map(draft.find, column.sample)) - {None})
        return regions, min(numbers, 2), "region" in column.hints

    texts = (tables[0] for tables in text_tables(source, None, matrix=False, is_header=is_header))
    tables = document_tables(source)[:1] if is_document(source) else texts
    choices = [(table, it) for table in tables for it in table.free if not it.hints & set(DETAILS)]
    if not choices:
        raise source.error("no column names the regions. Add one headed: name", 1)
    table, name = max(choices, key=worth)
    name.role = "region"
    assign_details(table)
    bare = [it for it in table.free if it.number and not (it.heading or table.header_line)]
    for axis, column in zip("xy", bare, strict=False) if bare[1:] else ():
        give(table, axis, [column])
    if bare[1:] and table.is_document:
        if "" in bare[1].cells:
            line = table.lines[bare[1].cells.index("")]
            raise source.error('a region needs [x, y], or details by name, as {"value": 3}.', line)
        _turn_north_up(source, *bare[:2])
    return table, name


def _texts(source: Source, table: Table, column: Column) -> list[str]:
    """Give a column's cells. Several continents become JSON, as `region_from` takes them."""
    if column.role in ("x", "y", "value"):
        return without_thousands(source, column.cells, table.lines)
    cells = list(column.cells)
    for row, node in enumerate(column.nodes or ()):
        if node and node.value and not cells[row]:
            cells[row] = json.dumps(
                {it.text(): bonus.text() or None for it, bonus in node.entries()}
            )
    return cells


def _turn_north_up(source: Source, x: Column, y: Column) -> None:
    """Bare pairs are pixels, unless they are small fractions: a plot's layout, or degrees."""
    across, up = ([parse_number(cell) or 0 for cell in axis.cells] for axis in (x, y))
    is_small = all(abs(it) <= 360 for it in across) and all(abs(it) <= 90 for it in up)
    if is_small and not all(float(2 * number).is_integer() for number in (*across, *up)):
        y.cells = [repr(-it) if it else cell for it, cell in zip(up, y.cells, strict=True)]
        notify(
            f"{source.name}: the points are not pixels, so y is taken to grow upwards, as in a "
            'plot. If the map is upside down, write each point as {"x": 1, "y": 2}.'
        )
