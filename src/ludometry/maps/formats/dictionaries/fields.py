"""The words that dictionaries of neighbours use, and the small values that they hold."""

import re
from functools import lru_cache

from ludometry.core.words import keyword, name_key
from ludometry.files.yaml_tree import Node

Fields = dict[str, Node]

REGIONS = (
    *("territories", "countries", "provinces", "cities", "rooms", "locations", "places"),
    *("stations", "states", "spaces", "areas", "zones", "systems", "tiles", "hexes", "cells"),
    *("nodes", "vertices", "regions"),
)
NEIGHBOURS = (
    *("neighbours", "neighbors", "adjacent", "adj", "adjacency", "adjacencies", "adjacency list"),
    *("borders", "connections", "links", "exits", "edges", "routes", "paths", "roads"),
)
_OF_NEIGHBOURS = re.compile(r"\b(neighbo|adj|border|connect|link|exit|abut|leads to)")
COMPASS = {
    *("north", "south", "east", "west", "up", "down", "left", "right", "top", "bottom"),
    *("northeast", "northwest", "southeast", "southwest", "ne", "nw", "se", "sw"),
    *("n", "s", "e", "w", "in", "out"),
}
POSITIONS = (
    *("position", "pos", "at", "coords", "coordinates", "center", "centre", "location"),
    *("army position", "label position"),
)
CONTINENTS = ("continents", "bonuses", "super regions", "groups", "sectors", "regions")
MEMBERS = (*REGIONS, "territory ids", "country ids", "region ids", "members")
IDS = (
    "id",
    "key",
    "code",
    "territory id",
    "country id",
    "identifier",
    "index",
    "slug",
    "abbr",
    "cca3",
)
NAMES = ("name", "label", "title", "display name")
KINDS = ("territory", "city", "room", "station", "province", "country")
"""These name a record that has no better name. Otherwise `country` may be where a city lies."""
TARGETS = ("to", "target", "destination", "neighbour", "neighbor", "node", *IDS, *NAMES, *KINDS)
_OF_BONUS = re.compile(r"\w+ bonus|bonus (armies|troops|units|value|points)")
_BONUSES = ("value", "armies", "troops", "reward", "reinforcements", "control value")

_keyword = lru_cache(4096)(keyword)


@lru_cache(2**16)
def id_of(text: str) -> str:
    """Give the form in which two spellings of an id or name are equal. Tables turn 7 into 7.0.

    Commas count, since "North, East" is a list and no way to spell North East.
    """
    whole = text.removesuffix(".0")
    return whole if whole.isdecimal() else ",".join(map(name_key, text.split(",")))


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


def bonus_in(fields: Fields) -> str:
    called = (key for key in fields if key == "bonus" or _OF_BONUS.fullmatch(key))
    return text_in(fields, (*called, *_BONUSES))


def speaks_of_neighbours(key: str) -> bool:
    """Take such keys as `adjacentTerritories`, `connected_to` and `sea neighbours`."""
    return key in NEIGHBOURS or bool(_OF_NEIGHBOURS.search(key))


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
