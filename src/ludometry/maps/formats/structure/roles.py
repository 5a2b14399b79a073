"""What the other columns hold, once the borders are found: costs, types, names and continents."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ludometry.core.words import keyword, listed
from ludometry.files.tables import is_number, parse_number
from ludometry.maps.formats.structure.columns import Column, Table
from ludometry.maps.formats.structure.mentions import tracks_of
from ludometry.maps.formats.structure.references import Borders

DETAILS = {
    **dict.fromkeys(("x", "y", "lon", "lat"), "positions"),
    **{"terrain": "terrain", "water": "terrain", "impassable": "impassable regions"},
    **{"value": "values", "owner": "owners", "faction": "starts", "outline": "outlines"},
}
ROLES = {
    **{"region": "regions", "id": "ids", "neighbours": "neighbours"},
    **{"from": "borders", "to": "borders", "cost": "costs", "type": "route types"},
    **{"one-way": "directions", "two-way": "directions", "tracks": "double routes"},
    **{"continent": "continents", "also-in": "continents", "bonus": "bonuses"},
    **DETAILS,
    "ignore": "",
}
"""Each role that a column may have, with the part of a map that it gives."""
DIRECTIONS = dict.fromkeys(("directed", "one way", "oneway", ""), True) | dict.fromkeys(
    ("undirected", "two way", "twoway", "both", "both ways", "mutual", "bidirectional"), False
)
"""Words that say whether a border is one-way, as Gephi writes under Type. An arrow has no word."""
Pairs = Sequence[tuple[str, str]]


def give(table: Table, role: str, columns: Sequence[Column]) -> None:
    """Give some columns a role, unless another has it already."""
    for column in () if table.having(role) else columns:
        column.role = role


def assign_roles(borders: Borders) -> None:
    """Give roles to the two ends of each border, and to what stands beside them."""
    table, source = borders.table, borders.source
    for column in borders.targets:
        column.role = "neighbours" if borders.is_lists else "to"
    if borders.is_lists:
        source.role = "id" if source.role == "id" else "region"
        after = [other for one, other in pairwise(table.columns) if one in borders.targets]
        if len(after) == len(borders.targets) > 1 and all(it in table.free for it in after):
            give(table, "cost", [it for it in after if it.is_numeric])  # As "Arad Zerind 75 …".
        return
    source.role = "from"
    words = [it for it in table.free if it.sample and "-" not in it.sample]
    directions = [it for it in words if all(keyword(cell) in DIRECTIONS for cell in it.sample)]
    give(table, "one-way", (directions or table.hinted("one-way"))[:1])
    give(table, "two-way", table.hinted("two-way")[:1])
    counts = [it for it in table.hinted("tracks") if it.is_flag or set(it.sample) <= set("01234")]
    give(table, "tracks", counts[:1])
    give(table, "continent", [it for it in table.hinted("continent") if it.has_few_values][:1])
    give(table, "type", _types(table))
    give(table, "cost", [] if table.having("cost") else _costs(borders))
    if table.section and not table.section.role:
        homes = set(zip(source.cells, table.section.cells, strict=True))
        is_home = len(homes) == len(set(source.cells)) and not table.is_document
        table.section.role = "continent" if is_home else "type"


def _types(table: Table) -> list[Column]:
    """Give the column of route types, with its fellows if they are "colour 1" and "colour 2"."""
    if hinted := table.hinted("type"):
        best = min(hinted, key=lambda it: "colo" not in it.heading.lower())
        stem = re.sub(r"( \w|\d)$", "", keyword(best.heading))
        return [it for it in hinted if keyword(it.heading).startswith(stem)]
    words = [it for it in table.free if not (it.is_numeric or it.hints or it.is_flag)]
    words = [it for it in words if _may_hold_types(it)]
    common = set(words[0].sample if words else ())
    return words[:1] + [it for it in words[1:] if common & set(it.sample) or not it.is_full]


def _may_hold_types(column: Column) -> bool:
    if column.nodes and column.is_nested:
        return any(it.kind for node in column.nodes[:99] if node for it in tracks_of(node))
    return column.has_few_values or (len(column.cells) < 10 and not column.heading)


def _costs(borders: Borders) -> list[Column]:
    table = borders.table
    measures = [it for it in table.hinted("measure") if any(map(parse_number, it.sample))]
    if hinted := [it for it in table.hinted("cost") if not it.is_nested] or measures:
        return [min(hinted, key=lambda it: (not it.is_numeric, keyword(it.heading) != "cost"))]
    before = table.columns[: table.columns.index(borders.source)]
    ids = [it for it in table.free if it.is_unique and (it in before or it.counts_rows)]
    numbers = [it for it in table.free if it.is_numeric and not it.hints]
    numbers = [it for it in numbers if set(it.sample) != {"0", "1"}]  # These say yes or no.
    numbers = [it for it in numbers if it not in ids or (len(it.cells) < 4 and it not in before)]
    if len(numbers) > 1:
        numbers = [it for it in numbers if all((parse_number(c) or 0) > 0 for c in it.sample)]
    if len(numbers) > 1 and not numbers[0].heading:
        borders.doubt = borders.doubt or f"the cost may be in {listed(numbers, last='or')}"
    return numbers[: len(numbers) == 1]


def assign_region_roles(table: Table, key: Column, pairs: Pairs) -> None:
    """Give roles in a table that has a row for each region. `pairs` are the borders, by `key`."""
    if table.having("region") in ([], [key]) and not key.is_chosen:
        names = _names(table, key)
        key.role = "id" if names else "region"
        give(table, "region", names)
    assign_details(table)
    sections = [table.section] if table.section and not table.section.role else []
    give(table, "continent", sections or _groups(table, key, pairs))


def assign_details(table: Table) -> None:
    """Give the roles that only a heading can tell."""
    for role in ("terrain", "water", "impassable", "owner", "faction", "outline"):
        give(table, role, [it for it in table.hinted(role) if not it.is_nested])
    give(table, "value", [it for it in table.hinted("value") if any(map(is_number, it.sample))])
    give(table, "also-in", table.hinted("also-in"))
    for axes in (("x", "y"), ("lon", "lat")):
        if all(table.hinted(axis) or table.having(axis) for axis in axes):
            for axis in axes:
                give(table, axis, table.hinted(axis))
    groups = [it for it in table.hinted("continent") if it.is_text or keyword(it.heading) != "area"]
    give(table, "continent", sorted(groups, key=lambda it: it.is_numeric)[:1])
    if table.having("continent", "also-in"):
        give(table, "bonus", [it for it in table.free if "bonus" in it.heading.lower()][:1])


def _names(table: Table, key: Column) -> list[Column]:
    """Find a better name than the key, if that is a number or a code. A sentence is the worst."""
    texts = [it for it in table.free if it.is_text and it.is_unique and not it.is_flag]
    texts = [it for it in texts if 2 * len(it.rows) > len(key.rows)]
    usual = [it for it in texts if "region" in it.hints]
    usual.sort(key=lambda it: "name" not in it.heading.lower())
    is_code = key.is_numeric or all(len(cell) < 4 for cell in key.sample)
    others = [it for it in texts if is_code and not it.hints and max(map(len, it.sample)) > 3]
    others.sort(key=lambda it: max(2, "".join(it.sample).count(" ") / len(it.sample)))
    return (usual + others)[:1] if key.is_numeric or "region" not in key.hints else []


def _groups(table: Table, key: Column, pairs: Pairs) -> list[Column]:
    """Of the columns with a few values, take the one whose groups hang together best."""
    few = [it for it in table.free if it.has_few_values and it.hints <= {"type", "region"}]
    few = [it for it in few if not it.is_flag and len(it.rows) >= 0.8 * len(key.rows)]
    scores = {it: cohesion(dict(zip(key.cells, it.cells, strict=True)), pairs) for it in few}
    fit = [it for it in few if scores[it] > (0.4 if it.is_numeric else 0)]
    return sorted(fit, key=lambda it: (it.is_numeric, -scores[it]))[:1]


def cohesion(groups: Mapping[str, str], pairs: Pairs) -> float:
    """Give how far the share of borders within a group lies above chance: 0 for none, 1 for all."""
    sizes = Counter(groups.values())
    chance = sum(n * (n - 1) for n in sizes.values()) / max(len(groups) * (len(groups) - 1), 1)
    ends = [(groups[a], groups[b]) for a, b in pairs if a in groups and b in groups]
    within = sum(one == other for one, other in ends) / max(len(ends), 1)
    return (within - chance) / (1 - chance) if chance < 1 else 0
