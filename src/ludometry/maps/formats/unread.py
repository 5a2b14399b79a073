"""What a file in XML or JSON seems to be, when no reader takes it."""

from typing import Any

from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.source import Source
from ludometry.files.xml import Element

_ROOTS = {
    "tileset": "a Tiled tileset, which belongs beside its map",
    "html": "a web page",
    "kml": "KML",
    "osm": "an OpenStreetMap extract",
}


def other_xml(source: Source, root: Element) -> InputError:
    seeming = f" It seems to be {_ROOTS[root.tag]}." if root.tag in _ROOTS else ""
    return source.error(
        f"XML that starts with {quoted(root.tag)} is not TripleA, GraphML, GEXF, Tiled, Lux "
        f"or draw.io.{seeming}",
        root.line,
    )


def other_json(source: Source, data: Any) -> InputError:
    kind = _kind_of_json(data)
    seeming = f" It seems to be {kind}." if kind else ""
    return source.error(
        "this JSON is not GeoJSON, node-link JSON, a Tiled map or a ludometry map, nor a "
        f'dictionary of neighbours such as {{"Peru": ["Brazil"], "Brazil": ["Peru"]}}.{seeming}'
    )


def _kind_of_json(data: Any) -> str | None:
    if not isinstance(data, dict):
        return "a list of records or pairs, which can be read as CSV"
    if data.get("type") == "Topology":
        return "TopoJSON, which can be read as GeoJSON"
    if "tilecount" in data:
        return "a Tiled tileset, which belongs beside its map"
    if "territories" in map(str.lower, data):
        return "a list of territories without their neighbours"
    values = list(data.values())[:100]
    if values and all(isinstance(value, list) for value in values):
        holds_numbers = any(isinstance(each, float) for value in values for each in value)
        return "a table of points, with no borders" if holds_numbers else "a dictionary of lists"
    if values and all(isinstance(value, dict) for value in values):
        return "a dictionary of records"
    return None
