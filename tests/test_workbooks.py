"""Workbooks and zips are read as their owners see them, and never fill the memory."""

import io
import zipfile

import openpyxl
import pytest
import xlwt
from hearing import heard
from support import source, workbook, zipped

from ludometry import InputError
from ludometry.files.source import open_source
from ludometry.files.spreadsheets import read_sheet, sheet_names
from ludometry.files.tables import read_table

OLD = [["Name"], ["Old"]]
NEW = [
    ["Players' names"],
    ["Name", "House", "Paid"],
    ["Ann", "Red", 5],
    ["Bob", None, 2.5],
    ["Gone", "Blue", 0],
]


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def xlsx():
    book = openpyxl.load_workbook(io.BytesIO(workbook(OLD, NEW)))
    old, new = book.worksheets
    old.title, new.title, book.active = "2", "2026", 1
    new.merge_cells("A1:C1")
    new.merge_cells("B3:B4")
    new.row_dimensions[5].hidden = new.column_dimensions["C"].hidden = True
    return saved(book)


def xls():
    book = xlwt.Workbook()
    for name, rows in (("2", OLD), ("2026", NEW)):
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.sheet_visible = rows is NEW
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    sheet.merge(0, 0, 0, 2)
    sheet.merge(2, 3, 1, 1)
    sheet.row(4).hidden = sheet.col(2).hidden = True
    return saved(book)


def cell(text, more=""):
    return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, more=""):
    padding = '<table:table-cell table:number-columns-repeated="16380"/>'
    return f"<table:table-row {more}>{''.join(cells)}{padding}</table:table-row>"


def ods_of(sheets, active=""):
    """Write sheets as LibreOffice does, with a million empty rows at the end."""
    end = row(more='table:number-rows-repeated="1048570"')
    tables = [f'<table:table table:name="{n}">{x}{end}</table:table>' for n, x in sheets.items()]
    setting = f'<config:config-item config:name="ActiveTable">{active}</config:config-item>'
    return zipped({"content.xml": f"<body>{''.join(tables)}</body>", "settings.xml": setting})


def ods():
    comment = "<office:annotation><text:p>Ask her</text:p></office:annotation>"
    new = [
        '<table:table-column table:number-columns-repeated="2"/>',
        '<table:table-column table:visibility="collapse"/>',
        row(cell("Players'<text:s/>names", 'table:number-columns-spanned="3"')),
        row(*map(cell, NEW[1])),
        row(
            f"<table:table-cell>{comment}<text:p>Ann</text:p></table:table-cell>",
            cell("Red", 'table:number-rows-spanned="2"'),
            cell("£5.00", 'office:value="5"'),
        ),
        row(cell("Bob"), "<table:covered-table-cell/>", cell("2,5", 'office:value="2.5"')),
        row(*map(cell, NEW[4]), more='table:visibility="filter"'),
    ]
    return ods_of({"2": row(cell("Name")) + row(cell("Old")), "2026": "".join(new)}, "2026")


def rows_of(data, sheet=None):
    return [list(row.cells) for row in read_table(open_source(source(data), sheet=sheet))]


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_the_active_sheet_is_read_as_it_is_shown(make):
    with heard() as said:
        assert rows_of(make()) == [*NEW[:2], ["Ann", "Red", "5"], ["Bob", "Red", "2.5"]]
    sheet, rows, columns = said
    assert "'2026' is read" in sheet
    assert "not '2'" in sheet
    assert "5 ('Gone, Blue, 0')" in rows
    assert "'Paid'" in columns


@pytest.mark.parametrize("make", [xlsx, xls, ods])
def test_a_sheet_is_chosen_by_its_name_or_else_its_number(make):
    with heard() as said:
        assert rows_of(make(), "2") == rows_of(make(), "1") == OLD
    assert said == []
    assert sheet_names(source(make())) == ["2", "2026"]
    with pytest.raises(InputError, match=r"no sheet '3'\. It has '2' and '2026'"):
        rows_of(make(), "3")


def test_a_sheet_with_a_header_goes_before_active_notes_and_empty_sheets_get_no_mention():
    with heard() as said:
        assert rows_of(workbook(OLD, [])) == OLD
    assert said == []
    found = read_sheet(source(workbook([["Read me"]], OLD)), lambda rows: rows[0][1] == ["Name"])
    assert found == [(1, ["Name"]), (2, ["Old"])]


@pytest.mark.parametrize("table", ["Name\nOld\n", workbook(OLD)], ids=["csv", "xlsx"])
def test_the_table_in_a_zip_is_read(table):
    files = {"Form/a.csv": table, "__MACOSX/Form/._a.csv": "x", "README.txt": "Thanks"}
    assert rows_of(zipped(files)) == OLD


def test_a_zip_of_several_tables_asks_which():
    data = zipped({"all/a.csv": "Ann", "all/b.csv": "Bob"})
    with pytest.raises(InputError, match=r"which table.*'a.csv' and 'b.csv'"):
        rows_of(data)
    assert rows_of(data, "B.csv") == rows_of(data, "2") == [["Bob"]]


def xlsx_of(sheet_xml, shared="x"):
    with zipfile.ZipFile(io.BytesIO(workbook(OLD))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{shared}</t></si></sst>"
    return zipped(parts | {"xl/worksheets/sheet1.xml": f"<worksheet>{sheet_xml}</worksheet>"})


def xls_of_one_long_string():
    book = xlwt.Workbook()
    sheet, text = book.add_sheet("S"), "x" * 30_000
    for at in range(4000):
        sheet.write(at, 0, text)
    return saved(book)


SHARED = '<row><c t="s"><v>0</v></c></row>'
BOMBS = {
    "rows": lambda: ods_of({"S": row(cell("x"), more='table:number-rows-repeated="1000000"')}),
    "columns": lambda: ods_of({"S": row(cell("x", 'table:number-columns-repeated="999999999"'))}),
    "spaces": lambda: ods_of({"S": row(cell('x<text:s text:c="4000000000"/>x'))}),
    "span": lambda: ods_of({"S": row(cell("x", 'table:number-rows-spanned="999999999"'))}),
    "shared string": lambda: xlsx_of(f"<sheetData>{SHARED * 4000}</sheetData>", "x" * 30_000),
    "far row": lambda: xlsx_of('<sheetData><row r="999999999"><c><v>1</v></c></row></sheetData>'),
    "merge": lambda: xlsx_of(f'<sheetData>{SHARED}</sheetData><mergeCell ref="A1:XFD1048576"/>'),
    "old shared string": xls_of_one_long_string,
    "zip": lambda: zipped({"a.csv": bytes(100_000_001)}),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_small_file_that_unfolds_past_the_limits_is_refused(kind):
    with pytest.raises(InputError) as refused:
        rows_of(BOMBS[kind]())
    assert refused.value.code == "past_limit"
