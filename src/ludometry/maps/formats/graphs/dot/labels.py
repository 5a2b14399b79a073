"""The words that Graphviz draws for a label, on one line."""

import html
import re

from ludometry.core import limits
from ludometry.core.words import tidy
from ludometry.maps.formats.graphs.dot.lexer import Html

_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)
_ENTITY = re.compile(r"&(?:\w{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_BREAKING_TAG = re.compile(r"</?(?:br|td|tr|table|hr|vr|p|div)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_RECORD_PART = re.compile(r"(\\.)|<[^<>]*>|[{|}]", re.DOTALL)


def html_text(markup: str) -> str:
    """Give the words of a piece of HTML.

    >>> html_text("Trinidad<br/>&amp; <b>T</b>obago")
    'Trinidad & Tobago'
    """
    return tidy(_with_entities(_TAG.sub("", _BREAKING_TAG.sub(" ", markup))))


class Labels:
    r"""In a label, \N stands for the name of its node, and \G for that of its graph."""

    def __init__(self, graph: str) -> None:
        self._graph = graph
        self._characters = 0

    def text(self, label: str, node: str = "", *, is_record: bool = False) -> str:
        names = {"N": node, "G": self._graph, "E": ""}
        self._characters += len(label)
        self._characters += sum(label.count(f"\\{key}") * len(names[key]) for key in names)
        limits.check_limit(self._characters, limits.FILE_BYTES, "characters in labels")
        filled = _ESCAPE.sub(lambda escape: names.get(escape[1], escape[0]), label)
        if isinstance(label, Html):
            return html_text(filled)
        if is_record:
            filled = _RECORD_PART.sub(lambda part: part[1] or " ", filled)
        return tidy(_ESCAPE.sub(_drawn, _with_entities(filled)))


def _drawn(escape: re.Match[str]) -> str:
    return " " if escape[1] in ("n", "l", "r") else escape[1]


def _with_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
