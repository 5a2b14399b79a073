"""The features of a GeoJSON file. North is turned to the top, since our y grows downwards."""

import re
from dataclasses import dataclass, field
from typing import Any

from ludometry.core.words import keyword
from ludometry.files.source import Source
from ludometry.maps.formats.attributes import id_text
from ludometry.maps.model import Point, Ring

_NEIGHBOURS = ("neighbours", "neighbors", "neighbour ids", "neighbor ids")
_NEIGHBOURS_IF_A_LIST = ("adjacent", "borders")
_DEEPEST = 20


@dataclass(slots=True)
class Feature:
    """`neighbours` is None if the feature has no such list."""

    number: int
    identity: str | None
    values: dict[str, Any]
    neighbours: list[str] | None = None
    rings: list[Ring] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    lines: list[Ring] = field(default_factory=list)


def read_features(source: Source, data: dict[str, Any]) -> list[Feature]:
    entries = data.get("features", [data])
    features = []
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        try:
            features.append(_feature(entry, number))
        except (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError):
            raise source.error(f"feature {number} is no valid GeoJSON feature.") from None
    return features


def _feature(entry: dict[str, Any], number: int) -> Feature:
    values = dict(entry.get("properties") or {})
    identity = entry.get("id", values.get("id"))
    feature = Feature(number, None if identity is None else id_text(identity), values)
    for name, value in list(values.items()):
        meant = _NEIGHBOURS + _NEIGHBOURS_IF_A_LIST if isinstance(value, list) else _NEIGHBOURS
        if value is not None and keyword(name) in meant:
            feature.neighbours = (feature.neighbours or []) + _items(values.pop(name))
    _add_geometry(feature, entry.get("geometry") or {}, 0)
    return feature


def _items(value: Any) -> list[str]:
    """Read a list, also where a table has made text of it: A, B or ["A", "B"] or (2:A,B)."""
    if isinstance(value, str):
        inside = re.fullmatch(r"\[(.*)\]|\([0-9]+:(.*)\)", value.strip(), re.DOTALL)
        text = (inside[1] or inside[2] or "") if inside else value
        if inside and '"' in text:
            value = re.findall('"([^"]*)"', text)
        else:
            value = re.split("[;|]" if re.search("[;|]", text) else ",", text)
    items = value if isinstance(value, list | dict) else [value]
    return [text for item in items if item is not None and (text := id_text(item).strip())]


def _add_geometry(feature: Feature, geometry: dict[str, Any], depth: int) -> None:
    kind = geometry.get("type")
    if kind == "GeometryCollection" and depth < _DEEPEST:
        for part in geometry["geometries"]:
            _add_geometry(feature, part, depth + 1)
    elif kind is not None and geometry["coordinates"]:
        parts = geometry["coordinates"] if kind.startswith("Multi") else [geometry["coordinates"]]
        match kind.removeprefix("Multi"):
            case "Polygon":
                feature.rings += [_path(ring) for part in parts for ring in part if len(ring) > 2]
            case "LineString":
                feature.lines += [_path(part) for part in parts if len(part) > 1]
            case "Point":
                feature.points += _path(parts)
            case _:
                raise ValueError(kind)


def _path(positions: list[Any]) -> Ring:
    path = tuple((float(x), -float(y)) for x, y, *_ in positions)
    if not all(abs(x) < 1e15 and abs(y) < 1e15 for x, y in path):
        raise ValueError("a coordinate is out of range")
    return path
