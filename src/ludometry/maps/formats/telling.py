"""Telling a map's format by its content, and handing it to that reader."""

import re
from collections.abc import Callable

from ludometry.errors import InputError
from ludometry.files.json_text import read_json
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.text import PICTURE_START
from ludometry.files.xml import read_xml
from ludometry.maps.formats import dictionaries, native, unread
from ludometry.maps.formats.diagrams import drawio, mermaid
from ludometry.maps.formats.draft import Draft
from ludometry.maps.formats.games import conquest, domination, lux, warzone
from ludometry.maps.formats.games.diplomacy import directives, provinces
from ludometry.maps.formats.games.triplea import reading as triplea
from ludometry.maps.formats.graphs import dot, geojson, gexf, graphml, node_link
from ludometry.maps.formats.lists.reading import read_list, refuse_cost_column
from ludometry.maps.formats.tiles import tiled, wesnoth

_TELLING = 5_000_000  # So many characters are enough to tell a format.


def read_draft(source: Source, cost_column: str | None) -> Draft:
    if PICTURE_START.match(source.data):
        raise _needs_tracing(source, "a picture, not a text file")
    if is_spreadsheet(source.data):
        return read_list(source, cost_column)
    if source.sheet:
        raise source.error("this is no workbook, so it has no sheets.", field="sheet")
    reader = _reader_of(source.text[:_TELLING])
    if reader is None:
        return _from_plain_text(source, cost_column)
    refuse_cost_column(source, cost_column)
    return reader(source)


def _reader_of(text: str) -> Callable[[Source], Draft] | None:
    if mermaid.matches(text):
        return mermaid.read
    if re.match(r"\s*<([?!]|[\w:]+(\s|>\s*<))", text):
        return _from_xml
    if native.matches(text):
        return native.read
    if re.match(r"""\s*+(//.*+\s*+)*+(\{\s*(["'}]|\w+\s*:)|\[\s*[\[{"])""", text):
        return _from_json
    if wesnoth.matches(text):
        return wesnoth.read
    has_sections = "[" in text
    if has_sections and domination.matches(text):
        return domination.read
    if has_sections and conquest.matches(text):
        return conquest.read
    if directives.matches(text):
        return provinces.read
    return dot.read if dot.matches(text) else None


def _from_plain_text(source: Source, cost_column: str | None) -> Draft:
    if dictionaries.may_match(source.text) and (draft := dictionaries.read(source)):
        refuse_cost_column(source, cost_column)
        return draft
    if native.has_regions(source.text[:_TELLING]):
        return native.read(source)
    return read_list(source, cost_column)


def _needs_tracing(source: Source, what: str) -> InputError:
    return source.error(f"this is {what}. It has to be traced.", code="needs_tracing")


def _from_xml(source: Source) -> Draft:
    root = read_xml(source)
    readers = {"game": triplea.read, "graphml": graphml.read, "gexf": gexf.read}
    readers |= {"luxboard": lux.read, "mxfile": drawio.read, "mxGraphModel": drawio.read}
    if tiled.is_tmx(root):
        return tiled.read(source, root)
    if drawio.is_in_picture(root):
        return drawio.read(source, root)
    if root.tag == "svg":
        raise _needs_tracing(source, "a picture with no borders in it")
    if root.tag not in readers:
        raise unread.other_xml(source, root)
    return readers[root.tag](source, root)


def _from_json(source: Source) -> Draft:
    try:
        data = read_json(source)
    except InputError as fault:
        return dictionaries.read_despite(source, fault)
    if isinstance(data, dict) and data.get("type") in ("FeatureCollection", "Feature"):
        return geojson.read(source, data)
    if tiled.is_tiled(data):
        return tiled.read_json(source, data)
    if commands := warzone.commands_in(data):
        return warzone.read(source, commands)
    if not node_link.lists_edges(data) and (draft := dictionaries.read(source)):
        return draft
    if node_link.is_node_link(data):
        return node_link.read_node_link(source, data)
    raise unread.other_json(source, data)
