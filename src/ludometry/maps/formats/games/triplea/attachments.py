"""What a TripleA game attaches to its territories, with its variables written out.

$Name$   a variable: all its elements, with colons between them
@Name@   one of its elements, in an attachment that `foreach` repeats for each of them
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import NamedTuple

from ludometry.core import limits
from ludometry.core.words import quoted
from ludometry.files.source import Source
from ludometry.files.xml import Element

# Each lists the spellings of one option, today's first.
PRODUCTION = ("production", "productionOnly")
IMPASSABLE = ("isImpassable", "isImpassible")
CAPITAL = ("capital",)
CANAL = ("canalName",)
BANKS = ("landTerritories",)
_READ = {name.lower() for name in (*PRODUCTION, *IMPASSABLE, *CAPITAL, *CANAL, *BANKS)}


class Option(NamedTuple):
    name: str
    value: str
    element: Element


@dataclass(frozen=True)
class Attachment:
    territory: str
    options: tuple[Option, ...]
    element: Element

    @property
    def is_repeated(self) -> bool:
        return bool(self.element.get("foreach"))

    def spelt(self, spellings: tuple[str, ...]) -> list[Option]:
        wanted = [name.lower() for name in spellings]
        return [option for option in self.options if option.name.lower() in wanted]

    def value(self, spellings: tuple[str, ...]) -> str:
        """Give an option's last value, which is the one that holds."""
        return next((option.value for option in reversed(self.spelt(spellings))), "")


def all_attachments(parent: Element) -> Iterator[Element]:
    for child in parent.children:
        if child.tag in ("attachment", "attatchment"):
            yield child
        else:
            yield from all_attachments(child)


def territory_attachments(source: Source, root: Element) -> Iterator[Attachment]:
    variables = Variables(source, root)
    for element in all_attachments(root):
        options = element.named("option")
        is_read = any(option.get("name").lower() in _READ for option in options)
        if element.get("type", "territory" if is_read else "") != "territory":
            continue
        target = element.get("attachTo") or element.get("attatchTo")
        for current in variables.rounds(element):
            filled = tuple(
                Option(each.get("name"), variables.fill(each.get("value"), current), each)
                for each in options
            )
            yield Attachment(variables.fill(target, current), filled, element)


class Variables:
    def __init__(self, source: Source, root: Element) -> None:
        self.source = source
        self.lists: dict[str, list[str]] = {}
        self.values = self.letters = 0
        for variable in root.within("variable"):
            values = []
            for name in (element.get("name") for element in variable.named("element")):
                nested = self.lists.get(name, [name])
                self._count(len(nested))
                values += nested
            self.lists[f"${variable.get('name')}$"] = values

    def _count(self, values: int) -> None:
        self.values += values
        limits.check_limit(self.values, limits.ELEMENTS, "values once variables are written out")

    def rounds(self, attachment: Element) -> Iterator[dict[str, str]]:
        """Go through `foreach`, in which $A$:$B$ run in step, and $A$^$B$ give every pairing."""
        if not attachment.get("foreach"):
            yield {}
            return
        groups = [group.split(":") for group in attachment.get("foreach").split("^")]
        names = [name for group in groups for name in group]
        for name in names:
            if name not in self.lists:
                message = f"foreach names {quoted(name)}, which is not in the <variableList>."
                raise self.source.error(message, attachment.line)
        columns = [[self.lists[name] for name in group] for group in groups]
        rounds = prod(max(1, *map(len, group)) for group in columns)
        self._count(rounds * (len(names) + len(attachment.children)))
        for rows in product(*(zip(*group, strict=False) for group in columns)):
            values = (value for row in rows for value in row)
            yield {f"@{name[1:-1]}@": value for name, value in zip(names, values, strict=True)}

    def fill(self, text: str, current: dict[str, str]) -> str:
        def written_out(found: re.Match[str]) -> str:
            value = ":".join(self.lists.get(found[0], [current.get(found[0], found[0])]))
            self.letters += len(value)
            limits.check_limit(self.letters, limits.FILE_BYTES, "characters in variables")
            return value

        return re.sub(r"@[^@$]+@|\$[^@$]+\$", written_out, text) if self.lists else text
