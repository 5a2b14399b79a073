"""The words that dictionaries of neighbours use, and the small values that they hold."""

from functools import lru_cache

from ludometry.core.words import keyword
from ludometry.files.outline import Node

Fields = dict[str, Node]

REGIONS = (
    *("territories", "countries", "provinces", "cities", "rooms", "locations", "places"),
    *("stations", "states", "spaces", "areas", "zones", "systems", "tiles", "hexes", "cells"),
    *("nodes", "vertices", "regions"),
)
_NEAR = ("neighbours", "neighbors", "neighbour", "neighbor", "adjacent", "adjacents", "adj")
_NEAR_ONES = ("neighbouring", "neighboring", "bordering", "connected", "linked", *_NEAR)
NEIGHBOURS = (
    *_NEAR,
    *("adjacency", "adjacencies", "adjacency list", "adjoining", "borders", "connections"),
    *("connected", "connects", "links", "exits", "edges", "routes", "paths", "roads", "abuts"),
    *("connects to", "leads to", "links to", "borders with", "border ids", "connection ids"),
    *(f"{word} {what}" for word in _NEAR_ONES for what in ("to", "ids", "names", *REGIONS)),
)
CONTINENTS = ("continents", "bonuses", "super regions", "groups")
MEMBERS = (*REGIONS, "territory ids", "country ids", "region ids", "members")
IDS = ("id", "key", "code", "territory id", "country id", "slug", "abbr", "cca3", "alpha3code")
NAMES = ("name", "label", "title", "display name", "territory", "country", "city", "room")
TARGETS = ("to", "target", "destination", "neighbour", "neighbor", "node", *IDS, *NAMES)
BONUSES = ("bonus", "value", "armies", "bonus armies", "army bonus", "reward", "reinforcements")

_keyword = lru_cache(4096)(keyword)


def is_text(node: Node) -> bool:
    return isinstance(node.value, str)


def fields_of(node: Node) -> Fields:
    """Give a mapping's values under their keys in plain lower-case words. Others have none."""
    if not node.is_mapping:
        return {}
    return {
        _keyword(key.value): value for key, value in node.entries() if isinstance(key.value, str)
    }


def first_in(fields: Fields, names: tuple[str, ...]) -> Node | None:
    return next((fields[name] for name in names if name in fields), None)


def text_in(fields: Fields, names: tuple[str, ...]) -> str:
    texts = (fields[name].text() for name in names if name in fields and is_text(fields[name]))
    return next(filter(None, texts), "")


def children_of(node: Node) -> list[tuple[Node | None, Node]]:
    """Give a mapping's values with their keys, or a list's items with none.

    YAML's `- Peru: [Brazil]` counts as a key with its value.
    """
    if node.is_mapping:
        return [(key, value) for key, value in node.entries() if is_text(key)]
    if is_text(node):
        return []
    return [
        child
        for item in node.items()
        for child in (children_of(item) if _is_keyed(item) else [(None, item)])
    ]


def _is_keyed(item: Node) -> bool:
    return item.is_mapping and len(item.value) == 2 and not is_text(item.entries()[0][1])
