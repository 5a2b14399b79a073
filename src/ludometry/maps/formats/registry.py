"""The table of map formats, and the choice of one by a file's content."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ludometry.core.words import quoted
from ludometry.errors import InputError
from ludometry.files.json_text import read_json
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.text import PICTURE_START
from ludometry.files.xml import Element, read_xml
from ludometry.maps.formats import dictionaries, native
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games import conquest, diplomacy, domination, lux, warzone
from ludometry.maps.formats.games.changes import GameFiles
from ludometry.maps.formats.games.triplea import reading as triplea
from ludometry.maps.formats.games.writing import dot_map, game_xml
from ludometry.maps.formats.graphs import dot, drawio, geojson, gexf, graphml, mermaid, node_link
from ludometry.maps.formats.lists import edges
from ludometry.maps.formats.lists.reading import read_list, refuse_cost_column
from ludometry.maps.formats.tiles import tiled, wesnoth
from ludometry.maps.model import Map

_ENOUGH_TO_DETECT = 5_000_000  # Characters.
_XML_START = re.compile(r"\s*<([?!]|[\w:]+(\s|>\s*<))")
_JSON_START = re.compile(r"""\s*+(//.*+\s*+)*+(\{\s*(["'}]|\w+\s*:)|\[\s*[\[{"])""")


class Content:
    """A file, parsed at most once however many detectors look at it."""

    def __init__(self, source: Source) -> None:
        self.source = source

    @cached_property
    def start(self) -> str:
        return self.source.text[:_ENOUGH_TO_DETECT]

    @cached_property
    def xml(self) -> Element:
        return read_xml(self.source)

    @cached_property
    def json(self) -> Any:
        return read_json(self.source)

    @property
    def tag(self) -> str:
        """The name of the root element, if this is XML."""
        return self.xml.tag if _XML_START.match(self.start) else ""

    @cached_property
    def data(self) -> Any:
        """What this holds, if it is sound JSON."""
        try:
            return self.json if _JSON_START.match(self.start) else None
        except InputError:
            return None


@dataclass(frozen=True)
class Format:
    """`writers` has a function for each ending of a file's name.

    A game's own file may need others beside it, so its writer also takes the name's stem.
    """

    name: str
    detect: Callable[[Content], object]
    read: Callable[[Content], Draft]
    writers: dict[str, Callable[[Map], str]] = field(default_factory=dict)
    game_writers: dict[str, Callable[[Map, str], GameFiles]] = field(default_factory=dict)


FORMATS = (
    Format("mermaid", lambda it: mermaid.matches(it.start), lambda it: mermaid.read(it.source)),
    Format(
        "triplea",
        lambda it: it.tag == "game",
        lambda it: triplea.read(it.source, it.xml),
        game_writers={"xml": lambda board, _: game_xml(board)},
    ),
    Format(
        "graphml",
        lambda it: it.tag == "graphml",
        lambda it: graphml.read(it.source, it.xml),
        {"graphml": graphml.write},
    ),
    Format(
        "gexf",
        lambda it: it.tag == "gexf",
        lambda it: gexf.read(it.source, it.xml),
        {"gexf": gexf.write},
    ),
    Format("lux", lambda it: it.tag == "luxboard", lambda it: lux.read(it.source, it.xml)),
    Format(
        "drawio",
        lambda it: it.tag and drawio.matches(it.xml),
        lambda it: drawio.read(it.source, it.xml),
    ),
    Format(
        "tmx", lambda it: it.tag and tiled.is_tmx(it.xml), lambda it: tiled.read(it.source, it.xml)
    ),
    Format(
        "ludometry",
        lambda it: not it.tag and native.matches(it.start),
        lambda it: native.read(it.source),
        {"yaml": native.write, "yml": native.write, "json": native.write_json},
    ),
    Format(
        "geojson", lambda it: geojson.matches(it.data), lambda it: geojson.read(it.source, it.json)
    ),
    Format(
        "tiled-json",
        lambda it: tiled.is_tiled(it.data),
        lambda it: tiled.read_json(it.source, it.json),
    ),
    Format(
        "warzone",
        lambda it: warzone.commands_in(it.data),
        lambda it: warzone.read(it.source, warzone.commands_in(it.json)),
    ),
    Format(
        "node-link",
        lambda it: node_link.lists_edges(it.data),
        lambda it: node_link.read_node_link(it.source, it.json),
    ),
    Format("wesnoth", lambda it: wesnoth.matches(it.start), lambda it: wesnoth.read(it.source)),
    Format(
        "domination",
        lambda it: "[" in it.start and domination.matches(it.start),
        lambda it: domination.read(it.source),
        game_writers={"map": lambda board, stem: dot_map(board, stem, "domination")},
    ),
    Format(
        "conquest",
        lambda it: "[" in it.start and conquest.matches(it.start),
        lambda it: conquest.read(it.source),
        game_writers={"map": lambda board, stem: dot_map(board, stem, "conquest")},
    ),
    Format(
        "diplomacy", lambda it: diplomacy.matches(it.start), lambda it: diplomacy.read(it.source)
    ),
    Format("dot", lambda it: dot.matches(it.start), lambda it: dot.read(it.source)),
    Format("table", lambda _: False, lambda it: read_list(it.source, None), {"csv": edges.write}),
)
"""The first whose detector accepts a file reads it."""

WRITERS = {ending: write for each in FORMATS for ending, write in each.writers.items()}


def read_draft(source: Source, cost_column: str | None) -> Draft:
    if PICTURE_START.match(source.data):
        raise _needs_tracing(source, "a picture, not a text file")
    if is_spreadsheet(source.data):
        return read_list(source, cost_column)
    if source.sheet:
        raise source.error("this is no workbook, so it has no sheets.", field="sheet")
    content = Content(source)
    for each in FORMATS:
        if each.detect(content):
            refuse_cost_column(source, cost_column)
            return each.read(content)
    if content.tag == "svg":
        raise _needs_tracing(source, "a picture with no borders in it")
    if content.tag:
        raise _other_xml(source, content.xml)
    if _JSON_START.match(content.start):
        refuse_cost_column(source, cost_column)
        return _from_json(content)
    if dictionaries.may_match(source.text) and (draft := dictionaries.read(source)):
        refuse_cost_column(source, cost_column)
        return draft
    if native.has_regions(content.start):
        return native.read(source)
    return read_list(source, cost_column)


def _from_json(content: Content) -> Draft:
    try:
        data = content.json
    except InputError as fault:
        return dictionaries.read_despite(content.source, fault)
    if draft := dictionaries.read(content.source):
        return draft
    if node_link.is_node_link(data):
        return node_link.read_node_link(content.source, data)
    raise _other_json(content.source, data)


def _needs_tracing(source: Source, what: str) -> InputError:
    return source.error(f"this is {what}. It has to be traced.", code="needs_tracing")


_ROOTS = {
    "tileset": "a Tiled tileset, which belongs beside its map",
    "html": "a web page",
    "kml": "KML",
    "osm": "an OpenStreetMap extract",
}


def _other_xml(source: Source, root: Element) -> InputError:
    seeming = f" It seems to be {_ROOTS[root.tag]}." if root.tag in _ROOTS else ""
    return source.error(
        f"XML that starts with {quoted(root.tag)} is not TripleA, GraphML, GEXF, Tiled, Lux "
        f"or draw.io.{seeming}",
        root.line,
    )


def _other_json(source: Source, data: Any) -> InputError:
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
