"""Dictionaries of neighbours in JSON or YAML, as programs keep their boards.

Both are read as YAML, which gives lines and shows a key that comes twice.
"""

import json
import re
from dataclasses import replace

from ludometry.core.notices import notify
from ludometry.core.words import listed, quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.tables import parse_number
from ludometry.files.yaml_tree import read_yaml_tree
from ludometry.maps.formats.attributes import VALUES, region_from
from ludometry.maps.formats.dictionaries.continents import IN_RECORDS, read_continents
from ludometry.maps.formats.dictionaries.fields import (
    COMPASS,
    IDS,
    KINDS,
    NAMES,
    POSITIONS,
    Fields,
    fields_of,
    first_in,
    is_text,
    speaks_of_neighbours,
    text_in,
)
from ludometry.maps.formats.dictionaries.search import Entry, Level, find_regions
from ludometry.maps.formats.draft import Draft
from ludometry.maps.model import Border, Region

_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_NESTING = re.compile(r"(?m)^[^\n:,]++:[ \t]*+(?:[\[{]|(?:#.*+)?\n\s*?(?: \S|- ))|^- [^\n:,]++: ")
_LONGEST_BY_HAND = 5_000_000  # A longer file was written by a program, so it is simply damaged.
_COMMENT = re.compile(r"(?m)^[ \t]*+//.*+")
_ASSIGNMENT = re.compile(r"(\s*+)[\w.]++(?: [\w.]++){0,3}+ ?= ?(?=[\[{])")
_READ = {
    *(*IDS, *NAMES, *KINDS, *IN_RECORDS, *POSITIONS, *VALUES, "owner", "impassable", "type"),
    *("x", "y", "lon", "lng", "longitude", "lat", "latitude", "terrain", "water", "faction"),
}


def may_match(text: str) -> bool:
    """Spot a key that holds a list or a mapping, which a plain list of neighbours never has."""
    return bool(_NESTING.search(text[:100_000]) or _ASSIGNMENT.match(text))


def _as_yaml(text: str) -> str:
    """Take off what JSON and programs have beyond YAML, as `const map = …;`, and keep the lines."""
    text = _COMMENT.sub("", _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), text))
    if found := _ASSIGNMENT.match(text):
        return found[1] + text[found.end() :].rstrip().removesuffix(";")
    return text


def read(source: Source) -> Draft | None:
    """Give nothing if this is no YAML, or no level of it is a dictionary of neighbours."""
    try:
        root = read_yaml_tree(source, _as_yaml(source.text))
    except InputError:
        return None
    level = find_regions(root)
    if level is None:
        return None
    draft = Draft(source)
    draft.name = text_in(level.around, ("name", "title", "map name")) or draft.name
    continents = read_continents(draft, level)
    keys: dict[str, str] = {}
    names = []
    for entry, within in zip(level.entries, continents, strict=True):
        region = _region(draft, entry, within)
        is_new = entry.key not in keys
        keys[entry.key] = draft.add_region(region, entry.line, distinct=is_new)
        names.append(keys[entry.key])
    _add_borders(draft, level, names)
    _remark_on_fields(source, level)
    return draft


def _remark_on_fields(source: Source, level: Level) -> None:
    guessed = [key for key in level.headings if not (speaks_of_neighbours(key) or key in COMPASS)]
    if guessed:
        notify(f"{source.name}: neighbours are read from {listed(map(quoted, guessed))}.")
    read = {*_READ, *level.headings}
    given = dict.fromkeys(key for entry in level.entries for key in entry.fields)
    if unread := [key for key in given if key not in read]:
        notify(f"{source.name}: these fields are not read: {listed(map(quoted, unread))}.")


def read_despite(source: Source, fault: InputError) -> Draft:
    """Read what is nearly JSON, as with a comma too many or single quotes, or raise its fault."""
    draft = read(source) if len(source.data) < _LONGEST_BY_HAND else None
    if draft is None:
        raise fault
    notify(f"{source.name} is not strictly JSON, so it was read as YAML.")
    return draft


def _region(draft: Draft, entry: Entry, continents: list[str]) -> Region:
    fields = entry.fields
    texts = {key: node.text() for key, node in fields.items() if is_text(node) and key in _READ}
    texts = {"terrain": texts.get("type", "")} | _position(fields) | texts
    texts = {key: text for key, text in texts.items() if text != "None"}
    return replace(
        region_from(draft, entry.key, texts | {"label": entry.name, "continent": ""}, entry.line),
        continent=continents[0] if continents else None,
        also_in=tuple(continents[1:]),
    )


def _position(fields: Fields) -> dict[str, str]:
    """Give as fields of their own the coordinates in `[3, 4]` or `{x: 3, y: 4}`."""
    node = first_in(fields, POSITIONS)
    if node is None:
        return {}
    parts = fields_of(node) if node.is_mapping else dict(zip("xy", node.items(), strict=False))
    texts = {key: part.text() for key, part in parts.items() if is_text(part) and key in _READ}
    return {key: text for key, text in texts.items() if parse_number(text) is not None}


def _add_borders(draft: Draft, level: Level, names: list[str]) -> None:
    borders, lines = [], []
    for name, entry in zip(names, level.entries, strict=True):
        near = []
        for each in entry.exits:
            place = level.place_of(each.target)
            cost = draft.number(each.cost, "a cost", each.line) if each.cost else 1.0
            target = each.target if place is None else names[place]
            near.append((Border(name, target, cost, each.kind or None), each.line))
        is_matrix_row = any(border.target == name and not border.cost for border, _ in near)
        for border, line in near:
            if border.cost or not is_matrix_row:
                borders.append(border)
                lines.append(line)
    for name, each in level.strays:
        place = level.place_of(each.target)
        draft.add_border(Border(name, each.target if place is None else names[place]), each.line)
    if _lists_exits(draft, level, borders):
        draft.add_borders([replace(border, one_way=True) for border in borders], lines)
        return
    if not level.headings and not level.has_pairs:
        for border, line in zip(borders, lines, strict=True):
            draft.mention(border.target, line)
    draft.add_borders(borders, lines, either_side=not level.has_pairs)


def _lists_exits(draft: Draft, level: Level, borders: list[Border]) -> bool:
    """Say whether a border that only one side lists is one-way: so it is if most have both."""
    if directed := text_in(level.around, ("directed",)):
        return draft.flag(directed, "directed", None)
    if level.has_pairs:
        return False
    ways = {(border.source, border.target) for border in borders}
    mirrored = sum((target, source) in ways for source, target in ways)
    if 2 * mirrored <= len(ways):
        notify(
            f"{draft.source.name}: most borders are listed from one side only, "
            "so all are read as two-way."
        )
    return 2 * mirrored > len(ways)
