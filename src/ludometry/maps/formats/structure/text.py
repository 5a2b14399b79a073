"""Text and workbooks as tables. Text may be split in several ways, and each is offered."""

import csv
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import attrgetter

from ludometry.core.limits import BORDERS
from ludometry.core.notices import progress
from ludometry.core.words import counted, fold, quoted, tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import (
    HEADER_WITHIN,
    Row,
    column_of,
    find_header,
    has_more_lines,
    is_number,
    read_table,
    without_total,
)
from ludometry.maps.formats.structure.columns import MOST_COLUMNS, Column, Table, is_header
from ludometry.maps.formats.structure.matrix import as_matrix

_Lines = Sequence[tuple[int, str]]
_IsHeader = Callable[[Row], bool]
BULLET = re.compile(r"^([-*•]|\d+[.)]) ")
_NO_ROW = re.compile(
    r"#( (?!\d+$)|#|$|[A-Za-z]\S* \S+ \S)|//|%( |%|$)|\*[Vv]ertices |[-=:|+ ]*[-=]{2}[-=:|+ ]*$"
)
_ARROW = re.compile(r"(<[-=]{1,3}>|[-=]{1,3}>|<-{1,3}|-{2,3}|[↔→←]| [-–—] )")
_PUNCTUATION = re.compile(r"""["']?\s*(?:[:;,|=()\[\]{}]| [-–—] |->)\s*["']?""")
_MARKDOWN_TABLE = re.compile(r"(?m)^ *+(?=.*\|)[|: ]*+-{2}[-|: ]*+$")
_NOT_PLAIN = ('"', ",,", ", ", " ,", ",'", "#", ",%", ",//", "--", "==")
_HEAD = 1000  # Lines.


def splittings(source: Source, is_header: _IsHeader = is_header) -> Iterator[tuple[str, list[Row]]]:
    """Yield each way to split most lines into cells, the likeliest first, without comments."""
    if has_more_lines(source, BORDERS + HEADER_WITHIN):
        raise source.error(f"it has too many rows: the limit is {BORDERS:,} borders.")

    def cells(separator: str | None = None) -> list[Row]:
        rows = read_table(source, is_header=is_header, separator=separator)
        return [row for row in rows if not _NO_ROW.match(row.cells[0] or row.cells[1])]

    def by(split: Callable[[str], Sequence[str]]) -> list[Row]:
        rows = (Row(line, tuple(filter(None, map(tidy, split(it))))) for line, it in _lines(source))
        return without_total(source, [row for row in rows if row.cells])

    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.match(pattern, text[:500])) for text in head) > len(head)

    if is_spreadsheet(source.data) or _MARKDOWN_TABLE.search(start := source.text[:100_000]):
        yield "cells", cells() if is_spreadsheet(source.data) else _markdown_rows(source)
        return
    head = [text for _, text in _lines(source, _HEAD) if not text.lstrip("#").isalnum()]
    separators = [mark for mark in "\t;,|" if mark in start]
    if mostly(rf"[^,;|:]+?{_ARROW.pattern}"):
        yield "arrows", list(_arrow_rows(_lines(source)))
    if mostly(r"[^:]+:( |$|[^\W\d])|[^:]+:\d+([,; ]\d+)*$|[^=]+=(?!>)"):
        yield "colon", by(lambda text: re.split("[:=]", text.partition(" #")[0], maxsplit=1))
    yield from [("cells", cells())] if separators else []
    for mark in separators if separators[1:] else ():
        yield from [("cells", cells(mark))] if 2 * start.count(mark) > len(head) else []
    if mostly(r".*((?<!\d):|[(\[=]|[;|].*,|,.*;)"):
        yield "marks", by(_PUNCTUATION.split)
    if mostly(r"[^-]+-[^-]+$"):
        yield "hyphens", list(_arrow_rows([(n, t.replace("-", "--")) for n, t in _lines(source)]))
    if not separators or mostly(r"[^,;|]* "):
        yield "spaces", by(_at_spaces)


def _lines(source: Source, most: int | None = None) -> _Lines:
    texts = (tidy(raw).rstrip(",;") for raw in source.lines())
    kept = ((line, text) for line, text in enumerate(texts, 1) if text and not _NO_ROW.match(text))
    lines = list(islice(kept, most))
    if 2 * sum(bool(BULLET.match(text)) for _, text in lines[:_HEAD]) > len(lines[:_HEAD]):
        return [(line, BULLET.sub("", text)) for line, text in lines]
    return lines


def _markdown_rows(source: Source) -> list[Row]:
    """Keep a document's main table, which may come in parts, each below a heading."""
    tables: dict[tuple[str, ...], list[Row]] = {}
    rows: list[Row] = []
    title: list[Row] = []
    for line, (text, below) in enumerate(pairwise([*source.lines(), ""]), 1):
        cells = tuple(tidy(cell).strip("*` ") for cell in text.strip().strip("|").split("|"))
        if text.startswith("#"):
            title = [Row(line, (tidy(text.lstrip("#")),))]
        elif "|" not in text:
            rows = []
        elif _MARKDOWN_TABLE.match(below):
            rows = tables.setdefault(cells, [])
            rows += [*title, Row(line, cells)]
        elif not _MARKDOWN_TABLE.match(text):
            rows.append(Row(line, cells))
    return max(tables.values(), key=lambda it: (any(map(is_header, it[:2])), len(it)), default=[])


def _at_spaces(line: str) -> list[str]:
    line, _, attributes = line.partition(" #")[0].partition(" {")  # NetworkX writes {'weight': 2}.
    cells = next(csv.reader([line], delimiter=" ")) if '"' in line else line.split()
    weight = attributes and re.search(r"'weight': ([^,}]+)", attributes)
    return [*cells, weight[1]] if weight else cells


def _arrow_rows(lines: _Lines) -> Iterator[Row]:
    """Read `Peru - Brazil`, `Cliff -> Beach: 3` and `A -- B -- C` as from, to and one-way."""
    for line, text in lines:
        chain = [part.strip() for part in _ARROW.split(text)]
        yield from [] if chain[1:] else [Row(line, (text,))]
        for (one, other), arrow in zip(pairwise(chain[::2]), chain[1::2], strict=True):
            back, forth = arrow.startswith(("<", "←")), arrow.endswith((">", "→"))
            if back and not forth:
                name, colon, note = other.partition(":")
                one, other = name.strip(), one + colon + note
            yield Row(line, (one, other, "" if back == forth else "yes"))


def text_tables(
    source: Source, header: bool | None, *, matrix: bool | None, is_header: _IsHeader = is_header
) -> Iterator[list[Table]]:
    """Yield the file's tables, once for each way to split its lines."""
    is_text = matrix is None and not is_spreadsheet(source.data)
    if is_text and (plain := _long_plain_table(source, header)):
        yield [plain]
    for way, rows in splittings(source, is_header):
        if grid := matrix is not False and way in ("cells", "spaces") and as_matrix(source, rows):
            yield [grid]
        elif rows and not matrix:
            tables = [_table(way, part, header, is_header) for part in _parts(rows)]
            for number, table in enumerate(tables, 1) if tables[1:] else ():
                for column in table.all_columns:
                    column.title = f"part {number}.{column.title}"
            yield tables


def _long_plain_table(source: Source, header: bool | None) -> Table | None:
    """Cut a long table straight into columns, if its head shows how and the rest is all alike."""
    *head, rest = source.text.rstrip("\n").split("\n", _HEAD)
    if len(head) < _HEAD or (height := rest.count("\n") + 1) > BORDERS:
        return None
    start = Source(source.name, "\n".join(head).encode(), encoding="utf-8")
    way, rows = next(splittings(start), ("", []))
    last = rows[-1].cells if way in ("cells", "spaces") and len(_parts(rows)) == 1 else ()
    mark = next((it for it in "\t;,| " if it.join(last) == head[-1]), None)
    if not (mark and last) or rest.count(mark) != height * (len(last) - 1):
        return None
    progress(f"Reading {source.name}", 0.2)
    cells, width = rest.replace("\n", f"{mark}\n{mark}").split(mark), len(last)
    is_even = cells[width :: width + 1].count("\n") == height - 1
    del cells[width :: width + 1]
    distinct = set(cells)
    text, recurs = f",{','.join(distinct)},", not distinct.isdisjoint(rows[0].cells)
    is_plain = tidy(text) == text and not any(it in text for it in _NOT_PLAIN)
    has_header = header or (False if recurs and not is_header(rows[0]) else header)
    table = _table(way, rows, has_header, is_header)
    is_odd = table.section or table.remarks or (table.header_line and recurs)
    if is_odd or not (is_even and is_plain and len(table.columns) == width == len(rows[0].cells)):
        return None
    table.lines = [*table.lines, *range(_HEAD + 1, _HEAD + 1 + height)]
    for at, column in enumerate(table.columns):
        column.cells = [*column.cells, *cells[at::width]]
    return table


def _parts(rows: list[Row]) -> list[list[Row]]:
    """Cut a file at a gap, where the rows below it are of another kind than those above."""
    wide = [at for at, row in enumerate(rows) if len(row.cells) > 1]
    gaps = [above + 1 for above, at in pairwise(wide) if rows[at].line > rows[above].line + 1]
    first, *blocks = (rows[start:end] for start, end in pairwise([0, *gaps, len(rows)]))
    parts = [first]
    for block in blocks:
        one, other = ([row for row in it[-50:] if row.cells[1:]] for it in (parts[-1], block))
        kinds = [[is_number(it[-1].cells[at]) for at in (0, 1)] for it in (one, other) if it[1:]]
        restarts = [True, False] in kinds and set(column_of(one, 0)) & set(column_of(other, 0))
        if len(blocks) < 20 and kinds[1:] and (kinds[0] != kinds[1] or restarts):
            parts.append([])
        parts[-1] += block
    return parts


def _table(way: str, rows: list[Row], has_header: bool | None, is_header: _IsHeader) -> Table:
    table = Table([], [], is_spaced=way in ("spaces", "hyphens"))
    rows, header = _below_counts(rows, table.remarks), Row(0, ())
    roles = ("from", "to", "one-way") if way in ("arrows", "hyphens") else ()
    place = None if roles else _header_place(rows, has_header, way, is_header)
    if place is not None:  # The header may come again on each page, below a title of its own.
        header = rows[place]
        has_pages = header.cells in map(attrgetter("cells"), rows[place + 1 :])
        rows = [row for row in rows[max(place - has_pages, 0) :] if row.cells != header.cells]
    else:
        rows = _with_last_cell_second(_without_marked_names(rows))
    rows, sections = _without_titles(rows, table.remarks)
    table.lines, table.header_line = list(map(attrgetter("line"), rows)), header.line
    table.section = Column("titles", sections) if sections else None
    width = max(map(len, map(attrgetter("cells"), rows)), default=0)
    for at in range(min(width, MOST_COLUMNS)):
        heading, role = header.cell(at), roles[at] if roles else ""
        title = heading if heading and header.cells.count(heading) == 1 else str(at + 1)
        column = Column(title, column_of(rows, at), heading, number=at + 1, role=role)
        column.is_list = way in ("colon", "arrows", "hyphens") and at == 1
        table.columns.append(column)
    if width > MOST_COLUMNS:
        table.columns[-1].cells = ["|".join(row.cells[MOST_COLUMNS - 1 :]) for row in rows]
        table.columns[-1].is_list = True
    return table


def _names_in(rows: Iterable[Row], marks: str = r"[,;|]|(?<=\d) (?=\d)") -> set[str]:
    """Give the cells, and the parts of any that may be lists."""
    cells = {cell for row in rows for cell in row.cells[:MOST_COLUMNS]}
    return {fold(part) for cell in cells for part in (cell, *re.split(marks, cell))} - {""}


def _header_place(
    rows: Sequence[Row], has_header: bool | None, way: str, is_header: _IsHeader
) -> int | None:
    """A header has the usual words, or else no cell of it comes again, as a region's name would."""
    first = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if len(row.cells) > 1), None)
    if first is None or has_header is False:
        return None

    def is_alone(row: Row) -> bool:
        others = (other for other in rows if other.cells != row.cells)
        return _names_in(others).isdisjoint(_names_in([row]))

    def has_usual_words(row: Row) -> bool:
        may_be_names = row.cells[0].endswith(("1", " A"))  # As "Region 1".
        return is_header(row) and (not may_be_names or len(row.cells) > 3 or is_alone(row))

    if (place := find_header(rows, has_usual_words)) is not None or has_header:
        return first if place is None else place
    top, below = rows[first], rows[first + 1 : first + 200]
    if way == "colon" or len(below) < 2 or any(map(is_number, top.cells)) or not is_alone(top):
        return None
    patterns = {re.sub(r"[^\W\d]", "a", re.sub(r"\d+", "0", row.cells[0])) for row in (top, *below)}
    over_numbers = any(is_number(cell) for row in below[:5] for cell in row.cells)
    return first if over_numbers or len(patterns) > 1 else None


def _without_marked_names(rows: list[Row]) -> list[Row]:
    """A lone "#Peru" is a comment, unless that is how names are written."""
    if any(row.cells[1:] and row.cells[0].startswith("#") for row in rows):
        return rows
    return [row for row in rows if not row.cells[0].startswith("#")]


def _without_titles(rows: list[Row], remarks: list[str]) -> tuple[list[Row], list[str]]:
    """A cell alone on its row is a region, unless nothing names it and it heads other rows.

    Give the other rows, and if there are several titles, the one above each.
    """
    lone = [at for at, row in enumerate(rows) if len(row.cells) == 1]
    if not lone or len(lone) == len(rows):
        return rows, []
    named = _names_in((row for row in rows if len(row.cells) > 1), "[,;| ]")
    top = next(at for at, row in enumerate(rows) if len(row.cells) > 1)
    titles = {at for at in lone if fold(rows[at].cells[0]) not in named}
    heads = [at for at in sorted(titles) if at + 1 < len(rows) and at + 1 not in titles]
    if len(heads) > 1 and heads[0] == top - 1 and len(titles) - len(heads) <= top:
        kept = [at for at in range(top, len(rows)) if at not in heads]
        heading = (rows[heads[bisect(heads, at) - 1]].cells[0] for at in kept)
        return [rows[at] for at in kept], [title.strip(" >[]=*-:.") for title in heading]
    is_numbered = all(row.cells[0].isdecimal() for row in rows if row.cells[1:])
    above = set(range(top)) if top <= 3 and titles.issuperset(range(top)) else set()
    titles = above | {at for at in titles if is_numbered and not is_number(rows[at].cells[0])}
    for line, (title,) in (rows[at] for at in sorted(titles)):
        remarks.append(f"line {line}: {quoted(title)} is read as a title.")
    return [row for at, row in enumerate(rows) if at not in titles], []


def _with_last_cell_second(rows: list[Row]) -> list[Row]:
    """Rows of uneven length may each end with a group, which then stands in no one column."""
    lasts = {row.cells[-1] for row in rows}
    is_uneven = len({len(row.cells) for row in rows}) > 1 and len(rows) >= max(4, 2 * len(lasts))
    if not is_uneven or any(not row.cells[1:] or lasts & set(row.cells[:-1]) for row in rows):
        return rows
    return [Row(line, (cells[0], cells[-1], *cells[1:-1])) for line, cells in rows]


def _below_counts(rows: list[Row], remarks: list[str]) -> list[Row]:
    """Programs often write the numbers of regions and of borders first, on one line or two."""
    height = 2 if [len(row.cells) for row in rows[:2]] == [1, 1] else 1
    cells = [cell for row in rows[:height] for cell in row.cells]
    if len(cells) == 3 and cells[0] == cells[1]:  # Matrix Market gives rows, columns and entries.
        cells = cells[1:]
    body = rows[height:]
    if len(cells) > 2 or not body or not all(re.fullmatch("[0-9]{1,9}", c) for c in cells):
        return rows
    names = {*column_of(body, 0), *column_of(body, 1)} - {""}
    if len(cells) == 1:
        return body if int(cells[0]) == len(body) > 2 and len(body[0].cells) > 1 else rows
    regions, borders = map(int, cells)
    rows_agree = len(body) in (borders, 2 * borders)
    is_metis = regions == len(body) and 2 * borders == sum(len(row.cells) for row in body)
    highest = max((int(name[:10]) for name in names if name.isdecimal()), default=None)
    if highest is None:
        are_counts = len(body) > 1 or rows_agree
    elif all(len(row.cells) > 2 for row in body):
        are_counts = rows_agree or regions == len(names) or str(borders) not in names
    elif rows_agree:
        are_counts = regions == len(names) or (regions >= highest and borders > regions + 1)
    else:
        are_counts = regions == len(names) and borders > highest + 1
    if not (are_counts or is_metis):
        return rows
    remarks.append(
        f"line {rows[0].line}: this is read as the counts of regions and borders, "
        f"{regions:,} and {borders:,}, and not as a border."
    )
    if not is_metis and (regions != len(names) or not rows_agree):
        remarks[-1] += f" Yet {counted(len(body), 'row')} follow, naming {len(names):,} regions."
    return body
