"""One sheet of a workbook (XLSX, XLS, ODS), as its owner sees it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ludometry.core.notices import notify
from ludometry.core.words import counted, listed, quoted
from ludometry.errors import InputError
from ludometry.files.archives import ZIP_START, Archive
from ludometry.files.source import Source, place_of_sheet
from ludometry.files.workbooks.grid import Grid, SizeLimit, Tab, fill_merged

Sheet = list[tuple[int, list[str]]]
"""Rows of cells, each with its number in the workbook."""
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_spreadsheet(data: bytes) -> bool:
    return data.startswith((ZIP_START, _OLD_EXCEL))


def read_sheet(source: Source, has_header: Callable[[Sheet], bool]) -> Sheet:
    """Read the sheet that the source names, or else choose one and say which.

    The active sheet comes first, but one with a header goes before one without. A merged cell
    fills its range. Hidden rows are left out and hidden columns are read, and both are announced.
    """
    limit = SizeLimit(source)
    with _refusing_damage(source):
        tabs = _tabs(source, limit)
        if source.sheet:
            wanted = [tabs[place_of_sheet(source, [tab.name for tab in tabs])]]
        else:
            wanted = sorted((t for t in tabs if t.is_visible), key=lambda tab: not tab.is_active)
        grids = {tab: grid for tab in wanted if (grid := tab.read()).rows}
    for grid in grids.values():
        fill_merged(grid, limit)
    if not grids:
        return []
    chosen = next(iter(grids))
    if len(grids) > 1:
        chosen = next((tab for tab in grids if has_header(_shown(grids[tab]))), chosen)
    if not source.sheet:
        others = [tab for tab in tabs if tab != chosen and (tab in grids or not tab.is_visible)]
        _announce_choice(source, chosen, others)
    _announce_hidden(source, grids[chosen])
    return _shown(grids[chosen])


def sheet_names(source: Source) -> list[str]:
    """List what `Source.sheet` can choose from: a workbook's sheets, or the tables in a zip."""
    if not is_spreadsheet(source.data):
        return []
    with _refusing_damage(source):
        if source.data.startswith(ZIP_START):
            archive = Archive(source.name, source.data)
            if not archive.is_document():
                files = archive.candidates()
                if len(files) != 1:
                    return files
                source = Source(source.name, archive.read(files[0]))
        tabs = _tabs(source, SizeLimit(source)) if is_spreadsheet(source.data) else []
    return [tab.name for tab in tabs]


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is no Exception.
        raise source.error(
            "this is no spreadsheet, or it is damaged or has a password. "
            "Save it again as XLSX or CSV."
        ) from error


def _tabs(source: Source, limit: SizeLimit) -> list[Tab]:
    if source.data.startswith(_OLD_EXCEL):
        from ludometry.files.workbooks import xls

        return xls.read_tabs(source.data, limit)
    from ludometry.files.workbooks import ods, xlsx

    archive = Archive(source.name, source.data)
    archive.check_size()
    read_tabs = ods.read_tabs if archive.has("content.xml") else xlsx.read_tabs
    return read_tabs(archive, limit)


def _shown(grid: Grid) -> Sheet:
    return [(row + 1, cells) for row, cells in grid.rows.items() if row not in grid.hidden_rows]


def _announce_choice(source: Source, chosen: Tab, others: Sequence[Tab]) -> None:
    if not others:
        return
    reason = ", which was open when it was saved" if chosen.is_active else ""
    names = [
        quoted(tab.name) if tab.is_visible else f"{quoted(tab.name)} (hidden)" for tab in others
    ]
    notify(
        f"{source.name}: the sheet {quoted(chosen.name)} is read{reason}, "
        f"and not {listed(names, last='or')}.",
        "several_sheets",
    )


def _announce_hidden(source: Source, grid: Grid) -> None:
    if rows := sorted(grid.hidden_rows & grid.rows.keys()):
        samples = (f"{row + 1} ({quoted(', '.join(filter(None, grid.rows[row])))})" for row in rows)
        notify(
            f"{source.name}: what is hidden or filtered out is left out: "
            f"{counted(len(rows), 'row')}, namely {listed(samples, most=4)}. "
            "To include a row, unhide it or clear the filter."
        )
    width = grid.width
    hidden = {at for span in grid.hidden_columns[:width] for at in span[:width] if at < width}
    tops: dict[int, str] = {}
    for cells in grid.rows.values() if hidden else ():
        for at, cell in enumerate(cells):
            if cell and at in hidden:
                tops.setdefault(at, cell)
    if tops:
        notify(
            f"{source.name}: hidden columns are read like the others: "
            f"{listed(quoted(tops[at]) for at in sorted(tops))}. Delete any that should not count."
        )
