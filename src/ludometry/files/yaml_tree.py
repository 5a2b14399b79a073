"""YAML as a tree of text with line numbers.

Nothing is converted, so a region called No or 007 keeps its name. A few lines of aliases can
stand for gigabytes, so each counts against the limits as all that it stands for.
"""

from dataclasses import dataclass, replace

import yaml

from ludometry.core.limits import FILE_BYTES, VALUES, check_limit
from ludometry.core.notices import progress
from ludometry.core.words import tidy
from ludometry.errors import InputError
from ludometry.files.source import Source

_DEEPEST = 20
_MOST_ALIASED = 1_000_000


@dataclass(slots=True)
class Node:
    """Text, a list, or a mapping whose keys and values alternate in `value`."""

    source: Source
    line: int
    value: "str | list[Node]"
    is_mapping: bool = False

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.line)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("plain text is needed here. If it holds : [ or {, put it in quotes.")
        return tidy(self.value)

    def items(self) -> "list[Node]":
        """Give a list's items; text counts as a list split at its commas."""
        if self.is_mapping:
            raise self.error("a list is needed here, as [A, B].")
        if isinstance(self.value, str):
            return [
                Node(self.source, self.line, part) for part in self.value.split(",") if part.strip()
            ]
        return self.value

    def brief(self) -> str:
        """Show the start of what this holds, on one line."""
        if isinstance(self.value, str):
            return self.text()
        if self.is_mapping:
            return ", ".join(f"{key.brief()}: {value.brief()}" for key, value in self.entries()[:6])
        return ", ".join(item.brief() for item in self.value[:6])

    def entries(self) -> "list[tuple[Node, Node]]":
        """Give a mapping's keys and values; a list counts as keys with no values."""
        if isinstance(self.value, list) and self.is_mapping:
            return list(zip(self.value[::2], self.value[1::2], strict=True))
        return [(item, Node(self.source, item.line, "")) for item in self.items()]


class _Aliases:
    def __init__(self) -> None:
        self.anchors: dict[str, Node] = {}
        self._values = self._characters = 0

    def resolve(self, alias: Node, depth: int) -> Node:
        if alias.text() not in self.anchors:
            raise alias.error(
                f"no &{alias.text()} comes before *{alias.text()}. Put text in quotes."
            )
        level = [self.anchors[alias.text()]]
        for _ in range(depth, _DEEPEST + 1):
            lists = [node.value for node in level if isinstance(node.value, list)]
            self._values += sum(map(len, lists))
            self._characters += sum(len(it.value) for it in level if isinstance(it.value, str))
            check_limit(self._values, _MOST_ALIASED, "values that YAML aliases stand for")
            check_limit(self._characters, FILE_BYTES, "characters that YAML aliases stand for")
            if not (level := [child for children in lists for child in children]):
                return replace(self.anchors[alias.text()], line=alias.line)
        raise alias.error("with its aliases, this is nested too deeply.")


def _merge(children: list[Node]) -> None:
    """Write out `<<: *other` in a mapping. Its own keys win."""
    pairs = list(zip(children[::2], children[1::2], strict=True))
    own = [pair for pair in pairs if pair[0].value != "<<"]
    taken = {str(key.value) for key, _ in own}
    for merged in (value for key, value in pairs if key.value == "<<"):
        for other in [merged] if merged.is_mapping else merged.items():
            own += [pair for pair in other.entries() if str(pair[0].value) not in taken]
            taken |= {str(key.value) for key, _ in other.entries()}
    children[:] = [node for pair in own for node in pair]


def read_yaml_tree(source: Source, text: str | None = None) -> Node:
    """Read the source's text, or else `text`, which stands in for it."""
    text = source.text if text is None else text
    length = text.count("\n") + 1
    check_limit(text.count(",") + length - 1, VALUES, "YAML values")
    documents: list[Node] = []
    open_lists = [documents]
    open_anchors: list[str | None] = []
    aliases = _Aliases()
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        parser = loader(text.expandtabs(4).replace("\u00a0", " "))
        for count, event in enumerate(iter(parser.get_event, None)):
            line = event.start_mark.line + 1
            if not count % 100_000:
                progress(f"Reading {source.name}", line / length)
            if isinstance(event, yaml.ScalarEvent):
                empty = event.value in ("~", "null") and not event.style
                open_lists[-1].append(Node(source, line, "" if empty else event.value))
                if event.anchor:
                    aliases.anchors[event.anchor] = open_lists[-1][-1]
            elif isinstance(event, yaml.CollectionStartEvent):
                children: list[Node] = []
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                open_lists[-1].append(Node(source, line, children, is_mapping))
                open_anchors.append(event.anchor)
                open_lists.append(children)
                if len(open_lists) > _DEEPEST:
                    raise source.error("this is nested too deeply. Is a bracket missing?", line)
            elif isinstance(event, yaml.CollectionEndEvent):
                children = open_lists.pop()
                if aliases.anchors and open_lists[-1][-1].is_mapping:
                    _merge(children)
                if anchor := open_anchors.pop():  # Only from here on, so that none holds itself.
                    aliases.anchors[anchor] = open_lists[-1][-1]
            elif isinstance(event, yaml.AliasEvent):
                alias = Node(source, line, event.anchor or "")
                open_lists[-1].append(aliases.resolve(alias, len(open_lists)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        begun = (
            f" in what begins on line {error.context_mark.line + 1}" if error.context_mark else ""
        )
        advice = "Check the indentation, brackets and quotes."
        raise source.error(f"{error.problem}{begun}. {advice}", line) from None
    except yaml.YAMLError:
        raise source.error("it holds a control character. Save it again as plain text.") from None
    documents = [document for document in documents if document.value]
    if len(documents) != 1:
        raise source.error("it must hold exactly one document. Remove any --- line in the middle.")
    return documents[0]
