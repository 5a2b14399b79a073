"""Rows of text from CSV in any dialect, plain text or a spreadsheet."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, repeat
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ludometry.core.limits import SHEET_CELLS, check_limit
from ludometry.core.notices import notify
from ludometry.core.words import quoted, tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import Sheet, is_spreadsheet, read_sheet

_SEPARATORS = "\t;,|"
_END = "\x00"  # No text holds this, so it can mark the end of a file.
_PLAIN_NUMBER = re.compile(r"[0-9]{1,15}(\.[0-9]+)?")
_ROWS_AT_ONCE = 1000
_Batch = tuple[Sequence[int], list[list[str]]]
"""The lines on which some rows start, and their cells."""
HEADER_WITHIN = 25
FORMULA_STARTS = frozenset("=+-@")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        """Give a cell's text, which is empty if the row stops short or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def column_of(rows: Sequence[Row], column: int | None) -> list[str]:
    """Give `cell(column)` of every row, quickly."""
    if column is None:
        return [""] * len(rows)
    try:
        return list(map(itemgetter(column), map(attrgetter("cells"), rows)))
    except IndexError:
        return [cells[column] if column < len(cells) else "" for _, cells in rows]


def read_table(
    source: Source,
    *,
    is_header: Callable[[Row], bool] = lambda row: False,
    separator: str | None = None,
) -> list[Row]:
    """Read the rows that hold something, with tidy cells and no empty margin on the left."""
    if is_spreadsheet(source.data):

        def has_header(sheet: Sheet) -> bool:
            return find_header(_tidied([_as_batch(sheet)]), is_header) is not None

        rows = _tidied([_as_batch(read_sheet(source, has_header))])
    else:
        rows = _tidied(_split(source, separator))
    if not rows:
        raise source.error("there are no rows with anything in them.")
    return without_total(source, rows)


def without_total(source: Source, rows: list[Row]) -> list[Row]:
    """Leave out a last row that only adds up the others."""
    total = rows and re.fullmatch(r"(?i)(grand )?(totals?|sum)\b[:\d ]*", rows[-1].cells[0])
    if (
        total
        and len(rows) > 2
        and all(parse_number(c or "0") is not None for c in rows[-1].cells[1:])
    ):
        notify(f"{source.name}, line {rows[-1].line}: this is read as a total, and left out.")
        return rows[:-1]
    return rows


def has_more_lines(source: Source, most: int) -> bool:
    """Say quickly whether a text file has over so many lines with something on them."""
    if is_spreadsheet(source.data) or source.text.count("\n") < most:
        return False
    return any(islice(re.finditer(r"[^\s,;].*", source.text), most, None))


def find_header(rows: Sequence[Row], is_header: Callable[[Row], bool]) -> int | None:
    """Find the header's place below any title: the widest of the early rows that could be it."""
    places = [place for place, row in enumerate(rows[:HEADER_WITHIN]) if is_header(row)]
    return max(places, key=lambda place: sum(map(bool, rows[place].cells)), default=None)


def parse_number(text: str) -> float | None:
    """Read a number with a decimal point or comma; give None for anything else.

    >>> parse_number("2,5"), parse_number("1.234,5"), parse_number("nan")
    (2.5, 1234.5, None)
    """
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text)
    text = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", text.strip().replace("\u2212", "-"))
    if re.fullmatch(r"[-+]?\d{1,3}((,\d{3})+\.\d*|(,\d{3}){2,})", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[-+]?\d{1,3}((\.\d{3})+,\d*|(\.\d{3}){2,})", text):
        text = text.replace(".", "")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def is_number(text: str) -> bool:
    return parse_number(text) is not None


def without_thousands(source: Source, cells: Sequence[str], lines: Sequence[int]) -> list[str]:
    """Settle numbers such as 1,200 and 1.200 by how the rest of their column writes decimals."""
    settled, unclear = list(cells), re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
    if "," not in "".join(cells):  # Then every point is a decimal point.
        return settled
    clear = (re.fullmatch(r"-?\d*([.,])\d+", cell) for cell in cells if not unclear.fullmatch(cell))
    decimal_marks = {found[1] for found in clear if found}
    for at, found in enumerate(map(unclear.fullmatch, cells)):
        if found and found[1] not in (decimal_marks or {"."}):
            settled[at] = found[0].replace(found[1], "")
            if not decimal_marks:
                fix = f"Write {settled[at]} or {found[0].replace(',', '.')}."
                raise source.error(f"{quoted(found[0])} can be read in two ways. {fix}", lines[at])
    return settled


class _CleanCells(dict[str, str]):
    """Names repeat, so each is tidied and stored once."""

    def __missing__(self, raw: str) -> str:
        cell = tidy(raw)
        # An apostrophe keeps spreadsheets from running a cell as a formula.
        if cell[:1] == "'" and cell[1:2] in FORMULA_STARTS:
            cell = cell[1:]
        self[raw] = cell = raw if cell == raw else cell
        return cell


def _trimmed(cells: list[str]) -> tuple[str, ...]:
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _as_batch(sheet: Sheet) -> _Batch:
    return [line for line, _ in sheet], [cells for _, cells in sheet]


def _rows_of(batch: _Batch, clean: Callable[[str], str]) -> Iterator[Row]:
    lines, raws = batch
    widths = set(map(len, raws))
    if len(widths) == 1 and (width := widths.pop()):
        # Most tables are full rectangles, which need no Python step for each row.
        cells = list(map(clean, chain.from_iterable(raws)))
        columns = [cells[at::width] for at in range(width)]
        if all(columns[-1]):
            numbered = zip(lines, zip(*columns, strict=True), strict=True)
            return map(tuple.__new__, repeat(Row), numbered)
    trimmed = (_trimmed(list(map(clean, raw))) for raw in raws)
    return (Row(line, kept) for line, kept in zip(lines, trimmed, strict=True) if kept)


def _tidied(batches: Iterable[_Batch]) -> list[Row]:
    clean = _CleanCells().__getitem__
    rows = list(chain.from_iterable(_rows_of(batch, clean) for batch in batches))
    if not rows or any(row.cells[0] for row in rows):
        return rows
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in rows)
    return [Row(row.line, row.cells[margin:]) for row in rows]


def _split(source: Source, separator: str | None) -> Iterator[_Batch]:
    hint = re.match(r'"?sep=([^\n"])"?[^\w\n]*\n', source.text, re.IGNORECASE)
    separator = hint[1] if hint else separator or _find_separator(source.text[:100_000])
    check_limit(
        source.text.count(separator), SHEET_CELLS, f"cells in {source.name} (is a line too long?)"
    )
    lines = chain(source.lines(), [_END])
    if hint:  # Its line becomes an empty one, so that the others keep their numbers.
        lines = chain(["\n"], islice(lines, 1, None))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    while True:
        first = reader.line_num + 1
        raws: list[list[str]] = []
        try:
            raws.extend(islice(reader, _ROWS_AT_ONCE))
        except csv.Error:
            too_long = "a cell is far too long; is a quotation mark missing?"
            raise source.error(too_long, _starts(first, raws)[-1]) from None
        one_line_each = reader.line_num + 1 - first == len(raws)
        starts = range(first, first + len(raws)) if one_line_each else _starts(first, raws)[:-1]
        if raws[-1] == [_END]:  # The end marker stands alone unless a quotation swallowed it.
            yield starts[:-1], raws[:-1]
            return
        if raws[-1] and raws[-1][-1].endswith(_END):
            unclosed = 'a quotation mark (") opens here and never closes. Close it or remove it.'
            raise source.error(unclosed, starts[-1])
        yield starts, raws


def _starts(first: int, raws: list[list[str]]) -> list[int]:
    """Give the line of each row, whose cells may hold line breaks, and of the row after them."""
    return list(accumulate((1 + "".join(raw).count("\n") for raw in raws), initial=first))


def _find_separator(sample: str) -> str:
    """Pick the separator that gives the most rows of one width; `csv.Sniffer` trips on titles."""

    def regularity(separator: str) -> int:
        rows = islice(csv.reader(io.StringIO(sample), delimiter=separator), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) + widths.total()

    best = max(_SEPARATORS, key=regularity)
    return best if regularity(best) else ","
