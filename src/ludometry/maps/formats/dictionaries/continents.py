"""A dictionary's continents: above its regions, in their records, or in a list of their own."""

from collections import Counter

from ludometry.core import limits
from ludometry.core.words import quoted
from ludometry.files.tables import parse_number
from ludometry.files.yaml_tree import Node
from ludometry.maps.formats.dictionaries.fields import (
    CONTINENTS,
    IDS,
    MEMBERS,
    Fields,
    bonus_in,
    fields_of,
    first_in,
    id_of,
    is_text,
    text_in,
)
from ludometry.maps.formats.dictionaries.search import Entry, Level, entries_of
from ludometry.maps.formats.draft import Draft

IN_RECORDS = tuple(
    f"{word}{ending}"
    for word in ("continent", "home continent", "super region", "group", "sector", "region")
    for ending in ("", " id", " name")
)


def read_continents(draft: Draft, level: Level) -> list[list[str]]:
    """Note the bonuses, and give each entry's continents, the smallest first."""
    found: list[list[str]] = [[] for _ in level.entries]
    names: dict[str, str] = {}
    listed = _listed(level)
    limits.check_limit(len(listed), limits.CONTINENTS, "continents")
    for number, continent in enumerate(listed, 1):
        name = continent.name
        name = f"{name} ({number})" if name in draft.continents else name
        for key in (continent.key, text_in(continent.fields, IDS)):
            names[key] = name
            names.setdefault(id_of(key), name)
        plain = "".join(node.text() for node in continent.lists if is_text(node))
        bonus = _bonus(draft, continent.fields, continent.line)
        draft.continents[name] = parse_number(plain) if bonus is None else bonus
        for member in _members(continent):
            if (place := level.place_of(member.text())) is not None:
                found[place].append(name)
            else:
                message = f"{name} holds {quoted(member.text())}, which is not a region."
                draft.report("unknown_neighbour", "error", message, member.line, member.text())
    for entry, continents in zip(level.entries, found, strict=True):
        if given := text_in(entry.fields, IN_RECORDS):
            continents.append(names.get(given) or names.get(id_of(given), given))
        elif entry.group and entry.group.name:
            continents.append(entry.group.name)
            if entry.group.name not in draft.continents:
                node = entry.group.node
                draft.continents[entry.group.name] = _bonus(draft, fields_of(node), node.line)
    sizes = Counter(name for continents in found for name in set(continents))
    return [sorted(dict.fromkeys(each), key=sizes.__getitem__) for each in found]


def _bonus(draft: Draft, fields: Fields, line: int) -> float | None:
    text = bonus_in(fields)
    return draft.number(text, "a bonus", line) if text else None


def _listed(level: Level) -> list[Entry]:
    """Find the list of continents. One that is called `regions` may be that of our regions."""
    keys = {entry.key for entry in level.entries}
    for key in filter(level.around.__contains__, CONTINENTS):
        listed = entries_of(level.around[key])
        if key not in ("regions", "sectors") or not all(each.key in keys for each in listed):
            return listed
    return []


def _members(continent: Entry) -> list[Node]:
    lists = [first_in(continent.fields, MEMBERS)] if continent.fields else continent.lists
    return [
        item
        for node in lists
        if node and not node.is_mapping and not is_text(node)
        for item in node.items()
        if is_text(item)
    ]
