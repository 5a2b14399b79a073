"""YAML as a tree of text with line numbers.

Nothing is converted, so a region called No or 007 keeps its name. Aliases are refused, because a
few lines of them can stand for gigabytes.
"""

from dataclasses import dataclass

import yaml

from ludometry.core.limits import VALUES, check_limit
from ludometry.core.notices import progress
from ludometry.core.words import tidy
from ludometry.errors import InputError
from ludometry.files.source import Source

_DEEPEST = 20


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

    def entries(self) -> "list[tuple[Node, Node]]":
        """Give a mapping's keys and values; a list counts as keys with no values."""
        if isinstance(self.value, list) and self.is_mapping:
            return list(zip(self.value[::2], self.value[1::2], strict=True))
        return [(item, Node(self.source, item.line, "")) for item in self.items()]


def read_yaml_tree(source: Source, text: str | None = None) -> Node:
    """Read the source's text, or else `text`, which stands in for it."""
    text = source.text if text is None else text
    length = text.count("\n") + 1
    check_limit(text.count(",") + length - 1, VALUES, "YAML values")
    documents: list[Node] = []
    open_lists = [documents]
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
            elif isinstance(event, yaml.CollectionStartEvent):
                children: list[Node] = []
                is_mapping = isinstance(event, yaml.MappingStartEvent)
                open_lists[-1].append(Node(source, line, children, is_mapping))
                open_lists.append(children)
                if len(open_lists) > _DEEPEST:
                    raise source.error("this is nested too deeply. Is a bracket missing?", line)
            elif isinstance(event, yaml.CollectionEndEvent):
                open_lists.pop()
            elif isinstance(event, yaml.AliasEvent):
                raise source.error("aliases (*name) are not read. Put the text in quotes.", line)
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
