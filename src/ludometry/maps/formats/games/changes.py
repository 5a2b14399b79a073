"""What the writers of games' own files share: who became whom, and text changed line by line."""

import re
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from ludometry.core.notices import gathering_notices, notify
from ludometry.files.source import Source
from ludometry.files.text import encoding_of
from ludometry.maps.model import Spellings

_LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")


@dataclass(frozen=True)
class GameFiles:
    """A game's file, and by name those of its `companions` that had to change with it."""

    content: bytes
    companions: Mapping[str, bytes] = field(default_factory=dict)


def checksum(content: bytes) -> str:
    """A game's file may list these, to tell the companions that we made from a user's own."""
    return f"{zlib.crc32(content):08x}"


def successors(
    before: Collection[str], after: Collection[str], former: Mapping[str, str]
) -> dict[str, str]:
    """Give today's name of each one that is still there. `former` has the renamed ones' old names.

    >>> successors(["A", "B", "C"], ["B", "A", "c"], {"B": "A"})
    {'A': 'B', 'C': 'c'}
    """
    found = {former[name]: name for name in after if former.get(name) in before}
    renamed = set(found.values())
    others = [name for name in after if name not in renamed]
    found = {name: name for name in others if name in before} | found
    left = Spellings(name for name in before if name not in found)
    for name in others:
        if name not in before and (old := left.closest(name)):
            found.setdefault(old, name)
    return found


class EditedText:
    """Edits by line number, which leave every other byte as it was.

    A file of plain ASCII that gains other letters is written in the game's `usual` encoding.
    """

    def __init__(self, source: Source, usual: str = "utf-8") -> None:
        with gathering_notices():
            _ = source.text  # This refuses what is no text.
        own = encoding_of(source.data, source.encoding)
        self._source = source
        self._encoding = usual if source.data.isascii() and own == "utf-8" else own
        text = source.data.decode(own)
        body = text.lstrip("\ufeff")
        self._head, body = text[: len(text) - len(body)], body.rstrip("\x1a\x00")
        self._tail = text[len(self._head) + len(body) :]
        self._lines: list[tuple[str, str]] = [it for it in _LINE.findall(body) if any(it)]
        self._changed: dict[int, str | None] = {}
        self._added: dict[int, list[str]] = {}

    @property
    def is_changed(self) -> bool:
        return bool(self._changed or self._added)

    def set(self, line: int, text: str | None) -> None:
        """Change a line, or with None remove it."""
        if text is None or text.split() != self._lines[line - 1][0].split():
            self._changed[line] = text

    def add(self, texts: Iterable[str], after: int | None = None) -> None:
        """Add lines after this one, or else at the end."""
        for text in texts:
            self._added.setdefault(after or len(self._lines), []).append(text)

    def content(self) -> bytes:
        if not self.is_changed:
            return self._source.data
        usual_end = self._lines[0][1] or "\n"
        pieces = [self._head]
        for line, (old, end) in enumerate(self._lines, 1):
            texts = [self._changed.get(line, old), *self._added.get(line, ())]
            if kept := [text for text in texts if text is not None]:
                pieces.append((end or usual_end).join(kept) + end)
        text = "".join([*pieces, self._tail])
        is_plain = self._source.data.isascii() and text.isascii() and b"\0" not in self._source.data
        try:
            return text.encode("ascii" if is_plain else self._encoding)
        except UnicodeError:
            notify(f"Some names cannot be written in {self._encoding}, so the file is in UTF-8.")
            return text.lstrip("\ufeff").encode("utf-8-sig", "replace")
