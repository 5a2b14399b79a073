"""What the other columns hold, once the borders are found: costs, types, names and continents."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ludometry.core.words import keyword, listed
from ludometry.files.tables import parse_number
from ludometry.maps.formats.structure.columns import Column, Table
from ludometry.maps.formats.structure.mentions import FLAGS, tracks_of
from ludometry.maps.formats.structure.references import Borders

DIRECTIONS = dict.fromkeys(("directed", "one way", "oneway", "->"), True) | dict.fromkeys(
    ("undirected", "two way", "twoway", "both", "both ways", "mutual", "bidirectional"), False
)
"""Words that say whether a border is one-way. Gephi writes them under the heading Type."""
DETAILS = (
    *("x", "y", "lon", "lat", "terrain", "water", "value", "owner", "impassable", "faction"),
    *("outline", "also-in"),
)
Pairs = Sequence[tuple[str, str]]


def _give(role: str, columns: Sequence[Column]) -> None:
    for column in columns:
        column.role = role


def _is_flag(column: Column) -> bool:
    return FLAGS.issuperset(map(str.lower, column.sample)) and not column.is_nested


def direction_of(cell: str) -> bool | None:
    return DIRECTIONS.get(keyword(cell) or cell)


def assign_border_roles(borders: Borders) -> None:
    """Give roles to what stands beside the two ends of each border."""
    table = borders.table
    for column in table.free:
        if column.sample and all(direction_of(cell) is not None for cell in column.sample):
            column.role = "one-way"
    for role in ("one-way", "two-way", "parallel"):
        _give(role, table.hinted(role)[: not table.having(role)])
    counts = [it for it in table.hinted("tracks") if _is_flag(it) or set(it.sample) <= set("01234")]
    _give("tracks", counts[: not table.having("tracks")])
    _give("continent", [it for it in table.hinted("continent") if it.has_few_values][:1])
    if not table.having("type"):
        _give("type", _types(table))
    if not table.having("cost"):
        _give("cost", _costs(borders))
    if table.section and not table.section.role:
        homes = set(zip(borders.source.cells, table.section.cells, strict=True))
        is_home = len(homes) == len(set(borders.source.cells)) and not table.is_document
        table.section.role = "continent" if is_home else "type"


def _types(table: Table) -> list[Column]:
    """Give the column of route types, with its fellows if they are "colour 1" and "colour 2"."""
    if hinted := table.hinted("type"):
        best = min(hinted, key=lambda it: "colo" not in it.heading.lower())
        stem = re.sub(r"( \w|\d)$", "", keyword(best.heading))
        return [it for it in hinted if keyword(it.heading).startswith(stem)]
    words = [it for it in table.free if not it.is_numeric and not it.hints and not _is_flag(it)]
    words = [
        it for it in words if _has_kinds(it) if it.is_nested or it.has_few_values or not it.heading
    ]
    words.sort(key=lambda it: not it.has_few_values)
    if words and len(table.lines) > 9 and not words[0].is_nested and words[0].is_unique:
        return []  # These name the borders.
    return [
        it
        for it in words
        if it is words[0] or set(it.sample) & set(words[0].sample) or not (it.heading or it.is_full)
    ]


def _has_kinds(column: Column) -> bool:
    nodes = (column.nodes[row] for row in column.rows) if column.nodes else ()
    return not column.is_nested or any(it.kind for node in nodes if node for it in tracks_of(node))


def _costs(borders: Borders) -> list[Column]:
    table = borders.table
    measures = [it for it in table.hinted("measure") if any(map(parse_number, it.sample))]
    if hinted := [it for it in table.hinted("cost") if not it.is_nested] or measures:
        return [min(hinted, key=lambda it: (not it.is_numeric, keyword(it.heading) != "cost"))]
    first = table.columns.index(borders.source)
    numbers = [
        it
        for it in table.free
        if it.is_numeric and not it.hints
        if not (table.columns.index(it) < first and it.is_unique)  # These number the rows.
        if not (it.counts_rows and len(table.lines) > 3)
    ]
    if len(numbers) > 1:
        numbers = [it for it in numbers if all((parse_number(c) or 0) > 0 for c in it.sample)]
    if len(numbers) > 1 and not numbers[0].heading:
        borders.doubt = borders.doubt or f"the cost may be in {listed(numbers, last='or')}"
    return numbers[: len(numbers) == 1]


def assign_list_roles(borders: Borders) -> None:
    """Costs may alternate with neighbours, as in "Arad Zerind 75 Sibiu 140"."""
    columns = borders.table.columns
    after = [columns[at + 1] for at, it in enumerate(columns[:-1]) if it in borders.targets]
    if len(after) == len(borders.targets) > 1 and all(
        it.is_numeric and not it.role for it in after
    ):
        _give("cost", after)


def assign_region_roles(table: Table, key: Column, pairs: Pairs) -> None:
    """Give roles in a table that has a row for each region. `pairs` are the borders, by `key`."""
    if not table.having("region") or (table.having("region") == [key] and not key.is_chosen):
        names = [it for it in table.free if it.is_text and it.is_unique and not _is_flag(it)]
        names = [it for it in names if 2 * len(it.rows) > len(key.rows)]
        usual = [it for it in names if "region" in it.hints]
        is_code = key.is_numeric or max(map(len, key.sample)) < 4
        usual.sort(key=lambda it: "name" not in it.heading.lower())
        others = [it for it in names if not it.hints and is_code and _is_longer(it, key)]
        others.sort(
            key=lambda it: max(2, sum(cell.count(" ") for cell in it.sample) / len(it.sample))
        )
        name = (
            next(iter(usual + others), None)
            if key.is_numeric or "region" not in key.hints
            else None
        )
        key.role = "id" if name else "region"
        _give("region", [name] if name else [])
    for role in DETAILS:
        fit = [it for it in table.hinted(role) if not it.is_nested or role == "also-in"]
        if role in ("x", "y", "lon", "lat", "value"):
            fit = [it for it in fit if it.is_numeric]
        _give(role, [] if table.having(role) else fit)
    for one, other in (("x", "y"), ("y", "x"), ("lon", "lat"), ("lat", "lon")):
        _give("", [it for it in table.having(one) if not table.having(other)])
    if not table.having("continent"):
        hinted = sorted(table.hinted("continent"), key=lambda it: it.is_numeric)
        sections = [table.section] if table.section and not table.section.role else []
        _give("continent", hinted[:1] or sections or _groups(table, key, pairs))
    if table.having("continent"):
        _give("bonus", [it for it in table.hinted("bonus") if "bonus" in it.heading.lower()][:1])


def _is_longer(column: Column, key: Column) -> bool:
    return key.is_numeric or sum(map(len, column.sample)) > sum(map(len, key.sample))


def _groups(table: Table, key: Column, pairs: Pairs) -> list[Column]:
    """Of the columns with a few values, take the one whose groups hang together best."""
    few = [it for it in table.free if it.has_few_values and not _is_flag(it)]
    few = [
        it for it in few if it.hints <= {"type", "region"} and len(it.rows) >= 0.8 * len(key.rows)
    ]
    scores = {it: cohesion(dict(zip(key.cells, it.cells, strict=True)), pairs) for it in few}
    fit = [it for it in few if scores[it] > (0.4 if it.is_numeric else 0)]
    return sorted(fit, key=lambda it: (it.is_numeric, -scores[it]))[:1]


def cohesion(groups: Mapping[str, str], pairs: Pairs) -> float:
    """Give how far the share of borders within a group lies above chance: 0 for none, 1 for all."""
    sizes = Counter(groups.values())
    chance = sum(n * (n - 1) for n in sizes.values()) / max(len(groups) * (len(groups) - 1), 1)
    ends = [(groups[a], groups[b]) for a, b in pairs[:5000] if a in groups and b in groups]
    within = sum(one == other for one, other in ends) / max(len(ends), 1)
    return (within - chance) / (1 - chance) if chance < 1 else 0
