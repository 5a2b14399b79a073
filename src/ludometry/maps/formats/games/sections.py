"""Text in [sections], as both kinds of .map file are."""

import re

from ludometry.files.source import Source

Lines = list[tuple[int, str]]


def has_section(text: str, name: str) -> bool:
    return bool(re.search(rf"(?im)^[ \t]*\[{name}\][ \t]*$", text))


def read_sections(source: Source) -> dict[str, Lines]:
    """Give each section's numbered lines, without blanks and ; comments."""
    sections: dict[str, Lines] = {"": []}
    current = sections[""]
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            current = sections.setdefault(heading[1].lower(), [])
        elif line and not line.startswith(";"):
            current.append((number, line))
    return sections
