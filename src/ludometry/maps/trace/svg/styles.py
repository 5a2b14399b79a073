"""The few properties of an SVG's styles that say what shows, and how it is filled."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.etree import ElementTree

import cssselect2
import tinycss2

from ludometry.files.xml import Element

_PROPERTIES = ("display", "visibility", "opacity", "fill", "fill-rule")


@dataclass(frozen=True)
class Look:
    """What an element takes over from those around it. What `is_off` hides all that it holds."""

    is_off: bool = False
    is_visible: bool = True
    is_filled: bool = True
    is_even_odd: bool = False

    @property
    def shows(self) -> bool:
        return self.is_visible and not self.is_off


class _Declaration(NamedTuple):
    name: str
    value: str | float | None
    is_important: bool


class Styles:
    """The rules of the <style> elements, but for those inside @media and the like."""

    def __init__(self, root: Element) -> None:
        self._matcher = cssselect2.Matcher()
        for style in root.within("style"):
            for rule in tinycss2.parse_stylesheet(style.text):
                if rule.type == "qualified-rule" and (declared := _declarations(rule.content)):
                    for selector in _selectors(rule.prelude):
                        self._matcher.add_selector(selector, declared)
        wrappers = cssselect2.ElementWrapper.from_xml_root(_as_etree(root)).iter_subtree()
        self._wrappers = dict(zip(map(id, _subtree(root)), wrappers, strict=True))

    def look(self, element: Element, outer: Look) -> Look:
        """Rules override attributes, `style` overrides rules, and what is !important wins."""
        attributes = ";".join(
            f"{key}:{element.get(key)}" for key in _PROPERTIES if element.get(key)
        )
        rules = self._matcher.match(self._wrappers[id(element)])
        cascade = [
            *_declarations(attributes),
            *(each for *_, pseudo_element, rule in rules if not pseudo_element for each in rule),
            *_declarations(element.get("style")),
        ]
        style = {it.name: it.value for it in sorted(cascade, key=lambda it: it.is_important)}

        def is_so(key: str, value: str, inherited: bool) -> bool:
            return inherited if style.get(key, "inherit") == "inherit" else style[key] == value

        return Look(
            is_off=outer.is_off or style.get("display") == "none" or style.get("opacity") == 0,
            is_visible=is_so("visibility", "visible", outer.is_visible),
            is_filled=not is_so("fill", "none", not outer.is_filled),
            is_even_odd=is_so("fill-rule", "evenodd", outer.is_even_odd),
        )


def _selectors(tokens: Any) -> list[Any]:
    """As in a browser, a rule with a selector that is not understood counts for nothing."""
    try:
        return list(cssselect2.compile_selector_list(tokens))
    except cssselect2.SelectorError:
        return []


def _declarations(block: Any) -> list[_Declaration]:
    return [
        _Declaration(each.lower_name, _keyword_or_number(each.value), each.important)
        for each in tinycss2.parse_blocks_contents(block)
        if each.type == "declaration" and each.lower_name in _PROPERTIES
    ]


def _keyword_or_number(tokens: Any) -> str | float | None:
    token = tinycss2.parse_one_component_value(tokens, skip_comments=True)
    if token.type == "ident":
        return str(token.lower_value)
    return float(token.value) if token.type in ("number", "percentage") else None


def _as_etree(element: Element) -> ElementTree.Element:
    copy = ElementTree.Element(element.tag, element.attributes)
    copy.extend([_as_etree(child) for child in element.children])
    return copy


def _subtree(element: Element) -> Iterator[Element]:
    yield element
    for child in element.children:
        yield from _subtree(child)
