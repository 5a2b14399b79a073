"""GeoJSON. Polygons border where their outlines run together, and points where a line joins
them, unless the features list their neighbours."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from ludometry.core.words import counted, keyword, listed, name_key
from ludometry.files.source import Source
from ludometry.maps.formats.attributes import NAMES, first_of, id_text, texts_of
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.graphs.builder import GraphBuilder, Node
from ludometry.maps.geometry import areas_of, touching, touching_round, usual_width
from ludometry.maps.model import Border, Point, Ring
from ludometry.maps.network import Pair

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


_SLIVER = 0.01  # A gap of this share of a usual region's width may be a slip of the hand.
_MOST_CHECKED_FOR_SLIVERS = 2_000
_REACH = 0.2  # A line may end this share of its own length away from its point.


def matches(data: Any) -> bool:
    return isinstance(data, dict) and data.get("type") in ("FeatureCollection", "Feature")


def read(source: Source, data: dict[str, Any]) -> Draft:
    builder = GraphBuilder(Draft(source))
    builder.describe({"name": data.get("name")})
    features = read_features(source, data)
    has_areas = any(feature.rings for feature in features)
    has_lists = any(feature.neighbours for feature in features)
    regions = [each for each in features if _is_region(each, has_areas, has_lists)]
    routes = [] if has_areas else [each for each in features if each.lines and not each.points]
    if not has_areas and not (regions and (routes or has_lists)):
        raise source.error(
            "this GeoJSON is no map: it needs polygons, or points with lines between them."
        )
    used = {feature.number for feature in (*regions, *routes)}
    if unused := [feature for feature in features if feature.number not in used]:
        lacking = "polygon" if has_areas else "point or line"
        builder.say(
            f"left out {counted(len(unused), 'feature')} with no {lacking}: {_all(unused)}."
        )
    for feature in regions:
        position = feature.points[0] if feature.points else None
        key = str(feature.number)
        node = Node(key, None, position, tuple(feature.rings), shown_key=feature.identity or "")
        builder.add_node(node, feature.values)
    _add_routes(builder, regions, routes)
    draft = builder.fill(ids_are_names=False)
    if has_lists:
        _add_listed_borders(builder, regions)
    elif has_areas:
        _add_touching_borders(builder)
    return draft


def _is_region(feature: Feature, has_areas: bool, has_lists: bool) -> bool:
    if has_lists and feature.neighbours:
        return True
    return bool(feature.rings if has_areas else feature.points)


def _all(features: list[Feature]) -> str:
    return listed(first_of(texts_of(it.values), *NAMES) or f"no. {it.number}" for it in features)


def _add_routes(builder: GraphBuilder, regions: list[Feature], routes: list[Feature]) -> None:
    placed = [feature for feature in regions if feature.points] if routes else []
    tree = shapely.STRtree([shapely.Point(feature.points[0]) for feature in placed])
    loose = []
    for route in routes:
        start, end = route.lines[0][0], route.lines[-1][-1]
        reach = _REACH * math.dist(start, end)
        ends = [
            str(placed[nearest].number)
            for point in ((start, end) if reach else ())
            for nearest in tree.query_nearest(shapely.Point(point), reach, all_matches=False)
        ]
        if len(ends) == 2:
            builder.add_edge(ends[0], ends[1], route.values, one_way=False)
        else:
            loose.append(route)
    if loose:
        builder.say(
            f"left out {counted(len(loose), 'line')} with an end at no point: {_all(loose)}."
        )


def _add_listed_borders(builder: GraphBuilder, regions: list[Feature]) -> None:
    names = [builder.names[str(feature.number)] for feature in regions]
    lookup = _lookup(regions, names)
    for name, feature in zip(names, regions, strict=True):
        for neighbour in feature.neighbours or ():
            border = Border(name, lookup.get(name_key(neighbour), neighbour))
            builder.draft.add_border(border, either_side=True)
    if silent := [feature for feature in regions if feature.neighbours is None]:
        builder.say(
            "borders come from the lists of neighbours, not from the shapes, "
            f"and there is no list for {_all(silent)}."
        )


def _lookup(regions: list[Feature], names: list[str]) -> dict[str, str]:
    """Find what the lists hold: names, ids, or a property that tells features apart.

    For names the lookup is empty, since the draft finds those itself.
    """
    wanted = {name_key(neighbour) for feature in regions for neighbour in feature.neighbours or ()}
    columns: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, feature in zip(names, regions, strict=True):
        for column, text in texts_of({"": feature.identity} | feature.values).items():
            columns[column].append((name_key(text.removesuffix(".0")), name))
    best: dict[str, str] = {}
    most = len(wanted.intersection(map(name_key, names)))
    for cells in columns.values():
        matching = [(text, name) for text, name in cells if text in wanted]
        if len(dict(matching)) == len(matching) > most:
            best, most = dict(matching), len(matching)
    return best


def _add_touching_borders(builder: GraphBuilder) -> None:
    draft = builder.draft
    names = list(draft.regions)
    areas = areas_of(list(draft.regions.values()))
    pairs = touching(areas)
    west, north, east, south = shapely.total_bounds(areas)
    if -360 <= west < 0 < east <= 360 and max(-north, south) <= 90.001:  # These may be degrees.
        round_the_world = touching_round(areas, 360)
        draft.wraps = bool(round_the_world)
        pairs = sorted({*pairs, *round_the_world})
        _say_uncut(builder)
    for one, other in pairs:
        draft.add_border(Border(names[one], names[other]))
    if slivers := _slivers(areas, pairs):
        near = listed(f"{names[one]}–{names[other]}" for one, other in slivers)
        builder.say(
            f"a thin gap leaves no border at {near}. If there is one, make the outlines meet."
        )
    elif len(names) > 1 and not pairs:
        builder.say("no two polygons touch, so there are no borders. List their 'neighbours'.")


def _slivers(areas: list[BaseGeometry], pairs: list[Pair]) -> list[Pair]:
    if len(areas) > _MOST_CHECKED_FOR_SLIVERS:
        return []
    gap = _SLIVER * usual_width(areas)
    near = touching(areas, gap, known=set(pairs))
    return [(one, other) for one, other in near if not areas[one].intersects(areas[other])]


def _say_uncut(builder: GraphBuilder) -> None:
    """In GeoJSON a side from 170° to -170° runs the long way, which is seldom what was meant."""
    uncut = [
        name
        for name, region in builder.draft.regions.items()
        if any(
            270 < abs(one[0] - other[0]) < 359.9
            for ring in region.shape
            for one, other in pairwise(ring)
        )
    ]
    if uncut:
        builder.say(
            f"the outline of {listed(uncut)} runs the long way round the world. "
            "If it should cross 180°, cut it in two there."
        )
