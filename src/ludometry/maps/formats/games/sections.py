"""Text in [sections], as both kinds of .map file are."""

import re
from collections.abc import Sequence

from ludometry.files.source import Source
from ludometry.maps.formats.games.changes import EditedText

Lines = list[tuple[int, str]]
_HEADING = re.compile(r"\[(\w+)\]")


def has_section(text: str, name: str) -> bool:
    return bool(re.search(rf"(?im)^[ \t]*\[{name}\][ \t]*$", text))


def read_sections(source: Source) -> dict[str, Lines]:
    """Give each section's numbered lines, without blanks and ; comments."""
    sections: dict[str, Lines] = {"": []}
    current = sections[""]
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if heading := _HEADING.fullmatch(line):
            current = sections.setdefault(heading[1].lower(), [])
        elif line and not line.startswith(";"):
            current.append((number, line))
    return sections


def add_to_section(edited: EditedText, source: Source, name: str, texts: Sequence[str]) -> None:
    """Add lines after the last of a section, which is begun if the file has none."""
    headings = (at for at, line in enumerate(source.lines(), 1) if has_section(line, name))
    if lines := read_sections(source).get(name.lower()):
        edited.add(texts, lines[-1][0])
    elif heading := next(headings, None):
        edited.add(texts, heading)
    elif texts:
        edited.add(["", f"[{name}]", *texts])
