"""The table of map formats, and the choice of one by a file's content."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ludometry.core.notices import notify
from ludometry.core.words import did_you_mean, listed, quoted
from ludometry.errors import InputError
from ludometry.files.json_text import read_json
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.text import PICTURE_START
from ludometry.files.xml import Element, read_xml
from ludometry.maps.formats import edge_list, native, structure
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games import conquest, diplomacy, domination, lux, warzone
from ludometry.maps.formats.games.triplea import reading as triplea
from ludometry.maps.formats.graphs import (
    dot,
    drawio,
    geojson,
    gexf,
    gml,
    graphml,
    mermaid,
    node_link,
)
from ludometry.maps.formats.structure.documents import JSON_START, is_document
from ludometry.maps.formats.tiles import tiled, wesnoth
from ludometry.maps.model import Map

_ENOUGH_TO_DETECT = 5_000_000  # Characters.
_XML_START = re.compile(r"\s*<([?!]|[\w:]+(\s|>\s*<))")


class Content:
    """A file, parsed at most once however many detectors look at it."""

    def __init__(self, source: Source, choices: structure.Choices) -> None:
        self.source, self.choices = source, choices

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
            return self.json if JSON_START.match(self.start) else None
        except InputError:
            return None


@dataclass(frozen=True)
class Format:
    """`writers` has a function for each ending. Games' own files are for `games.writing`."""

    name: str
    detect: Callable[[Content], object]
    read: Callable[[Content], Draft]
    writers: dict[str, Callable[[Map], str]] = field(default_factory=dict)


def _read_document(content: Content) -> Draft:
    """Read what is nearly JSON, as with a comma too many, as YAML. Or else say its fault."""
    source = content.source
    is_damaged = JSON_START.match(content.start) and content.data is None
    try:
        draft = structure.read(source, content.choices, is_document=True)
    except InputError as error:
        if is_damaged and error.code in ("bad_file", "no_references"):
            read_json(source)
        if error.code in ("bad_file", "no_references") and native.has_regions(content.start):
            return native.read(source)
        raise
    if is_damaged:
        notify(f"{source.name} is not strictly JSON, so it was read as YAML.")
    return draft


def _table(
    name: str, shape: str | None, writers: dict[str, Callable[[Map], str]] | None = None
) -> Format:
    def read(content: Content) -> Draft:
        choices, source = replace(content.choices, shape=shape), content.source
        return structure.read(source, choices, is_document=bool(shape) and is_document(source))

    return Format(name, lambda _: shape is None, read, writers or {})


FORMATS = (
    Format("mermaid", lambda it: mermaid.matches(it.start), lambda it: mermaid.read(it.source)),
    Format("triplea", lambda it: it.tag == "game", lambda it: triplea.read(it.source, it.xml)),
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
        lambda it: not it.choices.columns and node_link.matches(it.data),
        lambda it: node_link.read(it.source, it.json),
    ),
    Format("wesnoth", lambda it: wesnoth.matches(it.start), lambda it: wesnoth.read(it.source)),
    Format(
        "domination",
        lambda it: "[" in it.start and domination.matches(it.start),
        lambda it: domination.read(it.source),
    ),
    Format(
        "conquest",
        lambda it: "[" in it.start and conquest.matches(it.start),
        lambda it: conquest.read(it.source),
    ),
    Format(
        "diplomacy", lambda it: diplomacy.matches(it.start), lambda it: diplomacy.read(it.source)
    ),
    Format("gml", lambda it: gml.matches(it.start), lambda it: gml.read(it.source)),
    Format("dot", lambda it: dot.matches(it.start), lambda it: dot.read(it.source)),
    Format("dictionary", lambda it: is_document(it.source), _read_document),
    _table("table", None),
    _table("edges", "edges", {"csv": edge_list.write}),
    _table("neighbours", "neighbours"),
    _table("matrix", "matrix"),
)
"""The first whose detector accepts a file reads it, unless the user names another."""

WRITERS = {ending: write for each in FORMATS for ending, write in each.writers.items()}


def read_draft(
    source: Source, name: str | None = None, choices: structure.Choices | None = None
) -> tuple[Draft, str]:
    """Read a file in the format of this name, or else in the one detected. Give that name too."""
    content = Content(source, choices or structure.Choices())
    if PICTURE_START.match(source.data):
        raise _needs_tracing(source, "a picture, not a text file")
    if is_spreadsheet(source.data):
        name = name or "table"
    elif source.sheet:
        raise source.error("this is no workbook, so it has no sheets.", field="sheet")
    found = _named(name) if name else _detected(content)
    draft = found.read(content)
    if content.choices.columns and not draft.reading:
        raise source.error("this is no table, so it has no columns to choose.", field="columns")
    return draft, found.name


def _named(name: str) -> Format:
    formats = {each.name: each for each in FORMATS}
    if name.lower() not in formats:
        hint = did_you_mean(name, formats) or f" Use {listed(formats, most=99, last='or')}."
        message = f"there is no format {quoted(name)}.{hint}"
        raise InputError(message, code="unknown_name", field="format")
    return formats[name.lower()]


def _detected(content: Content) -> Format:
    found = next(each for each in FORMATS if each.detect(content))
    if found.name in ("table", "dictionary") and content.tag == "svg":
        raise _needs_tracing(content.source, "a picture with no borders in it")
    if found.name in ("table", "dictionary") and content.tag:
        raise _other_xml(content.source, content.xml)
    return found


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
