"""Text in [sections], as both kinds of .map file are."""

import re

from ludometry.files.source import Source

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


def lines_before(source: Source, *names: str) -> list[str]:
    """Give the lines above the first of these sections, as they stand."""
    heading = re.search(rf"(?im)^[ \t]*\[({'|'.join(names)})\][ \t]*$", source.text)
    return source.text[: heading.start() if heading else None].splitlines()


def other_sections(source: Source, *names: str) -> list[str]:
    """Give the lines of the sections that come after the first of these, and are none of them."""
    lines, is_other = [], False
    for line in source.text.splitlines()[len(lines_before(source, *names)) :]:
        if heading := _HEADING.fullmatch(line.strip()):
            is_other = heading[1].lower() not in names
        if is_other:
            lines.append(line)
    return ["", *lines] if lines else []
