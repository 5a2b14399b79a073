"""XLS, through xlrd, which tells what is hidden and keeps one copy of a shared string."""

import io
from contextlib import suppress
from functools import partial

import xlrd

from ludometry.files.workbooks.grid import Grid, SizeLimit, Span, Tab, as_text


def read_tabs(data: bytes, limit: SizeLimit) -> list[Tab]:
    book = xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    tabs = []
    for at in range(book.nsheets):  # Only a sheet itself says whether it is active.
        sheet = book.sheet_by_index(at)
        limit.take(cells=sum(map(sheet.row_len, range(sheet.nrows))) + sheet.nrows)
        read = partial(_grid, sheet, book.datemode, limit)
        tabs.append(Tab(sheet.name, not sheet.visibility, bool(sheet.sheet_visible), read))
    return tabs


def _grid(sheet: xlrd.sheet.Sheet, date_mode: int, limit: SizeLimit) -> Grid:
    grid = Grid(
        merged=[Span(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells],
        hidden_rows={row for row, shown in sheet.rowinfo_map.items() if shown.hidden},
        hidden_columns=[
            range(at, at + 1) for at, shown in sheet.colinfo_map.items() if shown.hidden
        ],
    )
    for row in range(sheet.nrows):
        typed = zip(sheet.row_types(row), sheet.row_values(row), strict=True)
        cells = [_text(kind, value, date_mode) for kind, value in typed]
        limit.take(characters=sum(map(len, cells)))
        grid.put(row, cells)
    return grid


def _text(kind: int, value: object, date_mode: int) -> str:
    if kind == xlrd.XL_CELL_DATE:
        with suppress(OverflowError, ValueError):
            moment = xlrd.xldate_as_datetime(value, date_mode)
            return str(moment).removesuffix(" 00:00:00")
    if kind == xlrd.XL_CELL_BOOLEAN:
        return str(bool(value))
    return "" if kind == xlrd.XL_CELL_ERROR else as_text(value)
