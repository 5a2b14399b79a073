"""Where the players start. A title or a header is a line that is unlike the lines below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from ludometry.assassins.draw.rosters import cells
from ludometry.assassins.draw.rosters.headings import NAMING, OWN, read_heading
from ludometry.core.limits import PLAYERS, check_limit
from ludometry.core.notices import notify
from ludometry.core.words import fold, keyword, listed, quoted
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import HEADER_WITHIN, Row, find_header, has_more_lines, read_table

_PLACEHOLDERS = ("response", "open-ended response")
_MARKER = re.compile(r"^(\d+[.)]|[-*•]) +(?!\d)")
_NO_ROW = re.compile(r'# |:?-{3,}:?$|\{"ImportId"')  # A comment, a rule, or Qualtrics' own row.
_ABOUT_THE_GAME = re.compile(r"(?i)\b(sign.?ups?|roster|assassins|players|e-?mails?)\b")
_COMPARED, _TITLE_LINES = 50, 3
_SURE, _LIKELY, _POSSIBLE = 3, 2, 1


@dataclass(frozen=True)
class Table:
    """`top` holds the file's first rows. If it `is_unclear`, `body[0]` may well be no player."""

    top: list[Row]
    header: Row | None
    headings: tuple[str, ...]
    body: list[Row]
    is_unclear: bool


def is_header(row: Row) -> bool:
    """Say whether a row's words hint at a header. A person may be called Hall or Player 1."""
    texts = [cell for cell in row.cells[:_COMPARED] if cell]
    if any(cells.EMAIL.search(cell[:400]) for cell in texts):
        return False
    headings = list(map(read_heading, texts))
    if len(texts) == 1:
        is_plain = headings[0].is_plain and not re.search(r"\d", texts[0])
        return is_plain or keyword(texts[0][:200]) in ("username", "user name")
    people = [cell for cell, h in zip(texts, headings, strict=True) if h.whose[-1:].isdigit()]
    return len(people) > 1 or any(
        heading.role in (*NAMING, "account", "email", "timestamp", "consent")
        for cell, heading in zip(texts, headings, strict=True)
        if cell not in people or heading.role == "email" or "name" in fold(cell)
    )


def find_table(source: Source, chosen: Iterable[str | None], first_line: int | None) -> Table:
    """Part the players from what stands above them. `chosen` are columns that the user named."""
    asked = {fold(part) for text in chosen if text for part in (text, *text.split("+"))}
    if has_more_lines(source, 3 * PLAYERS):  # Some sign up twice, and answers span lines.
        raise source.error(f"too many rows: the limit is {PLAYERS:,} players.", code="past_limit")

    def heads(row: Row) -> bool:
        return is_header(row) or any(fold(c) in asked and not c.isdigit() for c in row.cells)

    rows = _as_list(source, read_table(source, is_header=heads), heads)
    width = median_low(len(row.cells) for row in rows[-_COMPARED:])
    if first_line is None:
        header, start = _header(source, rows, heads, width)
        while not header and start < _TITLE_LINES and _unlikeness(rows[start:]) >= _SURE:
            start += 1
        _leave_out(source, [] if header else rows[:start])
    else:
        start = sum(row.line < first_line for row in rows)
        header = _header(source, rows[:start], heads, width)[0]
        if not header and start and 2 * len(rows[start - 1].cells) > width:
            header = rows[start - 1]
    above = {row.cells for row in rows[:start]} if header else ()
    body = [row for row in rows[start:] if row.cells not in above]
    if cells.share(lambda row: _MARKER.match(row.cells[0]), body[:_COMPARED]) > 0.5:
        body = [Row(line, (_MARKER.sub("", first), *rest)) for line, (first, *rest) in body]
    if not body:
        where = f"from line {first_line} on" if first_line else "below the header"
        raise source.error(f"there are no players {where}.")
    doubt = _lacks(body) if header else _unlikeness(rows[start:])
    if first_line is None and not header and doubt == _POSSIBLE:
        message = f"line {body[0].line}: {shown(body[0])} plays, though it could be a title."
        notify(f"{source.name}, {message}", "first_line_unclear")
    is_unclear = first_line is None and doubt >= (_SURE if header else _LIKELY)
    return Table(rows[: start + 4], header, _distinct(header, body), body, is_unclear)


def shown(row: Row) -> str:
    return quoted(", ".join(filter(None, row.cells)))


def _as_list(source: Source, rows: list[Row], heads: Callable[[Row], bool]) -> list[Row]:
    """Give a list one column, though it stands on one line or some of its names hold a comma."""
    if len(rows) == 1:
        is_of_names = not heads(rows[0]) or all(cell[-1:].isdigit() for cell in rows[0].cells)
        return [Row(rows[0].line, (c,)) for c in rows[0].cells if c] if is_of_names else rows
    rows = [r for r in rows if not _NO_ROW.match(r.cells[0]) or (r.cells[1:] and heads(r))] or rows
    labels = {row for row in rows if len(row.cells) == 1 and row.cells[0].endswith((":", "："))}
    if 0 < 2 * len(labels) < len(rows):
        _leave_out(source, sorted(labels))
        rows = [row for row in rows if row not in labels]
    wide = [row for row in rows if len(row.cells) > 1]
    if not wide or is_spreadsheet(source.data) or re.search(r"[;\t|]|,[^\s,]", source.text):
        return rows
    has_few = 2 * len(wide) <= len(rows) or (len(rows[0].cells) == 1 and heads(rows[0]))
    if has_few and not any(len(row.cells) > 2 or heads(row) for row in wide):
        return [Row(row.line, (", ".join(row.cells),)) for row in rows]
    return rows


def _header(
    source: Source, rows: Sequence[Row], heads: Callable[[Row], bool], width: int
) -> tuple[Row | None, int]:
    """Give the header, if there is one, and the place of the row after it."""
    early = rows[:HEADER_WITHIN]
    times = Counter(cell for row in {row.cells for row in early} for cell in enumerate(row))

    def is_hinted(row: Row) -> bool:  # A word that others in its column share is an answer.
        own = tuple(c if times[at, c] == 1 or not c else "-" for at, c in enumerate(row.cells))
        return (len(own) > 1 or width == 1) and heads(Row(row.line, own))

    place = find_header(rows, is_hinted)
    for at, (above, row) in enumerate(pairwise(early), 1):  # A summary may stand above the table.
        if place is not None and row.line > above.line + 1 and is_hinted(row):
            place = at if len(row.cells) == width < len(rows[place].cells) else place
    if place is None:
        place = next((at for at, row in enumerate(early) if len(row.cells) >= width), 0)
        if width == 1 or _unlikeness(rows[place:]) < _SURE:
            return None, 0
        line, text = rows[place].line, shown(rows[place])
        notify(f"{source.name}, line {line}: {text} is read as the header.", "first_line_unclear")
    first = last = place
    if place + 1 < len(rows) and _is_lower_half(rows[place + 1], rows[place]):
        last += 1
    elif place and _is_upper_half(rows[place - 1], rows[place]):
        first -= 1
    header = rows[place] if first == last else _joined(rows[first], rows[last])
    _leave_out(source, [r for r in rows[:first] if 2 * sum(map(bool, r.cells)) > len(header.cells)])
    return header, last + 1


def _leave_out(source: Source, titles: Sequence[Row]) -> None:
    if titles:
        lines = listed(f"line {row.line} ({shown(row)})" for row in titles)
        notify(f"{source.name}: what seems to be a title is left out: {lines}.")


def _unlikeness(rows: Sequence[Row]) -> int:
    """Weigh the traits that the first row has, and at most a tenth of those below it."""
    if len(rows) < 2 or any(map(cells.addresses_in, rows[0].cells)):
        return 0
    top, below = rows[0], rows[1:_COMPARED]
    is_wide = len(top.cells) > 1 and len(below[0].cells) > 1
    weights = []
    for at, cell in enumerate(top.cells[:_COMPARED] if is_wide else [", ".join(top.cells)]):
        others = [row.cell(at) for row in below if not cells.is_nobody(row.cell(at))]
        if len(others) < 2 - is_wide or (is_wide and cells.is_nobody(cell)):
            continue
        if is_wide and (cell in others or not any(map(str.isalpha, cell))):
            return 0  # That is an answer like the others.
        if is_wide and cells.share(cells.is_data, others) >= 0.8 and not re.search(r"\d", cell):
            weights.append(_SURE)
            continue
        times = Counter(trait for other in others for trait in _traits(other))
        rare = [n for trait, n in _traits(cell).items() if 10 * times[trait] <= len(others)]
        if not is_wide:
            weights += rare
        elif cells.share(cells.is_capitalised, others) > 0.8:  # Free text has no usual shape.
            weights += [min(sum(rare), _LIKELY) or min(Counter(others).values()) > 1]
    if not is_wide:
        has_gap = [lower.line > row.line + 1 for row, lower in zip(rows, below, strict=False)]
        weights.append(_LIKELY * (has_gap[0] and 10 * sum(has_gap[1:]) <= len(below)))
        weights.append(cells.share(lambda row: row.cells[1:] or "@" in row.cells[0], below) > 0.9)
    if len(below) < 3:  # Two rows are too few to show what is usual.
        return _SURE * (_SURE in weights)
    return sum(weights)


def _traits(cell: str) -> dict[str, int]:
    """Describe a cell in any language, with how much each trait speaks against a name."""
    name = cells.name_and_address(_MARKER.sub("", cell[: cells.LONGEST_NAME]))[0]
    script = next((unicodedata.name(c, "").partition(" ")[0] for c in name if c.isalpha()), "")
    is_cased = name.lower() != name.upper()
    traits = {
        "no letter": _SURE * (not script),
        "no marker": _SURE * (not _MARKER.match(cell)),
        "about the game": _SURE * bool(_ABOUT_THE_GAME.search(name)),
        "year": _LIKELY * bool(re.search(r"\b(19|20)\d\d\b", name)),
        "one word": (_LIKELY if is_cased else _POSSIBLE) * (" " not in name),
        "several words": " " in name,
        "digit": bool(re.search(r"\d", name)),
        "capital": name[:1].isupper(),
        "ends in a small word": " " in name and name.split()[-1].islower(),
        "all capitals": name.isupper(),
        f"in {script}": bool(script),
    }
    return {trait: weight for trait, weight in traits.items() if weight}


def _lacks(body: Sequence[Row]) -> int:
    """Count the answers that all but the first row give, as with a class list's row of points."""
    below = body[1:_COMPARED]
    given = (all(row.cell(at) for row in below) for at, c in enumerate(body[0].cells) if not c)
    return sum(given) if len(below) > 2 else 0


def _distinct(header: Row | None, body: Sequence[Row]) -> tuple[str, ...]:
    """Give every column a heading of its own."""
    header = header or Row(0, ())
    width = max(len(row.cells) for row in [header, *body])
    check_limit(width, 1000, "columns")
    headings: list[str] = []
    for at in range(width):
        text = header.cell(at) or f"Column {at + 1}"
        headings.append(f"{text} ({at + 1})" if text in headings else text)
    return tuple(headings)


def _has_placeholders(row: Row) -> bool:
    return any(fold(cell) in _PLACEHOLDERS for cell in row.cells)


def _is_lower_half(row: Row, header: Row) -> bool:
    if row.cells == header.cells or any(map(cells.addresses_in, row.cells)):
        return False
    if _has_placeholders(row):
        return True
    labels = [read_heading(cell) for cell in row.cells if cell and not re.search(r"\d", cell)]
    telling = sum(label.is_plain or label.role == "email" for label in labels)
    return telling > 1 or (telling == 1 and not row.cells[0] and len(header.cells) > 1)


def _is_upper_half(row: Row, header: Row) -> bool:
    texts = [cell for cell in row.cells if cell]
    if len(set(texts)) < 2 or row.line != header.line - 1:
        return False
    about_people = cells.share(lambda cell: read_heading(cell).whose != OWN, texts)
    return about_people >= 0.5 or _has_placeholders(header)


def _joined(upper: Row, lower: Row) -> Row:
    """A question in the upper row reaches over the blank cells to its right."""
    texts, question = [], ""
    for at in range(max(len(upper.cells), len(lower.cells))):
        part = lower.cell(at)
        question = upper.cell(at) or (question if part else "")
        is_needless = fold(part) in _PLACEHOLDERS or keyword(part) == keyword(question)
        texts.append(" - ".join(filter(None, (question, "" if is_needless else part))))
    return Row(lower.line, tuple(texts))
