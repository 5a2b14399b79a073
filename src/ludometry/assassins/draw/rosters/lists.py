"""A plain list of names, each perhaps with an address, and a title above it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from ludometry.assassins.draw.rosters.cells import EMAIL, LONGEST_NAME, name_and_address
from ludometry.assassins.draw.rosters.people import Entrant, Entry
from ludometry.core.notices import notify
from ludometry.core.words import quoted
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import Row

_MARKER = re.compile(r"(\d+[.)]|[-*•]) +")
_COMPARED = 200
_TITLE_LINES = 3
_SURE, _LIKELY, _POSSIBLE = 3, 2, 1
# How much each trait speaks for a title, if a line has it and hardly any below it do.
_SIGNS = {
    "no letter": _SURE,
    "no marker": _SURE,
    "colon": _SURE,
    "about the game": _SURE,
    "year": _LIKELY,
    "gap below": _LIKELY,
    "one cased word": _POSSIBLE,
    "one word": _POSSIBLE,
}


def is_plain_list(source: Source, rows: Sequence[Row]) -> bool:
    """Tell a list, in which a few names may hold a comma, from a table without a header."""
    wide = sum(len(row.cells) > 1 for row in rows)
    if len(rows) == 1 or not wide:
        return True
    if is_spreadsheet(source.data) or re.search("[;\t|]", source.text):
        return False
    addresses = any(EMAIL.fullmatch(cell) for row in rows for cell in row.cells)
    return not addresses and 2 * wide <= len(rows) and all(len(row.cells) <= 2 for row in rows)


def read_list(source: Source, rows: Sequence[Row]) -> list[Entry]:
    if len(rows) == 1:
        lines = [(rows[0].line, cell) for cell in rows[0].cells if cell]
    else:
        lines = [(row.line, ", ".join(row.cells)) for row in rows]
    lines = [(line, text) for line, text in lines if not text.startswith("# ")]
    if all(_MARKER.match(text) for _, text in lines):
        lines = [(line, _MARKER.sub("", text, count=1)) for line, text in lines]
    return [Entry(line, Entrant(*name_and_address(text))) for line, text in lines]


def without_title(source: Source, rows: Sequence[Row]) -> list[Row]:
    """Leave out the first lines if they are clearly unlike the rest, and ask if they may be.

    "Seniors" and "Cher" look alike, so one word above full names is not enough to decide.
    """
    rows = [row for row in rows if len(rows) == 1 or not row.cells[0].startswith("# ")]
    for _ in range(_TITLE_LINES):
        weight = _weight_as_title(rows[:_COMPARED])
        if not weight:
            break
        line, text = rows[0].line, quoted(", ".join(rows[0].cells))
        if weight == _LIKELY:
            raise source.error(
                f"{text} is unlike the names below it. If it is a title, delete that line. If it "
                "is a player, put a line with the heading 'Name' above it.",
                line,
            )
        if weight == _POSSIBLE:
            notify(f"{source.name}, line {line}: {text} plays. If it is a title, delete that line.")
            break
        notify(f"{source.name}, line {line}: {text} is read as a title, and left out.")
        del rows[0]
    return rows


def _weight_as_title(rows: Sequence[Row]) -> int:
    if len(rows) < 3:
        return 0
    lines = [Row(rows[0].line, (", ".join(rows[0].cells),)), *rows[1:]]
    first, *rest = map(_traits, lines, [*rows[1:], None])
    times = Counter(trait for traits in rest for trait in traits)
    weights = [_SIGNS.get(trait, _POSSIBLE) for trait in first if 10 * times[trait] <= len(rest)]
    is_person = any("@" in cell for cell in rows[0].cells) or (
        len(rows[0].cells) > 1 and len(rows[1].cells) > 1
    )
    if is_person or len(rest) < 3:  # Two names are too few to show what is usual.
        return _SURE if _SURE in weights and not is_person else 0
    return sum(weights)


def _traits(row: Row, below: Row | None) -> set[str]:
    """Describe the shape of a line, in any language."""
    text = row.cells[0][:LONGEST_NAME]
    name = name_and_address(_MARKER.sub("", text, count=1))[0]
    words, letters = name.split(), [letter for letter in name if letter.isalpha()]
    script = unicodedata.name(letters[0], "").partition(" ")[0] if letters else ""
    traits = {
        "no letter": not letters,
        "no marker": not _MARKER.match(text),
        "colon": name.endswith((":", "：")),
        "about the game": re.search(
            r"(?i)\b(sign.?ups?|roster|assassins|players|e-?mails?)\b", name
        ),
        "year": re.search(r"\b(19|20)\d\d\b", name),
        "gap below": below and below.line > row.line + 1,
        "one cased word": len(words) == 1 and name.lower() != name.upper(),
        "one word": len(words) == 1,
        "several words": len(words) > 1,
        "digit": re.search(r"\d", name),
        "capital": name[:1].isupper(),
        "all capitals": name.isupper(),
        "small word": any(word.islower() for word in words[1:]),
        "nothing beside it": len(row.cells) == 1 and "@" not in text,
        f"in {script}": script,
    }
    return {trait for trait, applies in traits.items() if applies}
