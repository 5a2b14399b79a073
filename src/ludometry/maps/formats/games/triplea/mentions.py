"""Where a TripleA game names its territories, and what a rename or a removal does there.

Names are told by where they stand, since a player, a unit or a canal may be called the same.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ludometry.core.notices import notify
from ludometry.core.words import listed, tidy
from ludometry.files.source import Source
from ludometry.files.xml import Element
from ludometry.maps.formats.games.triplea.attachments import Variables, all_attachments
from ludometry.maps.formats.games.triplea.markup import Markup

_LISTS = ("territories", "unitplacementrestrictions", "unitplacementonlyallowedin")
_ALL, _FIRST = slice(None), slice(1)
_PLACES = {
    **{"placement": _FIRST, "removeunits": _FIRST, "changeownership": _FIRST},
    **{"convoyattached": _ALL, "battle": slice(4, None)},
}
"""Other options that name territories, with where those stand between their colons."""
_PREFIX = re.compile("-reset-|-clear-|")


@dataclass(frozen=True)
class _Mention:
    """An attribute of an option, cut at its colons. Those at `places` are territories."""

    rule: Element
    option: Element
    attribute: str
    prefix: str
    parts: list[str]
    places: slice

    def replaced(self, names: Sequence[str]) -> str:
        parts = list(self.parts)
        parts[self.places] = names
        return self.prefix + ":".join(parts)


def _mentions(root: Element) -> Iterator[_Mention]:
    for rule in all_attachments(root):
        for option in rule.named("option"):
            kind, attribute = option.get("name").lower(), "value"
            if kind.endswith("property"):  # A trigger that sets another attachment's option.
                kind, attribute = option.get("value").lower(), "count"
            places = _ALL if kind.endswith(_LISTS) else _PLACES.get(kind)
            if places and (text := option.get(attribute)):
                prefix = _PREFIX.findall(text)[0]
                parts = text.removeprefix(prefix).split(":")
                yield _Mention(rule, option, attribute, prefix, parts, places)


def _targets(root: Element) -> Iterator[tuple[Element, str]]:
    """Yield the attributes that hold one territory."""
    for kind, attribute in (("territory", "name"), ("connection", "t1"), ("connection", "t2")):
        yield from ((each, attribute) for each in root.within(kind))
    for rule in all_attachments(root):
        if rule.get("type", "territory" if "territory" in rule.get("name") else "") == "territory":
            yield rule, "attatchTo" if rule.get("attatchTo") else "attachTo"
    for part in root.within("initialize"):
        yield from ((each, "territory") for group in part.children for each in group.children)


def _variables_within(root: Element, texts: Iterable[str]) -> list[Element]:
    """Give the variables that these texts use, and those that they are made of."""
    used = {name for text in texts for name in re.findall("[@$]([^@$]+)[@$]", text)}
    found = []
    for variable in reversed(list(root.within("variable"))):
        if variable.get("name") in used:
            found.append(variable)
            used |= {each.get("name").strip("$") for each in variable.named("element")}
    return found


def _variables_of_territories(root: Element) -> list[Element]:
    listing = (part for each in _mentions(root) for part in each.parts[each.places])
    targets = (element.get(attribute) for element, attribute in _targets(root))
    return _variables_within(root, [*listing, *targets])


def rename(markup: Markup, root: Element, names: Mapping[str, str]) -> None:
    variables = _variables_of_territories(root)
    elements = [(each, "name") for variable in variables for each in variable.named("element")]
    for element, attribute in (*_targets(root), *elements):
        if new := names.get(tidy(element.get(attribute))):
            markup.set(element, attribute, new)
    for each in _mentions(root):
        old = each.parts[each.places]
        if (renamed := [names.get(tidy(name), name) for name in old]) != old:
            markup.set(each.option, each.attribute, each.replaced(renamed))


def remove(
    markup: Markup, source: Source, root: Element, gone: Collection[str], done: Collection[int]
) -> None:
    """Shorten the lists of territories, but for the options whose ids are `done`.

    What cannot be mended so is left to the game's maker.
    """
    dangling = _remove_from_variables(markup, root, gone)
    variables, remaining = Variables(source, root), set(map(id, markup.remaining(root)))
    changed: list[str] = []
    for each in _mentions(root):
        parts = each.parts[each.places]
        names = variables.fill(":".join(parts), {}).split(":")
        left = [name for name in names if tidy(name) not in gone]
        if left == names or id(each.option) in done or id(each.option) not in remaining:
            continue
        kept = [part for part in parts if tidy(part) not in gone]
        has_count = each.places == _ALL and len(kept) > 1 and kept[0].isdecimal()
        note = ""
        if each.places == _FIRST and each.attribute == "value":
            markup.remove(each.option)
        elif len(left) <= has_count:
            dangling.append(each.option)
            continue
        else:
            most, count = len(left) - has_count, kept[0] if has_count else each.option.get("count")
            if count.isdecimal() and len(count) < 9 and int(count) > most:
                note = f", which asks for {most} in place of {count}"
                if has_count:
                    kept[0] = str(most)
                else:
                    markup.set(each.option, "count", str(most))
            if kept != parts:
                markup.set(each.option, each.attribute, each.replaced(kept))
        owner = each.rule.get("attachTo") or each.rule.get("attatchTo")
        rule = f"{each.rule.get('name')} of {owner} (line {each.option.line}{note})"
        changed.insert(0 if note else len(changed), rule)  # A long list is cut short.
    if changed:
        notify(f"These rules lost a removed territory: {listed(changed)}.")
    if dangling:
        notify(
            "TripleA may not start this game until you mend what still names a removed "
            f"territory: see {lines_of(dangling)}."
        )


def _remove_from_variables(markup: Markup, root: Element, gone: Collection[str]) -> list[Element]:
    """Give the elements that must stay: a variable's last, or those in step with another's."""
    groups = (it for rule in all_attachments(root) for it in rule.get("foreach").split("^"))
    in_step = set(map(id, _variables_within(root, (it for it in groups if ":" in it))))
    staying = []
    for variable in _variables_of_territories(root):
        lost = [each for each in variable.named("element") if tidy(each.get("name")) in gone]
        if id(variable) in in_step or len(lost) == len(variable.children):
            staying += lost
        else:
            for each in lost:
                markup.remove(each)
    return staying


def lines_of(elements: Sequence[Element]) -> str:
    lines = sorted({element.line for element in elements})
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines)} of the original"
