"""Text and workbooks as tables. Text may be split in several ways, and each is offered."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from operator import attrgetter

from ludometry.core.limits import BORDERS
from ludometry.core.notices import gathering_notices, progress
from ludometry.core.words import counted, fold, keyword, quoted, tidy
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import (
    HEADER_WITHIN,
    Row,
    column_of,
    find_header,
    has_more_lines,
    lines_of,
    parse_number,
    read_table,
    without_total,
)
from ludometry.maps.formats.structure.columns import PLACE, Column, Table, headed, is_header
from ludometry.maps.formats.structure.matrix import as_matrix

Lines = Sequence[tuple[int, str]]
BULLET = re.compile(r"^([-*•]|\d+[.)]) ")
MOST_COLUMNS = 60
_NO_ROW = re.compile(
    r"#( (?!\d+$)|#|$|[A-Za-z]\S* \S+ \S)|//|%( |%|$)|\*[Vv]ertices |[-=:|+ ]*[-=]{2}[-=:|+ ]*$"
)
_ARROW = re.compile(r"(<[-=]{1,3}>|[-=]{1,3}>|<-{1,3}|-{2,3}|[↔→←]| [-–—] )")
_COLON = re.compile(r"[^:]+:( |$|[^\W\d])|[^:]+:\d+([,; ]\d+)*$|[^=]+=(?!>)")
_NOTE = re.compile(r"[:,=(\[]| (?=[\d.]+$)")
_PUNCTUATION = re.compile(r"""["']?\s*(?:[:;,|=()\[\]{}]| [-–—] |->)\s*["']?""")
_MARKDOWN_TABLE = re.compile(r"(?m)^ *+(?=.*\|)[|: ]*+-{2}[-|: ]*+$")
_ARROW_ROLES = ("from", "to", "cost", "type", "one-way")
_NOT_PLAIN = ('"', ", ", " ,", ",'", "#", ",%", ",//", "--", "==")
_HEAD = 1000  # Lines.


def splittings(
    source: Source, is_header: Callable[[Row], bool] = is_header
) -> Iterator[tuple[str, list[Row]]]:
    """Yield each way to split most lines into cells, the likeliest first, without comments."""
    if has_more_lines(source, BORDERS + HEADER_WITHIN):
        raise source.error(f"it has too many rows: the limit is {BORDERS:,} borders.")

    def cells(separator: str | None = None) -> list[Row]:
        rows = read_table(source, is_header=is_header, separator=separator)
        return [row for row in rows if not _NO_ROW.match(row.cells[0] or row.cells[1])]

    if is_spreadsheet(source.data):
        yield "cells", cells()
        return
    head = [text for _, text in _lines(source, _HEAD)]
    if _MARKDOWN_TABLE.search(source.text[:100_000]):
        yield "cells", _markdown_rows(source)
        return
    if not head:
        raise source.error("there is nothing in it but comments.")
    head = [text for text in head if not text.lstrip("#").isalnum()]  # A name, in any splitting.

    def mostly(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(text)) for text in head) > len(head)

    def by(split: Callable[[str], Sequence[str]]) -> list[Row]:
        rows = (Row(line, tuple(filter(None, split(text)))) for line, text in _lines(source))
        return without_total(source, [row for row in rows if row.cells])

    if mostly(lambda text: _ARROW.search(re.split(": |[,;|]", text)[0])):
        yield "arrows", list(_arrow_rows(_lines(source)))
    if mostly(_COLON.match):
        yield (
            "colon",
            by(lambda text: list(map(tidy, re.split("[:=]", _uncommented(text), maxsplit=1)))),
        )
    start = source.text[:100_000]
    separators = [mark for mark in "\t;,|" if mark in start]
    if separators and not mostly(_has_figures):
        yield "cells", cells()
    for mark in separators if len(separators) > 1 or mostly(_has_figures) else ():
        if 2 * start.count(mark) > len(head):
            yield "figures" if mostly(_has_figures) else "cells", cells(mark)
    if mostly(lambda text: re.search(r"[:(\[=]|;.*,|,.*;|\|.*,", text)):
        yield "marks", by(_PUNCTUATION.split)
    if mostly(lambda text: re.fullmatch(r"[^-]+-[^-]+", text)):
        yield "hyphens", list(_arrow_rows([(n, t.replace("-", "--")) for n, t in _lines(source)]))
    if 2 * len(re.findall(r"(?m)^.*\S  +\S", start)) > len(head):
        wide = [(line, "\t".join(map(tidy, re.split("  +", raw)))) for line, raw in _raw(source)]
        yield "spaces", [Row(line, tuple(text.strip().split("\t"))) for line, text in wide]
    if not separators or mostly(lambda text: " " in re.split("[,;|]", text)[0]):
        yield "spaces", by(_at_spaces)


def best_rows(
    source: Source, is_header: Callable[[Row], bool], is_name: Callable[[str], object]
) -> tuple[str, list[Row]]:
    """Split a table that goes with a map, in the way that gives the most names and numbers."""

    def worth(splitting: tuple[str, list[Row]]) -> tuple[int, bool]:
        rows = splitting[1][:200]
        names = sum(bool(is_name(cell)) for row in rows for cell in row.cells[:MOST_COLUMNS])
        return names, splitting[0] != "figures" and any(len(row.cells) > 1 for row in rows)

    best = max((it for it in splittings(source, is_header) if it[1]), key=worth, default=None)
    if best is None:
        raise source.error("there are no rows with anything in them.")
    return best


def _raw(source: Source) -> Iterator[tuple[int, str]]:
    for line, raw in enumerate(lines_of(source), 1):
        if (text := raw.strip().rstrip(",;")) and not _NO_ROW.match(text):
            yield line, text


def _lines(source: Source, most: int | None = None) -> Lines:
    lines = [(line, tidy(text)) for line, text in islice(_raw(source), most)]
    if 2 * sum(bool(BULLET.match(text)) for _, text in lines[:_HEAD]) > len(lines[:_HEAD]):
        return [(line, BULLET.sub("", text)) for line, text in lines]
    return lines


def _markdown_rows(source: Source) -> list[Row]:
    """Keep a document's main table, which may come in parts, each below a heading."""
    tables: dict[tuple[str, ...], list[Row]] = {}
    rows: list[Row] = []
    title: list[Row] = []
    for line, (text, below) in enumerate(pairwise([*lines_of(source), ""]), 1):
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
    return max(
        tables.values(), key=lambda rows: (any(map(is_header, rows[:2])), len(rows)), default=[]
    )


def _uncommented(text: str) -> str:
    return text.partition(" #")[0]


def _has_figures(text: str) -> bool:
    """Spot cells that spaces separate, though one may hold a comma, as in "1 2 taxi,bus"."""
    return sum(map(str.isdecimal, re.split("[,;|]", text)[0].split())) > 1 and "\t" not in text


def _at_spaces(line: str) -> list[str]:
    if not ('"' in line or "#" in line or "{" in line):
        return line.split()
    line, _, attributes = _uncommented(line).partition(" {")  # NetworkX writes {'weight': 2}.
    cells = map(tidy, next(csv.reader([line], delimiter=" "))) if '"' in line else line.split()
    weight = attributes and re.search(r"'weight': ([^,}]+)", attributes)
    return [*cells, weight[1]] if weight else list(cells)


def _arrow_rows(lines: Lines) -> Iterator[Row]:
    """Read `Peru - Brazil`, `Cliff -> Beach: 3` and `A -- B -- C (ferry)` as `_ARROW_ROLES`."""
    chains = [(line, [part.strip() for part in _ARROW.split(text)]) for line, text in lines]
    names = {name for _, parts in chains for name in parts[:-1:2]}
    tails = [_with_note(parts[-1]) for _, parts in chains if len(parts) > 1]
    # The names before arrows tell `B (ferry)` from `Congo (Kinshasa)`.
    marks = {":", "=", "[", *(mark for name, mark, _ in tails if mark and name in names)}
    marks -= {_with_note(name)[1] for name in names}
    names |= {name for name, mark, _ in tails if mark in marks or not mark}
    commas_list_regions = any(
        mark == "," and not names.isdisjoint(map(str.strip, note.split(",")))
        for _, mark, note in tails
    )
    for line, (*steps, tail) in chains:
        last, mark, note = _with_note(tail)
        if not steps:
            yield Row(line, (tail,))
        elif mark == "," and commas_list_regions and tail not in names:
            for name in tail.split(","):
                yield from _chain(line, [*steps, name.strip()], "")
        elif tail not in names and mark in marks:
            yield from _chain(line, [*steps, last], note)
        else:
            yield from _chain(line, [*steps, tail], "")


def _with_note(tail: str) -> tuple[str, str, str]:
    """Split what follows the last arrow into a name, a mark and the note that it may open."""
    mark = _NOTE.search(tail)
    if mark is None:
        return tail, "", ""
    return tail[: mark.start()].strip(), mark[0], tail[mark.end() :].strip(" )]")


def _chain(line: int, chain: Sequence[str], note: str) -> Iterator[Row]:
    notes = [part.strip(" ()[]") for part in re.split(r"[(\[]|, ", note)]
    cost = next((part for part in notes if parse_number(part) is not None), "")
    kind = "|".join(part for part in notes if part and part != cost)
    for (one, other), arrow in zip(pairwise(chain[::2]), chain[1::2], strict=True):
        back, forth = arrow.startswith(("<", "←")), arrow.endswith((">", "→"))
        ends = (other, one) if back and not forth else (one, other)
        yield Row(line, (*ends, cost, kind, "" if back == forth else "yes"))


def text_tables(
    source: Source, header: bool | None, *, matrix: bool | None
) -> Iterator[list[Table]]:
    """Yield the file's tables, once for each way to split its lines."""
    if matrix is not True and (plain := _long_plain_table(source, header)):
        yield [plain]
    for way, rows in splittings(source):
        grid = matrix is not False and way in ("cells", "spaces") and as_matrix(source, rows)
        if grid:
            yield [grid]
        elif rows and not matrix:
            tables = [_table(way, part, header) for part in _parts(rows)]
            for number, table in enumerate(tables, 1) if tables[1:] else ():
                for column in table.all_columns:
                    column.title = f"part {number}.{column.title}"
            yield tables


def _long_plain_table(source: Source, header: bool | None) -> Table | None:
    """Cut a long table straight into columns, if its head shows how and the rest is all alike."""
    if is_spreadsheet(source.data):
        return None
    *head, rest = source.text.rstrip("\n").split("\n", _HEAD)
    if len(head) < _HEAD or rest.count("\n") >= BORDERS:
        return None
    with gathering_notices():
        way, rows = next(
            splittings(Source(source.name, "\n".join(head).encode(), None, "utf-8")), ("", [])
        )
    last = rows[-1].cells if rows else ()
    mark = next((it for it in "\t;,| " if it.join(last) == head[-1]), None)
    if not mark or len(last) > MOST_COLUMNS or way not in ("cells", "spaces") or _parts(rows)[1:]:
        return None
    progress(f"Reading {source.name}", 0.2)
    width, height = len(last), rest.count("\n") + 1
    if rest.count(mark) != height * (width - 1):
        return None
    cells = rest.replace("\n", f"{mark}\n{mark}").split(mark)
    if cells[width :: width + 1].count("\n") != height - 1:
        return None
    del cells[width :: width + 1]
    distinct: dict[str, str] = {}
    cells = list(map(distinct.setdefault, cells, cells))  # Later steps find the same text faster.
    text = ",".join(distinct)
    if tidy(text) != text or "" in distinct or any(it in f",{text}," for it in _NOT_PLAIN):
        return None
    recurs = not distinct.keys().isdisjoint(rows[0].cells)
    table = _table(
        way, rows, False if header is None and recurs and not is_header(rows[0]) else header
    )
    if table.section or len(table.columns) != width or (table.header_line and recurs):
        return None
    table.lines = [*table.lines, *range(_HEAD + 1, _HEAD + 1 + height)]
    table.columns = [
        replace(column, cells=[*column.cells, *cells[at::width]])
        for at, column in enumerate(table.columns)
    ]
    return None if table.remarks or len(rows[0].cells) != width else table


def _is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def _parts(rows: list[Row]) -> list[list[Row]]:
    """Cut a file at a gap, where the rows below it are of another kind than those above."""
    wide = [at for at, row in enumerate(rows) if len(row.cells) > 1]
    gaps = [(a, b) for a, b in pairwise(wide) if rows[b].line > rows[a].line + 1]
    bounds = [0, *(above + 1 for above, _ in gaps), len(rows)]
    if len(bounds) > 20:
        return [rows]

    def body(part: list[Row]) -> list[Row]:
        return [row for row in part if len(row.cells) > 1][-50:]

    def kind(part: list[Row]) -> list[bool]:
        return [
            all(_is_number(row.cell(at)) for row in body(part)[1:] or body(part)) for at in (0, 1)
        ]

    parts = [rows[: bounds[1]]]
    for start, end in pairwise(bounds[1:]):
        above, below = parts[-1], rows[start:end]
        ids = set(column_of(above, 0)) & set(column_of(body(below), 0))
        restarts = kind(above) == [True, False] and bool(ids)
        if (
            len(body(above)) > 1
            and len(body(below)) > 1
            and (kind(above) != kind(below) or restarts)
        ):
            parts.append(below)
        else:
            above += below
    return parts


def _table(way: str, rows: list[Row], has_header: bool | None) -> Table:
    table = Table([], [], is_spaced=way in ("spaces", "hyphens"))
    rows = _below_counts(rows, table.remarks)
    place = None if way in ("arrows", "hyphens") else _header_place(rows, has_header, way)
    header = Row(0, ()) if place is None else rows[place]
    if place is not None:  # The header may come again on each page, below a title of its own.
        above = (
            rows[place - 1 : place]
            if header.cells in map(attrgetter("cells"), rows[place + 1 :])
            else []
        )
        rows = [row for row in (*above, *rows[place + 1 :]) if row.cells != header.cells]
    rows, sections = _without_titles(rows, table.remarks, has_comments=not header.cells)
    rows = rows if header.cells else _with_last_cell_second(rows)
    table.lines, table.header_line = list(map(attrgetter("line"), rows)), header.line
    width = max(map(len, map(attrgetter("cells"), rows)), default=0)
    for at in range(min(width, MOST_COLUMNS)):
        heading = header.cell(at)
        title = heading if heading and header.cells.count(heading) == 1 else str(at + 1)
        column = Column(title, column_of(rows, at), heading, number=at + 1)
        column.is_list = way == "colon" and at == 1
        table.columns.append(column)
    if width > MOST_COLUMNS:
        table.columns[-1].cells = ["|".join(row.cells[MOST_COLUMNS - 1 :]) for row in rows]
        table.columns[-1].is_list = True
    if way in ("arrows", "hyphens"):
        for column, role in zip(table.columns, _ARROW_ROLES, strict=False):
            column.title, column.role = role, role
    table.section = Column("titles", sections) if sections else None
    return table


def _names_in(rows: Iterable[Row], marks: str = r"[,;|]|(?<=\d) (?=\d)") -> set[str]:
    """Give the cells, and the parts of any that may be lists."""
    cells = {cell for row in rows for cell in row.cells[:MOST_COLUMNS]}
    return {fold(part) for cell in cells for part in (cell, *re.split(marks, cell))} - {""}


def _header_place(rows: Sequence[Row], has_header: bool | None, way: str) -> int | None:
    """A header has the usual words, or else no cell of it comes again, as a region's name would."""
    first = next((at for at, row in enumerate(rows[:HEADER_WITHIN]) if len(row.cells) > 1), None)
    if first is None or has_header is False:
        return None

    def is_alone(row: Row) -> bool:
        others = (other for other in rows[:5000] if other.cells != row.cells)
        return _names_in(others).isdisjoint(_names_in([row]))

    def has_usual_words(row: Row) -> bool:
        ends = (keyword(row.cells[at]) for at in headed(row, "from"))
        may_be_names = any(re.fullmatch(rf"{PLACE} ?[a1]", end) for end in ends)
        return is_header(row) and (not may_be_names or len(row.cells) > 3 or is_alone(row))

    if (place := find_header(rows, has_usual_words)) is not None or has_header:
        return first if place is None else place
    top, below = rows[first], rows[first + 1 : first + 200]
    if way == "colon" or len(below) < 2 or any(map(_is_number, top.cells)) or not is_alone(top):
        return None
    patterns = {re.sub(r"[^\W\d]", "a", re.sub(r"\d+", "0", row.cells[0])) for row in (top, *below)}
    over_numbers = any(_is_number(cell) for row in below[:5] for cell in row.cells)
    return first if over_numbers or len(patterns) > 1 else None


def _without_titles(
    rows: list[Row], remarks: list[str], *, has_comments: bool
) -> tuple[list[Row], list[str]]:
    """A cell alone on its row is a region, unless nothing names it and it heads other rows.

    Give the other rows, and if there are several titles, the one above each.
    """
    lone = [at for at, row in enumerate(rows) if len(row.cells) == 1]
    if not lone or len(lone) == len(rows):
        return rows, []
    named = _names_in((row for row in rows if len(row.cells) > 1), "[,;| ]")
    for at in (
        lone if has_comments else ()
    ):  # "#Peru" is a comment, unless that is how names are written.
        if rows[at].cells[0].startswith("#") and fold(rows[at].cells[0]) not in named:
            rows = [row for row in rows if row.cells[1:] or not row.cells[0].startswith("#")]
            return _without_titles(rows, remarks, has_comments=False)
    top = next(at for at, row in enumerate(rows) if len(row.cells) > 1)
    titles = {at for at in lone if fold(rows[at].cells[0]) not in named}
    heads = [at for at in sorted(titles) if at + 1 < len(rows) and at + 1 not in titles]
    if len(heads) > 1 and heads[0] == top - 1 and len(titles) - len(heads) <= top:
        kept, sections, title = [], [], ""
        for at, row in enumerate(rows[top - 1 :], top - 1):
            if at in heads:
                title = row.cells[0].strip(" >[]=*-:.")
            else:
                kept.append(row)
                sections.append(title)
        return kept, sections
    if top > 3 or not titles.issuperset(range(top)):
        return rows, []
    remarks += [f"line {r.line}: {quoted(r.cells[0])} is read as a title." for r in rows[:top]]
    return rows[top:], []


def _with_last_cell_second(rows: list[Row]) -> list[Row]:
    """Rows of uneven length may each end with a group, which then stands in no one column."""
    lasts = {row.cells[-1] for row in rows}
    if len({len(row.cells) for row in rows}) < 2 or 2 * len(lasts) > len(rows) or len(rows) < 4:
        return rows
    if any(len(row.cells) < 2 or not lasts.isdisjoint(row.cells[:-1]) for row in rows):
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
        remarks[-1] += (
            f" Yet {counted(len(body), 'row')} follow, which name {len(names):,} regions."
        )
    return body
