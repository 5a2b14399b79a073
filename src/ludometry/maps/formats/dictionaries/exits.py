"""The many ways in which a dictionary lists one region's neighbours."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ludometry.files.tables import parse_number
from ludometry.files.yaml_tree import Node
from ludometry.maps.formats.attributes import COSTS
from ludometry.maps.formats.dictionaries.fields import (
    COMPASS,
    TARGETS,
    children_of,
    fields_of,
    id_of,
    is_text,
    text_in,
)

_NOBODY = ("none", "false", "undefined")


class Exit(NamedTuple):
    """A neighbour as it is written, by id or by name. An empty cost or kind is not given."""

    target: str
    line: int
    cost: str = ""
    kind: str = ""


def exits_in(node: Node, known: Container[str]) -> Iterator[Exit]:
    """`known` holds the regions' ids and names, as `id_of` gives them."""
    if node.is_mapping:
        for key, value in children_of(node):
            yield from _keyed(key.text() if key else "", value, known)
    elif is_text(node) and id_of(node.text()) in known:
        yield Exit(node.text(), node.line)
    else:
        for item in node.items():
            yield from _listed(item, known)


def _listed(item: Node, known: Container[str]) -> Iterator[Exit]:
    """Read `B`, `[B, 3]`, `{to: B, cost: 3}` or `{B: 3}`."""
    if is_text(item):
        if (name := item.text()) and (name.lower() not in _NOBODY or id_of(name) in known):
            yield Exit(name, item.line)
    elif not item.is_mapping:
        if texts := [part.text() for part in item.items() if is_text(part)]:
            yield with_details(texts[0], item.line, texts[1:])
    elif name := text_in(fields_of(item), TARGETS):
        yield detailed(name, item)
    else:
        yield from exits_in(item, known)


def _keyed(key: str, value: Node, known: Container[str]) -> Iterator[Exit]:
    """Read `B: 3`, `B: {cost: 3}`, `north: B` or `sea: [B, C]`."""
    is_region = id_of(key) in known
    if value.is_mapping:
        yield detailed(key if is_region else text_in(fields_of(value), TARGETS) or key, value)
    elif not is_text(value):
        if not is_region:
            yield from (each._replace(kind=key) for each in exits_in(value, known))
        else:
            yield with_details(key, value.line, [e.text() for e in value.items() if is_text(e)])
    elif not is_region and (id_of(key) in COMPASS or id_of(value.text()) in known):
        yield from _listed(value, known)
    elif value.text().lower() != "false":
        yield with_details(key, value.line, [value.text()])


def with_details(name: str, line: int, details: list[str]) -> Exit:
    costs = [each for each in details if parse_number(each) is not None]
    kinds = [each for each in details if each not in costs and each.lower() != "true"]
    return Exit(name, line, costs[0] if costs else "", kinds[0] if kinds else "")


def detailed(name: str, details: Node) -> Exit:
    fields = fields_of(details)
    kind = text_in(fields, ("route", "kind", "type", "mode", "colour", "color"))
    return Exit(name, details.line, text_in(fields, COSTS), kind)
