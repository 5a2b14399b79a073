"""The few properties of an SVG's styles that say what shows, and how it is filled."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ludometry.files.xml import Element

_PROPERTIES = ("display", "visibility", "opacity", "fill", "fill-rule")
_SELECTOR = re.compile(r"([\w-]*|\*)((?:[.#][\w-]+)*)")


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


@dataclass(frozen=True)
class _Rule:
    needs: frozenset[str]
    rank: tuple[int, ...]
    values: dict[str, str]


class Styles:
    """Of a style sheet, the rules that select by tag, class and id alone are read."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, dict[frozenset[str], _Rule]] = defaultdict(dict)
        sheet = _without_comments("\n".join(each.text for each in root.within("style")))
        for order, (selectors, body) in enumerate(_top_blocks(sheet)):
            if values := _declared(body):
                for selector in selectors.split(","):
                    self._add(selector.strip(), order, values)

    def _add(self, selector: str, order: int, values: dict[str, str]) -> None:
        if selector and (parts := _SELECTOR.fullmatch(selector)):
            needs = [parts[1] or "*", *re.findall(r"[.#][\w-]+", parts[2])]
            rank = (selector.count("#"), selector.count("."), needs[0] != "*", order)
            rules, key = self._rules[needs[-1]], frozenset(needs)
            rules[key] = _Rule(key, rank, (rules[key].values if key in rules else {}) | values)

    def look(self, element: Element, outer: Look) -> Look:
        classes = (f".{name}" for name in element.get("class").split())
        has = {"*", element.tag, f"#{element.get('id')}", *classes}
        rules = [rule for key in has for rule in self._rules[key].values() if rule.needs <= has]
        style = {key: element.get(key).strip() for key in _PROPERTIES if element.get(key)}
        for rule in sorted(rules, key=lambda rule: rule.rank):
            style |= rule.values
        style |= _declared(element.get("style"))

        def is_so(key: str, values: tuple[str, ...], inherited: bool) -> bool:
            return inherited if style.get(key, "inherit") == "inherit" else style[key] in values

        is_clear = re.fullmatch(r"(0+\.?0*|\.0+)%?", style.get("opacity", "1")[:20])
        return Look(
            is_off=outer.is_off or style.get("display") == "none" or bool(is_clear),
            is_visible=is_so("visibility", ("visible",), outer.is_visible),
            is_filled=not is_so("fill", ("none",), not outer.is_filled),
            is_even_odd=is_so("fill-rule", ("evenodd",), outer.is_even_odd),
        )


def _without_comments(sheet: str) -> str:
    first, *rest = sheet.split("/*")
    return first + "".join(part.partition("*/")[2] for part in rest)


def _top_blocks(sheet: str) -> list[tuple[str, str]]:
    """Give each rule's selectors and body, but for those inside @media and the like."""
    blocks = []
    depth = 0
    for chunk in sheet.split("}"):
        selectors, _, body = chunk.partition("{")
        opened = chunk.count("{")
        if depth == 0 and opened == 1:
            blocks.append((selectors.rpartition(";")[2], body))
        depth = max(0, depth + opened - 1)
    return blocks


def _declared(body: str) -> dict[str, str]:
    pairs = (each.lower().partition(":") for each in body.split(";"))
    values = {key.strip(): value.partition("!")[0].strip() for key, _, value in pairs}
    return {key: values[key] for key in _PROPERTIES if key in values}
